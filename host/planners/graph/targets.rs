//! Warns of a node that reads a target, where no way from the root gives it one.

use std::collections::BTreeSet;

use super::NODES;
use super::paths::own_edges;
use crate::methods::link::Linker;
use crate::methods::node::Node;

const OWN_READS: [&str; 6] = ["transitions", "when", "enter_when", "consider", "args", "call"];

pub fn check(linker: &mut Linker<'_>) {
    let mind = linker.scope.mind;
    let Some(nodes) = mind.at(NODES) else { return };
    let picks = |node: &Node| node.child("about").is_some();
    // A stimulus, a redirect or a role may bring a target along, and a preset may insert a node anywhere.
    let brought = nodes.entries().flat_map(|(name, node)| {
        let is_given_one = picks(node) || node.entries_at("roles").next().is_some();
        let redirect = node.text_at("impulse").filter(|_| node.text_at("mode") == Some("redirect"));
        is_given_one.then_some(name).into_iter().chain(redirect)
    });
    let stimuli = mind.entries_at("plan.stimuli").map(|(name, it)| it.text_at("node").unwrap_or(name));
    let inserted = mind.entries_at("plan.custom").map(|(name, _)| name);
    let with_one = reached(nodes, brought.chain(stimuli).chain(inserted).collect());

    for name in reached(nodes, mind.text_at("plan.root").into_iter().collect()).difference(&with_one) {
        let Some(node) = nodes.child(name) else { continue };
        let cause = format!("neither `{name}` nor any node above it has `about`");
        for part in OWN_READS.iter().filter_map(|key| node.child(key)) {
            linker.warn_of_target(part, &cause);
        }
        if let Some(act) = node.text_at("act") {
            linker.warn_of_target_in_act(act, &cause);
        }
    }
}

fn reached<'a>(nodes: &'a Node, mut pending: Vec<&'a str>) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if let Some(node) = nodes.child(name).filter(|_| found.insert(name)) {
            pending.extend(own_edges(node).into_iter().map(|(child, _)| child));
        }
    }
    found
}
