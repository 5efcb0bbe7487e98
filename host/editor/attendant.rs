//! The editor's work on the game's thread. It copies; all formatting happens elsewhere.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::breakpoints::Debugger;
use super::desk::{Desk, Job};
use super::history::{Entry, Moment, Status};
use super::server::Server;
use super::session::{Jump, Playing};
use crate::base::lock;
use crate::{Host, Problem, ProblemKind, Result};

/// More problems than a page could show.
const PROBLEMS: usize = 100;

pub struct Attendant {
    pub desk: Arc<Desk>,
    server: Server,
    jobs: Receiver<Job>,
    /// A job that arrived during a wait.
    first_job: Option<Job>,
    /// The host's revision, and its time, when they were last looked at.
    revision: u64,
    time: f64,
    /// Whether anything has happened since the latest moment was taken.
    is_stale: bool,
}

impl Attendant {
    pub fn new(host: &mut Host, port: u16, plays_samples: bool) -> Result<Self> {
        if !host.is_watching_files() && host.project().root().is_some() {
            host.watch_files()?;
        }
        let (sender, jobs) = channel();
        let desk = Arc::new(Desk::new(host.project(), plays_samples, sender));
        let (server, revision) = (Server::start(desk.clone(), port)?, host.revision());
        let mut attendant =
            Self { desk, server, jobs, first_job: None, revision, time: host.time(), is_stale: true };
        attendant.attend(host, None, false);
        Ok(attendant)
    }

    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// Sleeps, unless there is a job to do.
    pub fn wait(&mut self, longest: Duration) {
        self.first_job = self.first_job.take().or_else(|| self.jobs.recv_timeout(longest).ok());
    }

    pub fn attend(&mut self, host: &mut Host, mut playing: Option<&mut Playing>, ticked: bool) {
        self.follow_time(host);
        if ticked {
            self.log_tick(host, playing.as_deref());
        }
        let mut changed = self.follow_files(host);
        for job in self.first_job.take().into_iter().chain(self.jobs.try_iter()) {
            job(host, playing.as_deref_mut());
            changed = true;
        }
        match playing.as_deref_mut().and_then(Playing::take_jump) {
            Some(Jump::Restarted) => lock(&self.desk.history).start_again(),
            Some(Jump::WentBack) => lock(&self.desk.history).go_back(host.time()),
            None => self.follow_time(host),
        }
        self.time = host.time();

        let watched = *lock(&self.desk.watched);
        host.pick(watched);
        let breakpoints = &self.desk.breakpoints;
        *host.debugger() = breakpoints
            .are_set()
            .then(|| (Box::new(Debugger(breakpoints.clone())) as _, breakpoints.agents()));
        self.is_stale |= ticked || changed;
        self.keep_moment(host, watched, playing.as_deref(), changed);
    }

    /// A restore or a reset takes the game back, and what was logged is then of a future that will not come.
    fn follow_time(&mut self, host: &Host) {
        if host.time() < std::mem::replace(&mut self.time, host.time()) {
            lock(&self.desk.history).start_again();
        }
    }

    fn log_tick(&self, host: &Host, playing: Option<&Playing>) {
        let (reply, watched) = (host.reply(), *lock(&self.desk.watched));
        let news = playing.into_iter().flat_map(|playing| playing.game.news());
        let records = reply.trace.iter().filter(|record| Some(record.agent) == watched);
        let entries = news.map(|text| Entry::host(reply.time, "news", "text", text.as_str()));
        lock(&self.desk.history).log(entries.chain(records.cloned().map(Entry::Record)));

        // A refused save has been dealt with when it came, and may have been mended since.
        if !reply.errors.is_empty() || !reply.warnings.is_empty() {
            let mut revision = lock(&self.desk.revision);
            if !reply.warnings.iter().any(|warning| warning.kind == ProblemKind::ReloadRefused) {
                add_new(&mut revision.errors, &reply.errors);
                add_new(&mut revision.warnings, &reply.warnings);
            }
        }
    }

    fn follow_files(&mut self, host: &mut Host) -> bool {
        let saves = host.take_saves();
        if saves.is_empty() && self.revision == host.revision() {
            return false;
        }
        self.revision = host.revision();
        let mut revision = lock(&self.desk.revision);
        (revision.project, revision.number) = (host.project().clone(), revision.number + 1);
        (revision.errors, revision.warnings) = <_>::default();
        for save in saves {
            let entry = match save.errors.first() {
                None => Entry::host(host.time(), "reload", "files", save.files),
                Some(error) => Entry::host(host.time(), "refused", "text", error.to_string()),
            };
            lock(&self.desk.history).log([entry]);
            (revision.errors, revision.warnings) = (save.errors, save.warnings);
        }
        true
    }

    fn keep_moment(&mut self, host: &Host, watched: Option<u64>, playing: Option<&Playing>, changed: bool) {
        let desk = &*self.desk;
        let is_seen = desk.pages.load(Relaxed) > 0;
        let (is_due, is_of_another) = {
            let history = lock(&desk.history);
            (history.is_due(host.time()), history.latest.watched_id != watched)
        };
        // A real game pays nothing until someone looks. A sample's first seconds pass while the browser opens.
        let for_history = self.is_stale && is_due && (is_seen || desk.plays_samples);
        let is_wanted = (self.is_stale || is_of_another) && desk.wants_moment.load(Relaxed);
        if !(for_history || is_wanted || changed) {
            return;
        }
        desk.wants_moment.store(false, Relaxed);
        self.is_stale = false;
        let moment = Moment::take(host, watched, playing.map(|playing| playing.game.metrics()));
        lock(&desk.history)
            .keep(moment, playing.map_or_else(Status::default, |playing| playing.status(host)));
    }
}

fn add_new(held: &mut Vec<Problem>, problems: &[Problem]) {
    for problem in problems {
        if held.len() < PROBLEMS && !held.contains(problem) {
            held.push(problem.clone());
        }
    }
}
