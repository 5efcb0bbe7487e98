//! A project's files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::contents::Contents;
use crate::{Problem, limits};

/// A project's folders, each with the ending of the files that count in it. Rule tables count too.
pub const FOLDERS: [(&str, &str); 4] =
    [("scripts", ".lua"), ("games", ".lua"), ("methods", ".lua"), ("presets", ".json")];

/// The endings of rule tables, in any case.
pub const TABLES: [&str; 3] = ["csv", "tsv", "xlsx"];

/// Declarations for editors. They are never run.
pub const TYPES: &str = "scripts/types/";

pub static STOCK_FOLDERS: [(&str, Dir<'static>); 4] = [
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ("games", include_dir!("$CARGO_MANIFEST_DIR/games")),
    ("methods", include_dir!("$CARGO_MANIFEST_DIR/methods")),
    ("presets", include_dir!("$CARGO_MANIFEST_DIR/presets")),
];

/// New contents by file. `None` takes the file away.
pub type Changes = BTreeMap<String, Option<Contents>>;

/// Contents by path from the project's root, with `/` between folders.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources(BTreeMap<String, Contents>);

/// Whether the host reads this file. Editors' swap files, lock files and backups are left out by their names.
pub fn counts(file: &str) -> bool {
    let known = |(folder, ending): &(&str, &str)| {
        file.split_once('/').is_some_and(|(first, _)| first == *folder) && file.ends_with(ending)
    };
    (FOLDERS.iter().any(known) || is_table(file))
        && !file.starts_with(TYPES)
        && !file.split('/').any(|part| part.starts_with('.') || part.starts_with("~$"))
}

pub fn is_table(file: &str) -> bool {
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    file.starts_with("methods/") && TABLES.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Every embedded file, the editors' declarations included.
pub fn stock_files() -> impl Iterator<Item = (String, &'static str)> {
    let mut pending: Vec<_> = STOCK_FOLDERS
        .iter()
        .flat_map(|(folder, dir)| dir.entries().iter().map(move |it| (*folder, it)))
        .collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                (folder, DirEntry::Dir(dir)) => pending.extend(dir.entries().iter().map(|it| (folder, it))),
                (folder, DirEntry::File(file)) => {
                    let name = slashed(&Path::new(folder).join(file.path()));
                    return Some((name, file.contents_utf8().unwrap_or_default()));
                }
            }
        }
    })
}

pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl Sources {
    pub fn stock() -> &'static Self {
        static STOCK: LazyLock<Sources> = LazyLock::new(|| {
            Sources(
                stock_files()
                    .filter(|(file, _)| counts(file))
                    .map(|(file, text)| (file, text.into()))
                    .collect(),
            )
        });
        &STOCK
    }

    pub fn get(&self, file: &str) -> Option<&str> {
        self.0.get(file)?.as_text()
    }

    pub fn bytes(&self, file: &str) -> Option<&[u8]> {
        self.0.get(file).map(Contents::as_bytes)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(file, contents)| (file.as_str(), contents.as_bytes()))
    }

    /// Each text file in a folder: its path, that path without the folder and the ending, and its text.
    pub fn under<'a>(
        &'a self,
        folder: &'a str,
        ending: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        self.0.iter().filter_map(move |(file, text)| {
            Some((file.as_str(), file.strip_prefix(folder)?.strip_suffix(ending)?, text.as_text()?))
        })
    }

    pub fn digest(&self) -> u64 {
        let parts = self.iter().flat_map(|(file, bytes)| [file.as_bytes(), bytes]);
        parts.fold(0, |digest, part| xxhash_rust::xxh3::xxh3_64_with_seed(part, digest))
    }

    /// Adds the stock files of a folder, where there is none of that name.
    pub fn fill_from_stock(&mut self, folder: &str) {
        for (file, text) in Self::stock().0.iter().filter(|(file, _)| file.split('/').next() == Some(folder))
        {
            self.0.entry(file.clone()).or_insert_with(|| text.clone());
        }
    }

    /// What would turn these files into `other`.
    pub fn changes_to(&self, other: &Self) -> Changes {
        let differing =
            self.0.keys().chain(other.0.keys()).filter(|file| self.0.get(*file) != other.0.get(*file));
        differing.map(|file| (file.clone(), other.0.get(file).cloned())).collect()
    }

    pub fn apply(&mut self, changes: &Changes) {
        for (file, text) in changes {
            match text {
                Some(text) => self.0.insert(file.clone(), text.clone()),
                None => self.0.remove(file),
            };
        }
    }

    /// Adds the files of one folder, which need not exist. `root` has no symbolic link in it.
    pub fn read_folder(&mut self, root: &Path, folder: &str, problems: &mut Vec<Problem>) {
        if !root.join(folder).exists() {
            return;
        }
        let name = |path: &Path| slashed(path.strip_prefix(root).unwrap_or(path));
        let is_inside = |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(root));
        let mut walk = WalkDir::new(root.join(folder)).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // Emacs marks a file that it has open with a hidden link to nowhere.
                    let file = error.path().map_or(folder.into(), name);
                    if !file.contains("/.") {
                        problems.push(Problem::at(&file, 1, format!("this cannot be read: {error}")));
                    }
                    continue;
                }
            };
            let (file, is_folder) = (name(entry.path()), entry.file_type().is_dir());
            let wanted = if is_folder { !file.contains("/.") } else { counts(&file) };
            let escapes =
                wanted && (entry.path_is_symlink() || entry.depth() == 0) && !is_inside(entry.path());
            if escapes {
                problems.push(Problem::at(&file, 1, "this is a link to something outside the project"));
            }
            if is_folder && (escapes || !wanted) {
                walk.skip_current_dir();
            } else if wanted && !escapes && entry.file_type().is_file() {
                match read(entry.path(), &file) {
                    Ok(contents) => drop(self.0.insert(file, contents)),
                    Err(problem) => problems.push(problem),
                }
            }
        }
    }
}

pub fn check_size(file: &str, bytes: u64) -> Result<(), Problem> {
    let limit = if is_table(file) { limits::TABLE_BYTES } else { limits::FILE_BYTES };
    if bytes <= limit {
        return Ok(());
    }
    Err(Problem::at(file, 1, format!("this file has {bytes} bytes; the limit is {limit}")))
}

fn read(path: &Path, file: &str) -> Result<Contents, Problem> {
    let unreadable = |cause| Problem::at(file, 1, format!("this cannot be read: {cause}"));
    check_size(file, path.metadata().map_err(unreadable)?.len())?;
    Contents::of(file, &std::fs::read(path).map_err(unreadable)?)
}
