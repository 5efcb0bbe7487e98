//! Reads a cell of conditions or of actions, such as `{11,0,1}&{11,15000,102}`.

use std::collections::BTreeMap;

use super::cell::{LONGEST_MS, float, name, within};
use super::vocabulary::{Holds, Param, Verb, Vocabulary};
use crate::base::unknown;
use crate::{Value, limits};

/// Names for the game's ids, by set.
pub type Ids = BTreeMap<String, BTreeMap<String, f64>>;

/// One condition or action of a unit.
#[derive(Debug)]
pub struct Call {
    /// Its name in the vocabulary.
    pub verb: String,
    pub delay_ms: f64,
    /// One for each of the verb's parameters.
    pub args: Vec<Value>,
}

pub struct Parser<'a> {
    pub vocabulary: &'a Vocabulary,
    pub ids: &'a Ids,
    /// What is odd about the cells that have been read.
    pub remarks: Vec<String>,
}

impl<'a> Parser<'a> {
    /// The error has every problem of the cell.
    pub fn calls(&mut self, cell: &str, are_actions: bool) -> Result<Vec<Call>, Vec<String>> {
        let mut calls = Vec::new();
        let mut problems = Vec::new();
        for written in braces(cell).map_err(|cause| vec![cause])? {
            match self.call(written, are_actions) {
                Ok(call) => calls.push(call),
                Err(cause) => problems.push(format!("in {{{written:.100}}}, {cause}")),
            }
        }
        if problems.is_empty() { Ok(calls) } else { Err(problems) }
    }

    fn call(&mut self, written: &str, is_action: bool) -> Result<Call, String> {
        let written = written.trim().trim_end_matches(',');
        if written.split(',').any(|part| part.trim().is_empty()) {
            return Err("something is missing before a comma, or between the braces".into());
        }
        let words: Vec<_> =
            written.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty()).collect();
        let (name, verb) = self.verb(words[0], is_action)?;
        let is_whole =
            words.len() > usize::from(is_action) && verb.takes(words.len() - 1 - usize::from(is_action));
        let with_form =
            |cause: String| format!("{cause}; expected {}{}", verb.form(name, is_action), mistyped(&words));
        if !is_whole {
            let count = words.len() - 1;
            let plural = if words.len() == 2 { "" } else { "s" };
            return Err(with_form(format!("{name} has {count} parameter{plural}")));
        }

