//! What a stretch of turns has asked for, and how that is merged into the host.

use crate::agent::{Doing, Output, Request};
use crate::host::holds::Queued;
use crate::host::{Asked, Host};
use crate::lua::Fault;
use crate::world::Symbol;
use crate::{Operate, Stage, record};

/// Every list is in the order of the agents. A merge empties them.
#[derive(Default)]
pub struct Sheet {
    pub output: Output,
    /// No stretch knows how many Operates those before it will start, so all number theirs from the same id.
    pub ops: std::ops::Range<u64>,
    /// The seats that have started any.
    pub starters: Vec<usize>,
    /// For a recording.
    pub decisions: Vec<(u64, u32)>,
    /// For a run: each seat that has changed course or had a Review, with the arguments of [`Host::follow`].
    pub courses: Vec<(usize, bool, (u64, u64))>,
    pub requests: Vec<(u64, Request)>,
    /// Each with its agent and mind.
    pub warnings: Vec<(u64, Symbol, String)>,
    pub errors: Vec<(u64, Symbol, Fault)>,
    /// Those who were held back, and have now got through a turn.
    pub freed: Vec<u64>,
    /// Each agent that was left to the line, after what those before it asked for. All of this comes before the rest.
    earlier: Vec<(Sheet, Queued)>,
}

impl Sheet {
    pub fn queue(&mut self, queued: Queued) {
        let (mut earlier, first_op) = (std::mem::take(&mut self.earlier), self.ops.start);
        earlier.push((std::mem::take(self), queued));
        (self.earlier, self.ops) = (earlier, first_op..first_op);
    }

    /// Takes one agent's output. `changed_course` is whether its Plan or Act is another.
    pub fn add(
        &mut self,
        id: u64,
        doing: &Doing,
        output: &mut Output,
        changed_course: bool,
        is_recorded: bool,
    ) {
        // The game never hears of an Operate that was dropped in the turn that asked for it.
        output.cancel.retain(|&op| {
            let unsent = output.start.iter().position(|operate| operate.op == op);
            unsent.map(|place| output.start.remove(place)).is_none()
        });
        if is_recorded && (changed_course || output.asks_anything()) {
            self.decisions.push((id, record::digest(doing, output)));
        }
        self.output.append(output);
    }
}

impl Host {
    pub(super) fn merge(&mut self, sheet: &mut Sheet) {
        for (mut before, queued) in std::mem::take(&mut sheet.earlier) {
            self.merge(&mut before);
            self.take_long_turn(queued);
        }
        self.renumber(sheet);
        self.post(&mut sheet.output);
        self.recorder.iter_mut().for_each(|recorder| recorder.decide(sheet.decisions.drain(..)));
        sheet.courses.drain(..).for_each(|(index, is_new, expects)| self.follow(index, is_new, expects));
        self.requests.append(&mut sheet.requests);
        sheet.warnings.drain(..).for_each(|(id, mind, warning)| self.warn(id, mind, warning));
        sheet.freed.drain(..).for_each(|id| self.faults.holds.free(id));
        for (id, mind, fault) in sheet.errors.drain(..) {
            self.faults.holds.note_error(id);
            self.report(id, mind, fault);
        }
    }

    /// Gives a sheet's new Operates the ids that they would have had if every turn had been taken in order.
    fn renumber(&mut self, Sheet { output, ops, starters, .. }: &mut Sheet) {
        let shift = self.clock.next_op - ops.start;
        self.clock.next_op = ops.end + shift;
        if shift == 0 {
            return starters.clear();
        }
        let renumber = |op: &mut u64| *op += if ops.contains(op) { shift } else { 0 };
        output.start.iter_mut().for_each(|operate| renumber(&mut operate.op));
        for index in starters.drain(..) {
            self.roster.seats[index].agent.doing.operates.iter_mut().for_each(|it| renumber(&mut it.op));
        }
        let is_the_ledgers =
            |it: &&mut crate::Record| it.stage == Stage::Operate && ["start", "end"].contains(&&*it.event);
        for record in output.records.iter_mut().filter(is_the_ledgers) {
            let op = record.fields["op"].as_id().filter(|op| ops.contains(op));
            op.into_iter().for_each(|op| record.fields.set("op", op + shift));
        }
    }

    /// Moves an output into the next reply.
    pub(in crate::host) fn post(&mut self, output: &mut Output) {
        for op in output.cancel.drain(..) {
            self.owners.remove(&op);
            self.outbox.cancel.push(op);
        }
        for Operate { op, agent, args, .. } in &output.start {
            self.owners.insert(*op, Asked { agent: *agent, args: Some(args.clone().into()) });
        }
        self.outbox.start.append(&mut output.start);
        self.outbox.signals.append(&mut output.signals);
        for record in output.records.drain(..) {
            self.hooks.installed.iter_mut().for_each(|hook| hook.watch(&record));
            if self.traced.has(record.agent) {
                self.outbox.trace.push(record);
            }
        }
    }
}
