//! Finds where a run would have gone otherwise, and why.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Difference, Playback, Reasons, first_to_differ};
use crate::runtime::record::{Recording, Run};
use crate::{Host, Project, Result, Settings, Value, Values};

/// A decision of a run that comes out otherwise.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fork {
    /// Game time, in seconds.
    pub t: f64,
    /// The agent that decides otherwise.
    pub agent: Option<u64>,
    /// What it did in the run. Nothing, if the run does not repeat even under its own files.
    pub recorded: Option<Reasons>,
    /// What it does now.
    pub replayed: Option<Reasons>,
    /// Whether it is an upgrade that makes the difference: this release plays the run otherwise under its own files.
    pub release_changed: bool,
    /// The files that were not as they are now, at that moment.
    pub files: Vec<String>,
    /// The agent's values that differ, by PATH: as they were, and as they are now.
    pub values: BTreeMap<String, (Value, Value)>,
}

impl Run {
    /// Replays it under the project's files as they are now, with these values on top. Its live edits and its hooks'
    /// verdicts come again at their moments. Gives nothing if every decision is the same.
    pub fn what_if(&self, project: &Project, values: &Values) -> Result<Option<Fork>> {
        let otherwise = || Playback::new(self, project, Some(values));
        let mut now = otherwise()?;
        let mut steps = 0;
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
        let (recorded, replayed, files, changed) = <_>::default();
        let repeats = || {
            as_it_was()
                .is_some_and(|mut then| then.skip(steps).is_ok() && then.replay.first_difference().is_none())
        };
        let release_changed =
            self.recording.as_ref().is_some_and(Recording::is_of_another_release) && !repeats();
        let mut fork = Fork { t, agent, recorded, replayed, release_changed, files, values: changed };
        let Some(agent) = agent else { return Ok(Some(fork)) };
        fork.replayed = Some(reasons(&mut otherwise()?, agent, steps)?);
        if let Some(mut then) = as_it_was() {
            let recorded = reasons(&mut then, agent, steps).ok();
            fork.recorded = recorded.filter(|_| then.replay.first_difference().is_none());
            let [then, now] = [&*then.host(), &*now.host()];
            fork.files = changed_files([then, now].map(Host::project));
            fork.values = changed_values([then, now], agent);
        }
        Ok(Some(fork))
    }
}

/// Other line endings are no change.
pub(super) fn changed_files([then, now]: [&Project; 2]) -> Vec<String> {
    let reads_the_same = |file: &str| {
        then.file(file).zip(now.file(file)).is_some_and(|(then, now)| then.lines().eq(now.lines()))
    };
    then.library
        .sources
        .changes_to(&now.library.sources)
        .into_keys()
        .filter(|it| !reads_the_same(it))
        .collect()
}

pub(super) fn changed_values(hosts: [&Host; 2], agent: u64) -> BTreeMap<String, (Value, Value)> {
    let [Ok(then), Ok(now)] = hosts.map(|host| host.settings(agent)) else { return BTreeMap::new() };
    let pairs = then.keys().chain(now.keys()).collect::<BTreeSet<_>>().into_iter().map(|path| {
        let value = |side: &Settings| side.get(path).map(|it| it.value.clone()).unwrap_or_default();
        (path.clone(), (value(&then), value(&now)))
    });
    pairs.filter(|(_, (then, now))| then != now).collect()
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
