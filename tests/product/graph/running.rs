//! Starts and ends, time, memory, death and reloads.

use hotwit::spatial::Wall;
use hotwit::{Done, Edit, Fields, Frame, Value};

use super::story::*;
use super::*;
use crate::fixture::DT;

const TWO: &str = "nodes = {
  root = { children = { 'high', 'chores' } }, high = { operate = 'bark', when = A },
  chores = { type = 'sequence', children = { 'wash', 'dry' } }, wash = { operate = 'purr' }, dry = { operate = 'purr' },
}";

#[test]
fn the_old_branch_ends_from_its_leaf_up_before_the_new_one_starts() {
    let mut story = Story::new(TWO);
    assert_eq!(story.afresh().put("a", 1).told(), "wash interrupted, chores interrupted, +high");
    assert_eq!((&story.reply().cancel[..], story.reply().start.len()), (&[1][..], 1));
}

#[test]
fn a_task_that_finishes_as_a_higher_one_wakes_is_not_interrupted() {
    let mut story = Story::new(TWO);
    let mut frame = frame_of([Entity::new(AGENT).prop("a", 1)]);
    frame.done.push(Done::new(1, true));
    assert_eq!(story.afresh().tick(&frame).told(), "wash success, chores interrupted, +high");
    assert!(story.reply().cancel.is_empty());
}

#[test]
fn an_interrupted_branch_starts_afresh_unless_it_asks_to_resume() {
    for (resume, leaf) in [(false, "wash"), (true, "dry")] {
        let mut story = Story::new(&TWO.replace("chores = {", &format!("chores = {{ resume = {resume},")));
        assert_eq!(story.succeed().put("a", 1).put("a", 0).leaf(), leaf);
    }
}

#[test]
fn a_wait_that_resumes_has_only_the_rest_of_its_time_to_go() {
    let mut story =
        Story::new(&TWO.replace("wash = { operate = 'purr'", "wash = { wait_s = 1, resume = true"));
    story.wait(5).put("a", 1).wait(20).put("a", 0);
    assert_eq!([story.wait(3).leaf(), story.wait(1).leaf()], ["wash", "dry"]);
}

#[test]
fn a_task_is_told_of_each_end_once() {
    let project = graph_extended(
        "tasks",
        "tasks.watch = {
          run = function(agent) return agent.self.b == 1 and 'success' or
            agent.self.b == 2 and 'failure' or 'running' end,
          stop = function(_, outcome) host.raise('note', { text = outcome }) end,
        }",
        &TWO.replace("wash = { operate = 'purr'", "wash = { cooldown_s = 0.1, task = 'watch'"),
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    story.put("a", 1).put("a", 0).put("b", 1).put("b", 0).succeed().put("b", 2);
    assert_eq!(Value::List(story.notes), list(&["interrupted", "success", "failure"]));
}

#[test]
fn a_cooldown_runs_down_while_its_branch_is_idle() {
    let mut story = Story::new(&TWO.replace("wash = {", "wash = { cooldown_s = 60,"));
    assert_eq!(story.put("a", 1).put("a", 0).leaf(), "-");
    assert_eq!(story.put("a", 1).tick(&Frame::new(60.0)).put("a", 0).leaf(), "wash");
}

#[test]
fn each_agent_thinks_at_its_own_rate_and_its_tasks_get_the_elapsed_time() {
    let project = graph_extended(
        "tasks",
        "tasks.clock = { run = function(agent, _, task)
          local total_s = (task.recall('running', 'total_s') or 0) + task.dt_s
          assert(math.abs(total_s - task.elapsed_s) < 1e-6, `{total_s} is not {task.elapsed_s}`)
          task.remember('running', 'total_s', total_s)
          host.raise('note', { text = agent.self.a })
          return 'running'
        end }",
        "nodes = { root = { task = 'clock' } }",
    );
    let slow = soldier(2).prop("a", 2).values([("plan.think_interval_s".into(), 0.5.into())].into());
    let mut story = Story::with(&project, [soldier(1).prop("a", 1), slow]);
    story.wait(9).notes.clear();
    story.wait(20);
    assert_eq!([1, 2].map(|id| story.notes.iter().filter(|it| **it == id.into()).count()), [20, 4]);
}

#[test]
fn a_task_that_sleeps_is_given_all_the_time_that_it_slept() {
    let project = graph_extended(
        "tasks",
        "tasks.nap = { run = function(agent, _, task)
          local total_s = (task.recall('running', 'total_s') or 0) + task.dt_s
          assert(math.abs(total_s - task.elapsed_s) < 1e-6, `{total_s} is not {task.elapsed_s}`)
          task.remember('running', 'total_s', total_s)
          return task.sleep_until(2)
        end }",
        "nodes = { root = { type = 'sequence', children = { 'nap', 'up' } }, nap = { task = 'nap' },
          up = { operate = 'bark' } }",
    );
    let mut story = Story::with(&blind(&project), [soldier(AGENT)]);
    assert!(story.wait(9).scene.host.inspect(AGENT).unwrap().dozed > 5);
    assert_eq!([story.alarm().wait(8).leaf(), story.wait(1).leaf()], ["nap", "up"]);
}

