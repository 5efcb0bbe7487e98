//! The dungeon game: what a player should see in each scene, its presets, and its crowds.

use std::sync::LazyLock;

use glam::Vec3;
use hotwit::games::{LEAD, Match, Setup};
use hotwit::record::Metrics;
use hotwit::spatial::Walls;
use hotwit::{Host, Project};

use crate::fixture::{edited, hotwit_json};

const FARTHEST: &str = "max_home_distance_m";
/// The stock `hard_leash_m`, and the half metre that an enemy runs between two thinks.
const LEASH_M: f64 = 16.0 + 0.55;
static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());

fn dungeon(scene: &str, values: &[(&str, f64)]) -> Setup {
    let mut setup = Setup::new("dungeon");
    setup.scene = scene.into();
    setup.values = values.iter().map(|&(path, value)| (path.into(), value.into())).collect();
    setup
}

/// A match that a test can stop and look at.
struct Playing {
    game: Match,
    host: Host,
}

impl Playing {
    fn new(project: &Project, setup: &Setup) -> Self {
        Self { game: Match::new(setup).unwrap(), host: Host::new(project, setup.seed).unwrap() }
    }

    fn until(&mut self, time_s: f64) -> &mut Self {
        while self.host.time() < time_s - 1e-6 {
            let reply = self.host.tick(self.game.next_frame(&self.host).unwrap()).unwrap();
            assert!(reply.errors.is_empty(), "{:?}", reply.errors);
        }
        self
    }

    fn finish(&mut self) -> Metrics {
        self.game.play(&mut self.host).unwrap()
    }

    /// What the lead agent is doing, as "attack the player".
    fn doing(&self) -> String {
        let activity = self.host.activity(LEAD).unwrap();
        let target = activity.target.map(|id| format!(" {}", self.game.describe(id)));
        format!("{}{}", activity.plan.unwrap(), target.unwrap_or_default())
    }

    fn places(&self) -> Vec<Vec3> {
        self.host.agents().map(|id| self.host.inspect(id).unwrap().pos.into()).collect()
    }
}

fn scene(name: &str, values: &[(&str, f64)]) -> Playing {
    Playing::new(&STOCK, &dungeon(name, values))
}

/// The mean metrics of a few seeds.
fn means(mut setup: Setup) -> Metrics {
    const SEEDS: u64 = 6;
    let (mut host, mut means) = (Host::new(&STOCK, 0).unwrap(), Metrics::new());
    for seed in 1..=SEEDS {
        setup.seed = seed;
        host.reset(seed);
        for (name, value) in Match::new(&setup).unwrap().play(&mut host).unwrap() {
            *means.entry(name).or_default() += value / SEEDS as f64;
        }
    }
    means
}

#[test]
fn hits_keep_a_kited_enemy_coming_but_not_past_its_leash() {
    let farthest_m = |values| scene("kiting", values).finish()[FARTHEST];
    let (angered, unmoved) = (farthest_m(&[]), farthest_m(&[("plan.hit_boost", 0.0)]));
    assert!(unmoved > 8.0 && angered > unmoved + 2.0, "{angered} against {unmoved}");
    assert!(angered <= LEASH_M && farthest_m(&[("plan.hit_boost", 1.0)]) <= LEASH_M);
    assert!(farthest_m(&[("plan.hit_boost", 1.0), ("plan.hard_leash_m", 25.0)]) > LEASH_M + 2.0);
}

#[test]
fn a_companion_shields_the_player_only_by_standing_well_in_front() {
    let mut playing = scene("meat_shield", &[]);
    assert_eq!(playing.until(2.0).doing(), "attack the player");
    assert_eq!(playing.until(7.0).doing(), "idle");
    assert_eq!(playing.until(10.0).doing(), "attack the companion");

    let mut unbiased = scene("meat_shield", &[("plan.player_bias_max", 0.0), ("plan.player_priority", 0.0)]);
    assert_eq!(unbiased.until(2.0).doing(), "attack the companion");
}

#[test]
fn a_lured_pack_settles_when_the_player_stands_still() {
    let late_switches = |playing: &mut Playing| {
        let early = playing.until(15.0).game.metrics()["state_switches"];
        playing.finish()["state_switches"] - early
    };
    let mut playing = scene("leash", &[]);
    assert_eq!(late_switches(&mut playing), 0.0);
    assert_eq!(playing.doing(), "idle");
    assert!(playing.game.metrics()[FARTHEST] > 12.0);
    assert!(late_switches(&mut scene("leash", &[("plan.resume_above", 0.0)])) > 20.0);
}

#[test]
fn a_returning_pack_does_not_stack() {
    let mean_gap_m = |values| {
        let places = scene("leash", values).until(20.0).places();
        let gaps = places.iter().flat_map(|a| places.iter().map(|b| a.distance(*b)));
        gaps.sum::<f32>() / (places.len() * (places.len() - 1)) as f32
    };
    let (scattered, stacked) = (mean_gap_m(&[]), mean_gap_m(&[("plan.home_scatter_m", 0.0)]));
    assert!(scattered > 1.0 && stacked < 0.5, "{scattered} against {stacked}");
}

