//! The book of what an agent has started and not yet ended. Every start and end is written here and nowhere
//! else, so each start has exactly one end whatever the scripts do.

use serde::{Deserialize, Serialize};

use super::{Nanos, seconds};
use crate::world::Symbol;
use crate::{Fields, Operate, Outcome, Record, Signal, Stage, TraceEvent, Value};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Running {
    pub op: u64,
    /// What the scripts know it by. Unlike `op`, it does not depend on what other agents did.
    pub ticket: u64,
    pub name: Symbol,
    pub deadline: Nanos,
    /// That of its Act.
    pub lane: Lane,
}

/// Which of an agent's Acts: [`MAIN`], or one that runs beside it.
pub type Lane = u32;
pub const MAIN: Lane = 0;
/// That of the questions to the game, which belong to no Act.
pub const ASKING: Lane = 1_000_000_000;

/// An Act that runs beside the main one, and does not end with the Plan.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Beside {
    pub lane: Lane,
    pub name: Symbol,
    pub target: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Doing {
    pub plan: Option<Symbol>,
    pub act: Option<Symbol>,
    pub act_target: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<Beside>,
    pub operates: Vec<Running>,
    pub tickets: u64,
}

impl Doing {
    /// The name and the target of a lane's Act.
    pub fn act_in(&self, lane: Lane) -> Option<(Symbol, Option<u64>)> {
        match lane {
            MAIN => self.act.map(|name| (name, self.act_target)),
            _ => self.beside.iter().find(|act| act.lane == lane).map(|act| (act.name, act.target)),
        }
    }

    /// Its Plan and its Act.
    pub fn pursuit(&self) -> (Option<Symbol>, Option<Symbol>) {
        (self.plan, self.act)
    }

    pub fn next_deadline(&self) -> Nanos {
        self.operates.iter().map(|running| running.deadline).min().unwrap_or(Nanos::MAX)
    }

    /// An Operate whose time is up.
    pub fn overdue(&self, now: Nanos) -> Option<u64> {
        self.operates.iter().find(|running| running.deadline <= now).map(|running| running.op)
    }

    /// As `clone_from`, but it keeps the lists' allocations.
    pub fn copy_from(&mut self, other: &Self) {
        self.plan = other.plan;
        self.act = other.act;
        self.act_target = other.act_target;
        self.tickets = other.tickets;
        self.beside.clone_from(&other.beside);
        self.operates.clone_from(&other.operates);
    }
}

/// What one agent has asked for, before it is merged into the reply.
#[derive(Debug, Default)]
pub struct Output {
    pub start: Vec<Operate>,
    pub cancel: Vec<u64>,
    pub signals: Vec<Signal>,
    pub records: Vec<Record>,
    /// The last that it has taken up.
    pub new_plan: Option<Symbol>,
}

impl Output {
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it has anything for the game to do.
    pub fn asks_anything(&self) -> bool {
        self.len() > self.records.len()
    }

    pub fn append(&mut self, other: &mut Self) {
        self.start.append(&mut other.start);
        self.cancel.append(&mut other.cancel);
        self.signals.append(&mut other.signals);
        self.records.append(&mut other.records);
    }

    pub fn clear(&mut self) {
        self.start.clear();
        self.cancel.clear();
        self.signals.clear();
        self.records.clear();
        self.new_plan = None;
    }

    pub fn len(&self) -> usize {
        self.start.len() + self.cancel.len() + self.signals.len() + self.records.len()
    }
}

pub struct Ledger<'a> {
    pub agent: u64,
    pub now: Nanos,
    pub doing: &'a mut Doing,
    pub output: &'a mut Output,
    /// Whether anyone wants trace records. For a crowd that nobody watches, none are made.
    pub noted: bool,
}

