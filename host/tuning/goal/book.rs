//! What a goal's lines add up to.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::entry::{Aim, Judgement, Numbers, Order, Start};
use super::journal::{Entry, Line};

#[derive(Clone, Debug, Default)]
pub struct Book {
    pub(super) start: Start,
    /// By key, oldest first.
    pub judgements: IndexMap<String, Judgement>,
    /// Their keys, by when each was last said or changed.
    pub said: Vec<String>,
    /// The last that each key had before it was withdrawn.
    pub withdrawn: BTreeMap<String, Judgement>,
    /// Those that each key had before the one that counts, oldest first.
    pub replaced: BTreeMap<String, Vec<Judgement>>,
    pub aims: BTreeMap<String, Aim>,
    pub(super) locks: BTreeMap<String, Option<f64>>,
    pub(super) hand_set: Numbers,
    pub(super) saved: Vec<Numbers>,
    /// They never get fewer, unless the designer starts the file again.
    pub lines: Vec<Line>,
}

impl Book {
    pub(super) fn of(lines: Vec<Line>) -> Self {
        let mut book = Self::default();
        for line in &lines {
            book.enter(line.entry.clone());
        }
        Self { lines, ..book }
    }

    /// With only the answers and locks of so many lines.
    pub(super) fn as_of(&self, lines: usize) -> Self {
        let (start, hand_set, saved) = (self.start.clone(), self.hand_set.clone(), self.saved.clone());
        Self { start, hand_set, saved, ..Self::of(self.lines.iter().take(lines).cloned().collect()) }
    }

    /// How many lines come before the first judgement or aim.
    pub fn opening(&self) -> usize {
        let is_answer =
            |it: &Line| matches!(it.entry, Entry::Judgement(_) | Entry::Order(Order::Aims { .. }));
        self.lines.iter().position(is_answer).unwrap_or(self.lines.len())
    }

    /// How many lines there were after each thing that the designer did, from so many on.
    pub fn ends_after(&self, lines: usize) -> impl Iterator<Item = usize> {
        (1..).zip(&self.lines).skip(lines).filter(|(_, line)| !line.continues).map(|(count, _)| count)
    }

    fn start_from(&mut self, presets: Vec<String>) {
        if presets != self.start.presets {
            (self.start.presets, self.hand_set) = (presets, Numbers::new());
        }
    }

    fn enter(&mut self, entry: Entry) {
        let order = match entry {
            Entry::Judgement(judgement) => {
                self.said.push(judgement.key());
                let replaced = self.replaced.entry(judgement.key()).or_default();
                return replaced.extend(self.judgements.insert(judgement.key(), *judgement));
            }
            Entry::Order(order) => order,
        };
        match order {
            Order::Start(start) => {
                self.start_from(start.presets);
                self.start.setup = start.setup;
            }
            Order::Withdrawal { run } => {
                self.replaced.remove(&run);
                self.withdrawn.extend(self.judgements.shift_remove_entry(&run));
            }
            Order::Lock { path, value } => drop(self.locks.insert(path, value)),
            Order::Unlock { path, hand_set } => {
                self.locks.remove(&path);
                self.hand_set.insert(path, hand_set);
            }
            Order::HandSet { presets, values } => {
                self.start_from(presets);
                self.hand_set.extend(values);
            }
            Order::Saved { values } => self.saved.push(values),
            Order::Aims { aims } => self.aims = aims,
            Order::Run(_) => {}
        }
    }
}
