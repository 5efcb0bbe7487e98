//! The table of requests, and the keys of a frame, reach every place that should have them.

use hotwit::record::Run;
use hotwit::{Entity, Frame, Project, Protocol, Value};

use crate::fixture::*;

const EMBEDDING: &str = include_str!("../../docs/embedding.md");

/// From the reader's complaint of a key that it does not know, which lists those that it does.
fn keys_of<T: serde::de::DeserializeOwned + std::fmt::Debug>() -> Vec<String> {
    let complaint = serde_json::from_str::<T>(r#"{"?": 0}"#).unwrap_err().to_string();
    let keys: Vec<_> = complaint.split('`').skip(3).step_by(2).map(String::from).collect();
    assert!(keys.len() > 5, "{complaint}");
    keys
}

#[test]
fn every_key_of_a_frame_is_documented_can_be_in_a_scenario_and_is_tried_through_the_bindings() {
    let through_bindings = include_str!("../../bindings/c/tests/c_api/rare_keys.jsonl");
    let reference = include_str!("../../docs/reference.md");
    let of_scenarios = &reference[reference.find("# Scenario").unwrap()..];
    // A scenario has `entities` and `after_s` in place of the first two, and uses no id twice.
    let not_in_scenarios = ["set", "dt", "new"];
    for key in keys_of::<Frame>().into_iter().chain(keys_of::<Entity>()) {
        assert!(EMBEDDING.contains(&format!("`{key}`")), "docs/embedding.md lacks `{key}`");
        assert!(through_bindings.contains(&format!("\"{key}\":")), "rare_keys.jsonl lacks `{key}`");
        assert!(
            not_in_scenarios.contains(&&*key) || of_scenarios.contains(&format!("| `{key}` |")),
            "scripts/fields/scenario.lua lacks `{key}`"
        );
    }
}

#[test]
fn every_request_is_documented() {
    for name in Protocol::requests() {
        assert!(
            [format!("{{\"{name}\":"), format!("`{name}`")].iter().any(|it| EMBEDDING.contains(it)),
            "{name}"
        );
    }
}

#[test]
fn a_game_that_ticks_the_host_itself_can_rewind_check_and_record() {
    let folder = cat_folder();
    let project = Project::open(&folder).unwrap();
    let (mut scene, mut protocol) = (Scene::new(&project), Protocol::default());
    let mut ask =
        |scene: &mut Scene, name, argument: Value| protocol.request(&mut scene.host, name, &argument);
    ask(&mut scene, "keep_ticks", 5.into()).unwrap();
    ask(&mut scene, "record", true.into()).unwrap();
    scene.set([cat(), mouse(2, 3.0)]);
    let checksum = ask(&mut scene, "checksum", Value::Nil).unwrap();
    scene.wait(3);
    assert_eq!(ask(&mut scene, "rewind", 1.into()).unwrap()["operates"].items().len(), 1);

    let frame = |dt: f64| Value::from_iter([("dt", dt)]);
    assert!(ask(&mut scene, "check", frame(1.0)).is_ok() && ask(&mut scene, "check", frame(-1.0)).is_err());
    assert_eq!(ask(&mut scene, "checksum", Value::Nil).unwrap(), checksum);

    let stored = ask(&mut scene, "record", false.into()).unwrap();
    let run = Run::load(&project, stored["run"].as_text().unwrap()).unwrap();
    assert_eq!((run.recording.unwrap().frames().len(), scene.host.recording().is_none()), (4, true));
}
