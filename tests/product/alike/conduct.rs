//! The rules of conduct, each tried on every planner.

use hotwit::Stage;
use hotwit::spatial::Wall;

use super::*;

const TO_ITS_PLACE: &str = "pos = { input = 'target.pos' }";

#[test]
fn work_ends_on_the_think_in_which_its_target_is_removed_dies_or_changes_sides() {
    let fates: [fn(&mut Frame); 4] = [
        |frame| frame.remove.push(2),
        |frame| frame.set.push(prop(2, "hp", 0)),
        |frame| frame.set.push(prop(2, "faction", 2)),
        |frame| frame.set.push(prop(HUNTER, "faction", 1)),
    ];
    for kind in KINDS {
        for act in ["", "interruptible = false"] {
            let mind = Mind::hunter(kind).act(act);
            let mind = mind.observe("senses = { eyes = { faction = 'other' } }, hate_on_sight_m = 20,");
            for (nth, fate) in fates.into_iter().enumerate() {
                let mut field = mind.among([player(2, 5.0)]);
                assert_eq!(field.wait(1).moving("target"), 2.into(), "{kind:?}");
                assert_eq!(field.with(fate).moving("target"), Value::Nil, "{kind:?} {act} {nth}");
                assert_eq!(field.wait(20).all("target").len(), 1, "{kind:?} {act} {nth}");
            }
        }
    }
}

#[test]
fn work_turns_to_whoever_taunts_but_not_to_a_level_attacker() {
    for kind in KINDS {
        let top = "top = { input = 'target.is_top_threat', is = true }";
        let mut field = Mind::of(kind, &Mind::hunting(kind, top)).among([player(2, 5.0), player(3, 5.1)]);
        field.events([hit(2, 1000), hit(3, 999)]);
        for blow in 0..10 {
            field.events([hit(3 - blow % 2, 2)]);
        }
        assert_eq!(field.all("target"), [2.into()], "{kind:?}");
        // The aggro planner goes by nearness, so that is how its taunter wins.
        field.with(|frame| (frame.events, frame.set) = (vec![hit(3, 500)], vec![player(3, 2.0)]));
        assert_eq!((field.moving("target"), field.doing().len()), (3.into(), 1), "{kind:?}");
    }
}

#[test]
fn a_target_that_stops_suiting_is_let_go() {
    for kind in [Utility, Graph] {
        let mind = Mind::of(kind, &Mind::hunting(kind, "fair = { input = 'target.a', is = 1 }"));
        let mut field = mind.among([player(2, 5.0).prop("a", 1)]);
        assert_eq!(field.doing(), ["move"]);
        assert_eq!(field.set([prop(2, "a", 0)]).doing(), ["hum"], "{kind:?}");
    }
}

#[test]
fn an_agent_whose_moves_keep_failing_takes_another_target_or_gives_up() {
    let cannot_reach = |operate: &Operate| (operate.args["target"] == 2.into()).then_some(false);
    for kind in KINDS {
        let mut field = Mind::hunter(kind).among([player(2, 3.0), player(3, -8.0)]);
        field.answer(20, cannot_reach);
        assert!(field.all("target").contains(&3.into()), "{kind:?}");

        let mut alone = Mind::hunter(kind).among([player(2, 3.0)]);
        let tries = alone.answer(3000, cannot_reach).all("target").len();
        assert!((9..=17).contains(&tries), "{kind:?}: {tries} in five minutes");
        // A way that has opened is found again.
        assert_eq!(alone.wait(601).moving("target"), 2.into(), "{kind:?}");
    }
}

