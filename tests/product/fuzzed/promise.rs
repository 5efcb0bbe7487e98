//! What must hold for any input: it is refused and changes nothing, or the host can go on with it.
//! Each check gives whether its input was accepted. The fuzz targets use this file too.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Mutex;

use flate2::Compression;
use flate2::write::GzEncoder;
use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::record::{Replay, Run};
use hotwit::{Done, Edit, Error, Frame, Host, Project, Result, Snapshot, Values};
use serde::Deserialize;
use serde_json::Value as Json;

pub fn games() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|sample| sample.name)
}

/// Tracing runs the code that spells out reasons too.
pub fn traced(project: &Project) -> Host {
    let mut host = Host::new(project, 1).unwrap();
    host.trace_all(true);
    host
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
    let is_accepted = whole_or_not_at_all(host, |host| host.restore(&snapshot).map(drop));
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

/// Reads a run's JSON as it would be stored, and uses all of it but the recording.
pub fn run(json: &[u8]) -> Option<Run> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    packer.write_all(json).unwrap();
    let run = Run::from_bytes(&packer.finish().unwrap()).ok()?;
    run.measures();
    for agent in [None, Some(1)] {
        if let Ok((agent, span_s)) = run.course.decision(0.2, agent) {
            drop(run.course.stretch(span_s, Some(agent)));
        }
    }
    Some(run)
}

pub fn what_if(run: &Run, project: &Project) -> bool {
    // A match of thousands is valid, and slow enough to pass for a hang.
    if Setup::of(run).is_some_and(|setup| setup.sample().is_ok() && setup.agents > Some(64)) {
        return true;
    }
    let values = Values::from([("plan.think_interval_s".into(), 0.05.into())]);
    run.what_if(project, &values).is_ok()
}

/// A project that has loaded can play its game, and one that has not says where the fault is.
pub fn loaded(project: Result<Project>, game: &str) -> bool {
    let play = |project: Project| {
        let mut host = traced(&project);
        play(&mut host, game, 100);
        goes_on(&mut host);
    };
    project.map(play).map_err(has_places).is_ok()
}

fn has_places(error: Error) {
    let problems = error.into_problems();
    assert!(!problems.is_empty() && problems.iter().all(|it| it.line.is_some()), "no place: {problems:?}");
}

/// A mod of one file, laid over its game and then opened on its own. A game's file is taken as its manifest.
pub fn modded(project: &Project, game: &str, file: &str, text: &str) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, games_file) = (scratch.path().join("extra"), format!("games/{game}.lua"));
    let write = |file: &str, text: &str| {
        let path = folder.join(file.replace("games/", "manifest/"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write(&games_file, project.file(&games_file).unwrap());
    write(&format!("methods/{game}/retrieve.lua"), "return {}");
    write(file, text);
    drop(Project::open(&folder).map_err(has_places));
    loaded(project.with_mod(&folder), game)
}
