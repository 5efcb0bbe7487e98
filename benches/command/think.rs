//! `hotwit bench think`: the work of `benches/think_reference.lua`, through the real tick and the stock modules.
//!
//! Each agent stands in a ring of 16 things and turns round on every frame. So each think senses 8 of them into a
//! memory of 16, retrieves 3, and scores 6 plans of 3 considerations against each.

use std::f32::consts::TAU;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hotwit::{Entity, Frame, Host, Project};
use include_dir::{Dir, include_dir};
use serde_json::json;
use tempfile::TempDir;

use crate::console::Console;

const AGENTS: u64 = 10_000;
const AGENTS_IN_RING: u64 = 10;
const THINGS_IN_RING: u64 = 16;
const RINGS_APART_M: f32 = 50.0;
/// The reference reports its best of as many.
const ROUNDS: usize = 15;
/// Every contestant runs this often, in turn, so that a busy moment cannot favour one.
const HEATS: usize = 3;

static PROJECT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/benches/think");
const REFERENCE: &str = include_str!("../think_reference.lua");

/// The benchmark's project, in a folder of its own. With `--root` it gets that project's scripts.
pub fn project(console: &Console) -> Result<(TempDir, Project)> {
    let folder = tempfile::tempdir()?;
    PROJECT.extract(folder.path())?;
    let own = console.project()?;
    for file in own.files().filter(|file| file.starts_with("scripts/")) {
        let path = folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(path, own.file(file).unwrap_or_default())?;
    }
    let project = Project::open(folder.path())?;
    Ok((folder, project))
}

fn ring_center(ring: u64) -> [f32; 3] {
    [(ring % 32) as f32 * RINGS_APART_M, 0.0, (ring / 32) as f32 * RINGS_APART_M]
}

pub fn things(agents: u64) -> Frame {
    let thing = |nth: u64| {
        let (place, [x, y, z]) = (nth % THINGS_IN_RING, ring_center(nth / THINGS_IN_RING));
        let angle = (place as f32 + 0.5) / THINGS_IN_RING as f32 * TAU;
        let distance_m = 1.5 * (1 + place % 8) as f32;
        let pos = [x + libm::cosf(angle) * distance_m, y, z + libm::sinf(angle) * distance_m];
        Entity::new(agents + nth).kind("thing").pos(pos).prop("size", 1 + (nth * 5 + nth / 16) % 8)
    };
    (0..agents / AGENTS_IN_RING * THINGS_IN_RING).map(thing).fold(Frame::new(0.1), Frame::with)
}

pub fn agents(count: u64) -> Frame {
    let agent = |id| Entity::new(id).kind("walker").mind("crowd").pos(ring_center(id / AGENTS_IN_RING));
    (0..count).map(agent).fold(Frame::new(0.1), Frame::with)
}

pub fn think(console: &Console) -> Result<()> {
    let (_folder, project) = project(console)?;
    let turn =
        |x| (0..AGENTS).map(|id| Entity::new(id).facing([x, 0.0, 0.0])).fold(Frame::new(0.1), Frame::with);
    let mut host = Host::new(&project, 1)?;
    let things = things(AGENTS);
    let agents = agents(AGENTS);
    let turns = [turn(-1.0), turn(1.0)];
    host.tick(&things)?;
    let resident = || memory_stats::memory_stats().map(|stats| stats.physical_mem as u64);
    let before = resident();
    for frame in [&agents].into_iter().chain(&turns).chain(&turns) {
        host.tick(frame)?;
    }
    let bytes = resident().zip(before).map(|(after, before)| after.saturating_sub(before) / AGENTS);

    let mut turns = turns.iter().cycle();
    let mut fastest = Duration::MAX;
    let mut peers = [("lua5.4", None), ("luajit", None)];
    for _ in 0..HEATS {
        for frame in turns.by_ref().take(ROUNDS) {
            let started = Instant::now();
            let errors = &host.tick(frame)?.errors;
            fastest = fastest.min(started.elapsed());
            ensure!(errors.is_empty(), hotwit::Error::from(errors.clone()));
        }
        for (peer, best) in &mut peers {
            *best = reference_ns(peer).into_iter().chain(*best).reduce(f64::min);
        }
    }
    confirm_the_work(&mut host, turns.next())?;

    let ns = fastest.as_nanos() as f64 / AGENTS as f64;
    console.say(format_args!("hotwit {ns:7.0} ns a think, for {AGENTS} agents on one thread"))?;
    for (peer, theirs) in peers {
        console.say(match theirs {
            Some(theirs) => format!("{peer} {theirs:7.0} ns, which is {:.2} times as long", theirs / ns),
            None => format!("{peer} is not installed"),
        })?;
    }
    let rust = super::think_by_hand::ns_per_think(AGENTS as usize, ROUNDS);
    console.say(format_args!("Rust   {rust:7.0} ns by hand, which is {:.2} times as long", rust / ns))?;
    bytes.iter().try_for_each(|bytes| console.say(format_args!("an agent takes {bytes} bytes")))?;
    let [lua54, luajit] = peers.map(|(_, theirs)| theirs);
    console.answer(json!({
        "ns_per_item": ns, "agents": AGENTS, "bytes_per_agent": bytes, "lua54_ns": lua54, "luajit_ns": luajit,
        "rust_ns": rust,
    }))
}

/// A figure is worthless if an edited script has skipped the work.
fn confirm_the_work(host: &mut Host, frame: Option<&Frame>) -> Result<()> {
    host.trace_agent(0, true);
    frame.map(|frame| host.tick(frame)).transpose()?;
    let agent = host.inspect(0)?;
    let sensed = agent.memory.iter().filter(|memory| memory["age_s"] == 0.into()).count();
    let (remembered, scored) = (agent.retrieval.len(), agent.candidates.len());
    ensure!(
        sensed == 8 && remembered == 16 && scored >= 18,
        "a think sensed {sensed}, remembered {remembered} and scored {scored}; expected 8, 16 and 18"
    );
    Ok(())
}

/// Nanoseconds for one think of the reference, if that Lua is installed.
fn reference_ns(lua: &str) -> Option<f64> {
    let output = Command::new(lua).arg("-e").arg(format!("\n{REFERENCE}")).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
