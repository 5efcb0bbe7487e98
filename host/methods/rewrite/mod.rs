//! Changes the text of a Method file so that it gives other values. Comments and layout stay as they are.
//!
//! Nothing here is trusted: whoever writes the text first checks that it gives what was wanted.

mod changes;
mod outline;
#[cfg(feature = "editor")]
mod rename;
mod spelling;
mod splice;

use changes::{Action, Change, Key, descend};
pub use changes::{changes, lean, path_of};
use outline::{Form, Outline, Written};
#[cfg(feature = "editor")]
pub use rename::Renaming;
pub use spelling::Style;
use splice::{Splice, Table, indent_at};

use super::field::Field;
use crate::{Problem, Value};

/// What to do about a value that is in a local which is used more than once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shared {
    /// Right only when every use is to change alike.
    ChangeTheLocal,
    /// The use that changes gets a copy of its own.
    Copy,
}

/// One Method of one mind. `old` and `new` have been checked, and so have their defaults in them.
pub struct Rewrite<'a> {
    pub file: &'a str,
    pub method: &'a str,
    pub field: &'a Field,
    pub old: &'a Value,
    pub new: &'a Value,
    /// The Method that the file extends, if any.
    pub inherited: &'a Value,
    pub shared: Shared,
}

enum Progress {
    /// The change is made, and so is every other under this many of its keys.
    Made(Splice, Option<usize>),
    /// A local has been copied, and the change is still to be made.
    Copied(Splice),
}

