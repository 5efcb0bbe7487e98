//! Position queries, and the game's answers.

use hotwit::spatial::Wall;
use hotwit::{Squad, Zone};

use super::*;

const SEES: &str = "when = { sees = { input = 'point.sees_target', is = true } },";
const NEAR: &str = "consider = { near = { input = 'point.distance_m', from = 40, to = 0 } },";
const ANSWERS: &str = "answers = { 'sight', 'path' },";

fn seeker(kind: Kind, queries: &str) -> Mind {
    Mind::hunter(kind)
        .plan(&format!("queries = {{ {queries} }},"))
        .args("pos = { input = 'query.spot.pos', follow_m = 0.5 }")
}

/// Points along +x, in the zone `row`.
fn row(xs: impl IntoIterator<Item = f32>) -> Option<Vec<Zone>> {
    let mut zone = Zone::new("row");
    zone.areas.insert("all".into(), xs.into_iter().map(|x| [x, 0.0, 0.0]).collect());
    Some(vec![zone])
}

impl Field {
    /// Answers what the host has asked, by the x of each line's point. Gives those.
    fn reply(&mut self, sight: impl Fn(f32) -> bool, path: impl Fn(f32) -> Value) -> Vec<f32> {
        let (mut done, mut asked) = (Vec::new(), Vec::new());
        for operate in self.running.iter().filter(|it| it.name.starts_with("ask_")) {
            let is_sight = operate.name == "ask_sight";
            let points = operate.args[if is_sight { "from" } else { "to" }].items().iter();
            let xs: Vec<_> = points.map(|pos| pos.as_pos().unwrap()[0]).collect();
            let answers = xs.iter().map(|&x| if is_sight { sight(x).into() } else { path(x) });
            done.push(Done::new(operate.op, true).result(answers.collect::<Vec<Value>>()));
            asked.extend(xs);
        }
        self.with(|frame| frame.done = done);
        asked
    }

    fn verdicts(&self) -> Vec<String> {
        let query = self.inspect(HUNTER).queries.remove(0);
        query["points"].items().iter().map(|point| point.items()[2].as_text().unwrap().into()).collect()
    }
}

#[test]
fn every_source_of_points_serves_every_planner() {
    let east = "consider = { east = { input = 'point.distance_m', args = { to = { input = 'self.home' } }, from = 200, to = 0 } }";
    let sources = [
        ("around = 'target.pos', ring = { radius_m = 4, points = 8 }", 9.0),
        ("grid = { radius_m = 7, step_m = 3 }", 6.0),
        ("zone = 'row'", 3.0),
        ("entities = 'coin'", 12.0),
    ];
    for (kind, (source, x)) in KINDS.into_iter().flat_map(|kind| sources.map(|it| (kind, it))) {
        let mut field = seeker(kind, &format!("spot = {{ {source}, {east} }}")).among([]);
        // An aggro enemy's leash counts from its home.
        let coins = [(7, 8.0), (8, 12.0)].map(|(id, x)| Entity::new(id).kind("coin").pos([x, 0.0, 0.0]));
        field.with(|frame| {
            frame.zones = row([1.0, 3.0, 2.0]);
            frame.set.extend(
                coins.into_iter().chain([player(2, 5.0), Entity::new(HUNTER).home([12.0, 0.0, 0.0])]),
            );
        });
        assert_eq!(field.wait(3).moving("pos"), at(x), "{kind:?} {source}");
    }
}

#[test]
fn walls_serve_a_game_that_answers_nothing_and_each_point_says_why_it_lost() {
    let query = "spot = { zone = 'row', consider = { near = { input = 'point.distance_m', from = 40, to = 0 } }, when = {
        apart = { input = 'point.enemy_m', above = 1 }, sees = { input = 'point.sees_target', is = true } } }";
    let mut field = seeker(Graph, query).among([player(2, 10.0)]);
    field.scene.warnings.clear();
    field.with(|frame| {
        frame.zones = row([2.0, 6.0, 9.5, 14.0]);
        frame.walls = Some(vec![Wall::new([4.0, 0.0, -1.0], [4.0, 0.0, 1.0])]);
    });
    assert_eq!(field.wait(12).moving("pos"), at(6.0));
    assert_eq!(field.verdicts(), ["fails sees", "is chosen", "fails apart", "loses on near, at best"]);
}

