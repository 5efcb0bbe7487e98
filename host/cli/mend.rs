//! `hotwit mend`

use anyhow::{Result, bail};
use hotwit::tuning::{Mend, Mending, Move};
use indicatif::ProgressStyle;
use serde_json::json;

use crate::console::{Console, Told, counted};

#[derive(clap::Args)]
pub struct Args {
    /// The scenario, or a part of its path [default: the one that fails]
    name: Option<String>,
    /// Write the smallest change into the files, or with =N the Nth
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    apply: Option<std::num::NonZeroUsize>,
}

pub fn mend(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let style = ProgressStyle::with_template("{pos} sets of values {msg}")?;
    let progress = console.progress("tried", 0).with_style(style);
    let mending = project.mend(args.name.as_deref(), &mut |tried| {
        progress.set_position(tried);
        true
    })?;
    drop(progress);
    tell(console, &mending)?;

    let Mending { mind, holds, changes, .. } = &mending;
    let mut saved = Vec::new();
    match args.apply.map(usize::from) {
        _ if changes.is_empty() => {}
        Some(nth) => {
            let Some(change) = changes.get(nth - 1) else {
                bail!("--apply is {nth}; expected 1 to {}", changes.len());
            };
            saved = change.save(&project, mind)?;
            console.say(format_args!(
                "\nWrote change {nth} into {}. `hotwit replay --all` shows what else it changes.",
                saved.join(", ")
            ))?;
        }
        None => {
            console.say("\nNothing has been written. Add --apply for the first, or --apply=N for another.")?
        }
    }
    let mut answer = json!(mending);
    answer["saved"] = json!(saved);
    console.answer(answer)?;
    if *holds || !changes.is_empty() { Ok(()) } else { Err(Told.into()) }
}

fn tell(console: &Console, mending: &Mending) -> Result<()> {
    let Mending { file, holds, changes, failing, .. } = mending;
    if *holds {
        return console.say(format_args!("{file} holds already."));
    }
    if changes.is_empty() {
        tell_of_none(console, mending)?;
    } else {
        let which =
            if changes.len() > 1 { "any one of these changes, smallest first" } else { "this change" };
        console.say(format_args!("{file} holds with {which}. No other scenario breaks.\n"))?;
        list(console, changes)?;
    }
    if !failing.is_empty() {
        console.say(format_args!("\nFailing with or without a change: {}", failing.join(", ")))?;
    }
    Ok(())
}

fn tell_of_none(console: &Console, mending: &Mending) -> Result<()> {
    let Mending { file, mind, refused, conflicts, keeps_to, tunables, hidden, tried, .. } = mending;
    let search = format!("{} of {}", counted(*tried, "set"), counted(*tunables as u64, "tunable"));
    if *tunables == 0 {
        console.say(format_args!("{file} fails, and there is no tunable value to move for it."))?;
    } else if refused.is_empty() {
        console.say(format_args!(
            "No values were found that make {file} hold, in {search} within their ranges."
        ))?;
    } else {
        console.say(format_args!(
            "No values were found that make {file} hold and keep the other scenarios, in {search} within their ranges.\n\
             It conflicts with {}. These would make it hold:\n",
            conflicts.join(", ")
        ))?;
        list(console, refused)?;
    }
    if let Some(plan) = keeps_to.as_ref().filter(|_| refused.is_empty()) {
        console.say(format_args!(
            "\nThe agent is in the middle of {plan}, and may not be free to leave it. Try pinning the moment at which it\n\
             took that up."
        ))?;
    }
    if !hidden.is_empty() {
        console.say(format_args!(
            "\nThe scenario has its own values for these, so they stay: {}",
            hidden.join(", ")
        ))?;
    }
    if !conflicts.is_empty() {
        console.say("\nIf they ask for opposite things in the same situation, no values can do both: change one of them.")?;
    }
    console.say(format_args!(
        "\nThe search is no proof that there are none. Widen a range or add a value under `tunable` in\n\
         methods/{mind}/evaluate.lua, or change a Method or a scenario by hand."
    ))
}

fn list(console: &Console, changes: &[Mend]) -> Result<()> {
    let mut rows = Vec::new();
    for (nth, Mend { moves, breaks, .. }) in (1..).zip(changes) {
        for (place, Move { path, from, to, preset, .. }) in moves.iter().enumerate() {
            let home = preset.as_ref().map(|name| format!(", in the preset {name}")).unwrap_or_default();
            let number = if place == 0 { format!("{nth}.") } else { String::new() };
            rows.push([number, format!("{path}: {from} to {to}{home}")]);
        }
        rows.extend(breaks.iter().map(|file| [String::new(), format!("but that breaks {file}")]));
    }
    console.table(rows)
}
