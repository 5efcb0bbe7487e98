//! The three lists, labels and timers, and what goes wrong with them in server emulators.

use super::*;

#[test]
fn units_go_by_priority_and_then_by_row() {
    let mut gate = Gate::new(&["{11,0};{2,0,1};once", "{11,0};{2,0,2};once;5", "{11,0};{2,0,3};once"]);
    assert_eq!(gate.wait(1).news(), "say 2, say 1, say 3");
}

#[test]
fn a_unit_that_fails_gains_priority_until_it_fires() {
    let mut gate = Gate::new(&["{11,0};{2,0,1};;3", "{11,125};{2,0,2}"]);
    gate.wait(4).news();
    assert_eq!(gate.wait(2).news(), "say 2, say 1, say 1, say 2");
}

#[test]
fn intervals_are_exact_ranges_are_drawn_from_and_once_is_once() {
    let mut gate = Gate::new(&["{11,0};{2,0,1};200", "{11,0};{2,0,2};100~300", "{11,0};{2,0,3};once"]);
    gate.wait(800);
    let gaps =
        |line| gate.frames_of("line", line).windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
    assert_eq!(gaps(1), [8; 99]);
    assert_eq!((gaps(2).into_iter().min(), gaps(2).into_iter().max()), (Some(5), Some(12)));
    assert_eq!(gate.frames_of("line", 3), [0]);
}

#[test]
fn a_failed_roll_waits_out_the_interval() {
    let mut gate = Gate::new(&["{11,0};{2,0,1};100;;25", "{11,0};{2,0,2};;;0"]);
    let frames = gate.wait(1600).frames_of("line", 1);
    assert!((75..=125).contains(&frames.len()) && frames.iter().all(|frame| frame % 4 == 0), "{frames:?}");
    assert_eq!(gate.frames_of("line", 2), [0; 0]);
}

#[test]
fn a_queued_cast_holds_the_run_list_and_the_checks_but_not_the_timers() {
    let rows = ["{11,0};{2,100,1}&{1,0,7,1,1}&{2,0,2};once", "{11,0};{2,0,3};once", "{11,50};{2,0,4};once"];
    let mut gate = Gate::new(&rows).slow_at(&["cast"]);
    assert_eq!(gate.wait(40).frames_of("line", 1), [4]);
    assert_eq!(gate.finish("cast").news(), "cast 7, say 1, say 2, say 3, say 4");
}

#[test]
fn a_timer_fires_though_its_unit_is_off_and_a_label_is_first_checked_on_the_next_think() {
    let mut gate = Gate::new(&[
        "{11,0};{11,100,b}&{12,0,a}&{11,0,c};;;;a",
        "{11,0};{2,0,1};once;;;b;0",
        "{11,0};{2,0,2};once;;;c;0",
    ]);
    gate.wait(20);
    assert_eq!((gate.frames_of("line", 1), gate.frames_of("line", 2)), (vec![5], vec![1]));
}

#[test]
fn a_move_never_holds_up_the_run_list_and_waits_for_it_unless_told_not_to() {
    let rows = ["{11,0};{3,0,1}", "{11,100};{1,0,7,1,1};once"];
    let mut gate = Gate::new(&rows).slow_at(&["move", "cast"]);
    let first = gate.wait(20).last("move").op;
    assert_eq!(gate.cancelled, [first]);
    assert_eq!(gate.finish("cast").wait(20).news(), "move 1, cast 7, move 1");

    let mut gate = Gate::new(&rows).slow_at(&["move", "cast"]);
    gate.set(Entity::new(MONSTER).values([("plan.move_while_busy".into(), true.into())].into()));
    assert_eq!(gate.wait(20).finish("move").wait(2).news(), "move 1, cast 7, move 1");
    assert_eq!(gate.cancelled, [0; 0]);
}

#[test]
fn a_move_gives_way_to_a_higher_priority_or_when_its_reason_has_gone() {
    let mut gate = Gate::new(&["{23};{3,0,1}", "{14};{3,0,2}", "{14};{3,0,4}", "{3,1,30};{3,0,3};;1"])
        .slow_at(&["move"]);
    assert_eq!(
        gate.wait(9).event(hit(RAIDER, 1)).wait(9).set(hp(MONSTER, 9)).wait(9).news(),
        "move 1, move 2, move 3"
    );
    assert_eq!(gate.cancelled.len(), 2);
}

#[test]
fn rows_that_switch_one_another_on_for_ever_stay_bounded() {
    let rows =
        ["{11,0};{12,0,a}&{11,0,b}&{2,0,1}&{2,3600000,9};;;;a", "{11,0};{12,0,b}&{11,0,a}&{2,0,2};;;;b;0"];
    let mut gate = Gate::new(&rows).slow_at(&["say"]);
    assert_eq!(gate.wait(2200).asked.len(), 2200);
    assert_eq!((gate.rows("timers").len(), gate.rows("beside").len()), (1024, 32));
    assert_eq!(gate.scene.warnings.iter().filter(|it| it.message.contains("not given its timer")).count(), 1);
}

#[test]
fn more_actions_than_can_run_at_once_all_reach_the_game() {
    let mut gate = Gate::new(&[&format!("{{11,0}};{};once", "{2,0,1}".repeat(100))]);
    assert_eq!(gate.wait(9).asked.len(), 100);
}

