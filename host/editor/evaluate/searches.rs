//! Runs the goal's search in the background, and the calls that play many matches, where the page can follow and stop them.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value as Json, json};

use crate::Result;
use crate::base::lock;
use crate::tuning::{Goal, Progress, Tuner};

#[derive(Default)]
pub struct Searches {
    /// The calls that the page waits for take it in turn.
    turn: Mutex<()>,
    progress: Mutex<Option<Progress>>,
    /// Shared by the call under way and those that wait, so that one stop ends them all.
    stop: Mutex<Arc<AtomicBool>>,
    background: Mutex<Option<Arc<Background>>>,
}

#[derive(Default)]
struct Background {
    stop: AtomicBool,
    played: AtomicUsize,
    /// Once it has ended, why it failed, if it did.
    outcome: Mutex<Option<Option<String>>>,
}

impl Searches {
    /// Answers from the runs that are known. With `searches`, the search then goes on in place of any other.
    pub fn ask<T>(
        &self,
        goal: Goal,
        searches: bool,
        question: impl FnOnce(&Tuner<'_>) -> Result<T>,
    ) -> Result<T> {
        let game = goal.playable();
        let tuner = Tuner::new(&goal).maybe_playing(game.as_deref()).without_waiting();
        let (answer, is_behind) = (question(&tuner)?, searches && tuner.is_behind()?);
        drop(tuner);
        if is_behind {
            let background = Arc::new(Background::default());
            if let Some(last) = lock(&self.background).replace(background.clone()) {
                last.stop.store(true, Ordering::Relaxed);
            }
            std::thread::spawn(move || background.search(&goal));
        }
        Ok(answer)
    }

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
        let answer = work(
            &goal,
            Tuner::new(&goal)
                .maybe_playing(game.as_deref())
                .waiting_briefly()
                .on_progress(report)
                .until(&stop),
        );
        *lock(&self.progress) = None;
        if answer.is_err() && stop.load(Ordering::Relaxed) { Ok(Json::Null) } else { answer }
    }

    pub fn progress(&self) -> Json {
        let awaited = lock(&self.progress).map(|it| json!({ "played": it.played, "planned": it.planned }));
        let background = lock(&self.background).as_ref().map(|it| {
            let (played, outcome) = (it.played.load(Ordering::Relaxed), lock(&it.outcome).clone());
            json!({ "played": played, "has_ended": outcome.is_some(), "failure": outcome })
        });
        json!({ "awaited": awaited, "background": background })
    }

    pub fn stop(&self) {
        std::mem::take(&mut *lock(&self.stop)).store(true, Ordering::Relaxed);
        if let Some(background) = &*lock(&self.background) {
            background.stop.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Searches {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Background {
    fn search(&self, goal: &Goal) {
        let game = goal.playable();
        let tuner = Tuner::new(goal).maybe_playing(game.as_deref()).until(&self.stop);
        let searched =
            tuner.on_progress(|it| self.played.store(it.played, Ordering::Relaxed)).search_in_background();
        *lock(&self.outcome) = Some(searched.err().map(|error| error.to_string()));
    }
}
