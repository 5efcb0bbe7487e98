//! Meters.

use super::*;

fn metered(kind: Kind, meters: &str) -> Mind {
    Mind::hunter(kind).also_observe(&format!("meters = {{ {meters} }},"))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

impl Field {
    fn meter(&self, name: &str, target: Option<u64>) -> (f64, Value) {
        let meters = self.inspect(HUNTER).meters;
        let meter =
            meters.iter().find(|it| it["name"] == name.into() && it["target"].as_id() == target).unwrap();
        (meter["value"].as_number().unwrap(), meter["level"].clone())
    }

    /// Each new level, with the moment at which it came.
    fn levels(&self) -> Vec<(&str, f64)> {
        let records = self.records("level").into_iter();
        records
            .map(|it| (it.fields["to"].as_text().unwrap(), it.fields["at_s"].as_number().unwrap()))
            .collect()
    }
}

#[test]
fn the_think_interval_changes_neither_a_value_nor_the_moment_of_a_crossing() {
    let hunger = "hunger = { levels = { fed = 0, peckish = 0.333, starving = 0.8 }, rates = { time = 0.07,
        pangs = { per_s = 0.05, when = { on = { input = 'meter.hunger.level', is = 'peckish' } } } } }";
    for (kind, interval_s) in KINDS.into_iter().flat_map(|kind| [0.0, 0.7, 30.0].map(|it| (kind, it))) {
        let mut field = metered(kind, hunger).plan(&format!("think_interval_s = {interval_s},")).among([]);
        field.wait(99);
        let peckish_s = 0.333 / 0.07;
        let starving_s = peckish_s + (0.8 - 0.333) / 0.12;
        let levels = field.levels();
        assert_eq!(levels.iter().map(|it| it.0).collect::<Vec<_>>(), ["peckish", "starving"], "{kind:?}");
        assert_near(levels[0].1, peckish_s);
        assert_near(levels[1].1, starving_s);
        assert_near(field.meter("hunger", None).0, 0.8 + 0.07 * (10.0 - starving_s));
        // It thinks on the tick in which it crosses.
        assert_near(field.records("level")[0].t, 4.8);
        assert_near(field.wait(100).meter("hunger", None).0, 1.0);
    }
}

#[test]
fn each_memory_has_its_own_which_considerations_scale_and_which_keeps_it_in_mind() {
    let suspicion = "suspicion = { target = 'player', levels = { calm = 0, alert = { at = 0.5, leaves_at = 0.2 } }, rates = {
        seen = { per_s = 0.2, when = { now = { input = 'target.age_s', at_most = 0 } },
          consider = { near = { input = 'target.distance_m', from = 20, to = 0 } } },
        fades = { per_s = -0.1, when = { gone = { input = 'target.age_s', above = 0 } } } } }";
    let suits = "alert = { input = 'target.meter.suspicion.level', is = 'alert' }";
    for kind in [Utility, Graph] {
        let mind = Mind::of(kind, &Mind::hunting(kind, suits));
        let mind = mind.also_observe(&format!("forget_s = 0.5, meters = {{ {suspicion} }},"));
        let mut field = mind.among([player(2, 15.0), player(3, 5.0)]);
        field.wait(30);
        assert_near(field.meter("suspicion", Some(2)).0, 3.0 * 0.2 * 0.25);
        assert_near(field.meter("suspicion", Some(3)).0, 3.0 * 0.2 * 0.75);
        assert_eq!(field.doing(), ["hum"]);
        assert_eq!(field.wait(10).reload_from_save().moving("target"), 3.into());

        // It is 0.615 when he goes, and stays alert until that has fallen to 0.2.
        field.set([player(3, 500.0)]).wait(40);
        assert_eq!((field.meter("suspicion", Some(3)).1, field.moving("target")), ("alert".into(), 3.into()));
        assert_eq!(field.wait(2).doing(), ["hum"]);
        let remembered = |field: &Field| field.inspect(HUNTER).memory.iter().any(|it| it["id"] == 3.into());
        assert!(remembered(field.wait(15)) && !remembered(field.wait(10)));
    }
}

