//! Changes a project's files, each only once a backup has it as it was.

use std::path::{Path, PathBuf};

use crate::project::folder::Folder;
use crate::sources::stock;
use crate::{Error, Result, files};

pub struct Writer<'a> {
    folder: &'a Folder,
    backup: PathBuf,
}

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        let mut backups =
            (1..).map(|nth: u32| folder.root.join(".hotwit").join("backups").join(nth.to_string()));
        Self { folder, backup: backups.find(|backup| !backup.exists()).unwrap_or_default() }
    }

    /// Its folder, if anything has been changed.
    pub fn backup(self) -> Option<PathBuf> {
        self.backup.exists().then_some(self.backup)
    }

    fn place_of(&self, file: &'a str) -> (&'a Path, PathBuf) {
        let (root, within) = self.folder.locate(file).unwrap_or((&self.folder.root, file));
        (root, root.join(within))
    }

    pub fn back_up(&mut self, file: &str) -> Result<()> {
        let (path, kept) = (self.place_of(file).1, self.backup.join(file));
        if path.exists() && !kept.exists() {
            files::write_new(&kept, &files::read(&path)?)?;
        }
        Ok(())
    }

    /// Writes a file with the line endings that another has.
    pub fn write_like(&mut self, file: &str, text: &str, other: &str) -> Result<()> {
        self.back_up(file)?;
        let has_crlf = files::read(&self.place_of(other).1).is_ok_and(|held| held.contains(&b'\r'));
        let text = text.replace("\r\n", "\n").replace('\n', if has_crlf { "\r\n" } else { "\n" });
        files::write(&self.place_of(file).1, text.as_bytes())
    }

    /// Writes a copy of a stock script, and the record of what it was copied from.
    pub fn write_copy(&mut self, file: &str, text: &str, base: &str) -> Result<()> {
        self.write_like(file, text, file)?;
        self.write_like(&format!("{file}{}", stock::BASE), base, file)
    }

    /// Any folder that this leaves empty goes too.
    pub fn delete(&mut self, file: &str) -> Result<()> {
        self.back_up(file)?;
        let (root, path) = self.place_of(file);
        files::remove(&path).map_err(Error::file(&path))?;
        // A mod is known by its folders, so one of them stays.
        let top = if root == self.folder.root { root.into() } else { root.join("scripts") };
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != top) {
            if std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}
