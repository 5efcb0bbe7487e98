//! One thread's part of a tick: a VM, and the turns that are taken in it.

use std::time::Instant;

use super::sheet::Sheet;
use super::stretch::Stretch;
use super::trouble::Trouble;
use crate::agent::{Draft, Ledger, Nanos, Turn, Viewer};
use crate::hooks::Hooks;
use crate::host::faults::Faults;
use crate::host::holds::{Gate, Queued, Why};
use crate::host::makeups::Makeups;
use crate::host::roster::Seat;
use crate::host::{Clock, Traced};
use crate::lua::{Cause, Fault, Vm, in_c_locale, prefetch};
use crate::profile::Tally;
use crate::record::Pursuit;
use crate::world::{Symbol, World};
use crate::{Project, Value, limits};

/// What every turn of a tick reads, and none changes.
pub struct Round<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub makeups: &'a Makeups,
    pub faults: &'a Faults,
    pub traced: &'a Traced,
    pub clock: Clock,
    pub is_recorded: bool,
    /// Whether a hook wants every agent's records.
    pub is_hooked: bool,
}

/// Aligned, so that two threads never write to one line of the cache.
#[repr(align(128))]
pub struct Worker {
    pub vm: Vm,
    /// Only while the host is being profiled.
    pub tally: Option<Tally>,
    draft: Draft,
    /// The places in the stretch of those who do not doze on.
    awake: Vec<usize>,
}

impl Worker {
    pub fn new(vm: Vm) -> Self {
        Self { vm, tally: None, draft: Draft::new(), awake: Vec::new() }
    }

    /// Nothing of any agent is in a VM, so a new one changes nothing but the memory in use.
    pub fn renew_vm(&mut self, project: &Project) -> bool {
        project.vm().map(|vm| self.vm = vm).inspect_err(|error| tracing::warn!("no new VM: {error}")).is_ok()
    }

    pub fn work(&mut self, round: &Round<'_>, trouble: &Trouble, stretch: Stretch<'_>, hooks: &mut Hooks) {
        let Stretch { due, first, seats, wake, sheet } = stretch;
        let mut awake = std::mem::take(&mut self.awake);
        sheet.ops = round.clock.next_op..round.clock.next_op;
        self.vm.set_sampling(self.tally.is_some());

        // A crowd does not fit in the processor's cache, so the next agents are fetched while this one is seen to.
        for (nth, &index) in due.iter().enumerate() {
            due.get(nth + 6)
                .into_iter()
                .for_each(|&later| prefetch(std::slice::from_ref(&seats[later - first])));
            due.get(nth + 3).into_iter().for_each(|&soon| fetch_for_doze(&seats[soon - first], round.world));
            let Some((&id, seat)) = seats.get_index_mut(index - first) else { continue };
            // After a reload, nobody dozes until the sweep has reached them.
            if seat.agent.doze.until > 0 && index >= round.clock.unswept && self.dozes_on(round, id, seat) {
                wake[index - first] = seat.agent.wake_time();
            } else {
                awake.push(index - first);
            }
        }
        for (nth, &place) in awake.iter().enumerate() {
            awake.get(nth + 1).into_iter().for_each(|&next| fetch_for_turn(&seats[next]));
            let Some((&id, seat)) = seats.get_index_mut(place) else { continue };
            let started = self.tally.is_some().then(Instant::now);
            self.time_out(round, id, seat, sheet);
            wake[place] = self.take_short_turn(round, trouble, (first + place, id), seat, hooks, sheet);
            self.tally_turns(round, seat, started, 1);
        }
        awake.clear();
        self.awake = awake;
    }

    fn tally_turns(&mut self, round: &Round<'_>, seat: &Seat, started: Option<Instant>, count: u64) {
        if let Some((tally, started)) = self.tally.as_mut().zip(started) {
            let shape = &round.makeups[seat.makeup].resolved.shape;
            tally.note_turns(shape.mind, count, started.elapsed(), self.vm.take_samples(shape));
        }
    }

