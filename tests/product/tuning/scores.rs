//! Scores are the designer's work: nothing may cost one, and what is refused leaves no trace.

use std::process::Stdio;

use hotwit::tuning::Tuner;
use hotwit::{Preset, Values};

use super::stand_in::{EVALUATE, HUNT, REST, Yard, likes_meals, run};
use crate::fixture::{command, hotwit, hotwit_json};

const FILE: &str = "tuning/cat/default.jsonl";

fn stored(yard: &Yard, seed: u64) -> String {
    run(&[(HUNT.into(), (seed as f64 / 10.0).into())].into(), seed).save(&yard.project).unwrap()
}

fn rate(yard: &Yard, id: &str, stars: f64) {
    yard.goal("default").rate(id, &run(&Values::new(), 1), stars).unwrap();
}

#[test]
fn rating_a_run_again_replaces_its_score_and_scores_outlive_their_runs() {
    let yard = Yard::new();
    let (dull, keen) = (stored(&yard, 2), stored(&yard, 18));
    for (id, stars) in [(&dull, "5"), (&keen, "4.5"), (&dull, "1")] {
        assert_eq!(hotwit_json(yard.folder.path(), &["rate", id, stars]).0, 0);
    }
    std::fs::remove_dir_all(yard.path(".hotwit")).unwrap();
    let goal = yard.goal("default");
    assert_eq!((goal.scored_runs(), goal.stars(&dull), goal.stars(&keen)), (2, Some(1.0), Some(4.5)));
    let saved = hotwit_json(yard.folder.path(), &["preset", "save", "cat", "keen"]).1;
    assert!(saved["values"][HUNT].as_f64().unwrap() > 1.4, "{saved}");
}

#[test]
fn a_note_stays_with_its_score_as_it_was_typed_and_costs_no_search() {
    let (yard, note) = (Yard::new(), "太慢了\n<b>\"slow\"</b>");
    let id = stored(&yard, 2);
    assert_eq!(hotwit_json(yard.folder.path(), &["rate", &id, "2", "--note", note]).0, 0);
    assert_eq!(hotwit_json(yard.folder.path(), &["rate", &id, "3"]).0, 0);
    let mut goal = yard.goal("default");
    assert_eq!((goal.stars(&id), goal.note(&id), goal.warnings()), (Some(3.0), Some(note), &[][..]));

    let (best, played) = (yard.best("default").values, yard.played());
    goal.amend(&id, None, Some("")).unwrap();
    assert_eq!((goal.stars(&id), goal.note(&id)), (Some(3.0), None));
    assert_eq!((yard.best("default").values, yard.played()), (best, played));
}

#[test]
fn a_withdrawn_score_no_longer_counts_but_its_line_stays() {
    let yard = Yard::new();
    let (at, dull, keen) = (yard.folder.path(), stored(&yard, 2), stored(&yard, 18));
    hotwit_json(at, &["rate", &dull, "1"]);
    let alone = hotwit_json(at, &["tune", "explain", "cat"]).1;
    hotwit_json(at, &["rate", &keen, "5", "--less", "naps"]);
    assert_ne!(hotwit_json(at, &["tune", "explain", "cat"]).1["explanation"], alone["explanation"]);
    let before = std::fs::read_to_string(yard.path(FILE)).unwrap();

    let undone = hotwit_json(at, &["rate", &keen, "--undo"]).1;
    assert_eq!((&undone["scores"], yard.goal("default").summary()), (&1.into(), "1 score".into()));
    assert_eq!(hotwit_json(at, &["tune", "explain", "cat"]).1["explanation"], alone["explanation"]);
    assert!(std::fs::read_to_string(yard.path(FILE)).unwrap().starts_with(&before));
    let (status, again) = hotwit_json(at, &["rate", &keen, "--undo"]);
    assert!(status == 1 && again.to_string().contains("has no score"), "{again}");
    assert_eq!(hotwit_json(at, &["rate", &dull, "--undo"]).1["scores"], 0);
    hotwit_json(at, &["rate", &keen, "4"]);
    assert_eq!((yard.goal("default").stars(&dull), yard.goal("default").stars(&keen)), (None, Some(4.0)));
}

