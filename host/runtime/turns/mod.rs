//! Gives a turn to each agent that is due, on one thread or several, and merges what they asked for into the reply.
//!
//! A turn reads the world as the frame left it, and writes only its own seat and a [`Harvest`]. Harvests are merged in
//! the order of the agents, so the reply is the same however the turns were shared out.

mod batch;
mod crew;
mod harvest;
mod trouble;
mod worker;

pub use crew::Crew;
use harvest::Harvest;

use self::batch::Batches;
use self::trouble::Trouble;
use self::worker::Round;
use super::Sim;
use super::faults::Faults;
use super::holds::{Queued, Why};
use super::record::Input;
use crate::runtime::runs;
use crate::world::Symbol;
use crate::{ProblemKind, limits};

/// Fewer turns than this are over before another thread would have woken.
const WORTH_SHARING: usize = 64;
/// A batch is short enough to stay in the cache, and for the threads to finish together.
const LONGEST_BATCH: usize = 128;

/// A macro, so that it borrows only the fields that it reads.
macro_rules! round {
    ($sim:ident) => {
        Round {
            project: &$sim.project,
            world: &$sim.world,
            makeups: &$sim.makeups,
            faults: &$sim.faults,
            traced: &$sim.traced,
            clock: $sim.clock,
            is_recorded: $sim.recorders.any(),
        }
    };
}

impl Crew {
    pub fn take_turns(&mut self, sim: &mut Sim) {
        let _span = tracing::debug_span!("turns", agents = sim.roster.wake.len()).entered();
        let mut due = std::mem::take(&mut sim.roster.due);
        sim.outbox.deferred = sim.roster.list_due(&mut sim.clock, &mut due);
        if !due.is_empty() && sim.makeups.noticed.contains(&Symbol::ANYTHING) {
            sim.world.index_all();
        } else if !due.is_empty() {
            for &kind in sim.makeups.noticed.iter() {
                sim.world.index(kind);
            }
        }
        sim.world.forget_crowds();
        self.shed_moulds(sim.makeups.mould_count(), &sim.project);

        sim.hooks.begin_tick();
        let trouble = Trouble::default();
        let mut rest = &due[..];
        while !rest.is_empty() {
            // A hook must have watched each of its agents' turns before it rules on the next one's.
            let is_hooked = |&index: &usize| sim.hooks.are_asked_about(sim.roster.id_at(index));
            let first_hooked = if sim.hooks.are_there() { rest.iter().position(is_hooked) } else { None };
            let count = first_hooked.map_or(rest.len(), |first| first.max(1));
            self.take_round(sim, &rest[..count], &trouble);
            rest = &rest[count..];
        }
        close_faults(sim);
        sim.roster.due = due;
    }

    fn take_round(&mut self, sim: &mut Sim, due: &[usize], trouble: &Trouble) {
        let round = round!(sim);
        let threads = if due.len() < WORTH_SHARING { 1 } else { self.threads() };
        let length =
            if threads > 1 { (due.len() / (4 * threads)).clamp(1, LONGEST_BATCH) } else { LONGEST_BATCH };
        let mut harvests = std::mem::take(&mut self.harvests);
        let count = due.len().div_ceil(length);
        harvests.resize_with(harvests.len().max(count), Harvest::default);

        let batches = Batches::new(&mut sim.roster, due.chunks(length), &mut harvests);
        match threads {
            1 => self.work_alone(&round, trouble, batches, &mut sim.hooks),
            _ => self.work_together(&round, trouble, batches),
        }
        for harvest in harvests[..count].iter_mut() {
            self.merge(sim, harvest);
        }
        self.harvests = harvests;
    }

    /// Gives an agent its long turn, if its line has room. It comes in its place among the others, so that no reply
    /// depends on whether a turn was long.
    fn take_long_turn(&mut self, sim: &mut Sim, queued: Queued) {
        let (Queued { index, id, mind, why }, now) = (queued, sim.clock.now);
        sim.faults.dear.extend((why == Why::Dear).then_some(id));
        let Some(line) = sim.faults.holds.admit(queued, now) else { return };
        let mut harvest = Harvest::default();
        let mut steps = limits::STEPS_IN_TURN;
        let seat = &mut sim.roster.seats[index];
        let outcome = match sim.faults.recorded_stops.remove(&id) {
            Some(problem) => Err(problem.of_kind(ProblemKind::OutOfTime)),
            None => self.workers[0].take_long_turn(
                &round!(sim),
                (index, id),
                seat,
                &mut sim.hooks,
                &mut harvest,
                &mut steps,
            ),
        };
        match outcome {
            Ok(wake) => {
                sim.roster.wake[index] = wake;
                self.merge(sim, &mut harvest);
                if sim.faults.holds.note_long_turn(line, limits::STEPS_IN_TURN - steps) {
                    let warning =
                        "its scripts do so much work that its agents' thinks are spread over more ticks";
                    sim.warn(id, mind, warning.into());
                }
            }
            Err(fault) => {
                let until = sim.faults.holds.note_stop(line, id, now);
                sim.roster.wake[index] = until.min(seat.agent.doing.next_deadline());
                sim.report(id, mind, fault);
            }
        }
    }

    fn merge(&mut self, sim: &mut Sim, harvest: &mut Harvest) {
        for (mut before, queued) in std::mem::take(&mut harvest.earlier) {
            self.merge(sim, &mut before);
            self.take_long_turn(sim, queued);
        }
        harvest.renumber(sim);
        sim.post(&mut harvest.output);
        sim.recorders.each(|recorder| recorder.decide(harvest.decisions.iter().copied()));
        harvest.decisions.clear();
        for (index, new_plan, expects) in harvest.courses.drain(..) {
            runs::follow(sim, index, new_plan.is_some(), expects);
            if let Some((plans, plan)) = sim.new_plans.as_mut().zip(new_plan) {
                plans.insert(sim.roster.id_at(index), plan);
            }
        }
        sim.wishes.append(&mut harvest.wishes);
        for (id, mind, warning) in harvest.warnings.drain(..) {
            sim.warn(id, mind, warning);
        }
        for id in harvest.freed.drain(..) {
            sim.faults.holds.free(id);
        }
        for (id, mind, fault) in harvest.errors.drain(..) {
            sim.faults.holds.note_error(id);
            sim.report(id, mind, fault);
        }
    }
}

/// To be called once every turn of a tick has been merged.
fn close_faults(sim: &mut Sim) {
    let Faults { holds, dear, recorded_dear, recorded_stops, .. } = &mut sim.faults;
    holds.close_tick(sim.clock.now);
    recorded_dear.clear();
    recorded_stops.clear();
    if !dear.is_empty() {
        let dear = std::mem::take(dear);
        sim.note_input(|| Input::Skip(dear));
    }
}
