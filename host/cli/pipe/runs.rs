//! The pipe's lines that begin, end and score runs.

use anyhow::{Context, Result, bail};
use hotwit::record::{Frames, Metrics};
use hotwit::tuning::{Goal, Remark, Tuner};
use hotwit::{Host, Values};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::rate::{load, subject_of};

#[derive(Deserialize)]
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

pub struct Runs {
    /// Whether the whole session is being recorded, so that no run may start a recording of its own.
    pub is_recording: bool,
    /// The cap on a recording.
    pub limit: usize,
    pub begun: Option<Begin>,
}

impl Runs {
    pub fn begin(&mut self, host: &mut Host, begin: Begin) -> Result<Json> {
        let goal =
            begin.goal.as_ref().map(|name| Goal::open(host.project(), &begin.mind, name)).transpose()?;
        let values = match (&goal, &begin.values) {
            (Some(_), _) if begin.store == Some(false) => bail!("a run for a `goal` has to be stored"),
            (Some(goal), None) => goal.begin_run(host, begin.agent)?,
            (_, Some(values)) => {
                host.begin_trial(&begin.mind, begin.agent, values).map(|()| values.clone())?
            }
            (None, None) => host.begin_run(&begin.mind, begin.agent).map(|()| Values::new())?,
        };
        if !self.is_recording && begin.store != Some(false) {
            host.record(Frames::Latest(self.limit));
        }
        self.begun = Some(begin);
        Ok(json!({ "ok": true, "values": values, "presets": goal.as_ref().map_or(&[][..], Goal::presets) }))
    }

    pub fn end(&mut self, host: &mut Host, End { metrics }: End) -> Result<Json> {
        let begun = self.begun.as_ref().context("no run has been begun")?;
        let (id, run) = match &begun.goal {
            Some(name) => {
                let (id, run) = Goal::open(host.project(), &begun.mind, name)?.end_run(host, metrics)?;
                (Some(id), run)
            }
            None => {
                let run = host.run_so_far(metrics)?;
                let id = (begun.store != Some(false)).then(|| run.save(host.project())).transpose()?;
                host.close_run();
                (id, run)
            }
        };
        if !self.is_recording {
            host.stop_recording();
        }
        self.begun = None;
        Ok(json!({ "ok": true, "run": id, "metrics": run.measures() }))
    }
}

pub fn rate(host: &Host, Rate { run: id, goal, remark }: Rate) -> Result<Json> {
    let (id, run) = load(host.project(), &id)?;
    let remark: Remark = serde_path_to_error::deserialize(Json::from(remark))?;
    let (mind, name) = subject_of(&id, &run, goal.as_ref())?;
    let mut goal = Goal::open(host.project(), mind, name)?;
    goal.remark(&id, &run, &remark)?;
    Ok(json!({ "ok": true, "scores": goal.scored_runs() }))
}

/// From the live runs alone: a game that tuning has launched must not launch more.
pub fn recommend(host: &Host, Subject { mind, goal }: &Subject) -> Result<Json> {
    let goal = Goal::open(host.project(), mind, goal.as_deref().unwrap_or(Goal::DEFAULT))?;
    Ok(json!(Tuner::new(&goal).recommend()?))
}
