//! The pipe's lines, which the bindings for other languages use for whatever they do not do on every tick.

mod blame;
mod rollback;
#[cfg(feature = "tuning")]
mod runs;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use self::rollback::Rollback;
use crate::record::{Frames, Run};
use crate::{Edit, Error, Frame, Host, Restored, Result, Snapshot, Value, limits};

/// Answers requests by name, as `hotwit pipe` does. It is for writing a binding; a Rust game calls the [`Host`].
///
/// ```
/// use hotwit::{Host, Project, Protocol};
///
/// let (mut host, mut protocol) = (Host::new(&Project::stock()?, 1)?, Protocol::default());
/// protocol.answer(&mut host, br#"{"dt": 0.1, "set": [{"id": 7, "kind": "enemy", "mind": "dungeon"}]}"#)?;
/// let seen = protocol.request(&mut host, "inspect", &7.into())?;
/// assert_eq!(seen["mind"].as_text(), Some("dungeon"));
/// # Ok::<(), hotwit::Error>(())
/// ```
pub struct Protocol {
    rollback: Rollback,
    recording: Recording,
    #[cfg(feature = "tuning")]
    runs: runs::Runs,
}

#[derive(Clone, Copy)]
struct Recording {
    /// Whether the whole game is being recorded, so that no run may start a recording of its own.
    is_whole: bool,
    limit: usize,
}

/// A line that is not a frame.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Inspect(u64),
    Settings(u64),
    Edit(Edit),
    Snapshot(PathBuf),
    Restore(PathBuf),
    RollBack(PathBuf),
    Rewind(u64),
    Checksum(IgnoredAny),
    Trace(Trace),
    Reset(u64),
    Presets(String),
    Threads(usize),
    Profile(bool),
    #[cfg(feature = "tuning")]
    BeginRun(runs::Begin),
    #[cfg(feature = "tuning")]
    EndRun(runs::End),
    #[cfg(feature = "tuning")]
    Rate(runs::Rate),
    #[cfg(feature = "tuning")]
    Recommend(runs::Subject),
    #[cfg(feature = "tuning")]
    SavePreset(runs::SavePreset),
}

const REQUESTS: [&str; 13] = [
    "inspect",
    "settings",
    "edit",
    "snapshot",
    "restore",
    "roll_back",
    "rewind",
    "checksum",
    "trace",
    "reset",
    "presets",
    "threads",
    "profile",
];
const TUNING_REQUESTS: [&str; 5] = ["begin_run", "end_run", "rate", "recommend", "save_preset"];

fn requests() -> impl Iterator<Item = &'static str> {
    REQUESTS.into_iter().chain(TUNING_REQUESTS)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trace {
    /// Left out, it is every agent.
    agent: Option<u64>,
    on: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Self::new(0, Self::RECORD_LIMIT)
    }
}

impl Protocol {
    /// The usual cap on a recording; see [`Frames::Latest`].
    pub const RECORD_LIMIT: usize = 200_000_000;
    /// The bytes in one line: room for a frame that creates a few hundred thousand agents.
    pub const LINE_BYTES: usize = 64 << 20;

    /// `rewind` can go back by so many of the frames that it has answered.
    pub fn new(rollback_ticks: usize, record_limit: usize) -> Self {
        Self {
            rollback: Rollback::new(rollback_ticks),
            recording: Recording { is_whole: false, limit: record_limit },
            #[cfg(feature = "tuning")]
            runs: runs::Runs::default(),
        }
    }

    /// Records the whole game from here on, rather than each run.
    pub fn record(&mut self, host: &mut Host) {
        self.recording.is_whole = true;
        host.record(Frames::Latest(self.recording.limit));
    }

    /// Stores whatever is being recorded, for a game that has ended or died. Gives the run's id.
    pub fn store_recording(&self, host: &Host) -> Result<Option<String>> {
        let run = match self.recording.is_whole {
            true => host.recording().filter(|it| !it.span().is_empty()).map(Run::new),
            false => host.run_so_far(<_>::default()).ok().filter(|run| run.recording.is_some()),
        };
        run.map(|run| run.save(host.project())).transpose()
    }

