//! `hotwit runs` and `hotwit prune`

use anyhow::Result;
use hotwit::record::{Run, StoredRun};
use indicatif::{HumanBytes, HumanDuration};
use serde_json::json;

use crate::console::Console;

#[derive(clap::Args)]
pub struct Prune {
    #[command(flatten)]
    bounds: Bounds,
    /// Delete scored runs too; their scores stay, and still count
    #[arg(long)]
    scored: bool,
    /// Only say what would be deleted
    #[arg(long)]
    dry_run: bool,
}

/// A run that is past any of these goes.
#[derive(clap::Args)]
#[group(required = true)]
struct Bounds {
    /// Keep the newest N
    #[arg(long, value_name = "N")]
    keep: Option<usize>,
    /// Delete those that are older than this
    #[arg(long, value_name = "DAYS")]
    older_than: Option<u32>,
    /// Keep the newest that fit in this many megabytes
    #[arg(long, value_name = "MB")]
    max_mb: Option<u32>,
}

fn age(run: &StoredRun) -> std::time::Duration {
    run.stored_at.elapsed().unwrap_or_default()
}

fn total(runs: &[StoredRun]) -> u64 {
    runs.iter().map(|run| run.bytes).sum()
}

pub fn list(console: &Console) -> Result<()> {
    let runs = Run::stored(&console.project()?)?;
    console.table(runs.iter().map(|run| {
        let age = format!("{} ago", HumanDuration(age(run)));
        let mark = if run.is_scored { "scored" } else { "" };
        [run.id.clone(), age, HumanBytes(run.bytes).to_string(), mark.into()]
    }))?;
    console.say(format_args!("{} stored, in {}", runs.len(), HumanBytes(total(&runs))))?;
    let each = |run: &StoredRun| json!({ "run": run.id, "bytes": run.bytes, "scored": run.is_scored, "age_s": age(run).as_secs() });
    console.answer(json!({ "runs": runs.iter().map(each).collect::<Vec<_>>() }))
}

pub fn prune(console: &Console, args: &Prune) -> Result<()> {
    let (project, Bounds { keep, older_than, max_mb }) = (console.project()?, &args.bounds);
    let (mut kept, mut count, mut bytes) = (Run::stored(&project)?, 0, 0);
    let doomed = kept.extract_if(.., |run| {
        (count, bytes) = (count + 1, bytes + run.bytes);
        let is_past = keep.is_some_and(|keep| count > keep)
            || older_than.is_some_and(|days| age(run).as_secs() >= u64::from(days) * 86_400)
            || max_mb.is_some_and(|mb| bytes > u64::from(mb) << 20);
        is_past && (args.scored || !run.is_scored)
    });
    let doomed: Vec<_> = doomed.collect();
    let mut freed = total(&doomed);
    if !args.dry_run {
        doomed.iter().try_for_each(|run| Run::remove(&project, &run.id))?;
        freed += Run::remove_drafts(&project)?;
    }

    let verb = if args.dry_run { "would delete" } else { "deleted" };
    let scored = kept.iter().filter(|it| it.is_scored).count();
    doomed.iter().try_for_each(|run| console.say(format_args!("{verb} {}", run.id)))?;
    console.say(format_args!(
        "{verb} {} ({}); kept {} ({}), of which {scored} scored",
        doomed.len(),
        HumanBytes(freed),
        kept.len(),
        HumanBytes(total(&kept))
    ))?;
    let ids: Vec<_> = doomed.iter().map(|run| &run.id).collect();
    console
        .answer(json!({ "deleted": ids, "freed_bytes": freed, "kept": kept.len(), "dry_run": args.dry_run }))
}
