//! What the page can do with the past. Each replays the tape, off the game's thread.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::history::Entry;
use super::takes::Take;
use crate::base::{is_due, lock};
use crate::replay::{Playback, Replay};
use crate::runtime::record::{Metrics, Recorder, Run};
use crate::scenario::Pin;
use crate::{Error, Result, Values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinning {
    name: Option<String>,
    pin: Pin,
    /// Only says what would be kept.
    #[serde(default)]
    is_a_trial: bool,
}

/// Plays as far as a time, with a run of a mind begun where a take begins.
fn play(playback: &mut Playback<'_>, take: &Take, mind: Option<&str>, until_s: f64) -> Result<()> {
    let play_until = |playback: &mut Playback<'_>, time_s: f64| -> Result<()> {
        while !is_due(time_s, playback.host().time()) && playback.step()? {}
        Ok(())
    };
    play_until(playback, take.from_s)?;
    if let Some(mind) = mind {
        playback.host().begin_run(mind, take.agent.filter(|_| take.mind.as_deref() == Some(mind)))?;
    }
    play_until(playback, until_s)?;
    playback.replay.first_difference().map_or(Ok(()), |difference| {
        Err(Error::refused(format!(
            "the agents do not decide the same again at {} s; `--self-check` finds a script that hides state",
            difference.t
        )))
    })
}

/// A take as a run of any mind, whichever the game has said that it is about.
pub fn run_of(desk: &Desk, take: &Take, mind: &str, metrics: Metrics) -> Result<Run> {
    if !take.is_on_tape {
        return Err(Error::refused("that run is no longer on the timeline"));
    }
    let taped = desk.taped(Recorder::so_far)?;
    let mut playback = Playback::new(&taped, &desk.project(), None)?;
    play(&mut playback, take, Some(mind), take.to_s.unwrap_or(f64::INFINITY))?;
    playback.host().stop_recording();
    playback.host().run_so_far(metrics)
}

pub fn play_from(desk: &Desk, at_s: f64) -> Result<()> {
    let _suspended = desk.breakpoints.suspend();
    let (again, frames) = desk.with_game(|_, playing| Ok((playing.game.again()?, playing.game.frames())))?;
    let (run, epoch) = (desk.taped(Recorder::so_far)?, lock(&desk.history).epoch);
    let take = lock(&desk.takes).at(at_s).cloned().unwrap_or_default();
    let mut playback = Playback::new(&run, &desk.project(), None)?;
    if !is_due(playback.host().time(), at_s) {
        return Err(Error::refused("that moment is too long ago to play on from"));
    }
    playback.host().record(frames);
    play(&mut playback, &take, take.mind.as_deref(), at_s)?;
    let game = again(&mut playback)?;
    if lock(&desk.history).epoch != epoch {
        return Err(Error::refused("another run has started meanwhile"));
    }
    let past = playback.replay.into_host();
    desk.with_game(move |host, playing| host.take_over(past).map(|()| playing.go_back(game)))?;
    desk.control(Some(false), None);
    Ok(())
}

pub fn pin(desk: &Desk, Pinning { name, pin, is_a_trial }: Pinning) -> Result<Json> {
    let project = desk.project();
    let pinned = desk.taped(Recorder::so_far)?.pin(&project, &pin)?;
    Ok(json!(if is_a_trial { pinned } else { pinned.save(&project, name.as_deref())? }))
}

/// The first decision that would have been otherwise, had the Methods been as they are now from the start.
pub fn what_if(desk: &Desk) -> Result<Json> {
    let (run, project, overrides) = (desk.taped(Recorder::so_far)?, desk.project(), desk.all_overrides());
    let as_now = |recording| Replay::as_now(recording, &project, &overrides);
    let fork = run.fork(&project, || Playback::of(&run, &project, Values::new(), as_now))?;
    let marks = fork.iter().map(|fork| Entry::host(fork.t, "fork", "text", "what if: it differs from here"));
    lock(&desk.history).log(marks);
    Ok(json!({ "fork": fork, "from_s": run.recording.as_ref().map(|it| it.starts_at_s()) }))
}

/// Works out the watched agent's past, since only the agent that was being watched was traced. At a breakpoint it goes on
/// through the think that is being held, and gives the agent as that would leave it.
pub fn recall(desk: &Desk) -> Result<Json> {
    let turn = desk.recalls.fetch_add(1, Relaxed) + 1;
    let (Some(agent), is_held) = (*lock(&desk.watched), desk.breakpoints.is_holding()) else {
        return Ok(Json::Null);
    };
    let epoch = lock(&desk.history).epoch;
    // The game's thread is to be tracing it before the tape is read, or a tick could fall between the two.
    let _ = desk.with_host(move |host| host.pick(Some(agent)));
    let run = desk.taped(if is_held { Recorder::with_the_step_under_way } else { Recorder::so_far })?;
    let times = lock(&desk.history).times();
    let mut playback = Playback::new(&run, &desk.project(), None)?;
    playback.host().pick(Some(agent));

    let (mut recalled, mut records, mut until_s, mut held) = (Vec::new(), Vec::new(), 0.0, None);
    while playback.step()? {
        if desk.recalls.load(Relaxed) != turn {
            return Ok(Json::Null);
        }
        let (is_last, has_parted) = (playback.replay.is_over(), playback.replay.first_difference().is_some());
        let host = playback.host();
        if is_last && is_held {
            held = host.inspect(agent).ok();
        } else if has_parted {
            break;
        } else {
            until_s = host.time();
            records.extend_from_slice(&host.reply().trace);
            if is_last || times.binary_search_by(|it| it.total_cmp(&until_s)).is_ok() {
                recalled.extend(host.inspect(agent).ok().zip(host.resolved(agent)).map(|it| (until_s, it)));
            }
        }
    }
    let mut history = lock(&desk.history);
    if history.epoch == epoch && *lock(&desk.watched) == Some(agent) {
        history.recall(agent, until_s, recalled, records);
    }
    Ok(json!(held))
}