#[test]
fn undo_takes_back_what_was_said_last_and_names_it() {
    let yard = Yard::new();
    for (id, stars) in [("first", 4.0), ("second", 2.0), ("first", 5.0)] {
        rate(&yard, id, stars);
    }
    let told = String::from_utf8(hotwit(yard.folder.path(), &["tune", "undo", "cat"]).stdout).unwrap();
    assert!(told.contains("5 of 5 for first"), "{told}");
    assert_eq!(
        (yard.goal("default").stars("first"), yard.goal("default").stars("second")),
        (Some(4.0), Some(2.0))
    );
}

#[test]
fn withdrawing_a_score_does_not_start_the_search_again() {
    let yard = Yard::new();
    yard.tune("hungry", 3, likes_meals);
    let trial = Tuner::new(&yard.goal("hungry")).playing(&yard).next_trial().unwrap();
    let (before, mut goal) = (yard.played(), yard.rate("hungry", &trial, |_| 1.0));
    yard.best("hungry");
    let (round, before) = (yard.played() - before, yard.played());
    goal.withdraw(&format!("cat-{}", trial.seed)).unwrap();
    yard.best("hungry");
    assert!(
        (1..round * 3 / 2).contains(&(yard.played() - before)),
        "{} against {round}",
        yard.played() - before
    );
}

#[test]
fn a_torn_damaged_or_newer_line_costs_no_other_score() {
    let yard = Yard::new();
    rate(&yard, "first", 2.0);
    let line = format!("{}\n", std::fs::read_to_string(yard.path(FILE)).unwrap().lines().last().unwrap());
    let others = [
        b"<<<<<<< \xff\xfe\n".to_vec(),
        line.replace("\"version\":1", "\"version\":2").into_bytes(),
        line.replace("\"score\"", "\"duel\"").into_bytes(),
        line.replace("\"stars\":2.0", "\"stars\":20").into_bytes(),
        line.as_bytes()[..line.len() / 2].to_vec(),
    ];
    let damaged = [line.as_bytes(), &others.concat()].concat();
    std::fs::write(yard.path(FILE), &damaged).unwrap();

    rate(&yard, "second", 4.0);
    let goal = yard.goal("default");
    assert_eq!((goal.stars("first"), goal.stars("second")), (Some(2.0), Some(4.0)));
    assert_eq!(goal.warnings().iter().filter_map(|it| it.line).collect::<Vec<_>>(), [2, 3, 4, 5, 6]);
    assert!(std::fs::read(yard.path(FILE)).unwrap().starts_with(&damaged));
}

#[test]
fn a_file_that_an_editor_has_saved_is_still_read_and_added_to() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [|text: &str| text.as_bytes().to_vec(), utf_16] {
        let yard = Yard::new();
        rate(&yard, "猫", 2.0);
        let text = std::fs::read_to_string(yard.path(FILE)).unwrap().replace('\n', "\r\n");
        std::fs::write(yard.path(FILE), encode(&format!("\u{feff}{text}"))).unwrap();
        rate(&yard, "second", 4.0);
        let goal = yard.goal("default");
        assert_eq!(
            (goal.stars("猫"), goal.stars("second"), goal.warnings()),
            (Some(2.0), Some(4.0), &[][..])
        );
    }
}

#[test]
fn processes_that_score_at_once_all_count() {
    let yard = Yard::new();
    let ids: Vec<_> = (1..=6).map(|seed| stored(&yard, seed)).collect();
    let start = |id: &String| command(yard.folder.path(), &["rate", id, "4"]).stdout(Stdio::null()).spawn();
    for process in ids.iter().map(start).collect::<Vec<_>>() {
        assert!(process.unwrap().wait().unwrap().success());
    }
    let goal = yard.goal("default");
    assert_eq!((goal.scored_runs(), goal.warnings()), (6, &[][..]));
}

