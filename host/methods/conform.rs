//! Checks a tree against its declared fields, and fills in the defaults.

use std::collections::BTreeMap;

use super::field::{Field, Type};
use super::node::{Data, Layer, Node, Origin, join};
use crate::base::unknown;
use crate::{Problem, Value, limits};

/// Gives the tree with every shorthand spelled out. What is wrong is reported and left out.
pub fn conform(node: Node, field: &Field, path: &str, problems: &mut Vec<Problem>) -> Option<Node> {
    if node.leaf().as_number().is_some_and(f64::is_nan) {
        return Some(node);
    }
    if !fits(&node, field) {
        problems.push(mismatch(&node, field, path).at_path(path));
        // A wrong number keeps its place, so that every PATH which names it is not reported too.
        let is_number = matches!(field.holds, Type::Number | Type::Integer);
        return is_number.then(|| Node::new(&f64::NAN.into(), &node.origin));
    }
    let is_of_inputs =
        field.holds == Type::Map && field.entry().is_some_and(|it| it.holds == Type::Record && !it.or_value);
    if is_of_inputs
        && field.entry().is_some_and(|it| it.shorthand.is_none())
        && node.text_at("input").is_some()
    {
        let message = format!("each entry of {path} needs a name, as in {{ near = {{ input = ... }} }}");
        problems.push(node.origin.problem(message).at_path(path));
        return Some(Node { data: Data::Table(BTreeMap::new()), ..node });
    }
    let before = problems.len();
    let origin = node.origin.clone();
    let data = match (field.holds, node.data) {
        (_, Data::Table(table)) if field.takes_fields() => record(table, &origin, field, path, problems),
        (Type::Record, plain) if field.or_value => plain,
        (Type::Record, plain) => {
            let table =
                field.shorthand.clone().map(|key| (key, Node { origin: origin.clone(), data: plain }));
            record(table.into_iter().collect(), &origin, field, path, problems)
        }
        (Type::Map, Data::Table(table)) => map(table, field, path, problems),
        (Type::List, Data::List(items)) => list(items, field, path, problems),
        (Type::Map, _) => Data::Table(BTreeMap::new()),
        (Type::List, Data::Table(_)) => Data::List(Vec::new()),
        (Type::List, one) => list(vec![Node { origin: origin.clone(), data: one }], field, path, problems),
        (_, leaf) => leaf,
    };
    name_the_path(&mut problems[before..], path);
    Some(Node { origin, data })
}

/// Gives a PATH to the problems that nothing further in has given one.
pub fn name_the_path(problems: &mut [Problem], path: &str) {
    for problem in problems.iter_mut().filter(|problem| problem.path.is_none() && !path.is_empty()) {
        problem.path = Some(path.into());
    }
}

fn fits(node: &Node, field: &Field) -> bool {
    // Lua cannot tell an empty list from an empty table.
    let is_empty =
        node.items().is_empty() && node.entries().next().is_none() && !matches!(node.data, Data::Leaf(_));
    let of_length = |length: usize| field.admits(length as f64);
    match (field.holds, &node.data) {
        (Type::Number | Type::Integer | Type::Value, Data::Leaf(Value::Number(number))) => {
            field.admits(*number)
        }
        (Type::Data, _) | (Type::Text | Type::Value, Data::Leaf(Value::LargeId(_))) => true,
        (Type::Boolean | Type::Value, Data::Leaf(Value::Bool(_))) => true,
        (Type::Choice, Data::Leaf(Value::Text(text))) => field.options.contains(text),
        (Type::Text | Type::Value | Type::Name | Type::Input | Type::Path, Data::Leaf(Value::Text(_))) => {
            true
        }
        (Type::List, Data::List(items)) => of_length(items.len()),
        (Type::List, Data::Leaf(_)) => field.or_one,
        (Type::List, Data::Table(_)) => is_empty && of_length(0),
        (holds, Data::Table(_)) => holds == Type::Map || field.takes_fields(),
        (Type::Map, Data::List(_)) => is_empty,
        (Type::Record, Data::List(_)) => field.or_value || (is_empty && field.shorthand.is_none()),
        (Type::Record, Data::Leaf(_)) => field.or_value || field.shorthand.is_some(),
        _ => false,
    }
}