        let (delay, mut rest) = words[1..].split_at(usize::from(is_action));
        let delay_ms = delay.first().map_or(Ok(0.0), |delay| measure(delay, Holds::Ms));
        let delay_ms = delay_ms.map_err(|cause| with_form(format!("delay_ms: {cause}")))?;
        let args = verb.params.iter().map(|param| {
            let own =
                rest.split_off(..if param.rest { rest.len() } else { param.width() }).unwrap_or_default();
            let values: Result<Vec<_>, _> = own.iter().map(|word| self.argument(word, param)).collect();
            let mut values = values.map_err(|cause| with_form(format!("{}: {cause}", param.name)))?;
            Ok(match values.len() {
                0 => param.default.clone(),
                1 if !param.rest => values.remove(0),
                _ => Value::List(values),
            })
        });
        Ok(Call { verb: name.into(), delay_ms, args: args.collect::<Result<_, String>>()? })
    }

    fn verb(&self, word: &str, is_action: bool) -> Result<(&'a str, &'a Verb), String> {
        let (what, verbs) = match is_action {
            true => ("action", &self.vocabulary.actions),
            false => ("condition", &self.vocabulary.conditions),
        };
        let id = float(word);
        let is_meant = |(name, verb): &(&String, &Verb)| match id {
            Some(id) => verb.id.is_some_and(|own| own as f64 == id),
            None => name.eq_ignore_ascii_case(word),
        };
        let found = verbs.iter().find(is_meant).map(|(name, verb)| (name.as_str(), verb));
        found.ok_or_else(|| match (id, verbs.values().filter_map(|verb| verb.id).max()) {
            (Some(_), Some(highest)) => {
                format!("unknown {what} `{word}`; the highest id is {highest}{}", mistyped(&[word]))
            }
            _ => unknown(what, word, verbs.keys()),
        })
    }

    fn argument(&mut self, word: &str, param: &Param) -> Result<Value, String> {
        match param.holds {
            Holds::Label => name(word).map(Value::Text),
            // A cell that is one number has lost its last digits to the spreadsheet, but these are within text.
            Holds::Id => match word.parse::<u64>().map(Value::from) {
                Ok(large @ Value::LargeId(_)) => Ok(large),
                _ => self.id(word, &param.of),
            },
            Holds::Code => {
                let codes = &self.vocabulary.codes[&param.of];
                let id = float(word);
                let known = codes.iter().find(|(name, code)| {
                    id == Some(code.id as f64)
                        || code.also.iter().chain([*name]).any(|it| it.eq_ignore_ascii_case(word))
                });
                let other = id.filter(|id| param.open && id.fract() == 0.0);
                known.map(|(_, code)| code.id as f64).or(other).map(Value::from).ok_or_else(|| {
                    let mut codes: Vec<_> = codes.iter().map(|(name, code)| (code.id, name)).collect();
                    codes.sort();
                    let codes: Vec<_> = codes.iter().map(|(id, name)| format!("{id} {name}")).collect();
                    format!("`{word:.60}` is not one of {}", codes.join(", "))
                })
            }
            holds => {
                let number = measure(word, holds)?;
                if holds == Holds::Percent && (number > 100.0 || (number < 1.0 && number != 0.0)) {
                    self.remarks
                        .push(format!("`{word}` is taken as {number}%; a percentage runs from 0 to 100"));
                }
                Ok(number.into())
            }
        }
    }

    /// A number, the number that the game has a name for, or else a name that the game uses as it is.
    pub fn id(&mut self, word: &str, set: &str) -> Result<Value, String> {
        let word = name(word)?;
        let names = self.ids.get(set);
        let named = names.into_iter().flatten().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        match float(&word).or(named.map(|(_, id)| *id)) {
            Some(id) if id.abs() > 2_f64.powi(53) => Err(format!("{word} is too large to be an id")),
            Some(id) => Ok(id.into()),
            None => {
                self.remarks.extend(
                    names.map(|names| format!("{}; it is taken as text", unknown(set, &word, names.keys()))),
                );
                Ok(word.into())
            }
        }
    }
}

fn measure(word: &str, holds: Holds) -> Result<f64, String> {
    let unit = match holds {
        Holds::Percent => "%",
        Holds::Ms => "ms",
        _ => "",
    };
    let number = float(word.strip_suffix(unit).unwrap_or(word))
        .ok_or_else(|| format!("`{word:.60}` is not a number"))?;
    match holds {
        Holds::Ms => within(super::cell::number(word.trim_end_matches(unit))?, 0.0, LONGEST_MS),
        Holds::Count if number.fract() != 0.0 => Err(format!("it is {number}; expected a whole number")),
        Holds::Count => within(number, 0.0, 1e6),
        _ => Ok(number),
    }
}

/// A point is next to the comma on the keyboard.
fn mistyped(words: &[&str]) -> String {
    let suspects = words.iter().filter(|word| word.contains('.') && !word.ends_with(".0") && word.len() < 30);
    suspects.take(3).map(|word| format!(". `{word}` may be `{}`", word.replace('.', ","))).collect()
}

/// What is between each pair of braces.
fn braces(mut cell: &str) -> Result<Vec<&str>, String> {
    let mut found = Vec::new();
    loop {
        cell = cell.trim_start_matches(|it: char| it == '&' || it.is_whitespace());
        if cell.is_empty() && !found.is_empty() {
            return Ok(found);
        }
        let inside = cell.strip_prefix('{').ok_or_else(|| match cell.starts_with('|') {
            true => "there is no `or`; give each case a row of its own".to_owned(),
            false => format!("expected `{{id,...}}`, joined by `&`, but found `{cell:.40}`"),
        })?;
        let closed = inside.split_once('}').filter(|(written, _)| !written.contains('{'));
        let (written, rest) = closed.ok_or_else(|| format!("`{cell:.40}` has no closing `}}`"))?;
        if found.len() == limits::CALLS_IN_CELL {
            return Err(format!(
                "there are more than {} in this cell, which is the limit",
                limits::CALLS_IN_CELL
            ));
        }
        found.push(written);
        cell = rest;
    }
}
