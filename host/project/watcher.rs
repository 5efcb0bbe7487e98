//! Notices saves, and gets the new revision ready away from the tick.
//!
//! File events are only hints. Editors save by truncating, or by removing and creating, and a checkout comes in
//! bursts. So the thread waits for quiet, reads everything again, and offers all of it or none.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::folder::{Folder, Holds};
use super::{InUse, Project};
use crate::base::lock;
use crate::methods::Strictness;
use crate::script::Vm;
use crate::sources::{Sources, counts, slashed, split_mod};
use crate::{Error, Problem, Result};

/// How long the files must be left alone before they are read.
const QUIET: Duration = Duration::from_millis(15);
/// A broken or missing file may be a save that is half done, so it gets this much longer.
const GRACE: Duration = Duration::from_millis(200);
/// How often to look while the system cannot tell us of changes, as when the folder has been deleted.
const POLL: Duration = Duration::from_millis(50);
/// How often to look again at files that could not be read. No event tells that a lock has gone.
const UNREADABLE_POLL: Duration = Duration::from_millis(500);

/// What came of a save.
pub enum Save {
    /// `touched` also has the files that were put back as they were before a refused save.
    Ready {
        project: Project,
        vms: Vec<Vm>,
        touched: Vec<String>,
    },
    Refused(Vec<Problem>),
}

enum Hint {
    Changed,
    /// What a reload has replaced, to be freed.
    Retired(Vec<Vm>, Project),
    Close,
}

pub struct Watcher {
    saves: Receiver<Save>,
    hints: Sender<Hint>,
}

impl Watcher {
    /// `in_use` is compiled, in a VM for each thread, before a revision is offered.
    pub fn new(project: &Project, in_use: Arc<Mutex<InUse>>) -> Result<Self> {
        let folder =
            project.folder.clone().ok_or_else(|| Error::refused("this project has no folder to watch"))?;
        let ((hints, hinted), (offer, saves)) = (channel(), channel());
        let (watched, hint) = (folder.clone(), hints.clone());
        let events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading raises events too.
            let matters = event.map_or(true, |event| {
                !matches!(event.kind, EventKind::Access(_))
                    && (event.need_rescan() || event.paths.iter().any(|path| may_matter(&watched, path)))
            });
            if matters {
                // It fails only once the thread has gone, and then nobody needs to know.
                let _ = hint.send(Hint::Changed);
            }
        });
        let events = events.inspect_err(|cause| tracing::warn!("polling for saves, because: {cause}")).ok();
        let last = Ok(project.library.sources.clone());
        let mut watch = Watch {
            folder,
            events,
            hinted,
            offer,
            in_use,
            last,
            refused: Vec::new(),
            good: project.clone(),
            warm: Vec::new(),
        };
        // Before returning, so that no save after this call can be missed.
        let subscribed = watch.subscribe();
        let thread =
            std::thread::Builder::new().name("hotwit watcher".into()).spawn(move || watch.run(subscribed));
        thread.map_err(|cause| Error::refused(format!("cannot start a thread to watch with: {cause}")))?;
        Ok(Self { saves, hints })
    }

    pub fn next_save(&self) -> Option<Save> {
        self.saves.try_recv().ok()
    }

    /// Frees these on its own thread. That is busy after a save, and another beside it could push the tick off its core.
    pub fn retire(&self, vms: Vec<Vm>, project: Project) {
        let _ = self.hints.send(Hint::Retired(vms, project));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.hints.send(Hint::Close);
    }
}

fn watch(events: &mut RecommendedWatcher, root: &Path, parts: &[&str]) -> notify::Result<()> {
    // There depth costs nothing, and a watch on a folder within would get in the way of moving or deleting it.
    if cfg!(windows) {
        return events.watch(root, RecursiveMode::Recursive);
    }
    // Not the root in depth: a build folder there could hold a million files.
    events.watch(root, RecursiveMode::NonRecursive)?;
    let mut parts = parts.iter().map(|part| root.join(part)).filter(|part| part.is_dir());
    parts.try_for_each(|part| events.watch(&part, RecursiveMode::Recursive))
}

fn may_matter(folder: &Folder, path: &Path) -> bool {
    let own = match &folder.holds {
        Holds::Pack(file) => file.starts_with(path),
        _ => may_matter_in(&folder.root, path),
    };
    own || folder.mods.iter().any(|it| may_matter_in(&it.root, path))
}

/// A path with no ending may be a folder that has just gone.
fn may_matter_in(root: &Path, path: &Path) -> bool {
    let Ok(file) = path.strip_prefix(root).map(slashed) else { return root.starts_with(path) };
    let is_ours = super::sources::FOLDERS.iter().any(|(folder, _)| file.split('/').next() == Some(folder));
    file.is_empty() || counts(&file) || (is_ours && (path.extension().is_none() || path.is_dir()))
}

