//! Each condition, first not holding and then holding.

use super::*;

/// A gate whose one row says a line whenever the condition holds, after it has not held for a few frames.
fn quiet(condition: &str) -> Gate {
    let mut gate = Gate::new(&[&format!("{condition};{{2,0,1}}")]);
    assert_eq!(gate.wait(3).news(), "", "{condition}");
    gate
}

fn holds(gate: &mut Gate) -> bool {
    !gate.news().is_empty()
}

fn buffed(entity: Entity, buffs: &[u32]) -> Entity {
    entity.prop("buffs", buffs.to_vec())
}

#[test]
fn hp_compares_as_an_amount_and_as_a_percentage() {
    for (condition, not_yet, enough) in
        [("{1,1,30}", 30, 29), ("{1,3,42}", 43, 42), ("{hp_percent,<,30}", 60, 59)]
    {
        let mut gate = quiet(condition);
        assert!(!holds(gate.set(hp(MONSTER, not_yet).prop("max_hp", 200))), "{condition}");
        assert!(holds(gate.set(hp(MONSTER, enough))), "{condition}");
    }
    assert!(holds(quiet("{1,2,100}").set(hp(MONSTER, 101))));
}

#[test]
fn lost_hp_counts_from_the_last_firing_and_healing_takes_none_back() {
    for condition in ["{2,2,20}", "{4,2,20}"] {
        let mut gate = quiet(condition);
        let mut fires_at = |left| holds(gate.set(hp(MONSTER, left)));
        assert_eq!([80, 79, 70, 100, 89, 88].map(&mut fires_at), [false, true, false, false, false, true]);
    }
}

#[test]
fn buffs_are_seen_on_itself_on_a_monster_and_on_a_faction() {
    for (condition, wrong, right) in [
        ("{5,7}", buffed(body(3, 1, 2, 1.0), &[7]), Entity::new(MONSTER)),
        ("{9,0,9,-1,1,4,7}", buffed(body(3, 5, 2, 1.0), &[7]), body(4, 4, 2, 1.0)),
        ("{22,0,9,-1,1,1,7}", buffed(body(3, 4, 2, 1.0), &[7]), Entity::new(RAIDER)),
    ] {
        let mut gate = quiet(condition);
        assert!(!holds(gate.set(wrong).set(buffed(right.clone(), &[6, 8]))), "{condition}");
        assert!(holds(gate.set(buffed(right, &[6, 7]))), "{condition}");
    }
}

#[test]
fn a_box_turns_with_the_monster_includes_its_edges_and_is_in_table_units() {
    let is_inside = |corners: &str, facing: [f32; 3], at: [f32; 3], metres_per_unit: f64| {
        let mut gate = Gate::new(&[&format!("{{6,{corners},4,2,0}};{{2,0,1}}")]);
        let values = [("plan.metres_per_unit".into(), metres_per_unit.into())].into();
        gate.next
            .set
            .extend([Entity::new(MONSTER).facing(facing).values(values), body(3, 4, 2, 0.0).pos(at)]);
        holds(gate.wait(1))
    };
    let (east, south) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    assert!(is_inside("10,2,1,3", east, [10.0, 50.0, 3.0], 1.0));
    assert!(!is_inside("10,2,1,3", east, [10.1, 0.0, 3.0], 1.0));
    assert!(!is_inside("10,2,1,3", east, [5.0, 0.0, -2.0], 1.0));
    assert!(is_inside("2,10,3,1", south, [-2.0, 0.0, 5.0], 1.0));
    assert!(!is_inside("2,10,3,1", south, [5.0, 0.0, 2.0], 1.0));
    assert!(is_inside("400,0,100,-100", east, [4.0, 0.0, -1.0], 0.01));
    assert!(!is_inside("400,0,100,-100", east, [4.1, 0.0, 0.0], 0.01));
}

#[test]
fn a_count_leaves_out_itself_and_the_dead_and_is_not_limited_by_memory_or_by_kind() {
    for condition in ["{6,-9,9,-9,9,1,3,700}", "{13,-9,9,-9,9,2,3,700}"] {
        let mut gate = quiet(condition);
        gate.next
            .set
            .extend((10..711).map(|id| body(id, 1, 2, 1.0).kind(["monster", "imp"][id as usize % 2])));
        assert!(!holds(gate.wait(1)), "{condition}");
        assert!(holds(gate.set(hp(10, 0))), "{condition}");
    }
}

