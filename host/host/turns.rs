//! Gives a turn to each agent that is due, and merges what it asked for into the reply.

use super::Host;
use super::faults::Pace;
use crate::agent::{Ledger, Turn, Viewer};
use crate::lua::{Cause, Fault, Vm, prefetch};
use crate::world::Symbol;
use crate::{Project, Value};

/// A VM that has compiled this many more shapes than are in use is replaced.
const SPARE_SHAPES: usize = 256;

impl Host {
    pub(super) fn take_turns(&mut self) {
        let _span = tracing::debug_span!("turns", agents = self.roster.wake.len()).entered();
        let (now, mut due) = (self.clock.now, std::mem::take(&mut self.roster.due));
        due.clear();
        due.extend((0..).zip(&self.roster.wake).filter(|&(_, &wake)| wake <= now).map(|(index, _)| index));
        if !due.is_empty() && self.profiles.noticed.contains(&Symbol::ANYTHING) {
            self.world.index_all();
        } else if !due.is_empty() {
            self.profiles.noticed.iter().for_each(|&kind| self.world.index(kind));
        }
        due.retain(|&index| !self.dozes_on(index));
        if self.vm.shapes() > SPARE_SHAPES + self.profiles.count() {
            self.renew_vm();
        }
        let mut pace = Pace::new();
        for (nth, &index) in due.iter().enumerate() {
            self.fetch_ahead(&due[nth + 1..]);
            self.time_out(index);
            self.take_turn(index, nth, &mut pace);
        }
        self.roster.due = due;
    }

    fn dozes_on(&mut self, index: usize) -> bool {
        let Some((&id, seat)) =
            self.roster.seats.get_index_mut(index).filter(|(_, it)| it.agent.doze.until > 0)
        else {
            return false;
        };
        let Some(body) = self.world.body_near(id, &mut seat.place) else { return false };
        let (resolved, now) = (&*self.profiles[seat.profile].resolved, self.clock.now);
        let dozes = seat.agent.dozes_on(
            Viewer { world: &self.world, body, shape: &resolved.shape },
            now,
            &mut self.draft.percepts,
        );
        if dozes {
            seat.schedule(resolved, now);
            self.roster.wake[index] = seat.agent.wake_time();
        }
        dozes
    }

    /// A crowd does not fit in the processor's cache, so the next agents are fetched while this one thinks.
    fn fetch_ahead(&self, coming: &[usize]) {
        if let Some(&next) = coming.first() {
            let seat = &self.roster.seats[next];
            prefetch(&seat.agent.cells);
            prefetch(seat.agent.lists.cells());
            prefetch(&seat.agent.doing.operates);
            prefetch(self.world.hinted(seat.place).map_or(&[], std::slice::from_ref));
        }
        if let Some(&after) = coming.get(1) {
            prefetch(std::slice::from_ref(&self.roster.seats[after]));
        }
    }

    pub(super) fn time_out(&mut self, index: usize) {
        let now = self.clock.now;
        while let Some(late) =
            self.roster.seats[index].agent.doing.operates.iter().find(|it| it.deadline <= now)
        {
            self.cancel(index, late.op, Symbol::TIMEOUT);
        }
    }

    /// Takes an Operate back from the game, and tells its agent.
    pub(super) fn cancel(&mut self, index: usize, op: u64, outcome: Symbol) {
        let ended = self.with_ledger(index, |ledger| ledger.cancel_operate(op, outcome.as_str()));
        self.roster.seats[index].agent.inbox.extend(ended.map(|running| running.ended(outcome, Value::Nil)));
        self.roster.rouse(index);
    }

