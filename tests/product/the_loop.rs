//! The seven modules and the utility planner, from outside.

use hotwit::spatial::Wall;
use hotwit::{Entity, Event, Frame, Project, Stage, Value, Values};

use crate::fixture::*;

fn cat_with<const N: usize>(values: [(&str, f64); N]) -> Entity {
    cat().values(values.into_iter().map(|(path, value)| (path.to_owned(), value.into())).collect::<Values>())
}

fn remembered(scene: &Scene) -> Vec<u64> {
    let mut ids: Vec<_> = scene.cat().memory.iter().filter_map(|memory| memory["id"].as_id()).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn a_plan_goes_through_its_steps() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    assert_eq!(scene.started[0].args["pos"].as_pos(), Some([3.0, 0.0, 0.0]));
    assert_eq!(scene.finish(true).start[0].args["target"].as_id(), Some(2));
    scene.finish(true);
    assert_eq!(scene.endings(Stage::Act), ["chase success", "eat success"]);
    assert_eq!(scene.endings(Stage::Plan), ["hunt success"]);
}

#[test]
fn every_start_says_why_and_a_plan_shows_its_rivals() {
    let scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let starts: Vec<_> = scene.trace.iter().filter(|record| record.event == "start").collect();
    assert_eq!(starts.len(), 3);
    assert!(starts.iter().all(|record| record.fields["why"]["reason"].as_text().is_some()));
    let [hunt, rest] = starts[0].fields["why"]["candidates"].items() else { panic!("{starts:?}") };
    assert_eq!((&hunt["score"], &hunt["consider"]["near"]["input"]), (&0.9.into(), &3.into()));
    assert_eq!(rest["score"], 0.2.into());
}

#[test]
fn a_review_returns_to_memory_and_teaches_that_agent_alone() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    for _ in 0..3 {
        scene.finish(true);
        scene.finish(false);
    }
    assert_eq!(scene.doing(), "rest/rest");
    let review = scene.cat().memory.into_iter().find(|memory| memory["name"] == "ate".into()).unwrap();
    assert_eq!(review["score"], (-1).into());
    scene.set([Entity::new(5).kind("cat").mind("cat")]);
    assert_eq!(scene.host.activity(5).unwrap().plan, Some("hunt"));
}

#[test]
fn with_the_evaluator_off_it_learns_nothing() {
    let mut scene = Scene::with(
        &cat_project(),
        [cat_with([("evaluate.learning_rate", 0.0), ("plan.tries", 11.0)]), mouse(2, 3.0)],
    );
    for _ in 0..10 {
        scene.finish(true);
        scene.finish(false);
    }
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn lessons_fade() {
    let mut scene = Scene::with(&cat_project(), [cat_with([("evaluate.drift_per_s", 0.1)]), mouse(2, 3.0)]);
    scene.finish(true);
    scene.finish(false);
    scene.wait(69);
    let left = scene.cat().learned["plan.plans.hunt.weight"].as_number().unwrap();
    assert!((left + 0.15).abs() < 0.005, "{left}");
}

#[test]
fn the_incumbent_keeps_its_place_within_the_margin() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 10.0)]);
    scene.set([mouse(3, 8.0)]);
    assert_eq!(scene.cat().target, Some(2));
    assert_eq!(scene.set([mouse(3, 6.0)]).cancel, [1]);
    assert_eq!(scene.cat().target, Some(3));
}

fn score_of_hunt(project: &Project, x: f32) -> f64 {
    Scene::with(project, [cat(), mouse(2, x)]).cat().candidates[0]["score"].as_number().unwrap()
}

#[test]
fn more_considerations_do_not_lower_a_score() {
    let near = r#"near = { input = "target.distance_m", from = 30, to = 0 }"#;
    let thrice = format!("{near}, {}, {}", near.replace("near", "b"), near.replace("near", "c"));
    assert!((score_of_hunt(&edited(&cat_project(), PLAN, near, &thrice).unwrap(), 15.0) - 0.5).abs() < 1e-12);
}

