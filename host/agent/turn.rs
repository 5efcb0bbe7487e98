//! One agent's turn: it is copied into the exchange, the scripts run, and the copy is taken back.

use std::num::NonZeroU64;

use rand_pcg::Pcg32;

use super::doze::Doze;
use super::exchange::{self as at, Exchange, flag};
use super::points::Points;
use super::senses::{Narrowing, believed_distance};
use super::survey::Percept;
use super::veils::Veils;
use super::{Agent, Doing, Ledger, Lessons, Nanos, Output, Rest, Threats, Wish, column, seconds};
use crate::api::Hooks;
use crate::methods::Resolved;
use crate::methods::mould::Fact;
use crate::world::{Body, Cell, Standing, Symbol, World};
use crate::{Fields, Stage, TraceEvent, Value, limits};

/// What a turn has changed outside the exchange. One is reused for every turn.
pub struct Pending {
    pub random: Pcg32,
    pub doing: Doing,
    pub lessons: Lessons,
    pub threats: Threats,
    pub narrowing: Narrowing,
    /// Set only if the scripts touched `agent.data`.
    pub data: Option<Value>,
    pub output: Output,
    pub next_op: u64,
    /// How many Reviews have met a step of an Expect, and how many have been held against one.
    pub expects: (u64, u64),
    /// A table that the scripts have handed over for the next call.
    pub attached: Value,
    /// The working of a watched agent's think, by stage.
    pub explained: Vec<(Stage, Value)>,
    pub wishes: Vec<Wish>,
    pub claims: Vec<String>,
    /// Those that it has handed on to another in this turn, even if it has claimed them again.
    pub released: Vec<String>,
    /// What the scripts want a designer to know.
    pub warnings: Vec<String>,
    /// The lists that the scripts have touched: each one's index, and where it ends in `rows`.
    lists: Vec<(usize, usize)>,
    rows: Vec<Cell>,
    /// What the turn has gone by and, if the scripts have asked to doze, until when.
    pub doze: Doze,
    /// Not if it has seen anything, drawn a random number, or asked a great many questions.
    pub(super) may_doze: bool,
    pub percepts: Vec<Percept>,
    pub(super) sightings: Vec<Percept>,
    pub(super) attended: Vec<(usize, f32)>,
    pub rest: Rest,
    pub think_by: Nanos,
    pub points: Points,
    pub(super) veils: Veils,
    /// The most cells that any list has taken in the exchange during this turn.
    longest_list: usize,
}

impl Pending {
    pub fn new() -> Self {
        Self {
            random: Pcg32::new(0, 0),
            doing: Doing::default(),
            lessons: Lessons::new(),
            threats: Threats::default(),
            narrowing: Narrowing::default(),
            data: None,
            output: Output::default(),
            next_op: 0,
            expects: (0, 0),
            attached: Value::Nil,
            explained: Vec::new(),
            wishes: Vec::new(),
            claims: Vec::new(),
            released: Vec::new(),
            warnings: Vec::new(),
            lists: Vec::new(),
            rows: Vec::new(),
            doze: Doze::default(),
            may_doze: true,
            percepts: Vec::new(),
            sightings: Vec::new(),
            attended: Vec::new(),
            rest: Rest::default(),
            think_by: Nanos::MAX,
            points: Points::default(),
            veils: Veils::default(),
            longest_list: 0,
        }
    }

    /// Something that a designer should know.
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < 100 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

pub struct Turn<'a> {
    pub world: &'a World,
    pub body: &'a Body,
    pub agent: &'a mut Agent,
    pub resolved: &'a Resolved,
    pub hooks: &'a mut Hooks,
    pub pending: &'a mut Pending,
    pub now: Nanos,
    pub think_due: bool,
    pub watched: bool,
    pub noted: bool,
}

