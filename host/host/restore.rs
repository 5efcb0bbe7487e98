//! Takes up a snapshot: exactly, for a rollback, or as a saved game.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::holds::Holds;
use super::makeups::{MindLayers, Minds, Trial, in_full};
use super::roster::{Roster, Seat};
use super::snapshot::SavedAgent;
use super::{Asked, Host, Snapshot};
use crate::agent::{Agent, Layout, Ledger, Output};
use crate::lua::with_room;
use crate::methods::{Library, Recipe, Resolved, Salvage, Strictness};
use crate::record::Input;
use crate::world::{Symbol, World};
use crate::{Error, Operate, Problem, Result};

/// The entities that one warning names, and the warnings of one restore.
const MOST_NAMED: usize = 100;
const MOST_WARNINGS: usize = 1000;

/// What a game needs to know of the snapshot that it has restored.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Restored {
    /// The Operates that are under way, oldest first. No reply will start them, and each still needs its `done`.
    pub operates: Vec<Operate>,
    /// Those of them whose arguments are not known, because the snapshot is of format version 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without_args: Vec<u64>,
    /// The entities that are no longer agents, because their mind has gone. The next reply cancels their Operates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mindless: Vec<u64>,
    /// What no longer fits the project, and has been let go. The next reply has these too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
}

/// What has been let go, each with the entities that it was let go for.
#[derive(Default)]
struct Losses(BTreeMap<String, Vec<u64>>);

impl Losses {
    fn note(&mut self, entity: Option<u64>, loss: String) {
        self.0.entry(loss).or_default().extend(entity);
    }

    fn into_warnings(self) -> Vec<Problem> {
        let unsaid = self.0.len().saturating_sub(MOST_WARNINGS);
        let said = self.0.into_iter().take(MOST_WARNINGS).map(|(loss, entities)| {
            let named: Vec<_> = entities.iter().take(MOST_NAMED).map(u64::to_string).collect();
            let whose = match entities.len() {
                0 => "the game goes".into(),
                1 => format!("entity {} goes", named[0]),
                2..=MOST_NAMED => format!("entities {} go", named.join(", ")),
                count => format!("entities {} and {} more go", named.join(", "), count - MOST_NAMED),
            };
            format!("{whose} on from the snapshot without {loss}")
        });
        let rest = (unsaid > 0)
            .then(|| format!("{unsaid} more things in the snapshot no longer fit, and were let go"));
        said.chain(rest).map(Problem::new).collect()
    }
}

