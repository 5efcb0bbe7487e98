//! What the host tells a game on each tick.

use serde::{Deserialize, Serialize};

use crate::base::{open_words, words};
use crate::{Fields, Name, Problem};

/// The host's answer to a frame. Carry out `cancel` first, and then `start`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// How many frames have been accepted, this one included.
    pub tick: u64,
    /// Game time, in seconds.
    pub time: f64,
    /// Operates to begin.
    pub start: Vec<Operate>,
    /// Operates to abandon. They need no `done`.
    pub cancel: Vec<u64>,
    /// The events that agents have raised.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// The squads that have moved on to another order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<OrderChange>,
    /// How many agents were due, and are left for later ticks by [`Edit::Budget`](crate::Edit::Budget).
    #[serde(skip_serializing_if = "is_zero")]
    pub deferred: usize,
    /// How many agents are held back, because their last turn failed, was stopped, or has had to wait.
    #[serde(skip_serializing_if = "is_zero")]
    pub held: usize,
    /// The files whose new contents took effect before this tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reloaded: Vec<String>,
    /// Refused reloads and stopped scripts, each reported once. The game can go on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Problem>,
    /// Things that a designer should know, such as an edit that a preset hides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
    /// What the traced agents did, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Record>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Reply {
    pub(crate) fn clear(&mut self) {
        self.start.clear();
        self.cancel.clear();
        self.signals.clear();
        self.orders.clear();
        self.reloaded.clear();
        self.errors.clear();
        self.warnings.clear();
        self.trace.clear();
    }
}

/// One request to the game. It runs until the game reports it [`Done`](crate::Done), or the host cancels it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Operate {
    /// Its id, which is never used again.
    pub op: u64,
    /// Who is asking.
    pub agent: u64,
    /// One of the Operates that the game declares.
    pub name: Name,
    /// Its arguments.
    pub args: Fields,
}

/// An event that an agent has raised for the game. Unlike an Operate, it needs no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// Who raised it.
    pub agent: u64,
    /// One of the signals that the game declares.
    pub name: Name,
    /// Its arguments.
    pub args: Fields,
}

/// A squad has moved on to another order, on one of the last one's triggers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrderChange {
    /// The squad.
    pub squad: String,
    /// Its order now.
    pub order: String,
}

words! {
    /// A stage of the loop.
    Stage {
        Observe = "observe",
        Retrieve = "retrieve",
        Plan = "plan",
        Act = "act",
        Operate = "operate",
        Review = "review",
        Evaluate = "evaluate",
    }
}

open_words! {
    /// What a line of the trace tells of.
    TraceEvent {
        Notice = "notice",
        Forget = "forget",
        Start = "start",
        End = "end",
        Refuse = "refuse",
        RefuseEnd = "refuse_end",
        Enter = "enter",
        Leave = "leave",
        Move = "move",
        Chain = "chain",
        GiveUp = "give_up",
        Log = "log",
        Order = "order",
        Done = "done",
        Adjust = "adjust",
        Level = "level",
        Meter = "meter",
        Told = "told",
        Claim = "claim",
        Mark = "mark",
        Query = "query",
        Route = "route",
        Transition = "transition",
    }
}

open_words! {
    /// How a Plan, an Act, an Operate or a node has ended.
    Outcome {
        Success = "success",
        Failure = "failure",
        Timeout = "timeout",
        Cancelled = "cancelled",
        Interrupted = "interrupted",
        TargetLost = "target_lost",
        Followed = "followed",
        Died = "died",
        Revived = "revived",
        Swapped = "swapped",
        Removed = "removed",
        Possessed = "possessed",
        PossessedAnother = "possessed_another",
    }
}

/// One line of the trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Game time, in seconds.
    pub t: f64,
    /// The agent.
    pub agent: u64,
    /// The stage.
    pub stage: Stage,
    /// What happened.
    pub event: TraceEvent,
    /// The rest, such as `name`, `why`, `outcome` or `score`. In JSON these stand beside `event`.
    #[serde(flatten)]
    pub fields: Fields,
}

impl Record {
    /// The name of the plan, Act, Operate or Review, or nothing.
    pub fn name(&self) -> &str {
        self.fields["name"].as_text().unwrap_or("")
    }

    /// How it ended, if this tells of an end.
    pub fn outcome(&self) -> Option<Outcome> {
        self.fields["outcome"].as_text().map(|word| Name::from(word.to_owned()).into())
    }
}
