//! Short cuts for the targets in `fuzz/`. Making a VM would otherwise take nearly all their time.

use std::sync::Arc;

use crate::methods::{Recipe, Strictness};
use crate::project::load_library;
use crate::replay::Replay;
use crate::sources::Changes;
use crate::{Host, Project, Result};

/// A project with no other game's data in it.
pub fn only(project: &Project, game: &str) -> Result<Project> {
    let is_other = |file: &&str| !file.starts_with("scripts/") && file.split(['/', '.']).nth(1) != Some(game);
    let mut sources = project.library.sources.clone();
    sources.apply(&project.files().filter(is_other).map(|file| (file.into(), None)).collect());
    project.with_sources(&sources)
}

/// Resets a host to run `base` with one data file replaced, in the VM that it has. Gives whether that is accepted.
pub fn load(host: &mut Host, base: &Project, file: &str, text: &str) -> bool {
    let (mut sources, mut problems) = (base.library.sources.clone(), Vec::new());
    sources.apply(&Changes::from([(file.into(), Some(text.into()))]));
    let library = load_library(&sources, host.crew.vm(), &<_>::default(), &mut problems)
        .ok()
        .filter(|_| problems.is_empty());
    host.reset(0);
    library.map(|library| host.sim.project.library = Arc::new(library)).is_some()
}

/// Whether these bytes could stand in for a mind's rule table.
pub fn reads_table(project: &Project, mind: &str, bytes: &[u8]) -> bool {
    let resolved = project.library.resolve(&Recipe::of(mind), Strictness::Strict, &mut Vec::new());
    resolved.is_ok_and(|resolved| crate::planners::rules::could_be(&resolved, bytes))
}

/// Keeps a replay's VM for the next host of this project, if it has the same files.
pub fn recycle(replay: Replay<'_>, project: &Project) {
    let host = replay.into_host();
    if host.sim.project.library.digest == project.library.digest {
        project.keep_spare(host.crew.into_vm());
    }
}
