//! Writes the reading of inputs as Luau source, and the arguments that are made from them.
//!
//! Whatever reads an input that can change unannounced also keeps its agent from dozing. No script has to.

use std::fmt::Write;

use super::methods::{Compiler, Entry, LOCALS, emit, entries, literal, quoted};
use crate::agent::{column, exchange};
use crate::methods::game::Sort;
use crate::methods::inputs::{Change, Input, Source, is_about_target};
use crate::methods::language::inputs_in;
use crate::methods::mould::Fact;
use crate::methods::node::Node;
use crate::world::Symbol;

/// The start of a function that may be one of an attachment's. Others are called with only the first two.
pub(super) const FORMULA: &str = "function(agent, target, given, row)";

/// An input, and an expression for its arguments.
pub(super) struct Read<'a> {
    pub name: &'a str,
    pub input: Option<&'a Input>,
    args: Option<String>,
}

impl Read<'_> {
    pub fn sort(&self) -> Option<Sort> {
        self.input.map(|input| input.sort)
    }
}

impl<'a> Compiler<'a> {
    /// What a table with an `input` reads.
    pub(super) fn read_by(&self, entry: &Entry<'a>) -> Read<'a> {
        self.read(entry.node.text_at("input").unwrap_or(""), entry.child("args").as_ref())
    }

    pub(super) fn read(&self, name: &'a str, args: Option<&Entry<'a>>) -> Read<'a> {
        let input = self.mould.inputs.get(name);
        if args.is_some_and(|args| args.node.leaf().as_bool() == Some(true)) {
            return Read { name, input, args: Some("given".into()) };
        }
        let written = args.map(Entry::entries).unwrap_or_default();
        let params = input.into_iter().flat_map(|input| &input.params);
        let fields = params.map(|(key, param)| {
            let value = match written.iter().find(|arg| arg.key == key) {
                Some(arg) => format!("known({})", self.operand(arg)),
                None => literal(&param.default),
            };
            format!("[{}] = {value},", quoted(key))
        });
        let fields: String = fields.collect();
        Read { name, input, args: (!fields.is_empty()).then(|| format!("all_known({{ {fields} }})")) }
    }

