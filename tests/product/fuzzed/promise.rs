//! What must hold for any input: it is refused and changes nothing, or the host can go on with it.
//! Each check gives whether its input was accepted. The fuzz targets use this file too.

use std::collections::BTreeSet;
use std::sync::Mutex;

use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::record::Replay;
use hotwit::{Done, Edit, Frame, Host, Result, Snapshot};
use serde::Deserialize;
use serde_json::Value as Json;

pub fn games() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|sample| sample.name)
}

/// Starts a match afresh, and plays so many of its frames.
pub fn play(host: &mut Host, game: &str, frames: usize) -> Match {
    host.reset(1);
    let mut playing = Match::new(&Setup::new(game)).unwrap();
    play_on(host, &mut playing, frames);
    playing
}

pub fn play_on(host: &mut Host, playing: &mut Match, frames: usize) {
    for _ in 0..frames {
        let Some(frame) = playing.next_frame(host) else { return };
        if tick(host, frame).is_err() {
            return;
        }
    }
}

/// A script's error breaks no promise, but one in a stock script is worth a look. So each place is printed once.
fn tick(host: &mut Host, frame: &Frame) -> Result<()> {
    static PRINTED: Mutex<BTreeSet<(Option<String>, Option<u32>)>> = Mutex::new(BTreeSet::new());
    let reply = host.tick(frame)?;
    serde_json::to_writer(std::io::sink(), reply).unwrap();
    for error in &reply.errors {
        if PRINTED.lock().unwrap().insert((error.file.clone(), error.line)) {
            eprintln!("script error: {error}");
        }
    }
    Ok(())
}

/// It can be inspected, ticked, saved and restored.
pub fn goes_on(host: &mut Host) {
    let mut frame = Frame::new(0.0);
    for dt in [0.0, 0.1, 0.3, 20.0] {
        for agent in host.agents().take(if dt > 0.0 { 1 } else { 16 }) {
            let inspection = host.inspect(agent).unwrap();
            let ops = inspection.operates.iter().filter_map(|operate| operate["op"].as_id());
            frame.done.extend(ops.filter(|_| dt > 0.0).map(|op| Done::new(op, op % 2 == 0)));
            serde_json::to_writer(std::io::sink(), &inspection).unwrap();
        }
        frame.dt = dt;
        if let Err(error) = tick(host, &frame) {
            assert!(error.to_string().contains("game time"), "{error}");
        }
    }
    let saved = Snapshot::from_bytes(&host.snapshot().to_bytes()).expect("its own snapshot can be read");
    host.restore(&saved).expect("its own snapshot can be restored");
}

fn whole_or_not_at_all(host: &mut Host, change: impl FnOnce(&mut Host) -> Result<()>) -> bool {
    let before = host.snapshot();
    let Err(error) = change(host) else { return true };
    let problems = error.into_problems();
    assert!(!problems.is_empty() && problems.iter().all(|it| !it.message.is_empty()), "no reason was given");
    assert!(host.snapshot().to_bytes() == before.to_bytes(), "a refusal changed the host: {problems:?}");
    false
}

/// A frame or an edit, as the pipe takes them.
fn line(host: &mut Host, line: &Json) -> bool {
    match (line.get("edit").map(Edit::deserialize), Frame::deserialize(line)) {
        (Some(Ok(edit)), _) => whole_or_not_at_all(host, |host| host.edit(&edit)),
        (_, Ok(frame)) => whole_or_not_at_all(host, |host| tick(host, &frame)),
        _ => false,
    }
}

/// A list of frames and edits, for a new host.
pub fn frames(host: &mut Host, lines: &Json) -> bool {
    host.reset(1);
    let refused = lines.as_array().into_iter().flatten().take(64).filter(|it| !line(host, it)).count();
    goes_on(host);
    refused == 0
}

/// An edit that swaps a Method of a sample game's mind, in mid-match.
pub fn method(host: &mut Host, input: &Json) -> bool {
    let Some(game) = games().find(|game| input["edit"]["swap_method"]["of"] == *game) else { return false };
    let mut playing = play(host, game, 5);
    let is_accepted = line(host, input);
    if is_accepted {
        play_on(host, &mut playing, 200);
        goes_on(host);
    }
    is_accepted
}

pub fn snapshot(host: &mut Host, bytes: &[u8]) -> bool {
    let Ok(snapshot) = Snapshot::from_bytes(bytes) else { return false };
    play(host, "guard", 1);
    let is_accepted = whole_or_not_at_all(host, |host| host.restore(&snapshot));
    if is_accepted {
        goes_on(host);
    }
    is_accepted
}

pub fn replay(replay: &mut Replay<'_>, frames: &[Frame]) -> bool {
    // `run` stops at the first difference, and a game that makes its frames again does not.
    let is_accepted = replay.run().is_ok();
    for frame in frames.iter().take(64) {
        if replay.is_over() || replay.tick(frame).is_err() {
            break;
        }
    }
    goes_on(replay.host());
    is_accepted
}

/// All that is read from a run besides its recording.
pub fn measures(run: &hotwit::record::Run) {
    run.measures();
    for agent in [None, Some(1)] {
        if let Ok((agent, span_s)) = run.course.decision(0.2, agent) {
            drop(run.course.stretch(span_s, Some(agent)));
        }
    }
    drop(Setup::of(run).map(|setup| setup.sample()));
}
