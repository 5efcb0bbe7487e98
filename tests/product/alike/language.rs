//! Inputs and conditions, and what `check` says of them.

use hotwit::Edit;

use super::*;

/// Whether a plan and a node with these conditions on a player take it. They must agree.
fn holds(conditions: &str, own: Entity, other: Entity) -> bool {
    let [plan, node] = [Utility, Graph].map(|kind| {
        let mut field = Mind::of(kind, &Mind::hunting(kind, conditions)).among([]);
        field.set([own.clone(), other.clone()]).doing() == ["move"]
    });
    assert_eq!(plan, node, "{conditions}");
    plan
}

#[test]
fn an_input_is_compared_with_another_in_a_plan_a_node_and_a_row() {
    let own = || prop(HUNTER, "hp", 40).prop("a", 2);
    let other =
        || player(2, 0.0).pos([3.0, 0.0, 3.0]).prop("a", 1).prop("buffs", Value::List(vec![1.into()]));
    for (condition, cell, expected) in [
        ("'self.hp', below = { input = 'self.max_hp', times = 0.5 }", "self.hp,<,self.max_hp,0.5", true),
        (
            "'self.hp', below = { input = 'self.max_hp', times = 0.5, plus = -10 }",
            "self.hp,<,self.max_hp,0.5,-10",
            false,
        ),
        ("'target.a', is = { input = 'self.id' }", "target.a,=,self.id", true),
        ("'target.id', is = { input = 'self.a' }", "target.id,==,self.a", true),
        ("'target', is_not = { input = 'target.id' }", "target,!=,target.id", false),
        ("'target.buffs', has = { input = 'self.id' }", "target.buffs,has,self.id", true),
        ("'target.angle_deg', above = 44.9", "target.angle_deg,>,44.9", true),
        ("'target.angle_deg', at_least = 45.1", "target.angle_deg,>=,45.1", false),
        // What is not known fails every test but `is_not`, on either side.
        ("'self.b', is = { input = 'target.b' }", "self.b,=,target.b", false),
        ("'self.hp', above = { input = 'self.b' }", "self.hp,>,self.b", false),
        ("'self.b', is_not = { input = 'target.b' }", "self.b,<>,target.b", true),
    ] {
        assert_eq!(
            holds(&format!("it = {{ input = {condition} }}"), own(), other()),
            expected,
            "{condition}"
        );
        let mut field =
            Mind::of(Rules, &rows(&[&format!("{{in_combat}}&{{input,{cell}}}; {{move,0,1}}")])).among([]);
        assert_eq!(field.set([own(), other()]).doing() == ["move"], expected, "{cell}");
    }
}

#[test]
fn groups_nest() {
    let [a, b] = ["a", "b"].map(|name| format!("{name} = {{ input = 'self.{name}', is = 1 }}"));
    let either_alone = format!(
        "it = {{ any = {{ first = {{ all = {{ {a}, rest = {{ none = {{ {b} }} }} }} }}, second = {{ input = 'self.b', is = 1, none = {{ {a} }} }} }} }}"
    );
    for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        assert_eq!(holds(&either_alone, prop(HUNTER, "a", a).prop("b", b), player(2, 5.0)), a != b);
    }
}

#[test]
fn every_number_in_a_group_has_a_path_and_the_trace_names_the_part_that_failed() {
    let when =
        "calm = { none = { hurt = { input = 'self.hp', below = { input = 'self.max_hp', times = 0.5 } } } }";
    let mut field = Mind::graph(&format!("root = {{ operate = 'hum', when = {{ {when} }} }}")).among([]);
    assert_eq!(field.doing(), ["hum"]);
    let values = [("plan.nodes.root.when.calm.none.hurt.below.times".into(), 2.into())].into();
    field.scene.host.edit(&Edit::Set { of: hotwit::Whom::Agent(HUNTER), values }).unwrap();
    assert!(field.wait(1).doing().is_empty());
    assert_eq!(field.scene.cat().candidates[0]["detail"], "calm.none.hurt".into());
}

#[test]
fn an_events_place_source_and_data_are_inputs() {
    let loud = "loud = { input = 'event.noise.data.loudness', above = 5 }";
    let args = "pos = { input = 'event.noise.pos' }, target = { input = 'event.noise.source' }";
    for (kind, plan) in [
        (
            Utility,
            format!("plans = {{ look = {{ when = {{ {loud} }}, expect = {{ {{ act = 'move' }} }} }} }},"),
        ),
        (Graph, format!("nodes = {{ root = {{ when = {{ {loud} }}, act = 'move' }} }},")),
        (Rules, rows(&["{event,noise}&{input,event.noise.data.loudness,>,5}; {move,0,1}"])),
    ] {
        let mut field = Mind::of(kind, &plan).args(args).observe("").among([player(2, -20.0)]);
        field
            .events([noise(3.0).source(2).with("loudness", 2)])
            .events([noise(4.0).source(2).with("loudness", "very")]);
        field.events([noise(10.0).source(2).with("loudness", 9)]);
        assert_eq!((field.all("pos"), field.all("target")), (vec![at(10.0)], vec![2.into()]), "{kind:?}");
    }
}

