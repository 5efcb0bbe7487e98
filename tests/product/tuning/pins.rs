//! Tuning keeps to pinned decisions.

use hotwit::Values;
use hotwit::scenario::Selection;
use hotwit::tuning::{Aim, Tuner};

use super::stand_in::{Yard, likes_naps, mean, run};

/// With a mouse at 15 m, hunting scores 0.5 and resting 0.2.
fn pin(yard: &Yard, cat: &str, plan: &str) {
    let text = format!(
        "return {{ expect = {{ plan = {plan:?} }}, within_s = 0, entities = {{
            {{ id = 1, kind = 'cat', mind = 'cat', {cat} }}, {{ id = 2, kind = 'mouse', pos = {{ 15, 0, 0 }} }} }} }}"
    );
    std::fs::create_dir_all(yard.path("scenarios")).unwrap();
    std::fs::write(yard.path("scenarios/mouse.lua"), text).unwrap();
}

fn holds(yard: &Yard, values: &Values) -> bool {
    let mut selection = Selection::default();
    selection.values = values.clone();
    yard.project.test(&selection).unwrap().outcomes[0].failure.is_none()
}

#[test]
fn a_new_pin_takes_back_a_recommendation_that_breaks_it_and_the_rest_is_still_tuned() {
    let yard = Yard::new();
    let free = yard.tune("default", 8, likes_naps).values;
    pin(&yard, "", "hunt");
    assert!(holds(&yard, &Values::new()) && !holds(&yard, &free), "{free:?}");

    assert!(holds(&yard, &yard.best("default").values));
    for _ in 0..4 {
        let trial = Tuner::new(&yard.goal("default")).playing(&yard).next_trial().unwrap();
        assert!(holds(&yard, &trial.values), "{trial:?}");
        yard.rate("default", &trial, likes_naps);
    }
    let bound = yard.best("default").values;
    assert!(holds(&yard, &bound) && mean(&bound, "naps") > mean(&Values::new(), "naps") + 1.0, "{bound:?}");
}

#[test]
fn aims_and_live_runs_keep_to_a_pin_too() {
    let yard = Yard::new();
    pin(&yard, "", "hunt");
    yard.goal("aimed").aim([("naps".into(), Aim::Most)].into()).unwrap();
    let best = yard.best("aimed").values;
    assert!(!best.is_empty() && holds(&yard, &best), "{best:?}");

    for nth in 0..8 {
        let mut goal = yard.goal("live");
        let trial = Tuner::new(&goal).next_trial().unwrap();
        assert!(holds(&yard, &trial.values), "{trial:?}");
        let run = run(&trial.values, trial.seed);
        goal.rate(&format!("cat-{nth}"), &run, likes_naps(&run.metrics).round().clamp(1.0, 5.0)).unwrap();
    }
    assert!(holds(&yard, &Tuner::new(&yard.goal("live")).recommend().unwrap().values));
}

#[test]
fn a_pin_that_fails_already_is_mended_if_weights_can_and_is_told_of_if_not() {
    let yard = Yard::new();
    pin(&yard, "", "rest");
    let mended = yard.tune("default", 2, |metrics| 6.0 - likes_naps(metrics)).values;
    assert!(!holds(&yard, &Values::new()) && holds(&yard, &mended), "{mended:?}");

    pin(&yard, "alive = false", "hunt");
    assert!(yard.best("default").caveat.unwrap().contains("fails already: scenarios/mouse.lua"));
}

#[test]
fn a_pin_for_another_preset_does_not_bind_and_one_that_cannot_be_read_stops_tuning() {
    let yard = Yard::new();
    let free = yard.tune("default", 6, likes_naps).values;
    pin(&yard, "preset = 'fierce'", "hunt");
    assert_eq!(yard.best("default").values, free);

    pin(&yard, "prest = 'fierce'", "hunt");
    let refusal = Tuner::new(&yard.goal("default")).playing(&yard).recommend().unwrap_err().to_string();
    assert!(refusal.contains("scenarios/mouse.lua:2: unknown field `prest`"), "{refusal}");
}
