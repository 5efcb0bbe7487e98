//! The classic behaviour-tree nodes, and leaves that are planners of other kinds.

use super::story::*;
use super::*;

/// A root with these fields, over the leaves `one` and `two`.
fn under(root: &str) -> Story {
    let mut story = Story::new(&format!(
        "nodes = {{
          root = {{ {root} }}, one = {{ operate = 'bark' }}, two = {{ operate = 'purr' }},
          guard = {{ when = A }}, urgent = {{ operate = 'bark', when = A }},
        }}"
    ));
    story.afresh();
    story
}

#[test]
fn a_sequence_goes_on_until_a_child_fails() {
    let mut story = under("type = 'sequence', children = { 'one', 'two' }");
    assert!(story.succeed().succeed().told().starts_with("one success, +two, two success, root success"));
    assert_eq!(story.fail().told(), "one failure, root failure, +root, +one");
}

#[test]
fn a_selector_goes_on_until_a_child_succeeds() {
    let mut story = under("type = 'selector', children = { 'one', 'two' }");
    assert!(story.fail().fail().told().starts_with("one failure, +two, two failure, root failure"));
    assert_eq!(story.succeed().told(), "one success, root success, +root, +one");
}

#[test]
fn only_a_sequence_without_memory_asks_its_guard_again() {
    for (memory, leaf) in [(true, "one"), (false, "-")] {
        let mut story =
            under(&format!("type = 'sequence', memory = {memory}, children = {{ 'guard', 'one' }}"));
        assert_eq!(story.put("a", 1).put("b", 1).wait(2).scene.started.len(), 1);
        assert_eq!(story.put("a", 0).leaf(), leaf);
    }
}

#[test]
fn only_a_selector_without_memory_goes_back_to_an_earlier_child() {
    for (memory, told) in [(true, ""), (false, "two interrupted, +urgent")] {
        let mut story =
            under(&format!("type = 'selector', memory = {memory}, children = {{ 'urgent', 'two' }}"));
        assert_eq!(story.put("a", 1).told(), told);
    }
}

#[test]
fn a_parallel_node_succeeds_when_all_its_children_have() {
    let mut story = under("type = 'parallel', children = { 'one', 'two' }");
    assert_eq!(story.reply().start.len(), 2);
    assert_eq!(story.finish_op(1, true).wait(2).told(), "one success");
    assert_eq!(story.finish_op(2, true).told(), "two success, root success, +root, +one, +two");
    assert_eq!(story.reply().start.len(), 2);
}

#[test]
fn each_branch_of_a_parallel_node_goes_at_its_own_pace() {
    let mut story = Story::new(
        "nodes = {
          root = { type = 'parallel', children = { 'left', 'right' } },
          left = { type = 'sequence', children = { 'step', 'one' } },
          right = { type = 'sequence', children = { 'step', 'two' } },
          step = { operate = 'purr' }, one = { operate = 'bark' }, two = { operate = 'bark' },
        }",
    );
    assert_eq!(story.finish_op(2, true).running(), "root left step right two");
    assert_eq!(story.finish_op(1, true).running(), "root left one right two");
    assert_eq!(story.finish_op(4, true).wait(1).running(), "root right two");
    assert!(story.afresh().finish_op(3, true).told().starts_with("two success, right success, root success"));
}

#[test]
fn a_parallel_node_that_ends_interrupts_the_rest() {
    for (ends_on, ok, outcome) in
        [("failure", false, "failure"), ("success", true, "success"), ("first", true, "success")]
    {
        let mut story =
            under(&format!("type = 'parallel', ends_on = '{ends_on}', children = {{ 'one', 'two' }}"));
        let told = story.finish_op(2, ok).told();
        assert!(told.starts_with(&format!("two {outcome}, one interrupted, root {outcome}")), "{told}");
        assert_eq!(story.reply().cancel, [1]);
    }
}

#[test]
fn invert_swaps_success_and_failure() {
    let mut story = under("type = 'invert', children = 'one'");
    assert!(story.succeed().told().starts_with("one success, root failure"));
    assert!(story.fail().told().starts_with("one failure, root success"));
}

#[test]
fn repeat_runs_its_child_so_many_times() {
    let mut story = under("type = 'repeat', times = 2, children = 'one'");
    assert!(story.succeed().succeed().told().starts_with("one success, +one, one success, root success"));
    assert!(story.fail().told().starts_with("one failure, root failure"));
}

#[test]
fn retry_gives_its_child_so_many_chances() {
    let mut story = under("type = 'retry', times = 2, children = 'one'");
    assert!(story.fail().fail().told().starts_with("one failure, +one, one failure, root failure"));
    assert!(story.fail().succeed().told().starts_with("one failure, +one, one success, root success"));
}

#[test]
fn a_wait_succeeds_after_its_time() {
    let mut story = under("wait_s = 0.3");
    assert_eq!(story.wait(2).told(), "");
    assert_eq!(story.wait(1).told(), "root success, +root");
}

