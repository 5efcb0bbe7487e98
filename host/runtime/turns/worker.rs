//! One thread's part of a tick: a VM, and the turns that are taken in it.

use std::time::Instant;

use super::batch::Batch;
use super::harvest::Harvest;
use super::trouble::Trouble;
use crate::agent::{Ledger, Nanos, Pending, Turn, Viewer};
use crate::api::Hooks;
use crate::base::prefetch;
use crate::runtime::faults::Faults;
use crate::runtime::holds::{Gate, Queued, Why};
use crate::runtime::makeups::Makeups;
use crate::runtime::profile::Tally;
use crate::runtime::record::Pursuit;
use crate::runtime::roster::Seat;
use crate::runtime::{Clock, Traced};
use crate::sandbox::in_c_locale;
use crate::script::Vm;
use crate::world::{Symbol, World};
use crate::{Outcome, Problem, ProblemKind, Project, Value, limits};

/// What every turn of a tick reads, and none changes.
pub struct Round<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub makeups: &'a Makeups,
    pub faults: &'a Faults,
    pub traced: &'a Traced,
    pub clock: Clock,
    pub is_recorded: bool,
}

/// Aligned, so that two threads never write to one line of the cache.
#[repr(align(128))]
pub struct Worker {
    pub vm: Vm,
    /// Only while the host is being profiled.
    pub tally: Option<Tally>,
    pending: Pending,
    /// The places in the batch of those who do not doze on.
    awake: Vec<usize>,
}

impl Worker {
    pub fn new(vm: Vm) -> Self {
        Self { vm, tally: None, pending: Pending::new(), awake: Vec::new() }
    }

    /// Nothing of any agent is in a VM, so a new one changes nothing but the memory in use.
    pub fn renew_vm(&mut self, project: &Project) -> bool {
        project.vm().map(|vm| self.vm = vm).inspect_err(|error| tracing::warn!("no new VM: {error}")).is_ok()
    }

    pub fn work(&mut self, round: &Round<'_>, trouble: &Trouble, batch: Batch<'_>, hooks: &mut Hooks) {
        let Batch { due, first, seats, wake, harvest } = batch;
        let mut awake = std::mem::take(&mut self.awake);
        harvest.ops = round.clock.next_op..round.clock.next_op;
        self.vm.set_sampling(self.tally.is_some());

        // A crowd does not fit in the processor's cache, so the next agents are fetched while this one is seen to.
        for (nth, &index) in due.iter().enumerate() {
            if let Some(&later) = due.get(nth + 6) {
                prefetch(std::slice::from_ref(&seats[later - first]));
            }
            if let Some(&soon) = due.get(nth + 3) {
                fetch_for_doze(&seats[soon - first], round.world);
            }
            let Some((&id, seat)) = seats.get_index_mut(index - first) else { continue };
            // After a reload, nobody dozes until the sweep has reached them.
            if seat.agent.doze.until > 0 && index >= round.clock.unswept && self.dozes_on(round, id, seat) {
                wake[index - first] = seat.agent.wake_time();
            } else {
                awake.push(index - first);
            }
        }
        for (nth, &place) in awake.iter().enumerate() {
            if let Some(&next) = awake.get(nth + 1) {
                fetch_for_turn(&seats[next]);
            }
            let Some((&id, seat)) = seats.get_index_mut(place) else { continue };
            let started = self.tally.is_some().then(Instant::now);
            self.time_out(round, id, seat, hooks, harvest);
            wake[place] = self.take_short_turn(round, trouble, (first + place, id), seat, hooks, harvest);
            self.tally_turns(round, seat, started, 1);
        }
        awake.clear();
        self.awake = awake;
    }

    fn tally_turns(&mut self, round: &Round<'_>, seat: &Seat, started: Option<Instant>, count: u64) {
        if let Some((tally, started)) = self.tally.as_mut().zip(started) {
            let mould = &round.makeups[seat.makeup].resolved.mould;
            tally.note_turns(mould.mind, count, started.elapsed(), self.vm.take_samples(mould));
        }
    }

    fn dozes_on(&mut self, round: &Round<'_>, id: u64, seat: &mut Seat) -> bool {
        let started = self.tally.is_some().then(Instant::now);
        let Some(body) = round.world.body_near(id, &mut seat.place) else { return false };
        let (resolved, now) = (&*round.makeups[seat.makeup].resolved, round.clock.now);
        let viewer = Viewer { world: round.world, body, mould: &resolved.mould };
        let dozes = seat.agent.dozes_on(viewer, now, &mut self.pending.percepts);
        if dozes {
            seat.schedule(id, resolved, now);
        }
        if let Some((tally, started)) = self.tally.as_mut().zip(started) {
            tally.note_doze(resolved.mould.mind, started.elapsed(), dozes);
        }
        dozes
    }

