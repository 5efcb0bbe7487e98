//! Lets tuning play the sample games.

use crate::games::{Match, Setup};
use crate::runtime::record::Metrics;
use crate::tuning::{Goal, Judgement, Playable, Player};
use crate::{Host, Problem, Project, Result, Value, Values};

impl Setup {
    /// The match that a goal is tuned on, if it is a sample game's, with the goal's presets and no values.
    pub fn of_goal(goal: &Goal) -> Option<Self> {
        let setup: Self = goal.setup().parse().ok()?;
        setup.sample().ok()?;
        Some(Self { presets: goal.presets().to_vec(), values: Values::new(), ..setup })
    }
}

impl Goal {
    /// A warning, if it has judged runs of another length, scene or size than the match that it is tuned on.
    pub fn mixed_matches(&self) -> Option<Problem> {
        let tuned_on = Setup::of_goal(self)?.setup();
        let mut setups = self
            .judgements()
            .flat_map(Judgement::whole_runs)
            .map(|seen| (&seen.run, seen.setup.parse::<Setup>()));
        let (run, _) =
            setups.rfind(|(_, setup)| setup.as_ref().is_ok_and(|setup| setup.setup() != tuned_on))?;
        Some(Problem::new(format!(
            "run {run} had another scene, length or number of agents than the goal `{}` is tuned on, \
             so its metrics may mislead; take its score back if so",
            self.name()
        )))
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
