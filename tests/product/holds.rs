//! A script is stopped for its work, the same on every machine, and never for good.

use hotwit::record::{Frames, Replay};
use hotwit::{Entity, Frame, Host, Project, Reply, Snapshot};

use crate::fixture::*;
use crate::sandbox::with_code;

/// Each turn goes round as often as the cat is hungry.
fn laborious() -> Project {
    with_code(&cat_project(), "for _ = 1, agent.self.hunger or 0 do end")
}

const ENDLESS: f64 = 1e15;

fn hungry(id: u64, hunger: f64) -> Entity {
    Entity::new(id).kind("cat").mind("cat").pos([id as f32 * 100.0, 0.0, 0.0]).prop("hunger", hunger)
}

fn held(host: &Host, id: u64) -> Option<&'static str> {
    host.inspect(id).unwrap().held
}

#[test]
fn a_stopped_agent_of_any_planner_comes_back_with_no_save() {
    let project = with_code(&Project::stock().unwrap(), "while agent.globals.spin do end");
    for (mind, kind) in
        [("fishing", "angler"), ("dungeon", "enemy"), ("guard", "monster"), ("firefight", "soldier")]
    {
        let mut scene = Scene::new(&project);
        let spin = |is_on: bool| {
            let mut frame = Frame::new(1.0);
            frame.globals.set("spin", is_on);
            frame
        };
        assert_eq!(scene.tick(&spin(true).with(Entity::new(1).kind(kind).mind(mind))).held, 1);
        assert_eq!((held(&scene.host, 1), scene.errors.len()), (Some("stopped"), 1), "{mind}");
        assert_eq!(scene.tick(&spin(false)).held, 0, "{mind}");
    }
}

#[test]
fn it_is_tried_at_growing_intervals_of_game_time() {
    let mut scene = Scene::with(&laborious(), [hungry(1, ENDLESS)]);
    let (mut tries, mut before) = (Vec::new(), String::new());
    for tick in 0..70 {
        let saved: serde_json::Value = serde_json::from_slice(&scene.host.snapshot().to_bytes()).unwrap();
        let now = saved["holds"]["agents"].to_string();
        tries.extend((std::mem::replace(&mut before, now) != before).then_some(tick));
        scene.wait(1);
    }
    let gaps: Vec<_> = tries.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.len() >= 5 && gaps.is_sorted() && gaps[gaps.len() - 1] > 20, "{gaps:?}");
    assert_eq!(scene.errors.len(), 1);
}

#[test]
fn an_agent_that_eats_the_heap_or_throws_comes_back_too() {
    for (code, word, says) in [
        ("buffer.create(agent.self.hunger)", "stopped", "used up the scripts' 64 MB"),
        ("assert(agent.self.hunger < 1e7, 'slip')", "failing", "slip"),
    ] {
        let mut scene = Scene::with(&with_code(&cat_project(), code), [hungry(1, 7e7), hungry(2, 8e6)]);
        scene.wait(1);
        assert_eq!([1, 2].map(|id| held(&scene.host, id)), [Some(word), None]);
        assert!(scene.errors.len() == 1 && scene.errors[0].message.contains(says), "{:?}", scene.errors);
        scene.set([hungry(1, 0.0)]);
        scene.wait(5);
        assert_eq!((scene.host.reply().held, &*scene.doing()), (0, "rest/rest"));
    }
}

#[test]
fn the_limit_is_a_count_of_steps() {
    for (code, steps_each_time_round) in [
        ("for _ = 1, agent.self.hunger do end", 1.0),
        ("local left = { agent.self.hunger } while left[1] > 0 do left[1] = left[1] - 1 end", 7.0),
        ("local left = agent.self.hunger repeat left = left - 1 until math.abs(left) < 1", 11.0),
    ] {
        let cats = [(1, 2.99e7), (2, 3.01e7)].map(|(id, steps)| hungry(id, steps / steps_each_time_round));
        let scene = Scene::with(&with_code(&cat_project(), code), cats);
        assert_eq!([1, 2].map(|id| held(&scene.host, id)), [None, Some("stopped")], "{code}");
    }
}

#[test]
fn a_long_turn_changes_no_reply() {
    let play = |hunger| {
        let cats = (1..=100).map(|id| hungry(id, if id % 7 == 0 { hunger } else { 0.0 }));
        Scene::with(&laborious(), cats).host.reply().clone()
    };
    assert_eq!(play(1e5), play(0.0));
}

#[test]
fn a_few_runaways_delay_a_long_thinker_by_a_few_ticks_and_a_short_one_not_at_all() {
    let mut scene = Scene::with(
        &laborious(),
        [ENDLESS, ENDLESS, ENDLESS, 1e5, 0.0].into_iter().zip(1..).map(|(it, id)| hungry(id, it)),
    );
    assert_eq!((scene.started[0].agent, held(&scene.host, 4)), (5, Some("waiting")));
    scene.wait(4);
    assert_eq!((scene.started[1].agent, scene.host.reply().held), (4, 3));
}

#[test]
fn a_crowd_of_slow_thinkers_is_spread_over_ticks_and_all_get_their_turn() {
    let mut scene = Scene::with(&laborious(), (1..=30).map(|id| hungry(id, 1e7)));
    assert_eq!((scene.started.len(), scene.host.reply().held), (6, 24));
    scene.wait(4);
    assert_eq!((scene.started.len(), &scene.errors), (30, &vec![]));
    assert!(scene.warnings[0].message.contains("spread over more ticks"));
}

#[test]
fn an_endless_loop_in_every_agent_costs_few_stops_and_the_same_on_any_threads() {
    let play = |threads| {
        let mut host = Host::new(&laborious(), 1).unwrap();
        host.set_threads(threads).unwrap();
        host.record(Frames::Latest(1_000_000));
        host.tick(&(1..=500).map(|id| hungry(id, ENDLESS)).fold(Frame::new(DT), Frame::with)).unwrap();
        (0..100).for_each(|_| assert_eq!(host.tick(&Frame::new(DT)).unwrap().held, 500));
        host
    };
    let (one, three) = (play(1), play(3));
    let stopped = (1..=500).filter(|&id| held(&one, id) == Some("stopped")).count();
    assert!(stopped < 12 && one.snapshot().checksum() == three.snapshot().checksum(), "{stopped}");

    let recording = three.recording().unwrap();
    let mut replay = Replay::new(&recording, &laborious()).unwrap();
    assert_eq!(
        (replay.run().unwrap(), replay.host().snapshot().checksum()),
        (None, one.snapshot().checksum())
    );
}

#[test]
fn a_rollback_holds_the_same_agents_and_a_loaded_game_none() {
    let mut scene = Scene::with(&laborious(), (1..=3).map(|id| hungry(id, ENDLESS)));
    scene.wait(20);
    scene.set((1..=3).map(|id| hungry(id, 0.0)));
    let saved = Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap();
    let go_on = |host: &mut Host| -> Vec<Reply> {
        (0..50).map(|_| host.tick(&Frame::new(DT)).unwrap().clone()).collect()
    };
    let at_first = go_on(&mut scene.host);
    let held: Vec<_> = at_first.iter().map(|reply| reply.held).collect();
    assert!(held[0] > 0 && held[49] == 0, "{held:?}");
    scene.host.roll_back(&saved).unwrap();
    assert_eq!(go_on(&mut scene.host), at_first);
    scene.host.load_game(&saved).unwrap();
    assert_eq!(go_on(&mut scene.host)[0].held, 0);
}
