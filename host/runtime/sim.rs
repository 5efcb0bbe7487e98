//! The game as the host has it. Each stage of a tick is a function of this.

use std::num::NonZeroU32;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::faults::Faults;
use super::makeups::Makeups;
use super::record::{Input, Recorders, digest};
use super::roster::Roster;
use super::runs::{self, Underway};
use crate::agent::{Ledger, Nanos, Output, Wish, seconds};
use crate::api::Hooks;
use crate::world::{Symbol, World};
use crate::{Event, Fields, Operate, Problem, ProblemKind, Project, Reply};

pub struct Sim {
    pub project: Project,
    /// How many revisions of the project have run, this one included.
    pub revision: u64,
    pub clock: Clock,
    pub world: World,
    pub roster: Roster,
    pub makeups: Makeups,
    /// Each Operate that is under way.
    pub owners: FxHashMap<u64, Asked>,
    pub hooks: Hooks,
    pub faults: Faults,
    pub recorders: Recorders,
    pub underway: Option<Underway>,
    pub traced: Traced,
    /// How often something besides a frame has changed it.
    pub changes: u64,
    /// What this tick's turns have asked for, by agent.
    pub wishes: Vec<(u64, Wish)>,
    /// The last Plan that each agent has taken up, if a tool wants to know without tracing them all. That tool empties it.
    pub new_plans: Option<FxHashMap<u64, Symbol>>,
    /// The next reply. Edits and reloads add to it between ticks.
    pub outbox: Reply,
    /// Working space, for what is written outside a turn.
    output: Output,
}

/// Who has asked for an Operate, and with what. A snapshot of format version 1 does not have the arguments.
#[derive(Clone)]
pub struct Asked {
    pub agent: u64,
    pub args: Option<Arc<Fields>>,
}

/// The counters that, with the world and the agents, decide everything that follows.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    pub seed: u64,
    pub tick: u64,
    pub now: Nanos,
    pub next_op: u64,
    /// How many agents there have ever been.
    pub spawned: u64,
    /// The most turns in a tick, and the seat from which the next tick gives them out.
    pub budget: Option<NonZeroU32>,
    #[serde(default)]
    pub next_in_line: usize,
    /// The seats before this one have yet to be roused for the last change to the Methods.
    #[serde(default)]
    pub unswept: usize,
}

impl Clock {
    pub fn new(seed: u64) -> Self {
        Self { seed, next_op: 1, ..Self::default() }
    }

    /// How far the highest counter may still go. Only a damaged snapshot brings one near its end, or past it.
    pub fn counts_left(&self) -> Option<u64> {
        (u64::MAX / 2).checked_sub(self.tick.max(self.next_op).max(self.spawned))
    }
}

/// The agents whose reasons are spelled out.
#[derive(Clone, Default)]
pub struct Traced {
    pub all: bool,
    pub agents: FxHashSet<u64>,
    /// The one that a tool has picked, apart from those that the game has.
    pub picked: Option<u64>,
}

impl Traced {
    pub fn has(&self, id: u64) -> bool {
        self.all || self.picked == Some(id) || (!self.agents.is_empty() && self.agents.contains(&id))
    }
}

impl Sim {
    pub fn new(project: &Project, seed: u64) -> Self {
        Self {
            project: project.clone(),
            revision: 1,
            clock: Clock::new(seed),
            world: World::default(),
            roster: Roster::default(),
            makeups: Makeups::default(),
            owners: FxHashMap::default(),
            hooks: Hooks::default(),
            faults: Faults::default(),
            recorders: Recorders::default(),
            underway: None,
            traced: Traced::default(),
            changes: 0,
            wishes: Vec::new(),
            new_plans: None,
            outbox: Reply::default(),
            output: Output::default(),
        }
    }

    pub fn reset(&mut self, seed: u64) {
        let fresh =
            Self { revision: self.revision, changes: self.changes + 1, ..Self::new(&self.project, seed) };
        let old = std::mem::replace(self, fresh);
        self.hooks = old.hooks;
        self.traced = old.traced;
        self.makeups = old.makeups;
        self.makeups.clear();
    }

    pub fn time(&self) -> f64 {
        seconds(self.clock.now)
    }

