//! What one agent has decided at one moment, and what it went by.

use std::collections::BTreeMap;

use serde::Serialize;

use super::because::rounded;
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

/// A plan, a node or a unit that an agent could not take up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassedOver {
    /// Its name.
    pub name: String,
    /// The target that it was tried on.
    pub target: Option<u64>,
    /// What held it back, in words.
    pub cause: String,
}

impl Reasons {
    /// What was held back in its last think, in the order of the planner's trying.
    pub fn passed_over(&self) -> Vec<PassedOver> {
        let text = |value: &Value| match value {
            Value::Nil => String::new(),
            Value::Text(text) => text.replace(char::is_control, " "),
            other => other.to_string(),
        };
        // A list with no child to run says only what its children have said.
        let unmet = self.candidates.iter().filter_map(|candidate| {
            let unmet =
                candidate["unmet"].as_text().filter(|unmet| !["no_child", "absent"].contains(unmet))?;
            let cause =
                format!("{} {}", unmet.replace('_', " "), text(&candidate["detail"])).trim_end().into();
            Some(PassedOver { name: text(&candidate["name"]), target: candidate["target"].as_id(), cause })
        });
        let units = self.lists.get("active").into_iter().flatten().filter_map(|unit| {
            let name = text(&unit["unit"]);
            let began_s = unit["waits_from_s"].as_number().filter(|&began_s| began_s >= 0.0);
            let cause = match (unit["held"].as_number(), unit["held"].as_text()) {
                _ if self.plan.as_ref() == Some(&name) => return None,
                (Some(place), _) => format!("its condition {place} does not hold"),
                (_, Some("chance")) => "it lost its roll".into(),
                (_, Some("failing")) => "it keeps failing".into(),
                _ if unit["stage"].as_text() == Some("first") => "it is waiting for its first turn".into(),
                (_, Some(_)) => "another move is under way".into(),
                _ => format!("it last fired at {} s", rounded(began_s?)),
            };
            Some(PassedOver { name, target: None, cause })
        });
        unmet.chain(units).collect()
    }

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

    /// The nodes of a graph that it is in, from the root down.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = &str> {
        let keys = self.lists.get("stack").into_iter().flatten().filter_map(|visit| visit["node"].as_text());
        keys.filter_map(|key| key.split('.').next())
    }

    /// The records of what it has started on this tick.
    pub fn started(&self, stage: Stage) -> impl DoubleEndedIterator<Item = &Record> {
        self.records.iter().filter(move |record| record.stage == stage && record.event == TraceEvent::Start)
    }
}
