//! A project: the files that designers keep, read and checked.

mod eject;
mod folder;
mod mods;
mod pack;
mod presets;
mod save;
mod scaffold;
mod scripts;
mod starter;
mod types;
mod upgrade;
#[cfg(feature = "watch")]
mod watcher;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use folder::{Folder, Holds};
pub use presets::Baked;
pub(crate) use save::DiskFile;
#[cfg(feature = "editor")]
pub(crate) use scripts::merge::{merge, settled};
pub use upgrade::Upgraded;
#[cfg(feature = "watch")]
pub(crate) use watcher::{Save, Watcher};

use crate::base::{lock, with_room};
use crate::methods::settings::settings;
use crate::methods::{Library, Recipe, Strictness};
use crate::sandbox::Scripts;
use crate::script::Vm;
use crate::sources::{self, Changes, Contents, SCENARIOS, Sources};
use crate::{Error, Problem, ProblemKind, Result, Rule, Settings, Values};

/// Parsers recurse as deeply as a file nests, and a game may open a project on a thread with a small stack.
const LOADER_STACK_BYTES: usize = 256 << 20;

/// What a host has running, so that a watcher can get the next revision ready for it.
#[derive(Clone, Default)]
pub(crate) struct InUse {
    /// One for each mould.
    pub recipes: Vec<Recipe>,
    /// 0 until the game has said.
    #[cfg_attr(not(feature = "watch"), allow(dead_code))]
    pub threads: usize,
}

/// One revision of a project's scripts, games, Methods and presets, with nothing wrong in it.
///
/// It never changes, and is cheap to clone. Any number of hosts can run it.
#[derive(Clone)]
pub struct Project {
    folder: Option<Folder>,
    /// It is the built-in project, or was made from that, and so has the samples' scenarios.
    is_built_in: bool,
    pub(crate) library: Arc<Library>,
    scripts: Scripts,
    /// The VM that the checks needed. The first host takes it, and later ones make their own.
    spare: Arc<Mutex<Option<Vm>>>,
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project").field("root", &self.root()).finish_non_exhaustive()
    }
}