    pub fn mould_of(&self, id: u64) -> crate::Result<&crate::methods::mould::Mould> {
        Ok(&self.makeups[self.roster.seats[self.roster.find(id)?].makeup].resolved.mould)
    }

    /// Writes in an agent's ledger from outside its turn.
    pub fn with_ledger<R>(&mut self, index: usize, write: impl FnOnce(&mut Ledger<'_>) -> R) -> R {
        let (&agent, seat) =
            self.roster.seats.get_index_mut(index).expect("callers pass the index of a seat");
        let noted = self.traced.has(agent) || self.hooks.are_watching(agent);
        let (doing, output) = (&mut seat.agent.doing, &mut self.output);
        let result = write(&mut Ledger { agent, now: self.clock.now, doing, output, noted });
        if !self.output.is_empty() {
            let mut output = std::mem::take(&mut self.output);
            if self.recorders.any() && output.asks_anything() {
                let decision = (agent, digest(doing, &output));
                self.recorders.each(|recorder| recorder.decide([decision]));
            }
            self.post(&mut output);
            self.output = output;
        }
        runs::follow(self, index, false, (0, 0));
        result
    }

    /// Takes an Operate back from the game, and tells its agent.
    pub fn cancel(&mut self, index: usize, op: u64, outcome: Symbol) {
        let ended = self.with_ledger(index, |ledger| ledger.cancel_operate(op, &outcome.into()));
        self.roster.seats[index].agent.tell_of_end(ended, outcome, crate::Value::Nil);
        self.roster.rouse(index);
    }

    /// Moves an output into the next reply.
    pub fn post(&mut self, output: &mut Output) {
        for op in output.cancel.drain(..) {
            self.owners.remove(&op);
            self.outbox.cancel.push(op);
        }
        for Operate { op, agent, args, .. } in &output.start {
            self.owners.insert(*op, Asked { agent: *agent, args: Some(args.clone().into()) });
        }
        self.outbox.start.append(&mut output.start);
        self.outbox.signals.append(&mut output.signals);
        for record in output.records.drain(..) {
            self.hooks.watch(&record);
            if self.traced.has(record.agent) {
                self.outbox.trace.push(record);
            }
        }
    }

    pub fn tell(&mut self, index: usize, event: &Arc<Event>, when: Nanos) {
        let id = self.roster.id_at(index);
        let seat = &mut self.roster.seats[index];
        if let Some(warning) = seat.agent.hear(id, event, when) {
            let mind = self.makeups[seat.makeup].resolved.mould.mind;
            self.warn(id, mind, warning.into());
        }
        self.roster.rouse(index);
    }

    /// Tells of a script's failure once, however many agents have it.
    pub fn report(&mut self, id: u64, mind: Symbol, mut problem: Problem) {
        // Neither a clock nor a heap can be replayed.
        if matches!(problem.kind, ProblemKind::OutOfTime | ProblemKind::OutOfMemory) {
            self.note_input(|| Input::Stop { agent: id, problem: problem.clone() });
        }
        if self.faults.reported.is_news((mind, &problem.file, problem.line), self.clock.now) {
            let fate = match problem.kind {
                ProblemKind::ScriptFailed => "skips its turns while this fails",
                _ => "is tried again at growing intervals",
            };
            problem.message = format!("{} (agent {id}, of mind {}, {fate})", problem.message, mind.as_str());
            problem.agent = Some(id);
            tracing::warn!("{problem}");
            self.outbox.errors.push(problem);
        }
    }

    /// Tells of a warning once, however many agents have it.
    pub fn warn(&mut self, id: u64, mind: Symbol, warning: String) {
        self.warn_once((mind, &warning), || {
            let message = format!("{warning} (agent {id}, of mind {})", mind.as_str());
            Problem { agent: Some(id), ..Problem::new(message).of_kind(ProblemKind::AgentWarning) }
        });
    }

    pub fn warn_once(&mut self, about: impl std::hash::Hash, warning: impl FnOnce() -> Problem) {
        if self.faults.warned.is_news(about, self.clock.now) {
            self.outbox.warnings.push(warning());
        }
    }

    /// To be called for whatever reaches it besides a frame.
    pub fn note_input(&mut self, input: impl FnOnce() -> Input) {
        self.changes += 1;
        if self.recorders.any() {
            let input = input();
            self.recorders.each(|recorder| recorder.note(input.clone()));
        }
    }
}
