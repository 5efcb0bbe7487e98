//! The host, as a game sees it.

use std::time::Instant;

use super::mindset::{self, Mindset};
use super::profile::{Profile, Ticks};
use super::record::{Frames, Metrics, Recorder, Recording, Run};
use super::reload::Reloader;
use super::rewind::Past;
use super::self_check::SelfCheck;
use super::turns::Crew;
use super::validate::Checked;
use super::{
    Activity, Edit, Inspection, Restored, Sim, Snapshot, admit, edit, inspect, lives, restore, runs, upkeep,
    wishes,
};
use crate::agent::nanos;
use crate::base::with_room;
use crate::{Error, Frame, Hook, Project, Reply, Result, Settings, Values, limits};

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
    pub(crate) sim: Sim,
    pub(crate) crew: Crew,
    pub(super) reloader: Reloader,
    checked: Checked,
    past: Past,
    self_check: Option<Box<SelfCheck>>,
    profiled: Option<Ticks>,
    #[cfg(feature = "editor")]
    pub(super) attendant: Option<super::attach::Attendant>,
    #[cfg(feature = "editor")]
    pub(super) rehearsals: super::rehearsal::Rehearsals,
    /// What has become of runs, if a tool has asked to hear.
    pub(super) run_news: Option<Vec<runs::RunNews>>,
    pub(super) reply: Reply,
}

impl Host {
    /// A host with an empty world. The same seed, project and frames always give the same replies.
    pub fn new(project: &Project, seed: u64) -> Result<Self> {
        Ok(Self {
            sim: Sim::new(project, seed),
            crew: Crew::new(project.vm()?),
            reloader: Reloader::default(),
            checked: Checked::default(),
            past: Past::default(),
            self_check: None,
            profiled: None,
            #[cfg(feature = "editor")]
            attendant: None,
            #[cfg(feature = "editor")]
            rehearsals: <_>::default(),
            run_news: None,
            reply: Reply::default(),
        })
    }

