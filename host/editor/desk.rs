//! What the game's thread and the editor's threads share.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::breakpoints::Breakpoints;
use super::history::History;
use super::session::Playing;
use crate::base::lock;
use crate::games::Setup;
use crate::runtime::record::Run;
use crate::{Edit, Error, Host, Problem, Project, Result, Value, Values, Whom};

/// How long a call waits for a game that has stopped ticking.
const PATIENCE: Duration = Duration::from_secs(5);

/// Work for the game's thread, between two ticks. A sample game's match comes with the host.
pub type Job = Box<dyn FnOnce(&mut Host, Option<&mut Playing>) + Send>;

/// How a sample game is being played.
#[derive(Clone, Copy)]
pub struct Pace {
    pub paused: bool,
    pub speed: f64,
    /// Frames to play although it is paused.
    pub steps: u32,
}

/// The project, and what is wrong with its files.
pub struct Revision {
    pub project: Project,
    /// It counts refused saves too.
    pub number: u64,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

pub struct Desk {
    pub plays_samples: bool,
    pub(super) evaluate: super::evaluate::State,
    pub revision: Mutex<Revision>,
    pub history: Mutex<History>,
    pub protocol: Arc<Mutex<crate::Protocol>>,
    pub pace: Mutex<Pace>,
    pub watched: Mutex<Option<u64>>,
    pub breakpoints: Arc<Breakpoints>,
    /// How many pages are connected.
    pub pages: AtomicUsize,
    /// A page has taken the latest moment, and will want another.
    pub wants_moment: AtomicBool,
    pub(super) methods: super::methods::State,
    overrides: Mutex<BTreeMap<String, Values>>,
    jobs: Sender<Job>,
}

impl Desk {
    pub fn new(project: &Project, plays_samples: bool, jobs: Sender<Job>) -> Self {
        let warnings = project.warnings().to_vec();
        Self {
            plays_samples,
            evaluate: <_>::default(),
            revision: Revision { project: project.clone(), number: 1, errors: Vec::new(), warnings }.into(),
            history: Mutex::default(),
            protocol: Arc::default(),
            pace: Pace { paused: false, speed: 1.0, steps: 0 }.into(),
            watched: Mutex::default(),
            breakpoints: Arc::default(),
            pages: 0.into(),
            wants_moment: true.into(),
            methods: <_>::default(),
            overrides: Mutex::default(),
            jobs,
        }
    }

    /// The revision that is running.
    pub fn project(&self) -> Project {
        lock(&self.revision).project.clone()
    }

    /// Runs something short on the game's thread, between two ticks.
    pub fn with_host<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host) -> R + Send + 'static,
    ) -> Result<R> {
        self.between_ticks(|host, _| work(host))
    }

    pub fn with_match<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host, &mut Playing) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        self.between_ticks(|host, playing| work(host, playing.ok_or_else(not_a_sample)?))?
    }

    fn between_ticks<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host, Option<&mut Playing>) -> R + Send + 'static,
    ) -> Result<R> {
        if self.breakpoints.is_holding() {
            return Err(Error::refused(
                "the game is stopped at a breakpoint; allow, refuse or replace that first",
            ));
        }
        // Whichever side sets this first decides whether the work is done, so a refusal means that it was not.
        let claimed = Arc::new(AtomicBool::new(false));
        let ((answer, answered), claim) = (channel(), claimed.clone());
        let job: Job = Box::new(move |host, playing| {
            if !claim.swap(true, Relaxed) {
                let _ = answer.send(work(host, playing));
            }
        });
        let result = self.jobs.send(job).ok().and_then(|()| answered.recv_timeout(PATIENCE).ok());
        let result = result.or_else(|| claimed.swap(true, Relaxed).then(|| answered.recv().ok()).flatten());
        result.ok_or_else(|| Error::refused("the game is not ticking, so nothing was changed"))
    }

    /// A mind's live overrides.
    pub fn overrides(&self, mind: &str) -> Values {
        lock(&self.overrides).get(mind).cloned().unwrap_or_default()
    }

    /// Replaces a mind's live overrides, now and in later matches.
    pub fn set_overrides(&self, mind: &str, values: Values) -> Result<()> {
        let mut overrides = lock(&self.overrides);
        let taken_away =
            overrides.get(mind).into_iter().flatten().map(|(path, _)| (path.clone(), Value::Nil));
        let edit =
            Edit::Set { of: Whom::Mind(mind.into()), values: taken_away.chain(values.clone()).collect() };
        self.with_host(move |host| host.edit(&edit))??;
        overrides.insert(mind.into(), values);
        Ok(())
    }

    /// Runs files that a mind's overrides have been saved in, and drops the overrides, with no tick in between.
    pub fn adopt_saved(&self, mind: &str, project: &Project) -> Result<()> {
        let mut overrides = lock(&self.overrides);
        let values = overrides.get(mind).into_iter().flatten().map(|(path, _)| (path.clone(), Value::Nil));
        let edit = Edit::Set { of: Whom::Mind(mind.into()), values: values.collect() };
        let saved = project.clone();
        let reloaded = self.with_host(move |host| host.edit(&edit).map(|()| host.reload(&saved)))??;
        overrides.remove(mind);
        reloaded.map(|()| lock(&self.revision).project = project.clone())
    }

    /// Starts another match, with the same overrides.
    pub fn restart(&self, setup: Setup) -> Result<()> {
        self.project().settings(&setup.game, &setup.presets, &setup.values)?;
        let (overrides, next) = (lock(&self.overrides), Playing::new(&setup)?);
        let _suspended = self.breakpoints.suspend();
        let kept = overrides.clone();
        self.with_match(move |host, playing| {
            *playing = next;
            playing.begin(host, &kept);
            Ok(())
        })
    }

    pub fn control(&self, paused: Option<bool>, speed: Option<f64>) {
        let mut pace = lock(&self.pace);
        pace.paused = paused.unwrap_or(pace.paused);
        pace.speed = speed.unwrap_or(pace.speed).clamp(0.1, 100.0);
    }

    /// How the sample game's match was set up.
    pub fn setup(&self) -> Option<Setup> {
        lock(&self.history).status.setup.clone()
    }

    /// The match so far.
    pub fn run(&self) -> Result<Run> {
        self.with_match(|host, playing| playing.game.to_run(host))
    }
}

pub fn not_a_sample() -> Error {
    Error::refused("this game runs by itself; the editor can pause and restart only the sample games")
}
