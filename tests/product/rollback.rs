//! Going back to a snapshot in memory, the self-check, and restoring under edits, in each sample game.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::{Edit, Frame, Host, Problem, Project, Snapshot, Values, Whom};
use serde_json::{Value as Json, json};

use crate::fixture::*;

/// A match that has been under way for this long, untraced.
pub fn under_way(project: &Project, game: &str, seconds: f64) -> (Match, Host) {
    let (mut game, mut host) = (Match::new(&Setup::new(game)).unwrap(), Host::new(project, 1).unwrap());
    while host.time() < seconds {
        assert_eq!(play(&mut game, &mut host, 1), []);
    }
    (game, host)
}

pub fn play(game: &mut Match, host: &mut Host, ticks: usize) -> Vec<Problem> {
    (0..ticks).flat_map(|_| host.tick(game.next_frame(host).unwrap()).unwrap().errors.clone()).collect()
}

/// The pipe's answers to these lines.
pub fn pipe(folder: &Path, args: &[&str], lines: &[Json]) -> Vec<Json> {
    let mut pipe = command(folder, &[&["pipe"], args].concat());
    let pipe = pipe.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    lines.iter().for_each(|line| writeln!(pipe.stdin.as_ref().unwrap(), "{line}").unwrap());
    let output = pipe.wait_with_output().unwrap().stdout;
    serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_peer_that_guesses_wrong_and_rolls_back_keeps_step_with_one_that_never_does() {
    let project = Project::stock().unwrap();
    for sample in SAMPLES {
        let ((mut game, mut steady), mut peer) =
            (under_way(&project, sample.name, 0.0), Host::new(&project, 1).unwrap());
        // Watching must not count as a desync either.
        peer.trace_all(true);
        let mut started = 0;
        while steady.time() < 16.0 {
            let frame = game.next_frame(&steady).unwrap();
            if steady.reply().tick % 7 == 3 {
                let (before, mut guess) = (peer.snapshot(), Frame::new(0.4));
                peer.tick(&guess).unwrap();
                guess.remove.push(1);
                peer.tick(&guess).unwrap();
                peer.restore(&before).unwrap();
            }
            let (own, theirs) = (steady.tick(frame).unwrap(), peer.tick(frame).unwrap());
            let at = format!("{} at tick {}", sample.name, own.tick);
            assert_eq!(
                (&own.start, &own.cancel, &own.signals),
                (&theirs.start, &theirs.cancel, &theirs.signals),
                "{at}"
            );
            started += own.start.len();
            if own.tick % 40 == 0 {
                assert_eq!(steady.snapshot().checksum(), peer.snapshot().checksum(), "{at}");
            }
        }
        assert!(started > 5, "{}", sample.name);
    }
}

#[test]
fn a_checksum_outlasts_a_file_and_tells_two_states_apart() {
    let project = Project::stock().unwrap();
    for sample in SAMPLES {
        let ((mut game, mut host), mut other) =
            (under_way(&project, sample.name, 3.0), Host::new(&project, 9).unwrap());
        let before = host.snapshot();
        other.restore(&Snapshot::from_bytes(&before.to_bytes()).unwrap()).unwrap();
        assert_eq!(other.snapshot().checksum(), before.checksum(), "{}", sample.name);
        play(&mut game, &mut host, 1);
        assert_ne!(host.snapshot().checksum(), before.checksum(), "{}", sample.name);
    }
}

#[test]
fn a_rollback_takes_back_an_edit_to_a_whole_mind() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let (before, values) = (scene.host.snapshot(), Values::from([("plan.switch_margin".into(), 0.5.into())]));
    scene.host.edit(&Edit::Set { of: Whom::Mind("cat".into()), values }).unwrap();
    scene.host.restore(&before).unwrap();
    assert_eq!(scene.host.settings(CAT).unwrap()["plan.switch_margin"].value, 0.1.into());
}

#[test]
fn the_self_check_passes_the_stock_scripts() {
    let project = Project::stock().unwrap();
    for sample in SAMPLES {
        let (mut game, mut host) = under_way(&project, sample.name, 13.0);
        host.self_check(2);
        assert_eq!(play(&mut game, &mut host, 25), [], "{}", sample.name);
    }
}

/// Counts turns where a snapshot cannot see, or where it can.
fn counting(project: &Project, count: &str) -> Project {
    let turn = "function loop.turn(agent, methods)\n";
    let counted = format!("local turns = 0\n{turn}  turns = turns + 1\n  agent.data.turns = {count}\n");
    edited(project, "scripts/loop.lua", turn, &counted).unwrap()
}

#[test]
fn the_self_check_finds_a_script_that_hides_state_and_passes_it_once_mended() {
    let stock = Project::stock().unwrap();
    let [hiding, mended] = ["turns", "(agent.data.turns or 0) + 1"].map(|count| counting(&stock, count));
    for (sample, depth) in SAMPLES.iter().zip([1, 2, 3, 1]) {
        let (mut game, mut host) = under_way(&hiding, sample.name, 0.0);
        host.self_check(depth);
        let errors = play(&mut game, &mut host, 12);
        let blames = |it: &Problem| it.message.contains("`agent.data`") && it.message.contains(sample.name);
        assert!(matches!(&errors[..], [only] if blames(only)), "{errors:?}");
        host.reload(&mended).unwrap();
        assert_eq!(play(&mut game, &mut host, 12), [], "{}", sample.name);
    }
}

