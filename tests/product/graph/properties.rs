//! The rules of running, over random graphs. Each test also counts the cases that would have broken its rule.
//! `GRAPH_SEEDS=1000..1500` tries other graphs than the usual ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use hotwit::{Fields, Frame, Host, Inspection, Record, Reply, Snapshot, Squad, Stage};

use super::random::*;
use super::*;
use crate::fixture::*;

const TICKS: usize = 60;
const AGENTS: [u64; 3] = [1, 2, 3];

fn seeds() -> Range<u64> {
    let Ok(given) = std::env::var("GRAPH_SEEDS") else { return 0..40 };
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// Graphs, and the project that has them.
type Edition = (Vec<Graph>, Project);

fn edition(graphs: impl Iterator<Item = Graph>) -> Edition {
    let graphs: Vec<_> = graphs.collect();
    let project = project_of(&graphs);
    (graphs, project)
}

static FIRST: LazyLock<Edition> = LazyLock::new(|| edition(seeds().map(|seed| Graph::new(seed, EVERYTHING))));
static EDITED: LazyLock<Edition> = LazyLock::new(|| {
    edition(FIRST.0.iter().cloned().map(|mut graph| {
        graph.edit();
        graph
    }))
});
/// Agents that heed nothing but themselves, and so can doze for long.
static LONERS: LazyLock<Edition> = LazyLock::new(|| {
    let reach = Reach { reads_shared: false, locks_shared: false, throws_dice: true };
    edition(seeds().map(|seed| Graph::new(seed, reach)).filter(Graph::is_blind))
});

/// How often each thing of interest has happened.
#[derive(Default)]
struct Tally(BTreeMap<String, u32>);

impl Tally {
    fn count(&mut self, what: &str, has_happened: bool) {
        *self.0.entry(what.into()).or_default() += u32::from(has_happened);
    }

    fn assert_each_at_least(&self, least: u32) {
        assert!(!self.0.is_empty() && self.0.values().all(|count| *count >= least), "{:#?}", self.0);
    }
}

/// One tick of one graph, and how it left the agents.
struct Tick {
    graph: &'static Graph,
    frame: Frame,
    reply: Reply,
    agents: Vec<Inspection>,
}

fn step(host: &mut Host, game: &mut Game) -> (Frame, Reply) {
    let frame = game.frame();
    let reply = host.tick(&frame).unwrap().clone();
    assert_eq!(reply.errors, []);
    game.take(&reply);
    (frame, reply)
}

/// Each graph is played, edited while it runs, and played on. Then its agents are removed.
/// A reload takes as long as many plays, so most graphs meet their edit by being restored in a host that has it.
static PLAYS: LazyLock<Vec<Vec<Tick>>> = LazyLock::new(|| {
    let mut hosts = [&FIRST.1, &EDITED.1].map(|project| Host::new(project, 0).unwrap());
    let play = |(first, edited): (&'static Graph, &'static Graph)| {
        let (mut game, mut ticks) = (Game::new(first.seed), Vec::new());
        let mut play_on = |host: &mut Host, graph| {
            host.trace_all(true);
            for _ in 0..TICKS {
                let (frame, reply) = step(host, &mut game);
                ticks.push(Tick {
                    graph,
                    frame,
                    reply,
                    agents: AGENTS.map(|id| host.inspect(id).unwrap()).into(),
                });
            }
        };
        hosts[0].reset(first.seed);
        play_on(&mut hosts[0], first);
        if first.seed % 10 == 0 {
            hosts[0].reload(&EDITED.1).unwrap();
            hosts[1] = std::mem::replace(&mut hosts[0], Host::new(&FIRST.1, 0).unwrap());
        } else {
            let snapshot = hosts[0].snapshot();
            hosts[1].restore(&snapshot).unwrap();
        }
        play_on(&mut hosts[1], edited);
        let mut frame = Frame::new(DT);
        frame.remove.extend(AGENTS);
        let reply = hosts[1].tick(&frame).unwrap().clone();
        ticks.push(Tick { graph: edited, frame, reply, agents: Vec::new() });
        ticks
    };
    FIRST.0.iter().zip(&EDITED.0).map(play).collect()
});

/// One agent's side of a play.
#[derive(Clone, Copy)]
struct Life {
    ticks: &'static [Tick],
    agent: u64,
}

fn lives() -> impl Iterator<Item = Life> {
    PLAYS.iter().flat_map(|ticks| AGENTS.map(|agent| Life { ticks, agent }))
}

impl Life {
    fn records(self, tick: &'static Tick) -> impl Iterator<Item = &'static Record> {
        tick.reply.trace.iter().filter(move |record| record.agent == self.agent)
    }

    fn all_records(self) -> impl Iterator<Item = (&'static Tick, &'static Record)> {
        self.ticks.iter().flat_map(move |tick| self.records(tick).map(move |record| (tick, record)))
    }

    /// As the graph first had it or, if it is new, as the edit does. A stimulus is no node.
    fn node(self, name: &str) -> Option<&'static Node> {
        self.ticks[0].graph.nodes.get(name).or(self.ticks[TICKS].graph.nodes.get(name))
    }

    fn sort(self, name: &str) -> &'static str {
        self.node(name).map_or("stimulus", |node| node.sort)
    }

    fn stack(self, tick: &'static Tick) -> &'static [Fields] {
        let agent = tick.agents.iter().find(|it| it.agent == self.agent);
        agent.and_then(|it| it.lists.get("stack")).map_or(&[], Vec::as_slice)
    }

    /// For a failure's message: the graph, and the agent's last few ticks.
    fn story(self, until: &Tick) -> String {
        let is_late = |record: &Record| (until.reply.time - 3.0..=until.reply.time).contains(&record.t);
        let records = self.all_records().map(|(_, record)| record).filter(|record| is_late(record));
        let lines =
            records.map(|it| format!("{} {:?} {} {} {}\n", it.t, it.stage, it.event, it.name(), outcome(it)));
        let (graph, tick) = (until.graph, until.reply.tick);
        format!(
            "seed {}, agent {}, tick {tick}\n{}\n{}",
            graph.seed,
            self.agent,
            graph.text(),
            lines.collect::<String>()
        )
    }
}

fn outcome(record: &Record) -> &str {
    record.fields["outcome"].as_text().unwrap_or("")
}

fn number(fields: &Fields, name: &str) -> f64 {
    fields[name].as_number().unwrap()
}

pub(super) fn name_of(frame: &Fields) -> &str {
    frame["node"].as_text().unwrap().split('.').next().unwrap()
}

/// Takes the last such item out of a list, and gives whether there was one.
fn take<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    list.iter().rposition(|it| *it == item).map(|place| list.remove(place)).is_some()
}

