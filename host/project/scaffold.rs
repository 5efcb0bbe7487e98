//! Writing a new project, a new mind, and the files that editors read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::sources::{MANIFEST, Sources, TYPES, check_size, stock_files};
use super::{Project, starter};
use crate::{Error, Problem, Result, files, manual};

const GENERATED: &str = "scripts/types/generated.lua";
const SETTINGS: &str = ".luarc.json";

/// Text by path from the project's root.
type Texts = BTreeMap<String, String>;

impl Project {
    /// Writes the built-in project into a folder, with what lua-language-server needs, and gives the files' paths.
    /// If any of them exists already, it writes none.
    pub fn create(root: impl AsRef<Path>) -> Result<Vec<String>> {
        let mut texts: Texts = stock_files().map(|(file, text)| (file, text.into())).collect();
        Self::stock()?.add_settings(&mut texts);
        write_new(root.as_ref(), &texts)
    }

    /// Starts a mod in a folder, from nothing but a game's file. It writes a copy of that in `manifest/`, and what
    /// lua-language-server needs, and gives the files' paths. If any of them exists already, it writes none.
    pub fn create_mod(root: impl AsRef<Path>, manifest: impl AsRef<Path>) -> Result<Vec<String>> {
        let manifest = manifest.as_ref();
        let game = manifest.file_stem().unwrap_or_default().to_string_lossy();
        files::check_name("game", &game)?;
        let (file, bytes) = (format!("{MANIFEST}{game}.lua"), files::read(manifest)?);
        check_size(&file, bytes.len() as u64)?;
        let (text, mut sources) = (files::decode(&file, &bytes)?, Sources::default());
        sources.apply(&[(file.clone(), Some(text.as_str().into()))].into());
        sources.fill_from_stock("scripts");

        let types = stock_files().filter(|(file, _)| file.starts_with(TYPES));
        let mut texts: Texts = types.map(|(file, text)| (file, text.into())).chain([(file, text)]).collect();
        Self::load(None, &sources)?.add_settings(&mut texts);
        write_new(root.as_ref(), &texts)
    }

    fn add_settings(&self, texts: &mut Texts) {
        texts.insert(GENERATED.into(), manual::annotations(&self.library));
        texts.insert(SETTINGS.into(), editor_settings());
        texts.insert(".gitignore".into(), "/.hotwit/\n".into());
    }

    /// Writes the smallest working mind of a planner kind, and gives the files' paths. With no `game` it plays the
    /// game of its own name, which is written too if there is none, or in a mod the manifest's. [`Project::reopen`]
    /// then has it.
    pub fn add_mind(&self, name: &str, kind: &str, game: Option<&str>) -> Result<Vec<String>> {
        let (root, library) = (self.own_folder()?, &self.library);
        files::check_name("mind", name)?;
        // Some systems would take two names that differ only in case for one folder.
        if let Some(held) = self.minds().find(|held| held.to_lowercase() == name.to_lowercase()) {
            return Err(Error::refused(format!("methods/{held}/ exists already; pick another name")));
        }
        let planners = &library.declarations.planners;
        let planner =
            planners.get(kind).ok_or_else(|| Error::unknown("planner kind", kind, planners.keys()))?;
        if let Some(game) = game.filter(|game| !library.games.contains_key(*game)) {
            return Err(Error::unknown("game", game, library.games.keys()));
        }

        let manifest = library.games.keys().next().filter(|_| self.is_a_mod());
        let game = game.or(manifest.map(String::as_str)).unwrap_or(name);
        let mut texts = Texts::from_iter(starter::mind(name, kind, game, planner));
        if !library.games.contains_key(game) {
            texts.insert(format!("games/{game}.lua"), starter::game(&library.declarations.game, planner));
            // A project that has games/ no longer gets the built-in games, and its minds may play them.
            if !root.join("games").is_dir() {
                let built_in = library.sources.under("games/", ".lua");
                texts.extend(built_in.map(|(file, _, text)| (file.into(), text.into())));
            }
        }
        self.with_files(&texts).map_err(|error| {
            let blame = if library.games.contains_key(game) {
                Problem::new(format!(
                    "`{game}` does not offer what the smallest `{kind}` mind uses, so nothing was written; \
                     pick another kind, or make one in a new project and adapt it"
                ))
            } else {
                let message = "this kind's `starter` does not make a working mind; nothing was written";
                Problem::at(&format!("scripts/planners/{kind}.lua"), 1, message)
            };
            Error::Refused(error.into_problems().into_iter().chain([blame]).collect())
        })?;
        write_new(root, &texts)
    }

    /// Brings `scripts/types/generated.lua` up to date with the scripts' fields and the games, and writes whichever
    /// of lua-language-server's other files are missing. Gives the paths of those that changed.
    pub fn write_types(&self) -> Result<Vec<String>> {
        let root = self.own_folder()?;
        let fixed = stock_files().filter(|(file, _)| file.starts_with(TYPES) && file != GENERATED);
        let mut missing: Texts = fixed.map(|(file, text)| (file, text.into())).collect();
        missing.insert(SETTINGS.into(), editor_settings());
        missing.retain(|file, _| !is_taken(&root.join(file)));
        let mut written = write_new(root, &missing)?;

        let (path, text) = (root.join(GENERATED), manual::annotations(&self.library));
        if std::fs::read_to_string(&path).ok().is_none_or(|held| !held.lines().eq(text.lines())) {
            files::write(&path, text.as_bytes())?;
            written.push(GENERATED.into());
        }
        Ok(written)
    }

    /// The Method reference as Markdown: every field, planner kind, input and curve that its scripts declare.
    pub fn reference(&self) -> String {
        manual::reference(&self.library.declarations)
    }

    pub(super) fn own_folder(&self) -> Result<&Path> {
        let folder = self.folder.as_ref().filter(|folder| !folder.presets_only);
        let message =
            "this is the built-in project, which cannot be changed; `hotwit new DIR` makes one that can";
        folder.map(|folder| &*folder.root).ok_or_else(|| Error::refused(message))
    }
}

/// The settings that the stock files are checked under, without the folders that only hotwit's own source has.
fn editor_settings() -> String {
    let settings =
        include_str!("../../.luarc.json").lines().filter(|line| !line.contains("workspace.ignoreDir"));
    settings.flat_map(|line| [line, "\n"]).collect()
}

/// A link to nowhere counts too.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes all of these files or none, and never over another.
fn write_new(root: &Path, texts: &Texts) -> Result<Vec<String>> {
    let mut taken = texts.keys().map(|file| root.join(file)).filter(|path| is_taken(path));
    if let Some(first) = taken.next() {
        let others = match taken.count() {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        return Err(Error::refused(format!(
            "{} exists already{others}; nothing was written",
            first.display()
        )));
    }
    let mut made = Vec::new();
    let outcome = texts.iter().try_for_each(|(file, text)| make_file(&root.join(file), text, &mut made));
    if outcome.is_err() {
        for path in made.iter().rev() {
            // The first error is the one to tell of.
            let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
        }
    }
    outcome.map(|()| texts.keys().cloned().collect())
}

/// Notes each folder and file in `made` as it comes to be.
fn make_file(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> Result<()> {
    let folders: Vec<_> = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.is_dir()) {
        if is_taken(folder) {
            return Err(Error::refused(format!("{} is not a folder; nothing was written", folder.display())));
        }
        std::fs::create_dir(folder).map_err(Error::file(folder))?;
        made.push(folder.into());
    }
    files::write_new(path, text.as_bytes()).map(|()| made.push(path.into()))
}
