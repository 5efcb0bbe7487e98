//! What a game offers, as its file in `games/` declares it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::node::Node;
use crate::base::unknown;
use crate::{Problem, Value};

/// The fields that every memory or agent has, which no property may shadow.
const RESERVED: [&str; 11] = [
    "id",
    "name",
    "kind",
    "pos",
    "alive",
    "age_s",
    "distance_m",
    "importance",
    "salience",
    "bias",
    "ready_at_s",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Number,
    Boolean,
    Text,
    List,
    Position,
    Entity,
    /// A number, text or a boolean, as a game's ids may be.
    Value,
}

impl Sort {
    pub fn admits(self, value: &Value) -> bool {
        match self {
            Self::Number => value.as_number().is_some(),
            Self::Boolean => value.as_bool().is_some(),
            Self::Text => value.as_text().is_some(),
            Self::List => matches!(value, Value::List(_)),
            Self::Position => value.as_pos().is_some(),
            Self::Entity => value.as_id().is_some(),
            Self::Value => !matches!(value, Value::Nil | Value::List(_) | Value::Table(_)),
        }
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Text => "text",
            Self::List => "a list",
            Self::Position => "a position",
            Self::Entity => "an entity",
            Self::Value => "a number, text or a boolean",
        })
    }
}

/// A property, a global or an Operate's argument.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    #[serde(rename = "type")]
    pub sort: Sort,
    pub options: Vec<String>,
    #[serde(default)]
    pub optional: bool,
    pub help: String,
}

impl Slot {
    pub fn plain(sort: Sort, optional: bool) -> Self {
        Self { sort, options: Vec::new(), optional, help: String::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kind {
    pub help: String,
    pub properties: BTreeMap<String, Slot>,
    /// How a tool should draw it. The host only passes this on.
    #[serde(default)]
    pub draw: Value,
    /// Each mind gets a copy of these two, in `observe.offers`.
    #[serde(default)]
    pub slots: Value,
    #[serde(default)]
    pub uses: Value,
}

impl Kind {
    /// A project may have had a field of this name, for something else, before the stock did.
    pub fn has_uses(&self) -> bool {
        self.uses.entries().any(|(_, it)| matches!(it["satisfies"], Value::Table(_)))
    }
}

/// The noticed kind that stands for all that have uses.
pub const USABLE: &str = "usable";

/// The sorts of question that a game may answer, each with what its Operate is to report.
pub const QUESTIONS: [(&str, &str); 2] = [
    ("sight", "For each line, whether it is clear."),
    ("path", "For each line, the length of the walk along it, or false if there is no way."),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub help: String,
    pub args: BTreeMap<String, Slot>,
}

/// How tuning launches the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<String>,
    pub timeout_s: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<Served>,
}

/// A long-lived command that plays the unattended runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Served {
    pub command: Vec<String>,
    pub at_once: Option<usize>,
}

/// One of the game's own minds that mods may change and build on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenMind {
    /// Its planner kind.
    pub kind: String,
    pub help: String,
}

/// What mods may do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Permits {
    pub minds: BTreeMap<String, OpenMind>,
    pub new_minds: bool,
    pub operates: Option<Vec<String>>,
    pub scripts: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub kinds: BTreeMap<String, Kind>,
    pub globals: BTreeMap<String, Slot>,
    pub events: BTreeMap<String, String>,
    pub operates: BTreeMap<String, Request>,
    #[serde(default)]
    pub signals: BTreeMap<String, Request>,
    pub metrics: BTreeMap<String, String>,
    #[serde(default)]
    answers: Value,
    /// Names for its ids, by set, such as its skills.
    #[serde(default)]
    pub ids: BTreeMap<String, BTreeMap<String, f64>>,
    #[serde(default)]
    pub play: Option<Launch>,
    pub mods: Permits,
    /// What a tool should draw behind the entities. The host only passes this on.
    #[serde(default)]
    pub scenery: Value,
}

impl Game {
    /// From a tree that has passed its declared checks.
    pub fn new(tree: &Node, problems: &mut Vec<Problem>) -> Option<Self> {
        for (kind, node) in tree.entries_at("kinds") {
            if ["review", "event", "count"].contains(&kind) {
                problems
                    .push(node.origin.problem(format!("`{kind}` is a kind of memory; pick another name")));
            }
            for (name, node) in node.entries_at("properties").filter(|(name, _)| RESERVED.contains(name)) {
                problems.push(
                    node.origin.problem(format!("every memory has `{name}` already; pick another name")),
                );
            }
        }
        let offered = || tree.entries_at("operates").map(|(name, _)| name);
        for node in tree.at("mods.operates").into_iter().flat_map(Node::items) {
            let name = node.leaf().as_text().filter(|name| !offered().any(|it| it == *name));
            problems.extend(name.map(|name| node.origin.problem(unknown("Operate", name, offered()))));
        }
        let parsed = tree.value().parse().map_err(|cause| problems.push(tree.origin.problem(cause)));
        let mut game: Self = parsed.ok()?;
        for (sort, help) in game.answers().collect::<Vec<_>>() {
            let args = ["from", "to"].map(|end| (end.into(), Slot::plain(Sort::List, false))).into();
            game.operates.insert(format!("ask_{sort}"), Request { help: help.into(), args });
        }
        Some(game)
    }

    /// Those of the [`QUESTIONS`] that it answers.
    pub fn answers(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        QUESTIONS.into_iter().filter(|(sort, _)| self.answers.items().contains(&(*sort).into()))
    }

    /// The kinds that a noticed kind's name stands for.
    pub fn kinds_named(&self, name: Option<&str>) -> impl Iterator<Item = (&String, &Kind)> {
        let is_usable = name == Some(USABLE) && !self.kinds.contains_key(USABLE);
        self.kinds
            .iter()
            .filter(move |(own, kind)| name.is_none_or(|name| name == *own) || is_usable && kind.has_uses())
    }

    /// The properties of one kind or, with none named, of all.
    pub fn properties(&self, kind: Option<&str>) -> impl Iterator<Item = (&String, &Slot)> {
        self.kinds_named(kind).flat_map(|(_, kind)| &kind.properties)
    }
}
