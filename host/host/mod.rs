//! The host: it takes frames, gives agents their turns, and answers with Operates.

mod admit;
#[cfg(feature = "editor")]
pub(crate) mod attach;
mod edit;
mod faults;
#[cfg(fuzzing)]
pub mod fuzzing;
mod hidden;
mod holds;
mod inspect;
mod makeups;
pub(crate) mod mindset;
mod once;
mod rebirth;
mod reload;
mod requests;
mod restore;
mod roster;
mod runs;
mod self_check;
mod snapshot;
mod turns;
mod upkeep;
mod validate;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

pub use edit::{Edit, Whom};
pub use inspect::{Activity, Inspection};
pub use restore::Restored;
pub use snapshot::Snapshot;

use crate::agent::{Nanos, Output, Request, seconds};
use crate::hooks::Hooks;
use crate::lua::with_room;
use crate::profile::{Profile, Ticks};
use crate::record::{Frames, Recorder, Recording};
use crate::world::World;
use crate::{Fields, Frame, Hook, Project, Reply, Result};
use faults::Faults;
use makeups::Makeups;
use roster::Roster;
use turns::{Crew, Sheet};

/// Runs the agents of one game world.
///
/// ```
/// use hotwit::{Entity, Frame, Host, Project};
///
/// let mut host = Host::new(&Project::stock()?, 7)?;
/// let reply = host.tick(&Frame::new(0.05).with(Entity::new(1).kind("angler").mind("fishing")))?;
/// assert_eq!(reply.tick, 1);
/// # Ok::<(), hotwit::Error>(())
/// ```
pub struct Host {
    project: Project,
    /// How many revisions of the project have run, this one included.
    revision: u64,
    crew: Crew,
    #[cfg(feature = "watch")]
    watcher: Option<crate::project::Watcher>,
    #[cfg(feature = "watch")]
    waiting: Option<reload::Waiting>,
    #[cfg(feature = "editor")]
    attached: attach::Attached,

    clock: Clock,
    world: World,
    roster: Roster,
    makeups: Makeups,
    /// Each Operate that is under way.
    owners: FxHashMap<u64, Asked>,

    pub(crate) hooks: Hooks,
    pub(crate) faults: Faults,
    pub(crate) recorder: Option<Recorder>,
    underway: Option<runs::Underway>,
    self_check: Option<Box<self_check::SelfCheck>>,
    traced: Traced,
    checked: validate::Checked,
    profiled: Option<Ticks>,
    /// Working space, for turns and for what is written outside them.
    sheets: Vec<Sheet>,
    output: Output,
    /// What this tick's turns have asked for, by agent.
    requests: Vec<(u64, Request)>,
    /// The next reply. Edits and reloads add to it between ticks.
    outbox: Reply,
    reply: Reply,
}

/// Who has asked for an Operate, and with what. A snapshot of format version 1 does not have the arguments.
struct Asked {
    agent: u64,
    args: Option<Arc<Fields>>,
}

/// The counters that, with the world and the agents, decide everything that follows.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Clock {
    seed: u64,
    tick: u64,
    now: Nanos,
    next_op: u64,
    /// How many agents there have ever been.
    spawned: u64,
    /// The most turns in a tick, and the seat from which the next tick gives them out.
    #[serde(default)]
    budget: Option<NonZeroU32>,
    #[serde(default)]
    next_in_line: usize,
    /// The seats before this one have yet to be roused for the last change to the Methods.
    #[serde(default)]
    unswept: usize,
}

impl Clock {
    fn new(seed: u64) -> Self {
        Self { seed, next_op: 1, ..Self::default() }
    }

    /// How far the highest counter may still go. Only a damaged snapshot brings one near its end, or past it.
    fn counts_left(&self) -> Option<u64> {
        (u64::MAX / 2).checked_sub(self.tick.max(self.next_op).max(self.spawned))
    }
}

/// The agents whose reasons are spelled out.
#[derive(Clone, Default)]
struct Traced {
    all: bool,
    agents: FxHashSet<u64>,
    /// The one that a tool has picked, apart from those that the game has.
    picked: Option<u64>,
}

impl Traced {
    fn has(&self, id: u64) -> bool {
        self.all || self.picked == Some(id) || (!self.agents.is_empty() && self.agents.contains(&id))
    }
}

impl Host {
    /// A host with an empty world. The same seed, project and frames always give the same replies.
    pub fn new(project: &Project, seed: u64) -> Result<Self> {
        Ok(Self {
            crew: Crew::new(project.vm()?),
            project: project.clone(),
            revision: 1,
            #[cfg(feature = "watch")]
            watcher: None,
            #[cfg(feature = "watch")]
            waiting: None,
            #[cfg(feature = "editor")]
            attached: <_>::default(),
            clock: Clock::new(seed),
            world: World::default(),
            roster: Roster::default(),
            makeups: Makeups::default(),
            owners: FxHashMap::default(),
            hooks: Hooks::default(),
            faults: Faults::default(),
            recorder: None,
            underway: None,
            self_check: None,
            traced: Traced::default(),
            checked: validate::Checked::default(),
            profiled: None,
            sheets: Vec::new(),
            output: Output::default(),
            requests: Vec::new(),
            outbox: Reply::default(),
            reply: Reply::default(),
        })
    }

