//! The invariants of `docs/architecture.md` that have no file of their own.

use std::collections::BTreeMap;

use hotwit::{Done, Edit, Entity, Event, Frame, Host, Project, Record, Stage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::fixture::*;

#[test]
fn a_plan_follows_what_is_believed_and_not_what_is_true() {
    let mut scene = Scene::with(
        &cat_project(),
        [cat().values([("observe.senses.eyes.range_m".into(), 5.into())].into()), mouse(2, 25.0)],
    );
    let fields = hotwit::Fields::default().with("pos", [0.0, 0.0, 12.0]);
    scene.host.edit(&Edit::Believe { agent: CAT, about: 2, fields }).unwrap();
    assert_eq!(scene.tick(&Frame::new(DT)).start[0].args["pos"].as_pos(), Some([0.0, 0.0, 12.0]));
}

#[test]
fn a_planner_cannot_read_the_world_and_no_script_can_change_it() {
    let project = cat_project();
    let peeking =
        edited(&project, "scripts/planner.lua", "local planner = {}", "local planner = { require('world') }");
    assert!(peeking.unwrap_err().to_string().contains("may read the world"));
    let cheating = edited(&project, PLAN, "target.distance_m", "truth.size_kg");
    assert!(cheating.unwrap_err().to_string().contains("only a Review"));
    let healing = "local hooks = { act_start = function(agent) agent.self.hp = 99 end }";
    let scene =
        Scene::with(&edited(&project, "scripts/hooks.lua", "local hooks = {}", healing).unwrap(), [cat()]);
    assert!(scene.errors[0].message.contains("cannot change the world"), "{:?}", scene.errors);
}

#[test]
fn editing_each_script_changes_behaviour() {
    let story = |project: &Project| {
        let mut scene = Scene::with(project, [cat(), mouse(2, 3.0), mouse(3, 12.0), mouse(4, 15.0)]);
        scene.finish(true);
        scene.finish(false);
        scene.wait(210);
        assert_eq!(scene.errors, []);
        (scene.started.clone(), scene.cat().learned)
    };
    let stock = story(&cat_project());
    for (script, old, new) in [
        ("observer", "older_than(method.forget_s)", "older_than(-1)"),
        ("retriever", "recency + importance + relevance", "-relevance"),
        ("utility/ranking", "return plan.weight * average, target", "return 0.1 * average, target"),
        ("planner", "if not choice or", "if agent.now_s > 0.25 or not choice or"),
        ("actor", "elapsed_s >= definition.timeout_s", "elapsed_s >= 1"),
        ("operator", "act.outcome = message.outcome", "act.outcome = 'success'"),
        ("reviewer", "and 1 or -1", "and 1 or -0.5"),
        ("evaluator", "host.adjust(path, -share_of_range", "host.adjust(path, share_of_range"),
    ] {
        let project = edited(&cat_project(), &format!("scripts/{script}.lua"), old, new).unwrap();
        assert_ne!(story(&project), stock, "{script}");
    }
}

/// A yard where anything may happen. Gives the whole trace.
pub fn random_yard(host: &mut Host, seed: u64, ticks: usize) -> Vec<Record> {
    let (mut random, mut trace) = (Pcg32::seed_from_u64(seed), Vec::new());
    host.trace_all(true);
    let noisy = [("plan.noise", 0.5), ("observe.senses.eyes.position_error_m", 3.0)];
    let noisy: hotwit::Values = noisy.into_iter().map(|(path, value)| (path.into(), value.into())).collect();
    for _ in 0..ticks {
        let mut frame = Frame::new(random.random_range(0.0..0.3));
        let (cat, prey, x) =
            (random.random_range(1..5), random.random_range(10..20), random.random_range(-30.0..30.0));
        match random.random_range(0..12) {
            0 | 1 => {
                frame.set.push(Entity::new(cat).kind("cat").mind("cat").values(noisy.clone()).prop("hp", 5))
            }
            2 => frame.set.push(Entity::new(cat).prop("hp", 0)),
            3 => frame.remove.push([cat, prey][random.random_range(0..2)]),
            4..=6 => frame.set.push(mouse(prey, x)),
            7 => frame.events.push(Event::new("squeak").source(prey)),
            8 => drop(host.edit(&Edit::ForceAct { agent: cat, name: "rest".into(), target: None })),
            9 => drop(host.edit(&Edit::ForcePlan { agent: cat, name: "rest".into(), target: None })),
            10 => frame.set.push(Entity::new(cat).no_mind()),
            _ => {}
        }
        let newest = trace.iter().rev().filter_map(|record: &Record| record.fields["op"].as_id()).take(4);
        frame.done.extend(newest.filter(|op| op % 3 != 0).map(|op| Done::new(op, random.random_bool(0.7))));
        let reply = host.tick(&frame).unwrap();
        assert_eq!(reply.errors, []);
        trace.extend_from_slice(&reply.trace);
    }
    trace
}

#[test]
fn every_start_has_exactly_one_end() {
    let mut host = Host::new(&cat_project(), 0).unwrap();
    for seed in 0..20 {
        host.reset(seed);
        let mut trace = random_yard(&mut host, seed, 400);
        let mut last = Frame::new(DT);
        last.remove.extend(1..5);
        trace.extend_from_slice(&host.tick(&last).unwrap().trace);

        let mut open = BTreeMap::new();
        for record in &trace {
            let key = (record.agent, record.stage.as_str(), record.fields["op"].as_id());
            match &*record.event {
                "start" => assert_eq!(open.insert(key, record.name()), None, "seed {seed}: {record:?}"),
                "end" => assert_eq!(open.remove(&key), Some(record.name()), "seed {seed}: {record:?}"),
                _ => {}
            }
        }
        assert!(open.is_empty(), "seed {seed}: {open:?}");
        assert!(trace.iter().filter(|record| record.stage == Stage::Act).count() > 50);
    }
}

#[test]
fn the_same_seed_data_and_frames_give_the_same_trace() {
    let trace = |seed| random_yard(&mut Host::new(&cat_project(), seed).unwrap(), 3, 400);
    assert_eq!(trace(1), trace(1));
    assert_ne!(trace(1), trace(2));
}

#[test]
fn neither_tracing_nor_another_agent_changes_a_decision() {
    let asked = |traced: bool, company: bool| {
        let mut scene = Scene::new(&cat_project());
        scene.host.trace_all(traced);
        let blurry = || [("observe.senses.eyes.position_error_m".into(), 5.into())].into();
        let other = Entity::new(9).kind("cat").mind("cat").values(blurry());
        scene.set(company.then_some(other).into_iter().chain([cat().values(blurry()), mouse(2, 12.0)]));
        scene.started.into_iter().find(|operate| operate.agent == CAT).unwrap().args
    };
    assert_ne!(asked(true, false)["pos"].as_pos(), Some([12.0, 0.0, 0.0]));
    assert_eq!(asked(true, false), asked(false, false));
    assert_eq!(asked(true, false), asked(true, true));
}
