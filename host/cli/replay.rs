//! `hotwit replay`

use anyhow::{Result, bail};
use hotwit::Value;
use hotwit::record::{Fork, Inquiry, Moment, Recording, Run};
use serde_json::json;

use crate::console::Console;
use crate::impact::{Leave, impact};
use crate::reasons;
use crate::values::Sets;

/// A whole Method may have been written again.
const CHANGES_TOLD: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A stored run's id, or `last` for the newest; with --all, any number of them [default: every stored run]
    #[arg(value_name = "RUN", required_unless_present = "all")]
    runs: Vec<String>,
    #[command(flatten)]
    sets: Sets,
    /// Ask every decision again, group those that differ, and exit with 1 if any does
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    leave: Leave,
    /// Show one agent on this frame, as --all names them
    #[arg(long, value_name = "N", requires = "agent", conflicts_with = "all")]
    frame: Option<u64>,
    /// That agent
    #[arg(long, value_name = "ID", requires = "frame")]
    agent: Option<u64>,
}

pub fn replay(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    if args.all {
        return impact(console, &project, &args.runs, &args.sets.values(), &args.leave);
    }
    let [given] = &args.runs[..] else { bail!("this takes one run; add --all to compare several") };
    let id = Run::id_of(&project, given)?;
    let run = Run::load(&project, &id)?;
    if let Some((frame, agent)) = args.frame.zip(args.agent) {
        return tell_moment(
            console,
            &Inquiry::new(&project, &args.sets.values())?.moment(&run, frame, agent)?,
        );
    }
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
    let Fork { t, agent, .. } = fork;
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
    tell_sides(console, fork)
}

fn tell_moment(console: &Console, moment: &Moment) -> Result<()> {
    let (t, agent) = (moment.fork.t, moment.fork.agent.unwrap_or_default());
    console.say(match &moment.because {
        Some(because) => format!(
            "Agent {agent} decides otherwise at {t} s, because {}.\n",
            because.replace(char::is_control, " ")
        ),
        None => format!("Agent {agent} decides the same at {t} s.\n"),
    })?;
    tell_sides(console, &moment.fork)?;
    console.answer(json!({ "same": moment.because.is_none(), "moment": moment }))
}

fn tell_sides(console: &Console, fork @ Fork { recorded, replayed, .. }: &Fork) -> Result<()> {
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

/// A line for each file that has changed, and one for each value.
pub fn changed(Fork { files, values, .. }: &Fork) -> [Vec<String>; 2] {
    let shown = |value: &Value| if value.is_nil() { "nothing".into() } else { value.to_string() };
    let values =
        values.iter().map(|(path, (then, now))| format!("{path}: {} to {}", shown(then), shown(now)));
    [files.clone(), values.collect()]
}

fn tell_changes(console: &Console, fork: &Fork) -> Result<()> {
    if fork.files.is_empty() && fork.values.is_empty() {
        return Ok(());
    }
    console.say("What has changed:")?;
    for lines in changed(fork) {
        let rest = (lines.len() > CHANGES_TOLD).then(|| format!("and {} more", lines.len() - CHANGES_TOLD));
        console.table(lines.into_iter().take(CHANGES_TOLD).chain(rest).map(|line| [line]))?;
    }
    console.say("")
}
