//! What a game and the host say to each other: frames, replies and hooks.

mod directing;
mod frame;
mod hooks;
mod reply;
mod rulings;

pub use directing::{Squad, Zone};
pub(crate) use frame::Rare;
pub use frame::{Done, Entity, Event, Frame};
pub use hooks::{Act, Hook, Verdict};
pub use reply::{Operate, OrderChange, Outcome, Record, Reply, Signal, Stage, TraceEvent};
#[cfg(feature = "editor")]
pub(crate) use rulings::Debugger;
pub(crate) use rulings::{Hooks, Rulings, Whom};