    /// A statement that keeps the agent awake if any of these inputs may change unannounced.
    pub(super) fn vigil<'n>(&self, mut names: impl Iterator<Item = &'n str>) -> String {
        match names.any(|name| self.mould.inputs.get(name).is_some_and(|it| it.change != Change::Never)) {
            true => format!("buffer.writef64(cells, {}, 0)", exchange::STEADY_UNTIL * 8),
            false => String::new(),
        }
    }

    pub(super) fn vigil_over(&self, part: &Node) -> String {
        self.vigil(inputs_in(part).map(|(name, _)| name))
    }

    /// A function expression that reads one input.
    pub fn reader(&self, name: &'a str) -> String {
        let (vigil, value) = (self.vigil([name].into_iter()), self.value(&self.read(name, None)));
        format!("function(agent, target) {vigil}\nreturn {value} end")
    }

    /// The offset of the cell that holds an input, if one does. `memory` is the offset of the target's.
    fn cell(&self, read: &Read<'_>, memory: &str) -> Option<String> {
        let fact = match &read.input?.source {
            Source::Own(name) => Fact::Own(Symbol::find(name)?),
            Source::Global(name) => Fact::Global(Symbol::find(name)?),
            Source::Believed(name) => {
                return Some(format!("{memory} + {}", self.mould.layout.column(Symbol::find(name)?)? * 8));
            }
            _ => return None,
        };
        Some(((exchange::FACTS + self.mould.facts.iter().position(|held| *held == fact)?) * 8).to_string())
    }

    /// An expression for an input of the point in hand, if it has a column. It is NaN when that is not known.
    fn of_point(&self, read: &Read<'_>) -> Option<String> {
        let Source::Derived(name, each) = &read.input.filter(|input| input.has_column)?.source else {
            return None;
        };
        let each = each.as_deref().map_or("nil".into(), quoted);
        let fill =
            format!("inputs[{}], {each}, {}", quoted(name), read.args.as_deref().unwrap_or("bridge.NONE"));
        let in_loop = self.columns.as_ref().and_then(|columns| columns.read(&fill));
        Some(in_loop.unwrap_or_else(|| format!("read_point({fill})")))
    }

    /// An expression for an input of any sort. It is nil when the input is not known.
    pub(super) fn value(&self, read: &Read<'_>) -> String {
        if let Some(number) = self.of_point(read) {
            return if read.sort() == Some(Sort::Boolean) { format!("({number} == 1)") } else { number };
        }
        let value = match (self.cell(read, "target._at"), read.input.map(|it| &it.source)) {
            (Some(cell), _) => format!("read_cell({cell})"),
            (_, Some(Source::Believed(name))) if name == "pos" => {
                format!("read_pos(target._at + {})", column::POS * 8)
            }
            (_, Some(Source::Truth(name))) => format!("truth(target, {})", quoted(name)),
            (_, Some(Source::Var(name))) => return format!("agent.vars[{}]", quoted(name)),
            (_, Some(Source::Derived(name, each))) => {
                let (name, each) = (quoted(name), each.as_deref().map_or("nil".into(), quoted));
                return match read.args.as_deref() {
                    None => format!("(inputs[{name}].read(agent, target, {each}, methods))"),
                    Some("given") => {
                        format!("(inputs[{name}].read(agent, target, {each}, methods, given, row))")
                    }
                    Some(args) => format!("ask(inputs[{name}], target, {each}, methods, {args})"),
                };
            }
            _ => return "nil".into(),
        };
        if is_about_target(read.name) { format!("(if target then {value} else nil)") } else { value }
    }

    /// An expression for an input as a number, given that there is a target. It is NaN when the input is not
    /// known: that fails every comparison, and a clamp makes it 0.
    pub(super) fn float(&self, read: &Read<'_>, memory: &str) -> String {
        if let Some(number) = self.of_point(read) {
            return number;
        }
        match (read.sort(), self.cell(read, memory)) {
            (Some(Sort::Boolean), _) => format!("(if {} then 1 else 0)", self.value(read)),
            (_, Some(cell)) => format!("buffer.readf64(cells, {cell})"),
            (Some(Sort::Number), _) => format!("({} or 0 / 0)", self.value(read)),
            _ => format!("as_number({})", self.value(read)),
        }
    }

    /// An expression for a plain value, or for an input with its `times` and `plus`. It is nil if that is not known.
    pub(super) fn operand(&self, entry: &Entry<'a>) -> String {
        let value = match (entry.node.text_at("given"), entry.node.child("input")) {
            (Some(name), _) => format!("given[{}]", quoted(name)),
            (_, Some(_)) => self.value(&self.read_by(entry)),
            _ => return self.plain(entry),
        };
        match ["times", "plus"].map(|key| entry.child(key).map(|number| self.plain(&number))) {
            [None, None] => value,
            [times, plus] => {
                format!("scaled({value}, {}, {})", times.unwrap_or("1".into()), plus.unwrap_or("0".into()))
            }
        }
    }

    /// A function expression. It notes in `asked` what the Operator needs to know besides their values.
    pub(super) fn arguments(&self, entries: &[Entry<'a>]) -> String {
        let mut out = format!("{FORMULA}\n{LOCALS}\nlocal args = {{}}\n");
        for entry in entries {
            let name = quoted(entry.key);
            let Some(input) = entry.node.text_at("input") else {
                emit!(out, "args[{name}] = {}", self.operand(entry));
                continue;
            };
            emit!(out, "do {}\nlocal x = {}", self.vigil_over(entry.node), self.operand(entry));
            if let Some(Input { is_errand: true, source: Source::Derived(own, each), .. }) =
                self.read_by(entry).input
            {
                emit!(
                    out,
                    "note_errand(inputs[{}], {})",
                    quoted(own),
                    each.as_deref().map_or("nil".into(), quoted)
                );
            }
            emit!(out, "if x == nil or x == math.huge or x == -math.huge or x ~= x then");
            emit!(out, "asked.argument, asked.input = {name}, {}\nreturn args, {name} end", quoted(input));
            if ["target", "target.id"].contains(&input) {
                emit!(out, "asked.aim = \"entity\"");
            } else if is_about_target(input) {
                emit!(out, "asked.aim = asked.aim or \"belief\"");
            } else if input != "self.id" && self.read_by(entry).sort() == Some(Sort::Entity) {
                emit!(out, "name_entity({name}, x)");
            }
            if entry.node.child("follow_m").is_some() {
                emit!(out, "follow({name}, x, {})", self.number(entry, "follow_m"));
            }
            if entry.node.child("scatter_m").is_some() {
                emit!(out, "x = scatter(x, {})", self.number(entry, "scatter_m"));
            }
            emit!(out, "args[{name}] = x end");
        }
        out + "return args end"
    }

    /// A function expression for those of some conditions that read the target.
    pub fn still_suits(&self, map: &'a Node, path: Option<&str>) -> String {
        let mut entries = entries(map, path);
        entries.retain(|entry| inputs_in(entry.node).any(|(name, _)| is_about_target(name)));
        self.conditions(&entries)
    }
}
