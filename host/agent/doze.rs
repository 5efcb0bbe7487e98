//! Skips the thinks that would change nothing.
//!
//! A script may say that its choice stands until some time, unless what it went by changes. The host then puts that
//! think's questions again at each due time, which is far cheaper than a turn, and wakes it on a different answer.

use serde::{Deserialize, Serialize};

use super::survey::{Percept, Viewer};
use super::{Agent, Look, Nanos, Pending, Turn, exchange, nanos};
use crate::methods::mould::Fact;
use crate::world::{Board, Cell, Symbol};

/// Something that a think went by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Watch {
    Count(Look, usize),
    /// Who was there, by id, and each of the fields that was read of any of them.
    Survey {
        look: Look,
        fields: Vec<Symbol>,
        ids: Vec<u64>,
        values: Vec<Cell>,
    },
    NoDeaths(Look),
    Alive(u64),
    /// Where the agent itself was.
    Still([f32; 3]),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Doze {
    /// 0 while it is awake.
    pub until: Nanos,
    pub reads_globals: bool,
    pub globals_version: u64,
    pub watches: Vec<Watch>,
    /// The thinks that have been skipped since the last.
    pub skipped: u32,
}

impl Doze {
    pub fn is_idle(&self) -> bool {
        self.until == 0 && self.skipped == 0
    }

    /// Takes down the answers to the surveys, now that it is known which fields matter.
    fn note_answers(&mut self, viewer: Viewer<'_>, percepts: &mut Vec<Percept>) {
        for watch in &mut self.watches {
            if let Watch::Survey { look, fields, ids, values } = watch {
                viewer.survey_by_id(look, percepts);
                *ids = percepts.iter().map(|percept| percept.id).collect();
                *values = viewer.fields(percepts, fields).collect();
            }
        }
    }
}

impl Pending {
    pub(super) fn watch(&mut self, watch: Watch) {
        /// Putting more questions again would cost about as much as thinking.
        const MOST_WATCHES: usize = 64;
        self.may_doze &= self.doze.watches.len() < MOST_WATCHES;
        if self.may_doze {
            self.doze.watches.push(watch);
        }
    }
}

impl<'a> Turn<'a> {
    /// For a turn that has gone by something which no [`Watch`] covers.
    pub fn stay_awake(&mut self) {
        self.pending.may_doze = false;
    }

    /// The board may change with no word to the agent, so reading it keeps the agent awake.
    pub fn read_board(&mut self) -> &'a Board {
        self.stay_awake();
        &self.world.board
    }

    pub fn wake_if_moved(&mut self) {
        self.pending.watch(Watch::Still(self.body.pos));
    }

    /// Spares the scripts from working out a doze that would not be granted.
    #[inline]
    pub fn show_if_awake(&self, cells: &mut [Cell]) {
        if !self.pending.may_doze {
            cells[exchange::STEADY_UNTIL] = Cell::number(0.0);
        }
    }

    /// At the end of a think, lets the agent doze if its scripts have asked to, and nothing that it has read forbids.
    pub(super) fn grant_doze(&mut self, cells: &[Cell]) {
        let viewer = self.viewer();
        let Pending { doze, may_doze, percepts, .. } = self.pending;
        if doze.until == 0 || !*may_doze {
            return;
        }
        // A microsecond early, so that rounding cannot make it a think late.
        doze.until = doze.until.min(nanos(cells[exchange::STEADY_UNTIL].float())).saturating_sub(1000);
        doze.until = doze.until.min(self.agent.think_by.map_or(Nanos::MAX, |by| by.get()));
        if doze.until > self.now {
            doze.note_answers(viewer, percepts);
            doze.reads_globals |= viewer.mould.facts.iter().any(|fact| matches!(fact, Fact::Global(_)));
            doze.globals_version = self.world.globals_version;
            doze.skipped = 0;
            std::mem::swap(&mut self.agent.doze, doze);
        }
    }
}

impl Agent {
    /// Skips the think that is due, unless there is a reason to wake. `percepts` is working space.
    pub fn dozes_on(&mut self, viewer: Viewer<'_>, now: Nanos, percepts: &mut Vec<Percept>) -> bool {
        let mut is_unchanged = |watch: &Watch| match watch {
            Watch::Count(look, count) => viewer.count(look, percepts) == *count,
            Watch::Survey { look, fields, ids, values } => {
                viewer.survey_by_id(look, percepts);
                percepts.iter().map(|percept| &percept.id).eq(ids)
                    && viewer.fields(percepts, fields).eq(values.iter().copied())
            }
            Watch::NoDeaths(look) => viewer.deaths(look, self.deaths_known).next().is_none(),
            Watch::Alive(id) => viewer.world.body(*id).is_some_and(|body| body.is_alive(viewer.mould.life)),
            Watch::Still(pos) => viewer.body.pos == *pos,
        };
        let dozes = now < self.doze.until
            && now < self.doing.next_deadline()
            && !(self.doze.reads_globals && viewer.world.globals_version != self.doze.globals_version)
            && self.doze.watches.iter().all(&mut is_unchanged);
        if dozes {
            self.doze.skipped = self.doze.skipped.saturating_add(1);
            self.deaths_known = viewer.world.deaths.total();
        }
        dozes
    }
}
