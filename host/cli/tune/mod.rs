//! `hotwit tune`, and what the commands that tune have in common.

mod auto;
#[cfg_attr(windows, allow(unsafe_code))]
mod detach;
mod next;
mod search;
mod steer;
mod tell;

use std::io::IsTerminal;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::Result;
use hotwit::games::Setup;
use hotwit::tuning::{Goal, Playable, Recommendation, Tuner};
use hotwit::{Project, Value};
pub use search::ask_at_once;
pub use tell::retune;

use crate::console::Console;

/// Where there can be no progress bar, a stage of more runs than this says that it has begun.
const QUIET_RUNS: usize = 200;
/// Nor is a wait that is shorter than this.
const QUIET_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play and store the run that is most worth scoring next
    #[command(mut_arg("seed", |seed| seed.help("The seed of the match that is shown [default: the most telling]")))]
    Next(next::Args),
    /// Say what you seem to like, how sure that is, and what the best weights do
    Explain(Subject),
    /// Play the starting point and the best weights on the same fresh seeds
    Compare(Subject),
    /// Play the unattended runs that the scores have earned, now and on every core
    Search(search::Args),
    /// Ask for more or less of a metric than the starting point gives
    Want(steer::Want),
    /// Tune with no designer: towards target metrics, or Reviews that meet their Expects
    Auto(auto::Args),
    /// Keep values from moving
    Lock(steer::Lock),
    /// Let values move again that were locked, or edited by hand
    Unlock(steer::Unlock),
    /// Take back the last score, wish or preference
    Undo(Subject),
    /// List a mind's goals
    Goals {
        /// A folder in methods/
        mind: String,
    },
}

/// A goal of a mind.
#[derive(clap::Args)]
pub struct Subject {
    /// A folder in methods/
    pub mind: String,
    /// Each goal has scores of its own
    #[arg(long, value_name = "NAME", default_value = Goal::DEFAULT)]
    pub goal: String,
}

impl Subject {
    pub fn open(&self, console: &Console) -> Result<Goal> {
        open_goal(console, &console.project()?, &self.mind, &self.goal)
    }
}

/// The metrics to have more and less of.
#[derive(clap::Args)]
pub struct Wishes {
    /// A metric, plan:NAME or act:NAME that you want more of; may be repeated
    #[arg(long, value_name = "METRIC", value_delimiter = ',', group = "wishes")]
    pub more: Vec<String>,
    /// One that you want less of
    #[arg(long, value_name = "METRIC", value_delimiter = ',', group = "wishes")]
    pub less: Vec<String>,
}

pub fn tune(console: &Console, command: &Command) -> Result<()> {
    match command {
        Command::Next(args) => next::next(console, args),
        Command::Explain(subject) => tell::explain(console, &subject.open(console)?),
        Command::Compare(subject) => auto::compare(console, &subject.open(console)?),
        Command::Search(args) => search::search(console, args),
        Command::Want(args) => steer::want(console, args),
        Command::Auto(args) => auto::auto(console, args),
        Command::Lock(args) => steer::lock(console, args),
        Command::Unlock(args) => steer::unlock(console, args),
        Command::Undo(subject) => steer::undo(console, subject),
        Command::Goals { mind } => steer::goals(console, mind),
    }
}

/// Opens a goal, and passes its warnings on.
pub fn open_goal(console: &Console, project: &Project, mind: &str, name: &str) -> Result<Goal> {
    let goal = Goal::open(project, mind, name)?;
    goal.warnings().iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
    Ok(goal)
}

/// Where a goal is to start and, unless it is of the studio's own game, the sample match that it is to be tuned on.
fn starting_point(
    goal: &Goal,
    presets: &[String],
    sample: impl FnOnce(Setup) -> Setup,
) -> Result<(Vec<String>, Value)> {
    let presets = if presets.is_empty() { goal.presets() } else { presets }.to_vec();
    let is_own = hotwit::tuning::Command::of(goal).is_some() || goal.live_runs().next().is_some();
    let usual = Some(Setup::new(goal.mind())).filter(|setup| !is_own && setup.sample().is_ok());
    let setup = match Setup::of_goal(goal).filter(|_| hotwit::tuning::Command::of(goal).is_none()).or(usual) {
        Some(setup) => Some(sample(setup)),
        None => {
            let plain = Setup::new(goal.mind());
            let unchanged = sample(plain.clone()).setup() == plain.setup();
            anyhow::ensure!(
                unchanged,
                "--scene, --seconds and --agents are for a sample game, and this is a game of your own"
            );
            None
        }
    };
    setup.iter().try_for_each(|setup| setup.sample().map(drop))?;
    Ok((presets, setup.map_or_else(|| goal.setup().clone(), |setup| setup.setup())))
}

fn start(goal: &mut Goal, presets: &[String], sample: impl FnOnce(Setup) -> Setup) -> Result<()> {
    let (presets, setup) = starting_point(goal, presets, sample)?;
    Ok(goal.start_from(&presets, setup)?)
}

/// Asks a tuner that plays whatever the goal can play, and shows its progress.
fn ask<T>(
    console: &Console,
    goal: &Goal,
    question: impl FnOnce(&Tuner<'_>) -> hotwit::Result<T>,
) -> hotwit::Result<T> {
    let (bar, game): (_, Option<Box<dyn Playable>>) =
        (console.progress("trying weights", 0), goal.playable());
    bar.enable_steady_tick(Duration::from_millis(250));
    question(&Tuner::new(goal).maybe_playing(game.as_deref()).waiting_briefly().on_progress(
        move |progress| {
            let to_come = progress.planned - progress.played;
            if to_come > QUIET_RUNS
                && bar.length() != Some(progress.planned as u64)
                && !std::io::stderr().is_terminal()
            {
                console.note(format_args!("playing about {to_come} unattended runs"));
            }
            bar.set_length(progress.planned as u64);
            bar.set_position(progress.played as u64);
        },
    ))
}

/// For what is to last. It first plays whatever is due.
pub fn recommend(console: &Console, goal: &Goal) -> hotwit::Result<Recommendation> {
    let (under_way, ended) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // A terminal has the bar.
        scope.spawn(move || {
            if ended.recv_timeout(QUIET_TIME) == Err(RecvTimeoutError::Timeout)
                && !std::io::stderr().is_terminal()
            {
                console.note("waiting for the search; if this is stopped, the runs so far are kept");
            }
        });
        let _under_way = under_way;
        ask(console, goal, |tuner| tuner.recommend())
    })
}
