//! `hotwit run`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use hotwit::games::{LEAD, Match, Setup};
use hotwit::record::{Frames, Metrics, Run};
use hotwit::{Host, Problem, Project};
use rayon::prelude::*;
use serde_json::json;

use crate::console::{Console, Told, short};
use crate::story::Story;
use crate::ticks::TickMs;
use crate::trace_file::TraceFile;
use crate::tune;
use crate::values::Layers;

/// From this many agents up, a run says how long the host's ticks took.
const CROWD: usize = 1000;
/// With fewer agents, making more VMs would take longer than they could save.
const WORTH_THREADS: usize = 200;
const MOST_THREADS: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    layers: Layers,
    #[command(flatten)]
    viewing: Viewing,
    /// Play the best weights so far of this tuning goal
    #[arg(long, value_name = "NAME", conflicts_with = "presets")]
    goal: Option<String>,
    /// Play this many seeds, from --seed up, and give the mean metrics; nothing is stored
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    #[arg(conflicts_with_all = ["trace", "realtime", "self_check"])]
    runs: Option<u32>,
    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// Which match to play.
#[derive(clap::Args)]
pub struct Which {
    /// A sample game, such as fishing; `tune` also takes a mind of your own
    pub game: String,
    /// One of the game's scenes
    #[arg(long)]
    scene: Option<String>,
    /// The same seed gives the same match [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How long the match lasts, in game time
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// How many agents play
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
}

impl Which {
    pub fn changes_the_match(&self) -> bool {
        self.scene.is_some() || self.seed.is_some() || self.seconds.is_some() || self.agents.is_some()
    }

    /// A setup, with whatever of this has been given in place of its own.
    pub fn over(&self, mut setup: Setup) -> Setup {
        setup.scene = self.scene.clone().unwrap_or(setup.scene);
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.seconds = self.seconds.or(setup.seconds);
        setup.agents = self.agents.or(setup.agents);
        setup
    }
}

/// How a match is watched.
#[derive(clap::Args)]
pub struct Viewing {
    /// Write every agent's decisions and reasons to this file, as lines of JSON
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Play at the speed of the clock, and reload files when they are saved
    #[arg(long)]
    realtime: bool,
    /// After each tick, rewind this many, run them again and compare; it finds scripts that hide state
    #[arg(long, value_name = "TICKS", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    self_check: Option<u16>,
}

pub fn run(console: &Console, args: &Args) -> Result<()> {
    let (project, mut setup) = (console.project()?, args.which.over(Setup::new(&args.which.game)));
    (setup.presets, setup.values) = (args.layers.presets.clone(), args.layers.sets.values());
    setup.sample()?;
    project.settings(&setup.game, &setup.presets, &setup.values)?;
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    if let Some(name) = &args.goal {
        let goal = tune::open_goal(console, &project, &setup.game, name)?;
        setup.presets = goal.presets().to_vec();
        let (best, _) = tune::ask_at_once(console, &goal, |tuner| tuner.recommend())?;
        setup.values = best.values.into_iter().chain(setup.values).collect();
    }
    match args.runs {
        Some(runs) => play_many(console, &project, &setup, runs),
        None => {
            let mut watched = watch(console, &project, &setup, &args.viewing)?;
            watched.run.goal.clone_from(&args.goal);
            watched.store(console, &project)
        }
    }
}

fn play_many(console: &Console, project: &Project, setup: &Setup, runs: u32) -> Result<()> {
    let progress = console.progress("playing", runs.into());
    let play = |host: &mut Option<Host>, nth: u32| {
        let mut setup = setup.clone();
        setup.seed = setup.seed.wrapping_add(nth.into());
        let host = match host {
            Some(host) => host,
            None => host.insert(Host::new(project, setup.seed)?),
        };
        host.reset(setup.seed);
        Match::new(&setup)?.play(host).inspect(|_| progress.inc(1))
    };
    // Each share of the work makes a host of its own, so there should be only a few shares.
    let share = runs as usize / (4 * rayon::current_num_threads());
    let all = (0..runs).into_par_iter().with_min_len(share.max(1)).map_init(|| None, play);
    let all: Vec<Metrics> = all.collect::<hotwit::Result<_>>()?;
    drop(progress);

    let mut means = Metrics::new();
    all.iter().flatten().for_each(|(name, value)| *means.entry(name.clone()).or_default() += value);
    means.values_mut().for_each(|sum| *sum /= f64::from(runs));
    console.say(format_args!("The mean of {runs} matches:"))?;
    list_metrics(console, &means)?;
    console.answer(json!({ "metrics": means, "each": all }))
}

