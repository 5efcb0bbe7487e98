//! A graph that is wrong is refused at load, with its file and line.

use super::story::*;
use super::*;

/// `nodes` begins on line 3. Its one problem is on this line, and has these words.
#[track_caller]
fn refused(nodes: &str, line: u32, words: &[&str]) {
    let plan = format!("params = {{ pace = {{ type = 'number' }} }}, nodes = {{\n{nodes} }}");
    refused_plan(&plan, line, words);
}

#[track_caller]
fn refused_plan(plan: &str, line: u32, words: &[&str]) {
    let problems = try_project(plan, &[]).expect_err("it loaded").into_problems();
    let [problem] = &problems[..] else { panic!("{problems:#?}") };
    assert_eq!((problem.file.as_deref(), problem.line), (Some(GRAPH), Some(line)), "{problem}");
    assert!(words.iter().all(|word| problem.message.contains(word)), "{problem}");
}

#[test]
fn a_cycle_is_named() {
    refused(
        "root = { children = 'fight' },
        fight = { children = 'chase' },
        chase = { children = 'fight' },",
        4,
        &["cycle: chase > fight > chase"],
    );
}

#[test]
fn a_cycle_may_pass_through_a_subgraph_an_impulse_or_a_role() {
    for link in ["subgraph = 'root'", "impulse = 'root'", "roles = { only = 'root' }"] {
        refused(&format!("root = {{ children = 'back' }},\nback = {{ {link} }}"), 3, &["back > root > back"]);
    }
}

#[test]
fn a_cycle_may_be_closed_by_a_stimulus() {
    let plan = "nodes = { root = { children = 'idle' }, idle = {} },
        stimuli = { again = { event = 'alarm', node = 'root', into = 'root' } }";
    refused_plan(plan, 3, &["root > root"]);
}

#[test]
fn an_unknown_task_comes_with_a_suggestion() {
    refused("root = {\ntask = 'pouse' }", 4, &["pouse", "did you mean `pause`"]);
}

#[test]
fn an_unknown_operate_signal_or_condition_comes_with_a_suggestion() {
    refused("root = {\noperate = 'barc' }", 4, &["did you mean `bark`"]);
    refused("root = {\nraise = 'nota' }", 4, &["did you mean `note`"]);
    refused("root = {\ntests = { clear_shoot = {} } }", 4, &["did you mean `clear_shot`"]);
}

#[test]
fn an_unknown_subgraph_or_child_comes_with_a_suggestion() {
    refused("patrol = {},\nroot = { subgraph = 'petrol' }", 4, &["did you mean `patrol`"]);
    refused("patrol = {},\nroot = { children = { 'petrol' } }", 4, &["did you mean `patrol`"]);
}

#[test]
fn an_unknown_parameter_comes_with_a_suggestion_wherever_it_is_named() {
    refused(
        "root = {\nwhen = { fast = { input = 'params.pase', above = 1 } } }",
        4,
        &["did you mean `params.pace`"],
    );
    refused("root = {\nset = 'pase', args = { to = 1 } }", 4, &["did you mean `pace`"]);
    refused("walk = {}, root = { subgraph = 'walk',\nargs = { pase = 1 } }", 4, &["did you mean `pace`"]);
    refused("root = { task = 'pause', args = { most_s = 1,\nlest_s = 1 } }", 4, &["did you mean `least_s`"]);
}

#[test]
fn a_value_of_the_wrong_type_says_what_is_expected() {
    refused("root = { task = 'pause',\nargs = { most_s = 'long' } }", 4, &["most_s", "number"]);
    refused("root = { set = 'pace',\nargs = { to = true } }", 4, &["number"]);
    refused(
        "walk = {}, root = { subgraph = 'walk',\nargs = { pace = { input = 'self.pos' } } }",
        4,
        &["number"],
    );
    refused("root = { tests = { outnumbered = {\nrange_m = 'far' } } }", 4, &["range_m", "number"]);
    refused("root = {\nwait_s = 'long' }", 4, &["wait_s", "long"]);
    refused_plan(
        "nodes = { root = {} }, params = { pace = { type = 'number',\nvalue = 'brisk' } }",
        3,
        &["pace", "number"],
    );
}

