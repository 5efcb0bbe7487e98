//! Lua values to plain data, and back.

use std::collections::BTreeMap;
use std::fmt;

use mlua::{IntoLua, Lua, Table};

use crate::{Value, limits};

/// The key under which `agent.data` keeps a vector, so that it does not come back as a list.
const VECTOR: &str = "$vector";
/// Bytes of text in one conversion. One long string can be in a table many times over.
const ALL_TEXT_BYTES: usize = 16 << 20;

/// What is allowed besides plain data.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Method,
    /// Functions, which become `true`.
    Declaration,
    /// Vectors, which stay vectors.
    AgentData,
    /// Vectors, and memories, which become what this gives for their index.
    Report(&'a dyn Fn(usize) -> Value),
    /// The same, but every number must be finite.
    Arguments(&'a dyn Fn(usize) -> Value),
}

/// Something that is not data, and the keys that lead to it.
#[derive(Debug)]
pub struct Flaw {
    pub keys: Vec<String>,
    what: String,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.keys.is_empty() { "the value".into() } else { self.keys.join(".") };
        write!(f, "{place:.300} {}", self.what)
    }
}

/// Whatever is flawed is left out of the value.
pub fn from_lua(value: &mlua::Value, purpose: Purpose<'_>) -> (Value, Vec<Flaw>) {
    let mut walk =
        Walk { purpose, flaws: Vec::new(), keys: Vec::new(), tables: Vec::new(), values: 0, bytes: 0 };
    let value = walk.value(value).unwrap_or_default();
    if walk.is_too_large() {
        let what = format!(
            "is too large; the limit is {} values and {} MB of text",
            limits::VALUES_IN_TABLE,
            ALL_TEXT_BYTES >> 20
        );
        return (Value::Nil, vec![Flaw { keys: Vec::new(), what }]);
    }
    if matches!(purpose, Purpose::Arguments(_) | Purpose::Report(_)) && value.bytes() > limits::MESSAGE_BYTES
    {
        let what = format!("is too large; the limit is {} KB", limits::MESSAGE_BYTES >> 10);
        return (Value::Nil, vec![Flaw { keys: Vec::new(), what }]);
    }
    walk.flaws.sort_by(|a, b| a.keys.cmp(&b.keys));
    (value, walk.flaws)
}

struct Walk<'a> {
    purpose: Purpose<'a>,
    flaws: Vec<Flaw>,
    keys: Vec<String>,
    /// The tables that we are inside.
    tables: Vec<*const std::ffi::c_void>,
    values: usize,
    bytes: usize,
}

