//! Which unattended runs come next.
//!
//! With a budget stated, each answer gets a stage that knows nothing of later ones, so that the outcome does not depend on
//! how far the search lagged. Without one, a stage heeds every answer so far, and is as large as the game's speed allows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Cache;
use crate::Result;
use crate::tuning::policy::{Budgets, Plan};
use crate::tuning::search::{GREETING_RUNS, Space};
use crate::tuning::{Aim, Goal, Judgement};

/// No further scores may follow a wish that is about no run, so it earns as much search as several would.
const VIEWINGS_IN_A_GENERAL_WISH: usize = 4;

/// What a search is for.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// How many runs had been judged.
    viewings: usize,
    aims: BTreeMap<String, Aim>,
    /// It changes with any judgement or hold. It seeds the search, so the same scores give the same answers.
    pub digest: u64,
    /// It changes with the scenarios. They bound the search, and do not seed it.
    pins: u64,
}

impl Brief {
    pub fn of(goal: &Goal) -> Result<Self> {
        Ok(Self::new(goal, &goal.space()?.pinned()?))
    }

    /// Whether it has some answers, and the aims that a goal has now.
    pub fn is_near(&self, goal: &Goal) -> bool {
        self.viewings > 0 && self.aims == *goal.aims()
    }

    pub fn new(goal: &Goal, space: &Space) -> Self {
        let mut said: Vec<Judgement> = goal.judgements().cloned().collect();
        for judgement in &mut said {
            if let Judgement::Score { note, .. } | Judgement::Stretch { note, .. } = judgement {
                note.clear();
            }
        }
        let holds: Vec<_> =
            space.tunables.iter().map(|tunable| tunable.held.map(|(value, _)| value)).collect();
        let digest =
            xxh3_64(&serde_json::to_vec(&(&goal.name, &said, holds, goal.aims())).unwrap_or_default());
        let general = said.iter().filter(|judgement| judgement.runs().is_empty()).count();
        Self {
            viewings: goal.viewings() + VIEWINGS_IN_A_GENERAL_WISH * general,
            aims: goal.aims().clone(),
            digest,
            pins: space.pins.digest,
        }
    }
}

/// So many lines of a goal, and what they come to.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Heeded {
    pub lines: usize,
    pub brief: Brief,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub heeds: Heeded,
    pub seed: u64,
    pub budgets: Budgets,
    /// Whether the pool was empty.
    pub greets: bool,
    /// Whether it is the one that comes before any round, even if that plays nothing.
    pub opens: bool,
    pub surveys: bool,
    pub rounds: usize,
    pub is_aiming: bool,
    /// Whether weights are not to be saved without it.
    pub is_due: bool,
    /// The runs that are still owed after it.
    pub leaves: usize,
}

impl Stage {
    /// `usual` is the plan with no budget, and `width` is how many runs are played at once.
    pub fn next(goal: &Goal, cache: &Cache, usual: &Plan, width: usize) -> Result<Option<Self>> {
        let budgets = goal.space()?.budgets();
        let is_called_off =
            |it: &Self| !budgets.are_stated() && it.is_aiming && it.heeds.brief.aims != *goal.aims();
        match &cache.under_way {
            Some(stage) if !is_called_off(stage) => Ok(Some(stage.clone())),
            _ if budgets.are_stated() => Self::by_budget(goal, cache, usual, budgets),
            _ => Self::by_cost(goal, cache, usual, width),
        }
    }

    /// About how many runs it plays, and the most that it may.
    pub fn runs(&self, plan: &Plan) -> (usize, Option<usize>) {
        let settling = if self.is_aiming { plan.settling_runs() } else { 0 };
        let (usual, most) = match self.rounds {
            0 if self.surveys => (plan.first_runs(), self.budgets.first_runs),
            0 => (GREETING_RUNS * usize::from(self.greets), None),
            rounds => (
                rounds * plan.runs_per_round() + settling,
                self.budgets.runs_per_score.map(|runs| rounds * runs + settling),
            ),
        };
        (most.unwrap_or(usual), most)
    }

