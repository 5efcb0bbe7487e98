//! What a designer can say of runs. All of one remark is checked before any of it is written.

use std::ops::Range;

use serde::Deserialize;

use super::entry::{Order, check_stars};
use super::{Goal, Judgement, Seen, Way};
use crate::runtime::record::{Course, Run};
use crate::tuning::model::{is_activity, measure};
use crate::tuning::search::Space;
use crate::{Error, Result};

const LONGEST_NOTE: usize = 2000;

/// What is said of one run. In JSON it is like `{"score": 4, "more": ["meals"]}`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Remark {
    /// From 1 to 5, in place of any that the same part had.
    pub score: Option<f64>,
    /// The part of the run that the score is for, if not all of it.
    pub part: Option<Part>,
    /// Words to keep with the score. Without them, the note that it had stays.
    pub note: Option<String>,
    /// The metrics that the run should have had more of.
    pub more: Vec<String>,
    /// And less of.
    pub less: Vec<String>,
}

/// Part of a run, in game time.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected `at_s`, or `from_s` and `to_s`, and perhaps `agent`"
)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Part {
    /// With no agent named, it is about all that the run is about.
    Stretch { from_s: f64, to_s: f64, agent: Option<u64> },
    /// The Plan that was held at this time. With no agent named, it is the first one's.
    Decision { at_s: f64, agent: Option<u64> },
}

impl Part {
    /// Whose it is, and when.
    pub fn span_s(self, run: &Run) -> Result<(Option<u64>, Range<f64>)> {
        match self {
            Self::Stretch { from_s, to_s, agent }
                if from_s.is_finite() && to_s.is_finite() && from_s < to_s =>
            {
                Ok((agent, from_s..to_s))
            }
            Self::Stretch { from_s, to_s, .. } => Err(Error::refused(format!(
                "the stretch is from {from_s} s to {to_s} s; it must end after it starts"
            ))),
            Self::Decision { at_s, agent } => {
                run.course.decision(at_s, agent).map(|(agent, span_s)| (Some(agent), span_s))
            }
        }
    }
}