#[test]
fn the_switch_margin_keeps_enemies_from_flipping_between_targets() {
    let switches = |values| means(dungeon("default", values))["target_switches"];
    let (steady, fickle) = (switches(&[]), switches(&[("plan.switch_margin", 0.0)]));
    assert!(fickle > steady * 1.2, "{steady} against {fickle}");
}

#[test]
fn the_presets_differ_as_named() {
    let [cautious, plain, berserker, assassin] =
        [Some("cautious"), None, Some("berserker"), Some("assassin")].map(|preset| {
            let mut setup = Setup::new("dungeon");
            setup.presets.extend(preset.map(String::from));
            means(setup)
        });
    for metric in [FARTHEST, "chase_s", "damage_dealt"] {
        assert!(cautious[metric] < plain[metric] && plain[metric] < berserker[metric], "{metric}");
    }
    assert!(assassin["player_target_share"] > plain["player_target_share"] + 0.1);
}

#[test]
fn a_reloaded_leash_holds_the_enemies_that_are_already_chasing() {
    let shorter =
        edited(&STOCK, "methods/dungeon/plan.lua", "leash_zero_m = 15", "leash_zero_m = 9").unwrap();
    let mut playing = scene("leash", &[]);
    assert_eq!(playing.until(3.0).doing(), "walk the player");
    playing.host.reload(&shorter).unwrap();
    assert!(playing.finish()[FARTHEST] < 9.0);
    assert!(scene("leash", &[]).finish()[FARTHEST] > 12.0);
}

#[test]
fn enemies_change_rooms_only_by_the_doorways() {
    let mut setup = Setup::new("dungeon");
    setup.presets.push("berserker".into());
    let Playing { mut game, mut host } = Playing::new(&STOCK, &setup);
    let first = game.next_frame(&host).unwrap();
    let walls = Walls::new(first.walls.clone().unwrap());
    host.tick(first).unwrap();

    let mut playing = Playing { game, host };
    let (mut before, mut crossings) = (playing.places(), 0);
    for frame in 2..=1600 {
        let after = playing.until(f64::from(frame) * 0.025).places();
        for (from, to) in before.iter().zip(&after) {
            assert!(walls.clear_line(*from, *to), "from {from} to {to}");
            crossings += usize::from(from.signum() != to.signum());
        }
        before = after;
    }
    assert!(crossings >= 4, "{crossings}");
}

#[test]
fn a_match_depends_on_its_seed_alone() {
    let play = |seed| {
        let mut setup = Setup::new("dungeon");
        setup.seed = seed;
        Playing::new(&STOCK, &setup).finish()
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn the_fighting_goes_on_in_a_long_match() {
    let mut setup = Setup::new("dungeon");
    setup.seconds = Some(300.0);
    let mut playing = Playing::new(&STOCK, &setup);
    let (early, late) = (playing.until(200.0).game.metrics(), playing.finish());
    assert!(late["enemies_killed"] > early["enemies_killed"] && late["damage_dealt"] > early["damage_dealt"]);
}

#[test]
fn every_scene_grows_with_its_heroes() {
    for (name, usual) in [("default", 12), ("kiting", 1), ("meat_shield", 1), ("leash", 4)] {
        let chase_s = |agents| {
            let mut setup = dungeon(name, &[]);
            (setup.agents, setup.seconds) = (Some(agents), Some(8.0));
            let mut playing = Playing::new(&STOCK, &setup);
            let chase_s = playing.finish()["chase_s"];
            assert_eq!(playing.host.agents().len(), agents);
            chase_s
        };
        let growth = chase_s(10 * usual + 1) / chase_s(usual);
        assert!((6.0..16.0).contains(&growth), "{name}: {growth}");
    }
}

#[test]
fn a_crowd_is_short_and_its_run_reports_tick_times_beside_the_metrics() {
    let mut setup = Setup::new("dungeon");
    setup.agents = Some(100_000);
    assert_eq!(Match::new(&setup).unwrap().seconds_left(), 5.0);

    let folder = tempfile::tempdir().unwrap();
    let run =
        |agents| hotwit_json(folder.path(), &["run", "dungeon", "--seconds", "1", "--agents", agents]).1;
    let (crowd, few) = (run("1000"), run("999"));
    assert!(crowd["tick_ms"]["median"].is_number() && crowd["tick_ms"]["p99"].is_number());
    assert_eq!(crowd["metrics"].as_object().unwrap().len(), 7);
    assert!(few["metrics"].is_object() && few["tick_ms"].is_null());
}

#[test]
fn senseless_operates_fail_and_the_match_goes_on() {
    let chase = r#"args = { target = { input = "target" } }, timeout_s = 60"#;
    for args in ["args = {}", "args = { pos = { 1e30, 0, -1e30 } }"] {
        let project = edited(&STOCK, "methods/dungeon/operates.lua", chase, args).unwrap();
        let metrics = Playing::new(&project, &dungeon("kiting", &[])).finish();
        assert_eq!(metrics["chase_s"], 0.0);
        assert!(metrics[FARTHEST] <= LEASH_M);
    }
}
