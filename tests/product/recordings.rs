//! A recording is kept whole, and is stored however the game ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use hotwit::record::{Frames, Run};
use hotwit::{Entity, Frame, Project, Values};

use crate::commands::pipe;
use crate::fixture::*;

const YARD: &str = r#"{"dt": 0.1, "set": [{"id": 1, "kind": "cat", "mind": "cat"}, {"id": 2, "kind": "mouse", "pos": [4, 0, 2]}]}"#;

#[test]
fn a_run_of_many_reels_replays_from_its_start_or_from_where_it_was_cut() {
    for (cap, first_step) in [(1_000_000, 0..1), (30_000, 1..100)] {
        let mut scene = Scene::new(&cat_project());
        scene.host.record(Frames::Latest(cap));
        scene.set([cat(), mouse(2, 3.0)]);
        for tick in 0..100 {
            scene.set(
                (10..510)
                    .map(|id| Entity::new(id).pos([tick as f32, 0.0, 0.0]))
                    .chain([mouse(2, tick as f32)]),
            );
        }
        let run = Run::from_bytes(&Run::new(scene.host.recording().unwrap()).to_bytes().unwrap()).unwrap();
        let recording = run.recording.as_ref().unwrap();
        let (span, last) = (recording.span(), recording.frames().last().unwrap());
        assert!(first_step.contains(&span.start) && recording.frames().len() as u64 == 101 - span.start);
        assert_eq!(last.set[0], Frame::new(DT).with(Entity::new(10).pos([99.0, 0.0, 0.0])).set[0]);
        assert_eq!(run.what_if(&cat_project(), &Values::new()).unwrap(), None);
        assert_eq!(scene.warnings.iter().any(|it| it.message.contains("older half")), span.start > 0);
    }
}

#[test]
fn replay_says_what_was_dropped_and_what_was_compared() {
    let folder = cat_folder();
    pipe(folder.path(), &["--record", "--record-limit", "20"], &[YARD; 30]);
    let says = String::from_utf8(hotwit(folder.path(), &["replay", "last"]).stdout).unwrap();
    assert!(
        says.contains("first 24 frames, up to 2.4 s, were dropped") && says.contains("the 6 frames"),
        "{says}"
    );
}

#[test]
fn a_reset_stores_the_match_that_it_ends() {
    let folder = cat_folder();
    let (replies, _) = pipe(folder.path(), &["--record"], &[YARD, YARD, r#"{"reset": 2}"#]);
    let project = Project::open(&folder).unwrap();
    let id = Run::id_of(&project, "last").unwrap();
    assert_eq!(replies[2]["run"], id);
    assert_eq!(Run::load(&project, &id).unwrap().recording.unwrap().frames().len(), 2);
}

#[test]
fn the_pipe_stores_its_recording_however_it_ends() {
    let signals: &[&str] = if cfg!(unix) { &["-INT", "-TERM"] } else { &[] };
    for (args, first) in [(&["pipe", "--record"][..], YARD), (&["pipe"], r#"{"begin_run": {"mind": "cat"}}"#)]
    {
        for how in ["the input ends", "nobody listens"].iter().chain(signals) {
            let folder = cat_folder();
            let mut child = command(folder.path(), args)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let (mut input, output) =
                (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
            writeln!(input, "{first}\n{YARD}").unwrap();
            assert_eq!(output.lines().take(2).count(), 2);
            match *how {
                "the input ends" => drop(input),
                "nobody listens" => writeln!(input, "{YARD}").unwrap(),
                signal => {
                    let kill = format!("kill {signal} {}", child.id());
                    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
                }
            }
            child.wait().unwrap();
            let project = Project::open(&folder).unwrap();
            let run = Run::load(&project, &Run::id_of(&project, "last").expect(how)).unwrap();
            assert!(!run.recording.unwrap().frames().is_empty(), "{how}");
        }
    }
}