    fn take_turn(&mut self, index: usize, nth: usize, pace: &mut Pace) {
        let Some((&id, seat)) = self.roster.seats.get_index_mut(index) else { return };
        let Some(body) = self.world.body_near(id, &mut seat.place) else { return };
        let (resolved, now) = (&*self.profiles[seat.profile].resolved, self.clock.now);
        let _span = tracing::trace_span!("turn", agent = id).entered();
        seat.catch_up(resolved);

        let (asked, before) = (self.hooks.asked, (seat.agent.doing.plan, seat.agent.doing.act));
        let (think_due, watched) = (seat.agent.next_think <= now, self.traced.has(id));
        let outcome = self.faults.permit(id, resolved.shape.mind).and_then(|()| {
            self.draft.next_op = self.clock.next_op;
            let noted = watched || self.hooks.are_watching();
            let (world, agent, hooks, draft) =
                (&self.world, &mut seat.agent, &mut self.hooks, &mut self.draft);
            let mut turn =
                Turn { world, body, agent, resolved, hooks, draft, now, think_due, watched, noted };
            pace.time(nth, resolved.shape.mind, || run(&mut self.vm, &self.project, &mut turn)).map_err(Some)
        });
        seat.schedule(resolved, now);

        let Err(fault) = outcome else {
            self.roster.wake[index] = seat.agent.wake_time();
            self.clock.next_op = self.draft.next_op;
            self.requests.extend(self.draft.requests.drain(..).map(|request| (id, request)));
            if watched && seat.agent.last_think == now {
                std::mem::swap(&mut seat.working, &mut self.draft.explained);
            }
            let doing = (seat.agent.doing.plan, seat.agent.doing.act);
            if !self.draft.warnings.is_empty() {
                self.pass_on_warnings(id, resolved.shape.mind);
            }
            if doing != before || self.draft.output.has_new_plan || self.draft.expects.1 > 0 {
                self.follow(index, self.draft.output.has_new_plan, self.draft.expects);
            }
            if doing != before || !self.draft.output.is_empty() {
                self.merge(index, id, doing != before);
            }
            return;
        };
        // Its messages keep, but do not wake it: it would only fail again on every tick.
        self.roster.wake[index] = seat.agent.next_due();
        let mind = resolved.shape.mind;
        fault.into_iter().for_each(|fault| self.report(id, mind, fault, asked));
    }

    /// Writes in an agent's ledger from outside its turn.
    pub(super) fn with_ledger<R>(&mut self, index: usize, write: impl FnOnce(&mut Ledger<'_>) -> R) -> R {
        let (&agent, seat) =
            self.roster.seats.get_index_mut(index).expect("callers pass the index of a seat");
        let noted = self.traced.has(agent) || self.hooks.are_watching();
        self.draft.output.clear();
        let (doing, output) = (&mut seat.agent.doing, &mut self.draft.output);
        let result = write(&mut Ledger { agent, now: self.clock.now, doing, output, noted });
        self.merge(index, agent, false);
        self.follow(index, false, (0, 0));
        result
    }

    fn merge(&mut self, index: usize, id: u64, changed_course: bool) {
        let output = &mut self.draft.output;
        // The game never hears of an Operate that was dropped in the turn that asked for it.
        output.cancel.retain(|&op| {
            let unsent = output.start.iter().position(|operate| operate.op == op);
            unsent.map(|place| output.start.remove(place)).is_none()
        });
        if let Some(recorder) = &mut self.recorder
            && (changed_course
                || !output.start.is_empty()
                || !output.cancel.is_empty()
                || !output.signals.is_empty())
        {
            recorder.decide(id, &self.roster.seats[index].agent.doing, output);
        }
        for op in output.cancel.drain(..) {
            self.owners.remove(&op);
            self.outbox.cancel.push(op);
        }
        self.owners.extend(output.start.iter().map(|operate| (operate.op, id)));
        self.outbox.start.append(&mut output.start);
        self.outbox.signals.append(&mut output.signals);
        for record in output.records.drain(..) {
            self.hooks.installed.iter_mut().for_each(|hook| hook.watch(&record));
            if self.traced.has(id) {
                self.outbox.trace.push(record);
            }
        }
    }
}

/// A heap that runs out may have been filled by another mind, so the turn is tried again in an empty one.
fn run(vm: &mut Vm, project: &Project, turn: &mut Turn<'_>) -> Result<(), Fault> {
    let (asked, next_op) = (turn.hooks.asked, turn.draft.next_op);
    let fault = match vm.run(&project.library, turn) {
        Err(fault) if fault.cause == Cause::AteMemory => fault,
        outcome => return outcome,
    };
    *vm = project.vm().map_err(|_| fault)?;
    turn.hooks.take_back(asked);
    turn.draft.next_op = next_op;
    vm.run(&project.library, turn)?;
    let warning =
        "the scripts' heap was full, and has been emptied; does a script keep things in a local of its file?";
    turn.draft.warnings.push(warning.into());
    Ok(())
}
