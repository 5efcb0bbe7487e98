//! Checks the whole graph: no cycle, no path too deep, and a place for everything that is inserted.

use std::collections::BTreeMap;

use super::NODES;
use super::grammar::Grammar;
use crate::methods::node::Node;
use crate::{Problem, limits};

/// A node that another runs, and where that is written.
type Edge<'a> = (&'a str, &'a Node);

pub fn check(mind: &Node, grammar: &Grammar, problems: &mut Vec<Problem>) {
    let mut edges: BTreeMap<&str, Vec<Edge<'_>>> =
        mind.entries_at(NODES).map(|(name, node)| (name, own_edges(node))).collect();
    let customs = mind.entries_at("plan.custom").map(|(name, place)| (Some(name), place));
    let stimuli = mind.entries_at("plan.stimuli").map(|(name, it)| (it.text_at("node").or(Some(name)), it));
    let invitations =
        mind.entries_at(NODES).filter_map(|(name, node)| Some((Some(name), node.child("invites")?)));
    for (inserted, place) in customs.chain(stimuli).chain(invitations) {
        let Some((into, parent)) =
            place.text_at("into").and_then(|into| Some((into, mind.at(NODES)?.child(into)?)))
        else {
            continue;
        };
        let siblings = parent.names_at("children").unwrap_or_default();
        if !parent.text_at("type").and_then(|it| grammar.types.get(it)).is_none_or(|it| it.hosts) {
            let hosts: Vec<_> =
                grammar.types.iter().filter(|(_, it)| it.hosts).map(|(name, _)| name.as_str()).collect();
            problems.push(place.origin.problem(format!(
                "nothing can be inserted into `{into}`; it must be one of {}",
                hosts.join(", ")
            )));
        } else if let Some(before) = place.text_at("before").filter(|before| !siblings.contains(before)) {
            problems.push(place.origin.problem(format!("`{before}` is not one of the children of `{into}`")));
        } else if let Some(inserted) = inserted {
            if !edges.contains_key(inserted) && place.child("node").is_none() {
                problems.push(place.origin.problem(format!("there is no node `{inserted}` to insert")));
            }
            edges.entry(into).or_default().push((inserted, place));
        }
    }
    let mut walk = Walk { edges: &edges, heights: BTreeMap::new(), trail: Vec::new(), problems };
    for name in edges.keys() {
        walk.height(name);
    }
}

/// A redirect is no edge: it moves the stack to where its node lives.
pub fn own_edges(node: &Node) -> Vec<Edge<'_>> {
    let impulse = node.child("impulse").filter(|_| node.text_at("mode") != Some("redirect"));
    let children = node.child("children").map_or(&[][..], Node::items).iter();
    let roles = node.entries_at("roles").filter_map(|(_, role)| role.child("node"));
    let all = children.chain(roles).chain(impulse).chain(node.child("subgraph"));
    all.filter_map(|at| Some((at.leaf().as_text()?, at))).collect()
}

struct Walk<'a> {
    edges: &'a BTreeMap<&'a str, Vec<Edge<'a>>>,
    /// The nodes on the longest path down from each. 0 once a problem has been reported there.
    heights: BTreeMap<&'a str, usize>,
    trail: Vec<&'a str>,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Walk<'a> {
    fn height(&mut self, name: &'a str) -> usize {
        if let Some(&known) = self.heights.get(name) {
            return known;
        }
        self.trail.push(name);
        let mut height = 1;
        for &(child, at) in self.edges.get(name).into_iter().flatten() {
            if let Some(first) = self.trail.iter().position(|above| *above == child) {
                self.problems.push(at.origin.problem(format!(
                    "these nodes make a cycle: {} > {child}",
                    self.trail[first..].join(" > ")
                )));
                continue;
            }
            let below =
                if self.trail.len() < limits::GRAPH_DEPTH { self.height(child) } else { limits::GRAPH_DEPTH };
            if below >= limits::GRAPH_DEPTH {
                let message = format!(
                    "a path through `{name}` and `{child}` is more than {} nodes deep, which is the limit",
                    limits::GRAPH_DEPTH
                );
                self.problems.push(at.origin.problem(message));
                height = 0;
                break;
            }
            height = height.max(below + 1);
        }
        self.trail.pop();
        self.heights.insert(name, height);
        height
    }
}
