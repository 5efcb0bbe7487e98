//! The designer never waits for the search.

use std::sync::Barrier;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use hotwit::Values;
use hotwit::tuning::Tuner;
use serde_json::json;

use super::commands::{done, fishing_with};
use super::stand_in::{EVALUATE, REST, Yard, likes_meals, mean, run};
use crate::fixture::{PLAN, edited};

#[test]
fn the_first_run_and_every_answer_come_with_no_run_played() {
    let yard = Yard::new();
    assert_eq!(Tuner::new(&yard.goal("default")).playing(&yard).next_trial().unwrap().values, Values::new());
    for _ in 0..12 {
        let goal = yard.goal("default");
        let trial = Tuner::new(&goal).playing(&yard).without_waiting().next_trial().unwrap();
        yard.rate("default", &trial, likes_meals);
    }
    let goal = yard.goal("default");
    let tuner = Tuner::new(&goal).playing(&yard).without_waiting();
    let at_once = mean(&tuner.recommend().unwrap().values, "meals");
    assert!(at_once > mean(&Values::new(), "meals") + 2.0, "the watched runs alone say that much: {at_once}");
    assert!(yard.played() == 0 && tuner.is_behind().unwrap());

    tuner.search_in_background().unwrap();
    assert!(yard.played() > 500 && !tuner.is_behind().unwrap());
    assert!(mean(&tuner.recommend().unwrap().values, "meals") > mean(&Values::new(), "meals") + 6.0);
}

#[test]
fn the_runs_of_a_stage_count_before_it_has_ended() {
    let (yard, stop) = (Yard::new(), AtomicBool::new(false));
    yard.goal("default").wish(&["meals".into()], &[]).unwrap();
    let goal = yard.goal("default");
    let best = || Tuner::new(&goal).playing(&yard).without_waiting().recommend().unwrap().values;
    assert_eq!(best(), Values::new());
    let tuner =
        Tuner::new(&goal).playing(&yard).until(&stop).on_progress(|it| stop.store(it.played > 150, Relaxed));
    assert!(tuner.search().unwrap_err().to_string().contains("stopped"));
    assert!(mean(&best(), "meals") > mean(&Values::new(), "meals") + 3.0);
}

#[test]
fn a_stated_budget_gives_the_same_weights_however_far_the_search_has_lagged() {
    let answer = |yard: &Yard, nth: u64| {
        let run = run(
            &super::stand_in::scatter(&mut <rand_pcg::Pcg64Mcg as rand::SeedableRng>::seed_from_u64(nth)),
            nth,
        );
        let more = if nth == 2 { vec!["meals", "purrs"] } else { Vec::new() };
        let remark = json!({ "score": likes_meals(&run.metrics).clamp(1.0, 5.0), "more": more });
        let mut goal = yard.goal("default");
        match nth {
            0 | 4 => goal.lock(&[(REST, Some(0.1 + nth as f64 / 20.0))]).unwrap(),
            _ => goal.remark(&format!("cat-{nth}"), &run, &serde_json::from_value(remark).unwrap()).unwrap(),
        }
    };
    // It is let play so many runs between one answer and the next.
    let tuned = |runs: usize| {
        let yard = Yard::new().with_budgets(40, 12);
        for nth in 0..8 {
            let (goal, stop, before) = (yard.goal("default"), AtomicBool::new(runs == 0), yard.played());
            let tuner = Tuner::new(&goal).playing(&yard).until(&stop).without_waiting();
            let tuner = tuner.on_progress(|_| stop.store(yard.played() - before >= runs, Relaxed));
            tuner.search_in_background().unwrap();
            if runs > 0 && !goal.is_blank() {
                tuner.recommend().and_then(|_| tuner.next_trial()).unwrap();
            }
            answer(&yard, nth);
        }
        let best = yard.best("default");
        (best.values, best.explanation)
    };
    let keeping_up = tuned(usize::MAX);
    assert!(keeping_up.0.len() > 1);
    assert_eq!([tuned(0), tuned(7)], [keeping_up.clone(), keeping_up]);
}

