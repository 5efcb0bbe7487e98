//! The questions that tuning puts to `scripts/evaluator.lua`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Goal, Judgement};
use crate::script::Vm;
use crate::{Problem, Project, Result, Value};

const SCRIPT: &str = "scripts/evaluator.lua";
/// The most unattended runs that one command may be asked for.
const MOST_RUNS: usize = 1_000_000;

/// What `evaluator.taste_model` gives. The script says what each field means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub usual_stars: f64,
    pub usual_scale: f64,
    pub clip: f64,
    pub linear_scale: f64,
    pub quadratic_scale: f64,
    pub bumps_at: Vec<f64>,
    pub bump_width: f64,
    pub bump_scale: f64,
    pub weight_scale: f64,
    pub reasons_scale: f64,
    pub weight_reason_scale: f64,
    pub activity_scale: f64,
    pub reason_chances: Vec<f64>,
    pub further_reason_chances: Vec<f64>,
    pub unmeasured_chance: f64,
    pub models_grown: u8,
    pub noise_stars: Vec<f64>,
    pub wild_share: f64,
    pub tie_stars: f64,
    pub wish_stars: f64,
    pub wish_noise: f64,
    pub wish_share: f64,
    pub latest_scores: u8,
    pub shapes: Vec<Shape>,
    pub swing_stars: f64,
    pub swing_doubt: f64,
    pub minor_scale: f64,
    pub drift_chance: f64,
    pub drift_stars: f64,
}

/// A kind of reason.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub form: Form,
    pub chance: f64,
    pub liked: f64,
    #[serde(default = "one")]
    pub width: f64,
    #[serde(default = "one")]
    pub every: f64,
}

fn one() -> f64 {
    1.0
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Line,
    Peak,
    Step,
}

/// What `evaluator.search_plan` gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub first_sets: u16,
    pub first_replays: u8,
    pub first_probes: u8,
    pub later_probes: u8,
    pub runs_per_set: u8,
    pub generations: u8,
    pub children: u8,
    pub parents: u8,
    pub replays: u8,
    pub imagined_generations: u8,
    pub imagined_children: u8,
    pub proving_runs: u8,
    pub most_runs_per_set: u16,
    pub most_sets: u16,
    pub most_rounds: u8,
    pub aiming_rounds: u8,
    pub settling_steps: u8,
    pub settling_replays: u8,
    pub mutation_chance: f64,
    pub mutation_size: f64,
    pub homing_chance: f64,
    pub least_survey: u16,
    pub ample_runs: u16,
    pub patience_s: f64,
    pub idle_s: f64,
}

/// A mind's `first_runs` and `runs_per_score`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Budgets {
    pub first_runs: Option<usize>,
    pub runs_per_score: Option<usize>,
}

impl Budgets {
    pub fn are_stated(self) -> bool {
        self.first_runs.or(self.runs_per_score).is_some()
    }
}

impl Plan {
    /// Gives the search the proportions that it has, at another size.
    fn resize(&mut self, Budgets { first_runs, runs_per_score }: Budgets) {
        // On a small budget, many sets that are each played once teach more than a few that are known well.
        let most_per_set = [(first_runs, 12), (runs_per_score, 6)]
            .map(|(runs, sets)| runs.filter(|&runs| runs > 0).map(|runs| runs / sets));
        let runs_per_set =
            most_per_set.into_iter().flatten().fold(self.runs_per_set.into(), usize::min).max(1);
        let scaled = |count: usize, runs: usize, usual: usize| (count * runs).div_ceil(usual.max(1));
        let (usual_first, usual_round) = (self.first_runs(), self.runs_per_round());
        let small = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
        if let Some(runs) = first_runs {
            let sets = runs / runs_per_set;
            let replays = scaled(self.first_replays.into(), runs, usual_first).clamp(1, (sets / 4).max(1));
            self.first_replays = small(replays);
            self.first_sets = sets.saturating_sub(self.first_replays.into()).clamp(2, 2000) as u16;
        }
        if let Some(runs) = runs_per_score {
            let proving_runs =
                scaled(self.proving_runs.into(), runs, usual_round).min(self.proving_runs.into());
            let sets = runs.saturating_sub(proving_runs) / runs_per_set;
            let usual_sets = usize::from(self.children) + usize::from(self.replays);
            let generations = sets.div_ceil(usual_sets.max(1)).max(runs.min(1));
            let each = sets.checked_div(generations).unwrap_or(0).max(1);
            self.replays = small((usize::from(self.replays) * each).checked_div(usual_sets).unwrap_or(0));
            self.children = small(each - usize::from(self.replays));
            self.generations = small(generations);
            self.proving_runs = small(proving_runs);
            self.settling_steps = small(scaled(self.settling_steps.into(), runs, usual_round));
        }
        self.runs_per_set = small(runs_per_set);
    }

    pub fn runs_per_round(&self) -> usize {
        let sets = usize::from(self.children) + usize::from(self.replays);
        usize::from(self.generations) * sets * usize::from(self.runs_per_set)
    }

    pub fn settling_runs(&self) -> usize {
        usize::from(self.settling_steps) * usize::from(self.settling_replays) * usize::from(self.runs_per_set)
    }

    pub fn first_runs(&self) -> usize {
        (usize::from(self.first_sets) + usize::from(self.first_replays)) * usize::from(self.runs_per_set)
    }
}

/// What is expected of a weight set: the script's `Appraisal`.
#[derive(Serialize)]
pub struct Appraisal {
    pub stars: f64,
    pub unsure: f64,
    pub doubt: f64,
    pub distance: f64,
    pub moved: usize,
    pub is_recommended: bool,
    pub viewings: usize,
    pub aims: Vec<Prospect>,
}

