//! A game-AI host: minds in Lua that designers edit while the game runs, and tune by scoring runs.
//!
//! A game opens a [`Project`], makes a [`Host`], hands it a [`Frame`] on each tick, and carries out the
//! [`Operate`]s in the [`Reply`]. `examples/embed.rs` is a whole game in that shape.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod agent;
mod api;
mod base;
#[cfg(feature = "editor")]
pub mod editor;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "games")]
pub mod games;
mod manual;
mod methods;
mod planners;
mod project;
mod replay;
mod requests;
mod runtime;
mod sandbox;
pub mod scenario;
mod script;
mod sources;
pub mod spatial;
#[cfg(feature = "tuning")]
pub mod tuning;
mod world;

pub use api::{
    Act, Done, Entity, Event, Frame, Hook, Operate, OrderChange, Outcome, Record, Reply, Signal, Squad,
    Stage, TraceEvent, Verdict, Zone,
};
pub use base::{Error, Fields, Name, Problem, ProblemKind, Result, Value, Values};
use base::{files, limits, paths};
pub use methods::node::Layer;
pub use methods::preset::Preset;
pub use methods::settings::{Setting, Settings};
pub use planners::rules::Rule;
pub use project::{Baked, Project, Upgraded};
pub use requests::Protocol;
pub use runtime::{Activity, Edit, Host, Inspection, Restored, Snapshot, Whom, profile};

/// The arithmetic of aggro, and a threat list.
pub mod aggro {
    pub use crate::agent::Threats;
    pub use crate::planners::aggro::*;
}

/// Recording a stretch of play, storing it as a run, and replaying it.
pub mod record {
    pub use crate::replay::{
        Aspect, Compared, Difference, Fork, Group, Impact, Inquiry, Moment, PassedOver, Reasons, Replay,
        Unreplayed,
    };
    pub use crate::runtime::record::{Course, Frames, Metrics, Recording, Run, StoredRun};
}
