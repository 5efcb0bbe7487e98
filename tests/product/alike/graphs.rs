//! What the shared rules mean for the things that only a graph has.

use hotwit::Zone;

use super::*;

const LEAVES: &str =
    "hum = { operate = 'hum' }, one = { operate = 'say', args = { line = 1 } }, fails = { task = 'fail' },";
const A: &str = "when = { a = { input = 'self.a', is = 1 } }";

fn graph(nodes: &str) -> Mind {
    Mind::graph(&format!("{LEAVES} {nodes}"))
}

#[test]
fn a_higher_branch_that_fails_at_once_leaves_the_lower_running() {
    for parent in ["", "type = 'scored',"] {
        for higher in [
            "operate = 'move', args = { pos = { input = 'event.noise.pos' } }",
            "raise = 'mark', args = { n = { input = 'self.b' } }",
            "task = 'fail'",
            "type = 'parallel', children = { 'one', 'check' }",
            "type = 'sequence', children = { 'passes', 'fails', 'one' }",
        ] {
            let nodes = format!(
                "root = {{ {parent} children = {{ 'higher', 'work' }} }}, work = {{ operate = 'hum', weight = 0.1 }},
                higher = {{ enter_when = {{ later = {{ input = 'time_s', above = 0.15 }} }}, {higher} }}, check = {{ {A} }}, passes = {{}}"
            );
            let mut field = graph(&nodes).among([]);
            assert_eq!((field.wait(10).asked.len(), field.cancelled), (1, 0), "{parent} {higher}");
        }
    }
}

#[test]
fn a_node_that_is_not_interruptible_goes_through_its_steps() {
    for parent in [
        "",
        "type = 'scored',",
        "type = 'selector', memory = false,",
        "type = 'parallel', ends_on = 'success',",
    ] {
        let nodes = format!(
            "root = {{ {parent} children = {{ 'urgent', 'combo' }} }},
            urgent = {{ type = 'retry', children = 'alarm', {} }}, alarm = {{ raise = 'mark', {A} }},
            combo = {{ type = 'sequence', interruptible = false, weight = 0.5, children = {{ 'hum', 'one' }} }}",
            if parent.contains("parallel") { "" } else { A }
        );
        let mut field = graph(&nodes).among([]);
        assert_eq!(field.set([prop(HUNTER, "a", 1)]).obey(1).doing(), ["say"], "{parent}");
        field.obey(1).wait(1);
        assert!(field.cancelled == 0 && !field.marks.is_empty(), "{parent}");
    }
}

#[test]
fn only_the_rivals_that_it_names_interrupt_it() {
    let nodes = format!(
        "root = {{ children = {{ 'urgent', 'work' }} }}, urgent = {{ {A}, subgraph = 'one' }},
        work = {{ operate = 'hum', interruptible = false, interrupted_by = 'urgent' }}"
    );
    assert_eq!(graph(&nodes).among([]).set([prop(HUNTER, "a", 1)]).doing(), ["say"]);
}

#[test]
fn an_optional_nodes_failure_does_not_fail_its_parent() {
    for parent in ["sequence", "sequential", "parallel", "prioritized", "selector", "scored", "repeat"] {
        let times = if parent == "repeat" { "times = 1," } else { "" };
        for (optional, doing) in [(true, &["say"][..]), (false, &[])] {
            let nodes = format!(
                "root = {{ type = 'sequence', children = {{ 'parent', 'one' }} }},
                parent = {{ type = '{parent}', {times} children = 'extra' }}, extra = {{ task = 'fail', optional = {optional} }}"
            );
            assert_eq!(graph(&nodes).among([]).doing(), doing, "{parent}");
        }
    }
}

#[test]
fn each_stimulus_is_served_with_its_own_event() {
    let mind = graph(
        "root = { children = 'hum' }, look = { operate = 'move', args = { pos = { input = 'event.noise.pos' } } }",
    );
    let mut field =
        mind.plan("stimuli = { look = { event = 'noise', into = 'root', lasts_s = 0.5 } },").among([]);
    field.events([noise(1.0), noise(2.0)]).events([noise(3.0), noise(3.0)]).wait(20).obey(9);
    assert_eq!(field.all("pos"), [1.0, 2.0, 3.0].map(at));
}

