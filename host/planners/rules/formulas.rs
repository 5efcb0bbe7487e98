//! Puts a table's conditions and arguments into the language that all planners share.
//!
//! Cells that differ only in their values have one formula, so a table's size adds next to nothing to compile.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::call::Call;
use super::columns::Column;
use super::table::Place;
use super::vocabulary::{Holds, Verb, Vocabulary};
use crate::methods::field::{Compiled, Field};
use crate::methods::half::Formula;
use crate::methods::language::inputs_in;
use crate::methods::link::{Context, Linker};
use crate::methods::node::Node;
use crate::{Problem, Value, Values};

/// The input of a condition that names none. It asks the condition's own functions.
const OWN_INPUT: &str = "row.holds";
/// What a cell may give an Operate besides the game's arguments.
const QUEUED: &str = "queued";
const FOLLOW: &str = "follow_m";

#[derive(Debug, Default)]
pub struct Formulas {
    pub all: Vec<Formula>,
    keys: FxHashSet<String>,
    /// What designers have written, with its values, and the first place of each.
    written: IndexMap<(Written, Value), Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Written {
    Condition,
    Operate(String),
    Signal(String),
}

/// The value of a call's first parameter of one type.
pub fn argument<'a>(verb: &Verb, call: &'a Call, holds: Holds) -> Option<&'a Value> {
    verb.params.iter().zip(&call.args).find(|(param, _)| param.holds == holds).map(|(_, value)| value)
}

/// An input stays as it is, and a plain value becomes a reference to itself.
fn given(name: &str, value: &Value) -> Value {
    if value["input"].is_nil() { Value::from_iter([("given", name)]) } else { value.clone() }
}

impl Formulas {
    pub fn add_condition(&mut self, vocabulary: &Vocabulary, call: &mut Call, place: &Place) {
        let verb = &vocabulary.conditions[&call.verb];
        let params = || verb.params.iter().zip(&call.args);
        let value_of =
            |name: &str| params().find(|(param, _)| param.name == name).map_or(&Value::Nil, |it| it.1);
        let coded = params().filter(|(param, _)| param.holds == Holds::Code).find_map(|(param, value)| {
            vocabulary.codes[&param.of]
                .values()
                .find(|it| Some(it.id as f64) == value.as_number())?
                .test
                .as_deref()
        });
        let named = argument(verb, call, Holds::Input).and_then(Value::as_text);
        let input = named.or(verb.input.as_deref()).unwrap_or(OWN_INPUT);
        let (test, mut operand) = match &verb.with {
            Some(with) => (verb.test.as_deref().or(coded).unwrap_or("is"), value_of(with).clone()),
            None => ("is", true.into()),
        };
        let scaling = ["times", "plus"].map(|key| (key, value_of(key))).into_iter();
        for (key, by) in scaling.filter(|(_, by)| named.is_some() && !by.is_nil()) {
            match (&mut operand, by.as_number()) {
                (Value::Table(other), _) => drop(other.insert(key.into(), by.clone())),
                (Value::Number(plain), Some(by)) => {
                    *plain = if key == "times" { *plain * by } else { *plain + by }
                }
                _ => {}
            }
        }
        let is_scaled = named.is_some() && !value_of("times").is_nil();
        let mut shape =
            verb.with.as_ref().filter(|_| !is_scaled).map_or(operand.clone(), |with| given(with, &operand));
        if let (Value::Table(shape), Some(times)) = (&mut shape, verb.times) {
            shape.insert("times".into(), times.into());
        }
        let args = named.is_none().then_some(("args", true.into()));
        let mut condition: Value = [("input", input.into()), (test, shape)].into_iter().chain(args).collect();
        if call.is_negated {
            condition = Value::from_iter([("none", Value::from_iter([("it", condition)]))]);
        }
        let is_declared = named.is_none();
        if !is_declared {
            let written = Value::from_iter([("input", input.into()), (test, operand)]);
            self.written.entry((Written::Condition, written)).or_insert_with(|| place.clone());
        }
        let conditions = Value::from_iter([("it", condition)]);
        call.formula = Some(self.add(Compiled::Conditions, &conditions, is_declared, place));
    }

    pub fn add_arguments(&mut self, vocabulary: &Vocabulary, call: &mut Call, place: &Place) {
        let verb = &vocabulary.actions[&call.verb];
        let named = |holds| Some(argument(verb, call, holds)?.as_text()?.to_owned());
        let asked = named(Holds::Operate).map(Written::Operate).or(named(Holds::Signal).map(Written::Signal));
        let (Some(asked), Some(args)) = (asked, argument(verb, call, Holds::Arguments)) else { return };
        let mut written: Values = args.entries().map(|(name, value)| (name.into(), value.clone())).collect();
        if let Written::Operate(_) = asked {
            written.remove(QUEUED);
            let follow_m = written.remove(FOLLOW).filter(|it| it.as_number().is_some_and(|m| m > 0.0));
            let is_place = |value: &Value| {
                value["input"]
                    .as_text()
                    .is_some_and(|it| [".pos", ".away", ".home"].iter().any(|end| it.ends_with(end)))
            };
            let mut places: Vec<_> = written.values_mut().filter(|value| is_place(value)).collect();
            for (place, follow_m) in places.iter_mut().zip(follow_m.iter().cycle()) {
                if let Value::Table(place) = place {
                    place.insert(FOLLOW.into(), follow_m.clone());
                }
            }
            // It is then refused as an argument that the game does not know.
            if (places.is_empty() || follow_m.is_none()) && !args[FOLLOW].is_nil() {
                written.insert(FOLLOW.into(), args[FOLLOW].clone());
            }
        }
        let shape: Value = written.iter().map(|(name, value)| (name.as_str(), given(name, value))).collect();
        self.written.entry((asked, Value::Table(written))).or_insert_with(|| place.clone());
        call.formula = Some(self.add(Compiled::Arguments, &shape, false, place));
    }

    fn add(&mut self, compile: Compiled, shape: &Value, is_declared: bool, place: &Place) -> String {
        let key = format!("{:x}", xxhash_rust::xxh3::xxh3_64(shape.to_string().as_bytes()));
        if self.keys.insert(key.clone()) {
            self.all.push(Formula {
                key: key.clone(),
                compile,
                node: Node::new(shape, &place.origin),
                is_declared,
            });
        }
        key
    }

    pub fn check(&self, linker: &mut Linker<'_>) {
        for formula in self.all.iter().filter(|formula| formula.is_declared) {
            for (name, node) in
                inputs_in(&formula.node).filter(|(name, _)| !linker.inputs.contains_key(*name))
            {
                linker.report(
                    node,
                    format!("a condition of this row reads `{name}`, and there is no such input"),
                );
            }
        }
        for ((written, value), place) in &self.written {
            let (problems, warnings) = (linker.problems.len(), linker.warnings.len());
            let (node, game) = (Node::new(value, &place.origin), linker.scope.game);
            for (name, node) in inputs_in(&node) {
                linker.input(node, &Field::default(), name, Context::default());
            }
            match written {
                Written::Condition => linker.condition(&node, "it"),
                Written::Operate(name) => {
                    linker.arguments(&node, Some(&node), name, &game.operates[name].args)
                }
                Written::Signal(name) => linker.arguments(&node, Some(&node), name, &game.signals[name].args),
            }
            let column = if *written == Written::Condition { Column::Conditions } else { Column::Actions };
            for found in linker.problems[problems..].iter_mut().chain(&mut linker.warnings[warnings..]) {
                *found = Problem { kind: found.kind, ..place.problem(column, &found.message) };
            }
        }
    }
}
