//! Writes the arithmetic that a Method describes as Luau source.
//!
//! Only the mould is written in. Every number is read from the block, so a slider, a lesson or a tuning run
//! needs no new code. Curves and derived inputs stay in their scripts, and are called.

use std::fmt::Write;

use crate::Value;
use crate::agent::exchange;
use crate::methods::field::Compiled;
use crate::methods::game::Sort;
use crate::methods::inputs::{Source, is_about_target};
use crate::methods::mould::{Fact, Mould};
use crate::methods::node::{Data, Node, join};
use crate::methods::own_texts::is_blank;
use crate::world::Symbol;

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

pub struct Compiler<'a> {
    pub mould: &'a Mould,
    /// The curves that bend anything.
    pub bends: &'a [String],
}

impl Compiler<'_> {
    /// A function expression. `data` is the map as scripts would see it, and must be in scope.
    /// `path` is absent within a list, where numbers are constants.
    pub fn function(&self, compiled: Compiled, map: &Node, path: Option<&str>) -> String {
        let mut out = String::new();
        let entries = entries(map, path);
        match compiled {
            Compiled::Conditions => {
                emit!(out, "function(agent, target)\n{LOCALS}");
                for entry in entries {
                    self.condition(&entry, &mut out);
                }
                emit!(out, "return true");
            }
            Compiled::Considerations => return self.for_one(&entries.collect::<Vec<_>>()),
            Compiled::Arguments => {
                emit!(out, "function(agent, target)\nlocal args = {{}}");
                for entry in entries {
                    self.argument(&entry, &mut out);
                }
                emit!(out, "return args");
            }
        }
        out + "end"
    }

    /// A function expression that reads one input.
    pub fn reader(&self, input: &str) -> String {
        format!("function(agent, target) return {} end", self.value(input))
    }

    pub(super) fn number(&self, entry: &Entry<'_>, key: &str) -> String {
        match entry.path.as_ref().and_then(|path| self.mould.numbers.get_index_of(&join(path, key))) {
            Some(index) => format!("buffer.readf64(numbers, {})", index * 8),
            None => format!("({:?})", entry.node.number_at(key).unwrap_or(0.0)),
        }
    }

    /// The offset of the cell that holds an input, if one does. `memory` is the offset of the target's.
    fn cell(&self, input: &str, memory: &str) -> Option<String> {
        let fact = match &self.mould.inputs.get(input)?.source {
            Source::Own(name) => Fact::Own(Symbol::find(name)?),
            Source::Global(name) => Fact::Global(Symbol::find(name)?),
            Source::Believed(name) => {
                return Some(format!("{memory} + {}", self.mould.layout.column(Symbol::find(name)?)? * 8));
            }
            _ => return None,
        };
        Some(((exchange::FACTS + self.mould.facts.iter().position(|held| *held == fact)?) * 8).to_string())
    }

    /// An expression for an input of any sort. It is nil when the input is not known.
    fn value(&self, input: &str) -> String {
        let read = match (self.cell(input, "target._at"), self.mould.inputs.get(input).map(|it| &it.source)) {
            (Some(cell), _) => format!("read_cell({cell})"),
            (_, Some(Source::Believed(name))) if name == "pos" => {
                format!("target.{name}")
            }
            (_, Some(Source::Truth(name))) => format!("truth(target, {})", quoted(name)),
            (_, Some(Source::Var(name))) => return format!("agent.vars[{}]", quoted(name)),
            (_, Some(Source::Derived(name, each))) => {
                let each = each.as_deref().map_or("nil".into(), quoted);
                return format!("(inputs[{}].read(agent, target, {each}, methods))", quoted(name));
            }
            _ => return "nil".into(),
        };
        if is_about_target(input) { format!("(if target then {read} else nil)") } else { read }
    }

    /// An expression for an input as a number, given that there is a target. It is NaN when the input is not
    /// known: that fails every comparison, and a clamp makes it 0.
    pub(super) fn float(&self, input: &str, memory: &str) -> String {
        let known = self.mould.inputs.get(input);
        match (known.map(|it| it.sort), self.cell(input, memory)) {
            (Some(Sort::Boolean), _) => format!("(if {} then 1 else 0)", self.value(input)),
            (_, Some(cell)) => format!("buffer.readf64(cells, {cell})"),
            _ => format!("({} or 0 / 0)", self.value(input)),
        }
    }

    fn condition(&self, entry: &Entry<'_>, out: &mut String) {
        let input = entry.node.text_at("input").unwrap_or("");
        let is_number = self.mould.inputs.get(input).is_some_and(|input| input.sort == Sort::Number);
        let is_number =
            is_number && !entry.node.entries().any(|(_, it)| matches!(it.leaf(), Value::LargeId(_)));
        let read = match (is_number, is_about_target(input)) {
            (true, true) => format!("if target then {} else 0 / 0", self.float(input, "target._at")),
            (true, false) => self.float(input, ""),
            (false, _) => self.value(input),
        };
        let tests = entry.node.entries().filter_map(|(test, operand)| {
            let operand = match operand.leaf() {
                Value::Number(_) => self.number(entry, test),
                Value::Text(text) if is_blank(text) => format!("{}[{}]", entry.data, quoted(test)),
                Value::Text(text) => quoted(&Value::spell_text(text)),
                Value::LargeId(id) => quoted(&Value::spell_large_id(*id)),
                other => other.to_string(),
            };
            let operator = match test {
                "has" => return Some(format!("type(x) == \"table\" and table.find(x, {operand})")),
                "below" => "<",
                "at_most" => "<=",
                "above" => ">",
                "at_least" => ">=",
                "is" => "==",
                "is_not" => "~=",
                _ => return None,
            };
            Some(format!("x {operator} {operand}"))
        });
        let tests = tests.collect::<Vec<_>>().join(" and ");
        emit!(out, "do local x = {read}\nif not ({tests}) then return false, {} end end", entry.name);
    }

    fn argument(&self, entry: &Entry<'_>, out: &mut String) {
        let name = &entry.name;
        let Data::Table(given) = &entry.node.data else {
            return emit!(out, "args[{name}] = data[{name}]");
        };
        emit!(out, "do local x = {}", self.value(entry.node.text_at("input").unwrap_or("")));
        emit!(out, "if x == nil or x == math.huge then return args, {name} end");
        for (key, step) in [("times", "x * #"), ("plus", "x + #"), ("scatter_m", "scatter(x, #)")] {
            if given.contains_key(key) {
                emit!(out, "x = {}", step.replace('#', &self.number(entry, key)));
            }
        }
        emit!(out, "args[{name}] = x end");
    }

    /// The statements that fill the agent's state tables from the exchange, and those that write them back.
    /// The third part clears the references to a forgotten `memory`.
    pub fn state(&self, declared_in: impl Fn(&str) -> String) -> [String; 3] {
        let [mut unpack, mut pack, mut release] = <[String; 3]>::default();
        for (group, at) in [("plan", exchange::PLAN * 8), ("act", exchange::ACT * 8)] {
            emit!(unpack, "{group}.name = things[buffer.readu32(cells, {at})] or read_name({at})");
        }
        for (index, (name, start)) in self.mould.layout.state.iter().enumerate() {
            let (group, key) = name.as_str().split_once('.').unwrap_or_default();
            let place = format!("{group}[{}]", quoted(key));
            let at = (exchange::STATE + index) * 8;
            let blame = quoted(&format!("{}: agent.{}", declared_in(name.as_str()), name.as_str()));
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
        [unpack, pack, release]
    }
}

/// One entry of a map that is being compiled.
pub(super) struct Entry<'a> {
    /// Quoted.
    pub name: String,
    /// An expression for its table.
    pub data: String,
    pub node: &'a Node,
    path: Option<String>,
}

pub(super) fn entries<'a>(map: &'a Node, path: Option<&'a str>) -> impl Iterator<Item = Entry<'a>> {
    (1..).zip(map.entries()).map(move |(position, (name, node))| Entry {
        name: quoted(name),
        data: format!("data[{position}]"),
        node,
        path: path.map(|path| join(path, name)),
    })
}