/// Keeps a list of the nodes that the trace has entered and not left.
fn follow<'a>(open: &mut Vec<&'a str>, record: &'a Record) {
    match &*record.event {
        "enter" => open.push(record.name()),
        "leave" => drop(take(open, record.name())),
        _ => {}
    }
}

#[test]
fn every_start_has_one_end() {
    let mut tally = Tally::default();
    let others = ["stimulus", "success", "failure", "interrupted", "died", "removed"];
    LEAVES.iter().chain(&PARENTS).chain(&others).for_each(|what| tally.count(what, false));
    for life in lives() {
        let mut open = Vec::new();
        for tick in life.ticks {
            for record in life.records(tick) {
                let is_node = matches!(&*record.event, "enter" | "leave");
                let key = (is_node, record.stage, record.name(), record.fields["op"].as_id());
                match &*record.event {
                    "enter" | "start" => {
                        let is_second_plan = !is_node
                            && open.iter().any(|it: &(_, _, _, _)| (it.0, it.1) == (false, Stage::Plan));
                        assert!(record.stage != Stage::Plan || !is_second_plan, "{}", life.story(tick));
                        tally.count("a node runs in two places at once", is_node && open.contains(&key));
                        open.push(key);
                    }
                    "leave" | "end" => assert!(take(&mut open, key), "{record:?}: {}", life.story(tick)),
                    _ => continue,
                }
                if record.event == "leave" {
                    tally.count(life.sort(record.name()), true);
                    tally.count(outcome(record), true);
                }
                tally.count("an edit takes a running node away", {
                    record.event == "leave"
                        && life.node(record.name()).is_some()
                        && !tick.graph.nodes.contains_key(record.name())
                });
            }
            let mut entered: Vec<_> = open.iter().filter(|it| it.0).map(|it| it.2).collect();
            let mut running: Vec<_> = life.stack(tick).iter().map(name_of).collect();
            entered.sort_unstable();
            running.sort_unstable();
            assert_eq!(entered, running, "{}", life.story(tick));
        }
        assert_eq!(open, [], "{}", life.story(life.ticks.last().unwrap()));
    }
    // A node that only has conditions is seldom traced.
    tally.0.remove("check");
    tally.assert_each_at_least(5);
}