#[test]
fn an_input_of_ones_own_takes_arguments() {
    let inputs = "return { ['self.sum'] = { type = 'number', params = { x = { type = 'number' }, y = { type = 'number', default = 1 } },
        read = function(_, _, _, _, args) return args.x + args.y end } }";
    let mind = |args: &str| {
        Mind::graph(&format!(
            "root = {{ operate = 'hum', when = {{ it = {{ input = 'self.sum', {args} is = 3 }} }} }}"
        ))
        .file("scripts/add/inputs.lua", inputs)
    };
    let mut field = mind("args = { x = { input = 'self.a' } },").among([]);
    assert!(field.doing().is_empty());
    assert_eq!(field.set([prop(HUNTER, "a", 2)]).doing(), ["hum"]);
    assert!(mind("").refusal().contains("self.sum needs the argument `x`"));
}

#[test]
fn a_projects_own_names_outlast_a_later_stock_that_has_them_too() {
    let inputs = "return { ['self.id'] = { type = 'number', read = function() return 777 end } }";
    let fields = "return { Node = { optional = require('fields.declare').text({ optional = true }) } }";
    let conditions = "return { event = { id = 24, says = 'always', holds = function() return true end } }";
    let own = |mind: Mind| {
        let mind = mind.file("scripts/add/inputs.lua", inputs).file("scripts/add/fields.lua", fields);
        mind.file("scripts/add/rules/conditions.lua", conditions).among([])
    };
    let node =
        "root = { operate = 'hum', optional = 'mine', when = { it = { input = 'self.id', is = 777 } } }";
    assert_eq!(own(Mind::graph(node)).doing(), ["hum"]);
    assert_eq!(own(Mind::of(Rules, &rows(&["{event}&{24}; {say,0,1}"]))).doing(), ["say"]);
}

#[test]
fn mistakes_in_conditions_are_refused_with_their_cause() {
    for (condition, says) in [
        (
            "input = 'self.hp', below = { input = 'self.state' }",
            "`self.hp` is a number, but `self.state` is text",
        ),
        ("input = 'self.hp', below = { input = 'self.max_hpp' }", "did you mean `self.max_hp`"),
        ("input = 'self.hp', below = 'self.max_hp'", "or { input = ... }"),
        ("input = 'self.state', is = { input = 'self.state', times = 2 }", "`times` needs a number"),
        ("any = {}", "it.any has no conditions in it"),
        ("any = { deep = { none = { er = { below = 1 } } } }", "it.any.deep.none.er.input is missing"),
        ("input = 'event.noise.loudness', above = 1", "event.NAME.data.KEY"),
        ("input = 'row.holds', is = true", "unknown input `row.holds`"),
    ] {
        let refusal = Mind::graph(&format!("root = {{ when = {{ it = {{ {condition} }} }} }}")).refusal();
        assert!(refusal.contains("methods/m/plan.lua:2: ") && refusal.contains(says), "{refusal}");
    }
}

#[test]
fn check_warns_of_what_cannot_work() {
    let near = "when = { near = { input = 'target.distance_m', below = 5 } }";
    for (mind, says) in [
        (
            Mind::graph(&format!("root = {{ {near} }}")),
            "plan.lua:2: there is no target for `target.distance_m`",
        ),
        (Mind::graph("root = { act = 'move' }"), "operates.lua:1: there is no target for `target`"),
        (Mind::of(Utility, "plans = { p = { expect = { { act = 'move' } } } }"), "no target for `target`"),
        (
            Mind::of(Aggro, &Mind::hunting(Aggro, "").replace("idle = 'rest'", "idle = 'move'")),
            "plan.acts.idle runs",
        ),
        (Mind::graph("root = { task = 'become', args = { mind = 'catt' } }"), "did you mean `cat`"),
        (
            Mind::graph("root = { when = { it = { input = 'self.state', is = 'self.state' } } }"),
            "is taken as text",
        ),
    ] {
        assert!(matches!(&mind.warnings()[..], [it] if it.contains(says)), "{says}: {:?}", mind.warnings());
    }
    let shared = format!(
        "root = {{ children = {{ 'hunt', 'it' }} }}, hunt = {{ about = 'player', children = 'it' }}, it = {{ {near} }}"
    );
    for mind in KINDS.map(Mind::hunter).into_iter().chain([Mind::graph(&shared)]) {
        assert_eq!(mind.warnings(), [""; 0]);
    }
}
