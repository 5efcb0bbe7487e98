//! A month of game time in which everything comes and goes: agents, squads, zones, kinds, lists, names and ids.

use anyhow::{Result, ensure};
use hotwit::{Done, Entity, Event, Frame, Host, Project, Squad, Values, Zone};
use serde::Serialize;

use super::plots::{self, AGENTS_ON_PLOT, MINDS, QUARRY_FROM};
use crate::console::Console;

const MONTH_S: f64 = 30.0 * 86_400.0;
/// A wave has a plot for each mind several times over. It arrives on one tick, and leaves so many later.
const PLOTS_IN_WAVE: u64 = 16;
const SPAWNS_IN_WAVE: u64 = PLOTS_IN_WAVE * (AGENTS_ON_PLOT + 1);
const LIFE_TICKS: u64 = 4;
/// The first of the ids that are never used twice. It is a Steam id.
const FIRST_LARGE_ID: u64 = 76_561_197_960_265_728;
/// With fewer, the heap has not settled and its growth says nothing.
const SPAWNS_TO_JUDGE_MEMORY: u64 = 1_000_000;

#[derive(Serialize)]
pub struct Churned {
    spawns: u64,
    /// At the median of each tenth.
    resident_mb: Option<[f64; 10]>,
    /// What the fresh agents asked for, both before and after.
    operates_compared: usize,
}

pub fn churn(console: &Console, stock: &Project, spawns: u64) -> Result<Churned> {
    const SOLDIER: &str = "methods/firefight/plan.lua";
    let plan = stock.file(SOLDIER).unwrap_or_default();
    let with_callsign =
        plan.replacen("params = {", "params = { callsign = { type = 'text', value = '' },", 1);
    let mut host = Host::new(&stock.with_files([(SOLDIER, with_callsign)])?, 1)?;
    let at_first = conduct_of_newcomers(&mut host)?;

    let (waves, mut resident) = (spawns.div_ceil(SPAWNS_IN_WAVE), Vec::new());
    let progress = console.progress("churning", waves);
    for wave in 0..waves + LIFE_TICKS {
        let mut frame = Frame::new(MONTH_S / waves as f64);
        wave.checked_sub(LIFE_TICKS).into_iter().for_each(|old| frame.remove.extend(ids_of(old)));
        if wave < waves {
            arrive(&mut frame, wave);
        }
        tick(&mut host, frame)?;
        resident.extend(memory_stats::memory_stats().map(|stats| stats.physical_mem));
        progress.inc(1);
    }
    drop(progress);
    ensure!(host.agents().len() == 0, "{} agents have outlived their removal", host.agents().len());
    ensure!(
        conduct_of_newcomers(&mut host)? == at_first,
        "fresh agents no longer act as they did at the start"
    );

    let (spawns, resident_mb) = (waves * SPAWNS_IN_WAVE, super::medians_mb::<10>(&mut resident));
    console.say(format_args!(
        "{spawns} entities came and went in 30 days, and fresh agents then acted as at the start"
    ))?;
    if let Some(tenths) = resident_mb {
        console.say(format_args!("resident memory in each tenth, in MB at the median: {tenths:.0?}"))?;
        let growth = tenths[9] / tenths[1];
        ensure!(
            spawns < SPAWNS_TO_JUDGE_MEMORY || growth <= super::MOST_GROWTH,
            "memory grew {growth:.2} times from the second tenth to the last"
        );
    }
    Ok(Churned { spawns, resident_mb, operates_compared: at_first.len() })
}

/// Of every three waves, one has large ids of its own, and two take theirs from a pool. One of those has the ids that
/// the same frame removes.
fn ids_of(wave: u64) -> std::ops::Range<u64> {
    let first = match wave % (3 * LIFE_TICKS) / LIFE_TICKS {
        0 => FIRST_LARGE_ID + wave * SPAWNS_IN_WAVE,
        _ => wave % LIFE_TICKS * SPAWNS_IN_WAVE,
    };
    first..first + SPAWNS_IN_WAVE
}

fn arrive(frame: &mut Frame, wave: u64) {
    let first = ids_of(wave).start;
    for nth in 0..PLOTS_IN_WAVE {
        // A plot's ground is its own until its wave has gone.
        let plot = wave % (2 * LIFE_TICKS) * PLOTS_IN_WAVE + nth;
        let quarry = first + nth * (AGENTS_ON_PLOT + 1);
        let agents = quarry + 1..quarry + 1 + AGENTS_ON_PLOT;
        let name = format!("{wave}.{nth}");
        let is_of_soldiers = plots::mind_of(plot * AGENTS_ON_PLOT) == "firefight";
        frame.set.push(plots::quarry_as(quarry, plot).pos(plots::place(plot, 0.0, 2.0)).anew());
        for (id, role) in agents.clone().zip(plot * AGENTS_ON_PLOT..) {
            let mut agent = plots::agent_as(id, role).anew();
            if is_of_soldiers {
                agent = agent.values(Values::from([(
                    "plan.params.callsign.value".into(),
                    format!("{name} {id}").into(),
                )]));
            }
            frame.set.push(agent.prop("buffs", vec![wave, role]).prop("title", format!("{name} {role}")));
            frame.events.push(Event::new("hit").source(quarry).target(id).with("amount", 10));
        }
        frame.squads.push(Squad::new(name).members(agents).order("watch"));
    }
    frame.set.push(
        Entity::new(u64::MAX).kind(format!("banner {wave}")).anew().prop(format!("motto {wave}"), true),
    );
    frame.events.push(Event::new(format!("fanfare {wave}")));
    frame.zones = Some(vec![Zone::new(format!("camp {wave}"))]);
}

/// The game has done all that it was last asked to.
fn tick(host: &mut Host, mut frame: Frame) -> Result<()> {
    frame.done.extend(host.reply().start.iter().map(|it| Done::new(it.op, true)));
    let reply = host.tick(&frame)?;
    ensure!(reply.errors.is_empty(), hotwit::Error::from(reply.errors.clone()));
    Ok(())
}

/// Who asks for what, and on which tick, on one plot of each mind. Each tick is longer than any think's interval.
fn conduct_of_newcomers(host: &mut Host) -> Result<Vec<(u64, u64, String)>> {
    let (plots, mut conduct) = (0..MINDS.len() as u64, Vec::new());
    let agents = 0..plots.end * AGENTS_ON_PLOT;
    for nth in 0..20 {
        let mut frame = Frame::new(1.0);
        if nth == 0 {
            frame.globals.set("match.time_left_s", 200);
            frame.set.extend(agents.clone().map(|id| plots::agent_as(id, id)));
            for plot in plots.clone() {
                frame.set.push(plots::quarry_as(QUARRY_FROM + plot, plot).pos(plots::place(plot, 0.0, 2.0)));
            }
            frame.squads.push(
                Squad::new("newcomers").members(agents.end - AGENTS_ON_PLOT..agents.end).order("watch"),
            );
        } else if nth == 5 {
            let hit = |id| {
                Event::new("hit").source(QUARRY_FROM + id / AGENTS_ON_PLOT).target(id).with("amount", 10)
            };
            frame.events.extend(agents.clone().map(hit));
        }
        tick(host, frame)?;
        conduct.extend(
            host.reply().start.iter().map(|it| (nth, it.agent, format!("{} {:?}", it.name, it.args))),
        );
    }
    let mut frame = Frame::new(1.0);
    frame.remove.extend(agents.chain(plots.map(|plot| QUARRY_FROM + plot)));
    tick(host, frame).map(|()| conduct)
}
