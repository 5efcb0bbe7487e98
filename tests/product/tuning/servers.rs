//! A game whose unattended runs are played by one long-lived command.

use std::path::Path;

use hotwit::tuning::{Aim, Command, Goal, Tuner};
use hotwit::{Project, Result, Values};

use super::stand_in::HUNT;
use crate::fixture::cat_folder;

const GAME: &str = r#"
import json, random, sys

def play(request):
    weight = request["values"].get("plan.plans.hunt.weight", 1)
    return {"metrics": {"meals": 5 * weight + random.Random(request["seed"]).random()}}

def answer(request):
    sys.stdout.write(json.dumps({"id": request["id"], **play(request)}) + "\n")
    sys.stdout.flush()

if len(sys.argv) == 1:
    print(json.dumps(play(json.loads(input()))))
    sys.exit()
with open("starts", "a") as starts:
    starts.write("x")
print('{"id": 1, "log": "loading"}', flush=True)
held = []
for nth, request in enumerate(map(json.loads, sys.stdin)):
    match sys.argv[1]:
        case "crashes" if nth == 20:
            sys.exit(1)
        case "dies":
            sys.exit("no licence")
        case "refuses":
            print(json.dumps({"id": request["id"], "error": "no such level"}), flush=True)
        case "leaks":
            answer({**request, "seed": nth})
        case "garbles":
            print(json.dumps({"id": request["id"], "metrics": {"meals": float("nan")}}), flush=True)
        case "is_mute":
            pass
        case "swaps" if nth % 2 == 0:
            held.append(request)
        case _:
            for each in [request, *held]:
                answer(each)
            held.clear()
"#;

/// The yard, with a server that behaves in this way.
fn yard(server: Option<&str>) -> tempfile::TempDir {
    let folder = cat_folder();
    let edit = |file: &str, old: &str, new: &str| {
        let path = folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
    };
    std::fs::write(folder.path().join("play.py"), GAME).unwrap();
    edit("methods/cat/evaluate.lua", "return {", "return { first_runs = 16, runs_per_score = 3,");
    if let Some(way) = server {
        let timeout = if way == "is_mute" { "timeout_s = 0.1," } else { "" };
        let server = format!(r#"server = {{ command = {{ "python3", "play.py", "{way}" }}, at_once = 4 }}"#);
        edit("games/yard.lua", "play = {", &format!("play = {{ {timeout} {server},"));
    }
    folder
}

fn goal(at: &Path) -> Goal {
    Goal::open(&Project::open(at).unwrap(), "cat", "default").unwrap()
}

fn tuned(at: &Path) -> Result<Values> {
    let mut goal = goal(at);
    goal.aim([("meals".into(), Aim::Target(4.0))].into()).unwrap();
    Ok(Tuner::new(&goal).playing(&Command::of(&goal).unwrap()).recommend()?.values)
}

fn starts(at: &Path) -> usize {
    std::fs::read(at.join("starts")).unwrap().len()
}

#[test]
fn a_server_starts_once_and_gives_the_weights_of_a_launch_for_each_run_even_if_it_crashes() {
    let launched = tuned(yard(None).path()).unwrap();
    assert!((launched[HUNT].as_number().unwrap() - 0.7).abs() < 0.15, "{launched:?}");
    let [steady, crashing] = ["is_steady", "crashes"].map(|way| yard(Some(way)));
    assert_eq!((tuned(steady.path()).unwrap(), starts(steady.path())), (launched.clone(), 1));
    assert_eq!(tuned(crashing.path()).unwrap(), launched);
    assert!(starts(crashing.path()) > 1);
}

#[test]
fn answers_may_come_in_any_order() {
    let compared = |way| {
        let folder = yard(Some(way));
        let goal = goal(folder.path());
        let values = [(HUNT.into(), 0.5.into())].into();
        Tuner::new(&goal).playing(&Command::of(&goal).unwrap()).compare(&values, 0..20).unwrap()["meals"]
    };
    let swapped = compared("swaps");
    assert!(swapped == compared("is_steady") && (swapped.start - swapped.tuned - 2.5).abs() < 1e-9);
}

#[test]
fn a_server_that_fails_says_how() {
    for (way, cause) in [
        ("dies", "no licence"),
        ("refuses", "no such level"),
        ("leaks", "one run leaks into the next"),
        ("garbles", "NaN"),
        ("is_mute", "was stopped after 0.1 s"),
    ] {
        let error = tuned(yard(Some(way)).path()).unwrap_err().to_string();
        assert!(error.contains(&format!("play.py {way}`")) && error.contains(cause), "{error}");
    }
}
