//! `hotwit bench rollback`: what it costs to take a snapshot on every frame, and to go back to one.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hotwit::games::{Match, SAMPLES, Sample, Setup};
use hotwit::{Host, Project};
use serde::Serialize;
use serde_json::json;

use super::percentile;
use crate::console::Console;

const AGENTS: usize = 100;
/// By then every game's agents have memories, and most are in mid-Act.
const WARM_UP_S: f64 = 12.0;
const TIMED_S: f64 = 10.0;

/// Medians over the frames, for all the agents.
#[derive(Serialize)]
struct Figures {
    game: &'static str,
    /// A game that has no room for them all is played several times side by side, and the times are added.
    matches: usize,
    snapshot_us: f64,
    restore_us: f64,
    tick_us: f64,
    checksum_us: f64,
    serde_json_us: f64,
    json_bytes: usize,
}

pub fn rollback(console: &Console) -> Result<()> {
    let project = Project::stock()?;
    let games = SAMPLES.iter().map(|sample| measure(&project, sample)).collect::<Result<Vec<_>>>()?;
    console.say(format_args!("For {AGENTS} agents or just over, in microseconds at the median:"))?;
    let head =
        ["game", "snapshot", "restore", "tick", "checksum", "serde_json", "which is"].map(String::from);
    console.table([head].into_iter().chain(games.iter().map(|it| {
        let [snapshot, restore, tick, checksum, peer] =
            [it.snapshot_us, it.restore_us, it.tick_us, it.checksum_us, it.serde_json_us]
                .map(|us| format!("{us:.0}"));
        let ratio = format!("{:.1} snapshots", it.serde_json_us / it.snapshot_us);
        [it.game.into(), snapshot, restore, tick, checksum, peer, ratio]
    })))?;
    let slowest_us = games.iter().map(|it| it.snapshot_us).fold(0.0, f64::max);
    let least_ratio = games.iter().map(|it| it.serde_json_us / it.snapshot_us).fold(f64::INFINITY, f64::min);
    console.answer(json!({
        "ns_per_item": slowest_us * 1e3 / AGENTS as f64, "serde_json_ratio": least_ratio, "agents": AGENTS, "games": games,
    }))
}

fn measure(project: &Project, sample: &'static Sample) -> Result<Figures> {
    let matches = AGENTS.div_ceil(*sample.agents.end());
    let (mut frames, mut json_bytes) = (Vec::<[Duration; 5]>::new(), 0);
    for seed in 1..=matches as u64 {
        let mut setup = Setup::new(sample.name);
        setup.seed = seed;
        setup.agents = Some(AGENTS.div_ceil(matches));
        setup.seconds = Some(WARM_UP_S + TIMED_S);
        let (times, bytes) = play(project, &setup)?;
        frames.resize(times.len(), <_>::default());
        frames.iter_mut().flatten().zip(times.iter().flatten()).for_each(|(sum, time)| *sum += *time);
        json_bytes += bytes;
    }
    let [snapshot_us, restore_us, tick_us, checksum_us, serde_json_us] = std::array::from_fn(|part| {
        percentile(&mut frames.iter().map(|frame| frame[part]).collect::<Vec<_>>(), 0.5).as_secs_f64() * 1e6
    });
    let game = sample.name;
    Ok(Figures { game, matches, snapshot_us, restore_us, tick_us, checksum_us, serde_json_us, json_bytes })
}

/// Every timed frame is run, taken back and run again, as when a peer's input comes late.
fn play(project: &Project, setup: &Setup) -> Result<(Vec<[Duration; 5]>, usize)> {
    let (mut game, mut host) = (Match::new(setup)?, Host::new(project, setup.seed)?);
    let (mut times, mut kept) = (Vec::new(), host.snapshot());
    while let Some(frame) = game.next_frame(&host) {
        if host.time() < WARM_UP_S {
            host.tick(frame)?;
            continue;
        }
        // Freeing the one that it replaces is part of the cost.
        let ((), snapshot) = timed(|| kept = host.snapshot());
        let first = host.tick(frame)?.clone();
        ensure!(first.errors.is_empty(), hotwit::Error::from(first.errors));
        let (restored, restore) = timed(|| host.restore(&kept));
        let (again, tick) = timed(|| restored.and_then(|_| host.tick(frame).map(drop)));
        again?;
        ensure!(
            *host.reply() == first,
            "{}: tick {} came out otherwise after a restore",
            setup.game,
            first.tick
        );
        let checksum = timed(|| kept.checksum()).1;
        times.push([snapshot, restore, tick, checksum, timed(|| serde_json::to_vec(&kept)).1]);
    }
    Ok((times, kept.to_bytes().len()))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (black_box(work()), started.elapsed())
}
