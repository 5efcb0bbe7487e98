//! The classic nodes against bonsai-bt's: on random trees, both call the same leaves in the same order on every tick.

use std::collections::BTreeMap;

use bonsai_bt::{ActionArgs, BT, Behavior, Event, Float, Status, UpdateArgs};
use hotwit::{Frame, Record};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::random::with_tasks;
use super::*;
use crate::fixture::*;

/// Exact in binary, so that neither side rounds.
const TICK_S: f64 = 0.125;

const SCRIPTED: &str = r#"
tasks.scripted = {
  help = "Gives the status that its script has for this tick.",
  params = { name = { type = "text" }, script = { type = "text" } },
  run = function(agent, p)
    local place = agent.self.a % #p.script + 1
    host.trace("plan", "called", { name = p.name })
    return ({ s = "success", f = "failure", r = "running" })[p.script:sub(place, place)]
  end,
}"#;

/// Runs the agent's own tree, and begins it again on the tick after it ends.
const AGAIN_AND_AGAIN: &str = "
root = { type = 'sequence', children = { 'either_way', 'one_tick' } },
either_way = { type = 'selector', children = { 'tree', 'pass' } },
tree = { call = 'self.seat' }, pass = {}, one_tick = { wait_s = 0.125 },";

#[derive(Clone, Debug)]
struct Leaf {
    name: String,
    /// A letter for each tick, and then round again.
    script: String,
}

/// One of our nodes by name, and the same in bonsai-bt.
type Twin = (String, Behavior<Leaf>);

#[derive(Default)]
struct Forest {
    nodes: Vec<String>,
    sorts: BTreeMap<String, &'static str>,
}

const SORTS: [&str; 14] = [
    "leaf",
    "invert",
    "sequence without memory",
    "selector without memory",
    "sequence",
    "selector",
    "all",
    "any",
    "race",
    "wait",
    "timeout",
    "repeat",
    "retry",
    "endless repeat",
];
/// The first so many keep nothing between ticks. Only they compare under a parent without memory.
const STATELESS: usize = 4;

impl Forest {
    fn add(&mut self, sort: &'static str, fields: &str, children: &[Twin]) -> String {
        let name = format!("n{}", self.nodes.len());
        let names: Vec<_> = children.iter().map(|(name, _)| name).collect();
        let children = format!("children = {names:?}").replace('[', "{").replace(']', "}");
        self.nodes
            .push(format!("{name} = {{ {fields}, {} }},", if names.is_empty() { "" } else { &children }));
        self.sorts.insert(name.clone(), sort);
        name
    }

    fn leaf(&mut self, script: &str) -> Twin {
        let leaf = Leaf { name: format!("n{}", self.nodes.len()), script: script.into() };
        let fields = format!("task = 'scripted', args = {{ name = '{}', script = '{script}' }}", leaf.name);
        (self.add("leaf", &fields, &[]), Behavior::Action(leaf))
    }

    fn wait(&mut self, ticks: u32) -> Twin {
        let wait_s = f64::from(ticks) * TICK_S;
        (self.add("wait", &format!("wait_s = {wait_s}"), &[]), Behavior::Wait(wait_s as Float))
    }

    /// `number` is the rounds of a repeat or a retry, or the ticks of a time-out.
    fn parent(&mut self, sort: &'static str, number: u32, children: &[Twin]) -> Twin {
        let theirs: Vec<_> = children.iter().map(|(_, behavior)| behavior.clone()).collect();
        let (first, timeout_s) = (Box::new(theirs[0].clone()), f64::from(number) * TICK_S);
        let rounds = vec![theirs[0].clone(); number as usize];
        let (fields, behavior) = match sort {
            "invert" => ("'invert'".into(), Behavior::Invert(first)),
            "sequence" => ("'sequence'".into(), Behavior::Sequence(theirs)),
            "selector" => ("'selector'".into(), Behavior::Select(theirs)),
            "sequence without memory" => {
                ("'sequence', memory = false".into(), Behavior::Sequence(theirs).memory(false))
            }
            "selector without memory" => {
                ("'selector', memory = false".into(), Behavior::Select(theirs).memory(false))
            }
            "all" => ("'parallel'".into(), Behavior::WhenAll(theirs)),
            "any" => ("'parallel', ends_on = 'success'".into(), Behavior::WhenAny(theirs)),
            "race" => ("'parallel', ends_on = 'first'".into(), Behavior::Race(theirs)),
            "timeout" => {
                (format!("'timeout', timeout_s = {timeout_s}"), Behavior::Timeout(timeout_s as Float, first))
            }
            "repeat" => (format!("'repeat', times = {number}"), Behavior::Sequence(rounds)),
            "retry" => (format!("'retry', times = {number}"), Behavior::Select(rounds)),
            "endless repeat" => ("'repeat'".into(), Behavior::While(Box::new(Behavior::WaitForever), theirs)),
            _ => unreachable!("{sort}"),
        };
        (self.add(sort, &format!("type = {fields}"), children), behavior)
    }

    fn grow(&mut self, random: &mut Pcg32, depth: u32, sorts: usize) -> Twin {
        let sort = if depth == 0 { "leaf" } else { SORTS[random.random_range(0..sorts)] };
        let (number, sorts) =
            (random.random_range(1..4), if sort.ends_with("memory") { STATELESS } else { sorts });
        let width = match sort {
            "leaf" => {
                let letters = (0..random.random_range(3..8))
                    .map(|_| ['s', 's', 'f', 'r', 'r'][random.random_range(0..5)]);
                return self.leaf(&letters.collect::<String>());
            }
            "wait" => return self.wait(number),
            // Each round has to take time, or bonsai-bt's tick never returns.
            "endless repeat" => {
                let steps = [self.grow(random, depth - 1, sorts), self.wait(number)];
                let round = self.parent("sequence", 0, &steps);
                return self.parent(sort, 0, &[round]);
            }
            "invert" | "timeout" | "repeat" | "retry" => 1,
            _ => random.random_range(2..4),
        };
        let children: Vec<_> = (0..width).map(|_| self.grow(random, depth - 1, sorts)).collect();
        self.parent(sort, number, &children)
    }

