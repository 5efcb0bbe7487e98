//! How a parent chooses among its children.

use super::story::*;
use super::*;

#[test]
fn a_higher_child_interrupts_a_lower() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'high', 'low' } },
          high = { operate = 'bark', when = A },
          low = { operate = 'work', args = { job = 1 } },
        }",
    );
    assert_eq!((story.told(), story.passed_over("high")), ("+root, +low".into(), "condition".into()));
    assert_eq!(story.put("a", 1).told(), "low interrupted, +high");
    assert_eq!((story.reply().cancel.len(), story.scene.doing()), (1, "high/do_bark".into()));
    assert_eq!(story.put("a", 0).told(), "high interrupted, +low");
}

#[test]
fn a_lower_child_waits_until_the_higher_has_failed() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'high', 'low' } },
          high = { operate = 'bark', cooldown_s = 5 }, low = { operate = 'purr', when = A },
        }",
    );
    assert_eq!(story.put("a", 1).leaf(), "high");
    assert_eq!(story.afresh().fail().told(), "high failure, +low");
}

#[test]
fn a_higher_branch_with_nothing_to_do_does_not_disturb_a_lower() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'fight', 'idle' } },
          fight = { children = { 'shoot' } }, shoot = { operate = 'bark', when = A }, idle = { operate = 'purr' },
        }",
    );
    assert_eq!(story.afresh().put("b", 1).wait(3).told(), "");
    assert_eq!(story.put("a", 1).running(), "root fight shoot");
}

#[test]
fn a_higher_sequence_that_fails_on_its_second_condition_does_not_disturb_a_lower() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'attack', 'idle' } },
          attack = { type = 'sequence', children = { 'armed', 'near', 'shoot' } },
          armed = { when = A }, near = { when = B }, shoot = { operate = 'bark' }, idle = { operate = 'purr' },
        }",
    );
    assert_eq!(story.afresh().put("a", 1).wait(3).told(), "");
    assert_eq!(story.put("b", 1).leaf(), "shoot");
}

#[test]
fn a_higher_sequence_that_fails_on_an_inverted_condition_does_not_disturb_a_lower() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'attack', 'idle' } }, idle = { operate = 'purr' },
          attack = { type = 'sequence', children = { 'near', 'unhurt', 'shoot' } }, shoot = { operate = 'bark' },
          near = { when = A }, unhurt = { type = 'invert', children = 'hurt' }, hurt = { when = B },
        }",
    );
    assert_eq!(story.afresh().put("b", 1).put("a", 1).wait(3).told(), "");
    assert_eq!(story.put("b", 0).leaf(), "shoot");
}

#[test]
fn a_higher_act_that_does_not_apply_does_not_disturb_a_lower() {
    let acts = "return { kneel = { after = 'hold', when = { low = { input = 'self.a', above = 0 } } } }";
    let plan = "nodes = { root = { children = { 'kneel', 'idle' } }, kneel = { act = 'kneel' },
      idle = { operate = 'purr' } }";
    let mut story = Story::with(&try_graph(plan, &[("methods/g/acts.lua", acts)]).unwrap(), [soldier(AGENT)]);
    assert_eq!(story.afresh().wait(3).told(), "");
    assert_eq!(story.put("a", 1).leaf(), "kneel");
}

#[test]
fn one_behaviour_hangs_in_two_places() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'fight', 'roam' } },
          fight = { when = A, children = { 'move' } }, roam = { children = { 'move' } }, move = { operate = 'bark' },
        }",
    );
    assert_eq!(story.running(), "root roam move");
    assert_eq!(story.afresh().put("a", 1).told(), "move interrupted, roam interrupted, +fight, +move");
}

#[test]
fn a_condition_for_entering_is_not_asked_again() {
    let mut story = Story::new(
        "nodes = {
          root = { children = { 'leap', 'idle' } },
          leap = { operate = 'bark', enter_when = A }, idle = { operate = 'purr' },
        }",
    );
    assert_eq!(story.put("a", 1).put("a", 0).leaf(), "leap");
    assert_eq!(story.succeed().leaf(), "idle");
}

const THREE: &str =
    "one = { operate = 'bark' }, two = { operate = 'bark', when = A }, three = { operate = 'bark' }";

fn three_under(parent: &str) -> Story {
    Story::new(&format!(
        "nodes = {{ root = {{ {parent}, children = {{ 'one', 'two', 'three' }} }}, {THREE} }}"
    ))
}

#[test]
fn a_sequential_parent_skips_a_child_that_is_not_relevant() {
    let mut story = three_under("type = 'sequential'");
    assert_eq!(story.afresh().succeed().told(), "one success, +three");
    assert_eq!(story.put("a", 1).told(), "");
    assert_eq!(story.succeed().told(), "three success, root success, +root, +one");
    assert_eq!(story.succeed().fail().told(), "one success, +two, two failure, root failure, +root, +one");
}

#[test]
fn a_looping_parent_goes_round_until_a_child_fails() {
    let mut story = three_under("type = 'looping'");
    assert_eq!(story.afresh().succeed().succeed().told(), "one success, +three, three success, +one");
    assert!(story.fail().told().starts_with("one failure, root failure"));
}