#[test]
fn one_that_cannot_get_home_settles_and_a_move_that_is_done_has_arrived() {
    let plan =
        "player = 'player', acts = { idle = 'rest', walk = 'rest', attack = 'rest', ['return'] = 'move' },";
    for (ok, moves) in [(false, 8), (true, 1)] {
        let mut field = Mind::of(Aggro, plan).args("pos = { input = 'return.pos' }").among([]);
        field.set([Entity::new(HUNTER).pos([30.0, 0.0, 0.0])]);
        field.answer(600, |operate| (operate.name == "move").then_some(ok));
        assert_eq!(field.all("pos").len(), moves);
        assert_eq!(field.set([player(2, 31.0)]).scene.cat().plan.as_deref(), Some("attack"));
    }
}

#[test]
fn a_plan_waits_out_its_cooldown_and_one_that_fails_at_once_lets_the_next_have_its_turn() {
    let plans = |first: &str| {
        let plans = format!(
            "plans = {{ p = {{ {first} expect = {{ {{ act = 'move' }} }} }}, q = {{ weight = 0.5, expect = {{ {{ act = 'rest' }} }} }} }},"
        );
        Mind::of(Utility, &plans).args("").among([])
    };
    assert_eq!(plans("cooldown_s = 1,").obey(25).ticks_of("move"), [1, 12, 23]);
    assert_eq!(plans("").answer(1, |_| Some(false)).doing(), ["hum"]);
}

#[test]
fn an_event_has_the_same_result_wherever_it_falls_between_two_thinks() {
    let fresh = "fresh = { input = 'event.hit.age_s', below = 0.01 }";
    for kind in KINDS {
        let plan = match kind {
            Utility => Mind::hunting(kind, fresh),
            Aggro => Mind::hunting(kind, "").replace("recall_s = 5", "recall_s = 0"),
            Rules => rows(&["{hit_count,1,any,any,>,0}; {move,0,1}"]),
            Graph => {
                "nodes = { root = { children = 'rest' }, rest = { act = 'rest' }, hunt = { act = 'move' } },
                stimuli = { hunt = { event = 'hit', into = 'root', lasts_s = 0.01 } },"
                    .into()
            }
        };
        let mind = Mind::of(kind, &plan).plan("think_interval_s = 0.5,").observe("forget_s = 0.01,");
        let first_move = |wait: usize| {
            let mut field = mind.among([player(2, 5.0)]);
            field.wait(wait).events([hit(2, 1)]).wait(10).ticks_of("move").first().copied()
        };
        let ticks: Vec<_> = (0..10).map(first_move).collect();
        let is_next_think = |(wait, tick): (u64, &Option<u64>)| tick.is_some_and(|it| (it - 2 - wait) < 5);
        assert!((0..).zip(&ticks).all(is_next_think), "{kind:?}: {ticks:?}");
    }
}

#[test]
fn nothing_is_interrupted_for_work_that_could_not_start() {
    for kind in KINDS {
        let mind = match kind {
            Rules => Mind::of(kind, &rows(&["{out_of_combat}; {move,0,2}", "{in_combat}; {move,0,1};;;5"]))
                .args(""),
            _ => Mind::hunter(kind),
        };
        let mut field = mind.act("when = { free = { input = 'target.a', is_not = 1 } }").among([]);
        field.set([player(2, 5.0).prop("a", 1)]).wait(10);
        assert_eq!((field.asked.len(), field.cancelled), (1, 0), "{kind:?}");
        field.set([prop(2, "a", 0)]).wait(1);
        assert_eq!((field.doing(), field.cancelled), (vec!["move"], 1), "{kind:?}");
    }
}

