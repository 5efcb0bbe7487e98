//! What becomes of a script that fails: it is reported once, and cannot cost the game time again and again.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use crate::Problem;
use crate::lua::{Cause, Fault, thread_time};
use crate::record::Input;
use crate::world::Symbol;

/// After this many of a mind's agents have had to be stopped, the rest are not tried. Each stop costs a frame.
const STRIKES: u32 = 3;
/// The different errors, and warnings, that scripts may give under one revision.
const ERRORS: usize = 10_000;
const WARNINGS: usize = 1000;

/// Once a tick has lasted this long, each mind may have this much more of it in turns that are slow on the whole.
const LONG_TICK: Duration = Duration::from_secs(1);
const SLOW_TURN: Duration = Duration::from_millis(1);

/// Finds a mind whose turns each end in time, but that would hold the game up for minutes with a crowd of them.
pub struct Pace {
    started: Instant,
    is_long: bool,
    /// Each mind's processor time and turns, since the tick became long.
    spent: FxHashMap<Symbol, (Duration, u32)>,
}

impl Pace {
    pub fn new() -> Self {
        Self { started: Instant::now(), is_long: false, spent: FxHashMap::default() }
    }

    /// Takes the nth turn of the tick, unless its mind has been found too slow.
    pub fn time(
        &mut self,
        nth: usize,
        mind: Symbol,
        turn: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.is_long |= nth % 16 == 15 && self.started.elapsed() > LONG_TICK;
        if !self.is_long {
            return turn();
        }
        let (spent, turns) = self.spent.entry(mind).or_default();
        if *spent > LONG_TICK.max(SLOW_TURN * *turns) {
            let each_ms = (*spent / *turns).as_millis();
            let message =
                format!("its agents take {each_ms} ms for each think, and were holding the game up");
            let problem = Problem::at(&format!("methods/{}/plan.lua", mind.as_str()), 1, message);
            return Err(Fault { problem, cause: Cause::TookTooLong });
        }
        let (started, outcome) = (thread_time(), turn());
        (*spent, *turns) = (*spent + (thread_time() - started), *turns + 1);
        outcome
    }
}

/// All of it is forgotten on a reload.
#[derive(Default)]
pub struct Faults {
    reported: FxHashSet<(Symbol, Option<String>, Option<u32>)>,
    warned: FxHashSet<(Symbol, String)>,
    benched: FxHashSet<u64>,
    strikes: FxHashMap<Symbol, u32>,
    /// In a replay, the agents that the watchdog stopped on this tick. How long a script takes cannot be replayed.
    pub recorded_stops: Vec<(u64, Problem)>,
}

impl Faults {
    /// Whether an agent may run. If not, there may be a fault to report.
    pub fn permit(&mut self, id: u64, mind: Symbol) -> Result<(), Option<Fault>> {
        if let Some(place) = self.recorded_stops.iter().position(|(stopped, _)| *stopped == id) {
            return Err(Some(Fault {
                problem: self.recorded_stops.swap_remove(place).1,
                cause: Cause::TookTooLong,
            }));
        }
        let is_benched = !self.strikes.is_empty()
            && (self.benched.contains(&id)
                || self.strikes.get(&mind).is_some_and(|&strikes| strikes >= STRIKES));
        if is_benched { Err(None) } else { Ok(()) }
    }

    pub fn pardon(&mut self, id: u64) {
        self.benched.remove(&id);
    }

    pub fn pardon_all(&mut self) {
        self.benched.clear();
        self.strikes.clear();
    }

    /// The ids and minds that are not being run, for a snapshot.
    pub fn bench(&self) -> Bench {
        let mut bench = (Vec::from_iter(self.benched.clone()), Vec::from_iter(self.strikes.clone()));
        bench.0.sort_unstable();
        bench.1.sort_by_key(|(mind, _)| mind.as_str());
        bench
    }

    pub fn restore(&mut self, (agents, strikes): &Bench) {
        (self.benched, self.strikes) = (agents.iter().copied().collect(), strikes.iter().copied().collect());
    }
}

pub type Bench = (Vec<u64>, Vec<(Symbol, u32)>);

impl Host {
    /// `asked` is how many times the hooks had been asked before the turn that failed.
    pub(super) fn report(&mut self, id: u64, mind: Symbol, Fault { mut problem, cause }: Fault, asked: u32) {
        if cause != Cause::Threw {
            self.faults.benched.insert(id);
            *self.faults.strikes.entry(mind).or_default() += 1;
            // A replay skips this turn, so it must not count what the turn asked.
            self.hooks.take_back(asked);
            self.note_input(|| Input::Stop { agent: id, problem: problem.clone() });
        }
        if cause == Cause::AteMemory {
            // What it ate may be held by a script's own locals, where no collection would reach it.
            self.renew_vm();
        }
        if self.faults.reported.len() < ERRORS
            && self.faults.reported.insert((mind, problem.file.clone(), problem.line))
        {
            let fate = if cause == Cause::Threw {
                "skips its turns while this fails"
            } else {
                "waits for the next save"
            };
            problem.message = format!("{} (agent {id}, of mind {}, {fate})", problem.message, mind.as_str());
            tracing::warn!("{problem}");
            self.outbox.errors.push(problem);
        }
    }

    /// Nothing of any agent is in a VM, so a new one changes nothing but the memory in use.
    pub(super) fn renew_vm(&mut self) {
        match self.project.vm() {
            Ok(vm) => self.vm = vm,
            Err(error) => self.outbox.errors.extend(error.into_problems()),
        }
    }

    /// Tells of each of the last turn's warnings once, however many agents have it.
    pub(super) fn pass_on_warnings(&mut self, id: u64, mind: Symbol) {
        for warning in self.draft.warnings.drain(..) {
            if self.faults.warned.len() < WARNINGS && self.faults.warned.insert((mind, warning.clone())) {
                self.outbox
                    .warnings
                    .push(Problem::new(format!("{warning} (agent {id}, of mind {})", mind.as_str())));
            }
        }
    }

    pub(super) fn note_input(&mut self, input: impl FnOnce() -> Input) {
        self.self_check.iter_mut().for_each(|check| check.interrupt());
        if let Some(recorder) = &mut self.recorder {
            recorder.note(input());
        }
    }
}
