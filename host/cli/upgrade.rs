//! `hotwit upgrade` and `hotwit eject`

use std::path::PathBuf;

use anyhow::{Context, Result};
use hotwit::{Project, Upgraded};
use serde_json::json;

use crate::console::{Console, Told};

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, or a pack [default: as --root]
    #[arg(conflicts_with = "root")]
    project: Option<PathBuf>,
    /// Unpack the pack into this folder, as a project. No file there is overwritten
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct EjectArgs {
    /// Such as retriever.lua or graph/run.lua
    script: String,
}

pub fn upgrade(console: &Console, args: &Args) -> Result<()> {
    let root = args.project.as_deref().or(console.root());
    let root = root.context("there is no project here; name its folder, or a pack")?;
    let (done, mods) = match &args.into {
        Some(into) => {
            anyhow::ensure!(
                console.mods.is_empty(),
                "--mod cannot go with --into; upgrade the mod afterwards"
            );
            let unpacked = Project::upgrade_pack(root, into)?;
            console.say(format_args!("unpacked {} into {}", root.display(), into.display()))?;
            unpacked
        }
        None => (Project::upgrade(root, &console.mods)?, Vec::new()),
    };
    tell(console, &done)?;
    for folder in &mods {
        console.say(format_args!("the pack had a mod, which loads with --mod {}", folder.display()))?;
    }
    let mut answer = json!(done);
    answer["mods"] = json!(mods);
    console.answer(answer)?;
    if done.errors.is_empty() { Ok(()) } else { Err(Told.into()) }
}

fn tell(console: &Console, done: &Upgraded) -> Result<()> {
    for (copy, own) in &done.moved {
        console.say(format_args!("moved what you added to {copy} into {own}"))?;
    }
    for file in &done.budgeted {
        console.say(format_args!(
            "carried your search_plan over into {file}, as the runs to begin with and for each score"
        ))?;
    }
    for file in &done.merged {
        console.say(format_args!("kept your edits to {file}, on top of today's stock"))?;
    }
    match &done.deleted[..] {
        [] => {}
        [file] => console.say(format_args!("deleted {file}, which had nothing of yours left in it"))?,
        files => console
            .say(format_args!("deleted {} copies that had nothing of yours left in them", files.len()))?,
    }
    match &done.backup {
        Some(backup) => console.say(format_args!("the files as they were are in {}", backup.display()))?,
        None if done.errors.is_empty() => console.say("the project is up to date")?,
        None => {}
    }
    done.errors.iter().for_each(|problem| console.note(problem));
    Ok(())
}

pub fn eject(console: &Console, args: &EjectArgs) -> Result<()> {
    let project = console.project()?;
    let files = project.eject(&args.script)?;
    console.say(format_args!("wrote {}, which is yours to change", files[0]))?;
    console.say(format_args!(
        "wrote {}, the stock that it was copied from; keep both in version control",
        files[1]
    ))?;
    console.refresh_types(&project.reopen()?);
    console.answer(json!({ "files": files }))
}
