//! `hotwit bench`

mod crowd;
mod graph;
mod horde;
mod query;
mod reload;
mod rollback;
mod rules;
mod soak;
mod spatial;
mod spatial_workload;
mod squads;
mod think;
mod think_by_hand;

use anyhow::Result;

use crate::console::Console;
use crate::ticks::{milliseconds, percentile};

#[derive(clap::Subcommand)]
pub enum Workload {
    /// 10,000 agents through the real tick, beside the same work in plain Lua
    Think,
    /// 100,000 points moved, indexed and queried
    Spatial,
    /// From saving a Method to its taking effect, under 100,000 agents
    Reload,
    /// The dungeon with 10,000 and with 100,000 agents, on one thread and on two
    Crowd,
    /// A rule table of 12,000 rows, and 10,000 monsters at 40 Hz
    Rules,
    /// 10,000 agents on a behaviour graph, beside bonsai-bt
    Graph,
    /// 10,000 firefight soldiers in squads, all in sight of enemies
    Squads,
    /// A position query of 200 points, beside the same by hand
    Query,
    /// 200 and then 2,000 wolves, or soldiers, in one small square
    Horde,
    /// Snapshots and restores of 100 agents in each sample game, beside serde_json
    Rollback,
    /// 1,000 saves, good and bad, under 10,000 agents, and a month of comings and goings; it fails if anything is lost or leaks
    Soak(soak::Args),
}

pub fn bench(console: &Console, workload: &Workload) -> Result<()> {
    if cfg!(debug_assertions) {
        console.note("this is a debug build, so the figures mean little");
    }
    match workload {
        Workload::Think => think::think(console),
        Workload::Spatial => spatial::spatial(console),
        Workload::Crowd => crowd::crowd(console),
        Workload::Rules => rules::rules(console),
        Workload::Graph => graph::graph(console),
        Workload::Squads => squads::squads(console),
        Workload::Query => query::query(console),
        Workload::Horde => horde::horde(console),
        Workload::Reload => reload::reload(console),
        Workload::Rollback => rollback::rollback(console),
        Workload::Soak(args) => soak::soak(console, args),
    }
}
