//! Where a host's time goes: by mind, and within a mind by module, Method and line of script.
//!
//! Each turn is timed. Within the turns, the scripts are looked in on several thousand times a second, and their time
//! is shared out by where they were found.
//!
//! ```
//! use hotwit::{Entity, Frame, Host, Project};
//!
//! let mut host = Host::new(&Project::stock()?, 1)?;
//! host.set_profiling(true);
//! host.tick(&Frame::new(1.0).with(Entity::new(1).kind("enemy").mind("dungeon")))?;
//! let profile = host.profile().expect("it is on");
//! assert_eq!((profile.minds[0].mind.as_str(), profile.minds[0].turns), ("dungeon", 1.0));
//! # Ok::<(), hotwit::Error>(())
//! ```

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::sandbox::Samples;
use crate::world::Symbol;

/// Each module, and the Method that steers it.
const MODULES: [(&str, &str); 7] = [
    ("observer", "observe"),
    ("retriever", "retrieve"),
    ("planner", "plan"),
    ("actor", "acts"),
    ("operator", "operates"),
    ("reviewer", "review"),
    ("evaluator", "evaluate"),
];

/// The mean tick since profiling was turned on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// How many ticks it is the mean of.
    pub ticks: u64,
    /// The whole tick. With several threads, the minds' times add up to more.
    pub tick_ms: f64,
    /// Checking the frame and applying it.
    pub frame_ms: f64,
    /// The costliest first, as in every list here.
    pub minds: Vec<MindProfile>,
}

/// What the agents of one mind cost in a tick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MindProfile {
    /// Its name.
    pub mind: String,
    /// In all.
    pub ms: f64,
    /// How many turns they took.
    pub turns: f64,
    /// How many thinks they dozed through.
    pub dozes: f64,
    /// How often the scripts were looked in on, over all the ticks. With under a few hundred, the lists are rough.
    pub samples: u64,
    /// The seven modules, `loop`, and the host's own `dozing` and `host`. They add up to `ms`.
    pub modules: Vec<Cost>,
    /// A PATH for compiled conditions and considerations, and a Method's name for the rest of its module's time.
    pub methods: Vec<Cost>,
    /// Places in the scripts, as `file:line`, each with the host's work that it asks for.
    pub lines: Vec<Cost>,
}

/// One part of a mind's time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// What it is.
    pub name: String,
    /// In a tick.
    pub ms: f64,
}

/// The ticks that have been profiled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ticks {
    count: u64,
    whole: Duration,
    frames: Duration,
}

/// What one thread has spent on each mind.
#[derive(Default)]
pub(crate) struct Tally(FxHashMap<Symbol, Spent>);

#[derive(Default)]
struct Spent {
    turns: u64,
    dozes: u64,
    in_turns: Duration,
    in_scripts: Duration,
    in_dozes: Duration,
    /// How often the scripts were found at each module, Method and line.
    found: FxHashMap<[Option<String>; 3], u64>,
}

impl Tally {
    pub fn note_doze(&mut self, mind: Symbol, time: Duration, dozed: bool) {
        let spent = self.0.entry(mind).or_default();
        spent.dozes += u64::from(dozed);
        spent.in_dozes += time;
    }

    pub fn note_turns(&mut self, mind: Symbol, count: u64, time: Duration, samples: Samples) {
        let spent = self.0.entry(mind).or_default();
        spent.turns += count;
        spent.in_turns += time;
        spent.in_scripts += samples.time;
        for sample in samples.taken {
            let module = sample.lines.iter().find_map(|(file, _)| {
                let stem = file.strip_prefix("scripts/")?.strip_suffix(".lua")?;
                MODULES.into_iter().find(|(module, _)| *module == stem)
            });
            let line = sample.lines.first().map(|(file, line)| format!("{file}:{line}"));
            let method = sample.path.or(module.map(|(_, method)| method.into()));
            let module = module.map_or(if line.is_some() { "loop" } else { "host" }, |(module, _)| module);
            *spent.found.entry([Some(module.into()), method, line]).or_default() += 1;
        }
    }
}

impl Profile {
    pub(crate) fn new<'a>(ticks: Ticks, tallies: impl Iterator<Item = &'a Tally>) -> Self {
        let mut by_mind = BTreeMap::<_, Vec<_>>::new();
        for (mind, spent) in tallies.flat_map(|tally| &tally.0) {
            by_mind.entry(mind.as_str()).or_default().push(spent);
        }
        let mut minds: Vec<_> =
            by_mind.iter().map(|(mind, spent)| MindProfile::new(mind, spent, ticks)).collect();
        minds.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        Self {
            ticks: ticks.count,
            tick_ms: ticks.mean_ms(ticks.whole),
            frame_ms: ticks.mean_ms(ticks.frames),
            minds,
        }
    }
}

impl Ticks {
    pub fn note(&mut self, whole: Duration, frame: Duration) {
        *self = Self { count: self.count + 1, whole: self.whole + whole, frames: self.frames + frame };
    }

    fn mean(self, sum: f64) -> f64 {
        sum / self.count.max(1) as f64
    }

    fn mean_ms(self, sum: Duration) -> f64 {
        self.mean(sum.as_secs_f64() * 1e3)
    }
}

impl MindProfile {
    fn new(mind: &str, threads: &[&Spent], ticks: Ticks) -> Self {
        let ms = |time: fn(&Spent) -> Duration| ticks.mean_ms(threads.iter().map(|&it| time(it)).sum());
        let each = |count: fn(&Spent) -> u64| ticks.mean(threads.iter().map(|&it| count(it) as f64).sum());
        let found = || threads.iter().flat_map(|spent| &spent.found);
        let samples = found().map(|(_, count)| count).sum::<u64>();
        // Scripts that were never looked in on leave all of their time to the host.
        let scripts_ms = if samples > 0 { ms(|it| it.in_scripts) } else { 0.0 };
        let costs = |part: usize, others: &[(&str, f64)]| {
            let mut costs: BTreeMap<&str, f64> = others.iter().copied().filter(|(_, ms)| *ms > 0.0).collect();
            for (name, &count) in found().filter_map(|(place, count)| Some((place[part].as_deref()?, count)))
            {
                *costs.entry(name).or_default() += scripts_ms * count as f64 / samples as f64;
            }
            let mut costs: Vec<_> =
                costs.into_iter().map(|(name, ms)| Cost { name: name.into(), ms }).collect();
            costs.sort_by(|a, b| b.ms.total_cmp(&a.ms));
            costs
        };
        let turns_ms = ms(|it| it.in_turns);
        let dozing_ms = ms(|it| it.in_dozes);
        Self {
            mind: mind.into(),
            ms: turns_ms + dozing_ms,
            turns: each(|it| it.turns),
            dozes: each(|it| it.dozes),
            samples,
            modules: costs(0, &[("dozing", dozing_ms), ("host", turns_ms - scripts_ms)]),
            methods: costs(1, &[]),
            lines: costs(2, &[]),
        }
    }
}
