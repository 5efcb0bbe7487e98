//! What a game and the host say to each other: frames, replies and hooks.

mod directing;
mod frame;
mod hooks;
mod reply;

pub use directing::{Squad, Zone};
pub(crate) use frame::Rare;
pub use frame::{Done, Entity, Event, Frame};
pub use hooks::{Act, Hook, Verdict};
pub(crate) use hooks::{Hooks, Rulings, Whom};
pub use reply::{Operate, OrderChange, Outcome, Record, Reply, Signal, Stage, TraceEvent};
