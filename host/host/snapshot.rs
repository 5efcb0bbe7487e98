//! All of a host's lasting state, as plain data.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::faults::Bench;
use super::profiles::{Minds, in_full};
use super::roster::{Roster, Seat};
use super::{Clock, Host};
use crate::agent::exchange::entity_of;
use crate::agent::{Agent, Layout, column, nanos};
use crate::files::{self, Stored};
use crate::methods::{Recipe, Strictness};
use crate::record::Input;
use crate::world::{Cell, SavedWorld, World, is_on_the_map};
use crate::{Error, Record, Result, limits};

/// A host between two ticks: its world mirror, its agents in mid-Act, and the edits made to them.
/// The project's files are not in it, so it restores under Methods and scripts that have changed since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Of the files that it was taken under. An agent that dozed by other files is woken.
    #[serde(default)]
    files: u64,
    clock: Clock,
    world: SavedWorld,
    minds: Minds,
    recipes: Vec<Recipe>,
    layouts: Vec<Arc<Layout>>,
    agents: Vec<SavedAgent>,
    bench: Bench,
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
}

impl Stored for Snapshot {
    const FORMAT: &'static str = "hotwit snapshot";
    const VERSION: u32 = 1;
}

impl Snapshot {
    /// As versioned JSON, for a game to keep in its own save file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_json()
    }

    /// Reads what [`Snapshot::to_bytes`] gave, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_json("snapshot", bytes)
    }

    /// Writes it to a file, in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path.as_ref(), &self.to_json())
    }

    /// Reads a file that [`Snapshot::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref())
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
        let (mut profiles, mut layouts) = (IndexSet::new(), Vec::<Arc<Layout>>::new());
        let agents = self.roster.seats.iter().map(|(&id, seat)| {
            let layout = layouts.iter().position(|known| *known == seat.layout).unwrap_or_else(|| {
                layouts.push(seat.layout.clone());
                layouts.len() - 1
            });
            let mut agent = seat.agent.clone();
            let remembers = id_cells(&mut agent, &seat.layout)
                .map(|cell| std::mem::replace(cell, Cell::NIL).id())
                .collect();
            SavedAgent { id, recipe: profiles.insert_full(seat.profile).0, layout, agent, remembers }
        });
        Snapshot {
            agents: agents.collect(),
            files: self.project.library.digest,
            clock: self.clock,
            world: self.world.save(),
            minds: self.profiles.minds.clone(),
            recipes: profiles.into_iter().map(|id| self.profiles[id].recipe.clone()).collect(),
            layouts,
            bench: self.faults.bench(),
            cancel: self.outbox.cancel.clone(),
            trace: self.outbox.trace.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot. The Operates that were under way then are under way again, and are
    /// not sent a second time: the game restores its own side.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let damaged = |cause: String| Error::refused(format!("the snapshot is damaged: {cause}"));
        let world = World::restore(&snapshot.world).map_err(damaged)?;
        check(snapshot, &world).map_err(damaged)?;
        let mut warnings = Vec::new();
        let resolved = snapshot.recipes.iter().map(|recipe| {
            self.project.library.resolve(
                &in_full(recipe, &snapshot.minds),
                Strictness::Lenient,
                &mut warnings,
            )
        });
        let resolved = resolved.collect::<Result<Vec<_>, _>>()?;

        self.profiles.clear();
        self.profiles.minds.clone_from(&snapshot.minds);
        self.roster = Roster::default();
        self.owners.clear();
        for saved in &snapshot.agents {
            let (mut agent, layout) = (saved.agent.clone(), snapshot.layouts[saved.layout].clone());
            id_cells(&mut agent, &layout)
                .zip(&saved.remembers)
                .for_each(|(cell, &id)| *cell = Cell::from_id(id));
            if snapshot.files != self.project.library.digest {
                agent.doze.until = 0;
            }
            self.owners.extend(agent.doing.operates.iter().map(|running| (running.op, saved.id)));
            let profile = self.profiles.acquire(&snapshot.recipes[saved.recipe], &resolved[saved.recipe]);
            let mut seat = Seat { agent, profile, layout, place: <_>::default(), working: Vec::new() };
            seat.hasten(&resolved[saved.recipe], snapshot.clock.now, self.roster.seats.len() as u64);
            self.roster.add(saved.id, seat);
        }
        (self.clock, self.world) = (snapshot.clock, world);
        self.faults.restore(&snapshot.bench);
        self.outbox.cancel.clone_from(&snapshot.cancel);
        self.outbox.trace.clone_from(&snapshot.trace);
        self.outbox.warnings.append(&mut warnings);
        self.follow_afresh();
        self.note_input(|| Input::Restore(Box::new(snapshot.clone())));
        Ok(())
    }
}

/// Refuses whatever a damaged file could hold that the tick takes for granted.
fn check(snapshot: &Snapshot, world: &World) -> Result<(), String> {
    let Clock { tick, now, next_op, spawned, .. } = snapshot.clock;
    if now > nanos(limits::GAME_TIME_S) || tick.max(next_op).max(spawned) > u64::MAX / 2 {
        return Err("its clock is out of range".into());
    }
    snapshot.layouts.iter().try_for_each(|layout| layout.check())?;
    let (mut ids, mut ops) = (IndexSet::new(), IndexSet::new());
    for SavedAgent { id, recipe, layout, agent, remembers } in &snapshot.agents {
        let layout = snapshot.layouts.get(*layout).filter(|layout| layout.fits(agent));
        let entities = layout.map(|layout| layout.memories(&agent.cells).filter_map(entity_of).count());
        let is_whole = entities == Some(remembers.len())
            && *recipe < snapshot.recipes.len()
            && ids.insert(id)
            && world.place(*id).is_some()
            && is_on_the_map(agent.home)
            && agent.doing.tickets < u64::MAX / 2
            && agent.doing.operates.iter().all(|running| running.op < next_op && ops.insert(running.op));
        if !is_whole {
            return Err(format!("the parts of agent {id} do not fit together"));
        }
    }
    Ok(())
}
