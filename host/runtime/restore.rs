//! Takes up a snapshot: exactly, for a rollback, or as a saved game.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::holds::Holds;
use super::makeups::{MindLayers, Minds, Trial, in_full};
use super::roster::{Roster, Seat};
use super::snapshot::SavedAgent;
use super::{Asked, Sim, Snapshot, lives, runs, upkeep};
use crate::agent::{Agent, Layout, Ledger, Output};
use crate::base::with_room;
use crate::methods::{Library, Recipe, Resolved, Salvage, Strictness};
use crate::runtime::record::Input;
use crate::world::{Symbol, World};
use crate::{Error, Operate, Outcome, Problem, ProblemKind, Result};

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
        said.chain(rest).map(|it| Problem::new(it).of_kind(ProblemKind::Dropped)).collect()
    }
}

pub fn roll_back(sim: &mut Sim, snapshot: &Snapshot) -> Result<Restored> {
    roll_back_under(sim, snapshot, snapshot.files == sim.project.library.digest)
}

pub fn load_game(sim: &mut Sim, snapshot: &Snapshot) -> Result<Restored> {
    let mut minds = snapshot.minds.clone();
    if let Some(Trial { mind, before, .. }) = snapshot.trial.as_ref().filter(|it| it.is_on(&snapshot.minds)) {
        minds.entry(mind.clone()).or_default().tuning.clone_from(before);
    }
    let mut trial = sim.makeups.trial.clone().filter(|it| it.is_on(&sim.makeups.minds));
    if let Some(Trial { mind, tried, before }) = &mut trial {
        *before = std::mem::replace(&mut minds.entry(mind.clone()).or_default().tuning, tried.clone());
    }
    take_up(sim, snapshot, minds, trial, false, snapshot.files == sim.project.library.digest)
}

/// A replay knows that its files are the snapshot's even where the stock scripts, and so the digest, are not.
pub fn roll_back_under(sim: &mut Sim, snapshot: &Snapshot, has_its_files: bool) -> Result<Restored> {
    take_up(sim, snapshot, snapshot.minds.clone(), snapshot.trial.clone(), true, has_its_files)
}

fn take_up(
    sim: &mut Sim,
    snapshot: &Snapshot,
    minds: Minds,
    trial: Option<Trial>,
    keeps_holds: bool,
    has_its_files: bool,
) -> Result<Restored> {
    let restored = with_room(|| go_to(sim, snapshot, minds, keeps_holds, has_its_files))?;
    sim.makeups.trial = trial;
    // As it has come out, so that a replay needs only to roll back to it.
    let taken_up = sim.recorders.any().then(|| Snapshot::of(sim));
    sim.note_input(|| Input::Restore(taken_up.unwrap_or_else(|| snapshot.clone()).into()));
    Ok(restored)
}

fn go_to(
    sim: &mut Sim,
    snapshot: &Snapshot,
    mut minds: Minds,
    keeps_holds: bool,
    has_its_files: bool,
) -> Result<Restored> {
    let damaged = |cause: String| Error::refused(format!("the snapshot is damaged: {cause}"));
    let mut world = World::restore(&snapshot.world, snapshot.texts.clone()).map_err(damaged)?;
    snapshot.check(&world).map_err(damaged)?;
    let library = sim.project.library.clone();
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
        snapshot.recipes.iter().map(|recipe| fit(sim, recipe, &minds, has_its_files)).collect();

    sim.makeups.clear();
    sim.makeups.minds = minds;
    sim.makeups.mourned.clone_from(&snapshot.mourned);
    sim.roster = Roster::default();
    sim.owners.clear();
    (sim.clock, sim.world) = (snapshot.clock, world);
    sim.faults.holds = Holds::default();
    sim.outbox.cancel.clone_from(&snapshot.cancel);
    sim.outbox.trace.clone_from(&snapshot.trace);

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
                let makeup = sim.makeups.acquire(recipe, resolved);
                let seat = Seat {
                    agent,
                    makeup,
                    layout: layout.clone(),
                    place: <_>::default(),
                    working: Vec::new(),
                };
                seat_again(sim, saved, seat, &mut restored);
            }
            Err(cause) => {
                losses.note(Some(saved.id), format!("a mind: {cause}"));
                let_go(sim, saved.id, agent, layout);
                restored.mindless.push(saved.id);
            }
        }
    }
    if keeps_holds && is_as_it_was {
        hold_as_before(sim, snapshot);
    }
    restored.operates.sort_unstable_by_key(|operate| operate.op);
    if !has_its_files {
        cancel_undeclared(sim, &mut restored, &mut losses);
    }
    restored.warnings = losses.into_warnings();
    sim.outbox.warnings.extend_from_slice(&restored.warnings);
    if snapshot.world.is_of_version_1() {
        upkeep::bury_the_missing(sim);
    }
    runs::follow_afresh(sim);
    if !is_as_it_was {
        lives::rouse_all(sim);
    }
    Ok(restored)
}

