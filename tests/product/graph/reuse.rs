//! Parameters, subgraphs, shared files, swapped minds and zones.

use hotwit::{Edit, Fields, Frame, Squad, Value, Whom, Zone};

use super::story::*;
use super::*;
use crate::fixture::DT;

/// It works at its `pace`, and sets that to 7 when `A` holds.
fn pacer(param: &str) -> String {
    format!(
        "params = {{ pace = {{ type = 'number', value = 1, {param} }} }}, nodes = {{
          root = {{ children = {{ 'hurry', 'walk' }} }},
          hurry = {{ set = 'pace', args = {{ to = 7 }}, when = A, cooldown_s = 99 }},
          walk = {{ operate = 'work', args = {{ job = {{ input = 'params.pace' }} }} }},
        }}"
    )
}

fn pace_of(story: &mut Story, agent: u64) -> f64 {
    story.finish_for(agent, true).asked_by(agent, "job").as_number().unwrap()
}

fn set_param(name: &str, value: impl Into<Value>) -> Edit {
    Edit::SetParam { agent: AGENT, name: name.into(), value: value.into() }
}

/// Its box is the ten metres about the origin.
fn zone(name: &str) -> Zone {
    let mut zone = Zone::new(name);
    zone.bounds = Some([[-5.0, 0.0, -5.0], [5.0, 0.0, 5.0]]);
    zone
}

fn moved(id: u64, x: f32) -> [Entity; 1] {
    [Entity::new(id).pos([x, 0.0, 0.0])]
}

#[test]
fn a_parameter_binds_to_a_property_even_one_that_comes_late() {
    let project = graph(&pacer("property = 'b'"));
    let mut story = Story::with(&project, [Entity::new(AGENT).kind("soldier").mind("g").prop("hp", 1)]);
    assert_eq!([pace_of(&mut story, AGENT), pace_of(story.put("b", 3), AGENT)], [1.0, 3.0]);
}

#[test]
fn a_parameter_binds_to_the_property_of_its_own_name() {
    let mut story = Story::new(&pacer("").replace("pace", "c"));
    assert_eq!(pace_of(story.put("c", 4), AGENT), 4.0);
}

#[test]
fn a_condition_on_a_bound_parameter_wakes_a_dozing_agent() {
    let project = graph(
        "params = { fear = { type = 'number', property = 'b' } }, nodes = {
          root = { children = { 'flee', 'idle' } }, idle = { operate = 'purr' },
          flee = { operate = 'bark', when = { afraid = { input = 'params.fear', above = 0 } } },
        }",
    );
    let mut story = Story::with(&blind(&project), [soldier(AGENT)]);
    assert_eq!(story.wait(9).put("b", 1).leaf(), "flee");
    assert_eq!(story.wait(9).edit(set_param("fear", 0)).leaf(), "idle");
    assert_eq!(story.wait(9).edit(set_param("fear", Value::Nil)).leaf(), "flee");
}

#[test]
fn a_parameter_is_shared_as_far_as_its_scope_reaches() {
    // The second soldier is in the writer's squad, the third in its zone, and the fourth in neither.
    for (scope, paces) in
        [("agent", [7, 1, 1, 1]), ("squad", [7, 7, 1, 1]), ("zone", [7, 1, 7, 1]), ("global", [7; 4])]
    {
        let far = |id| soldier(id).pos([50.0, 0.0, 0.0]);
        let mut frame = frame_of([soldier(1), far(2), soldier(3), far(4)]);
        frame.squads = vec![Squad::new("red").members([1, 2]), Squad::new("blue").members([3, 4])];
        frame.zones = Some(vec![zone("yard")]);
        let mut story = Story::opening(&graph(&pacer(&format!("scope = '{scope}'"))), &frame);
        story.put("a", 1).wait(1);
        assert_eq!([1, 2, 3, 4].map(|id| pace_of(&mut story, id)), paces.map(f64::from), "{scope}");
    }
}

#[test]
fn a_parameter_of_each_type_keeps_what_it_is_given() {
    for scope in ["agent", "global"] {
        for (sort, to, kept) in [
            ("boolean", "false", Value::from(false)),
            ("text", "'north'", "north".into()),
            ("position", "{ input = 'target.pos' }", [4.0, 0.0, 0.0].into()),
            ("entity", "{ input = 'target' }", 9.into()),
        ] {
            let project = graph(&format!(
                "params = {{ it = {{ type = '{sort}', scope = '{scope}' }} }}, nodes = {{
                  root = {{ type = 'sequence', children = {{ 'keep', 'rest', 'tell' }} }}, rest = {{ wait_s = 0.2 }},
                  keep = {{ about = 'foe', set = 'it', args = {{ to = {to} }} }},
                  tell = {{ operate = 'work', args = {{ job = {{ input = 'params.it' }} }} }},
                }}"
            ));
            assert_eq!(
                Story::with(&project, [soldier(AGENT), foe(9, 4.0)]).wait(2).job(),
                kept,
                "{scope} {sort}"
            );
        }
    }
}

