//! Compiles a script's reads and writes of a memory's fields to reads and writes of the exchange.
//!
//! A memory's table is empty, and each field goes through a metamethod, which is ten times as slow. So a variable that is
//! used as a memory is tested once, where it gets its value. If it does hold one, its fields are then reached directly,
//! and otherwise as they would have been. The meaning and the line numbers stay as they were.

use std::ops::Range;

use full_moon::ast::{
    Assignment, Block, CompoundAssignment, Expression, FunctionBody, GenericFor, Index, LocalAssignment,
    LocalFunction, NumericFor, Parameter, Prefix, Repeat, Suffix, Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use crate::agent::column;
use crate::sandbox::span;
use crate::world::Cell;

/// Tables of many other sorts have these too.
const COMMON: [usize; 3] = [column::KIND, column::ALIVE, column::IMPORTANCE];
const TELLING: [usize; 4] = [column::AGE, column::DISTANCE, column::SALIENCE, column::READY_AT];

/// A chunk that takes the exchange and the bridge's names, getter and setter, and runs the script. `source` must have
/// compiled, so that it is whole and does not nest without end.
pub fn with_direct_fields(source: &str, is_stock: bool) -> Option<String> {
    let mut names = COMMON.iter().chain(&TELLING).map(|&column| column::NAMES[column]);
    names.find(|name| source.contains(&format!(".{name}")))?;
    let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_result().ok()?;
    // The script must not be able to name the exchange.
    let it = (0..).map(|nth| format!("_hidden{nth}_")).find(|name| !source.contains(name))?;
    let mut scopes = Scopes::default();
    scopes.visit_ast(&ast);

    let memories = scopes.ended.iter().filter(|variable| variable.is_used_as_a_memory());
    let mut patches: Vec<_> =
        memories.enumerate().flat_map(|(nth, each)| each.patches(&it, nth, is_stock)).collect();
    // Where several meet, what ends a statement comes before what starts one.
    patches.sort_by_key(|(range, text)| (range.start, range.end, !text.starts_with(')')));
    let mut patched = format!(
        "local {it}cells: buffer, {it}names, {it}get, {it}set = ...; local {it}type, {it}raw = type, rawget; \
         local {it}read, {it}code, {it}write = buffer.readf64, buffer.readu32, buffer.writef64; \
         local {it}vector = vector.create; return (function() "
    );
    let mut done = 0;
    for (range, patch) in patches {
        patched.extend([&source[done..range.start], &patch]);
        patched.extend(source[range.clone()].matches('\n'));
        done = range.end;
    }
    Some(format!("{patched}{}\nend)()", &source[done..]))
}

/// One `variable.field`.
struct Use {
    field: String,
    place: Range<usize>,
    /// Where the value is, if it is being set.
    value: Option<Range<usize>>,
}

impl Use {
    fn column(&self) -> Option<usize> {
        COMMON.into_iter().chain(TELLING).find(|&column| column::NAMES[column] == self.field)
    }
}

struct Variable {
    name: String,
    /// Where it has just got its value.
    starts_at: usize,
    is_of_a_loop: bool,
    is_set_again: bool,
    uses: Vec<Use>,
}

impl Variable {
    fn new(name: &TokenReference, starts_at: usize, is_of_a_loop: bool) -> Self {
        Self {
            name: name.token().to_string(),
            starts_at,
            is_of_a_loop,
            is_set_again: false,
            uses: Vec::new(),
        }
    }

    fn has_a_telling_field(&self) -> bool {
        self.uses.iter().filter_map(Use::column).any(|column| TELLING.contains(&column))
    }

    /// A wrong guess costs only time.
    fn is_used_as_a_memory(&self) -> bool {
        let columns = || self.uses.iter().map(Use::column);
        let is_likely =
            self.is_of_a_loop || self.has_a_telling_field() || columns().all(|column| column.is_some());
        !self.is_set_again && is_likely && columns().any(|column| column.is_some())
    }

    fn patches(&self, it: &str, nth: usize, is_stock: bool) -> Vec<(Range<usize>, String)> {
        let (name, cells, at) = (&self.name, format!("{it}cells{nth}"), format!("{it}at{nth}"));
        // A plain read is quicker than `rawget`, but a team's own table might answer it with a metamethod.
        let offset = match is_stock && self.has_a_telling_field() {
            true => format!("{name}._at"),
            false => format!("{it}raw({name}, '_at')"),
        };
        let test = format!(
            " local {cells}: buffer, {at}: number = {it}cells, {it}type({name}) == 'table' and {offset} or 0 "
        );
        let mut patches = vec![(self.starts_at..self.starts_at, test)];
        for used @ Use { field, place, value } in &self.uses {
            let cell = format!("{cells}, {at} + {}", used.column().unwrap_or(0) * 8);
            let Some(value) = value else {
                let direct = match used.column() {
                    Some(column::KIND) => format!("{it}names[{it}code({cell})] or {name}.kind"),
                    Some(column::ALIVE) => format!("{it}code({cell}) == {}", Cell::TRUE.id() as u32),
                    Some(_) => format!("{it}read({cell})"),
                    None if field == "pos" => {
                        let axis = |nth| format!("{it}read({cells}, {at} + {})", (column::POS + nth) * 8);
                        format!("{it}vector({})", [0, 1, 2].map(axis).join(", "))
                    }
                    None => format!("{it}get({name}, '{field}')"),
                };
                patches.push((place.clone(), format!("(if {at} > 0 then {direct} else {name}.{field})")));
                continue;
            };
            let direct = match used.column() {
                Some(column::KIND | column::ALIVE) | None => format!("{it}set({name}, '{field}', {it}value)"),
                Some(_) => format!("{it}write({cell}, {it}value)"),
            };
            let write = format!("); if {at} > 0 then {direct} else {name}.{field} = {it}value end end ");
            patches.push((place.start..value.start, format!("do local {it}value = (")));
            patches.push((value.end..value.end, write));
        }
        patches
    }
}

/// Follows which variable each name means. Blocks are known by their addresses.
#[derive(Default)]
struct Scopes {
    in_scope: Vec<Variable>,
    ended: Vec<Variable>,
    /// For each block that the visit is in, how many variables were in scope before it.
    outer: Vec<usize>,
    /// The parameters and loop variables of blocks that are yet to be entered.
    waiting: Vec<(*const Block, Vec<Variable>)>,
    /// The blocks of the `repeat`s that the visit is in. Their variables last through the `until`.
    repeated: Vec<*const Block>,
}

impl Scopes {
    fn find(&mut self, name: &TokenReference) -> Option<&mut Variable> {
        let name = name.token().to_string();
        self.in_scope.iter_mut().rfind(|variable| variable.name == name)
    }

    fn note_use(&mut self, var: &Var, value: Option<&Expression>) {
        let Var::Expression(path) = var else { return };
        if let (Prefix::Name(base), [Suffix::Index(Index::Dot { name, .. })]) =
            (path.prefix(), &path.suffixes().collect::<Vec<_>>()[..])
            && let Some(variable) = self.find(base)
        {
            variable.uses.push(Use {
                field: name.token().to_string(),
                place: span(var),
                value: value.map(span),
            });
        }
    }

    fn note_setting(&mut self, var: &Var) {
        if let Var::Name(name) = var
            && let Some(variable) = self.find(name)
        {
            variable.is_set_again = true;
        }
    }

    fn leave(&mut self) {
        let outer = self.outer.pop().unwrap_or(0);
        self.ended.extend(self.in_scope.drain(outer..).filter(|variable| !variable.uses.is_empty()));
    }
}

impl Visitor for Scopes {
    fn visit_block(&mut self, block: &Block) {
        self.outer.push(self.in_scope.len());
        let own = self.waiting.pop_if(|(waited_for, _)| std::ptr::eq(*waited_for, block));
        self.in_scope.extend(own.into_iter().flat_map(|(_, variables)| variables));
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.repeated.pop_if(|repeated| std::ptr::eq(*repeated, block)).is_none() {
            self.leave();
        }
    }

    fn visit_repeat(&mut self, each: &Repeat) {
        self.repeated.push(each.block());
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.leave();
    }

    fn visit_generic_for(&mut self, each: &GenericFor) {
        let variables = each.names().iter().map(|name| Variable::new(name, span(each.do_token()).end, true));
        self.waiting.push((each.block(), variables.collect()));
    }

    fn visit_numeric_for(&mut self, each: &NumericFor) {
        let index = Variable::new(each.index_variable(), span(each.do_token()).end, false);
        self.waiting.push((each.block(), vec![index]));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let starts_at = body.return_type().map_or(span(body.parameters_parentheses().tokens().1), span).end;
        let names = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(Variable::new(name, starts_at, false)),
            _ => None,
        });
        // A method has a `self` of its own, which no list of parameters shows.
        for outer in self.in_scope.iter_mut().filter(|outer| outer.name == "self") {
            outer.is_set_again = true;
        }
        self.waiting.push((body.block(), names.collect()));
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.in_scope.push(Variable { is_set_again: true, ..Variable::new(function.name(), 0, false) });
    }

    fn visit_local_assignment_end(&mut self, local: &LocalAssignment) {
        let end = span(local).end;
        self.in_scope.extend(local.names().iter().map(|name| Variable::new(name, end, false)));
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let (vars, values) = (assignment.variables(), assignment.expressions());
        for var in vars {
            self.note_setting(var);
            if vars.len() == 1 && values.len() == 1 {
                self.note_use(var, values.iter().next());
            }
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.note_setting(assignment.lhs());
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::Var(var) = expression {
            self.note_use(var, None);
        }
    }
}
