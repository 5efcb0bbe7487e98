//! Goes through a recording again under today's files, and finds the decisions that differ.

mod because;
mod impact;
mod lockstep;
mod moment;
mod playback;
mod reasons;
mod tally;
mod what_if;

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

pub use self::impact::{Compared, Group, Impact, Inquiry, Unreplayed};
pub use self::moment::Moment;
pub(crate) use self::playback::Playback;
pub use self::reasons::{PassedOver, Reasons};
pub use self::tally::Aspect;
pub use self::what_if::Fork;
use crate::runtime::record::{Frames, Input, Recording, fold};
use crate::runtime::restore::roll_back_under;
use crate::sources::{Changes, Sources};
use crate::{Edit, Error, Frame, Host, Project, Reply, Result, Values, Whom};

/// Where a replay first parted from its recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Game time, in seconds.
    pub t: f64,
    /// The first agent to decide otherwise. A crowd's recording names agents only at its start.
    pub agent: Option<u64>,
}

/// A host that is given a recording's edits, reloads and hook rulings at their moments.
pub struct Replay<'a> {
    host: Host,
    recording: &'a Recording,
    /// The files that have changed since the recording ended. They stand in from its start.
    edited_since: Changes,
    /// What is laid over every mind that has it.
    values: Values,
    /// By mind, the overrides that stand whatever edits were recorded. [`Value::Nil`](crate::Value::Nil) holds one off.
    held: BTreeMap<String, Values>,
    step: u64,
    /// The recording's frames from `step` on, as far as they have been unpacked.
    coming: VecDeque<Frame>,
    inputs_given: usize,
    first_difference: Option<Difference>,
}

impl<'a> Replay<'a> {
    /// Stands at the recording's start.
    pub fn new(recording: &'a Recording, project: &Project) -> Result<Self> {
        let mut at_the_end = recording.sources.clone();
        for (_, input) in &recording.inputs {
            if let Input::Reload(changes) = input {
                at_the_end.apply(changes);
            }
        }
        let [then, now] =
            [&at_the_end.with_stock_scripts(), &project.library.sources].map(Sources::without_stock_scripts);
        Self::with_changes(recording, project, then.changes_to(&now))
    }

    /// Stands at the recording's start, under the files that it was recorded with.
    pub fn as_recorded(recording: &'a Recording, project: &Project) -> Result<Self> {
        Self::with_changes(recording, project, Changes::new())
    }

    /// Stands at the recording's start, as if today's files had been there all along.
    #[cfg(feature = "editor")]
    pub(crate) fn as_now(recording: &'a Recording, project: &Project) -> Result<Self> {
        let now = project.library.sources.without_stock_scripts();
        let (mut then, mut edited) = (recording.sources.clone(), recording.sources.changes_to(&now));
        for (_, input) in &recording.inputs {
            if let Input::Reload(changes) = input {
                then.apply(changes);
                edited.extend(then.changes_to(&now));
            }
        }
        Self::with_changes(recording, project, edited)
    }

    /// With these overrides, by mind, from start to end.
    pub(crate) fn holding(mut self, held: &BTreeMap<String, Values>) -> Result<Self> {
        self.held.clone_from(held);
        self.hold().map(|()| self)
    }

    /// Whether it has other files or overrides than the recording had.
    fn is_edited(&self) -> bool {
        !self.edited_since.is_empty() || !self.held.is_empty()
    }

    fn hold(&mut self) -> Result<()> {
        for (mind, values) in &self.held {
            self.host.edit(&Edit::Set { of: Whom::Mind(mind.clone()), values: values.clone() })?;
        }
        Ok(())
    }

    fn with_changes(recording: &'a Recording, project: &Project, edited_since: Changes) -> Result<Self> {
        let mut sources = recording.sources.clone();
        sources.apply(&edited_since);

        let mut host = Host::new(&project.with_sources(&sources)?, 0)?;
        roll_back_under(&mut host.sim, &recording.start, edited_since.is_empty())?;
        host.sim.hooks.replaying = true;
        host.record(Frames::Remade);
        Ok(Self {
            host,
            recording,
            edited_since,
            values: Values::new(),
            held: BTreeMap::new(),
            step: recording.steps.start,
            coming: VecDeque::new(),
            inputs_given: 0,
            first_difference: None,
        })
    }

    /// The host, to trace it or to try an edit that the recording did not have.
    pub fn host(&mut self) -> &mut Host {
        &mut self.host
    }

    /// Overrides each value, from here on, in every mind that has it.
    pub fn set(&mut self, values: &Values) -> Result<()> {
        let minds: Vec<_> = self.host.project().minds().map(String::from).collect();
        for (path, value) in values {
            let set = |mind: &String| {
                let values = Values::from([(path.clone(), value.clone())]);
                self.host.edit(&Edit::Set { of: Whom::Mind(mind.clone()), values })
            };
            minds.iter().map(set).reduce(Result::or).transpose()?;
            self.values.insert(path.clone(), value.clone());
        }
        Ok(())
    }

