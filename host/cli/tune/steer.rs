//! `hotwit tune want`, `lock`, `unlock`, `undo` and `goals`

use anyhow::{Context, Result};
use hotwit::tuning::Goal;
use serde_json::json;

use super::{Subject, Wishes, open_goal, retune, start, tell};
use crate::console::Console;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("wishes").multiple(true).required(true))]
pub struct Want {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    wishes: Wishes,
}

#[derive(clap::Args)]
pub struct Lock {
    #[command(flatten)]
    subject: Subject,
    /// A tunable value, to stay where the files have it or at VALUE; with none, the held values are listed
    #[arg(value_name = "PATH[=VALUE]", value_parser = lock_at)]
    locks: Vec<(String, Option<f64>)>,
}

#[derive(clap::Args)]
pub struct Unlock {
    #[command(flatten)]
    subject: Subject,
    /// A tunable value
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
}

fn lock_at(text: &str) -> Result<(String, Option<f64>), &'static str> {
    let (path, value) =
        text.split_once('=').map_or((text, None), |(path, value)| (path, Some(value.trim().parse())));
    Ok((path.trim().into(), value.transpose().map_err(|_| "expected a number after `=`")?))
}

pub fn want(console: &Console, Want { subject, wishes }: &Want) -> Result<()> {
    let mut goal = subject.open(console)?;
    goal.wish(&wishes.more, &wishes.less)?;
    start(&mut goal, &[], |setup| setup)?;
    retune(console, &goal, "Noted", json!({}))
}

pub fn lock(console: &Console, Lock { subject, locks }: &Lock) -> Result<()> {
    let mut goal = subject.open(console)?;
    goal.lock(locks)?;
    list_holds(console, &goal)
}

pub fn unlock(console: &Console, Unlock { subject, paths }: &Unlock) -> Result<()> {
    let mut goal = subject.open(console)?;
    goal.unlock(paths)?;
    list_holds(console, &goal)
}

fn list_holds(console: &Console, goal: &Goal) -> Result<()> {
    let holds = tell::holds(console, goal, |_| true)?;
    if holds.is_empty() {
        console.say("Every tunable value may move.")?;
    }
    console.answer(json!({ "held": holds }))
}

pub fn undo(console: &Console, subject: &Subject) -> Result<()> {
    let mut goal = subject.open(console)?;
    let last = goal.last_judgement().cloned();
    let last = last.with_context(|| format!("the goal `{}` has nothing to take back", goal.name()))?;
    let again = goal.undo(&last.key())?.map(|earlier| format!(". This counts again: {earlier}"));
    retune(console, &goal, &format!("Taken back: {last}{}", again.unwrap_or_default()), json!({}))
}

pub fn goals(console: &Console, mind: &str) -> Result<()> {
    let project = console.project()?;
    let goals = Goal::list(&project, mind)?.into_iter().map(|name| open_goal(console, &project, mind, &name));
    let goals = goals.collect::<Result<Vec<_>>>()?;
    if goals.is_empty() {
        console.say(format_args!("`{mind}` has no goals yet."))?;
    }
    console.table(goals.iter().map(|goal| {
        let start =
            if goal.presets().is_empty() { "the Method files".into() } else { goal.presets().join(" + ") };
        [goal.name().into(), format!("from {start}"), goal.summary()]
    }))?;
    let about = |it: &Goal| json!({ "name": it.name(), "presets": it.presets(), "scores": it.scored_runs(), "aims": it.aims() });
    console.answer(json!({ "goals": goals.iter().map(about).collect::<Vec<_>>() }))
}
