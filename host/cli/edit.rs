//! `hotwit edit`

use anyhow::Result;
use hotwit::editor::Session;
use hotwit::games::Setup;
use serde_json::json;

use crate::console::Console;
use crate::values::Layers;

#[derive(clap::Args)]
pub struct Args {
    /// A mind whose game has a `play` command, or a sample game [default: the first of those]
    mind: Option<String>,
    /// One of a sample game's scenes
    #[arg(long, default_value = "default")]
    scene: String,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long a sample game's match lasts, in game time
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// How many agents play a sample game
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    #[command(flatten)]
    layers: Layers,
    /// The port to serve on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn edit(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let Some(game) = args.mind.as_deref().or(Session::minds(&project).next()) else {
        anyhow::bail!(
            "hotwit cannot launch this project's game: name a command under `play` in its file in games/, \
             or have the game start `hotwit pipe --editor`"
        );
    };
    let mut setup = Setup::new(game);
    setup.scene = args.scene.clone();
    setup.seed = args.seed;
    setup.seconds = args.seconds;
    setup.agents = args.agents;
    (setup.presets, setup.values) = (args.layers.presets.clone(), args.layers.sets.values());

    let session = Session::new(&project, &setup, args.port.unwrap_or(0))?;
    let address = session.address().to_owned();
    console.say(format_args!("The editor is at {address}\nPress Ctrl+C to stop."))?;
    console.answer(json!({ "address": address }))?;
    if !args.no_open {
        // A text browser would hold this thread, and without any the printed address is enough.
        std::thread::spawn(move || webbrowser::open(&address));
    }
    session.run()
}
