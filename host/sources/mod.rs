//! A project's files, and the stock ones.

mod contents;
pub mod stock;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::contents::Contents;
use crate::{Problem, files, limits, paths};

/// A project's folders, each with the ending of the files that count in it. Rule tables count too.
pub const FOLDERS: [(&str, &str); 5] =
    [("scripts", ".lua"), ("games", ".lua"), ("manifest", ".lua"), ("methods", ".lua"), ("presets", ".json")];

/// A modder's copy of a game's file. A folder that has one is a mod, and is being worked on without the game.
pub const MANIFEST: &str = "manifest/";

/// The mods' names, a line each, with later ones winning. Each one's files are under `mods/NAME/`.
const MOD_ORDER: &str = "mods/order";

/// They are no part of a revision, so they are read only when they are wanted.
pub const SCENARIOS: &str = "scenarios";

/// The endings of rule tables, in any case.
pub const TABLES: [&str; 3] = ["csv", "tsv", "xlsx"];

/// Declarations for editors. They are never run.
pub const TYPES: &str = "scripts/types/";

pub static STOCK_FOLDERS: [(&str, Dir<'static>); 5] = [
    (SCENARIOS, include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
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
    let (_, file) = split_mod(file);
    let file = file.strip_suffix(stock::BASE).filter(|_| file.starts_with("scripts/")).unwrap_or(file);
    let known = |(folder, ending): &(&str, &str)| {
        file.split_once('/').is_some_and(|(first, _)| first == *folder) && file.ends_with(ending)
    };
    (FOLDERS.iter().any(known) || is_table(file)) && !file.starts_with(TYPES) && !is_hidden(file)
}

fn is_hidden(file: &str) -> bool {
    file.split('/').any(|part| part.starts_with('.') || part.starts_with("~$"))
}

/// The mod that a file is in, if any, and its path within that.
pub fn split_mod(file: &str) -> (Option<&str>, &str) {
    let split = file.strip_prefix("mods/").and_then(|rest| rest.split_once('/'));
    split.map_or((None, file), |(name, within)| (Some(name), within))
}

/// The mind that a Method, a rule table or a preset is of.
pub fn mind_of(file: &str) -> Option<&str> {
    let within = split_mod(file).1;
    Some(within.strip_prefix("methods/").or(within.strip_prefix("presets/"))?.split_once('/')?.0)
}

pub fn is_table(file: &str) -> bool {
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    split_mod(file).1.starts_with("methods/") && TABLES.iter().any(|known| ending.eq_ignore_ascii_case(known))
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

    /// Whether a workbook has come from a pack or a run.
    pub fn is_stored(&self, file: &str) -> bool {
        self.0.get(file).is_some_and(Contents::is_stored)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.0.iter().filter(|(file, _)| *file != MOD_ORDER);
        files.map(|(file, contents)| (file.as_str(), contents.as_bytes()))
    }

    /// The names of the mods, with later ones winning.
    pub fn mods(&self) -> Vec<&str> {
        let named = self.get(MOD_ORDER).into_iter().flat_map(str::lines);
        let all: IndexSet<_> = named.chain(self.0.keys().filter_map(|file| split_mod(file).0)).collect();
        all.into_iter().collect()
    }

    /// Puts a mod after those that there are.
    pub fn name_mod(&mut self, name: &str) {
        let order = format!("{}{name}\n", self.get(MOD_ORDER).unwrap_or(""));
        self.0.insert(MOD_ORDER.into(), order.as_str().into());
    }

    pub fn is_a_mod_alone(&self) -> bool {
        self.under(MANIFEST, ".lua").next().is_some()
    }

    /// Whether a file is a mod's, rather than the game's own.
    pub fn mods_own(&self) -> impl Fn(&str) -> bool {
        let is_alone = self.is_a_mod_alone();
        move |file| {
            let is_given =
                file.starts_with(MANIFEST) || (file.starts_with("scripts/") && self.is_stock(file));
            split_mod(file).0.is_some() || (is_alone && !is_given)
        }
    }

    fn is_stock(&self, file: &str) -> bool {
        self.get(file).zip(Self::stock().get(file)).is_some_and(|(own, stock)| stock::is_a_copy(own, stock))
    }

    /// The game's own files.
    pub fn without_mods(&self) -> Self {
        let mut own = self.clone();
        let is_mods = self.mods_own();
        own.0.retain(|file, _| !is_mods(file) && file != MOD_ORDER);
        own.fill_from_stock("scripts");
        own
    }

    /// With today's stock scripts where it has none of its own. A copy that an earlier release wrote, and that nobody
    /// has touched, is not its own.
    #[must_use]
    pub fn with_stock_scripts(mut self) -> Self {
        let is_idle = |file: &&String| match file.strip_suffix(stock::BASE) {
            Some(copy) => !self.0.contains_key(copy),
            None if !split_mod(file).1.starts_with("scripts/") => false,
            None if self.0.get(*file) == Self::stock().0.get(*file) => false,
            None if self.0.contains_key(&format!("{file}{}", stock::BASE)) => false,
            None => {
                let texts = self.get(file).zip(stock::of_version_1(split_mod(file).1));
                texts.is_some_and(|(own, first)| stock::reads_the_same(own, first))
            }
        };
        let idle: Changes = self.0.keys().filter(is_idle).map(|file| (file.clone(), None)).collect();
        self.apply(&idle);
        self.fill_from_stock("scripts");
        self
    }

    /// As it is stored: whichever release opens it brings its own stock.
    #[must_use]
    pub fn without_stock_scripts(&self) -> Self {
        let is_given = |file: &str| {
            file.starts_with("scripts/")
                && self.is_stock(file)
                && !self.0.contains_key(&format!("{file}{}", stock::BASE))
        };
        Self(
            self.0
                .iter()
                .filter(|(file, _)| !is_given(file))
                .map(|(file, it)| (file.clone(), it.clone()))
                .collect(),
        )
    }

    /// 0 for the game's own file, and then each mod's place.
    pub fn layer_of(&self, file: &str) -> usize {
        self.mods().iter().position(|name| Some(*name) == split_mod(file).0).map_or(0, |place| place + 1)
    }

    /// The file that stands for a path: the last mod's that has one, or else the project's.
    pub fn topmost(&self, path: &str) -> String {
        let mut files = self.mods().into_iter().rev().map(|name| format!("mods/{name}/{path}"));
        files.find(|file| self.0.contains_key(file)).unwrap_or_else(|| path.into())
    }

    /// The file in which a change to a path is saved. With mods it is the last one's: the change may name what only
    /// they have, and the game must go on working without them.
    pub fn for_saving(&self, path: &str) -> String {
        self.mods().last().map_or_else(|| path.into(), |name| format!("mods/{name}/{path}"))
    }

    /// Each text file in a folder, the project's first and then each mod's: its path, its path within the folder
    /// without the ending, and its text.
    pub fn layered<'a>(
        &'a self,
        folder: &'a str,
        ending: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        let mods = self.mods().into_iter().map(move |name| format!("mods/{name}/{folder}"));
        [folder.to_owned()].into_iter().chain(mods).flat_map(move |folder| {
            let within =
                self.0.range(folder.clone()..).map_while(move |it| Some((it, it.0.strip_prefix(&folder)?)));
            within.filter_map(move |((file, text), rest)| {
                Some((&**file, rest.strip_suffix(ending)?, text.as_text()?))
            })
        })
    }

    /// As [`layered`](Self::layered), without the files that a later one hides.
    pub fn under<'a>(
        &'a self,
        folder: &'a str,
        ending: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        let topmost: BTreeMap<_, _> = self.layered(folder, ending).map(|it| (it.1, it)).collect();
        topmost.into_values()
    }

    /// For files that have not come from a folder, which is held to the limits as it is read.
    pub fn check_sizes(&self) -> Result<(), Problem> {
        self.iter().try_for_each(|(file, bytes)| check_size(file, bytes.len() as u64))?;
        check_total(self.0.len(), self.iter().map(|(_, bytes)| bytes.len() as u64).sum())
            .map_err(Problem::new)
    }

    /// The same whichever line endings they were checked out with.
    pub fn digest(&self) -> u64 {
        let mut digest = 0;
        for (file, contents) in &self.0 {
            digest = xxh3_64_with_seed(file.as_bytes(), digest);
            digest = xxh3_64_with_seed(&contents.as_any_system_saves_it(file), digest);
        }
        digest
    }

    /// A warning for each file or folder that some system could not check out.
    pub fn unportable(&self) -> Vec<Problem> {
        let mut by_lowercase = BTreeMap::new();
        let mut warnings = BTreeMap::new();
        for file in self.0.keys() {
            for end in file.match_indices('/').map(|(at, _)| at).chain([file.len()]) {
                let (path, name) = (&file[..end], file[..end].rsplit('/').next().unwrap_or(file));
                let first = *by_lowercase.entry(path.to_lowercase()).or_insert(name);
                if let Some(flaw) = paths::flaw(name, Some(first).filter(|first| *first != name)) {
                    warnings
                        .entry(path)
                        .or_insert_with(|| Problem::at(file, 1, format!("{flaw}; rename it")));
                }
            }
        }
        warnings.into_values().collect()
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

    /// Adds the files of one folder, which need not exist, with `prefix` before their paths. `root` has no symbolic
    /// link in it.
    pub fn read_folder(&mut self, (root, prefix): (&Path, &str), folder: &str, problems: &mut Vec<Problem>) {
        if !root.join(folder).exists() {
            return;
        }
        let name = |path: &Path| format!("{prefix}{}", slashed(path.strip_prefix(root).unwrap_or(path)));
        let is_hidden = |file: &str| is_hidden(split_mod(file).1);
        let counts = |file: &str| {
            if folder == SCENARIOS { file.ends_with(".lua") && !is_hidden(file) } else { counts(file) }
        };
        // Links can show one folder many times over, so all that is met counts.
        let mut met = self.0.len();
        let mut bytes = self.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
        let mut walk = WalkDir::new(root.join(folder)).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            met += 1;
            if let Err(message) = check_total(met, bytes) {
                return problems.push(Problem::at(&format!("{prefix}{folder}"), 1, message));
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // Emacs marks a file that it has open with a hidden link to nowhere.
                    let file = error.path().map_or(folder.into(), name);
                    if !is_hidden(&file) {
                        problems.push(Problem::at(&file, 1, format!("this cannot be read: {error}")));
                    }
                    continue;
                }
            };
            let file = name(entry.path());
            let is_folder = entry.file_type().is_dir();
            let wanted = if is_folder { !is_hidden(&file) } else { counts(&file) };
            let escapes = wanted
                && (entry.path_is_symlink() || entry.depth() == 0)
                && !paths::is_inside(entry.path(), root);
            if escapes {
                problems.push(Problem::at(&file, 1, "this is a link to something outside the project"));
            }
            if is_folder && (escapes || !wanted) {
                walk.skip_current_dir();
            } else if wanted && !escapes && entry.file_type().is_file() {
                // Once there is no hope of a revision, no more time is spent waiting for locks.
                match read(entry.path(), &file, problems.is_empty()) {
                    Ok(contents) => {
                        bytes += contents.as_bytes().len() as u64;
                        self.0.insert(file, contents);
                    }
                    Err(problem) => problems.push(problem),
                }
            }
        }
    }
}

fn check_total(files: usize, bytes: u64) -> Result<(), String> {
    if files <= limits::FILES && bytes <= limits::PROJECT_BYTES {
        return Ok(());
    }
    let (files, mb) = (limits::FILES, limits::PROJECT_BYTES >> 20);
    Err(format!("a project with its mods may have {files} files and {mb} MB, and this is past that"))
}

pub fn check_size(file: &str, bytes: u64) -> Result<(), Problem> {
    let limit = if is_table(file) { limits::TABLE_BYTES } else { limits::FILE_BYTES };
    if bytes <= limit {
        return Ok(());
    }
    Err(Problem::at(file, 1, format!("this file has {bytes} bytes; the limit is {limit}")))
}

fn read(path: &Path, file: &str, is_patient: bool) -> Result<Contents, Problem> {
    let unreadable = |cause| Problem::at(file, 1, format!("this cannot be read: {cause}"));
    check_size(file, path.metadata().map_err(unreadable)?.len())?;
    let bytes = if is_patient { files::patiently(|| std::fs::read(path)) } else { std::fs::read(path) };
    Contents::of(file, &bytes.map_err(unreadable)?)
}
