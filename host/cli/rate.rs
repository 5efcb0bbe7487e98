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
    #[arg(allow_negative_numbers = true, required_unless_present = "undo")]
    score: Option<f64>,
    /// Words to keep with the score
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Take the run's score back
    #[arg(long, conflicts_with_all = ["score", "note"])]
    undo: bool,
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

    let old = goal.stars(&id);
    let deed = if let Some(stars) = args.score {
        args.note.as_deref().map_or(Ok(()), Goal::check_note)?;
        goal.rate(&id, &run, stars)?;
        goal.amend(&id, None, args.note.as_deref())?;
        format!("gets {stars} of 5{}", old.map_or(String::new(), |old| format!(", in place of {old}")))
    } else {
        goal.withdraw(&id)?;
        "no longer has a score".into()
    };
    let count = goal.scored_runs();
    let scores = if count == 1 { "score" } else { "scores" };
    console.say(format_args!("{id} {deed}. The goal `{name}` has {count} {scores}."))?;
    let mut answer = json!({ "changes": [], "run": id, "goal": name, "scores": count, "caveat": null });
    if count == 0 {
        return console.answer(answer);
    }

    let failed = if args.undo { "tuning failed:" } else { "the score is kept, but tuning failed:" };
    let best = recommend(console, &goal).inspect_err(|_| console.note(failed))?;
    list_changes(console, &best.changes)?;
    best.caveat.iter().try_for_each(|caveat| console.say(caveat))?;
    let flag = if name == Goal::DEFAULT { String::new() } else { format!(" --goal {name}") };
    console.say(format_args!("\nTo score another: hotwit tune next {mind}{flag}"))?;
    console.say(format_args!("To keep the best so far: hotwit preset save {mind} NAME{flag}"))?;
    (answer["changes"], answer["caveat"]) = (json!(best.changes), json!(best.caveat));
    console.answer(answer)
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
