//! Counts the decisions of one run that differ, and sorts them by how.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::lockstep::Lockstep;
use crate::base::words;
use crate::{Activity, Host, Problem};

pub(super) const NO_PLAN: &str = "no Plan";

words! {
    /// The weightiest part of a decision that differs.
    Aspect {
        /// It has another Plan.
        Plan = "plan",
        /// It has the same Plan, and another Act.
        Act = "act",
        /// It has the same Act, and another target.
        Target = "target",
        /// It asks the game for other Operates, or with other arguments, or signals otherwise.
        Operates = "operates",
    }
}

/// How a decision differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Contrast {
    pub mind: String,
    pub aspect: Aspect,
    pub was: String,
    pub now: String,
}

/// The decisions that differ in one way. The first of them stands for all.
pub(super) struct Count {
    pub decisions: u64,
    pub frame: u64,
    pub agent: u64,
}

#[derive(Default)]
pub(super) struct Tally {
    pub decisions: u64,
    /// In the order of their first. Each goes with the planner's reason for any Plan that it takes up now.
    pub counts: IndexMap<(Contrast, Option<String>), Count>,
    /// Those of scripts that fail now, and did not then.
    pub errors: Vec<Problem>,
    /// How each agent has differed since its last recorded decision. Put back, it would differ so on every think.
    counted: FxHashMap<u64, Vec<Contrast>>,
}

impl Tally {
    /// To be called after each step.
    pub fn note(&mut self, both: &Lockstep<'_>) {
        let [then, now] = both.hosts();
        let deciding = both.deciding();
        self.decisions += deciding.len() as u64;
        for agent in &deciding {
            self.counted.remove(agent);
        }
        for &agent in both.differing() {
            let contrast = Contrast::of([then, now], agent);
            let counted = self.counted.entry(agent).or_default();
            if counted.contains(&contrast) {
                continue;
            }
            counted.push(contrast.clone());
            self.decisions += u64::from(deciding.binary_search(&agent).is_err());
            let first = Count { decisions: 0, frame: both.frame(), agent };
            self.counts.entry((contrast, reason(now, agent))).or_insert(first).decisions += 1;
        }

        let is_known = |error: &Problem, known: &[Problem]| {
            known.iter().any(|it| (&it.file, it.line) == (&error.file, error.line))
        };
        for error in &now.reply().errors {
            let was_there = then.reply().errors.iter().any(|it| it.message == error.message);
            if !was_there && !is_known(error, &self.errors) {
                self.errors.push(error.clone());
            }
        }
    }
}

impl Contrast {
    pub fn of(hosts: [&Host; 2], agent: u64) -> Self {
        let [was, now] = hosts.map(|host| doing(host, agent));
        let aspect = match () {
            () if was.plan != now.plan => Aspect::Plan,
            () if was.act != now.act => Aspect::Act,
            () if was.target != now.target => Aspect::Target,
            () => Aspect::Operates,
        };
        let [was, now] = [was, now].map(|Activity { plan, act, .. }| match (aspect, plan) {
            (Aspect::Act, Some(plan)) => format!("{plan}/{}", act.unwrap_or("no Act")),
            (Aspect::Act, None) => act.unwrap_or("no Act").into(),
            _ => plan.unwrap_or(NO_PLAN).into(),
        });
        let mind = hosts.iter().find_map(|host| host.sim.mould_of(agent).ok());
        Self { mind: mind.map_or("", |mould| mould.mind.as_str()).into(), aspect, was, now }
    }
}

/// With the Plan that it has taken up and finished on this tick, if it holds none.
fn doing(host: &Host, agent: u64) -> Activity {
    let activity = host.activity(agent).unwrap_or(Activity { plan: None, act: None, target: None });
    Activity { plan: new_plan(host, agent).or(activity.plan), ..activity }
}

fn new_plan(host: &Host, agent: u64) -> Option<&'static str> {
    Some(host.sim.new_plans.as_ref()?.get(&agent)?.as_str())
}

fn reason(host: &Host, agent: u64) -> Option<String> {
    new_plan(host, agent)?;
    host.inspect(agent).ok()?.state["plan.reason"].as_text().map(String::from)
}
