//! Tuning from scores. The designers here are simulated.

mod background;
mod commands;
mod explaining;
mod judging;
mod known_runs;
mod own_games;
mod pins;
mod presets;
mod scores;
mod servers;
mod stand_in;
mod steering;

use std::sync::Mutex;

use hotwit::Values;
use hotwit::record::{Metrics, Run};
use hotwit::tuning::{Goal, Tuner};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use stand_in::{COUNT, EVALUATE, HUNT, MARGIN, NEAR, Yard, likes_meals, likes_naps, mean};

use crate::fixture::edited;

const SCRIPT: &str = "scripts/evaluator.lua";

#[test]
fn two_goals_of_one_mind_each_get_what_their_designer_likes() {
    let yard = Yard::new();
    let (hungry, lazy) = (yard.tune("hungry", 10, likes_meals), yard.tune("lazy", 10, likes_naps));
    let control = Values::new();
    assert!(mean(&hungry.values, "meals") > mean(&control, "meals") + 3.0, "{hungry:?}");
    assert!(mean(&lazy.values, "naps") > mean(&control, "naps") + 3.0, "{lazy:?}");
    assert_eq!(hungry.caveat, None);
}

#[test]
fn a_taste_for_a_middling_amount_is_found() {
    let best = Yard::new().tune("fussy", 16, |metrics| 5.0 - (metrics["meals"] - 9.0).abs() / 1.5);
    assert!(mean(&Values::new(), "meals") < 6.0);
    assert!((mean(&best.values, "meals") - 9.0).abs() < 1.5, "{best:?}");
}

/// The benchmark in small. The control shows weights from anywhere, and keeps those that scored best.
#[test]
fn eight_noisy_scores_do_better_than_thirty_two_of_a_random_search() {
    let tastes: [fn(&Metrics) -> f64; 4] = [
        |it| 0.2 + it["meals"] / 3.0,
        |it| 5.0 - (it["naps"] - 8.0).abs() / 1.2,
        |it| 1.5 + (it["naps"] - it["meals"]) / 3.0,
        |it| 4.0 - (it["meals"] - 8.0).abs() / 2.0 + (it["purrs"] - 6.0) / 3.0,
    ];
    let (mut random, mut totals) = (Pcg64Mcg::seed_from_u64(5), [0.0; 3]);
    for (nth, taste) in tastes.into_iter().enumerate() {
        let noisy = |run: &Run, random: &mut Pcg64Mcg| {
            (taste(&run.metrics) + 0.5 * random.sample::<f64, _>(StandardNormal)).round().clamp(1.0, 5.0)
        };
        let (yard, goal) = (Yard::new(), format!("designer_{nth}"));
        for _ in 0..8 {
            let (id, run) = yard.show(&goal);
            yard.goal(&goal).rate(&id, &run, noisy(&run, &mut random)).unwrap();
        }
        let tried = (0..32).map(|_| {
            let values = stand_in::scatter(&mut random);
            (noisy(&stand_in::run(&values, random.random()), &mut random), values)
        });
        let searched = tried.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        for (total, values) in totals.iter_mut().zip([yard.best(&goal).values, searched, Values::new()]) {
            *total += (0..100)
                .map(|seed| taste(&stand_in::run(&values, seed).metrics).clamp(1.0, 5.0))
                .sum::<f64>()
                / 400.0;
        }
    }
    let [tuned, searched, hand_set] = totals;
    assert!(tuned > searched && tuned > hand_set + 1.5, "{totals:?}");
}

#[test]
fn a_threshold_a_narrow_peak_a_ratio_and_a_trade_off_are_each_found() {
    let tastes: [fn(&Metrics) -> f64; 4] = [
        |it| if it["meals"] > 9.0 { 5.0 } else { 1.0 },
        |it| 5.0 - 2.0 * (it["naps"] - 8.0).abs(),
        |it| 5.0 - 4.0 * (it["meals"] / it["purrs"].max(0.5) - 1.2).abs(),
        |it| 0.7 * it["meals"].min(it["naps"]),
    ];
    for (nth, taste) in tastes.into_iter().enumerate() {
        let stars = |values: &Values| {
            (0..100).map(|seed| taste(&stand_in::run(values, seed).metrics).clamp(1.0, 5.0)).sum::<f64>()
                / 100.0
        };
        let (tuned, start) = (stars(&Yard::new().tune("default", 14, taste).values), stars(&Values::new()));
        assert!(tuned > 3.0 && tuned > start + 1.0, "taste {nth}: from {start} to {tuned}");
    }
}

