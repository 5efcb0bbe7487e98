//! hotwit as a shared library. `include/hotwit.h` is written from these files, comments and all.
//!
//! # Safety
//!
//! Every `unsafe` function here has one contract: a pointer is null or points at what the header says, for as long
//! as the call lasts. Handles are exempt, since they are numbers that are looked up. Only `raw.rs` follows a pointer.

#![warn(missing_docs)]
#![allow(clippy::missing_safety_doc, reason = "the contract is stated once, above")]

mod frame;
mod handles;
mod hooks;
mod host;
mod names;
mod project;
mod raw;
mod reply;
mod snapshot;
mod status;
mod value;

pub use frame::*;
pub use hooks::*;
pub use host::*;
pub use names::*;
pub use project::*;
pub use reply::*;
pub use snapshot::*;
pub use status::*;
pub use value::*;
