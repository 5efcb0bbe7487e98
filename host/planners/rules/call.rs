//! Reads a cell of conditions or of actions, such as `{11,0,1}&{11,15000,102}`.

use super::braces::{Braced, braces};
use super::cell::{LONGEST_MS, float, name, within};
use super::vocabulary::{Holds, Param, Verb, Vocabulary};
use crate::Value;
use crate::base::unknown;
use crate::methods::game::Game;

/// What the word that gives a box its heights starts with.
const HEIGHTS: &str = "y=";

/// One condition or action of a unit.
#[derive(Debug)]
pub struct Call {
    /// Its name in the vocabulary.
    pub verb: String,
    pub delay_ms: f64,
    /// One for each of the verb's parameters.
    pub args: Vec<Value>,
    pub is_negated: bool,
    /// It follows a `|`, so either it or the condition before it will do.
    pub is_alternative: bool,
    /// The key of its formula, if it has one.
    pub formula: Option<String>,
}

pub struct Parser<'a> {
    pub vocabulary: &'a Vocabulary,
    pub game: &'a Game,
    /// What is odd about the cells that have been read.
    pub remarks: Vec<String>,
}

impl<'a> Parser<'a> {
    /// The error has every problem of the cell.
    pub fn calls(&mut self, cell: &str, are_actions: bool) -> Result<Vec<Call>, Vec<String>> {
        let mut calls = Vec::new();
        let mut problems = Vec::new();
        for Braced { written, is_negated, is_alternative } in braces(cell).map_err(|cause| vec![cause])? {
            match self.call(written, are_actions) {
                Ok(_) if are_actions && (is_negated || is_alternative) => {
                    problems.push(format!(
                        "{{{written:.100}}} is an action, and `not` and `|` are for conditions"
                    ));
                }
                Ok(call) => calls.push(Call { is_negated, is_alternative, ..call }),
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
        let mut words: Vec<_> =
            written.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty()).collect();
        let (name, verb) = self.verb(words[0], is_action)?;
        let has_box = verb.params.iter().any(|param| param.holds == Holds::Box);
        let heights = words.extract_if(1.., |word| has_box && word.starts_with(HEIGHTS)).last();
        let heights = heights.map(|word| range(&word[HEIGHTS.len()..])).transpose()?;
        let is_whole =
            words.len() > usize::from(is_action) && verb.takes(words.len() - 1 - usize::from(is_action));
        let with_form = |cause: String| {
            let joint = if cause.ends_with('?') { " Expected" } else { "; expected" };
            format!("{cause}{joint} {}{}", verb.form(name, is_action), mistyped(&words))
        };
        if !is_whole {
            let count = words.len() - 1;
            let plural = if words.len() == 2 { "" } else { "s" };
            return Err(with_form(format!("{name} has {count} parameter{plural}")));
        }

        let (delay, mut rest) = words[1..].split_at(usize::from(is_action));
        let delay_ms = delay.first().map_or(Ok(0.0), |delay| measure(delay, Holds::Ms));
        let delay_ms = delay_ms.map_err(|cause| with_form(format!("delay_ms: {cause}")))?;
        let mut args: Vec<Value> = Vec::new();
        for param in &verb.params {
            let count = if param.takes_the_rest() { rest.len() } else { param.width() };
            let own = rest.split_off(..count).unwrap_or_default();
            let value = match param.holds {
                _ if own.is_empty() => Ok(param.default.clone()),
                Holds::Arguments => self.named_arguments(own),
                Holds::Operand => self.operand(own[0], args.first().and_then(Value::as_text).unwrap_or("")),
                _ if count == 1 && !param.rest => self.argument(own[0], param),
                _ => {
                    let heights = heights.filter(|_| param.holds == Holds::Box).into_iter().flatten();
                    let values = own.iter().map(|word| self.argument(word, param));
                    values.chain(heights.map(|it| Ok(it.into()))).collect::<Result<_, _>>().map(Value::List)
                }
            };
            if heights.is_some() && param.holds == Holds::Box && own.is_empty() {
                return Err(with_form(format!("`{HEIGHTS}` gives the heights of a box, and there is none")));
            }
            args.push(value.map_err(|cause| with_form(format!("{}: {cause}", param.name)))?);
        }
        Ok(Call {
            verb: name.into(),
            delay_ms,
            args,
            is_negated: false,
            is_alternative: false,
            formula: None,
        })
    }

    fn named_arguments(&mut self, words: &[&str]) -> Result<Value, String> {
        let written = words.join(" ").replace(" =", "=").replace("= ", "=");
        let mut arguments = crate::Values::new();
        for pair in written.split(' ') {
            let parts = pair.split_once('=').filter(|(name, value)| !name.is_empty() && !value.is_empty());
            let (name, value) = parts.ok_or_else(|| format!("`{pair:.60}` is not of the form name=value"))?;
            if arguments.insert(name.into(), self.operand(value, name)?).is_some() {
                return Err(format!("`{name:.60}` is given twice"));
            }
        }
        Ok(Value::Table(arguments))
    }

    /// A plain value, or `{ input = NAME }`. `beside` is what it is for, whose name says which of the game's ids it may be.
    fn operand(&mut self, word: &str, beside: &str) -> Result<Value, String> {
        const UNDOTTED_INPUTS: [&str; 3] = ["target", "random", "time_s"];
        if let Some(text) = word.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”'])) {
            return Ok(text.into());
        }
        let set = match beside.rsplit('.').next().unwrap_or(beside) {
            "buffs" => "buff",
            "casting" => "skill",
            other => other,
        };
        match (word.parse::<u64>(), float(word), word.to_lowercase().parse::<bool>()) {
            (Ok(whole), ..) => Ok(whole.into()),
            (_, Some(number), _) => Ok(number.into()),
            (.., Ok(flag)) => Ok(flag.into()),
            _ if word.contains('.')
                || UNDOTTED_INPUTS.contains(&word)
                || self.game.globals.contains_key(word) =>
            {
                Ok(Value::from_iter([("input", word)]))
            }
            _ => self.id(word, set),
        }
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
            Holds::Input => Ok(word.into()),
            Holds::Event => declared("event", word, self.game.events.keys()),
            Holds::Operate => declared("Operate", word, self.game.operates.keys()),
            Holds::Signal => declared("signal", word, self.game.signals.keys()),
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
        let names = self.game.ids.get(set);
        let named = names.into_iter().flatten().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        match float(&word).or(named.map(|(_, id)| *id)) {
            Some(id) if id.abs() > crate::base::EXACT as f64 => {
                Err(format!("{word} is too large to be an id"))
            }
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

/// One of the names that the game's file has.
fn declared<'n>(
    what: &str,
    word: &str,
    known: impl Iterator<Item = &'n String> + Clone,
) -> Result<Value, String> {
    let found =
        known.clone().find(|name| *name == word).or(known.clone().find(|it| it.eq_ignore_ascii_case(word)));
    found.map(|name| name.as_str().into()).ok_or_else(|| unknown(what, word, known))
}

fn range(text: &str) -> Result<[f64; 2], String> {
    let ends = text.split_once('~').and_then(|(low, high)| float(low).zip(float(high)));
    let (a, b) =
        ends.ok_or_else(|| format!("`{HEIGHTS}{text:.60}` is no range of heights, such as `{HEIGHTS}-1~3`"))?;
    Ok([a.min(b), a.max(b)])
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
    let suspects = words.iter().filter(|word| {
        float(word).is_some() && word.contains('.') && !word.ends_with(".0") && word.len() < 30
    });
    suspects.take(3).map(|word| format!(". `{word}` may be `{}`", word.replace('.', ","))).collect()
}
