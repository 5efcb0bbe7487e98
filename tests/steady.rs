//! A steady tick allocates nothing, in Rust or in Lua. This is a program of its own, as it replaces the allocator.

use hotwit::{Entity, Frame, Host, Project};

const AGENTS: u64 = 40;

/// The allocations in 200 ticks, during which every agent thinks about someone who keeps moving but changes nothing.
fn allocations(
    project: &Project,
    agent: fn(Entity) -> Entity,
    other: fn(Entity) -> Entity,
    distance_m: f32,
) -> u64 {
    let mut host = Host::new(project, 1).unwrap();
    let agents = (1..=AGENTS).map(|id| agent(Entity::new(id)));
    host.tick(&agents.chain([other(Entity::new(0))]).fold(Frame::new(0.0), Frame::with)).unwrap();
    let frames = [0.0, 0.1].map(|z| Frame::new(0.025).with(Entity::new(0).pos([distance_m, 0.0, z])));
    let play = |host: &mut Host| {
        for frame in frames.iter().cycle().take(200) {
            assert!(host.tick(frame).unwrap().errors.is_empty());
        }
    };
    play(&mut host);
    let counted = allocation_counter::measure(|| play(&mut host));
    assert!(host.agents().all(|id| !host.inspect(id).unwrap().memory.is_empty()));
    counted.count_total
}

#[test]
fn enemies_that_watch_a_player_allocate_nothing() {
    let enemy = |it: Entity| it.kind("enemy").mind("dungeon").prop("hp", 9);
    assert_eq!(allocations(&Project::stock().unwrap(), enemy, |it| it.kind("player").prop("hp", 9), 15.0), 0);
}

#[test]
fn cats_that_chase_a_mouse_allocate_nothing() {
    let project = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/yard")).unwrap();
    let cat = |it: Entity| it.kind("cat").mind("cat").prop("hp", 9);
    assert_eq!(allocations(&project, cat, |it| it.kind("mouse").prop("size_kg", 1), 5.0), 0);
}
