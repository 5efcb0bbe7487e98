//! `hotwit tune`, and what the commands that tune have in common.

use anyhow::Result;
use hotwit::Project;
use hotwit::games::Setup;
use hotwit::tuning::{Goal, Playable, Recommendation, Tuner};

use crate::console::Console;
use crate::run::{self, Viewing, Which};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play and store the run that is most worth scoring next
    #[command(mut_arg("seed", |seed| seed.help("The seed of the match that is shown [default: a fresh one]")))]
    Next(Next),
}

#[derive(clap::Args)]
pub struct Next {
    #[command(flatten)]
    which: Which,
    /// What the scores are for; each goal has scores of its own
    #[arg(long, value_name = "NAME", default_value = Goal::DEFAULT)]
    goal: String,
    /// The preset that this goal starts from; the goal remembers it
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    presets: Vec<String>,
    #[command(flatten)]
    viewing: Viewing,
}

pub fn tune(console: &Console, Command::Next(args): &Command) -> Result<()> {
    let (project, mut setup) = (console.project()?, args.which.setup());
    setup.sample()?;
    let mut goal = open_goal(console, &project, &setup.game, &args.goal)?;
    setup.presets = if args.presets.is_empty() { goal.presets() } else { &args.presets }.to_vec();
    goal.start_from(&setup.presets, setup.setup())?;

    let trial = tuner(console, &goal).playing(&setup).next_trial()?;
    (setup.values, setup.seed) = (trial.values, args.which.seed.unwrap_or(trial.seed));
    let mut watched = run::watch(console, &project, &setup, &args.viewing)?;
    watched.run.goal = Some(args.goal.clone());
    watched.store(console, &project)
}

/// Opens a goal, and passes its warnings on.
pub fn open_goal(console: &Console, project: &Project, mind: &str, name: &str) -> Result<Goal> {
    let goal = Goal::open(project, mind, name)?;
    goal.warnings().iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
    Ok(goal)
}

/// The best weights so far. If the goal is a sample game's, they are searched for by playing it.
pub fn recommend(console: &Console, goal: &Goal) -> hotwit::Result<Recommendation> {
    match Setup::of_goal(goal).filter(|setup| setup.sample().is_ok()) {
        Some(setup) => tuner(console, goal).playing(&setup).recommend(),
        None => tuner(console, goal).recommend(),
    }
}

fn tuner<'a>(console: &Console, goal: &'a Goal) -> Tuner<'a> {
    let bar = console.progress("trying weights", 0);
    Tuner::new(goal).on_progress(move |progress| {
        bar.set_length(progress.planned as u64);
        bar.inc(1);
    })
}