#[test]
fn the_game_is_asked_about_the_best_points_first_in_growing_batches() {
    for kind in KINDS {
        let query = "spot = { zone = 'row', batch = 2, every_s = 99, consider = { near = { input = 'point.distance_m', from = 40, to = 0 } },
            when = { sees = { input = 'point.sees_target', is = true }, far = { input = 'point.distance_m', above = 2.5 } } }";
        let mut field = seeker(kind, query).game("", ANSWERS).among([]);
        field.with(|frame| {
            (frame.zones, frame.set) = (row((1..30).rev().map(|x| x as f32)), vec![player(2, 5.0)])
        });
        field.wait(4).reload_from_save();
        assert_eq!(field.reply(|x| x >= 7.0, |_| Value::Nil), [3.0, 4.0], "{kind:?}");
        assert!(field.movers().is_empty());
        assert_eq!(field.reply(|x| x >= 7.0, |_| Value::Nil), [5.0, 6.0, 7.0, 8.0]);
        assert_eq!(field.wait(2).moving("pos"), at(7.0), "{kind:?}");
        assert_eq!((field.ticks_of("ask_sight").len(), field.records("give_up").len()), (2, 0));
    }
}

#[test]
fn the_games_paths_rule_out_and_score() {
    let query = "spot = { zone = 'row', when = { open = { input = 'point.is_reachable', is = true } },
        consider = { short = { input = 'point.path_m', from = 99, to = 0 } } }";
    let mut field = seeker(Utility, query).game("", ANSWERS).among([]);
    field.with(|frame| (frame.zones, frame.set) = (row([1.0, 2.0, 3.0]), vec![player(2, 5.0)]));
    field.reply(|_| true, |x| if x == 1.0 { false.into() } else { (40.0 / x).into() });
    assert_eq!(field.wait(1).moving("pos"), at(3.0));
}

#[test]
fn a_game_that_fails_to_answer_is_told_and_walls_serve() {
    let mut field =
        seeker(Graph, &format!("spot = {{ zone = 'row', {SEES} {NEAR} }}")).game("", ANSWERS).among([]);
    field.with(|frame| (frame.zones, frame.set) = (row([1.0, 2.0]), vec![player(2, 5.0)]));
    assert_eq!(field.wait(25).moving("pos"), at(1.0));
    assert!(
        field.scene.warnings.iter().any(|it| it.message.contains("ask_sight, since it has ended as timeout"))
    );
    assert!(field.set([prop(HUNTER, "hp", 0)]).running.is_empty());
}

#[test]
fn a_choice_sticks_and_a_fallback_serves_when_no_point_is_left() {
    let queries = "spot = { zone = 'row', every_s = 0, switch_margin = 0.1, fallback = 'other',
          when = { fit = { input = 'self.hp', above = 50 } }, consider = { near = { input = 'point.target_m', from = 20, to = 0 } } },
        other = { ring = { radius_m = 7, points = 1 } }";
    let mut field = seeker(Utility, queries).among([]);
    field.with(|frame| (frame.zones, frame.set) = (row([0.0, 10.0]), vec![player(2, 4.0)]));
    assert_eq!(field.set([player(2, 5.5)]).wait(2).moving("pos"), at(0.0));
    assert_eq!(field.verdicts(), ["is chosen again", "is not better by switch_margin"]);
    assert_eq!(field.set([player(2, 6.5)]).wait(2).moving("pos"), at(10.0));
    assert_eq!(field.set([prop(HUNTER, "hp", 9)]).wait(2).moving("pos"), at(7.0));
    assert_eq!(field.all("pos").len(), 3);
}

