//! The file of `--trace`. It is written as the game plays, and a failure to write it does not stop the game.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hotwit::{Problem, Record};

pub struct TraceFile {
    path: PathBuf,
    file: File,
    /// The bytes that are in it as whole lines.
    written: u64,
}

impl TraceFile {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.into(), file, written: 0 })
    }

    /// Adds one tick's records in one write. After a failure it ends with the last tick that fitted.
    pub fn add(&mut self, records: &[Record]) -> Result<(), Problem> {
        let lines: String = records.iter().map(|record| format!("{}\n", serde_json::json!(record))).collect();
        self.file.write_all(lines.as_bytes()).map(|()| self.written += lines.len() as u64).map_err(|cause| {
            // A pipe or a device cannot be cut back, and need not be.
            let _ = self.file.set_len(self.written);
            Problem::new(format!(
                "{}: {cause}; the trace ends here, and the game goes on",
                self.path.display()
            ))
        })
    }
}
