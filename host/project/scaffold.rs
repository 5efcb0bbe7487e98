//! Writing a new project, a new mod or a new mind.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::Holds;
use super::{Project, starter, types};
use crate::sources::{MANIFEST, Sources, check_size, stock_files};
use crate::{Error, Problem, Result, files, manual, paths};

const ATTRIBUTES: &str = "\
# The same bytes in every checkout, so that packs and diffs do not depend on the system.
*.base text=auto eol=lf
*.json text=auto eol=lf
*.jsonl text=auto eol=lf
*.lua text=auto eol=lf
*.csv -text
*.tsv -text
*.hotwit binary

# Each line is one answer, so two people's scores merge.
/tuning/**/*.jsonl merge=union
";

/// What a new project tells git. A folder that has attributes of its own keeps them.
pub fn for_git(root: &Path) -> impl Iterator<Item = (String, &'static str)> {
    let attributes = Some((".gitattributes", ATTRIBUTES)).filter(|(file, _)| !is_taken(&root.join(file)));
    [(".gitignore", "/.hotwit/\n")].into_iter().chain(attributes).map(|(file, text)| (file.into(), text))
}

/// Text by path from the project's root.
pub type Texts = BTreeMap<String, String>;

impl Project {
    /// Writes the sample minds into a folder, with what lua-language-server needs, and gives the files' paths.
    /// If any of them exists already, it writes none.
    pub fn create(root: impl AsRef<Path>) -> Result<Vec<String>> {
        let samples = stock_files().filter(|(file, _)| !file.starts_with("scripts/"));
        Self::stock()?
            .write_with_settings(root.as_ref(), samples.map(|(file, text)| (file, text.into())).collect())
    }

    /// As [`create`](Self::create), without the samples.
    pub fn create_empty(root: impl AsRef<Path>) -> Result<Vec<String>> {
        // Version control keeps no empty folder, and a project is known by these.
        let texts = ["games/.gitkeep", "methods/.gitkeep"].map(|file| (file.into(), String::new()));
        Self::load(None, &Sources::default().with_stock_scripts())?
            .write_with_settings(root.as_ref(), texts.into())
    }

    /// Starts a mod in a folder, from nothing but a game's file. It writes a copy of that in `manifest/`, and what
    /// lua-language-server needs, and gives the files' paths. If any of them exists already, it writes none.
    pub fn create_mod(root: impl AsRef<Path>, manifest: impl AsRef<Path>) -> Result<Vec<String>> {
        let manifest = manifest.as_ref();
        let game = manifest.file_stem().unwrap_or_default().to_string_lossy();
        paths::check_name("game", &game)?;
        let (file, bytes) = (format!("{MANIFEST}{game}.lua"), files::read(manifest)?);
        check_size(&file, bytes.len() as u64)?;
        let (text, mut sources) = (files::decode(&file, &bytes)?, Sources::default());
        sources.apply(&[(file.clone(), Some(text.as_str().into()))].into());
        Self::load(None, &sources.with_stock_scripts())?
            .write_with_settings(root.as_ref(), [(file, text)].into())
    }

    fn write_with_settings(&self, root: &Path, mut texts: Texts) -> Result<Vec<String>> {
        texts.extend(self.types()?);
        texts.insert(types::SETTINGS.into(), types::settings_text());
        texts.extend(for_git(root).map(|(file, text)| (file, text.into())));
        write_new(root, &texts)
    }

    /// Writes the smallest working mind of a planner kind, and gives the files' paths. With no `game` it plays the
    /// game of its own name, which is written too if there is none, or in a mod the manifest's. [`Project::reopen`]
    /// then has it.
    pub fn add_mind(&self, name: &str, kind: &str, game: Option<&str>) -> Result<Vec<String>> {
        let (root, library) = (self.own_folder()?, &self.library);
        paths::check_name("mind", name)?;
        if let Some(held) = self.minds().find(|held| held.to_lowercase() == name.to_lowercase()) {
            return Err(Error::refused(format!("methods/{held}/ exists already; pick another name")));
        }
        paths::check_portable(root, &format!("methods/{name}"))?;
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

    /// The Method reference as Markdown: every field, planner kind, input and curve that its scripts declare.
    pub fn reference(&self) -> String {
        manual::reference(&self.library.declarations)
    }

    pub(super) fn own_folder(&self) -> Result<&Path> {
        self.check_not_packed()?;
        let folder = self.folder.as_ref().filter(|folder| folder.holds == Holds::Everything);
        let message =
            "this is the built-in project, which cannot be changed; `hotwit new DIR` makes one that can";
        folder.map(|folder| &*folder.root).ok_or_else(|| Error::refused(message))
    }
}

/// A link to nowhere counts too.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes all of these files or none, and never over another.
pub fn write_new(root: &Path, texts: &BTreeMap<String, impl AsRef<[u8]>>) -> Result<Vec<String>> {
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
    texts.keys().try_for_each(|file| paths::check_portable(root, file))?;
    let mut made = Vec::new();
    let outcome =
        texts.iter().try_for_each(|(file, text)| make_file(&root.join(file), text.as_ref(), &mut made));
    if outcome.is_err() {
        for path in made.iter().rev() {
            // The first error is the one to tell of.
            let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
        }
    }
    outcome.map(|()| texts.keys().cloned().collect())
}

/// Notes each folder and file in `made` as it comes to be.
fn make_file(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> Result<()> {
    let folders: Vec<_> = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.is_dir()) {
        if is_taken(folder) {
            return Err(Error::refused(format!("{} is not a folder; nothing was written", folder.display())));
        }
        std::fs::create_dir(folder).map_err(Error::file(folder))?;
        made.push(folder.into());
    }
    files::write_new(path, bytes).map(|()| made.push(path.into()))
}
