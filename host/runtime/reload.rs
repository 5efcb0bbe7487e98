//! Swaps in another revision of the project, whole and between ticks. Agents keep everything.

use super::faults::Faults;
use super::hidden::hidden_edits;
use super::makeups::{Obstacle, Renewal};
use super::turns::Crew;
use super::{Sim, lives};
use crate::runtime::record::Input;
use crate::script::Vm;
use crate::{Problem, Project, Result};

/// A revision, with what has been got ready for it.
struct Revision {
    project: Project,
    vms: Vec<Vm>,
    /// Files to report as reloaded, besides those that differ.
    touched: Vec<String>,
}

/// What came of saving some files.
#[cfg(feature = "editor")]
pub struct SaveNews {
    pub files: Vec<String>,
    /// If there are any, it was refused.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Default)]
pub struct Reloader {
    #[cfg(feature = "watch")]
    pub watcher: Option<crate::project::Watcher>,
    #[cfg(feature = "watch")]
    waiting: Option<Waiting>,
    /// Kept only once a tool has asked for them.
    #[cfg(feature = "editor")]
    pub news: Option<Vec<SaveNews>>,
}

/// A saved revision that a living agent keeps out.
#[cfg(feature = "watch")]
struct Waiting {
    revision: Revision,
    obstacle: Obstacle,
}

fn explained(obstacle: &Obstacle) -> Vec<Problem> {
    obstacle.problems.iter().map(|it| it.clone().within("a living agent needs this")).collect()
}

impl Reloader {
    pub fn reload(&mut self, sim: &mut Sim, crew: &mut Crew, project: &Project) -> Result<()> {
        let mut warnings = Vec::new();
        let renewal = sim.makeups.resolve_all(&project.library, &sim.makeups.minds, &mut warnings);
        let revision = Revision { project: project.clone(), vms: Vec::new(), touched: Vec::new() };
        self.adopt(sim, crew, revision, renewal.map_err(|obstacle| explained(&obstacle))?, warnings)
    }

    #[cfg(feature = "watch")]
    pub fn adopt_saves(&mut self, sim: &mut Sim, crew: &mut Crew) {
        use crate::project::Save;

        while let Some(save) = self.watcher.as_ref().and_then(|watcher| watcher.next_save()) {
            if let Some(Waiting { revision, .. }) = self.waiting.take() {
                self.retire(revision.vms, revision.project);
            }
            self.take_save(
                sim,
                crew,
                match save {
                    Save::Ready { project, vms, touched } => Ok(Revision { project, vms, touched }),
                    Save::Refused(problems) => Err(problems.into()),
                },
                &[],
            );
        }
        if let Some(Waiting { revision, obstacle }) =
            self.waiting.take_if(|it| !sim.makeups.has(&it.obstacle))
        {
            self.take_save(sim, crew, Ok(revision), &obstacle.problems);
        }
    }

    /// `told` is what has been reported already as keeping this revision out.
    #[cfg(feature = "watch")]
    fn take_save(&mut self, sim: &mut Sim, crew: &mut Crew, save: Result<Revision>, told: &[Problem]) {
        #[cfg(feature = "editor")]
        let before = (sim.outbox.errors.len(), sim.outbox.warnings.len());
        let outcome = save.and_then(|revision| {
            let mut warnings = Vec::new();
            match sim.makeups.resolve_all(&revision.project.library, &sim.makeups.minds, &mut warnings) {
                Ok(renewal) => self.adopt(sim, crew, revision, renewal, warnings),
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
            sim.outbox.errors.extend(error.into_problems());
            let until = if self.waiting.is_some() { ", until no agent needs it" } else { "" };
            let verdict = format!("reload refused; revision {} is still running{until}", sim.revision);
            sim.outbox.warnings.push(Problem::new(verdict).of_kind(crate::ProblemKind::ReloadRefused));
        }
        #[cfg(feature = "editor")]
        if let Some(news) = &mut self.news {
            let errors = sim.outbox.errors[before.0..].to_vec();
            let warnings = sim.outbox.warnings[before.1..].to_vec();
            news.push(SaveNews { files: sim.outbox.reloaded.clone(), errors, warnings });
        }
    }

    fn adopt(
        &mut self,
        sim: &mut Sim,
        crew: &mut Crew,
        revision: Revision,
        renewal: Renewal,
        mut warnings: Vec<Problem>,
    ) -> Result<()> {
        let _span = tracing::info_span!("reload", revision = sim.revision + 1).entered();
        let Revision { project, mut vms, touched } = revision;
        (vms.len()..crew.threads()).try_for_each(|_| project.vm().map(|vm| vms.push(vm)))?;
        let (old, new) = (&sim.project.library, &project.library);
        warnings.extend_from_slice(&new.warnings);
        let changes = old.sources.changes_to(&new.sources);
        warnings.retain(|warning| !old.warnings.contains(warning));
        warnings.extend(hidden_edits(old, new, &sim.makeups));
        warnings.sort();
        warnings.dedup();
        sim.outbox.warnings.append(&mut warnings);
        sim.outbox.reloaded.extend(changes.keys().cloned().chain(touched));
        sim.outbox.reloaded.sort();
        sim.outbox.reloaded.dedup();
        let stored = || old.sources.without_stock_scripts().changes_to(&new.sources.without_stock_scripts());
        let input = sim.recorders.any().then(stored).unwrap_or_default();
        sim.note_input(|| Input::Reload(input));

        crew.swap_vms(&mut vms);
        let old = std::mem::replace(&mut sim.project, project);
        sim.revision += 1;
        #[cfg(feature = "watch")]
        drop(self.waiting.take());
        sim.faults = Faults::default();
        lives::renew(sim, renewal);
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
}
