//! Writes the arithmetic that a Method describes as Luau source.
//!
//! Only the mould is written in. Every number is read from the block, so a slider, a lesson or a tuning run
//! needs no new code. Curves and derived inputs stay in their scripts, and are called.

use std::fmt::Write;

use super::points::Columns;
use crate::Value;
use crate::agent::exchange;
use crate::methods::field::Compiled;
use crate::methods::mould::Mould;
use crate::methods::node::{Data, Node, join};
use crate::methods::own_texts::is_blank;

/// Luau reads a local far more quickly than an upvalue, and knows a typed one's checks to hold.
pub(super) const LOCALS: &str = "local cells: buffer, numbers: buffer = cells, numbers";

macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        // Writing to a string cannot fail.
        let _ = writeln!($out, $($format)*);
    }};
}
pub(super) use emit;

/// Text as a Luau string, with nothing in it that could end the string.
pub fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// A plain value as a Luau expression.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Number(number) if number.is_infinite() => format!("({} / 0)", number.signum()),
        Value::Text(text) => quoted(&Value::spell_text(text)),
        Value::LargeId(id) => quoted(&Value::spell_large_id(*id)),
        other => format!("({other})").replace('[', "{").replace(']', "}"),
    }
}

pub struct Compiler<'a> {
    pub mould: &'a Mould,
    /// The curves that bend anything.
    pub bends: &'a [String],
    /// Only within a loop over a query's points.
    pub columns: Option<Columns>,
}

impl<'a> Compiler<'a> {
    /// A function expression. `data` is the map as scripts would see it, and must be in scope.
    /// `path` is absent within a list, where numbers are constants.
    pub fn function(&self, compiled: Compiled, map: &'a Node, path: Option<&str>) -> String {
        let entries = entries(map, path);
        match compiled {
            Compiled::Conditions => self.conditions(&entries),
            Compiled::Tests => self.tests(&entries),
            Compiled::Considerations => self.for_one(&entries),
            Compiled::Arguments => self.arguments(&entries),
        }
    }

    pub(super) fn number(&self, entry: &Entry<'_>, key: &str) -> String {
        entry.child(key).map_or("0".into(), |number| self.plain(&number))
    }

    /// An expression for a value that is written out.
    pub(super) fn plain(&self, entry: &Entry<'_>) -> String {
        let index = entry.path.as_ref().and_then(|path| self.mould.numbers.get_index_of(path));
        match (index, &entry.node.data) {
            (Some(index), _) => format!("buffer.readf64(numbers, {})", index * 8),
            (_, Data::Leaf(value)) if !value.as_text().is_some_and(is_blank) => literal(value),
            _ => entry.data.clone(),
        }
    }

    /// The statements that fill the agent's state tables from the exchange, and those that write them back.
    /// The third part clears the references to a forgotten `memory`, and the fourth gives each field its first value.
    pub fn state(&self, declared_in: impl Fn(&str) -> String) -> [String; 4] {
        let [mut unpack, mut pack, mut release, mut reset] = <[String; 4]>::default();
        for (group, at) in [("plan", exchange::PLAN * 8), ("act", exchange::ACT * 8)] {
            emit!(unpack, "{group}.name = things[buffer.readu32(cells, {at})] or read_name({at})");
        }
        for (index, (name, start)) in self.mould.layout.state.iter().enumerate() {
            let (group, key) = name.as_str().split_once('.').unwrap_or_default();
            let place = format!("{group}[{}]", quoted(key));
            let at = (exchange::STATE + index) * 8;
            let blame = quoted(&format!("{}: agent.{}", declared_in(name.as_str()), name.as_str()));
            emit!(reset, "{place} = {}", literal(&start.value()));
            if start.code().is_none() {
                emit!(unpack, "{place} = buffer.readf64(cells, {at})");
                emit!(
                    pack,
                    "x = {place}\nif type(x) == \"number\" then buffer.writef64(cells, {at}, x) else misfit({blame}, x) end"
                );
            } else {
                emit!(unpack, "local was{index} = things[buffer.readu32(cells, {at})]");
                emit!(
                    unpack,
                    "if was{index} == nil then was{index} = read_name({at}) end\n{place} = was{index}"
                );
                emit!(
                    pack,
                    "x = {place}\nif not rawequal(x, was{index}) then write_name({at}, x, {blame}) end"
                );
                emit!(release, "if {place} == memory then {place} = false end");
            }
        }
        [unpack, pack, release, reset]
    }
}

/// A part of what is being compiled.
pub(super) struct Entry<'a> {
    pub key: &'a str,
    /// An expression for its table or its value.
    pub data: String,
    pub node: &'a Node,
    path: Option<String>,
}

impl<'a> Entry<'a> {
    pub fn child(&self, key: &'a str) -> Option<Self> {
        let path = self.path.as_deref().map(|path| join(path, key));
        Some(Self { key, data: format!("{}[{}]", self.data, quoted(key)), node: self.node.child(key)?, path })
    }

    /// The entries of a map.
    pub fn entries(&self) -> Vec<Self> {
        // By place, since `name` and `index` are also the keys under which scripts find those of a map's entry.
        let entry = |(place, (key, node)): (u32, _)| {
            let path = self.path.as_deref().map(|path| join(path, key));
            Self { key, data: format!("{}[{place}]", self.data), node, path }
        };
        (1..).zip(self.node.entries()).map(entry).collect()
    }
}

pub(super) fn entries<'a>(map: &'a Node, path: Option<&str>) -> Vec<Entry<'a>> {
    Entry { key: "", data: "data".into(), node: map, path: path.map(String::from) }.entries()
}
