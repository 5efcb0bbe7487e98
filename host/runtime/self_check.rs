//! Finds scripts that keep state where a snapshot cannot reach it, and so would break a rollback or a saved game.
//!
//! After each tick a second host goes back a few ticks, runs them again and compares. The game's own host is never
//! rewound, so the check changes no decision and the game's hooks are not asked twice.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Host, Sim, Snapshot};
use crate::api::{Rulings, Whom};
use crate::{Frame, Operate, Problem, ProblemKind, Result, Signal};

/// What a script notes once and keeps comes through a rewind, but not through a new VM, as in a new process.
const TICKS_IN_ONE_VM: u64 = 50;

#[derive(Default)]
pub struct SelfCheck {
    depth: usize,
    /// The state before the first of the steps.
    start: Option<Snapshot>,
    steps: VecDeque<Step>,
    /// How many changes the game had had by then.
    changes: u64,
    /// The second host, and the revision that it is of.
    double: Option<(Host, u64)>,
    /// Each mind is reported once under a revision.
    blamed: FxHashSet<(u64, String)>,
}

struct Step {
    frame: Frame,
    rulings: Rulings,
    asking: Whom,
    asked_for: (Vec<Operate>, Vec<Signal>),
    after: Snapshot,
}

impl SelfCheck {
    pub fn new(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }

    pub fn before_tick(&mut self, sim: &mut Sim) {
        // No rewind may cross a change that is not a frame.
        if std::mem::replace(&mut self.changes, sim.changes) != sim.changes {
            self.start = None;
            self.steps.clear();
        }
        self.start.get_or_insert_with(|| Snapshot::of(sim));
    }

    pub fn after_tick(&mut self, sim: &mut Sim, frame: &Frame) {
        if self.changes != sim.changes {
            return;
        }
        let frame = frame.clone();
        let rulings = sim.hooks.rulings.clone();
        let asking = sim.hooks.asking.clone();
        let asked_for = (sim.outbox.start.clone(), sim.outbox.signals.clone());
        // This tick's reply is on its way to the game, and is no part of the state that the next one starts from.
        let reply = std::mem::take(&mut sim.outbox);
        self.steps.push_back(Step { frame, rulings, asking, asked_for, after: Snapshot::of(sim) });
        sim.outbox = reply;
        if self.steps.len() > self.depth {
            self.start = self.steps.pop_front().map(|step| step.after);
        }
        match self.run_again(sim) {
            Ok(None) => {}
            Ok(Some((tick, agent, part))) => self.blame(sim, tick, agent, &part),
            Err(error) => sim.outbox.errors.extend(error.into_problems()),
        }
    }

    /// Gives the first tick, agent and part of it that do not come out the same.
    fn run_again(&mut self, sim: &Sim) -> Result<Option<(u64, Option<u64>, String)>> {
        let is_current = |(_, revision): &(Host, u64)| {
            *revision == sim.revision && !sim.clock.tick.is_multiple_of(TICKS_IN_ONE_VM)
        };
        let (double, _) = match self.double.take().filter(is_current) {
            Some(held) => self.double.insert(held),
            None => self.double.insert((Host::new(&sim.project, 0)?, sim.revision)),
        };
        double.sim.hooks.replaying = true;
        double.sim.traced = sim.traced.clone();
        // With only one step, a script's own counter would keep time with the game's unless that ran twice.
        for _ in 0..if self.steps.len() == 1 { 2 } else { 1 } {
            self.start.iter().try_for_each(|start| double.roll_back(start).map(drop))?;
            for Step { frame, rulings, asking, asked_for: (start, signals), after } in &self.steps {
                double.sim.hooks.rulings.clone_from(rulings);
                double.sim.hooks.asking.clone_from(asking);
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

    fn blame(&mut self, sim: &mut Sim, tick: u64, agent: Option<u64>, part: &str) {
        let seat = agent.and_then(|id| sim.roster.seats.get(&id));
        let mind = seat.map_or("", |seat| &sim.makeups[seat.makeup].recipe.mind);
        if self.blamed.insert((sim.revision, mind.into())) {
            let whose = agent.map_or(String::new(), |id| format!(" of agent {id}, of mind {mind},"));
            let message = format!(
                "self-check: the {part}{whose} came out differently when tick {tick} was run again. A script keeps \
                 something between turns in a local of its file, or goes by a table's address; keep it in agent.data"
            );
            sim.outbox
                .errors
                .push(Problem { agent, ..Problem::new(message).of_kind(ProblemKind::NotRepeatable) });
        }
    }
}

fn unequal<'a, T: PartialEq>(first: &'a [T], second: &'a [T]) -> Option<&'a T> {
    let place = (0..first.len().max(second.len())).find(|&place| first.get(place) != second.get(place))?;
    first.get(place).or(second.get(place))
}
