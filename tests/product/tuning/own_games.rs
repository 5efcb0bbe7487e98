//! A studio's own game: launched by a command, or played only live. The stand-in is the third way.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use hotwit::tuning::Tuner;
use hotwit::{Host, Values};
use serde_json::{Value as Json, json};

use super::commands::{cut_the_search, done};
use super::stand_in::{HUNT, Yard, likes_meals, mean, run};
use crate::fixture::{cat_folder, command, hotwit};

#[test]
fn the_example_game_is_launched_for_each_run_shown_or_unattended() {
    let folder = cat_folder();
    let at = folder.path();
    cut_the_search(
        at,
        "plan.first_sets = 8; plan.first_replays = 1; plan.runs_per_set = 1; plan.generations = 1; plan.children = 3",
    );
    let shown = done(at, "tune next cat");
    assert!(shown["metrics"]["meals"].as_f64() > Some(2.0) && shown["weights"][HUNT] == 1.0, "{shown}");
    assert_eq!(done(at, "replay last")["same"], true);
    let rated = done(at, "rate last 1 --less meals");
    assert!(rated["changes"][0]["to"].as_f64().unwrap() < 0.6, "{rated}");
    assert_eq!(std::fs::read_dir(at.join(".hotwit/runs")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_command_that_fails_says_how() {
    let folder = cat_folder();
    let game = std::fs::read_to_string(folder.path().join("games/yard.lua")).unwrap();
    for (play, cause) in [
        (r#""no_such_game" }"#, "cannot be run"),
        (r#""sh", "-c", "echo out of mice >&2; exit 3" }"#, "out of mice"),
        (r#""sh", "-c", "echo hello" }"#, "printed no line like"),
        (r#""sh", "-c", [[echo '{"metrics": {"meals": "six"}}']] }"#, "metrics.meals"),
        (r#""sh", "-c", [[echo log; echo '{"metrics": {"meels": 1}}'; echo bye]] }"#, "did you mean `meels`"),
        (r#""tail", "-f", "play.py" }, timeout_s = 0.1"#, "was stopped after 0.1 s"),
    ] {
        std::fs::write(folder.path().join("games/yard.lua"), game.replace(r#""python3", "play.py" }"#, play))
            .unwrap();
        let output = hotwit(folder.path(), &["tune", "next", "cat"]);
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn live_runs_alone_are_enough_and_those_without_a_score_help() {
    let yard = Yard::new();
    let (mut goal, mut host) = (yard.goal("default"), Host::new(&yard.project, 1).unwrap());
    for nth in 0..30 {
        let values = goal.begin_run(&mut host, None).unwrap();
        assert!(nth > 0 || values.is_empty(), "the mind as it stands comes first");
        let (id, run) = goal.end_run(&mut host, run(&values, nth).metrics).unwrap();
        assert!(values.iter().all(|(path, value)| value.as_number() == Some(run.weights[path])));
        if nth % 3 == 0 {
            goal.rate(&id, &run, likes_meals(&run.metrics).round().clamp(1.0, 5.0)).unwrap();
        }
    }
    let best = Tuner::new(&goal).recommend().unwrap();
    assert!(mean(&best.values, "meals") > mean(&Values::new(), "meals") + 4.0, "{best:?}");
    assert_eq!(yard.played(), 0);
}

fn piped(folder: &Path) -> (std::process::Child, impl FnMut(Json) -> Json + use<>) {
    let mut pipe = command(folder, &["pipe"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut replies) =
        (pipe.stdin.take().unwrap(), BufReader::new(pipe.stdout.take().unwrap()).lines());
    (pipe, move |line| {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
    })
}

#[test]
fn the_pipe_begins_ends_and_scores_runs() {
    let yard = Yard::new();
    let (mut pipe, mut send) = piped(yard.folder.path());
    let weight = |reply: Json| reply["values"][HUNT]["value"].as_f64().unwrap();
    send(json!({ "dt": 0.1, "set": [{ "id": 1, "kind": "cat", "mind": "cat" }] }));
    for nth in 0..8 {
        let begun = send(json!({ "begin_run": { "mind": "cat", "goal": "keen" } }));
        let values: Values = serde_json::from_value(begun["values"].clone()).unwrap();
        assert_eq!(weight(send(json!({ "settings": 1 }))), begun["values"][HUNT].as_f64().unwrap_or(1.0));
        send(json!({ "dt": 0.5 }));
        let metrics = run(&values, nth).metrics;
        let ended = send(json!({ "end_run": { "metrics": metrics } }));
        assert_eq!(
            (&ended["metrics"]["plan:rest"], weight(send(json!({ "settings": 1 })))),
            (&json!(1.0), 1.0)
        );
        let score = likes_meals(&metrics).round().clamp(1.0, 5.0);
        assert_eq!(
            send(json!({ "rate": { "run": ended["run"], "score": score, "more": ["meals"] } }))["scores"],
            nth + 1
        );
    }
    let best = send(json!({ "recommend": { "mind": "cat", "goal": "keen" } }));
    let values: Values = serde_json::from_value(best["values"].clone()).unwrap();
    assert!(mean(&values, "meals") > mean(&Values::new(), "meals") + 3.0, "{best}");
    assert_eq!(done(yard.folder.path(), "preset save cat keen --goal keen")["values"], best["values"]);

    for (line, cause) in [
        (json!({ "end_run": {} }), "no run has been begun"),
        (json!({ "begin_run": { "mind": "dog" } }), "unknown mind `dog`"),
        (json!({ "begin_run": { "mind": "cat", "goal": "keen", "store": false } }), "has to be stored"),
        (json!({ "begin_run": { "mind": "cat", "values": { HUNT: "high" } } }), HUNT),
        (json!({ "rate": { "run": "cat-0", "score": 3 } }), "unknown run"),
        (
            json!({ "rate": { "run": yard.goal("keen").live_runs().next().unwrap().run, "stars": 3 } }),
            "`stars`",
        ),
    ] {
        let reply = send(line);
        assert!(reply["errors"][0]["message"].as_str().is_some_and(|it| it.contains(cause)), "{reply}");
    }
    drop(send);
    assert!(pipe.wait().unwrap().success());
}
