//! Paths and names that mean the same on Windows, macOS and Linux.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Absolute and free of symbolic links, as people and other programs write it.
pub(crate) fn real(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Whether a path that exists leads to somewhere in a folder.
// These forms can be compared. `real` gives a long path in another form than a short one.
#[allow(clippy::disallowed_methods)]
pub(crate) fn is_inside(path: &Path, folder: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
}

/// Refuses a name that is not plain, and so one that would leave its folder.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    if plain && (1..=100).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::refused(format!("{name:?} cannot name a {what}; use up to 100 letters, digits, `_` and `-`")))
}

/// Refuses a file of a project that could not be made on every system. What is there by just that name passes.
pub(crate) fn check_portable(root: &Path, file: &str) -> Result<()> {
    let mut folder = root.to_owned();
    for name in file.split('/') {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let beside: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        if !beside.iter().any(|other| other == name) {
            let twin = beside.iter().find(|other| other.to_lowercase() == name.to_lowercase());
            if let Some(flaw) = flaw(name, twin.map(String::as_str)) {
                return Err(Error::refused(format!("{file}: {flaw}; pick another name")));
            }
        }
        folder.push(name);
    }
    Ok(())
}

/// Why some system could not have a file or a folder of this name. `twin` is beside it, and differs only in case.
pub(crate) fn flaw(name: &str, twin: Option<&str>) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_port = port.is_some_and(|it| it.chars().count() == 1 && "0123456789¹²³".contains(it));
    if is_port || ["con", "prn", "aux", "nul"].contains(&&*stem) {
        return Some(format!("Windows keeps the name `{stem}` for a device"));
    }
    if name.contains(['<', '>', ':', '"', '\\', '|', '?', '*']) || name.ends_with(['.', ' ']) {
        return Some(format!("Windows does not allow the name `{name}`"));
    }
    twin.map(|twin| format!("`{twin}` exists already, and Windows and macOS take `{name}` for the same name"))
}