    fn by_budget(goal: &Goal, cache: &Cache, usual: &Plan, budgets: Budgets) -> Result<Option<Self>> {
        let all = goal.book.lines.len();
        if !cache.is_open {
            let plays = budgets.first_runs.is_none_or(|runs| runs >= GREETING_RUNS);
            return Ok(Some(Self {
                greets: plays,
                surveys: plays,
                budgets,
                ..Self::opening(goal, goal.book.opening())?
            }));
        }
        if budgets.runs_per_score == Some(0) {
            return Ok(None);
        }
        for lines in goal.book.ends_after(cache.heeded.lines).chain([all]) {
            let stage = Self::earned(&goal.as_of(lines), cache, usual)?;
            if stage.rounds > 0 {
                return Ok(Some(Self { greets: cache.pool.sets.is_empty(), budgets, ..stage }));
            }
        }
        Ok(None)
    }

    fn by_cost(goal: &Goal, cache: &Cache, usual: &Plan, width: usize) -> Result<Option<Self>> {
        let (first_runs, round) = (usual.first_runs(), usual.runs_per_round().max(1));
        let fit = ((usual.patience_s * width as f64 / cache.run_s.max(1e-9)) as usize).max(width);
        let opening = || Self::opening(goal, goal.book.lines.len());
        if cache.pool.sets.is_empty() {
            return Ok(Some(Self { greets: true, opens: false, ..opening()? }));
        }
        if !cache.is_open {
            let budgets = Budgets { first_runs: (fit < first_runs).then_some(fit), runs_per_score: None };
            return Ok(Some(Self {
                surveys: true,
                budgets,
                leaves: first_runs.saturating_sub(fit),
                ..opening()?
            }));
        }

        let earned = Self::earned(goal, cache, usual)?;
        let owed =
            (cache.owed + earned.rounds * round).min(first_runs + usize::from(usual.most_rounds) * round);
        let is_due = earned.rounds > 0 || owed <= fit;
        Ok(match owed {
            // Nobody is waiting to give the next score.
            _ if earned.is_aiming => Some(earned),
            0 => None,
            _ if fit >= round && !goal.is_blank() => {
                let rounds = owed.div_ceil(round).min(fit / round);
                Some(Self { rounds, is_due, leaves: owed.saturating_sub(rounds * round), ..earned })
            }
            _ => {
                let budgets = Budgets { first_runs: None, runs_per_score: Some(owed.min(fit)) };
                Some(Self { rounds: 1, budgets, is_due, leaves: owed.saturating_sub(fit), ..earned })
            }
        })
    }

    /// It heeds no answer, so that each has yet to earn its round.
    fn opening(goal: &Goal, lines: usize) -> Result<Self> {
        let heeds = Heeded { lines, brief: Brief::default() };
        let seed = Brief::of(&goal.as_of(goal.book.opening()))?.digest;
        Ok(Self { heeds, seed, opens: true, is_due: true, ..Self::default() })
    }

    /// What a goal has earned since the last stage.
    fn earned(goal: &Goal, cache: &Cache, usual: &Plan) -> Result<Self> {
        let (brief, last) = (Brief::of(goal)?, &cache.heeded.brief);
        let is_aiming = brief.aims != last.aims && !brief.aims.is_empty();
        let rounds = match () {
            () if goal.is_blank() || brief == *last => 0,
            () if is_aiming => usual.aiming_rounds.max(1).into(),
            // A score that is replaced or withdrawn, or a lock, does not raise the count, and still earns a round.
            () => brief.viewings.saturating_sub(last.viewings).clamp(1, usual.most_rounds.into()),
        };
        let (seed, heeds) = (brief.digest, Heeded { lines: goal.book.lines.len(), brief });
        Ok(Self { heeds, seed, rounds, is_aiming, is_due: true, ..Self::default() })
    }
}