#[test]
fn bad_requests_are_refused_with_the_cause_and_leave_nothing_behind() {
    let yard = Yard::new();
    let refuses = |args: &[&str], cause: &str| {
        let output = hotwit(yard.folder.path(), args);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert!(!yard.path("tuning").exists() && !yard.path("presets").exists());
    };
    refuses(&["rate", "last", "3"], "no stored runs");
    let id = stored(&yard, 1);
    refuses(&["rate", "cat-0", "3"], "unknown run `cat-0`");
    for stars in ["0", "-1", "5.1", "NaN", "inf"] {
        refuses(&["rate", &id, stars], "expected 1 to 5");
    }
    refuses(&["rate", &id, "3", "--note", &"长".repeat(2001)], "expected up to 2000");
    refuses(&["rate", &id, "--undo"], "has no score");
    refuses(&["rate", &id, "3", "--more", "meels"], "did you mean `meals`?");
    refuses(&["rate", &id, "3", "--more", "naps", "--less", "naps"], "both more and less");
    refuses(&["rate", &id, "3", "--at", "5"], "only all of it can be scored");
    refuses(&["rate", &id, "3", "--from", "9", "--to", "0:05"], "must end after it starts");
    refuses(&["prefer", &id, "last"], "two different runs");
    refuses(&["prefer", "last", "previous"], "not two stored runs");
    refuses(&["tune", "lock", "cat", "plan.noise"], "unknown tunable value");
    refuses(&["tune", "lock", "cat", &format!("{HUNT}=9")], "expected 0 to 2");
    refuses(&["tune", "auto", "cat", "--most", "mice"], "unknown metric `mice`");
    refuses(&["tune", "auto", "cat", "--target", "meals=inf"], "expected a number");
    refuses(&["tune", "auto", "cat", "--save", "../keen"], "cannot name a preset");
    refuses(&["tune", "lock", "cat", HUNT, "nope"], "unknown tunable value");
    refuses(&["tune", "auto", "cat", "--most", "meals", "--preset", "nope"], "`nope`");
    refuses(&["tune", "undo", "cat"], "nothing to take back");
    refuses(&["rate", &id, "3", "--goal", "../up"], "cannot name a goal");
    refuses(&["preset", "save", "cat", "keen"], "no scores yet");
    refuses(&["preset", "save", "cat", "../keen"], "cannot name a preset");
    refuses(&["preset", "save", "dog", "keen"], "unknown mind `dog`");

    let tunable = r#"tunable = { { path = "plan.plans.hunt.weight", min = 0, max = 2 } }"#;
    std::fs::write(yard.path(EVALUATE), format!("return {{ {tunable} }}")).unwrap();
    refuses(&["rate", &id, "3"], "no metrics");
    let fixed = tunable.replace("min = 0", "min = 2");
    std::fs::write(yard.path(EVALUATE), format!("return {{ {fixed}, metrics = {{ 'meals' }} }}")).unwrap();
    refuses(&["rate", &id, "3"], "no tunable values");
}

#[test]
fn a_saved_preset_builds_on_the_starting_ones_even_when_it_replaces_one() {
    let mut yard = Yard::new();
    for (name, path) in [("calm", REST), ("keen", HUNT)] {
        yard.project
            .save_preset("cat", name, &Preset::new([(path.into(), 0.75.into())].into()), false)
            .unwrap();
    }
    yard.project = yard.project.reopen().unwrap();
    let mut goal = yard.goal("default");
    goal.start_from(&["calm".into(), "keen".into()], "lawn".into()).unwrap();
    let tuned: Values = [("retrieve.count".into(), 5.into())].into();
    assert!(goal.save_preset("calm", &tuned, false).unwrap_err().to_string().contains("exists already"));

    for (name, parent) in [("tuned", Some("calm")), ("calm", None)] {
        goal.save_preset(name, &tuned, true).unwrap();
        let project = yard.project.reopen().unwrap();
        let (_, preset) = project.presets("cat").unwrap().find(|(known, _)| *known == name).unwrap();
        assert_eq!(preset.parent.as_deref(), parent);
        let settings = project.settings("cat", &[name.into()], &Values::new()).unwrap();
        let values = [REST, HUNT, "retrieve.count"].map(|path| settings[path].value.as_number().unwrap());
        assert_eq!(values, [0.75, 0.75, 5.0]);
    }
}