#[test]
fn a_time_out_fails_and_cancels_what_is_under_it() {
    let mut story = under("type = 'timeout', timeout_s = 0.3, children = 'one'");
    assert_eq!(story.wait(2).told(), "");
    assert!(story.wait(1).told().starts_with("one interrupted, root failure"));
    assert_eq!(story.reply().cancel, [1]);
}

#[test]
fn a_cooldown_keeps_its_child_from_starting_again() {
    let mut story = under("type = 'cooldown', cooldown_s = 0.5, children = 'one'");
    assert_eq!((story.succeed().leaf(), story.passed_over("root")), ("-", "cooldown".into()));
    assert_eq!([story.wait(4).leaf(), story.wait(1).leaf()], ["-", "one"]);
}

/// A guest planner named `guest`, under a leaf that interrupts it while `A` holds.
fn hosting(guest: &str, files: &[(&str, &str)]) -> Project {
    let plan = format!(
        "params = {{ mood = {{ type = 'number', value = 1 }} }}, {guest}, nodes = {{
          root = {{ children = {{ 'flee', 'usual' }} }},
          flee = {{ operate = 'bark', when = A }}, usual = {{ planner = 'guest' }},
        }}"
    );
    try_graph(&plan, files).unwrap()
}

const CHORES: [(&str, &str); 2] = [
    (
        "methods/g/acts.lua",
        "return { idle = { after = 'hold' }, walk = { operates = 'purr' }, attack = { operates = 'bark' },
          ['return'] = { operates = 'purr' } }",
    ),
    ("methods/g/operates.lua", "return { purr = {}, bark = {} }"),
];

#[test]
fn a_leaf_may_be_a_utility_planner() {
    let guest = "utility = { guest = { plans = {
      stroll = { weight = 0.5, expect = { { act = 'walk' }, { act = 'idle' } } },
      brawl = { consider = { anger = { input = 'self.b' } }, expect = { { act = 'attack' } } },
    } } }";
    let mut story = Story::with(&hosting(guest, &CHORES), [soldier(AGENT)]);
    assert_eq!(story.scene.doing(), "stroll/walk");
    assert_eq!(story.succeed().scene.doing(), "stroll/idle");
    assert_eq!(story.put("b", 1).scene.doing(), "brawl/attack");
    assert_eq!((story.put("a", 1).leaf(), story.reply().cancel.len()), ("flee", 1));
    assert_eq!(story.put("a", 0).scene.doing(), "brawl/attack");
}

#[test]
fn a_planner_at_a_leaf_reads_the_graphs_parameters() {
    let guest = "utility = { guest = { plans = {
      stroll = { weight = 0.5, expect = { { act = 'walk' } } },
      brawl = { consider = { anger = { input = 'params.mood' } }, expect = { { act = 'attack' } } },
    } } }";
    assert_eq!(Story::with(&hosting(guest, &CHORES), [soldier(AGENT)]).leaf(), "brawl");
}

#[test]
fn a_leaf_may_be_an_aggro_planner() {
    let project = hosting("aggro = { guest = { player = 'foe', hit = 'alarm' } }", &CHORES);
    let mut story = Story::with(&project, [soldier(AGENT), foe(9, 3.0)]);
    assert!(story.wait(1).scene.doing().ends_with("/walk"), "{}", story.scene.doing());
    assert!(story.set([foe(9, 1.0)]).wait(1).scene.doing().ends_with("/attack"), "{}", story.scene.doing());
    assert_eq!((story.target(), story.put("a", 1).leaf()), (Some(9), "flee"));
}

#[test]
fn a_leaf_may_be_a_rules_planner() {
    let game = GAME
        .replace("bark = \"\"", "animate = { args = { id = 'value' } }, bark = \"\"")
        .replace("hp = ", "monster = 'value', max_hp = 'number', hp = ");
    let table = "unit,monster,name,note,label,active,conditions,actions,interval,priority,chance\n\
        1,1,Monster,Stand about,,,{out_of_combat},\"{animate,0,7}\",500,,\n";
    let files = [
        ("games/g.lua", game.as_str()),
        ("methods/g/rules.csv", table),
        ("methods/g/acts.lua", "return { animate = { operates = 'animate' } }"),
        ("methods/g/operates.lua", "return { animate = { planned_args = true } }"),
    ];
    let project = hosting("rules = { guest = { table = 'rules.csv', hit = 'alarm' } }", &files);
    let mut story = Story::with(&project, [soldier(AGENT).prop("monster", 1)]);
    assert_eq!(story.wait(6).asked_by(AGENT, "id"), 7.into());
    let asked = story.scene.started.len();
    assert_eq!((story.put("a", 1).leaf(), story.reply().cancel.len()), ("flee", asked));
    assert_eq!(story.wait(12).scene.started.len(), asked + 1);
    assert_eq!(story.put("a", 0).wait(6).asked_by(AGENT, "id"), 7.into());
}
