//! `hotwit bench graph`: a prioritized list of guarded groups of guarded leaves, through the real tick and in bonsai-bt.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, Status, UpdateArgs};
use hotwit::{Entity, Frame, Host, Project};
use serde_json::json;

use crate::console::Console;

const AGENTS: u64 = 10_000;
const GROUPS: u64 = 10;
const LEAVES: u64 = 4;
/// Each agent wants another leaf after so many ticks. An eighth of them change on each.
const TICKS_A_LEAF: u64 = 8;
const ROUNDS: u64 = 20;
const DT_S: f64 = 0.025;

pub fn graph(console: &Console) -> Result<()> {
    let (mut host, mut trees) = (crowd(console, GROUPS)?, vec![BT::new(tree(), 0); AGENTS as usize]);
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    // The two take turns, so that a change in the machine's speed falls on both alike.
    for round in 0..ROUNDS {
        let ticks = 1 + round * TICKS_A_LEAF..=(round + 1) * TICKS_A_LEAF;
        ours = ours.min(ticks.clone().map(|tick| tick_host(&mut host, tick)).sum::<Result<_>>()?);
        theirs = theirs.min(ticks.map(|tick| tick_trees(&mut trees, tick)).sum::<Result<_>>()?);
    }
    let [ns, bonsai_ns] = [ours, theirs].map(|time| time.as_nanos() as f64 / (AGENTS * TICKS_A_LEAF) as f64);
    let bytes = host.inspect(0)?.state_bytes;
    let wide_bytes = crowd(console, 10 * GROUPS)?.inspect(0)?.state_bytes;
    console
        .say(format_args!("hotwit    {ns:5.0} ns an agent and tick, for {AGENTS} agents on one thread"))?;
    console
        .say(format_args!("bonsai-bt {bonsai_ns:5.0} ns, which is {:.2} times as long", bonsai_ns / ns))?;
    console
        .say(format_args!("running state is {bytes} bytes, and {wide_bytes} in a graph ten times as wide"))?;
    console.answer(json!({
        "ns_per_item": ns, "agents": AGENTS, "bonsai_ns": bonsai_ns, "state_bytes": bytes, "wide_state_bytes": wide_bytes,
    }))
}

/// A group, and a leaf of it. The stride is coprime with their number, so each agent goes through them all.
fn wanted(agent: u64, tick: u64) -> (u64, u64) {
    let nth = (agent / TICKS_A_LEAF + (tick + agent) / TICKS_A_LEAF * 7) % (GROUPS * LEAVES);
    (nth / LEAVES, nth % LEAVES)
}

fn wanting(agent: u64, tick: u64) -> Entity {
    let (group, leaf) = wanted(agent, tick);
    Entity::new(agent).prop("group", group).prop("leaf", leaf)
}

fn project(console: &Console, groups: u64) -> Result<Project> {
    let names = |prefix: &str, count| (0..count).map(|nth| format!("'{prefix}{nth}',")).collect::<String>();
    let guard = |name, value| format!("when = {{ wanted = {{ input = 'self.{name}', is = {value} }} }}");
    let mut nodes = format!("root = {{ children = {{ {} }} }},\n", names("g", groups));
    for group in 0..groups {
        let children = names(&format!("g{group}_"), LEAVES);
        writeln!(nodes, "g{group} = {{ {}, children = {{ {children} }} }},", guard("group", group))?;
        for leaf in 0..LEAVES {
            writeln!(nodes, "g{group}_{leaf} = {{ {}, act = 'work' }},", guard("leaf", leaf))?;
        }
    }
    let plan = format!("return {{ kind = 'graph', think_interval_s = 0, nodes = {{ {nodes} }} }}");
    Ok(console.project()?.with_files([
        (
            "games/bench.lua",
            "return { kinds = { unit = { properties = { group = 'number', leaf = 'number' } } } }",
        ),
        ("methods/bench/observe.lua", "return { game = 'bench', body = 'unit' }"),
        ("methods/bench/retrieve.lua", "return {}"),
        ("methods/bench/plan.lua", &plan),
        ("methods/bench/acts.lua", "return { work = { after = 'hold' } }"),
        ("methods/bench/operates.lua", "return {}"),
        ("methods/bench/review.lua", "return {}"),
        ("methods/bench/evaluate.lua", "return {}"),
    ])?)
}

fn crowd(console: &Console, groups: u64) -> Result<Host> {
    let mut host = Host::new(&project(console, groups)?, 1)?;
    let agents = (0..AGENTS).map(|id| wanting(id, 0).kind("unit").mind("bench"));
    host.tick(&agents.fold(Frame::new(DT_S), Frame::with))?;
    Ok(host)
}

/// Outside the time taken, every agent is checked to be at the leaf that it wants.
fn tick_host(host: &mut Host, tick: u64) -> Result<Duration> {
    let changed = (0..AGENTS).filter(|&id| wanted(id, tick) != wanted(id, tick - 1));
    let frame = changed.map(|id| wanting(id, tick)).fold(Frame::new(DT_S), Frame::with);
    let started = Instant::now();
    let errors = &host.tick(&frame)?.errors;
    let time = started.elapsed();
    ensure!(errors.is_empty(), hotwit::Error::from(errors.clone()));
    for id in 0..AGENTS {
        let ((group, leaf), plan) = (wanted(id, tick), host.activity(id).and_then(|it| it.plan));
        ensure!(
            plan == Some(&format!("g{group}_{leaf}")),
            "agent {id} is at {plan:?}, not at g{group}_{leaf}"
        );
    }
    Ok(time)
}

#[derive(Clone)]
enum Leaf {
    InGroup(u64),
    Wants(u64),
    Work(u64),
}

/// Nodes without memory, so that a higher branch can interrupt a lower.
fn tree() -> Behavior<Leaf> {
    let guarded = |guard, then| Behavior::Sequence(vec![Behavior::Action(guard), then]).memory(false);
    let group = |group| {
        let leaf = |leaf| guarded(Leaf::Wants(leaf), Behavior::Action(Leaf::Work(group * LEAVES + leaf)));
        guarded(Leaf::InGroup(group), Behavior::Select((0..LEAVES).map(leaf).collect()).memory(false))
    };
    Behavior::Select((0..GROUPS).map(group).collect()).memory(false)
}

/// A tree's blackboard is the leaf that it is working at.
fn tick_trees(trees: &mut [BT<Leaf, u64>], tick: u64) -> Result<Duration> {
    let (update, started) = (Event::from(UpdateArgs { dt: DT_S as _ }), Instant::now());
    for (id, tree) in (0..).zip(&mut *trees) {
        let (group, leaf) = wanted(id, tick);
        tree.tick(&update, &mut |args: ActionArgs<Event, Leaf>, working_at| match *args.action {
            Leaf::Work(nth) => {
                *working_at = nth;
                bonsai_bt::RUNNING
            }
            Leaf::InGroup(own) if own == group => (Status::Success, args.dt),
            Leaf::Wants(own) if own == leaf => (Status::Success, args.dt),
            _ => (Status::Failure, args.dt),
        });
    }
    let time = started.elapsed();
    for (id, tree) in (0..).zip(trees) {
        let (group, leaf) = wanted(id, tick);
        ensure!(*tree.blackboard() == group * LEAVES + leaf, "bonsai-bt's tree {id} is at the wrong leaf");
    }
    Ok(time)
}
