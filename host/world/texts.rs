//! Keeps the passing texts of one world, such as its entities' names and lists, for as long as anything holds them.
//!
//! It only ever gains texts. Now and then the host makes another that has just those in use, and the old one goes with
//! the last snapshot that shares it.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashSet;

use super::Symbol;
use super::symbol::Entries;
use crate::base::lock;

/// The bytes that a text takes besides its own.
const UPKEEP_BYTES: usize = 96;
/// The bytes of new text at which it is worth looking for what has fallen out of use, and at which that must be done.
const WORTH_WEEDING: std::ops::RangeInclusive<usize> = 1 << 20..=48 << 20;

thread_local! {
    /// Keeps the texts of the snapshot that this thread is reading.
    static BEING_READ: RefCell<Texts> = RefCell::default();
}

#[derive(Clone, Debug, Default)]
pub struct Texts(Arc<Mutex<Kept>>);

#[derive(Debug, Default)]
struct Kept {
    symbols: FxHashSet<Symbol>,
    /// Of those that it did not start with.
    new_bytes: usize,
}

impl Drop for Kept {
    fn drop(&mut self) {
        if !self.symbols.is_empty() {
            let mut entries = Entries::write();
            self.symbols.iter().for_each(|&symbol| entries.let_go(symbol));
        }
    }
}

impl Texts {
    /// One that keeps each text which `list` gives to its argument.
    pub fn of(list: impl FnOnce(&mut dyn FnMut(Symbol))) -> Self {
        let mut symbols = FxHashSet::default();
        list(&mut |symbol| symbols.extend((!symbol.is_pinned()).then_some(symbol)));
        let mut entries = Entries::write();
        symbols.retain(|&symbol| entries.hold(symbol));
        Self(Arc::new(Mutex::new(Kept { symbols, new_bytes: 0 })))
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        lock(&self.0)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// For a text from the game.
    pub fn keep(&self, text: &str) -> Result<Symbol, String> {
        self.keep_within(text, 1.0)
    }

    /// For one that another world keeps.
    pub fn hold(&self, symbol: Symbol) {
        if symbol.is_pinned() {
            return;
        }
        let mut kept = self.kept();
        if !kept.symbols.contains(&symbol) && Entries::write().hold(symbol) {
            kept.symbols.insert(symbol);
            kept.new_bytes += UPKEEP_BYTES;
        }
    }

    /// For one that a script has made up. Those get half of the table, so that they never keep a frame out.
    pub fn coin(&self, text: &str) -> Result<Symbol, String> {
        self.keep_within(text, 0.5)
    }

    fn keep_within(&self, text: &str, share: f64) -> Result<Symbol, String> {
        if let Some(pinned) = Symbol::find_pinned(text) {
            return Ok(pinned);
        }
        let mut kept = self.kept();
        let mut entries = Entries::write();
        let symbol = entries.add(text, share)?;
        if kept.symbols.insert(symbol) {
            entries.hold(symbol);
            kept.new_bytes += text.len() + UPKEEP_BYTES;
        }
        Ok(symbol)
    }

    /// Whether it has gained enough to pay for a look through this many entities.
    pub fn is_overgrown(&self, entities: usize) -> bool {
        self.kept().new_bytes
            > (entities * 4 * UPKEEP_BYTES).clamp(*WORTH_WEEDING.start(), *WORTH_WEEDING.end())
    }

    pub(super) fn being_read<R>(read: impl FnOnce(&Self) -> R) -> R {
        BEING_READ.with_borrow(read)
    }

    /// Those of every cell that this thread has read since it last asked.
    pub fn just_read() -> Self {
        BEING_READ.take()
    }
}