impl Host {
    /// [Rolls back](Self::roll_back) to a snapshot that [`Host::snapshot`] has made, or [loads](Self::load_game) one
    /// that has been read from bytes or a file.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        if snapshot.is_from_memory { self.roll_back(snapshot) } else { self.load_game(snapshot) }
    }

    /// Goes back, or forward, to just the state of a snapshot, with any tuning trial that was under way in it.
    ///
    /// Under files that have changed since, agents carry on as they would after a reload. Whatever no longer fits is
    /// let go for that agent alone, with a warning. Only a damaged snapshot is refused.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        self.roll_back_under(snapshot, snapshot.files == self.project.library.digest)
    }

    /// As [`roll_back`](Self::roll_back), but a tuning trial belongs to the host and not to the game: the snapshot's
    /// is left out, and the one under way now goes on. Nobody is held back for what a script did before.
    pub fn load_game(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        let mut minds = snapshot.minds.clone();
        if let Some(Trial { mind, before, .. }) =
            snapshot.trial.as_ref().filter(|it| it.is_on(&snapshot.minds))
        {
            minds.entry(mind.clone()).or_default().tuning.clone_from(before);
        }
        let mut trial = self.makeups.trial.clone().filter(|it| it.is_on(&self.makeups.minds));
        if let Some(Trial { mind, tried, before }) = &mut trial {
            *before = std::mem::replace(&mut minds.entry(mind.clone()).or_default().tuning, tried.clone());
        }
        self.take_up(snapshot, minds, trial, false, snapshot.files == self.project.library.digest)
    }

    /// A replay knows that its files are the snapshot's even where the stock scripts, and so the digest, are not.
    pub(crate) fn roll_back_under(&mut self, snapshot: &Snapshot, has_its_files: bool) -> Result<Restored> {
        self.take_up(snapshot, snapshot.minds.clone(), snapshot.trial.clone(), true, has_its_files)
    }

    fn take_up(
        &mut self,
        snapshot: &Snapshot,
        minds: Minds,
        trial: Option<Trial>,
        keeps_holds: bool,
        has_its_files: bool,
    ) -> Result<Restored> {
        let restored = with_room(|| self.go_to(snapshot, minds, keeps_holds, has_its_files))?;
        self.makeups.trial = trial;
        // As it has come out, so that a replay needs only to roll back to it.
        let taken_up = self.recorder.is_some().then(|| self.snapshot());
        self.note_input(|| Input::Restore(taken_up.unwrap_or_else(|| snapshot.clone()).into()));
        Ok(restored)
    }

    fn go_to(
        &mut self,
        snapshot: &Snapshot,
        mut minds: Minds,
        keeps_holds: bool,
        has_its_files: bool,
    ) -> Result<Restored> {
        let damaged = |cause: String| Error::refused(format!("the snapshot is damaged: {cause}"));
        let mut world = World::restore(&snapshot.world, snapshot.texts.clone()).map_err(damaged)?;
        snapshot.check(&world).map_err(damaged)?;
        let library = self.project.library.clone();
        let mut losses = Losses::default();
        if !has_its_files {
            fit_minds(&library, &mut minds, &mut losses);
            world.retain_values(|owner, name, value| {
                let Some(sort) = library.misfit(owner.map(|(kind, _)| kind), name, value) else {
                    return true;
                };
                let what = if owner.is_some() { "property" } else { "global" };
                let loss = format!("the {what} `{}`: the game now declares {sort}", name.as_str());
                losses.note(owner.map(|(_, id)| id), loss);
                false
            });
        }
        let is_as_it_was = has_its_files && minds == snapshot.minds;
        let fitted: Vec<_> =
            snapshot.recipes.iter().map(|recipe| self.fit(recipe, &minds, has_its_files)).collect();

        self.makeups.clear();
        self.makeups.minds = minds;
        self.makeups.mourned.clone_from(&snapshot.mourned);
        self.roster = Roster::default();
        self.owners.clear();
        (self.clock, self.world) = (snapshot.clock, world);
        self.faults.holds = Holds::default();
        self.outbox.cancel.clone_from(&snapshot.cancel);
        self.outbox.trace.clone_from(&snapshot.trace);

        let mut restored = Restored::default();
        for saved in &snapshot.agents {
            let layout = &snapshot.layouts[saved.layout];
            let mut agent = saved.agent(layout);
            match &fitted[saved.recipe] {
                Ok(Salvage { recipe, resolved, lost }) => {
                    let own = (!has_its_files).then(|| fit_agent(&library, resolved, layout, &mut agent));
                    for loss in lost.iter().cloned().chain(own.into_iter().flatten()) {
                        losses.note(Some(saved.id), loss);
                    }
                    let makeup = self.makeups.acquire(recipe, resolved);
                    let seat = Seat {
                        agent,
                        makeup,
                        layout: layout.clone(),
                        place: <_>::default(),
                        working: Vec::new(),
                    };
                    self.seat_again(saved, seat, &mut restored);
                }
                Err(cause) => {
                    losses.note(Some(saved.id), format!("a mind: {cause}"));
                    self.let_go(saved.id, agent, layout);
                    restored.mindless.push(saved.id);
                }
            }
        }
        if keeps_holds && is_as_it_was {
            self.hold_as_before(snapshot);
        }
        restored.operates.sort_unstable_by_key(|operate| operate.op);
        if !has_its_files {
            self.cancel_undeclared(&mut restored, &mut losses);
        }
        restored.warnings = losses.into_warnings();
        self.outbox.warnings.extend_from_slice(&restored.warnings);
        if snapshot.world.is_of_version_1() {
            self.bury_the_missing();
        }
        self.follow_afresh();
        if !is_as_it_was {
            self.rouse_all();
        }
        Ok(restored)
    }

    fn fit(&self, recipe: &Recipe, minds: &Minds, has_its_files: bool) -> Result<Salvage, String> {
        let library = &self.project.library;
        let whole = match has_its_files {
            // A rollback finds nearly every makeup still in use, and resolving one takes longer than all the rest.
            true if *minds == self.makeups.minds => self.makeups.check(library, recipe, Some(recipe)).ok(),
            true => library.resolve(&in_full(recipe, minds), Strictness::Lenient, &mut Vec::new()).ok(),
            false => None,
        };
        match whole {
            Some(resolved) => Ok(Salvage { recipe: recipe.clone(), resolved, lost: Vec::new() }),
            None => library.salvage(recipe, &|own| in_full(own, minds)),
        }
    }

    fn seat_again(&mut self, saved: &SavedAgent, seat: Seat, restored: &mut Restored) {
        for (nth, running) in seat.agent.doing.operates.iter().enumerate() {
            let args = saved.args.get(nth).cloned().flatten();
            restored.without_args.extend(args.is_none().then_some(running.op));
            restored.operates.push(Operate {
                op: running.op,
                agent: saved.id,
                name: running.name.as_str().into(),
                args: args.as_deref().cloned().unwrap_or_default(),
            });
            self.owners.insert(running.op, Asked { agent: saved.id, args });
        }
        self.roster.add(saved.id, seat);
    }

    fn hold_as_before(&mut self, snapshot: &Snapshot) {
        self.faults.holds.clone_from(&snapshot.holds);
        for saved in &snapshot.agents {
            if let Some((wake, index)) = saved.wakes_at.zip(self.roster.seats.get_index_of(&saved.id)) {
                self.roster.wake[index] = wake;
            }
        }
    }

    /// The patched game could not take these up, so they are not listed, and their agents hear that they have ended.
    fn cancel_undeclared(&mut self, restored: &mut Restored, losses: &mut Losses) {
        let library = self.project.library.clone();
        restored.operates.retain(|Operate { op, agent, name, .. }| {
            let args = self.owners.get(op).and_then(|asked| asked.args.as_deref());
            let Some(cause) = library.undeclared(name, args) else { return true };
            losses.note(Some(*agent), format!("the Operate `{name}`, which is cancelled: {cause}"));
            if let Some(index) = self.roster.seats.get_index_of(agent) {
                self.cancel(index, *op, Symbol::CANCELLED);
            }
            false
        });
        restored.without_args.retain(|op| self.owners.contains_key(op));
    }

    /// Ends all that an agent without a mind was doing and holding.
    fn let_go(&mut self, id: u64, mut agent: Agent, layout: &Layout) {
        self.world.board.renew_claims(id, &agent.claims, &[], 0.0);
        let mut output = Output::default();
        let noted = self.traced.has(id) || self.hooks.are_watching();
        let mut ledger =
            Ledger { agent: id, now: self.clock.now, doing: &mut agent.doing, output: &mut output, noted };
        ledger.end_all("removed");
        for node in agent.lists.entered(layout).collect::<Vec<_>>().into_iter().rev() {
            ledger.leave_node(node, "removed");
        }
        self.post(&mut output);
    }
}

