//! `hotwit profile`

use anyhow::Result;
use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::profile::{Cost, MindProfile, Profile};
use hotwit::record::Run;
use hotwit::{Host, Project};

use crate::console::{Console, short};
use crate::run::Which;
use crate::values::Layers;

/// A short match is played again until the scripts have been looked in on this often.
const ENOUGH_SAMPLES: u64 = 1000;
const MOST_MATCHES: u64 = 200;
const ROWS: usize = 8;
const BAR: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("game", |arg| arg.help("A sample game; or, for a game of your own, a stored run's id or `last`")))]
pub struct Args {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    layers: Layers,
}

pub fn profile(console: &Console, Args { which, layers }: &Args) -> Result<()> {
    let project = console.project()?;
    let profile = if SAMPLES.iter().any(|sample| sample.name == which.game) {
        let mut setup = which.over(Setup::new(&which.game));
        (setup.presets, setup.values) = (layers.presets.clone(), layers.sets.values());
        play(&project, &setup)?
    } else {
        anyhow::ensure!(
            !which.changes_the_match() && layers.presets.is_empty(),
            "a stored run is played as it was; only --set can change it"
        );
        Run::load(&project, &Run::id_of(&project, &which.game)?)?.profile(&project, &layers.sets.values())?
    };
    let Profile { ticks, tick_ms, frame_ms, .. } = profile;
    console.say(format_args!(
        "The mean of {ticks} ticks takes {}, of which {} goes to taking in the frame.",
        time(tick_ms),
        time(frame_ms)
    ))?;
    profile.minds.iter().try_for_each(|mind| tell(console, mind))?;
    console.answer(profile)
}

fn play(project: &Project, setup: &Setup) -> Result<Profile> {
    project.settings(&setup.game, &setup.presets, &setup.values)?;
    let mut host = Host::new(project, setup.seed)?;
    // Compiling and spawning happen once, and would be blamed on the mean tick.
    let mut first = Match::new(setup)?;
    for _ in 0..10 {
        first.next_frame(&host).map(|frame| host.tick(frame).map(drop)).transpose()?;
    }
    host.set_profiling(true);
    first.play(&mut host)?;
    let samples =
        |host: &Host| host.profile().iter().flat_map(|it| &it.minds).map(|it| it.samples).sum::<u64>();
    for _ in 1..MOST_MATCHES {
        if samples(&host) >= ENOUGH_SAMPLES {
            break;
        }
        host.reset(setup.seed);
        Match::new(setup)?.play(&mut host)?;
    }
    host.profile().ok_or_else(|| anyhow::anyhow!("nothing was profiled"))
}

fn tell(console: &Console, mind: &MindProfile) -> Result<()> {
    let (turns, dozes) = (short(mind.turns), short(mind.dozes));
    console.say(format_args!(
        "\n{}: {} a tick, for {turns} turns and {dozes} dozes",
        mind.mind,
        time(mind.ms)
    ))?;
    let row = |Cost { name, ms, .. }: &Cost| {
        let share = ms / mind.ms;
        let bar = "#".repeat((share * BAR as f64).round() as usize);
        [format!("{:3.0}%", share * 100.0), format!("{bar:BAR$}"), format!("{:>9}", time(*ms)), name.clone()]
    };
    for (title, costs) in
        [("module", &mind.modules), ("Method", &mind.methods), ("line of script", &mind.lines)]
    {
        console.say(format_args!("\n  By {title}"))?;
        console.table(costs.iter().take(ROWS).map(row))?;
    }
    Ok(())
}

fn time(ms: f64) -> String {
    if ms < 0.1 { format!("{} µs", short(ms * 1e3)) } else { format!("{} ms", short(ms)) }
}
