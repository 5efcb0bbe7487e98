//! One agent's state by name, in a form that a person can read, cut down and write.
//!
//! A snapshot has every cell of every agent. A mindset has only what differs from a newborn's.

mod capture;
mod instil;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::capture::capture;
pub(super) use self::instil::instil;
use crate::{Event, Value, Values};

/// The list whose rows are the Acts that run beside the main one.
const BESIDE: &str = "beside";

/// `scripts/fields/scenario.lua` says what each part means.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mindset {
    plan: Option<String>,
    target: Option<u64>,
    act: Option<String>,
    memory: Vec<Values>,
    threats: Vec<Threat>,
    state: Values,
    lists: BTreeMap<String, Vec<Values>>,
    operates: Vec<Asked>,
    heard: Vec<Heard>,
    deaths: Vec<u64>,
    learned: BTreeMap<String, f64>,
    styles: Vec<String>,
    shared: Values,
    claims: BTreeMap<String, Claim>,
    ordered_at_s: f64,
    data: Value,
    since_s: f64,
    dozed: u32,
    luck: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Threat {
    id: u64,
    amount: f64,
}

/// An Operate that is under way or, with an outcome, has just ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Asked {
    name: String,
    ticket: u64,
    lane: u32,
    outcome: Option<String>,
    #[serde(default)]
    result: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Heard {
    event: Event,
    ago_s: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Claim {
    holder: u64,
    since_s: f64,
}

impl Mindset {
    /// The state fields that follow from the Plan's target and the Act, unless `state` has them.
    fn implied(&self) -> Values {
        let target = self.target.map(|id| Value::from_iter([("entity", id)]));
        let implied = [
            ("plan.target", target.clone()),
            ("act.target", target.filter(|_| self.act.is_some())),
            ("act.asked", self.act.as_deref().map(Value::from)),
        ];
        implied.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }
}
