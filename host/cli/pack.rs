//! `hotwit pack`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hotwit::scenario::Selection;
use indicatif::HumanBytes;
use serde_json::json;

use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write
    #[arg(default_value = "minds.hotwit")]
    file: PathBuf,
    /// Pack it even if a scenario fails
    #[arg(long)]
    no_test: bool,
}

pub fn pack(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    ensure!(
        !project.is_a_mod(),
        "a mod is shipped as its folder; to pack it into its game, run `hotwit pack --mod DIR` there"
    );
    if !args.no_test {
        let report = project.test(&Selection::default())?;
        let mut problems = report.errors;
        problems.extend(report.outcomes.into_iter().filter_map(|outcome| outcome.failure));
        if !problems.is_empty() {
            problems.push(hotwit::Problem::new(
                "nothing was packed; `hotwit test` says more, and --no-test packs it anyway",
            ));
            return Err(hotwit::Error::from(problems).into());
        }
    }
    let (bytes, minds) = (project.save_pack(&args.file)?, project.minds().collect::<Vec<_>>());
    let size = HumanBytes(bytes as u64);
    console.say(format_args!(
        "wrote {} ({size}), with the minds {}",
        args.file.display(),
        minds.join(", ")
    ))?;
    console.answer(json!({ "file": args.file.to_string_lossy(), "bytes": bytes, "minds": minds }))
}
