//! Plays the scenarios as they would go if some values were saved.

use std::collections::HashMap;

use super::dial::{Dials, Turns};
use crate::methods::{Recipe, Strictness};
use crate::replay::Reasons;
use crate::scenario::{Decision, Played, Scenario};
use crate::{Host, Project, Result, Value, Values};

/// What has come of the scenario that is to be mended.
#[derive(Clone, Copy, Default)]
pub struct Hearing {
    pub passes: bool,
    /// Whether anything in the agent's working is not as it is with no change.
    pub is_moved: bool,
    /// How far the best candidate that it expects is ahead of the rest, if the planner scores them.
    pub lead: Option<f64>,
}

struct Case {
    scenario: Scenario,
    /// Of each of its agents.
    reaches: Vec<Vec<bool>>,
}

pub struct Jury<'a> {
    host: Host,
    dials: &'a Dials,
    wanted: Case,
    unchanged: Reasons,
    /// The others that hold now. The last to be broken comes first, as it is the likeliest to be again.
    kept: Vec<Case>,
    failing: Vec<Case>,
    /// The mind alone and under each of its presets, all of which have to load.
    recipes: Vec<(Recipe, Vec<bool>)>,
    heard: HashMap<Turns, Hearing>,
    objections: HashMap<Turns, Option<String>>,
    go_on: &'a mut dyn FnMut(u64) -> bool,
    is_stopped: bool,
}

impl Case {
    fn play(&self, host: &mut Host, dials: &Dials, turns: &Turns) -> Result<Played> {
        let values: Vec<Values> = self.reaches.iter().map(|reach| dials.values(turns, reach)).collect();
        self.scenario.with_values(values).play(host)
    }

    fn holds(&self, host: &mut Host, dials: &Dials, turns: &Turns) -> bool {
        self.play(host, dials, turns).is_ok_and(|played| played.failure.is_none())
    }

    /// For one that holds with no change.
    fn is_broken(&self, host: &mut Host, dials: &Dials, turns: &Turns) -> bool {
        let is_reached = self.reaches.iter().any(|reach| turns.keys().any(|&dial| reach[dial]));
        is_reached && !self.holds(host, dials, turns)
    }
}

impl<'a> Jury<'a> {
    pub fn new(
        project: &Project,
        dials: &'a Dials,
        wanted: &Scenario,
        others: Vec<Scenario>,
        go_on: &'a mut dyn FnMut(u64) -> bool,
    ) -> Result<Self> {
        let mut host = Host::new(project, 0)?;
        let unchanged = wanted.play(&mut host)?.reasons;
        let mut known = HashMap::new();
        let mut reach = |recipe: &Recipe| {
            known.entry(recipe.clone()).or_insert_with(|| dials.reach(project, recipe)).clone()
        };

        let presets = project.presets(&dials.mind)?.map(|(name, _)| vec![name.to_owned()]);
        let recipes =
            presets.chain([Vec::new()]).map(|presets| Recipe { presets, ..Recipe::of(&dials.mind) });
        let recipes = recipes.map(|recipe| (recipe.clone(), reach(&recipe))).collect();
        let mut case = |scenario: Scenario| Case {
            reaches: scenario.recipes().iter().map(&mut reach).collect(),
            scenario,
        };
        let wanted = case(wanted.clone());
        let (kept, failing) =
            others.into_iter().map(case).partition(|it| it.holds(&mut host, dials, &Turns::new()));
        let (heard, objections) = <_>::default();
        Ok(Self {
            host,
            dials,
            wanted,
            unchanged,
            kept,
            failing,
            recipes,
            heard,
            objections,
            go_on,
            is_stopped: false,
        })
    }

    pub fn tried(&self) -> u64 {
        self.heard.len() as u64
    }

    /// The Plan that the agent has with no change, unless it takes that up in the scenario.
    pub fn kept_plan(&self) -> Option<String> {
        self.unchanged.plan.clone().filter(|_| self.unchanged.since_s.is_none())
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Once it has been stopped, nothing new passes.
    pub fn hear(&mut self, turns: &Turns) -> Hearing {
        if let Some(&known) = self.heard.get(turns) {
            return known;
        }
        self.is_stopped = self.is_stopped || !(turns.is_empty() || (self.go_on)(self.heard.len() as u64));
        if self.is_stopped {
            return Hearing::default();
        }
        let played = self.wanted.play(&mut self.host, self.dials, turns);
        let hearing = played.map_or(Hearing::default(), |Played { failure, reasons, .. }| Hearing {
            passes: failure.is_none() && self.loads(turns),
            is_moved: reasons != self.unchanged,
            lead: self.wanted.scenario.expected().and_then(|expected| lead(expected, &reasons.candidates)),
        });
        self.heard.insert(turns.clone(), hearing);
        hearing
    }

    fn loads(&self, turns: &Turns) -> bool {
        self.recipes.iter().all(|(recipe, reach)| {
            let recipe = Recipe { entity: self.dials.values(turns, reach), ..recipe.clone() };
            self.host.project().library.resolve(&recipe, Strictness::Strict, &mut Vec::new()).is_ok()
        })
    }

    /// The file of any one scenario that would be broken.
    pub fn objection(&mut self, turns: &Turns) -> Option<String> {
        let Self { host, dials, kept, objections, .. } = self;
        let objection = objections.entry(turns.clone()).or_insert_with(|| {
            let place = kept.iter().position(|case| case.is_broken(host, dials, turns))?;
            kept[..=place].rotate_right(1);
            Some(kept[0].scenario.file().into())
        });
        objection.clone()
    }

    /// Those of all of them.
    pub fn broken(&mut self, turns: &Turns) -> Vec<String> {
        let broken = self.kept.iter().filter(|case| case.is_broken(&mut self.host, self.dials, turns));
        let mut files: Vec<_> = broken.map(|case| case.scenario.file().to_owned()).collect();
        files.sort();
        files
    }

    pub fn still_failing(&mut self, turns: &Turns) -> Vec<String> {
        let failing = self.failing.iter().filter(|case| !case.holds(&mut self.host, self.dials, turns));
        failing.map(|case| case.scenario.file().into()).collect()
    }
}

/// A planner's candidates are its plans, its targets, or both.
fn lead(expected: &Decision, candidates: &[Value]) -> Option<f64> {
    let is_named = |it: &Value| it["name"].as_text() == expected.plan.as_deref();
    let goes_by_name = candidates.iter().any(is_named);
    let is_expected = |it: &Value| {
        let target = expected.target.as_id();
        (is_named(it) || !goes_by_name && target.is_some())
            && target.is_none_or(|id| it["target"].as_id() == Some(id))
    };
    let best = |is_it: bool| {
        let side = candidates.iter().filter(|it| is_expected(it) == is_it);
        side.filter_map(|it| if it["unmet"].is_nil() { it["score"].as_number() } else { Some(-1.0) })
            .reduce(f64::max)
    };
    Some(best(true)? - best(false).unwrap_or(0.0))
}
