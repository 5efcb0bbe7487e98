//! `hotwit tune auto` and `tune compare`

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use hotwit::Values;
use hotwit::record::Course;
use hotwit::tuning::{Aim, Contrast, Goal, Recommendation};
use serde_json::json;

use super::next::check_playable;
use super::{ask, open_goal, recommend, starting_point, tell};
use crate::console::{Console, short};
use crate::preset;
use crate::run::Which;

/// No search draws these.
const FRESH_SEEDS: std::ops::Range<u64> = 1000..1200;

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)))]
pub struct Args {
    #[command(flatten)]
    which: Which,
    /// A metric's wanted mean, such as won=0.4 or won=40%; may be repeated
    #[arg(long, value_name = "METRIC=MEAN", value_parser = target)]
    target: Vec<(String, f64)>,
    /// A metric to have as much of as can be; with no aim given, it is expects:met
    #[arg(long, value_name = "METRIC", value_delimiter = ',')]
    most: Vec<String>,
    /// One to have as little of
    #[arg(long, value_name = "METRIC", value_delimiter = ',')]
    least: Vec<String>,
    /// Take the goal's aims away
    #[arg(long, conflicts_with_all = ["target", "most", "least", "save"])]
    clear: bool,
    /// The goal that keeps the aims; any scores that it has count beside them
    #[arg(long, value_name = "NAME", default_value = "auto")]
    goal: String,
    /// The preset to start from
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    /// Save the result as this preset
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Overwrite a preset of that name
    #[arg(long, requires = "save")]
    force: bool,
}

fn target(text: &str) -> Result<(String, f64), &'static str> {
    const EXPECTED: &str = "expected METRIC=MEAN, such as won=0.4";
    let (metric, mean) = text.trim().split_once('=').ok_or(EXPECTED)?;
    let (mean, whole) = mean.strip_suffix('%').map_or((mean, 1.0), |share| (share, 100.0));
    Ok((metric.trim().into(), mean.trim().parse::<f64>().map_err(|_| EXPECTED)? / whole))
}

pub fn auto(console: &Console, args: &Args) -> Result<()> {
    if args.which.seed.is_some() {
        bail!("`tune auto` takes no --seed: it plays many, and shows none");
    }
    let project = console.project()?;
    let mut goal = open_goal(console, &project, &args.which.game, &args.goal)?;
    if args.clear {
        goal.aim(BTreeMap::new())?;
        return tell::retune(console, &goal, "The aims are gone", json!({}));
    }
    args.save.iter().try_for_each(|name| preset::check_free(&project, goal.mind(), name, args.force))?;
    let ends = args.most.iter().map(|it| (it, Aim::Most)).chain(args.least.iter().map(|it| (it, Aim::Least)));
    let mut aims = BTreeMap::new();
    for (metric, aim) in ends.chain(args.target.iter().map(|(metric, mean)| (metric, Aim::Target(*mean)))) {
        if aims.insert(metric.clone(), aim).is_some_and(|other| other != aim) {
            bail!("`{metric}` is given two aims");
        }
    }
    let (presets, setup) = starting_point(&goal, &args.presets, |setup| args.which.over(setup))?;
    project.settings(goal.mind(), &presets, &Values::new())?;
    goal.aim(if aims.is_empty() { [(Course::EXPECTS_MET.into(), Aim::Most)].into() } else { aims })?;
    goal.start_from(&presets, setup)?;

    let best = recommend(console, &goal)?;
    console.say(format_args!("The goal `{}`: {}.", goal.name(), goal.summary()))?;
    tell::shifts(console, &best)?;
    let metrics = if goal.playable().is_some() { contrast(console, &goal, &best)? } else { BTreeMap::new() };
    let missed: Vec<_> = goal
        .aims()
        .iter()
        .filter(|(metric, aim)| metrics.get(*metric).is_some_and(|it| it.misses(aim)))
        .map(|it| it.0.clone())
        .collect();
    for metric in &missed {
        console.say(format_args!(
            "The target for {metric} is missed. Wider ranges or more tunables might reach it."
        ))?;
    }
    let file = args.save.as_ref().map(|name| goal.save_preset(name, &best.values, args.force)).transpose()?;
    console.say(match &file {
        Some(file) if best.values.is_empty() => {
            format!("\nSaved {file}, with no values: the aims have moved none.")
        }
        Some(file) => format!("\nSaved {file}."),
        None => format!("\nTo keep them: hotwit preset save {} NAME --goal {}", goal.mind(), goal.name()),
    })?;
    console.answer(json!({ "values": best.values, "metrics": metrics, "missed": missed, "file": file }))
}

pub fn compare(console: &Console, goal: &Goal) -> Result<()> {
    check_playable(goal)?;
    console.answer(json!({ "metrics": contrast(console, goal, &recommend(console, goal)?)? }))
}

fn contrast(console: &Console, goal: &Goal, best: &Recommendation) -> Result<BTreeMap<String, Contrast>> {
    let metrics = ask(console, goal, |tuner| tuner.compare(&best.values, FRESH_SEEDS))?;
    console.say(format_args!("\nThe mean of {} runs on fresh seeds:", FRESH_SEEDS.count()))?;
    let shown = metrics.iter().filter(|(name, _)| !name.contains(':') || goal.aims().contains_key(*name));
    console.table(shown.map(|(name, Contrast { start, tuned, luck, tuned_luck, .. })| {
        let remark = match goal.aims().get(name) {
            Some(Aim::Target(mean)) => format!("give or take {}; the target is {mean}", short(*tuned_luck)),
            _ if (tuned - start).abs() > *luck => String::new(),
            _ => "no clear change".into(),
        };
        [name.clone(), format!("{} → {}", short(*start), short(*tuned)), remark]
    }))?;
    Ok(metrics)
}