const CALLS: &str =
    "params = { pace = { type = 'number', value = 1 }, errand = { type = 'text', value = '' } },
nodes = {
  root = { children = { 'sprint', 'sent', 'travel' } },
  sprint = { subgraph = 'travel', args = { pace = 9 }, when = A },
  sent = { call = 'params.errand', args = { pace = { input = 'self.b' } } },
  travel = { type = 'repeat', children = 'step' },
  step = { operate = 'work', args = { job = { input = 'params.pace' } } },
}";

#[test]
fn a_leaf_waits_for_a_position_that_the_game_sets() {
    let mut story = Story::new(
        "params = { post = { type = 'position' } },
        nodes = { root = { operate = 'move_to', args = { pos = { input = 'params.post', scatter_m = 0.1 } } } }",
    );
    assert!(story.wait(2).scene.started.is_empty());
    story.edit(set_param("post", [3.0, 0.0, 4.0]));
    assert!((story.asked_by(AGENT, "pos").as_pos().unwrap()[2] - 4.0).abs() < 0.11);
}

#[test]
fn a_planner_at_a_leaf_goes_on_through_an_effect() {
    let files = [("methods/g/acts.lua", "return { idle = { after = 'hold' } }")];
    let plan = "utility = { guest = { plans = { loaf = { expect = { { act = 'idle' } } } } } }, nodes = {
      root = { children = { 'curse', 'usual' } }, usual = { planner = 'guest' },
      curse = { impulse = 'shout', mode = 'effect', when = A, cooldown_s = 5 }, shout = { operate = 'bark' },
    }";
    let mut story = Story::with(&try_graph(plan, &files).unwrap(), [soldier(AGENT)]);
    assert_eq!(story.put("a", 1).succeed().wait(2).scene.doing(), "loaf/idle");
    assert_eq!(story.scene.endings(hotwit::Stage::Act), ["do_bark success"]);
}

#[test]
fn a_subgraph_runs_with_its_callers_parameters() {
    let mut story = Story::new(CALLS);
    assert_eq!((story.job(), story.put("a", 1).job()), (1.into(), 9.into()));
    assert_eq!((pace_of(&mut story, AGENT), story.running()), (9.0, "root sprint travel step".into()));
    assert_eq!(story.put("a", 0).job(), 1.into());
}

#[test]
fn two_calls_of_one_subgraph_are_judged_each_by_its_own_arguments() {
    let story = Story::new(
        "params = { pace = { type = 'number', value = 0 } }, nodes = {
          root = { children = { 'slow', 'fast' } },
          slow = { subgraph = 'run', args = { pace = 1 } }, fast = { subgraph = 'run', args = { pace = 9 } },
          run = { operate = 'bark', when = { quick = { input = 'params.pace', above = 5 } } },
        }",
    );
    assert_eq!(story.running(), "root fast run");
}

#[test]
fn an_act_sees_the_callers_parameters_in_its_later_operates() {
    let files = [
        ("methods/g/acts.lua", "return { stride = { operates = { 'purr', 'work' } } }"),
        (
            "methods/g/operates.lua",
            "return { purr = {}, work = { args = { job = { input = 'params.pace' } } } }",
        ),
    ];
    let plan =
        CALLS.replace("operate = 'work', args = { job = { input = 'params.pace' } }", "act = 'stride'");
    let mut story = Story::with(&try_graph(&plan, &files).unwrap(), [soldier(AGENT).prop("a", 1)]);
    assert_eq!(story.succeed().job(), 9.into());
}

#[test]
fn a_subgraph_is_called_by_a_name_that_is_known_only_at_run_time() {
    let mut story = Story::new(CALLS);
    story.put("b", 4).edit(set_param("errand", "step"));
    assert_eq!((story.running(), story.job()), ("root sent step".into(), 4.into()));
    assert_eq!(story.edit(set_param("errand", "travel")).running(), "root sent travel step");
    assert_eq!(story.edit(set_param("errand", "fly")).running(), "root travel step");
    story.assert_warned("`sent` calls `fly`, and there is no such node");
}

#[test]
fn a_call_that_leads_back_to_itself_is_bounded_and_reported() {
    for callee in ["sent", "root"] {
        let mut story = Story::new(CALLS);
        story
            .edit(set_param("errand", callee))
            .wait(2)
            .assert_warned("subgraphs call one another more than 64");
        assert_eq!(story.edit(set_param("errand", "")).running(), "root travel step");
    }
}

