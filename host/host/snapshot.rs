//! All of a host's lasting state, as plain data.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::faults::Bench;
use super::makeups::{Minds, in_full};
use super::roster::{Roster, Seat};
use super::{Clock, Host};
use crate::agent::exchange::entity_of;
use crate::agent::{Agent, Layout, column, nanos};
use crate::files::{self, Stored};
use crate::lua::with_room;
use crate::methods::{Library, Recipe, Strictness};
use crate::record::Input;
use crate::world::{Cell, SavedWorld, Symbol, World, is_on_the_map};
use crate::{Error, Problem, Record, Result, limits};

/// A host between two ticks: its world mirror, its agents in mid-Act, and the edits made to them.
/// The project's files are not in it, so it restores under Methods and scripts that have changed since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Of the files that it was taken under. Under any others, a restore is a reload too.
    #[serde(default)]
    files: u64,
    clock: Clock,
    world: SavedWorld,
    minds: Minds,
    recipes: Vec<Recipe>,
    layouts: Vec<Arc<Layout>>,
    agents: Vec<SavedAgent>,
    bench: Bench,
    /// The ideas of life by which the world notes deaths. They outlast the agents that had them.
    #[serde(default)]
    mourned: Vec<Option<Symbol>>,
    /// What edits have put into the next reply.
    cancel: Vec<u64>,
    trace: Vec<Record>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAgent {
    id: u64,
    recipe: usize,
    layout: usize,
    agent: Agent,
    /// The ids of the entities that it remembers. They are kept out of its cells, where they are not numbers.
    remembers: Vec<u64>,
    /// Its last turn failed, so the messages that it has do not wake it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_stuck: bool,
}

impl Stored for Snapshot {
    const FORMAT: &'static str = "hotwit snapshot";
    const VERSION: u32 = 1;
}

impl Snapshot {
    /// How many frames the host had accepted.
    pub fn tick(&self) -> u64 {
        self.clock.tick
    }

    /// The same for two hosts that are in the same state, in any process. Peers can compare it to find a desync.
    /// It costs about as much as [`Snapshot::to_bytes`].
    pub fn checksum(&self) -> u64 {
        let mut digest = xxhash_rust::xxh3::Xxh3Default::new();
        let Self { clock, world, minds, recipes, agents, bench, cancel, .. } = self;
        let _ = serde_json::to_writer(&mut digest, &(clock, world, minds, recipes, agents, bench, cancel));
        digest.digest()
    }

    /// Its entities and agents, as a measure of its size.
    pub(crate) fn weight(&self) -> usize {
        self.world.count() + self.agents.iter().map(|saved| 1 + saved.remembers.len()).sum::<usize>()
    }

    /// The first agent that is not the same in another snapshot of the same tick, and the part of it that is not.
    pub(super) fn first_difference(&self, other: &Self) -> Option<(u64, String)> {
        let json = |agent: &Agent| serde_json::json!(agent);
        let bytes = |agent: &Agent| serde_json::to_vec(agent).ok();
        let mut pairs = self.agents.iter().zip(&other.agents);
        let (own, theirs) = pairs.find(|(own, theirs)| bytes(&own.agent) != bytes(&theirs.agent))?;
        let (layout, cells) = (&self.layouts[own.layout], own.agent.cells.iter().zip(&theirs.agent.cells));
        let field = layout.state.iter().zip(cells).find(|(_, (own, theirs))| own.value() != theirs.value());
        let (whole, theirs) = (json(&own.agent), json(&theirs.agent));
        let part =
            whole.as_object()?.iter().find(|(key, part)| **part != theirs[key]).map(|(key, _)| key.as_str());
        let part = match (field, part.unwrap_or("lists")) {
            (Some(((name, _), _)), _) => format!("`agent.{}`", name.as_str()),
            (None, "cells") => "Memory".into(),
            (None, "doing") => "Plan, Acts or Operates".into(),
            (None, "random") => "draws of random numbers".into(),
            (None, other) => format!("`agent.{other}`"),
        };
        Some((own.id, part))
    }

    /// As versioned JSON, for a game to keep in its own save file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_json()
    }

    /// Reads what [`Snapshot::to_bytes`] gave, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        with_room(|| Self::from_json("snapshot", bytes))
    }

    /// Writes it to a file, in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.to_json();
        files::check_stored_size("the snapshot", bytes.len() as u64)?;
        files::write(path.as_ref(), &bytes)
    }

    /// Reads a file that [`Snapshot::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        with_room(|| Self::read(path.as_ref()))
    }
}

/// The cells that hold the ids of remembered entities.
fn id_cells<'a>(agent: &'a mut Agent, layout: &Layout) -> impl Iterator<Item = &'a mut Cell> {
    let memories = agent.cells[layout.state.len()..].chunks_exact_mut(layout.columns.len());
    memories.filter(|memory| entity_of(memory).is_some()).map(|memory| &mut memory[column::ID])
}

