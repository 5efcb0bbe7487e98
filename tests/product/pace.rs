//! When agents think: under a budget, far from players, asleep, dozing, and just after a change to a crowd's Methods.

use std::collections::BTreeMap;

use hotwit::games::{Match, Setup};
use hotwit::record::{Frames, Replay};
use hotwit::{Edit, Entity, Event, Frame, Host, Project, Stage, Whom};

use crate::fixture::*;

/// A project in which each think leaves a record.
fn telling(project: &Project) -> Project {
    let drift = "  evaluator.drift(";
    edited(project, "scripts/loop.lua", drift, &format!("  host.trace('plan', 'think', {{}})\n{drift}"))
        .unwrap()
}

fn thinks(scene: &Scene) -> BTreeMap<u64, Vec<u32>> {
    let mut ticks = BTreeMap::<_, Vec<_>>::new();
    for record in scene.trace.iter().filter(|record| record.event == "think") {
        ticks.entry(record.agent).or_default().push((record.t / DT).round() as u32);
    }
    ticks
}

fn cats(count: u64) -> impl Iterator<Item = Entity> {
    (0..count).map(|id| Entity::new(100 + id).kind("cat").mind("cat").prop("hp", 9))
}

fn budget(thinks: u32) -> Edit {
    Edit::Budget { thinks: thinks.try_into().ok() }
}

fn squeak_at(id: u64) -> Frame {
    let mut frame = Frame::new(DT);
    frame.events.push(Event::new("squeak").target(id));
    frame
}

#[test]
fn a_budget_is_shared_out_in_laps_however_loudly_some_are_called() {
    let mut scene = Scene::new(&telling(&cat_project()));
    scene.host.edit(&budget(3)).unwrap();
    assert_eq!(scene.set(cats(10)).deferred, 7);
    for _ in 1..30 {
        assert_eq!(scene.tick(&squeak_at(100)).deferred, 7);
    }
    let thinks = thinks(&scene);
    assert_eq!(thinks.len(), 10);
    for ticks in thinks.values() {
        assert!(ticks.len() == 9 && ticks.windows(2).all(|it| it[1] - it[0] <= 4), "{thinks:?}");
    }

    scene.host.edit(&budget(0)).unwrap();
    assert_eq!(scene.tick(&Frame::new(DT)).deferred, 0);
}

#[test]
fn a_budget_goes_into_snapshots_and_replays() {
    let (project, mut scene) = (cat_project(), Scene::new(&cat_project()));
    scene.host.record(Frames::Latest(10_000));
    scene.host.edit(&budget(2)).unwrap();
    scene.set(cats(9).chain([mouse(2, 3.0)]));
    let mut restored = Host::new(&project, 0).unwrap();
    restored.restore(&hotwit::Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap()).unwrap();
    for _ in 0..3 {
        let start = scene.tick(&Frame::new(DT)).start.clone();
        assert_eq!((start.len(), &start), (2, &restored.tick(&Frame::new(DT)).unwrap().start));
    }
    assert_eq!(Replay::new(&scene.host.recording().unwrap(), &project).unwrap().run().unwrap(), None);
}

fn slow_when_far() -> Project {
    let far = "far = { from = 'mouse', beyond_m = 40, think_interval_s = 1 }, switch_margin";
    edited(&telling(&cat_project()), PLAN, "switch_margin", far).unwrap()
}

#[test]
fn a_far_crowd_thinks_seldom_and_not_all_at_once_until_something_comes_near() {
    let mut scene = Scene::with(&slow_when_far(), cats(100).chain([mouse(2, 41.0)]));
    scene.trace.clear();
    scene.wait(30);
    let slow = thinks(&scene);
    assert!(slow.len() == 100 && slow.values().all(|ticks| ticks.len() == 3), "{slow:?}");
    let at_once = |tick| slow.values().flatten().filter(|&&it| it == tick).count();
    assert!((2..32).all(|tick| (8..=12).contains(&at_once(tick))), "{slow:?}");

    scene.set([mouse(2, 39.0)]);
    scene.wait(9);
    scene.trace.clear();
    scene.wait(5);
    assert_eq!(thinks(&scene).values().filter(|ticks| ticks.len() == 5).count(), 100);
}