/// Whether each of `rest` can be hung under a parent that has room for it.
fn can_hang(rest: &[&str], parents: &mut [(Vec<&str>, usize)]) -> bool {
    let Some((name, rest)) = rest.split_first() else { return true };
    (0..parents.len()).any(|place| {
        if parents[place].1 == 0 || !parents[place].0.contains(name) {
            return false;
        }
        parents[place].1 -= 1;
        let fits = can_hang(rest, parents);
        parents[place].1 += 1;
        fits
    })
}

/// Whether these nodes, the first being the top, are one tree that branches only at parallel nodes.
/// With `may_glance`, a parent without memory may be trying one more child beside its running one.
fn is_one_branch(open: &[&str], graphs: &[&Graph], may_glance: bool) -> bool {
    let parent = |name: &&str| {
        let (mut children, mut room) = (Vec::new(), 1);
        for graph in graphs {
            children.extend(STIMULI.iter().filter(|_| *name == "root"));
            children
                .extend(STIMULI.iter().position(|it| it == name).map(|place| graph.stimuli[place].as_str()));
            if let Some(node) = graph.nodes.get(*name) {
                children.extend(node.children.iter().map(String::as_str));
                room = if node.sort == "parallel" {
                    usize::MAX
                } else {
                    1 + usize::from(may_glance && node.is_memoryless)
                };
            }
        }
        (children, room)
    };
    open.is_empty() || can_hang(&open[1..], &mut open.iter().map(parent).collect::<Vec<_>>())
}

#[test]
fn the_old_branch_ends_before_the_new_starts() {
    let mut tally = Tally::default();
    for life in lives() {
        let (mut open, mut jobs) = (Vec::new(), BTreeMap::new());
        for (place, tick) in life.ticks.iter().enumerate() {
            let graphs = [life.ticks[place.saturating_sub(1)].graph, tick.graph];
            let mut has_cancelled = false;
            for record in life.records(tick) {
                follow(&mut open, record);
                let (op, job) = (record.fields["op"].as_id(), record.fields["args"]["job"].as_text());
                if record.stage == Stage::Operate && record.event == "end" {
                    has_cancelled |= jobs.remove(&op).is_some()
                        && outcome(record) != "success"
                        && outcome(record) != "failure";
                }
                jobs.extend(job.map(|job| (op, job)));
                let starts_work = job.is_some() || record.stage == Stage::Plan && record.event == "start";
                // An effect interrupts nothing, and does not last.
                let is_effect = |name: &str| {
                    let stimulus = STIMULI.iter().position(|it| *it == name);
                    life.sort(stimulus.map_or(name, |place| &tick.graph.stimuli[place])) == "effect"
                };
                let branch: Vec<_> = open.iter().copied().filter(|name| !is_effect(name)).collect();
                assert!(is_one_branch(&branch, &graphs, !starts_work), "{open:?}: {}", life.story(tick));
                let mut owners = open.clone();
                assert!(jobs.values().all(|job| take(&mut owners, job)), "{jobs:?}: {}", life.story(tick));
                tally.count("an Operate replaces another", job.is_some() && has_cancelled);
                tally.count("Operates run side by side", job.is_some() && jobs.len() > 1);
            }
            assert!(is_one_branch(&open, &[tick.graph], false), "{open:?}: {}", life.story(tick));
        }
    }
    tally.assert_each_at_least(20);
}

