//! Passes a memory from one agent to another, in an event.

use super::exchange::{Exchange, entity_of, read_pos, write_pos};
use super::senses::{believed_distance, blank_memory};
use super::{Message, Turn, column, seconds};
use crate::world::{Cell, Symbol};
use crate::{Event, Value, limits};

// Keys of the event's data. `scripts/observer.lua` knows such an event by the first.
const AGE: &str = "told.age_s";
const KIND: &str = "told.kind";
const ALIVE: &str = "told.alive";
const PROPERTIES: &str = "told.props";

impl Turn<'_> {
    /// An event whose source is what a memory is of. With no memory, it is the agent itself.
    pub fn word_of(&self, exchange: &Exchange<'_>, memory: Option<usize>, name: String) -> Option<Event> {
        let event = Event::new(name).with("teller", self.body.id);
        let Some(index) = memory else { return Some(event.source(self.body.id).pos(self.body.pos)) };
        let (memory, mould) = (exchange.memories().nth(index)?, &self.resolved.mould);
        let age_s = Some(memory[column::AGE].float()).filter(|age_s| age_s.is_finite())?;
        let pos = Some(read_pos(memory, column::POS)).filter(|&pos| crate::world::is_on_the_map(pos))?;
        let kind = memory[column::KIND].as_symbol()?;
        let columns = mould.noticed[mould.remembering(kind)?].columns.iter();
        let known = columns.map(|&(name, column)| (name.as_str(), memory[column].value()));
        let properties: Value =
            known.filter(|(_, value)| !value.is_nil() && value.is_sound(limits::NESTING)).collect();
        let event = event.source(entity_of(memory)?).pos(pos).with(AGE, age_s).with(KIND, kind.as_str());
        Some(event.with(ALIVE, memory[column::ALIVE] == Cell::TRUE).with(PROPERTIES, properties))
    }

    /// Remembers what an event in the inbox tells of. Gives its memory, and whether that was news.
    pub fn believe(&mut self, exchange: &mut Exchange<'_>, message: usize) -> Option<(usize, bool)> {
        let Message::Event { event, at } = self.agent.inbox.get(message)? else { return None };
        let (mould, world) = (&self.resolved.mould, self.world);
        let id = event.source.filter(|&id| id != self.body.id)?;
        let pos = event.pos?;
        let age_s = event.data[AGE].as_number()?.max(0.0) + seconds(self.now.saturating_sub(*at));
        let noticed = match world.place(id) {
            Some(place) => mould.noticing(world.kind_at(place))?,
            None => mould.remembering(Symbol::find(event.data[KIND].as_text()?)?)?,
        };
        let index = match exchange.find(id) {
            Some(index) if exchange.memory_mut(index)[column::AGE].float() <= age_s => {
                return Some((index, false));
            }
            Some(index) => index,
            // A crowd's word must leave room for whatever the think goes on to look at.
            None if exchange.count() >= limits::MEMORIES * 5 / 8 => return None,
            None => exchange.push(blank_memory(&mould.layout))?,
        };
        let (memory, noticed) = (exchange.memory_mut(index), &mould.noticed[noticed]);
        memory[column::ID] = Cell::from_id(id);
        memory[column::KIND] = Cell::symbol(noticed.kind);
        memory[column::AGE] = Cell::number(age_s);
        memory[column::ALIVE] = Cell::boolean(event.data[ALIVE].as_bool() != Some(false));
        write_pos(memory, column::POS, pos);
        memory[column::DISTANCE] = believed_distance(self.body, memory);
        for &(name, column) in &noticed.columns {
            let told = Some(&event.data[PROPERTIES][name.as_str()]).filter(|value| !value.is_nil());
            memory[column] =
                told.and_then(|value| Cell::kept(value, &world.texts).ok()).unwrap_or(memory[column]);
        }
        Some((index, true))
    }
}
