//! Checks a behaviour graph: what no single field's declaration can say.
//!
//! What a type of node does is not known here. The planner kind declares what each needs, in its [`Grammar`].

mod complete;
mod grammar;
mod nodes;
mod paths;
mod targets;

use std::sync::Arc;

use self::grammar::Grammar;
use crate::Value;
use crate::methods::half::{Completed, Half, Site, Terms};
use crate::methods::link::Linker;
use crate::methods::node::{Node, Origin};

const NODES: &str = "plan.nodes";

pub fn half(declared: &Value) -> Result<Arc<dyn Half>, String> {
    let grammar: Grammar = declared.parse().map_err(|cause| format!("bad declaration: {cause}"))?;
    Ok(Arc::new(Grammar { declared: declared.clone(), ..grammar }))
}

impl Half for Grammar {
    fn terms(&self) -> Option<Terms> {
        Some(Terms {
            choices: Some(NODES),
            included: &[NODES, "plan.params", "plan.tags", "plan.facts", "plan.locks", "acts", "operates"],
            param_event: Some("graph.set"),
            has_guests: true,
        })
    }

    fn declared(&self) -> Value {
        self.declared.clone()
    }

    fn make_room(&self, mind: &mut Node, path: &str, origin: &Origin) {
        complete::make_room(mind, self, path, origin);
    }

    fn complete(&self, site: Site<'_>) -> Completed {
        complete::complete(site, self);
        Ok(None)
    }

    fn check(&self, linker: &mut Linker<'_>) {
        nodes::check(linker, self);
        targets::check(linker);
        paths::check(linker.scope.mind, self, linker.problems);
    }
}
