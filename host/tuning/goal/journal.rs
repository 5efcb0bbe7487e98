//! A goal's file. Each line stands alone and is only ever added, so no accident can reach the lines before it.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Deserialize;

use super::entry::{Judgement, Order, check_stars};
use crate::files::{self, Stored};
use crate::{Error, Problem, Result};

pub enum Line {
    Judgement(Box<Judgement>),
    Order(Order),
}

/// The lines that can be read, and a warning for each of the others.
pub fn read(root: &Path, file: &str) -> Result<(Vec<Line>, Vec<Problem>)> {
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

fn parse(file: &str, line: &str) -> Result<Line> {
    #[derive(Deserialize)]
    struct Head {
        #[serde(default)]
        kind: String,
    }
    if !Judgement::KINDS.contains(&&*files::parse_json::<Head>(file, line)?.kind) {
        return Order::from_json(file, line.as_bytes()).map(Line::Order);
    }
    let judgement = Judgement::from_json(file, line.as_bytes())?;
    judgement.stars().map_or(Ok(()), check_stars).map(|()| Line::Judgement(judgement.into()))
}

/// Adds lines. They are on the disk when this returns.
pub fn append(root: &Path, file: &str, lines: &[impl Stored]) -> Result<()> {
    let path = root.join(file);
    let attempt = || {
        std::fs::create_dir_all(path.parent().unwrap_or(root))?;
        let (mut file, mut held) =
            (File::options().read(true).append(true).create(true).open(&path)?, Vec::new());
        file.lock()?;
        file.read_to_end(&mut held)?;
        // A writer that was killed leaves half a line, which must not swallow this one.
        let is_torn = UTF_8.decode(&held).0.chars().next_back().is_some_and(|last| last != '\n');
        file.write_all(&encode_like(
            &held,
            format!("{}{}", if is_torn { "\n" } else { "" }, text_of(lines)),
        ))?;
        file.sync_all()
    };
    attempt().map_err(Error::file(&path))
}

/// A line that another process adds meanwhile is lost, so this is not for a designer's answers.
pub fn replace(root: &Path, file: &str, lines: &[impl Stored]) -> Result<()> {
    files::write(&root.join(file), text_of(lines).as_bytes())
}

fn text_of(lines: &[impl Stored]) -> String {
    lines.iter().map(|line| format!("{}\n", String::from_utf8_lossy(&line.to_json()))).collect()
}

/// Some editors save as UTF-16, and a file in two encodings could be read in neither.
fn encode_like(held: &[u8], text: String) -> Vec<u8> {
    match Encoding::for_bom(held) {
        Some((found, _)) if found == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((found, _)) if found == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}
