//! Judges the runs that the page shows.
//!
//! A game tells its metrics only when a run ends. So a score of one that goes on counts at once as a stretch, of all that
//! there has been of it, and becomes a score of the whole when it ends.

use serde::{Deserialize, Serialize};

use super::begun;
use crate::base::lock;
use crate::editor::desk::Desk;
use crate::editor::past;
use crate::editor::takes::Take;
use crate::runtime::record::{Metrics, Recorder, Run};
use crate::tuning::{Goal, Judgement, Part, Remark};
use crate::{Error, Result};

/// Something that is said of the whole of a run.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Said {
    Score { stars: f64, note: Option<String> },
    Wish { metric: String, is_for_more: bool },
    Prefer { other: String, is_better: bool, tie: bool },
}

#[derive(Clone, Serialize)]
pub struct Verdict {
    mind: String,
    goal: String,
    said: Said,
    /// The key of the stretch that stands in for it.
    interim: Option<String>,
}

impl Verdict {
    fn takes_the_place_of(&self, other: &Self) -> bool {
        (&self.mind, &self.goal) == (&other.mind, &other.goal)
            && match (&self.said, &other.said) {
                (Said::Wish { metric: a, .. }, Said::Wish { metric: b, .. }) => a == b,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            }
    }
}

fn gone() -> Error {
    Error::refused("that run is too long ago; `hotwit rate` scores any that is stored")
}

pub fn judge(desk: &Desk, goal: Goal, number: u64, said: Said) -> Result<()> {
    let mut goal = begun(desk, goal)?;
    let mut verdict = Verdict { mind: goal.mind().into(), goal: goal.name().into(), said, interim: None };
    let take = lock(&desk.takes).get(number).cloned().ok_or_else(gone)?;
    if take.ended.is_none() {
        match &verdict.said {
            Said::Score { stars, note } => {
                let to_s = take.to_s.unwrap_or_else(|| lock(&desk.history).latest.time);
                let part = Part::Stretch { from_s: take.from_s, to_s, agent: None };
                let interim = score_part(desk, &mut goal, &take, part, *stars, note.clone(), true);
                // There may have been no Plan to score yet.
                verdict.interim =
                    if take.mind.is_some() && take.to_s.is_none() { interim.ok() } else { Some(interim?) };
                goal.check_it_can_judge(*stars)?;
            }
            _ if take.mind.is_none() || take.to_s.is_some() => {
                return Err(Error::refused(
                    "that needs a run's metrics, which the game gives with `end_run`",
                ));
            }
            _ => {}
        }
    }
    let mut takes = lock(&desk.takes);
    let take = takes.get(number).ok_or_else(gone)?;
    if take.ended.is_some() {
        let take = take.clone();
        drop(takes);
        return pass(desk, &mut goal, &take, &verdict);
    }
    take.waiting.retain(|other| !verdict.takes_the_place_of(other));
    take.waiting.push(verdict);
    Ok(())
}

/// Passes the verdicts that were waiting for a take to end.
pub fn settle(desk: &Desk, take: &Take) -> Result<()> {
    if take.ended.is_none() && take.waiting.iter().any(|verdict| verdict.interim.is_none()) {
        return Err(Error::refused("a run was left before its end, so not all that was said of it counts"));
    }
    for verdict in take.waiting.iter().filter(|_| take.ended.is_some()) {
        pass(desk, &mut Goal::open(&desk.project(), &verdict.mind, &verdict.goal)?, take, verdict)?;
    }
    Ok(())
}

