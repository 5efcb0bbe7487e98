//! Cuts plain data down to the parts that matter, and rounds its numbers.

use std::ops::Range;

use crate::Value;

/// The keys from the root to a part. A list's items go by their positions, as text.
pub type Path = Vec<String>;

pub struct Shrinker<'a> {
    /// Whether data still does what the whole did.
    pub holds: &'a mut dyn FnMut(&Value) -> bool,
    /// Whether the part at the end of a path stays although it makes no difference.
    pub is_kept: &'a dyn Fn(&Value, &[String]) -> bool,
}

pub fn at<'a>(data: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(data, |part, key| {
        key.parse().ok().and_then(|nth: usize| part.items().get(nth)).unwrap_or(&part[key])
    })
}

fn at_mut<'a>(data: &'a mut Value, path: &[String]) -> Option<&'a mut Value> {
    path.iter().try_fold(data, |part, key| match part {
        Value::List(items) => items.get_mut(key.parse::<usize>().ok()?),
        Value::Table(table) => table.get_mut(key),
        _ => None,
    })
}

fn keys(part: &Value) -> Vec<String> {
    (0..part.items().len())
        .map(|nth| nth.to_string())
        .chain(part.entries().map(|(key, _)| key.into()))
        .collect()
}

impl Shrinker<'_> {
    /// Shrinks everything under `path`: whole parts first, and then what is in those that stay.
    pub fn shrink(&mut self, data: &mut Value, path: &mut Path) {
        if let Value::Number(number) = *at(data, path) {
            return self.round(data, path, number);
        }
        // A position is no good without one of its numbers.
        if at(data, path).as_pos().is_none() {
            let mut spare = keys(at(data, path));
            spare.retain(|key| !(self.is_kept)(data, &[&path[..], std::slice::from_ref(key)].concat()));
            self.cut(data, path, &spare, 0..spare.len());
        }
        for key in keys(at(data, path)) {
            path.push(key);
            self.shrink(data, path);
            path.pop();
        }
    }

    /// Tries without all of some keys, and then without each half. The later half goes first, so that positions in a
    /// list stay true, and so that a crowd which is sorted by distance goes in a few tries.
    fn cut(&mut self, data: &mut Value, path: &[String], keys: &[String], span: Range<usize>) {
        let doomed: std::collections::HashSet<_> = keys[span.clone()].iter().collect();
        let is_gone = span.is_empty()
            || self.attempt(data, path, |part| match part {
                Value::List(items) => {
                    let mut positions = 0_usize..;
                    items.retain(|_| positions.next().is_none_or(|nth| !doomed.contains(&nth.to_string())));
                }
                Value::Table(table) => table.retain(|key, _| !doomed.contains(key)),
                _ => {}
            });
        if !is_gone && span.len() > 1 {
            let middle = span.start.midpoint(span.end);
            self.cut(data, path, keys, middle..span.end);
            self.cut(data, path, keys, span.start..middle);
        }
    }

    fn round(&mut self, data: &mut Value, path: &[String], number: f64) {
        for scale in [1e2, 1e3, 1e4, 1e6, 1e9] {
            let round = (number * scale).round() / scale + 0.0;
            if round == number || !round.is_finite() || self.attempt(data, path, |part| *part = round.into())
            {
                break;
            }
        }
    }

    fn attempt(&mut self, data: &mut Value, path: &[String], change: impl FnOnce(&mut Value)) -> bool {
        let mut changed = data.clone();
        at_mut(&mut changed, path).map(change);
        (self.holds)(&changed).then(|| *data = changed).is_some()
    }
}

/// Whether two values are the same but for what rounding does.
pub fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.fract() != 0.0 || b.fract() != 0.0 => {
            (a - b).abs() <= 0.005 * a.abs().clamp(1.0, 4.0)
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
        }
        (Value::Table(a), Value::Table(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| are_alike(a, b))
        }
        _ => a == b,
    }
}
