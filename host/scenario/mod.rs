//! Pinned decisions: small files that say what an agent must decide in one situation.
//!
//! ```
//! let report = hotwit::Project::stock()?.test(&Default::default())?;
//! assert!(report.errors.is_empty() && report.outcomes.iter().all(|it| it.failure.is_none()));
//! # Ok::<(), hotwit::Error>(())
//! ```

mod decision;
mod edges;
mod file;
mod pin;
mod play;
mod shrink;
mod suite;

pub use decision::Decision;
pub(crate) use file::Scenario;
pub use pin::{Pin, Pinned};
pub use play::Played;
pub use suite::{Report, Selection};
