//! A goal's file. Each line stands alone and is only ever added, so no accident can reach the lines before it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

use crate::files::Stored;
use crate::record::Metrics;
use crate::{Error, Problem, Result, Value};

/// One line. A release passes over the kinds and versions that it does not know, and leaves them in the file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Start(Start),
    Score(Score),
    /// Takes back the score that a run has so far.
    Withdrawal {
        run: String,
    },
}

impl Stored for Entry {
    const FORMAT: &'static str = "hotwit goal";
    const VERSION: u32 = 1;
}

/// Where tuning starts from, and what is played. The last one counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub presets: Vec<String>,
    pub setup: Value,
}

/// A score, with all that tuning needs to know of its run. The last one for a run counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    pub run: String,
    pub stars: f64,
    pub metrics: Metrics,
    pub weights: BTreeMap<String, f64>,
    #[serde(default)]
    pub setup: Value,
    /// For people. Tuning does not read it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

pub fn check_stars(stars: f64) -> Result<()> {
    if (1.0..=5.0).contains(&stars) {
        return Ok(());
    }
    Err(Error::refused(format!("the score is {stars}; expected 1 to 5")))
}

/// The lines that can be read, and a warning for each of the others.
pub fn read(root: &Path, file: &str) -> Result<(Vec<Entry>, Vec<Problem>)> {
    let (path, mut bytes) = (root.join(file), Vec::new());
    let read = File::open(&path).and_then(|mut file| {
        file.lock_shared()?;
        file.read_to_end(&mut bytes)
    });
    if let Some(cause) = read.err().filter(|cause| cause.kind() != ErrorKind::NotFound) {
        return Err(Error::file(&path)(cause));
    }

    let (mut entries, mut warnings) = (Vec::new(), Vec::new());
    for (line, text) in (1..).zip(UTF_8.decode(&bytes).0.lines()).filter(|(_, text)| !text.trim().is_empty())
    {
        match parse(file, text) {
            Ok(entry) => entries.push(entry),
            Err(error) => warnings.extend(error.into_problems().into_iter().map(|problem| {
                Problem::at(file, line, format!("this line is passed over: {}", problem.message))
            })),
        }
    }
    Ok((entries, warnings))
}

fn parse(file: &str, line: &str) -> Result<Entry> {
    let entry = Entry::from_json(file, line.as_bytes())?;
    if let Entry::Score(score) = &entry {
        check_stars(score.stars)?;
    }
    Ok(entry)
}

/// Adds a line. It is on the disk when this returns.
pub fn append(root: &Path, file: &str, entry: &Entry) -> Result<()> {
    let path = root.join(file);
    let attempt = || {
        std::fs::create_dir_all(path.parent().unwrap_or(root))?;
        let (mut file, mut held) =
            (File::options().read(true).append(true).create(true).open(&path)?, Vec::new());
        file.lock()?;
        file.read_to_end(&mut held)?;
        // A writer that was killed leaves half a line, which must not swallow this one.
        let is_torn = UTF_8.decode(&held).0.chars().next_back().is_some_and(|last| last != '\n');
        let line =
            format!("{}{}\n", if is_torn { "\n" } else { "" }, String::from_utf8_lossy(&entry.to_json()));
        file.write_all(&encode_like(&held, line))?;
        file.sync_all()
    };
    attempt().map_err(Error::file(&path))
}

/// Some editors save as UTF-16, and a file in two encodings could be read in neither.
fn encode_like(held: &[u8], text: String) -> Vec<u8> {
    match Encoding::for_bom(held) {
        Some((found, _)) if found == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((found, _)) if found == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}
