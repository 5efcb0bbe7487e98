//! Methods: their declared fields, the checks, and the layers that a value resolves through.
//!
//! Nothing here knows of agents, ticks or any planner kind. A [`Library`] is one revision of a project, and never changes.

mod additions;
mod allowance;
pub mod conform;
pub mod declarations;
mod faculties;
pub mod field;
pub mod game;
pub mod half;
pub mod inputs;
pub mod language;
pub mod layout;
mod library;
pub mod lines;
pub mod link;
pub mod mould;
pub mod node;
pub mod own_texts;
pub mod preset;
pub mod read;
mod resolve;
pub mod rewrite;
mod salvage;
pub mod settings;
mod styles;

pub use library::{Library, Written, read_methods};
pub use resolve::{Recipe, Resolved, Strictness};
pub use salvage::Salvage;

/// The files of a mind, and the first word of every PATH.
pub const METHODS: [&str; 7] = ["observe", "retrieve", "plan", "acts", "operates", "review", "evaluate"];
