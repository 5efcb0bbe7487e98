//! Crowds and raids: answers stay right, and a cap keeps what matters and says so.

use hotwit::{Done, Entity, Event, Frame, Project, Value};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::fixture::*;
use crate::sandbox::{said, with_code};

const TANK: u64 = 99_999;

fn boss_with(row: &str, raiders: u64) -> Scene {
    let stock = Project::stock().unwrap();
    let table = format!("{}1,7,,,,,{row},,\n", stock.file("methods/guard/rules.csv").unwrap());
    let boss = Entity::new(1).kind("monster").mind("guard").prop("monster", 7);
    let raider = |id| Entity::new(id).kind("player").pos([3.0, 0.0, 0.0]).prop("faction", 1);
    let project = stock.with_files([("methods/guard/rules.csv", table)]).unwrap();
    let mut scene = Scene::with(&project, (100..100 + raiders).chain([TANK]).map(raider).chain([boss]));
    scene.host.trace_all(false);
    scene
}

fn strike(scene: &mut Scene, blows: impl IntoIterator<Item = (u64, f64)>) {
    let mut frame = Frame::new(DT);
    frame.events.extend(
        blows.into_iter().map(|(by, amount)| Event::new("hit").source(by).target(1).with("amount", amount)),
    );
    frame.done.extend(scene.host.reply().start.iter().map(|it| Done::new(it.op, true)));
    scene.tick(&frame);
}

#[test]
fn a_late_tank_of_small_blows_becomes_the_most_hated_in_a_raid_of_any_size() {
    for raiders in [1000, 5000] {
        let mut scene = boss_with("{in_combat},\"{cast,0,1,1,top_hate}\",", raiders);
        for tick in 0..25 {
            let volley = (100..100 + raiders).filter(|_| tick % 10 == 0).map(|id| (id, 100.0));
            strike(&mut scene, volley.chain((tick > 1).then_some((TANK, 40.0))));
        }
        let threats = scene.cat().threats;
        assert_eq!(scene.started.last().unwrap().args["target"], TANK.into(), "{raiders}");
        assert!(threats.contains(&(TANK, 920.0)));
        if raiders == 1000 {
            assert_eq!((threats.iter().map(|it| it.1).sum::<f64>(), said(&scene)), (300_920.0, vec![]));
        } else {
            assert_eq!(
                said(&scene),
                ["more than 4096 are on its threat list, so the least threats make way"]
            );
        }
    }
}

#[test]
fn latecomers_to_a_full_threat_list_do_not_push_one_another_off() {
    let mut scene = boss_with("{in_combat},\"{cast,0,1,1,top_hate}\",", 4097);
    strike(&mut scene, (101..4197).map(|id| (id, 100.0)));
    for _ in 0..10 {
        strike(&mut scene, [(TANK, 50.0), (100, 40.0)]);
    }
    let threats = scene.cat().threats;
    assert!(threats.contains(&(TANK, 500.0)) && threats.contains(&(100, 400.0)));
}

#[test]
fn a_flood_of_hits_keeps_its_count_and_its_sum() {
    let row = "\"{hit_count,5000,any,any,=,40000}&{hit_damage,5000,any,any,=,80000}\",\"{say,0,1}\",once";
    let mut scene = boss_with(row, 10);
    strike(&mut scene, (0..40_000).map(|nth| (100 + nth % 10, 2.0)));
    assert_eq!((&*scene.started[0].name, scene.cat().threats[0]), ("say", (100, 8000.0)));
    assert!(matches!(said(&scene)[..], [warning] if warning.contains("merged")));
}

#[test]
fn hits_over_a_long_time_keep_their_sum() {
    let mut scene = boss_with("\"{hit_damage,9000000,any,any,=,8400}\",\"{say,0,1}\",once", 0);
    for _ in 0..140 {
        let mut frame = Frame::new(DT);
        let hit = |element| {
            Event::new("hit").source(TANK).target(1).with("amount", 1).with("element", element % 30)
        };
        frame.events.extend((0..60).map(hit));
        scene.tick(&frame);
    }
    assert_eq!(&*scene.started[0].name, "say");
}

/// The crowd is large enough for each question to get an index of its own.
#[test]
fn questions_about_a_crowd_have_the_answers_of_a_plain_search() {
    let code = "local all, count, near = world.survey({ range_m = 8 }), 0, {}
        for place, it in ipairs(all) do
          local suits = it.faction == agent.self.faction and it.state == 3 and table.find(it.buffs, 2)
          count, near[place] = count + (suits and 1 or 0), it.id
        end
        local query = { range_m = 8, faction = 'own', property = 'state', is = 3, also = { property = 'buffs', has = 2 } }
        assert(world.count(query) == count, 'count')
        query.enough = 2
        assert(world.count(query) == math.min(count, 2), 'enough')
        for place, memory in ipairs((world.look({ range_m = 8, attention = 4 }))) do assert(memory.id == near[place], 'look') end
        host.warn(math.min(count, 3) .. (#all > 100 and ' in a crowd' or ''))";
    let mut luck = Pcg32::seed_from_u64(1);
    let crowd = (1..=400).map(|id| {
        let body =
            Entity::new(id).kind("monster").mind("guard").prop("faction", id % 2).prop("state", id % 5);
        body.prop("buffs", Value::from(vec![id % 7])).pos([
            luck.random_range(0.0..20.0),
            0.0,
            luck.random_range(0.0..20.0),
        ])
    });
    let scene = Scene::with(&with_code(&Project::stock().unwrap(), code), crowd);
    assert!(
        ["1 in a crowd", "3 in a crowd"].iter().all(|it| said(&scene).contains(it)),
        "{:?}",
        said(&scene)
    );
}
