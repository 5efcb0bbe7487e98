//! Tuning a sample game, whose goals say all that is needed to play it.

use super::{Recommendation, Tuner};
use crate::games::Setup;
use crate::{Error, Result};

impl Tuner<'_> {
    /// As [`next_trial`](Self::next_trial), in the sample match that the goal was started with.
    pub fn next_match(&self) -> Result<Setup> {
        let none = || Error::refused(format!("the goal `{}` is not tuned on a sample game", self.goal.name));
        let mut setup = self.sample_match().ok_or_else(none)?;
        let trial = self.in_match(&setup).next_trial()?;
        (setup.values, setup.seed) = (trial.values, trial.seed);
        Ok(setup)
    }

    /// As [`recommend`](Self::recommend), playing the goal's sample match if it has one.
    pub fn recommend_by_matches(&self) -> Result<Recommendation> {
        match self.sample_match() {
            Some(setup) => self.in_match(&setup).recommend(),
            None => self.recommend(),
        }
    }

    fn in_match<'a>(&'a self, setup: &'a Setup) -> Tuner<'a> {
        Tuner {
            goal: self.goal,
            game: Some(setup),
            on_progress: Box::new(&self.on_progress),
            stop: self.stop,
        }
    }

    fn sample_match(&self) -> Option<Setup> {
        Setup::of_goal(self.goal).filter(|setup| setup.sample().is_ok())
    }
}