#[test]
fn nothing_finished_is_interrupted() {
    let mut tally = Tally::default();
    for life in lives() {
        let (mut jobs, mut waits) = (BTreeMap::new(), Vec::<(&str, f64)>::new());
        for tick in life.ticks {
            let leaves: Vec<_> = life.records(tick).filter(|record| record.event == "leave").collect();
            if leaves.iter().any(|record| matches!(outcome(record), "died" | "removed")) {
                waits.clear();
                continue;
            }
            let mut ends: Vec<_> = leaves.iter().map(|record| (record.name(), outcome(record))).collect();
            let is_cut_above = |name: &str| {
                let is_parent = |it: &Record| {
                    life.node(it.name()).is_some_and(|node| node.children.iter().any(|child| child == name))
                };
                leaves.iter().any(|record| outcome(record) == "interrupted" && is_parent(record))
            };
            for (job, done) in tick.frame.done.iter().filter_map(|done| Some((*jobs.get(&done.op)?, done))) {
                let expected = (job, if done.ok { "success" } else { "failure" });
                assert!(take(&mut ends, expected), "{expected:?}: {}", life.story(tick));
                tally.count("an Operate ends as its branch is interrupted", is_cut_above(job));
            }
            let now_s = tick.reply.time;
            for &(name, _) in waits
                .iter()
                .filter(|(_, until_s)| now_s >= *until_s)
                .filter(|it| tick.graph.nodes.contains_key(it.0))
            {
                assert!(take(&mut ends, (name, "success")), "{name}: {}", life.story(tick));
                tally.count("a wait ends as its branch is interrupted", is_cut_above(name));
            }
            let own = tick.reply.start.iter().filter(|operate| operate.agent == life.agent);
            jobs.extend(own.filter_map(|operate| Some((operate.op, operate.args["job"].as_text()?))));
            let is_wait =
                |frame: &&Fields| life.sort(name_of(frame)) == "wait" && number(frame, "started_s") >= 0.0;
            let until_s = |frame| number(frame, "started_s") + life.node(name_of(frame)).unwrap().wait_s;
            waits = life
                .stack(tick)
                .iter()
                .filter(is_wait)
                .map(|frame| (name_of(frame), until_s(frame)))
                .collect();
        }
    }
    tally.assert_each_at_least(5);
}

/// One start of a node, as the trace tells it.
struct Run {
    entered: &'static Record,
    left: &'static Record,
    tick: &'static Tick,
    /// All that was traced since its last run. A task is first called before it is known to last, and so to be entered.
    inside: Vec<&'static Record>,
    /// Whether the node's last run was interrupted, in this life.
    follows_interruption: bool,
}

/// Each node's runs, in order. The trace cannot tell apart two runs of a node at once, so such nodes are left out.
fn runs(life: Life) -> BTreeMap<&'static str, Vec<Run>> {
    let (mut runs, mut twins) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let (records, mut open): (Vec<_>, _) = (life.all_records().collect(), BTreeMap::new());
    for (place, &(tick, record)) in records.iter().enumerate() {
        if record.event == "enter" && open.insert(record.name(), place).is_some() {
            twins.push(record.name());
        } else if let Some(first) = (record.event == "leave").then(|| open.remove(record.name())).flatten() {
            let since =
                records[..first].iter().rposition(|it| it.1.event == "leave" && it.1.name() == record.name());
            let inside = records[since.map_or(0, |at| at + 1)..place].iter().map(|it| it.1).collect();
            let (own, entered) = (runs.entry(record.name()).or_default(), records[first].1);
            let follows_interruption = own.last().is_some_and(|last: &Run| {
                let mut between =
                    life.ticks.iter().filter(|it| (last.left.t..entered.t).contains(&it.reply.time));
                outcome(last.left) == "interrupted"
                    && between.all(|it| it.agents[life.agent as usize - 1].alive)
            });
            own.push(Run { entered, left: record, tick, inside, follows_interruption });
        }
    }
    runs.retain(|name, _| !twins.contains(name) && life.node(name).is_some());
    runs
}

#[test]
fn an_interrupted_leaf_starts_afresh_unless_it_resumes() {
    let mut tally = Tally::default();
    for life in lives() {
        for (name, runs) in runs(life) {
            let (node, mut spent_s) = (life.node(name).unwrap(), 0.0);
            for run in runs {
                let was_interrupted = run.follows_interruption;
                spent_s = if was_interrupted && node.resumes { spent_s } else { 0.0 };
                let (lasted_s, story) =
                    (run.left.t - run.entered.t, || format!("{name}: {}", life.story(run.tick)));
                let probe = run.inside.iter().find(|record| record.event == "probe" && record.name() == name);
                if let Some(probe) = probe.filter(|_| !node.resumes || !was_interrupted) {
                    let seen = ["thinks", "elapsed_s"].map(|field| number(&probe.fields, field));
                    assert_eq!(seen, [0.0, 0.0], "{}", story());
                    tally.count("a task starts afresh", was_interrupted);
                }
                if node.sort == "wait" && node.lock.is_none() && outcome(run.left) == "success" {
                    // No tick is longer than 0.25 s.
                    let over_s = spent_s + lasted_s - node.wait_s;
                    assert!((-1e-6..0.25).contains(&over_s), "{}", story());
                    tally.count("a wait starts afresh", was_interrupted && !node.resumes);
                    tally.count("a wait resumes", spent_s > 0.0);
                }
                spent_s += lasted_s;
            }
        }
    }
    tally.assert_each_at_least(5);
}