#[test]
fn a_parameter_is_compared_and_called_only_as_its_type_allows() {
    let plan = "params = { name = { type = 'text' } }, nodes = { root = {
        when = { long = { input = 'params.name', above = 1 } } } }";
    refused_plan(plan, 3, &["params.name"]);
    refused("root = {\ncall = 'params.pace' }", 4, &["params.pace", "text"]);
}

#[test]
fn a_parameter_cannot_be_bound_to_a_property_of_another_type() {
    refused_plan(
        "nodes = { root = {} }, params = { pace = { type = 'number',\nproperty = 'seat' } }",
        3,
        &["seat", "number"],
    );
}

#[test]
fn a_task_without_a_needed_argument_is_refused() {
    refused("root = { task = 'pause' }", 3, &["most_s"]);
}

#[test]
fn a_node_must_have_the_fields_of_its_type_and_no_others() {
    refused("root = { type = 'sequence' }", 3, &["needs `children`"]);
    refused("root = { operate = 'bark',\ntimes = 3 }", 4, &["no use for `times`"]);
    refused("a = {}, root = { type = 'invert',\nchildren = { 'a', 'a' } }", 4, &["can have 1 of these 2"]);
}

#[test]
fn a_stimulus_needs_a_place_that_exists() {
    let plan = |root: &str, place: &str| {
        format!(
            "nodes = {{ root = {{ {root} children = 'a' }}, a = {{}}, b = {{}} }},
            stimuli = {{ b = {{ event = 'alarm', into = 'root', {place} }} }}"
        )
    };
    refused_plan(&plan("type = 'sequence',", ""), 3, &["nothing can be inserted into `root`"]);
    refused_plan(&plan("", "before = 'b'"), 3, &["`b` is not one of the children of `root`"]);
}

#[test]
fn a_graph_may_be_as_deep_as_the_limit_and_no_deeper() {
    let chain = |depth: usize| {
        let links: String =
            (1..depth).map(|it| format!("n{it:02} = {{ children = 'n{:02}' }},\n", it + 1)).collect();
        format!("root = 'n01', nodes = {{\n{links} n{depth} = {{ operate = 'bark' }} }}")
    };
    assert_eq!(Story::new(&chain(32)).leaf(), "n32");
    refused_plan(&chain(33), 34, &["more than 32 nodes deep"]);
}

#[test]
fn all_of_a_graphs_problems_come_together() {
    let plan = "nodes = { root = { children = { 'a', 'b', 'root' } },
        a = { operate = 'barc' },
        b = { task = 'pouse' } }";
    let problems = try_project(plan, &[]).err().unwrap().into_problems();
    let mut lines: Vec<_> = problems.iter().filter_map(|problem| problem.line).collect();
    lines.sort();
    assert_eq!(lines, [2, 3, 4], "{problems:#?}");
}

#[test]
fn a_field_that_would_do_nothing_is_refused() {
    let when = "{ hurt = { input = 'self.hp', below = 1 } }";
    refused(&format!("root = {{ wait_s = 1, suits = {when} }}"), 3, &["`suits` without `about`"]);
    refused("root = { wait_s = 1, if_locked = 'wait' }", 3, &["`if_locked` without `lock`"]);
    let effect = "root = { impulse = 'list', mode = 'effect' },\nlist = { children = 'leaf' }, leaf = {}";
    refused(effect, 3, &["needs a leaf", "`list` has children"]);
}

#[test]
fn a_fault_in_an_inherited_file_names_the_mind_that_has_it() {
    let plan = "nodes = { root = { children = 'rest' },\nrest = { wait_s = 1 } }";
    let heir = [("methods/heir/plan.lua", "return { extends = 'g', nodes = { rest = false } }")];
    let error = try_project(plan, &heir).expect_err("it loaded").to_string();
    assert!(error.contains(GRAPH) && error.contains("(in the mind heir)"), "{error}");
}
