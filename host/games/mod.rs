//! The sample games. They use only the public API, as any other game would.
//!
//! ```
//! use hotwit::games::{Match, Setup};
//! use hotwit::{Host, Project};
//!
//! let setup = Setup::new("fishing");
//! let mut host = Host::new(&Project::stock()?, setup.seed)?;
//! let metrics = Match::new(&setup)?.play(&mut host)?;
//! assert!(metrics["casts"] > 0.0);
//! # Ok::<(), hotwit::Error>(())
//! ```

mod dungeon;
mod firefight;
mod fishing;
mod guard;
mod setup;

pub use setup::Setup;

use crate::record::{Metrics, Run};
use crate::{Frame, Host, Result};

/// Every sample game.
pub const SAMPLES: &[Sample] = &[fishing::SAMPLE, dungeon::SAMPLE, guard::SAMPLE, firefight::SAMPLE];

/// The agent whose story is told, and whom a run's metrics are about when they are about one.
pub const LEAD: u64 = 1;

/// One of the sample games. It drives the mind of the same name.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sample {
    /// Its name.
    pub name: &'static str,
    /// Its scenes. The first is `default`.
    pub scenes: &'static [&'static str],
    /// The time that one frame takes.
    pub dt_s: f64,
    /// How long a match lasts unless the setup says otherwise. A short scene or a crowd may end sooner.
    pub seconds: f64,
    /// How many agents it can have.
    pub agents: std::ops::RangeInclusive<usize>,
    /// Whether all agents but [`LEAD`] are its opponents, and so are not being designed.
    has_rivals: bool,
    /// Makes the world from a setup that has been checked, and the match's length.
    begin: fn(&Setup, f64) -> Box<dyn Game>,
}

trait Game: Send {
    /// Carries out the host's last reply, moves the world on by `frame.dt`, and writes what changed into `frame`.
    fn step(&mut self, host: &Host, frame: &mut Frame);

    /// How long this match lasts unless the setup says otherwise, if that is not [`Sample::seconds`].
    fn usual_s(&self) -> Option<f64> {
        None
    }

    fn metrics(&self) -> Metrics;

    /// What a spectator saw in the last step, in a few words each.
    fn news(&self) -> &[String];

    /// What to call an entity in a story.
    fn describe(&self, id: u64) -> String;
}

/// One playing of a sample game. The same setup and the same replies always give the same frames.
pub struct Match {
    setup: Setup,
    game: Box<dyn Game>,
    frame: Frame,
    frames_left: u64,
}

impl Match {
    /// Stands before the first frame. Its host should be new, or reset, with the setup's seed.
    pub fn new(setup: &Setup) -> Result<Self> {
        let sample = setup.sample()?;
        let game = (sample.begin)(setup, setup.seconds.unwrap_or(sample.seconds));
        let seconds = setup.seconds.or(game.usual_s()).unwrap_or(sample.seconds);
        Ok(Self {
            setup: setup.clone(),
            game,
            frame: Frame::new(sample.dt_s),
            frames_left: ((seconds / sample.dt_s).round() as u64).max(1),
        })
    }

    /// The game time that is still to be played.
    pub fn seconds_left(&self) -> f64 {
        self.frames_left as f64 * self.frame.dt
    }

    /// Answers the host's last reply with the next frame, until the match is over.
    pub fn next_frame(&mut self, host: &Host) -> Option<&Frame> {
        self.frames_left = self.frames_left.checked_sub(1)?;
        self.frame.clear();
        self.game.step(host, &mut self.frame);
        Some(&self.frame)
    }

    /// Plays to the end, unattended. A script that fails ends it with that error.
    pub fn play(&mut self, host: &mut Host) -> Result<Metrics> {
        while let Some(frame) = self.next_frame(host) {
            let errors = &host.tick(frame)?.errors;
            if !errors.is_empty() {
                return Err(errors.clone().into());
            }
        }
        Ok(self.metrics())
    }

    /// What the game has measured so far.
    pub fn metrics(&self) -> Metrics {
        self.game.metrics()
    }

    /// What a spectator saw in the last frame.
    pub fn news(&self) -> &[String] {
        self.game.news()
    }

    /// What to call an entity in a story.
    pub fn describe(&self, id: u64) -> String {
        self.game.describe(id)
    }

    /// Begins a run in its host, before the first frame.
    pub fn begin_run(&self, host: &mut Host) -> Result<()> {
        host.begin_run(&self.setup.game, self.setup.sample()?.has_rivals.then_some(LEAD))
    }

    /// The run that was begun, so far. It can be stored and scored and, if the host has been recording, replayed.
    pub fn to_run(&self, host: &Host) -> Result<Run> {
        let mut run = host.run_so_far(self.metrics())?;
        run.setup = self.setup.to_value();
        Ok(run)
    }
}

/// The direction at an angle in radians. glam's own would ask the system's maths library.
fn heading(angle: f32) -> glam::Vec2 {
    glam::Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

/// By multiplying, in order. `powi` does not promise the same bits everywhere.
fn power(base: f32, exponent: usize) -> f32 {
    std::iter::repeat_n(base, exponent).product()
}
