//! Scenario files: written by hand, and pinned from runs.

use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::record::{Frames, Run};
use hotwit::scenario::{Pin, Report, Selection};
use hotwit::{Edit, Entity, Host, Project, Stage};
use tempfile::TempDir;

use crate::fixture::{CAT, PLAN, Scene, cat, cat_folder, edited, hotwit, hotwit_json, mouse};

const ENTITIES: &str = "entities = {
  { id = 1, kind = 'cat', mind = 'cat', props = { hp = 9 } },
  { id = 2, kind = 'mouse', pos = { 5, 0, 0 } },
},";

fn yard() -> (TempDir, Project) {
    let folder = cat_folder();
    std::fs::create_dir(folder.path().join("scenarios")).unwrap();
    let project = Project::open(folder.path()).unwrap();
    (folder, project)
}

/// Runs one scenario, whose own lines start at the sixth.
fn test(project: &Project, rest: &str) -> Report {
    std::fs::write(
        project.root().unwrap().join("scenarios/it.lua"),
        format!("return {{\n{ENTITIES}\n{rest}\n}}"),
    )
    .unwrap();
    project.test(&Selection::default()).unwrap()
}

fn verdict(project: &Project, rest: &str) -> String {
    let report = test(project, rest);
    let problem = report.errors.first().or_else(|| report.outcomes[0].failure.as_ref());
    problem.map_or("passes".into(), |it| it.to_string().replace("scenarios/it.lua:", ""))
}

fn played(project: &Project, game: &str, seconds: f64) -> (Run, Vec<(f64, u64, String)>) {
    let mut setup = Setup::new(game);
    setup.seconds = Some(seconds);
    let (mut host, mut game, mut plans) =
        (Host::new(project, setup.seed).unwrap(), Match::new(&setup).unwrap(), Vec::new());
    host.record(Frames::Remade);
    host.trace_all(true);
    game.begin_run(&mut host).unwrap();
    while let Some(frame) = game.next_frame(&host) {
        let starts = host
            .tick(frame)
            .unwrap()
            .trace
            .iter()
            .filter(|it| it.stage == Stage::Plan && it.event == "start");
        plans.extend(starts.map(|it| (it.t, it.agent, it.name().to_owned())));
    }
    (game.to_run(&host).unwrap(), plans)
}

fn at(at_s: f64) -> Pin {
    let mut pin = Pin::default();
    pin.at_s = at_s;
    pin
}

#[test]
fn each_part_of_a_decision_can_pass_and_fail() {
    let (_folder, project) = yard();
    for (rest, expected) in [
        ("expect = { plan = 'hunt', target = 2, act = 'chase', operate = 'go' }", "passes"),
        ("never = { plan = 'rest' }", "passes"),
        ("expect = { plan = 'rest' }", "6: expect: plan rest was wanted, but it chose plan hunt, target 2"),
        (
            "expect = { target = false }",
            "6: expect: target none was wanted, but it chose plan hunt, target 2",
        ),
        ("expect = { act = 'eat' }", "6: expect: Act eat was wanted, but it chose plan hunt, target 2"),
        ("never = { operate = 'go' }", "6: never: Operate go was forbidden, but came after 0 s"),
        (
            "later = { { after_s = 1, done = { go = true } } }, expect = { act = 'eat', operate = 'bite' }",
            "passes",
        ),
        ("later = { { after_s = 1, remove = { 2 } } }, expect = { plan = 'rest', target = false }", "passes"),
        (
            "mindset = { learned = { ['plan.plans.hunt.weight'] = -0.9 } }, expect = { plan = 'rest' }",
            "passes",
        ),
        (
            "mindset = { plan = 'hunt', target = 2, state = { ['plan.step'] = 2 } }, expect = { act = 'eat' }",
            "passes",
        ),
        (
            "mindset = { memory = { { id = 3, kind = 'mouse', pos = { 0, 0, 25 } } } }, expect = { target = 2 }, never = { target = 3 }",
            "passes",
        ),
    ] {
        assert_eq!(verdict(&project, rest), expected, "{rest}");
    }
}

#[test]
fn a_mistake_in_a_scenario_is_an_error_at_its_line_and_never_a_pass() {
    let (_folder, project) = yard();
    for (rest, expected) in [
        ("never = { plan = 'rets' }", "6: never.plan: unknown plan `rets`; did you mean `rest`?"),
        ("never = { act = 'chace' }", "6: never.act: unknown Act `chace`; did you mean `chase`?"),
        ("never = { operate = 'bight' }", "6: never.operate: unknown Operate `bight`"),
        ("never = { target = 9 }", "6: never.target: there is no entity 9"),
        ("expects = { plan = 'hunt' }", "6: unknown field `expects`; did you mean `expect`?"),
        ("expect = {}", "1: this scenario tests nothing"),
        ("agent = 2, expect = { plan = 'hunt' }", "2: entities: the agent must be among them"),
        ("never = { plan = 'rest' },\nwalls = { { from = 3 } }", "7: walls[0].from: invalid type"),
        (
            "never = { plan = 'rest' },\nmindset = { memory = {\n{ id = 7 } } }",
            "8: mindset.memory.1: there is no entity 7",
        ),
        (
            "never = { plan = 'rest' },\nmindset = { state = { ['plan.stp'] = 1 } }",
            "7: mindset.state: unknown field `plan.stp`",
        ),
        (
            "never = { plan = 'rest' },\nlater = { { after_s = 1, done = { bite = true } } }",
            "7: later[0]: `bite` cannot be done",
        ),
        ("never = { plan = 'rest' }, within_s = 1e9", "6: within_s is 1000000000; expected 0 to 600"),
    ] {
        let found = verdict(&project, rest);
        assert!(found.starts_with(expected), "{rest}: {found}");
    }
    let report = test(&project, "never = { plan = 'rest' }, globals = { rain = 1 }");
    assert!(
        report.outcomes[0].warnings[0].to_string().contains("scenarios/it.lua:1: no Method can read this")
    );
}

