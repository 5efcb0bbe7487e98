//! Finds scripts that keep state where a snapshot cannot reach it, and so would break a rollback or a saved game.
//!
//! After each tick a second host goes back a few ticks, runs them again and compares. The game's own host is never
//! rewound, so the check changes no decision and the game's hooks are not asked twice.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Host, Snapshot};
use crate::hooks::Rulings;
use crate::{Frame, Operate, Problem, Result, Signal};

/// What a script notes once and keeps comes through a rewind, but not through a new VM, as in a new process.
const TICKS_IN_ONE_VM: u64 = 50;

pub(super) struct SelfCheck {
    depth: usize,
    /// The state before the first of the steps.
    start: Option<Snapshot>,
    steps: VecDeque<Step>,
    /// The second host, and the revision that it is of.
    double: Option<(Host, u64)>,
    /// Each mind is reported once under a revision.
    blamed: FxHashSet<(u64, String)>,
}

struct Step {
    frame: Frame,
    rulings: Rulings,
    asked_for: (Vec<Operate>, Vec<Signal>),
    after: Snapshot,
}

impl SelfCheck {
    /// Something besides a frame has changed the host, and no rewind may cross that.
    pub fn interrupt(&mut self) {
        self.start = None;
        self.steps.clear();
    }
}

impl Host {
    /// After each tick, rewinds this many ticks, runs them again and compares. A difference is reported in
    /// [`Reply::errors`](crate::Reply::errors). It is for tests and debug builds, as a tick then costs many times
    /// as much. 0 turns it off.
    pub fn self_check(&mut self, ticks: usize) {
        let (start, steps, double, blamed) = <_>::default();
        self.self_check =
            (ticks > 0).then(|| SelfCheck { depth: ticks, start, steps, double, blamed }.into());
    }

    pub(super) fn open_self_check(&mut self) {
        if let Some(mut check) = self.self_check.take() {
            check.start.get_or_insert_with(|| self.snapshot());
            self.self_check = Some(check);
        }
    }

    pub(super) fn close_self_check(&mut self, frame: &Frame) {
        let Some(mut check) = self.self_check.take_if(|check| check.start.is_some()) else { return };
        let (frame, rulings) = (frame.clone(), self.hooks.rulings.clone());
        let asked_for = (self.outbox.start.clone(), self.outbox.signals.clone());
        // This tick's reply is on its way to the game, and is no part of the state that the next one starts from.
        let reply = std::mem::take(&mut self.outbox);
        check.steps.push_back(Step { frame, rulings, asked_for, after: self.snapshot() });
        self.outbox = reply;
        if check.steps.len() > check.depth {
            check.start = check.steps.pop_front().map(|step| step.after);
        }
        match self.run_again(&mut check) {
            Ok(None) => {}
            Ok(Some((tick, agent, part))) => self.blame(&mut check, tick, agent, &part),
            Err(error) => self.outbox.errors.extend(error.into_problems()),
        }
        self.self_check = Some(check);
    }

    /// Gives the first tick, agent and part of it that do not come out the same.
    fn run_again(&self, check: &mut SelfCheck) -> Result<Option<(u64, Option<u64>, String)>> {
        let is_current = |(_, revision): &(Host, u64)| {
            *revision == self.revision && !self.clock.tick.is_multiple_of(TICKS_IN_ONE_VM)
        };
        let (double, _) = match check.double.take().filter(is_current) {
            Some(held) => check.double.insert(held),
            None => check.double.insert((Host::new(&self.project, 0)?, self.revision)),
        };
        (double.hooks.replaying, double.traced) = (true, self.traced.clone());
        // With only one step, a script's own counter would keep time with the game's unless that ran twice.
        for _ in 0..if check.steps.len() == 1 { 2 } else { 1 } {
            check.start.iter().try_for_each(|start| double.roll_back(start).map(drop))?;
            for Step { frame, rulings, asked_for: (start, signals), after } in &check.steps {
                double.hooks.rulings.clone_from(rulings);
                let reply = double.tick(frame)?;
                let asked = unequal(start, &reply.start).map(|it| (it.agent, "Operates"));
                let asked = asked.or(unequal(signals, &reply.signals).map(|it| (it.agent, "signals")));
                let again = double.snapshot();
                if asked.is_some() || again.checksum() != after.checksum() {
                    let found = after.first_difference(&again).or(asked.map(|(id, part)| (id, part.into())));
                    let (agent, part) = found.unzip();
                    return Ok(Some((
                        after.tick(),
                        agent,
                        part.unwrap_or("values that agents share".into()),
                    )));
                }
            }
        }
        Ok(None)
    }

    fn blame(&mut self, check: &mut SelfCheck, tick: u64, agent: Option<u64>, part: &str) {
        let seat = agent.and_then(|id| self.roster.seats.get(&id));
        let mind = seat.map_or("", |seat| &self.makeups[seat.makeup].recipe.mind);
        if check.blamed.insert((self.revision, mind.into())) {
            let whose = agent.map_or(String::new(), |id| format!(" of agent {id}, of mind {mind},"));
            self.outbox.errors.push(Problem::new(format!(
                "self-check: the {part}{whose} came out differently when tick {tick} was run again. A script keeps \
                 something between turns in a local of its file, or goes by a table's address; keep it in agent.data"
            )));
        }
    }
}

fn unequal<'a, T: PartialEq>(first: &'a [T], second: &'a [T]) -> Option<&'a T> {
    let place = (0..first.len().max(second.len())).find(|&place| first.get(place) != second.get(place))?;
    first.get(place).or(second.get(place))
}