#[test]
fn an_act_that_is_not_interruptible_is_left_to_finish() {
    let hurt = "when = { hurt = { input = 'self.hp', below = 50 } }";
    for kind in KINDS {
        let plan = match kind {
            Utility => Mind::hunting(kind, "").replace("weight = 0.1", &format!("weight = 2, {hurt}")),
            Aggro => Mind::hunting(kind, ""),
            Rules => rows(&["{hp,>,50}; {move,0,1}", "{hp,<,50}; {operate,0,hum}"]),
            Graph => format!(
                "nodes = {{ root = {{ children = {{ 'rest', 'hunt' }} }}, rest = {{ act = 'rest', {hurt} }},
                  hunt = {{ about = 'player', act = 'move' }} }},"
            ),
        };
        for (act, cancelled) in [("", 1), ("interruptible = false", 0)] {
            let mut field = Mind::of(kind, &plan).act(act).among([player(2, 5.0)]);
            field.set([prop(HUNTER, "hp", 10), player(2, 1.0)]).wait(3);
            assert_eq!(field.cancelled, cancelled, "{kind:?} {act}");
            assert_eq!(
                field.answer(1, |it| (it.name == "move").then_some(true)).doing(),
                ["hum"],
                "{kind:?} {act}"
            );
        }
    }
}

#[test]
fn a_plan_that_is_not_interruptible_goes_through_its_steps() {
    let plans = "plans = {
        long = { interruptible = false, when = { well = { input = 'self.hp', above = 50 } },
          expect = { { act = 'move' }, { act = 'move' } } },
        urgent = { weight = 5, when = { hurt = { input = 'self.hp', below = 50 } }, expect = { { act = 'rest' } } } },";
    let mut field = Mind::of(Utility, plans).args("").among([]);
    assert_eq!(field.set([prop(HUNTER, "hp", 10)]).obey(1).doing(), ["move"]);
    assert_eq!((field.obey(1).cancelled, field.doing()), (0, vec!["hum"]));
}

#[test]
fn a_shared_lock_goes_to_whoever_has_waited_longest() {
    for kind in KINDS {
        let (work, guest) = match kind {
            Graph => ("about = 'player', act = 'move'", String::new()),
            _ => ("planner = 'it'", format!("{kind:?} = {{ it = {{ {} }} }},", Mind::hunting(kind, ""))),
        };
        for if_locked in ["wait", "fail"] {
            let nodes = format!(
                "root = {{ children = {{ 'turn', 'idle' }} }}, idle = {{ wait_s = 99 }},
                turn = {{ lock = 'one', if_locked = '{if_locked}', timeout_s = 0.5, {work} }}"
            );
            let guest = guest.replacen(&format!("{kind:?}"), &format!("{kind:?}").to_lowercase(), 1);
            let mind = Mind::graph(&nodes).plan("locks = { one = { scope = 'global' } },").plan(&guest);
            let mut field = mind.among((2..=6).map(hunter).chain([player(9, 5.0)]));
            let turns: Vec<_> = field.wait(110).asked.iter().map(|(_, it)| it.agent).collect();
            assert_eq!(turns[..18], [1, 2, 3, 4, 5, 6].repeat(3), "{kind:?} {if_locked}");
        }
    }
}

#[test]
fn clutter_hides_nothing() {
    for kind in KINDS {
        let mind = Mind::hunter(kind)
            .observe("senses = { eyes = { attention = 2 } }, capacity = 2, hate_on_sight_m = 20,");
        let coins = (10..90).map(|id| Entity::new(id).kind("coin").pos([1.0, 0.0, id as f32 / 100.0]));
        let mut field = mind.among(coins);
        assert_eq!(field.set([player(2, 9.0)]).wait(5).all("target"), [2.into()], "{kind:?}");
        assert_eq!(field.moving("target"), 2.into(), "{kind:?}");
    }
}

#[test]
fn the_retrievers_count_limits_only_those_that_suit() {
    for kind in [Utility, Graph] {
        let mind =
            Mind::of(kind, &Mind::hunting(kind, "mine = { input = 'target.a', is = { input = 'self.id' } }"));
        let field = mind.among((2..10).map(|id| player(id, id as f32).prop("a", 10 - id)));
        assert_eq!(field.moving("target"), 9.into(), "{kind:?}");
    }
}