impl Ledger<'_> {
    pub fn note(&mut self, stage: Stage, event: TraceEvent, fields: impl FnOnce() -> Fields) {
        if self.noted {
            let (t, agent) = (seconds(self.now), self.agent);
            self.output.records.push(Record { t, agent, stage, event, fields: fields() });
        }
    }

    fn beginning(name: Symbol, target: Option<u64>, why: Value) -> Fields {
        let fields = Fields::default().with("name", name.as_str()).with("why", why);
        if target.is_some() { fields.with("target", target) } else { fields }
    }

    fn in_lane(fields: Fields, lane: Lane) -> Fields {
        if lane == MAIN { fields } else { fields.with("lane", lane) }
    }

    fn ending(name: Symbol, outcome: &Outcome) -> Fields {
        Fields::default().with("name", name.as_str()).with("outcome", &**outcome)
    }

    pub fn start_plan(&mut self, name: Symbol, target: Option<u64>, why: impl FnOnce() -> Value) {
        self.end_plan(&Outcome::Interrupted);
        (self.doing.plan, self.output.new_plan) = (Some(name), Some(name));
        self.note(Stage::Plan, TraceEvent::Start, || Self::beginning(name, target, why()));
    }

    /// Ends the main Act with it.
    pub fn end_plan(&mut self, outcome: &Outcome) {
        if let Some(name) = self.doing.plan.take() {
            self.end_act(MAIN, &Outcome::Interrupted);
            self.note(Stage::Plan, TraceEvent::End, || Self::ending(name, outcome));
        }
    }

    pub fn start_act(&mut self, lane: Lane, name: Symbol, target: Option<u64>, why: impl FnOnce() -> Value) {
        self.end_act(lane, &Outcome::Interrupted);
        match lane {
            MAIN => (self.doing.act, self.doing.act_target) = (Some(name), target),
            _ => self.doing.beside.push(Beside { lane, name, target }),
        }
        self.note(Stage::Act, TraceEvent::Start, || {
            Self::in_lane(Self::beginning(name, target, why()), lane)
        });
    }

    /// Cancels its Operates with it.
    pub fn end_act(&mut self, lane: Lane, outcome: &Outcome) {
        while let Some(&running) = self.doing.operates.iter().find(|running| running.lane == lane) {
            self.cancel_operate(running.op, &Outcome::Cancelled);
        }
        let Some((name, _)) = self.doing.act_in(lane) else { return };
        match lane {
            MAIN => self.doing.act = None,
            _ => self.doing.beside.retain(|act| act.lane != lane),
        }
        self.note(Stage::Act, TraceEvent::End, || Self::in_lane(Self::ending(name, outcome), lane));
    }

    /// Ends everything, for a cause outside the agent such as its death.
    pub fn end_all(&mut self, outcome: &Outcome) {
        while let Some(&Beside { lane, .. }) = self.doing.beside.first() {
            self.end_act(lane, outcome);
        }
        self.end_act(ASKING, outcome);
        self.end_act(MAIN, outcome);
        self.end_plan(outcome);
    }

    /// Traces the end of a graph's node that the scripts had no chance to end. Its key starts with its name.
    pub fn leave_node(&mut self, key: Symbol, outcome: &Outcome) {
        let name = key.as_str().split('.').next();
        self.note(Stage::Plan, TraceEvent::Leave, || {
            Fields::default().with("name", name).with("outcome", &**outcome)
        });
    }

    pub fn start_operate(&mut self, lane: Lane, operate: Operate, name: Symbol, deadline: Nanos) -> u64 {
        // Tickets go round within the whole numbers that Lua can hold, and 0 is no ticket.
        self.doing.tickets = self.doing.tickets % (1 << f64::MANTISSA_DIGITS) + 1;
        self.doing.operates.push(Running {
            op: operate.op,
            ticket: self.doing.tickets,
            name,
            deadline,
            lane,
        });
        let act = self.doing.act_in(lane).map(|(name, _)| name);
        self.note(Stage::Operate, TraceEvent::Start, || {
            let reason = if lane == ASKING { "question" } else { "next_in_act" };
            let why: Value =
                [("reason", Some(reason)), ("act", act.map(Symbol::as_str))].into_iter().collect();
            Fields::default()
                .with("name", name.as_str())
                .with("op", operate.op)
                .with("args", &operate.args)
                .with("why", why)
        });
        self.output.start.push(operate);
        self.doing.tickets
    }

    /// Ends an Operate that the game has finished.
    pub fn end_operate(&mut self, op: u64, outcome: &Outcome, result: &Value) -> Option<Running> {
        let index = self.doing.operates.iter().position(|running| running.op == op)?;
        let running = self.doing.operates.remove(index);
        self.note(Stage::Operate, TraceEvent::End, || {
            let fields = Self::ending(running.name, outcome).with("op", op);
            if result.is_nil() { fields } else { fields.with("result", result.clone()) }
        });
        Some(running)
    }

    /// Ends an Operate that the game is still carrying out.
    pub fn cancel_operate(&mut self, op: u64, outcome: &Outcome) -> Option<Running> {
        let running = self.end_operate(op, outcome, &Value::Nil)?;
        self.output.cancel.push(op);
        Some(running)
    }
}
