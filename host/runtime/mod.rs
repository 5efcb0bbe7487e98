//! The host: it takes frames, gives agents their turns, and answers with Operates.
//!
//! `host.rs` has the public calls, and the order of a tick. `sim.rs` has the state that its stages work on.

mod admit;
#[cfg(feature = "editor")]
pub(crate) mod attach;
mod edit;
mod faults;
mod hidden;
mod holds;
mod host;
mod inspect;
mod lives;
mod makeups;
pub(crate) mod mindset;
mod once;
pub mod profile;
pub(crate) mod realign;
mod rebirth;
pub(crate) mod record;
#[cfg(feature = "editor")]
mod rehearsal;
mod reload;
pub(crate) mod restore;
mod rewind;
mod roster;
pub(crate) mod runs;
mod self_check;
mod sides;
mod sim;
mod snapshot;
mod turns;
mod upkeep;
mod validate;
mod wishes;

pub use edit::{Edit, Whom};
pub use host::Host;
pub use inspect::{Activity, Inspection};
pub use restore::Restored;
use sim::{Asked, Clock, Sim, Traced};
pub use snapshot::Snapshot;
