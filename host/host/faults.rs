//! What becomes of a script that fails: it is reported once, and cannot cost the game time again and again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use crate::Problem;
use crate::lua::{Cause, Fault};
use crate::record::Input;
use crate::world::Symbol;

/// After this many of a mind's agents have had to be stopped, the rest are not tried. Each stop costs a frame.
const STRIKES: u32 = 3;
/// The different warnings that scripts may give under one revision.
const WARNINGS: usize = 1000;

/// All of it is forgotten on a reload.
#[derive(Default)]
pub struct Faults {
    reported: FxHashSet<(Option<String>, Option<u32>)>,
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
            self.hooks.asked = asked;
            if !self.hooks.replaying {
                self.hooks.rulings.retain(|(nth, _)| *nth <= asked);
            }
            self.note_input(|| Input::Stop { agent: id, problem: problem.clone() });
        }
        if cause == Cause::AteMemory {
            // What it ate may be held by a script's own locals, where no collection would reach it.
            match self.project.vm() {
                Ok(vm) => self.vm = vm,
                Err(error) => self.outbox.errors.extend(error.into_problems()),
            }
        }
        if self.faults.reported.insert((problem.file.clone(), problem.line)) {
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
        if let Some(recorder) = &mut self.recorder {
            recorder.note(input());
        }
    }
}
