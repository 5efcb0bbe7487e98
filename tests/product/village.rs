//! The stories of `examples/village`, which is a Python game on the pipe.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::fixture::python_game;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/village");
const GUARDS: [u64; 3] = [1, 2, 3];
const VILLAGERS: [u64; 4] = [11, 12, 13, 14];
const REEVE: u64 = 20;
const WELL: u64 = 40;
const BENCH: u64 = 41;
const FIRST_BED: u64 = 60;
/// 21:00.
const NIGHTFALL_S: f64 = 165.0;

struct Story {
    trace: Vec<Value>,
    metrics: Value,
}

fn play(seed: u64, mind: &str, values: Value) -> Story {
    let mut command = python_game(Path::new(FOLDER));
    command.arg("--trace");
    let mut game =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let request = json!({ "mind": mind, "seed": seed, "values": values, "watched": false });
    writeln!(game.stdin.take().unwrap(), "{request}").unwrap();
    let output = game.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()));
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut trace: Vec<_> = lines.map(Result::unwrap).collect();
    Story { metrics: trace.pop().unwrap()["metrics"].take(), trace }
}

static STORIES: LazyLock<[Story; 4]> =
    LazyLock::new(|| [1, 2, 3, 4].map(|seed| play(seed, "guard", json!({}))));

fn time(record: &Value) -> f64 {
    record["t"].as_f64().unwrap()
}

impl Story {
    fn of<'a>(
        &'a self,
        agents: &'a [u64],
        stage: &'a str,
        event: &'a str,
    ) -> impl Iterator<Item = &'a Value> {
        let is_theirs = |it: &Value| agents.iter().any(|&agent| it["agent"] == agent);
        self.trace.iter().filter(move |it| it["stage"] == stage && it["event"] == event && is_theirs(it))
    }

    fn states(&self, agent: u64) -> Vec<String> {
        self.of(&[agent], "plan", "transition").map(|it| it["to"].as_str().unwrap().into()).collect()
    }

    fn count(&self, agents: &[u64], plan: &str) -> usize {
        self.of(agents, "plan", "start").filter(|it| it["name"] == plan).count()
    }

    /// The most agents that have held one thing at a time.
    fn most_at(&self, thing: u64) -> usize {
        let (mut holders, mut most) = (Vec::new(), 0);
        for record in self.trace.iter().filter(|it| it["stage"] == "act") {
            if record["event"] == "claim" && record["target"] == thing {
                holders.push(&record["agent"]);
            } else if record["event"] == "end" {
                holders.retain(|holder| **holder != record["agent"]);
            }
            most = most.max(holders.len());
        }
        most
    }
}

#[test]
fn its_minds_have_no_script() {
    assert!(!Path::new(FOLDER).join("scripts").exists());
    assert_eq!(hotwit::Project::open(FOLDER).unwrap().warnings(), []);
}

#[test]
fn guards_look_into_a_noise_grow_suspicious_raise_the_alarm_and_go_back_to_their_routes() {
    for story in &*STORIES {
        assert!(story.count(&GUARDS, "look_into_noise") > 0);
        let first = story.of(&GUARDS, "observe", "level").find(|it| it["to"] == "alerted").unwrap();
        let witness = [first["agent"].as_u64().unwrap()];
        let suspected = story.of(&witness, "observe", "level").find(|it| it["to"] == "suspicious").unwrap();
        assert!(time(suspected) + 0.3 < time(first), "it was sure at once");
        for guard in GUARDS {
            let states = story.states(guard);
            assert!(states.windows(2).any(|pair| pair == ["raise_alarm", "fight"]), "{states:?}");
            assert_eq!(states.last().unwrap(), "patrol");
            assert!(story.of(&[guard], "act", "route").filter(|it| time(it) > 190.0).count() >= 4);
        }
        assert!(story.of(&GUARDS, "observe", "told").any(|it| it["by"] == witness[0]));
    }
}