#[test]
fn calls_that_multiply_are_cut_short_and_reported() {
    let mut story = Story::new(
        "params = { next = { type = 'text', value = 'root' } }, nodes = {
          root = { type = 'selector', children = { 'left', 'right' } },
          left = { call = 'params.next' }, right = { call = 'params.next' }, rest = { operate = 'purr' },
        }",
    );
    story.assert_warned("steps in one think");
    assert_eq!(story.edit(set_param("next", "rest")).leaf(), "rest");
}

#[test]
fn several_graphs_share_parameters_and_subgraphs_that_are_declared_once() {
    let other = "return { extends = 'g', root = 'dash', nodes = {
      dash = { subgraph = 'travel', args = { pace = 3 } } } }";
    let library = format!("return {{ extends = 'bare', {} }}", CALLS.replace(", when = A", ""));
    let bare = "return { kind = 'graph', nodes = { root = {} } }";
    let rest =
        ["retrieve", "acts", "operates", "review", "evaluate"].map(|it| format!("methods/bare/{it}.lua"));
    let mut files = vec![
        ("methods/bare/plan.lua", bare),
        ("methods/bare/observe.lua", OBSERVE),
        ("methods/moves/plan.lua", &library),
        ("methods/other/plan.lua", other),
    ];
    files.extend(rest.iter().map(|file| (file.as_str(), "return {}")));
    let project =
        try_graph("include = 'moves', root = 'own', nodes = { own = { subgraph = 'travel' } }", &files);
    let story = Story::with(&project.unwrap(), [soldier(1), soldier(2).mind("other")]);
    assert_eq!([1, 2].map(|id| story.asked_by(id, "job")), [1.into(), 3.into()]);
}

#[test]
fn a_graph_extends_another_and_a_variant_changes_only_parameters() {
    let files = [
        ("methods/quick/plan.lua", "return { extends = 'g', params = { pace = { value = 5 } } }"),
        (
            "methods/loud/plan.lua",
            "return { extends = 'quick', nodes = {
              travel = { type = 'sequence', children = { 'shout', 'step' } }, shout = { operate = 'bark' } } }",
        ),
    ];
    let soldiers = [soldier(1), soldier(2).mind("quick"), soldier(3).mind("loud")];
    let mut story = Story::with(&try_graph(CALLS, &files).unwrap(), soldiers);
    assert_eq!(story.leaf_of(3), "shout");
    assert_eq!([1, 2, 3].map(|id| pace_of(&mut story, id)), [1.0, 5.0, 5.0]);
}

const PETS: &str = "nodes = {
  root = { children = { 'bark', 'purr', 'sit' } },
  bark = { operate = 'bark' }, purr = { operate = 'purr' }, sit = { wait_s = 9 },
}";

#[test]
fn a_dog_and_a_cat_share_a_file() {
    let pets = [&["bark"][..], &["purr"], &[]]
        .into_iter()
        .zip(1..)
        .map(|(can, id)| soldier(id).prop("supports", list(can)));
    let story = Story::with(&graph(PETS), pets);
    assert_eq!([1, 2, 3].map(|id| story.leaf_of(id)), ["bark", "purr", "sit"]);
}

#[test]
fn a_task_fails_without_an_operate_that_it_names() {
    let project = graph_extended(
        "tasks",
        "tasks.howl = { needs = { 'bark' }, run = function() return 'running' end }",
        &format!("supports = {{ 'purr' }}, {}", PETS.replace("operate = 'bark'", "task = 'howl'")),
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    assert_eq!((story.leaf(), story.passed_over("bark")), ("purr", "unsupported".into()));
    assert_eq!(story.put("supports", list(&["bark"])).leaf(), "bark");
}

#[test]
fn the_games_operates_properties_and_signals_need_no_wrapper() {
    let mut story = Story::new(
        "nodes = {
          root = { type = 'sequence', when = { night = { input = 'x', is = 1 } }, children = { 'tell', 'dig' } },
          tell = { raise = 'note', args = { text = { input = 'self.hp' } } },
          dig = { operate = 'work', args = { job = { input = 'self.hp', times = 2 } } },
        }",
    );
    let mut frame = Frame::new(DT);
    frame.globals.set("x", 1);
    let signal = &story.tick(&frame).reply().signals[0];
    assert_eq!((signal.agent, &*signal.name, &signal.args["text"]), (AGENT, "note", &10.into()));
    assert_eq!(story.job(), 20.into());
}

