//! A Method as a tree in which every value knows where it came from.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::{Problem, Value};

/// The layers that a value resolves through. Later ones win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layer {
    /// The field's declared default.
    Default,
    /// A Method file, or a Method swapped in for it.
    Method,
    /// A preset.
    Preset,
    /// Tuning in progress.
    Tuning,
    /// The entity's own `values`.
    Entity,
    /// A style that the agent wears, from its character, order, seat or zone.
    Style,
    /// A live override.
    Override,
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Default => "default",
            Self::Method => "method",
            Self::Preset => "preset",
            Self::Tuning => "tuning",
            Self::Entity => "entity",
            Self::Style => "style",
            Self::Override => "override",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub layer: Layer,
    /// For a default, the place of the table that left it out.
    pub file: Option<Arc<str>>,
    pub line: u32,
}

impl Origin {
    pub fn of(layer: Layer) -> Self {
        Self { layer, file: None, line: 0 }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        match &self.file {
            Some(file) => Problem::at(file, self.line, message),
            None => Problem::new(message),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Origin,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Leaf(Value),
    List(Vec<Node>),
    Table(BTreeMap<String, Node>),
}

impl Node {
    pub fn new(value: &Value, origin: &Origin) -> Self {
        let data = match value {
            Value::List(items) => Data::List(items.iter().map(|item| Self::new(item, origin)).collect()),
            Value::Table(table) => {
                Data::Table(table.iter().map(|(key, item)| (key.clone(), Self::new(item, origin))).collect())
            }
            leaf => Data::Leaf(leaf.clone()),
        };
        Self { origin: origin.clone(), data }
    }

    pub fn value(&self) -> Value {
        match &self.data {
            Data::Leaf(value) => value.clone(),
            Data::List(items) => Value::List(items.iter().map(Self::value).collect()),
            Data::Table(table) => table.iter().map(|(key, item)| (key.as_str(), item.value())).collect(),
        }
    }

    pub fn leaf(&self) -> &Value {
        if let Data::Leaf(value) = &self.data { value } else { &Value::Nil }
    }

    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let table = if let Data::Table(table) = &self.data { Some(table) } else { None };
        table.into_iter().flatten().map(|(key, item)| (key.as_str(), item))
    }

    pub fn child(&self, key: &str) -> Option<&Node> {
        if let Data::Table(table) = &self.data { table.get(key) } else { None }
    }

    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, Self::child)
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.leaf().as_text()
    }

    pub fn number_at(&self, path: &str) -> Option<f64> {
        self.at(path)?.leaf().as_number()
    }

    pub fn is_true_at(&self, path: &str) -> bool {
        self.at(path).is_some_and(|node| node.leaf().as_bool() == Some(true))
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Node> {
        path.split('.').try_fold(self, |node, key| node.table_mut()?.get_mut(key))
    }

    pub fn table_mut(&mut self) -> Option<&mut BTreeMap<String, Node>> {
        if let Data::Table(table) = &mut self.data { Some(table) } else { None }
    }

    pub fn entries_at(&self, path: &str) -> impl Iterator<Item = (&str, &Node)> {
        self.at(path).into_iter().flat_map(Self::entries)
    }

    /// The names in the list at `path`, if there is a list.
    pub fn names_at(&self, path: &str) -> Option<Vec<&str>> {
        Some(self.at(path)?.items().iter().filter_map(|item| item.leaf().as_text()).collect())
    }

    /// Lays `over` on top of this. Tables merge by key; anything else is replaced.
    pub fn merge(&mut self, over: Node) {
        self.origin = over.origin;
        match (&mut self.data, over.data) {
            (Data::Table(under), Data::Table(over)) => {
                for (key, item) in over {
                    match under.get_mut(&key) {
                        Some(held) => held.merge(item),
                        None => drop(under.insert(key, item)),
                    }
                }
            }
            (under, over) => *under = over,
        }
    }

    /// How it reads in a message.
    pub fn describe(&self) -> String {
        match &self.data {
            Data::Leaf(Value::Text(text)) if text.len() > 60 => "a long text".into(),
            Data::Leaf(value) => value.to_string(),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Table(table) if table.is_empty() => "empty".into(),
            Data::Table(_) => "a table".into(),
        }
    }
}

/// `path.key`, or just `key` at the root.
pub fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}
