//! The Evaluate tab's calls: judging runs, steering a goal, and what comes of that.

mod overview;
mod runs;
mod searches;

use std::collections::BTreeMap;
use std::ops::Range;

use runs::Which;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::calls::parse;
use super::desk::Desk;
use crate::games::Setup;
use crate::tuning::{Aim, Goal, Playable, Remark};
use crate::{Edit, Error, Preset, Result, Values};

/// The same for every comparison, so that two can be set side by side. The search draws seeds of its own.
const COMPARED_SEEDS: Range<u64> = 1000..1060;

#[derive(Default)]
pub(super) struct State {
    searches: searches::Searches,
}

/// What every call about a goal names.
#[derive(Deserialize)]
struct Subject {
    mind: String,
    goal: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Overview {},
    Start { presets: Vec<String> },
    Remark { of: Which, remark: Remark },
    Prefer { of: Which, other: String, is_better: bool, tie: bool },
    Amend { key: String, stars: Option<f64>, note: Option<String> },
    Withdraw { key: String },
    Lock { path: String, value: Option<f64> },
    Unlock { path: String },
    Aim { aims: BTreeMap<String, Aim> },
    Best {},
    Next {},
    Compare {},
    Apply { values: Values },
    Save { name: String, overwrite: bool },
    Diff { from: Vec<String>, to: Vec<String> },
    Bake { name: String },
}

pub(super) fn answer(desk: &Desk, call: &str, args: Json) -> Result<Json> {
    let (searches, call) = (&desk.evaluate.searches, call.trim_start_matches("evaluate."));
    match call {
        "progress" => return Ok(searches.progress()),
        "stop" => {
            searches.stop();
            return Ok(Json::Null);
        }
        _ => {}
    }
    let subject: Subject = parse(args.clone())?;
    let (mind, open) = (&subject.mind, || Goal::open(&desk.project(), &subject.mind, &subject.goal));
    let done = |()| json!({});
    match parse(json!({ call: args }))? {
        Call::Overview {} => overview::overview(desk, &open()?),
        Call::Start { presets } => {
            let mut goal = open()?;
            let setup =
                fresh_start(desk, &goal).map_or_else(|| goal.setup().clone(), |playing| playing.setup());
            goal.start_from(&presets, setup).map(done)
        }
        Call::Remark { of, remark } => runs::remark(desk, open()?, &of, &remark),
        Call::Prefer { of, other, is_better, tie } => {
            runs::prefer(desk, open()?, &of, &other, is_better, tie)
        }
        Call::Amend { key, stars, note } => open()?.amend(&key, stars, note.as_deref()).map(done),
        Call::Withdraw { key } => open()?.withdraw(&key).map(done),
        Call::Lock { path, value } => begun(desk, open()?)?.lock(&[(path, value)]).map(done),
        Call::Unlock { path } => open()?.unlock(&[path]).map(done),
        Call::Aim { aims } => begun(desk, open()?)?.aim(aims).map(done),
        Call::Best {} => searches.run(open, |_, tuner| Ok(json!(tuner.recommend()?))),
        Call::Next {} => {
            let (mut goal, playing) = (begun(desk, open()?)?, playing(desk, mind)?);
            let presets = goal.presets().to_vec();
            goal.start_from(&presets, playing.setup())?;
            searches.run(open, |goal, tuner| {
                let trial = tuner.next_trial()?;
                // The designer may have gone on to another game in the meantime.
                let (playing, presets) = (self::playing(desk, mind)?, goal.presets().to_vec());
                desk.restart(Setup { presets, values: trial.values, seed: trial.seed, ..playing })?;
                desk.control(Some(false), None);
                Ok(json!({}))
            })
        }
        Call::Compare {} => searches.run(open, |_, tuner| {
            let metrics = tuner.compare(&tuner.recommend()?.values, COMPARED_SEEDS)?;
            Ok(json!({ "seeds": COMPARED_SEEDS.count(), "metrics": metrics }))
        }),
        Call::Apply { values } => {
            let edit = Edit::Tune { mind: mind.clone(), values };
            desk.with_host(move |host| host.edit(&edit))?.map(done)
        }
        Call::Save { name, overwrite } => {
            Preset::check_name(&name)?;
            searches.run(open, |_, tuner| {
                Ok(json!({ "file": open()?.save_preset(&name, &tuner.recommend()?.values, overwrite)? }))
            })
        }
        Call::Diff { from, to } => Ok(json!(desk.project().diff_presets(mind, &from, &to)?)),
        Call::Bake { name } => Ok(json!(desk.project().bake_preset(mind, &name)?)),
    }
}

/// The match in the live view, if it is this mind's.
fn playing(desk: &Desk, mind: &str) -> Result<Setup> {
    let none = || Error::refused(format!("this needs the sample game of `{mind}` in the live view"));
    desk.setup().filter(|setup| setup.game == mind).ok_or_else(none)
}

/// The sample match that a goal which has not begun would start from: the one that the designer is watching.
fn fresh_start(desk: &Desk, goal: &Goal) -> Option<Setup> {
    playing(desk, goal.mind()).ok().filter(|_| goal.setup().is_nil())
}

fn begun(desk: &Desk, mut goal: Goal) -> Result<Goal> {
    if let Some(playing) = fresh_start(desk, &goal) {
        goal.start_from(&playing.presets, playing.setup())?;
    }
    Ok(goal)
}
