//! Counts the work that a team's own Lua does, so that every machine stops a runaway at the same place.
//!
//! Luau's interrupt would nearly double the cost of every think. So the count is compiled into each block of the
//! scripts that could run away, and the stock ones, whose work has its own bounds, pay nothing.

use std::collections::BTreeMap;

use full_moon::ast::{Block, Call, GenericFor, Index, NumericFor, Repeat, While};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use mlua::{Buffer, Function, Lua};

use super::sameness;

/// Entering a block is one step, and each call in it is this many more.
const STEPS_IN_CALL: u32 = 8;
/// Reading a field may be a call to the host too.
const STEPS_IN_INDEX: u32 = 2;

/// The steps that the running call has left.
pub struct Meter {
    pub left: Buffer,
    /// Raises the error.
    pub stop: Function,
}

impl Meter {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let stop = lua.create_function(|_, ()| Err::<(), _>(mlua::Error::runtime("out of steps")))?;
        Ok(Self { left: lua.create_buffer_with_capacity(size_of::<f64>())?, stop })
    }

    pub fn allow(&self, steps: f64) {
        self.left.write_bytes(0, &steps.to_le_bytes());
    }

    /// Once below 0 it stays there, so `pcall` cannot swallow a stop.
    pub fn steps_left(&self) -> f64 {
        f64::from_le_bytes(self.left.read_bytes(0))
    }
}

/// A source with the count in it, and its loops in a [fixed order](sameness). Its lines are as they were.
pub struct Metered {
    /// For the start of the chunk, whose fifth and sixth arguments are the [`Meter`]'s fields.
    pub prologue: String,
    pub source: String,
}

/// `source` must have compiled, so that it does not nest without end.
pub fn metered(source: &str) -> Option<Metered> {
    let ast = full_moon::parse_fallible(source, full_moon::LuaVersion::luau()).into_result().ok()?;
    let mut blocks = Blocks::default();
    blocks.visit_ast(&ast);

    // The script must not be able to name the meter.
    let it = (0..).map(|nth| format!("_steps{nth}_")).find(|name| !source.contains(name))?;
    let counts = blocks.found.into_iter().map(|(start, steps)| {
        let count = format!(
            " do local {it}n = {it}read({it}, 0) - {steps}; {it}write({it}, 0, {it}n); \
             if {it}n < 0 then {it}stop() end end "
        );
        (start, count)
    });
    let orderings = blocks
        .unordered
        .into_iter()
        .flat_map(|place| [(place.start, format!(" {it}each(")), (place.end, ") ".into())]);
    let mut patched = String::new();
    let mut done = 0;
    for (at, patch) in counts.chain(orderings).collect::<BTreeMap<_, _>>() {
        patched.extend([&source[done..at], &patch]);
        done = at;
    }
    let prologue = format!(
        "local {it}: buffer, {it}stop = select(5, ...); local {it}read, {it}write = buffer.readf64, buffer.writef64; {}",
        sameness::prologue(&format!("{it}each"))
    );
    Some(Metered { prologue, source: patched + &source[done..] })
}

/// From its tokens, because a node's own range leaves out a closing bracket. They are taken from the back, since
/// full_moon takes quadratic time to give them from the front.
pub fn span(node: &impl full_moon::node::Node) -> std::ops::Range<usize> {
    let spans =
        node.tokens().rev().map(|it| it.token().start_position().bytes()..it.token().end_position().bytes());
    spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

#[derive(Default)]
struct Blocks {
    /// The steps so far of each block, and each loop's condition, that the visit is inside.
    open: Vec<u32>,
    /// The steps of each block, by where it starts.
    found: BTreeMap<usize, u32>,
    unordered: Vec<std::ops::Range<usize>>,
}

fn start_of(block: &Block) -> Option<usize> {
    block.stmts().next().map(span).or_else(|| block.last_stmt().map(span)).map(|first| first.start)
}

impl Blocks {
    fn add(&mut self, steps: u32) {
        if let Some(so_far) = self.open.last_mut() {
            *so_far += steps;
        }
    }

    /// Each time round takes the steps of the condition, and a loop with nothing in it goes round too.
    fn count_loop(&mut self, opening: &TokenReference, body: &Block, in_condition: u32) {
        let start = start_of(body).unwrap_or_else(|| span(opening).end);
        *self.found.entry(start).or_insert(1) += in_condition;
    }
}

impl Visitor for Blocks {
    fn visit_block(&mut self, _: &Block) {
        self.open.push(1);
    }

    fn visit_block_end(&mut self, block: &Block) {
        self.found.extend(start_of(block).zip(self.open.pop()));
    }

    fn visit_call(&mut self, _: &Call) {
        self.add(STEPS_IN_CALL);
    }

    fn visit_index(&mut self, _: &Index) {
        self.add(STEPS_IN_INDEX);
    }

    fn visit_while(&mut self, _: &While) {
        self.open.push(0);
    }

    fn visit_while_end(&mut self, each: &While) {
        let in_condition = self.open.pop().unwrap_or(0);
        self.count_loop(each.do_token(), each.block(), in_condition);
    }

    fn visit_repeat(&mut self, _: &Repeat) {
        self.open.push(0);
    }

    fn visit_repeat_end(&mut self, each: &Repeat) {
        let in_condition = self.open.pop().unwrap_or(0);
        self.count_loop(each.repeat_token(), each.block(), in_condition);
    }

    fn visit_numeric_for_end(&mut self, each: &NumericFor) {
        self.count_loop(each.do_token(), each.block(), 0);
    }

    fn visit_generic_for_end(&mut self, each: &GenericFor) {
        self.unordered.extend(sameness::unordered(each));
        self.count_loop(each.do_token(), each.block(), 0);
    }
}
