//! Fills in what a graph leaves unsaid: each node's type, and an Act for each Operate that is used as a task.

use std::collections::BTreeMap;

use super::NODES;
use super::grammar::{Grammar, given};
use crate::methods::half::Site;
use crate::methods::node::{Layer, Node, Origin};

pub fn complete(mut site: Site<'_>, grammar: &Grammar) {
    let mut operates = Vec::new();
    let mut types = BTreeMap::new();
    for node in
        site.mind.at_mut(NODES).and_then(Node::table_mut).into_iter().flat_map(|nodes| nodes.values_mut())
    {
        let origin = Origin { layer: Layer::Default, ..node.origin.clone() };
        operates.extend(node.text_at("operate").map(|it| (it.to_owned(), origin.clone())));
        let implied = grammar
            .types
            .iter()
            .filter(|(_, it)| it.implied_by.as_ref().is_some_and(|key| given(node, key).is_some()));
        let implied = Node::new(
            &implied
                .min_by_key(|(_, it)| it.implied_by.as_deref() == Some("children"))
                .map_or("check", |(name, _)| name)
                .into(),
            &origin,
        );
        node.table_mut().map(|fields| fields.entry("type".into()).or_insert(implied));
        if let Some((name, _)) = node.text_at("type").and_then(|name| grammar.types.get_key_value(name)) {
            types.entry(name).or_insert(origin);
        }
    }
    for (name, origin) in types {
        for (map, entries) in &grammar.types[name].supplies {
            for (key, entry) in entries {
                site.supply(map, key, entry, &origin);
            }
        }
    }
    for (operate, origin) in operates {
        site.supply_act(&operate, &origin);
    }
}

/// Puts in early an entry that a type of node supplies, for a PATH that leads into it.
pub fn make_room(mind: &mut Node, grammar: &Grammar, path: &str, origin: &Origin) {
    let origin = Origin { layer: Layer::Default, ..origin.clone() };
    for (map, entries) in grammar.types.values().flat_map(|it| &it.supplies) {
        for (key, entry) in entries.iter().filter(|(key, _)| path.starts_with(&format!("{map}.{key}."))) {
            let has_nodes = mind.at(NODES).is_some();
            if let Some(table) = mind.at_mut(map).and_then(Node::table_mut).filter(|_| has_nodes) {
                table.entry(key.clone()).or_insert_with(|| Node::new(entry, &origin));
            }
        }
    }
}
