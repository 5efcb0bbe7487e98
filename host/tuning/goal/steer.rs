//! What a goal aims at with no designer, and which values it must leave alone.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::Order;
use super::{Aim, Goal, Judgement, Numbers};
use crate::methods::game::Game;
use crate::tuning::search::{Space, Tunable};
use crate::{Error, Result};

/// Why tuning may not move a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hold {
    /// It has been locked.
    Locked,
    /// It has been changed by hand since judging began.
    Edited,
    /// Only stretches have been scored, and none of them used it.
    Unused,
}

impl Goal {
    /// What it aims at, by metric.
    pub fn aims(&self) -> &BTreeMap<String, Aim> {
        &self.book.aims
    }

    /// Sets what it aims at, in place of earlier aims. They count beside any scores.
    pub fn aim(&mut self, aims: BTreeMap<String, Aim>) -> Result<()> {
        for (metric, aim) in &aims {
            self.check_metric(metric)?;
            if let Aim::Target(mean) = aim
                && !mean.is_finite()
            {
                return Err(Error::refused(format!(
                    "the target for `{metric}` is {mean}; expected a number"
                )));
            }
        }
        if aims == self.book.aims {
            return Ok(());
        }
        self.note_hand_set(self.space()?)?;
        self.add(&[Order::Aims { aims }])
    }

    /// Holds tunables, by PATH, each at a value or, with none given, wherever the files have it.
    pub fn lock(&mut self, locks: &[(impl AsRef<str>, Option<f64>)]) -> Result<()> {
        let (mut space, mut orders) = (self.space()?, Vec::new());
        for (path, value) in locks {
            let tunable = space.find(path.as_ref())?;
            value.map_or(Ok(()), |value| tunable.check(value))?;
            tunable.held = Some((value.unwrap_or(tunable.hand_set), Hold::Locked));
            orders.push(Order::Lock { path: path.as_ref().into(), value: *value });
        }
        self.project.settings(&self.mind, self.presets(), &space.values(&space.home()))?;
        self.add(&orders)
    }

    /// Lets values move again that were locked, or edited by hand.
    pub fn unlock(&mut self, paths: &[impl AsRef<str>]) -> Result<()> {
        let mut space = self.space()?;
        let unlock =
            |path: &str| Ok(Order::Unlock { path: path.into(), hand_set: space.find(path)?.hand_set });
        self.add(&paths.iter().map(AsRef::as_ref).map(unlock).collect::<Result<Vec<_>>>()?)
    }

    /// The values that may not move, each with where it is held and why.
    pub fn holds(&self) -> Result<BTreeMap<String, (f64, Hold)>> {
        Ok(self.space()?.tunables.into_iter().filter_map(|it| Some((it.path, it.held?))).collect())
    }

    /// Whether its mind states `first_runs` or `runs_per_score`. The same answers then give the same weights.
    pub fn has_budget(&self) -> Result<bool> {
        Ok(self.space()?.budgets().are_stated())
    }

    pub(in crate::tuning) fn space(&self) -> Result<Space> {
        let known = &self.project.library.mind(&self.mind)?.presets;
        if let Some(gone) = self.presets().iter().find(|preset| !known.contains_key(*preset)) {
            return Err(Error::refused(format!(
                "the goal `{}` starts from the preset `{gone}`, which is gone; restore it, or start from another",
                self.name
            )));
        }
        let mut space = Space::new(&self.project, &self.mind, self.presets())?;
        let holds: Vec<_> = space.tunables.iter().map(|tunable| self.hold(&space, tunable)).collect();
        space.tunables.iter_mut().zip(holds).for_each(|(tunable, held)| tunable.held = held);
        Ok(space)
    }

    pub(in crate::tuning) fn game(&self) -> Option<&Game> {
        let library = &self.project.library;
        library.games.get(library.minds.get(&self.mind)?.tree.text_at("observe.game")?)?.as_ref()
    }

    /// Notes where the files have the tunables that are new to this goal.
    pub(super) fn note_hand_set(&mut self, space: Space) -> Result<()> {
        let tunables = space.tunables.into_iter().filter(|it| !self.book.hand_set.contains_key(&it.path));
        let values: Numbers = tunables.map(|it| (it.path, it.hand_set)).collect();
        if values.is_empty() {
            Ok(())
        } else {
            self.add(&[Order::HandSet { presets: self.presets().to_vec(), values }])
        }
    }

    fn hold(&self, space: &Space, tunable: &Tunable) -> Option<(f64, Hold)> {
        let (book, &Tunable { ref path, hand_set, .. }) = (&self.book, tunable);
        let was_written = |values: &Numbers| values.get(path) == Some(&hand_set);
        let is_edited =
            book.hand_set.contains_key(path) && !book.saved.iter().chain([&book.hand_set]).any(was_written);
        let is_unused_by = |judgement: &Judgement| matches!(judgement, Judgement::Stretch { seen, .. } if !space.bears_on(path, &seen.metrics));
        match book.locks.get(path) {
            // Its range may have been narrowed since.
            Some(value) => Some((value.map_or(hand_set, |value| tunable.within_range(value)), Hold::Locked)),
            None if is_edited => Some((hand_set, Hold::Edited)),
            None if book.aims.is_empty() && !self.is_blank() && self.judgements().all(is_unused_by) => {
                Some((hand_set, Hold::Unused))
            }
            None => None,
        }
    }
}
