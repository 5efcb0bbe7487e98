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
            let (mut old, mut new) = (&before[..], &after[..]);
            while !(old.is_empty() && new.is_empty()) {
                let keys = under(Key::Position(after.len() - new.len()));
                if old.len() > new.len() && !new.contains(&old[0]) || new.is_empty() {
                    found.push(Change { keys, action: Action::Remove });
                    old = &old[1..];
                } else if new.len() > old.len() && !old.contains(&new[0]) || old.is_empty() {
                    found.push(Change { keys, action: Action::Insert });
                    new = &new[1..];
                } else {
                    compare(&old[0], &new[0], keys, found);
                    (old, new) = (&old[1..], &new[1..]);
                }
            }
        }
        (_, Value::Nil) => found.push(Change { keys, action: Action::Remove }),
        _ => found.push(Change { keys, action: Action::Set }),
    }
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
