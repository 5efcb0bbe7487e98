//! A game whose metrics are a noisy formula of the cat's weights, so that thousands of runs take no time.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use hotwit::record::{Metrics, Run};
use hotwit::tuning::{Goal, Playable, Player, Recommendation, Trial, Tuner};
use hotwit::{Project, Result, Value, Values};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use crate::fixture::{cat_folder, cat_project, edited};

pub const EVALUATE: &str = "methods/cat/evaluate.lua";
pub const HUNT: &str = "plan.plans.hunt.weight";
pub const REST: &str = "plan.plans.rest.weight";
pub const NEAR: &str = "plan.plans.hunt.consider.near.from";
pub const COUNT: &str = "retrieve.count";
/// Tunable, but no metric depends on it.
pub const MARGIN: &str = "plan.switch_margin";

/// Each tunable, with its hand-set value and its range.
const TUNABLES: [(&str, f64, f64, f64); 5] = [
    (HUNT, 1.0, 0.0, 2.0),
    (REST, 0.2, 0.0, 1.0),
    (NEAR, 30.0, 0.0, 40.0),
    (COUNT, 2.0, 1.0, 8.0),
    (MARGIN, 0.1, 0.0, 1.0),
];

fn weights(values: &Values) -> [f64; 5] {
    TUNABLES.map(|(path, hand_set, min, max)| {
        let value = values.get(path).map_or(hand_set, |value| value.as_number().unwrap());
        assert!((min..=max).contains(&value), "{path} is {value}");
        value
    })
}

fn metrics(values: &Values, seed: u64) -> Metrics {
    let [hunt, rest, near, count, _] = weights(values);
    assert!(count.fract() == 0.0 && near != 0.0, "the Methods would refuse {values:?}");
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let means = [
        ("meals", 4.0 * hunt - 2.0 * rest + 0.5 * count + (30.0 - near) / 10.0),
        ("naps", 5.0 + 6.0 * rest - 2.0 * hunt),
        ("purrs", count),
    ];
    means.map(|(name, mean)| (name.into(), mean + random.random_range(-1.5..1.5))).into()
}

/// Weights from anywhere that the Methods accept.
pub fn scatter(random: &mut impl RngExt) -> Values {
    let draw = |(path, _, min, max): (&str, f64, f64, f64)| {
        let value: f64 = random.random_range(min..max);
        (path.into(), if max > 2.0 { value.ceil() } else { value }.into())
    };
    TUNABLES.map(draw).into()
}

/// Over fresh seeds.
pub fn mean(values: &Values, metric: &str) -> f64 {
    (0..100).map(|seed| metrics(values, seed)[metric]).sum::<f64>() / 100.0
}

pub fn likes_meals(metrics: &Metrics) -> f64 {
    1.0 + metrics["meals"] / 3.0
}

pub fn likes_naps(metrics: &Metrics) -> f64 {
    1.0 + metrics["naps"] / 2.5
}

pub fn run(values: &Values, seed: u64) -> Run {
    let mut run = Run::of("cat", metrics(values, seed));
    run.weights = TUNABLES.iter().map(|tunable| tunable.0.into()).zip(weights(values)).collect();
    run
}

pub struct Yard {
    pub folder: TempDir,
    pub project: Project,
    pub level: &'static str,
    /// Whether a seed always gives the same run.
    pub repeats: bool,
    pub fails_one_in: Option<u64>,
    played: AtomicUsize,
}

impl Yard {
    pub fn new() -> Self {
        let folder = cat_folder();
        let tunable =
            TUNABLES.map(|(path, _, min, max)| format!("{{ path = {path:?}, min = {min}, max = {max} }}"));
        let metrics = r#"metrics = { "meals", "naps", "purrs" }"#;
        let evaluate =
            format!("return {{ learning_rate = 0.15, tunable = {{ {} }}, {metrics} }}", tunable.join(", "));
        std::fs::write(folder.path().join(EVALUATE), evaluate).unwrap();
        let game = cat_project().file("games/yard.lua").unwrap().to_owned();
        let game = game.replace("meals =", r#"naps = "Naps taken.", purrs = "Purrs.", meals ="#);
        let game = game.replace("play =", "-- play =");
        std::fs::write(folder.path().join("games/yard.lua"), game).unwrap();
        Self {
            project: Project::open(folder.path()).unwrap(),
            folder,
            level: "lawn",
            repeats: true,
            fails_one_in: None,
            played: 0.into(),
        }
    }

    pub fn with_budgets(self, first_runs: usize, runs_per_score: usize) -> Self {
        let budgets = format!("first_runs = {first_runs}, runs_per_score = {runs_per_score}, learning_rate");
        Self { project: edited(&self.project, EVALUATE, "learning_rate", &budgets).unwrap(), ..self }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// How many unattended runs there have been.
    pub fn played(&self) -> usize {
        self.played.load(Ordering::Relaxed)
    }

    pub fn goal(&self, name: &str) -> Goal {
        Goal::open(&self.project, "cat", name).unwrap()
    }

    pub fn best(&self, goal: &str) -> Recommendation {
        Tuner::new(&self.goal(goal)).playing(self).recommend().unwrap()
    }

    /// Plays a trial and gives it whole stars.
    pub fn rate(&self, goal: &str, trial: &Trial, taste: impl Fn(&Metrics) -> f64) -> Goal {
        let (mut goal, run) = (self.goal(goal), run(&trial.values, trial.seed));
        goal.rate(&format!("cat-{}", trial.seed), &run, taste(&run.metrics).round().clamp(1.0, 5.0)).unwrap();
        goal
    }

    /// Plays the run most worth scoring, and gives it with an id.
    pub fn show(&self, goal: &str) -> (String, Run) {
        let trial = Tuner::new(&self.goal(goal)).playing(self).next_trial().unwrap();
        (format!("cat-{}", trial.seed), run(&trial.values, trial.seed))
    }

    pub fn tune(&self, goal: &str, rounds: usize, taste: impl Fn(&Metrics) -> f64) -> Recommendation {
        for _ in 0..rounds {
            self.rate(goal, &Tuner::new(&self.goal(goal)).playing(self).next_trial().unwrap(), &taste);
        }
        self.best(goal)
    }
}

impl Playable for Yard {
    fn setup(&self) -> Value {
        self.level.into()
    }

    fn player(&self, _: &Project, _: &[String]) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(self))
    }
}

impl Player for &Yard {
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics> {
        if self.fails_one_in.is_some_and(|every| seed.is_multiple_of(every)) {
            return Err(hotwit::Error::refused("the game crashed"));
        }
        let nth = self.played.fetch_add(1, Ordering::Relaxed);
        Ok(metrics(values, if self.repeats { seed } else { seed + u64::from(nth == 0) }))
    }
}