#[test]
fn guards_search_the_haystacks_without_doubling_up() {
    for story in &*STORIES {
        let marks: Vec<_> = story.of(&GUARDS, "act", "mark").collect();
        assert!(marks.len() >= 3 && marks.iter().any(|it| it["agent"] != marks[0]["agent"]));
        for (nth, mark) in marks.iter().enumerate() {
            assert_eq!(story.most_at(mark["target"].as_u64().unwrap()), 1);
            assert!(
                marks[..nth]
                    .iter()
                    .all(|earlier| earlier["target"] != mark["target"] || time(earlier) + 40.0 < time(mark))
            );
        }
    }
}

#[test]
fn a_guard_finds_a_line_of_fire_on_the_roof() {
    for story in &*STORIES {
        let is_on_the_roof = |it: &&Value| it["name"] == "ask_sight" && it["args"]["to"][0][1] == 4;
        let asked: Vec<_> = story.of(&GUARDS, "operate", "start").filter(is_on_the_roof).collect();
        let queried = asked.iter().filter(|it| it["args"]["to"].as_array().unwrap().len() > 1);
        let last_s = time(asked.last().unwrap());
        let moves_and_then_shoots = |query: &&Value| {
            let guard = [query["agent"].as_u64().unwrap()];
            let later =
                story.of(&guard, "plan", "start").filter(|it| (time(query)..=last_s).contains(&time(it)));
            later.skip_while(|it| it["name"] != "find_line_of_fire").any(|it| it["name"] == "shoot")
        };
        assert!(queried.into_iter().any(moves_and_then_shoots));
    }
}

#[test]
fn villagers_share_the_well_and_the_bench_and_sleep_in_their_own_beds() {
    for story in &*STORIES {
        assert_eq!([story.most_at(WELL), story.most_at(BENCH)], [1, 2]);
        for (villager, bed) in VILLAGERS.into_iter().zip(FIRST_BED..) {
            let villager = [villager];
            let (by_day, by_night): (Vec<_>, Vec<_>) =
                story.of(&villager, "act", "claim").partition(|it| it["use"] != "sleep");
            assert!(["drink", "sit"].iter().all(|name| by_day.iter().any(|it| it["use"] == *name)));
            assert!(
                !by_night.is_empty()
                    && by_night.iter().all(|it| it["target"] == bed && time(it) > NIGHTFALL_S)
            );
            assert!(story.count(&villager, "work") > 0);
        }
    }
}

#[test]
fn villagers_flee_a_fight_and_report_the_thief() {
    for story in &*STORIES {
        assert!(story.count(&VILLAGERS, "flee") > 0);
        assert!(story.of(&GUARDS, "observe", "meter").any(|it| it["why"]["reason"] == "report"));
    }
}

#[test]
fn the_reeve_has_three_phases() {
    for story in &*STORIES {
        assert_eq!(story.states(REEVE), ["bombard", "frenzy"]);
        assert!(["fence", "bombard", "frenzy"].iter().all(|phase| story.count(&[REEVE], phase) > 0));
    }
}

#[test]
fn changing_a_method_changes_the_story() {
    let as_it_is = &STORIES[0];
    let dull = play(
        1,
        "guard",
        json!({ "observe.meters.suspicion.rates.seen.per_s": 0.05, "observe.events.noise.hearing_m": 1 }),
    );
    assert!(dull.metrics["alarm_s"].as_f64() > as_it_is.metrics["alarm_s"].as_f64());
    assert_eq!(dull.count(&GUARDS, "look_into_noise"), 0);

    let narrow = play(
        1,
        "villager",
        json!({ "observe.offers.bench.slots": 1, "observe.meters.outrage.adds.theft.amount": 0 }),
    );
    assert_eq!((narrow.most_at(BENCH), narrow.count(&VILLAGERS, "report")), (1, 0));

    let steady = play(1, "reeve", json!({ "plan.nodes.phases.transitions.desperate.when.hurt.below": 0 }));
    assert_eq!(steady.states(REEVE), ["bombard"]);
}