#[test]
fn events_and_finished_acts_add_to_it() {
    let meters = "morale = { start = 0.5, adds = { done = { act = 'move', amount = 0.125 },
          beaten = { act = 'move', outcome = 'failure', amount = -0.25 } } },
        grudge = { target = 'player', max = 10, adds = {
          hit = { event = 'hit', amount = 4, consider = { hard = { input = 'event.hit.data.amount', to = 100 } } } } }";
    for kind in KINDS {
        let mut field = metered(kind, meters).among([player(2, 5.0), player(3, 9.0)]);
        field.wait(3).obey(1);
        assert_near(field.meter("morale", None).0, 0.625);
        field.wait(3).answer(1, |it| (it.name == "move").then_some(false));
        assert_near(field.meter("morale", None).0, 0.375);
        field.events([hit(3, 50), hit(3, 25)]);
        assert_eq!([2, 3].map(|id| field.meter("grudge", Some(id)).0), [0.0, 3.0], "{kind:?}");
    }
}

#[test]
fn a_row_reads_a_level() {
    let mind = Mind::of(Rules, &rows(&["{input,meter.rage.level,=,wild}; {say,0,1}; 9000"]));
    let mut field =
        mind.observe("meters = { rage = { rates = { time = 0.5 }, levels = { wild = 0.5 } } },").among([]);
    assert_eq!(field.wait(20).ticks_of("say"), [10]);
}

#[test]
fn an_edit_shows_at_once_and_keeps_the_value() {
    let mut field = metered(Graph, "heat = { rates = { time = 0.1 } }").among([]);
    field.wait(19);
    let edited = metered(Graph, "cold = {}, heat = { rates = { time = -0.05 }, levels = { warm = 0.1 } }");
    field.scene.host.reload(&edited.load().unwrap()).unwrap();
    field.wait(11);
    assert_near(field.meter("heat", None).0, 0.21 - 0.05);
    assert_eq!(field.meter("heat", None).1, "warm".into());
    field.scene.host.reload(&Mind::hunter(Graph).load().unwrap()).unwrap();
    assert!(field.wait(1).inspect(HUNTER).meters.is_empty());
}

#[test]
fn rates_that_turn_about_at_a_level_hold_it_there() {
    let meter = "x = { levels = { low = 0, high = 0.5 }, rates = {
        up = { per_s = 1, when = { on = { input = 'meter.x.level', is = 'low' } } },
        down = { per_s = -1, when = { on = { input = 'meter.x.level', is = 'high' } } } } }";
    let mut field = metered(Utility, meter).among([]);
    assert_eq!(field.wait(30).meter("x", None), (0.5, "high".into()));
    assert_eq!(field.levels(), [("high", 0.5)]);

    let mut field = metered(Utility, &meter.replace("0.5", "{ at = 0.5, leaves_at = 0.49999 }")).among([]);
    assert!((field.wait(30).meter("x", None).0 - 0.5).abs() < 0.001);
}

#[test]
fn what_cannot_work_is_refused() {
    for (meter, said) in [
        ("x = { levels = { high = 2 } }", "can never reach `high`"),
        ("x = { levels = { a = 0.5, b = 0.5 } }", "has both `a` and `b`"),
        ("x = { levels = { a = { at = 0.2, leaves_at = 0.5 } } }", "must be at least"),
        ("x = { start = 3 }", "its `max` is 1"),
        ("x = { adds = { a = { amount = 1 } } }", "needs either `event` or `act`"),
        (
            "x = { rates = { a = { per_s = 1, when = { b = { input = 'target.hp', above = 0 } } } } }",
            "there is no target",
        ),
        (
            "x = { levels = { alert = 1 }, rates = { a = { per_s = 1, when = { b = { input = 'meter.x.level', is = 'alret' } } } } }",
            "did you mean `alert`",
        ),
    ] {
        let refusal = metered(Utility, meter).refusal();
        assert!(refusal.contains(said) && refusal.contains("methods/m/observe.lua:"), "{refusal}");
    }
}
