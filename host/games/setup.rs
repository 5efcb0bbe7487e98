//! What decides a match of a sample game.

use serde::{Deserialize, Serialize};

use super::{SAMPLES, Sample};
use crate::record::Run;
use crate::{Entity, Error, Result, Value, Values};

/// A day.
const LONGEST_MATCH_S: f64 = 86_400.0;

/// Everything that a sample game needs in order to play a match, or to play it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The game's name.
    pub game: String,
    /// One of its scenes.
    pub scene: String,
    /// For the game and for the host.
    pub seed: u64,
    /// How long the match lasts, if not the game's usual time.
    pub seconds: Option<f64>,
    /// How many agents there are, if not the scene's usual number.
    pub agents: Option<usize>,
    /// The presets of the agents that are being designed. Their opponents do not get them.
    pub presets: Vec<String>,
    /// Those agents' own values, on top of the presets.
    pub values: Values,
}

impl Setup {
    /// The default scene, with seed 1.
    pub fn new(game: &str) -> Self {
        let (game, scene) = (game.into(), "default".into());
        Self { game, scene, seed: 1, seconds: None, agents: None, presets: Vec::new(), values: Values::new() }
    }

    /// How a stored run was set up, if it is a sample game's.
    pub fn of(run: &Run) -> Option<Self> {
        serde_json::from_value(serde_json::to_value(&run.setup).ok()?).ok()
    }

    /// Its game, if that can play it.
    pub fn sample(&self) -> Result<&'static Sample> {
        let sample = SAMPLES.iter().find(|sample| sample.name == self.game);
        let sample = sample.ok_or_else(|| {
            let unknown = Error::unknown("sample game", &self.game, SAMPLES.iter().map(|it| it.name));
            Error::refused(format!("{unknown} (a game of your own plays through `hotwit pipe`)"))
        })?;
        if !sample.scenes.contains(&self.scene.as_str()) {
            return Err(Error::unknown("scene", &self.scene, sample.scenes));
        }
        if let Some(seconds) = self.seconds.filter(|&seconds| !(seconds > 0.0 && seconds <= LONGEST_MATCH_S))
        {
            return Err(Error::refused(format!(
                "seconds is {seconds}; expected above 0, up to {LONGEST_MATCH_S}"
            )));
        }
        if let Some(agents) = self.agents.filter(|agents| !sample.agents.contains(agents)) {
            let (least, most) = (sample.agents.start(), sample.agents.end());
            return Err(Error::refused(format!(
                "agents is {agents}; {} takes {least} to {most}",
                sample.name
            )));
        }
        Ok(sample)
    }

    /// Makes an entity one of the agents that are being designed.
    pub(super) fn cast(&self, entity: Entity) -> Entity {
        entity.mind(self.game.clone()).presets(self.presets.clone()).values(self.values.clone())
    }

    pub(crate) fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default().into()
    }
}
