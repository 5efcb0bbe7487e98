//! Fills in what a graph leaves unsaid: each node's type, and an Act for each Operate that is used as a task.

use super::NODES;
use super::grammar::{Grammar, given};
use crate::methods::half::Site;
use crate::methods::node::{Layer, Node, Origin};

pub fn complete(mut site: Site<'_>, grammar: &Grammar) {
    let mut operates = Vec::new();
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
    }
    for (operate, origin) in operates {
        site.supply_act(&operate, &origin);
    }
}
