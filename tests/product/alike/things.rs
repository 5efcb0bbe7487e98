//! Things that are used: slots, uses and marks.

use super::*;

fn crowd(ids: impl IntoIterator<Item = u64>) -> Vec<Entity> {
    ids.into_iter().map(hunter).chain([player(9, 5.0)]).collect()
}

fn claimers(field: &Field) -> Vec<u64> {
    field.records("claim").iter().map(|record| record.agent).collect()
}

#[test]
fn slots_go_round_in_the_order_of_asking() {
    for kind in KINDS {
        let mut field = Mind::hunter(kind).act("claims = true").among(crowd([2, 3]));
        for _ in 0..7 {
            assert_eq!(field.wait(3).reload_from_save().movers().len(), 1, "{kind:?}");
            field.answer(1, |it| (it.name == "move").then_some(true));
        }
        assert_eq!(claimers(&field)[..7], [1, 2, 3, 1, 2, 3, 1], "{kind:?}");
    }
}

#[test]
fn a_thing_has_as_many_slots_as_its_kind_or_it_itself_says() {
    let mind = Mind::hunter(Utility).act("claims = true").args("pos = { input = 'target.pos' }");
    let mind = mind
        .game("bench = { slots = 2, properties = { slots = 'number' } }", "")
        .kinds("bench = {}, player = {}");
    let mind = Mind { plan: mind.plan.replace("'player'", "'bench'"), ..mind };
    let mut field = mind.among([2, 3, 4].map(hunter).into_iter().chain([Entity::new(9).kind("bench")]));
    assert_eq!(field.wait(3).movers(), [1, 2]);
    let slots: Vec<_> = field.records("claim").iter().map(|it| it.fields["slot"].clone()).collect();
    assert_eq!(slots, [1.into(), 2.into()]);
    assert_eq!(field.set([prop(9, "slots", 3)]).wait(5).movers(), [1, 2, 3]);
    assert_eq!(field.set([prop(9, "slots", 1)]).wait(5).movers(), [1]);
    assert!(field.set([prop(9, "slots", 0)]).wait(5).movers().is_empty());
}

#[test]
fn a_slot_is_released_however_its_holder_ends() {
    let ends: [fn(&mut Frame); 5] = [
        |frame| frame.remove.push(HUNTER),
        |frame| frame.set.push(prop(HUNTER, "hp", 0)),
        |frame| frame.set.push(Entity::new(HUNTER).no_mind()),
        |frame| frame.set.push(Entity::new(HUNTER).mind("cat")),
        |frame| frame.set.push(prop(HUNTER, "a", 1)),
    ];
    for (kind, end) in [Utility, Graph].into_iter().flat_map(|kind| ends.map(|end| (kind, end))) {
        let mind = Mind::hunter(kind).act(
            "claims = true, when = { fit = { input = 'self.a', is_not = 1 } },
            fail_when = { unfit = { input = 'self.a', is = 1 } }",
        );
        let mut field = mind.among(crowd([2]));
        assert_eq!(field.wait(2).movers(), [HUNTER]);
        assert_eq!(field.with(end).wait(2).movers(), [2], "{kind:?}");
    }
}

#[test]
fn waiting_does_not_use_up_an_acts_time() {
    let mut field = Mind::hunter(Graph).act("claims = true, lasts_s = 1").among(crowd([2]));
    field.wait(25);
    let ends =
        field.scene.trace.iter().filter(|it| it.agent == 2 && it.name() == "move" && it.event == "end");
    let held_s = ends.map(|it| it.t).next().unwrap() - field.records("claim")[1].t;
    assert!((held_s - 1.0).abs() < 1e-6, "{held_s}");
}

#[test]
fn those_who_look_for_a_free_or_unmarked_thing_never_double_up() {
    let cases = [
        ("claims = true", "free = { input = 'target.is_free', is = true }"),
        ("marks = 'searched'", "new = { input = 'target.mark.searched', is = false }"),
    ];
    for (kind, (act, suits)) in [Utility, Graph].into_iter().flat_map(|kind| cases.map(|it| (kind, it))) {
        let mind =
            Mind::of(kind, &Mind::hunting(kind, suits)).act(act).also_observe("marks = { searched = 2 },");
        let mut field = mind.among([hunter(2), hunter(3), player(7, 5.0), player(8, 6.0), player(9, 7.0)]);
        assert_eq!(field.wait(6).all("target"), [7, 8, 9].map(Value::from), "{kind:?} {act}");
    }
}

#[test]
fn a_mark_lasts_its_time_for_its_own_side() {
    for kind in KINDS {
        let mind = Mind::hunter(kind).act("marks = 'searched'").also_observe("marks = { searched = 3 },");
        let mut field = mind.among(crowd([2]));
        assert_eq!(field.wait(3).movers(), [HUNTER], "{kind:?}");
        field.answer(1, |it| (it.name == "move").then_some(true)).reload_from_save();
        assert_eq!(field.set([hunter(3).prop("faction", 3)]).wait(25).movers(), [3], "{kind:?}");
        assert_eq!(field.wait(100).movers().len(), 2, "{kind:?}");
    }
}

