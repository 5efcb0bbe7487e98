//! Gives a node or a plan another name, in each text that refers to it. An Act of the same name is left alone.

use std::collections::BTreeMap;
use std::ops::Range;

use super::changes::Key;
use super::outline::{Form, Outline, Written};
use super::spelling::Style;
use super::{Rewrite, Shared};
use crate::methods::field::{Field, Names, Type};
use crate::{Problem, Value, Values};

pub struct Renaming<'a> {
    /// The PATH of the map that it is in, such as `plan.nodes`.
    pub map: &'a str,
    pub names: Names,
    pub old: &'a str,
    pub new: &'a str,
    /// The fields of a whole mind.
    pub field: &'a Field,
}

/// A key, or a text value, and the table that it is in.
struct Word<'a> {
    path: &'a [String],
    text: &'a str,
    is_key: bool,
    /// The text under a key: of the key's own table, or of the one that the value is in.
    near: &'a dyn Fn(&str) -> Option<String>,
}

impl Renaming<'_> {
    /// What a PATH becomes, if it leads through the old name.
    pub fn path(&self, path: &str) -> Option<String> {
        let keys: Vec<_> = path.split('.').map(String::from).collect();
        let is_it = |&at: &usize| keys[at] == self.old && self.has_it_as_a_key(&keys[..at]);
        let at = (1..keys.len()).find(is_it)?;
        Some([&keys[..at], &[self.new.into()], &keys[at + 1..]].concat().join("."))
    }

    fn has_it_as_a_key(&self, table: &[String]) -> bool {
        table.join(".") == self.map || self.field_at(table).is_some_and(|it| it.keys == Some(self.names))
    }

    /// A list's positions are not among the keys.
    fn field_at(&self, path: &[String]) -> Option<&Field> {
        fn item(field: &Field) -> &Field {
            field.of.as_deref().filter(|_| field.holds == Type::List).map_or(field, item)
        }
        path.iter().try_fold(self.field, |field, key| field.child(key).map(item))
    }

    fn in_a_method(&self, Word { path, text, is_key, near }: &Word<'_>) -> Option<String> {
        let is_old = *text == self.old;
        if *is_key {
            let is_stimulus =
                self.names == Names::Nodes && path.join(".") == "plan.stimuli" && near("node").is_none();
            return (is_old && (is_stimulus || self.has_it_as_a_key(path))).then(|| self.new.into());
        }
        let field = self.field_at(path)?;
        let field = field.shorthand.as_ref().and_then(|key| field.fields.get(key)).unwrap_or(field);
        let of_a_state = |input: &str| {
            input.strip_prefix("state.").filter(|_| self.names == Names::Nodes).map(String::from)
        };
        match field.holds {
            Type::Name if is_old && field.from == Some(self.names) => Some(self.new.into()),
            Type::Path => self.path(text),
            Type::Input => {
                let rest = of_a_state(text)?.strip_prefix(self.old)?.to_owned();
                (rest.is_empty() || rest.starts_with('.')).then(|| format!("state.{}{rest}", self.new))
            }
            Type::Value if is_old => of_a_state(&near("input")?).map(|_| self.new.into()),
            _ => None,
        }
    }

    /// A mindset's rows have no declarations, so this goes by what they are called.
    fn in_a_scenario(&self, Word { path, text, is_key, .. }: &Word<'_>) -> Option<String> {
        const NAMING: [&str; 9] =
            ["plan", "plan.name", "node", "state", "from", "owner", "asker", "value", "choice"];
        let is_named = !is_key && path.last().is_some_and(|key| NAMING.contains(&key.as_str()));
        match text.strip_prefix(self.old) {
            Some(rest) if is_named && (rest.is_empty() || rest.starts_with('.')) => {
                Some(format!("{}{rest}", self.new))
            }
            _ => self.path(text),
        }
    }

    /// A Method file's new text. A file that cannot be followed stays as it is.
    pub fn method(&self, method: &str, source: &str) -> String {
        mend(source, vec![method.into()], &|word| self.in_a_method(word))
    }

    /// A PlanMethod's text, with the new name as its `root`.
    pub fn as_the_root(&self, file: &str, source: &str) -> Result<String, Problem> {
        let [old, new] = &[self.old, self.new].map(|name| Value::from_iter([("root", name)]));
        let field = &self.field.fields["plan"];
        Rewrite { file, method: "plan", field, old, new, inherited: &Value::Nil, shared: Shared::Copy }
            .apply(source)
    }

    pub fn scenario(&self, source: &str) -> String {
        mend(source, Vec::new(), &|word| self.in_a_scenario(word))
    }

    /// A preset's values.
    pub fn values(&self, values: &Values) -> Values {
        let mended = values.iter().map(|(path, value)| {
            let keys: Vec<_> = path.split('.').map(String::from).collect();
            (self.path(path).unwrap_or_else(|| path.clone()), self.value(value, &keys, &Value::Nil))
        });
        mended.collect()
    }

    fn value(&self, value: &Value, path: &[String], table: &Value) -> Value {
        let mend = |text, is_key, near: &Value| {
            let near = &|key: &str| near[key].as_text().map(String::from);
            self.in_a_method(&Word { path, text, is_key, near }).unwrap_or_else(|| text.into())
        };
        match value {
            Value::Text(text) => mend(text, false, table).into(),
            Value::List(items) => Value::List(items.iter().map(|it| self.value(it, path, table)).collect()),
            Value::Table(entries) => Value::Table(
                (entries.iter())
                    .map(|(key, it)| {
                        (
                            mend(key, true, it),
                            self.value(it, &[path, std::slice::from_ref(key)].concat(), value),
                        )
                    })
                    .collect(),
            ),
            plain => plain.clone(),
        }
    }
}