fn fit(sim: &Sim, recipe: &Recipe, minds: &Minds, has_its_files: bool) -> Result<Salvage, String> {
    let library = &sim.project.library;
    let whole = match has_its_files {
        // A rollback finds nearly every makeup still in use, and resolving one takes longer than all the rest.
        true if *minds == sim.makeups.minds => sim.makeups.check(library, recipe, Some(recipe)).ok(),
        true => library.resolve(&in_full(recipe, minds), Strictness::Lenient, &mut Vec::new()).ok(),
        false => None,
    };
    match whole {
        Some(resolved) => Ok(Salvage { recipe: recipe.clone(), resolved, lost: Vec::new() }),
        None => library.salvage(recipe, &|own| in_full(own, minds)),
    }
}

fn seat_again(sim: &mut Sim, saved: &SavedAgent, seat: Seat, restored: &mut Restored) {
    for (nth, running) in seat.agent.doing.operates.iter().enumerate() {
        let args = saved.args.get(nth).cloned().flatten();
        restored.without_args.extend(args.is_none().then_some(running.op));
        restored.operates.push(Operate {
            op: running.op,
            agent: saved.id,
            name: running.name.as_str().into(),
            args: args.as_deref().cloned().unwrap_or_default(),
        });
        sim.owners.insert(running.op, Asked { agent: saved.id, args });
    }
    sim.roster.add(saved.id, seat);
}

fn hold_as_before(sim: &mut Sim, snapshot: &Snapshot) {
    sim.faults.holds.clone_from(&snapshot.holds);
    for saved in &snapshot.agents {
        if let Some((wake, index)) = saved.wakes_at.zip(sim.roster.seats.get_index_of(&saved.id)) {
            sim.roster.wake[index] = wake;
        }
    }
}

/// The patched game could not take these up, so they are not listed, and their agents hear that they have ended.
fn cancel_undeclared(sim: &mut Sim, restored: &mut Restored, losses: &mut Losses) {
    let library = sim.project.library.clone();
    restored.operates.retain(|Operate { op, agent, name, .. }| {
        let args = sim.owners.get(op).and_then(|asked| asked.args.as_deref());
        let Some(cause) = library.undeclared(name, args) else { return true };
        losses.note(Some(*agent), format!("the Operate `{name}`, which is cancelled: {cause}"));
        if let Some(index) = sim.roster.seats.get_index_of(agent) {
            sim.cancel(index, *op, Symbol::CANCELLED);
        }
        false
    });
    restored.without_args.retain(|op| sim.owners.contains_key(op));
}

/// Ends all that an agent without a mind was doing and holding.
fn let_go(sim: &mut Sim, id: u64, mut agent: Agent, layout: &Layout) {
    sim.world.board.let_go(id, &agent.claims, crate::agent::seconds(sim.clock.now));
    let mut output = Output::default();
    let noted = sim.traced.has(id) || sim.hooks.are_watching(id);
    let mut ledger =
        Ledger { agent: id, now: sim.clock.now, doing: &mut agent.doing, output: &mut output, noted };
    ledger.end_all(&Outcome::Removed);
    for node in agent.lists.entered(layout).collect::<Vec<_>>().into_iter().rev() {
        ledger.leave_node(node, &Outcome::Removed);
    }
    sim.post(&mut output);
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
        *methods = recipe.methods;
        *tuning = recipe.tuning;
        *overrides = recipe.overrides;
        true
    });
}

/// Gives what an agent has learned or kept that its Methods no longer have.
fn fit_agent(library: &Library, resolved: &Arc<Resolved>, layout: &Layout, agent: &mut Agent) -> Vec<String> {
    let lessons = agent.lessons.extract_if(.., |(path, _)| resolved.mould.tunable(*path).is_none());
    let mut lost: Vec<_> =
        lessons.map(|(path, _)| format!("its lessons on `{}`: that is not tunable", path.as_str())).collect();
    // A parameter goes with an agent from mind to mind, so one that any mind has is not lost.
    for (name, sort) in agent.lists.params(layout) {
        let path = format!("plan.params.{name}");
        let trees = library.minds.values().map(|mind| &mind.tree).chain([&resolved.mould.tree]);
        let mut declared = trees.filter_map(|tree| tree.at(&path));
        // The planner's own have a space in their names.
        if !name.contains(' ') && !declared.any(|it| it.text_at("type").or(it.leaf().as_text()) == Some(sort))
        {
            lost.push(format!("its value for `{path}`: there is no such parameter of type {sort}"));
        }
    }
    lost
}
