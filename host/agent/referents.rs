//! What an agent holds of other things: the ids of entities, and texts.

use std::sync::Arc;

use super::doze::Watch;
use super::exchange::entity_of;
use super::{Agent, Layout, Message, column};
use crate::world::{Cell, Symbol};

impl Agent {
    /// The entities that it remembers, is threatened by, aims at, or has news of.
    pub fn referents<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = u64> {
        let told_of = self.inbox.iter().flat_map(|message| match message {
            Message::Event { event, .. } => [event.source, event.target],
            Message::ForcePlan { target, .. } | Message::ForceAct { target, .. } => [*target, None],
            _ => [None; 2],
        });
        let aimed_at =
            self.doing.beside.iter().map(|act| act.target).chain([self.doing.act.and(self.doing.act_target)]);
        let remembered = layout.memories(&self.cells).filter_map(entity_of);
        remembered.chain(self.threats.iter().map(|(id, _)| id)).chain(aimed_at.chain(told_of).flatten())
    }

    /// Lets go of all that it holds of some entities.
    pub fn forget_entities(&mut self, layout: &Layout, is_one: impl Fn(u64) -> bool) {
        for memory in self.cells[layout.state.len()..].chunks_exact_mut(layout.columns.len()) {
            if entity_of(memory).is_some_and(&is_one) {
                memory[column::KIND] = Cell::NIL;
            }
        }
        layout.compact(self);
        self.threats.retain(|id| !is_one(id));
        let clear = |held: &mut Option<u64>| _ = held.take_if(|id| is_one(*id));
        clear(&mut self.doing.act_target);
        self.doing.beside.iter_mut().for_each(|act| clear(&mut act.target));
        for message in &mut self.inbox {
            match message {
                Message::Event { event, .. }
                    if [event.source, event.target].into_iter().flatten().any(&is_one) =>
                {
                    let event = Arc::make_mut(event);
                    clear(&mut event.source);
                    clear(&mut event.target);
                }
                Message::ForcePlan { target, .. } | Message::ForceAct { target, .. } => clear(target),
                _ => {}
            }
        }
    }

    /// Gives `keep` every text of its own that may not be pinned.
    pub fn list_texts(&self, keep: &mut dyn FnMut(Symbol)) {
        let doing = &self.doing;
        let names = doing.plan.into_iter().chain(doing.act).chain(doing.beside.iter().map(|act| act.name));
        let in_cells = self.cells.iter().chain(self.lists.cells()).filter_map(|cell| cell.text());
        names.chain(in_cells).for_each(&mut *keep);
        for watch in &self.doze.watches {
            if let Watch::Survey { fields, values, .. } = watch {
                fields
                    .iter()
                    .copied()
                    .chain(values.iter().filter_map(|cell| cell.text()))
                    .for_each(&mut *keep);
            }
            if let Watch::Count(look, _) | Watch::Survey { look, .. } | Watch::NoDeaths(look) = watch {
                look.narrowing.texts().for_each(&mut *keep);
            }
        }
    }
}
