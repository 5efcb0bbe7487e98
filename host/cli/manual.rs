//! `hotwit types` and `hotwit reference`

use anyhow::Result;
use serde_json::json;

use crate::console::Console;

pub fn types(console: &Console) -> Result<()> {
    let files = console.project()?.write_types()?;
    files.iter().try_for_each(|file| console.say(format_args!("wrote {file}")))?;
    if files.is_empty() {
        console.say("scripts/types/ is up to date")?;
    }
    console.answer(json!({ "files": files }))
}

pub fn reference(console: &Console) -> Result<()> {
    let markdown = console.project()?.reference();
    console.say(markdown.trim_end())?;
    console.answer(json!({ "markdown": markdown }))
}
