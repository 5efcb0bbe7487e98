//! The firefight game.

use hotwit::games::{Match, Setup};
use hotwit::record::Metrics;
use hotwit::{Host, Project, Value};

use crate::fixture::*;

const CAPTAIN: u64 = 4;

fn play(setup: &Setup, mut look: impl FnMut(&Host)) -> Metrics {
    let (mut game, mut host) =
        (Match::new(setup).unwrap(), Host::new(&Project::stock().unwrap(), setup.seed).unwrap());
    while let Some(frame) = game.next_frame(&host) {
        let reply = host.tick(frame).unwrap();
        assert_eq!((&reply.errors[..], &reply.warnings[..]), (&[][..], &[][..]));
        look(&host);
    }
    game.metrics()
}

#[test]
fn the_story_tells_of_each_thing_in_turn() {
    let folder = tempfile::tempdir().unwrap();
    let story = String::from_utf8(hotwit(folder.path(), &["run", "firefight"]).stdout).unwrap();
    let mut rest = story.as_str();
    for news in [
        "right the overturned truck together",
        "red squad's order is now advance",
        "stumbles about, confused",
        "red captain 4 dies",
        "red squad's order is now fall_back",
        "flees",
        "goes to search where it last saw an enemy",
        "Plans look_around",
    ] {
        rest = rest.split_once(news).unwrap_or_else(|| panic!("no {news:?} in its turn: {story}")).1;
    }
}

#[test]
fn the_captain_resists_the_gas_and_no_two_soldiers_share_a_firing_position() {
    let mut claims_seen = 0;
    play(&Setup::new("firefight"), |host| {
        let plan = host.activity(CAPTAIN).unwrap().plan;
        assert!(![Some("stumble"), Some("stand_dazed")].contains(&plan));
        let agents = host.agents().map(|id| host.inspect(id).unwrap());
        let rows: Vec<_> = agents.filter_map(|it| it.lists.get("params")?.first().cloned()).collect();
        let places: Vec<_> = rows.iter().map(|row| (&row["x"], &row["z"])).collect();
        assert!(places.iter().enumerate().all(|(nth, place)| !places[..nth].contains(place)), "{places:?}");
        claims_seen = claims_seen.max(places.len());
    });
    assert!(claims_seen >= 6, "{claims_seen}");
}

#[test]
fn what_happens_comes_from_the_methods() {
    let with = |path: &str, value: Value| {
        let mut setup = Setup::new("firefight");
        setup.values.insert(path.into(), value);
        play(&setup, |_| {})
    };
    let usual = play(&Setup::new("firefight"), |_| {});
    assert!(["order_changes", "flees", "searches", "joint_behaviours"].iter().all(|&name| usual[name] > 0.0));
    assert_eq!(with("plan.nodes.panic.allowed", false.into())["flees"], 0.0);
    assert_eq!(with("plan.orders.defend.next.sweep.calm_s", 600.into())["searches"], 0.0);
    assert_eq!(with("plan.orders.muster.next.advance.after_s", 600.into())["order_changes"], 0.0);
}
