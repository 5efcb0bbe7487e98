//! Plays the sample games at the pace that the page asks for.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::attendant::Attendant;
use super::history::Status;
use crate::base::lock;
use crate::games::{LEAD, Match, Setup};
use crate::runtime::record::Frames;
use crate::{Edit, Host, Project, Result, Values, Whom};

/// How often a game that stands still looks for saves.
const IDLE: Duration = Duration::from_millis(10);
/// A game that falls farther behind the clock than this does not hurry to catch up.
const SLACK: Duration = Duration::from_millis(100);

/// A match, and how it was set up.
pub struct Playing {
    pub game: Match,
    setup: Setup,
    /// What has become of it since the attendant last looked.
    jump: Option<Jump>,
}

pub enum Jump {
    Restarted,
    WentBack,
}

impl Playing {
    pub fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { game: Match::new(setup)?, setup: setup.clone(), jump: Some(Jump::Restarted) })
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
        host.record(Frames::Remade);
        // If the mind has gone, the first tick says so.
        let _ = self.game.begin_run(host);
    }

    /// Puts this match, as it once stood, in place of itself.
    pub fn go_back(&mut self, game: Match) {
        (self.game, self.jump) = (game, Some(Jump::WentBack));
    }

    pub fn take_jump(&mut self) -> Option<Jump> {
        self.jump.take()
    }

    fn is_over(&self) -> bool {
        self.game.seconds_left() <= 0.0
    }

    pub fn status(&self, host: &Host) -> Status {
        let duration = Some(host.time() + self.game.seconds_left());
        Status { setup: Some(self.setup.clone()), duration, over: self.is_over() }
    }
}

/// A sample game, running in the editor.
pub struct Session {
    host: Host,
    playing: Playing,
    attendant: Attendant,
}

impl Session {
    /// Starts to serve on this machine's loopback. Port 0 is any that is free.
    pub fn new(project: &Project, setup: &Setup, port: u16) -> Result<Self> {
        let (mut playing, mut host) = (Playing::new(setup)?, Host::new(project, setup.seed)?);
        project.settings(&setup.game, &setup.presets, &setup.values)?;
        playing.begin(&mut host, &BTreeMap::new());
        let mut attendant = Attendant::new(&mut host, port, true)?;
        *lock(&attendant.desk.watched) = Some(LEAD);
        attendant.attend(&mut host, Some(&mut playing), false);
        Ok(Self { host, playing, attendant })
    }

    /// Where to point a browser. Whoever has it can change the project's files.
    pub fn address(&self) -> &str {
        self.attendant.address()
    }

    /// Plays for as long as the process lives.
    pub fn run(mut self) -> ! {
        let mut due = Instant::now();
        loop {
            let now = Instant::now();
            let pace = self.pace(now >= due);
            let dt_s = pace.and_then(|_| self.step());
            match pace.zip(dt_s) {
                Some((speed, dt_s)) => {
                    due = due.max(now.checked_sub(SLACK).unwrap_or(now)).min(now)
                        + Duration::from_secs_f64(dt_s / speed);
                }
                None if now < due => self.attendant.wait(IDLE.min(due - now)),
                None => self.attendant.wait(IDLE),
            }
            self.attendant.attend(&mut self.host, Some(&mut self.playing), dt_s.is_some());
        }
    }

    /// The speed, if a frame is to be played now. A match's first always is, so that there is something to see.
    fn pace(&self, is_time: bool) -> Option<f64> {
        let mut pace = lock(&self.attendant.desk.pace);
        let is_asked_for = self.host.time() == 0.0 || pace.steps > 0;
        pace.steps = pace.steps.saturating_sub(1);
        (is_asked_for || (is_time && !pace.paused)).then_some(pace.speed)
    }

    /// Gives the time that passed, unless the match is over.
    fn step(&mut self) -> Option<f64> {
        let frame = self.playing.game.next_frame(&self.host)?;
        if let Err(error) = self.host.tick(frame) {
            // A mind or a preset has been deleted from under the match.
            self.attendant.desk.control(Some(true), None);
            lock(&self.attendant.desk.revision).errors = error.into_problems();
            return None;
        }
        Some(frame.dt)
    }
}