fn pass(desk: &Desk, goal: &mut Goal, take: &Take, verdict: &Verdict) -> Result<()> {
    // The designer may have changed the stretch that stood in for it, or taken that back.
    let interim =
        verdict.interim.as_deref().map(|key| (key, goal.stars(key), goal.note(key).map(String::from)));
    if matches!(interim, Some((_, None, _))) {
        return Ok(());
    }
    let (id, run) = stored(desk, goal, take)?;
    let mut remark = Remark::default();
    match verdict.said.clone() {
        Said::Score { stars, note } => {
            (remark.score, remark.note) =
                interim.clone().map_or((Some(stars), note), |(_, stars, note)| (stars, note));
        }
        Said::Wish { metric, is_for_more: true } => remark.more.push(metric),
        Said::Wish { metric, is_for_more: false } => remark.less.push(metric),
        Said::Prefer { other, is_better, tie } => {
            let other_run = Run::load(&desk.project(), &other)?;
            let (this, other) = ((&*id, &run), (&*other, &other_run));
            return if is_better { goal.prefer(this, other, tie) } else { goal.prefer(other, this, tie) };
        }
    }
    goal.remark(&id, &run, &remark)?;
    interim.map_or(Ok(()), |(key, ..)| goal.withdraw(key))
}

pub fn judge_part(desk: &Desk, goal: Goal, part: Part, stars: f64) -> Result<()> {
    let (Part::Stretch { from_s: time_s, .. } | Part::Decision { at_s: time_s, .. }) = part;
    let take = lock(&desk.takes).at(time_s).cloned().ok_or_else(gone)?;
    let grows = matches!(part, Part::Decision { .. });
    score_part(desk, &mut begun(desk, goal)?, &take, part, stars, None, grows).map(drop)
}

/// Gives the score's key. A part that `grows` may have been scored when it was shorter, and that score then goes.
fn score_part(
    desk: &Desk,
    goal: &mut Goal,
    take: &Take,
    part: Part,
    stars: f64,
    note: Option<String>,
    grows: bool,
) -> Result<String> {
    let (id, run) = stored(desk, goal, take)?;
    goal.remark(&id, &run, &Remark { score: Some(stars), part: Some(part), note, ..Remark::default() })?;
    let key = goal.last_judgement().map(Judgement::key).unwrap_or_default();
    let (whose, span_s) = part.span_s(&run)?;
    let is_shorter = |it: &&Judgement| matches!(it, Judgement::Stretch { seen, agent, from_s, .. } if seen.run == id && (*agent, *from_s) == (whose, span_s.start));
    let shorter: Vec<_> = goal.judgements().filter(is_shorter).map(Judgement::key).collect();
    for other in shorter.into_iter().filter(|other| grows && *other != key) {
        goal.withdraw(&other)?;
    }
    Ok(key)
}

/// A take as a run of the goal's mind, stored as far as it has got.
fn stored(desk: &Desk, goal: &Goal, take: &Take) -> Result<(String, Run)> {
    let (project, mind) = (desk.project(), goal.mind());
    let is_its_own = take.mind.as_deref() == Some(mind);
    let note_id =
        |id: &String| lock(&desk.takes).get(take.number).map(|it| it.ids.insert(mind.into(), id.clone()));
    let mut run = match &take.ended {
        Some((run, Some(id))) if is_its_own => {
            note_id(id);
            return Ok((id.clone(), Run::clone(run)));
        }
        Some((run, _)) if is_its_own => Run::clone(run),
        Some((run, _)) => past::run_of(desk, take, mind, run.metrics.clone())?,
        None => {
            let under_way = (is_its_own && take.to_s.is_none())
                .then(|| desk.with_host(|host| host.run_so_far(Metrics::new())));
            under_way
                .and_then(|run| run.ok()?.ok())
                .map_or_else(|| past::run_of(desk, take, mind, Metrics::new()), Ok)?
        }
    };
    if let Some(taped) = desk.taped(Recorder::so_far).ok().filter(|_| take.is_on_tape) {
        (run.setup, run.recording) = (taped.setup, taped.recording);
    }
    run.goal = Some(goal.name().into());
    let known = lock(&desk.takes).get(take.number).and_then(|it| it.ids.get(mind).cloned());
    let id = match known {
        Some(id) if !take.is_on_tape => return Ok((id.clone(), Run::load(&project, &id)?)),
        Some(id) => run.save_over(&project, &id).map(|()| id)?,
        None => run.save(&project)?,
    };
    note_id(&id);
    Ok((id, run))
}