#[test]
fn an_interrupted_sequence_starts_afresh_unless_it_resumes() {
    let mut tally = Tally::default();
    for life in lives() {
        for (name, runs) in runs(life) {
            let node = life.node(name).unwrap();
            let is_unedited =
                life.ticks[TICKS].graph.nodes.get(name).is_none_or(|it| it.children == node.children);
            if node.sort != "sequence" || node.is_memoryless || !is_unedited {
                continue;
            }
            // The trace does not say under which parent a node is entered.
            let is_own = |child: &str| [0, TICKS].iter().all(|&at| life.ticks[at].graph.uses(child) <= 1);
            let step_of = |record: &Record| {
                node.children.iter().position(|child| child == record.name() && is_own(child))
            };
            let mut next = 0;
            for run in runs {
                let story = || format!("{name}: {}", life.story(run.tick));
                let steps: Vec<_> = run
                    .inside
                    .iter()
                    .filter_map(|it| Some((step_of(it)?, outcome(it), &*it.event)))
                    .collect();
                let first = steps.iter().find(|step| step.2 == "enter").map(|step| step.0);
                let is_redirected = life
                    .all_records()
                    .any(|(_, it)| it.t == run.entered.t && life.sort(it.name()) == "redirect");
                if node.resumes && run.follows_interruption {
                    // It may have resumed and ended meanwhile, and left no trace if it came only to conditions.
                    let before = life.ticks.iter().rfind(|tick| tick.reply.time < run.entered.t).unwrap();
                    let mut notes =
                        before.agents[life.agent as usize - 1].lists.get("notes").into_iter().flatten();
                    let is_kept = notes
                        .any(|note| note["key"].as_text() == Some("resume_count") && name_of(note) == name);
                    let is_second_try = life.all_records().any(|(_, it)| {
                        it.t == run.entered.t
                            && (outcome(it) == "failure" || it.name() == "root" && it.event == "leave")
                    });
                    next = if is_kept && !is_second_try { next } else { 0 };
                    assert!(first.is_none_or(|first| first >= next), "it repeats a step: {}", story());
                    tally.count("a sequence resumes", first.is_some() && next > 0);
                } else {
                    let head = life.node(&node.children[0]).unwrap();
                    let leaves_trace =
                        matches!(head.sort, "operate" | "wait" | "probe") && head.lock.is_none();
                    if leaves_trace && is_own(&node.children[0]) && !is_redirected {
                        assert!(first.is_none_or(|first| first == 0), "it skips a step: {}", story());
                        tally.count(
                            "a sequence starts afresh",
                            first.is_some() && run.follows_interruption && next > 0,
                        );
                    }
                    next = 0;
                }
                let last = steps.iter().rfind(|step| step.2 == "leave");
                next = last.map_or(next, |(step, outcome, _)| step + usize::from(*outcome == "success"));
            }
        }
    }
    tally.assert_each_at_least(3);
}

