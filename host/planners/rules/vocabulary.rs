//! What the cells of a rule table may say, as `scripts/rules/` declares it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Value;
use crate::base::unknown;
use crate::methods::language::TESTS;

#[derive(Debug, Deserialize)]
pub struct Vocabulary {
    pub conditions: Verbs,
    pub actions: Verbs,
    /// Sets of codes, such as comparisons, by name.
    pub codes: BTreeMap<String, BTreeMap<String, Code>>,
}

pub type Verbs = BTreeMap<String, Verb>;

/// A condition or an action.
#[derive(Debug, Deserialize)]
pub struct Verb {
    pub id: Option<i64>,
    #[serde(default)]
    pub params: Vec<Param>,
    /// Its words, with `{name}` for each parameter.
    pub says: String,
    /// The Act that it starts, which a mind that uses it must have.
    pub act: Option<String>,
    /// Whether it switches its label on, or off.
    pub switches: Option<bool>,
    /// A condition is a short way to write one of the language's. This is its input, unless a parameter names that.
    pub input: Option<String>,
    /// Its comparison, unless a code among its parameters gives that.
    pub test: Option<String>,
    /// The parameter that the input is compared with. Without one the input must be true.
    pub with: Option<String>,
    /// Multiplies that parameter, such as from milliseconds to an input's seconds.
    pub times: Option<f64>,
    /// It holds only as the monster dies.
    #[serde(default)]
    pub is_last: bool,
}

#[derive(Debug, Deserialize)]
pub struct Code {
    pub id: i64,
    /// Its other spellings.
    #[serde(default)]
    pub also: Vec<String>,
    pub says: Option<String>,
    /// The comparison that it stands for.
    pub test: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    Number,
    Ms,
    Percent,
    Count,
    /// One of the game's own ids: a whole number, or a name.
    Id,
    Code,
    Label,
    /// Four numbers, and perhaps heights.
    Box,
    /// An input's name.
    Input,
    /// A plain value, or an input's name.
    Operand,
    /// The name of one of the game's events, Operates or signals.
    Event,
    Operate,
    Signal,
    /// All that are left, each as `name=value`.
    Arguments,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    pub name: String,
    #[serde(rename = "type")]
    pub holds: Holds,
    /// The set of codes, or of the game's ids.
    #[serde(default)]
    pub of: String,
    /// A code may also be any other whole number.
    #[serde(default)]
    pub open: bool,
    /// It and those after it may be left out.
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub default: Value,
    /// It takes all that are left, as a list.
    #[serde(default)]
    pub rest: bool,
    /// Words for an optional one that has been given, with `{}` for its value.
    pub says: Option<String>,
}

impl Param {
    pub fn takes_the_rest(&self) -> bool {
        self.rest || self.holds == Holds::Arguments
    }

    /// How many of a cell's numbers it takes.
    pub fn width(&self) -> usize {
        if self.holds == Holds::Box { 4 } else { 1 }
    }
}

impl Verb {
    /// Whether it can be given this many numbers.
    pub fn takes(&self, count: usize) -> bool {
        let mut taken = 0;
        for param in &self.params {
            if param.optional && taken == count {
                return true;
            }
            taken += param.width();
        }
        count == taken || (count > taken && self.params.last().is_some_and(Param::takes_the_rest))
    }

    /// Such as `{3,cmp,percent}`. What may be left out is in square brackets.
    pub fn form(&self, name: &str, is_action: bool) -> String {
        let mut form = format!("{{{}", self.id.map_or(name.into(), |id| id.to_string()));
        form += if is_action { ",delay_ms" } else { "" };
        for param in &self.params {
            let name = match param.holds {
                Holds::Box => "x1,x2,z1,z2",
                Holds::Arguments => "name=value",
                _ => &param.name,
            };
            form += &format!(
                "{},{name}{}",
                if param.optional { "[" } else { "" },
                if param.takes_the_rest() { "..." } else { "" }
            );
        }
        form + &"]".repeat(self.params.iter().filter(|param| param.optional).count()) + "}"
    }
}

impl Vocabulary {
    /// Refuses one in which a number could mean two things, or a parameter nothing.
    pub fn checked(self) -> Result<Self, String> {
        let of_verbs = |verbs: &'_ Verbs| verbs.iter().map(|(name, verb)| (name.clone(), verb.id)).collect();
        let of_codes =
            self.codes.values().map(|set| set.iter().map(|(name, it)| (name.clone(), Some(it.id))).collect());
        for set in [of_verbs(&self.conditions), of_verbs(&self.actions)]
            .into_iter()
            .chain::<Vec<Vec<_>>>(of_codes.collect())
        {
            let mut names = BTreeMap::new();
            for (name, id) in set {
                if let Some((id, other)) = id.and_then(|id| Some((id, names.insert(id, name.clone())?))) {
                    return Err(format!("`{other}` and `{name}` both have the id {id}"));
                }
            }
        }
        for (name, verb) in self.conditions.iter().chain(&self.actions) {
            let is_known = |test: &&String| TESTS.iter().any(|(known, _)| known == test);
            if let Some(test) = verb.test.as_ref().filter(|test| !is_known(test)) {
                return Err(format!("`{name}`: {}", unknown("test", test, TESTS.map(|(test, _)| test))));
            }
            if let Some(with) =
                verb.with.as_ref().filter(|with| !verb.params.iter().any(|it| it.name == **with))
            {
                return Err(format!("`{name}` compares with `{with}`, which is not one of its parameters"));
            }
            let is_lost = |param: &&Param| param.holds == Holds::Code && !self.codes.contains_key(&param.of);
            if let Some(param) = verb.params.iter().find(is_lost) {
                return Err(format!("`{name}` takes a code of `{}`, and there is no such set", param.of));
            }
        }
        Ok(self)
    }
}
