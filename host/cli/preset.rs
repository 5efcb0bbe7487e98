//! `hotwit preset`

use anyhow::{Result, bail};
use hotwit::{Preset, Project};
use serde_json::json;

use crate::console::Console;
use crate::tune::{Subject, recommend};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Save the best weights so far as presets/MIND/NAME.json
    Save {
        #[command(flatten)]
        subject: Subject,
        /// What to call the preset
        name: String,
        /// Overwrite a preset of that name
        #[arg(long)]
        force: bool,
    },
    /// List the presets
    List {
        /// A folder in methods/ [default: every mind]
        mind: Option<String>,
    },
    /// List the values that differ between two presets
    Diff {
        /// A folder in methods/
        mind: String,
        /// A preset
        first: String,
        /// Another; without it, the first is set against the Method files
        second: Option<String>,
    },
    /// Write a preset's values into the Method files, keeping their comments and layout
    Bake {
        /// A folder in methods/
        mind: String,
        /// The preset, which stays
        name: String,
    },
}

pub fn preset(console: &Console, command: &Command) -> Result<()> {
    let project = console.project()?;
    match command {
        Command::Save { subject, name, force } => save(console, &project, subject, name, *force),
        Command::List { mind } => list(console, &project, mind.as_deref()),
        Command::Diff { mind, first, second: Some(second) } => {
            diff(console, &project, mind, std::slice::from_ref(first), second)
        }
        Command::Diff { mind, first, second: None } => diff(console, &project, mind, &[], first),
        Command::Bake { mind, name } => bake(console, &project, mind, name),
    }
}

/// Refuses a name before any search is spent on it.
pub fn check_free(project: &Project, mind: &str, name: &str, force: bool) -> Result<()> {
    if !force && project.presets(mind)?.any(|(known, _)| known == name) {
        bail!("presets/{mind}/{name}.json exists already; pick another name, or overwrite it with --force");
    }
    Ok(project.check_preset_name(mind, name)?)
}

fn save(console: &Console, project: &Project, subject: &Subject, name: &str, force: bool) -> Result<()> {
    let mut goal = crate::tune::open_goal(console, project, &subject.mind, &subject.goal)?;
    check_free(project, &subject.mind, name, force)?;
    let best = recommend(console, &goal)?;
    let file = goal.save_preset(name, &best.values, force)?;

    let ending = if best.values.is_empty() { ". The scores have moved no value." } else { ":" };
    console.say(format_args!("Saved {file}{ending}"))?;
    console.table(best.values.iter().map(|(path, value)| [path.clone(), value.to_string()]))?;
    best.caveat.iter().try_for_each(|caveat| console.say(caveat))?;
    let game = goal.playable();
    if hotwit::tuning::Tuner::new(&goal).maybe_playing(game.as_deref()).is_behind()? {
        let more = format!("hotwit tune search {} --goal {}", goal.mind(), goal.name());
        console.say(format_args!(
            "These are the best so far. The scores have earned more runs, which this plays: {more}"
        ))?;
    }
    console.answer(json!({ "file": file, "values": best.values, "caveat": best.caveat }))
}

fn list(console: &Console, project: &Project, only: Option<&str>) -> Result<()> {
    let mut all = Vec::new();
    for mind in only.map_or_else(|| project.minds().collect(), |mind| vec![mind]) {
        let presets: Vec<_> = project.presets(mind)?.collect();
        console.say(format_args!("{mind}{}", if presets.is_empty() { " has no presets" } else { "" }))?;
        console.table(presets.iter().map(|(name, Preset { about, parent, values, .. })| {
            let parent = parent.as_ref().map_or(String::new(), |parent| format!(" over {parent}"));
            let count = format!("{} value{}{parent}", values.len(), if values.len() == 1 { "" } else { "s" });
            [name.to_string(), count, about.clone().unwrap_or_default()]
        }))?;
        all.extend(presets.into_iter().map(|(name, it)| {
            json!({ "mind": mind, "name": name, "about": it.about, "parent": it.parent, "values": it.values })
        }));
    }
    console.answer(json!({ "presets": all }))
}

fn diff(console: &Console, project: &Project, mind: &str, from: &[String], to: &str) -> Result<()> {
    let differences = project.diff_presets(mind, from, &[to.into()])?;
    let first = from.first().map_or("Method files", |it| it);
    if differences.is_empty() {
        console.say("Every value is the same.")?;
    } else {
        let rows =
            differences.iter().map(|(path, (from, to))| [path.clone(), from.to_string(), to.to_string()]);
        console.table([["", first, to].map(String::from)].into_iter().chain(rows))?;
    }
    let changes =
        differences.iter().map(|(path, (from, to))| json!({ "path": path, "from": from, "to": to }));
    console.answer(json!({ "changes": changes.collect::<Vec<_>>() }))
}

fn bake(console: &Console, project: &Project, mind: &str, name: &str) -> Result<()> {
    let baked = project.bake_preset(mind, name)?;
    console.say(match &baked.files[..] {
        [] => format!("The Method files already have the values of {name}."),
        files => format!("Wrote the values of {name} into {}.", files.join(", ")),
    })?;
    if !baked.shifted.is_empty() {
        console.say(format_args!(
            "These presets build on those files, and so have changed too: {}.",
            baked.shifted.join(", ")
        ))?;
    }
    console.answer(baked)
}