    fn dozes_on(&mut self, round: &Round<'_>, id: u64, seat: &mut Seat) -> bool {
        let started = self.tally.is_some().then(Instant::now);
        let Some(body) = round.world.body_near(id, &mut seat.place) else { return false };
        let (resolved, now) = (&*round.makeups[seat.makeup].resolved, round.clock.now);
        let viewer = Viewer { world: round.world, body, shape: &resolved.shape };
        let dozes = seat.agent.dozes_on(viewer, now, &mut self.draft.percepts);
        if dozes {
            seat.schedule(id, resolved, now);
        }
        if let Some((tally, started)) = self.tally.as_mut().zip(started) {
            tally.note_doze(resolved.shape.mind, started.elapsed(), dozes);
        }
        dozes
    }

    fn time_out(&mut self, round: &Round<'_>, id: u64, Seat { agent, .. }: &mut Seat, sheet: &mut Sheet) {
        let (now, output) = (round.clock.now, &mut self.draft.output);
        while let Some(op) = agent.doing.overdue(now) {
            output.clear();
            let noted = round.is_hooked || round.traced.has(id);
            let mut ledger = Ledger { agent: id, now, doing: &mut agent.doing, output, noted };
            let ended = ledger.cancel_operate(op, Symbol::TIMEOUT.as_str());
            sheet.add(id, &agent.doing, output, false, round.is_recorded);
            agent.tell_of_end(ended, Symbol::TIMEOUT, Value::Nil);
            agent.rouse();
        }
    }

