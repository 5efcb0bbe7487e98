//! Every request: its name, and what it does.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::{Protocol, read, spell};
use crate::{Frame, Host, Result, Snapshot, Value};

/// One asking of a request.
pub struct Call<'a> {
    pub protocol: &'a mut Protocol,
    pub name: &'static str,
    pub argument: Json,
}

impl Call<'_> {
    /// It is read under the request's name, so that an error has that in its place.
    pub fn argument<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line: BTreeMap<String, T> = read(json!({ self.name: self.argument.take() }))?;
        Ok(line.into_values().next().expect("it was just put there"))
    }
}

type Answer = fn(&mut Call<'_>, &mut Host) -> Result<String>;

macro_rules! with_tuning {
    ($answer:ident) => {{
        #[cfg(feature = "tuning")]
        let answer: Answer = |call, host| spell(super::runs::$answer(call, host)?);
        #[cfg(not(feature = "tuning"))]
        let answer: Answer =
            |call, _| Err(crate::Error::refused(format!("`{}` needs a build with tuning", call.name)));
        answer
    }};
}

pub const REQUESTS: &[(&str, Answer)] = &[
    ("inspect", |call, host| spell(host.inspect(call.argument()?)?)),
    ("settings", |call, host| spell(json!({ "values": host.settings(call.argument()?)? }))),
    ("edit", |call, host| ok(host.edit(&call.argument()?)?)),
    ("check", |call, host| ok(host.check(&Frame::try_from(&call.argument::<Value>()?)?)?)),
    ("snapshot", |call, host| ok(host.snapshot().save(call.argument::<PathBuf>()?)?)),
    ("restore", |call, host| ok(host.load_game(&Snapshot::load(call.argument::<PathBuf>()?)?)?)),
    ("roll_back", |call, host| ok(host.roll_back(&Snapshot::load(call.argument::<PathBuf>()?)?)?)),
    ("keep_ticks", |call, host| ok(call.argument::<u16>().map(|ticks| host.keep_ticks(ticks.into()))?)),
    ("rewind", |call, host| ok(host.rewind(call.argument()?)?)),
    ("self_check", |call, host| ok(call.argument::<u16>().map(|ticks| host.self_check(ticks.into()))?)),
    ("checksum", checksum),
    ("trace", trace),
    ("record", record),
    ("reset", reset),
    ("presets", presets),
    ("threads", |call, host| ok(host.set_threads(call.argument()?)?)),
    ("hook_only", hook_only),
    ("profile", profile),
    ("begin_run", with_tuning!(begin)),
    ("end_run", with_tuning!(end)),
    ("rate", with_tuning!(rate)),
    ("recommend", with_tuning!(recommend)),
    ("save_preset", with_tuning!(save_preset)),
];

/// `{"ok": true}`, with the keys of anything that has come of it.
fn ok(result: impl serde::Serialize) -> Result<String> {
    let mut answer = json!(result);
    answer["ok"] = true.into();
    spell(answer)
}

fn checksum(_: &mut Call<'_>, host: &mut Host) -> Result<String> {
    let snapshot = host.snapshot();
    spell(json!({ "tick": snapshot.tick(), "checksum": format!("{:016x}", snapshot.checksum()) }))
}

fn hook_only(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    host.hook_only(call.argument::<Option<Vec<u64>>>()?.as_deref());
    ok(())
}

fn trace(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Trace {
        agent: Option<u64>,
        on: bool,
    }
    match call.argument()? {
        Trace { agent: Some(agent), on } => host.trace_agent(agent, on),
        Trace { agent: None, on } => host.trace_all(on),
    }
    ok(())
}

/// Either way, a recording of the whole game that is under way is stored.
fn record(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    let is_on = call.argument()?;
    let stored = store_the_whole(call.protocol, host)?;
    if is_on {
        call.protocol.record(host);
    } else if std::mem::take(&mut call.protocol.recording.is_whole) {
        host.stop_recording();
    }
    ok(stored)
}

fn store_the_whole(protocol: &Protocol, host: &Host) -> Result<Json> {
    let id = if protocol.recording.is_whole { protocol.store_recording(host)? } else { None };
    Ok(id.map_or(Json::Null, |id| json!({ "run": id })))
}

fn reset(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    let seed = call.argument()?;
    // A full disk must not keep the next match from starting.
    let stored = store_the_whole(call.protocol, host)
        .unwrap_or_else(|error| json!({ "warnings": error.into_problems() }));
    host.reset(seed);
    if call.protocol.recording.is_whole {
        call.protocol.record(host);
    }
    ok(stored)
}

fn presets(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    let mind: String = call.argument()?;
    let each = host.project().presets(&mind)?.map(|(name, it)| json!({ "name": name, "about": it.about }));
    spell(json!({ "presets": each.collect::<Vec<_>>() }))
}

fn profile(call: &mut Call<'_>, host: &mut Host) -> Result<String> {
    let profile = host.profile();
    host.set_profiling(call.argument()?);
    spell(json!({ "profile": profile }))
}
