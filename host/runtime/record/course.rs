//! What a run's agents spent their time on, and whether things went as they expected.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Metrics;
use crate::base::is_due;
use crate::world::Symbol;
use crate::{Error, Result};

/// Past this many changes of Plan or Act, the course ends although the run goes on.
const MOST_STEPS: usize = 100_000;

/// An agent's Plan and Act.
pub(crate) type Pursuit = (Option<Symbol>, Option<Symbol>);

/// The Plans and Acts of a run's agents over time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Course {
    /// In game time.
    span_s: Range<f64>,
    /// When an agent took up a pursuit. Oldest first.
    steps: Vec<(f64, u64, Pursuit)>,
    /// How many Reviews met a step of an Expect, and how many were held against one.
    expects: (u64, u64),
}

impl Course {
    /// The name, in a [`tally`](Self::tally), of the share of Reviews that met their step of an Expect.
    pub const EXPECTS_MET: &'static str = "expects:met";

    pub(crate) fn starting(time_s: f64) -> Self {
        Self { span_s: time_s..time_s, ..Self::default() }
    }

    pub(crate) fn note(&mut self, time_s: f64, agent: u64, pursuit: Pursuit) {
        if self.steps.len() < MOST_STEPS {
            // A course outlives the world that keeps its names.
            for name in [pursuit.0, pursuit.1].into_iter().flatten() {
                name.as_str();
            }
            self.steps.push((time_s, agent, pursuit));
        }
    }

    pub(crate) fn note_expects(&mut self, (met, all): (u64, u64)) {
        self.expects = (self.expects.0 + met, self.expects.1 + all);
    }

    /// Ends it at this time, which after a restore may be an earlier one.
    pub(crate) fn end_at(&mut self, time_s: f64) {
        self.steps.truncate(self.steps.partition_point(|step| step.0 <= time_s));
        let end_s = self.steps.get(MOST_STEPS - 1).map_or(time_s, |last| last.0);
        self.span_s = self.span_s.start.min(time_s)..end_s;
    }

    /// What the host measures of any game: the share of the time spent on each `plan:NAME` and `act:NAME`, and
    /// [`EXPECTS_MET`](Self::EXPECTS_MET). No game's metric has a colon in its name.
    pub fn tally(&self) -> Metrics {
        let mut tally = self.shares(self.span_s.clone(), None);
        let (met, all) = self.expects;
        tally.extend((all > 0).then(|| (Self::EXPECTS_MET.into(), met as f64 / all as f64)));
        tally
    }

    /// The shares of one stretch of game time, for one agent or for all. A stretch in which nobody had a Plan is refused.
    pub fn stretch(&self, span_s: Range<f64>, agent: Option<u64>) -> Result<Metrics> {
        self.check(agent)?;
        let shares = self.shares(span_s.clone(), agent);
        if shares.is_empty() || span_s.is_empty() {
            let (Range { start, end }, Range { start: first, end: last }) = (span_s, &self.span_s);
            return Err(Error::refused(format!(
                "there was no Plan from {start} s to {end} s; the run lasted from {first} s to {last} s"
            )));
        }
        Ok(shares)
    }

    /// The agent and the stretch of one decision: the Plan that was held at this time, from when it was taken up
    /// until it was over. With no agent named, it is the first one's.
    pub fn decision(&self, at_s: f64, agent: Option<u64>) -> Result<(u64, Range<f64>)> {
        self.check(agent)?;
        let agent = agent.or(self.steps.iter().map(|step| step.1).min()).unwrap_or_default();
        let plans =
            self.steps.iter().filter(|step| step.1 == agent).map(|&(time_s, _, (plan, _))| (time_s, plan));
        let mut plans: Vec<_> = plans.collect();
        // A plan that is taken up again at once is a new decision, and has a step with no Plan before it.
        plans.dedup_by_key(|(_, plan)| *plan);
        let next = plans.partition_point(|&(time_s, _)| is_due(time_s, at_s));
        match next.checked_sub(1).map(|held| plans[held]).filter(|_| at_s <= self.span_s.end) {
            Some((start_s, Some(_))) => {
                Ok((agent, start_s..plans.get(next).map_or(self.span_s.end, |it| it.0)))
            }
            _ => Err(Error::refused(format!(
                "agent {agent} had no Plan at {at_s} s; the run lasted from {} s to {} s",
                self.span_s.start, self.span_s.end
            ))),
        }
    }

    fn check(&self, agent: Option<u64>) -> Result<()> {
        if self.steps.is_empty() {
            return Err(Error::refused(
                "this run does not say what its agents did, so only all of it can be scored",
            ));
        }
        match agent.filter(|&agent| self.steps.iter().all(|step| step.1 != agent)) {
            Some(agent) => {
                Err(Error::refused(format!("agent {agent} is not one of those that the run is about")))
            }
            None => Ok(()),
        }
    }

    /// Of the time in which there was a Plan.
    fn shares(&self, span_s: Range<f64>, agent: Option<u64>) -> Metrics {
        let mut ends = BTreeMap::new();
        let mut spent = BTreeMap::new();
        let mut total_s = 0.0;
        for &(start_s, of, (plan, act)) in
            self.steps.iter().rev().filter(|step| agent.is_none_or(|it| it == step.1))
        {
            let end_s = ends.insert(of, start_s).unwrap_or(self.span_s.end);
            let seconds = end_s.min(span_s.end) - start_s.max(span_s.start);
            if let Some(plan) = plan.filter(|_| seconds > 0.0) {
                total_s += seconds;
                for named in [("plan", plan.as_str())].into_iter().chain(act.map(|act| ("act", act.as_str())))
                {
                    *spent.entry(named).or_insert(0.0) += seconds;
                }
            }
        }
        spent
            .into_iter()
            .map(|((stage, name), seconds)| (format!("{stage}:{name}"), seconds / total_s))
            .collect()
    }
}