#[test]
fn a_leaf_sleeps_until_its_operate_is_done_or_its_event_comes() {
    let project = graph(&TWO.replace("dry = { operate = 'purr'", "dry = { wait_for = 'alarm'"));
    let mut story = Story::with(&blind(&project), [soldier(AGENT)]);
    let dozes = |story: &mut Story| story.wait(20).scene.host.inspect(AGENT).unwrap().dozed > 10;
    assert!(dozes(&mut story));
    assert_eq!(story.alarm().succeed().leaf(), "dry");
    assert!(dozes(&mut story));
    assert_eq!([story.leaf(), story.alarm().leaf()], ["dry", "wash"]);
}

#[test]
fn a_task_performs_one_act_after_another() {
    let project = graph_extended(
        "tasks",
        "tasks.both = { run = function(_, _, task)
          if not task.recall('running', 'has_barked') then
            local status = task.perform('do_bark')
            if status ~= 'success' then return status end
            task.remember('running', 'has_barked', true)
          end
          return task.perform('do_purr')
        end }",
        "nodes = { root = { task = 'both' }, bark = { operate = 'bark' }, purr = { operate = 'purr' } }",
    );
    let mut story = Story::with(&project, [soldier(AGENT)]);
    assert_eq!(story.wait(2).scene.doing(), "root/do_bark");
    assert_eq!(story.succeed().wait(2).scene.doing(), "root/do_purr");
    assert_eq!(story.afresh().succeed().told(), "root success, +root");
}

#[test]
fn an_endless_repeat_of_instant_tasks_yields_to_the_next_think() {
    for parent in ["repeat", "looping"] {
        let mut story = Story::new(&format!(
            "nodes = {{ root = {{ type = '{parent}', children = 'tick' }},
              tick = {{ raise = 'note', args = {{ text = 1 }} }} }}"
        ));
        assert_eq!((story.wait(4).notes.len(), story.running()), (5, "root".into()));
        assert_eq!(story.scene.warnings, []);
    }
}

#[test]
fn running_state_grows_with_depth_and_not_with_width() {
    let lists = [2, 200].map(|width| {
        let names: Vec<_> = (0..width).map(|place| format!("'n{place}'")).collect();
        let nodes: String =
            names.iter().map(|name| format!("[{name}] = {{ operate = 'bark', when = A }},")).collect();
        let children = names.join(", ");
        let plan = format!(
            "nodes = {{ root = {{ children = {{ {children}, 'idle' }} }},
          idle = {{ operate = 'purr' }}, {nodes} }}"
        );
        Story::new(&plan).put("a", 1).put("a", 0).scene.host.inspect(AGENT).unwrap().lists
    });
    assert_eq!((lists[0]["stack"].len(), &lists[0]), (2, &lists[1]));
}

#[test]
fn each_of_the_four_kinds_of_memory_has_its_own_reach() {
    // Two nodes count their visits to one foe, twice over, and then the first of them visits another.
    for (kind, counts) in [
        ("lasting", [1, 1, 2, 2, 3]),
        ("running", [1, 1, 1, 1, 1]),
        ("object", [1, 2, 3, 4, 1]),
        ("object_and_node", [1, 1, 2, 2, 1]),
    ] {
        let task = "tasks.count = { run = function(_, _, task)
          task.remember(KIND, 'visits', (task.recall(KIND, 'visits') or 0) + 1)
          host.raise('note', { text = task.recall(KIND, 'visits') })
          return 'success'
        end }";
        let project = graph_extended(
            "tasks",
            &task.replace("KIND", &format!("'{kind}'")),
            "nodes = {
              root = { type = 'sequence', about = 'foe', children = { 'one', 'two', 'rest' },
                prefer = { near = { input = 'target.distance_m', from = 20, to = 0 } } },
              one = { task = 'count' }, two = { task = 'count' }, rest = { operate = 'purr' },
            }",
        );
        let mut story = Story::with(&project, [soldier(AGENT), foe(8, 5.0)]);
        story.succeed().set([foe(9, 1.0)]).succeed();
        assert_eq!(story.notes[..5], counts.map(Value::from), "{kind}");
    }
}

const SEARCH: &str = "nodes = {
  root = { children = { 'search', 'idle' } }, idle = { operate = 'purr' },
  search = { about = 'foe', avoid_failed_s = 2, operate = 'move_to', args = { pos = { input = 'target.pos' } },
    prefer = { near = { input = 'target.distance_m', from = 20, to = 0 } } },
}";