    /// Answers one line of JSON, which is a frame or a request, with another.
    pub fn answer(&mut self, host: &mut Host, line: &[u8]) -> Result<String> {
        if line.len() > Self::LINE_BYTES {
            return Err(Error::refused(format!(
                "the line is longer than the limit of {} MB",
                Self::LINE_BYTES >> 20
            )));
        }
        let (line, malformed) = encoding_rs::UTF_8.decode_with_bom_removal(line);
        if malformed {
            return Err(Error::refused("the line is not UTF-8"));
        }
        if !line.trim_start().starts_with('{') {
            return Err(Error::refused(r#"expected a JSON object, such as {"dt": 0.05}"#));
        }
        // Nearly every line is a frame, so the others are looked for only when it is not one.
        let not_a_frame = match parse::<Frame>(&line) {
            Ok(frame) => {
                self.rollback.keep(host);
                return spell(host.tick(&frame)?);
            }
            Err(error) => error,
        };
        let keys: BTreeMap<String, IgnoredAny> = match parse(&line) {
            Ok(keys) => keys,
            Err(error)
                if requests().any(|name| line.contains(&format!("\"{name}\"")))
                    && !line.contains("\"dt\"") =>
            {
                return Err(error);
            }
            Err(_) => BTreeMap::new(),
        };
        match requests().find(|name| keys.contains_key(*name)) {
            None => Err(blame::explain(not_a_frame, &line)),
            Some(name) if keys.len() > 1 => Err(Error::refused(format!("`{name}` needs a line of its own"))),
            Some(name) => check_offered(name).and_then(|()| self.perform(host, parse(&line)?)),
        }
    }

    /// Answers the line `{NAME: ARGUMENT}`.
    pub fn request(&mut self, host: &mut Host, name: &str, argument: &Value) -> Result<Value> {
        check_offered(name)?;
        if !argument.is_sound(limits::NESTING) {
            return Err(Error::refused(format!(
                "{name}: a number is not finite, or tables are nested too deeply"
            )));
        }
        parse(&self.perform(host, read(json!({ name: argument }))?)?)
    }

    fn perform(&mut self, host: &mut Host, request: Request) -> Result<String> {
        match request {
            Request::Inspect(agent) => return spell(host.inspect(agent)?),
            Request::Settings(agent) => return spell(json!({ "values": host.settings(agent)? })),
            Request::Presets(mind) => {
                let each = host
                    .project()
                    .presets(&mind)?
                    .map(|(name, it)| json!({ "name": name, "about": it.about }));
                return spell(json!({ "presets": each.collect::<Vec<_>>() }));
            }
            Request::Checksum(_) => {
                let snapshot = host.snapshot();
                return spell(
                    json!({ "tick": snapshot.tick(), "checksum": format!("{:016x}", snapshot.checksum()) }),
                );
            }
            #[cfg(feature = "tuning")]
            Request::BeginRun(begin) => return spell(self.runs.begin(host, self.recording, begin)?),
            #[cfg(feature = "tuning")]
            Request::EndRun(end) => return spell(self.runs.end(host, self.recording, end)?),
            #[cfg(feature = "tuning")]
            Request::Rate(rate) => return spell(runs::rate(host, rate)?),
            #[cfg(feature = "tuning")]
            Request::Recommend(subject) => return spell(runs::recommend(host, &subject)?),
            #[cfg(feature = "tuning")]
            Request::SavePreset(save) => return spell(runs::save_preset(host, &save)?),
            Request::Profile(on) => {
                let profile = host.profile();
                host.set_profiling(on);
                return spell(json!({ "profile": profile }));
            }
            Request::Threads(threads) => host.set_threads(threads)?,
            Request::Edit(edit) => host.edit(&edit)?,
            Request::Snapshot(file) => host.snapshot().save(file)?,
            Request::Restore(file) => return self.restored(host.load_game(&Snapshot::load(file)?)?),
            Request::RollBack(file) => return self.restored(host.roll_back(&Snapshot::load(file)?)?),
            Request::Rewind(tick) => return spell_restored(&self.rollback.rewind(host, tick)?),
            Request::Trace(Trace { agent: Some(agent), on }) => host.trace_agent(agent, on),
            Request::Trace(Trace { agent: None, on }) => host.trace_all(on),
            Request::Reset(seed) => return self.reset(host, seed),
        }
        spell(json!({ "ok": true }))
    }

    fn reset(&mut self, host: &mut Host, seed: u64) -> Result<String> {
        let stored = if self.recording.is_whole { self.store_recording(host) } else { Ok(None) };
        host.reset(seed);
        self.rollback.forget();
        if self.recording.is_whole {
            self.record(host);
        }
        spell(match stored {
            Ok(None) => json!({ "ok": true }),
            Ok(Some(id)) => json!({ "ok": true, "run": id }),
            Err(error) => json!({ "ok": true, "warnings": error.into_problems() }),
        })
    }

    fn restored(&mut self, restored: Restored) -> Result<String> {
        self.rollback.forget();
        spell_restored(&restored)
    }
}

fn spell_restored(restored: &Restored) -> Result<String> {
    let mut answer = json!(restored);
    answer["ok"] = true.into();
    spell(answer)
}

fn check_offered(name: &str) -> Result<()> {
    if !cfg!(feature = "tuning") && TUNING_REQUESTS.contains(&name) {
        return Err(Error::refused(format!("`{name}` needs a build with tuning")));
    }
    requests()
        .find(|known| *known == name)
        .map(drop)
        .ok_or_else(|| Error::unknown("request", name, requests()))
}

fn refusal(cause: impl ToString) -> Error {
    Error::refused(cause.to_string())
}

fn spell(answer: impl serde::Serialize) -> Result<String> {
    serde_json::to_string(&answer).map_err(refusal)
}

fn read<'de, T: Deserialize<'de>>(from: impl Deserializer<'de>) -> Result<T> {
    serde_path_to_error::deserialize(from).map_err(refusal)
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(line.trim_end());
    let parsed = read(&mut reader)?;
    reader.end().map(|()| parsed).map_err(refusal)
}

/// Reads a frame from plain data with the keys of the pipe's JSON.
impl TryFrom<&Value> for Frame {
    type Error = Error;

    fn try_from(value: &Value) -> Result<Self> {
        let entities = value["set"].items();
        // As JSON, a NaN would be null, and so would take a property away.
        let unsound = entities.iter().enumerate().find_map(|(place, entity)| {
            let (key, _) = entity.entries().find(|(_, part)| !part.is_sound(limits::NESTING + 1))?;
            Some(format!("set[{place}].{key}: a number is not finite, or tables are nested too deeply"))
        });
        let read = unsound.map_or_else(|| value.parse(), Err).map_err(Error::refused);
        read.map_err(|error| blame::name_the_entity(error, |place| entities.get(place)?["id"].as_id()))
    }
}
