//! Tuning the fishing game through the `hotwit` command.

use std::path::Path;

use hotwit::Project;
use hotwit::games::Setup;
use hotwit::record::Run;
use hotwit::tuning::Goal;
use serde_json::Value as Json;

use crate::fixture::{hotwit, hotwit_json};

pub fn done(folder: &Path, line: &str) -> Json {
    let (status, answer) = hotwit_json(folder, &line.split(' ').collect::<Vec<_>>());
    assert_eq!(status, 0, "{line}: {answer}");
    answer
}

/// The fishing project, with a search that is cut down.
pub fn fishing_with(plan: &str) -> tempfile::TempDir {
    let (folder, source) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for part in ["methods", "presets"] {
        crate::fixture::copy_folder(&source.join(part), &folder.path().join(part));
    }
    cut_the_search(folder.path(), plan);
    folder
}

/// `plan` is Lua that changes the search's plan. However busy the machine, no stage is made smaller.
pub fn cut_the_search(folder: &Path, plan: &str) {
    let cut = format!(
        "local full = evaluator.search_plan
         function evaluator.search_plan() local plan = full(); plan.patience_s = 1e9; {plan}; return plan end
         return evaluator"
    );
    let script =
        Project::stock().unwrap().file("scripts/evaluator.lua").unwrap().replace("return evaluator", &cut);
    std::fs::create_dir(folder.join("scripts")).unwrap();
    std::fs::write(folder.join("scripts/evaluator.lua"), script).unwrap();
}

#[test]
fn a_designer_who_likes_big_fish_gets_a_preset_that_lands_more_of_them() {
    let folder = fishing_with("plan.first_sets = 40; plan.runs_per_set = 2; plan.generations = 1");
    let at = folder.path();
    for _ in 0..10 {
        let shown = done(at, "tune next fishing");
        done(at, "tune search fishing");
        let stars = (1.0 + shown["metrics"]["big_fish"].as_f64().unwrap()).min(5.0);
        done(at, &format!("rate {} {stars}", shown["run"].as_str().unwrap()));
    }
    done(at, "preset save fishing tuned");
    let [control, tuned] = ["", " --preset tuned"].map(|preset| {
        let means = done(at, &format!("run fishing --runs 40 --seed 1000{preset}"));
        means["metrics"]["big_fish"].as_f64().unwrap()
    });
    assert!(tuned > 1.3 * control, "{tuned} against {control}");
}

#[test]
fn a_goal_remembers_its_preset_and_a_run_remembers_its_goal() {
    let folder = fishing_with("plan.first_sets = 12; plan.first_probes = 2; plan.generations = 1");
    let at = folder.path();
    let first = done(at, "tune next fishing --seconds 30 --goal calm --preset novice --seed 7");
    assert_eq!(first["metrics"], done(at, "run fishing --seconds 30 --preset novice --seed 7")["metrics"]);
    assert_eq!(done(at, &format!("rate {} 1", first["run"].as_str().unwrap()))["goal"], "calm");
    done(at, "tune search fishing --goal calm");
    assert_ne!(done(at, "tune next fishing --goal calm")["run"], first["run"]);
    let stored = Run::load(
        &Project::open(at).unwrap(),
        done(at, "tune next fishing --goal calm")["run"].as_str().unwrap(),
    );
    assert_eq!(Setup::of(&stored.unwrap()).unwrap().seconds, Some(30.0));
    let told = String::from_utf8(hotwit(at, &["rate", "last", "5"]).stdout).unwrap();
    assert!(told.contains("`calm` has 2 scores") && told.contains("too early"), "{told}");
    assert!(told.contains(" up from ") || told.contains(" down from "), "{told}");

    assert_eq!(
        hotwit_json(at, &["preset", "save", "fishing", "mild"]).0,
        1,
        "the default goal has no scores"
    );
    done(at, "preset save fishing mild --goal calm");
    let saved: Json =
        serde_json::from_slice(&std::fs::read(at.join("presets/fishing/mild.json")).unwrap()).unwrap();
    assert_eq!(saved["parent"], "novice");
    let [kept, best] =
        ["--preset mild", "--goal calm"].map(|which| done(at, &format!("run fishing --runs 2 {which}")));
    assert_eq!(kept, best);

    done(at, "run fishing --seconds 60");
    let warned = String::from_utf8(hotwit(at, &["rate", "last", "3", "--goal", "calm"]).stderr).unwrap();
    assert!(warned.contains("another scene, length"), "{warned}");

    let (status, again) = hotwit_json(at, &["preset", "save", "fishing", "mild", "--goal", "calm"]);
    assert!(status == 1 && again.to_string().contains("--force"), "{again}");
    done(at, "preset save fishing mild --goal calm --force");
}

#[test]
fn wishes_ties_stretches_and_aims_reach_their_goals_from_the_command_line() {
    let folder = fishing_with(
        "plan.first_sets = 8; plan.first_probes = 2; plan.generations = 1; plan.aiming_rounds = 1; plan.settling_steps = 1",
    );
    let at = folder.path();
    let summary = || Goal::open(&Project::open(at).unwrap(), "dungeon", "default").unwrap().summary();
    done(at, "tune next dungeon --seconds 4");
    done(at, "tune search dungeon");
    done(at, "tune next dungeon");
    for line in
        ["prefer last previous --tie", "rate last 2 --from 1 --to 0:03", "tune want dungeon --less chase_s"]
    {
        done(at, line);
        done(at, "tune search dungeon");
    }
    let compared = &done(at, "tune compare dungeon")["metrics"]["chase_s"];
    assert!(compared["tuned"].as_f64().unwrap() < compared["start"].as_f64().unwrap(), "{compared}");
    done(at, "tune auto dungeon --goal default --least damage_dealt");
    assert_eq!(summary(), "1 stretch, 1 preference, 1 wish, least damage_dealt");
    assert_eq!(done(at, "tune goals dungeon")["goals"][0]["aims"]["damage_dealt"], "least");
    done(at, "tune auto dungeon --goal default --clear");
    assert_eq!(summary(), "1 stretch, 1 preference, 1 wish");
}

#[test]
fn any_stored_run_can_be_scored() {
    let folder = fishing_with("plan.first_sets = 8; plan.first_probes = 2; plan.generations = 1");
    let at = folder.path();
    done(at, "run fishing --seconds 30 --preset trophy_hunter --scene no_big_fish");
    let rated = done(at, "rate last 5");
    // One score always counts, but need not move a weight.
    assert_eq!(rated["scores"], 1, "{rated}");
    assert_eq!(done(at, "runs")["runs"][0]["scored"], true);
    let values = &done(at, "show fishing")["values"];
    for change in rated["changes"].as_array().unwrap() {
        let setting = &values[change["path"].as_str().unwrap()];
        let number = |json: &Json| json.as_f64().unwrap();
        assert_eq!(number(&change["from"]), number(&setting["value"]));
        assert!((number(&setting["min"])..=number(&setting["max"])).contains(&number(&change["to"])));
    }
}