#[test]
fn a_failed_search_for_one_foe_does_not_keep_it_from_searching_for_another() {
    let mut story = Story::with(&graph(SEARCH), [soldier(AGENT), foe(8, 3.0), foe(9, 6.0)]);
    assert_eq!([story.target(), story.fail().wait(1).target()], [Some(8), Some(9)]);
    assert_eq!([story.fail().wait(1).target(), story.wait(17).target()], [None, Some(8)]);
}

#[test]
fn an_agent_is_fooled_by_a_foe_that_has_slipped_away_and_surprised_when_it_shows() {
    let mut story = Story::with(&graph(SEARCH), [soldier(AGENT), foe(9, 6.0)]);
    let mut frame = frame_of([foe(9, -6.0)]);
    frame.walls = Some(vec![Wall::new([-3.0, 0.0, -9.0], [-3.0, 0.0, 9.0])]);
    assert_eq!(story.tick(&frame).succeed().asked_by(AGENT, "pos"), [6.0, 0.0, 0.0].into());
    assert_eq!(story.set([foe(9, -2.0)]).succeed().asked_by(AGENT, "pos"), [-2.0, 0.0, 0.0].into());
}

#[test]
fn what_was_noted_of_an_object_goes_when_that_is_forgotten() {
    let mut story = Story::with(&graph(&SEARCH.replace("_s = 2", "_s = 900")), [soldier(AGENT), foe(9, 6.0)]);
    assert_eq!(story.fail().wait(3).leaf(), "idle");
    assert_eq!(story.edit(Edit::Forget { agent: AGENT, about: 9 }).leaf(), "search");
}

#[test]
fn a_branch_is_interrupted_when_its_target_is_forgotten() {
    let mut story = Story::with(&graph(SEARCH), [soldier(AGENT), foe(9, 6.0)]);
    story.set([foe(9, 90.0)]).afresh().tick(&Frame::new(11.0)).wait(1);
    assert_eq!(story.told(), "search interrupted, +idle");
}

#[test]
fn a_belief_that_is_planted_is_acted_on() {
    let mut story = Story::with(&graph(SEARCH), [soldier(AGENT), foe(9, 90.0)]);
    story.edit(Edit::Believe {
        agent: AGENT,
        about: 9,
        fields: Fields::default().with("pos", [0.0, 0.0, 40.0]),
    });
    assert_eq!(story.asked_by(AGENT, "pos"), [0.0, 0.0, 40.0].into());
}

#[test]
fn death_stops_the_graph_and_revival_starts_it_from_the_top() {
    let mut story = Story::new(TWO);
    let told = story.succeed().afresh().put("hp", 0).told();
    assert_eq!((told.split(", ").count(), &story.reply().cancel[..]), (3, &[2][..]), "{told}");
    assert_eq!(story.put("a", 1).put("a", 0).told(), "");
    assert_eq!(story.put("hp", 10).told(), "+root, +chores, +wash");
}

#[test]
fn on_reload_a_running_node_that_still_exists_carries_on() {
    let mut story = Story::new(TWO);
    let longer = TWO.replace(
        "'wash', 'dry' } },",
        "'soak', 'wash', 'dry', 'fold' } }, soak = {}, fold = { operate = 'bark' },",
    );
    assert_eq!(story.succeed().afresh().reload(&graph(&longer)).told(), "");
    assert!(story.reply().cancel.is_empty());
    assert_eq!(story.succeed().told(), "dry success, +fold");
}

#[test]
fn on_reload_a_running_node_that_is_gone_is_interrupted() {
    let mut story = Story::new(TWO);
    assert_eq!(
        story.afresh().reload(&graph(&TWO.replace("wash", "rinse"))).told(),
        "wash interrupted, +rinse"
    );
    assert_eq!((&story.reply().cancel[..], story.leaf()), (&[1][..], "rinse"));
}

#[test]
fn on_reload_a_node_that_now_does_something_else_starts_again() {
    let mut story = Story::new(TWO);
    story.afresh().reload(&graph(&TWO.replace("wash = { operate = 'purr'", "wash = { operate = 'bark'")));
    assert_eq!(
        (story.told(), story.scene.doing()),
        ("wash interrupted, +wash".into(), "wash/do_bark".into())
    );
}

#[test]
fn a_pause_lasts_for_a_time_between_its_bounds() {
    let mut story =
        Story::new(&TWO.replace(
            "wash = { operate = 'purr'",
            "wash = { task = 'pause', args = { least_s = 1, most_s = 2 }",
        ));
    let ticks = (1..30).find(|_| story.wait(1).leaf() == "dry").unwrap();
    assert!((1.0..2.1).contains(&(f64::from(ticks) * DT)), "{ticks}");
}
