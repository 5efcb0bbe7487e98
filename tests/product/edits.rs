//! Reading and changing a live agent from outside.

use hotwit::{Edit, Entity, Frame, Stage};
use serde_json::json;

use crate::fixture::*;

fn edit(scene: &mut Scene, edit: serde_json::Value) -> hotwit::Result<()> {
    scene.host.edit(&serde_json::from_value::<Edit>(edit).unwrap())
}

fn hunting() -> Scene {
    Scene::with(&cat_project(), [cat(), mouse(2, 3.0), mouse(3, 15.0)])
}

#[test]
fn every_way_of_writing_a_value_meets_the_same_check() {
    let mut scene = hunting();
    let values = json!({ "plan.noise": 0.5, "plan.switch_margin": 1.4 });
    let entity = Entity::new(CAT).values(serde_json::from_value(values.clone()).unwrap());
    let before = scene.host.snapshot().to_bytes();
    let refusals = [
        edited(&cat_project(), PLAN, "switch_margin = 0.1", "switch_margin = 1.4").map(drop),
        cat_project().with_files([("presets/cat/p.json", json!({ "values": values }).to_string())]).map(drop),
        scene.host.tick(&Frame::new(DT).with(entity)).map(drop),
        edit(&mut scene, json!({ "set": { "of": CAT, "values": values } })),
        edit(&mut scene, json!({ "set": { "of": "cat", "values": values } })),
        edit(&mut scene, json!({ "tune": { "mind": "cat", "values": values } })),
    ];
    for refusal in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains("switch_margin is 1.4; expected 0 to 1"), "{message}");
    }
    assert!(scene.host.snapshot().to_bytes() == before);
}

#[test]
fn a_method_is_swapped_on_one_live_agent() {
    let mut scene = hunting();
    scene.set([Entity::new(9).kind("cat").mind("cat")]);
    let blind = json!({ "game": "yard", "kinds": { "mouse": {} }, "forget_s": 0.15 });
    edit(&mut scene, json!({ "swap_method": { "of": CAT, "method": "observe", "with": blind } })).unwrap();
    scene.wait(1);
    assert_eq!(scene.doing(), "hunt/chase");
    scene.wait(1);
    assert_eq!((scene.doing().as_str(), scene.host.activity(9).unwrap().plan), ("rest/rest", Some("hunt")));
}

#[test]
fn a_forced_plan_holds_against_a_better_one() {
    let mut scene = hunting();
    edit(&mut scene, json!({ "force_plan": { "agent": CAT, "name": "hunt", "target": 3 } })).unwrap();
    scene.wait(5);
    assert_eq!(scene.cat().target, Some(3));
}

#[test]
fn the_plan_an_operate_and_a_review_can_be_changed() {
    let mut scene = hunting();
    edit(&mut scene, json!({ "state": { "agent": CAT, "fields": { "plan.step": 2 } } })).unwrap();
    scene.wait(1);
    assert_eq!(scene.doing(), "hunt/eat");
    edit(&mut scene, json!({ "review": { "agent": CAT, "name": "ate", "score": -1 } })).unwrap();
    scene.wait(1);
    assert_eq!(scene.cat().learned.len(), 1);
    edit(&mut scene, json!({ "unlearn": { "agent": CAT } })).unwrap();
    assert!(scene.cat().learned.is_empty());
    edit(&mut scene, json!({ "cancel": { "op": 2 } })).unwrap();
    assert_eq!(scene.tick(&Frame::new(DT)).cancel, [2]);
    assert_eq!(scene.endings(Stage::Act), ["chase interrupted", "eat cancelled"]);
}

#[test]
fn a_bad_edit_changes_nothing() {
    let mut scene = hunting();
    let before = scene.cat();
    for (bad, says) in [
        (
            json!({ "believe": { "agent": CAT, "about": 2, "fields": { "importance": 9, "sise_kg": 1 } } }),
            "`size_kg`?",
        ),
        (
            json!({ "state": { "agent": CAT, "fields": { "plan.luck": 1, "plan.step": "two" } } }),
            "expected a number",
        ),
        (json!({ "force_plan": { "agent": CAT, "name": "hnut" } }), "`hunt`?"),
        (json!({ "forget": { "agent": CAT, "about": 77 } }), "no memory of entity 77"),
        (json!({ "unlearn": { "agent": 2 } }), "no agent 2"),
    ] {
        let message = edit(&mut scene, bad).unwrap_err().to_string();
        assert!(message.contains(says), "{message}");
    }
    assert_eq!(scene.cat(), before);
}
