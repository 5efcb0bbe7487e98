//! Spells out decisions of a run, as they were and as they would be.

use std::collections::BTreeMap;

use serde::Serialize;

use super::because::{Side, because};
use super::lockstep::{Halt, Lockstep};
use super::tally::Contrast;
use super::what_if::{changed_files, changed_values};
use super::{Fork, Reasons};
use crate::{Host, Stage, TraceEvent};

/// One agent on one frame of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// The frame's number, counted from 1 where recording began. Unlike a time, it comes only once in a run.
    pub frame: u64,
    /// Why the agent decides otherwise now, in a clause. Nothing, if it decides the same.
    pub because: Option<String>,
    /// Both sets of reasons, and what has changed.
    #[serde(flatten)]
    pub fork: Fork,
}

/// Gives a moment for each frame and agent, which must be in the order of the frames. It gives fewer if the run ends
/// first, or if `go_on` says no to a frame's number.
pub(super) fn spell_out(
    mut both: Lockstep<'_>,
    wanted: &[(u64, u64)],
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Vec<Moment>, Halt> {
    let mut followed: BTreeMap<u64, [Reasons; 2]> = wanted.iter().map(|it| (it.1, <_>::default())).collect();
    for host in both.hosts_mut() {
        for &agent in followed.keys() {
            host.trace_agent(agent, true);
        }
    }
    let mut moments = Vec::new();
    while moments.len() < wanted.len() && go_on(both.frame()) && both.step()? {
        // Between its Plans' starts, all that is told of an agent can be read when it is wanted.
        for (side, host) in both.hosts().into_iter().enumerate() {
            let starts = host
                .reply()
                .trace
                .iter()
                .filter(|it| it.stage == Stage::Plan && it.event == TraceEvent::Start);
            for start in starts {
                followed.entry(start.agent).and_modify(|sides| sides[side].follow(host, start.agent));
            }
        }
        while let Some(&(_, agent)) = wanted.get(moments.len()).filter(|it| it.0 == both.frame()) {
            moments.push(Moment::of(&both, agent, followed[&agent].clone()));
        }
        for agent in both.differing() {
            followed.entry(*agent).and_modify(|[then, now]| now.clone_from(then));
        }
    }
    Ok(moments)
}

impl Moment {
    fn of(both: &Lockstep<'_>, agent: u64, [mut recorded, mut replayed]: [Reasons; 2]) -> Self {
        let hosts @ [then, now] = both.hosts();
        let t = then.time();
        recorded.follow(then, agent);
        replayed.follow(now, agent);
        let side = |host: &Host, reasons| Side { reasons, agent: host.inspect(agent).ok(), t };
        let because = both.differing().contains(&agent).then(|| {
            because(Contrast::of(hosts, agent).aspect, &side(then, &recorded), &side(now, &replayed))
        });
        let is_there = then.activity(agent).is_some() || because.is_some();
        let fork = Fork {
            t,
            agent: is_there.then_some(agent),
            recorded: Some(recorded),
            replayed: Some(replayed),
            release_changed: false,
            files: changed_files(hosts.map(Host::project)),
            values: changed_values(hosts, agent),
        };
        Self { frame: both.frame(), because, fork }
    }
}
