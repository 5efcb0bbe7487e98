//! Every unattended run of a stage, written down as it ends. A stage that was cut short asks for the same runs again,
//! and finds them here.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use indexmap::IndexMap;

use crate::base::lock;
use crate::runtime::record::Metrics;
use crate::{Error, Result, Values, files};

/// Values, a seed, and how often the same had been asked for in its batch.
pub type Asked = (Values, u64, usize);

pub struct Logbook {
    path: PathBuf,
    /// The seed is another, if the first failed.
    played: IndexMap<Asked, (Metrics, u64)>,
    file: Mutex<Option<File>>,
}

impl Logbook {
    /// A line that was half written is passed over.
    pub fn open(path: PathBuf) -> Self {
        let bytes = files::read(&path).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        let played = lines.filter_map(|line| serde_json::from_slice::<(_, _)>(line).ok()).collect();
        Self { path, played, file: Mutex::default() }
    }

    /// Those that it had when it was opened, each with its seed.
    pub fn runs(&self) -> impl Iterator<Item = (&Values, &Metrics, u64)> {
        self.played.iter().map(|((values, ..), (metrics, seed))| (values, metrics, *seed))
    }

    /// Empties its file.
    pub fn clear(&self) -> Result<()> {
        files::empty(&self.path)
    }

    pub fn find(&self, asked: &Asked) -> Option<(Metrics, u64)> {
        self.played.get(asked).cloned()
    }

    pub fn note(&self, asked: &Asked, played: &(Metrics, u64)) -> Result<()> {
        // In one write, and after any line that a crash has left unfinished.
        let text = format!("\n{}", serde_json::json!([asked, played]));
        let mut held = lock(&self.file);
        let file = match &mut *held {
            Some(file) => file,
            none => none.insert(
                File::options()
                    .append(true)
                    .create(true)
                    .open(&self.path)
                    .map_err(Error::file(&self.path))?,
            ),
        };
        file.write_all(text.as_bytes()).map_err(Error::file(&self.path))
    }
}