fn mismatch(node: &Node, field: &Field, path: &str) -> Problem {
    if let (Type::Choice, Some(text), true) = (field.holds, node.leaf().as_text(), field.options.len() > 4) {
        return node.origin.problem(format!(
            "{path}: {}",
            unknown(path.rsplit('.').next().unwrap_or(path), text, &field.options)
        ));
    }
    let is_only_out_of_range = field.holds == Type::Number && node.leaf().as_number().is_some();
    let expected = field.range().filter(|_| is_only_out_of_range).unwrap_or_else(|| field.expectation());
    node.origin.problem(format!("{path} is {}; expected {expected}", node.describe()))
}

fn list(items: Vec<Node>, field: &Field, path: &str, problems: &mut Vec<Problem>) -> Data {
    let conformed = (1..).zip(items).filter_map(|(position, item): (u32, _)| {
        conform(item, field.of.as_deref()?, &format!("{path}[{position}]"), problems)
    });
    Data::List(conformed.collect())
}

fn map(table: BTreeMap<String, Node>, field: &Field, path: &str, problems: &mut Vec<Problem>) -> Data {
    let conformed = table.into_iter().filter_map(|(key, item)| {
        let of = field.entry()?;
        // `name = false` is how a Method that extends another, or a preset, takes an entry away.
        if item.leaf().as_bool() == Some(false) && of.false_removes() {
            return None;
        }
        if key.is_empty() || key.len() > limits::NAME_BYTES / 4 || (key.contains('.') && !field.dotted) {
            let message = format!("{key:?} cannot be a name in {path}; a name is short and has no dot");
            problems.push(item.origin.problem(message));
            return None;
        }
        // A broken entry keeps its name, so that everything which refers to it is not reported too.
        let stand_in = Node { origin: item.origin.clone(), data: Data::Table(BTreeMap::new()) };
        let item = conform(item, of, &join(path, &key), problems).unwrap_or(stand_in);
        Some((key, item))
    });
    Data::Table(conformed.collect())
}

fn record(
    mut given: BTreeMap<String, Node>,
    origin: &Origin,
    field: &Field,
    path: &str,
    problems: &mut Vec<Problem>,
) -> Data {
    let mut table = BTreeMap::new();
    for (key, declared) in &field.fields {
        let path = join(path, key);
        let left_out = Origin { layer: Layer::Default, ..origin.clone() };
        let item = match given.remove(key) {
            Some(item) if declared.optional && declared.false_removes() && item.leaf() == &false.into() => {
                continue;
            }
            Some(item) if !matches!(item.data, Data::Leaf(Value::Nil)) => item,
            _ if declared.is_required() => {
                problems
                    .push(origin.problem(format!("{path} is missing; expected {}", declared.expectation())));
                continue;
            }
            _ if declared.optional => continue,
            _ if declared.default.is_nil() => Node { origin: left_out, data: Data::Table(BTreeMap::new()) },
            _ => Node::new(&declared.default, &left_out),
        };
        table.extend(conform(item, declared, &path, problems).map(|item| (key.clone(), item)));
    }
    for (key, item) in given {
        problems.push(item.origin.problem(unknown("field", &key, field.fields.keys())));
    }
    contradictions(&table, field, path, problems);
    Data::Table(table)
}

/// Whether a number and its sibling go together.
type Rule = fn(f64, f64) -> bool;

/// Reports siblings that cannot both be right, at whichever was set later.
fn contradictions(table: &BTreeMap<String, Node>, field: &Field, path: &str, problems: &mut Vec<Problem>) {
    for (key, declared) in &field.fields {
        let rules: [(_, Rule, _); 2] = [
            (&declared.at_least, |own, other| own >= other, "must be at least"),
            (&declared.differs_from, |own, other| own != other, "must differ from"),
        ];
        for (sibling, holds, wording) in rules {
            let Some(sibling) = sibling else { continue };
            let (Some(own), Some(other)) = (table.get(key), table.get(sibling)) else { continue };
            let (Some(a), Some(b)) = (own.leaf().as_number(), other.leaf().as_number()) else { continue };
            if !holds(a, b) && !(a + b).is_nan() {
                let later = if other.origin.layer > own.origin.layer { other } else { own };
                let (key, sibling) = (join(path, key), join(path, sibling));
                problems.push(
                    later.origin.problem(format!("{key} is {a}, but {wording} {sibling}, which is {b}")),
                );
            }
        }
    }
}
