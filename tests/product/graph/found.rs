//! Cases that random graphs have turned up.

use hotwit::{Done, Frame, Stage};

use super::properties::name_of;
use super::*;
use crate::fixture::*;

const HIGH: &str = "high = { operate = 'bark', when = { on = { input = 'self.a', above = 0 } } },";

fn set_a(scene: &mut Scene, a: i32) {
    scene.set([Entity::new(AGENT).prop("a", a)]);
    assert_eq!(scene.errors, []);
}

fn running(scene: &Scene, agent: u64) -> Vec<String> {
    let lists = scene.host.inspect(agent).unwrap().lists;
    lists.get("stack").into_iter().flatten().map(|frame| name_of(frame).to_owned()).collect()
}

#[test]
fn a_step_that_ends_as_its_sequence_is_interrupted_is_not_taken_again() {
    let project = project(&format!(
        "nodes = {{ root = {{ children = {{ 'high', 'chore' }} }}, {HIGH}
          chore = {{ type = 'sequence', resume = true, children = {{ 'fetch', 'carry' }} }},
          fetch = {{ operate = 'work', args = {{ job = 1 }} }}, carry = {{ operate = 'purr' }} }}"
    ));
    let mut scene = Scene::with(&project, [soldier(AGENT)]);
    let mut frame = Frame::new(DT).with(Entity::new(AGENT).prop("a", 1));
    frame.done.push(Done::new(scene.started[0].op, true));
    scene.tick(&frame);
    assert_eq!(scene.doing(), "high/do_bark");
    set_a(&mut scene, 0);
    assert_eq!(scene.doing(), "carry/do_purr");
}

#[test]
fn a_wait_resumes_though_it_has_a_lock_or_is_redirected_to() {
    for (low, rest) in [("rest", "lock = 'hands'"), ("back", "")] {
        let project = project(&format!(
            "locks = {{ hands = {{}} }}, nodes = {{ root = {{ children = {{ 'high', '{low}' }} }}, {HIGH}
              back = {{ children = {{ 'first', 'jump' }} }}, jump = {{ impulse = 'rest', mode = 'redirect' }},
              first = {{ subgraph = 'rest', enter_when = {{ on = {{ input = 'self.b', above = 0 }} }} }},
              rest = {{ wait_s = 1, resume = true, {rest} }} }}"
        ));
        let mut scene = Scene::with(&project, [soldier(AGENT)]);
        scene.wait(6);
        set_a(&mut scene, 1);
        set_a(&mut scene, 0);
        scene.wait(4);
        assert_eq!(
            scene.endings(Stage::Plan),
            ["rest interrupted", "high interrupted", "rest success"],
            "{low}"
        );
    }
}

#[test]
fn a_redirect_from_a_later_branch_of_a_parallel_node_leaves_one_branch() {
    let project = project(
        "nodes = {
          root = { type = 'parallel', children = { 'toil', 'watch' } },
          toil = { operate = 'work', args = { job = 1 } },
          watch = { children = { 'jump', 'idle', 'shout' } },
          jump = { impulse = 'shout', mode = 'redirect', when = { on = { input = 'self.a', above = 0 } } },
          idle = { wait_s = 60 }, shout = { operate = 'bark' },
        }",
    );
    let mut scene = Scene::with(&project, [soldier(AGENT)]);
    set_a(&mut scene, 1);
    assert_eq!(running(&scene, AGENT), ["root", "watch", "shout"]);
    assert_eq!(scene.warnings, []);
}

#[test]
fn a_node_that_ends_at_once_does_not_keep_a_shared_lock_from_others() {
    let project = project(
        "locks = { door = { scope = 'global' } }, nodes = {
          root = { children = { 'knock', 'enter' } },
          knock = { lock = 'door', if_locked = 'wait', when = { on = { input = 'self.a', above = 0 } } },
          enter = { lock = 'door', if_locked = 'wait', operate = 'bark' },
        }",
    );
    let mut scene = Scene::with(&project, [soldier(AGENT).prop("a", 1), soldier(2)]);
    scene.wait(5);
    assert_eq!(scene.started.iter().map(|operate| operate.agent).collect::<Vec<_>>(), [2]);
}

#[test]
fn an_effect_with_a_shared_lock_does_not_linger_beside_the_running_child() {
    let project = project(
        "locks = { door = { scope = 'global' } }, nodes = {
          root = { children = { 'remark', 'toil' } },
          remark = { log = 'hm', lock = 'door', if_locked = 'wait' },
          toil = { operate = 'work', args = { job = 1 } },
        }",
    );
    let mut scene = Scene::with(&project, [soldier(AGENT)]);
    scene.wait(3);
    assert_eq!((running(&scene, AGENT), scene.started.len()), (vec!["root".into(), "toil".into()], 1));
}

#[test]
fn a_leaf_that_is_edited_away_as_its_operate_ends_has_succeeded() {
    let with = |leaf| {
        project(&format!("nodes = {{ root = {{ children = '{leaf}' }}, {leaf} = {{ operate = 'bark' }} }}"))
    };
    let mut scene = Scene::with(&with("old"), [soldier(AGENT)]);
    scene.host.reload(&with("new")).unwrap();
    scene.finish(true);
    assert_eq!(scene.endings(Stage::Plan), ["old success"]);
}

#[test]
fn an_agent_whose_act_comes_and_goes_within_each_think_does_not_doze() {
    let plan = "nodes = {
      root = { type = 'parallel', children = { 'toil', 'gate' } },
      toil = { operate = 'bark' }, gate = { when = { on = { input = 'self.a', above = 0 } } },
    }";
    let blind = OBSERVE.replace("sight = { range_m = 20 }", "");
    let project = try_project(plan, &[("methods/g/observe.lua", &blind)]).unwrap();
    let mut scene = Scene::with(&project, [soldier(AGENT)]);
    scene.wait(4);
    assert_eq!(scene.endings(Stage::Act), ["do_bark interrupted"; 5]);
}
