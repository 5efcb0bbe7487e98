//! Makes the commonest uses of a memory as quick as if the script had used offsets itself.
//!
//! A memory's table is empty, and each field goes through a metamethod to the exchange. That is ten times too slow
//! for a loop over all of Memory. So where a variable is named `memory`, the fields below are compiled to plain
//! reads and writes of the same cells, and the others to direct calls. The meaning and the line numbers stay as they were.

use std::ops::Range;

use full_moon::ast::{Assignment, Block, Expression, GenericFor, Index, Prefix, Suffix, Var};
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::{Visit, Visitor};

use crate::agent::column;
use crate::sandbox::span;
use crate::world::Cell;

/// Each with its column, and whether a script may set it.
const FIELDS: [(&str, usize, bool); 7] = [
    ("salience", column::SALIENCE, true),
    ("ready_at_s", column::READY_AT, true),
    ("age_s", column::AGE, true),
    ("importance", column::IMPORTANCE, true),
    ("distance_m", column::DISTANCE, true),
    ("kind", column::KIND, false),
    ("alive", column::ALIVE, false),
];

/// A chunk that takes the exchange and the bridge's names, getter and setter, and runs the script. `source` must have
/// compiled, so that it is whole and does not nest without end.
pub fn with_memory_inlined(source: &str) -> Option<String> {
    // The patches call `buffer`, and a script that has its own of that name would be handed the exchange.
    if !source.contains("memory.") || source.contains("buffer") {
        return None;
    }
    let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_result().ok()?;
    // The script must not be able to name the exchange.
    let hidden = (0..).map(|nth| format!("_hidden{nth}_")).find(|name| !source.contains(name))?;
    let mut inliner = Inliner { hidden: &hidden, loops: Vec::new(), patches: Vec::new() };
    inliner.visit_ast(&ast);
    inliner.patches.sort_by_key(|(range, _)| (range.start, range.end));

    let mut inlined = format!(
        "local {hidden}cells: buffer, {hidden}names, {hidden}get, {hidden}set = ...; return (function() "
    );
    let mut done = 0;
    for (range, patch) in inliner.patches {
        inlined.extend([&source[done..range.start], &patch]);
        inlined.extend(source[range.clone()].matches('\n'));
        done = range.end;
    }
    Some(format!("{inlined}{}\nend)()", &source[done..]))
}

struct Inliner<'a> {
    hidden: &'a str,
    /// For each `for` around this place, whether its `memory` has had its offset put in a local.
    loops: Vec<bool>,
    patches: Vec<(Range<usize>, String)>,
}

impl Inliner<'_> {
    /// For one of [`FIELDS`]: its column, whether it may be set, and the arguments that find its cell.
    fn cell(&self, name: &str) -> Option<(usize, bool, String)> {
        let &(_, column, settable) = FIELDS.iter().find(|(field, ..)| *field == name)?;
        let place = match (self.loops.contains(&true), self.hidden, column * 8) {
            (true, hidden, offset) => format!("{hidden}near, {hidden}at + {offset}"),
            (false, hidden, offset) => format!("{hidden}cells, memory._at + {offset}"),
        };
        Some((column, settable, place))
    }
}

/// The FIELD of `memory.FIELD`.
fn field(var: &Var) -> Option<String> {
    let Var::Expression(var) = var else { return None };
    match (var.prefix(), &var.suffixes().collect::<Vec<_>>()[..]) {
        (Prefix::Name(base), [Suffix::Index(Index::Dot { name, .. })]) if is_memory(base) => {
            Some(name.token().to_string())
        }
        _ => None,
    }
}

/// Whether `memory` could come to mean something else within a block: it is set, or declared again.
fn rebinds_memory(block: &Block) -> bool {
    #[derive(Default)]
    struct Uses {
        all: usize,
        reads: usize,
    }
    impl Visitor for Uses {
        fn visit_identifier(&mut self, token: &Token) {
            self.all += usize::from(token.to_string() == "memory");
        }
        fn visit_prefix(&mut self, prefix: &Prefix) {
            self.reads += usize::from(matches!(prefix, Prefix::Name(name) if is_memory(name)));
        }
        fn visit_expression(&mut self, expression: &Expression) {
            self.reads +=
                usize::from(matches!(expression, Expression::Var(Var::Name(name)) if is_memory(name)));
        }
    }
    let mut uses = Uses::default();
    block.visit(&mut uses);
    uses.all != uses.reads
}

fn is_memory(name: &TokenReference) -> bool {
    name.token().to_string() == "memory"
}

impl Visitor for Inliner<'_> {
    fn visit_generic_for(&mut self, each: &GenericFor) {
        let is_bound = each.names().iter().any(is_memory) && !rebinds_memory(each.block());
        let is_bound = is_bound && !each.expressions().to_string().contains("memory.");
        if is_bound {
            let hidden = self.hidden;
            let start = each.do_token().token().end_position().bytes();
            let locals =
                format!(" local {hidden}near: buffer, {hidden}at: number = {hidden}cells, memory._at;");
            self.patches.push((start..start, locals));
        }
        self.loops.push(is_bound);
    }

    fn visit_generic_for_end(&mut self, _: &GenericFor) {
        self.loops.pop();
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::Var(var) = expression else { return };
        let Some(name) = field(var) else { return };
        let read = match self.cell(&name) {
            Some((column::KIND, _, cell)) => {
                format!("({}names[buffer.readu32({cell})] or memory.kind)", self.hidden)
            }
            Some((column::ALIVE, _, cell)) => {
                format!("(buffer.readu32({cell}) == {})", Cell::TRUE.id() as u32)
            }
            Some((.., cell)) => format!("buffer.readf64({cell})"),
            None => format!("({}get(memory, \"{name}\"))", self.hidden),
        };
        self.patches.push((span(var), read));
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let (vars, values): (Vec<_>, Vec<_>) =
            (assignment.variables().iter().collect(), assignment.expressions().iter().collect());
        if let ([var], [value]) = (&vars[..], &values[..])
            && let Some(name) = field(var)
        {
            let var = span(*var);
            let value = span(*value);
            let write = match self.cell(&name) {
                Some((_, true, cell)) => format!("buffer.writef64({cell}, ("),
                _ => format!("{}set(memory, \"{name}\", (", self.hidden),
            };
            self.patches.push((var.start..value.start, write));
            self.patches.push((value.end..value.end, "))".into()));
        }
    }
}
