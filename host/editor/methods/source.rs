//! Whole files, for the Source tab. The page sees only `\n`; a file that has CRLF keeps it.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::project::{self, DiskFile};
use crate::sources::split_mod;
use crate::{Error, Project, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    file: String,
    #[serde(default)]
    text: String,
    /// The text that the designer started from.
    #[serde(default)]
    opened: String,
}

/// A file's text, and whether that is the built-in one.
fn current(project: &Project, file: &str) -> Result<(String, bool)> {
    let is_packed = split_mod(file).0.is_none() && project.check_not_packed().is_err();
    let on_disk =
        (project.check_writable().is_ok() && !is_packed).then(|| DiskFile::open(project, file)?.text());
    match (on_disk.transpose()?.flatten(), project.file(file)) {
        (Some(text), Some(stock)) if project.plays_stock_for(file, &text) => Ok((stock.into(), true)),
        (Some(text), _) => Ok((text, false)),
        (None, Some(text)) => Ok((text.into(), true)),
        (None, None) => Err(Error::refused(format!("{file:.200} is not one of this project's files"))),
    }
}

pub fn read(project: &Project, request: &Request) -> Result<Json> {
    let (text, built_in) = current(project, &request.file)?;
    Ok(json!({"text": text.replace("\r\n", "\n"), "built_in": built_in}))
}

/// What would be wrong if it were saved.
pub fn check(project: &Project, request: &Request) -> Json {
    let checked = project.with_files([(request.file.as_str(), &request.text)]);
    json!(checked.err().map(Error::into_problems).unwrap_or_default())
}

/// Joins what has been typed with what has changed on disk meanwhile. Where the two clash, `text` has the designer's lines
/// and `theirs` the disk's.
pub fn merge(project: &Project, request: &Request) -> Result<Json> {
    let disk = current(project, &request.file)?.0.replace("\r\n", "\n");
    // A last line with no end would run into a conflict's marks.
    let [opened, typed, now] = [&request.opened, &request.text, &disk].map(|text| format!("{text}\n"));
    let sides = match project::merge(&opened, &typed, &now) {
        Ok(merged) => [merged.clone(), merged],
        Err(marked) => project::settled(&marked),
    };
    let [text, theirs] = sides.each_ref().map(|side| side.strip_suffix('\n').unwrap_or(side));
    Ok(json!({ "disk": disk, "text": text, "theirs": theirs }))
}

/// As in a text editor, a file with mistakes can be saved. The host then keeps the last good version running.
/// A stock script is ejected first.
pub fn write(project: &Project, request: &Request) -> Result<Json> {
    project.check_writable()?;
    let (text, is_built_in) = current(project, &request.file)?;
    let theirs = text.replace("\r\n", "\n");
    if theirs != request.opened && theirs != request.text {
        return Ok(json!({"has_changed": true}));
    }
    let newline = if theirs == text { "\n" } else { "\r\n" };
    let ejected = (is_built_in && request.file.starts_with("scripts/")).then(|| project.eject(&request.file));
    let file = ejected.transpose()?.map_or(request.file.clone(), |mut files| files.swap_remove(0));
    DiskFile::open(project, &file)?.write(&request.text.replace('\n', newline))?;
    Ok(json!({"file": file, "ejected": is_built_in}))
}
