//! `hotwit preset`

use anyhow::{Result, bail};
use hotwit::Preset;
use hotwit::tuning::Goal;
use serde_json::json;

use crate::console::Console;
use crate::tune::{open_goal, recommend};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Save the best weights so far as presets/MIND/NAME.json
    Save(Save),
}

#[derive(clap::Args)]
pub struct Save {
    /// A folder in methods/
    mind: String,
    /// What to call the preset
    name: String,
    /// The goal whose scores it comes from
    #[arg(long, value_name = "NAME", default_value = Goal::DEFAULT)]
    goal: String,
    /// Overwrite a preset of that name
    #[arg(long)]
    force: bool,
}

pub fn preset(console: &Console, Command::Save(args): &Command) -> Result<()> {
    let (project, Save { mind, name, .. }) = (console.project()?, args);
    let goal = open_goal(console, &project, mind, &args.goal)?;
    if !args.force && project.presets(mind)?.any(|(known, _)| known == name) {
        bail!("presets/{mind}/{name}.json exists already; pick another name, or overwrite it with --force");
    }
    Preset::check_name(name)?;
    let best = recommend(console, &goal)?;
    let file = goal.save_preset(name, &best.values, args.force)?;

    let ending = if best.values.is_empty() { ". The scores have moved no value." } else { ":" };
    console.say(format_args!("Saved {file}{ending}"))?;
    let width = best.values.keys().map(|path| path.chars().count()).max().unwrap_or(0);
    best.values.iter().try_for_each(|(path, value)| console.say(format_args!("  {path:width$}  {value}")))?;
    best.caveat.iter().try_for_each(|caveat| console.say(caveat))?;
    console.answer(json!({ "file": file, "values": best.values, "caveat": best.caveat }))
}
