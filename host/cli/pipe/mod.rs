//! `hotwit pipe`: exactly one line out for each line in.

mod rollback;
mod runs;

use std::io::{BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::{Result, anyhow, bail};
use hotwit::record::{Frames, Run};
use hotwit::{Edit, Frame, Host, Snapshot};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use self::rollback::Rollback;
use crate::console::{Console, problems};

/// Room for a frame that creates a few hundred thousand agents.
const LINE_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The same seed and frames give the same replies
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Put every agent's decisions and reasons in each reply
    #[arg(long)]
    trace: bool,
    /// Store the frames as a run when the input ends, for `hotwit replay`
    #[arg(long)]
    record: bool,
    /// How many entity updates and events a recording keeps; past that, its older half is dropped
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    record_limit: usize,
    /// Keep this many ticks in memory, for {"rewind": TICK}
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    rollback: Option<u16>,
    /// After each tick, rewind this many, run them again and compare; it finds scripts that hide state
    #[arg(long, value_name = "TICKS", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    self_check: Option<u16>,
    /// Serve the editor for this game; its address goes to standard error
    #[arg(long)]
    editor: bool,
    /// The editor's port [default: any that is free]
    #[arg(long, value_name = "N", requires = "editor")]
    port: Option<u16>,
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
    Rewind(u64),
    Checksum(IgnoredAny),
    BeginRun(runs::Begin),
    EndRun(runs::End),
    Rate(runs::Rate),
    Recommend(runs::Subject),
}

const REQUESTS: [&str; 11] = [
    "inspect",
    "settings",
    "edit",
    "snapshot",
    "restore",
    "rewind",
    "checksum",
    "begin_run",
    "end_run",
    "rate",
    "recommend",
];

pub fn pipe(console: &Console, args: &Args) -> Result<()> {
    let mut host = Host::new(&console.project()?, args.seed)?;
    host.trace_all(args.trace);
    host.self_check(args.self_check.unwrap_or(0).into());
    host.watch_files()?;
    if args.record {
        host.record(Frames::Latest(args.record_limit));
    }
    if args.editor {
        console.note(format_args!("the editor is at {}", host.serve_editor(args.port.unwrap_or(0))?));
    }
    let host = Arc::new(Mutex::new(host));
    if args.editor {
        attend_while_idle(Arc::downgrade(&host));
    }
    let host = || host.lock().unwrap_or_else(PoisonError::into_inner);

    let mut runs = runs::Runs { is_recording: args.record, limit: args.record_limit, begun: None };
    let mut rollback = Rollback::new(args.rollback.unwrap_or(0).into());
    let (mut input, mut output, mut line) = (std::io::stdin().lock(), std::io::stdout().lock(), Vec::new());
    while input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let answer = if line.len() as u64 == LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(anyhow!("the line is longer than the limit of {} MB", LINE_BYTES >> 20))
        } else {
            answer(&mut host(), &mut runs, &mut rollback, &line)
        };
        writeln!(
            output,
            "{}",
            answer.unwrap_or_else(|error| json!({ "errors": problems(error) }).to_string())
        )?;
        output.flush()?;
        line.clear();
    }

    let host = host();
    if let Some(recording) = host.recording().filter(|_| args.record) {
        console.note(format_args!("stored as {}", Run::new(recording).save(host.project())?));
    }
    Ok(())
}

/// A game that has paused sends no frames, and the editor must still answer.
fn attend_while_idle(host: Weak<Mutex<Host>>) {
    std::thread::spawn(move || {
        while let Some(host) = host.upgrade() {
            host.try_lock().iter_mut().for_each(|host| host.attend_editor());
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
    });
}

fn answer(host: &mut Host, runs: &mut runs::Runs, rollback: &mut Rollback, line: &[u8]) -> Result<String> {
    let (line, malformed) = encoding_rs::UTF_8.decode_with_bom_removal(line);
    if malformed {
        bail!("the line is not UTF-8");
    }
    if !line.trim_start().starts_with('{') {
        bail!("expected a JSON object, such as {{\"dt\": 0.05}}");
    }
    // Nearly every line is a frame, so the others are looked for only when it is not one.
    let not_a_frame = match parse::<Frame>(&line) {
        Ok(frame) => {
            rollback.keep(host);
            return Ok(serde_json::to_string(host.tick(&frame)?)?);
        }
        Err(error) => error,
    };
    let keys: std::collections::BTreeMap<String, IgnoredAny> = parse(&line)?;
    match keys.keys().find(|key| REQUESTS.contains(&key.as_str())) {
        None => return Err(not_a_frame),
        Some(key) if keys.len() > 1 => bail!("`{key}` needs a line of its own"),
        Some(_) => {}
    }
    match parse(&line)? {
        Request::Inspect(agent) => return Ok(serde_json::to_string(&host.inspect(agent)?)?),
        Request::Settings(agent) => return Ok(json!({ "values": host.settings(agent)? }).to_string()),
        Request::BeginRun(begin) => return Ok(runs.begin(host, begin)?.to_string()),
        Request::EndRun(end) => return Ok(runs.end(host, end)?.to_string()),
        Request::Rate(rate) => return Ok(runs::rate(host, rate)?.to_string()),
        Request::Recommend(subject) => return Ok(runs::recommend(host, &subject)?.to_string()),
        Request::Checksum(_) => {
            let snapshot = host.snapshot();
            return Ok(
                json!({ "tick": snapshot.tick(), "checksum": format!("{:016x}", snapshot.checksum()) })
                    .to_string(),
            );
        }
        Request::Edit(edit) => host.edit(&edit)?,
        Request::Snapshot(file) => host.snapshot().save(file)?,
        Request::Restore(file) => host.restore(&Snapshot::load(file)?).map(|()| rollback.forget())?,
        Request::Rewind(tick) => rollback.rewind(host, tick)?,
    }
    Ok(json!({ "ok": true }).to_string())
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(line.trim_end());
    let parsed = serde_path_to_error::deserialize(&mut reader).map_err(|error| anyhow!(error.to_string()))?;
    reader.end()?;
    Ok(parsed)
}