    /// Whether every step has been replayed.
    pub fn is_over(&self) -> bool {
        self.step >= self.recording.steps.end
    }

    /// The first decision so far that was not as recorded.
    pub fn first_difference(&self) -> Option<Difference> {
        self.first_difference
    }

    /// Replays the recording's own frames, as far as the first difference.
    pub fn run(&mut self) -> Result<Option<Difference>> {
        while self.first_difference.is_none()
            && let Some(frame) = self.next_frame()?
        {
            self.tick(&frame)?;
        }
        Ok(self.first_difference)
    }

    /// Replays one step with a frame that the game has made again.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Reply> {
        self.give_inputs()?;
        self.host.tick(frame)?;
        self.first_difference = self.first_difference.or_else(|| self.compare());
        self.step = self.step.saturating_add(1);
        self.coming.pop_front();
        Ok(self.host.reply())
    }

    fn next_frame(&mut self) -> Result<Option<Frame>> {
        if self.coming.is_empty() {
            self.coming = self.recording.frames_from(self.step)?.into();
        }
        if self.coming.is_empty() && !self.is_over() && self.recording.has_frames() {
            return Err(Error::refused("the run is damaged: its last frames are missing"));
        }
        Ok(self.coming.front().cloned())
    }

    /// Gives the host what came before the next frame. Gives whether a restore was among that.
    fn give_inputs(&mut self) -> Result<bool> {
        let (inputs, step) = (&self.recording.inputs[self.inputs_given..], self.step);
        let mut is_restored = false;
        for (_, input) in inputs.iter().take_while(|(at, _)| *at <= step) {
            self.give(input)?;
            self.inputs_given += 1;
            is_restored |= matches!(input, Input::Restore(_));
        }
        Ok(is_restored)
    }

    /// Each agent's decision in the last step.
    fn decisions(&self) -> &[(u64, u32)] {
        self.host.sim.recorders.own.as_ref().map_or(&[], |recorder| &recorder.closed)
    }

    #[cfg(any(feature = "editor", fuzzing))]
    pub(crate) fn into_host(mut self) -> Host {
        self.host.sim.hooks.replaying = false;
        self.host
    }

    fn give(&mut self, input: &Input) -> Result<()> {
        match input {
            Input::Edit(Edit::Set { of: Whom::Mind(mind), values }) if self.held.contains_key(mind) => {
                let mut values = values.clone();
                values.retain(|path, _| !self.held[mind].contains_key(path));
                drop(self.host.edit(&Edit::Set { of: Whom::Mind(mind.clone()), values }));
            }
            // An edit that today's Methods refuse is one more way for the replay to differ.
            Input::Edit(edit) => drop(self.host.edit(edit)),
            Input::Reload(changes) => {
                let mut sources = self.host.project().library.sources.without_stock_scripts();
                sources.apply(changes);
                sources.apply(&self.edited_since);
                self.host.reload(&self.host.project().with_sources(&sources)?)?;
            }
            Input::Restore(snapshot) => {
                let has_its_files = self.edited_since.is_empty()
                    && (self.recording.notes_restores_as_taken_up()
                        || snapshot.has_the_files_of(&self.recording.start));
                roll_back_under(&mut self.host.sim, snapshot, has_its_files)?;
                self.set(&self.values.clone())?;
                self.hold()?;
            }
            Input::Stop { agent, problem } => {
                drop(self.host.sim.faults.recorded_stops.insert(*agent, problem.clone()))
            }
            Input::Skip(agents) => self.host.sim.faults.recorded_dear.extend(agents),
            Input::Asking(whom) => self.host.sim.hooks.asking.clone_from(whom),
            Input::Rulings(rulings) => self.host.sim.hooks.rulings.clone_from(rulings),
        }
        Ok(())
    }

    fn compare(&self) -> Option<Difference> {
        let all = &self.recording.decisions;
        let made = self.decisions();
        let recorded = &all[all.partition_point(|it| it.0 < self.step)..];
        let recorded = &recorded[..recorded.partition_point(|it| it.0 == self.step)];
        let agent = match recorded {
            [(_, None, folded)] => (*folded != fold(made)).then_some(None)?,
            _ => {
                let recorded: Vec<_> =
                    recorded.iter().filter_map(|&(_, agent, digest)| Some((agent?, digest))).collect();
                Some(first_to_differ(&recorded, made)?)
            }
        };
        Some(Difference { t: self.host.time(), agent })
    }
}

fn first_to_differ(recorded: &[(u64, u32)], made: &[(u64, u32)]) -> Option<u64> {
    let place = (0..recorded.len().max(made.len())).find(|&place| recorded.get(place) != made.get(place))?;
    // Of the two that stand here, one may only have moved up or down the list.
    let dropped = recorded.get(place).filter(|decision| !made.contains(decision));
    dropped.or(made.get(place)).or(recorded.get(place)).map(|&(agent, _)| agent)
}
