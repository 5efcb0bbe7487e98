//! What a graph may be made of, as `scripts/graph/` declares it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::methods::declarations::Params;
use crate::methods::node::{Data, Layer, Node};
use crate::{Value, Values};

#[derive(Debug, Deserialize)]
pub struct Grammar {
    pub types: BTreeMap<String, NodeType>,
    pub tasks: BTreeMap<String, Task>,
    #[serde(skip)]
    pub declared: Value,
}

#[derive(Debug, Deserialize)]
pub struct NodeType {
    /// The field that makes a node of this type when it names none.
    pub implied_by: Option<String>,
    /// The fields that it must have, and those that it may have besides the ones that every node may.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub takes: Vec<String>,
    pub most_children: Option<usize>,
    /// Whether stimuli and custom behaviours can be inserted among its children.
    #[serde(default)]
    pub hosts: bool,
    /// Entries that a mind with such a node gets unless it has its own, by the PATH of their map.
    #[serde(default)]
    pub supplies: BTreeMap<String, Values>,
}

#[derive(Debug, Deserialize)]
pub struct Task {
    #[serde(default)]
    pub params: Params,
}

/// The field of this name, if the designer has put anything in it.
pub fn given<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    let is_empty = |it: &Node| {
        !matches!(it.data, Data::Leaf(_)) && it.items().is_empty() && it.entries().next().is_none()
    };
    node.child(key).filter(|it| it.origin.layer != Layer::Default && !is_empty(it))
}