    /// Advances the agents by one frame. A frame with anything wrong in it is refused whole, and changes nothing.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Reply> {
        let _span = tracing::debug_span!("tick", tick = self.sim.clock.tick + 1).entered();
        #[cfg(feature = "editor")]
        self.wait_at_breakpoints(frame);
        with_room(|| self.step(frame, |_| Ok(()))).map(|()| &self.reply)
    }

    /// Tells whether [`tick`](Self::tick) would refuse a frame, and why. It advances nothing.
    pub fn check(&mut self, frame: &Frame) -> Result<()> {
        let sim = &mut self.sim;
        // What it would warn of is left for the tick to say.
        let said = sim.outbox.warnings.len();
        let warned = std::mem::take(&mut sim.faults.warned);
        let outcome = with_room(|| Checked::default().check(sim, frame));
        sim.outbox.warnings.truncate(said);
        sim.faults.warned = warned;
        outcome
    }

    /// `before_turns` is called once the frame is in, and nobody has yet acted on it.
    fn step(&mut self, frame: &Frame, before_turns: impl FnOnce(&mut Sim) -> Result<()>) -> Result<()> {
        let sim = &mut self.sim;
        self.past.keep(sim);
        let started = self.profiled.map(|_| Instant::now());
        #[cfg(feature = "editor")]
        let is_rehearsed = std::mem::take(&mut self.rehearsals.is_clear);
        #[cfg(all(feature = "watch", not(feature = "editor")))]
        let is_rehearsed = false;
        #[cfg(feature = "watch")]
        if !is_rehearsed {
            self.reloader.adopt_saves(sim, &mut self.crew);
        }
        upkeep::free_texts(sim);
        self.checked.check(sim, frame)?;
        upkeep::rotate_recording(sim);
        if let Some(check) = &mut self.self_check {
            check.before_tick(sim);
        }

        admit::admit(sim, frame, &mut self.checked);
        let admitted = started.map(|started| started.elapsed());
        lives::sweep(sim);
        before_turns(sim)?;
        self.crew.take_turns(sim);
        wishes::settle_wishes(sim);

        sim.recorders.each(|recorder| recorder.close_tick(frame, &sim.hooks));
        if let Some(check) = &mut self.self_check {
            check.after_tick(sim, frame);
        }
        sim.hooks.end_tick();
        sim.outbox.tick = sim.clock.tick;
        sim.outbox.time = sim.time();
        sim.outbox.held = sim.faults.holds.count();
        std::mem::swap(&mut self.reply, &mut sim.outbox);
        sim.outbox.clear();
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
        self.sim.time()
    }

    /// The revision of the project that is running.
    pub fn project(&self) -> &Project {
        &self.sim.project
    }

    /// The ids of all agents, in the order in which they take their turns.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = u64> {
        self.sim.roster.seats.keys().copied()
    }

    /// What an agent is doing, if there is such an agent. Unlike [`Host::inspect`], it is cheap enough for every frame.
    pub fn activity(&self, id: u64) -> Option<Activity> {
        inspect::activity(&self.sim, id)
    }

    /// What an agent is doing and believes.
    pub fn inspect(&self, id: u64) -> Result<Inspection> {
        inspect::inspect(&self.sim, id)
    }

    /// An agent's Method values as it has them now, each with the layer that it came from.
    pub fn settings(&self, id: u64) -> Result<Settings> {
        inspect::settings(&self.sim, id)
    }

    /// Makes a change now, between two ticks.
    pub fn edit(&mut self, edit: &Edit) -> Result<()> {
        edit::edit(&mut self.sim, edit)
    }

    /// Runs this revision of the project from now on. Agents keep their Memory, Plan and running Act.
    ///
    /// It is refused if a living agent's mind or preset is not in it.
    pub fn reload(&mut self, project: &Project) -> Result<()> {
        with_room(|| self.reloader.reload(&mut self.sim, &mut self.crew, project))
    }

    /// Reloads the project whenever its files are saved. Reading and compiling happen on another thread, and
    /// [`Reply`](crate::Reply) says what came of each save. One that a living agent keeps out takes effect once no
    /// agent does.
    #[cfg(feature = "watch")]
    pub fn watch_files(&mut self) -> Result<()> {
        self.reloader.watcher =
            Some(crate::project::Watcher::new(self.project(), self.sim.makeups.in_use.clone())?);
        Ok(())
    }

    /// Shares each tick's turns among this many threads, each with a Lua VM of its own. Replies do not depend on it.
    ///
    /// A [`Hook`](crate::Hook) is asked in the agents' order, so a host that has one uses a single thread.
    ///
    /// ```
    /// let mut host = hotwit::Host::new(&hotwit::Project::stock()?, 1)?;
    /// host.set_threads(2)?;
    /// # Ok::<(), hotwit::Error>(())
    /// ```
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if !(1..=limits::THREADS).contains(&threads) {
            return Err(Error::refused(format!("threads is {threads}; expected 1 to {}", limits::THREADS)));
        }
        self.crew.resize(threads, &self.sim.project)?;
        self.sim.makeups.in_use().threads = threads;
        Ok(())
    }

    /// Adds a hook, after those that there are.
    pub fn add_hook(&mut self, hook: impl Hook + 'static) {
        self.sim.hooks.installed.push(Box::new(hook));
    }

    /// Keeps the hooks to these agents, or with `None` gives them all again. Hooked agents take their turns one at a
    /// time, and the rest are shared among the threads.
    pub fn hook_only(&mut self, agents: Option<&[u64]>) {
        self.sim.hooks.hooked = agents.map(|agents| agents.iter().copied().collect());
    }

    /// Turns [`Reply::trace`] on or off for every agent. Tracing never changes a decision.
    pub fn trace_all(&mut self, on: bool) {
        self.sim.traced.all = on;
    }

    /// Turns [`Reply::trace`] on or off for one agent, which need not exist yet.
    pub fn trace_agent(&mut self, id: u64, on: bool) {
        if on {
            self.sim.traced.agents.insert(id);
        } else {
            self.sim.traced.agents.remove(&id);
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

    /// After each tick, rewinds this many ticks, runs them again and compares. A difference is reported in
    /// [`Reply::errors`](crate::Reply::errors). It is for tests and debug builds, as a tick then costs many times
    /// as much. 0 turns it off.
    pub fn self_check(&mut self, ticks: usize) {
        self.self_check = (ticks > 0).then(|| SelfCheck::new(ticks).into());
    }

    /// Empties the world and drops every edit, for another match. It is much quicker than a new host.
    /// Hooks, tracing and the watching of files go on; a recording or a run under way is dropped.
    pub fn reset(&mut self, seed: u64) {
        self.sim.reset(seed);
        self.past.forget();
        self.reply = Reply::default();
    }

    /// Saves everything. It can be taken at any tick, in the middle of any Act.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.sim)
    }

    /// [Rolls back](Self::roll_back) to a snapshot that [`Host::snapshot`] has made, or [loads](Self::load_game) one
    /// that has been read from bytes or a file.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        if snapshot.is_from_memory { self.roll_back(snapshot) } else { self.load_game(snapshot) }
    }

    /// Goes back, or forward, to just the state of a snapshot, with any tuning trial that was under way in it.
    ///
    /// Under files that have changed since, agents carry on as they would after a reload. Whatever no longer fits is
    /// let go for that agent alone, with a warning. Only a damaged snapshot is refused.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        restore::roll_back(&mut self.sim, snapshot).inspect(|_| self.past.forget())
    }

    /// As [`roll_back`](Self::roll_back), but a tuning trial belongs to the host and not to the game: the snapshot's
    /// is left out, and the one under way now goes on. Nobody is held back for what a script did before.
    pub fn load_game(&mut self, snapshot: &Snapshot) -> Result<Restored> {
        restore::load_game(&mut self.sim, snapshot).inspect(|_| self.past.forget())
    }

    /// From now on, keeps a snapshot of each of this many of the latest ticks, for [`rewind`](Self::rewind).
    pub fn keep_ticks(&mut self, ticks: usize) {
        self.past = Past::new(ticks);
    }

    /// Rolls back to just before the frame that followed this tick. A restore or a reset drops the ticks before it.
    pub fn rewind(&mut self, tick: u64) -> Result<Restored> {
        self.past.rewind(&mut self.sim, tick)
    }

    /// Starts to record from here, in place of any recording under way.
    pub fn record(&mut self, frames: Frames) {
        self.sim.recorders.own =
            Some(Recorder::new(self.snapshot(), &self.sim.project.library.sources, frames));
    }

    /// Drops any recording under way.
    pub fn stop_recording(&mut self) {
        self.sim.recorders.own = None;
    }

    /// What has been recorded so far. Recording goes on.
    pub fn recording(&self) -> Option<Recording> {
        self.sim.recorders.own.as_ref().map(Recorder::so_far)
    }

    /// Begins a run that is about one agent or, with none named, about all those of a mind. They need not exist yet.
    /// It takes the place of any run under way. To be able to replay it, [`record`](Self::record) it too.
    pub fn begin_run(&mut self, mind: &str, agent: Option<u64>) -> Result<()> {
        runs::begin_run(&mut self.sim, mind, agent)
            .map(|()| self.tell_of_run(runs::RunNews::begun(mind, agent)))
    }

    /// As [`begin_run`](Self::begin_run), with these values as the mind's tuning until the run is over.
    pub fn begin_trial(&mut self, mind: &str, agent: Option<u64>, values: &Values) -> Result<()> {
        runs::begin_trial(&mut self.sim, mind, agent, values)?;
        self.tell_of_run(runs::RunNews::begun(mind, agent));
        Ok(())
    }

    /// What the host has measured of the run under way: its [`Course::tally`](crate::record::Course::tally).
    pub fn tally(&self) -> Metrics {
        runs::course(&self.sim).map(|course| course.tally()).unwrap_or_default()
    }

    /// The run under way, with what the game has measured of it. It can be stored and scored, and goes on.
    pub fn run_so_far(&self, metrics: Metrics) -> Result<Run> {
        runs::run_so_far(&self.sim, metrics)
    }

    /// As [`run_so_far`](Self::run_so_far), and ends the run.
    pub fn end_run(&mut self, metrics: Metrics) -> Result<Run> {
        self.run_so_far(metrics).inspect(|run| self.close_run_as(run, None))
    }

    /// Ends the run under way, which has come to this, and may have been stored under an id.
    pub(crate) fn close_run_as(&mut self, run: &Run, id: Option<&str>) {
        if self.run_news.is_some() {
            self.tell_of_run(runs::RunNews::Ended(run.clone().into(), id.map(String::from)));
            // The game may exit before it ticks again, and a score may be waiting for this.
            #[cfg(feature = "editor")]
            self.attend(false);
        }
        self.close_run();
    }

    fn tell_of_run(&mut self, news: runs::RunNews) {
        if let Some(told) = &mut self.run_news {
            told.push(news);
        }
    }

    /// Ends any run under way, and keeps nothing of it. A trial's values come off again, unless someone has given
    /// the mind others since.
    pub fn close_run(&mut self) {
        runs::close_run(&mut self.sim);
    }

    /// Starts afresh at a time, with the world of one frame. On that tick the agent thinks with this mindset.
    pub(crate) fn stage(
        &mut self,
        (seed, time_s): (u64, f64),
        world: &Frame,
        agent: u64,
        mindset: &Mindset,
    ) -> Result<&Reply> {
        self.reset(seed);
        self.checked = <_>::default();
        self.sim.clock.now = nanos(time_s);
        self.sim.traced = <_>::default();
        self.trace_agent(agent, true);
        with_room(|| self.step(world, |sim| mindset::instil(sim, agent, mindset))).map(|()| &self.reply)
    }

    /// Takes a frame, and gives the whole world and one agent's mindset as they were just before its turn.
    pub(crate) fn witness(&mut self, frame: &Frame, agent: u64) -> Result<(Frame, Mindset)> {
        let mut seen = <_>::default();
        with_room(|| self.step(frame, |sim| mindset::capture(sim, agent).map(|captured| seen = captured)))?;
        Ok(seen)
    }
}
