//! An agent: plain data that the host keeps, and lends to the scripts for one turn at a time.
//!
//! Nothing here knows of Lua, or of what any state field means.

mod doze;
pub mod exchange;
mod gate;
mod inbox;
mod layout;
mod ledger;
mod lists;
pub mod points;
mod referents;
mod rest;
mod senses;
mod survey;
mod threats;
mod turn;
mod veils;
mod word;

use std::num::NonZeroU64;
use std::sync::Arc;

pub use ledger::{ASKING, Beside, Doing, Ledger, Output, Running};
pub use lists::Lists;
use rand_pcg::Pcg32;
pub use rest::{Rest, phase};
pub use senses::{Look, believed_distance, blank_memory, sight};
use serde::{Deserialize, Serialize};
pub use survey::Viewer;
pub use threats::Threats;
pub use turn::{Pending, Turn};
pub use veils::Verdict;

use self::doze::Doze;
use crate::methods::Resolved;
pub use crate::methods::layout::{Layout, column};
use crate::world::{Cell, Symbol};
use crate::{Event, Value};

/// Game time. It is whole nanoseconds so that a million small steps add up exactly.
pub type Nanos = u64;

pub fn nanos(seconds: f64) -> Nanos {
    (seconds * 1e9).round() as Nanos
}

pub fn seconds(nanos: Nanos) -> f64 {
    nanos as f64 / 1e9
}

/// News that waits for the agent's next turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    OperateEnded { ticket: u64, name: Symbol, outcome: Symbol, result: Value },
    Event { event: Arc<Event>, at: Nanos },
    Died,
    ForcePlan { name: Symbol, target: Option<u64> },
    ForceAct { name: Symbol, target: Option<u64> },
    Review { name: Symbol, score: f64 },
}

/// What a turn asks for beyond its own agent's state. It is applied once every agent has had its turn.
#[derive(Debug)]
pub enum Wish {
    /// With the entity that the value is the id of, if it is one.
    Share(String, Value, Option<u64>),
    /// All that it claims now, and those for which it goes to the back of the line.
    Claims {
        kept: Vec<String>,
        released: Vec<String>,
    },
    Order(String),
    Tell(Event, Audience),
    Wear(Vec<String>),
    Become(String),
    Possess(u64),
}

/// Whom an agent tells. It is never one of them itself.
#[derive(Clone, Copy, Debug)]
pub enum Audience {
    Squad,
    Near { range_m: f32, only_allies: bool },
}

/// What an agent has learned: an offset on each value that its lessons have moved.
pub type Lessons = Vec<(Symbol, f64)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    /// Its state fields and then its memories, as its [`Layout`] says.
    pub cells: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
    pub doing: Doing,
    pub lessons: Lessons,
    #[serde(default, skip_serializing_if = "Threats::is_empty")]
    pub threats: Threats,
    /// What it holds on the board, or has asked to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<String>,
    /// Whatever the scripts keep in `agent.data`.
    pub data: Option<Box<Value>>,
    pub random: Pcg32,
    pub inbox: Vec<Message>,
    pub home: [f32; 3],
    pub alive: bool,
    pub last_turn: Nanos,
    pub last_think: Nanos,
    pub next_think: Nanos,
    /// A think that it has asked for, whatever its interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub think_by: Option<NonZeroU64>,
    /// How many deaths the world had had at its last think.
    pub deaths_known: u64,
    #[serde(default, skip_serializing_if = "Doze::is_idle")]
    pub doze: Doze,
    #[serde(default, skip_serializing_if = "Rest::is_over")]
    pub rest: Rest,
}

impl Agent {
    pub fn new(id: u64, seed: u64, layout: &Layout, home: [f32; 3], now: Nanos) -> Self {
        // PCG streams that start from one state are correlated, so the id is mixed into the state too.
        let state = xxhash_rust::xxh3::xxh3_64_with_seed(&id.to_le_bytes(), seed);
        Self {
            cells: layout.fresh_state(),
            lists: Lists::default(),
            doing: Doing::default(),
            lessons: Lessons::new(),
            threats: Threats::default(),
            claims: Vec::new(),
            data: None,
            random: Pcg32::new(state, id),
            inbox: Vec::new(),
            home,
            alive: true,
            last_turn: now,
            last_think: now,
            next_think: now,
            think_by: None,
            deaths_known: 0,
            doze: Doze::default(),
            rest: Rest::default(),
        }
    }

    /// When it next needs the host's attention.
    pub fn wake_time(&self) -> Nanos {
        if self.inbox.is_empty() { self.next_due() } else { 0 }
    }

    /// When it next thinks, or an Operate times out.
    pub fn next_due(&self) -> Nanos {
        self.doing.next_deadline().min(if self.alive { self.thinks_at() } else { Nanos::MAX })
    }

    pub fn thinks_at(&self) -> Nanos {
        self.next_think.max(self.rest.until).min(self.think_by.map_or(Nanos::MAX, NonZeroU64::get))
    }

    /// Ends any doze or rest.
    pub fn rouse(&mut self) {
        (self.doze.until, self.rest) = (0, Rest::default());
    }

    pub fn tell_of_end(&mut self, ended: Option<Running>, outcome: Symbol, result: Value) {
        let message = |Running { ticket, name, .. }| Message::OperateEnded { ticket, name, outcome, result };
        self.inbox.extend(ended.map(message));
    }

    /// Drops its state, lists, data, threats and messages. Its Memory stays.
    pub fn start_afresh(&mut self, layout: &Layout) {
        self.cells.iter_mut().zip(&layout.state).for_each(|(cell, &(_, start))| *cell = start);
        self.lists = Lists::default();
        self.doze = Doze::default();
        self.data = None;
        self.threats.clear();
        self.inbox.clear();
    }

    /// Its scripts get a last look at its state and Memory, and drop those themselves.
    pub fn die(&mut self) {
        self.doze = Doze::default();
        self.data = None;
        self.inbox.retain(|message| matches!(message, Message::Event { .. }));
        self.inbox.push(Message::Died);
    }

    /// One of its mind's numbers, with what it has learned on top.
    pub fn number(&self, resolved: &Resolved, index: usize) -> f64 {
        let set = resolved.numbers[index];
        let learned = self.lessons.iter().find_map(|&(path, lesson)| {
            resolved.mould.tunable(path).filter(|it| it.index == index).map(|it| it.with_lesson(set, lesson))
        });
        learned.unwrap_or(set)
    }
}
