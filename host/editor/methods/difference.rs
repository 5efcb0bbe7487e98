//! Between a whole mind as a tree, and the values by PATH that make it from another.

use std::collections::BTreeSet;

use crate::methods::field::{Field, Type};
use crate::methods::node::join;
use crate::methods::rewrite::lean;
use crate::{Error, Result, Value, Values};

pub fn at<'a>(tree: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(tree, |tree, key| &tree[key])
}

/// The values that turn one checked tree into another. What is to go is [`Value::Nil`].
pub fn difference(old: &Value, new: &Value, field: &Field) -> Values {
    fn walk(old: &Value, new: &Value, field: &Field, path: String, found: &mut Values) {
        let keys: BTreeSet<_> = old.entries().chain(new.entries()).map(|(key, _)| key).collect();
        // An override cannot add a plain entry to a map, nor remove what may itself be `false`.
        let needs_all = |key: &&str| match (&old[key], &new[key]) {
            (_, Value::Nil) => field.child(key).is_some_and(|child| !child.false_removes()),
            (Value::Nil, added) => field.holds == Type::Map && !matches!(added, Value::Table(_)),
            _ => false,
        };
        match (old, new) {
            _ if old == new => {}
            (Value::Table(_), Value::Table(_)) if !path.contains('.') || !keys.iter().any(needs_all) => {
                for key in keys {
                    walk(&old[key], &new[key], field.child(key).unwrap_or(field), join(&path, key), found);
                }
            }
            _ => drop(found.insert(path, lean(new, field))),
        }
    }
    let mut found = Values::new();
    walk(old, new, field, String::new(), &mut found);
    found
}

/// The values in which what is asked for at a PATH differs from what is there. Nothing else has been asked for.
pub fn asked(old: &Value, new: &Value, path: &str, found: &mut Values) {
    match (old, new) {
        _ if old == new => {}
        (Value::Table(_), Value::Table(_)) => {
            for key in old.entries().chain(new.entries()).map(|(key, _)| key).collect::<BTreeSet<_>>() {
                asked(&old[key], &new[key], &join(path, key), found);
            }
        }
        _ => drop(found.insert(path.into(), new.clone())),
    }
}

/// As an override has them, where it is `false` that takes something away.
pub fn as_overrides(values: Values) -> Values {
    values
        .into_iter()
        .map(|(path, value)| (path, if value.is_nil() { false.into() } else { value }))
        .collect()
}

/// [`Value::Nil`] takes away what is there.
pub fn put(tree: &mut Value, path: &str, value: Value) -> Result<()> {
    let (parent, key) = path.rsplit_once('.').unwrap_or_default();
    let table = parent.split('.').try_fold(tree, |tree, key| match tree {
        Value::Table(table) => table.get_mut(key),
        _ => None,
    });
    match (table, value) {
        (Some(Value::Table(table)), Value::Nil) => drop(table.remove(key)),
        (Some(Value::Table(table)), value) => drop(table.insert(key.into(), value)),
        (_, Value::Nil) => {}
        _ => return Err(Error::refused(format!("{path:.200}: this mind's files have no `{parent:.200}`"))),
    }
    Ok(())
}

/// Drops the list items that name a number which is not in `mind`, such as the tunable weight of a plan that has
/// just been removed. Says whether the value itself names one.
pub fn prune(value: &mut Value, field: &Field, mind: &Value) -> bool {
    match value {
        Value::Text(path) => field.holds == Type::Path && at(mind, path).is_nil(),
        Value::List(items) => {
            items.retain_mut(|item| !field.of.as_ref().is_some_and(|of| prune(item, of, mind)));
            false
        }
        Value::Table(table) => table.iter_mut().fold(false, |dangles, (key, item)| {
            dangles | field.child(key).is_some_and(|child| prune(item, child, mind))
        }),
        _ => false,
    }
}
