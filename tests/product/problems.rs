//! A problem has a kind, and says what it is about.

use hotwit::ProblemKind::{self, *};
use hotwit::{Edit, Entity, Error, Frame, Outcome, Problem, Protocol, Snapshot, TraceEvent, Whom};
use serde_json::json;

use crate::fixture::*;
use crate::sandbox::with_code;

type About<'a> = (ProblemKind, Option<u64>, Option<u64>, Option<&'a str>);

fn about(problem: &Problem) -> About<'_> {
    (problem.kind, problem.entity, problem.agent, problem.path.as_deref())
}

fn assert_about(error: Error, expected: About<'_>) {
    let problems = error.into_problems();
    assert_eq!(about(&problems[0]), expected, "{problems:?}");
}

#[test]
fn a_refusal_names_its_entity_its_agent_or_its_path() {
    let mut host = Scene::with(&cat_project(), [cat()]).host;
    let with_value = |path: &str| Entity::new(CAT).values([(path.into(), (-1).into())].into());
    for (entity, expected) in [
        (mouse(2, f32::NAN), (BadInput, Some(2), None, None)),
        (mouse(2, 0.0).mind("dog"), (UnknownName, Some(2), None, None)),
        (with_value("plan.nose"), (UnknownName, Some(CAT), None, Some("plan.nose"))),
        (with_value("plan.noise"), (BadInput, Some(CAT), None, Some("plan.noise"))),
    ] {
        assert_about(host.check(&Frame::new(DT).with(entity.clone())).unwrap_err(), expected);
        assert_about(host.tick(&Frame::new(DT).with(entity)).unwrap_err(), expected);
    }
    assert_about(host.inspect(9).unwrap_err(), (NoSuchAgent, None, Some(9), None));
    let edit = Edit::Set { of: Whom::Agent(9), values: <_>::default() };
    assert_about(host.edit(&edit).unwrap_err(), (NoSuchAgent, None, Some(9), None));

    let edit = Edit::Presets { agent: CAT, presets: vec!["none".into()] };
    assert_about(host.edit(&edit).unwrap_err(), (UnknownName, None, Some(CAT), None));
    assert_about(host.edit(&Edit::Cancel { op: 999 }).unwrap_err(), (Gone, None, None, None));
    let long_kind = Frame::new(DT).with(Entity::new(2).kind("k".repeat(5000)));
    assert_about(host.tick(&long_kind).unwrap_err(), (OverLimit, Some(2), None, None));

    let newer =
        String::from_utf8(host.snapshot().to_bytes()).unwrap().replace("\"version\":2", "\"version\":99");
    assert_about(Snapshot::from_bytes(newer.as_bytes()).unwrap_err(), (NewerFormat, None, None, None));
    assert_about(Snapshot::load("no/such/file").unwrap_err(), (Io, None, None, None));
}

#[test]
fn a_mistake_in_a_method_has_its_path() {
    for (old, new, path) in [
        ("weight = 1,", "weight = 'much',", "plan.plans.hunt.weight"),
        ("target.distance_m", "target.distance", "plan.plans.hunt.consider.near.input"),
    ] {
        assert_about(edited(&cat_project(), PLAN, old, new).unwrap_err(), (BadFile, None, None, Some(path)));
    }
}

#[test]
fn what_befalls_a_turn_has_its_agent() {
    for (code, kind) in [
        ("error('slip')", ScriptFailed),
        ("while true do end", OutOfSteps),
        ("buffer.create(7e7)", OutOfMemory),
        ("host.warn('mind out')", AgentWarning),
    ] {
        let scene = Scene::with(&with_code(&cat_project(), code), [cat()]);
        let told: Vec<_> = scene.errors.iter().chain(&scene.warnings).map(about).collect();
        assert_eq!(told, [(kind, None, Some(CAT), None)]);
    }
}

#[test]
fn the_pipe_has_the_same() {
    let mut host = Scene::new(&cat_project()).host;
    let line = br#"{"dt": 0.1, "set": [{"id": 7, "pos": "here"}]}"#;
    let problem = json!(Protocol::default().answer(&mut host, line).unwrap_err().into_problems()[0]);
    assert_eq!((&problem["kind"], &problem["entity"]), (&json!("bad_input"), &json!(7)));
}

#[test]
fn outcomes_and_events_are_enums_that_are_written_as_words() {
    let mut scene =
        Scene::with(&with_code(&cat_project(), "host.trace('plan', 'muse', {})"), [cat(), mouse(2, 3.0)]);
    scene.finish(false);
    let end = scene.trace.iter().find(|it| it.event == TraceEvent::End).unwrap();
    assert_eq!((end.outcome(), &json!(end)["event"]), (Some(Outcome::Failure), &json!("end")));
    assert_eq!(scene.trace[0].event, TraceEvent::Other("muse".into()));
    let read: Vec<hotwit::Record> = serde_json::from_value(json!(scene.trace)).unwrap();
    assert!(read.iter().map(|it| &it.event).eq(scene.trace.iter().map(|it| &it.event)));
}

#[test]
fn checking_a_frame_leaves_its_warnings_for_the_tick_that_has_it() {
    let mut host = Scene::with(&cat_project(), [cat()]).host;
    let odd = Frame::new(DT).with(mouse(2, 0.0).prop("whiskers", 3));
    host.check(&odd).unwrap();
    assert_eq!(host.tick(&Frame::new(DT)).unwrap().warnings, []);
    let warnings = &host.tick(&odd).unwrap().warnings;
    assert_eq!(warnings.iter().map(about).collect::<Vec<_>>(), [(Undeclared, Some(2), None, None)]);
}
