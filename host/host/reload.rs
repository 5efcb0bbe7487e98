//! Swaps in another revision of the project, whole and between ticks. Agents keep everything.

use super::Host;
use super::faults::Faults;
use super::hidden::hidden_edits;
use super::makeups::{Obstacle, Renewal};
use crate::lua::{Vm, with_room};
use crate::record::Input;
use crate::{Problem, Project, Result};

/// The agents that one tick rouses for a change to the Methods, so that a crowd does not hold it up.
const SWEPT_AT_ONCE: usize = 2048;

/// A revision, with what has been got ready for it.
struct Revision {
    project: Project,
    vms: Vec<Vm>,
    /// Files to report as reloaded, besides those that differ.
    touched: Vec<String>,
}

/// A saved revision that a living agent keeps out.
#[cfg(feature = "watch")]
pub(super) struct Waiting {
    revision: Revision,
    obstacle: Obstacle,
}

fn explained(obstacle: &Obstacle) -> Vec<Problem> {
    let explain = |it: &Problem| Problem {
        message: format!("a living agent needs this: {}", it.message),
        ..it.clone()
    };
    obstacle.problems.iter().map(explain).collect()
}

impl Host {
    /// Runs this revision of the project from now on. Agents keep their Memory, Plan and running Act.
    ///
    /// It is refused if a living agent's mind or preset is not in it.
    pub fn reload(&mut self, project: &Project) -> Result<()> {
        with_room(|| {
            let mut warnings = Vec::new();
            let renewal = self.makeups.resolve_all(&project.library, &self.makeups.minds, &mut warnings);
            let revision = Revision { project: project.clone(), vms: Vec::new(), touched: Vec::new() };
            self.adopt(revision, renewal.map_err(|obstacle| explained(&obstacle))?, warnings)
        })
    }

    /// Reloads the project whenever its files are saved. Reading and compiling happen on another thread, and
    /// [`Reply`](crate::Reply) says what came of each save. One that a living agent keeps out takes effect once no
    /// agent does.
    #[cfg(feature = "watch")]
    pub fn watch_files(&mut self) -> Result<()> {
        self.watcher = Some(crate::project::Watcher::new(&self.project, self.makeups.in_use.clone())?);
        Ok(())
    }

    #[cfg(feature = "watch")]
    pub(super) fn adopt_saves(&mut self) {
        use crate::project::Save;

        while let Some(save) = self.watcher.as_ref().and_then(|watcher| watcher.next_save()) {
            if let Some(Waiting { revision, .. }) = self.waiting.take() {
                self.retire(revision.vms, revision.project);
            }
            self.take_save(
                match save {
                    Save::Ready { project, vms, touched } => Ok(Revision { project, vms, touched }),
                    Save::Refused(problems) => Err(problems.into()),
                },
                &[],
            );
        }
        if let Some(Waiting { revision, obstacle }) =
            self.waiting.take_if(|it| !self.makeups.has(&it.obstacle))
        {
            self.take_save(Ok(revision), &obstacle.problems);
        }
    }

    /// `told` is what has been reported already as keeping this revision out.
    #[cfg(feature = "watch")]
    fn take_save(&mut self, save: Result<Revision>, told: &[Problem]) {
        #[cfg(feature = "editor")]
        let before = (self.outbox.errors.len(), self.outbox.warnings.len());
        let outcome = save.and_then(|revision| {
            let mut warnings = Vec::new();
            match self.makeups.resolve_all(&revision.project.library, &self.makeups.minds, &mut warnings) {
                Ok(renewal) => self.adopt(revision, renewal, warnings),
                Err(obstacle) => {
                    let problems = explained(&obstacle);
                    self.waiting = Some(Waiting { revision, obstacle });
                    Err(problems.into())
                }
            }
        });
        if self.waiting.as_ref().is_some_and(|it| it.obstacle.problems == told) {
            return;
        }
        if let Err(error) = outcome {
            self.outbox.errors.extend(error.into_problems());
            let until = if self.waiting.is_some() { ", until no agent needs it" } else { "" };
            let verdict = format!("reload refused; revision {} is still running{until}", self.revision);
            self.outbox.warnings.push(Problem::new(verdict));
        }
        #[cfg(feature = "editor")]
        self.note_save(before);
    }

    fn adopt(&mut self, revision: Revision, renewal: Renewal, mut warnings: Vec<Problem>) -> Result<()> {
        let _span = tracing::info_span!("reload", revision = self.revision + 1).entered();
        let Revision { project, mut vms, touched } = revision;
        (vms.len()..self.crew.threads()).try_for_each(|_| project.vm().map(|vm| vms.push(vm)))?;
        let (old, new) = (&self.project.library, &project.library);
        warnings.extend_from_slice(&new.warnings);
        let changes = old.sources.changes_to(&new.sources);
        warnings.retain(|warning| !old.warnings.contains(warning));
        warnings.extend(hidden_edits(old, new, &self.makeups));
        warnings.sort();
        warnings.dedup();
        self.outbox.warnings.append(&mut warnings);
        self.outbox.reloaded.extend(changes.keys().cloned().chain(touched));
        self.outbox.reloaded.sort();
        self.outbox.reloaded.dedup();
        let stored = || old.sources.without_stock_scripts().changes_to(&new.sources.without_stock_scripts());
        let input = self.recorder.is_some().then(stored).unwrap_or_default();
        self.note_input(|| Input::Reload(input));

        self.crew.swap_vms(&mut vms);
        let old = std::mem::replace(&mut self.project, project);
        self.revision += 1;
        #[cfg(feature = "watch")]
        drop(self.waiting.take());
        self.faults = Faults::default();
        self.renew(renewal);
        self.retire(vms, old);
        Ok(())
    }

    /// Freeing a VM takes milliseconds, so it is done on another thread if one can be had.
    fn retire(&self, vms: Vec<Vm>, project: Project) {
        #[cfg(feature = "watch")]
        if let Some(watcher) = &self.watcher {
            return watcher.retire(vms, project);
        }
        let _ = std::thread::Builder::new().name("hotwit sweeper".into()).spawn(move || drop((vms, project)));
    }

    /// Puts newly resolved makeups into effect.
    pub(super) fn renew(&mut self, renewal: Renewal) {
        self.makeups.renew(renewal);
        self.rouse_all();
    }

    /// Has every agent look at its Methods again.
    pub(super) fn rouse_all(&mut self) {
        self.clock.unswept = self.roster.seats.len();
        self.sweep();
    }

    /// Until it is swept, an agent thinks under the new Methods, but keeps the time of its next think, and its life.
    pub(super) fn sweep(&mut self) {
        let end = self.clock.unswept.min(self.roster.seats.len());
        self.clock.unswept = end.saturating_sub(SWEPT_AT_ONCE);
        for index in self.clock.unswept..end {
            let seat = &mut self.roster.seats[index];
            seat.hasten(&self.makeups[seat.makeup].resolved, self.clock.now, index as u64);
            self.roster.rouse(index);
            self.follow_life(index);
        }
    }
}
