//! The `states` node.

use super::*;

/// Each state says its own name, and `stagger` interrupts them while `b` is 1.
fn machine(fields: &str, least_s: f64) -> Field {
    graph(fields, least_s).among([])
}

fn graph(fields: &str, least_s: f64) -> Mind {
    let state =
        |name| format!("{name} = {{ operate = 'say', args = {{ line = '{name}' }}, least_s = {least_s} }},");
    Mind::graph(&format!(
        "root = {{ children = {{ 'stagger', 'phases', 'idle' }} }}, idle = {{ act = 'rest' }},
        stagger = {{ act = 'rest', when = {{ on = {{ input = 'self.b', is = 1 }} }} }},
        phases = {{ children = {{ 'one', 'two', 'three' }}, {fields} }}, {}",
        ["one", "two", "three"].map(state).concat()
    ))
}

fn whistle() -> Event {
    Event::new("whistle").target(HUNTER)
}

impl Field {
    /// Each transition that has fired, as "name reason tick".
    fn transitions(&self) -> Vec<String> {
        let told = |it: &Record| {
            format!("{} {} {:.0}", it.name(), it.fields["why"]["reason"].as_text().unwrap(), it.t / DT)
        };
        self.records("transition").into_iter().map(told).collect()
    }

    fn state(&self) -> Value {
        self.running.iter().find(|it| it.name == "say").map_or(Value::Nil, |it| it.args["line"].clone())
    }
}

const ROUND: &str = "transitions = {
    hurt = { from = 'one', to = 'two', when = { low = { input = 'self.hp', below = 50 } } },
    cue = { from = 'two', to = 'three', event = 'whistle' },
    done = { from = 'three', to = 'one', outcome = 'success' },
    mend = { from = 'one', to = 'three', after_s = 5 } }";

#[test]
fn transitions_fire_on_conditions_events_outcomes_and_time() {
    let mut field = machine(ROUND, 0.0);
    field.events([whistle()]).wait(2).set([prop(HUNTER, "hp", 9)]).wait(2).reload_from_save();
    assert_eq!(field.state(), "two".into());
    field.events([whistle()]).set([prop(HUNTER, "hp", 99)]).obey(1).wait(60);
    assert_eq!(field.transitions(), ["hurt condition 5", "cue event 8", "done outcome 10", "mend time 60"]);
}

#[test]
fn each_waits_for_the_least_time_and_none_is_lost_meanwhile() {
    let mut field = machine(ROUND, 1.0);
    field
        .set([prop(HUNTER, "hp", 9)])
        .wait(10)
        .events([whistle()])
        .set([prop(HUNTER, "hp", 99)])
        .wait(9)
        .obey(1)
        .wait(9);
    assert_eq!(field.transitions(), ["hurt condition 11", "cue event 21", "done outcome 31"]);
    assert_eq!(field.all("line"), ["one", "two", "three", "one"].map(Value::from));

    let mut field = machine(&ROUND.replace("to = 'two',", "to = 'two', urgent = true,"), 9.0);
    assert_eq!(field.set([prop(HUNTER, "hp", 9)]).transitions(), ["hurt condition 2"]);
}

#[test]
fn the_state_outlasts_an_interruption_and_an_edit_unless_it_is_not_to_resume() {
    for (more, expected) in [("", "two"), (", resume = false", "one")] {
        let mut field = machine(&format!("{ROUND}{more}"), 0.0);
        field.set([prop(HUNTER, "hp", 9)]).set([prop(HUNTER, "hp", 99).prop("b", 1)]).wait(3);
        field.scene.host.reload(&graph(&format!("{ROUND}{more}"), 0.5).load().unwrap()).unwrap();
        assert_eq!(field.set([prop(HUNTER, "b", 0)]).state(), expected.into());
    }
}

#[test]
fn a_state_that_ends_with_no_transition_begins_again_or_fails_the_node() {
    let mut field = machine("transitions = { out = { event = 'whistle', ends = 'failure' } }", 0.0);
    assert_eq!(field.obey(2).all("line"), ["one"; 3].map(Value::from));
    assert_eq!(field.answer(1, |_| Some(false)).doing(), ["hum"]);
    assert_eq!(field.wait(1).events([whistle()]).doing(), ["hum"]);
}

#[test]
fn flapping_is_warned_of_and_a_least_time_cures_it() {
    let seesaw =
        "transitions = { up = { from = 'one', to = 'two', when = { on = { input = 'self.a', is = 1 } } },
        down = { from = 'two', to = 'one', when = { off = { input = 'self.a', is = 0 } } } }";
    for (least_s, warnings) in [(0.0, 1), (1.0, 0)] {
        let mut field = machine(seesaw, least_s);
        for tick in 1..60 {
            field.set([prop(HUNTER, "a", tick % 2)]);
        }
        let flaps =
            |it: &&hotwit::Problem| it.message.contains("`phases` is flapping between `one` and `two`");
        assert_eq!(field.scene.warnings.iter().filter(flaps).count(), warnings);
        assert_eq!(field.records("transition").last().unwrap().fields["is_flapping"].is_nil(), warnings == 0);
    }
}

#[test]
fn what_cannot_work_is_refused() {
    for (transition, said) in [
        ("to = 'idle', after_s = 1", "names `idle`, which is not one of its children"),
        ("after_s = 1", "needs either `to` or `ends`"),
        ("to = 'two'", "needs a `when`"),
        ("to = 'two', when = { a = { input = 'state.phases', is = 'tow' } }", "did you mean `two`"),
    ] {
        let refusal = graph(&format!("transitions = {{ t = {{ {transition} }} }}"), 0.0).refusal();
        assert!(refusal.contains(said), "{refusal}");
    }
}

#[test]
fn a_root_that_is_stuck_in_a_state_says_so() {
    let mind = Mind::graph(
        "root = { children = { 'chase', 'idle' }, transitions = { off = { to = 'idle', event = 'whistle' } } },
        chase = { act = 'move', about = 'player' }, idle = { act = 'rest' },",
    );
    let mut field = mind.among([]);
    assert!(field.wait(95).scene.warnings.is_empty());
    assert!(field.wait(10).scene.warnings[0].message.contains("`root` is stuck in `chase`"));
}
