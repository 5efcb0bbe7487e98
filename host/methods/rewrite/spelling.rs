//! Writes values as Lua, in the manner of the file that they go into.

use crate::Value;
use crate::methods::field::Field;

pub const WIDTH: usize = 120;
const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

pub struct Style {
    pub newline: &'static str,
    /// One level of indentation.
    pub step: String,
    quote: char,
}

impl Style {
    pub fn of(source: &str) -> Self {
        let code =
            || source.lines().filter_map(|line| line.split("--").next()).filter(|it| !it.trim().is_empty());
        let count = |quote| code().map(|line| line.matches(quote).count()).sum::<usize>();
        let step = code().map(indentation).find(|indent| !indent.is_empty());
        Self {
            newline: if source.contains("\r\n") { "\r\n" } else { "\n" },
            step: step.unwrap_or("  ").into(),
            quote: if count('\'') > count('"') { '\'' } else { '"' },
        }
    }

    /// `name = value`, or just the value. `indent` is that of the line on which it starts.
    pub fn entry(&self, name: Option<&str>, value: &Value, field: &Field, indent: &str) -> String {
        let (key, flat) = (self.key(name), self.flat(value, field));
        let parts = parts(value, field);
        if indent.len() + key.len() + flat.chars().count() < WIDTH || parts.is_empty() {
            return key + &flat;
        }
        let (inner, newline) = (format!("{indent}{}", self.step), self.newline);
        let line =
            |(name, item, field)| format!("{inner}{},{newline}", self.entry(name, item, field, &inner));
        format!("{key}{{{newline}{}{indent}}}", parts.into_iter().map(line).collect::<String>())
    }

    fn flat(&self, value: &Value, field: &Field) -> String {
        match value {
            Value::Nil => "nil".into(),
            Value::Text(text) => self.quoted(text),
            Value::List(items) if field.or_one && items.len() == 1 => self.flat(&items[0], field),
            Value::List(_) | Value::Table(_) => {
                let part = |(name, item, field)| self.key(name) + &self.flat(item, field);
                let parts: Vec<_> = parts(value, field).into_iter().map(part).collect();
                if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
            }
            other => other.to_string(),
        }
    }

    pub(super) fn key(&self, name: Option<&str>) -> String {
        let Some(name) = name else { return String::new() };
        let is_plain = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && !KEYWORDS.contains(&name);
        if is_plain { format!("{name} = ") } else { format!("[{}] = ", self.quoted(name)) }
    }

    pub(super) fn quoted(&self, text: &str) -> String {
        let escape = |letter: char| match letter {
            '\n' => "\\n".into(),
            _ if letter == '\\' || letter == self.quote => format!("\\{letter}"),
            _ if letter.is_ascii_control() => format!("\\{:03}", u32::from(letter)),
            _ => letter.to_string(),
        };
        format!("{0}{1}{0}", self.quote, text.chars().map(escape).collect::<String>())
    }
}

/// What is in a table, in the order of its declarations.
fn parts<'a>(value: &'a Value, field: &'a Field) -> Vec<(Option<&'a str>, &'a Value, &'a Field)> {
    let items = value.items().iter().map(|item| (None, item, field.of.as_deref().unwrap_or(field)));
    let entries = value.entries().map(|(name, item)| (Some(name), item, field.child(name).unwrap_or(field)));
    let mut parts: Vec<_> = items.chain(entries).collect();
    parts.sort_by_key(|(.., field)| field.order);
    parts
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
