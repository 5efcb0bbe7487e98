//! `hotwit bench soak`: saves files, good and bad, under a crowd, then plays a month of comings and goings. It fails if
//! anything is lost or leaks.

mod book;
mod churn;
mod plots;
mod saves;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use hotwit::{Frame, Host, Project, Reply, Stage};
use serde_json::json;

use self::book::Keeper;
use self::plots::{Plots, ROUND_TICKS};
use self::saves::{Fate, Save};
use crate::console::Console;

const PATIENCE: Duration = Duration::from_secs(120);
/// A small crowd would otherwise race through hours of game time while a save is being read.
const SHORTEST_TICK: Duration = Duration::from_millis(20);
/// With fewer, the heap has not settled and its growth says nothing.
const RELOADS_TO_JUDGE_MEMORY: usize = 200;
const MOST_GROWTH: f64 = 1.05;

#[derive(clap::Args)]
pub struct Args {
    /// How many agents there are, a quarter of each planner kind
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(20..=1_000_000))]
    agents: u32,
    /// How many saves to make
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(4..=100_000))]
    reloads: u32,
    /// How many entities come and go in the month that follows
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1000..))]
    spawns: u32,
}

struct Soak {
    agents: u64,
    host: Host,
    plots: Plots,
    keeper: Keeper,
}

pub fn soak(console: &Console, args: &Args) -> Result<()> {
    let (folder, stock, reloads) = (tempfile::tempdir()?, Project::stock()?, args.reloads as usize);
    Project::create(folder.path())?;
    let project = Project::open(folder.path())?;
    saves::scripts().into_iter().try_for_each(|script| project.eject(script).map(drop))?;
    let mut soak = Soak::new(&Project::open(folder.path())?, args.agents.into())?;
    soak.see_everyone_work().context("before any save")?;

    let (progress, started) = (console.progress("saving", args.reloads.into()), Instant::now());
    let (mut fates, mut resident, mut changed) = (BTreeMap::<Fate, usize>::new(), Vec::new(), None);
    let write = |file: &str, text: &str| std::fs::write(folder.path().join(file), text);
    for nth in 0..reloads {
        let save = saves::nth(&stock, nth)?;
        if let Some(file) = changed.replace(save.file).filter(|file| *file != save.file) {
            write(file, stock.file(file).unwrap_or_default())?;
        }
        write(save.file, &save.text)?;
        soak.see_through(&save).with_context(|| format!("save {nth}, of {} ({:?})", save.file, save.fate))?;
        *fates.entry(save.fate).or_default() += 1;
        resident.extend(memory_stats::memory_stats().map(|stats| stats.physical_mem));
        progress.inc(1);
    }
    let (took, ticks) = (started.elapsed(), soak.host.reply().tick);
    drop(progress);

    soak.host.reload(&stock)?;
    soak.see_everyone_work().context("after the last save")?;
    soak.remove_everyone()?;

    let book = soak.keeper.book();
    let [starts, ends] = [&book.starts, &book.ends].map(|counts| {
        [Stage::Plan, Stage::Act, Stage::Operate].map(|stage| counts.get(&stage).copied().unwrap_or(0))
    });
    let count = |fate| fates.get(&fate).copied().unwrap_or(0);
    console.say(format_args!(
        "{reloads} saves over {ticks} ticks, in {:.0} s: {} good, {} refused, {} that failed in play and {} that hung",
        took.as_secs_f64(),
        count(Fate::Runs),
        count(Fate::Refused),
        count(Fate::FailsInPlay),
        count(Fate::HangsInPlay),
    ))?;
    console.say(format_args!("all {} agents were still at work afterwards", args.agents))?;
    let [plans, acts, operates] = starts;
    console.say(format_args!("{plans} Plans, {acts} Acts and {operates} Operates each had one end"))?;
    let quarters_mb = medians_mb::<4>(&mut resident);
    // The first quarter is the heap's warming up.
    let growth = quarters_mb.map(|quarters| quarters[3] / quarters[1]);
    if let Some(quarters) = quarters_mb {
        console.say(format_args!("resident memory in each quarter, in MB at the median: {quarters:.0?}"))?;
    }
    if let Some(growth) = growth.filter(|&growth| reloads >= RELOADS_TO_JUDGE_MEMORY && growth > MOST_GROWTH)
    {
        bail!(
            "memory grew {growth:.2} times from the second quarter to the last, and {MOST_GROWTH} is the limit"
        );
    }
    drop(book);
    drop(soak);
    let churned = churn::churn(console, &stock, args.spawns.into())?;
    console.answer(json!({
        "churn": churned,
        "ns_per_item": took.as_nanos() as f64 / reloads as f64, "agents": args.agents, "saves": fates, "ticks": ticks,
        "starts": starts, "ends": ends, "resident_mb": quarters_mb, "memory_ratio": growth,
    }))
}

