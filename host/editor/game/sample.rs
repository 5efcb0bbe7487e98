//! A sample game's match.

use super::{Again, Game, Step};
use crate::games::{Match, Setup};
use crate::runtime::record::{Frames, Metrics};
use crate::{Error, Frame, Host, Result, Value};

pub struct Sample {
    game: Match,
    setup: Setup,
    held: Option<Frame>,
}

impl Sample {
    pub fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { game: Match::new(setup)?, setup: setup.clone(), held: None })
    }
}

impl Game for Sample {
    fn begin(&mut self, host: &mut Host) -> Result<()> {
        self.game.begin_run(host)
    }

    fn step(&mut self, host: &mut Host) -> Result<Step> {
        let held = self.held.take();
        match held.as_ref().or_else(|| self.game.next_frame(host)) {
            Some(frame) if host.is_held_at(frame) => {
                self.held = Some(frame.clone());
                Ok(Step::Idle)
            }
            Some(frame) => host.tick(frame).map(|_| Step::Ticked),
            None => host.end_run(self.game.metrics()).map(|_| Step::Over),
        }
    }

    fn is_held(&self) -> bool {
        self.held.is_some()
    }

    fn frames(&self) -> Frames {
        Frames::Remade
    }

    fn setup(&self) -> Value {
        self.setup.to_value()
    }

    /// A playback of it plays the match too.
    fn again(&self) -> Result<Again> {
        let setup = self.setup.clone();
        Ok(Box::new(|playback| {
            let game = playback.game.take().ok_or_else(|| Error::refused("the match has gone"))?;
            Ok(Box::new(Self { game, setup, held: None }))
        }))
    }

    fn seconds_left(&self) -> Option<f64> {
        Some(self.game.seconds_left())
    }

    fn metrics(&self) -> Metrics {
        self.game.metrics()
    }

    fn news(&self) -> &[String] {
        self.game.news()
    }
}
