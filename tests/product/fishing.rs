//! The fishing game: its rules, its presets, and the story that its Methods tell.

use std::sync::LazyLock;

use hotwit::games::{LEAD, Match, Setup};
use hotwit::record::Metrics;
use hotwit::{Host, Project, Record, Stage};

use crate::fixture::edited;

const OPERATES: &str = "methods/fishing/operates.lua";
static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());

fn fishing(scene: &str, presets: &[&str], values: &[(&str, f64)]) -> Setup {
    let mut setup = Setup::new("fishing");
    setup.scene = scene.into();
    setup.presets = presets.iter().map(|&name| name.into()).collect();
    setup.values = values.iter().map(|&(path, value)| (path.into(), value.into())).collect();
    setup
}

/// One match, as agent 1 lived it.
#[derive(Debug, PartialEq)]
struct Played {
    metrics: Metrics,
    trace: Vec<Record>,
    news: Vec<String>,
}

impl Played {
    fn tells_in_order(&self, beats: &[&str]) -> bool {
        let mut told = self.trace.iter().filter_map(beat);
        beats.iter().all(|wanted| told.any(|beat| beat == *wanted))
    }

    fn starts(&self, stage: Stage) -> impl Iterator<Item = &Record> {
        self.trace.iter().filter(move |record| record.stage == stage && record.event == "start")
    }
}

fn beat(record: &Record) -> Option<String> {
    let number = |key: &str| record.fields[key].as_number();
    Some(match &*record.event {
        "start" => format!("{} {}", record.stage.as_str(), record.name()),
        "done" => format!("{} {}", if number("score")? > 0.0 { "met" } else { "missed" }, record.name()),
        "adjust" if number("to") < number("from") => format!("lower {}", record.fields["path"].as_text()?),
        _ => return None,
    })
}

fn play(project: &Project, setup: &Setup, seeds: u64) -> Vec<Played> {
    let (mut host, mut setup) = (Host::new(project, 0).unwrap(), setup.clone());
    let play_one = |seed| {
        setup.seed = seed;
        host.reset(seed);
        host.trace_agent(LEAD, true);
        let (mut game, mut trace, mut news) = (Match::new(&setup).unwrap(), Vec::new(), Vec::new());
        while let Some(frame) = game.next_frame(&host) {
            let reply = host.tick(frame).unwrap();
            assert!(reply.errors.is_empty(), "{:?}", reply.errors);
            trace.extend_from_slice(&reply.trace);
            news.extend_from_slice(game.news());
        }
        Played { metrics: game.metrics(), trace, news }
    };
    (1..=seeds).map(play_one).collect()
}

fn mean(matches: &[Played], metric: &str) -> f64 {
    matches.iter().map(|played| played.metrics[metric]).sum::<f64>() / matches.len() as f64
}

fn times_told(matches: &[Played], words: &str) -> usize {
    matches.iter().flat_map(|played| &played.news).filter(|news| news.contains(words)).count()
}

#[test]
fn settles_for_small_fish_after_a_failed_search() {
    let story = [
        "plan big_fish",
        "operate turn",
        "operate fly_drone",
        "missed found_big_fish",
        "lower plan.plans.big_fish.weight",
        "plan small_fish",
        "met landed",
    ];
    let mut setup = fishing("no_big_fish", &[], &[]);
    setup.seconds = Some(150.0);
    let matches = play(&STOCK, &setup, 100);
    let told = matches.iter().filter(|played| {
        played.starts(Stage::Plan).next().unwrap().name() == "big_fish" && played.tells_in_order(&story)
    });
    let told = told.count();
    assert!(told >= 98, "{told} of 100");
}

#[test]
fn without_the_evaluator_it_searches_far_longer_and_catches_less() {
    let learning = play(&STOCK, &fishing("no_big_fish", &[], &[]), 12);
    let stubborn = play(&STOCK, &fishing("no_big_fish", &[], &[("evaluate.learning_rate", 0.0)]), 12);
    assert!(mean(&stubborn, "search_share") > 2.5 * mean(&learning, "search_share"));
    assert!(mean(&stubborn, "catches") < 0.75 * mean(&learning, "catches"));
    assert_eq!(mean(&learning, "big_fish") + mean(&stubborn, "big_fish"), 0.0);
}

