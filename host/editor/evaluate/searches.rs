//! Runs the calls that play many matches one at a time, where the page can follow and stop them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value as Json, json};

use crate::Result;
use crate::base::lock;
use crate::tuning::{Goal, Progress, Tuner};

#[derive(Default)]
pub struct Searches {
    /// Two searches for one goal would play the same matches twice.
    turn: Mutex<()>,
    progress: Mutex<Option<Progress>>,
    /// Shared by the search under way and those that wait, so that one stop ends them all.
    stop: Mutex<Arc<AtomicBool>>,
}

impl Searches {
    /// Gives null if it was stopped. The goal is opened after the wait, so that it has the latest scores.
    pub fn run(
        &self,
        open: impl FnOnce() -> Result<Goal>,
        work: impl FnOnce(&Goal, Tuner<'_>) -> Result<Json>,
    ) -> Result<Json> {
        let stop = lock(&self.stop).clone();
        let _turn = lock(&self.turn);
        let (goal, report) = (open()?, |progress| *lock(&self.progress) = Some(progress));
        let game = goal.playable();
        let answer =
            work(&goal, Tuner::new(&goal).maybe_playing(game.as_deref()).on_progress(report).until(&stop));
        *lock(&self.progress) = None;
        if answer.is_err() && stop.load(Ordering::Relaxed) { Ok(Json::Null) } else { answer }
    }

    pub fn progress(&self) -> Json {
        lock(&self.progress).map_or(Json::Null, |it| json!({ "played": it.played, "planned": it.planned }))
    }

    pub fn stop(&self) {
        std::mem::take(&mut *lock(&self.stop)).store(true, Ordering::Relaxed);
    }
}
