//! A game-AI host: minds in Lua that designers edit while the game runs, and tune by scoring runs.
//!
//! A game opens a [`Project`], makes a [`Host`], hands it a [`Frame`] on each tick, and carries out the
//! [`Operate`]s in the [`Reply`]. `examples/embed.rs` is a whole game in that shape.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod agent;
pub mod aggro;
mod directing;
#[cfg(feature = "editor")]
pub mod editor;
mod error;
mod files;
mod frame;
#[cfg(feature = "games")]
pub mod games;
mod hooks;
mod host;
mod limits;
mod lua;
mod manual;
mod methods;
pub mod profile;
mod project;
mod protocol;
pub mod record;
mod reply;
pub mod scenario;
pub mod spatial;
#[cfg(feature = "tuning")]
pub mod tuning;
mod value;
mod world;

pub use directing::{Squad, Zone};
pub use error::{Error, Problem, Result};
pub use frame::{Done, Entity, Event, Frame};
pub use hooks::{Act, Hook, Verdict};
#[cfg(fuzzing)]
pub use host::fuzzing;
pub use host::{Activity, Edit, Host, Inspection, Restored, Snapshot, Whom};
pub use methods::node::Layer;
pub use methods::preset::Preset;
pub use methods::rules::Rule;
pub use methods::settings::{Setting, Settings};
pub use project::{Baked, Project, Upgraded};
pub use protocol::Protocol;
pub use reply::{Operate, OrderChange, Record, Reply, Signal, Stage};
pub use value::{Fields, Name, Value, Values};
