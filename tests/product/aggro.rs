//! Every number of the aggro planner, through the stock `dungeon` mind.

use std::sync::LazyLock;

use hotwit::aggro::{self, Scoring, Span, Threats};
use hotwit::{Done, Entity, Event, Frame, Project, Snapshot, Stage, Values};

use crate::fixture::*;

const ENEMY: u64 = 1;
const PLAYER: u64 = 2;
const COMPANION: u64 = 3;
const THINK_S: f64 = 0.15;
static STOCK: LazyLock<Project> = LazyLock::new(|| Project::stock().unwrap());

fn at(id: u64, x: f32) -> Entity {
    Entity::new(id).pos([x, 0.0, 0.0])
}

/// At home at the origin, wherever it stands.
fn enemy(x: f32) -> Entity {
    at(ENEMY, x).kind("enemy").mind("dungeon").home([0.0; 3]).prop("hp", 100)
}

fn player(x: f32) -> Entity {
    at(PLAYER, x).kind("player").prop("hp", 100)
}

fn companion(x: f32) -> Entity {
    at(COMPANION, x).kind("companion").prop("hp", 100)
}

fn values<const N: usize>(values: [(&str, f64); N]) -> Values {
    values.into_iter().map(|(name, value)| (format!("plan.{name}"), value.into())).collect()
}

struct Room(Scene);

impl Room {
    fn new(entities: impl IntoIterator<Item = Entity>) -> Self {
        let mut room = Self(Scene::new(&STOCK));
        room.think(entities);
        room
    }

    /// Gives the Act that the enemy is then in.
    fn think(&mut self, entities: impl IntoIterator<Item = Entity>) -> &'static str {
        self.0.tick(&entities.into_iter().fold(Frame::new(THINK_S), Frame::with));
        assert_eq!(self.0.errors, []);
        self.act()
    }

    /// How many thinks pass until it is in this Act.
    fn thinks_until(&mut self, act: &str) -> Option<usize> {
        (1..100).find(|_| self.think([]) == act)
    }

    fn hit(&mut self, times: usize) {
        let mut frame = Frame::new(0.0);
        frame.events.resize(times, Event::new("hit").target(ENEMY).source(PLAYER).with("amount", 1));
        self.0.tick(&frame);
    }

    fn act(&self) -> &'static str {
        self.0.host.activity(ENEMY).unwrap().act.unwrap()
    }

    fn target(&self) -> Option<u64> {
        self.0.host.inspect(ENEMY).unwrap().target
    }

    #[track_caller]
    fn assert_aggro(&self, expected: f64) {
        let aggro = self.0.host.inspect(ENEMY).unwrap().vars["aggro"].as_number().unwrap();
        assert!((aggro - expected).abs() < 1e-6, "aggro is {aggro}, not {expected}");
    }

    fn scores(&self) -> Vec<f64> {
        let mut candidates = self.0.host.inspect(ENEMY).unwrap().candidates;
        candidates.sort_by_key(|candidate| candidate["target"].as_id());
        candidates.iter().map(|it| (it["score"].as_number().unwrap() * 1e5).round() / 1e5).collect()
    }
}

#[test]
fn the_stock_values_are_all_there_and_tunable() {
    let settings = STOCK.settings("dungeon", &[], &Values::new()).unwrap();
    let stock = "think_interval_s 0.15 leash_full_m 2.5 leash_zero_m 15 chase_full_m 4 chase_zero_m 11
        give_up_below 0.15 hit_boost 0.25 boost_decay_per_s 0.15 return_lock_s 1.2 soft_return_m 6 attack_range_m 1.5
        attack_release_m 0.5 consider_m 10 player_priority 0.05 player_bias_max 0.35 gap_full_m 0.2 gap_zero_m 1
        switch_margin 0.1 hard_leash_m 16 lose_target_m 14 lose_target_s 1.5 arrive_m 1 home_scatter_m 2
        resume_above 0.5";
    for pair in stock.split_whitespace().collect::<Vec<_>>().chunks(2) {
        let setting = &settings[&format!("plan.{}", pair[0])];
        assert_eq!((setting.value.to_string().as_str(), setting.tunable), (pair[1], true), "{}", pair[0]);
    }
}

