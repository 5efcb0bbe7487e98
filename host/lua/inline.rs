//! Makes the commonest uses of a memory as quick as if the script had used offsets itself.
//!
//! A memory's table is empty, and each field goes through a metamethod to the exchange. That is ten times too slow
//! for a loop over all of Memory. So where a variable is named `memory`, the fields below are compiled to plain
//! reads and writes of the same cells. The meaning and the line numbers stay as they were.

use std::ops::Range;

use full_moon::ast::{Assignment, Expression, Index, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::visitors::Visitor;

use crate::agent::column;

/// Each with its column, and whether a script may set it.
const FIELDS: [(&str, usize, bool); 6] = [
    ("salience", column::SALIENCE, true),
    ("ready_at_s", column::READY_AT, true),
    ("age_s", column::AGE, true),
    ("importance", column::IMPORTANCE, true),
    ("distance_m", column::DISTANCE, true),
    ("kind", column::KIND, false),
];

/// A chunk that takes the exchange and the bridge's table of names, and runs the script. `source` must have
/// compiled, so that it is whole and does not nest without end.
pub fn with_memory_inlined(source: &str) -> Option<String> {
    if !source.contains("memory.") {
        return None;
    }
    let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_result().ok()?;
    // The script must not be able to name the exchange, which still holds parts of other agents.
    let hidden = (0..).map(|nth| format!("_hidden{nth}_")).find(|name| !source.contains(name))?;
    let mut inliner = Inliner { hidden: &hidden, patches: Vec::new() };
    inliner.visit_ast(&ast);
    inliner.patches.sort_by_key(|(range, _)| (range.start, range.end));

    let mut inlined = format!("local {hidden}cells: buffer, {hidden}names = ...; return (function() ");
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
    patches: Vec<(Range<usize>, String)>,
}

impl Inliner<'_> {
    /// For `memory.FIELD`: its column, whether it may be set, and the arguments that find its cell.
    fn cell(&self, var: &Var) -> Option<(usize, bool, String)> {
        let Var::Expression(var) = var else { return None };
        let (Prefix::Name(base), [Suffix::Index(Index::Dot { name, .. })]) =
            (var.prefix(), &var.suffixes().collect::<Vec<_>>()[..])
        else {
            return None;
        };
        let name = name.token().to_string();
        let &(_, column, settable) = FIELDS.iter().find(|(field, ..)| *field == name)?;
        let place = format!("{}cells, memory._at + {}", self.hidden, column * 8);
        (base.token().to_string() == "memory").then_some((column, settable, place))
    }
}

fn bytes(node: &impl Node) -> Option<Range<usize>> {
    let places = node
        .tokens()
        .map(|token| (token.token().start_position().bytes(), token.token().end_position().bytes()));
    places.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).map(|(start, end)| start..end)
}

impl Visitor for Inliner<'_> {
    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::Var(var) = expression else { return };
        let read = match self.cell(var) {
            Some((column::KIND, _, cell)) => {
                format!("({}names[buffer.readu32({cell})] or memory.kind)", self.hidden)
            }
            Some((.., cell)) => format!("buffer.readf64({cell})"),
            None => return,
        };
        self.patches.extend(bytes(var).map(|range| (range, read)));
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let (vars, values): (Vec<_>, Vec<_>) =
            (assignment.variables().iter().collect(), assignment.expressions().iter().collect());
        if let ([var], [value]) = (&vars[..], &values[..])
            && let Some((_, true, cell)) = self.cell(var)
            && let Some((var, value)) = bytes(*var).zip(bytes(*value))
        {
            self.patches.push((var.start..value.start, format!("buffer.writef64({cell}, (")));
            self.patches.push((value.end..value.end, "))".into()));
        }
    }
}
