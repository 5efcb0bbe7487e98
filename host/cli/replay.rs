//! `hotwit replay`

use anyhow::Result;
use hotwit::record::{Fork, Recording, Run};
use serde_json::json;

use crate::console::Console;
use crate::reasons;
use crate::values::Sets;

#[derive(clap::Args)]
pub struct Args {
    /// A stored run's id, or `last` for the newest
    run: String,
    #[command(flatten)]
    sets: Sets,
}

pub fn replay(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let run = Run::load(&project, &Console::run_id(&project, &args.run)?)?;
    if run.recording.as_ref().is_some_and(Recording::was_changed_live) {
        console
            .note("this run was edited while it played, and each of those edits is made again at its moment");
    }
    let fork = run.what_if(&project, &args.sets.values())?;
    match &fork {
        None => console.say("Every decision is the same as in the stored run.")?,
        Some(fork) => tell(console, fork)?,
    }
    console.answer(json!({ "same": fork.is_none(), "first_difference": fork }))
}

fn tell(console: &Console, Fork { t, agent, recorded, replayed, .. }: &Fork) -> Result<()> {
    let Some(agent) = agent else {
        return console.say(format_args!("The first different decision is at {t} s."));
    };
    console.say(format_args!("Agent {agent} first decides otherwise at {t} s.\n"))?;
    match recorded {
        Some(recorded) => reasons::tell(console, "In the stored run", recorded)?,
        None => console.say(
            "The run does not repeat even under its own files, so its reasons are not known.\n\
             A script may be hiding state; --self-check finds that.",
        )?,
    }
    console.say("")?;
    replayed.iter().try_for_each(|replayed| reasons::tell(console, "Now", replayed))
}
