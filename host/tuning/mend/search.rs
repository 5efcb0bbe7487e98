//! Looks for turns of the dials that the jury passes: of one dial, then of two, then of any number.
//!
//! Every notch of a dial that makes any difference is tried, so no single value does with less than the one found.
//! With more dials, it tries bold turns and cuts down those that pass.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::dial::{Dials, Turns, part};
use super::jury::Jury;

/// The sets of values that one stage may try, however many dials there are.
const TRIES_IN_STAGE: u64 = 6000;
const RANDOM_TRIES: u64 = 1500;
/// The steps to each end of a dial: to see whether it matters, to make up for another, and in a pair.
const STEPS_TO_PROBE: i32 = 8;
const STEPS_TO_REPAIR: i32 = 12;
const STEPS_IN_PAIR: i32 = 3;
/// The shares of a change that are tried, in cutting all of it down at once.
const SHARES: i32 = 128;

struct Search<'a, 'b> {
    dials: &'a Dials,
    jury: &'a mut Jury<'b>,
    /// The smallest that holds, for each set of dials.
    found: BTreeMap<Vec<usize>, Turns>,
    /// The smallest that would hold, but for a scenario, by that one's file.
    missed: BTreeMap<String, Turns>,
}

/// Gives the changes that hold with the fewest dials, and those that break another scenario. The smallest come first.
pub fn search(dials: &Dials, jury: &mut Jury<'_>) -> (Vec<Turns>, Vec<Turns>) {
    let mut search = Search { dials, jury, found: BTreeMap::new(), missed: BTreeMap::new() };
    let telling = search.singles();
    if search.found.is_empty() {
        search.repair();
        search.pairs(&telling);
    }
    if search.found.is_empty() {
        search.climb();
        search.scatter(&telling);
        search.repair();
    }
    let mut found = search.in_order(search.found.values());
    let fewest = found.first().map_or(0, Turns::len);
    found.retain(|turns| turns.len() == fewest);
    (found, search.in_order(search.missed.values()))
}