impl Walk<'_> {
    fn is_too_large(&self) -> bool {
        self.values > limits::VALUES_IN_TABLE || self.bytes > ALL_TEXT_BYTES
    }

    fn flaw(&mut self, what: impl Into<String>) -> Option<Value> {
        if self.flaws.len() < 100 {
            self.flaws.push(Flaw { keys: self.keys.clone(), what: what.into() });
        }
        None
    }

    fn text(&mut self, text: &mlua::LuaString) -> String {
        let text = text.to_string_lossy();
        self.bytes += text.len();
        text
    }

    fn value(&mut self, value: &mlua::Value) -> Option<Value> {
        self.values += 1;
        match (value, self.purpose) {
            (mlua::Value::Nil, _) => Some(Value::Nil),
            (mlua::Value::Boolean(value), _) => Some(Value::Bool(*value)),
            (mlua::Value::Integer(number), _) => Some(Value::Number(*number as f64)),
            (mlua::Value::Number(number), _) if number.is_finite() => Some(Value::Number(*number)),
            (mlua::Value::Number(_), Purpose::Report(_)) => Some(Value::Nil),
            (mlua::Value::Number(number), _) => {
                self.flaw(format!("is {number}, which is not a finite number"))
            }
            (mlua::Value::String(text), _) if text.as_bytes().len() > limits::TEXT_BYTES => self
                .flaw(format!("is a text of more than {} KB, which is the limit", limits::TEXT_BYTES >> 10)),
            (mlua::Value::String(text), _) => Some(Value::of_script_text(&self.text(text))),
            (mlua::Value::Function(_), Purpose::Declaration) => Some(Value::Bool(true)),
            (mlua::Value::Vector(vector), purpose) => {
                match (Value::from([vector.x(), vector.y(), vector.z()]), purpose) {
                    (pos, _) if !pos.is_sound(1) => self.flaw("is a position that is not finite"),
                    (pos, Purpose::AgentData) => Some([(VECTOR, pos)].into_iter().collect()),
                    (pos, _) => Some(pos),
                }
            }
            (mlua::Value::Table(table), _) => self.table(table),
            (other, _) => self.flaw(format!("is a {}", other.type_name())),
        }
    }

    fn table(&mut self, table: &Table) -> Option<Value> {
        if table.has_metatable() {
            return match (table.raw_get::<Option<usize>>("_index").ok().flatten(), self.purpose) {
                (Some(index), Purpose::Report(memory) | Purpose::Arguments(memory)) => Some(memory(index)),
                (Some(_), Purpose::AgentData) => self.flaw("is a memory; keep its `id` instead"),
                _ => self.flaw("has a metatable"),
            };
        }
        if self.tables.contains(&table.to_pointer()) {
            return self.flaw("contains itself");
        }
        if self.tables.len() >= limits::NESTING {
            return self.flaw(format!("is nested more than {} deep", limits::NESTING));
        }

        self.tables.push(table.to_pointer());
        let mut named = BTreeMap::new();
        let mut numbered = BTreeMap::new();
        let mut last = (0, 0);
        let mut odd_key = false;
        // It stops early only for size, which `from_lua` reports.
        let _ = table.for_each(|key: mlua::Value, item: mlua::Value| {
            match key {
                mlua::Value::String(name) => {
                    let name = self.text(&name);
                    if let (name, Some(item)) = self.item(name, &item) {
                        named.insert(name, item);
                    }
                }
                mlua::Value::Integer(position @ 1..) => {
                    last = (last.0 + 1, last.1.max(position));
                    numbered.extend(self.item(position.to_string(), &item).1.map(|item| (position, item)));
                }
                _ => odd_key = true,
            }
            if self.is_too_large() { Err(mlua::Error::StackError) } else { Ok(()) }
        });
        self.tables.pop();

        let (count, highest) = last;
        match count {
            _ if odd_key || count != highest => {
                self.flaw("has a gap, or a key that is neither a name nor a position")
            }
            0 => Some(Value::Table(named)),
            _ if named.is_empty() => Some(Value::List(numbered.into_values().collect())),
            _ => {
                self.keys.push("1".into());
                self.flaw("has no name, though the others in its table do (a decimal point is `.`, not `,`)");
                self.keys.pop();
                Some(Value::Table(named))
            }
        }
    }

    fn item(&mut self, key: String, item: &mlua::Value) -> (String, Option<Value>) {
        self.keys.push(key);
        let item = self.value(item);
        (self.keys.pop().unwrap_or_default(), item)
    }
}

/// A value that agents will share, and so none may change.
pub fn frozen(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    let table = match value {
        Value::List(items) => lua.create_table_with_capacity(items.len(), 0)?,
        Value::Table(entries) => lua.create_table_with_capacity(0, entries.len())?,
        plain => return plain.into_lua(lua),
    };
    value.items().iter().try_for_each(|item| table.raw_push(frozen(lua, item)?))?;
    value.entries().try_for_each(|(key, item)| table.raw_set(key, frozen(lua, item)?))?;
    table.set_readonly(true);
    Ok(mlua::Value::Table(table))
}

impl IntoLua for &Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self {
            Value::Nil => Ok(mlua::Value::Nil),
            Value::Bool(value) => value.into_lua(lua),
            Value::Number(number) => number.into_lua(lua),
            Value::LargeId(id) => Value::spell_large_id(*id).into_lua(lua),
            Value::Text(text) => Value::spell_text(text).into_lua(lua),
            Value::List(items) => lua.create_sequence_from(items)?.into_lua(lua),
            Value::Table(_) => match self[VECTOR].as_pos() {
                Some([x, y, z]) => Ok(mlua::Value::Vector(mlua::Vector::new(x, y, z))),
                None => lua.create_table_from(self.entries())?.into_lua(lua),
            },
        }
    }
}
