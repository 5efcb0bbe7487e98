//! The file of `--trace`. A failure to write it does not stop the game.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use hotwit::{Problem, Record};

pub struct TraceFile {
    path: PathBuf,
    file: File,
    /// Whether `file` is a nameless one, which takes the place of `path` only once the match is over.
    is_held_back: bool,
    /// The bytes that are in it as whole lines.
    written: u64,
}

impl TraceFile {
    /// With `is_live`, or to anything but a plain file, each tick goes out at once for whoever is following it.
    pub fn create(path: &Path, is_live: bool) -> Result<Self, Problem> {
        let held = path.symlink_metadata().ok();
        let is_held_back = !is_live && held.as_ref().is_none_or(|held| held.is_file());
        let file = match held {
            Some(held) if held.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            _ if is_held_back => tempfile::tempfile_in(folder_of(path)),
            _ => File::create(path),
        };
        let file = file.map_err(|cause| unwritten(path, &cause))?;
        Ok(Self { path: path.into(), file, is_held_back, written: 0 })
    }

    /// Adds one tick's records in one write. After a failure a live trace ends with the last tick that fitted.
    pub fn add(&mut self, records: &[Record]) -> Result<(), Problem> {
        let lines: String = records.iter().map(|record| format!("{}\n", serde_json::json!(record))).collect();
        self.file.write_all(lines.as_bytes()).map(|()| self.written += lines.len() as u64).map_err(|cause| {
            // A pipe or a device cannot be cut back, and need not be.
            let _ = self.file.set_len(self.written);
            unwritten(&self.path, &cause)
        })
    }

    pub fn finish(mut self) -> Result<(), Problem> {
        if !self.is_held_back {
            return Ok(());
        }
        // It is copied because a draft with a name from the start would be left behind by every Ctrl-C.
        let mut attempt = || {
            let mut draft = tempfile::Builder::new();
            let draft =
                draft.prefix(".hotwit-draft-").make_in(folder_of(&self.path), |it| File::create_new(it))?;
            self.file.rewind()?;
            io::copy(&mut self.file, &mut draft.as_file())?;
            draft.as_file().sync_all()?;
            std::fs::rename(draft.into_temp_path(), &self.path)
        };
        attempt().map_err(|cause| unwritten(&self.path, &cause))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritten(path: &Path, cause: &io::Error) -> Problem {
    Problem::new(format!("{}: {cause}; the game goes on without its trace", path.display()))
}