/// A match that has been played to its end.
pub struct Watched {
    pub run: Run,
    /// The failures of scripts that no later save mended, and of writes.
    errors: Vec<Problem>,
    /// Only for a crowd. It differs from run to run, so it is no metric and is not stored.
    tick_ms: Option<TickMs>,
}

/// Plays a match and tells its story.
pub fn watch(console: &Console, project: &Project, setup: &Setup, viewing: &Viewing) -> Result<Watched> {
    let (mut game, mut host) = (Match::new(setup)?, Host::new(project, setup.seed)?);
    let tell = |problem: &Problem| console.note(problem);
    let mut trace =
        viewing.trace.as_deref().map(|path| TraceFile::create(path, viewing.realtime).inspect_err(tell));
    if setup.agents.is_some_and(|agents| agents >= WORTH_THREADS) {
        host.set_threads(rayon::current_num_threads().min(MOST_THREADS))?;
    }
    host.self_check(viewing.self_check.unwrap_or(0).into());
    host.trace_all(matches!(trace, Some(Ok(_))));
    host.trace_agent(LEAD, !console.json);
    host.record(Frames::Remade);
    game.begin_run(&mut host)?;
    if viewing.realtime {
        host.watch_files()?;
        console.note(match console.root() {
            Some(root) if root.is_file() => "write the pack again, and it takes effect at once",
            Some(_) => "save any Method, preset or script, and it takes effect at once",
            None => "this is the built-in project; `hotwit new DIR` makes one that you can edit",
        });
    }

    let (started, mut story, mut errors) = (Instant::now(), Story::new(console, setup)?, Vec::new());
    let (sample, crowd) = (setup.sample()?, setup.agents.filter(|&agents| agents >= CROWD));
    if let Some(agents) = crowd.filter(|_| setup.seconds.is_none() && game.seconds_left() < sample.seconds) {
        let seconds = short(game.seconds_left());
        console.say(format_args!(
            "With {agents} agents this match lasts {seconds} s; --seconds changes that.\n"
        ))?;
    }
    let mut ticks = Vec::new();
    while let Some(frame) = game.next_frame(&host) {
        let tick_started = Instant::now();
        let reply = host.tick(frame)?;
        ticks.extend(crowd.map(|_| tick_started.elapsed()));
        console.note_reply(reply);
        if !reply.reloaded.is_empty() {
            errors.clear();
        }
        errors.extend_from_slice(&reply.errors);
        story.tell(reply, &game)?;
        trace =
            trace.map(|it| it.and_then(|mut file| file.add(&reply.trace).inspect_err(tell).map(|()| file)));
        if viewing.realtime {
            std::thread::sleep(Duration::from_secs_f64(reply.time).saturating_sub(started.elapsed()));
        }
    }
    if viewing.self_check.is_some() && errors.is_empty() {
        console.note(format_args!("self-check: all {} ticks came out the same again", host.reply().tick));
    }
    errors.extend(trace.and_then(|it| it.and_then(|file| file.finish().inspect_err(tell)).err()));
    let tick_ms = crowd.map(|_| TickMs::of(&mut ticks, sample.dt_s));
    Ok(Watched { run: game.to_run(&host)?, errors, tick_ms })
}

impl From<Run> for Watched {
    fn from(run: Run) -> Self {
        Self { run, errors: Vec::new(), tick_ms: None }
    }
}

impl Watched {
    /// Stores the run, and ends the story with its metrics and its id.
    pub fn store(self, console: &Console, project: &Project) -> Result<()> {
        let Self { run, mut errors, tick_ms } = self;
        let unstored = |error| Problem::new(format!("the run was not stored: {error}"));
        let id = run.save(project).map_err(unstored).inspect_err(|problem| errors.push(problem.clone()));
        console.say("")?;
        list_metrics(console, &run.metrics)?;
        let mut answer = json!({ "run": id.as_ref().ok(), "metrics": run.metrics, "weights": run.weights, "errors": errors });
        if let Some(tick_ms) = tick_ms {
            console.say(format_args!("\nThe host's tick took {tick_ms}."))?;
            answer["tick_ms"] = json!(tick_ms);
        }
        match id {
            Ok(id) => console
                .say(format_args!("\nStored as {id}. To score it from 1 to 5: hotwit rate {id} SCORE"))?,
            Err(problem) => console.note(problem),
        }
        console.answer(answer)?;
        if errors.is_empty() { Ok(()) } else { Err(Told.into()) }
    }
}

fn list_metrics(console: &Console, metrics: &Metrics) -> Result<()> {
    console.table(metrics.iter().map(|(name, &value)| [name.clone(), short(value)]))
}
