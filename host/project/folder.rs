//! Where a project's files come from.

use std::path::{Path, PathBuf};

use super::pack;
use crate::sources::{FOLDERS, SCENARIOS, Sources, split_mod};
use crate::{Error, Problem, Result, files, paths};

#[derive(Clone, Debug)]
pub struct Folder {
    /// Absolute, and free of symbolic links. Runs and scores are kept in it.
    pub root: PathBuf,
    pub holds: Holds,
    pub mods: Vec<Mod>,
}

/// How much of a project is in its folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holds {
    Everything,
    /// The rest is built in.
    Presets,
    /// Only this file, which has all the rest.
    Pack(PathBuf),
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
        let root = paths::real(folder).map_err(Error::file(folder))?;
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
    /// A project's folder or, for a pack, the folder that it is in.
    pub fn at(path: &Path) -> Result<Self> {
        let real = paths::real(path).map_err(Error::file(path))?;
        Ok(match real.parent().filter(|_| !real.is_dir()) {
            Some(folder) => Self { root: folder.into(), holds: Holds::Pack(real.clone()), mods: Vec::new() },
            None => Self { root: real, holds: Holds::Everything, mods: Vec::new() },
        })
    }

    /// The folders in its root that are read from disk.
    fn parts(&self) -> impl Iterator<Item = &'static str> {
        FOLDERS.into_iter().map(|(part, _)| part).filter(|part| match self.holds {
            Holds::Everything => true,
            Holds::Presets => *part == "presets",
            Holds::Pack(_) => false,
        })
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

    /// Its files, and the built-in ones that it lacks.
    pub fn read(&self) -> Result<Sources, Vec<Problem>> {
        let mut sources = self.read_as_written()?;
        let is_whole = self.holds == Holds::Everything;
        let lacks_games = is_whole && !sources.is_a_mod_alone() && !self.root.join("games").is_dir();
        for (part, _) in FOLDERS {
            if self.holds == Holds::Presets || (part == "games" && lacks_games) {
                sources.fill_from_stock(part);
            }
        }
        Ok(sources.with_stock_scripts())
    }

    pub fn read_as_written(&self) -> Result<Sources, Vec<Problem>> {
        let mut sources = match &self.holds {
            Holds::Pack(file) => {
                files::read(file).and_then(|it| pack::read(&it)).map_err(Error::into_problems)?
            }
            _ => Sources::default(),
        };
        let mut problems = Vec::new();
        self.parts().for_each(|part| sources.read_folder((&self.root, ""), part, &mut problems));
        let lacks_minds = self.holds == Holds::Everything && !self.root.join("methods").is_dir();
        if lacks_minds && !sources.is_a_mod_alone() && problems.is_empty() {
            let message =
                format!("{} has no methods/ folder; `hotwit new DIR` makes a project", self.root.display());
            return Err(vec![Problem::new(message)]);
        }
        self.mods.iter().for_each(|it| it.read_into(&mut sources, &mut problems));
        if problems.is_empty() { Ok(sources) } else { Err(problems) }
    }

    /// Adds the scenario files that are on disk. A pack has none.
    pub fn read_scenarios(&self, sources: &mut Sources, problems: &mut Vec<Problem>) {
        if !matches!(self.holds, Holds::Pack(_)) {
            sources.read_folder((&self.root, ""), SCENARIOS, problems);
        }
        self.mods.iter().for_each(|it| it.read_part(sources, SCENARIOS, problems));
    }
}