#[test]
fn a_one_off_parent_never_repeats_a_choice() {
    let mut story = three_under("type = 'one_off'");
    assert_eq!([story.leaf(), story.succeed().leaf(), story.succeed().wait(2).leaf()], ["one", "three", "-"]);
    assert_eq!([story.put("a", 1).leaf(), story.succeed().wait(2).leaf()], ["two", "-"]);
}

#[test]
fn a_probabilistic_parent_chooses_by_weight_and_keeps_to_its_choice() {
    let mut story = Story::new(
        "nodes = {
          root = { type = 'probabilistic', children = { 'often', 'seldom', 'never', 'barred' } },
          often = { operate = 'bark', weight = 3 }, seldom = { operate = 'bark' },
          never = { operate = 'bark', weight = 0 }, barred = { operate = 'bark', weight = 100, when = A },
        }",
    );
    assert_eq!(story.afresh().put("b", 1).wait(10).told(), "");
    let chosen: Vec<_> = (0..400).map(|_| story.succeed().leaf()).collect();
    let count = |name| chosen.iter().filter(|it| **it == name).count();
    assert!((270..330).contains(&count("often")), "{}", count("often"));
    assert_eq!(count("often") + count("seldom"), 400);
}

#[test]
fn a_scored_parent_keeps_the_incumbent_until_a_rival_beats_its_bonus() {
    let mut story = Story::new(
        "nodes = {
          root = { type = 'scored', bonus = 0.2, children = { 'eat', 'rest' } },
          eat = { operate = 'bark', consider = { hunger = { input = 'self.a' } } },
          rest = { operate = 'purr', weight = 0.5 },
        }",
    );
    let chosen = [0.65, 0.75, 0.35, 0.25].map(|hunger| story.put("a", hunger).leaf());
    assert_eq!(chosen, ["rest", "eat", "eat", "rest"]);
}

#[test]
fn a_scored_parent_looks_only_as_deep_as_it_is_told() {
    let chosen = [0, 1, 2].map(|depth| {
        let plan = "nodes = {
          root = { type = 'scored', look_depth = DEPTH, children = { 'fight', 'rest' } },
          fight = { weight = 0.9, children = { 'melee' } }, melee = { children = { 'punch' } },
          punch = { operate = 'bark', weight = 0.1 }, rest = { operate = 'purr', weight = 0.5 },
        }";
        Story::new(&plan.replace("DEPTH", &depth.to_string())).leaf()
    });
    assert_eq!(chosen, ["punch", "punch", "rest"]);
}

#[test]
fn looking_ahead_does_not_ask_a_running_leaf_whether_it_could_start() {
    let mut story = Story::new(
        "nodes = {
          root = { type = 'scored', look_depth = 1, children = { 'fight', 'rest' } }, fight = { children = 'leap' },
          leap = { operate = 'bark', enter_when = A }, rest = { operate = 'purr', weight = 0.5 },
        }",
    );
    assert_eq!([story.put("a", 1).put("a", 0).leaf(), story.succeed().leaf()], ["leap", "rest"]);
}

#[test]
fn looking_ahead_into_a_subgraph_uses_its_arguments() {
    let story = Story::new(
        "params = { zeal = { type = 'number', value = 0 } }, nodes = {
          root = { type = 'scored', look_depth = 1, children = { 'keen', 'rest' } },
          keen = { subgraph = 'toil', args = { zeal = 0.9 } }, rest = { operate = 'purr', weight = 0.5 },
          toil = { operate = 'bark', consider = { zeal = { input = 'params.zeal' } } },
        }",
    );
    assert_eq!(story.leaf(), "toil");
}

#[test]
fn the_shipped_chooser_takes_the_child_that_has_waited_longest() {
    let mut story = three_under("type = 'custom', chooser = 'least_recent'");
    assert_eq!(
        [story.wait(2).leaf(), story.succeed().leaf(), story.succeed().leaf()],
        ["one", "three", "one"]
    );
    assert_eq!(story.put("a", 1).succeed().leaf(), "two");
}

#[test]
fn a_studio_adds_a_chooser_of_its_own() {
    let project = graph_extended(
        "choosers",
        "choosers.last = { choose = function(_, candidates) return candidates[#candidates] end }",
        &format!(
            "nodes = {{ root = {{ type = 'custom', chooser = 'last', children = {{ 'one', 'two' }} }}, {THREE} }}"
        ),
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    assert_eq!(story.afresh().put("a", 1).told(), "one interrupted, +two");
}

#[test]
fn a_named_condition_takes_its_declared_parameters() {
    let project = graph_extended(
        "tests",
        "tests.multiple = {
          params = { of = { type = 'number', default = 2 } },
          holds = function(agent, p) return agent.self.a % p.of == 0 end,
        }",
        "nodes = {
          root = { children = { 'third', 'even', 'odd' } }, odd = { operate = 'purr' },
          third = { operate = 'bark', tests = { multiple = { of = 3 } } },
          even = { operate = 'bark', tests = { multiple = {} } },
        }",
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    assert_eq!([1, 2, 3].map(|a| story.put("a", a).leaf()), ["odd", "even", "third"]);
}

