//! `hotwit replay --all`: every decision of the stored runs, asked again.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use hotwit::games::SAMPLES;
use hotwit::record::{Aspect, Frames, Impact, Inquiry, Metrics, Run};
use hotwit::{Entity, Hook, Operate, Project, Values, Verdict};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::*;
use crate::rollback::{play, under_way};

const HUNT: &str = "plan.plans.hunt.weight";

fn value(path: &str, number: f64) -> Values {
    Values::from([(path.into(), number.into())])
}

fn impact(project: &Project, values: &Values) -> Impact {
    let mut inquiry = Inquiry::new(project, values).unwrap();
    for id in Run::list(project).unwrap() {
        assert!(inquiry.add(&id, &mut |_| true));
    }
    assert_eq!(inquiry.impact().unreplayed, []);
    inquiry.impact().clone()
}

fn rewrite(root: &Path, file: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(root.join(file)).unwrap();
    assert!(text.contains(old), "{file} has no {old:?}");
    std::fs::write(root.join(file), text.replacen(old, new, 1)).unwrap();
}

/// A copy of an example, with one run that its own game has stored.
pub fn played(example: &str, mind: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(example), folder.path());
    let mut game = python_game(folder.path());
    let game = game.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let request =
        json!({ "mind": mind, "seed": 1, "presets": [], "values": null, "watched": true, "goal": null });
    writeln!(game.stdin.as_ref().unwrap(), "{request}").unwrap();
    assert!(game.wait_with_output().unwrap().status.success());
    folder
}

/// Plays a story in the cat's yard, and stores it.
fn recorded(story: impl FnOnce(&mut Scene)) -> (TempDir, Project) {
    let folder = cat_folder();
    let project = Project::open(folder.path()).unwrap();
    let mut scene = Scene::new(&project);
    scene.host.record(Frames::Latest(1_000_000));
    story(&mut scene);
    Run::new(scene.host.recording().unwrap()).save(&project).unwrap();
    (folder, project)
}

/// Two cats far apart, whose mice are 14 m and 3 m away. The second catches its own, and eats it.
fn two_cats(scene: &mut Scene) {
    let second = Entity::new(5).kind("cat").mind("cat").prop("hp", 9).pos([500.0, 0.0, 0.0]);
    scene.set([cat(), mouse(2, 14.0), second, mouse(6, 503.0)]);
    scene.wait(10);
    scene.finish(true);
    scene.wait(3);
    scene.finish(true);
}

