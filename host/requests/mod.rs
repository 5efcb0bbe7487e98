//! One table of requests, which the pipe, the bindings and the editor all answer from.

mod blame;
#[cfg(feature = "tuning")]
mod runs;
mod table;

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use self::table::{Call, REQUESTS};
use crate::runtime::record::{Frames, Run};
use crate::{Error, Frame, Host, Result, Value, files, limits};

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
#[derive(Clone)]
pub struct Protocol {
    recording: Recording,
    #[cfg(feature = "tuning")]
    begun: Option<runs::Begin>,
}

#[derive(Clone, Copy)]
struct Recording {
    /// Whether the whole game is being recorded, so that no run may start a recording of its own.
    is_whole: bool,
    limit: usize,
}

impl Default for Protocol {
    fn default() -> Self {
        Self::new(Self::RECORD_LIMIT)
    }
}

impl Protocol {
    /// The usual cap on a recording; see [`Frames::Latest`].
    pub const RECORD_LIMIT: usize = 200_000_000;
    /// The bytes in one line: room for a frame that creates a few hundred thousand agents.
    pub const LINE_BYTES: usize = 64 << 20;

    /// With a cap of its own on a recording.
    pub fn new(record_limit: usize) -> Self {
        Self {
            recording: Recording { is_whole: false, limit: record_limit },
            #[cfg(feature = "tuning")]
            begun: None,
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

    /// Reads the next line, if there is one. Of one that is too long, it keeps just enough for that to be refused.
    pub fn read_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        input.by_ref().take(Self::LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
        if line.len() > Self::LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    /// As [`answer`](Self::answer), with a refusal as a line too. It is [in ASCII](Self::in_ascii).
    pub fn line_for(&mut self, host: &mut Host, line: &[u8]) -> String {
        let refusal = |error: Error| serde_json::json!({ "errors": error.into_problems() }).to_string();
        Self::in_ascii(self.answer(host, line).unwrap_or_else(refusal))
    }

    /// The same JSON with every other letter escaped, so that it does not matter which encoding a reader assumes.
    pub fn in_ascii(json: String) -> String {
        files::in_ascii(json)
    }

    /// Whether a line is a frame that a breakpoint holds.
    #[cfg(feature = "editor")]
    pub(crate) fn is_held(host: &mut Host, line: &[u8]) -> bool {
        let frame = || parse::<Frame>(&encoding_rs::UTF_8.decode_with_bom_removal(line).0).ok();
        host.has_breakpoints() && frame().is_some_and(|frame| host.is_held_at(&frame))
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
            Ok(frame) => return spell(host.tick(&frame)?),
            Err(error) => error,
        };
        let keys: BTreeMap<String, IgnoredAny> = match parse(&line) {
            Ok(keys) => keys,
            Err(error)
                if Self::requests().any(|name| line.contains(&format!("\"{name}\"")))
                    && !line.contains("\"dt\"") =>
            {
                return Err(error);
            }
            Err(_) => BTreeMap::new(),
        };
        match Self::requests().find(|name| keys.contains_key(*name)) {
            None => Err(blame::explain(not_a_frame, &line)),
            Some(name) if keys.len() > 1 => Err(Error::refused(format!("`{name}` needs a line of its own"))),
            Some(name) => self.perform(host, name, parse::<Json>(&line)?[name].take()),
        }
    }

    /// Answers the line `{NAME: ARGUMENT}`.
    pub fn request(&mut self, host: &mut Host, name: &str, argument: &Value) -> Result<Value> {
        if !argument.is_sound(limits::NESTING) {
            return Err(Error::refused(format!(
                "{name}: a number is not finite, or tables are nested too deeply"
            )));
        }
        parse(&self.perform(host, name, serde_json::json!(argument))?)
    }

    /// The name of every request.
    pub fn requests() -> impl Iterator<Item = &'static str> {
        REQUESTS.iter().map(|(name, _)| *name)
    }

    fn perform(&mut self, host: &mut Host, name: &str, argument: Json) -> Result<String> {
        let row = REQUESTS.iter().find(|(known, _)| *known == name);
        let (name, answer) = row.ok_or_else(|| Error::unknown("request", name, Self::requests()))?;
        answer(&mut Call { protocol: self, name, argument }, host)
    }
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

impl Frame {
    /// A part of a frame, from a table with any of its keys but `dt`.
    pub fn part(keys: &Value) -> crate::Result<Self> {
        let entries = keys.entries().map(|(key, value)| (key, value.clone()));
        Self::try_from(&entries.chain([("dt", 0.into())]).collect::<Value>())
    }
}

/// Reads a frame from plain data with the keys of the pipe's JSON.
impl TryFrom<&Value> for Frame {
    type Error = Error;

    fn try_from(value: &Value) -> Result<Self> {
        for (place, entity) in value["set"].items().iter().enumerate() {
            // As JSON, a NaN would be null, and so would take a property away.
            if let Some((key, _)) = entity.entries().find(|(_, part)| !part.is_sound(limits::NESTING + 1)) {
                let message =
                    format!("set[{place}].{key}: a number is not finite, or tables are nested too deeply");
                return Err(blame::in_entity(Error::refused(message), entity));
            }
        }
        serde_path_to_error::deserialize(serde_json::json!(value))
            .map_err(|error| blame::name_the_entity(&error, value))
    }
}
