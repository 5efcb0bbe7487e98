//! Where a project's files come from.

use std::path::{Path, PathBuf};

use super::sources::{FOLDERS, Sources};
use crate::{Error, Problem, Result};

#[derive(Clone, Debug)]
pub struct Folder {
    /// Absolute, and free of symbolic links.
    pub root: PathBuf,
    /// Only presets are read from it. Everything else is built in.
    pub presets_only: bool,
}

impl Folder {
    pub fn new(root: &Path, presets_only: bool) -> Result<Self> {
        Ok(Self { root: root.canonicalize().map_err(Error::file(root))?, presets_only })
    }

    /// The folders that are read from disk.
    pub fn parts(&self) -> impl Iterator<Item = &'static str> + use<> {
        let presets_only = self.presets_only;
        FOLDERS.into_iter().map(|(part, _)| part).filter(move |part| !presets_only || *part == "presets")
    }

    pub fn read(&self) -> Result<Sources, Vec<Problem>> {
        if !self.presets_only && !self.root.join("methods").is_dir() {
            let message =
                format!("{} has no methods/ folder; `hotwit new DIR` makes a project", self.root.display());
            return Err(vec![Problem::new(message)]);
        }
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        self.parts().for_each(|part| sources.read_folder(&self.root, part, &mut problems));
        for (part, _) in FOLDERS {
            // A project keeps only the scripts that it has changed, if it likes, and gets the rest with each release.
            if self.presets_only || part == "scripts" || (part == "games" && !self.root.join(part).is_dir()) {
                sources.fill_from_stock(part);
            }
        }
        if problems.is_empty() { Ok(sources) } else { Err(problems) }
    }
}
