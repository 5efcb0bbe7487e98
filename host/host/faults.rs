//! What becomes of a script that fails: it is reported once, and its agent is [held back](super::holds).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use super::holds::Holds;
use super::once::Once;
use crate::Problem;
use crate::lua::{Cause, Fault};
use crate::record::Input;
use crate::world::Symbol;

/// All of it is forgotten on a reload.
#[derive(Default)]
pub struct Faults {
    reported: Once<10_000>,
    warned: Once<1000>,
    pub holds: Holds,
    /// Those who were sent to the line on this tick because trying them was dear.
    pub dear: Vec<u64>,
    /// In a replay, what a clock or the heap decided on this tick, since neither can be replayed.
    pub recorded_dear: FxHashSet<u64>,
    pub recorded_stops: FxHashMap<u64, Problem>,
}

impl Host {
    pub(super) fn report(&mut self, id: u64, mind: Symbol, Fault { mut problem, cause }: Fault) {
        if cause.is_dear() {
            self.note_input(|| Input::Stop { agent: id, problem: problem.clone() });
        }
        if self.faults.reported.is_news((mind, &problem.file, problem.line), self.clock.now) {
            let fate = if cause == Cause::Threw {
                "skips its turns while this fails"
            } else {
                "is tried again at growing intervals"
            };
            problem.message = format!("{} (agent {id}, of mind {}, {fate})", problem.message, mind.as_str());
            tracing::warn!("{problem}");
            self.outbox.errors.push(problem);
        }
    }

    /// To be called once every turn of a tick has been merged.
    pub(super) fn close_faults(&mut self) {
        let Faults { holds, dear, recorded_dear, recorded_stops, .. } = &mut self.faults;
        holds.close_tick(self.clock.now);
        recorded_dear.clear();
        recorded_stops.clear();
        if !dear.is_empty() {
            let dear = std::mem::take(dear);
            self.note_input(|| Input::Skip(dear));
        }
    }

    /// Tells of a warning once, however many agents have it.
    pub(super) fn warn(&mut self, id: u64, mind: Symbol, warning: String) {
        self.warn_once((mind, &warning), || format!("{warning} (agent {id}, of mind {})", mind.as_str()));
    }

    pub(super) fn warn_once(&mut self, about: impl std::hash::Hash, warning: impl FnOnce() -> String) {
        if self.faults.warned.is_news(about, self.clock.now) {
            self.outbox.warnings.push(Problem::new(warning()));
        }
    }

    pub(super) fn note_input(&mut self, input: impl FnOnce() -> Input) {
        self.self_check.iter_mut().for_each(|check| check.interrupt());
        if let Some(recorder) = &mut self.recorder {
            recorder.note(input());
        }
    }
}
