//! However the turns are shared out, a host says the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use hotwit::games::{Match, Setup};
use hotwit::{Act, Done, Entity, Frame, Hook, Host, Project, Reply, Verdict};

use crate::fixture::*;

fn host_on(project: &Project, threads: usize) -> Host {
    let mut host = Host::new(project, 1).unwrap();
    host.set_threads(threads).unwrap();
    host.trace_all(true);
    host
}

fn cats(count: u64) -> Frame {
    let pair = |id: u64| {
        let x = id as f32 * 100.0;
        [Entity::new(id).kind("cat").mind("cat").pos([x, 0.0, 0.0]).prop("hp", 9), mouse(count + id, x + 3.0)]
    };
    (0..count).flat_map(pair).fold(Frame::new(1.0), Frame::with)
}

#[test]
fn a_crowd_gives_the_same_replies_and_state_on_one_two_and_five_threads() {
    let project = Project::stock().unwrap();
    for (game, agents, seconds) in [("dungeon", 900, 5.0), ("guard", 400, 2.0)] {
        let mut setup = Setup::new(game);
        (setup.agents, setup.seconds) = (Some(agents), Some(seconds));
        let (mut game, mut hosts) = (Match::new(&setup).unwrap(), [1, 2, 5].map(|it| host_on(&project, it)));
        let mut started = 0;
        while let Some(frame) = game.next_frame(&hosts[0]) {
            let [one, two, five] = hosts.each_mut().map(|host| host.tick(frame).unwrap());
            assert!(one == two && one == five, "{} differs on tick {}", setup.game, one.tick);
            assert_eq!(one.errors, []);
            started += one.start.len();
        }
        let [one, two, five] = hosts.map(|host| host.snapshot().checksum());
        assert!(one == two && one == five && started > agents / 2, "{}", setup.game);
    }
}

/// Twenty firefights on one ground, so that squads on different threads want the same firing positions.
fn battle(project: &Project) -> Frame {
    let mut game = Match::new(&Setup::new("firefight")).unwrap();
    let one = game.next_frame(&host_on(project, 1)).unwrap().clone();
    let mut all = one.clone();
    for copy in 1..20 {
        for mut entity in one.set.iter().map(|it| serde_json::json!(it)) {
            entity["id"] = (entity["id"].as_u64().unwrap() + 1000 * copy).into();
            all.set.push(serde_json::from_value(entity).unwrap());
        }
        for mut squad in one.squads.iter().cloned() {
            squad.name += &copy.to_string();
            squad.members.iter_mut().flatten().for_each(|id| *id += 1000 * copy);
            all.squads.push(squad);
        }
    }
    all
}

#[test]
fn squads_give_the_same_replies_and_state_on_one_two_and_five_threads() {
    let project = Project::stock().unwrap();
    let (mut frame, mut hosts) = (battle(&project), [1, 2, 5].map(|it| host_on(&project, it)));
    let (squads, mut running, mut started) = (frame.squads.clone(), BTreeMap::new(), 0);
    let mut names = BTreeSet::new();
    for tick in 0..45 {
        let [one, two, five] = hosts.each_mut().map(|host| host.tick(&frame).unwrap());
        assert!(one == two && one == five, "they differ on tick {tick}");
        assert_eq!(one.errors, []);
        running.extend(one.start.iter().map(|it| (it.op, (it.agent, it.args["pos"].as_pos()))));
        running.retain(|op, _| !one.cancel.contains(op));
        started += one.start.len();
        names.extend(one.start.iter().map(|it| it.name.to_string()));

        frame = Frame::new(0.25);
        for (op, (agent, to)) in running.extract_if(.., |op, _| op % 4 == tick % 4) {
            frame.done.push(Done::new(op, op % 7 > 0));
            frame.set.extend(to.map(|to| Entity::new(agent).pos(to)));
        }
        if tick == 20 {
            // The two sides meet in the open.
            frame.walls = Some(Vec::new());
            for (nth, squad) in squads.iter().enumerate() {
                let side = if nth % 2 == 0 { 1.0 } else { -1.0 };
                let place = |&id: &u64| Entity::new(id).pos([6.0 * side, 0.0, (nth / 2) as f32]);
                frame
                    .set
                    .extend(squad.members.iter().flatten().map(|id| place(id).facing([-side, 0.0, 0.0])));
            }
        }
        // Those who fall leave their roles and places to the others.
        let fallen = squads[tick as usize % squads.len()].members.as_ref().unwrap()[tick as usize % 3];
        frame.set.push(Entity::new(fallen).prop("health", 0).alive(false));
    }
    let [one, two, five] = hosts.map(|host| host.snapshot().checksum());
    assert!(one == two && one == five && started > 500 && names.contains("shoot"), "{started} of {names:?}");
}

