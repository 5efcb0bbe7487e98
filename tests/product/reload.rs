//! A new revision reaches living agents, and they lose nothing.

use hotwit::{Edit, Entity, Stage, Whom};

use crate::fixture::*;
use crate::layers::with_presets;

#[test]
fn agents_keep_their_memory_plan_and_act_under_new_scripts() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0), mouse(3, 9.0)]);
    scene.wait(1);
    let before = scene.cat();
    let project =
        edited(&cat_project(), "scripts/actor.lua", "started_s = 0,", "started_s = 0, effort = 3,").unwrap();
    scene
        .host
        .reload(&edited(&project, "scripts/observer.lua", "bias = 0,", "bias = 0, awe = 1,").unwrap())
        .unwrap();
    assert!(scene.set([]).cancel.is_empty());
    let after = scene.cat();
    assert_eq!((after.plan, after.target, after.operates), (before.plan, before.target, before.operates));
    assert_eq!((&after.state["act.effort"], &after.state["act.started_s"]), (&3.into(), &DT.into()));
    assert_eq!(
        after.memory,
        before.memory.into_iter().map(|memory| memory.with("awe", 1)).collect::<Vec<_>>()
    );
    assert_eq!(scene.finish(true).start[0].name, "bite");
}

#[test]
fn a_deleted_plan_is_dropped_cleanly() {
    let mut scene = Scene::with(&cat_project(), [cat()]);
    scene.host.reload(&edited(&cat_project(), PLAN, "rest = {", "doze = {").unwrap()).unwrap();
    assert_eq!(scene.set([]).cancel, [1]);
    assert_eq!(
        (scene.endings(Stage::Plan), scene.doing()),
        (vec!["rest removed".into()], "doze/rest".into())
    );
}

#[test]
fn a_revision_that_lacks_a_living_agents_preset_is_refused() {
    let mut scene = Scene::with(&with_presets(), [cat().presets(["keen"])]);
    assert!(scene.host.reload(&cat_project()).unwrap_err().to_string().contains("a living agent needs this"));
    assert!(scene.host.project().file("presets/cat/keen.json").is_some());
}

#[test]
fn it_says_when_a_preset_or_an_override_hides_an_edit() {
    let mut scene =
        Scene::with(&with_presets(), [cat().presets(["keen"]), Entity::new(5).kind("cat").mind("cat")]);
    let values = [("plan.switch_margin".into(), 0.5.into())].into();
    scene.host.edit(&Edit::Set { of: Whom::Agent(5), values }).unwrap();
    let project = edited(&with_presets(), PLAN, "weight = 1,", "weight = 1.7,").unwrap();
    let project = edited(&project, PLAN, "switch_margin = 0.1", "switch_margin = 0.2").unwrap();
    scene.host.reload(&edited(&project, PLAN, "weight = 0.2", "weight = 0.3").unwrap()).unwrap();
    scene.wait(1);
    let [margin, weight] = &scene.warnings[..] else { panic!("{:?}", scene.warnings) };
    assert!(margin.message.contains("override"), "{margin}");
    assert!(weight.message.contains("presets/cat/keen.json"), "{weight}");
    assert_eq!(weight.line, line_of(&project, PLAN, "1.7"));
}
