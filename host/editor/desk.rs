//! What the game's thread and the editor's threads share.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::breakpoints::Breakpoints;
use super::errand::Errand;
use super::history::{Entry, History};
use super::session::Playing;
use super::takes::Takes;
use crate::base::lock;
use crate::games::Setup;
use crate::runtime::record::{Recorder, Recording, Run};
use crate::{Edit, Error, Host, Problem, Project, Result, Value, Values, Whom};

/// How long a call waits for a game that has stopped ticking.
const PATIENCE: Duration = Duration::from_secs(5);

/// Work for the game's thread, between two ticks. A game that has been launched comes with the host.
pub type Job = Box<dyn FnOnce(&mut Host, Option<&mut Playing>) + Send>;

/// How a game that has been launched is being played.
#[derive(Clone, Copy)]
pub struct Pace {
    pub paused: bool,
    pub speed: f64,
    /// Frames to play although it is paused.
    pub steps: u32,
    /// It is being played to its end as fast as it goes.
    pub hurries: bool,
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
    /// Whether the editor launches the game. Otherwise the game serves the editor.
    pub launches: bool,
    pub(super) evaluate: super::evaluate::State,
    pub revision: Mutex<Revision>,
    pub history: Mutex<History>,
    pub takes: Mutex<Takes>,
    /// The editor's own recording.
    pub tape: Mutex<Option<Arc<Mutex<Recorder>>>>,
    pub protocol: Arc<Mutex<crate::Protocol>>,
    pub pace: Mutex<Pace>,
    pub watched: Mutex<Option<u64>>,
    pub breakpoints: Arc<Breakpoints>,
    /// How many pages are connected.
    pub pages: AtomicUsize,
    /// A page has taken the latest moment, and will want another.
    pub wants_moment: AtomicBool,
    /// How often the page has asked for an agent's past. Only the last is worked out to its end.
    pub recalls: AtomicUsize,
    /// The long call that is under way.
    pub errand: Mutex<Weak<Errand>>,
    pub(super) methods: super::methods::State,
    /// By mind. A PATH that has had one keeps its place, with [`Value::Nil`].
    overrides: Mutex<BTreeMap<String, Values>>,
    jobs: Sender<Job>,
}

impl Desk {
    pub fn new(project: &Project, launches: bool, jobs: Sender<Job>) -> Self {
        let warnings = project.warnings().to_vec();
        Self {
            launches,
            evaluate: <_>::default(),
            revision: Revision { project: project.clone(), number: 1, errors: Vec::new(), warnings }.into(),
            history: Mutex::default(),
            takes: Mutex::default(),
            tape: Mutex::default(),
            protocol: Arc::default(),
            pace: Pace { paused: false, speed: 1.0, steps: 0, hurries: false }.into(),
            watched: Mutex::default(),
            breakpoints: Arc::default(),
            pages: 0.into(),
            wants_moment: true.into(),
            recalls: 0.into(),
            errand: Mutex::default(),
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

    pub fn with_game<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host, &mut Playing) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        self.between_ticks(|host, playing| work(host, playing.ok_or_else(not_launched)?))?
    }

    fn between_ticks<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host, Option<&mut Playing>) -> R + Send + 'static,
    ) -> Result<R> {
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
        let mut values = lock(&self.overrides).get(mind).cloned().unwrap_or_default();
        values.retain(|_, value| !value.is_nil());
        values
    }

    /// Those of every mind that has any.
    pub fn unsaved(&self) -> BTreeMap<String, Values> {
        let all = self.all_overrides().into_keys().map(|mind| (mind.clone(), self.overrides(&mind)));
        all.filter(|(_, values)| !values.is_empty()).collect()
    }

    /// Every mind's, with [`Value::Nil`] at each PATH that has lost its own.
    pub fn all_overrides(&self) -> BTreeMap<String, Values> {
        lock(&self.overrides).clone()
    }

    /// Replaces a mind's live overrides, now and in later runs. It can take up new files with no tick in between.
    pub fn set_overrides(&self, mind: &str, values: Values, files: Option<&Project>) -> Result<()> {
        let mut overrides = lock(&self.overrides);
        let old = overrides.get(mind).cloned().unwrap_or_default();
        let new: Values = old.keys().map(|path| (path.clone(), Value::Nil)).chain(values).collect();
        let (edit, saved) = (Edit::Set { of: Whom::Mind(mind.into()), values: new.clone() }, files.cloned());
        let (time_s, reloaded) = self.with_host(move |host| {
            host.edit(&edit).map(|()| (host.time(), saved.map(|saved| host.reload(&saved))))
        })??;
        let changed = new.iter().filter(|(path, value)| old.get(*path) != Some(value));
        let changed: Values = changed.map(|(path, value)| (path.clone(), value.clone())).collect();
        overrides.insert(mind.into(), new);
        match files {
            Some(files) => reloaded.transpose().map(|_| lock(&self.revision).project = files.clone())?,
            None => lock(&self.history).log([Entry::host(time_s, "change", "values", Value::Table(changed))]),
        }
        Ok(())
    }

    /// Starts another run, with the same overrides.
    pub fn restart(&self, setup: Setup) -> Result<()> {
        let (overrides, next) = (lock(&self.overrides), Playing::new(&self.project(), &setup)?);
        let _suspended = self.breakpoints.suspend();
        let kept = overrides.clone();
        lock(&self.pace).hurries = false;
        self.with_game(move |host, playing| {
            *playing = next;
            playing.begin(host, &kept);
            Ok(())
        })
    }

    pub fn control(&self, paused: Option<bool>, speed: Option<f64>) {
        let mut pace = lock(&self.pace);
        pace.paused = paused.unwrap_or(pace.paused);
        pace.hurries &= speed.is_none() && !pace.paused;
        pace.speed = speed.unwrap_or(pace.speed).clamp(0.1, 100.0);
    }

    /// Plays a launched game to its end, unless the designer sets its pace meanwhile.
    pub fn hurry(&self) {
        let is_over = lock(&self.history).status.over;
        let mut pace = lock(&self.pace);
        if self.launches && !is_over {
            (pace.paused, pace.hurries) = (false, true);
        }
    }

    /// How the launched game was set up.
    pub fn setup(&self) -> Option<Setup> {
        lock(&self.history).status.setup.clone()
    }

    /// What is on the tape, as a run of no particular mind.
    pub fn taped(&self, so_far: fn(&Recorder) -> Recording) -> Result<Run> {
        let tape = lock(&self.tape).clone().ok_or_else(|| Error::refused("nothing has been played yet"))?;
        let mut run = Run::new(so_far(&lock(&tape)));
        run.setup = lock(&self.history).status.of_runs.clone();
        Ok(run)
    }
}

pub fn not_launched() -> Error {
    Error::refused(
        "this game has started the editor itself, and keeps its own clock; `hotwit edit MIND` launches it",
    )
}
