//! A game that the editor has launched. It makes the frames, and the host is in the editor's own process.

mod command;
mod relay;
mod sample;

pub use relay::Relay;

use crate::games::{SAMPLES, Setup};
use crate::replay::Playback;
use crate::runtime::record::{Frames, Metrics};
use crate::tuning::Command;
use crate::{Error, Host, Project, Result, Value};

pub enum Step {
    Ticked,
    /// It has no frame just yet, or a breakpoint holds that.
    Idle,
    Over,
}

/// Makes a game as it stood at the moment that a playback has come to. It runs off the game's thread.
pub type Again = Box<dyn FnOnce(&mut Playback<'_>) -> Result<Box<dyn Game>> + Send>;

pub trait Game: Send {
    /// Begins its run, in a host that has been reset.
    fn begin(&mut self, host: &mut Host) -> Result<()>;

    /// Ticks the host once at most. By the time that it is over, it has ended its run.
    fn step(&mut self, host: &mut Host) -> Result<Step>;

    /// Whether it has a frame that a breakpoint has kept from the host.
    fn is_held(&self) -> bool;

    /// Whether a recording has to keep its frames.
    fn frames(&self) -> Frames;

    /// What a stored run says of how it was played.
    fn setup(&self) -> Value;

    fn again(&self) -> Result<Again>;

    fn seconds_left(&self) -> Option<f64> {
        None
    }

    /// So far, if it tells before the end.
    fn metrics(&self) -> Metrics {
        Metrics::new()
    }

    fn news(&self) -> &[String] {
        &[]
    }
}

/// Each mind whose game can be launched, with its scenes. Only a sample game has any.
pub fn launchable(project: &Project) -> Vec<(&str, &'static [&'static str])> {
    let own = project.minds().filter(|mind| Command::of_mind(project, mind).is_some());
    let mut all: Vec<_> = own.map(|mind| (mind, &[][..])).collect();
    for sample in SAMPLES.iter().filter(|sample| project.minds().any(|mind| mind == sample.name)) {
        if all.iter().all(|(mind, _)| *mind != sample.name) {
            all.push((sample.name, sample.scenes));
        }
    }
    all
}

/// The setup's `game` names a mind.
pub fn launch(project: &Project, setup: &Setup) -> Result<Box<dyn Game>> {
    let mind = &setup.game;
    project.settings(mind, &setup.presets, &setup.values)?;
    match Command::of_mind(project, mind) {
        Some(command) => Ok(Box::new(command::Launched::new(command, setup)?)),
        None if SAMPLES.iter().any(|sample| sample.name == mind) => Ok(Box::new(sample::Sample::new(setup)?)),
        None => Err(Error::refused(format!(
            "hotwit cannot launch the game of `{mind}`: name a command under `play` in its file in games/, \
             or have the game start `hotwit pipe --editor`"
        ))),
    }
}
