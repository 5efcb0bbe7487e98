//! `hotwit check`

use anyhow::Result;
use serde_json::json;

use crate::console::Console;

pub fn check(console: &Console) -> Result<()> {
    let project = console.project()?;
    let stale = [project.check_scripts(), project.check_scenarios()?].concat();
    stale.iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
    for mind in project.minds() {
        let presets: Vec<_> = project.presets(mind)?.map(|(name, _)| name).collect();
        let presets =
            if presets.is_empty() { "no presets".into() } else { format!("presets {}", presets.join(", ")) };
        console.say(format_args!("{mind}: good, with {presets}"))?;
    }
    project
        .mods()
        .try_for_each(|name| console.say(format_args!("the mod {name} keeps to what the game allows")))?;
    if project.is_a_mod() {
        console.say("this mod keeps to what its manifest allows")?;
    }
    if project.minds().next().is_none() && !project.is_a_mod() {
        console.say("there are no minds yet; `hotwit new-mind NAME` writes one")?;
    }
    console.refresh_types(&project);
    if console.root().is_none() {
        console.note("there is no methods/ here, so this was the built-in project");
    }
    console.answer(json!({ "errors": [], "warnings": ([project.warnings(), &stale].concat()) }))
}
