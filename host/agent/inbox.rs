//! The events that wait for an agent's next turn, and what becomes of a flood of them.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::{Agent, Message, Nanos};
use crate::{Event, Value, limits};

const AMOUNT: &str = "amount";
/// In an event's data, how many events it stands for.
const MERGED: &str = "merged";

fn amount(event: &Event) -> f64 {
    event.data[AMOUNT].as_number().unwrap_or(0.0)
}

impl Agent {
    /// `id` is its own. Gives a warning if anything has had to be merged or dropped.
    pub fn hear(&mut self, id: u64, event: &Arc<Event>, at: Nanos) -> Option<&'static str> {
        // The dead hear nothing but the rest of the frame that has killed them.
        let death = self.inbox.pop_if(|last| matches!(last, Message::Died));
        let warning = (self.alive || death.is_some()).then(|| self.take_in(id, event, at));
        self.inbox.extend(death);
        warning.flatten()
    }

    fn take_in(&mut self, id: u64, event: &Arc<Event>, at: Nanos) -> Option<&'static str> {
        if self.inbox.len() >= limits::OVERHEARD && ![event.target, event.source].contains(&Some(id)) {
            return Some("so many events wait for it that it misses those which it only overhears");
        }
        self.inbox.push(Message::Event { event: event.clone(), at });
        if self.inbox.len() < limits::INBOX {
            return None;
        }
        self.merge_alike();
        Some(if self.drop_the_least(limits::INBOX * 3 / 4) {
            "so many different events wait for it that those with the least `amount` were dropped"
        } else {
            "so many events wait for it that those which are alike were merged, with the sum of their `amount`"
        })
    }

    /// Events that differ only in their amount and their place become the first of them.
    fn merge_alike(&mut self) {
        let mut kept = IndexMap::new();
        for (place, message) in std::mem::take(&mut self.inbox).into_iter().enumerate() {
            let key = match &message {
                Message::Event { event, .. } => {
                    let rest = event.data.iter().filter(|(name, _)| ![AMOUNT, MERGED].contains(name));
                    let rest: Value = rest.map(|(name, value)| (name, value.clone())).collect();
                    Ok((event.name.clone(), event.source, event.target, rest))
                }
                _ => Err(place),
            };
            match (kept.entry(key), message) {
                (Entry::Vacant(first), message) => drop(first.insert(message)),
                (Entry::Occupied(first), Message::Event { event: later, .. }) => {
                    let Message::Event { event, .. } = first.into_mut() else { continue };
                    let count = |event: &Event| event.data[MERGED].as_number().unwrap_or(1.0);
                    let event = Arc::make_mut(event);
                    event.data.set(MERGED, count(event) + count(&later));
                    if !later.data[AMOUNT].is_nil() {
                        event.data.set(AMOUNT, (amount(event) + amount(&later)).clamp(f64::MIN, f64::MAX));
                    }
                }
                _ => {}
            }
        }
        self.inbox = kept.into_values().collect();
    }

    /// Of equals, the oldest goes first. Gives whether any went.
    fn drop_the_least(&mut self, room: usize) -> bool {
        let excess = self.inbox.len().saturating_sub(room);
        let events = self.inbox.iter().enumerate().filter_map(|(place, message)| match message {
            Message::Event { event, .. } => Some((amount(event).abs(), place)),
            _ => None,
        });
        let mut events: Vec<_> = events.collect();
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut stays = vec![true; self.inbox.len()];
        events.iter().take(excess).for_each(|&(_, place)| stays[place] = false);
        let mut stays = stays.into_iter();
        self.inbox.retain(|_| stays.next() == Some(true));
        excess > 0
    }
}
