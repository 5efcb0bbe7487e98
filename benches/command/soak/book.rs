//! Pairs every start with its end, from what a hook is shown. It shares nothing with the host's own ledger.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotwit::{Hook, Record, Stage, TraceEvent};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Book {
    /// By agent, stage, and an Operate's id or an Act's lane. Each has a hash of its name.
    pub open: FxHashMap<(u64, Stage, Option<u64>), u64>,
    pub starts: FxHashMap<Stage, u64>,
    pub ends: FxHashMap<Stage, u64>,
    /// The agents that have started anything since this was last emptied.
    pub active: FxHashSet<u64>,
    /// The first start of what was under way already, or end of what was not.
    pub unpaired: Option<Record>,
}

#[derive(Clone, Default)]
pub struct Keeper(Arc<Mutex<Book>>);

impl Keeper {
    pub fn book(&self) -> MutexGuard<'_, Book> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hook for Keeper {
    fn watch(&mut self, record: &Record) {
        let Record { agent, stage, event, fields, .. } = record;
        if !matches!(
            (stage, event),
            (Stage::Plan | Stage::Act | Stage::Operate, TraceEvent::Start | TraceEvent::End)
        ) {
            return;
        }
        let (book, name) = (&mut *self.book(), xxhash_rust::xxh3::xxh3_64(record.name().as_bytes()));
        let which = fields[if *stage == Stage::Operate { "op" } else { "lane" }].as_id();
        match (event, book.open.entry((*agent, *stage, which))) {
            (TraceEvent::Start, Entry::Vacant(place)) => {
                place.insert(name);
                book.active.insert(*agent);
                *book.starts.entry(*stage).or_default() += 1;
            }
            (TraceEvent::End, Entry::Occupied(held)) if *held.get() == name => {
                held.remove();
                *book.ends.entry(*stage).or_default() += 1;
            }
            _ => drop(book.unpaired.get_or_insert_with(|| record.clone())),
        }
    }
}
