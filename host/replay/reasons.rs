//! What one agent has decided at one moment, and what it went by.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Fields, Host, Record, Stage, TraceEvent, Value};

/// An agent's decision, with the working behind it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reasons {
    /// The Plan that it holds, or that it has taken up and finished on this tick.
    pub plan: Option<String>,
    /// That Plan's target.
    pub target: Option<u64>,
    /// When it took that Plan up, if that was seen.
    pub since_s: Option<f64>,
    /// Why it did.
    pub why: Value,
    /// As in an [`Inspection`](crate::Inspection).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    /// The Act that is running.
    pub act: Option<String>,
    /// How each candidate fared in its last think.
    pub candidates: Vec<Value>,
    /// How each memory scored in its last think.
    pub retrieval: Vec<Value>,
    /// Its planner's variables.
    pub vars: Fields,
    /// The scripts' lists, such as a rule table's `active` units and what holds each back.
    pub lists: BTreeMap<String, Vec<Fields>>,
    /// Its trace on this tick.
    pub records: Vec<Record>,
}

impl Reasons {
    /// Brings it up to date after a tick in which the agent was traced.
    pub(crate) fn follow(&mut self, host: &Host, agent: u64) {
        self.records = host.reply().trace.iter().filter(|record| record.agent == agent).cloned().collect();
        let started = self.started(Stage::Plan).next_back().cloned();
        let Ok(now) = host.inspect(agent) else {
            *self = Self { records: std::mem::take(&mut self.records), ..Self::default() };
            return;
        };
        self.act = now.act;
        self.because = now.because;
        self.candidates = now.candidates;
        self.retrieval = now.retrieval;
        (self.vars, self.lists) = (now.vars, now.lists);
        match (started, now.plan) {
            (Some(start), held) => {
                self.plan = Some(start.name().into());
                self.since_s = Some(start.t);
                self.target = held.and(now.target).or(start.fields["target"].as_id());
                self.why = start.fields["why"].clone();
                // They are told apart, and as they are now.
                if let Value::Table(why) = &mut self.why {
                    why.remove("candidates");
                }
            }
            (None, Some(held)) => (self.plan, self.target) = (Some(held), now.target),
            (None, None) => (self.plan, self.target, self.since_s, self.why) = <_>::default(),
        }
    }

    /// The records of what it has started on this tick.
    pub fn started(&self, stage: Stage) -> impl DoubleEndedIterator<Item = &Record> {
        self.records.iter().filter(move |record| record.stage == stage && record.event == TraceEvent::Start)
    }
}
