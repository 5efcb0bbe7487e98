//! `hotwit bench spatial`. `cargo bench --bench spatial` runs the same workload beside kiddo and rstar.

use anyhow::Result;
use hotwit::spatial::Grid;
use serde_json::json;

use super::spatial_workload::{Crowd, Layout, POINTS, hotwit_round};
use super::{milliseconds, percentile};
use crate::console::Console;

const ROUNDS: usize = 15;

pub fn spatial(console: &Console) -> Result<()> {
    let mut results = serde_json::Map::new();
    for layout in Layout::ALL {
        let (mut crowd, mut grid) = (Crowd::new(layout, POINTS, 1), Grid::default());
        let rounds = [(); ROUNDS].map(|()| {
            crowd.step();
            hotwit_round(&mut grid, &crowd.positions)
        });
        let round_ms = milliseconds(percentile(&mut rounds.map(|round| round.total()), 0.5));
        let neighbours = rounds[0].found.neighbours as f64 / POINTS as f64;
        let name = layout.name();
        console.say(format_args!(
            "{name:10} {round_ms:6.1} ms a round, finding {neighbours:.1} points a query"
        ))?;
        results.entry("ns_per_item").or_insert(json!(round_ms * 1e6 / POINTS as f64));
        results.insert(name.into(), json!({ "round_ms": round_ms, "neighbours": neighbours }));
    }
    console.answer(results)
}