#[test]
fn each_preset_is_best_at_its_own_thing() {
    let [stock, novice, steady, trophy_hunter, expert] =
        [&[][..], &["novice"], &["steady"], &["trophy_hunter"], &["expert"]]
            .map(|presets| play(&STOCK, &fishing("default", presets, &[]), 16));
    assert!(mean(&expert, "total_kg") > 2.0 * mean(&novice, "total_kg"));
    assert!(mean(&expert, "lead_kg") > 0.0 && mean(&novice, "lead_kg") < 0.0, "the rival has no preset");
    for other in [&stock, &novice, &expert] {
        assert!(mean(&steady, "catches") > 1.2 * mean(other, "catches"));
        assert!(mean(&trophy_hunter, "big_fish_share") > 1.5 * mean(other, "big_fish_share"));
    }
    assert!(mean(&steady, "catches") > mean(&stock, "catches") + 4.0);
    assert!(mean(&trophy_hunter, "big_fish") > 1.5 * mean(&stock, "big_fish"));
}

#[test]
fn late_in_the_match_it_answers_the_score() {
    let matches = play(&STOCK, &fishing("default", &[], &[]), 16);
    for plan in ["gamble", "protect_lead"] {
        let starts = matches.iter().flat_map(|played| played.starts(Stage::Plan));
        let times: Vec<_> = starts.filter(|start| start.name() == plan).map(|start| start.t).collect();
        assert!(!times.is_empty() && times.iter().all(|&t| t > 200.0), "{plan} at {times:?}");
    }

    let mut alone = fishing("default", &[], &[]);
    alone.agents = Some(1);
    assert!(!play(&STOCK, &alone, 8).iter().any(|played| played.tells_in_order(&["plan gamble"])));
}

#[test]
fn the_same_seed_gives_the_same_match() {
    let setup = fishing("default", &[], &[]);
    let (once, again) = (play(&STOCK, &setup, 2), play(&STOCK, &setup, 2));
    assert!(once == again);
    assert_ne!(once[0].news, once[1].news);
}

#[test]
fn hauling_on_a_big_fish_breaks_the_line() {
    let breaks = |effort| {
        let setup = fishing("default", &["trophy_hunter"], &[("operates.reel_gently.args.effort", effort)]);
        times_told(&play(&STOCK, &setup, 8), "breaks the line")
    };
    let (hard, gentle) = (breaks(1.0), breaks(0.3));
    assert!(hard >= 8 && hard > 4 * gentle, "{hard} against {gentle}");
}

#[test]
fn the_drone_flies_three_times_however_often_it_is_asked() {
    let heedless = edited(&STOCK, OPERATES, r#"drone_charges", above = 0"#, r#"drone_charges", above = -1"#);
    let matches = play(&heedless.unwrap(), &fishing("no_big_fish", &["trophy_hunter"], &[]), 1);
    assert_eq!(mean(&matches, "drone_uses"), 3.0);
    assert_eq!(times_told(&matches, "drone sees"), 3);
    assert!(times_told(&matches, "no charge left") > 0);
}

#[test]
fn a_cancelled_reel_lands_nothing() {
    let impatient = [("operates.reel_fast.timeout_s", 0.1), ("operates.reel_gently.timeout_s", 0.1)];
    let matches = play(&STOCK, &fishing("default", &[], &impatient), 1);
    assert_eq!(mean(&matches, "catches"), 0.0);
    assert!(mean(&matches, "lost_fish") > 5.0);
}

#[test]
fn a_senseless_argument_fails_its_operate_and_the_match_goes_on() {
    for (path, value, complaint) in [
        ("operates.reel_fast.args.effort", 7.0, "cannot reel: effort is 7; expected 0 to 1"),
        ("operates.wait_briefly.args.seconds", -1.0, "cannot wait: seconds is -1"),
        ("operates.sweep_left.args.heading_deg", 1e30, "cannot turn: heading_deg is"),
        ("operates.fly_drone.args.distance_m", 500.0, "cannot fly_drone: distance_m is 500"),
    ] {
        let matches = play(&STOCK, &fishing("no_big_fish", &[], &[(path, value)]), 1);
        assert!(times_told(&matches, complaint) > 0, "{path}: {:?}", matches[0].news);
        assert!(times_told(&matches, "angler 2 lands") > 0);
    }
}

#[test]
fn a_bait_cast_on_the_shore_catches_nothing() {
    let clumsy = edited(&STOCK, OPERATES, "at = at_the_fish", r#"at = { input = "self.pos" }"#).unwrap();
    let matches = play(&clumsy, &fishing("default", &[], &[]), 1);
    assert!(mean(&matches, "casts") > 0.0);
    assert_eq!(mean(&matches, "catches"), 0.0);
}

#[test]
fn a_crowded_shore_shares_the_lake() {
    let mut setup = fishing("default", &[], &[]);
    (setup.agents, setup.seconds) = (Some(64), Some(90.0));
    let matches = play(&STOCK, &setup, 1);
    let lucky = (1..=64).filter(|id| times_told(&matches, &format!("angler {id} lands")) > 0);
    assert!(lucky.count() > 20);
}
