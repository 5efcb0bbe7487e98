//! What an edit changes: every decision of many runs, asked again.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::lockstep::{Halt, Lockstep};
use super::moment::spell_out;
use super::tally::{Aspect, Contrast, NO_PLAN, Tally};
use super::{Moment, Reasons, Replay};
use crate::runtime::record::{Recording, Run};
use crate::{Error, Problem, Project, Result, Values};

/// How the decisions of some runs would differ now.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// How many were compared. A decision is a tick on which an agent changes its Plan or its Act, or has anything
    /// for the game to do.
    pub decisions: u64,
    /// How many of them differ.
    pub differing: u64,
    /// Those, by how and why. The largest group comes first.
    pub groups: Vec<Group>,
    /// The runs that were compared.
    pub runs: Vec<Compared>,
    /// Those that could not be.
    pub unreplayed: Vec<Unreplayed>,
    /// The scripts that fail now, and did not in the runs.
    pub errors: Vec<Problem>,
}

/// Decisions that differ in the same way, for the same cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The agents' mind.
    pub mind: String,
    /// What differs.
    pub differs_in: Aspect,
    /// The Plan that they had, or with none the node that they were in. If it is the Act that differs, that follows a `/`.
    pub was: String,
    /// The one that they have now.
    pub now: String,
    /// How many there are.
    pub decisions: u64,
    /// The runs that have any.
    pub runs: Vec<String>,
    /// The first of them, in the first of those runs. The others have its `because`, with numbers of their own.
    pub moment: Moment,
}

/// A run that has been compared to its end.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// Its id.
    pub run: String,
    /// How many decisions it has.
    pub decisions: u64,
    /// How many of them differ.
    pub differing: u64,
    /// The frames before its start, if it was too long to keep whole.
    pub frames_dropped: u64,
}

/// A run that counts for nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unreplayed {
    /// Its id.
    pub run: String,
    /// Why not.
    pub cause: String,
    /// Whether it does replay as it was, and it is today's files or values that refuse what happened in it.
    pub is_due_to_the_edit: bool,
}

/// Goes through runs one at a time, and adds up their [`Impact`].
///
/// ```no_run
/// use hotwit::record::{Inquiry, Run};
///
/// let project = hotwit::Project::open("ai")?;
/// let mut inquiry = Inquiry::new(&project, &hotwit::Values::new())?;
/// for id in Run::list(&project)? {
///     inquiry.add(&id, &mut |_| true);
/// }
/// println!("{} decisions differ", inquiry.impact().differing);
/// # Ok::<(), hotwit::Error>(())
/// ```
pub struct Inquiry {
    project: Project,
    /// By mind.
    overrides: BTreeMap<String, Values>,
    /// The files of the last run. The next one mostly has the same, and loading them costs more than a short run.
    loaded: Project,
    impact: Impact,
}

impl Inquiry {
    /// About the project's files as they are now, with each value laid over every mind that has it.
    pub fn new(project: &Project, values: &Values) -> Result<Self> {
        let mut overrides = BTreeMap::new();
        for mind in project.minds() {
            overrides.insert(mind.to_owned(), project.those_that_fit(mind, &[], values)?);
        }
        overrides.retain(|_, own| !own.is_empty());
        if let Some(lost) = values.keys().find(|path| overrides.values().all(|own| !own.contains_key(*path)))
        {
            let all = project.minds().filter_map(|mind| project.settings(mind, &[], &Values::new()).ok());
            return Err(Error::unknown("value", lost, all.flat_map(BTreeMap::into_keys)));
        }
        Ok(Self::with_overrides(project, overrides))
    }

    pub(crate) fn with_overrides(project: &Project, overrides: BTreeMap<String, Values>) -> Self {
        Self { project: project.clone(), overrides, loaded: project.clone(), impact: Impact::default() }
    }

    /// What the runs so far come to.
    pub fn impact(&self) -> &Impact {
        &self.impact
    }

    /// Adds a stored run. `go_on` is told often what share of it is done. Once that gives false, so does this, and the
    /// run is left out.
    pub fn add(&mut self, id: &str, go_on: &mut dyn FnMut(f64) -> bool) -> bool {
        let (project, overrides) = (self.project.clone(), self.overrides.clone());
        match Run::load(&project, id) {
            Ok(run) => self.add_as(id, &run, &|it| Replay::new(it, &project)?.holding(&overrides), go_on),
            Err(error) => self.leave_out(id, Halt::OfTheRun(error)),
        }
    }

    /// Likewise, for any run, which `now` replays as it would be.
    pub(crate) fn add_as<'a>(
        &mut self,
        id: &str,
        run: &'a Run,
        now: &dyn Fn(&'a Recording) -> Result<Replay<'a>>,
        go_on: &mut dyn FnMut(f64) -> bool,
    ) -> bool {
        self.compare(id, run, now, go_on).unwrap_or_else(|halt| self.leave_out(id, halt))
    }