impl Rewrite<'_> {
    pub fn apply(&self, source: &str) -> Result<String, Problem> {
        let (style, mut source) = (Style::of(source), source.to_owned());
        let mut settled: Option<Vec<Key>> = None;
        for change in changes(self.old, self.new).into_iter().map(|change| self.widened(change)) {
            if settled.as_ref().is_some_and(|keys| change.keys.starts_with(keys)) {
                continue;
            }
            loop {
                match self.advance(&source, &style, &change)? {
                    Progress::Copied((span, text)) => source.replace_range(span, &text),
                    Progress::Made((span, text), depth) => {
                        source.replace_range(span, &text);
                        settled = depth.map(|depth| change.keys[..depth].to_vec());
                        break;
                    }
                }
            }
        }
        Ok(source)
    }

    /// Follows a change's keys through the text for as far as they are written.
    fn advance(&self, source: &str, style: &Style, change: &Change) -> Result<Progress, Problem> {
        let keys = &change.keys[..];
        let unreadable =
            || Problem::at(self.file, 1, "this file does not end in a `return` that can be rewritten");
        let outline = Outline::read(source).ok_or_else(unreadable)?;
        let computed = |at: &Written| {
            let code = source[at.span.clone()].lines().next().unwrap_or_default();
            let message = format!(
                "{} is computed by `{code:.60}`, and only plain values are rewritten; change it in the file",
                path_of(self.method, keys)
            );
            Problem::at(self.file, source[..at.span.start].matches('\n').count() as u32 + 1, message)
        };
        // `alias` is what the table in hand is called in statements such as `plan.noise = 0.1`.
        let (mut at, mut alias, mut depth) = (&outline.returned, (Vec::new(), 0), 0);
        loop {
            let (used, mut is_shared) = (at, false);
            while let Form::Reference(names) = &at.form {
                is_shared |= outline.is_shared(&names[0]);
                alias = (names.clone(), at.span.start);
                at = outline.find(names, at.span.start).ok_or_else(|| computed(at))?;
            }
            let indent = indent_at(source, used.span.start);
            if is_shared && depth > 0 && self.shared == Shared::Copy && !matches!(at.form, Form::Computed) {
                let copy = source[at.span.clone()].replace('\n', &format!("\n{indent}"));
                return Ok(Progress::Copied((used.span.clone(), copy)));
            }
            let (entries, key) = match (&at.form, keys.get(depth)) {
                (Form::Computed, _) => return Err(computed(at)),
                (Form::Table(entries), Some(key)) => (entries, key),
                // The value itself, or a shorthand that has to be spelled out.
                _ => {
                    let (value, field) = descend(self.new, self.field, &keys[..depth]);
                    let text =
                        style.entry(None, &lean(value, field), field, indent_at(source, at.span.start));
                    return Ok(Progress::Made((at.span.clone(), text), Some(depth)));
                }
            };

            let table = Table { source, span: at.span.clone(), entries };
            let index = entries.iter().position(|entry| entry.key.as_ref() == Some(key));
            let assigned = match key {
                Key::Name(name) if !alias.0.is_empty() => {
                    alias.0.push(name.clone());
                    outline.find(&alias.0, alias.1).filter(|value| value.span.start >= at.span.end)
                }
                _ => None,
            };
            depth += 1;
            let action = if depth == keys.len() { change.action } else { Action::Set };
            let splice = match (action, assigned.or(index.map(|index| &entries[index].value)), index) {
                (Action::Set, Some(value), _) => {
                    at = value;
                    continue;
                }
                (Action::Remove, Some(value), _) if self.is_inherited(keys) => {
                    (value.span.clone(), "false".into())
                }
                (Action::Remove, Some(value), _) if assigned.is_some() => (value.span.clone(), "nil".into()),
                (Action::Remove, _, Some(index)) => table.remove(index),
                (Action::Move(from), _, Some(index)) if from < entries.len() => {
                    table.bring_ahead(from, index)
                }
                _ => return Ok(self.add(&table, style, change, depth)),
            };
            return Ok(Progress::Made(splice, matches!(key, Key::Name(_)).then_some(depth)));
        }
    }

    /// A list that loses all of its items goes itself, where leaving it out means the same.
    fn widened(&self, change: Change) -> Change {
        let [outer @ .., Key::Name(_), Key::Position(_)] = &change.keys[..] else { return change };
        let keys = &change.keys[..=outer.len()];
        let (list, field) = descend(self.new, self.field, keys);
        let is_in_record = descend(self.new, self.field, outer).1.entry().is_none();
        let starts_empty =
            is_in_record && !field.optional && field.default.is_nil() && !self.is_inherited(keys);
        if starts_empty && list.items().is_empty() {
            Change { keys: keys.to_vec(), action: Action::Remove }
        } else {
            change
        }
    }

    /// Whether leaving it out would bring back the parent's. Lists are not merged, so nothing in one is.
    fn is_inherited(&self, keys: &[Key]) -> bool {
        keys.iter().all(|key| matches!(key, Key::Name(_)))
            && !descend(self.inherited, self.field, keys).0.is_nil()
    }

    /// Adds the change's key at this depth to a table that lacks it, with what is under it.
    fn add(&self, table: &Table<'_>, style: &Style, change: &Change, depth: usize) -> Progress {
        let keys = &change.keys[..];
        let names =
            keys[depth..].iter().map_while(|key| if let Key::Name(name) = key { Some(name) } else { None });
        let names: Vec<_> = names.collect();
        let (inner, declared) = descend(self.new, self.field, &keys[..depth + names.len()]);
        let inner = if inner.is_nil() { false.into() } else { lean(inner, declared) };
        let value = names.iter().rev().fold(inner, |value, name| [(*name, value)].into_iter().collect());

        let (_, parent) = descend(self.new, self.field, &keys[..depth - 1]);
        let (_, field) = descend(self.new, self.field, &keys[..depth]);
        let (name, after) = match &keys[depth - 1] {
            Key::Position(position) => (None, *position),
            Key::Name(name) => {
                let earlier = (1..).zip(table.entries).filter_map(|(after, entry)| {
                    let Some(Key::Name(sibling)) = &entry.key else { return None };
                    Some((parent.fields.get(sibling)?.order, after)).filter(|(order, _)| *order < field.order)
                });
                (Some(name.as_str()), earlier.max().map_or(table.entries.len(), |(_, after)| after))
            }
        };
        let after = after.min(table.entries.len());
        let splice = table.insert(after, style, |indent| style.entry(name, &value, field, indent));
        Progress::Made(splice, name.map(|_| depth + names.len()))
    }
}