#[test]
fn a_far_agent_answers_an_event_at_once() {
    let mut scene = Scene::with(&slow_when_far(), [cat()]);
    scene.trace.clear();
    for _ in 0..3 {
        scene.wait(1);
        scene.tick(&squeak_at(CAT));
    }
    assert!([3, 5, 7].iter().all(|tick| thinks(&scene)[&CAT].contains(tick)), "{:?}", thinks(&scene));
}

fn sleeper(rest: &str) -> Project {
    edited(&telling(&cat_project()), "methods/cat/acts.lua", r#"operates = "purr", after = "hold""#, rest)
        .unwrap()
}

#[test]
fn a_sleeper_sees_nothing_until_it_hears_an_event_even_across_a_snapshot() {
    let project = sleeper("after = 'hold', sleeps = true");
    let (mut asleep, mut scene) = (Scene::with(&project, [cat()]), Scene::new(&project));
    asleep.set([mouse(2, 3.0)]);
    scene.host.restore(&hotwit::Snapshot::from_bytes(&asleep.host.snapshot().to_bytes()).unwrap()).unwrap();
    scene.wait(100);
    assert_eq!((scene.doing().as_str(), thinks(&scene).len()), ("rest/rest", 0));

    scene.tick(&squeak_at(CAT));
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn a_sleep_ends_when_its_act_is_up_and_on_a_reload() {
    let mut scene = Scene::with(&sleeper("lasts_s = 2, sleeps = true"), [cat()]);
    scene.wait(45);
    assert_eq!((&thinks(&scene)[&CAT][..], scene.endings(Stage::Act).len()), (&[1, 21, 41][..], 2));

    scene.set([mouse(2, 3.0)]);
    scene.host.reload(&cat_project()).unwrap();
    scene.wait(1);
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn dozing_changes_nothing_that_the_samples_do() {
    let stock = Project::stock().unwrap();
    let restless = edited(&stock, "scripts/pace.lua", "until_s > agent.now_s", "false").unwrap();
    for (game, scene) in
        [("dungeon", "default"), ("dungeon", "leash"), ("dungeon", "meat_shield"), ("firefight", "default")]
    {
        let mut setup = Setup::new(game);
        setup.scene = scene.into();
        let (mut game, mut hosts) =
            (Match::new(&setup).unwrap(), [&stock, &restless].map(|it| Host::new(it, 1).unwrap()));
        hosts.iter_mut().for_each(|host| host.set_profiling(true));
        while let Some(frame) = game.next_frame(&hosts[0]) {
            let [dozing, awake] = hosts.each_mut().map(|host| host.tick(frame).unwrap());
            assert_eq!(dozing, awake, "{setup:?}");
        }
        let [dozes, none] = hosts.map(|host| host.profile().unwrap().minds[0].dozes);
        assert!(none == 0.0 && (dozes > 0.0 || setup.game == "firefight" || scene == "leash"), "{setup:?}");
    }
}

#[test]
fn an_idle_enemy_that_is_pushed_away_goes_home() {
    let enemy = Entity::new(CAT).kind("enemy").mind("dungeon").prop("hp", 9);
    let mut scene = Scene::with(&Project::stock().unwrap(), [enemy]);
    scene.wait(10);
    assert_eq!(scene.doing(), "idle/idle");
    scene.set([Entity::new(CAT).pos([10.0, 0.0, 0.0])]);
    scene.wait(2);
    assert_eq!(scene.doing(), "return/return");
}

#[test]
fn a_change_to_the_methods_reaches_every_sleeper_of_a_crowd() {
    let mut scene = Scene::with(&sleeper("after = 'hold', sleeps = true"), cats(5000));
    scene.set([mouse(2, 3.0)]);
    let values = [("acts.rest.sleeps".into(), false.into())].into();
    scene.host.edit(&Edit::Set { of: Whom::Mind("cat".into()), values }).unwrap();
    let mut gone = Frame::new(DT);
    gone.remove.extend(100..200);
    scene.tick(&gone);
    scene.wait(3);
    assert_eq!(
        scene.host.agents().filter(|&id| scene.host.activity(id).unwrap().plan == Some("hunt")).count(),
        4900
    );
}