/// Runs the command that a group gives, through a shell as a person would.
#[cfg(unix)]
fn open(folder: &Path, group: &serde_json::Value) -> serde_json::Value {
    let line = group["command"].as_str().unwrap().replacen("hotwit", "\"$0\"", 1) + " --json";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.current_dir(folder).args(["-c", &line, env!("CARGO_BIN_EXE_hotwit")]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn each_planner_kind_has_no_difference_until_an_edit_and_then_says_why() {
    for (game, seconds, file, old, new, words) in [
        ("fishing", "120", "retrieve.lua", "count = ", "count = 1 + 0 * ", "scores"),
        ("dungeon", "20", "plan.lua", "chase_zero_m = 11", "chase_zero_m = 7", "is below `give_up_below`"),
        (
            "guard",
            "10",
            "rules.csv",
            "8120,1,3}\",200",
            "8120,1,3}\",3000",
            "8002 is passed over: it last fired",
        ),
        (
            "firefight",
            "20",
            "plan.lua",
            "below = 5 }",
            "below = 25 }",
            "point_blank is no longer passed over",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (at, file) = (folder.path(), format!("methods/{game}/{file}"));
        Project::create(at).unwrap();
        assert_eq!(hotwit_json(at, &["run", game, "--seconds", seconds]).0, 0);
        let (status, same) = hotwit_json(at, &["replay", "--all"]);
        assert_eq!((status, &same["differing"]), (0, &json!(0)), "{same}");

        rewrite(at, &file, old, new);
        let (status, all) = hotwit_json(at, &["replay", "--all"]);
        let groups = all["groups"].as_array().unwrap();
        let causes: Vec<_> = groups.iter().map(|it| it["moment"]["because"].as_str().unwrap()).collect();
        assert!(status == 1 && causes.iter().any(|it| it.contains(words)), "{game}: {causes:#?}");
        assert!(
            all["differing"].as_u64() > Some(1) && all["share"].as_f64() < Some(0.7),
            "{game}: {}",
            all["share"]
        );
        let first_s = groups.iter().filter_map(|it| it["moment"]["t"].as_f64()).reduce(f64::min);
        assert_eq!(
            first_s,
            hotwit_json(at, &["replay", "last"]).1["first_difference"]["t"].as_f64(),
            "{game}"
        );
        #[cfg(unix)]
        assert_eq!(open(at, &groups[0])["moment"], groups[0]["moment"], "{game}");
    }
}

#[test]
fn a_difference_is_counted_once_and_disturbs_no_later_decision_and_no_other_agent() {
    let (_folder, project) = recorded(two_cats);
    let same = impact(&project, &Values::new());
    assert_eq!((same.decisions, same.differing), (4, 0));

    // The first cat now finds its mouse too far to be worth it, on every think. The other's Operates keep their ids.
    let lazier = edited(&project, PLAN, "from = 30", "from = 14.5").unwrap();
    let Impact { decisions, differing, groups, .. } = impact(&lazier, &Values::new());
    assert_eq!((decisions, differing, groups.len()), (4, 1, 1), "{groups:#?}");
    let group = &groups[0];
    assert_eq!((&*group.was, &*group.now, group.differs_in), ("hunt", "rest", Aspect::Plan));
    assert_eq!((group.moment.frame, group.moment.fork.agent), (1, Some(CAT)));
    assert_eq!(group.moment.because.as_deref(), Some("hunt scores 0.034 (it was 0.533) and rest scores 0.2"));
}

#[test]
fn a_roll_that_is_no_longer_made_changes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(hotwit_json(folder.path(), &["run", "guard", "--seconds", "30"]).0, 0);
    let surer = impact(&Project::stock_in(folder.path()).unwrap(), &value("plan.units.9007.chance", 100.0));
    let causes: Vec<_> = surer.groups.iter().map(|group| group.moment.because.as_deref().unwrap()).collect();
    assert_eq!(causes, ["9007 is no longer passed over (before: it lost its roll)"]);
}

#[test]
fn a_hooks_ruling_stays_with_its_agent_when_another_proposes_less() {
    struct Muzzle;
    impl Hook for Muzzle {
        fn operate(&mut self, operate: &Operate) -> Verdict<Operate> {
            if operate.agent == 5 { Verdict::Refuse { reason: "muzzled".into() } } else { Verdict::Allow }
        }
    }
    let (_folder, project) = recorded(|scene| {
        scene.host.add_hook(Muzzle);
        let second = Entity::new(5).kind("cat").mind("cat").prop("hp", 9).pos([500.0, 0.0, 0.0]);
        scene.set([cat(), second, mouse(6, 503.0)]);
    });
    let silent =
        edited(&project, "methods/cat/acts.lua", "operates = \"purr\", after = \"hold\"", "lasts_s = 9");
    let Impact { differing, groups, .. } = impact(&silent.unwrap(), &Values::new());
    assert_eq!((differing, groups[0].moment.fork.agent), (1, Some(CAT)), "{groups:#?}");
    assert_eq!(groups[0].moment.because.as_deref(), Some("it does not ask for purr"));
}

#[test]
fn a_recording_that_begins_in_mid_game_and_rolls_back_is_not_upset_by_a_comment() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::stock_in(folder.path()).unwrap();
    for sample in SAMPLES {
        let (mut game, mut host) = under_way(&project, sample.name, 8.0);
        host.record(Frames::Latest(1_000_000));
        play(&mut game, &mut host, 100);
        host.roll_back(&host.snapshot()).unwrap();
        play(&mut game, &mut host, 100);
        Run::new(host.recording().unwrap()).save(&project).unwrap();
    }
    let commented = edited(&project, "methods/guard/plan.lua", "return {", "-- A note.\nreturn {").unwrap();
    let Impact { runs, groups, .. } = impact(&commented, &Values::new());
    assert_eq!((runs.iter().filter(|run| run.decisions > 0).count(), groups), (SAMPLES.len(), Vec::new()));
}

#[test]
fn an_edit_that_works_slowly_shows_in_a_studios_own_game_and_only_in_its_own_mind() {
    let folder = played("village", "guard");
    let project = Project::open(folder.path()).unwrap();
    let same = impact(&project, &Values::new());
    assert!(same.decisions > 100 && same.differing == 0, "{same:?}");

    // No one think is changed by this, but the villagers come to drink sooner.
    let thirstier = impact(&project, &value("observe.meters.thirst.rates.time.per_s", 0.04));
    assert!(thirstier.groups.iter().any(|group| (&*group.was, &*group.now) == ("work", "see_to_need")));
    assert!(thirstier.groups.iter().all(|group| group.mind != "guard") && thirstier.share() < 0.1);

    let sharper = impact(&project, &value("observe.meters.suspicion.rates.seen.per_s", 3.0));
    let because = sharper.groups[0].moment.because.as_deref().unwrap();
    assert!(
        sharper.groups[0].now == "investigate" && because.starts_with("it takes the transition"),
        "{because}"
    );
}

#[test]
fn the_exit_status_goes_by_the_share_that_is_allowed_and_the_moment_opens_from_anywhere() {
    let (played, outer) = (played("yard", "cat"), tempfile::tempdir().unwrap());
    copy_folder(played.path(), &outer.path().join("it's $here"));
    let set = format!("{HUNT}=0.25");
    let all = |more: &[&str]| {
        hotwit_json(outer.path(), &[&["replay", "--all", "--root", "it's $here"], more].concat())
    };
    assert_eq!(all(&[]).1["passed"], true);
    let (status, lazier) = all(&["--set", &set]);
    assert_eq!(json!([status, lazier["passed"], lazier["groups"][0]["now"]]), json!([1, false, "rest"]));
    #[cfg(unix)]
    assert_eq!(open(outer.path(), &lazier["groups"][0])["moment"], lazier["groups"][0]["moment"]);

    let per_cent = 100.0 * lazier["share"].as_f64().unwrap();
    let allowing = |per_cent: f64| all(&["last", "--set", &set, "--allow", &per_cent.to_string()]).0;
    assert_eq!([allowing(per_cent - 0.1), allowing(per_cent + 0.1)], [1, 0]);
    for (wrong, told) in [(&["--set", "plan.plans.hunt.wieght=1"][..], "did you mean"), (&["cat-0"], "run")] {
        let (status, refusal) = all(wrong);
        assert!(status == 1 && refusal["errors"][0]["message"].as_str().unwrap().contains(told), "{refusal}");
    }
    for (frame, agent, told) in [("999", "1", "has frames 1 to 240"), ("9", "77", "no agent 77")] {
        let refusal = hotwit_json(played.path(), &["replay", "last", "--frame", frame, "--agent", agent]).1;
        assert!(refusal.to_string().contains(told), "{refusal}");
    }
}

#[test]
fn a_run_that_cannot_be_replayed_is_named_with_its_cause_and_fails_unless_that_is_allowed() {
    let empty = cat_folder();
    assert_eq!(hotwit_json(empty.path(), &["replay", "--all", "--skip-unreplayable"]).0, 1);

    let (folder, project) = recorded(two_cats);
    let (at, good) = (folder.path(), Run::list(&project).unwrap().remove(0));
    let mut old = json!(Run::load(&project, &good).unwrap());
    (old["format"], old["version"]) = (json!("hotwit run"), json!(2));
    (old["recording"]["release"], old["recording"]["decisions"][2][2]) = (json!("0.0.1"), json!(1));
    std::fs::write(at.join(".hotwit/runs/old.json"), old.to_string()).unwrap();
    std::fs::write(at.join(".hotwit/runs/torn.json.gz"), b"\x1f\x8b torn").unwrap();
    let bare = Run::of("cat", Metrics::new()).save(&project).unwrap();

    let (status, all) = hotwit_json(at, &["replay", "--all"]);
    assert_eq!(json!([status, all["differing"], all["runs"][0]["run"]]), json!([1, 0, good]));
    let told = String::from_utf8(hotwit(at, &["replay", "--all"]).stdout).unwrap();
    for (run, cause) in [("old", "another release"), ("torn", "torn.json.gz"), (&bare, "not recorded")] {
        assert!(
            told.lines().any(|line| line.trim().starts_with(run) && line.contains(cause)),
            "{run}: {told}"
        );
    }
    assert_eq!(hotwit_json(at, &["replay", "--all", "--skip-unreplayable"]).0, 0);
    assert_eq!(hotwit_json(at, &["replay", "--all", "old", "--skip-unreplayable"]).0, 1);
}

#[test]
fn an_edit_that_breaks_a_script_or_the_game_fails_whatever_is_allowed() {
    let (folder, _) = recorded(two_cats);
    let at = folder.path();
    let lenient = || hotwit_json(at, &["replay", "--all", "--allow", "100", "--skip-unreplayable"]);
    assert_eq!(hotwit_json(at, &["eject", "retriever"]).0, 0);
    rewrite(
        at,
        "scripts/retriever.lua",
        "return retriever",
        "function retriever.retrieve()\n  error('no')\nend\n\nreturn retriever",
    );
    let (status, all) = lenient();
    assert_eq!(json!([status, all["errors"][0]["file"]]), json!([1, "scripts/retriever.lua"]), "{all}");
    assert_eq!(all["groups"][0]["moment"]["because"], "a script fails in its turn");

    std::fs::remove_dir_all(at.join("scripts")).unwrap();
    std::fs::rename(at.join("methods/cat"), at.join("methods/lion")).unwrap();
    let (status, all) = lenient();
    assert_eq!(json!([status, all["unreplayed"][0]["is_due_to_the_edit"]]), json!([1, true]), "{all}");
}

#[test]
fn a_run_is_left_out_whole_wherever_it_is_stopped() {
    let (_folder, project) = recorded(two_cats);
    let id = Run::list(&project).unwrap().remove(0);
    for last_share in [0.2, 0.5] {
        let mut inquiry = Inquiry::new(&project, &value(HUNT, 0.0)).unwrap();
        assert!(!inquiry.add(&id, &mut |share| share < last_share));
        assert_eq!(inquiry.impact(), &Impact::default());
    }
}