#[test]
fn locks_keep_branches_apart_and_are_always_released() {
    let mut tally = Tally::default();
    for ticks in PLAYS.iter() {
        let mut waited = BTreeMap::<_, u32>::new();
        for (before, tick) in ticks.iter().zip(&ticks[1..ticks.len() - 1]) {
            let mut at_door = 0;
            for (agent, earlier) in tick.agents.iter().zip(&before.agents) {
                let life = Life { ticks, agent: agent.agent };
                let (stack, lock_of) = (life.stack(tick), |name| life.node(name).and_then(|node| node.lock));
                for lock in ["hands", "door"] {
                    let (holders, waiters): (Vec<_>, Vec<_>) = (0..stack.len())
                        .filter(|&place| lock_of(name_of(&stack[place])) == Some(lock))
                        .partition(|&place| number(&stack[place], "started_s") >= 0.0);
                    for pair in holders.windows(2) {
                        let is_below = |frame| number(frame, "depth") > number(&stack[holders[0]], "depth");
                        assert!(
                            stack[holders[0] + 1..=pair[1]].iter().all(is_below),
                            "{lock}: {}",
                            life.story(tick)
                        );
                    }
                    let is_used_by = |agent| {
                        let other = Life { ticks, agent };
                        let held = other.stack(tick).iter().filter(|frame| number(frame, "started_s") >= 0.0);
                        let left = other.records(tick).filter(|record| record.event == "leave");
                        held.map(name_of)
                            .chain(left.map(Record::name))
                            .any(|name| lock_of(name) == Some(lock))
                    };
                    let is_free =
                        !AGENTS.into_iter().filter(|&id| lock == "door" || id == life.agent).any(is_used_by);
                    let idle = waited.entry((life.agent, lock)).or_default();
                    *idle = if is_free && !waiters.is_empty() { *idle + 1 } else { 0 };
                    assert!(*idle < 3, "it waits for {lock}, which is free: {}", life.story(tick));
                    tally.count(&format!("a node waits for {lock}"), !waiters.is_empty() && !is_free);
                    at_door += usize::from(lock == "door" && !holders.is_empty());
                    assert!(
                        lock != "door" || holders.is_empty() || !agent.claims.is_empty(),
                        "{}",
                        life.story(tick)
                    );
                }

                let has_use = stack.iter().map(name_of).any(|name| lock_of(name) == Some("door"));
                assert!(agent.claims.is_empty() || has_use && agent.alive, "{}", life.story(tick));
                let is_released = !earlier.claims.is_empty() && agent.claims.is_empty();
                tally.count("the door is released", is_released && agent.alive);
                tally.count("the door is released by a death", is_released && !agent.alive);
                assert!(at_door <= 1, "{}", life.story(tick));
            }
        }
    }
    tally.assert_each_at_least(5);
}

#[test]
fn a_shared_value_reaches_the_others_on_the_next_tick() {
    let mut tally = Tally::default();
    let shared =
        |tick: &Tick| tick.agents[0].shared.get("global/shared").map_or(0.0, |it| it.as_number().unwrap());
    // Agent 1 is the writer, and takes its turn first.
    for life in lives().filter(|life| life.agent != 1) {
        for (before, tick) in life.ticks.iter().zip(&life.ticks[1..]) {
            for probe in life.records(tick).filter(|record| record.event == "probe") {
                assert_eq!(number(&probe.fields, "shared"), shared(before), "{}", life.story(tick));
                tally.count("it is read in the tick of a write", shared(tick) != shared(before));
            }
        }
    }
    tally.assert_each_at_least(5);
}

/// What an agent did, without the numbers of its Operates or the ids of others.
fn deeds(host: &mut Host, seed: u64, cast: &[(u64, u64)]) -> BTreeMap<u64, Vec<String>> {
    host.reset(seed);
    host.trace_all(true);
    let (mut game, mut deeds) = (Game::with_cast(seed, cast), BTreeMap::<_, Vec<_>>::new());
    for _ in 0..TICKS {
        for it in step(host, &mut game).1.trace.iter().filter(|record| record.stage != Stage::Observe) {
            let (part, _) = cast.iter().find(|(_, id)| *id == it.agent).unwrap();
            deeds.entry(*part).or_default().push(format!(
                "{} {} {} {}",
                it.t,
                it.event,
                it.name(),
                outcome(it)
            ));
        }
    }
    deeds
}

#[test]
fn the_order_of_agents_changes_nothing() {
    // Of two that ask for a shared lock in one tick, the first has it. So these graphs have none.
    let reach = Reach { reads_shared: true, locks_shared: false, throws_dice: false };
    let (graphs, project) = edition(seeds().step_by(2).map(|seed| Graph::new(seed, reach)));
    let (mut host, mut tally) = (Host::new(&project, 0).unwrap(), Tally::default());
    for graph in &graphs {
        let writer_first = deeds(&mut host, graph.seed, &[(0, 1), (1, 2)]);
        assert_eq!(deeds(&mut host, graph.seed, &[(1, 1), (0, 2)]), writer_first, "{}", graph.text());
        tally.count(
            "the writer matters to the reader",
            deeds(&mut host, graph.seed, &[(1, 2)]).get(&1) != writer_first.get(&1),
        );
    }
    tally.assert_each_at_least(3);
}