struct Watch {
    folder: Folder,
    events: Option<RecommendedWatcher>,
    hinted: Receiver<Hint>,
    offer: Sender<Save>,
    in_use: Arc<Mutex<InUse>>,
    /// What was read when the host last heard from us.
    last: Result<Sources, Vec<Problem>>,
    /// The files that have changed since the last good revision.
    refused: Vec<String>,
    good: Project,
    /// VMs with the last good revision's scripts, made while nothing was happening. Most saves change no script,
    /// and compiling them all is half of what a save takes.
    warm: Vec<Vm>,
}

impl Watch {
    /// Ends when the host has gone.
    fn run(mut self, mut subscribed: bool) -> Option<()> {
        loop {
            // The first look catches what was saved between opening the project and watching it.
            while !self.look()? {
                self.await_quiet()?;
                subscribed = self.subscribe();
            }
            let lacking = self.warm.len()..self.in_use().threads.max(1);
            self.warm.extend(lacking.filter_map(|_| self.good.vm().ok()));
            let idle = if self.last.is_ok() { Duration::MAX } else { UNREADABLE_POLL };
            self.is_hinted_within(if subscribed { idle } else { POLL })?;
            self.await_quiet()?;
            subscribed = self.subscribe();
        }
    }

    fn is_hinted_within(&self, wait: Duration) -> Option<bool> {
        loop {
            match self.hinted.recv_timeout(wait) {
                Ok(Hint::Changed) => return Some(true),
                Ok(Hint::Retired(vms, project)) => drop((vms, project)),
                Err(RecvTimeoutError::Timeout) => return Some(false),
                Ok(Hint::Close) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }

    fn await_quiet(&self) -> Option<()> {
        while self.is_hinted_within(QUIET)? {}
        Some(())
    }

    /// Done again before every look, because a watch dies with its folder.
    fn subscribe(&mut self) -> bool {
        let Some(events) = &mut self.events else { return false };
        self.folder.roots().iter().all(|(root, parts)| {
            let is_watched = watch(events, root, parts).is_ok();
            if !is_watched {
                // On Windows, a deleted folder may linger for as long as it is watched.
                let _ = events.unwatch(root);
            }
            is_watched
        })
    }

    /// Gives false if the files changed again meanwhile, so that what was read may be half of a save.
    fn look(&mut self) -> Option<bool> {
        let found = self.folder.read();
        if found == self.last {
            return Some(true);
        }
        let changes = match (&self.last, &found) {
            (Ok(last), Ok(found)) => last.changes_to(found),
            _ => <_>::default(),
        };
        let built = found.clone().map_err(Error::from).and_then(|sources| self.build(&sources));
        let is_missing =
            |file: &String| self.folder.locate(file).is_some_and(|(root, file)| !root.join(file).exists());
        let doubtful = built.is_err() || changes.keys().any(is_missing);
        if self.is_hinted_within(if doubtful { GRACE } else { Duration::ZERO })? {
            return Some(false);
        }

        self.last = found;
        self.refused.extend(changes.into_keys());
        let save = match built {
            Ok((project, vms)) => {
                self.good = project.clone();
                Save::Ready { project, vms, touched: std::mem::take(&mut self.refused) }
            }
            Err(error) => Save::Refused(error.into_problems()),
        };
        self.offer.send(save).ok().map(|()| true)
    }

    fn in_use(&self) -> InUse {
        lock(&self.in_use).clone()
    }

    fn build(&mut self, sources: &Sources) -> Result<(Project, Vec<Vm>)> {
        let changes = self.good.library.sources.changes_to(sources);
        let mut warm = std::mem::take(&mut self.warm);
        if changes.keys().any(|file| split_mod(file).1.starts_with("scripts/")) {
            warm.clear();
        }
        let project = Project::load_into(warm.pop(), Some(self.folder.clone()), sources)?;
        let (InUse { recipes, threads }, library) = (self.in_use(), &project.library);
        let mut vms = vec![project.vm()?];
        // A mod may bring scripts of its own, which the warm VMs do not have.
        vms.extend(warm.into_iter().filter(|_| library.sources.mods().is_empty()));
        (vms.len()..threads).try_for_each(|_| project.vm().map(|vm| vms.push(vm)))?;
        // One that no longer resolves is for the host to judge: its agents may be gone by then.
        let resolve = |recipe| library.resolve(recipe, Strictness::Lenient, &mut Vec::new()).ok();
        for resolved in recipes.iter().filter_map(resolve) {
            vms.iter_mut().try_for_each(|vm| vm.prepare(library, &resolved.mould))?;
        }
        Ok((project, vms))
    }
}
