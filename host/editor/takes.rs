//! The runs that the page can score: the one that is being watched, and the last few before it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::evaluate::Verdict;
use crate::runtime::record::Run;
use crate::runtime::runs::RunNews;

const KEPT: usize = 6;

/// A run as the editor has seen it or, if the game has begun none, a stretch of play between runs.
#[derive(Clone, Default)]
pub struct Take {
    pub number: u64,
    /// Whom the game has said that it is about.
    pub mind: Option<String>,
    pub agent: Option<u64>,
    pub from_s: f64,
    pub to_s: Option<f64>,
    /// Whether the tape still has it.
    pub is_on_tape: bool,
    /// What it came to, and its id if the game has stored it.
    pub ended: Option<(Arc<Run>, Option<String>)>,
    /// By mind. It keeps one id, however often it is stored as it goes on.
    pub ids: BTreeMap<String, String>,
    /// What has been said of the whole of it before its end.
    pub waiting: Vec<Verdict>,
}

#[derive(Default)]
pub struct Takes {
    all: VecDeque<Take>,
    made: u64,
    /// How many have had their waiting verdicts passed.
    pub settled: u64,
}

impl Takes {
    pub fn get(&mut self, number: u64) -> Option<&mut Take> {
        self.all.iter_mut().find(|take| take.number == number)
    }

    /// The verdicts that were waiting for a take have been passed.
    pub fn settle(&mut self, number: u64) {
        self.get(number).into_iter().for_each(|take| take.waiting.clear());
        self.settled += 1;
    }

    pub fn has_waiting(&self) -> bool {
        self.all.iter().any(|take| !take.waiting.is_empty())
    }

    pub fn latest(&self) -> Option<&Take> {
        self.all.back()
    }

    /// The last that the tape has, of those that had begun by this time.
    pub fn at(&self, time_s: f64) -> Option<&Take> {
        let mut taped = self.all.iter().filter(|take| take.is_on_tape);
        taped.clone().rfind(|take| take.from_s <= time_s).or(taped.next())
    }

    /// Gives the one that it cuts short, if any.
    fn begin(&mut self, take: Take, now_s: f64) -> Option<Take> {
        self.all.pop_back_if(|last| last.to_s.is_none() && last.from_s == now_s && last.ids.is_empty());
        let cut = self.all.back_mut().filter(|last| last.to_s.is_none()).map(|last| {
            last.to_s = Some(now_s);
            last.clone()
        });
        self.made += 1;
        self.all.push_back(Take { number: self.made, is_on_tape: true, ..take });
        self.all.drain(..self.all.len().saturating_sub(KEPT));
        cut
    }

    /// Gives the one that has ended or been cut short, if any.
    pub fn hear(&mut self, news: RunNews, now_s: f64, is_launched: bool) -> Option<Take> {
        match news {
            RunNews::Begun { mind, agent } => {
                self.begin(Take { mind: Some(mind), agent, from_s: now_s, ..Take::default() }, now_s)
            }
            RunNews::Ended(run, id) => {
                let last = self.all.back_mut().filter(|last| last.to_s.is_none())?;
                (last.mind, last.to_s) = (run.mind.clone(), Some(now_s));
                // A launched game's run is stored again, with how it was launched.
                let id = id.filter(|_| !is_launched);
                last.ids.extend(run.mind.clone().zip(id.clone()));
                last.ended = Some((run.into(), id));
                let ended = last.clone();
                self.begin(Take { from_s: now_s, ..Take::default() }, now_s);
                Some(ended)
            }
        }
    }

    /// The game has started again, or has gone back. Gives the one that this cuts short, if any.
    pub fn start_again(&mut self, was_s: f64, now_s: f64) -> Option<Take> {
        self.all.iter_mut().for_each(|take| take.is_on_tape = false);
        self.begin(Take { from_s: now_s, ..Take::default() }, was_s)
    }

    /// The tape has started again, but the game's run goes on.
    pub fn go_on(&mut self) {
        self.all.iter_mut().for_each(|take| take.is_on_tape = take.to_s.is_none());
    }

    /// The game plays on from an earlier moment of a take, which makes another of it.
    pub fn fork(&mut self, was_s: f64, now_s: f64) -> Option<Take> {
        let Take { mind, agent, from_s, .. } = self.at(now_s).cloned().unwrap_or_default();
        self.all.iter_mut().for_each(|take| take.is_on_tape &= take.to_s.is_some_and(|to_s| to_s <= from_s));
        self.begin(Take { mind, agent, from_s, ..Take::default() }, was_s)
    }

    /// Newest first, without the play between runs, unless there has been nothing else.
    pub fn shown(&self) -> Json {
        let has_runs = self.all.iter().any(|take| take.mind.is_some());
        let shown =
            self.all.iter().rev().filter(|take| take.mind.is_some() || !has_runs && take.to_s.is_none());
        let told = shown.map(|take| {
            let run = take.ended.as_ref().map(|(run, _)| run);
            json!({
                "number": take.number, "mind": take.mind, "from_s": take.from_s, "to_s": take.to_s, "ids": take.ids,
                "metrics": run.map(|run| &run.metrics), "has_weights": run.is_none_or(|run| !run.weights.is_empty()),
                "waiting": take.waiting,
            })
        });
        told.collect()
    }
}
