//! `hotwit mend`: the smallest change of tunables that makes a scenario hold.

use std::path::Path;

use hotwit::scenario::Selection;
use hotwit::tuning::{Mend, Mending};
use hotwit::{Project, Values};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::*;

const HUNT: &str = "plan.plans.hunt.weight";
const REST: &str = "plan.plans.rest.weight";
const FROM: &str = "plan.plans.hunt.consider.near.from";

fn write(root: &Path, file: &str, text: &str) {
    let path = root.join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

/// The cat scores a hunt at its weight of 1, times 1 less the distance over 30 m. It scores a rest at 0.2.
fn yard(tunables: &[(&str, f64, f64)]) -> TempDir {
    let folder = cat_folder();
    let each =
        tunables.iter().map(|(path, min, max)| format!("{{ path = '{path}', min = {min}, max = {max} }},"));
    write(
        folder.path(),
        "methods/cat/evaluate.lua",
        &format!("return {{ tunable = {{ {} }} }}", each.collect::<String>()),
    );
    folder
}

/// `own` is more of the cat's entity.
fn pin(folder: &TempDir, name: &str, own: &str, mouse_m: f64, plan: &str) {
    let text = format!(
        "return {{ within_s = 0, expect = {{ plan = '{plan}' }}, entities = {{
           {{ id = 1, kind = 'cat', props = {{ hp = 9 }}, {own} }},
           {{ id = 2, kind = 'mouse', pos = {{ {mouse_m}, 0, 0 }} }} }} }}"
    );
    write(folder.path(), &format!("scenarios/{name}.lua"), &text);
}

const CAT_MIND: &str = "mind = 'cat'";

fn mended(folder: &TempDir) -> Mending {
    Project::open(folder.path()).unwrap().mend(None, &mut |_| true).unwrap()
}

fn moves(mend: &Mend) -> Vec<(&str, f64)> {
    mend.moves.iter().map(|it| (&*it.path, it.to)).collect()
}

fn failures(folder: &TempDir, values: Values) -> usize {
    let mut selection = Selection::default();
    selection.values = values;
    let report = Project::open(folder.path()).unwrap().test(&selection).unwrap();
    report.errors.len() + report.outcomes.iter().filter(|it| it.failure.is_some()).count()
}

#[test]
fn one_value_moves_to_the_nearest_round_number_that_does_it_and_the_command_saves_it() {
    let folder = yard(&[(HUNT, 0.0, 2.0), (REST, 0.0, 4.0), ("plan.switch_margin", 0.0, 1.0)]);
    pin(&folder, "rests", CAT_MIND, 9.1, "rest");
    let Mending { changes, .. } = mended(&folder);
    assert_eq!(changes.iter().map(moves).collect::<Vec<_>>(), [[(REST, 0.7)], [(HUNT, 0.28)]]);

    let at = folder.path();
    assert_eq!((hotwit_json(at, &["mend"]).0, failures(&folder, Values::new())), (0, 1));
    assert_eq!(hotwit_json(at, &["mend", "--apply=3"]).0, 1);
    assert_eq!(hotwit_json(at, &["mend", "rests", "--apply=2"]).1["saved"], json!([PLAN]));
    assert!(std::fs::read_to_string(at.join(PLAN)).unwrap().contains("weight = 0.28,"));
    assert_eq!(failures(&folder, Values::new()), 0);
    assert_eq!(hotwit_json(at, &["mend", "rests"]).1["holds"], true);
}

#[test]
fn more_values_move_only_if_fewer_cannot_and_each_as_little_as_it_can() {
    for (tunables, count) in [
        (&[(HUNT, 0.5, 2.0), (REST, 0.0, 0.5), (FROM, 28.0, 40.0)][..], 2),
        (&[(HUNT, 0.6, 2.0), (REST, 0.0, 0.32), (FROM, 18.0, 40.0)], 3),
    ] {
        let folder = yard(tunables);
        pin(&folder, "rests", CAT_MIND, 10.0, "rest");
        let change = mended(&folder).changes.remove(0);
        let values: Values = change.moves.iter().map(|it| (it.path.clone(), it.to.into())).collect();
        assert_eq!((values.len(), failures(&folder, values.clone())), (count, 0), "{change:?}");
        for it in &change.moves {
            let mut less = values.clone();
            less.insert(it.path.clone(), (it.to + (it.from - it.to) * 0.2).into());
            assert_eq!(failures(&folder, less), 1, "{it:?}");
        }
    }
}

#[test]
fn a_smaller_change_that_breaks_another_pin_is_passed_over() {
    let folder = yard(&[(HUNT, 0.9, 1.1), (REST, 0.0, 10.0), (FROM, 5.0, 40.0)]);
    write(folder.path(), "presets/cat/keen.json", &json!({ "values": { FROM: 20 } }).to_string());
    pin(&folder, "rests", CAT_MIND, 10.0, "rest");
    assert_eq!(moves(&mended(&folder).changes[0]), [(REST, 0.7)]);

    // The preset has its own `from`, so a change to the Method's does not reach it.
    pin(&folder, "keen", "mind = 'cat', preset = 'keen'", 10.0, "hunt");
    let Mending { changes, .. } = mended(&folder);
    assert_eq!((changes.len(), &*changes[0].moves[0].path), (1, FROM));
    changes[0].save(&Project::open(folder.path()).unwrap(), "cat").unwrap();
    assert_eq!(failures(&folder, Values::new()), 0);
}

