//! Each action, and each target type.

use super::*;

#[test]
fn each_action_that_the_game_sees_is_its_operate_with_its_parameters() {
    let mut gate = Gate::new(&[
        "{14};{1,0,7,2,3}&{2,0,1}&{3,0,2,900,3,50}&{4,0,5}&{5,0,6}&{10,0,hello}&{8,0}&{9,0};once",
    ]);
    gate.event(hit(RAIDER, 1)).wait(3);
    let asked: Vec<_> =
        gate.asked.iter().map(|(_, it)| format!("{} {}", it.name, Value::from(&it.args))).collect();
    let expected = [
        r#"cast {"level":2,"skill":7,"target":2}"#,
        r#"say {"line":1}"#,
        r#"move {"duration_ms":900,"gap_ms":50,"loops":3,"target":2,"type":2}"#,
        r#"animate {"id":5}"#,
        r#"emote {"id":6}"#,
        r#"chat {"line":"hello"}"#,
        "die {}",
        "vanish {}",
    ];
    assert_eq!(asked, expected);
}

/// Raider 2 at 5 m has done 10 damage, 3 at 8 m has done 30, and 4 at 2 m none. Of its allies, 6 is the worse hurt.
fn targets_of(actions: &str, frames: usize) -> Vec<u64> {
    let mut gate = Gate::new(&[&format!("{{14}};{actions}")]);
    let allies = [body(5, 4, 2, 1.0).prop("hp", 20), body(6, 4, 2, 9.0).prop("hp", 50).prop("max_hp", 1000)];
    gate.next
        .set
        .extend([raider(3, 8.0), raider(4, 2.0), raider(7, 1.0).prop("hp", 0)].into_iter().chain(allies));
    gate.next.events.extend([hit(RAIDER, 10), hit(3, 15), hit(3, 15)]);
    gate.wait(frames).asked.iter().filter_map(|(_, it)| it.args["target"].as_id()).collect()
}

#[test]
fn each_target_type_picks_its_own() {
    let picks = [1, 2, 3, 5].map(|target_type| targets_of(&format!("{{1,0,7,1,{target_type}}}"), 1));
    assert_eq!(picks, [[MONSTER], [4], [3], [6]]);
    let mut at_random = targets_of("{1,0,7,1,4}", 40);
    at_random.sort_unstable();
    at_random.dedup();
    assert_eq!(at_random, [RAIDER, 3]);
}

#[test]
fn a_casts_box_narrows_its_targets_and_with_none_it_is_skipped() {
    assert_eq!(targets_of("{1,0,7,1,3,0,1,1,0,6,-1,1}", 1), [RAIDER]);
    assert_eq!(targets_of("{1,0,7,1,2,0,1,1,6,9,-1,1}", 1), [3]);
    assert_eq!(targets_of("{1,0,7,1,3,0,1,1,0,-9,-1,1}&{1,0,8,1,1}", 1), [MONSTER]);
}

#[test]
fn a_target_that_is_set_is_moved_to_and_kept_until_it_dies() {
    assert_eq!(targets_of("{3,0,2}&{6,0,2}&{1,0,7,1,current_target}", 1), [3, 4]);
    let mut gate = Gate::new(&["{11,0};{6,0,2};once"]);
    let target = |gate: &mut Gate| gate.scene.host.inspect(MONSTER).unwrap().target;
    assert_eq!(target(gate.wait(400)), Some(RAIDER));
    assert_eq!(target(gate.set(hp(RAIDER, 0))), None);
}

#[test]
fn a_cast_is_repeated_with_its_gap_and_holds_the_list_only_if_queued() {
    let mut queued = Gate::new(&["{11,0};{1,0,7,1,1,100,3}&{2,0,1};once"]);
    queued.wait(40);
    assert_eq!((queued.frames_of("skill", 7), queued.frames_of("line", 1)), (vec![0, 5, 10], vec![11]));
    let mut unqueued = Gate::new(&["{11,0};{1,0,7,1,1,100,3,0}&{2,0,1};once"]).slow_at(&["cast"]);
    unqueued.wait(40);
    assert_eq!((unqueued.frames_of("skill", 7), unqueued.frames_of("line", 1)), (vec![0, 4, 8], vec![0]));
    assert_eq!(unqueued.cancelled, [0; 0]);
}

#[test]
fn clearing_the_hate_list_ends_the_fight_but_not_the_unit_that_did_it() {
    let rows = [
        "{14};{2,5000,1};once",
        "{12,100};{7,0}&{2,0,2}&{2,200,3}",
        "{12,100};{2,0,4}",
        "{23};{2,0,5};60000",
    ];
    let mut gate = Gate::new(&rows);
    assert_eq!(gate.wait(1).event(hit(RAIDER, 1)).wait(400).news(), "say 5, say 2, say 5, say 3");
}

#[test]
fn a_monster_with_a_large_id_casts_on_itself_exactly() {
    let id = u64::MAX - 1;
    let mut gate = Gate::new(&["{11,0};{1,0,7,1,1};once"]);
    assert_eq!(gate.set(body(id, 1, 2, 0.0).mind("guard")).last("cast").args["target"].as_id(), Some(id));
}
