//! The requests that begin, end and score runs, and save what the scores have taught.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Call, read};
use crate::runtime::record::{Frames, Metrics, Run};
use crate::tuning::{Goal, Remark, Tuner};
use crate::{Error, Host, Result, Values};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Begin {
    mind: String,
    agent: Option<u64>,
    /// Unless there are `values`, tuning chooses them for this goal.
    goal: Option<String>,
    values: Option<Values>,
    store: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct End {
    #[serde(default)]
    metrics: Metrics,
}

#[derive(Deserialize)]
pub struct Rate {
    run: String,
    goal: Option<String>,
    /// A [`Remark`], which refuses the keys that it does not know.
    #[serde(flatten)]
    remark: serde_json::Map<String, Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    mind: String,
    goal: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavePreset {
    mind: String,
    goal: Option<String>,
    name: String,
    #[serde(default)]
    force: bool,
}

pub fn begin(call: &mut Call<'_>, host: &mut Host) -> Result<Json> {
    let begin: Begin = call.argument()?;
    let goal = begin.goal.as_ref().map(|name| Goal::open(host.project(), &begin.mind, name)).transpose()?;
    let values = match (&goal, &begin.values) {
        (Some(_), _) if begin.store == Some(false) => {
            return Err(Error::refused("a run for a `goal` has to be stored"));
        }
        (Some(goal), None) => goal.begin_run(host, begin.agent)?,
        (_, Some(values)) => host.begin_trial(&begin.mind, begin.agent, values).map(|()| values.clone())?,
        (None, None) => host.begin_run(&begin.mind, begin.agent).map(|()| Values::new())?,
    };
    if !call.protocol.recording.is_whole && begin.store != Some(false) {
        host.record(Frames::Latest(call.protocol.recording.limit));
    }
    call.protocol.begun = Some(begin);
    Ok(json!({ "ok": true, "values": values, "presets": goal.as_ref().map_or(&[][..], Goal::presets) }))
}

pub fn end(call: &mut Call<'_>, host: &mut Host) -> Result<Json> {
    let End { metrics } = call.argument()?;
    let begun = call.protocol.begun.as_ref().ok_or_else(|| Error::refused("no run has been begun"))?;
    let (id, run) = match &begun.goal {
        Some(name) => {
            let (id, run) = Goal::open(host.project(), &begun.mind, name)?.end_run(host, metrics)?;
            (Some(id), run)
        }
        None => {
            let run = host.run_so_far(metrics)?;
            let id = (begun.store != Some(false)).then(|| run.save(host.project())).transpose()?;
            host.close_run_as(&run, id.as_deref());
            (id, run)
        }
    };
    if !call.protocol.recording.is_whole {
        host.stop_recording();
    }
    call.protocol.begun = None;
    Ok(json!({ "ok": true, "run": id, "metrics": run.measures() }))
}

pub fn rate(call: &mut Call<'_>, host: &Host) -> Result<Json> {
    let Rate { run: id, goal, remark } = call.argument()?;
    let id = Run::id_of(host.project(), &id)?;
    let (run, remark): (_, Remark) = (Run::load(host.project(), &id)?, read(Json::from(remark))?);
    let (mind, name) = Goal::subject_of(&id, &run, goal.as_deref())?;
    let mut goal = Goal::open(host.project(), mind, name)?;
    goal.remark(&id, &run, &remark)?;
    Ok(json!({ "ok": true, "scores": goal.scored_runs() }))
}

/// From the live runs alone: a game that tuning has launched must not launch more.
pub fn recommend(call: &mut Call<'_>, host: &Host) -> Result<Json> {
    let Subject { mind, goal } = &call.argument()?;
    let goal = Goal::open(host.project(), mind, goal.as_deref().unwrap_or(Goal::DEFAULT))?;
    Ok(json!(Tuner::new(&goal).recommend()?))
}

pub fn save_preset(call: &mut Call<'_>, host: &Host) -> Result<Json> {
    let SavePreset { mind, goal, name, force } = &call.argument()?;
    let mut goal = Goal::open(host.project(), mind, goal.as_deref().unwrap_or(Goal::DEFAULT))?;
    let best = Tuner::new(&goal).recommend()?;
    let file = goal.save_preset(name, &best.values, *force)?;
    Ok(json!({ "file": file, "values": best.values, "caveat": best.caveat }))
}
