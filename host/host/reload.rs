//! Swaps in another revision of the project, whole and between ticks. Agents keep everything.

use super::Host;
use super::faults::Faults;
use super::hidden::hidden_edits;
use super::makeups::Renewal;
use crate::lua::{Vm, with_room};
use crate::record::Input;
use crate::{Problem, Project, Result};

/// The agents that one tick rouses for a change to the Methods, so that a crowd does not hold it up.
const SWEPT_AT_ONCE: usize = 2048;

impl Host {
    /// Runs this revision of the project from now on. Agents keep their Memory, Plan and running Act.
    ///
    /// It is refused if a living agent's mind or preset is not in it.
    pub fn reload(&mut self, project: &Project) -> Result<()> {
        with_room(|| self.adopt(project.clone(), Vec::new(), Vec::new()))
    }

    /// Reloads the project whenever its files are saved. Reading and compiling happen on another thread, and
    /// [`Reply`](crate::Reply) says what came of each save.
    #[cfg(feature = "watch")]
    pub fn watch_files(&mut self) -> Result<()> {
        self.watcher = Some(crate::project::Watcher::new(&self.project, self.makeups.in_use.clone())?);
        Ok(())
    }

    #[cfg(feature = "watch")]
    pub(super) fn adopt_saves(&mut self) {
        use crate::project::Save;

        while let Some(save) = self.watcher.as_ref().and_then(|watcher| watcher.next_save()) {
            #[cfg(feature = "editor")]
            let before = (self.outbox.errors.len(), self.outbox.warnings.len());
            let outcome = match save {
                Save::Ready { project, vms, touched } => self.adopt(project, vms, touched),
                Save::Refused(problems) => Err(problems.into()),
            };
            if let Err(error) = outcome {
                self.outbox.errors.extend(error.into_problems());
                let verdict = format!("reload refused; revision {} is still running", self.revision);
                self.outbox.warnings.push(Problem::new(verdict));
            }
            #[cfg(feature = "editor")]
            self.note_save(before);
        }
    }

    fn adopt(&mut self, project: Project, mut vms: Vec<Vm>, touched: Vec<String>) -> Result<()> {
        let _span = tracing::info_span!("reload", revision = self.revision + 1).entered();
        (vms.len()..self.crew.threads()).try_for_each(|_| project.vm().map(|vm| vms.push(vm)))?;
        let (old, new) = (&self.project.library, &project.library);
        let mut warnings = new.warnings.clone();
        let renewal =
            self.makeups.resolve_all(new, &self.makeups.minds, &mut warnings).map_err(|problems| {
                let explained = |it: Problem| Problem {
                    message: format!("a living agent needs this: {}", it.message),
                    ..it
                };
                problems.into_iter().map(explained).collect::<Vec<_>>()
            })?;
        let changes = old.sources.changes_to(&new.sources);
        warnings.retain(|warning| !old.warnings.contains(warning));
        warnings.extend(hidden_edits(old, new, &self.makeups));
        warnings.sort();
        warnings.dedup();
        self.outbox.warnings.append(&mut warnings);
        self.outbox.reloaded.extend(changes.keys().cloned().chain(touched));
        self.outbox.reloaded.sort();
        self.outbox.reloaded.dedup();
        self.note_input(|| Input::Reload(changes));

        self.crew.swap_vms(&mut vms);
        let old = std::mem::replace(&mut self.project, project);
        self.revision += 1;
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