#[test]
fn a_boss_evolves_and_keeps_the_parameters_that_match() {
    let plan =
        "params = { rage = { type = 'number', value = 0 }, form = { type = 'number', value = 0 } }, nodes = {
      root = { children = { 'evolve', 'crawl' } }, crawl = { operate = 'purr' },
      evolve = { task = 'become', args = { mind = 'dragon' }, when = A },
    }";
    let dragon = "return { extends = 'g', root = 'fly',
      params = { form = { type = 'text', value = 'winged' } }, nodes = {
      fly = { type = 'sequence', children = { 'roar', 'burn' } },
      roar = { raise = 'note', args = { text = { input = 'params.form' } } },
      burn = { operate = 'work', args = { job = { input = 'params.rage' } } },
    } }";
    let mut story =
        Story::with(&try_graph(plan, &[("methods/dragon/plan.lua", dragon)]).unwrap(), [soldier(AGENT)]);
    story.edit(set_param("rage", 8)).edit(set_param("form", 2)).put("a", 1).wait(1);
    assert_eq!(story.scene.host.inspect(AGENT).unwrap().mind, "dragon");
    assert_eq!((story.job(), &story.notes[..]), (8.into(), &["winged".into()][..]));
}

#[test]
fn a_swap_of_minds_ends_what_the_old_one_was_doing() {
    let other = ("methods/other/plan.lua", "return { extends = 'g', root = 'purr' }");
    let mut story = Story::with(&try_graph(PETS, &[other]).unwrap(), [soldier(AGENT)]);
    story.set([Entity::new(AGENT).mind("other")]);
    assert_eq!((story.running(), &story.reply().cancel[..]), ("purr".into(), &[1][..]));
}

#[test]
fn a_mind_moves_to_another_body_with_its_parameters() {
    let plan = pacer("").replace("set = 'pace', args = { to = 7 }", "task = 'possess', about = 'foe'");
    let mut story = Story::with(&graph(&plan), [soldier(AGENT), foe(9, 3.0)]);
    story.edit(set_param("pace", 6)).put("a", 1).wait(1);
    assert_eq!(story.scene.host.agents().collect::<Vec<_>>(), [9]);
    assert_eq!(story.asked_by(9, "job"), 6.into());
    story.put("a", 0).edit(Edit::MoveMind { agent: 9, to: AGENT });
    assert_eq!((story.scene.host.agents().collect::<Vec<_>>(), story.leaf()), (vec![AGENT], "walk"));
}

fn confusion(soldiers: impl IntoIterator<Item = Entity>) -> Story {
    let project = graph(
        "params = { pace = { type = 'number', value = 1 } }, nodes = {
          root = { children = { 'dodge', 'spell', 'walk' } }, dodge = { operate = 'bark', when = A },
          spell = { type = 'zone' },
          walk = { operate = 'work', args = { job = { input = 'params.pace' } } },
          stagger = { operate = 'work', args = { job = { input = 'params.pace' } } },
        }",
    );
    let (mut frame, mut fog) = (frame_of(soldiers), zone("fog"));
    (fog.subgraph, fog.params, fog.strength) =
        (Some("stagger".into()), Fields::default().with("pace", 0.5), Some(2.0));
    frame.zones = Some(vec![fog]);
    Story::opening(&project, &frame)
}

#[test]
fn a_zone_injects_a_subgraph_and_parameters_until_the_agent_leaves() {
    let mut story = confusion([soldier(AGENT).pos([20.0, 0.0, 0.0])]);
    assert_eq!(story.afresh().set(moved(AGENT, 1.0)).told(), "walk interrupted, +spell, +stagger");
    assert_eq!(story.job(), 0.5.into());
    assert_eq!([story.put("a", 1).leaf(), story.put("a", 0).leaf()], ["dodge", "stagger"]);
    assert_eq!(story.afresh().set(moved(AGENT, 20.0)).told(), "stagger interrupted, spell failure, +walk");
    assert_eq!(story.job(), 1.into());
}

#[test]
fn a_zone_has_no_hold_on_one_who_resists_it() {
    let resisting = |id, by: i32| soldier(id).values([("plan.resistance".into(), by.into())].into());
    let story = confusion([resisting(1, 2), resisting(2, 1)]);
    assert_eq!((story.leaf_of(1), story.job(), story.leaf_of(2)), ("walk", 1.into(), "stagger"));
}

#[test]
fn any_node_can_be_made_the_root_of_one_agent() {
    let mut story = Story::with(&graph(PETS), [soldier(1), soldier(2)]);
    let root =
        |value: Value| Edit::Set { of: Whom::Agent(AGENT), values: [("plan.root".into(), value)].into() };
    assert_eq!(story.afresh().edit(root("purr".into())).told(), "bark interrupted, root interrupted, +purr");
    assert_eq!(story.leaf_of(2), "bark");
    assert_eq!(story.edit(root(Value::Nil)).running(), "root bark");
}
