//! What a batch of turns has asked for.

use crate::agent::{Doing, Output, Wish};
use crate::runtime::Sim;
use crate::runtime::holds::Queued;
use crate::runtime::record::digest;
use crate::world::Symbol;
use crate::{Problem, Stage, TraceEvent};

/// Every list is in the order of the agents. A merge empties them.
#[derive(Default)]
pub struct Harvest {
    pub output: Output,
    /// No batch knows how many Operates those before it will start, so all number theirs from the same id.
    pub ops: std::ops::Range<u64>,
    /// The seats that have started any.
    pub starters: Vec<usize>,
    /// For a recording.
    pub decisions: Vec<(u64, u32)>,
    /// For a run: each seat that has changed course or had a Review, with any new Plan, and how its Expects fared.
    pub courses: Vec<(usize, Option<Symbol>, (u64, u64))>,
    pub wishes: Vec<(u64, Wish)>,
    /// Each with its agent and mind.
    pub warnings: Vec<(u64, Symbol, String)>,
    pub errors: Vec<(u64, Symbol, Problem)>,
    /// Those who were held back, and have now got through a turn.
    pub freed: Vec<u64>,
    /// Each agent that was left to the line, after what those before it asked for. All of this comes before the rest.
    pub earlier: Vec<(Harvest, Queued)>,
}

impl Harvest {
    pub fn queue(&mut self, queued: Queued) {
        let mut earlier = std::mem::take(&mut self.earlier);
        let first_op = self.ops.start;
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
            self.decisions.push((id, digest(doing, output)));
        }
        self.output.append(output);
    }

    /// Gives a harvest's new Operates the ids that they would have had if every turn had been taken in order.
    pub fn renumber(&mut self, sim: &mut Sim) {
        let Self { output, ops, starters, .. } = self;
        let shift = sim.clock.next_op - ops.start;
        sim.clock.next_op = ops.end + shift;
        if shift == 0 {
            return starters.clear();
        }
        let renumber = |op: &mut u64| *op += if ops.contains(op) { shift } else { 0 };
        for operate in output.start.iter_mut() {
            renumber(&mut operate.op);
        }
        for index in starters.drain(..) {
            for it in sim.roster.seats[index].agent.doing.operates.iter_mut() {
                renumber(&mut it.op);
            }
        }
        let is_the_ledgers = |it: &&mut crate::Record| {
            it.stage == Stage::Operate && matches!(it.event, TraceEvent::Start | TraceEvent::End)
        };
        for record in output.records.iter_mut().filter(is_the_ledgers) {
            if let Some(op) = record.fields["op"].as_id().filter(|op| ops.contains(op)) {
                record.fields.set("op", op + shift);
            }
        }
    }
}
