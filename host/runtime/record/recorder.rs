//! Notes everything that reaches a host besides its frames, and a digest of what each agent decided.

use std::hash::Hasher;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::reel::{Reel, Spool};
use crate::agent::{Doing, Output};
use crate::api::{Hooks, Rulings, Whom};
use crate::sources::{Changes, Sources, stock};
use crate::world::Symbol;
use crate::{Edit, Fields, Frame, Problem, Result, Snapshot, Value};

/// Past this many decisions a tick's are folded into one, so that a crowd's recording grows only with time.
const NAMED_DECISIONS: usize = 100_000;
/// The entity updates and events that are packed at once, which takes a millisecond or two.
const WEIGHT_OF_REEL: usize = 4096;
/// What half of a recording may take of the disk, so that the whole fits in a stored run; and of memory.
const MOST_PACKED_BYTES: usize = 384 << 20;
const MOST_BYTES_IN_MEMORY: usize = 64 << 20;

/// Whether a recording keeps the frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frames {
    /// No: the game can make the same frames again from its seed.
    Remade,
    /// Yes, up to about this many entity updates and events. Past that, the older half is dropped. Whatever is
    /// larger, such as a reload or a restore, counts as one for each 100 bytes or so.
    ///
    /// Frames are packed, and wait in the system's temporary folder. The older half is also dropped at 768 MB of
    /// those, or 128 MB of anything else.
    Latest(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Edit(Edit),
    Reload(Changes),
    Restore(Box<Snapshot>),
    Stop {
        agent: u64,
        problem: Problem,
    },
    Skip(Vec<u64>),
    Rulings(Rulings),
    /// Whose proposals those count, if not everyone's.
    Asking(Whom),
}

/// About what an entity's update takes in memory.
const BYTES_IN_UPDATE: usize = 100;

impl Input {
    fn weight(&self) -> usize {
        match self {
            Self::Restore(snapshot) => 1 + snapshot.weight(),
            other => 1 + serde_json::to_vec(other).map_or(0, |json| json.len() / BYTES_IN_UPDATE),
        }
    }
}

fn weight_of(frame: &Frame) -> usize {
    let Frame { dt: _, set, remove, globals, walls, zones, routes, orders, squads, events, done } = frame;
    let data = events.iter().map(|event| &event.data);
    let fields = set.iter().map(|entity| &entity.props).chain(data).chain([globals, orders]);
    let values =
        fields.flat_map(Fields::iter).map(|(_, value)| value).chain(done.iter().map(|it| &it.result));
    let rare = set.iter().filter_map(|entity| entity.rare.as_deref());
    let ids = rare.map(|it| it.sees.iter().flatten().flatten().count() + it.path_m.iter().flatten().count());
    let positions = zones
        .iter()
        .flatten()
        .flat_map(|zone| zone.areas.values())
        .chain(routes.values().flatten())
        .map(Vec::len);
    let ids: usize = ids.chain(positions).chain(squads.iter().flat_map(|it| &it.members).map(Vec::len)).sum();
    let parts = [set.len(), remove.len(), events.len(), done.len(), squads.len()];
    let lists = walls.as_ref().map_or(0, Vec::len) + zones.as_ref().map_or(0, Vec::len);
    let bytes = values.map(Value::bytes).sum::<usize>() + ids * size_of::<u64>();
    1 + parts.iter().sum::<usize>() + lists + bytes / BYTES_IN_UPDATE
}

/// A step, an agent unless the whole step has been folded, and a digest.
pub(crate) type Decision = (u64, Option<u64>, u32);

/// A stretch of play: where it began, and all that a [`Replay`](crate::record::Replay) needs to go through it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    /// The release that made it, with a digest of its stock scripts. Version 1 had none.
    #[serde(default)]
    release: String,
    /// As they are stored, without the stock scripts.
    pub(crate) sources: Sources,
    pub(crate) start: Snapshot,
    /// Steps count the frames since recording began. Unlike ticks, they do not go back on a restore.
    pub(crate) steps: std::ops::Range<u64>,
    /// Each with the step that it came before or during.
    pub(crate) inputs: Vec<(u64, Input)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reels: Vec<Reel>,
    /// Those that come after the reels.
    frames: Vec<Frame>,
    /// All of them, if anyone has asked.
    #[serde(skip)]
    unpacked: OnceLock<Vec<Frame>>,
    pub(crate) decisions: Vec<Decision>,
}