#[test]
fn a_wait_has_the_event_that_came_with_the_end_of_the_step_before() {
    for parent in ["sequence", "looping"] {
        let nodes = format!(
            "root = {{ type = '{parent}', children = {{ 'cue', 'one' }} }}, cue = {{ wait_for = 'whistle' }}"
        );
        let whistle = || Event::new("whistle").target(HUNTER);
        let mut field = graph(&nodes).among([]);
        let done = Done::new(field.events([whistle()]).running[0].op, true);
        field.with(|frame| (frame.done, frame.events) = (vec![done], vec![whistle()])).obey(10);
        assert_eq!(field.all("line").len(), 2, "{parent}");
    }
}

#[test]
fn a_loops_own_conditions_are_asked_before_each_round() {
    for parent in ["type = 'repeat', times = 10", "type = 'repeat'", "type = 'looping'"] {
        let nodes = format!(
            "root = {{ children = {{ 'loop', 'tell' }} }}, tell = {{ raise = 'mark', args = {{ n = {{ input = 'params.n' }} }} }},
            loop = {{ {parent}, when = {{ more = {{ input = 'params.n', below = 3 }} }}, children = 'add' }},
            add = {{ set = 'n', args = {{ to = {{ input = 'params.n', plus = 1 }} }} }}"
        );
        let mut field = graph(&nodes).plan("params = { n = { type = 'number', value = 0 } },").among([]);
        assert_eq!(field.wait(5).marks[0], 3.into(), "{parent}");
    }
}

#[test]
fn a_sequence_whose_step_keeps_failing_is_left_alone_but_a_retry_has_all_its_tries() {
    let refuses = |operate: &Operate| Some(operate.name != "hum");
    let mut field = graph("root = { type = 'sequence', children = { 'one', 'hum' } }").among([]);
    assert_eq!(field.answer(30, refuses).all("line").len(), 8);
    let mut field = graph("root = { type = 'retry', times = 20, children = 'hum' }").among([]);
    assert_eq!(field.answer(100, refuses).asked.len(), 20);
}

#[test]
fn a_zone_has_a_height_unless_its_corners_are_level() {
    for (top, y, is_inside) in [(3.0, 1.0, true), (3.0, 20.0, false), (0.0, 20.0, true)] {
        let mut zone = Zone::new("gas");
        (zone.bounds, zone.subgraph) = (Some([[-5.0, 0.0, -5.0], [5.0, top, 5.0]]), Some("hum".into()));
        let mut field = graph("root = { type = 'zone' }").among([]);
        field.with(|frame| {
            (frame.zones, frame.set) = (Some(vec![zone]), vec![Entity::new(HUNTER).pos([0.0, y, 0.0])])
        });
        assert_eq!(!field.doing().is_empty(), is_inside);
    }
}

#[test]
fn a_sleeper_is_not_handed_a_lock() {
    let acts = "return { nap = { lasts_s = 99, sleeps = true } }";
    let nodes = "root = { children = { 'turn', 'nap' } }, nap = { act = 'nap', when = { b = { input = 'self.b', is = 1 } } },
        turn = { lock = 'one', operate = 'hum' }";
    let mind = graph(nodes).plan("locks = { one = { scope = 'global' } },").file("methods/m/acts.lua", acts);
    let mut field = mind.among([hunter(2).prop("b", 1), hunter(3)]);
    assert!(field.wait(3).obey(20).asked.len() > 6);
}

#[test]
fn a_rival_that_could_not_start_keeps_its_cooldown() {
    let nodes = "root = { children = { 'look', 'rest' } }, rest = { act = 'rest' },
        look = { when = { a = { input = 'self.a', is = 1 } }, cooldown_s = 9, operate = 'move',
          args = { pos = { input = 'event.noise.pos' } } }";
    let mut field = Mind::graph(nodes).among([]);
    assert_eq!(field.set([prop(HUNTER, "a", 1)]).wait(2).doing(), ["hum"]);
    assert_eq!(field.events([noise(4.0)]).moving("pos"), at(4.0));
}
