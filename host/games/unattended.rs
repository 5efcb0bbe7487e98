//! Lets tuning play the sample games.

use super::{Match, Setup};
use crate::record::Metrics;
use crate::tuning::{Goal, Playable, Player};
use crate::{Host, Project, Result, Value, Values};

impl Setup {
    /// The match that a goal is tuned on, if it is a sample game's, with the goal's presets and no values.
    pub fn of_goal(goal: &Goal) -> Option<Self> {
        let setup: Self = goal.setup().parse().ok()?;
        setup.sample().ok()?;
        Some(Self { presets: goal.presets().to_vec(), values: Values::new(), ..setup })
    }
}

/// Tuning supplies the seed, the presets and the values, so the setup's own are not used.
impl Playable for Setup {
    fn setup(&self) -> Value {
        Self { seed: 1, presets: Vec::new(), values: Values::new(), ..self.clone() }.to_value()
    }

    fn player(&self, project: &Project, presets: &[String]) -> Result<Box<dyn Player + '_>> {
        let setup = Self { presets: presets.to_vec(), ..self.clone() };
        Ok(Box::new(Unattended { host: Host::new(project, setup.seed)?, setup }))
    }
}

struct Unattended {
    host: Host,
    setup: Setup,
}

impl Player for Unattended {
    fn play(&mut self, values: &Values, seed: u64) -> Result<Metrics> {
        (self.setup.values, self.setup.seed) = (values.clone(), seed);
        self.host.reset(seed);
        let mut game = Match::new(&self.setup)?;
        game.begin_run(&mut self.host)?;
        Ok(game.play(&mut self.host)?.into_iter().chain(self.host.tally()).collect())
    }
}