/// Lets go of what has been laid over a whole mind, and no longer fits it.
fn fit_minds(library: &Library, minds: &mut Minds, losses: &mut Losses) {
    minds.retain(|mind, MindLayers { methods, tuning, overrides }| {
        let whole = Recipe {
            methods: methods.clone(),
            tuning: tuning.clone(),
            overrides: overrides.clone(),
            ..Recipe::of(mind)
        };
        let Ok(Salvage { recipe, lost, .. }) = library.salvage(&whole, &Recipe::clone) else { return false };
        for loss in lost {
            losses.note(None, format!("what the mind `{mind}` had of {loss}"));
        }
        (*methods, *tuning, *overrides) = (recipe.methods, recipe.tuning, recipe.overrides);
        true
    });
}

/// Gives what an agent has learned or kept that its Methods no longer have.
fn fit_agent(library: &Library, resolved: &Arc<Resolved>, layout: &Layout, agent: &mut Agent) -> Vec<String> {
    let lessons = agent.lessons.extract_if(.., |(path, _)| resolved.shape.tunable(*path).is_none());
    let mut lost: Vec<_> =
        lessons.map(|(path, _)| format!("its lessons on `{}`: that is not tunable", path.as_str())).collect();
    // A parameter goes with an agent from mind to mind, so one that any mind has is not lost.
    for (name, sort) in agent.lists.params(layout) {
        let path = format!("plan.params.{name}");
        let trees = library.minds.values().map(|mind| &mind.tree).chain([&resolved.shape.tree]);
        let mut declared = trees.filter_map(|tree| tree.at(&path));
        // The planner's own have a space in their names.
        if !name.contains(' ') && !declared.any(|it| it.text_at("type").or(it.leaf().as_text()) == Some(sort))
        {
            lost.push(format!("its value for `{path}`: there is no such parameter of type {sort}"));
        }
    }
    lost
}