#[test]
fn whoever_walks_behind_a_wall_is_remembered_where_they_were_last_seen() {
    for kind in KINDS {
        let mut field = Mind::hunter(kind).args(TO_ITS_PLACE).among([player(2, 10.0)]);
        field.with(|frame| frame.walls = Some(vec![Wall::new([8.0, 0.0, 1.0], [8.0, 0.0, 20.0])]));
        field.set([Entity::new(2).pos([10.0, 0.0, 5.0])]).wait(30).obey(1).wait(1);
        assert_eq!((field.moving("pos"), field.cancelled), (at(10.0), 0), "{kind:?}");
    }
}

#[test]
fn fleeing_goes_along_the_ground_as_far_as_is_set() {
    for kind in KINDS {
        let mind = Mind::hunter(kind).plan("flee_m = 4,").args("pos = { input = 'target.away' }");
        assert_eq!(mind.among([player(2, 0.0).pos([1.0, 4.0, 0.0])]).moving("pos"), at(-4.0), "{kind:?}");
    }
}

#[test]
fn a_chase_follows_its_target_once_that_has_moved_far_enough() {
    for kind in KINDS {
        let mut field =
            Mind::hunter(kind).args("pos = { input = 'target.pos', follow_m = 2 }").among([player(2, 5.0)]);
        for x in 6..=10 {
            field.set([player(2, x as f32)]);
        }
        assert_eq!(
            (field.all("pos"), field.doing()),
            ([5.0, 7.0, 9.0].map(at).into(), vec!["move"]),
            "{kind:?}"
        );
        field.obey(1);
        assert_eq!(field.scene.endings(Stage::Act), ["move success"], "{kind:?}");
    }
}

#[test]
fn work_that_repeats_is_judged_before_each_round() {
    for kind in KINDS {
        let act = "after = 'repeat', done_when = { full = { input = 'self.a', is = 1 } },
            when = { hungry = { input = 'self.a', is_not = 1 } }";
        let mut field = Mind::hunter(kind).act(act).among([player(2, 5.0)]);
        let done = Done::new(field.obey(2).running[0].op, true);
        field.with(|frame| (frame.done, frame.set) = (vec![done], vec![prop(HUNTER, "a", 1)]));
        assert_eq!(field.wait(5).ticks_of("move"), [1, 2, 3], "{kind:?}");
    }
}

#[test]
fn an_operate_that_lacks_an_argument_says_which() {
    for kind in KINDS {
        let mut field =
            Mind::hunter(kind).args("pos = { input = 'event.noise.pos' }").among([player(2, 5.0)]);
        let refusal =
            field.wait(1).scene.trace.iter().find(|it| it.stage == Stage::Operate && it.event == "refuse");
        let why = &refusal.unwrap().fields["why"];
        assert_eq!((&why["argument"], &why["input"]), (&"pos".into(), &"event.noise.pos".into()), "{kind:?}");
    }
}

#[test]
fn an_operate_lets_go_of_an_events_source_as_it_does_of_a_target() {
    let losses: [fn(&mut Frame); 3] = [
        |frame| frame.set.push(prop(3, "hp", 0)),
        |frame| frame.remove.push(3),
        |frame| frame.set.push(prop(3, "faction", 2)),
    ];
    for (kind, lose) in KINDS.into_iter().flat_map(|kind| losses.map(|lose| (kind, lose))) {
        let mind = match kind {
            Rules => Mind::of(Rules, &rows(&["{event,noise}; {operate,0,move,target=event.noise.source}"])),
            _ => Mind::hunter(kind).args("target = { input = 'event.noise.source' }"),
        };
        let mut field = mind.among([player(3, 40.0)]);
        field.events([noise(40.0).source(3)]).set([player(2, 9.0)]).wait(2);
        assert_eq!(field.moving("target"), 3.into(), "{kind:?}");
        let (op, running) = (field.running[0].op, &field.with(lose).running);
        assert!(running.iter().all(|it| it.op != op), "{kind:?}");
    }
}
