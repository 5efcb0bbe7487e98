//! The rules of running, over random graphs. Each test also counts the cases that would have broken its rule.
//! This file is the plays that the tests share, and the ways to read them.
//! `GRAPH_SEEDS=1000..1500` tries other graphs than the usual ones.

mod ending;
mod resuming;
mod sameness;
mod sharing;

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
