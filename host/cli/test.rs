//! `hotwit test` and `hotwit pin`

use anyhow::Result;
use hotwit::record::Run;
use hotwit::scenario::{Pin, Played, Selection};
use serde_json::json;

use crate::console::{Console, Told};
use crate::reasons;
use crate::values::{Layers, time_s};

#[derive(clap::Args)]
pub struct Args {
    /// Only the scenarios whose paths have one of these in them
    names: Vec<String>,
    #[command(flatten)]
    layers: Layers,
}

#[derive(clap::Args)]
pub struct PinArgs {
    /// A stored run's id, or `last` for the newest
    run: String,
    /// The moment, in seconds or as the story has it, such as 1:12.5
    #[arg(long, value_name = "TIME", value_parser = time_s)]
    at: f64,
    /// Whose decision it is [default: the first agent's]
    #[arg(long, value_name = "ID")]
    agent: Option<u64>,
    /// The Plan that it should choose then [default: pin the last one that it had taken up, as it was]
    #[arg(long, value_name = "NAME")]
    plan: Option<String>,
    /// The entity that it should go for then
    #[arg(long, value_name = "ID")]
    target: Option<u64>,
    /// The Act that it should be at then
    #[arg(long, value_name = "NAME")]
    act: Option<String>,
    /// The file's name in scenarios/ [default: from the mind, the Plan and the time]
    #[arg(long)]
    name: Option<String>,
    /// A line for the file, on why this is right
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,
}

pub fn test(console: &Console, args: &Args) -> Result<()> {
    let mut selection = Selection::default();
    selection.names = args.names.clone();
    selection.presets = args.layers.presets.clone();
    selection.values = args.layers.sets.values();
    let report = console.project()?.test(&selection)?;
    report.outcomes.iter().try_for_each(|outcome| tell(console, outcome))?;
    report
        .skipped
        .iter()
        .try_for_each(|file| console.say(format_args!("skipped {file}: its mind needs the game")))?;
    report.errors.iter().for_each(|problem| console.note(problem));

    let failures: Vec<_> = report.outcomes.iter().filter_map(|outcome| outcome.failure.as_ref()).collect();
    let passed = report.outcomes.len() - failures.len();
    console.say(match (report.outcomes.len(), report.errors.len()) {
        (0, 0) => "There are no scenarios to run. `hotwit pin RUN --at TIME` makes one.".into(),
        (_, 0) => format!("{passed} passed, {} failed", failures.len()),
        _ => format!("{passed} passed, {} failed, and some could not be played", failures.len()),
    })?;
    let (failed, errors): (_, Vec<_>) =
        (failures.len(), failures.into_iter().chain(&report.errors).collect());
    console.answer(json!({ "passed": passed, "failed": failed, "errors": errors, "scenarios": report.outcomes, "skipped": report.skipped }))?;
    if errors.is_empty() { Ok(()) } else { Err(Told.into()) }
}

fn tell(console: &Console, outcome: &Played) -> Result<()> {
    outcome.warnings.iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
    let Some(failure) = &outcome.failure else {
        return console.say(format_args!("ok      {}", outcome.file));
    };
    console.say(format_args!("FAILED  {failure}"))?;
    if !outcome.about.is_empty() {
        console.say(format_args!("\n{}", outcome.about.replace(char::is_control, " ")))?;
    }
    reasons::tell(console, "Here", &outcome.reasons)?;
    console.say("")
}

pub fn pin(console: &Console, args: &PinArgs) -> Result<()> {
    let project = console.project()?;
    let run = Run::load(&project, &Run::id_of(&project, &args.run)?)?;
    let mut pin = Pin::default();
    (pin.at_s, pin.agent, pin.about) = (args.at, args.agent, args.about.clone());
    pin.expect.plan = args.plan.clone();
    pin.expect.target = args.target.into();
    pin.expect.act = args.act.clone();
    let pinned = run.pin(&project, &pin)?.save(&project, args.name.as_deref())?;

    let Played { file, failure, reasons, .. } = &pinned.outcome;
    console.say(format_args!("wrote {file}\n\n{}", pinned.text))?;
    match failure {
        None => console.say("It holds now. `hotwit test` checks it, and tuning will keep to it.")?,
        Some(_) => {
            reasons::tell(console, "As the Methods stand,", reasons)?;
            console.say(
                "\nSo it fails for now. `hotwit mend` looks for the smallest change that makes it hold.",
            )?;
        }
    }
    console.answer(json!({ "file": file, "t": pinned.t, "agent": pinned.agent, "expect": pinned.expect, "holds": failure.is_none() }))
}
