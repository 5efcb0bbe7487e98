//! `hotwit bench crowd`: the dungeon at two sizes and on two threads, to show how the host's time and memory grow.

use std::time::Instant;

use anyhow::{Result, ensure};
use hotwit::games::{Match, Setup};
use hotwit::{Host, Project};
use serde::Serialize;
use serde_json::json;

use crate::console::Console;
use crate::ticks::TickMs;

const SIZES: [usize; 2] = [10_000, 100_000];
/// By then the heroes have met their first pack.
const WARM_UP_S: f64 = 2.0;
const TIMED_S: f64 = 3.0;

#[derive(Serialize)]
struct Figures {
    agents: usize,
    threads: usize,
    tick_ms: TickMs,
    /// Resident memory, of the host and the game together.
    bytes: Option<usize>,
}

/// A game and its hosts, which hold their memory until they are dropped.
type Crowd = (Match, Vec<Host>);

pub fn crowd(console: &Console) -> Result<()> {
    let project = console.project()?;
    // The small crowd is kept, or the large one would reuse its memory and seem to need less.
    let ([small], _kept) = measure(console, &project, SIZES[0], [1])?;
    let ([large], _) = measure(console, &project, SIZES[1], [1])?;
    console.say("and taking turns, tick by tick, so that both meet the same machine:")?;
    let ([alone, shared], _) = measure(console, &project, SIZES[1], [1, 2])?;

    let time_ratio = large.tick_ms.median / small.tick_ms.median;
    let memory_ratio = large.bytes.zip(small.bytes).map(|(large, small)| large as f64 / small as f64);
    let memory = memory_ratio.map(|ratio| format!(" and {ratio:.1} times the memory")).unwrap_or_default();
    let times = large.agents / small.agents;
    console.say(format_args!("{times} times the agents take {time_ratio:.1} times the time{memory}"))?;
    let speed_up = alone.tick_ms.median / shared.tick_ms.median;
    console.say(format_args!("two threads are {speed_up:.2} times as fast as one"))?;
    console.answer(json!({
        "ns_per_item": large.tick_ms.median * 1e6 / large.agents as f64,
        "time_ratio": time_ratio, "memory_ratio": memory_ratio, "speed_up": speed_up, "sizes": [small, large, shared],
    }))
}

/// Plays one match to a host for each count of threads.
fn measure<const HOSTS: usize>(
    console: &Console,
    project: &Project,
    agents: usize,
    threads: [usize; HOSTS],
) -> Result<([Figures; HOSTS], Crowd)> {
    let mut setup = Setup::new("dungeon");
    (setup.agents, setup.seconds) = (Some(agents), Some(WARM_UP_S + TIMED_S));
    let resident = || memory_stats::memory_stats().map(|stats| stats.physical_mem);
    let mut hosts = Vec::new();
    for threads in threads {
        hosts.push_mut(Host::new(project, setup.seed)?).set_threads(threads)?;
    }
    let before = resident().filter(|_| HOSTS == 1);
    let (mut game, mut ticks) = (Match::new(&setup)?, threads.map(|_| Vec::new()));
    while let Some(frame) = game.next_frame(&hosts[0]) {
        for (host, ticks) in hosts.iter_mut().zip(&mut ticks) {
            let started = Instant::now();
            let reply = host.tick(frame)?;
            if reply.time > WARM_UP_S {
                ticks.push(started.elapsed());
            }
            ensure!(reply.errors.is_empty(), hotwit::Error::from(reply.errors.clone()));
        }
        ensure!(hosts.iter().skip(1).all(|it| it.reply() == hosts[0].reply()), "the threads changed a reply");
    }
    ensure!(game.metrics()["chase_s"] > 0.0, "no enemy gave chase, so the figures would mean nothing");

    let bytes = resident().zip(before).and_then(|(after, before)| after.checked_sub(before));
    let each = bytes.map(|bytes| format!("; {} bytes an agent", bytes / agents)).unwrap_or_default();
    let dt_s = setup.sample()?.dt_s;
    let figures = std::array::from_fn(|nth| Figures {
        agents,
        threads: threads[nth],
        tick_ms: TickMs::of(&mut ticks[nth], dt_s),
        bytes,
    });
    for Figures { threads, tick_ms, .. } in &figures {
        console.say(format_args!("{agents:6} agents, {threads} thread(s): a tick takes {tick_ms}{each}"))?;
    }
    Ok((figures, (game, hosts)))
}
