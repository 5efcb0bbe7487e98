//! Runs that a game plays in earnest, with weights that tuning has chosen.

use crate::runtime::record::{Metrics, Run};
use crate::tuning::{Goal, Tuner};
use crate::{Host, Result, Values};

impl Goal {
    /// Begins a live run, as [`Host::begin_trial`] does, with the values most worth trying next.
    /// The game gives its agents the goal's [`presets`](Self::presets) itself.
    pub fn begin_run(&self, host: &mut Host, agent: Option<u64>) -> Result<Values> {
        let values = Tuner::new(self).next_trial()?.values;
        host.begin_trial(&self.mind, agent, &values).map(|()| values)
    }

    /// Ends a live run, stores it, and takes the tried values off the mind. Gives its id, for a score.
    /// A metric that the game has not declared is refused, and the run then goes on.
    pub fn end_run(&mut self, host: &mut Host, metrics: Metrics) -> Result<(String, Run)> {
        metrics.keys().filter(|name| !name.contains(':')).try_for_each(|name| self.check_metric(name))?;
        let mut run = host.run_so_far(metrics)?;
        run.goal = Some(self.name.clone());
        let id = run.save(&self.project)?;
        self.note_live_run(&id, &run)?;
        host.close_run_as(&run, Some(&id));
        Ok((id, run))
    }
}
