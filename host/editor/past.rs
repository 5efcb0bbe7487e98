//! What the page can do with a past moment of a sample game: play on from it, or pin its decision.
//!
//! The game's own state is in no snapshot, so the match is played again up to that moment, off the game's thread.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::{Desk, not_a_sample};
use crate::base::lock;
use crate::replay::Playback;
use crate::scenario::Pin;
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinning {
    name: Option<String>,
    pin: Pin,
}

pub fn play_from(desk: &Desk, at_s: f64) -> Result<()> {
    let _suspended = desk.breakpoints.suspend();
    let (run, setup) = (desk.run()?, desk.setup());
    let mut playback = Playback::new(&run, &desk.project(), None)?;
    while playback.host().time() < at_s - 1e-6 && playback.step()? {}
    if let Some(difference) = playback.replay.first_difference() {
        return Err(Error::refused(format!(
            "the match does not play the same again at {} s; `hotwit run --self-check` finds a script that hides state",
            difference.t
        )));
    }
    let (game, past) = (playback.game.ok_or_else(not_a_sample)?, playback.replay.into_host());
    if lock(&desk.history).status.setup != setup {
        return Err(Error::refused("another match has started meanwhile"));
    }
    desk.with_match(move |host, playing| host.take_over(past).map(|()| playing.go_back(game)))?;
    desk.control(Some(false), None);
    Ok(())
}

pub fn pin(desk: &Desk, Pinning { name, pin }: Pinning) -> Result<Json> {
    let project = desk.project();
    Ok(json!(desk.run()?.pin(&project, &pin)?.save(&project, name.as_deref())?))
}
