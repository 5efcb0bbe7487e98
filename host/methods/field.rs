//! One declared field, as `scripts/fields/declare.lua` makes it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::game::Sort;
use crate::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Number,
    Integer,
    Boolean,
    Text,
    Value,
    /// Any plain data, which something else checks.
    Data,
    Choice,
    Name,
    Input,
    Path,
    List,
    Map,
    #[default]
    Record,
}

/// The arithmetic that a map describes, which scripts get as a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compiled {
    Conditions,
    Considerations,
    Arguments,
    /// Conditions in short: each key names an input under `test.` that must be true, and holds its arguments.
    Tests,
}

/// A second function that scripts get beside a compiled map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bulk {
    /// Finds the best of the kind that the record's `target` names.
    BestTarget,
    /// Sets the importance of those of the kind that the record is for.
    Weigh,
    /// Asks only those conditions that read the target.
    StillSuits,
    /// Rules out a query's points by those conditions that are not dear.
    SiftPoints,
    /// Scores the rest, with each dear consideration at its best.
    ScorePoints,
}

/// A set of names defined somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Names {
    Acts,
    Operates,
    Reviews,
    Plans,
    /// The kinds that the mind notices.
    Noticed,
    /// The events that the mind notices.
    Heard,
    Senses,
    Curves,
    Planners,
    Games,
    Kinds,
    Properties,
    Events,
    /// The Operates that the game declares.
    Requests,
    Metrics,
    Signals,
    /// The entries of a graph's PlanMethod.
    Nodes,
    Params,
    Tags,
    Facts,
    Locks,
    Styles,
    Orders,
    StateNodes,
    /// What the faculties go by.
    Meters,
    MemoryMeters,
    Marks,
    Queries,
    Routes,
}

impl Names {
    /// What one of them is called in a message.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Acts => "Act",
            Self::Operates => "entry of operates.lua",
            Self::Reviews => "Review",
            Self::Plans => "plan",
            Self::Noticed => "noticed kind",
            Self::Heard => "noticed event",
            Self::Senses => "sense that counts",
            Self::Curves => "curve",
            Self::Planners => "planner kind",
            Self::Games => "game",
            Self::Kinds => "kind",
            Self::Properties => "property",
            Self::Events => "event",
            Self::Requests => "game Operate",
            Self::Metrics => "metric",
            Self::Signals => "signal",
            Self::Nodes => "node",
            Self::Params => "parameter",
            Self::Tags => "tag",
            Self::Facts => "fact",
            Self::Locks => "lock",
            Self::Styles => "style",
            Self::Orders => "order",
            Self::StateNodes => "node of type `states`",
            Self::Meters => "meter",
            Self::MemoryMeters => "meter that has a `target`",
            Self::Marks => "mark",
            Self::Queries => "query",
            Self::Routes => "entry of `routes`",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    #[serde(rename = "type")]
    pub holds: Type,
    /// Its place among its siblings, for forms and the reference.
    pub order: u32,
    pub class: String,
    pub help: String,
    pub unit: String,
    pub default: Value,
    pub optional: bool,
    /// Bounds a number, or the length of a list.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// A sibling that this number may not be below.
    pub at_least: Option<String>,
    /// A sibling that this number may not equal.
    pub differs_from: Option<String>,
    pub options: Vec<String>,
    /// Where a name comes from.
    pub from: Option<Names>,
    /// Where a map's keys come from.
    pub keys: Option<Names>,
    /// A map's keys may have dots in them.
    pub dotted: bool,
    pub of: Option<Box<Field>>,
    /// A record's fields. A plain value that has some may be written as a table of them instead.
    pub fields: BTreeMap<String, Field>,
    pub compile: Option<Compiled>,
    pub bulk: Option<Bulk>,
    /// A list of one may be written as its item.
    pub or_one: bool,
    /// A plain value may stand in place of the record.
    pub or_value: bool,
    /// A plain value stands for the record with only this field.
    pub shorthand: Option<String>,
    /// A path must name a tunable value.
    pub tunable: bool,
    /// An input may read the world itself.
    pub truth: bool,
    /// A record whose class is described elsewhere in the manual.
    pub refers: bool,
    /// There is no target for the inputs in here to read.
    pub targetless: bool,
    /// There is one in here, though there is none around it.
    pub has_target: bool,
    /// The `point.` inputs can be read in here.
    pub has_points: bool,
    /// What an input must give. Scripts get a function that reads it, whatever its key.
    pub expects: Option<Sort>,
    /// A mind that puts anything here has this faculty.
    pub faculty: Option<String>,
    /// A map whose entries are of the record that it is in, to any depth.
    pub nests: bool,
    #[serde(skip)]
    pub nested: Nested,
    /// The format version that brought it. A project's own field of that name is older, and takes its place.
    pub since: Option<u32>,
}