#[test]
fn a_call_for_help_spreads_once_for_each_wolf_and_stops() {
    let mut gate = Gate::of(&stock());
    let wolves = 10..20;
    gate.next.set.extend(wolves.clone().map(|id| body(id, 201, 2, 100.0 + 8.0 * id as f32).mind("guard")));
    gate.next.events.push(hit(RAIDER, 1).target(10));
    let mut howled = Vec::new();
    for _ in 0..200 {
        let now: Vec<_> =
            gate.wait(1).asked.drain(..).filter(|(_, it)| it.args["skill"] == 8200.into()).collect();
        let casting = |id| if now.iter().any(|(_, it)| it.agent == id) { 8200 } else { 0 };
        gate.next.set.extend(wolves.clone().map(|id| Entity::new(id).prop("casting", casting(id))));
        howled.extend(now.iter().map(|(_, it)| it.agent));
    }
    assert_eq!(howled, Vec::from_iter(wolves));
}

#[test]
fn nothing_is_cast_after_death_and_a_revived_monster_starts_afresh() {
    let rows = ["{11,0};{1,100,8,1,1}&{1,0,7,1,1}&{1,0,9,1,1};once", "{11,0};{1,0,10,1,1};once"];
    let mut gate = Gate::new(&rows).slow_at(&["cast"]);
    let cast = gate.wait(1).last("cast").op;
    assert_eq!(gate.set(hp(MONSTER, 0)).finish("cast").event(hit(RAIDER, 1)).wait(40).news(), "cast 7");
    assert_eq!(gate.cancelled, [cast]);
    assert_eq!(gate.set(hp(MONSTER, 100)).wait(9).news(), "cast 7, cast 8");

    let mut dying = Gate::new(&["{11,0};{8,0}&{1,0,7,1,1};once", "{11,0};{1,0,8,1,1}"]).slow_at(&["die"]);
    assert_eq!(dying.wait(9).news(), "die");
}

#[test]
fn leaving_combat_clears_timers_and_the_run_list_and_ignores_intervals() {
    let rows = ["{14};{2,500,1}&{1,0,7,1,3}&{2,0,2};60000", "{23};{2,0,3};60000", "{23};{2,0,4};once"];
    let mut gate = Gate::new(&rows).slow_at(&["cast"]);
    let cast = gate.wait(1).event(hit(RAIDER, 1)).wait(3).last("cast").op;
    assert_eq!(gate.remove(RAIDER).news(), "say 3, say 4, cast 7, say 3");
    assert_eq!((gate.wait(80).news(), gate.cancelled), (String::new(), vec![cast]));
}

#[test]
fn a_lower_rate_spreads_monsters_over_frames() {
    let mut gate = Gate::new(&["{11,0};{1,0,7,1,1};once"]);
    let slow = || [("plan.think_interval_s".into(), 0.1.into())].into();
    gate.next.set = (1..=400).map(|id| body(id, 1, 2, 0.0).mind("guard").values(slow())).collect();
    let frames = gate.wait(4).frames_of("skill", 7);
    assert!(
        (0..4).all(|frame| (95..=105).contains(&frames.iter().filter(|it| **it == frame).count())),
        "{frames:?}"
    );
}

#[test]
fn presets_override_intervals_priorities_and_chances() {
    let preset = r#"{"values": {"plan.units.1.interval_ms": 100, "plan.units.2.priority": 9, "plan.units.3.chance": 0}}"#;
    let filler = (4..300).map(|_| "{14};{7,0}");
    let rows: Vec<_> =
        ["{11,0};{2,0,1};9000", "{11,0};{2,0,2};9000", "{11,0};{2,0,3}"].into_iter().chain(filler).collect();
    for rows in [&rows[..3], &rows] {
        let mut gate = Gate::of(&with_rows(rows).with_files([("presets/guard/mine.json", preset)]).unwrap());
        assert_eq!(gate.set(Entity::new(MONSTER).presets(["mine"])).wait(4).news(), "say 2, say 1, say 1");
    }
    let unknown = stock().settings("guard", &[], &[("plan.units.77.chance".into(), 5.into())].into());
    assert_eq!(unknown.unwrap_err().to_string(), "plan.units.77.chance: the table has no unit 77");
}

#[test]
fn a_unit_can_be_forced_and_a_hook_sees_the_acts_beside_the_main_one() {
    let hook = "local hooks = { act_start = function(_, name) if name == 'emote' then return false end end }";
    let project =
        edited(&with_rows(&["{14};{5,0,1}&{2,0,2}"]), "scripts/hooks.lua", "local hooks = {}", hook).unwrap();
    let mut gate = Gate::of(&project);
    gate.wait(1)
        .scene
        .host
        .edit(&hotwit::Edit::ForcePlan { agent: MONSTER, name: "1".into(), target: None })
        .unwrap();
    assert_eq!(gate.wait(3).news(), "say 2");
}

#[test]
fn a_delayed_move_keeps_to_the_rules_for_moves() {
    let mut gate = Gate::new(&["{11,0};{3,100,1};;9", "{11,0};{3,200,2}"]).slow_at(&["move"]);
    assert_eq!(gate.wait(40).frames_of("type", 1), [4]);
    assert_eq!((gate.news(), gate.cancelled), ("move 1".into(), vec![]));
}

#[test]
fn a_unit_that_ends_the_fight_fires_once_and_costs_no_other_its_turn() {
    let rows = ["{3,1,50};{7,0}&{1,0,7,1,1};60000;1", "{3,1,50};{2,0,2};once", "{23};{2,0,3};60000"];
    let mut gate = Gate::new(&rows).slow_at(&["cast"]);
    gate.wait(1).event(hit(RAIDER, 1)).set(hp(MONSTER, 40)).event(hit(RAIDER, 1)).finish("cast");
    assert_eq!(gate.wait(9).news(), "say 3, cast 7, say 2, say 3");
}
