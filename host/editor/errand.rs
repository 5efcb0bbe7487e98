//! A call that takes long. The page asks how it is getting on, and can stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::desk::Desk;
use crate::base::lock;

#[derive(Default)]
pub struct Errand {
    is_stopped: AtomicBool,
    /// The bits of a number, whose meaning is up to the call.
    progress: AtomicU64,
    /// What it has come to so far, until the page takes that.
    news: Mutex<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Asking {
    stop: bool,
}

impl Errand {
    /// There is one at a time, so it stops any other.
    pub fn begin(desk: &Desk) -> Arc<Self> {
        let errand = Arc::new(Self::default());
        let last = std::mem::replace(&mut *lock(&desk.errand), Arc::downgrade(&errand));
        if let Some(last) = last.upgrade() {
            last.is_stopped.store(true, Relaxed);
        }
        errand
    }

    /// Notes its progress, and gives whether anyone still wants the answer.
    pub fn goes_on(&self, desk: &Desk, progress: f64) -> bool {
        self.progress.store(progress.to_bits(), Relaxed);
        !self.is_stopped.load(Relaxed) && desk.pages.load(Relaxed) > 0
    }

    pub fn tell(&self, news: Json) {
        *lock(&self.news) = news;
    }
}

/// Gives nothing if none is under way.
pub fn ask(desk: &Desk, Asking { stop }: Asking) -> Json {
    let Some(errand) = lock(&desk.errand).upgrade() else { return Json::Null };
    errand.is_stopped.fetch_or(stop, Relaxed);
    json!({ "progress": f64::from_bits(errand.progress.load(Relaxed)), "news": lock(&errand.news).take() })
}
