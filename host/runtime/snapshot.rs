//! All of a host's lasting state, as plain data.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::holds::Holds;
use super::makeups::{Minds, Trial};
use super::{Clock, Sim};
use crate::agent::exchange::entity_of;
use crate::agent::{Agent, Layout, Nanos, column, nanos};
use crate::base::with_room;
use crate::files::{self, Stored};
use crate::methods::Recipe;
use crate::world::{Cell, SavedWorld, Symbol, Texts, World, is_on_the_map};
use crate::{Fields, Record, Result, limits};

/// A host between two ticks: its world mirror, its agents in mid-Act, and the edits made to them.
/// The project's files are not in it, so it restores under Methods and scripts that have changed since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Of the files that it was taken under. Under any others, a restore is a reload too.
    pub(super) files: u64,
    pub(super) clock: Clock,
    pub(super) world: SavedWorld,
    pub(super) minds: Minds,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trial: Option<Trial>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) layouts: Vec<Arc<Layout>>,
    pub(super) agents: Vec<SavedAgent>,
    #[serde(default, skip_serializing_if = "Holds::is_empty")]
    pub(super) holds: Holds,
    /// The ideas of life by which the world notes deaths. They outlast the agents that had them.
    pub(super) mourned: Vec<Option<Symbol>>,
    /// What edits have put into the next reply.
    pub(super) cancel: Vec<u64>,
    pub(super) trace: Vec<Record>,
    /// What keeps the texts in its cells.
    #[serde(skip, default = "Texts::just_read")]
    pub(super) texts: Texts,
    /// It has never been bytes, so it is no saved game.
    #[serde(skip)]
    pub(super) is_from_memory: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedAgent {
    pub(super) id: u64,
    pub(super) recipe: usize,
    pub(super) layout: usize,
    agent: Agent,
    /// The ids of the entities that it remembers. They are kept out of its cells, where they are not numbers.
    remembers: Vec<u64>,
    /// Those of each of its Operates. Version 1 had none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) args: Vec<Option<Arc<Fields>>>,
    /// When it is next seen to, if it is held back and so that is not when its messages or its think would have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) wakes_at: Option<Nanos>,
}

impl Stored for Snapshot {
    const FORMAT: &'static str = "hotwit snapshot";
    const VERSION: u32 = 2;
}

impl SavedAgent {
    pub(super) fn agent(&self, layout: &Layout) -> Agent {
        let mut agent = self.agent.clone();
        for (cell, &id) in id_cells(&mut agent, layout).zip(&self.remembers) {
            *cell = Cell::from_id(id);
        }
        agent
    }
}

impl Snapshot {
    pub(super) fn of(sim: &Sim) -> Self {
        let mut makeups = IndexSet::new();
        let mut layouts = Vec::<Arc<Layout>>::new();
        let agents = sim.roster.seats.iter().zip(&sim.roster.wake).map(|((&id, seat), &wake)| {
            let layout = layouts.iter().position(|known| *known == seat.layout).unwrap_or_else(|| {
                layouts.push(seat.layout.clone());
                layouts.len() - 1
            });
            let mut agent = seat.agent.clone();
            let remembers = id_cells(&mut agent, &seat.layout)
                .map(|cell| std::mem::replace(cell, Cell::NIL).id())
                .collect();
            let recipe = makeups.insert_full(seat.makeup).0;
            let wakes_at = (wake != agent.wake_time()).then_some(wake);
            let args = agent.doing.operates.iter().map(|it| sim.owners.get(&it.op)?.args.clone()).collect();
            SavedAgent { id, recipe, layout, agent, remembers, args, wakes_at }
        });
        Self {
            agents: agents.collect(),
            files: sim.project.library.digest,
            clock: sim.clock,
            world: sim.world.save(),
            minds: sim.makeups.minds.clone(),
            trial: sim.makeups.trial.clone(),
            is_from_memory: true,
            recipes: makeups.into_iter().map(|id| sim.makeups[id].recipe.clone()).collect(),
            layouts,
            holds: sim.faults.holds.clone(),
            texts: sim.world.texts.clone(),
            mourned: sim.makeups.mourned.clone(),
            cancel: sim.outbox.cancel.clone(),
            trace: sim.outbox.trace.clone(),
        }
    }

    /// Whether it was taken under the same files as another.
    pub(crate) fn has_the_files_of(&self, other: &Self) -> bool {
        self.files == other.files
    }

    /// How many frames the host had accepted.
    pub fn tick(&self) -> u64 {
        self.clock.tick
    }

    /// Game time, in seconds.
    pub fn time(&self) -> f64 {
        crate::agent::seconds(self.clock.now)
    }

    /// The same for two hosts that are in the same state, in any process. Peers can compare it to find a desync.
    /// It costs about as much as [`Snapshot::to_bytes`].
    pub fn checksum(&self) -> u64 {
        let mut digest = xxhash_rust::xxh3::Xxh3Default::new();
        let Self { clock, world, minds, recipes, agents, holds, cancel, .. } = self;
        let _ = serde_json::to_writer(&mut digest, &(clock, world, minds, recipes, agents, holds, cancel));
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
        let layout = &self.layouts[own.layout];
        let cells = own.agent.cells.iter().zip(&theirs.agent.cells);
        let field = layout.state.iter().zip(cells).find(|(_, (own, theirs))| own.value() != theirs.value());
        let whole = json(&own.agent);
        let theirs = json(&theirs.agent);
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

    /// Refuses whatever a damaged file could hold that the tick takes for granted.
    pub(super) fn check(&self, world: &World) -> Result<(), String> {
        let Clock { now, next_op, .. } = self.clock;
        if now > nanos(limits::GAME_TIME_S) || self.clock.counts_left().is_none() {
            return Err("its clock is out of range".into());
        }
        self.layouts.iter().try_for_each(|layout| layout.check())?;
        let mut ids = IndexSet::new();
        let mut ops = IndexSet::new();
        for SavedAgent { id, recipe, layout, agent, remembers, .. } in &self.agents {
            let layout = self.layouts.get(*layout).filter(|layout| layout.fits(agent));
            let entities = layout.map(|layout| layout.memories(&agent.cells).filter_map(entity_of).count());
            let is_whole = entities == Some(remembers.len())
                && *recipe < self.recipes.len()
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