    /// The trace of each tick. Each tree has an agent, whose id is its place from 1.
    fn play(&self, trees: &[Twin], ticks: usize) -> Vec<Vec<Record>> {
        let plan = format!("nodes = {{ {AGAIN_AND_AGAIN}\n{}\n}}", self.nodes.join("\n"));
        let mut scene = Scene::new(&with_tasks(&plan, SCRIPTED, &[]));
        let play_tick = |tick| {
            let agent = |(id, (root, _)): (u64, &Twin)| {
                soldier(id)
                    .pos([id as f32 * 50.0, 0.0, 0.0])
                    .prop("seat", root.as_str())
                    .prop("a", tick as f64)
            };
            let reply = scene.tick(&(1..).zip(trees).map(agent).fold(Frame::new(TICK_S), Frame::with));
            assert_eq!((&reply.errors, &reply.warnings), (&vec![], &vec![]));
            reply.trace.clone()
        };
        (0..ticks).map(play_tick).collect()
    }
}

/// For each tick, the leaves that were called and how the tree ended.
fn ours(traces: &[Vec<Record>], agent: u64) -> Vec<Vec<String>> {
    let word = |record: &Record| match &*record.event {
        "called" => Some(record.name().to_owned()),
        "leave" if record.name() == "tree" => record.fields["outcome"].as_text().map(str::to_owned),
        _ => None,
    };
    traces
        .iter()
        .map(|trace| trace.iter().filter(|it| it.agent == agent).filter_map(word).collect())
        .collect()
}

/// The same of bonsai-bt. Its actions pass no time on, and none has passed on a tree's first tick.
fn theirs(behavior: &Behavior<Leaf>, ticks: usize) -> Vec<Vec<String>> {
    let (mut tree, mut is_new) = (BT::new(behavior.clone(), ()), true);
    let play_tick = |tick: usize| {
        let mut words = Vec::new();
        let event: Event = UpdateArgs { dt: if is_new { 0.0 } else { TICK_S as Float } }.into();
        let mut call = |args: ActionArgs<Event, Leaf>, _: &mut ()| {
            let Leaf { name, script } = args.action;
            words.push(name.clone());
            match script.as_bytes()[tick % script.len()] {
                b's' => (Status::Success, 0.0),
                b'f' => (Status::Failure, 0.0),
                _ => (Status::Running, 0.0),
            }
        };
        let (status, _) = tree.tick(&event, &mut call).unwrap();
        is_new = status != Status::Running;
        if is_new {
            words.push(format!("{status:?}").to_lowercase());
            tree.reset_bt();
        }
        words
    };
    (0..ticks).map(play_tick).collect()
}

#[test]
fn random_trees_call_the_same_leaves_and_end_alike() {
    const TICKS: usize = 24;
    let mut ends = BTreeMap::<_, u32>::new();
    for seed in 0..4 {
        let (mut forest, mut random) = (Forest::default(), Pcg32::seed_from_u64(seed));
        let trees: Vec<_> = (0..50).map(|_| forest.grow(&mut random, 4, SORTS.len())).collect();
        let traces = forest.play(&trees, TICKS);
        for (agent, (_, behavior)) in (1..).zip(&trees) {
            assert_eq!(ours(&traces, agent), theirs(behavior, TICKS), "seed {seed}: {behavior:?}");
        }
        for record in
            traces.iter().flatten().filter(|it| it.event == "leave" && forest.sorts.contains_key(it.name()))
        {
            let outcome = record.fields["outcome"].as_text().unwrap().to_owned();
            *ends.entry((forest.sorts[record.name()], outcome)).or_default() += 1;
        }
    }
    for sort in SORTS {
        for outcome in ["success", "failure", "interrupted"] {
            let can_be = !matches!((sort, outcome), ("wait", "failure") | ("endless repeat", "success"));
            let count = ends.get(&(sort, outcome.into())).copied().unwrap_or(0);
            assert!(if can_be { count >= 10 } else { count == 0 }, "{sort} ended as {outcome} {count} times");
        }
    }
}

/// The first tick on which each side's tree succeeds: ours, and theirs.
fn first_successes(forest: &Forest, tree: Twin) -> [Option<usize>; 2] {
    let theirs = theirs(&tree.1, 12);
    [ours(&forest.play(&[tree], 12), AGENT), theirs]
        .map(|ticks| ticks.iter().position(|words| words.contains(&"success".into())))
}

#[test]
fn unlike_theirs_a_sequence_without_memory_lets_its_running_child_keep_its_state() {
    let mut forest = Forest::default();
    let steps = [forest.leaf("s"), forest.wait(3)];
    let tree = forest.parent("sequence without memory", 0, &steps);
    assert_eq!(first_successes(&forest, tree), [Some(3), None]);
}

#[test]
fn unlike_theirs_a_wait_passes_no_time_on_to_the_next() {
    let mut forest = Forest::default();
    let wait_s = 1.5 * TICK_S;
    let wait = (forest.add("wait", &format!("wait_s = {wait_s}"), &[]), Behavior::Wait(wait_s as Float));
    let tree = forest.parent("repeat", 2, &[wait]);
    assert_eq!(first_successes(&forest, tree), [Some(4), Some(3)]);
}
