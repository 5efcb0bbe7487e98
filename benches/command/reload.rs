//! `hotwit bench reload`: how long a save takes to come into effect, and how long it holds the tick.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hotwit::{Frame, Host};
use serde_json::json;

use super::{milliseconds, percentile, think};
use crate::console::Console;

const AGENTS: u64 = 100_000;
const SAVES: usize = 21;
const FRAME: Duration = Duration::from_millis(1);
/// Quicker than any person saves.
const BETWEEN_SAVES: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(10);

pub fn reload(console: &Console) -> Result<()> {
    let (folder, project) = think::project(console)?;
    let mut host = Host::new(&project, 1)?;
    host.watch_files()?;
    let file = folder.path().join("methods/crowd/plan.lua");
    // Nobody thinks while a save is timed, so that a tick's time is the reload's own.
    let plan = std::fs::read_to_string(&file)?.replace("think_interval_s = 0", "think_interval_s = 1");
    let (mut waits, mut holds) = (Vec::new(), Vec::new());
    for save in 0..=SAVES {
        // A new name makes a new shape, which has to be compiled.
        std::fs::write(&file, plan.replace("age = ", &format!("age_{save} = ")))?;
        let saved = Instant::now();
        loop {
            let started = Instant::now();
            let reply = host.tick(&Frame::new(0.0))?;
            ensure!(reply.errors.is_empty(), hotwit::Error::from(reply.errors.clone()));
            if !reply.reloaded.is_empty() {
                holds.push(started.elapsed());
                waits.push(saved.elapsed());
                break;
            }
            ensure!(saved.elapsed() < PATIENCE, "the save was not noticed");
            std::thread::sleep(FRAME);
        }
        if save == 0 {
            host.tick(&think::things(AGENTS))?;
            host.tick(&think::agents(AGENTS))?;
            (waits, holds) = <_>::default();
        }
        // The ticks that follow finish the job, and count too.
        for _ in 0..100 {
            let started = Instant::now();
            host.tick(&Frame::new(0.0))?;
            holds.last_mut().into_iter().for_each(|hold| *hold = started.elapsed().max(*hold));
        }
        host.tick(&Frame::new(1.0))?;
        std::thread::sleep(BETWEEN_SAVES);
    }

    let [wait_ms, worst_wait_ms] = [0.5, 1.0].map(|share| milliseconds(percentile(&mut waits, share)));
    let [hold_ms, worst_hold_ms] = [0.5, 1.0].map(|share| milliseconds(percentile(&mut holds, share)));
    console.say(format_args!("a save is in effect after {wait_ms:.0} ms ({worst_wait_ms:.0} at worst)"))?;
    console.say(format_args!(
        "it holds the tick for {hold_ms:.2} ms ({worst_hold_ms:.2} at worst), with {AGENTS} agents"
    ))?;
    console.answer(json!({
        "ns_per_item": wait_ms * 1e6, "save_to_effect_ms": wait_ms, "worst_save_to_effect_ms": worst_wait_ms,
        "tick_held_ms": hold_ms, "worst_tick_held_ms": worst_hold_ms, "agents": AGENTS,
    }))
}