/// What is expected of it for one aim: the script's `Prospect`.
#[derive(Serialize)]
pub struct Prospect {
    pub is_target: bool,
    pub ahead: f64,
    pub unsure: f64,
}

/// A run that might be shown: the script's `Showing`.
#[derive(Serialize)]
pub struct Showing {
    pub stars: f64,
    pub doubt: f64,
    pub insight: f64,
    pub news: f64,
}

/// What the designer has said so far, in sum: the script's `Tally`.
#[derive(Serialize)]
pub struct Tally {
    pub scores: usize,
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
    pub others: usize,
    pub viewings: usize,
    pub aims: usize,
    pub unmeasured: f64,
    pub room: Option<f64>,
}

impl Tally {
    pub fn of(goal: &Goal) -> Self {
        let stars =
            goal.judgements().filter(|it| matches!(it, Judgement::Score { .. })).filter_map(Judgement::stars);
        let (lowest, highest) = (stars.clone().reduce(f64::min), stars.reduce(f64::max));
        let (scores, aims) = (goal.scored_runs(), goal.aims().len());
        Self {
            scores,
            lowest,
            highest,
            others: goal.judgements().count() - scores,
            viewings: goal.viewings(),
            aims,
            unmeasured: 0.0,
            room: None,
        }
    }
}

/// What `evaluator.trust` gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trust {
    #[serde(default)]
    pub keep_hand_set: bool,
    pub caveat: Option<String>,
    pub advice: Option<String>,
}

pub struct Policy {
    vm: Vm,
    pub model: Model,
    pub plan: Plan,
}

impl Policy {
    pub fn new(project: &Project, budgets: Budgets) -> Result<Self> {
        let vm = project.vm()?;
        let (model, mut plan): (Model, Plan) = (ask(&vm, "taste_model", ())?, ask(&vm, "search_plan", ())?);
        let counts = [
            plan.runs_per_set,
            plan.parents,
            plan.first_replays,
            plan.settling_replays,
            plan.most_rounds,
            model.latest_scores,
            model.models_grown,
        ];
        let widths = model.noise_stars.iter().chain([&model.clip, &model.bump_width, &model.swing_doubt]);
        let is_sound = |it: &Shape| {
            it.width > 0.0 && it.every >= 0.1 && it.chance > 0.0 && (0.0..=1.0).contains(&it.liked)
        };
        let runs = plan.first_runs()
            + plan.settling_runs()
            + plan.runs_per_round() * usize::from(plan.most_rounds.max(plan.aiming_rounds));
        let rules = [
            (
                !counts.contains(&0),
                "runs_per_set, parents, the counts of replays, most_rounds, latest_scores and models_grown must be at least 1",
            ),
            (plan.first_sets >= 2, "first_sets must be at least 2"),
            (
                widths.into_iter().all(|&width| width > 0.0),
                "noise_stars, clip, bump_width and swing_doubt must be above 0",
            ),
            (
                model.shapes.len() <= 8 && model.shapes.iter().all(is_sound) && model.clip <= 10.0,
                "shapes takes up to 8, each with a chance and a width above 0, `liked` from 0 to 1, and `every` at least 0.1; \
                 clip is up to 10",
            ),
            (!model.noise_stars.is_empty(), "noise_stars needs a number"),
            ((0.0..1.0).contains(&model.drift_chance), "drift_chance must be at least 0 and below 1"),
            ((0.0..1.0).contains(&model.wild_share), "wild_share must be at least 0 and below 1"),
            (
                model.bumps_at.len().max(model.noise_stars.len()) <= 32,
                "bumps_at and noise_stars take up to 32",
            ),
            (
                [&model.reason_chances, &model.further_reason_chances]
                    .iter()
                    .all(|it| (1..=5).contains(&it.len())),
                "reason_chances and further_reason_chances take 1 to 5",
            ),
            (plan.first_sets.max(plan.most_sets) <= 2000, "first_sets and most_sets take up to 2000"),
            (runs <= MOST_RUNS, "search_plan asks for more than a million runs at once"),
        ];
        if let Some((_, rule)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Err(flaw(rule).into());
        }
        plan.resize(budgets);
        Ok(Self { vm, model, plan })
    }

    pub fn worth_showing(&self, run: &Showing, scores: &Tally) -> Result<f64> {
        ask(&self.vm, "worth_showing", (run, scores))
    }

    pub fn worth_recommending(&self, set: &Appraisal) -> Result<f64> {
        ask(&self.vm, "worth_recommending", [set])
    }

    pub fn worth_playing(&self, set: &Appraisal, daring: f64) -> Result<f64> {
        ask(&self.vm, "worth_playing", (set, daring))
    }

    pub fn trust(&self, scores: &Tally) -> Result<Trust> {
        ask(&self.vm, "trust", [scores])
    }
}

/// A fault of the script that belongs to no one line.
pub fn flaw(message: impl Into<String>) -> Problem {
    Problem { file: Some(SCRIPT.into()), ..Problem::new(message) }
}

fn ask<T: DeserializeOwned>(vm: &Vm, function: &str, args: impl Serialize) -> Result<T> {
    let args = Value::from(serde_json::to_value(args).unwrap_or_default());
    let answer = vm.modules.call("evaluator", function, args.items())?;
    Ok(answer.parse().map_err(|cause| flaw(format!("in what `{function}` gives, {cause}")))?)
}
