//! What the page can do with the past. Each replays the tape, off the game's thread.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::errand::Errand;
use super::history::Entry;
use super::takes::Take;
use crate::base::{is_due, lock};
use crate::replay::{Inquiry, Playback, Replay};
use crate::runtime::record::{Metrics, Recorder, Run};
use crate::scenario::Pin;
use crate::{Error, Result};

/// The tape's id among the stored runs, none of which can have it.
const TAPE: &str = "";
const NEWS_EVERY: Duration = Duration::from_millis(500);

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

/// The smallest change that makes a decision go as it should, on top of the unsaved ones. Its progress is in sets of values.
pub fn mend(desk: &Desk, pin: &Pin) -> Result<Json> {
    let errand = Errand::begin(desk);
    let mut project = desk.project();
    let pinned = desk.taped(Recorder::so_far)?.pin(&project, pin)?;
    for (mind, values) in desk.unsaved() {
        project = project.rewritten(&mind, &values)?;
    }
    Ok(json!(project.mend_pinned(&pinned, &mut |tried| errand.goes_on(desk, tried as f64))?))
}

/// The decisions that would be otherwise under the Methods as they are now: on the tape, had they been so from its
/// start, and then in each stored run. Its progress is from 0 to 1.
pub fn what_if(desk: &Desk) -> Result<Json> {
    let errand = Errand::begin(desk);
    let (project, held) = (desk.project(), desk.all_overrides());
    let stored = if project.root().is_some() { Run::list(&project)? } else { Vec::new() };
    let mut inquiry = Inquiry::with_overrides(&project, desk.unsaved());
    let goes_on =
        |nth: usize, share: f64| errand.goes_on(desk, (nth as f64 + share) / (stored.len() + 1) as f64);

    let taped = desk.taped(Recorder::so_far)?;
    let as_now = |recording| Replay::as_now(recording, &project)?.holding(&held);
    let mut is_whole = inquiry.add_as(TAPE, &taped, &as_now, &mut |share| goes_on(0, share));
    let first_s = inquiry.impact().groups.iter().map(|group| group.moment.fork.t).reduce(f64::min);
    lock(&desk.history).log(first_s.map(|t| Entry::host(t, "fork", "text", "what if: it differs from here")));

    let mut told_at = None::<Instant>;
    for (nth, id) in (1..).zip(&stored) {
        if !is_whole {
            break;
        }
        if told_at.is_none_or(|at| at.elapsed() > NEWS_EVERY) {
            errand.tell(json!(inquiry.impact()));
            told_at = Some(Instant::now());
        }
        is_whole = inquiry.add(id, &mut |share| goes_on(nth, share));
    }
    Ok(json!({ "impact": inquiry.impact(), "was_stopped": !is_whole }))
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
