//! `hotwit new`, `hotwit new-mind` and `hotwit new-mod`

use std::path::{Path, PathBuf};

use anyhow::Result;
use hotwit::Project;
use serde_json::json;

use crate::console::{Console, for_shell};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in. No file there is overwritten
    dir: PathBuf,
    /// Leave out the sample minds and games
    #[arg(long)]
    empty: bool,
}

#[derive(clap::Args)]
pub struct MindArgs {
    /// The new folder in methods/
    name: String,
    /// The planner: a file in scripts/planners/
    #[arg(long, default_value = "utility")]
    kind: String,
    /// The file in games/ that it plays [default: games/NAME.lua, which is written if there is none]
    #[arg(long)]
    game: Option<String>,
}

#[derive(clap::Args)]
pub struct ModArgs {
    /// The folder to write it in. No file there is overwritten
    dir: PathBuf,
    /// The game's file, as in games/ of its project
    #[arg(long, value_name = "FILE")]
    manifest: PathBuf,
}

pub fn new_mod(console: &Console, args: &ModArgs) -> Result<()> {
    let files = Project::create_mod(&args.dir, &args.manifest)?;
    console.say(format_args!("wrote a mod in {}\n\nTry:", args.dir.display()))?;
    console.say(format_args!("  cd {}", for_shell(&args.dir)))?;
    console.say(
        "  hotwit new-mind NAME   # or write methods/MIND/plan.lua for a mind that the manifest opens",
    )?;
    console.say("  hotwit check")?;
    console.answer(json!({ "root": args.dir.to_string_lossy(), "files": files }))
}

pub fn new(console: &Console, args: &Args) -> Result<()> {
    let files = if args.empty { Project::create_empty(&args.dir)? } else { Project::create(&args.dir)? };
    console.say(format_args!("wrote a project in {}\n\nTry:", args.dir.display()))?;
    if args.dir != Path::new(".") {
        console.say(format_args!("  cd {}", for_shell(&args.dir)))?;
    }
    if !args.empty {
        console
            .say("  hotwit run fishing --realtime   # and save methods/fishing/plan.lua while it plays")?;
    }
    console.say("  hotwit new-mind NAME            # a mind and a game of your own")?;
    console.say(
        "\nAn editor with lua-language-server completes and checks Methods once it has that folder open.",
    )?;
    console.answer(json!({ "root": args.dir.to_string_lossy(), "files": files }))
}

pub fn new_mind(console: &Console, args: &MindArgs) -> Result<()> {
    let MindArgs { name, kind, game } = args;
    let project = console.project()?;
    let files = project.add_mind(name, kind, game.as_deref())?;
    console.refresh_types(&project.reopen()?);
    files.iter().try_for_each(|file| console.say(format_args!("wrote {file}")))?;

    let root = console.root().filter(|root| *root != Path::new("."));
    let root = root.map_or(String::new(), |root| format!(" --root {}", for_shell(root)));
    let frame = format!(r#"{{"dt": 0.1, "set": [{{"id": 1, "kind": "{name}", "mind": "{name}"}}]}}"#);
    console.say(format_args!("\nTry:\n  echo '{frame}' | hotwit pipe --trace{root}"))?;
    let manifest = project.files().find_map(|file| file.strip_prefix("manifest/")?.strip_suffix(".lua"));
    let game = game.as_deref().or(manifest).unwrap_or(name);
    console.answer(json!({ "mind": name, "kind": kind, "game": game, "files": files }))
}