impl Turn<'_> {
    pub fn exchange<'c>(&self, cells: &'c mut [Cell]) -> Exchange<'c> {
        Exchange { cells, width: self.resolved.mould.layout.columns.len() }
    }

    pub fn ledger(&mut self) -> Ledger<'_> {
        let Pending { doing, output, .. } = self.pending;
        Ledger { agent: self.body.id, now: self.now, doing, output, noted: self.noted }
    }

    pub fn load(&mut self, cells: &mut [Cell]) {
        let (agent, pending, mould) = (&*self.agent, &mut *self.pending, &*self.resolved.mould);
        pending.random = agent.random.clone();
        pending.doing.copy_from(&agent.doing);
        pending.lessons.clone_from(&agent.lessons);
        pending.threats.clone_from(&agent.threats);
        pending.narrowing = Narrowing::default();
        pending.data = None;
        pending.rest = Rest::default();
        pending.think_by = Nanos::MAX;
        pending.points.clear();
        pending.veils.clear();
        pending.expects = (0, 0);
        pending.attached = Value::Nil;
        pending.explained.clear();
        pending.output.clear();
        pending.wishes.clear();
        pending.claims.clear();
        pending.released.clear();
        pending.warnings.clear();
        pending.lists.clear();
        pending.rows.clear();
        pending.percepts.clear();
        pending.doze.watches.clear();
        pending.doze.until = 0;
        pending.doze.reads_globals = false;
        pending.may_doze = true;

        let flags = [
            (self.think_due, flag::THINK_DUE),
            (agent.alive, flag::ALIVE),
            (self.watched, flag::WATCHED),
            (self.noted, flag::NOTED),
            (!agent.inbox.is_empty(), flag::HAS_MESSAGES),
            (!agent.lessons.is_empty(), flag::HAS_LEARNED),
            (!self.hooks.are_idle(), flag::HOOKED),
            (agent.last_turn > agent.last_think, flag::HAS_NEWS),
            (mould.has_veils, flag::HAS_VEILS),
        ];
        cells[at::FLAGS] =
            Cell::number(flags.iter().map(|&(holds, flag)| u32::from(holds) * flag).sum::<u32>().into());
        cells[at::NOW] = Cell::number(seconds(self.now));
        cells[at::DT] = Cell::number(seconds(self.now.saturating_sub(agent.last_think)));
        cells[at::FILLED_LISTS] = Cell::number(agent.lists.filled().into());
        cells[at::DOZED] = Cell::number(agent.doze.skipped.into());
        cells[at::STEADY_UNTIL] = Cell::number(f64::INFINITY);
        cells[at::PLAN] = Cell::name(agent.doing.plan);
        cells[at::ACT] = Cell::name(agent.doing.act);
        at::write_pos(cells, at::POS, self.body.pos);
        at::write_pos(cells, at::FACING, self.body.facing);
        at::write_pos(cells, at::HOME, agent.home);
        for (cell, fact) in cells[at::FACTS..].iter_mut().zip(&mould.facts) {
            *cell = match *fact {
                Fact::Own(name) => self.body.props.get(name),
                Fact::Global(name) => self.world.globals.get(name),
            };
        }

        let (state, memories) = agent.cells.split_at(mould.layout.state.len());
        cells[at::STATE..][..state.len()].copy_from_slice(state);
        let copy = &mut cells[at::MEMORIES..][..memories.len()];
        copy.copy_from_slice(memories);
        let elapsed_s = seconds(self.now.saturating_sub(agent.last_turn));
        let mut count = 0.0;
        for memory in copy.chunks_exact_mut(mould.layout.columns.len()) {
            memory[column::AGE] = Cell::number(memory[column::AGE].float() + elapsed_s);
            memory[column::DISTANCE] = believed_distance(self.body, memory);
            count += 1.0;
        }
        cells[at::MEMORY_COUNT] = Cell::number(count);
    }

    /// Refuses a turn that would leave its agent too large.
    pub fn check_size(&self, cells: &mut [Cell]) -> Result<(), String> {
        let (agent, pending, layout) = (&*self.agent, &*self.pending, &self.resolved.mould.layout);
        if pending.data.is_none() && pending.rows.is_empty() {
            return Ok(());
        }
        let replaced: usize = pending.lists.iter().map(|&(list, _)| agent.lists.get(list).len()).sum();
        let held = layout.state.len() + self.exchange(cells).count() * layout.columns.len();
        let held = held + pending.rows.len() + agent.lists.cells().len() - replaced;
        let bytes = held * size_of::<Cell>()
            + pending.data.as_ref().or(agent.data.as_deref()).map_or(0, Value::bytes);
        if bytes <= limits::AGENT_BYTES {
            return Ok(());
        }
        let (kb, limit) = (bytes >> 10, limits::AGENT_BYTES >> 10);
        Err(format!("the agent's state, lists and `agent.data` would take {kb} KB; the limit is {limit} KB"))
    }

    /// Leaves nothing of this agent in the exchange for the next one's scripts to find.
    pub fn wipe(&mut self, cells: &mut [Cell]) {
        let (mould, memories) = (&self.resolved.mould, self.exchange(cells).count());
        let used = [
            (at::STATE, mould.layout.state.len()),
            (at::FACTS, mould.facts.len()),
            (at::SEEN, memories),
            (at::GONE, 2 * memories),
            (at::ROWS, std::mem::take(&mut self.pending.longest_list)),
            (at::MEMORIES, memories * mould.layout.columns.len()),
        ];
        used.into_iter().for_each(|(start, count)| cells[start..][..count].fill(Cell::number(0.0)));
        cells[at::RESULT] = Cell::NIL;
    }

    /// `thought` is whether the agent went through a think, and not only its messages.
    pub fn commit(&mut self, cells: &mut [Cell], thought: bool) {
        let layout = &self.resolved.mould.layout;
        let memory_cells = self.exchange(cells).count() * layout.columns.len();
        let (agent, pending) = (&mut *self.agent, &mut *self.pending);
        agent.cells.clear();
        agent.cells.reserve_exact(layout.state.len() + memory_cells);
        agent.cells.extend_from_slice(&cells[at::STATE..][..layout.state.len()]);
        agent.cells.extend_from_slice(&cells[at::MEMORIES..][..memory_cells]);
        let mut start = 0;
        for &(list, end) in &pending.lists {
            agent.lists.set(list, &pending.rows[std::mem::replace(&mut start, end)..end]);
        }
        layout.compact(agent);

        pending.may_doze &= agent.random == pending.random;
        agent.random = pending.random.clone();
        agent.doing.copy_from(&pending.doing);
        agent.lessons.clone_from(&pending.lessons);
        std::mem::swap(&mut agent.threats, &mut pending.threats);
        if let Some(data) = pending.data.take() {
            agent.data = Some(Box::new(data));
        }
        agent.inbox.clear();
        agent.inbox.shrink_to(64);
        agent.last_turn = self.now;
        if pending.rest.until > self.now {
            // Were a sleeper handed what it waits for, it would keep that from the rest until it woke.
            let board = &self.world.board;
            pending.claims.retain(|key| !matches!(board.standing(self.body.id, key), Standing::Taken { .. }));
        }
        if thought && !(pending.claims.is_empty() && agent.claims.is_empty()) {
            let [kept, released] = [&mut pending.claims, &mut pending.released].map(std::mem::take);
            pending.wishes.insert(0, Wish::Claims { kept, released });
        }
        (agent.doze.until, agent.rest) = (0, pending.rest);
        let asked_before = agent.think_by.filter(|_| !thought).map_or(Nanos::MAX, NonZeroU64::get);
        let think_by = pending.think_by.min(asked_before).max(self.now + 1);
        agent.think_by = NonZeroU64::new(think_by).filter(|_| think_by < Nanos::MAX);
        if thought {
            agent.last_think = self.now;
            agent.deaths_known = self.world.deaths.total();
            agent.doze.skipped = 0;
        }
        if thought {
            self.grant_doze(cells);
        }
    }

    /// Copies a list into the exchange, and gives how many rows it has.
    pub fn load_list(&mut self, cells: &mut [Cell], list: usize) -> usize {
        let (rows, layout) = (self.agent.lists.get(list), &self.resolved.mould.layout);
        self.pending.longest_list = self.pending.longest_list.max(rows.len());
        let (copy, memories) = cells[at::ROWS..].split_at_mut(at::MEMORIES - at::ROWS);
        let is_forgotten = |index: usize| memories[index * layout.columns.len() + column::KIND] == Cell::NIL;
        for (copy, &cell) in copy.iter_mut().zip(rows) {
            *copy = if cell.as_memory().is_some_and(is_forgotten) { Cell::FALSE } else { cell };
        }
        rows.len() / layout.lists[list].1.len()
    }

    /// Takes a list from the exchange, for the commit.
    pub fn keep_list(&mut self, cells: &[Cell], list: usize, rows: usize) {
        let width = self.resolved.mould.layout.lists[list].1.len();
        // A list with a metatable can claim any length.
        let rows = rows.min(limits::LIST_CELLS / width);
        self.pending.longest_list = self.pending.longest_list.max(rows * width);
        self.pending.rows.extend_from_slice(&cells[at::ROWS..][..rows * width]);
        self.pending.lists.push((list, self.pending.rows.len()));
    }

    /// Moves a tunable value by a share of its range, for this agent alone.
    pub fn adjust(&mut self, path: Symbol, share: f64, reason: Option<Symbol>) -> Result<(), String> {
        let tunable = self.resolved.mould.tunable(path);
        let tunable = tunable.ok_or_else(|| format!("`{}` is not tunable in evaluate.lua", path.as_str()))?;
        if !share.is_finite() {
            return Err(format!("cannot adjust `{}` by {share}", path.as_str()));
        }
        let (set, lessons) = (self.resolved.numbers[tunable.index], &mut self.pending.lessons);
        let before = lessons.iter().find(|(held, _)| *held == path).map_or(0.0, |&(_, lesson)| lesson);
        // Kept within the range, or a run of misses would pile up an offset that many successes could not undo.
        let after = (before + share * (tunable.max - tunable.min)).max((tunable.min - set).min(0.0));
        let after = after.min((tunable.max - set).max(0.0));
        lessons.retain(|(held, _)| *held != path);
        lessons.extend((after != 0.0).then_some((path, after)));

        let (from, to) = (tunable.with_lesson(set, before), tunable.with_lesson(set, after));
        if from != to {
            self.ledger().note(Stage::Evaluate, TraceEvent::Adjust, || {
                let why: Value = [("review", reason.map(Symbol::as_str))].into_iter().collect();
                Fields::default()
                    .with("path", path.as_str())
                    .with("from", from)
                    .with("to", to)
                    .with("why", why)
            });
        }
        Ok(())
    }

    /// Multiplies every lesson, and drops those that have become too small to matter.
    pub fn scale_lessons(&mut self, factor: f64) {
        self.pending.lessons.retain_mut(|(_, lesson)| {
            *lesson *= factor;
            lesson.is_finite() && lesson.abs() > 1e-6
        });
    }
}
