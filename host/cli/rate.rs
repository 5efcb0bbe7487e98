//! `hotwit rate`

use anyhow::{Context, Result};
use hotwit::record::Run;
use hotwit::tuning::{Change, Goal};
use serde_json::json;

use crate::console::Console;
use crate::tune::{open_goal, recommend};

#[derive(clap::Args)]
pub struct Args {
    /// A stored run's id, or `last` for the newest
    run: String,
    /// From 1 (worst) to 5 (best); halves are fine
    #[arg(allow_negative_numbers = true)]
    score: f64,
    /// What the score is for [default: the goal that the run was played for, or else `default`]
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
}

pub fn rate(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let id = Console::run_id(&project, &args.run)?;
    let run = Run::load(&project, &id)?;
    let mind = run.mind.as_deref().with_context(|| format!("run {id} names no mind for a score to tune"))?;
    let name = args.goal.as_deref().or(run.goal.as_deref()).unwrap_or(Goal::DEFAULT);
    let mut goal = open_goal(console, &project, mind, name)?;

    let replaced = goal.stars(&id).map_or(String::new(), |stars| format!(", in place of {stars}"));
    goal.rate(&id, &run, args.score)?;
    let (stars, count) = (args.score, goal.scored_runs());
    let scores = if count == 1 { "score" } else { "scores" };
    console.say(format_args!("{id} gets {stars} of 5{replaced}. The goal `{name}` has {count} {scores}."))?;

    let best =
        recommend(console, &goal).inspect_err(|_| console.note("the score is kept, but tuning failed:"))?;
    list_changes(console, &best.changes)?;
    best.caveat.iter().try_for_each(|caveat| console.say(caveat))?;
    let flag = if name == Goal::DEFAULT { String::new() } else { format!(" --goal {name}") };
    console.say(format_args!("\nTo score another: hotwit tune next {mind}{flag}"))?;
    console.say(format_args!("To keep the best so far: hotwit preset save {mind} NAME{flag}"))?;
    let (changes, caveat) = (best.changes, best.caveat);
    console.answer(json!({ "changes": changes, "run": id, "goal": name, "scores": count, "caveat": caveat }))
}

fn list_changes(console: &Console, changes: &[Change]) -> Result<()> {
    console.say(if changes.is_empty() {
        "The best weights so far stay as they were."
    } else {
        "The best weights so far move:"
    })?;
    let width = changes.iter().map(|change| change.path.chars().count()).max().unwrap_or(0);
    changes.iter().try_for_each(|Change { path, from, to, .. }| {
        let way = if to > from { "up" } else { "down" };
        console.say(format_args!("  {path:width$}  {way} from {from} to {to}"))
    })
}