impl Goal {
    /// The mind and the goal that an answer about a run is for: the goal that is named, or else the run's own.
    pub fn subject_of<'a>(run_id: &str, run: &'a Run, named: Option<&'a str>) -> Result<(&'a str, &'a str)> {
        let none = || Error::refused(format!("run {run_id} names no mind for a score to tune"));
        Ok((run.mind.as_deref().ok_or_else(none)?, named.or(run.goal.as_deref()).unwrap_or(Self::DEFAULT)))
    }

    /// Scores a whole run from 1 to 5, in place of any score that it had. Its note stays.
    pub fn rate(&mut self, run_id: &str, run: &Run, stars: f64) -> Result<()> {
        self.remark(run_id, run, &Remark { score: Some(stars), ..Remark::default() })
    }

    /// Scores a run or a part of it, and wishes for more or less of some metrics than it had.
    pub fn remark(&mut self, run_id: &str, run: &Run, remark: &Remark) -> Result<()> {
        let seen = self.see(run_id, run)?;
        remark.note.as_deref().map_or(Ok(()), check_note)?;
        let mut said = self.wishes(Some(&seen), &remark.more, &remark.less)?;
        match remark.score {
            Some(stars) => said.insert(0, self.scored(seen, run, stars, remark)?),
            None if said.is_empty() || remark.part.is_some() || remark.note.is_some() => {
                return Err(Error::refused(
                    "a score from 1 to 5 is missing; only a wish needs none, and it takes no note",
                ));
            }
            None => {}
        }
        self.judge(&said)
    }

    /// Wishes for more or less of some metrics than the starting point gives.
    pub fn wish(&mut self, more: &[String], less: &[String]) -> Result<()> {
        let said = self.wishes(None, more, less)?;
        self.judge(&said)
    }

    /// Says that the first run is better than the second or, in a tie, as good.
    pub fn prefer(&mut self, better: (&str, &Run), worse: (&str, &Run), tie: bool) -> Result<()> {
        if better.0 == worse.0 {
            return Err(Error::refused(format!("both are run {}; name two different runs", better.0)));
        }
        let (better, worse) = (self.see(better.0, better.1)?, self.see(worse.0, worse.1)?);
        self.judge(&[Judgement::Preference { better, worse, tie }])
    }

    /// Changes the stars or the note of the score with this [`Judgement::key`]. An empty note is no note.
    pub fn amend(&mut self, key: &str, new_stars: Option<f64>, new_note: Option<&str>) -> Result<()> {
        new_stars.map_or(Ok(()), check_stars)?;
        new_note.map_or(Ok(()), check_note)?;
        let mut new = self.judgement(key)?.clone();
        if let Judgement::Score { stars, note, .. } | Judgement::Stretch { stars, note, .. } = &mut new {
            (*stars, *note) = (new_stars.unwrap_or(*stars), new_note.map_or(&**note, str::trim).into());
        }
        if new == *self.judgement(key)? { Ok(()) } else { self.add(&[new]) }
    }

    /// Takes back the judgement with this [`Judgement::key`]. Its line stays in the file, but no longer counts.
    pub fn withdraw(&mut self, key: &str) -> Result<()> {
        self.judgement(key)?;
        self.add(&[Order::Withdrawal { run: key.into() }])
    }

    /// Takes back the last thing that was said under a key. Gives what that had replaced, which counts again.
    pub fn undo(&mut self, key: &str) -> Result<Option<Judgement>> {
        let earlier = self.book.replaced.get(key).cloned().unwrap_or_default();
        self.withdraw(key)?;
        self.add(&earlier).map(|()| earlier.last().cloned())
    }

    /// Makes a judgement that has been withdrawn count again.
    pub fn reinstate(&mut self, key: &str) -> Result<()> {
        let none = || Error::refused(format!("nothing about {key} has been withdrawn from `{}`", self.name));
        let judgement = self.book.withdrawn.get(key).ok_or_else(none)?.clone();
        self.add(&[judgement])
    }

    /// Takes back all that has been said of a run.
    pub fn withdraw_run(&mut self, run_id: &str) -> Result<()> {
        let about = self.judgements().filter(|judgement| judgement.runs().contains(&run_id));
        let orders: Vec<_> = about.map(|judgement| Order::Withdrawal { run: judgement.key() }).collect();
        if orders.is_empty() { self.withdraw(run_id) } else { self.add(&orders) }
    }

    /// How many whole runs have a score.
    pub fn scored_runs(&self) -> usize {
        self.judgements().filter(|judgement| matches!(judgement, Judgement::Score { .. })).count()
    }

    /// How many runs anything has been said of.
    pub(in crate::tuning) fn viewings(&self) -> usize {
        self.judgements().flat_map(Judgement::runs).collect::<std::collections::BTreeSet<_>>().len()
    }

    /// The stars of the score with this [`Judgement::key`].
    pub fn stars(&self, key: &str) -> Option<f64> {
        self.book.judgements.get(key)?.stars()
    }

    /// Its note.
    pub fn note(&self, key: &str) -> Option<&str> {
        match self.book.judgements.get(key)? {
            Judgement::Score { note, .. } | Judgement::Stretch { note, .. } if !note.is_empty() => Some(note),
            _ => None,
        }
    }

    /// Refuses a name that is not one of the game's metrics or the host's.
    pub(in crate::tuning) fn check_metric(&self, name: &str) -> Result<()> {
        let tree = &self.project.library.mind(&self.mind)?.tree;
        let named =
            |stage: &'static str, path| tree.entries_at(path).map(move |(name, _)| format!("{stage}:{name}"));
        // A kind of planner that does not list its plans names them after Acts, or else they have to have been seen.
        let plans = if tree.at("plan.plans").is_some() { "plan.plans" } else { "acts" };
        let seen = self.judgements().flat_map(Judgement::whole_runs).chain(self.live_runs());
        let seen = seen.flat_map(|seen| seen.metrics.keys()).filter(|name| is_activity(name)).cloned();
        let known = self.game().into_iter().flat_map(|game| game.metrics.keys().cloned());
        let known = known.chain([Course::EXPECTS_MET.into()]).chain(named("plan", plans));
        let known: indexmap::IndexSet<String> = known.chain(named("act", "acts")).chain(seen).collect();
        if known.contains(name) { Ok(()) } else { Err(Error::unknown("metric", name, known)) }
    }

    fn scored(&self, seen: Seen, run: &Run, stars: f64, remark: &Remark) -> Result<Judgement> {
        check_stars(stars)?;
        let part = remark.part.map(|part| part.span_s(run)).transpose()?;
        let with_note = |note: String| -> Result<_> {
            let Some((agent, span_s)) = part.clone() else {
                return Ok(Judgement::Score { seen: seen.clone(), stars, note });
            };
            let seen = Seen { metrics: run.course.stretch(span_s.clone(), agent)?, ..seen.clone() };
            Ok(Judgement::Stretch { seen, agent, from_s: span_s.start, to_s: span_s.end, stars, note })
        };
        let old_note = self.note(&with_note(String::new())?.key());
        with_note(remark.note.as_deref().or(old_note).unwrap_or_default().trim().into())
    }

    fn wishes(&self, seen: Option<&Seen>, more: &[String], less: &[String]) -> Result<Vec<Judgement>> {
        if let Some(both) = more.iter().find(|name| less.contains(name)) {
            return Err(Error::refused(format!("`{both}` is asked to be both more and less")));
        }
        let ways = more.iter().map(|it| (it, Way::More)).chain(less.iter().map(|it| (it, Way::Less)));
        let wish = |(metric, way): (&String, Way)| {
            if !seen.is_some_and(|seen| seen.metrics.contains_key(metric)) {
                self.check_metric(metric)?;
            }
            let lacks = |seen: &Seen| Error::refused(format!("run {} has no `{metric}`", seen.run));
            let than =
                seen.map(|seen| measure(&seen.metrics, metric).ok_or_else(|| lacks(seen))).transpose()?;
            Ok(Judgement::Wish { metric: metric.clone(), way, run: seen.map(|seen| seen.run.clone()), than })
        };
        ways.map(wish).collect()
    }

    pub(super) fn see(&self, run_id: &str, run: &Run) -> Result<Seen> {
        if run.mind.as_ref() != Some(&self.mind) {
            return Err(Error::refused(format!("run {run_id} is not a run of the mind `{}`", self.mind)));
        }
        if !run.metrics.values().chain(run.weights.values()).all(|number| number.is_finite()) {
            return Err(Error::refused("a run's metrics and weights must be finite"));
        }
        Ok(Seen::of(run_id, run))
    }

    /// Refuses a score that could not be given to any run.
    #[cfg(feature = "editor")]
    pub(crate) fn check_it_can_judge(&self, stars: f64) -> Result<()> {
        check_stars(stars).and(self.space_to_judge_in()).map(drop)
    }

    fn judge(&mut self, said: &[Judgement]) -> Result<()> {
        self.note_hand_set(self.space_to_judge_in()?)?;
        self.add(said)
    }

    fn space_to_judge_in(&self) -> Result<Space> {
        let space = self.space()?;
        if space.metrics.is_empty() {
            let mind = &self.mind;
            return Err(Error::refused(format!(
                "the mind `{mind}` has no metrics to describe a run by; list some under `metrics` in methods/{mind}/evaluate.lua"
            )));
        }
        Ok(space)
    }

    fn judgement(&self, key: &str) -> Result<&Judgement> {
        let none = || Error::refused(format!("run {key} has no score for the goal `{}`", self.name));
        self.book.judgements.get(key).ok_or_else(none)
    }
}

fn check_note(note: &str) -> Result<()> {
    match note.chars().count() {
        ..=LONGEST_NOTE => Ok(()),
        length => {
            Err(Error::refused(format!("the note has {length} characters; expected up to {LONGEST_NOTE}")))
        }
    }
}