fn this_release() -> String {
    format!("{} {:016x}", env!("CARGO_PKG_VERSION"), stock::digest())
}

impl Recording {
    fn new(start: Snapshot, sources: &Sources, step: u64) -> Self {
        let (inputs, reels, frames, unpacked, decisions) = <_>::default();
        let sources = sources.without_stock_scripts();
        Self {
            release: this_release(),
            sources,
            start,
            steps: step..step,
            inputs,
            reels,
            frames,
            unpacked,
            decisions,
        }
    }

    /// Whether another release made it, whose agents may have decided otherwise under the same files.
    pub fn is_of_another_release(&self) -> bool {
        self.release != this_release()
    }

    /// In version 1, a restore has the snapshot as it was given, which may be of other files.
    pub(crate) fn notes_restores_as_taken_up(&self) -> bool {
        !self.release.is_empty()
    }

    /// Whether files were reloaded, or edits made, while it was recorded.
    pub fn was_changed_live(&self) -> bool {
        self.inputs.iter().any(|(frames_before, input)| match input {
            // A trial's values are put on before a run, and taken off after it.
            Input::Edit(Edit::Tune { values, .. }) => *frames_before > 0 && !values.is_empty(),
            other => matches!(other, Input::Edit(_) | Input::Reload(_)),
        })
    }

    /// Its frames, if it kept them. This unpacks them all at once, which a replay has no need to.
    pub fn frames(&self) -> &[Frame] {
        self.unpacked.get_or_init(|| {
            let packed = self.reels.iter().map_while(|reel| reel.frames().ok()).flatten();
            packed.chain(self.frames.iter().cloned()).collect()
        })
    }

    /// The frames that it covers, counted from where recording began. It starts above 0 if it was too long to keep whole.
    pub fn span(&self) -> std::ops::Range<u64> {
        self.steps.clone()
    }

    /// The game time at which it starts, in seconds.
    pub fn starts_at_s(&self) -> f64 {
        self.start.time()
    }

    pub(crate) fn has_frames(&self) -> bool {
        !self.frames.is_empty() || !self.reels.is_empty()
    }

    /// The frames from a step to the end of its reel.
    pub(crate) fn frames_from(&self, step: u64) -> Result<Vec<Frame>> {
        let mut skipped = (step - self.steps.start) as usize;
        for reel in &self.reels {
            match skipped.checked_sub(reel.count) {
                Some(rest) => skipped = rest,
                None => return Ok(reel.frames()?.split_off(skipped)),
            }
        }
        Ok(self.frames.get(skipped..).unwrap_or_default().to_vec())
    }
}

pub(crate) struct Recorder {
    frames: Frames,
    older: Option<Recording>,
    current: Recording,
    /// How much of the cap `current` has used: in all, for its inputs, and for the frames that are not packed yet.
    weight: usize,
    weight_of_inputs: usize,
    weight_unpacked: usize,
    spool: Spool,
    /// The decisions of the step under way.
    open: Vec<(u64, u32)>,
    /// Those of the last step.
    pub(crate) closed: Vec<(u64, u32)>,
    /// The frame of a step that a breakpoint holds.
    pub(crate) under_way: Option<Frame>,
    /// How many inputs it has noted.
    pub(crate) noted: u64,
}

impl Recorder {
    pub fn new(start: Snapshot, sources: &Sources, frames: Frames) -> Self {
        let current = Recording::new(start, sources, 0);
        let (weight, weight_of_inputs, weight_unpacked, spool, open, closed) = <_>::default();
        Self {
            frames,
            older: None,
            current,
            weight,
            weight_of_inputs,
            weight_unpacked,
            spool,
            open,
            closed,
            under_way: None,
            noted: 0,
        }
    }

    pub fn note(&mut self, input: Input) {
        self.noted += 1;
        if self.frames != Frames::Remade {
            let weight = input.weight();
            self.weight += weight;
            self.weight_of_inputs += weight;
        }
        self.current.inputs.push((self.current.steps.end, input));
    }

    /// Notes agents, each with the [`digest`] of its decision.
    pub fn decide(&mut self, decisions: impl IntoIterator<Item = (u64, u32)>) {
        self.open.extend(decisions);
    }

