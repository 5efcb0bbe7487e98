//! How tuning plays a game that it knows nothing of.

mod command;
mod live;
mod logbook;
mod players;
mod program;
#[cfg(feature = "games")]
mod sample;
mod server;

pub use command::Command;
pub use logbook::Logbook;
pub use players::{OnProgress, Players, Progress};

use super::Goal;
use crate::runtime::record::Metrics;
use crate::{Project, Result, Value, Values};

/// A game that can be played unattended.
pub trait Playable: Sync {
    /// Whatever decides its runs besides the project, the presets, the values and the seed: a level, say, and the
    /// game's version. Unattended runs are remembered for as long as this stays the same.
    fn setup(&self) -> Value;

    /// Whether it can change although its [`setup`](Self::setup) does not, as a program does whose data files change. A few
    /// known runs are then played again before any is trusted.
    fn can_change_unseen(&self) -> bool {
        false
    }

    /// Called when these values and this seed have given two different runs. An error says that this is a fault, and not luck.
    fn check_luck(&self, _values: &Values, _seed: u64) -> Result<()> {
        Ok(())
    }

    /// How many runs it can play at once, if that is not one for each of this machine's cores.
    fn at_once(&self) -> Option<usize> {
        None
    }

    /// Makes a player, whose agents of the mind being tuned have these presets. Each worker thread gets one.
    fn player(&self, project: &Project, presets: &[String]) -> Result<Box<dyn Player + '_>>;
}

/// Plays one run after another, so it can keep a [`Host`](crate::Host) and [`reset`](crate::Host::reset) it.
pub trait Player: Send {
    /// Plays one run with these values on top of the presets. Earlier runs should have no effect on it.
    ///
    /// With [`Host::tally`](crate::Host::tally) among the metrics, stretches and Reviews can be tuned by too.
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics>;
}

impl Goal {
    /// What it can play unattended without being handed a game: the project's [`Command`], or else a sample game.
    pub fn playable(&self) -> Option<Box<dyn Playable>> {
        let command = Command::of(self).map(|command| Box::new(command) as _);
        #[cfg(feature = "games")]
        let command = command.or_else(|| Some(Box::new(crate::games::Setup::of_goal(self)?) as _));
        command
    }
}
