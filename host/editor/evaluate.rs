//! The Evaluate tab's calls: judging runs, steering a goal, and what comes of that.

mod overview;
mod runs;
mod searches;

use std::collections::BTreeMap;
use std::ops::Range;

use runs::Said;
pub use runs::{Verdict, settle};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::calls::parse;
use super::desk::{Desk, not_launched};
use crate::base::lock;
use crate::games::Setup;
use crate::tuning::{Aim, Command, Goal, Part, Playable};
use crate::{Edit, Preset, Result, Value, Values};

/// The same for every comparison, so that two can be set side by side. The search draws seeds of its own.
const COMPARED_SEEDS: Range<u64> = 1000..1060;
/// Enough to tell whether a target is missed.
const AIMED_SEEDS: Range<u64> = 1000..1020;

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
    Judge { run: u64, said: Said },
    JudgePart { part: Part, stars: f64 },
    Amend { key: String, stars: Option<f64>, note: Option<String> },
    Withdraw { key: String },
    Reinstate { key: String },
    Lock { path: String, value: Option<f64> },
    Unlock { path: String },
    Aim { aims: BTreeMap<String, Aim> },
    Best { searches: Option<bool> },
    Missed { values: Values },
    Next {},
    Compare {},
    Apply { values: Values },
    Load { agent: u64, presets: Vec<String> },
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
        Call::Overview {} => {
            let is_unsettled = desk.launches && lock(&desk.takes).has_waiting();
            let mut overview = overview::overview(desk, &open()?)?;
            overview["is_unsettled"] = is_unsettled.into();
            Ok(overview)
        }
        Call::Start { presets } => {
            let mut goal = open()?;
            let setup =
                fresh_start(desk, &goal).map_or_else(|| goal.setup().clone(), |it| played(&goal, &it));
            goal.start_from(&presets, setup).map(done)
        }
        Call::Judge { run, said } => {
            runs::judge(desk, open()?, run, said)?;
            if has_waiting(desk) {
                desk.hurry();
            }
            Ok(json!({}))
        }
        Call::JudgePart { part, stars } => runs::judge_part(desk, open()?, part, stars).map(done),
        Call::Amend { key, stars, note } => open()?.amend(&key, stars, note.as_deref()).map(done),
        Call::Withdraw { key } => open()?.withdraw(&key).map(done),
        Call::Reinstate { key } => open()?.reinstate(&key).map(done),
        Call::Lock { path, value } => begun(desk, open()?)?.lock(&[(path, value)]).map(done),
        Call::Unlock { path } => open()?.unlock(&[path]).map(done),
        Call::Aim { aims } => begun(desk, open()?)?.aim(aims).map(done),
        Call::Best { searches: goes_on } => {
            searches.ask(open()?, goes_on != Some(false), |tuner| Ok(json!(tuner.recommend()?)))
        }
        Call::Missed { values } => searches.run(open, |goal, tuner| {
            let mut measured = tuner.compare(&values, AIMED_SEEDS)?;
            measured.retain(|metric, it| goal.aims().get(metric).is_some_and(|aim| it.misses(aim)));
            Ok(json!(measured))
        }),
        Call::Next {} => {
            let (mut goal, playing) = (begun(desk, open()?)?, playing(desk, mind)?);
            let (presets, setup) = (goal.presets().to_vec(), played(&goal, &playing));
            goal.start_from(&presets, setup)?;
            finish_if_judged(desk);
            let trial = searches.ask(open()?, true, |tuner| tuner.next_trial())?;
            desk.restart(Setup { presets, values: trial.values, seed: trial.seed, ..playing })?;
            desk.control(Some(false), None);
            Ok(json!({}))
        }
        Call::Compare {} => searches.run(open, |_, tuner| {
            let values = tuner.recommend()?.values;
            let metrics = tuner.compare(&values, COMPARED_SEEDS)?;
            Ok(json!({ "seeds": COMPARED_SEEDS.count(), "values": values, "metrics": metrics }))
        }),
        Call::Apply { values } => {
            let edit = Edit::Tune { mind: mind.clone(), values };
            desk.with_host(move |host| host.edit(&edit))?.map(done)
        }
        Call::Load { agent, presets } => {
            // Weights that have been applied would hide the preset's.
            let edits =
                [Edit::Presets { agent, presets }, Edit::Tune { mind: mind.clone(), values: Values::new() }];
            desk.with_host(move |host| edits.iter().try_for_each(|edit| host.edit(edit)))?.map(done)
        }
        Call::Save { name, overwrite } => {
            Preset::check_name(&name)?;
            searches.run(open, |_, tuner| {
                let values = tuner.recommend()?.values;
                Ok(json!({ "file": open()?.save_preset(&name, &values, overwrite)?, "count": values.len() }))
            })
        }
        Call::Diff { from, to } => Ok(json!(desk.project().diff_presets(mind, &from, &to)?)),
        Call::Bake { name } => Ok(json!(desk.project().bake_preset(mind, &name)?)),
    }
}

fn has_waiting(desk: &Desk) -> bool {
    lock(&desk.takes).latest().is_some_and(|take| take.to_s.is_none() && !take.waiting.is_empty())
}

/// A run that has been judged is played to its end before the next begins, for its metrics.
fn finish_if_judged(desk: &Desk) {
    let _suspended = desk.breakpoints.suspend();
    if has_waiting(desk) {
        desk.hurry();
    }
    while lock(&desk.pace).hurries {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let _ = desk.with_host(|_| ());
}

/// How a mind's game is launched: as it is in the live view, if it is there.
fn playing(desk: &Desk, mind: &str) -> Result<Setup> {
    let setup = desk.setup().ok_or_else(not_launched)?;
    Ok(if setup.game == mind { setup } else { Setup::new(mind) })
}

/// What a goal notes of the game that it is tuned on.
fn played(goal: &Goal, playing: &Setup) -> Value {
    Command::of(goal).map_or_else(|| playing.setup(), |command| command.setup())
}

/// The run that a goal which has not begun would start from: the one that the designer is watching.
fn fresh_start(desk: &Desk, goal: &Goal) -> Option<Setup> {
    desk.setup().filter(|setup| setup.game == goal.mind() && goal.setup().is_nil())
}

fn begun(desk: &Desk, mut goal: Goal) -> Result<Goal> {
    if let Some(playing) = fresh_start(desk, &goal) {
        goal.start_from(&playing.presets, played(&goal, &playing))?;
    }
    Ok(goal)
}