#[test]
fn aggro_is_the_leash_times_the_chase() {
    for (home_m, gap_m, aggro) in [
        (2.5, 4.0, 1.0),
        (8.75, 4.0, 0.5),
        (15.0, 1.0, 0.0),
        (0.0, 7.5, 0.5),
        (0.0, 11.0, 0.0),
        (8.75, 7.5, 0.25),
    ] {
        Room::new([enemy(home_m), player(home_m + gap_m)]).assert_aggro(aggro);
    }
    Room::new([enemy(0.0)]).assert_aggro(0.0);
}

#[test]
fn the_chase_goes_by_the_target_even_when_another_is_nearer() {
    let mut room = Room::new([enemy(0.0), player(7.5)]);
    room.think([companion(-7.0)]);
    room.assert_aggro(0.5);
}

#[test]
fn hits_add_up_between_thinks_to_one_and_wear_off_in_game_time() {
    let mut room = Room::new([enemy(0.0)]);
    room.hit(1);
    room.hit(1);
    room.0.tick(&Frame::new(1.0));
    room.assert_aggro(0.35);
    room.hit(9);
    room.0.tick(&Frame::new(2.0));
    room.assert_aggro(0.7);
    room.think([player(1.0)]);
    room.assert_aggro(1.0);
    room.0.tick(&Frame::new(60.0).with(at(PLAYER, 12.0)));
    room.assert_aggro(0.0);
}

#[test]
fn a_companion_shields_the_player_only_from_well_in_front() {
    for (player_m, companion_m, scores, target) in [
        (2.0, 1.8, [1.2, 0.82], PLAYER),
        (2.0, 1.4, [1.025, 0.86], PLAYER),
        (2.0, 1.0, [0.85, 0.9], COMPANION),
        (4.0, 1.0, [0.65, 0.9], COMPANION),
        (7.5, 7.5, [0.475, 0.25], PLAYER),
    ] {
        let room = Room::new([enemy(0.0), player(player_m), companion(-companion_m)]);
        assert_eq!((room.scores(), room.target()), (scores.to_vec(), Some(target)));
    }
    assert_eq!(Room::new([enemy(0.0), player(2.0)]).scores(), [0.85]);
}

#[test]
fn beyond_consider_m_the_nearer_wins_the_tie() {
    let far = |id, x| at(id, x).kind("companion");
    let room =
        Room::new([enemy(0.0).values(values([("consider_m", 2.0)])), far(5, 6.0), far(6, -5.0), far(7, 7.0)]);
    assert_eq!((room.scores(), room.target()), (vec![0.0; 3], Some(6)));
}

#[test]
fn a_held_target_is_replaced_only_past_the_margin() {
    let mut room = Room::new([enemy(0.0), companion(5.0)]);
    room.think([at(9, -4.1).kind("companion")]);
    assert_eq!(room.target(), Some(COMPANION));
    room.think([at(9, -3.9)]);
    assert_eq!(room.target(), Some(9));
}

#[test]
fn a_target_that_dies_is_removed_or_slips_away_is_replaced_at_once() {
    let mut removed = Frame::new(THINK_S);
    removed.remove.push(PLAYER);
    let with = |entity| Frame::new(THINK_S).with(entity);
    for frame in [removed, with(Entity::new(PLAYER).prop("hp", 0)), with(at(PLAYER, 20.1))] {
        let mut room = Room::new([enemy(0.0), player(3.0), companion(-6.0)]);
        let chase = room.0.started.last().unwrap().clone();
        assert_eq!((&*chase.name, chase.args["target"].as_id()), ("move_to", Some(PLAYER)));
        assert!(room.0.tick(&frame).cancel.contains(&chase.op));
        assert_eq!(room.0.started.last().unwrap().args["target"].as_id(), Some(COMPANION));
    }
}

#[test]
fn it_attacks_within_range_and_keeps_on_a_little_beyond() {
    let mut room = Room::new([enemy(0.0), player(1.6)]);
    assert_eq!(
        [1.51, 1.5, 2.0, 2.01, 1.9].map(|x| room.think([at(PLAYER, x)])),
        ["walk", "attack", "attack", "walk", "walk"]
    );
}

