//! `hotwit tune search`, and how the other commands leave one running.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use hotwit::tuning::{Goal, Tuner};
use serde_json::json;

use super::detach::detach;
use super::next::check_playable;
use super::{Subject, ask};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Play nothing, and end the search that is in the background
    #[arg(long)]
    stop: bool,
    /// Be that search
    #[arg(long, hide = true, conflicts_with = "stop")]
    background: bool,
}

pub fn search(console: &Console, args: &Args) -> Result<()> {
    let goal = args.subject.open(console)?;
    check_playable(&goal)?;
    if args.stop {
        Tuner::new(&goal).stop_background()?;
        console.say("Any search in the background ends with the runs that it has under way.")?;
    } else if args.background {
        ask(console, &goal, |tuner| tuner.search_in_background())?;
    } else {
        ask(console, &goal, |tuner| tuner.search())?;
        console.say(format_args!("The search has caught up with the goal `{}`.", goal.name()))?;
    }
    console.answer(json!({ "goal": goal.name() }))
}

/// Answers from the runs that are known, and leaves the search to go on in the background. Also says whether it does.
///
/// A program that has stated a budget counts on the same answers every time, so for it the search comes first.
pub fn ask_at_once<T>(
    console: &Console,
    goal: &Goal,
    question: impl FnOnce(&Tuner<'_>) -> hotwit::Result<T>,
) -> Result<(T, bool)> {
    let game = goal.playable();
    let tuner = Tuner::new(goal).maybe_playing(game.as_deref()).without_waiting();
    if let Some(failure) = tuner.failure() {
        console.note(format_args!("warning: the last search failed, and is being tried again: {failure}"));
    }
    let answer =
        if console.json && goal.has_budget()? { ask(console, goal, question)? } else { question(&tuner)? };
    let is_behind = tuner.is_behind()?;
    if is_behind {
        leave_running(console, goal).context("the search cannot be started")?;
    }
    Ok((answer, is_behind))
}

fn leave_running(console: &Console, goal: &Goal) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["tune", "search", "--background"]).arg(format!("--goal={}", goal.name()));
    if let Some(root) = console.root() {
        command.arg("--root").arg(root);
    }
    for folder in &console.mods {
        command.arg("--mod").arg(folder);
    }
    command.args(["--", goal.mind()]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command);
    command.spawn().map(drop)
}
