//! What has outlived its owner is let go, and nothing else is.

use hotwit::{Entity, Frame, Project, Snapshot, Squad, Value, Zone};

use crate::fixture::*;
use crate::sandbox::{said, with_code};

/// Enough passing texts for the host to look for the unused ones several times.
fn churn_texts(scene: &mut Scene, round: usize) {
    for tick in 0..8 {
        let text = |id| format!("{round} {tick} {id} {}", "x".repeat(900));
        scene.set((100..600).map(|id| Entity::new(id).prop("name", text(id)).prop("list", vec![text(id)])));
    }
}

#[test]
fn more_text_than_the_limit_may_pass_through_a_world() {
    let mut scene = Scene::new(&cat_project());
    let filler = "x".repeat(1000);
    for tick in 0..560 {
        scene.set((0..1000).map(|id| Entity::new(id).prop("name", format!("{tick} {id} {filler}"))));
    }
    assert_eq!(scene.host.reply().tick, 560);
}

#[test]
fn texts_that_are_still_held_outlast_the_others() {
    let code = "if not host.recall('event', 'coined ' .. 1) then host.remember('event', 'coined ' .. 1, 0, 99) end
        host.recall('event', 'coined ' .. 1).age_s = 0
        host.warn(('%s %s %s %d'):format(agent.self.title, agent.self.toys[1], agent.globals.motto, #agent.memory))";
    let mut scene = Scene::new(&with_code(&cat_project(), code));
    let dress = |scene: &mut Scene, word: &str| {
        let mut frame =
            Frame::new(DT).with(cat().prop("title", format!("sir {word}")).prop("toys", vec![word]));
        frame.globals.set("motto", format!("be {word}"));
        scene.tick(&frame);
    };
    dress(&mut scene, "old");
    let (in_memory, checksum) = (scene.host.snapshot(), scene.host.snapshot().checksum());
    let read = Snapshot::from_bytes(&in_memory.to_bytes()).unwrap();
    dress(&mut scene, "new");
    for (round, snapshot) in [in_memory, read].iter().enumerate() {
        churn_texts(&mut scene, 2 * round);
        scene.host.roll_back(snapshot).unwrap();
        assert_eq!(scene.host.snapshot().checksum(), checksum);
        churn_texts(&mut scene, 2 * round + 1);
    }
    assert_eq!(said(&scene), ["sir old old be old 1", "sir new new be new 1"]);
}

#[test]
fn a_property_that_is_made_unknown_and_a_kind_that_has_died_out_take_no_room() {
    let mut scene = Scene::new(&cat_project());
    for nth in 0..5000 {
        let entity = Entity::new(7).kind(format!("k{nth}")).prop(format!("p{nth}"), 1);
        scene.set([entity.prop(format!("p{}", nth - 1), Value::Nil)]);
    }
    assert!(scene.host.snapshot().to_bytes().len() < 20_000);
}

#[test]
fn a_squad_counts_its_losses_and_goes_with_its_last_member() {
    let code = "local squad = board.squad()
        if squad then board.set('squad red/alarm', true) board.set('zone camp/alarm', true) host.warn(squad.alive .. ' of ' .. squad.size) end";
    let mut scene = Scene::new(&with_code(&cat_project(), code));
    let mut frame = Frame::new(DT).with(cat()).with(Entity::new(2));
    frame.squads.push(Squad::new("red").members([1, 2]).order("hold"));
    frame.zones = Some(vec![Zone::new("camp")]);
    scene.tick(&frame);
    for id in [2, 1] {
        let mut frame = Frame::new(DT);
        frame.remove.push(id);
        frame.zones = (id == 1).then(Vec::new);
        scene.tick(&frame);
    }
    assert_eq!(said(&scene), ["2 of 2", "1 of 2"]);
    let saved = String::from_utf8(scene.host.snapshot().to_bytes()).unwrap();
    assert!(!saved.contains("\"red") && !saved.contains("alarm"), "{saved}");
}

#[test]
fn the_removed_are_not_kept_track_of_for_ever() {
    let mut scene = Scene::with(&Project::stock().unwrap(), []);
    for first in (0..100_000).step_by(1000) {
        let mut frame = (first..first + 1000).map(Entity::new).fold(Frame::new(DT), Frame::with);
        frame.remove.extend(first..first + 1000);
        scene.tick(&frame);
    }
    assert!(scene.host.snapshot().to_bytes().len() < 50_000);
}

#[test]
fn a_fault_that_comes_back_after_a_long_quiet_is_told_again() {
    let mut scene = Scene::new(&with_code(&cat_project(), "assert(agent.self.hp ~= 1, 'slip')"));
    for (hp, dt, told) in [(1, DT, 1), (2, DT, 1), (1, DT, 1), (2, 3600.0, 1), (1, DT, 2)] {
        scene.tick(&Frame::new(dt).with(cat().prop("hp", hp)));
        assert_eq!(scene.errors.len(), told);
    }
}