    fn time_out(
        &mut self,
        round: &Round<'_>,
        id: u64,
        Seat { agent, .. }: &mut Seat,
        hooks: &Hooks,
        harvest: &mut Harvest,
    ) {
        let (now, output) = (round.clock.now, &mut self.pending.output);
        while let Some(op) = agent.doing.overdue(now) {
            output.clear();
            let noted = hooks.are_watching(id) || round.traced.has(id);
            let mut ledger = Ledger { agent: id, now, doing: &mut agent.doing, output, noted };
            let ended = ledger.cancel_operate(op, &Outcome::Timeout);
            harvest.add(id, &agent.doing, output, false, round.is_recorded);
            agent.tell_of_end(ended, Symbol::TIMEOUT, Value::Nil);
            agent.rouse();
        }
    }

    /// A mind that has become another kind has no graph left to leave the nodes that it had entered.
    fn catch_up(&mut self, round: &Round<'_>, id: u64, seat: &mut Seat, harvest: &mut Harvest) {
        let resolved = &*round.makeups[seat.makeup].resolved;
        if std::sync::Arc::ptr_eq(&seat.layout, &resolved.mould.layout) {
            return;
        }
        let entered: Vec<_> = seat.agent.lists.entered(&seat.layout).collect();
        seat.catch_up(resolved);
        if round.traced.has(id) && seat.agent.lists.entered(&seat.layout).next().is_none() {
            let (doing, output) = (&mut seat.agent.doing, &mut self.pending.output);
            output.clear();
            let mut ledger = Ledger { agent: id, now: round.clock.now, doing, output, noted: true };
            for node in entered.into_iter().rev() {
                ledger.leave_node(node, &Outcome::Swapped);
            }
            harvest.add(id, &seat.agent.doing, output, false, false);
        }
    }

    /// Gives when the agent next needs attention.
    fn take_short_turn(
        &mut self,
        round: &Round<'_>,
        trouble: &Trouble,
        (index, id): (usize, u64),
        seat: &mut Seat,
        hooks: &mut Hooks,
        harvest: &mut Harvest,
    ) -> Nanos {
        self.catch_up(round, id, seat, harvest);
        let (faults, mind) = (round.faults, round.makeups[seat.makeup].resolved.mould.mind);
        let why = match faults.holds.gate(id, round.clock.now) {
            Gate::ShutUntil(until) => return until.min(seat.agent.doing.next_deadline()),
            Gate::InLine => Why::StillWaiting,
            _ if !faults.recorded_dear.is_empty() && faults.recorded_dear.contains(&id) => Why::Dear,
            gate => {
                let before = seat.agent.doing.pursuit();
                let mut steps = limits::STEPS_IN_SHORT_TURN;
                match trouble.attempt(mind, || self.run(round, id, seat, hooks, harvest.ops.end, &mut steps))
                {
                    Some(Err(Problem { kind: ProblemKind::OutOfSteps, .. })) => Why::ProvedLong,
                    Some(Err(Problem {
                        kind: ProblemKind::OutOfTime | ProblemKind::OutOfMemory, ..
                    }))
                    | None => Why::Dear,
                    Some(outcome) => {
                        harvest.freed.extend((gate == Gate::Open && outcome.is_ok()).then_some(id));
                        return self.conclude(round, (index, id), seat, before, outcome, harvest);
                    }
                }
            }
        };
        harvest.queue(Queued { index, id, mind, why });
        0
    }

    /// Gives when the agent next needs attention, unless it had to be stopped.
    pub fn take_long_turn(
        &mut self,
        round: &Round<'_>,
        (index, id): (usize, u64),
        seat: &mut Seat,
        hooks: &mut Hooks,
        harvest: &mut Harvest,
        steps: &mut f64,
    ) -> Result<Nanos, Problem> {
        let before = seat.agent.doing.pursuit();
        let started = self.tally.is_some().then(Instant::now);
        harvest.ops = round.clock.next_op..round.clock.next_op;
        let outcome = in_c_locale(|| self.run(round, id, seat, hooks, harvest.ops.end, steps));
        // It was counted when it was first tried.
        self.tally_turns(round, seat, started, 0);
        match outcome {
            Err(fault) if fault.kind != ProblemKind::ScriptFailed => Err(fault),
            outcome => {
                harvest.freed.extend(outcome.is_ok().then_some(id));
                Ok(self.conclude(round, (index, id), seat, before, outcome, harvest))
            }
        }
    }