#[test]
fn ten_runs_a_score_and_none_before_are_enough() {
    let yard = Yard::new().with_budgets(0, 10);
    let best = yard.tune("hungry", 10, likes_meals);
    assert!(mean(&best.values, "meals") > mean(&Values::new(), "meals") + 5.0, "{best:?}");
    assert!(yard.played() <= 100);
}

#[test]
fn only_values_that_matter_move_and_only_as_the_methods_allow() {
    // The stand-in checks every set that it is given. Meals rise as NEAR falls, but the Methods refuse 0.
    let best = Yard::new().tune("hungry", 8, likes_meals);
    assert!(best.values[NEAR].as_number().unwrap() < 30.0, "{best:?}");
    assert!(best.values[COUNT].as_number().unwrap() > 2.0, "{best:?}");
    assert!(!best.values.contains_key(MARGIN), "{best:?}");
}

#[test]
fn changes_add_up_to_the_recommendation_and_the_first_come_with_a_caveat() {
    let (yard, mut told) = (Yard::new(), std::collections::BTreeMap::new());
    for _ in 0..4 {
        let best = yard.tune("hungry", 1, likes_meals);
        assert!(best.caveat.unwrap().contains("too early"));
        for change in best.changes {
            assert!(told.insert(change.path, change.to).is_none_or(|last| last == change.from));
        }
        assert!(best.values.iter().all(|(path, value)| value.as_number() == Some(told[path])));
    }
    assert!(told.contains_key(HUNT));
}

#[test]
fn scores_that_are_all_the_same_move_nothing() {
    for stars in [1.0, 3.0, 5.0] {
        let best = Yard::new().tune("default", 4, |_| stars);
        assert_eq!(best.values, Values::new());
        assert!(best.caveat.unwrap().contains("the same"));
    }
}

#[test]
fn one_wild_score_does_no_harm() {
    let yard = Yard::new();
    yard.tune("hungry", 10, likes_meals);
    let slip = yard.tune("hungry", 1, |metrics| 6.0 - likes_meals(metrics));
    assert!(mean(&slip.values, "meals") > mean(&Values::new(), "meals") + 3.0, "{slip:?}");
}

#[test]
fn a_comparison_tells_a_real_change_from_none() {
    let (yard, values) = (Yard::new(), Values::from([(HUNT.into(), 1.5.into())]));
    let contrasts = Tuner::new(&yard.goal("default")).playing(&yard).compare(&values, 0..100).unwrap();
    let (meals, purrs) = (&contrasts["meals"], &contrasts["purrs"]);
    assert!((meals.start - mean(&Values::new(), "meals")).abs() < 1e-9);
    // Both sides play the same seeds, so the stand-in's luck cancels.
    assert!((meals.tuned - meals.start - 2.0).abs() < 1e-9 && meals.luck < 1e-6, "{meals:?}");
    assert_eq!(purrs.start, purrs.tuned);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Yard::new().tune("hungry", 3, likes_meals))
    };
    let alone = on(1);
    assert!(!alone.values.is_empty());
    assert_eq!(alone, on(3));
}

#[test]
fn editing_the_evaluator_changes_what_is_recommended() {
    let mut yard = Yard::new();
    assert!(!yard.tune("hungry", 4, likes_meals).values.is_empty());
    yard.project =
        edited(&yard.project, SCRIPT, "PULL_TO_HAND_SET = ", "PULL_TO_HAND_SET = 1000 + ").unwrap();
    assert_eq!(yard.best("hungry").values, Values::new());
}

