//! The `hotwit` command.

#![deny(unsafe_code)]

#[cfg(feature = "bench")]
#[path = "../../benches/command/mod.rs"]
mod bench;
mod check;
mod console;
mod edit;
mod impact;
mod manual;
mod mend;
mod new;
mod pack;
mod pipe;
mod preset;
mod profile;
mod rate;
mod reasons;
mod replay;
mod run;
mod runs;
mod show;
mod story;
mod test;
mod ticks;
mod trace_file;
mod tune;
mod upgrade;
mod values;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use console::Console;
use tracing_subscriber::EnvFilter;

/// A crowd's Operates are made on one thread and freed on another, and its agents are spread over many pages.
/// Built with MinGW, mimalloc never hears that a thread has ended, and so leaks on every save.
#[cfg(not(all(windows, target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Game AI that designers edit while the game runs, and tune by scoring runs.
#[derive(Parser)]
#[command(version, after_help = "To begin: hotwit edit")]
struct Cli {
    #[command(flatten)]
    console: Console,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play your game, or a sample, in the editor in your browser
    Edit(edit::Args),
    /// Write a project with the sample minds, or with --empty none
    New(new::Args),
    /// Add the smallest working mind of a planner kind
    NewMind(new::MindArgs),
    /// Start a mod from a game's manifest, without the game
    NewMod(new::ModArgs),
    /// Copy a stock script into the project, to change it
    Eject(upgrade::EjectArgs),
    /// Bring a project's copies of stock scripts up to date, or unpack a pack
    Upgrade(upgrade::Args),
    /// Rewrite the types that lua-language-server reads, after a game or a field has changed
    Types,
    /// Print the Method reference as Markdown
    Reference,
    /// Validate the whole project and report every problem
    Check,
    /// List a mind's values and where each came from
    Show(show::Args),
    /// Play a sample game, tell its story and store the run
    Run(run::Args),
    /// Score a run from 1 to 5, and tune its mind
    Rate(rate::Args),
    /// Say which of two runs is better, and tune their mind
    Prefer(rate::Prefer),
    /// Find the runs that are worth scoring, steer tuning, and ask it why
    #[command(subcommand)]
    Tune(tune::Command),
    /// Save, list, compare and bake presets
    #[command(subcommand)]
    Preset(preset::Command),
    /// Replay a stored run under the current files, and show the first decision that differs, or with --all every one
    Replay(replay::Args),
    /// Turn a decision of a stored run into a scenario file
    Pin(test::PinArgs),
    /// Find the smallest change of tunables that makes a failing scenario hold, and keeps the others
    Mend(mend::Args),
    /// Run the project's scenario files
    Test(test::Args),
    /// List the stored runs
    Runs,
    /// Delete stored runs by count, age or size
    Prune(runs::Prune),
    /// Check the project, and bake it into one file for a game to ship
    Pack(pack::Args),
    /// Let any program be the game: one line of JSON in, one out
    Pipe(pipe::Args),
    /// Show where the time goes, by mind, module and Method
    Profile(profile::Args),
    /// Time one workload beside its peers
    #[cfg(feature = "bench")]
    #[command(subcommand)]
    Bench(bench::Workload),
    /// Time one workload beside its peers, in a build with `--features bench`
    #[cfg(not(feature = "bench"))]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        workload: Vec<String>,
    },
}

fn main() -> ExitCode {
    let Cli { console, command } = Cli::parse();
    let filter = EnvFilter::try_from_env("HOTWIT_LOG")
        .unwrap_or_else(|_| EnvFilter::new("hotwit::script=info,hotwit::tuning=warn"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).without_time();
    log.with_ansi(std::io::IsTerminal::is_terminal(&std::io::stderr())).init();

    let outcome = match command {
        Command::Edit(args) => edit::edit(&console, &args),
        Command::New(args) => new::new(&console, &args),
        Command::NewMind(args) => new::new_mind(&console, &args),
        Command::NewMod(args) => new::new_mod(&console, &args),
        Command::Eject(args) => upgrade::eject(&console, &args),
        Command::Upgrade(args) => upgrade::upgrade(&console, &args),
        Command::Types => manual::types(&console),
        Command::Reference => manual::reference(&console),
        Command::Check => check::check(&console),
        Command::Show(args) => show::show(&console, &args),
        Command::Run(args) => run::run(&console, &args),
        Command::Rate(args) => rate::rate(&console, &args),
        Command::Prefer(args) => rate::prefer(&console, &args),
        Command::Tune(command) => tune::tune(&console, &command),
        Command::Preset(command) => preset::preset(&console, &command),
        Command::Replay(args) => replay::replay(&console, &args),
        Command::Pin(args) => test::pin(&console, &args),
        Command::Mend(args) => mend::mend(&console, &args),
        Command::Test(args) => test::test(&console, &args),
        Command::Runs => runs::list(&console),
        Command::Prune(args) => runs::prune(&console, &args),
        Command::Pack(args) => pack::pack(&console, &args),
        Command::Pipe(args) => pipe::pipe(&console, &args),
        Command::Profile(args) => profile::profile(&console, &args),
        #[cfg(feature = "bench")]
        Command::Bench(workload) => bench::bench(&console, &workload),
        #[cfg(not(feature = "bench"))]
        Command::Bench { .. } => Err(anyhow::anyhow!(
            "this build has no benchmarks; install or build hotwit with `--features bench` to get them"
        )),
    };
    outcome.map_or_else(|error| console.fail(error), |()| ExitCode::SUCCESS)
}
