//! `hotwit replay`

use anyhow::Result;
use hotwit::Value;
use hotwit::record::{Fork, Recording, Run};
use serde_json::json;

use crate::console::Console;
use crate::reasons;
use crate::values::Sets;

/// A whole Method may have been written again.
const CHANGES_TOLD: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A stored run's id, or `last` for the newest
    run: String,
    #[command(flatten)]
    sets: Sets,
}

pub fn replay(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let run = Run::load(&project, &Run::id_of(&project, &args.run)?)?;
    if run.recording.as_ref().is_some_and(Recording::was_changed_live) {
        console
            .note("this run was edited while it played, and each of those edits is made again at its moment");
    }
    let fork = run.what_if(&project, &args.sets.values())?;
    let (span, starts_at_s) =
        run.recording.as_ref().map(|it| (it.span(), it.starts_at_s())).unwrap_or_default();
    let (dropped, kept) = (span.start, span.end.saturating_sub(span.start));
    if dropped > 0 {
        console.say(format_args!(
            "This run was too long to keep whole. Its first {dropped} frames, up to {starts_at_s} s, were dropped, so\n\
             nothing is known of them. The replay starts there, with the agents as they were in the run.\n"
        ))?;
    }
    match &fork {
        None if dropped > 0 => {
            console.say(format_args!("No decision differs in the {kept} frames that were kept."))?
        }
        None => console.say("Every decision is the same as in the stored run.")?,
        Some(fork) => tell(console, fork)?,
    }
    console.answer(json!({ "same": fork.is_none(), "first_difference": fork, "frames_dropped": dropped, "frames_kept": kept }))
}

fn tell(console: &Console, fork: &Fork) -> Result<()> {
    let Fork { t, agent, recorded, replayed, .. } = fork;
    if fork.release_changed {
        console.say(
            "The release has changed since this run was stored, and today's plays it otherwise even under its own\n\
             files. Its metrics and scores still count.\n",
        )?;
    }
    let Some(agent) = agent else {
        return console.say(format_args!("The first different decision is at {t} s."));
    };
    console.say(format_args!("Agent {agent} first decides otherwise at {t} s.\n"))?;
    tell_changes(console, fork)?;
    match recorded {
        Some(recorded) => reasons::tell(console, "In the stored run", recorded)?,
        None if fork.release_changed => {
            console.say("Only the release that made it could give its reasons then.")?
        }
        None => console.say(
            "The run does not repeat even under its own files, so its reasons are not known.\n\
             A script may be hiding state; --self-check finds that.",
        )?,
    }
    console.say("")?;
    replayed.iter().try_for_each(|replayed| reasons::tell(console, "Now", replayed))
}

fn tell_changes(console: &Console, Fork { files, values, .. }: &Fork) -> Result<()> {
    if files.is_empty() && values.is_empty() {
        return Ok(());
    }
    let shown = |value: &Value| if value.is_nil() { "nothing".into() } else { value.to_string() };
    let values =
        values.iter().map(|(path, (then, now))| format!("{path}: {} to {}", shown(then), shown(now)));
    console.say("What has changed:")?;
    for lines in [files.clone(), values.collect()] {
        let rest = (lines.len() > CHANGES_TOLD).then(|| format!("and {} more", lines.len() - CHANGES_TOLD));
        console.table(lines.into_iter().take(CHANGES_TOLD).chain(rest).map(|line| [line]))?;
    }
    console.say("")
}
