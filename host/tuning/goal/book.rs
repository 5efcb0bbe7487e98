//! What a goal's lines add up to.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::entry::{Aim, Judgement, Numbers, Order, Start};
use super::journal::Line;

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
    /// It never falls, unless the designer starts the file again.
    pub lines: usize,
}

impl Book {
    fn start_from(&mut self, presets: Vec<String>) {
        if presets != self.start.presets {
            (self.start.presets, self.hand_set) = (presets, Numbers::new());
        }
    }

    pub(super) fn enter(&mut self, line: Line) {
        self.lines += 1;
        let order = match line {
            Line::Judgement(judgement) => {
                self.said.push(judgement.key());
                let replaced = self.replaced.entry(judgement.key()).or_default();
                return replaced.extend(self.judgements.insert(judgement.key(), *judgement));
            }
            Line::Order(order) => order,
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
