//! What becomes of a script that fails: it is reported once, and cannot cost the game time again and again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use crate::Problem;
use crate::lua::{Cause, Fault};
use crate::record::Input;
use crate::world::Symbol;

/// After this many of a mind's agents have had to be stopped, the rest are not tried. Each stop costs a frame.
pub const STRIKES: u32 = 3;
/// The different errors, and warnings, that scripts may give under one revision.
const ERRORS: usize = 10_000;
const WARNINGS: usize = 1000;

/// All of it is forgotten on a reload.
#[derive(Default)]
pub struct Faults {
    reported: FxHashSet<(Symbol, Option<String>, Option<u32>)>,
    warned: FxHashSet<(Symbol, String)>,
    benched: FxHashSet<u64>,
    strikes: FxHashMap<Symbol, u32>,
    /// This tick's, which count from the next. Until then, what they do depends on how turns are shared out.
    fresh_strikes: Vec<Symbol>,
    /// Those who were not tried on this tick because of them.
    pub skipped: Vec<u64>,
    /// In a replay, who was stopped or skipped on this tick. How long a script takes cannot be replayed.
    pub recorded: FxHashMap<u64, Option<Problem>>,
}

impl Faults {
    /// Gives a mind's strikes if its agent may run. If not, there may be a fault to report.
    pub fn permit(&self, id: u64, mind: Symbol) -> Result<u32, Option<Fault>> {
        if let Some(problem) = self.recorded.get(&id) {
            return Err(problem.clone().map(|problem| Fault { problem, cause: Cause::TookTooLong }));
        }
        let strikes = self.strikes.get(&mind).copied().unwrap_or(0);
        if strikes >= STRIKES || self.benched.contains(&id) { Err(None) } else { Ok(strikes) }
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
    pub(super) fn report(&mut self, id: u64, mind: Symbol, Fault { mut problem, cause }: Fault) {
        if cause != Cause::Threw {
            self.faults.benched.insert(id);
            self.faults.fresh_strikes.push(mind);
            self.note_input(|| Input::Stop { agent: id, problem: problem.clone() });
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

    /// To be called once every turn of a tick has been merged.
    pub(super) fn close_faults(&mut self) {
        let Faults { fresh_strikes, strikes, skipped, recorded, .. } = &mut self.faults;
        fresh_strikes.drain(..).for_each(|mind| *strikes.entry(mind).or_default() += 1);
        recorded.clear();
        if !skipped.is_empty() {
            let skipped = std::mem::take(skipped);
            self.note_input(|| Input::Skip(skipped));
        }
    }

    /// Tells of a warning once, however many agents have it.
    pub(super) fn warn(&mut self, id: u64, mind: Symbol, warning: String) {
        if self.faults.warned.len() < WARNINGS && self.faults.warned.insert((mind, warning.clone())) {
            self.outbox
                .warnings
                .push(Problem::new(format!("{warning} (agent {id}, of mind {})", mind.as_str())));
        }
    }

    pub(super) fn note_input(&mut self, input: impl FnOnce() -> Input) {
        self.self_check.iter_mut().for_each(|check| check.interrupt());
        if let Some(recorder) = &mut self.recorder {
            recorder.note(input());
        }
    }
}
