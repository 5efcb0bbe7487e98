//! Snapshots in mid-Act, and replays.

use hotwit::record::{Frames, Replay, Run};
use hotwit::{Host, Project, Snapshot};

use crate::fixture::*;
use crate::invariants::random_yard;

#[test]
fn a_restored_host_goes_on_exactly_as_the_first() {
    let (mut first, mut second) =
        (Host::new(&cat_project(), 0).unwrap(), Host::new(&cat_project(), 99).unwrap());
    for seed in 0..10 {
        first.reset(seed);
        random_yard(&mut first, seed, 150);
        second.restore(&Snapshot::from_bytes(&first.snapshot().to_bytes()).unwrap()).unwrap();
        assert_eq!(
            random_yard(&mut second, seed + 50, 150),
            random_yard(&mut first, seed + 50, 150),
            "seed {seed}"
        );
    }
}

#[test]
fn an_operate_under_way_is_finished_after_a_restore() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(u64::MAX, 3.0)]);
    let saved = scene.host.snapshot().to_bytes();
    scene.host = Host::new(&edited(&cat_project(), PLAN, "weight = 1,", "weight = 2,").unwrap(), 0).unwrap();
    scene.host.restore(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
    assert_eq!(scene.finish(true).start[0].args["target"].as_id(), Some(u64::MAX));
}

#[test]
fn a_newer_or_damaged_snapshot_is_refused() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let text = String::from_utf8(scene.host.snapshot().to_bytes()).unwrap();
    for (damaged, says) in [
        (text.replace("\"version\":2", "\"version\":99"), "needs a newer hotwit"),
        (text[..text.len() - 1].into(), "EOF"),
        (text.replace("\"remembers\":[2]", "\"remembers\":[]"), "damaged"),
        ("{}".into(), "not a hotwit snapshot"),
    ] {
        let restored =
            Snapshot::from_bytes(damaged.as_bytes()).and_then(|snapshot| scene.host.restore(&snapshot));
        let refusal = restored.unwrap_err().to_string();
        assert!(refusal.contains(says), "{says}: {refusal}");
    }
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn counters_at_their_ends_leave_a_host_that_can_be_saved_and_restored() {
    let restored_with = |counter: &str, count: u64| {
        let mut scene = Scene::with(&cat_project(), [cat()]);
        let mut saved: serde_json::Value = serde_json::from_slice(&scene.host.snapshot().to_bytes()).unwrap();
        *saved.pointer_mut(counter).unwrap() = count.into();
        scene.host.restore(&Snapshot::from_bytes(saved.to_string().as_bytes()).unwrap()).unwrap();
        scene.host
    };
    let mut frame = hotwit::Frame::new(1.0);
    frame.set.push(mouse(2, 3.0));
    for counter in ["/clock/tick", "/clock/next_op", "/clock/spawned"] {
        let mut host = restored_with(counter, u64::MAX / 2);
        assert!(host.tick(&frame).unwrap_err().to_string().contains("is at its end"), "{counter}");
        host.restore(&host.snapshot()).unwrap();
    }
    for count in [1 << 53, u64::MAX / 2 - 1, u64::MAX] {
        let mut host = restored_with("/agents/0/agent/doing/tickets", count);
        assert_eq!(host.tick(&frame).unwrap().start.len(), 1);
        let saved: serde_json::Value = serde_json::from_slice(&host.snapshot().to_bytes()).unwrap();
        let ticket = saved["agents"][0]["agent"]["doing"]["operates"][0]["ticket"].as_u64().unwrap();
        assert!((1..=1 << 53).contains(&ticket), "Lua cannot hold {ticket}");
        host.restore(&host.snapshot()).unwrap();
    }
}

#[test]
fn a_stored_run_replays_with_its_edits_and_reloads_until_a_method_changes() {
    let folder = cat_folder();
    let project = Project::open(folder.path()).unwrap();
    let reloaded = edited(&project, PLAN, "weight = 0.2", "weight = 0.5").unwrap();
    let mut host = Host::new(&project, 4).unwrap();
    host.record(Frames::Latest(100_000));
    random_yard(&mut host, 1, 200);
    host.reload(&reloaded).unwrap();
    random_yard(&mut host, 2, 200);
    let run = Run::load(&project, &Run::new(host.recording().unwrap()).save(&project).unwrap()).unwrap();

    assert_eq!(Replay::new(run.recording.as_ref().unwrap(), &reloaded).unwrap().run().unwrap(), None);
    let changed = edited(&reloaded, PLAN, "weight = 1,", "weight = 0,").unwrap();
    assert!(Replay::new(run.recording.as_ref().unwrap(), &changed).unwrap().run().unwrap().is_some());
}

#[test]
fn a_capped_recording_keeps_the_latest_frames_and_still_replays() {
    let mut host = Host::new(&cat_project(), 4).unwrap();
    host.record(Frames::Latest(200));
    random_yard(&mut host, 1, 1000);
    let recording = host.recording().unwrap();
    assert!((10..200).contains(&recording.frames().len()));
    assert_eq!(Replay::new(&recording, &cat_project()).unwrap().run().unwrap(), None);
}