#[test]
fn curves_bend_as_they_say() {
    // The mouse stands where the straight line gives 0.6.
    for (curve, expected) in [
        (r#""linear""#, 0.6),
        (r#""polynomial", exponent = 3"#, 0.216),
        (r#""logistic", midpoint = 0.6, steepness = 100"#, 0.5),
        (r#""bell", midpoint = 0.4"#, libm::exp(-1.0)),
        (r#""step", midpoint = 0.61"#, 0.0),
        (r#""points", points = { { 0, 0 }, { 0.2, 1 }, { 1, 0.5 } }"#, 0.75),
    ] {
        let project =
            edited(&cat_project(), PLAN, "to = 0 }", &format!("to = 0, curve = {curve} }}")).unwrap();
        assert!((score_of_hunt(&project, 12.0) - expected).abs() < 1e-9, "{curve}");
    }
}

#[test]
fn senses_have_a_range_a_cone_an_attention_limit_and_are_blocked_by_walls() {
    let mice = || [mouse(2, 3.0), mouse(3, -4.0), mouse(4, 9.0), mouse(5, 21.0)];
    let seen = |cat: Entity, walls: Vec<Wall>| {
        let mut scene = Scene::new(&cat_project());
        let mut frame = mice().into_iter().fold(Frame::new(DT).with(cat), Frame::with);
        frame.walls = Some(walls);
        scene.tick(&frame);
        remembered(&scene)
    };
    assert_eq!(seen(cat(), vec![]), [2, 3, 4]);
    assert_eq!(seen(cat_with([("observe.senses.eyes.angle_deg", 90.0)]), vec![]), [2, 4]);
    assert_eq!(seen(cat_with([("observe.senses.eyes.attention", 2.0)]), vec![]), [2, 3]);
    assert_eq!(seen(cat_with([("observe.capacity", 1.0)]), vec![]).len(), 1);
    assert_eq!(seen(cat(), vec![Wall::new([5.0, 0.0, -1.0], [5.0, 0.0, 1.0])]), [2, 3]);
}

#[test]
fn a_misjudged_size_is_wrong_but_steady() {
    let mut scene =
        Scene::with(&cat_project(), [cat_with([("observe.senses.eyes.error", 0.5)]), mouse(2, 15.0)]);
    let believed = scene.cat().memory[0]["size_kg"].clone();
    assert_ne!(believed, 0.5.into());
    scene.wait(5);
    assert_eq!(scene.cat().memory[0]["size_kg"], believed);
}

#[test]
fn it_reacts_after_its_delay() {
    let mut scene = Scene::with(&cat_project(), [cat_with([("observe.delay_s", 0.45)]), mouse(2, 3.0)]);
    scene.wait(4);
    assert_eq!(scene.doing(), "rest/rest");
    scene.wait(1);
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn a_squeak_reveals_a_mouse_until_it_is_forgotten() {
    let mut scene = Scene::with(
        &cat_project(),
        [cat_with([("observe.senses.eyes.range_m", 5.0)]), mouse(2, 12.0), mouse(3, 60.0)],
    );
    let mut frame = Frame::new(DT);
    frame.events.extend([Event::new("squeak").source(2), Event::new("squeak").source(3)]);
    scene.tick(&frame);
    scene.wait(99);
    assert_eq!(remembered(&scene), [2]);
    scene.wait(2);
    assert!(remembered(&scene).is_empty());
    assert_eq!(scene.endings(Stage::Plan), ["rest interrupted", "hunt target_lost"]);
}

#[test]
fn a_newer_memory_is_retrieved_before_an_older_one() {
    let mut scene = Scene::with(&cat_project(), [cat_with([("observe.senses.eyes.angle_deg", 90.0)])]);
    scene.set([mouse(2, 5.0), mouse(3, -5.0)]);
    scene.set([Entity::new(CAT).facing([-1.0, 0.0, 0.0])]);
    let scores: Vec<Value> = scene.cat().retrieval;
    assert_eq!((&scores[0]["target"], &scores[1]["target"]), (&2.into(), &3.into()));
    assert!(scores[0]["score"].as_number() < scores[1]["score"].as_number());
}

#[test]
fn an_operate_that_the_game_never_finishes_times_out() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    scene.finish(true);
    scene.wait(19);
    assert_eq!(scene.tick(&Frame::new(DT)).cancel, [2]);
    assert_eq!(scene.endings(Stage::Operate), ["go success", "bite timeout"]);
}

#[test]
fn an_act_that_cannot_be_interrupted_holds_off_a_better_plan() {
    let project =
        edited(&cat_project(), "methods/cat/acts.lua", "timeout_s = 20", "interruptible = false").unwrap();
    let mut scene = Scene::with(&project, [cat(), mouse(2, 15.0)]);
    scene.set([mouse(3, 1.0)]);
    assert_eq!(scene.cat().target, Some(2));
    scene.finish(true);
    assert_eq!(scene.cat().target, Some(3));
}

#[test]
fn death_ends_everything_and_runs_the_death_act() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let reply = scene.set([Entity::new(CAT).prop("hp", 0)]);
    assert_eq!((&reply.cancel[..], &*reply.start[0].name), (&[1][..], "purr"));
    scene.finish(true);
    scene.wait(20);
    assert_eq!(scene.endings(Stage::Act), ["chase died", "lie_down success"]);
    scene.set([Entity::new(CAT).prop("hp", 1)]);
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn thinks_are_spread_over_frames_at_each_minds_own_rate() {
    let mut scene = Scene::new(&cat_project());
    let slow = |id| {
        Entity::new(id).kind("cat").mind("cat").values([("plan.think_interval_s".into(), 1.into())].into())
    };
    let mut per_frame = vec![scene.set((1..=1000).map(slow)).start.len()];
    per_frame.extend((1..10).map(|_| scene.tick(&Frame::new(DT)).start.len()));
    assert!(per_frame.iter().all(|count| (95..=105).contains(count)), "{per_frame:?}");
    assert_eq!(scene.started.len(), 1000);
}