#[test]
fn the_commands_fail_on_hidden_state_only_when_they_check() {
    let folder = tempfile::tempdir().unwrap();
    let hooks = "local asked = 0
        return { operate = function() asked = asked + 1; if asked == 1 then return false, 'first' end end }";
    Project::create(folder.path()).unwrap();
    std::fs::create_dir_all(folder.path().join("scripts/add")).unwrap();
    std::fs::write(folder.path().join("scripts/add/hooks.lua"), hooks).unwrap();
    let run = ["run", "dungeon", "--seconds", "0.2"];
    assert_eq!(hotwit_json(folder.path(), &run).0, 0);
    let (status, checked) = hotwit_json(folder.path(), &[&run[..], &["--self-check"]].concat());
    assert!(
        status == 1 && checked["errors"][0]["message"].as_str().unwrap().starts_with("self-check"),
        "{checked}"
    );

    let frames = [
        json!({ "dt": 0.2, "set": [{ "id": 1, "kind": "enemy", "mind": "dungeon" }] }),
        json!({ "dt": 0.2 }),
    ];
    assert!(json!(pipe(folder.path(), &["--self-check"], &frames)).to_string().contains("self-check: the"));
}

#[test]
fn the_pipe_rewinds_as_far_as_it_was_told_to_keep() {
    let (wait, sum) = (json!({ "dt": 0.1 }), json!({ "checksum": true }));
    let arrives = json!({ "dt": 0.1, "done": [{ "op": 1 }] });
    let begin = json!(Frame::new(DT).with(cat()).with(mouse(2, 3.0)));
    #[rustfmt::skip]
    let lines = [
        begin, wait.clone(), arrives.clone(), sum.clone(),
        json!({ "rewind": 1 }), wait.clone(), wait.clone(), sum.clone(),
        json!({ "dt": -1 }), json!({ "rewind": 2 }), arrives, sum,
        wait, json!({ "rewind": 1 }), json!({ "rewind": 9 }),
    ];
    let folder = cat_folder();
    let answers = pipe(folder.path(), &["--rollback", "2", "--record"], &lines);
    assert_eq!((&answers[10], &answers[11]), (&answers[2], &answers[3]));
    assert!(answers[7]["tick"] == 3 && answers[7] != answers[3]);
    for refused in &answers[13..=14] {
        assert!(
            refused["errors"][0]["message"].as_str().unwrap().ends_with("ticks 2 to 4 are kept"),
            "{refused}"
        );
    }
    assert_eq!(hotwit_json(folder.path(), &["replay", "last"]).1["same"], true);
}

/// Each edit takes away something that an agent may be in the middle of.
#[test]
fn a_snapshot_restores_under_methods_edited_since() {
    let stock = Project::stock().unwrap();
    for (name, file, old, new) in [
        ("fishing", "observe.lua", "capacity = 20", "capacity = 3"),
        ("dungeon", "observe.lua", "capacity = 48", "capacity = 1"),
        ("guard", "rules.csv", "\n8", "\n7"),
        ("firefight", "plan.lua", "act = \"take_position\"", "act = \"run_home\""),
    ] {
        let ((mut game, first), file) = (under_way(&stock, name, 11.0), format!("methods/{name}/{file}"));
        let text = stock.file(&file).unwrap();
        assert!(text.contains(old), "{file}");
        let mut second = Host::new(&stock.with_files([(&file, text.replace(old, new))]).unwrap(), 0).unwrap();
        second.restore(&Snapshot::from_bytes(&first.snapshot().to_bytes()).unwrap()).unwrap();
        assert!(first.agents().eq(second.agents()) && first.activity(1) == second.activity(1), "{name}");

        let mut started = second.tick(game.next_frame(&first).unwrap()).unwrap().start.len();
        for _ in 0..300 {
            assert_eq!(play(&mut game, &mut second, 1), [], "{name}");
            started += second.reply().start.len();
        }
        assert!(started > 0, "{name}");
    }
}

#[test]
fn a_plan_a_preset_or_a_mind_that_has_gone_is_let_go() {
    let with_preset =
        cat_project().with_files([("presets/cat/keen.json", r#"{"version": 1, "values": {}}"#)]).unwrap();
    let snapshot = Scene::with(&with_preset, [cat().presets(["keen"]), mouse(2, 3.0)]).host.snapshot();
    let files = [PLAN, "methods/cat/evaluate.lua"]
        .map(|it| (it, cat_project().file(it).unwrap().replace("hunt", "stalk")));
    let mut scene = Scene::new(&cat_project().with_files(files).unwrap());
    scene.host.restore(&snapshot).unwrap();
    scene.wait(2);
    assert_eq!((scene.doing().as_str(), scene.endings(hotwit::Stage::Plan).len()), ("stalk/chase", 1));
    assert!(scene.errors.is_empty() && scene.warnings[0].message.contains("`keen`"));

    let mut stranger = Host::new(&Project::stock().unwrap(), 0).unwrap();
    assert_eq!(stranger.restore(&snapshot).unwrap().mindless, [1]);
    assert_eq!(stranger.agents().len(), 0);
}