#[test]
fn decisions_of_every_planner_kind_are_pinned_in_small_files_that_hold() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::stock_in(folder.path()).unwrap();
    for sample in SAMPLES {
        let (run, mut plans) = played(&project, sample.name, 30.0);
        // The last decision of each kind has the most history behind it.
        plans.reverse();
        plans.sort_by(|a, b| a.2.cmp(&b.2));
        plans.dedup_by(|a, b| a.2 == b.2);
        for (t, agent, plan) in plans.iter().step_by(plans.len().div_ceil(8)) {
            let mut pin = at(*t);
            (pin.agent, pin.expect.plan) = (Some(*agent), Some(plan.clone()));
            let pinned = run.pin(&project, &pin).unwrap_or_else(|error| panic!("{plan} at {t}: {error}"));
            assert!(pinned.outcome.failure.is_none() && pinned.text.lines().count() < 70, "{}", pinned.text);
            pinned.save(&project, None).unwrap();
        }
    }
    let report = project.test(&Selection::default()).unwrap();
    assert_eq!(report.errors, []);
    assert!(
        report.outcomes.len() > 20
            && report.outcomes.iter().all(|it| it.failure.is_none() && it.warnings.is_empty())
    );
}

#[test]
fn a_pin_keeps_what_the_agent_believed_and_fails_after_an_edit_that_changes_its_choice() {
    const FAR_MOUSE: u64 = u64::MAX - 1;
    let (_folder, project) = yard();
    let mut scene = Scene::new(&project);
    scene.host.record(Frames::Latest(100_000));
    let crowd = (10..500).map(|id| mouse(id, 100.0 + id as f32));
    scene.set([cat(), mouse(2, 3.0), mouse(FAR_MOUSE, -18.0)].into_iter().chain(crowd));
    // It now only remembers the far one.
    scene.set([Entity::new(CAT).pos([3.0, 0.0, 0.0]), Entity::new(2).alive(false)]);
    scene.wait(5);
    let run = Run::new(scene.host.recording().unwrap());

    let pinned = run.pin(&project, &at(0.6)).unwrap().save(&project, Some("far")).unwrap();
    assert_eq!((pinned.t, pinned.expect.target.as_id()), (0.2, Some(FAR_MOUSE)));
    assert!(
        pinned.text.lines().count() < 25 && pinned.text.contains(&format!("\"#{FAR_MOUSE}\"")),
        "{}",
        pinned.text
    );
    assert_eq!(project.test(&Selection::default()).unwrap().outcomes[0].failure, None);
    let lazier = edited(&project, PLAN, "weight = 0.2", "weight = 0.4").unwrap();
    let failure = lazier.test(&Selection::default()).unwrap().outcomes.remove(0).failure.unwrap();
    assert!(failure.message.ends_with("but it chose plan rest"), "{failure}");

    assert!(pinned.save(&project, Some("far")).unwrap_err().to_string().contains("exists already"));
    assert!(run.pin(&project, &at(9.0)).unwrap_err().to_string().contains("the run ended at 0.7 s"));
}

#[test]
fn a_forced_decision_cannot_be_pinned_as_the_agents_own() {
    let (_folder, project) = yard();
    let mut scene = Scene::with(&project, [cat(), mouse(2, 3.0)]);
    scene.host.record(Frames::Latest(100_000));
    scene.host.edit(&Edit::ForcePlan { agent: CAT, name: "rest".into(), target: None }).unwrap();
    scene.wait(2);
    let refusal = Run::new(scene.host.recording().unwrap()).pin(&project, &at(0.3)).unwrap_err();
    assert!(refusal.to_string().contains("a forced Plan"), "{refusal}");
}

#[test]
fn a_designer_pins_what_should_have_happened_and_tests_until_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    assert!(hotwit(at, &["new", "."]).status.success());
    assert_eq!(hotwit_json(at, &["test"]).1["passed"], 4);
    assert_eq!(hotwit_json(at, &["run", "fishing"]).0, 0);
    let (_, pinned) =
        hotwit_json(at, &["pin", "last", "--at", "0:00.1", "--plan", "small_fish", "--name", "modest"]);
    assert_eq!((&pinned["file"], &pinned["holds"]), (&"scenarios/modest.lua".into(), &false.into()));

    let (status, report) = hotwit_json(at, &["test"]);
    assert_eq!((status, &report["failed"], &report["errors"][0]["file"]), (1, &1.into(), &pinned["file"]));
    let told = String::from_utf8(hotwit(at, &["test", "modest"]).stdout).unwrap();
    assert!(told.contains("but it chose plan big_fish") && told.contains("small_fish: "), "{told}");
    assert_eq!(hotwit_json(at, &["test", "--set", "plan.plans.big_fish.weight=0.1"]).0, 0);
    assert_eq!(hotwit_json(at, &["test", "--set", "plan.plans.big_fsh.weight=0.1"]).0, 1);

    // A scenario whose mind has gone fails its test, and stops nothing else.
    std::fs::remove_dir_all(at.join("methods/guard")).unwrap();
    assert_eq!((hotwit_json(at, &["check"]).0, hotwit_json(at, &["test", "guard"]).0), (0, 1));
    std::fs::write(at.join("scenarios/modest.lua"), "return {").unwrap();
    assert_eq!(hotwit_json(at, &["check"]).1["errors"][0]["file"], pinned["file"]);
}
