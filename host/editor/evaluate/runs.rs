//! Judges the run that the page shows.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{begun, playing};
use crate::base::lock;
use crate::editor::desk::Desk;
use crate::runtime::record::Run;
use crate::tuning::{Goal, Remark};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Which {
    /// The sample match that was in the live view during this epoch.
    Epoch(u64),
    /// A stored run.
    Run(String),
}

pub fn remark(desk: &Desk, goal: Goal, of: &Which, remark: &Remark) -> Result<Json> {
    let (id, run) = stored(desk, &goal, of, remark.part.is_none())?;
    begun(desk, goal)?.remark(&id, &run, remark).map(|()| json!({ "run": id }))
}

pub fn prefer(desk: &Desk, goal: Goal, of: &Which, other: &str, is_better: bool, tie: bool) -> Result<Json> {
    let ((id, run), other_run) = (stored(desk, &goal, of, true)?, Run::load(&desk.project(), other)?);
    let (this, other) = ((&*id, &run), (other, &other_run));
    let (better, worse) = if is_better { (this, other) } else { (other, this) };
    begun(desk, goal)?.prefer(better, worse, tie).map(|()| json!({ "run": id }))
}

/// A match is stored as far as it has got, which will do for a part of it.
fn stored(desk: &Desk, goal: &Goal, of: &Which, needs_all: bool) -> Result<(String, Run)> {
    let epoch = match of {
        Which::Run(id) => return Ok((id.clone(), Run::load(&desk.project(), id)?)),
        Which::Epoch(epoch) => *epoch,
    };
    playing(desk, goal.mind())?;
    let was_over = lock(&desk.history).status.over;
    let mut run = desk.run()?;
    if lock(&desk.history).epoch != epoch {
        return Err(Error::refused("another match has started, so nothing was scored"));
    }
    if needs_all && !was_over {
        return Err(Error::refused("the match is not over, and this is about the whole of it"));
    }
    run.goal = Some(goal.name().into());
    Ok((run.save(&desk.project())?, run))
}
