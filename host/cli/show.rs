//! `hotwit show`

use anyhow::Result;
use hotwit::Layer;
use serde_json::json;

use crate::console::Console;
use crate::values::Layers;

#[derive(clap::Args)]
pub struct Args {
    /// A folder in methods/
    mind: String,
    #[command(flatten)]
    layers: Layers,
    /// List the values that are left at their defaults too
    #[arg(long)]
    all: bool,
}

/// A longer value pushes its own line out, and not every line.
const VALUE_COLUMN: usize = 18;

pub fn show(console: &Console, args: &Args) -> Result<()> {
    let settings =
        console.project()?.settings(&args.mind, &args.layers.presets, &args.layers.sets.values())?;
    // The defaults of every consideration and Act would bury what the designer wrote.
    let shown = settings.iter().filter(|(path, setting)| {
        let is_top_level = path.matches('.').count() == 1;
        args.all || setting.tunable || setting.layer != Layer::Default || is_top_level
    });
    let width = shown.clone().map(|(path, _)| path.chars().count()).max().unwrap_or(0);
    for (path, setting) in shown.clone() {
        let line = setting.line.map_or(String::new(), |line| format!(":{line}"));
        let range = setting.min.zip(setting.max).filter(|_| setting.tunable);
        let range = range.map_or(String::new(), |(min, max)| format!("  tunable, {min} to {max}"));
        let value = match setting.value.items() {
            items if items.iter().any(|item| item.entries().next().is_some()) && !args.all => {
                format!("a list of {}", items.len())
            }
            _ => setting.value.to_string(),
        };
        console.say(format_args!("{path:width$}  {value:VALUE_COLUMN$}  {}{line}{range}", setting.source))?;
    }
    if let hidden @ 1.. = settings.len() - shown.count() {
        console.say(format_args!("{hidden} more are at their defaults; --all lists them"))?;
    }
    console.answer(json!({ "values": settings }))
}
