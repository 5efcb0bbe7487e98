//! `hotwit replay`

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use hotwit::games::{Match, Setup};
use hotwit::record::{Difference, Replay, Run};
use hotwit::{Edit, Values, Whom};
use serde_json::json;

use crate::console::Console;
use crate::values::Sets;

#[derive(clap::Args)]
pub struct Args {
    /// A stored run's id, or `last` for the newest
    run: String,
    #[command(flatten)]
    sets: Sets,
}

pub fn replay(console: &Console, args: &Args) -> Result<()> {
    let project = console.project()?;
    let run = Run::load(&project, &Console::run_id(&project, &args.run)?)?;
    let recording = run.recording.as_ref().context("this run was not recorded, so it cannot be replayed")?;
    if recording.was_changed_live() {
        console
            .note("this run was edited while it played, and each of those edits is made again at its moment");
    }
    let mut replay = Replay::new(recording, &project)?;
    let difference = match Setup::of(&run) {
        Some(mut setup) => {
            project.settings(&setup.game, &setup.presets, &args.sets.values())?;
            setup.values.extend(args.sets.values());
            remake_frames(&mut replay, &setup)?
        }
        None => {
            override_minds(&mut replay, &args.sets.values())?;
            replay.run()?
        }
    };
    console.say(match difference {
        None => "Every decision is the same as in the stored run.".into(),
        Some(Difference { t, agent: Some(agent), .. }) => {
            format!("Agent {agent} first decides otherwise at {t} s.")
        }
        Some(Difference { t, .. }) => format!("The first different decision is at {t} s."),
    })?;
    console.answer(json!({ "same": difference.is_none(), "first_difference": difference }))
}

/// Up to the first difference, the game makes the very frames that it made before.
fn remake_frames(replay: &mut Replay<'_>, setup: &Setup) -> Result<Option<Difference>> {
    let mut game = Match::new(setup)?;
    while !replay.is_over() && replay.first_difference().is_none() {
        let Some(frame) = game.next_frame(replay.host()) else { break };
        replay.tick(frame)?;
    }
    Ok(replay.first_difference())
}

/// Sets each value in every mind that has it.
fn override_minds(replay: &mut Replay<'_>, values: &Values) -> Result<()> {
    let minds: BTreeSet<String> = replay.host().project().minds().map(String::from).collect();
    for (path, value) in values {
        let values = Values::from([(path.clone(), value.clone())]);
        let set = |mind: &String| {
            replay.host().edit(&Edit::Set { of: Whom::Mind(mind.clone()), values: values.clone() })
        };
        let outcomes: Vec<_> = minds.iter().map(set).collect();
        outcomes.into_iter().reduce(Result::or).transpose()?;
    }
    Ok(())
}