impl Host {
    /// Saves everything. It can be taken at any tick, in the middle of any Act.
    pub fn snapshot(&self) -> Snapshot {
        let (mut makeups, mut layouts) = (IndexSet::new(), Vec::<Arc<Layout>>::new());
        let agents = self.roster.seats.iter().zip(&self.roster.wake).map(|((&id, seat), &wake)| {
            let layout = layouts.iter().position(|known| *known == seat.layout).unwrap_or_else(|| {
                layouts.push(seat.layout.clone());
                layouts.len() - 1
            });
            let mut agent = seat.agent.clone();
            let remembers = id_cells(&mut agent, &seat.layout)
                .map(|cell| std::mem::replace(cell, Cell::NIL).id())
                .collect();
            let (recipe, is_stuck) = (makeups.insert_full(seat.makeup).0, wake > agent.wake_time());
            SavedAgent { id, recipe, layout, agent, remembers, is_stuck }
        });
        Snapshot {
            agents: agents.collect(),
            files: self.project.library.digest,
            clock: self.clock,
            world: self.world.save(),
            minds: self.makeups.minds.clone(),
            recipes: makeups.into_iter().map(|id| self.makeups[id].recipe.clone()).collect(),
            layouts,
            bench: self.faults.bench(),
            mourned: self.makeups.mourned.clone(),
            cancel: self.outbox.cancel.clone(),
            trace: self.outbox.trace.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot. The Operates that were under way then are under way again, and are
    /// not sent a second time: the game restores its own side.
    ///
    /// Under edited files, agents carry on as they would after a reload. A preset or a value that has gone is left
    /// out, with a warning in the next reply. A mind that has gone is refused.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        with_room(|| {
            self.go_to(snapshot).map(|()| self.note_input(|| Input::Restore(Box::new(snapshot.clone()))))
        })
    }

    fn go_to(&mut self, snapshot: &Snapshot) -> Result<()> {
        let damaged = |cause: String| Error::refused(format!("the snapshot is damaged: {cause}"));
        let world = World::restore(&snapshot.world).map_err(damaged)?;
        check(snapshot, &world).map_err(damaged)?;
        let (library, mut warnings) = (&self.project.library, Vec::new());
        let is_under_other_files = snapshot.files != library.digest;
        // A rollback finds nearly every makeup still in use, and resolving one takes longer than all the rest.
        let is_as_it_was = !is_under_other_files && snapshot.minds == self.makeups.minds;
        let recipes = snapshot.recipes.iter().map(|recipe| {
            if is_as_it_was && let Ok(resolved) = self.makeups.check(library, recipe, Some(recipe)) {
                return Ok((recipe.clone(), resolved));
            }
            let recipe = without_lost_presets(recipe, library, &mut warnings);
            let resolved =
                library.resolve(&in_full(&recipe, &snapshot.minds), Strictness::Lenient, &mut warnings);
            resolved.map(|resolved| (recipe, resolved))
        });
        let recipes = recipes.collect::<Result<Vec<_>, _>>().map_err(|problems| {
            let explained =
                |it: Problem| Problem { message: format!("the snapshot needs this: {}", it.message), ..it };
            problems.into_iter().map(explained).collect::<Vec<_>>()
        })?;

        self.makeups.clear();
        self.makeups.minds.clone_from(&snapshot.minds);
        self.makeups.mourned.clone_from(&snapshot.mourned);
        self.roster = Roster::default();
        self.owners.clear();
        for saved in &snapshot.agents {
            let (mut agent, layout) = (saved.agent.clone(), snapshot.layouts[saved.layout].clone());
            id_cells(&mut agent, &layout)
                .zip(&saved.remembers)
                .for_each(|(cell, &id)| *cell = Cell::from_id(id));
            self.owners.extend(agent.doing.operates.iter().map(|running| (running.op, saved.id)));
            let ((recipe, resolved), next_due) = (&recipes[saved.recipe], agent.next_due());
            let makeup = self.makeups.acquire(recipe, resolved);
            let seat = Seat { agent, makeup, layout, place: <_>::default(), working: Vec::new() };
            let index = self.roster.add(saved.id, seat);
            if saved.is_stuck {
                self.roster.wake[index] = next_due;
            }
        }
        (self.clock, self.world) = (snapshot.clock, world);
        self.faults.restore(&snapshot.bench);
        self.outbox.cancel.clone_from(&snapshot.cancel);
        self.outbox.trace.clone_from(&snapshot.trace);
        self.follow_afresh();
        if is_under_other_files {
            warnings.sort();
            warnings.dedup();
            self.outbox.warnings.append(&mut warnings);
            self.faults.pardon_all();
            self.rouse_all();
        }
        Ok(())
    }
}

fn without_lost_presets(recipe: &Recipe, library: &Library, warnings: &mut Vec<Problem>) -> Recipe {
    let (mut recipe, mind) = (recipe.clone(), library.minds.get(&recipe.mind));
    for lost in
        recipe.presets.extract_if(.., |preset| mind.is_some_and(|mind| !mind.presets.contains_key(preset)))
    {
        warnings.push(Problem::new(format!(
            "the snapshot's agents go on without the preset `{lost}`, which is gone"
        )));
    }
    recipe
}

/// Refuses whatever a damaged file could hold that the tick takes for granted.
fn check(snapshot: &Snapshot, world: &World) -> Result<(), String> {
    let Clock { now, next_op, .. } = snapshot.clock;
    if now > nanos(limits::GAME_TIME_S) || snapshot.clock.counts_left().is_none() {
        return Err("its clock is out of range".into());
    }
    snapshot.layouts.iter().try_for_each(|layout| layout.check())?;
    let (mut ids, mut ops) = (IndexSet::new(), IndexSet::new());
    for SavedAgent { id, recipe, layout, agent, remembers, .. } in &snapshot.agents {
        let layout = snapshot.layouts.get(*layout).filter(|layout| layout.fits(agent));
        let entities = layout.map(|layout| layout.memories(&agent.cells).filter_map(entity_of).count());
        let is_whole = entities == Some(remembers.len())
            && *recipe < snapshot.recipes.len()
            && ids.insert(id)
            && world.place(*id).is_some()
            && is_on_the_map(agent.home)
            && agent.doing.operates.iter().all(|running| running.op < next_op && ops.insert(running.op));
        if !is_whole {
            return Err(format!("the parts of agent {id} do not fit together"));
        }
    }
    Ok(())
}