struct Walk<'a> {
    source: &'a str,
    outline: &'a Outline,
    style: Style,
    mend: &'a dyn Fn(&Word<'_>) -> Option<String>,
    /// By where each starts, since a local may be come upon twice.
    splices: BTreeMap<usize, (Range<usize>, String)>,
}

fn mend(source: &str, mut path: Vec<String>, mend: &dyn Fn(&Word<'_>) -> Option<String>) -> String {
    let Some(outline) = &Outline::read(source) else { return source.into() };
    let mut walk = Walk { source, outline, style: Style::of(source), mend, splices: BTreeMap::new() };
    walk.visit(&outline.returned, &mut path, &outline.returned);
    let mut mended = source.to_owned();
    for (span, text) in walk.splices.into_values().rev() {
        mended.replace_range(span, &text);
    }
    mended
}

impl<'a> Walk<'a> {
    fn followed(&self, mut at: &'a Written) -> &'a Written {
        while let Form::Reference(names) = &at.form
            && let Some(value) = self.outline.find(names, at.span.start)
        {
            at = value;
        }
        at
    }

    fn text(&self, at: &'a Written) -> Option<String> {
        let inside = self.source[self.followed(at).span.clone()].strip_prefix(['"', '\''])?;
        inside.strip_suffix(['"', '\'']).map(String::from)
    }

    fn mended(&self, path: &[String], text: &str, is_key: bool, table: &'a Written) -> Option<String> {
        let near = &|key: &str| {
            let Form::Table(entries) = &self.followed(table).form else { return None };
            self.text(&entries.iter().find(|it| it.key == Some(Key::Name(key.into())))?.value)
        };
        (self.mend)(&Word { path, text, is_key, near })
    }

    fn visit(&mut self, at: &'a Written, path: &mut Vec<String>, table: &'a Written) {
        let at = self.followed(at);
        let Form::Table(entries) = &at.form else {
            if let Some(new) = self.text(at).and_then(|text| self.mended(path, &text, false, table)) {
                self.splices.insert(at.span.start, (at.span.clone(), self.style.quoted(&new)));
            }
            return;
        };
        for entry in entries {
            let Some(Key::Name(key)) = &entry.key else {
                self.visit(&entry.value, path, table);
                continue;
            };
            if let Some(new) = self.mended(path, key, true, &entry.value) {
                self.splices
                    .insert(entry.start, (entry.start..entry.value.span.start, self.style.key(Some(&new))));
            }
            path.push(key.clone());
            self.visit(&entry.value, path, at);
            path.pop();
        }
    }
}