#[test]
fn it_gives_up_below_the_threshold_and_goes_home_only_from_afar() {
    assert_eq!([9.9, 10.0].map(|x| Room::new([enemy(0.0), player(x)]).act()), ["walk", "idle"]);
    assert_eq!([6.0, 6.1].map(|x| Room::new([enemy(x)]).act()), ["idle", "return"]);
}

#[test]
fn no_hits_keep_it_past_the_hard_leash() {
    let mut room = Room::new([enemy(0.0), player(3.0)]);
    room.hit(4);
    assert_eq!(room.think([at(ENEMY, 16.0), at(PLAYER, 19.0)]), "walk");
    assert_eq!((room.think([at(ENEMY, 16.1)]), room.target()), ("return", None));
}

#[test]
fn a_target_is_lost_after_staying_far_away() {
    let mut room = Room::new([enemy(0.0), player(3.0)]);
    room.hit(4);
    room.think([at(PLAYER, 14.5)]);
    room.think([at(PLAYER, 14.0)]);
    room.think([at(PLAYER, 14.5)]);
    let given_up = (1..20).find(|_| room.think([]) != "walk");
    assert_eq!((given_up, room.act()), (Some(10), "return"));
}

#[test]
fn after_dropping_a_target_it_takes_none_for_a_while_even_when_hit() {
    let mut room = Room::new([enemy(0.0), player(3.0)]);
    assert_eq!(room.think([at(PLAYER, 12.0)]), "idle");
    room.hit(4);
    room.think([at(PLAYER, 1.0)]);
    assert_eq!(room.thinks_until("attack"), Some(7));
}

#[test]
fn on_its_way_home_it_resumes_only_near_home_and_angry() {
    let mut room = Room::new([enemy(12.0)]);
    assert_eq!(room.think([at(ENEMY, 6.1), player(8.0)]), "return");
    // 0.72 of the leash, times 0.64 and then 0.71 of the chase.
    assert_eq!(room.think([at(ENEMY, 6.0), at(PLAYER, 12.5)]), "return");
    assert_eq!(room.think([at(PLAYER, 12.0)]), "walk");
    let mut eager = Room::new([enemy(12.0).values(values([("resume_above", 0.0)]))]);
    assert_eq!(eager.think([player(15.0)]), "walk");
}

#[test]
fn each_of_a_pack_returns_to_its_own_point_and_idles_on_arriving() {
    let pack = (1..=200).map(|id| at(id, 10.0).kind("enemy").mind("dungeon").home([0.0; 3]));
    let mut room = Room::new(pack);
    let points: Vec<_> = room.0.started.iter().filter_map(|operate| operate.args["pos"].as_pos()).collect();
    let from_home: Vec<f32> = points.iter().map(|[x, _, z]| libm::hypotf(*x, *z)).collect();
    assert!(points.len() == 200 && from_home.iter().all(|&metres| metres <= 2.0));
    assert!((30..70).contains(&from_home.iter().filter(|&&metres| metres < 1.0).count()));

    let [x, y, z] = points[0];
    assert_eq!(room.think([Entity::new(ENEMY).pos([x + 1.01, y, z])]), "return");
    assert_eq!(room.think([Entity::new(ENEMY).pos([x + 0.99, y, z])]), "idle");
    assert_eq!(room.0.endings(Stage::Act), ["return success"]);
}

#[test]
fn it_dies_at_zero_hp_and_starts_calm_when_revived() {
    let mut room = Room::new([enemy(0.0), player(1.0)]);
    room.hit(4);
    assert_eq!(room.think([Entity::new(ENEMY).prop("hp", 0)]), "die");
    assert_eq!((room.thinks_until("attack"), room.0.doing(), room.target()), (None, "die/die".into(), None));
    assert_eq!(room.think([Entity::new(ENEMY).prop("hp", 5), at(PLAYER, 12.0)]), "idle");
}

#[test]
fn a_missed_blow_is_reviewed_and_teaches_the_cautious() {
    let mut room = Room::new([enemy(0.0).presets(["cautious"]), player(1.0)]);
    let mut frame = Frame::new(THINK_S);
    frame.done.push(Done::new(room.0.started.last().unwrap().op, false));
    room.0.tick(&frame);
    assert!(room.0.host.inspect(ENEMY).unwrap().learned["plan.attack_range_m"].as_number() < Some(0.0));
}

