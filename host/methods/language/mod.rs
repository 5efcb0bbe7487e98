//! The language that all planners share: inputs, and the conditions, considerations and arguments that read them.
//!
//! `scripts/fields/shared.lua` declares its forms, [`check`] checks them, and `script/codegen/` compiles them.

mod check;

use super::node::Node;

/// A condition's comparisons, each with its operator in Luau.
pub const TESTS: [(&str, &str); 7] = [
    ("below", "<"),
    ("at_most", "<="),
    ("above", ">"),
    ("at_least", ">="),
    ("is", "=="),
    ("is_not", "~="),
    ("has", "=="),
];

/// The keys under which a condition holds others.
pub const GROUPS: [&str; 3] = ["all", "any", "none"];

/// Whether a comparison needs two numbers.
pub fn is_ordering(test: &str) -> bool {
    TESTS[..4].iter().any(|(name, _)| *name == test)
}

/// A tree, and everything in it.
pub fn nodes_in(tree: &Node) -> impl Iterator<Item = &Node> {
    let mut pending = vec![tree];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.items().iter().chain(node.entries().map(|(_, item)| item)));
        Some(node)
    })
}

pub fn texts_in(tree: &Node) -> impl Iterator<Item = &str> {
    nodes_in(tree).filter_map(|node| node.leaf().as_text())
}

/// The inputs that conditions, considerations or arguments read, each with the place that names it.
pub fn inputs_in(tree: &Node) -> impl Iterator<Item = (&str, &Node)> {
    nodes_in(tree).filter_map(|node| node.text_at("input").zip(node.child("input")))
}
