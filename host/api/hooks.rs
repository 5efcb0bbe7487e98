//! The one point where Acts and Operates can be watched, refused or replaced.

use serde::{Deserialize, Serialize};

use crate::{Name, Operate, Record};

/// What a [`Hook`] decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict<T> {
    /// Let it through.
    Allow,
    /// Let this through instead.
    Replace(T),
    /// Stop it. The agent carries on as if it had failed or, for an Act's end, had not ended.
    Refuse {
        /// For the trace.
        reason: String,
    },
}

/// An Act that is about to start or end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Act {
    /// Whose it is.
    pub agent: u64,
    /// Its name in the mind's `acts.lua`.
    pub name: Name,
    /// What it is aimed at. A replacement can aim only at something that the agent remembers.
    pub target: Option<u64>,
}

/// Watches, refuses or replaces what agents do. Every method has a default that lets things be.
///
/// Hooks are asked in the order in which they were added, after `scripts/hooks.lua`, and each sees what the
/// last let through. They are asked in mid-think, so a script that then fails takes the proposal with it;
/// [`Hook::watch`] sees only what really happened.
pub trait Hook: Send {
    /// An Act is about to start.
    fn act_start(&mut self, _act: &Act) -> Verdict<Act> {
        Verdict::Allow
    }

    /// An Act is about to end with this outcome, which a replacement changes. An end that cannot be put off,
    /// such as on death or removal, is not offered.
    fn act_end(&mut self, _act: &Act, _outcome: &str) -> Verdict<Name> {
        Verdict::Allow
    }

    /// A node of a graph is about to start, under the node's name. A refusal makes it fail; it cannot be replaced.
    fn node_start(&mut self, _node: &Act) -> Verdict<Act> {
        Verdict::Allow
    }

    /// An Operate is about to go to the game. A replacement keeps its id and agent.
    fn operate(&mut self, _operate: &Operate) -> Verdict<Operate> {
        Verdict::Allow
    }

    /// Something has started or ended, or has been reviewed or learned. This is called for every agent that is
    /// [hooked](crate::Host::hook_only).
    fn watch(&mut self, _record: &Record) {}

    /// Whether it needs [`Hook::watch`]. While no hook does, a crowd's records are never made.
    fn watches(&self) -> bool {
        true
    }
}