#[test]
fn no_two_set_out_for_one_place() {
    for kind in KINDS {
        let mut field = seeker(kind, &format!("spot = {{ zone = 'row', spacing_m = 1.5, {NEAR} }}"))
            .among([2, 3].map(hunter));
        field.with(|frame| (frame.zones, frame.set) = (row([1.0, 2.0, 3.0, 4.0, 5.0]), vec![player(9, 5.0)]));
        assert_eq!(field.wait(30).all("pos"), [1.0, 3.0, 5.0].map(at), "{kind:?}");
    }
}

#[test]
fn one_query_reads_another() {
    let queries = "base = { ring = { radius_m = 20, points = 1 } }, spot = { zone = 'row',
        consider = { by = { input = 'point.distance_m', args = { to = { input = 'query.base.pos' } }, from = 30, to = 0 } } }";
    let mut field = seeker(Graph, queries).among([]);
    field.with(|frame| (frame.zones, frame.set) = (row([1.0, 18.0, 29.0]), vec![player(2, 5.0)]));
    assert_eq!(field.wait(2).moving("pos"), at(18.0));
}

fn post(cover: bool, keys: &str) -> Field {
    let mind = Mind::graph(&format!(
        "root = {{ type = 'firing_position', about = 'player', cover = {cover}, children = 'go' }}, go = {{ act = 'move' }}"
    ));
    let mind = mind.plan("orders = { hold = { zone = 'row' } },").args("pos = { input = 'position.pos' }");
    let mut field = mind.game("", keys).among([player(2, 20.0)]);
    field.with(|frame| {
        (frame.zones, frame.squads) =
            (row([1.0, 2.0, 3.0]), vec![Squad::new("a").members([HUNTER]).order("hold")])
    });
    field
}

#[test]
fn a_firing_position_goes_by_what_the_game_says() {
    for (cover, expected) in [(true, 3.0), (false, 1.0)] {
        let mut field = post(cover, ANSWERS);
        field.reply(|x| x < 2.5, |_| Value::Nil);
        assert_eq!(field.wait(2).moving("pos"), at(expected));
        assert_eq!(field.scene.warnings, []);
    }
    assert!(post(true, "").scene.warnings[0].message.contains("`root` can find no cover"));
}

#[test]
fn a_clear_shot_goes_by_what_the_game_says() {
    let mind = Mind::graph("root = { about = 'player', tests = { clear_shot = {} }, act = 'move' }");
    let mut field = mind.clone().game("", ANSWERS).among([player(2, 5.0)]);
    for is_clear in [false, true, false] {
        field.wait(4).reply(|_| is_clear, |_| Value::Nil);
        assert_eq!(field.movers().len(), usize::from(is_clear));
    }

    let mut field = mind.among([player(2, 5.0)]);
    assert_eq!(field.movers(), [HUNTER]);
    assert!(field.set([Entity::new(HUNTER).sees(Some(vec![]))]).movers().is_empty());
}

#[test]
fn what_cannot_work_is_refused() {
    for (query, said) in [
        ("spot = {}", "has no points"),
        ("spot = { grid = { radius_m = 500, step_m = 1 } }", "the limit is 2048"),
        ("spot = { ring = 3, fallback = 'b' }, b = { ring = 3, fallback = 'spot' }", "falls back on itself"),
        ("spot = { ring = 3, around = 'self.hp' }", "`self.hp` is a number; expected a position"),
    ] {
        let refusal = seeker(Graph, query).refusal();
        assert!(refusal.contains(said) && refusal.contains("methods/m/plan.lua:"), "{refusal}");
    }
    let stray =
        seeker(Graph, "spot = { ring = 3 }").act("when = { a = { input = 'point.target_m', above = 1 } }");
    assert!(stray.refusal().contains("there is no point for `point.target_m`"));
}