#[test]
fn hits_are_counted_and_summed_by_type_and_element_within_their_time() {
    let blow = |hit_type: u32, element: u32| hit(RAIDER, 10).with("type", hit_type).with("element", element);
    for condition in ["{7,500,2,1,2,1}", "{8,500,spell,fire,>,15}"] {
        let mut gate = quiet(condition);
        assert!(!holds(
            gate.event(blow(2, 1)).event(blow(1, 1)).event(blow(2, 4)).wait(20).event(blow(2, 1))
        ));
        assert!(holds(gate.event(blow(2, 1))), "{condition}");
        assert_eq!(gate.wait(30).asked.len(), 19, "it holds until the first of the two is 500 ms old");
    }
    assert!(holds(quiet("{7,500,-1,-1,3,2}").event(blow(3, 9)).event(hit(RAIDER, 1))));
    assert!(holds(quiet("{7,500,-1,9,3,1}").event(blow(3, 9))));
}

#[test]
fn a_death_is_seen_once_in_the_box_even_if_the_body_goes_at_once() {
    let mut gate = quiet("{10,0,9,-1,1,4}");
    gate.next.set.extend([
        body(3, 4, 2, 1.0),
        body(4, 4, 2, 50.0),
        body(5, 5, 2, 1.0),
        body(6, 4, 2, 1.0),
        body(7, 4, 2, 1.0),
    ]);
    assert!(!holds(
        gate.wait(1).set(hp(4, 0)).set(hp(5, 0)).remove(6).set(Entity::new(4).pos([1.0, 0.0, 0.0]))
    ));
    assert_eq!(gate.set(hp(3, 0)).wait(5).news(), "say 1");
    gate.next.remove.push(7);
    assert_eq!(gate.set(Entity::new(7).alive(false)).wait(5).news(), "say 1");
}

#[test]
fn time_counts_from_birth_and_from_the_start_of_a_fight() {
    assert_eq!(quiet("{11,1000}").wait(37).frames_of("line", 1), [39]);
    let mut gate = quiet("{12,1000}");
    assert!(!holds(
        gate.event(hit(RAIDER, 1))
            .wait(30)
            .remove(RAIDER)
            .set(raider(RAIDER, 5.0))
            .event(hit(RAIDER, 1))
            .wait(39)
    ));
    assert!(holds(gate.wait(1)));
}

#[test]
fn only_a_hit_brings_hate_and_the_dead_and_the_removed_leave_the_list() {
    let mut gate = Gate::new(&["{14};{2,0,1}", "{23};{2,0,2}"]);
    assert_eq!(gate.wait(1).news(), "say 2");
    assert_eq!(gate.event(hit(RAIDER, 0)).news(), "say 1");
    assert!(gate.set(Entity::new(RAIDER).pos([9000.0, 0.0, 0.0])).wait(400).news().ends_with("say 1"));
    assert_eq!(gate.set(hp(RAIDER, 0)).news(), "say 2");
    assert_eq!(
        gate.set(raider(3, 1.0).kind("undeclared")).event(hit(3, 5)).remove(3).news(),
        "say 2, say 1, say 2"
    );
}

#[test]
fn a_setting_adds_hate_on_sight() {
    let mut gate = quiet("{14}");
    let watchful = Entity::new(MONSTER).presets(["watchful"]);
    assert!(!holds(
        gate.set(Entity::new(RAIDER).pos([11.0, 0.0, 0.0])).set(body(3, 4, 2, 1.0)).set(watchful)
    ));
    assert!(holds(gate.set(Entity::new(RAIDER).pos([9.0, 0.0, 0.0]))));
}