/// Of each of so many equal stretches.
fn medians_mb<const N: usize>(resident: &mut [usize]) -> Option<[f64; N]> {
    let length = resident.len() / N;
    (length > 0).then(|| {
        std::array::from_fn(|nth| {
            *resident[nth * length..][..length].select_nth_unstable(length / 2).1 as f64 / f64::from(1 << 20)
        })
    })
}

impl Soak {
    fn new(project: &Project, agents: u64) -> Result<Self> {
        let (mut host, keeper) = (Host::new(project, 1)?, Keeper::default());
        host.add_hook(keeper.clone());
        host.watch_files()?;
        Ok(Self { agents, host, plots: Plots::new(agents), keeper })
    }

    fn tick(&mut self) -> Result<&Reply> {
        self.host.tick(&self.plots.next_frame(self.host.reply()))?;
        let left = self.host.agents().len() as u64;
        ensure!(left == self.agents, "{left} agents are left of {}", self.agents);
        self.check_pairs().map(|()| self.host.reply())
    }

    fn check_pairs(&self) -> Result<()> {
        match &self.keeper.book().unpaired {
            Some(record) => bail!("this has no partner: {}", json!(record)),
            None => Ok(()),
        }
    }

    /// Plays on until the save has met its fate.
    fn see_through(&mut self, save: &Save) -> Result<()> {
        let saved = Instant::now();
        loop {
            let started = Instant::now();
            self.tick()?;
            let Reply { errors, warnings, .. } = self.host.reply();
            let is_running = self.host.project().file(save.file) == Some(&save.text);
            let is_blamed = errors.iter().any(|error| error.file.as_deref() == Some(save.file));
            let is_refused = warnings.iter().any(|it| it.kind == hotwit::ProblemKind::ReloadRefused);
            match save.fate {
                Fate::Refused if is_running => bail!("it was accepted"),
                Fate::Refused if is_refused && is_blamed => return Ok(()),
                Fate::Runs if is_running && errors.is_empty() => return Ok(()),
                Fate::Runs if is_running => bail!(hotwit::Error::from(errors.clone())),
                Fate::FailsInPlay | Fate::HangsInPlay if is_running && is_blamed => return Ok(()),
                _ if is_refused => bail!(hotwit::Error::from(errors.clone())),
                _ => ensure!(saved.elapsed() < PATIENCE, "nothing came of it"),
            }
            std::thread::sleep(SHORTEST_TICK.saturating_sub(started.elapsed()));
        }
    }

    /// An agent that is still listed, but that never does anything again, is lost too.
    fn see_everyone_work(&mut self) -> Result<()> {
        self.keeper.book().active.clear();
        self.plots.has_deaths = false;
        for _ in 0..4 * ROUND_TICKS {
            let errors = &self.tick()?.errors;
            ensure!(errors.is_empty(), hotwit::Error::from(errors.clone()));
            if self.keeper.book().active.len() as u64 == self.agents {
                break;
            }
        }
        self.plots.has_deaths = true;
        let book = self.keeper.book();
        match (0..self.agents).find(|id| !book.active.contains(id)) {
            Some(id) => bail!("agent {id}, of mind {}, starts nothing", plots::mind_of(id)),
            None => Ok(()),
        }
    }

    /// That ends whatever is under way, so the book must then balance, and the game have nothing left to do.
    fn remove_everyone(&mut self) -> Result<()> {
        let mut frame = Frame::new(plots::DT_S);
        frame.remove.extend(0..self.agents);
        self.plots.obey(self.host.reply());
        self.plots.obey(self.host.tick(&frame)?);
        self.check_pairs()?;
        let (open, running) = (self.keeper.book().open.len(), self.plots.running.len());
        ensure!(open == 0, "{open} starts had no end");
        ensure!(running == 0, "the game was never told to stop {running} Operates");
        Ok(())
    }
}
