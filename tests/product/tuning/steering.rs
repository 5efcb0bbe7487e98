//! Locks, hand edits and aims.

use hotwit::tuning::{Aim, Hold};
use hotwit::{Preset, Value, Values};

use super::commands::{done, fishing_with};
use super::stand_in::{HUNT, REST, Yard, likes_meals, mean};
use crate::fixture::{PLAN, edited};

#[test]
fn a_locked_value_stays_in_what_is_shown_and_recommended_until_it_is_unlocked() {
    let yard = Yard::new();
    assert!(yard.tune("default", 6, likes_meals).values.contains_key(HUNT));
    yard.goal("default").lock(&[(HUNT, None), (REST, Some(0.333))]).unwrap();
    for _ in 0..3 {
        let shown = yard.show("default").1;
        assert_eq!((shown.weights[HUNT], shown.weights[REST]), (1.0, 0.333));
    }
    let best = yard.best("default").values;
    assert_eq!((best.get(HUNT), &best[REST]), (None, &Value::from(0.333)));
    assert!(
        mean(&best, "meals") > mean(&Values::new(), "meals") + 2.0,
        "the others make up for it: {best:?}"
    );

    yard.goal("default").unlock(&[HUNT]).unwrap();
    assert!(yard.tune("default", 2, likes_meals).values.contains_key(HUNT));
}

#[test]
fn a_hand_edit_is_kept_and_earlier_scores_still_tune_the_rest() {
    let mut yard = Yard::new();
    assert!(yard.tune("default", 8, likes_meals).values.contains_key(HUNT));
    yard.project = edited(&yard.project, PLAN, "weight = 1,", "weight = 0.7,").unwrap();
    assert_eq!(yard.goal("default").holds().unwrap(), [(HUNT.into(), (0.7, Hold::Edited))].into());
    let best = yard.best("default").values;
    assert!(
        !best.contains_key(HUNT) && mean(&best, "meals") > mean(&Values::new(), "meals") + 2.0,
        "{best:?}"
    );

    yard.goal("default").unlock(&[HUNT]).unwrap();
    assert!(yard.tune("default", 1, likes_meals).values[HUNT].as_number() > Some(1.0));
}

#[test]
fn a_damaged_start_line_moves_no_starting_point_and_holds_nothing() {
    let mut yard = Yard::new();
    yard.project.save_preset("cat", "calm", &Preset::new([(REST.into(), 0.9.into())].into()), false).unwrap();
    yard.project = yard.project.reopen().unwrap();
    yard.goal("default").start_from(&["calm".into()], "lawn".into()).unwrap();
    yard.goal("default").wish(&["naps".into()], &[]).unwrap();
    let file = yard.path("tuning/cat/default.jsonl");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replacen('{', "x", 1)).unwrap();
    let goal = yard.goal("default");
    assert_eq!(
        (goal.warnings().len(), goal.presets(), goal.holds().unwrap()),
        (1, &["calm".into()][..], [].into())
    );
}

#[test]
fn baking_what_tuning_saved_is_no_hand_edit() {
    let mut yard = Yard::new();
    let best = yard.tune("default", 4, likes_meals).values;
    yard.goal("default").save_preset("keen", &best, false).unwrap();
    assert!(yard.project.bake_preset("cat", "keen").unwrap().files.contains(&PLAN.into()));
    yard.project = yard.project.reopen().unwrap();
    assert_eq!(yard.goal("default").holds().unwrap(), [].into());
}

#[test]
fn aims_are_met_with_no_designer() {
    let yard = Yard::new();
    let aims = [("meals".into(), Aim::Target(7.0)), ("purrs".into(), Aim::Least)];
    yard.goal("auto").aim(aims.into()).unwrap();
    let best = yard.best("auto");
    assert!((mean(&best.values, "meals") - 7.0).abs() < 0.3 && mean(&best.values, "purrs") < 1.2, "{best:?}");
    assert_eq!(best.caveat, None);

    let played = yard.played();
    assert_eq!((yard.best("auto").values, yard.played()), (best.values, played));
}

#[test]
fn with_no_aim_given_more_reviews_meet_their_expects() {
    let folder = fishing_with(
        "plan.first_sets = 30; plan.first_probes = 2; plan.aiming_rounds = 2; plan.settling_steps = 2",
    );
    let rough =
        r#"{ "values": { "operates.reel_fast.args.effort": 1, "operates.reel_gently.args.effort": 0.8 } }"#;
    std::fs::write(folder.path().join("presets/fishing/rough.json"), rough).unwrap();
    let told = done(folder.path(), "tune auto fishing --preset rough --seconds 45 --save sure");
    let met = |side: &str| told["metrics"]["expects:met"][side].as_f64().unwrap();
    assert!(met("tuned") > met("start") + 0.03, "{told}");
    assert!(folder.path().join("presets/fishing/sure.json").exists());

    let told = done(folder.path(), "tune auto dungeon --seconds 2 --target enemies_killed=50");
    assert_eq!(told["missed"][0], "enemies_killed");
}
