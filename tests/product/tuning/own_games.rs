//! A studio's own game: launched by a command, or played only live. The stand-in is the third way.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use hotwit::tuning::{Aim, Tuner};
use hotwit::{Edit, Host, Values};
use serde_json::{Value as Json, json};

use super::commands::{cut_the_search, done};
use super::stand_in::{COUNT, HUNT, MARGIN, NEAR, REST, Yard, likes_meals, mean, run};
use crate::fixture::{CAT, Scene, cat, cat_folder, cat_project, command, hotwit};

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
    done(at, "rate last 1 --less meals");
    let saved = done(at, "preset save cat lazy");
    assert!(saved["values"][HUNT].as_f64().unwrap() < 0.6, "{saved}");
    assert_eq!(std::fs::read_dir(at.join(".hotwit/runs")).unwrap().count(), 1);
}

#[test]
fn a_command_that_fails_says_how() {
    let folder = cat_folder();
    let game = std::fs::read_to_string(folder.path().join("games/yard.lua")).unwrap();
    for (play, cause) in [
        (r#""no_such_game" }"#, "cannot be run"),
        (r#""python3", "-c", "raise SystemExit('out of mice, 没有老鼠')" }"#, "out of mice, 没有老鼠"),
        (r#""python3", "-c", "print('hello')" }"#, "printed no line like"),
        (r#""python3", "-c", [[print('{"metrics": {"meals": "six"}}')]] }"#, "metrics.meals"),
        (r#""python3", "-c", [[print('log\n{"metrics": {"meels": 1}}\nbye')]] }"#, "did you mean `meals`"),
        (r#""python3", "-c", "import time; time.sleep(60)" }, timeout_s = 0.1"#, "was stopped after 0.1 s"),
    ] {
        std::fs::write(folder.path().join("games/yard.lua"), game.replace(r#""python3", "play.py" }"#, play))
            .unwrap();
        let output = hotwit(folder.path(), &["tune", "search", "cat"]);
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

#[test]
fn live_runs_close_in_on_an_aim_even_if_the_first_lack_its_metric() {
    let yard = Yard::new();
    let (mut goal, mut host) = (yard.goal("default"), Host::new(&yard.project, 1).unwrap());
    let others = [REST, NEAR, COUNT, MARGIN].map(|path| (path, None));
    goal.lock(&others).and_then(|()| goal.aim([("meals".into(), Aim::Most)].into())).unwrap();
    let mut tried = Vec::new();
    for nth in 0..60 {
        let values = goal.begin_run(&mut host, None).unwrap();
        let metrics = if nth < 2 { [("naps".into(), nth as f64)].into() } else { run(&values, nth).metrics };
        tried.push(goal.end_run(&mut host, metrics).unwrap().1.weights[HUNT]);
        let caveat = (nth == 1).then(|| Tuner::new(&goal).recommend().unwrap().caveat.unwrap());
        assert!(caveat.is_none_or(|caveat| caveat.contains("No run has reported meals")));
    }
    assert!(tried[50..].iter().all(|&hunt| hunt > 1.6), "the best is played again and again: {tried:?}");
}

#[test]
fn only_the_latest_live_runs_are_kept_and_none_in_the_designers_file() {
    let yard = Yard::new();
    let mut goal = yard.goal("default");
    (0..1003).for_each(|nth| goal.note_live_run(&format!("cat-{nth}"), &run(&Values::new(), nth)).unwrap());
    let kept: Vec<_> = yard.goal("default").live_runs().map(|seen| seen.run.clone()).collect();
    assert_eq!((kept.len(), &*kept[502]), (503, "cat-1002"));
    assert_eq!(std::fs::read_to_string(yard.path("tuning/cat/default.jsonl")).unwrap().lines().count(), 1);
}

#[test]
fn a_trial_gives_back_the_tuning_that_it_covered_however_it_ends() {
    let mut scene = Scene::with(&cat_project(), [cat()]);
    let (host, hunt) = (&mut scene.host, |weight: f64| Values::from([(HUNT.into(), weight.into())]));
    let weight = |host: &Host| host.settings(CAT).unwrap()[HUNT].value.as_number().unwrap();
    host.edit(&Edit::Tune { mind: "cat".into(), values: hunt(1.9) }).unwrap();
    for tried in [0.1, 0.2] {
        host.begin_trial("cat", None, &hunt(tried)).unwrap();
        assert!(host.begin_trial("cat", None, &hunt(-1.0)).is_err());
        assert_eq!(weight(host), tried);
    }
    assert_eq!((host.end_run([].into()).unwrap().weights[HUNT], weight(host)), (0.2, 1.9));
    host.begin_trial("cat", None, &hunt(0.3)).and_then(|()| host.begin_run("cat", None)).unwrap();
    assert_eq!(weight(host), 1.9);
}

#[test]
fn a_game_that_fails_now_and_then_is_still_tuned() {
    let mut yard = Yard::new();
    yard.fails_one_in = Some(20);
    assert!(
        mean(&yard.tune("default", 6, likes_meals).values, "meals") > mean(&Values::new(), "meals") + 3.0
    );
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
        assert!(nth > 0 || ended["metrics"]["plan:rest"] == 1.0, "{ended}");
        assert_eq!(weight(send(json!({ "settings": 1 }))), 1.0);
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
        (json!({ "rate": { "run": "last", "score": 9 } }), "expected 1 to 5"),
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
    send(json!({ "begin_run": { "mind": "cat", "goal": "keen" } }));
    assert!(
        send(json!({ "end_run": { "metrics": { "meal": 1 } } }))
            .to_string()
            .contains("did you mean `meals`?")
    );
    assert_eq!(send(json!({ "end_run": { "metrics": { "meals": 1 } } }))["ok"], true);
    drop(send);
    assert!(pipe.wait().unwrap().success());
}