fn needy(kinds: &str) -> Mind {
    let plans = "plans = { rest = { weight = 0.01, expect = { { act = 'rest' } } },
        tend = { target = 'usable', interruptible = false, expect = { { act = 'move' } },
          consider = { good = { input = 'target.benefit', from = 0.05, gate = true } } } },";
    let meters = "senses = { eyes = { attention = 2 } }, capacity = 2,
        meters = { thirst = { start = 0.5 }, energy = { best = 'max', max = 100, start = 20 } },";
    Mind::of(Utility, plans).observe(meters).kinds("usable = {}").act("uses = true").game(kinds, "")
}

const WELL: &str = "well = { uses = { drink = { satisfies = { thirst = 1 }, lasts_s = 2 }, wash = { satisfies = { dirt = 1 } } } },";

fn needs(field: &Field) -> Vec<Value> {
    field.inspect(HUNTER).meters.iter().map(|meter| meter["value"].clone()).collect()
}

#[test]
fn a_new_kind_of_thing_is_used_with_no_edit_to_the_mind() {
    let wells = (10..20).map(|id| Entity::new(id).kind("well").pos([1.0, 0.0, 0.0]));
    let mut field = needy(WELL).among(wells);
    field.wait(1).obey(1).wait(17);
    assert_eq!(needs(&field), [20.into(), 0.5.into()]);
    assert_eq!(needs(field.wait(4)), [20.into(), 0.into()]);
    assert_eq!(field.doing(), ["hum"]);

    let with_a_bed =
        needy(&format!("{WELL} bed = {{ uses = {{ nap = {{ satisfies = {{ energy = 50 }} }} }} }}"));
    field.scene.host.reload(&with_a_bed.load().unwrap()).unwrap();
    field.set([Entity::new(30).kind("bed").pos([15.0, 0.0, 0.0])]).wait(2);
    assert_eq!(field.moving("target"), 30.into());
    assert_eq!(needs(field.obey(1)), [70.into(), 0.into()]);
    let uses: Vec<_> = field.records("claim").iter().map(|it| it.fields["use"].clone()).collect();
    assert_eq!(uses[..2], ["drink".into(), "nap".into()]);
}

#[test]
fn a_use_has_a_path_and_a_slip_in_one_is_pointed_out() {
    let values = [("observe.offers.well.uses.drink.satisfies.thirst".to_owned(), 0.25.into())].into();
    let mut field = needy(WELL).among([Entity::new(HUNTER).values(values), Entity::new(9).kind("well")]);
    assert_eq!(needs(field.wait(1).obey(1).wait(21))[1], 0.25.into());
    assert!(needy(WELL).warnings().is_empty());
    assert!(needy(&WELL.replace("thirst", "thrist")).warnings()[0].contains("did you mean `thirst`"));
}

#[test]
fn slots_that_a_thing_gains_go_to_those_who_have_waited_longest() {
    let mind = Mind::hunter(Utility).act("claims = true").args("pos = { input = 'target.pos' }");
    let mind = mind.game("till = { properties = { slots = 'number' } }", "").kinds("till = {}, player = {}");
    let mind = Mind { plan: mind.plan.replace("'player'", "'till'"), ..mind };
    let mut field = mind.among([Entity::new(9).kind("till")]);
    for id in [5, 4, 3, 2] {
        field.wait(2).set([hunter(id)]);
    }
    assert_eq!(field.wait(2).set([prop(9, "slots", 3)]).wait(3).movers(), [1, 4, 5]);
}

#[test]
fn a_mark_goes_round_and_only_the_nearest_ally_need_ask_for_it() {
    let chaser = |suits| Mind::of(Graph, &Mind::hunting(Graph, suits)).act("marks = 'chased'");
    let mut field = chaser("").also_observe("marks = { chased = 0 },").among(crowd([2]));
    for _ in 0..4 {
        field.wait(3).answer(1, |it| (it.name == "move").then_some(true));
    }
    assert_eq!(claimers(&field)[..4], [1, 2, 1, 2]);

    let mind =
        chaser("nearest = { input = 'target.allies_nearer', at_most = 0 }").kinds("player = {}, npc = {}");
    let team =
        [prop(HUNTER, "faction", 1), hunter(2).prop("faction", 1).pos([4.0, 0.0, 0.0]), player(9, 5.0)];
    assert_eq!(mind.also_observe("marks = { chased = 0 },").among(team).wait(4).movers(), [2]);
}

#[test]
fn a_meter_can_go_by_waiting_in_line() {
    let meter = "meters = { fuming = { rates = { queue = { per_s = 0.1, when = {
        waits = { input = 'act.is_waiting', is = true }, to_move = { input = 'act.name', is = 'move' } } } } } },";
    let mut field = Mind::hunter(Utility).act("claims = true").also_observe(meter).among(crowd([2]));
    let fuming = |field: &Field, id| field.inspect(id).meters[0]["value"].as_number().unwrap();
    assert!(fuming(field.wait(30), HUNTER) < 0.02 && fuming(&field, 2) > 0.25);
}