#[test]
fn a_mistake_in_the_evaluator_is_named() {
    for (old, new, cause) in [
        ("runs_per_set = 3", "runs_per_set = 0", "at least 1"),
        ("bump_width", "bump_widht", "bump_widht"),
        ("(set.distance", "(set.distanse", "nil"),
    ] {
        let yard = Yard::new();
        let goal = Goal::open(&edited(&yard.project, SCRIPT, old, new).unwrap(), "cat", "default").unwrap();
        let tuner = Tuner::new(&goal).playing(&yard);
        let error = tuner.next_trial().and_then(|_| tuner.next_trial()).unwrap_err().to_string();
        assert!(error.starts_with(SCRIPT) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_score_costs_one_round_and_showing_the_next_run_costs_none() {
    let yard = Yard::new();
    yard.tune("hungry", 2, likes_meals);
    let (goal, reports) = (yard.goal("hungry"), Mutex::new(Vec::new()));
    let before = yard.played();
    let [first, second] = [(); 2].map(|()| Tuner::new(&goal).playing(&yard).next_trial().unwrap());
    assert_eq!(yard.played(), before);
    assert!(first.seed != second.seed && first.values != second.values);

    let goal = yard.rate("hungry", &second, likes_meals);
    let tuner = Tuner::new(&goal).playing(&yard).on_progress(|it| reports.lock().unwrap().push(it.played));
    tuner.recommend().unwrap();
    assert!((70..=125).contains(&(yard.played() - before)));
    assert_eq!(reports.lock().unwrap().iter().max(), Some(&(yard.played() - before)));
}

#[test]
fn the_pool_outlives_a_new_preset_and_is_rebuilt_when_damaged_or_out_of_date() {
    let mut yard = Yard::new();
    let best = yard.tune("hungry", 8, likes_meals);
    let replays = |yard: &Yard| {
        let before = yard.played();
        assert!(mean(&yard.best("hungry").values, "meals") > mean(&Values::new(), "meals") + 3.0);
        yard.played() > before
    };
    yard.goal("hungry").save_preset("keen", &best.values, false).unwrap();
    yard.project = yard.project.reopen().unwrap();
    assert!(!replays(&yard));

    std::fs::write(yard.path(".hotwit/tuning/cat/hungry.json"), "{\"format\":\"hotwit po").unwrap();
    assert!(replays(&yard));
    yard.goal("hungry").save_preset("keen", &Values::new(), true).unwrap();
    yard.project = yard.project.reopen().unwrap();
    assert!(!replays(&yard), "a preset that the goal has overwritten is no reason to play again");
    yard.project = edited(&yard.project, EVALUATE, "learning_rate = 0.15", "learning_rate = 0.2").unwrap();
    assert!(replays(&yard));
    yard.level = "barn";
    assert!(replays(&yard));
    assert!(!replays(&yard));
}

#[test]
fn scores_still_count_after_the_tunables_and_metrics_are_edited() {
    let mut yard = Yard::new();
    yard.tune("hungry", 10, likes_meals);
    let evaluate = r#"return {
        tunable = { { path = "plan.plans.hunt.weight", min = 0.5, max = 1.5 }, { path = "observe.senses.eyes.range_m", min = 5, max = 50 } },
        metrics = { "purrs", "meals" },
    }"#;
    yard.project = yard.project.with_files([(EVALUATE, evaluate)]).unwrap();
    let best = yard.best("hungry");
    assert_eq!(best.values.keys().collect::<Vec<_>>(), [HUNT]);
    assert!((1.2..=1.5).contains(&best.values[HUNT].as_number().unwrap()), "{best:?}");
}

#[test]
fn a_minds_budgets_bound_its_unattended_runs() {
    for (first_runs, runs_per_score) in [(0, 0), (0, 10), (6, 0), (12, 4), (40, 15), (600, 200)] {
        let yard = Yard::new().with_budgets(first_runs, runs_per_score);
        let trial = Tuner::new(&yard.goal("default")).playing(&yard).next_trial().unwrap();
        Tuner::new(&yard.goal("default")).playing(&yard).search().unwrap();
        let at_first = yard.played();
        assert!((first_runs * 3 / 4..=first_runs).contains(&at_first), "{at_first} of {first_runs}");
        yard.rate("default", &trial, likes_meals);
        yard.best("default");
        let for_a_score = yard.played() - at_first;
        assert!(
            (runs_per_score / 2..=runs_per_score).contains(&for_a_score),
            "{for_a_score} of {runs_per_score}"
        );
    }
}