impl Search<'_, '_> {
    fn in_order<'t>(&self, all: impl Iterator<Item = &'t Turns>) -> Vec<Turns> {
        let mut all: Vec<_> = all.cloned().collect();
        all.sort_by_key(|turns| self.dials.size(turns));
        all
    }

    /// Gives, for each dial, whether it makes any difference by itself.
    fn singles(&mut self) -> Vec<bool> {
        let mut telling = Vec::new();
        for (nth, dial) in self.dials.all.iter().enumerate() {
            let mut probes =
                dial.steps(STEPS_TO_PROBE).into_iter().map(|notches| Turns::from([(nth, notches)]));
            let tells = probes.any(|turns| {
                let hearing = self.jury.hear(&turns);
                hearing.is_moved || hearing.passes
            });
            for end in dial.ends().filter(|_| tells) {
                for notches in 1..=end.abs() {
                    if self.holds(&Turns::from([(nth, notches * end.signum())])) {
                        break;
                    }
                }
            }
            telling.push(tells);
        }
        telling
    }

    /// Tries to win back what a change breaks, with one more dial.
    fn repair(&mut self) {
        let (dials, missed) = (self.dials, self.in_order(self.missed.values()));
        self.go_through(missed.iter().flat_map(|missed| {
            let others = dials.all.iter().enumerate().filter(|(nth, _)| !missed.contains_key(nth));
            others.flat_map(move |(nth, dial)| {
                dial.steps(STEPS_TO_REPAIR).into_iter().map(move |it| with(missed, nth, it))
            })
        }));
    }

    /// A dial that makes no difference by itself may once another has opened the way to it.
    fn pairs(&mut self, telling: &[bool]) {
        let all = &self.dials.all;
        let pairs = || (0..all.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
        let corners = pairs().filter(|&(a, b)| telling[a] || telling[b]).map(|pair| (pair, 1));
        let grids = pairs().filter(|&(a, b)| telling[a] && telling[b]).map(|pair| (pair, STEPS_IN_PAIR));
        self.go_through(corners.chain(grids).flat_map(|((a, b), count)| {
            all[a].steps(count).into_iter().flat_map(move |of_a| {
                all[b].steps(count).into_iter().map(move |of_b| Turns::from([(a, of_a), (b, of_b)]))
            })
        }));
    }

    /// Turns to its end whichever dial does most for the expected candidate's score, and then the next.
    fn climb(&mut self) {
        let (mut turns, last_try) = (Turns::new(), self.jury.tried() + TRIES_IN_STAGE);
        while !self.jury.hear(&turns).passes && self.jury.tried() < last_try {
            let mut best = (self.jury.hear(&turns).lead, None);
            for (nth, dial) in self.dials.all.iter().enumerate().filter(|(nth, _)| !turns.contains_key(nth)) {
                for further in dial.ends().map(|end| with(&turns, nth, end)) {
                    let hearing = self.jury.hear(&further);
                    let lead = if hearing.passes { Some(f64::INFINITY) } else { hearing.lead };
                    if lead > best.0 {
                        best = (lead, Some(further));
                    }
                }
            }
            let Some(further) = best.1 else { return };
            turns = further;
        }
        self.go_through([turns].into_iter());
    }

    /// The same draws every time. Every other try leaves alone the dials that have made no difference.
    fn scatter(&mut self, telling: &[bool]) {
        let all = &self.dials.all;
        self.go_through((0..RANDOM_TRIES).map(|nth_try| {
            let drawn = all.iter().enumerate().filter(|&(nth, _)| telling[nth] || nth_try % 2 == 0);
            let drawn = drawn.filter_map(|(nth, dial)| {
                let [way, is_bold, share, ..] =
                    xxh3_64_with_seed(&(nth as u64).to_le_bytes(), nth_try).to_le_bytes();
                let end = dial.ends().nth(usize::from(way % 3))?;
                Some((nth, if is_bold % 2 == 0 { end } else { part(end, i32::from(share) + 1, 256) }))
            });
            drawn.collect()
        }));
    }

    /// Cuts down each that passes: first keeping the other scenarios, if it does, and otherwise in the hope that it will.
    fn go_through(&mut self, all: impl Iterator<Item = Turns>) {
        let last_try = self.jury.tried() + TRIES_IN_STAGE;
        for turns in all {
            if self.jury.is_stopped() || self.jury.tried() >= last_try {
                return;
            }
            if self.holds(&turns) {
                cut_down(turns, &mut |it| self.holds(it));
            } else if self.jury.hear(&turns).passes {
                let least = cut_down(turns, &mut |it| self.jury.hear(it).passes);
                self.holds(&least);
            }
        }
    }

    /// It keeps those that are the smallest of their kind so far.
    fn holds(&mut self, turns: &Turns) -> bool {
        if !self.jury.hear(turns).passes {
            return false;
        }
        let objection = self.jury.objection(turns);
        let least = match &objection {
            Some(file) => self.missed.entry(file.clone()).or_insert_with(|| turns.clone()),
            None => self.found.entry(turns.keys().copied().collect()).or_insert_with(|| turns.clone()),
        };
        if self.dials.size(turns) < self.dials.size(least) {
            least.clone_from(turns);
        }
        objection.is_none()
    }
}

fn with(turns: &Turns, dial: usize, notches: i32) -> Turns {
    turns.clone().into_iter().chain([(dial, notches)]).collect()
}

/// Leaves out what dials it can, turns the rest back together, and then turns each back alone.
fn cut_down(mut turns: Turns, is_good: &mut dyn FnMut(&Turns) -> bool) -> Turns {
    for dial in turns.clone().into_keys() {
        let mut without = turns.clone();
        without.remove(&dial);
        if is_good(&without) {
            turns = without;
        }
    }
    let whole = turns;
    let scaled = |share| whole.iter().map(|(&dial, &notches)| (dial, part(notches, share, SHARES))).collect();
    turns = scaled(least(SHARES, |share| is_good(&scaled(share))));
    for (dial, notches) in turns.clone() {
        let turned = |count: i32| with(&turns, dial, count * notches.signum());
        turns = turned(least(notches.abs(), |count| is_good(&turned(count))));
    }
    turns
}

/// By halving, from a number that is good down to 1.
fn least(mut good: i32, mut is_good: impl FnMut(i32) -> bool) -> i32 {
    let mut bad = 0;
    while good - bad > 1 {
        let middle = bad + (good - bad) / 2;
        *(if is_good(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
