//! `hotwit types` and `hotwit reference`

use anyhow::Result;
use serde_json::json;

use crate::console::Console;

pub fn types(console: &Console) -> Result<()> {
    let files = console.project()?.write_types()?;
    match &files[..] {
        [] => console.say("the types are up to date")?,
        [file] => console.say(format_args!("wrote {file}"))?,
        _ => console.say(format_args!("wrote {} files of types", files.len()))?,
    }
    console.answer(json!({ "files": files }))
}

pub fn reference(console: &Console) -> Result<()> {
    let markdown = console.project()?.reference();
    console.say(markdown.trim_end())?;
    console.answer(json!({ "markdown": markdown }))
}
