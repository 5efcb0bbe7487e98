//! The editor's work on the game's thread. It copies; all formatting happens elsewhere.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::breakpoints::Debugger;
use super::desk::{Desk, Job};
use super::evaluate;
use super::history::{Entry, Moment, Status, TAPE};
use super::server::Server;
use super::session::{Jump, Playing};
use super::takes::Take;
use crate::base::lock;
use crate::runtime::runs::RunNews;
use crate::{Edit, Host, Problem, ProblemKind, Result};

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
    pub fn new(host: &mut Host, port: u16, launches: bool) -> Result<Self> {
        if !host.is_watching_files() && host.project().root().is_some() {
            host.watch_files()?;
        }
        let (sender, jobs) = channel();
        let desk = Arc::new(Desk::new(host.project(), launches, sender));
        let (server, revision) = (Server::start(desk.clone(), port)?, host.revision());
        let mut attendant =
            Self { desk, server, jobs, first_job: None, revision, time: host.time(), is_stale: true };
        lock(&attendant.desk.takes).start_again(0.0, host.time());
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
        let mut changed = self.follow_runs(host);
        let inputs = self.inputs();
        changed |= self.follow_files(host);
        for job in self.first_job.take().into_iter().chain(self.jobs.try_iter()) {
            job(host, playing.as_deref_mut());
            changed = true;
        }
        let watched = *lock(&self.desk.watched);
        match playing.as_deref_mut().and_then(Playing::take_jump) {
            Some(jump) => self.follow_jump(host, &jump),
            None => self.follow_time(host),
        }
        let is_paused = if self.desk.launches { lock(&self.desk.pace).paused } else { !ticked };
        if let Some(agent) = watched.filter(|_| is_paused && self.inputs() > inputs) {
            // So that the next step shows what comes of the change.
            let _ = host.edit(&Edit::Think { agent });
        }
        self.time = host.time();
        self.follow_runs(host);
        self.keep_tape(host, playing.as_deref());
        changed |= playing.as_deref().is_some_and(|it| it.is_over != lock(&self.desk.history).status.over);

        host.pick(watched);
        let breakpoints = &self.desk.breakpoints;
        let debugger = || (Box::new(Debugger::new(breakpoints.clone())) as _, breakpoints.agents());
        host.set_debugger(breakpoints.are_set().then(debugger));
        self.is_stale |= ticked || changed;
        self.keep_moment(host, watched, playing.as_deref(), changed);
    }

    /// A restore or a reset takes the game back, and what was logged is then of a future that will not come.
    fn follow_time(&mut self, host: &mut Host) {
        if host.time() < self.time {
            lock(&self.desk.history).start_again();
            lock(&self.desk.takes).go_on();
            host.drop_tape();
            *lock(&self.desk.tape) = None;
        }
        self.time = host.time();
    }

    fn follow_jump(&self, host: &Host, jump: &Jump) {
        let cut_short = match jump {
            Jump::Restarted => {
                lock(&self.desk.history).start_again();
                // What went wrong with the last run, unlike what is wrong with a file, is over.
                lock(&self.desk.revision).errors.retain(|error| error.file.is_some());
                lock(&self.desk.takes).start_again(self.time, host.time())
            }
            Jump::WentBack => {
                lock(&self.desk.history).go_back(host.time());
                self.mark(host, "fork", "played on from here".into());
                lock(&self.desk.takes).fork(self.time, host.time())
            }
        };
        self.settle(cut_short);
    }

    fn follow_runs(&self, host: &mut Host) -> bool {
        let news = host.take_run_news();
        let has_any = !news.is_empty();
        for news in news {
            match &news {
                RunNews::Begun { .. } if self.desk.launches && host.time() == 0.0 => {}
                RunNews::Begun { mind, .. } => self.mark(host, "run", format!("a run of {mind} begins")),
                RunNews::Ended(..) => self.mark(host, "run", "the run ends".into()),
            }
            let over = lock(&self.desk.takes).hear(news, host.time(), self.desk.launches);
            self.settle(over);
        }
        has_any
    }

    fn mark(&self, host: &Host, event: &str, text: String) {
        lock(&self.desk.history).log([Entry::host(host.time(), event, "text", text)]);
    }

    /// It is done here and now, since the game may be about to exit.
    fn settle(&self, take: Option<Take>) {
        let Some(take) = take else { return };
        if let Err(error) = evaluate::settle(&self.desk, &take) {
            add_new(&mut lock(&self.desk.revision).warnings, &error.into_problems());
        }
        lock(&self.desk.takes).settle(take.number);
    }

    /// A game that serves the editor pays nothing until someone looks.
    fn keep_tape(&self, host: &mut Host, playing: Option<&Playing>) {
        let mut tape = lock(&self.desk.tape);
        if playing.is_some() || tape.is_some() || self.desk.pages.load(Relaxed) > 0 {
            *tape = Some(host.tape(playing.map_or(TAPE, |playing| playing.game.frames())));
        }
    }

    /// How many edits and reloads are on the tape.
    fn inputs(&self) -> u64 {
        lock(&self.desk.tape).as_deref().map_or(0, |tape| lock(tape).noted)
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
        // A launched game's first seconds pass while the browser opens.
        let for_history = self.is_stale && is_due && (is_seen || desk.launches);
        let is_wanted = (self.is_stale || is_of_another)
            && (desk.wants_moment.load(Relaxed) || desk.breakpoints.are_set());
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
