//! Spatial queries as Methods and scripts ask them. `tests/spatial.rs` checks the shapes against brute force.

use hotwit::spatial::Wall;
use hotwit::{Entity, Frame, Project};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::fixture::*;

const OBSERVE: &str = "methods/cat/observe.lua";

fn with_sense(sense: &str) -> Project {
    edited(&cat_project(), OBSERVE, "range_m = 20", sense).unwrap()
}

fn remembered(scene: &Scene) -> Vec<u64> {
    scene.cat().memory.iter().filter_map(|memory| memory["id"].as_id()).collect()
}

#[test]
fn a_box_turns_with_the_agent_and_finds_the_nearest_of_a_faction() {
    let project = with_sense(
        "box = { ahead_m = 9, behind_m = 1, left_m = 2, right_m = 4 }, faction = 'red', attention = 5",
    );
    let mut scene = Scene::new(&project);
    for seed in 0..30 {
        let mut random = Pcg32::seed_from_u64(seed);
        let (sin, cos) = libm::sincosf(random.random_range(0.0..7.0));
        let mut mouse_at = |id| (id, [(); 3].map(|()| random.random_range(-10.0..10.0_f32)), id % 3 != 0);
        let mut mice: Vec<_> = (2..80).map(&mut mouse_at).collect();
        let entity = |&(id, pos, red): &(u64, [f32; 3], bool)| {
            mouse(id, 0.0).pos(pos).prop("faction", if red { "red" } else { "blue" })
        };
        scene.host.reset(seed);
        scene.set(mice.iter().map(entity).chain([cat().facing([cos, 0.0, sin])]));

        mice.retain(|&(_, [x, _, z], red)| {
            red && (-1.0..=9.0).contains(&(x * cos + z * sin)) && (-2.0..=4.0).contains(&(z * cos - x * sin))
        });
        mice.sort_by_key(|(_, pos, _)| pos.iter().map(|axis| axis * axis).sum::<f32>().to_bits());
        assert_eq!(
            remembered(&scene),
            mice.iter().take(5).map(|mouse| mouse.0).collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

#[test]
fn own_and_other_go_by_the_agents_faction() {
    let world = || {
        [
            cat().prop("faction", 1),
            mouse(2, 1.0).prop("faction", 1),
            mouse(3, 2.0).prop("faction", 2),
            mouse(4, 3.0),
        ]
    };
    assert_eq!(remembered(&Scene::with(&with_sense("faction = 'own'"), world())), [2]);
    assert_eq!(remembered(&Scene::with(&with_sense("faction = 'other'"), world())), [3, 4]);
}

#[test]
fn a_count_is_not_limited_by_memory() {
    let plague = "when = { plague = { input = 'sense.crowd.count', at_least = 1000 } }, weight = 5";
    let project =
        edited(&cat_project(), OBSERVE, "eyes =", "crowd = { counts = true, range_m = 10000 }, eyes =")
            .unwrap();
    let project = edited(&project, PLAN, "weight = 0.2", plague).unwrap();
    let mut scene = Scene::with(&project, (2..1001).map(|id| mouse(id, 3.0)).chain([cat()]));
    assert_eq!(scene.doing(), "hunt/chase");
    scene.set([mouse(5000, -9000.0)]);
    assert_eq!(scene.doing(), "rest/rest");
    scene.set([Entity::new(2).prop("hp", 0)]);
    assert_eq!(scene.doing(), "hunt/chase");
}

#[test]
fn the_observer_can_make_up_queries() {
    let queries = r#"function observer.observe(agent, method)
        agent.data.found = {
          world.look({ attention = 1, kinds = "mouse" })[1].id,
          world.count({ range_m = 9, line_of_sight = false }),
          world.count({ angle_deg = 90, line_of_sight = false }),
          world.count({}),
          world.can_see(vector.create(6, 0, 0)),
        }"#;
    let project =
        edited(&cat_project(), "scripts/observer.lua", "function observer.observe(agent, method)", queries)
            .unwrap();
    let mut frame = [cat(), mouse(2, -7.0), mouse(3, 6.0), mouse(4, 1e6), mouse(5, 8.0)]
        .into_iter()
        .fold(Frame::new(DT), Frame::with);
    frame.walls = Some(vec![Wall::new([5.0, 0.0, -1.0], [5.0, 0.0, 1.0])]);
    let mut scene = Scene::new(&project);
    scene.tick(&frame);
    assert_eq!(scene.cat().data["found"].to_string(), "[2,3,3,1,false]");
}
