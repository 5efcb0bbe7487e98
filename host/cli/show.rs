//! `hotwit show`

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use hotwit::{Layer, Rule};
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
    /// List only this monster's rows of a rule table
    #[arg(long, value_name = "ID")]
    monster: Option<String>,
}

/// A longer value pushes its own line out, and not every line.
const VALUE_COLUMN: usize = 18;

pub fn show(console: &Console, args: &Args) -> Result<()> {
    let (project, values) = (console.project()?, args.layers.sets.values());
    let settings = project.settings(&args.mind, &args.layers.presets, &values)?;
    let mut rules = project.rules(&args.mind, &args.layers.presets, &values)?;
    if let Some(monster) = &args.monster {
        rules.retain(|rule| monster_of(rule) == *monster);
        ensure!(!rules.is_empty(), "no row of {}'s table is for the monster `{monster}`", args.mind);
    }
    let files: BTreeSet<_> =
        rules.iter().filter_map(|rule| rule.file.as_deref()).filter(|it| !it.ends_with(".lua")).collect();
    // The defaults of every consideration and Act would bury what the designer wrote.
    let shown = settings.iter().filter(|(path, setting)| {
        let is_top_level = path.matches('.').count() == 1;
        let is_written = setting.layer != Layer::Default && !files.contains(&*setting.source);
        args.all || setting.tunable || is_written || is_top_level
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
        console.say(format_args!(
            "{hidden} more are at their defaults{}; --all lists them",
            if rules.is_empty() { "" } else { ", or as below" }
        ))?;
    }
    list_rules(console, &rules)?;
    let rules = rules.iter().map(|rule| {
        let mut described = json!(rule);
        described["words"] = rule.to_string().into();
        described
    });
    console.answer(json!({ "values": settings, "rules": rules.collect::<Vec<_>>() }))
}

fn monster_of(rule: &Rule) -> String {
    rule.monster.as_text().map_or_else(|| rule.monster.to_string(), String::from)
}

fn list_rules(console: &Console, rules: &[Rule]) -> Result<()> {
    let one_line = |text: &str| text.split(char::is_control).collect::<Vec<_>>().join(" ");
    for own in rules.chunk_by(|a, b| a.monster == b.monster) {
        console.say(format!("\nMonster {}  {}", monster_of(&own[0]), one_line(&own[0].name)).trim_end())?;
        let width = own.iter().map(|rule| rule.unit.chars().count()).max().unwrap_or(0);
        for rule in own {
            let terms =
                Some(rule.terms().join(", ")).filter(|terms| !terms.is_empty()).map(|it| format!("({it})"));
            let about = [one_line(&rule.note), terms.unwrap_or_default()].join(" ");
            console.say(format_args!("  {:width$}  {rule}", rule.unit))?;
            if !about.trim().is_empty() {
                console.say(format_args!("  {:width$}    {}", "", about.trim()))?;
            }
        }
    }
    Ok(())
}