#[test]
fn a_value_is_changed_in_the_preset_that_it_comes_from_and_never_in_the_scenario() {
    let folder = yard(&[(HUNT, 0.0, 2.0), (REST, 0.0, 4.0)]);
    write(
        folder.path(),
        "presets/cat/keen.json",
        &json!({ "about": "Keen.", "values": { HUNT: 1.5 } }).to_string(),
    );
    pin(&folder, "plain", CAT_MIND, 10.0, "hunt");
    pin(
        &folder,
        "keen",
        &format!("mind = 'cat', preset = 'keen', values = {{ ['{REST}'] = 0.3 }}"),
        10.0,
        "rest",
    );
    let (status, told) = hotwit_json(folder.path(), &["mend", "--apply"]);
    assert_eq!(json!([status, told["hidden"], told["saved"]]), json!([0, [REST], ["presets/cat/keen.json"]]));
    assert_eq!(failures(&folder, Values::new()), 0);
    assert!(std::fs::read_to_string(folder.path().join("presets/cat/keen.json")).unwrap().contains("Keen."));
}

#[test]
fn pins_that_conflict_are_named_even_in_a_mind_that_extends_this_one() {
    let folder = yard(&[(HUNT, 0.0, 2.0), (REST, 0.0, 4.0)]);
    write(folder.path(), "methods/kitten/plan.lua", "return { extends = 'cat' }");
    pin(&folder, "rests", CAT_MIND, 10.0, "rest");
    pin(&folder, "near", CAT_MIND, 1.0, "hunt");
    pin(&folder, "far", "mind = 'kitten'", 12.0, "hunt");
    let (status, told) = hotwit_json(folder.path(), &["mend", "--apply"]);
    assert_eq!(
        json!([status, told["changes"], told["conflicts"], told["saved"]]),
        json!([1, [], ["scenarios/far.lua"], []])
    );
    let words = String::from_utf8(hotwit(folder.path(), &["mend"]).stdout).unwrap();
    assert!(words.contains("It conflicts with scenarios/far.lua") && words.contains("no proof"), "{words}");
}

#[test]
fn with_no_way_or_no_one_scenario_it_says_so() {
    let refusal = |folder: &TempDir, args: &[&str]| {
        let output = hotwit(folder.path(), &[&["mend"], args].concat());
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let folder = yard(&[(HUNT, 0.9, 2.0)]);
    assert!(refusal(&folder, &[]).contains("no scenario fails"));
    pin(&folder, "rests", CAT_MIND, 10.0, "rest");
    pin(&folder, "rests_too", CAT_MIND, 11.0, "rest");
    assert!(refusal(&folder, &[]).contains("name one: scenarios/rests.lua, scenarios/rests_too.lua"));
    assert!(refusal(&folder, &["roosts"]).contains("roosts"));
    let none = refusal(&folder, &["rests"]);
    assert!(
        none.contains("No values were found") && none.contains("without a change: scenarios/rests_too.lua"),
        "{none}"
    );
    write(folder.path(), "scenarios/torn.lua", "return {");
    assert!(refusal(&folder, &["rests"]).contains("scenarios/torn.lua:1"));
}

#[test]
fn a_search_that_is_stopped_tries_no_more() {
    let folder = yard(&[(HUNT, 0.0, 2.0), (REST, 0.0, 4.0)]);
    pin(&folder, "rests", CAT_MIND, 10.0, "rest");
    let stopped = Project::open(folder.path()).unwrap().mend(None, &mut |tried| tried < 5).unwrap();
    assert_eq!((stopped.was_stopped, stopped.tried, stopped.changes.len()), (true, 5, 0));
}

/// Whatever an edit of one tunable makes of a decision can be wished for, so it has to be found. The angler has luck.
#[test]
fn each_planner_kind_can_be_made_to_choose_what_it_would_under_another_value() {
    for (game, seconds, set) in [
        ("fishing", "120", "plan.plans.big_fish.weight=0.3"),
        ("dungeon", "5", "plan.give_up_below=0.5"),
        ("guard", "30", "plan.units.9007.chance=100"),
        ("firefight", "20", "plan.nodes.take_cover.when.hurt.below=0.9"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let at = folder.path();
        Project::create(at).unwrap();
        assert_eq!(hotwit_json(at, &["run", game, "--seconds", seconds]).0, 0);
        let all = hotwit_json(at, &["replay", "--all", "--set", set]).1;
        let is_a_choice = |it: &&serde_json::Value| it["differs_in"] == "plan" && it["now"] != "no Plan";
        let group = all["groups"].as_array().unwrap().iter().find(is_a_choice).expect(game);
        let (t, agent) = (group["moment"]["t"].to_string(), group["moment"]["agent"].to_string());
        let wish = ["pin", "last", "--at", &t, "--agent", &agent, "--plan", group["now"].as_str().unwrap()];
        assert_eq!(hotwit_json(at, &wish).1["holds"], false, "{game}");
        let (status, told) = hotwit_json(at, &["mend", "--apply"]);
        assert_eq!(
            (status, told["changes"][0]["moves"].as_array().map(Vec::len)),
            (0, Some(1)),
            "{game}: {told}"
        );
        assert_eq!(failures(&folder, Values::new()), 0, "{game}");
        let frame = group["moment"]["frame"].to_string();
        let in_the_run = hotwit_json(at, &["replay", "last", "--frame", &frame, "--agent", &agent]).1;
        assert_eq!(in_the_run["same"], false, "{game}: {told}");
    }
}