#[test]
fn agents_that_share_parameters_share_no_running_state() {
    let (graphs, project) = &*LONERS;
    let (mut host, mut tally) = (Host::new(project, 0).unwrap(), Tally::default());
    for graph in graphs {
        let together = deeds(&mut host, graph.seed, &[(0, 1), (1, 2), (2, 3)]);
        tally.count("a parameter is shared", !host.inspect(2).unwrap().shared.is_empty());
        tally.count("agents go their own ways", together.get(&0) != together.get(&1));
        assert_eq!(deeds(&mut host, graph.seed, &[(1, 2)]).get(&1), together.get(&1), "{}", graph.text());
    }
    tally.assert_each_at_least(3);
}

#[test]
fn a_restored_snapshot_goes_on_identically() {
    let ([mut first, mut second], mut tally) =
        ([0, 99].map(|seed| Host::new(&FIRST.1, seed).unwrap()), Tally::default());
    for ticks in PLAYS.iter() {
        let (seed, saved_at) = (ticks[0].graph.seed, 10 + ticks[0].graph.seed as usize % 25);
        let mut game = Game::new(seed);
        first.reset(seed);
        first.trace_all(true);
        (0..saved_at).for_each(|_| drop(step(&mut first, &mut game)));
        second.restore(&Snapshot::from_bytes(&first.snapshot().to_bytes()).unwrap()).unwrap();
        second.trace_all(true);
        for tick in &ticks[saved_at..saved_at + 25] {
            let (_, reply) = step(&mut second, &mut game);
            assert_eq!(reply.trace, tick.reply.trace, "{}", tick.graph.text());
            assert_eq!(requests(&reply), requests(&tick.reply), "{}", tick.graph.text());
        }
        for agent in &ticks[saved_at - 1].agents {
            for list in ["stack", "notes", "params", "stimuli", "beside"] {
                tally.count(list, agent.lists.contains_key(list));
            }
            tally.count("claims", !agent.claims.is_empty());
        }
    }
    tally.assert_each_at_least(3);
}

fn requests(reply: &Reply) -> impl PartialEq + std::fmt::Debug + use<> {
    (reply.tick, reply.start.clone(), reply.cancel.clone(), reply.signals.clone())
}

#[test]
fn untraced_agents_that_doze_ask_for_the_same_as_traced_ones_that_do_not() {
    let mut tally = Tally::default();
    for (graphs, project) in [&*FIRST, &*LONERS] {
        let mut host = Host::new(project, 0).unwrap();
        for graph in graphs.iter().filter(|graph| graph.is_blind()) {
            let mut play = |is_traced| {
                let mut game = Game::new(graph.seed);
                game.think_interval_s = [0.0, 0.0, 0.3][graph.seed as usize % 3];
                host.reset(graph.seed);
                host.trace_all(is_traced);
                // Tracing does not keep an agent awake. Being in a squad does, and changes nothing else here.
                let mut muster = Frame::new(DT);
                muster.squads.extend(is_traced.then(|| Squad::new("red").members(AGENTS)));
                host.tick(&muster).unwrap();
                let mut dozing = Vec::new();
                let play_tick = |_| {
                    let (frame, reply) = step(&mut host, &mut game);
                    let is_calm = frame.set.is_empty() && frame.events.is_empty() && frame.done.is_empty();
                    let has_woken = reply.start.iter().any(|operate| dozing.contains(&operate.agent));
                    tally.count("news wakes an agent to an Operate", has_woken && !is_calm);
                    tally.count("time alone wakes an agent to an Operate", has_woken && is_calm);
                    dozing = AGENTS.into_iter().filter(|&id| host.inspect(id).unwrap().dozed > 0).collect();
                    assert!(!is_traced || dozing.is_empty());
                    requests(&reply)
                };
                (0..TICKS).map(play_tick).collect::<Vec<_>>()
            };
            for (untraced, traced) in play(false).into_iter().zip(play(true)) {
                assert_eq!(untraced, traced, "seed {}\n{}", graph.seed, graph.text());
            }
        }
    }
    tally.assert_each_at_least(5);
}
