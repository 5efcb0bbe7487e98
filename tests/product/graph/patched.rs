//! What a graph keeps goes by name, so it outlasts an edit.

use super::story::*;
use super::*;

fn patrol(node_type: &str, steps: &str) -> Project {
    let children: String = steps.split(' ').map(|name| format!("'{name}', ")).collect();
    let leaves = ["a", "b", "c", "x"].map(|name| format!("{name} = {{ operate = 'bark' }},")).concat();
    graph(&format!(
        "nodes = {{ root = {{ children = {{ 'hurt', 'route' }} }}, hurt = {{ when = A, wait_s = 99 }},
           route = {{ type = '{node_type}', resume = true, children = {{ {children} }} }}, {leaves} }}"
    ))
}

#[test]
fn a_list_resumes_at_its_step_wherever_that_has_moved() {
    for node_type in ["sequence", "sequential", "looping"] {
        for (patched, expected) in
            [("x a b c", "b"), ("b c", "b"), ("x a c", "c"), ("a x c", "x"), ("c x b a", "b")]
        {
            let mut story = Story::with(&patrol(node_type, "a b c"), [soldier(AGENT)]);
            assert_eq!([story.succeed().leaf(), story.put("a", 1).leaf()], ["b", "hurt"]);
            assert_eq!(
                story.reload(&patrol(node_type, patched)).put("a", 0).leaf(),
                expected,
                "{node_type} {patched}"
            );
        }
    }
}

#[test]
fn a_step_that_is_listed_twice_is_told_from_its_twin() {
    let mut story = Story::with(&patrol("sequence", "a b a c"), [soldier(AGENT)]);
    story.succeed().succeed().reload(&patrol("sequence", "x a b a c"));
    assert_eq!([story.wait(1).leaf(), story.succeed().leaf()], ["a", "c"]);
}

#[test]
fn a_goal_keeps_what_its_steps_have_given_when_a_fact_is_added() {
    let errand = |facts: &str| {
        graph(&format!(
            "facts = {{ {facts} has_key = {{}}, open = {{}}, through = {{}} }}, nodes = {{
               root = {{ goal = {{ through = true }}, children = {{ 'fetch', 'unlock', 'enter' }} }},
               fetch = {{ operate = 'bark', gives = {{ has_key = true }} }},
               unlock = {{ operate = 'bark', needs = {{ has_key = true }}, gives = {{ open = true }} }},
               enter = {{ operate = 'bark', needs = {{ open = true, has_key = true }}, gives = {{ through = true }} }} }}"
        ))
    };
    let mut story = Story::with(&errand(""), [soldier(AGENT)]);
    assert_eq!(story.succeed().leaf(), "unlock");
    assert_eq!(story.reload(&errand("armed = {},")).succeed().leaf(), "enter");
}

#[test]
fn a_node_that_vanishes_for_one_revision_keeps_its_place_and_its_cooldown() {
    let without = graph("nodes = { root = { children = { 'idle' } }, idle = { operate = 'purr' } }");
    let mut story = Story::with(&patrol("sequence", "a b c"), [soldier(AGENT)]);
    assert_eq!(story.succeed().reload(&without).wait(1).leaf(), "idle");
    assert_eq!(story.reload(&patrol("sequence", "a b c")).wait(1).leaf(), "b");

    let summoner = graph(
        "nodes = { root = { children = { 'summon', 'idle' } }, idle = { operate = 'purr' },
           summon = { operate = 'bark', cooldown_s = 60 } }",
    );
    let mut story = Story::with(&summoner, [soldier(AGENT)]);
    assert_eq!(
        [story.leaf(), story.reload(&without).wait(1).reload(&summoner).wait(3).leaf()],
        ["summon", "idle"]
    );
}

#[test]
fn a_graph_takes_the_plan_over_from_another_kind() {
    let utility = "return { kind = 'utility', plans = { nap = { expect = { { act = 'nap' } } } } }";
    let files = [(GRAPH, utility), ("methods/g/acts.lua", "return { nap = { lasts_s = 99 } }")];
    let mut story = Story::with(&try_project("", &files).unwrap(), [soldier(AGENT)]);
    assert_eq!([story.wait(3).leaf(), story.reload(&patrol("sequence", "a b")).wait(1).leaf()], ["nap", "a"]);
}