#[test]
fn boost_and_locks_survive_a_snapshot_and_a_reload() {
    let mut room = Room::new([enemy(8.75), player(10.0)]);
    room.hit(1);
    let saved = Snapshot::from_bytes(&room.0.host.snapshot().to_bytes()).unwrap();
    let mut room = Room(Scene::new(&STOCK));
    room.0.host.restore(&saved).unwrap();
    room.0
        .host
        .reload(&edited(&STOCK, "methods/dungeon/plan.lua", "leash_zero_m = 15", "leash_zero_m = 8").unwrap())
        .unwrap();
    room.think([]);
    room.assert_aggro(0.25 - 0.15 * THINK_S);
}

#[test]
fn it_works_on_one_spot_far_from_the_origin_and_in_three_dimensions() {
    let spot = [-1e6, -50.0, -1e6];
    let room = Room::new([enemy(0.0).pos(spot).home(spot), player(0.0).pos(spot), companion(0.0).pos(spot)]);
    assert_eq!((room.act(), room.target()), ("attack", Some(PLAYER)));
    assert_eq!(Room::new([enemy(0.0), player(1e6)]).act(), "idle");
    Room::new([enemy(0.0), player(0.0).pos([0.0, 7.5, 0.0])]).assert_aggro(0.5);
}

#[test]
fn values_that_contradict_each_other_are_refused_with_both_names() {
    for (low, high) in
        [("leash_full_m", "leash_zero_m"), ("chase_full_m", "chase_zero_m"), ("gap_full_m", "gap_zero_m")]
    {
        for contradiction in [values([(low, 50.0)]), values([(high, 0.1)])] {
            let message = Scene::new(&STOCK)
                .host
                .tick(&Frame::new(DT).with(enemy(0.0).values(contradiction)))
                .unwrap_err()
                .to_string();
            assert!(message.contains(low) && message.contains(high), "{message}");
        }
    }
}

#[test]
fn the_arithmetic_runs_over_columns() {
    let mut boosts = [0.0, 0.9];
    aggro::add_hits(&mut boosts, 0.25);
    aggro::decay_boosts(&mut boosts, 0.25, 2.0);
    assert_eq!(boosts, [0.0, 0.5]);
    let step = Span::new(4.0, 4.0);
    assert_eq!(aggro::levels(step, step, &[4.0, 4.1], &[0.0, 0.0], &boosts).collect::<Vec<_>>(), [1.0, 0.5]);
    let scoring = Scoring::new(8.0, 0.25, 0.5, Span::new(0.0, 4.0));
    assert_eq!(scoring.scores(0.5, 2.0, &[4.0, 2.0], &[true, false]).collect::<Vec<_>>(), [0.875, 0.75]);
}

#[test]
fn a_threat_list_adds_decays_and_stays_bounded() {
    let mut threats = Threats::default();
    [(7, 2.0), (8, 4.0), (7, 2.0), (9, -1.0), (9, f64::NAN)]
        .into_iter()
        .for_each(|(id, amount)| threats.add(id, amount));
    threats.decay(0.5);
    assert_eq!((threats.top(|_| true), threats.top(|id| id != 7)), (Some((7, 2.0)), Some((8, 2.0))));
    (100..5000).for_each(|id| threats.add(id, 1.0));
    assert_eq!((threats.iter().len(), threats.of(8)), (4096, 2.0));
    threats.clear();
    assert_eq!(threats.top(|_| true), None);
}

#[test]
fn a_script_keeps_a_threat_list_that_is_saved() {
    let hooks = r#"local aggro = require("aggro")
        local hooks = {}
        function hooks.act_start(agent)
          for _, memory in ipairs(agent.memory) do aggro.add_threat(memory, memory.distance_m) end
          aggro.decay_threats(0.5)
          local top, threat = aggro.top_threat()
          agent.data.top = { top.id, threat }
          aggro.clear_threats(top)
        end"#;
    let project = edited(&cat_project(), "scripts/hooks.lua", "local hooks = {}", hooks).unwrap();
    let mut scene = Scene::with(&project, [cat(), mouse(2, 3.0), mouse(3, 8.0)]);
    scene.host.restore(&Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap()).unwrap();
    assert_eq!((&scene.cat().data["top"], scene.cat().threats), (&vec![3, 4].into(), vec![(2, 1.5)]));
}