#[test]
fn an_edit_is_told_of_and_with_a_stated_budget_leaves_no_mark_on_the_weights() {
    let mut yard = Yard::new().with_budgets(30, 8);
    let before = yard.tune("default", 8, likes_meals);
    yard.project = edited(&yard.project, PLAN, "return {", "-- A comment.\nreturn {").unwrap();
    let meanwhile = Tuner::new(&yard.goal("default")).playing(&yard).without_waiting().recommend().unwrap();
    assert!(meanwhile.caveat.unwrap().contains("has changed"));
    assert!(!meanwhile.values.is_empty() && meanwhile.explanation.effects.is_empty());
    let after = yard.best("default");
    assert_eq!((after.values, after.caveat), (before.values, before.caveat));
}

#[test]
fn unattended_runs_that_lack_a_metric_of_the_watched_ones_are_refused() {
    let mut yard = Yard::new();
    let game = yard.project.file("games/yard.lua").unwrap().replace("naps =", "yawns = 'Yawns.', naps =");
    yard.project = yard.project.with_files([("games/yard.lua", &*game)]).unwrap();
    yard.project = edited(&yard.project, EVALUATE, r#""naps""#, r#""naps", "yawns""#).unwrap();
    let mut watched = run(&Values::new(), 1);
    watched.metrics.insert("yawns".into(), 2.0);
    yard.goal("default").rate("cat-1", &watched, 2.0).unwrap();
    let error = Tuner::new(&yard.goal("default")).playing(&yard).recommend().unwrap_err().to_string();
    assert!(error.contains("reported `yawns`, and no unattended run has"), "{error}");
}

#[test]
fn a_game_that_is_too_slow_for_a_whole_round_is_searched_in_small_stages() {
    let mut yard = Yard::new();
    // Any game is too slow for that, so a stage is one run for each thread.
    yard.project =
        edited(&yard.project, "scripts/evaluator.lua", "patience_s = 60", "patience_s = 0").unwrap();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let best = threads.install(|| yard.tune("default", 12, likes_meals));
    assert!((24..=2 + 4 + 12 * 4).contains(&yard.played()), "{}", yard.played());
    assert!(mean(&best.values, "meals") > mean(&Values::new(), "meals") + 4.0, "{best:?}");
    assert!(
        Tuner::new(&yard.goal("default")).playing(&yard).is_behind().unwrap(),
        "the rest is for the background"
    );

    yard.goal("default").rate("late", &run(&Values::new(), 1), 2.0).unwrap();
    let played = yard.played();
    Tuner::new(&yard.goal("default")).playing(&yard).waiting_briefly().recommend().unwrap();
    assert_eq!(yard.played(), played, "a preset is saved without another stage");
}

#[test]
fn a_search_in_the_background_gives_way_and_tells_of_a_failure() {
    let mut yard = Yard::new();
    let (goal, meeting, played) = (yard.goal("default"), Barrier::new(2), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let pause = |_| {
            if played.fetch_add(1, Relaxed) == 5 {
                meeting.wait();
                meeting.wait();
            }
        };
        let (goal, yard) = (&goal, &yard);
        scope
            .spawn(move || Tuner::new(goal).playing(yard).on_progress(pause).search_in_background().unwrap());
        meeting.wait();
        Tuner::new(goal).stop_background().unwrap();
        meeting.wait();
    });
    let tuner = Tuner::new(&goal).playing(&yard);
    assert!(yard.played() < 100 && tuner.is_behind().unwrap() && tuner.failure().is_none());
    drop(tuner);

    for (fails_one_in, failure) in [(Some(1), Some("the game crashed")), (None, None)] {
        yard.fails_one_in = fails_one_in;
        let tuner = Tuner::new(&goal).playing(&yard);
        assert_eq!(tuner.search_in_background().is_err(), failure.is_some());
        assert_eq!(tuner.failure().as_deref(), failure);
    }
}

#[test]
fn the_commands_leave_the_search_running_and_a_preset_waits_for_it() {
    let folder = fishing_with("plan.first_sets = 8; plan.first_probes = 1; plan.generations = 1");
    let at = folder.path();
    done(at, "tune next fishing --seconds 20");
    assert_eq!(done(at, "rate last 2 --more casts")["searching"], true);
    let saved = done(at, "preset save fishing brisk");
    let told = done(at, "tune explain fishing");
    assert_eq!((&told["searching"], &told["values"]), (&false.into(), &saved["values"]));
}
