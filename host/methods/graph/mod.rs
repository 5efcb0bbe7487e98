//! Checks a behaviour graph: what no single field's declaration can say.
//!
//! What a type of node does is not known here. The planner kind declares what each needs, in its [`Grammar`].

mod complete;
mod grammar;
mod nodes;
mod paths;

pub use complete::complete;
pub use grammar::Grammar;

use super::link::Linker;

const NODES: &str = "plan.nodes";

/// Of a mind whose names have been linked.
pub(super) fn check(linker: &mut Linker<'_>, grammar: &Grammar) {
    nodes::check(linker, grammar);
    paths::check(linker.scope.mind, grammar, linker.problems);
}