/// The record that a nesting map holds. Each level is made when a Method first reaches it.
#[derive(Clone, Debug, Default)]
pub struct Nested {
    record: Option<Arc<Field>>,
    made: OnceLock<Box<Field>>,
}

impl Field {
    /// The declaration of what is under `key`.
    pub fn child(&self, key: &str) -> Option<&Field> {
        self.entry().or_else(|| self.fields.get(key))
    }

    /// The declaration of what a list or a map holds.
    pub fn entry(&self) -> Option<&Field> {
        let Some(record) = &self.nested.record else { return self.of.as_deref() };
        Some(self.nested.made.get_or_init(|| {
            let mut level = Field::clone(record);
            level.nest(record);
            level.into()
        }))
    }

    /// To be called on a record once it has all its fields.
    pub fn close(&mut self) {
        if self.fields.values().any(|field| field.nests) {
            self.nest(&Arc::new(self.clone()));
        }
    }

    fn nest(&mut self, record: &Arc<Field>) {
        for map in self.fields.values_mut().filter(|field| field.nests) {
            map.nested = Nested { record: Some(record.clone()), made: OnceLock::new() };
        }
    }

    /// Whether a table of named fields may stand here.
    pub fn takes_fields(&self) -> bool {
        self.holds == Type::Record || !self.fields.is_empty()
    }

    /// A record's fields as they were declared.
    pub fn in_order(&self) -> Vec<(&str, &Field)> {
        let mut fields: Vec<_> = self.fields.iter().map(|(name, field)| (name.as_str(), field)).collect();
        fields.sort_by_key(|(_, field)| field.order);
        fields
    }

    pub fn is_required(&self) -> bool {
        match self.holds {
            _ if self.optional => false,
            Type::List => self.min.is_some_and(|least| least > 0.0),
            Type::Map | Type::Record => false,
            _ => self.default.is_nil(),
        }
    }

    /// Whether `false` can stand for leaving it out, because it is not a value that it could have.
    pub fn false_removes(&self) -> bool {
        !self.or_value && !matches!(self.holds, Type::Boolean | Type::Value | Type::Data)
    }

    pub fn admits(&self, number: f64) -> bool {
        number.is_finite()
            && self.min.is_none_or(|min| number >= min)
            && self.max.is_none_or(|max| number <= max)
            && (self.holds != Type::Integer || number.fract() == 0.0)
    }

    /// "0 to 1", "at least 2", or nothing.
    pub fn range(&self) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => Some(min.to_string()),
            (Some(min), Some(max)) => Some(format!("{min} to {max}")),
            (Some(min), None) => Some(format!("at least {min}")),
            (None, Some(max)) => Some(format!("at most {max}")),
            (None, None) => None,
        }
    }

    /// What may be written here, to follow "expected".
    pub fn expectation(&self) -> String {
        let ranged = |what: &str| self.range().map_or(what.into(), |range| format!("{what}, {range}"));
        let plain = match self.holds {
            Type::Number => ranged("a number"),
            Type::Integer => ranged("a whole number"),
            Type::Boolean => "true or false".into(),
            Type::Text => "text in quotes".into(),
            Type::Value => "a number, text, true or false".into(),
            Type::Data => "plain data".into(),
            Type::Choice => format!("one of {}", self.options.join(", ")),
            Type::Name => "a name in quotes".into(),
            Type::Input => "an input's name in quotes".into(),
            Type::Path => "a PATH in quotes".into(),
            Type::List => self.range().map_or("a list".into(), |range| format!("a list of {range}")),
            Type::Map => "a table of named entries, such as { name = ... }".into(),
            Type::Record => return "a table of fields".into(),
        };
        if self.fields.contains_key("input") { format!("{plain}, or {{ input = ... }}") } else { plain }
    }
}
