//! The command line and the pipe, as outside programs use them.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixture::*;

/// The replies to these lines, and what went to standard error.
pub fn pipe(folder: &Path, args: &[&str], lines: &[&str]) -> (Vec<Value>, String) {
    let mut pipe = command(folder, &[&["pipe"], args].concat());
    let mut child = pipe.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(lines.join("\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let replies = String::from_utf8(output.stdout).unwrap();
    let replies: Vec<Value> = replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(replies.len(), lines.len());
    (replies, String::from_utf8(output.stderr).unwrap())
}

const YARD: &str = r#"{"dt": 0.1, "set": [{"id": 1, "kind": "cat", "mind": "cat"}, {"id": 2, "kind": "mouse", "pos": [4, 0, 2]}]}"#;

#[test]
fn a_game_over_the_pipe_is_saved_in_mid_act_and_goes_on_in_another_process() {
    let folder = cat_folder();
    let (first, _) = pipe(folder.path(), &[], &[&format!("\u{feff}{YARD}"), r#"{"snapshot": "save.json"}"#]);
    assert_eq!(
        first[0]["start"],
        json!([{ "op": 1, "agent": 1, "name": "go", "args": { "pos": [4, 0, 2] } }])
    );
    let lines = [
        r#"{"restore": "save.json"}"#,
        r#"{"dt": 0.1, "done": [{"op": 1, "ok": true}]}"#,
        r#"{"inspect": 1}"#,
    ];
    let (second, _) = pipe(folder.path(), &[], &lines);
    let under_way = json!([{"op": 1, "agent": 1, "name": "go", "args": {"pos": [4, 0, 2]}}]);
    assert_eq!((&second[0], &second[1]["tick"]), (&json!({"ok": true, "operates": under_way}), &json!(2)));
    assert_eq!((&second[2]["act"], &second[2]["target"]), (&json!("eat"), &json!(2)));
}

#[test]
fn the_pipe_refuses_a_bad_line_and_goes_on() {
    let deep = format!(r#"{{"dt": 0, "globals": {{"x": {}}}}}"#, "[".repeat(100_000) + &"]".repeat(100_000));
    let bad = [
        ("", "a JSON object"),
        ("[1]", "expected"),
        (r#"{"dt": NaN}"#, "dt"),
        (r#"{"dt": 0.1, "sett": []}"#, "sett"),
        (r#"{"dt": 0.1, "set": [{"id": -1}]}"#, "set[0].id"),
        (r#"{"dt": 0.1, "inspect": 1}"#, "a line of its own"),
        (r#"{"inspect": 1}"#, "no agent 1"),
        (r#"{"restore": "nothing.json"}"#, "nothing.json"),
        (&deep, "recursion limit"),
    ];
    let (replies, _) = pipe(cat_folder().path(), &[], &[&bad.map(|(line, _)| line)[..], &[YARD]].concat());
    for (reply, (_, says)) in replies.iter().zip(bad) {
        assert!(reply["errors"][0]["message"].as_str().unwrap().contains(says), "{reply}");
    }
    assert_eq!(replies[bad.len()]["tick"], 1);
}

#[test]
fn a_piped_game_is_recorded_and_replayed() {
    let folder = cat_folder();
    let (_, notes) = pipe(folder.path(), &["--record"], &[YARD]);
    let run = notes.trim().rsplit(' ').next().unwrap();
    assert_eq!(
        hotwit_json(folder.path(), &["replay", run]),
        (0, json!({ "same": true, "first_difference": null, "frames_dropped": 0, "frames_kept": 1 }))
    );
    let (_, changed) = hotwit_json(folder.path(), &["replay", run, "--set", "plan.plans.hunt.weight=0"]);
    let fork = &changed["first_difference"];
    assert_eq!(
        (&fork["t"], &fork["agent"], &fork["replayed"]["plan"]),
        (&json!(0.1), &json!(1), &json!("rest"))
    );
}

#[test]
fn check_and_show_say_where() {
    let folder = cat_folder();
    let (status, shown) = hotwit_json(folder.path(), &["show", "cat"]);
    let weight = &shown["values"]["plan.plans.hunt.weight"];
    assert_eq!(
        (status, &weight["source"], &weight["tunable"], &weight["max"]),
        (0, &json!(PLAN), &json!(true), &json!(2.0))
    );
    assert_eq!(hotwit_json(folder.path(), &["check"]).1["errors"], json!([]));

    std::fs::write(folder.path().join("methods/cat/retrieve.lua"), "return {\n  count = 0,\n}").unwrap();
    let (status, checked) =
        hotwit_json(Path::new("/"), &["check", "--root", folder.path().to_str().unwrap()]);
    assert_eq!((status, &checked["errors"][0]["line"]), (1, &json!(2)));
}

#[test]
fn a_sample_run_is_stored_traced_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let json = |args: &[&str]| hotwit_json(folder.path(), args).1;
    let played = json(&["run", "fishing", "--seed", "3", "--preset", "novice", "--trace", "trace.jsonl"]);
    let trace = std::fs::read_to_string(folder.path().join("trace.jsonl")).unwrap();
    assert!(trace.lines().any(|line| serde_json::from_str::<Value>(line).unwrap()["stage"] == "review"));
    let run = played["run"].as_str().unwrap();
    assert_eq!(json(&["replay", run])["same"], true);
    assert_eq!(json(&["replay", run, "--set", "observe.forget_s=0"])["first_difference"]["agent"], 1);
    assert_eq!(
        json(&["run", "fishing", "--seed", "3", "--preset", "novice", "--runs", "1"])["metrics"],
        played["metrics"]
    );
    let many = |threads| json(&["run", "fishing", "--runs", "6", "--seconds", "60", "--threads", threads]);
    assert_eq!(many("1"), many("3"));
}

#[test]
fn bad_data_exits_with_1_and_bad_usage_with_2() {
    let folder = tempfile::tempdir().unwrap();
    for (args, status, says) in [
        ("run fihsing", 1, "did you mean `fishing`?"),
        ("run fishing --scene lake", 1, "no_big_fish"),
        ("run fishing --preset exprt", 1, "did you mean `expert`?"),
        ("run fishing --set plan.noise=4", 1, "expected 0 to 1"),
        ("run fishing --seconds 0", 1, "seconds"),
        ("replay nothing", 1, "unknown run"),
        ("check --root nowhere", 1, "nowhere"),
        ("run fishing --set plan.noise", 2, "PATH=VALUE"),
        ("fish", 2, "Usage"),
    ] {
        let output = hotwit(folder.path(), &args.split(' ').collect::<Vec<_>>());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(says), "{args}: {said}");
    }
}
