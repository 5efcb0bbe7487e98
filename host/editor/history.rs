//! The moments that the timeline can go back to, and the log that runs beside them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::Serialize;

use crate::base::is_due;
use crate::games::Setup;
use crate::methods::Resolved;
use crate::runtime::attach::Figure;
use crate::runtime::record::{Frames, Metrics};
use crate::spatial::Walls;
use crate::world::Route;
use crate::{Fields, Host, Inspection, Record, Value, Zone};

/// Game time between two moments. A crowd's are farther apart, so that copying it costs the game the same.
const APART_S: f64 = 0.1;
const CROWD: usize = 2_000;
/// The oldest moments go when they hold more figures than this: about 100 MB.
const FIGURES: usize = 1_000_000;
/// An inspection takes about as much memory as this many figures.
const FIGURES_IN_INSPECTION: usize = 200;
const FIGURES_IN_POINT: usize = 4;
const MOST_SQUADS: usize = 64;
const MOST_MARKS: usize = 64;
const ENTRIES: usize = 50_000;
/// What the editor records of a game that it cannot make again.
pub const TAPE: Frames = Frames::Latest(5_000_000);

/// An agent, and what it goes by.
pub type Watched = (Inspection, Arc<Resolved>);

/// The world and the watched agent, at one time.
#[derive(Default)]
pub struct Moment {
    pub time: f64,
    pub figures: Vec<Figure>,
    pub walls: Arc<Walls>,
    pub zones: Arc<Vec<(Zone, u64)>>,
    pub routes: Arc<BTreeMap<String, Arc<Route>>>,
    /// The entities that bear a mark, each with its name.
    pub marks: Vec<(u64, String)>,
    /// Each squad by name.
    pub teams: serde_json::Value,
    pub first_mind: Option<String>,
    pub watched_id: Option<u64>,
    pub watched: Option<Watched>,
    pub metrics: Metrics,
}

impl Moment {
    pub fn take(host: &Host, watched_id: Option<u64>, metrics: Option<Metrics>) -> Self {
        let world = host.world();
        let marks = world.board.marks().filter(|&(_, until_s)| until_s > host.time());
        let marked = |(key, _): (&str, f64)| {
            let (id, rest) = key.split_once(' ')?;
            Some((id.parse().ok()?, rest.split_once(' ')?.0.to_owned()))
        };
        Self {
            time: host.time(),
            figures: host.figures(|id| world.count() <= CROWD || Some(id) == watched_id),
            walls: world.walls.clone(),
            zones: world.board.zones.clone(),
            routes: world.board.routes.clone(),
            marks: marks.filter_map(marked).take(MOST_MARKS).collect(),
            teams: serde_json::json!(world.board.squads.iter().take(MOST_SQUADS).collect::<BTreeMap<_, _>>()),
            first_mind: host.first_mind(),
            watched_id,
            watched: watched_id.and_then(|id| host.inspect(id).ok().zip(host.resolved(id))),
            metrics: metrics.unwrap_or_default(),
        }
    }

    fn weight(&self) -> usize {
        let queries = self.watched.iter().flat_map(|(watched, _)| &watched.queries);
        let points: usize = queries.map(|query| query["points"].items().len()).sum();
        self.figures.len() + FIGURES_IN_INSPECTION + points * FIGURES_IN_POINT
    }
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Entry {
    Record(Record),
    Host(Fields),
}

impl Entry {
    /// Something that happened to no agent.
    pub fn host(t: f64, event: &str, key: &'static str, value: impl Into<Value>) -> Self {
        Self::Host(Fields::default().with("t", t).with("stage", "host").with("event", event).with(key, value))
    }

    fn time(&self) -> f64 {
        match self {
            Self::Record(record) => record.t,
            Self::Host(fields) => fields["t"].as_number().unwrap_or(0.0),
        }
    }
}

/// Of a game that has been launched.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    pub setup: Option<Setup>,
    pub duration: Option<f64>,
    pub over: bool,
    /// What its runs are stored with.
    pub of_runs: Value,
}

#[derive(Default)]
pub struct History {
    /// Goes up whenever everything here is dropped.
    pub epoch: u64,
    /// Goes up whenever the log is other than added to.
    pub edition: u64,
    pub status: Status,
    pub latest: Arc<Moment>,
    moments: VecDeque<Arc<Moment>>,
    weight: usize,
    entries: VecDeque<Entry>,
    /// How many entries have been dropped from the front.
    dropped: usize,
    /// An agent at the moments before it was watched, from a replay. Oldest first.
    recalled: Vec<(f64, Watched)>,
}

