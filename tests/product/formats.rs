//! Files as an earlier release stored them, which every later one must still open.
//!
//! Nothing in `tests/data/formats/` is ever written again. A new version of a format gets a new folder there.

use std::path::{Path, PathBuf};

use hotwit::record::Run;
use hotwit::tuning::{Goal, Tuner};
use hotwit::{Done, Frame, Project, Snapshot, Values};
use tempfile::TempDir;

use crate::fixture::*;

const HUNT: &str = "plan.plans.hunt.weight";

fn frozen(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats").join(path)
}

/// The frozen project, with each fixture at the given place in it.
fn project_with(files: &[(&str, &str)]) -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&frozen("project"), folder.path());
    for (fixture, place) in files {
        std::fs::create_dir_all(folder.path().join(place).parent().unwrap()).unwrap();
        std::fs::copy(frozen(fixture), folder.path().join(place)).unwrap();
    }
    let project = Project::open(folder.path()).unwrap();
    (folder, project)
}

#[test]
fn a_snapshot_goes_on_with_its_chase_and_its_edit() {
    let (mut scene, snapshot) =
        (Scene::new(&project_with(&[]).1), Snapshot::load(frozen("v1/snapshot.json")).unwrap());
    scene.host.restore(&snapshot).unwrap();
    assert_eq!((snapshot.tick(), scene.doing().as_str(), scene.cat().target), (2, "hunt/chase", Some(2)));
    assert_eq!(scene.host.settings(CAT).unwrap()["plan.switch_margin"].value, 0.25.into());

    let mut arrived = Frame::new(DT);
    arrived.done.push(Done::new(1, true));
    let bite = &scene.tick(&arrived).start[0];
    assert_eq!((bite.op, &*bite.name, bite.args["target"].as_id()), (2, "bite", Some(2)));
}

#[test]
fn a_packed_run_replays_and_answers_what_if() {
    let (_folder, project) = project_with(&[("v1/run.json.gz", ".hotwit/runs/hunt.json.gz")]);
    let run = Run::load(&project, "hunt").unwrap();
    assert_eq!((run.mind.as_deref(), run.metrics["meals"], run.weights[HUNT]), (Some("cat"), 1.0, 1.0));
    assert!((run.measures()["plan:hunt"] - 0.75).abs() < 1e-9);
    assert!(run.recording.as_ref().is_some_and(|it| it.was_changed_live() && it.frames().len() == 5));

    assert_eq!(run.what_if(&project, &Values::new()).unwrap(), None);
    let fork = run.what_if(&project, &Values::from([(HUNT.into(), 0.into())])).unwrap().unwrap();
    assert_eq!((fork.t, fork.agent, fork.replayed.unwrap().plan.as_deref()), (0.1, Some(CAT), Some("rest")));
}

/// It begins in mid-game. Its copy of the stock scripts has been cut out, to keep it small.
#[test]
fn an_unpacked_run_replays_and_can_be_scored() {
    let (_folder, project) = project_with(&[("v1/run.json", ".hotwit/runs/nap.json")]);
    let run = Run::load(&project, "nap").unwrap();
    assert_eq!((run.metrics["meals"], run.weights[HUNT]), (0.0, 0.1));
    assert_eq!(run.what_if(&project, &Values::new()).unwrap(), None);
    assert!(run.what_if(&project, &Values::from([(HUNT.into(), 2.into())])).unwrap().is_some());

    Goal::open(&project, "cat", "default").unwrap().rate("nap", &run, 2.0).unwrap();
    assert!(Run::stored(&project).unwrap()[0].is_scored);
}

#[test]
fn a_preset_gives_an_agent_its_value() {
    let (_folder, project) = project_with(&[("v1/preset.json", "presets/cat/keen.json")]);
    let scene = Scene::with(&project, [cat().presets(["keen"])]);
    assert_eq!(scene.host.settings(CAT).unwrap()[HUNT].value, 1.1.into());
    assert_eq!(project.warnings(), []);
}

/// The pool of tried weights is only a cache, so no release has to read another's.
#[test]
fn a_goal_keeps_its_answers_and_its_lock_whatever_is_in_its_pool() {
    let files = [
        ("v1/goal.jsonl", "tuning/cat/default.jsonl"),
        ("v1/preset.json", ".hotwit/tuning/cat/default.live.json"),
    ];
    let (_folder, project) = project_with(&files);
    let goal = Goal::open(&project, "cat", "default").unwrap();
    assert_eq!(goal.warnings(), []);
    assert_eq!(goal.summary(), "1 score, 1 preference, 1 wish");
    assert_eq!(goal.judgements().find_map(|it| goal.stars(&it.key())), Some(1.0));
    assert_eq!(Tuner::new(&goal).recommend().unwrap().values[HUNT], 1.25.into());
}

#[test]
fn a_mod_changes_what_the_cat_does() {
    let (_folder, project) = project_with(&[]);
    let doing = |project| Scene::with(project, [cat(), mouse(2, 3.0)]).doing();
    let modded = project.with_mod(frozen("v1/lazy")).unwrap();
    assert_eq!([doing(&project), doing(&modded)], ["hunt/chase", "rest/rest"]);
}

#[test]
fn a_scenario_still_tells_a_right_choice_from_a_wrong_one() {
    let (_folder, project) = project_with(&[("v1/scenario.lua", "scenarios/hunts.lua")]);
    let failures = |values: Values| {
        let mut selection = hotwit::scenario::Selection::default();
        selection.values = values;
        let report = project.test(&selection).unwrap();
        assert_eq!((report.errors.len(), report.outcomes.len()), (0, 1));
        report.outcomes.iter().filter(|outcome| outcome.failure.is_some()).count()
    };
    assert_eq!([failures(Values::new()), failures(Values::from([(HUNT.into(), 0.into())]))], [0, 1]);
}

#[test]
fn a_pack_opens_and_its_cat_hunts() {
    let project = Project::unpack(&std::fs::read(frozen("v1/minds.hotwit")).unwrap()).unwrap();
    assert_eq!(Scene::with(&project, [cat(), mouse(2, 3.0)]).doing(), "hunt/chase");
}