    /// A mind that has become another kind has no graph left to leave the nodes that it had entered.
    fn catch_up(&mut self, round: &Round<'_>, id: u64, seat: &mut Seat, sheet: &mut Sheet) {
        let resolved = &*round.makeups[seat.makeup].resolved;
        if std::sync::Arc::ptr_eq(&seat.layout, &resolved.shape.layout) {
            return;
        }
        let entered: Vec<_> = seat.agent.lists.entered(&seat.layout).collect();
        seat.catch_up(resolved);
        if round.traced.has(id) && seat.agent.lists.entered(&seat.layout).next().is_none() {
            let (doing, output) = (&mut seat.agent.doing, &mut self.draft.output);
            output.clear();
            let mut ledger = Ledger { agent: id, now: round.clock.now, doing, output, noted: true };
            entered.into_iter().rev().for_each(|node| ledger.leave_node(node, "swapped"));
            sheet.add(id, &seat.agent.doing, output, false, false);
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
        sheet: &mut Sheet,
    ) -> Nanos {
        self.catch_up(round, id, seat, sheet);
        let (faults, mind) = (round.faults, round.makeups[seat.makeup].resolved.shape.mind);
        let why = match faults.holds.gate(id, round.clock.now) {
            Gate::ShutUntil(until) => return until.min(seat.agent.doing.next_deadline()),
            Gate::InLine => Why::StillWaiting,
            _ if !faults.recorded_dear.is_empty() && faults.recorded_dear.contains(&id) => Why::Dear,
            gate => {
                let (before, mut steps) = (seat.agent.doing.pursuit(), limits::STEPS_IN_SHORT_TURN);
                match trouble.attempt(mind, || self.run(round, id, seat, hooks, sheet.ops.end, &mut steps)) {
                    Some(Err(Fault { cause: Cause::OutOfSteps, .. })) => Why::ProvedLong,
                    Some(Err(Fault { cause: Cause::TookTooLong | Cause::AteMemory, .. })) | None => Why::Dear,
                    Some(outcome) => {
                        sheet.freed.extend((gate == Gate::Open && outcome.is_ok()).then_some(id));
                        return self.conclude(round, (index, id), seat, before, outcome, sheet);
                    }
                }
            }
        };
        sheet.queue(Queued { index, id, mind, why });
        0
    }

    /// Gives when the agent next needs attention, unless it had to be stopped.
    pub fn take_long_turn(
        &mut self,
        round: &Round<'_>,
        (index, id): (usize, u64),
        seat: &mut Seat,
        hooks: &mut Hooks,
        sheet: &mut Sheet,
        steps: &mut f64,
    ) -> Result<Nanos, Fault> {
        let (before, started) = (seat.agent.doing.pursuit(), self.tally.is_some().then(Instant::now));
        sheet.ops = round.clock.next_op..round.clock.next_op;
        let outcome = in_c_locale(|| self.run(round, id, seat, hooks, sheet.ops.end, steps));
        // It was counted when it was first tried.
        self.tally_turns(round, seat, started, 0);
        match outcome {
            Err(fault) if fault.cause != Cause::Threw => Err(fault),
            outcome => {
                sheet.freed.extend(outcome.is_ok().then_some(id));
                Ok(self.conclude(round, (index, id), seat, before, outcome, sheet))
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
        outcome: Result<(), Fault>,
        sheet: &mut Sheet,
    ) -> Nanos {
        let (resolved, now) = (&*round.makeups[seat.makeup].resolved, round.clock.now);
        let mind = resolved.shape.mind;
        seat.schedule(id, resolved, now);
        if let Err(fault) = outcome {
            sheet.errors.push((id, mind, fault));
            // Its messages keep, but do not wake it: it would only fail again on every tick.
            return seat.agent.next_due();
        }

        let Draft { output, requests, warnings, explained, expects, next_op, .. } = &mut self.draft;
        let changed_course = seat.agent.doing.pursuit() != before;
        if round.traced.has(id) && seat.agent.last_think == now {
            std::mem::swap(&mut seat.working, explained);
        }
        sheet.requests.extend(requests.drain(..).map(|request| (id, request)));
        sheet.warnings.extend(warnings.drain(..).map(|warning| (id, mind, warning)));
        if changed_course || output.has_new_plan || expects.1 > 0 {
            sheet.courses.push((index, output.has_new_plan, *expects));
        }
        if changed_course || !output.is_empty() {
            sheet.add(id, &seat.agent.doing, output, changed_course, round.is_recorded);
        }
        if std::mem::replace(&mut sheet.ops.end, *next_op) != *next_op {
            sheet.starters.push(index);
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
    ) -> Result<(), Fault> {
        let _span = tracing::trace_span!("turn", agent = id).entered();
        let body = round.world.body_near(id, &mut seat.place).expect("every agent has a body");
        let (resolved, now, asked) = (&*round.makeups[seat.makeup].resolved, round.clock.now, hooks.asked);
        let (think_due, watched, allowed) = (seat.agent.thinks_at() <= now, round.traced.has(id), *steps);
        let mut run = |worker: &mut Self| {
            hooks.take_back(asked);
            (worker.draft.next_op, *steps) = (next_op, allowed);
            let (world, agent, draft, noted) =
                (round.world, &mut seat.agent, &mut worker.draft, watched || round.is_hooked);
            let mut turn =
                Turn { world, body, agent, resolved, hooks, draft, now, think_due, watched, noted };
            worker.vm.run(&round.project.library, &mut turn, steps)
        };
        let outcome = run(self).or_else(|fault| self.retry(round, fault, run));
        if outcome.as_ref().is_err_and(|fault| fault.cause != Cause::Threw) {
            // A replay may skip this turn, so it must not count what the turn asked.
            hooks.take_back(asked);
        }
        outcome
    }

    /// A heap that runs out may have been filled by another mind, so the turn is tried again in an empty one.
    fn retry(
        &mut self,
        round: &Round<'_>,
        fault: Fault,
        mut run: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if fault.cause != Cause::AteMemory || !self.renew_vm(round.project) {
            return Err(fault);
        }
        // What it ate may be held by a script's own locals, where no collection would reach it.
        run(self).inspect_err(|fault| {
            if fault.cause == Cause::AteMemory {
                self.renew_vm(round.project);
            }
        })?;
        let warning = "the scripts' heap was full, and has been emptied; does a script keep things in a local of its file?";
        self.draft.warnings.push(warning.into());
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