impl Project {
    /// Reads a folder that has `methods/` in it. A script that it lacks is taken from the built-in ones.
    /// A folder with `manifest/` is a mod on its own, and is held to what that allows.
    /// The error lists every problem in every file.
    ///
    /// Given a [pack](Self::pack), it reads that file alone, and keeps any runs and scores in the folder that it is in.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::read(Folder::at(root.as_ref())?)
    }

    /// The built-in scripts, sample minds and presets. It has no folder, so it can store nothing.
    pub fn stock() -> Result<Self> {
        Ok(Self { is_built_in: true, ..Self::load(None, Sources::stock())? })
    }

    /// The built-in project, with a folder in which to keep its runs, scores and further presets.
    pub fn stock_in(root: impl AsRef<Path>) -> Result<Self> {
        Self::read(Folder { holds: Holds::Presets, ..Folder::at(root.as_ref())? })
    }

    /// This project with files added or replaced, in memory only. Paths are like `methods/guard/plan.lua`.
    pub fn with_files<F: Into<String>, T: AsRef<[u8]>>(
        &self,
        files: impl IntoIterator<Item = (F, T)>,
    ) -> Result<Self> {
        let mut changes = Changes::new();
        for (file, bytes) in files {
            let (file, bytes) = (file.into(), bytes.as_ref());
            if !sources::counts(&file) {
                let message = "expected a .lua file in scripts/, games/ or methods/, a rule table in methods/, or a .json file in presets/";
                return Err(Problem::at(&file, 1, message).into());
            }
            sources::check_size(&file, bytes.len() as u64)?;
            changes.insert(file.clone(), Some(Contents::of(&file, bytes)?));
        }
        let mut sources = self.library.sources.clone();
        sources.apply(&changes);
        self.with_sources(&sources)
    }

    /// The project as its folder has it now.
    pub fn reopen(&self) -> Result<Self> {
        self.folder.clone().map_or_else(|| Ok(self.clone()), Self::read)
    }

    /// Its folder.
    pub fn root(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| &*folder.root)
    }

    /// The paths of its files, the built-in ones that it uses included.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.library.sources.iter().map(|(file, _)| file)
    }

    /// The text of one of its files, if that is text.
    pub fn file(&self, file: &str) -> Option<&str> {
        self.library.sources.get(file)
    }

    /// What is odd but does no harm, such as a preset's value for a field that has gone.
    pub fn warnings(&self) -> &[Problem] {
        &self.library.warnings
    }

    /// The names of its minds.
    pub fn minds(&self) -> impl Iterator<Item = &str> {
        self.library.minds.keys().map(String::as_str)
    }

    /// Every value of a mind under these presets and then these values, and where each came from.
    pub fn settings(&self, mind: &str, presets: &[String], values: &Values) -> Result<Settings> {
        let recipe = Recipe { presets: presets.to_vec(), entity: values.clone(), ..Recipe::of(mind) };
        with_room(|| {
            Ok(settings(&self.library.resolve_in_full(&recipe, Strictness::Strict, &mut Vec::new())?.mould))
        })
    }

    /// Those of the values that a mind has a PATH for. They may be valid only together, and are checked so.
    pub(crate) fn those_that_fit(&self, mind: &str, presets: &[String], values: &Values) -> Result<Values> {
        let mut values = values.clone();
        values.retain(|path, value| {
            let refusal = self.settings(mind, presets, &[(path.clone(), value.clone())].into()).err();
            refusal.is_none_or(|it| it.into_problems().iter().all(|it| it.kind != ProblemKind::UnknownName))
        });
        if !values.is_empty() {
            self.settings(mind, presets, &values)?;
        }
        Ok(values)
    }

    /// The rows of a mind's rule table under these presets and then these values. A mind without one has none.
    pub fn rules(&self, mind: &str, presets: &[String], values: &Values) -> Result<Vec<Rule>> {
        let recipe = Recipe { presets: presets.to_vec(), entity: values.clone(), ..Recipe::of(mind) };
        let resolved = self.library.resolve(&recipe, Strictness::Strict, &mut Vec::new())?;
        Ok(crate::planners::rules::rows(&resolved, |_| true))
    }

    pub(crate) fn scenario_files(&self, problems: &mut Vec<Problem>) -> Sources {
        let mut sources = Sources::default();
        if self.is_built_in {
            let stock = sources::stock_files().filter(|(file, _)| file.starts_with(SCENARIOS));
            sources.apply(&stock.map(|(file, text)| (file, Some(text.into()))).collect());
        }
        self.folder.iter().for_each(|folder| folder.read_scenarios(&mut sources, problems));
        sources
    }

    pub(crate) fn storage(&self) -> Result<&Path> {
        self.root().ok_or_else(|| Error::refused("this project has no folder to store anything in"))
    }

    pub(crate) fn with_sources(&self, sources: &Sources) -> Result<Self> {
        let sources = sources.clone().with_stock_scripts();
        if sources == self.library.sources {
            return Ok(self.clone());
        }
        Ok(Self { is_built_in: self.is_built_in, ..Self::load(self.folder.clone(), &sources)? })
    }

    /// Refuses to keep a preset or a scenario where nothing would read it.
    pub(crate) fn check_not_packed(&self) -> Result<()> {
        match self.folder.as_ref().map(|folder| &folder.holds) {
            Some(Holds::Pack(_)) => Err(Error::refused(
                "a pack cannot be changed; `hotwit upgrade PACK --into DIR` unpacks it as a project",
            )),
            _ => Ok(()),
        }
    }

    /// A VM with this project's scripts in it, which nobody else has.
    pub(crate) fn vm(&self) -> Result<Vm> {
        let spare = lock(&self.spare).take();
        spare.map_or_else(|| on_a_large_stack(|| Ok(Vm::new(&self.scripts)?)), Ok)
    }

    #[cfg(fuzzing)]
    pub(crate) fn keep_spare(&self, vm: Vm) {
        *lock(&self.spare) = Some(vm);
    }

    fn read(folder: Folder) -> Result<Self> {
        let sources = folder.read()?;
        Self::load(Some(folder), &sources)
    }

    fn load(folder: Option<Folder>, sources: &Sources) -> Result<Self> {
        Self::load_into(None, folder, sources)
    }

    /// `vm`, if given, has these very scripts in it and has run no turn.
    fn load_into(vm: Option<Vm>, folder: Option<Folder>, sources: &Sources) -> Result<Self> {
        on_a_large_stack(|| {
            let _span = tracing::info_span!("load").entered();
            let mut problems = Vec::new();
            let (library, vm) = if sources.mods().is_empty() && !sources.is_a_mod_alone() {
                let vm = vm.map_or_else(|| new_vm(sources), Ok)?;
                (load_library(sources, &vm, &BTreeSet::new(), &mut problems)?, vm)
            } else {
                mods::load(sources, vm, &mut problems)?
            };
            if problems.is_empty() {
                return Ok(Self {
                    is_built_in: folder.as_ref().is_some_and(|it| it.holds == Holds::Presets),
                    folder,
                    library: Arc::new(library),
                    scripts: vm.modules.scripts.clone(),
                    spare: Arc::new(Mutex::new(Some(vm))),
                });
            }
            // Minds that extend a broken one would each report it again.
            problems.sort();
            problems.dedup();
            problems.splice(..0, sources.misplaced_additions());
            Err(problems.into())
        })
    }
}

/// The minds named in `left_out` are not read.
pub(crate) fn load_library(
    sources: &Sources,
    vm: &Vm,
    left_out: &BTreeSet<String>,
    problems: &mut Vec<Problem>,
) -> Result<Library, Problem> {
    Library::load(sources, &vm.modules, crate::planners::HALVES, left_out, problems)
}

fn new_vm(sources: &Sources) -> Result<Vm, Vec<Problem>> {
    let explained = |problems: Vec<_>| sources.misplaced_additions().chain(problems).collect::<Vec<_>>();
    let vm = Vm::new(&scripts::scripts_of(sources)?).map_err(explained)?;
    scripts::check_calls(&vm.modules).map_err(|problem| vec![problem])?;
    Ok(vm)
}

pub(crate) fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("hotwit loader".into()).stack_size(LOADER_STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work);
        let thread =
            thread.map_err(|cause| Error::refused(format!("cannot start a thread to load on: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