impl History {
    pub fn start_again(&mut self) {
        *self = Self {
            epoch: self.epoch + 1,
            edition: self.edition + 1,
            status: self.status.clone(),
            ..Self::default()
        };
    }

    /// Drops what came after this time.
    pub fn go_back(&mut self, time: f64) {
        (self.epoch, self.edition) = (self.epoch + 1, self.edition + 1);
        self.recalled.retain(|(at_s, _)| is_due(*at_s, time));
        self.moments.retain(|moment| !is_due(time, moment.time));
        self.weight = self.moments.iter().map(|moment| moment.weight()).sum();
        self.entries.retain(|entry| is_due(entry.time(), time));
    }

    pub fn is_due(&self, time: f64) -> bool {
        let apart_s = |last: &Moment| APART_S * last.figures.len().div_ceil(CROWD).max(1) as f64;
        self.moments.back().is_none_or(|last| is_due(last.time + apart_s(last), time))
    }

    pub fn keep(&mut self, moment: Moment, status: Status) {
        (self.latest, self.status) = (Arc::new(moment), status);
        if self.is_due(self.latest.time) && !self.latest.figures.is_empty() {
            self.weight += self.latest.weight();
            self.moments.push_back(self.latest.clone());
        }
        while self.weight > FIGURES {
            self.weight -= self.moments.pop_front().map_or(self.weight, |oldest| oldest.weight());
        }
    }

    pub fn earliest(&self) -> f64 {
        self.moments.front().unwrap_or(&self.latest).time
    }

    /// The last moment that is not after this time, or else the first.
    pub fn at(&self, time: f64) -> &Arc<Moment> {
        let after = self.moments.partition_point(|moment| is_due(moment.time, time));
        self.moments.get(after.saturating_sub(1)).filter(|_| time < self.latest.time).unwrap_or(&self.latest)
    }

    /// The times of all moments.
    pub fn times(&self) -> Vec<f64> {
        self.moments.iter().chain([&self.latest]).map(|moment| moment.time).collect()
    }

    /// Takes an agent's past, up to a time, in place of any other agent's.
    pub fn recall(&mut self, agent: u64, until_s: f64, recalled: Vec<(f64, Watched)>, records: Vec<Record>) {
        self.entries
            .retain(|entry| !matches!(entry, Entry::Record(it) if it.agent != agent || it.t <= until_s));
        let (mut entries, later): (Vec<_>, Vec<_>) =
            self.entries.drain(..).partition(|it| it.time() <= until_s);
        entries.extend(records.into_iter().map(Entry::Record));
        entries.sort_by(|a, b| a.time().total_cmp(&b.time()));
        self.log(entries.into_iter().chain(later));
        (self.recalled, self.edition) = (recalled, self.edition + 1);
    }

    /// An agent at a moment, with the working of its latest think, whether or not it was watched then.
    pub fn watched_at(&self, moment: &Moment, agent: Option<u64>) -> Option<Watched> {
        let earlier = &self.recalled[..self.recalled.partition_point(|(at_s, _)| is_due(*at_s, moment.time))];
        let recalled = earlier.last().filter(|(_, (it, _))| Some(it.agent) == agent);
        let Some((mut own, resolved)) = moment.watched.clone().filter(|_| moment.watched_id == agent) else {
            return recalled.filter(|(at_s, _)| is_due(moment.time, *at_s)).map(|(_, it)| it.clone());
        };
        if let Some((_, (then, _))) = recalled.filter(|(_, (then, _))| then.thought_at_s == own.thought_at_s)
        {
            (own.candidates, own.retrieval) = (then.candidates.clone(), then.retrieval.clone());
            own.because.clone_from(&then.because);
            (own.queries, own.shown) = (then.queries.clone(), then.shown.clone());
        }
        Some((own, resolved))
    }

    pub fn log(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.entries.extend(entries);
        let excess = self.entries.len().saturating_sub(ENTRIES);
        self.entries.drain(..excess);
        self.dropped += excess;
    }

    /// Up to `most` entries from this one on, and the number of the next.
    pub fn entries_since(&self, since: usize, most: usize) -> (Vec<Entry>, usize) {
        let skipped = since.saturating_sub(self.dropped).min(self.entries.len());
        let entries: Vec<_> = self.entries.iter().skip(skipped).take(most).cloned().collect();
        let next = self.dropped + skipped + entries.len();
        (entries, next)
    }
}
