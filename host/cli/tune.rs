//! `hotwit tune`, and what the commands that tune have in common.

use anyhow::Result;
use hotwit::Project;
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
    let (project, which) = (console.project()?, args.which.setup());
    which.sample()?;
    let mut goal = open_goal(console, &project, &which.game, &args.goal)?;
    let presets = if args.presets.is_empty() { goal.presets() } else { &args.presets }.to_vec();
    goal.start_from(&presets, which.setup())?;

    let mut setup = tuner(console, &goal).next_match()?;
    setup.seed = args.which.seed.unwrap_or(setup.seed);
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
    tuner(console, goal).recommend_by_matches()
}

fn tuner<'a>(console: &Console, goal: &'a Goal) -> Tuner<'a> {
    let bar = console.progress("trying weights", 0);
    Tuner::new(goal).on_progress(move |progress| {
        bar.set_length(progress.planned as u64);
        bar.inc(1);
    })
}