#[test]
fn operates_are_numbered_in_the_order_of_the_agents_and_can_be_finished() {
    let mut host = host_on(&cat_project(), 3);
    let started: Vec<_> = host.tick(&cats(500)).unwrap().start.iter().map(|it| (it.op, it.agent)).collect();
    assert_eq!(started, (1..=500).zip(0..).collect::<Vec<_>>());

    let mut arrived = Frame::new(0.0);
    arrived.done.push(hotwit::Done::new(432, true));
    let bite = &host.tick(&arrived).unwrap().start[0];
    assert_eq!((bite.op, bite.agent, &*bite.name), (501, 431, "bite"));
}

#[test]
fn a_reload_and_a_change_of_threads_reach_every_agent() {
    let (project, mut hosts) = (cat_project(), [host_on(&cat_project(), 1), host_on(&cat_project(), 3)]);
    let lazy = edited(
        &project,
        "scripts/utility/ranking.lua",
        "return plan.weight * average, target",
        "return 0, false",
    );
    let play = |host: &mut Host| -> Vec<Reply> {
        let first = host.tick(&cats(300)).unwrap().clone();
        host.reload(lazy.as_ref().unwrap()).unwrap();
        let second = host.tick(&Frame::new(1.0)).unwrap().clone();
        host.set_threads(2).unwrap();
        vec![first, second, host.tick(&Frame::new(60.0)).unwrap().clone()]
    };
    let [one, three] = hosts.each_mut().map(play);
    assert!(one == three);
    assert!((0..300).all(|id| hosts[1].activity(id).unwrap().plan == Some("rest")));
}

#[test]
fn a_hook_rules_in_the_order_of_the_agents() {
    struct FirstTen(u32);
    impl Hook for FirstTen {
        fn act_start(&mut self, _: &Act) -> Verdict<Act> {
            self.0 += 1;
            if self.0 <= 10 { Verdict::Allow } else { Verdict::Refuse { reason: "enough".into() } }
        }
    }
    let mut host = host_on(&cat_project(), 4);
    host.add_hook(FirstTen(0));
    let asking: Vec<_> = host.tick(&cats(300)).unwrap().start.iter().map(|it| it.agent).collect();
    assert_eq!(asking, (0..10).collect::<Vec<_>>());
}

#[test]
fn a_hook_on_a_few_agents_leaves_the_rest_to_the_threads_and_replays() {
    /// Refuses everything, and notes whom it was asked about, and whom it has watched.
    struct Strict(Arc<Mutex<BTreeSet<u64>>>);
    impl Hook for Strict {
        fn act_start(&mut self, act: &Act) -> Verdict<Act> {
            self.0.lock().unwrap().insert(act.agent);
            Verdict::Refuse { reason: "no".into() }
        }
        fn watch(&mut self, record: &hotwit::Record) {
            self.0.lock().unwrap().insert(record.agent);
        }
    }
    let replies = [1, 4].map(|threads| {
        let (mut host, met) = (host_on(&cat_project(), threads), Arc::<Mutex<_>>::default());
        host.add_hook(Strict(met.clone()));
        host.hook_only(Some(&[7, 200]));
        host.self_check(1);
        let reply = host.tick(&cats(300)).unwrap().clone();
        assert_eq!(*met.lock().unwrap(), [7, 200].into());
        assert_eq!((reply.start.len(), &reply.errors[..]), (298, &[][..]));
        assert_eq!(host.tick(&Frame::new(1.0)).unwrap().errors, []);
        reply
    });
    assert!(replies[0] == replies[1]);
}

#[test]
fn a_count_of_threads_out_of_range_is_refused() {
    let mut host = host_on(&cat_project(), 1);
    assert_eq!(host.set_threads(0).unwrap_err().to_string(), "threads is 0; expected 1 to 256");
    assert!(host.set_threads(257).is_err());
}
