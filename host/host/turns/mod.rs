//! Gives a turn to each agent that is due, on one thread or several, and merges what they asked for into the reply.
//!
//! A turn reads the world as the frame left it, and writes only its own seat and a [`Sheet`]. Sheets are merged in
//! the order of the agents, so the reply is the same however the turns were shared out.

mod crew;
mod sheet;
mod stretch;
mod trouble;
mod worker;

pub use crew::Crew;
pub use sheet::Sheet;

use self::stretch::Stretches;
use self::trouble::Trouble;
use self::worker::Round;
use super::Host;
use super::holds::{Queued, Why};
use crate::agent::Ledger;
use crate::lua::{Cause, Fault};
use crate::world::Symbol;
use crate::{Error, Result, limits};

/// Fewer turns than this are over before another thread would have woken.
const WORTH_SHARING: usize = 64;
/// A stretch is short enough to stay in the cache, and for the threads to finish together.
const LONGEST_STRETCH: usize = 128;

/// A macro, so that it borrows only the fields that it reads.
macro_rules! round {
    ($host:ident) => {
        Round {
            project: &$host.project,
            world: &$host.world,
            makeups: &$host.makeups,
            faults: &$host.faults,
            traced: &$host.traced,
            clock: $host.clock,
            is_recorded: $host.recorder.is_some(),
            is_hooked: $host.hooks.are_watching(),
        }
    };
}

impl Host {
    /// Shares each tick's turns among this many threads, each with a Lua VM of its own. Replies do not depend on it.
    ///
    /// A [`Hook`](crate::Hook) is asked in the agents' order, so a host that has one uses a single thread.
    ///
    /// ```
    /// let mut host = hotwit::Host::new(&hotwit::Project::stock()?, 1)?;
    /// host.set_threads(2)?;
    /// # Ok::<(), hotwit::Error>(())
    /// ```
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if !(1..=limits::THREADS).contains(&threads) {
            return Err(Error::refused(format!("threads is {threads}; expected 1 to {}", limits::THREADS)));
        }
        self.crew.resize(threads, &self.project)?;
        self.makeups.in_use().threads = threads;
        Ok(())
    }

    pub(super) fn take_turns(&mut self) {
        let _span = tracing::debug_span!("turns", agents = self.roster.wake.len()).entered();
        let mut due = std::mem::take(&mut self.roster.due);
        self.outbox.deferred = self.roster.list_due(&mut self.clock, &mut due);
        if !due.is_empty() && self.makeups.noticed.contains(&Symbol::ANYTHING) {
            self.world.index_all();
        } else if !due.is_empty() {
            self.makeups.noticed.iter().for_each(|&kind| self.world.index(kind));
        }
        self.world.forget_crowds();
        self.crew.shed_shapes(self.makeups.shape_count(), &self.project);

        // A hook must have watched each agent's turn before it rules on the next one's.
        let at_once = if self.hooks.are_idle() { due.len().max(1) } else { 1 };
        let trouble = Trouble::default();
        due.chunks(at_once).for_each(|due| self.take_round(due, &trouble));
        self.close_faults();
        self.roster.due = due;
    }

    fn take_round(&mut self, due: &[usize], trouble: &Trouble) {
        let round = round!(self);
        let threads = if due.len() < WORTH_SHARING { 1 } else { self.crew.threads() };
        let length =
            if threads > 1 { (due.len() / (4 * threads)).clamp(1, LONGEST_STRETCH) } else { LONGEST_STRETCH };
        let (mut sheets, count) = (std::mem::take(&mut self.sheets), due.len().div_ceil(length));
        sheets.resize_with(sheets.len().max(count), Sheet::default);

        let stretches = Stretches::new(&mut self.roster, due.chunks(length), &mut sheets);
        match threads {
            1 => self.crew.work_alone(&round, trouble, stretches, &mut self.hooks),
            _ => self.crew.work_together(&round, trouble, stretches),
        }
        sheets[..count].iter_mut().for_each(|sheet| self.merge(sheet));
        self.sheets = sheets;
    }

    /// Gives an agent its long turn, if its line has room. It comes in its place among the others, so that no reply
    /// depends on whether a turn was long.
    fn take_long_turn(&mut self, queued: Queued) {
        let (Queued { index, id, mind, why }, now) = (queued, self.clock.now);
        self.faults.dear.extend((why == Why::Dear).then_some(id));
        let Some(line) = self.faults.holds.admit(queued, now) else { return };
        let (mut sheet, mut steps) = (Sheet::default(), limits::STEPS_IN_TURN);
        let seat = &mut self.roster.seats[index];
        let outcome = match self.faults.recorded_stops.remove(&id) {
            Some(problem) => Err(Fault { problem, cause: Cause::TookTooLong }),
            None => self.crew.first().take_long_turn(
                &round!(self),
                (index, id),
                seat,
                &mut self.hooks,
                &mut sheet,
                &mut steps,
            ),
        };
        match outcome {
            Ok(wake) => {
                self.roster.wake[index] = wake;
                self.merge(&mut sheet);
                if self.faults.holds.note_long_turn(line, limits::STEPS_IN_TURN - steps) {
                    let warning =
                        "its scripts do so much work that its agents' thinks are spread over more ticks";
                    self.warn(id, mind, warning.into());
                }
            }
            Err(fault) => {
                let until = self.faults.holds.note_stop(line, id, now);
                self.roster.wake[index] = until.min(seat.agent.doing.next_deadline());
                self.report(id, mind, fault);
            }
        }
    }

    /// Writes in an agent's ledger from outside its turn.
    pub(super) fn with_ledger<R>(&mut self, index: usize, write: impl FnOnce(&mut Ledger<'_>) -> R) -> R {
        let (&agent, seat) =
            self.roster.seats.get_index_mut(index).expect("callers pass the index of a seat");
        let noted = self.traced.has(agent) || self.hooks.are_watching();
        let (doing, output) = (&mut seat.agent.doing, &mut self.output);
        let result = write(&mut Ledger { agent, now: self.clock.now, doing, output, noted });
        if !self.output.is_empty() {
            let mut output = std::mem::take(&mut self.output);
            if let Some(recorder) = self.recorder.as_mut().filter(|_| output.asks_anything()) {
                recorder.decide([(agent, crate::record::digest(doing, &output))]);
            }
            self.post(&mut output);
            self.output = output;
        }
        self.follow(index, false, (0, 0));
        result
    }

    /// Takes an Operate back from the game, and tells its agent.
    pub(super) fn cancel(&mut self, index: usize, op: u64, outcome: Symbol) {
        let ended = self.with_ledger(index, |ledger| ledger.cancel_operate(op, outcome.as_str()));
        self.roster.seats[index].agent.tell_of_end(ended, outcome, crate::Value::Nil);
        self.roster.rouse(index);
    }
}
