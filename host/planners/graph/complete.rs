//! Fills in what a graph leaves unsaid: each node's type, and an Act for each Operate that is used as a task.

use super::NODES;
use super::grammar::{Grammar, given};
use crate::Value;
use crate::methods::conform::conform;
use crate::methods::field::Field;
use crate::methods::game::Game;
use crate::methods::node::{Layer, Node, Origin};

pub fn complete(tree: &mut Node, mind: &Field, grammar: &Grammar, game: &Game) {
    let mut operates = Vec::new();
    for node in tree.at_mut(NODES).and_then(Node::table_mut).into_iter().flat_map(|nodes| nodes.values_mut())
    {
        let origin = Origin { layer: Layer::Default, ..node.origin.clone() };
        operates.extend(
            node.text_at("operate")
                .filter(|it| game.operates.contains_key(*it))
                .map(|it| (it.to_owned(), origin.clone())),
        );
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
    }
    for (operate, origin) in operates {
        let name = format!("do_{operate}");
        let entries: [(_, Value); 2] = [
            ("acts", [("operates", name.as_str())].into_iter().collect()),
            (
                "operates",
                [("operate", Value::from(operate)), ("planned_args", true.into())].into_iter().collect(),
            ),
        ];
        for (method, entry) in entries {
            let declared = mind.child(method).and_then(|map| map.of.as_deref());
            let entry =
                declared.and_then(|field| conform(Node::new(&entry, &origin), field, "", &mut Vec::new()));
            if let Some((table, entry)) = tree.at_mut(method).and_then(Node::table_mut).zip(entry) {
                table.entry(name.clone()).or_insert(entry);
            }
        }
    }
}
