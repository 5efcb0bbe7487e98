//! Launches a game, and plays it at the pace that the page asks for.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::attendant::Attendant;
use super::game::{self, Game, Step};
use super::history::Status;
use crate::base::lock;
use crate::games::{LEAD, Setup};
use crate::{Edit, Host, Project, Result, Values, Whom};

/// How often a game that stands still looks for saves.
const IDLE: Duration = Duration::from_millis(10);
/// A game that falls farther behind the clock than this does not hurry to catch up.
const SLACK: Duration = Duration::from_millis(100);

/// A game that has been launched, and how it was set up.
pub struct Playing {
    pub game: Box<dyn Game>,
    setup: Setup,
    pub is_over: bool,
    /// What has become of it since the attendant last looked.
    jump: Option<Jump>,
}

pub enum Jump {
    Restarted,
    WentBack,
}

impl Playing {
    pub fn new(project: &Project, setup: &Setup) -> Result<Self> {
        Ok(Self {
            game: game::launch(project, setup)?,
            setup: setup.clone(),
            is_over: false,
            jump: Some(Jump::Restarted),
        })
    }

    /// Readies the host for its first frame.
    pub fn begin(&mut self, host: &mut Host, overrides: &BTreeMap<String, Values>) {
        host.reset(self.setup.seed);
        for (mind, values) in overrides {
            let mut set = |values| host.edit(&Edit::Set { of: Whom::Mind(mind.clone()), values }).is_ok();
            // One whose field has gone since must not cost the others.
            if !set(values.clone()) {
                for (path, value) in values {
                    set([(path.clone(), value.clone())].into());
                }
            }
        }
        // If the mind has gone, the first tick says so.
        let _ = self.game.begin(host);
    }

    /// Puts this game, as it once stood, in place of itself.
    pub fn go_back(&mut self, game: Box<dyn Game>) {
        (self.game, self.is_over, self.jump) = (game, false, Some(Jump::WentBack));
    }

    pub fn take_jump(&mut self) -> Option<Jump> {
        self.jump.take()
    }

    pub fn status(&self, host: &Host) -> Status {
        let left_s = self.game.seconds_left().or(self.is_over.then_some(0.0));
        Status {
            setup: Some(self.setup.clone()),
            duration: left_s.map(|left_s| host.time() + left_s),
            over: self.is_over,
            of_runs: self.game.setup(),
        }
    }
}

/// A game that the editor has launched: one that has a `play` command, or a sample.
pub struct Session {
    host: Host,
    playing: Playing,
    attendant: Attendant,
}

impl Session {
    /// Starts to serve on this machine's loopback. Port 0 is any that is free. The setup's `game` is a mind's name.
    pub fn new(project: &Project, setup: &Setup, port: u16) -> Result<Self> {
        let (mut playing, mut host) = (Playing::new(project, setup)?, Host::new(project, setup.seed)?);
        let mut attendant = Attendant::new(&mut host, port, true)?;
        playing.begin(&mut host, &BTreeMap::new());
        *lock(&attendant.desk.watched) = Some(LEAD);
        attendant.attend(&mut host, Some(&mut playing), false);
        Ok(Self { host, playing, attendant })
    }

    /// The minds whose games can be launched.
    pub fn minds(project: &Project) -> impl Iterator<Item = &str> {
        game::launchable(project).into_iter().map(|(mind, _)| mind)
    }

    /// Where to point a browser. Whoever has it can change the project's files.
    pub fn address(&self) -> &str {
        self.attendant.address()
    }

    /// Plays for as long as the process lives.
    pub fn run(mut self) -> ! {
        let mut due = Instant::now();
        loop {
            let (now, before_s) = (Instant::now(), self.host.time());
            let speed = self.speed(now >= due);
            let step = speed.map(|_| self.step());
            match speed.zip(step.as_ref()) {
                Some((speed, Step::Ticked)) => {
                    let dt_s = (self.host.time() - before_s).max(0.0);
                    due = due.max(now.checked_sub(SLACK).unwrap_or(now)).min(now)
                        + Duration::from_secs_f64(dt_s / speed);
                }
                Some(_) => self.attendant.wait(IDLE / 10),
                None if now < due => self.attendant.wait(IDLE.min(due - now)),
                None => self.attendant.wait(IDLE),
            }
            self.attendant.attend(
                &mut self.host,
                Some(&mut self.playing),
                matches!(step, Some(Step::Ticked)),
            );
        }
    }

    /// The speed, if a frame is to be played now. A run's first always is, so that there is something to see.
    fn speed(&self, is_time: bool) -> Option<f64> {
        let pace = lock(&self.attendant.desk.pace);
        let is_under_way = self.host.time() == 0.0 || self.playing.game.is_held();
        let is_asked_for = is_under_way || pace.steps > 0 || is_time && !pace.paused;
        (is_asked_for && !self.playing.is_over).then_some(if pace.hurries {
            f64::INFINITY
        } else {
            pace.speed
        })
    }

    fn step(&mut self) -> Step {
        let (desk, is_first) = (self.attendant.desk.clone(), self.host.time() == 0.0);
        let step = self.playing.game.step(&mut self.host).unwrap_or_else(|error| {
            // The game has failed, or a mind or a preset has been deleted from under it.
            lock(&desk.revision).errors = error.into_problems();
            Step::Over
        });
        let mut pace = lock(&desk.pace);
        match step {
            Step::Ticked => pace.steps = pace.steps.saturating_sub(1),
            Step::Idle => {}
            Step::Over => (self.playing.is_over, pace.steps, pace.hurries) = (true, 0, false),
        }
        drop(pace);
        if is_first && matches!(step, Step::Ticked) {
            self.watch_its_mind();
        }
        step
    }

    fn watch_its_mind(&mut self) {
        let mut watched = lock(&self.attendant.desk.watched);
        let has_it = |id: &u64| self.host.recipe(*id).is_some_and(|it| it.mind == self.playing.setup.game);
        *watched = watched.filter(has_it).or_else(|| self.host.agents().find(has_it)).or(*watched);
    }
}