    /// One agent on one frame of a run, as a [`Group`] names them.
    pub fn moment(&self, run: &Run, frame: u64, agent: u64) -> Result<Moment> {
        let both =
            Lockstep::new(run, &self.loaded, |it| Replay::new(it, &self.project)?.holding(&self.overrides))?;
        let span = run.recording.as_ref().map(Recording::span).unwrap_or_default();
        let (first, last) = (span.start + 1, span.end);
        if !(first..=last).contains(&frame) {
            return Err(Error::refused(format!(
                "there is no frame {frame}; the run has frames {first} to {last}"
            )));
        }
        let moment =
            spell_out(both, &[(frame, agent)], &mut |_| true)?.pop().filter(|it| it.fork.agent.is_some());
        moment.ok_or_else(|| Error::refused(format!("there is no agent {agent} on frame {frame}")))
    }

    /// It takes two passes, since only the agents that stand for a group are worth tracing.
    fn compare<'a>(
        &mut self,
        id: &str,
        run: &'a Run,
        now: &dyn Fn(&'a Recording) -> Result<Replay<'a>>,
        go_on: &mut dyn FnMut(f64) -> bool,
    ) -> Result<bool, Halt> {
        let mut both = Lockstep::new(run, &self.loaded, now)?;
        self.loaded = both.hosts()[0].project().clone();
        let span = run.recording.as_ref().map(Recording::span).unwrap_or_default();
        let half = |frame: u64| {
            frame.saturating_sub(span.start) as f64 / (span.end - span.start).max(1) as f64 / 2.0
        };
        let mut tally = Tally::default();
        while both.step()? {
            tally.note(&both);
            if !go_on(half(both.frame())) {
                return Ok(false);
            }
        }
        drop(both);

        let wanted: Vec<_> = tally.counts.values().map(|count| (count.frame, count.agent)).collect();
        let mut moments = Vec::new();
        if !wanted.is_empty() {
            let both = Lockstep::new(run, &self.loaded, now)?;
            moments = spell_out(both, &wanted, &mut |frame| go_on(0.5 + half(frame)))?;
        }
        if moments.len() < wanted.len() {
            return Ok(false);
        }
        self.impact.take_in(id, tally, moments, span.start);
        Ok(true)
    }

    fn leave_out(&mut self, id: &str, halt: Halt) -> bool {
        let is_due_to_the_edit = matches!(halt, Halt::OfTheEdit(_));
        let cause = Error::from(halt).to_string();
        self.impact.unreplayed.push(Unreplayed { run: id.into(), cause, is_due_to_the_edit });
        true
    }
}

impl Impact {
    /// The share of the decisions that differ, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.differing as f64 / self.decisions.max(1) as f64
    }

    fn take_in(&mut self, id: &str, tally: Tally, moments: Vec<Moment>, frames_dropped: u64) {
        let Tally { decisions, counts, errors, .. } = tally;
        let differing = counts.values().map(|count| count.decisions).sum();
        self.decisions += decisions;
        self.differing += differing;
        self.runs.push(Compared { run: id.into(), decisions, differing, frames_dropped });
        for error in errors {
            if self.errors.iter().all(|it| (&it.file, it.line) != (&error.file, error.line)) {
                self.errors.push(error);
            }
        }
        for (((Contrast { mind, aspect, was, now }, _), count), moment) in counts.into_iter().zip(moments) {
            let (was, now) = (named(was, &moment.fork.recorded), named(now, &moment.fork.replayed));
            let runs = vec![id.into()];
            let new = Group { mind, differs_in: aspect, was, now, decisions: count.decisions, runs, moment };
            match self.groups.iter_mut().find(|group| group.is_like(&new)) {
                Some(group) => {
                    group.decisions += new.decisions;
                    group.runs.extend(new.runs);
                    group.runs.dedup();
                }
                None => self.groups.push(new),
            }
        }
        self.groups.sort_by_key(|group| Reverse(group.decisions));
    }
}

/// A graph has no Plan while it waits in a node, as for the answer to a query.
fn named(plan: String, reasons: &Option<Reasons>) -> String {
    let node = reasons.as_ref().and_then(|reasons| reasons.nodes().next_back());
    node.filter(|_| plan == NO_PLAN).map_or(plan, String::from)
}

impl Group {
    fn is_like(&self, other: &Self) -> bool {
        let cause = |group: &Self| -> String {
            group.moment.because.iter().flat_map(|it| it.chars()).filter(|it| it.is_alphabetic()).collect()
        };
        (&self.mind, self.differs_in, &self.was, &self.now)
            == (&other.mind, other.differs_in, &other.was, &other.now)
            && cause(self) == cause(other)
    }
}
