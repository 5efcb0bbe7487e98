//! `hotwit tune next`

use anyhow::{Result, bail};
use hotwit::games::Setup;
use hotwit::tuning::{Command, Goal};

use super::{ask_at_once, open_goal, start};
use crate::console::Console;
use crate::run::{self, Viewing, Watched, Which};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: Which,
    /// What the scores are for; each goal has scores of its own
    #[arg(long, value_name = "NAME", default_value = Goal::DEFAULT)]
    goal: String,
    /// The preset that this goal starts from; the goal remembers it, and the scene and length too
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    #[command(flatten)]
    viewing: Viewing,
}

pub fn next(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let mut goal = open_goal(console, &project, &args.which.game, &args.goal)?;
    start(&mut goal, &args.presets, |setup| args.which.over(setup))?;
    check_playable(&goal)?;
    let (trial, _) = ask_at_once(console, &goal, |tuner| {
        args.which.seed.map_or_else(|| tuner.next_trial(), |it| tuner.next_trial_on(it))
    })?;

    let mut watched = match (Command::of(&goal), Setup::of_goal(&goal)) {
        (None, Some(mut setup)) => {
            (setup.values, setup.seed) = (trial.values, trial.seed);
            run::watch(console, &project, &setup, &args.viewing)?
        }
        (command, _) => Watched::from(command.expect("it is playable").show(&goal, &trial)?),
    };
    watched.run.goal = Some(args.goal.clone());
    watched.store(console, &project)
}

pub fn check_playable(goal: &Goal) -> Result<()> {
    if goal.playable().is_none() {
        bail!(
            "hotwit cannot play the game of `{}` itself: name a command under `play` in its file in games/, \
             or have the game begin and end live runs",
            goal.mind()
        );
    }
    Ok(())
}
