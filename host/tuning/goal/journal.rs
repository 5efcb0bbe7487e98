//! A goal's file. Each line stands alone and is only ever added, so no accident can reach the lines before it.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Deserialize;

use super::entry::{Judgement, Order, check_stars};
use crate::files::{self, Stored};
use crate::{Error, Problem, Result, paths};

#[derive(Clone, Debug)]
pub enum Entry {
    Judgement(Box<Judgement>),
    Order(Order),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub entry: Entry,
    /// Whether the next was written with it, as one answer.
    pub continues: bool,
}

/// The lines that can be read, and a warning for each of the others.
pub fn read(root: &Path, file: &str) -> Result<(Vec<Line>, Vec<Problem>)> {
    let bytes = read_or_nothing(&root.join(file))?;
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
        #[serde(default)]
        continues: bool,
    }
    let Head { kind, continues } = files::parse_json(file, line)?;
    if !Judgement::KINDS.contains(&&*kind) {
        return Ok(Line { entry: Entry::Order(Order::from_json(file, line.as_bytes())?), continues });
    }
    let judgement = Judgement::from_json(file, line.as_bytes())?;
    judgement.stars().map_or(Ok(()), check_stars)?;
    Ok(Line { entry: Entry::Judgement(judgement.into()), continues })
}

fn read_or_nothing(path: &Path) -> Result<Vec<u8>> {
    if path.exists() { files::read(path) } else { Ok(Vec::new()) }
}

/// Adds lines. They are on the disk when this returns.
///
/// The whole file is written again, because a kill or a full disk could cut an append short.
pub fn append(root: &Path, file: &str, lines: &[impl Stored]) -> Result<()> {
    // The file itself cannot carry the lock, as each write puts another in its place.
    let (lock, path) = (root.join(".hotwit").join("goals.lock"), root.join(file));
    let turn = files::open_shared(&lock)?;
    turn.lock().map_err(Error::file(&lock))?;

    let mut held = read_or_nothing(&path)?;
    // A line that was typed in may lack its end.
    let is_open = UTF_8.decode(&held).0.chars().next_back().is_some_and(|last| last != '\n');
    held.extend(encode_like(&held, format!("{}{}", if is_open { "\n" } else { "" }, text_of(lines))));
    files::write(&paths::real(&path).unwrap_or(path), &held)
}

/// A line that another process adds meanwhile is lost, so this is not for a designer's answers.
pub fn replace(root: &Path, file: &str, lines: &[impl Stored]) -> Result<()> {
    files::write(&root.join(file), text_of(lines).as_bytes())
}

fn text_of(lines: &[impl Stored]) -> String {
    let mut text = String::new();
    for (nth, line) in (1..).zip(lines) {
        let line = line.to_json();
        text += &String::from_utf8_lossy(&line[..line.len() - 1]);
        text += if nth < lines.len() { ",\"continues\":true}\n" } else { "}\n" };
    }
    text
}

/// Some editors save as UTF-16, and a file in two encodings could be read in neither.
fn encode_like(held: &[u8], text: String) -> Vec<u8> {
    match Encoding::for_bom(held) {
        Some((found, _)) if found == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((found, _)) if found == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}