#[test]
fn tags_lock_a_whole_branch_before_any_condition_is_read() {
    let project = graph_extended(
        "tests",
        "tests.driving = { holds = function(agent) return assert(table.find(agent.self.tags, 'driver')) end }",
        "tags = { driver = {}, alert = { when = A } },
        nodes = {
          root = { children = { 'drive', 'doze', 'watch' } },
          drive = { tags = 'driver', tests = { driving = {} }, children = { 'steer' } }, steer = { operate = 'bark' },
          doze = { operate = 'purr', unless_tags = { 'alert', 'driver' } }, watch = { operate = 'bark' },
        }",
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    assert_eq!((story.leaf(), story.passed_over("drive")), ("doze", "tag".into()));
    assert_eq!(story.put("a", 1).leaf(), "watch");
    assert_eq!(story.put("tags", list(&["driver"])).leaf(), "steer");
    assert_eq!(story.put("tags", list(&[])).leaf(), "watch");
}

const BREAK_IN: &str = "facts = { has_key = {}, open = {}, inside = { when = C } },
nodes = {
  root = { children = { 'get_in', 'idle' } }, idle = { operate = 'purr' },
  get_in = { goal = { inside = true }, depth = 3, children = { 'smash', 'enter', 'unlock', 'fetch_key' } },
  fetch_key = { operate = 'bark', gives = { has_key = true } },
  unlock = { operate = 'bark', needs = { has_key = true }, gives = { open = true } },
  smash = { operate = 'bark', gives = { open = true }, cost = 5 },
  enter = { operate = 'bark', needs = { open = true }, gives = { inside = true } },
}";

#[test]
fn a_goal_runs_the_cheapest_chain_and_rests_once_it_is_met() {
    let mut story = Story::new(BREAK_IN);
    assert_eq!(
        [story.leaf(), story.succeed().leaf(), story.succeed().leaf()],
        ["fetch_key", "unlock", "enter"]
    );
    let told = story.put("c", 1).afresh().succeed().told();
    assert_eq!(told, "enter success, get_in success, root success, +root, +idle");
    assert_eq!(story.passed_over("get_in"), "achieved");
}

#[test]
fn a_goal_replans_when_a_step_fails() {
    let mut story = Story::new(BREAK_IN);
    assert_eq!(story.succeed().afresh().fail().told(), "unlock failure, +smash");
    assert!(story.fail().told().starts_with("smash failure, get_in failure"));
}

#[test]
fn a_goal_searches_only_to_its_depth() {
    let chosen =
        ["depth = 2", "depth = 1"].map(|depth| Story::new(&BREAK_IN.replace("depth = 3", depth)).leaf());
    assert_eq!(chosen, ["smash", "idle"]);
}

#[test]
fn a_goal_does_without_a_step_that_is_not_relevant() {
    assert_eq!(Story::new(&BREAK_IN.replace("fetch_key = {", "fetch_key = { when = A,")).leaf(), "smash");
}

const LOCKED: &str = "locks = { voice = {} }, nodes = {
  root = { type = 'parallel', ends_on = 'failure', children = { 'sing', 'then_shout' } },
  sing = { operate = 'purr', lock = 'voice' },
  then_shout = { type = 'selector', children = { 'shout', 'wave' } },
  shout = { operate = 'bark', lock = 'voice', if_locked = 'HOW' }, wave = { operate = 'work', args = { job = 1 } },
}";

#[test]
fn a_node_that_meets_a_held_lock_fails_or_succeeds_as_set() {
    assert_eq!(Story::new(&LOCKED.replace("HOW", "fail")).running(), "root sing then_shout wave");
    assert_eq!(Story::new(&LOCKED.replace("HOW", "succeed")).running(), "root sing");
}

#[test]
fn a_node_that_waits_for_a_lock_starts_when_it_is_released() {
    let mut story = Story::new(&LOCKED.replace("HOW", "wait"));
    assert_eq!(story.wait(3).scene.started.len(), 1);
    assert_eq!(story.succeed().reply().start[0].name, "bark");
}

#[test]
fn a_branch_takes_the_lock_of_the_one_that_it_interrupts() {
    let mut story = Story::new(
        "locks = { voice = {} }, nodes = {
          root = { children = { 'shout', 'sing' } },
          shout = { operate = 'bark', lock = 'voice', when = A }, sing = { operate = 'purr', lock = 'voice' },
        }",
    );
    assert_eq!(story.put("a", 1).leaf(), "shout");
}

#[test]
fn a_shared_lock_lets_one_agent_in_at_a_time_and_is_freed_by_death() {
    let project = graph(
        "locks = { door = { scope = 'global' } }, nodes = {
          root = { children = { 'pass', 'queue' } },
          pass = { operate = 'bark', lock = 'door' }, queue = { operate = 'purr' },
        }",
    );
    let mut story = Story::with(&project, [soldier(1), soldier(2)]);
    assert_eq!([story.wait(2).leaf_of(1), story.leaf_of(2)], ["pass", "queue"]);
    assert_eq!(story.put("hp", 0).wait(2).leaf_of(2), "pass");
}
