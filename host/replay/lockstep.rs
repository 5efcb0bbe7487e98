//! Plays a run twice, side by side: as it was, and as it would be now.
//!
//! Both hosts get the recorded frames. An agent that decides otherwise is put back into its recorded state before the
//! next frame, so nothing follows from a difference. One that decides the same keeps its own state, so an edit that
//! works slowly, through a meter or a timer, shows at the decision that it changes.

use std::collections::BTreeMap;

use super::{Playback, Replay};
use crate::runtime::realign::{realign, share_luck};
use crate::runtime::record::{Recording, Run};
use crate::{Error, Host, Project, Result};

/// Why a run cannot be compared.
pub(super) enum Halt {
    /// It cannot be replayed even as it was.
    OfTheRun(Error),
    /// Today's files or values refuse what happened in it.
    OfTheEdit(Error),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        let (Halt::OfTheRun(error) | Halt::OfTheEdit(error)) = halt;
        error
    }
}

pub(super) struct Lockstep<'a> {
    then: Playback<'a>,
    now: Replay<'a>,
    /// The agents that have decided otherwise on the last frame, by id.
    differing: Vec<u64>,
    /// Whether `now` has taken up a snapshot, which under other Methods disturbs every agent's pace.
    is_restored: bool,
}

impl<'a> Lockstep<'a> {
    /// The run's own files need not be loaded if they are those of `loaded`.
    pub fn new(
        run: &'a Run,
        loaded: &Project,
        now: impl FnOnce(&'a Recording) -> Result<Replay<'a>>,
    ) -> Result<Self, Halt> {
        let then = Playback::new(run, loaded, None).map_err(Halt::OfTheRun)?;
        let now = now(then.replay.recording).map_err(Halt::OfTheEdit)?;
        let mut both = Self { then, now, differing: Vec::new(), is_restored: true };
        for host in both.hosts_mut() {
            host.sim.new_plans = Some(<_>::default());
        }
        Ok(both)
    }

    /// As it was, and as it would be.
    pub fn hosts(&self) -> [&Host; 2] {
        [&self.then.replay.host, &self.now.host]
    }

    pub fn hosts_mut(&mut self) -> [&mut Host; 2] {
        [&mut self.then.replay.host, &mut self.now.host]
    }

    /// The number of the last frame, counted from 1 where recording began.
    pub fn frame(&self) -> u64 {
        self.now.step
    }

    pub fn differing(&self) -> &[u64] {
        &self.differing
    }

    /// The agents that made a decision on the last frame of the run as it was, by id.
    pub fn deciding(&self) -> Vec<u64> {
        by_agent(self.then.replay.decisions()).into_keys().collect()
    }

    /// Gives false once there are no more frames. Until the next step, both hosts are as the frame has left them.
    pub fn step(&mut self) -> Result<bool, Halt> {
        let time_s = self.then.host().time();
        let of_the_edit =
            |error: Error| Halt::OfTheEdit(error.map_problems(|it| it.within(format!("at {time_s} s"))));
        self.undo_differences().map_err(of_the_edit)?;
        let Some(frame) = self.then.next_frame().map_err(Halt::OfTheRun)? else {
            let short = || Halt::OfTheRun(Error::refused("the run is damaged: its game ends before it does"));
            return if self.then.replay.is_over() { Ok(false) } else { Err(short()) };
        };
        self.give_inputs().map_err(of_the_edit)?;
        for plans in self.hosts_mut().into_iter().filter_map(|host| host.sim.new_plans.as_mut()) {
            plans.clear();
        }

        self.then.replay.tick(&frame).map_err(Halt::OfTheRun)?;
        self.check_that_it_repeats().map_err(Halt::OfTheRun)?;
        self.now.host.sim.hooks.rule_as_for(&self.then.replay.host.sim.hooks);
        self.now.tick(&frame).map_err(of_the_edit)?;
        self.differing = differing(self.then.replay.decisions(), self.now.decisions());
        Ok(true)
    }

    fn undo_differences(&mut self) -> Result<()> {
        let (then, now) = (&self.then.replay.host.sim, &mut self.now.host.sim);
        share_luck(now, then);
        // An Operate that is dropped in the turn that asks for it is no decision, but uses an id up.
        if self.differing.is_empty() && then.clock.next_op == now.clock.next_op {
            return Ok(());
        }
        realign(now, then, |agent| self.differing.binary_search(&agent).is_ok())
    }

    fn give_inputs(&mut self) -> Result<()> {
        self.is_restored |= self.now.give_inputs()?;
        if std::mem::take(&mut self.is_restored) && self.now.is_edited() {
            self.now.host.sim.faults.holds.clone_from(&self.then.replay.host.sim.faults.holds);
            realign(&mut self.now.host.sim, &self.then.replay.host.sim, |_| true)?;
        }
        Ok(())
    }

    fn check_that_it_repeats(&self) -> Result<()> {
        let Some(difference) = self.then.replay.first_difference() else { return Ok(()) };
        let t = difference.t;
        Err(Error::refused(if self.then.replay.recording.is_of_another_release() {
            format!(
                "another release stored it, and from {t} s this one plays it otherwise even under its own files"
            )
        } else {
            format!(
                "from {t} s it does not repeat even under its own files; --self-check finds a script that hides state"
            )
        }))
    }
}

fn by_agent(decisions: &[(u64, u32)]) -> BTreeMap<u64, Vec<u32>> {
    let mut by_agent = BTreeMap::<_, Vec<_>>::new();
    for &(agent, digest) in decisions {
        by_agent.entry(agent).or_default().push(digest);
    }
    by_agent
}

fn differing(then: &[(u64, u32)], now: &[(u64, u32)]) -> Vec<u64> {
    if then == now {
        return Vec::new();
    }
    let [then, now] = [then, now].map(by_agent);
    let mut agents: Vec<_> = then.keys().chain(now.keys()).copied().collect();
    agents.retain(|agent| then.get(agent) != now.get(agent));
    agents.sort_unstable();
    agents.dedup();
    agents
}