    /// Hands in a turn that has come to its end or has thrown. Gives when the agent next needs attention.
    fn conclude(
        &mut self,
        round: &Round<'_>,
        (index, id): (usize, u64),
        seat: &mut Seat,
        before: Pursuit,
        outcome: Result<(), Problem>,
        harvest: &mut Harvest,
    ) -> Nanos {
        let (resolved, now) = (&*round.makeups[seat.makeup].resolved, round.clock.now);
        let mind = resolved.mould.mind;
        seat.schedule(id, resolved, now);
        if let Err(fault) = outcome {
            harvest.errors.push((id, mind, fault));
            // Its messages keep, but do not wake it: it would only fail again on every tick.
            return seat.agent.next_due();
        }

        let Pending { output, wishes, warnings, explained, expects, next_op, .. } = &mut self.pending;
        let changed_course = seat.agent.doing.pursuit() != before;
        if round.traced.has(id) && seat.agent.last_think == now {
            seat.note_working(explained, now);
        } else if !seat.working.is_empty() && seat.agent.last_think == now {
            seat.working.clear();
        }
        harvest.wishes.extend(wishes.drain(..).map(|wish| (id, wish)));
        harvest.warnings.extend(warnings.drain(..).map(|warning| (id, mind, warning)));
        if changed_course || output.new_plan.is_some() || expects.1 > 0 {
            harvest.courses.push((index, output.new_plan, *expects));
        }
        if changed_course || !output.is_empty() {
            harvest.add(id, &seat.agent.doing, output, changed_course, round.is_recorded);
        }
        if std::mem::replace(&mut harvest.ops.end, *next_op) != *next_op {
            harvest.starters.push(index);
        }
        seat.agent.wake_time()
    }

    fn run(
        &mut self,
        round: &Round<'_>,
        id: u64,
        seat: &mut Seat,
        hooks: &mut Hooks,
        next_op: u64,
        steps: &mut f64,
    ) -> Result<(), Problem> {
        let _span = tracing::trace_span!("turn", agent = id).entered();
        let body = round.world.body_near(id, &mut seat.place).expect("every agent has a body");
        let resolved = &*round.makeups[seat.makeup].resolved;
        let now = round.clock.now;
        let asked = hooks.asked;
        let think_due = seat.agent.thinks_at() <= now;
        let watched = round.traced.has(id);
        let noted = watched || hooks.are_watching(id);
        let allowed = *steps;
        hooks.agent = id;
        let mut run = |worker: &mut Self| {
            hooks.take_back(asked);
            (worker.pending.next_op, *steps) = (next_op, allowed);
            let world = round.world;
            let agent = &mut seat.agent;
            let pending = &mut worker.pending;
            let mut turn =
                Turn { world, body, agent, resolved, hooks, pending, now, think_due, watched, noted };
            worker.vm.run(&round.project.library, &mut turn, steps)
        };
        let outcome = run(self).or_else(|fault| self.retry(round, fault, run));
        if outcome.as_ref().is_err_and(|fault| fault.kind != ProblemKind::ScriptFailed) {
            // A replay may skip this turn, so it must not count what the turn asked.
            hooks.take_back(asked);
        }
        outcome
    }

    /// A heap that runs out may have been filled by another mind, so the turn is tried again in an empty one.
    fn retry(
        &mut self,
        round: &Round<'_>,
        fault: Problem,
        mut run: impl FnMut(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if fault.kind != ProblemKind::OutOfMemory || !self.renew_vm(round.project) {
            return Err(fault);
        }
        // What it ate may be held by a script's own locals, where no collection would reach it.
        run(self).inspect_err(|fault| {
            if fault.kind == ProblemKind::OutOfMemory {
                self.renew_vm(round.project);
            }
        })?;
        let warning = "the scripts' heap was full, and has been emptied; does a script keep things in a local of its file?";
        self.pending.warnings.push(warning.into());
        Ok(())
    }
}

fn fetch_for_doze(seat: &Seat, world: &World) {
    world.fetch(seat.place);
    prefetch(&seat.agent.doing.operates);
    if seat.agent.doze.until > 0 {
        prefetch(&seat.agent.doze.watches);
    }
}

fn fetch_for_turn(seat: &Seat) {
    prefetch(&seat.agent.cells);
    prefetch(seat.agent.lists.cells());
}
