//! What is written from the declared fields: types for lua-language-server, and the Method reference.
//!
//! Both depend on the scripts, and the types on the games too. Neither depends on a mind, so that editing a Method
//! never makes them stale.

mod annotations;
mod catalog;
pub mod names;
mod reference;

pub use annotations::annotations;
pub use reference::reference;

/// Help as it fits in a comment or a table's cell, however it was laid out.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
