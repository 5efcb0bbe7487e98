//! A unit in plain words.

use std::fmt;

use serde::Serialize;

use super::call::Call;
use super::table::{Table, Unit};
use super::vocabulary::{Holds, Param, Verbs};
use crate::Value;

/// One row of a rule table, with the values that presets and other layers give it. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rule {
    /// Its id.
    pub unit: String,
    /// The `monster` property of the agents that it is for.
    pub monster: Value,
    /// The monster's name, for people.
    pub name: String,
    /// Its note, for people.
    pub note: String,
    /// What actions switch it by.
    pub label: Option<String>,
    /// Whether it is on at birth.
    pub active: bool,
    /// Each condition, in words. One that starts with "or" can stand in for the one before it.
    pub conditions: Vec<String>,
    /// Each action, in words.
    pub actions: Vec<String>,
    /// Whether it fires at most once in a life.
    pub once: bool,
    /// Whether it fires at most once in each fight.
    pub once_per_fight: bool,
    /// How long it waits before its first firing, from when its conditions first hold.
    pub first_wait_ms: f64,
    /// Up to this much is added to that, at random.
    pub first_spread_ms: f64,
    /// The least time between its firings.
    pub interval_ms: f64,
    /// Up to this much is added to that, at random.
    pub spread_ms: f64,
    /// Higher goes first.
    pub priority: f64,
    /// The percentage of times that it fires when its conditions hold.
    pub chance: f64,
    /// The file that it is written in.
    pub file: Option<String>,
    /// Its line there.
    pub line: u32,
}

const OR: &str = "or ";

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.conditions.chunk_by(|_, next| next.starts_with(OR)).collect();
        let words = groups.iter().map(|group| match group.len() > 1 && groups.len() > 1 {
            true => format!("({})", group.join(" ")),
            false => group.join(" "),
        });
        write!(f, "{}: {}", words.collect::<Vec<_>>().join(" and "), self.actions.join("; "))
    }
}

impl Rule {
    /// Its label, interval, priority and chance in words, where they are not as a blank cell would have them.
    pub fn terms(&self) -> Vec<String> {
        let range = |least_ms: f64, spread_ms: f64| match spread_ms {
            0.0 => time(least_ms),
            _ => format!("{} to {}", time(least_ms), time(least_ms + spread_ms)),
        };
        let every = range(self.interval_ms, self.spread_ms);
        let first = range(self.first_wait_ms, self.first_spread_ms);
        let terms = [
            self.label.as_ref().map(|label| format!("label {label}")),
            (!self.active).then(|| "off at birth".into()),
            self.once.then(|| "once".into()),
            (!self.once && self.once_per_fight).then(|| "once in each fight".into()),
            (self.first_wait_ms + self.first_spread_ms > 0.0).then(|| format!("first after {first}")),
            (!self.once && !self.once_per_fight && self.interval_ms + self.spread_ms > 0.0)
                .then(|| format!("at most every {every}")),
            (self.priority != 0.0).then(|| format!("priority {}", self.priority)),
            (self.chance != 100.0).then(|| format!("{}% of the time", self.chance)),
        ];
        terms.into_iter().flatten().collect()
    }
}

fn time(ms: f64) -> String {
    format!("{} s", ms.round() / 1000.0)
}

impl Table {
    /// `setting` gives what the layers have made of one of [`Unit::settings`], if they have touched it.
    pub fn rule(&self, id: &str, unit: &Unit, setting: impl Fn(&str) -> Option<Value>) -> Rule {
        let settings: Value =
            unit.settings().map(|(key, own)| (key, setting(key).unwrap_or(own))).into_iter().collect();
        let number = |key| settings[key].as_number().unwrap_or_default();
        Rule {
            unit: id.into(),
            monster: unit.monster.clone(),
            name: unit.name.clone(),
            note: unit.note.clone(),
            label: unit.label.clone(),
            active: unit.active,
            conditions: unit
                .conditions
                .iter()
                .map(|it| self.words(it, &self.vocabulary.conditions))
                .collect(),
            actions: unit.actions.iter().map(|it| self.words(it, &self.vocabulary.actions)).collect(),
            once: settings["once"].as_bool() == Some(true),
            once_per_fight: settings["once_per_fight"].as_bool() == Some(true),
            first_wait_ms: number("first_wait_ms"),
            first_spread_ms: number("first_spread_ms"),
            interval_ms: number("interval_ms"),
            spread_ms: number("spread_ms"),
            priority: number("priority"),
            chance: number("chance"),
            file: unit.place.origin.file.as_deref().map(String::from),
            line: unit.place.origin.line,
        }
    }

    fn words(&self, call: &Call, verbs: &Verbs) -> String {
        let verb = &verbs[&call.verb];
        let mut words = verb.says.clone();
        for (param, value) in verb.params.iter().zip(&call.args) {
            words = words.replace(&format!("{{{}}}", param.name), &self.spelled(param, value));
            let further = param.says.as_ref().filter(|_| *value != param.default);
            words.extend(further.map(|says| says.replace("{}", &self.spelled(param, value))));
        }
        if call.is_negated {
            words = format!("not ({words})");
        }
        if call.is_alternative {
            words = format!("{OR}{words}");
        }
        if call.delay_ms > 0.0 { format!("after {} {words}", time(call.delay_ms)) } else { words }
    }

    fn spelled(&self, param: &Param, value: &Value) -> String {
        match (param.holds, value) {
            (Holds::Box, Value::List(ends)) => {
                let sides = ends.chunks(2).zip(["ahead", "across", "up"]).map(|(pair, way)| {
                    let [a, b] = [&pair[0], &pair[1]].map(|end| end.as_number().unwrap_or_default());
                    format!("{} to {} {way}", a.min(b), a.max(b))
                });
                format!("({})", sides.collect::<Vec<_>>().join(", "))
            }
            (Holds::Arguments, Value::Table(args)) => {
                let each =
                    |(name, value): (&String, &Value)| match value["input"].as_text().or(value.as_text()) {
                        Some(text) => format!("{name} {text}"),
                        None => format!("{name} {value}"),
                    };
                args.iter().map(each).collect::<Vec<_>>().join(", ")
            }
            (_, Value::Table(_)) => self.spelled(param, &value["input"]),
            (_, Value::List(items)) => {
                items.iter().map(|it| self.spelled(param, it)).collect::<Vec<_>>().join(" or ")
            }
            (_, Value::Text(text)) => text.clone(),
            (Holds::Ms, &Value::Number(ms)) => time(ms),
            (Holds::Percent, _) => format!("{value}%"),
            (Holds::Code, &Value::Number(id)) => {
                let code = self.vocabulary.codes[&param.of].iter().find(|(_, code)| code.id as f64 == id);
                code.map_or(format!("{} {id}", param.name), |(name, code)| {
                    code.says.as_ref().unwrap_or(name).clone()
                })
            }
            (Holds::Id, &Value::Number(id)) => {
                let named = self.game.ids.get(&param.of).into_iter().flatten().find(|(_, own)| **own == id);
                named.map_or(id.to_string(), |(name, _)| format!("{id} ({name})"))
            }
            _ => value.to_string(),
        }
    }
}