#[test]
fn others_are_asked_for_their_hp_state_and_casting() {
    for (condition, other, property, not_yet, enough) in [
        ("{15,0,9,-1,1,1,4,50}", body(3, 4, 2, 1.0), "hp", 50, 49),
        ("{16,0,9,-1,1,3,4}", body(3, 4, 2, 1.0), "state", 2, 3),
        ("{19,0,9,-1,1,1,2,3,4}", raider(3, 1.0), "state", 1, 4),
        ("{20,0,9,-1,1,1,77}", raider(3, 1.0), "casting", 76, 77),
    ] {
        let mut gate = quiet(condition);
        assert!(
            !holds(gate.set(other.prop(property, not_yet)).set(body(4, 5, 2, 1.0).prop(property, enough))),
            "{condition}"
        );
        assert!(holds(gate.set(Entity::new(3).prop(property, enough))), "{condition}");
    }
    assert!(holds(
        quiet("{16,0,9,-1,1,asleep,imp}")
            .set(body(3, 0, 2, 1.0).prop("monster", "imp").prop("state", "asleep"))
    ));
}

#[test]
fn what_another_has_lost_counts_from_the_last_firing() {
    let mut gate = quiet("{17,0,9,-1,1,2,4,20}");
    gate.set(body(3, 4, 2, 1.0).prop("hp", 90));
    let mut fires_at = |left| holds(gate.set(hp(3, left)));
    assert_eq!([70, 69, 60, 49, 48].map(&mut fires_at), [false, true, false, false, true]);
}

#[test]
fn its_own_cast_and_its_own_hit_are_each_seen_once_even_if_it_was_busy() {
    let rows = [
        "{11,0};{1,0,7,1,1}&{1,0,7,1,1}&{1,0,8,1,1};once",
        "{18,7};{2,0,1}",
        "{21,7};{2,0,2}",
        "{18,9};{2,0,3}",
    ];
    let mut gate = Gate::new(&rows).slow_at(&["cast"]);
    let blow = |target, skill: u32| Event::new("hit").source(MONSTER).target(target).with("skill", skill);
    gate.set(body(3, 4, 2, 1.0)).event(blow(RAIDER, 7)).event(blow(RAIDER, 8)).event(blow(3, 7));
    gate.finish("cast").finish("cast").wait(9).finish("cast");
    assert_eq!(gate.wait(9).news(), "cast 7, cast 7, cast 8, say 1, say 2, say 1");
}

#[test]
fn a_unit_that_is_off_misses_events() {
    let mut gate = Gate::new(&["{10,0,9,-1,1,4};{2,0,1};;;;late;0", "{11,200};{11,0,late};once"]);
    assert_eq!(gate.set(body(3, 4, 2, 1.0)).set(hp(3, 0)).wait(20).news(), "");
}

#[test]
fn a_studio_adds_a_condition_an_action_and_a_target_type_with_one_definition_each() {
    let mut project = stock();
    for (set, definition) in [
        (
            "conditions",
            "conditions.far_from_home = { params = { n }, says = 'over {n} m from home',
            holds = function(agent, p) return vector.magnitude(agent.pos - agent.home) > p.n end }",
        ),
        (
            "actions",
            "actions.mutter = { id = 40, params = { params.id('line') }, says = 'mutter {line}', act = 'say' }",
        ),
        ("targets", "targets.first_known = { id = 9, pick = function(agent) return agent.memory[1] end }"),
    ] {
        let end = format!("\nreturn {set}");
        project =
            edited(&project, &format!("scripts/rules/{set}.lua"), &end, &format!("\n{definition}{end}"))
                .unwrap();
    }
    let project = project
        .with_files([(TABLE, table(&["{far_from_home,3};{40,0,5}&{cast,0,7,1,first_known};once"]))])
        .unwrap();
    let mut gate = Gate::of(&project);
    assert_eq!(
        gate.event(hit(RAIDER, 1)).set(Entity::new(MONSTER).pos([4.0, 0.0, 0.0])).news(),
        "say 5, cast 7"
    );
    let words = project.rules("guard", &[], &<_>::default()).unwrap()[0].to_string();
    assert_eq!(words, "over 3 m from home: mutter 5; cast 7 level 1 at first_known");
}

#[test]
fn what_another_loses_counts_even_while_an_earlier_condition_fails() {
    let mut gate = quiet("{14}&{17,0,9,-1,1,2,4,20}");
    assert!(holds(gate.set(body(3, 4, 2, 1.0)).set(hp(3, 70)).event(hit(RAIDER, 1))));
}
