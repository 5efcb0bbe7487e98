//! The smallest steps from one checked Method to another.

use std::collections::BTreeSet;

use crate::Value;
use crate::methods::field::{Field, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(String),
    /// From 0.
    Position(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Set,
    Remove,
    /// Into a list, ahead of what is at that position.
    Insert,
    /// The item that is at this later position comes ahead of it.
    Move(usize),
}

/// A position is the one that an item has once the changes before this one are made.
#[derive(Debug)]
pub struct Change {
    pub keys: Vec<Key>,
    pub action: Action,
}

pub fn changes(old: &Value, new: &Value) -> Vec<Change> {
    let mut found = Vec::new();
    compare(old, new, Vec::new(), &mut found);
    found
}

fn compare(old: &Value, new: &Value, keys: Vec<Key>, found: &mut Vec<Change>) {
    let under = |key| [&keys[..], &[key]].concat();
    match (old, new) {
        _ if old == new => {}
        (Value::Table(before), Value::Table(after)) => {
            for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
                compare(&old[name], &new[name], under(Key::Name(name.clone())), found);
            }
        }
        // Item by item, so that the comments between the items stay with the right ones.
        (Value::List(before), Value::List(after)) => {
            let sources = sources(before, after);
            let mut held: Vec<_> = (0..before.len()).map(Some).collect();
            for gone in (0..before.len()).rev().filter(|&it| !sources.contains(&Some(it))) {
                found.push(Change { keys: under(Key::Position(gone)), action: Action::Remove });
                held.remove(gone);
            }
            for (place, &source) in sources.iter().enumerate() {
                let keys = under(Key::Position(place));
                let Some((old, now)) = source.zip(held.iter().position(|&it| it == source)) else {
                    found.push(Change { keys, action: Action::Insert });
                    held.insert(place, None);
                    continue;
                };
                if now != place {
                    found.push(Change { keys: keys.clone(), action: Action::Move(now) });
                    held[place..=now].rotate_right(1);
                }
                compare(&before[old], &after[place], keys, found);
            }
        }
        (_, Value::Nil) => found.push(Change { keys, action: Action::Remove }),
        _ => found.push(Change { keys, action: Action::Set }),
    }
}

/// For each item of a new list, which of the old it is: one that is the same, or else the likest that is left.
fn sources(before: &[Value], after: &[Value]) -> Vec<Option<usize>> {
    const MOST_MATCHED: usize = 256;
    let is_position = before.len() == after.len() && before.iter().all(|it| it.as_number().is_some());
    if is_position || before.len().max(after.len()) > MOST_MATCHED {
        return (0..after.len()).map(|place| (place < before.len()).then_some(place)).collect();
    }
    let unlikeness = |(new, old): (usize, usize)| {
        let (a, b) = (&after[new], &before[old]);
        let keys: BTreeSet<_> = a.entries().chain(b.entries()).map(|(key, _)| key).collect();
        (a != b, keys.into_iter().filter(|key| a[*key] != b[*key]).count(), new.abs_diff(old))
    };
    let mut pairs: Vec<_> =
        (0..after.len()).flat_map(|new| (0..before.len()).map(move |old| (new, old))).collect();
    pairs.sort_by_cached_key(|&pair| unlikeness(pair));
    let mut sources = vec![None; after.len()];
    for (new, old) in pairs {
        if sources[new].is_none() && !sources.contains(&Some(old)) {
            sources[new] = Some(old);
        }
    }
    sources
}

/// The value under some keys, and its declaration.
pub fn descend<'a>(value: &'a Value, field: &'a Field, keys: &[Key]) -> (&'a Value, &'a Field) {
    keys.iter().fold((value, field), |(value, field), key| match key {
        Key::Name(name) => (&value[name], field.child(name).unwrap_or(field)),
        Key::Position(at) => {
            (value.items().get(*at).unwrap_or(&Value::Nil), field.of.as_deref().unwrap_or(field))
        }
    })
}

/// A checked value as a designer would write it: without its defaults.
pub fn lean(value: &Value, field: &Field) -> Value {
    match value {
        Value::List(items) => items
            .iter()
            .map(|item| lean(item, field.of.as_deref().unwrap_or(field)))
            .collect::<Vec<_>>()
            .into(),
        Value::Table(table) => {
            let kept = table.iter().filter_map(|(name, item)| {
                let declared = field.child(name)?;
                let item = lean(item, declared);
                let is_empty = item == Value::List(Vec::new()) || item == Value::Table(<_>::default());
                let is_default = if declared.default.is_nil() { is_empty } else { item == declared.default };
                (field.holds == Type::Map || declared.optional || !is_default).then_some((name, item))
            });
            kept.collect()
        }
        plain => plain.clone(),
    }
}

/// As in a message: `plan.expect[2].act`.
pub fn path_of(method: &str, keys: &[Key]) -> String {
    keys.iter().fold(method.into(), |path, key| match key {
        Key::Name(name) => format!("{path}.{name}"),
        Key::Position(at) => format!("{path}[{}]", at + 1),
    })
}
