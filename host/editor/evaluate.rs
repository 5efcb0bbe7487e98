//! The Evaluate tab's calls: scoring a sample game's matches, and what comes of the scores.

mod overview;
mod searches;

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::calls::parse;
use super::desk::{Desk, lock};
use crate::games::Setup;
use crate::tuning::{Goal, Playable};
use crate::{Error, Preset, Result};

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
    Rate { epoch: u64, stars: f64, note: Option<String> },
    Amend { run: String, stars: Option<f64>, note: Option<String> },
    Withdraw { run: String },
    Best {},
    Next {},
    Compare {},
    Save { name: String, overwrite: bool },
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
    let open = || Goal::open(&desk.project(), &subject.mind, &subject.goal);
    match parse(json!({ call: args }))? {
        Call::Overview {} => overview::overview(desk, &subject.mind, &open()?),
        Call::Start { presets } => {
            let mut goal = open()?;
            let setup = Setup::of_goal(&goal).map_or_else(|| subject.playing(desk), Ok)?;
            goal.start_from(&presets, setup.setup()).map(Json::from)
        }
        Call::Rate { epoch, stars, note } => {
            rate(desk, &subject, &mut open()?, epoch, stars, note.as_deref())
        }
        Call::Amend { run, stars, note } => open()?.amend(&run, stars, note.as_deref()).map(Json::from),
        Call::Withdraw { run } => open()?.withdraw(&run).map(|()| json!({ "run": run })),
        Call::Best {} => searches.run(open, |_, tuner| {
            let best = tuner.recommend_by_matches()?;
            Ok(json!({ "values": best.values, "changes": best.changes, "caveat": best.caveat }))
        }),
        Call::Next {} => {
            let (mut goal, playing) = (open()?, subject.playing(desk)?);
            goal.start_from(&starting_presets(&goal, &playing), playing.setup())?;
            searches.run(open, |_, tuner| {
                let setup = tuner.next_match()?;
                // The designer may have gone on to another game in the meantime.
                subject.playing(desk)?;
                desk.restart(setup)?;
                desk.control(Some(false), None);
                Ok(json!({}))
            })
        }
        Call::Compare {} => searches.run(open, |goal, tuner| {
            let values = tuner.recommend_by_matches()?.values;
            let setup = Setup::of_goal(goal).map_or_else(|| subject.playing(desk), Ok)?;
            let metrics = tuner.playing(&setup).compare(&values, COMPARED_SEEDS)?;
            Ok(json!({ "seeds": COMPARED_SEEDS.count(), "metrics": metrics }))
        }),
        Call::Save { name, overwrite } => {
            Preset::check_name(&name)?;
            searches.run(open, |goal, tuner| {
                Ok(json!({ "file": goal.save_preset(&name, &tuner.recommend_by_matches()?.values, overwrite)? }))
            })
        }
    }
}

impl Subject {
    /// The match in the live view, if it is this mind's.
    fn playing(&self, desk: &Desk) -> Result<Setup> {
        let none =
            || Error::refused(format!("scoring `{}` needs its sample game in the live view", self.mind));
        desk.setup().filter(|setup| setup.game == self.mind).ok_or_else(none)
    }
}

/// A goal that has not begun starts from what the designer is watching.
fn starting_presets(goal: &Goal, playing: &Setup) -> Vec<String> {
    if goal.setup().is_nil() { &playing.presets } else { goal.presets() }.to_vec()
}

/// Stores and scores the match that the page has seen, which `epoch` names.
fn rate(
    desk: &Desk,
    subject: &Subject,
    goal: &mut Goal,
    epoch: u64,
    stars: f64,
    note: Option<&str>,
) -> Result<Json> {
    note.map_or(Ok(()), Goal::check_note)?;
    let playing = subject.playing(desk)?;
    let was_over = lock(&desk.history).status.over;
    let mut run = desk.run()?;
    if lock(&desk.history).epoch != epoch {
        return Err(Error::refused("another match has started, so nothing was scored"));
    }
    if !was_over {
        return Err(Error::refused("the match is not over, and only a whole match can be scored"));
    }
    run.goal = Some(subject.goal.clone());
    let id = run.save(&desk.project())?;
    if goal.setup().is_nil() {
        goal.start_from(&playing.presets, playing.setup())?;
    }
    goal.rate(&id, &run, stars)?;
    goal.amend(&id, None, note)?;
    Ok(json!({ "run": id }))
}