    pub fn close_tick(&mut self, frame: &Frame, hooks: &Hooks) {
        if !hooks.rulings.is_empty() {
            self.note(Input::Rulings(hooks.rulings.clone()));
            if hooks.asking.is_some() {
                self.note(Input::Asking(hooks.asking.clone()));
            }
        }
        let Recording { steps, reels, frames, decisions, .. } = &mut self.current;
        if decisions.len() + self.open.len() <= NAMED_DECISIONS {
            decisions.extend(self.open.iter().map(|&(agent, digest)| (steps.end, Some(agent), digest)));
        } else if !self.open.is_empty() {
            decisions.push((steps.end, None, fold(&self.open)));
        }
        if self.frames != Frames::Remade {
            frames.push(frame.clone());
            let weight = weight_of(frame);
            self.weight += weight;
            self.weight_unpacked += weight;
            if self.weight_unpacked >= WEIGHT_OF_REEL {
                reels.push(self.spool.wind(&std::mem::take(frames)));
                self.weight_unpacked = 0;
            }
        }
        steps.end += 1;
        self.under_way = None;
        std::mem::swap(&mut self.open, &mut self.closed);
        self.open.clear();
    }

    /// Only between steps that have nothing in them yet, so that a fresh start has no half of one.
    pub fn is_half_full(&self) -> bool {
        let Frames::Latest(cap) = self.frames else { return false };
        let in_memory = self.weight_of_inputs * BYTES_IN_UPDATE
            + size_of_val(&*self.current.decisions)
            + self.spool.bytes_in_memory;
        (self.weight > cap / 2 || self.spool.bytes > MOST_PACKED_BYTES || in_memory > MOST_BYTES_IN_MEMORY)
            && self.open.is_empty()
    }

    /// Gives whether that has dropped anything.
    pub fn rotate(&mut self, start: Snapshot, sources: &Sources) -> bool {
        let fresh = Recording::new(start, sources, self.current.steps.end);
        (self.weight, self.weight_of_inputs, self.weight_unpacked, self.spool) = <_>::default();
        self.older.replace(std::mem::replace(&mut self.current, fresh)).is_some()
    }

    pub fn so_far(&self) -> Recording {
        let (Some(mut whole), later) = (self.older.clone(), self.current.clone()) else {
            return self.current.clone();
        };
        whole.steps.end = later.steps.end;
        whole.inputs.extend(later.inputs);
        if !later.reels.is_empty() {
            whole.reels.push(Reel::of(&std::mem::take(&mut whole.frames)));
            whole.reels.extend(later.reels);
        }
        whole.frames.extend(later.frames);
        whole.decisions.extend(later.decisions);
        whole
    }

    /// With the step that is under way, as if it were over. Its decisions are not known yet.
    #[cfg(feature = "editor")]
    pub fn with_the_step_under_way(&self) -> Recording {
        let mut recording = self.so_far();
        if let Some(frame) = &self.under_way {
            recording.steps.end += 1;
            recording.frames.extend((self.frames != Frames::Remade).then(|| frame.clone()));
        }
        recording
    }
}

/// Of one decision. Operate ids are left out: they depend on what other agents did, and would spread the blame.
pub(crate) fn digest(doing: &Doing, output: &Output) -> u32 {
    let mut digest = Digest::default();
    for name in [doing.plan, doing.act] {
        digest.write(name.map_or("", Symbol::as_str).as_bytes());
        digest.write_u8(0);
    }
    digest.write(&doing.act_target.filter(|_| doing.act.is_some()).unwrap_or(u64::MAX).to_le_bytes());
    digest.write(&(output.cancel.len() as u32).to_le_bytes());
    for operate in &output.start {
        // As JSON, because stored digests must outlive any change to how Rust hashes.
        let _ = serde_json::to_writer(&mut digest, &(&operate.name, &operate.args));
    }
    for signal in &output.signals {
        let _ = serde_json::to_writer(&mut digest, &(&signal.name, &signal.args));
    }
    digest.finish() as u32
}

/// One digest for a whole step.
pub(crate) fn fold(decisions: &[(u64, u32)]) -> u32 {
    let mut folded = Digest::default();
    for (agent, digest) in decisions {
        folded.write(&agent.to_le_bytes());
        folded.write(&digest.to_le_bytes());
    }
    folded.finish() as u32
}

type Digest = xxhash_rust::xxh3::Xxh3Default;
