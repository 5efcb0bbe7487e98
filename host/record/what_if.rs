//! Finds where a run would have gone otherwise, and why.

use serde::Serialize;

use super::replay::first_to_differ;
use super::{Difference, Playback, Reasons, Run};
use crate::{Project, Result, Values};

/// The first decision of a run that comes out otherwise.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fork {
    /// Game time, in seconds.
    pub t: f64,
    /// The first agent to decide otherwise.
    pub agent: Option<u64>,
    /// What it did in the run. Nothing, if the run does not repeat even under its own files.
    pub recorded: Option<Reasons>,
    /// What it does now.
    pub replayed: Option<Reasons>,
}

impl Run {
    /// Replays it under the project's files as they are now, with these values on top. Its live edits and its hooks'
    /// verdicts come again at their moments. Gives nothing if every decision is the same.
    pub fn what_if(&self, project: &Project, values: &Values) -> Result<Option<Fork>> {
        let (mut now, mut steps) = (Playback::new(self, project, Some(values))?, 0);
        while now.replay.first_difference().is_none() && now.step()? {
            steps += 1;
        }
        let Some(Difference { t, agent }) = now.replay.first_difference() else { return Ok(None) };

        let as_it_was = || Playback::new(self, project, None).ok();
        let agent = agent.or_else(|| {
            let mut then = as_it_was()?;
            then.skip(steps).ok()?;
            first_to_differ(then.replay.decisions(), now.replay.decisions())
        });
        let Some(agent) = agent else { return Ok(Some(Fork { t, agent, recorded: None, replayed: None })) };
        let recorded = as_it_was().and_then(|mut then| {
            reasons(&mut then, agent, steps).ok().filter(|_| then.replay.first_difference().is_none())
        });
        let replayed = reasons(&mut Playback::new(self, project, Some(values))?, agent, steps)?;
        Ok(Some(Fork { t, agent: Some(agent), recorded, replayed: Some(replayed) }))
    }
}

/// Reasons are not stored, since a replay can spell them out for the one agent that matters.
fn reasons(playback: &mut Playback<'_>, agent: u64, steps: u64) -> Result<Reasons> {
    let mut reasons = Reasons::default();
    playback.host().trace_agent(agent, true);
    for _ in 0..steps {
        playback.step()?;
        reasons.follow(playback.host(), agent);
    }
    Ok(reasons)
}