    /// Advances the agents by one frame. A frame with anything wrong in it is refused whole, and changes nothing.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Reply> {
        let _span = tracing::debug_span!("tick", tick = self.clock.tick + 1).entered();
        with_room(|| self.step(frame, |_| Ok(()))).map(|()| &self.reply)
    }

    /// `before_turns` is called once the frame is in, and nobody has yet acted on it.
    fn step(&mut self, frame: &Frame, before_turns: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let started = self.profiled.map(|_| Instant::now());
        #[cfg(feature = "watch")]
        self.adopt_saves();
        self.free_texts();
        self.validate(frame)?;
        self.rotate_recording();
        self.open_self_check();

        self.admit(frame);
        let admitted = started.map(|started| started.elapsed());
        self.sweep();
        before_turns(self)?;
        self.take_turns();
        self.settle_requests();

        if let Some(recorder) = &mut self.recorder {
            recorder.close_tick(frame, &self.hooks.rulings);
        }
        self.close_self_check(frame);
        self.hooks.rulings.clear();
        self.hooks.asked = 0;
        (self.outbox.tick, self.outbox.time) = (self.clock.tick, self.time());
        self.outbox.held = self.faults.holds.count();
        std::mem::swap(&mut self.reply, &mut self.outbox);
        self.outbox.clear();
        if let Some(((ticks, started), admitted)) = self.profiled.as_mut().zip(started).zip(admitted) {
            ticks.note(started.elapsed(), admitted);
        }
        #[cfg(feature = "editor")]
        self.attend(true);
        Ok(())
    }

    /// The answer to the last frame that was accepted.
    pub fn reply(&self) -> &Reply {
        &self.reply
    }

    /// Game time, in seconds.
    pub fn time(&self) -> f64 {
        seconds(self.clock.now)
    }

    /// The revision of the project that is running.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The ids of all agents, in the order in which they take their turns.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = u64> {
        self.roster.seats.keys().copied()
    }

    /// Adds a hook, after those that there are.
    pub fn add_hook(&mut self, hook: impl Hook + 'static) {
        self.hooks.installed.push(Box::new(hook));
    }

    /// Turns [`Reply::trace`] on or off for every agent. Tracing never changes a decision.
    pub fn trace_all(&mut self, on: bool) {
        self.traced.all = on;
    }

    /// Turns [`Reply::trace`] on or off for one agent, which need not exist yet.
    pub fn trace_agent(&mut self, id: u64, on: bool) {
        if on {
            self.traced.agents.insert(id);
        } else {
            self.traced.agents.remove(&id);
        }
    }

    /// Starts a [`Profile`] afresh, or drops it. Profiling slows a tick a little, and changes no decision.
    pub fn set_profiling(&mut self, on: bool) {
        self.profiled = on.then(Ticks::default);
        self.crew.set_profiling(on);
    }

    /// Where the time has gone since [`Host::set_profiling`] turned this on.
    pub fn profile(&self) -> Option<Profile> {
        self.profiled.map(|ticks| Profile::new(ticks, self.crew.tallies()))
    }

    /// Empties the world and drops every edit, for another match. It is much quicker than a new host.
    /// Hooks, tracing and the watching of files go on; a recording or a run under way is dropped.
    pub fn reset(&mut self, seed: u64) {
        self.clock = Clock::new(seed);
        self.world = World::default();
        self.roster = Roster::default();
        self.makeups.clear();
        self.owners.clear();
        self.faults = Faults::default();
        self.recorder = None;
        self.underway = None;
        self.self_check.iter_mut().for_each(|check| check.interrupt());
        self.outbox = Reply::default();
        self.reply = Reply::default();
    }

    /// Starts to record from here, in place of any recording under way.
    pub fn record(&mut self, frames: Frames) {
        self.recorder = Some(Recorder::new(self.snapshot(), &self.project.library.sources, frames));
    }

    /// Drops any recording under way.
    pub fn stop_recording(&mut self) {
        self.recorder = None;
    }

    /// What has been recorded so far. Recording goes on.
    pub fn recording(&self) -> Option<Recording> {
        self.recorder.as_ref().map(Recorder::so_far)
    }

    fn rotate_recording(&mut self) {
        if let Some(mut recorder) = self.recorder.take_if(|recorder| recorder.is_half_full()) {
            if recorder.rotate(self.snapshot(), &self.project.library.sources) {
                self.warn_once("recording", || {
                    "the recording is full, so its older half has been dropped".into()
                });
            }
            self.recorder = Some(recorder);
        }
    }
}
