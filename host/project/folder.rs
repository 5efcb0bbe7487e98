//! Where a project's files come from.

use std::path::{Path, PathBuf};

use super::sources::{FOLDERS, SCENARIOS, Sources, split_mod, stock_files};
use crate::{Error, Problem, Result};

#[derive(Clone, Debug)]
pub struct Folder {
    /// Absolute, and free of symbolic links.
    pub root: PathBuf,
    /// Only presets are read from it. Everything else is built in.
    pub presets_only: bool,
    pub mods: Vec<Mod>,
}

/// A mod's folder.
#[derive(Clone, Debug)]
pub struct Mod {
    pub name: String,
    /// Absolute, and free of symbolic links.
    pub root: PathBuf,
}

impl Mod {
    pub fn new(folder: &Path) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::file(folder))?;
        let name = root.file_name().map(|name| name.to_string_lossy().replace(char::is_control, " "));
        let is_one = Self::parts().chain([SCENARIOS]).any(|part| root.join(part).is_dir());
        let none = || {
            Error::refused(format!(
                "{} is not a mod: it has no methods/, presets/ or scripts/",
                folder.display()
            ))
        };
        Ok(Self { name: name.filter(|_| is_one).ok_or_else(none)?, root })
    }

    /// The game has the last word on what it offers, so the modder's copy of that is not among them.
    fn parts() -> impl Iterator<Item = &'static str> {
        FOLDERS.into_iter().map(|(part, _)| part).filter(|part| *part != "manifest")
    }

    pub fn read_into(&self, sources: &mut Sources, problems: &mut Vec<Problem>) {
        sources.name_mod(&self.name);
        Self::parts().for_each(|part| self.read_part(sources, part, problems));
    }

    fn read_part(&self, sources: &mut Sources, part: &str, problems: &mut Vec<Problem>) {
        sources.read_folder((&self.root, &format!("mods/{}/", self.name)), part, problems);
    }
}

impl Folder {
    pub fn new(root: &Path, presets_only: bool) -> Result<Self> {
        Ok(Self { root: root.canonicalize().map_err(Error::file(root))?, presets_only, mods: Vec::new() })
    }

    /// The folders in its root that are read from disk.
    fn parts(&self) -> impl Iterator<Item = &'static str> + use<> {
        let presets_only = self.presets_only;
        FOLDERS.into_iter().map(|(part, _)| part).filter(move |part| !presets_only || *part == "presets")
    }

    /// Its root and each mod's, with the folders in each that are read.
    #[cfg(feature = "watch")]
    pub fn roots(&self) -> Vec<(PathBuf, Vec<&'static str>)> {
        let mods = self.mods.iter().map(|it| (it.root.clone(), Mod::parts().collect()));
        [(self.root.clone(), self.parts().collect())].into_iter().chain(mods).collect()
    }

    /// The root that a file is under, and its path from there.
    pub fn locate<'a>(&'a self, file: &'a str) -> Option<(&'a Path, &'a str)> {
        match split_mod(file) {
            (Some(name), within) => Some((&self.mods.iter().find(|it| it.name == name)?.root, within)),
            (None, file) => Some((&self.root, file)),
        }
    }

    pub fn read(&self) -> Result<Sources, Vec<Problem>> {
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        self.parts().for_each(|part| sources.read_folder((&self.root, ""), part, &mut problems));
        let is_a_mod = sources.is_a_mod_alone();
        if !self.presets_only && !is_a_mod && !self.root.join("methods").is_dir() && problems.is_empty() {
            let message =
                format!("{} has no methods/ folder; `hotwit new DIR` makes a project", self.root.display());
            return Err(vec![Problem::new(message)]);
        }
        for (part, _) in FOLDERS {
            // A project keeps only the scripts that it has changed, if it likes, and gets the rest with each release.
            let lacks_games = part == "games" && !is_a_mod && !self.root.join(part).is_dir();
            if self.presets_only || part == "scripts" || lacks_games {
                sources.fill_from_stock(part);
            }
        }
        self.mods.iter().for_each(|it| it.read_into(&mut sources, &mut problems));
        if problems.is_empty() { Ok(sources) } else { Err(problems) }
    }
}

/// The scenario files of a project in this folder or, with none, of the built-in one.
pub fn read_scenarios(folder: Option<&Folder>, problems: &mut Vec<Problem>) -> Sources {
    let mut sources = Sources::default();
    if folder.is_none_or(|folder| folder.presets_only) {
        let stock = stock_files().filter(|(file, _)| file.starts_with(SCENARIOS));
        sources.apply(&stock.map(|(file, text)| (file, Some(text.into()))).collect());
    }
    if let Some(folder) = folder {
        sources.read_folder((&folder.root, ""), SCENARIOS, problems);
        folder.mods.iter().for_each(|it| it.read_part(&mut sources, SCENARIOS, problems));
    }
    sources
}
