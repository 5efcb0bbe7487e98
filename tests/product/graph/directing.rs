//! Characters, styles, squads, orders and firing positions.

use hotwit::spatial::Wall;
use hotwit::{Edit, Frame, Squad, Value, Zone};

use super::story::*;
use super::*;
use crate::fixture::DT;

const MOODS: &str = "nodes = {
  root = { type = 'scored', bonus = 0, children = { 'charge', 'hide', 'ram' } },
  charge = { operate = 'bark', weight = 0.6 }, hide = { operate = 'purr', weight = 0.4 },
  ram = { operate = 'bark', allowed = false },
}";

fn squad(order: &str, entities: impl IntoIterator<Item = Entity>, size: u64) -> Frame {
    let mut frame = frame_of((1..=size).map(soldier).chain(entities));
    frame.squads.push(Squad::new("red").members(1..=size).order(order));
    frame
}

fn ordered(order: &str) -> Frame {
    let mut frame = Frame::new(DT);
    frame.squads.push(Squad::new("red").order(order));
    frame
}

fn order(story: &Story) -> String {
    story.scene.host.inspect(AGENT).unwrap().order.unwrap()
}

#[test]
fn a_character_inherits_its_values_down_from_a_generic_one() {
    let files = [
        (
            "presets/g/generic.json",
            r#"{"values": {"plan.params.ammo.value": 30, "observe.senses.sight.range_m": 5}}"#,
        ),
        ("presets/g/scout.json", r#"{"parent": "generic", "values": {"observe.senses.sight.range_m": 50}}"#),
        ("presets/g/sniper.json", r#"{"parent": "scout", "values": {"plan.params.ammo.value": 4}}"#),
    ];
    let plan = "params = { ammo = { type = 'number', value = 1 } }, nodes = {
      root = { children = { 'shoot', 'idle' } }, idle = { operate = 'purr' },
      shoot = { about = 'foe', operate = 'work', args = { job = { input = 'params.ammo' } } },
    }";
    let cast =
        ["generic", "scout", "sniper"].into_iter().zip(1..).map(|(name, id)| soldier(id).presets([name]));
    let story = Story::with(&try_graph(plan, &files).unwrap(), cast.chain([foe(9, 30.0)]));
    assert_eq!([1, 2, 3].map(|id| story.asked_by(id, "job")), [Value::Nil, 30.into(), 4.into()]);
}

#[test]
fn a_graphs_value_is_tunable_and_a_preset_or_a_tuning_moves_it() {
    const WEIGHT: &str = "plan.nodes.hide.weight";
    let files = [
        (
            "methods/g/evaluate.lua",
            "return { tunable = { { path = 'plan.nodes.hide.weight', min = 0, max = 1 } } }",
        ),
        ("presets/g/coward.json", r#"{"values": {"plan.nodes.hide.weight": 0.9}}"#),
    ];
    let mut story =
        Story::with(&try_graph(MOODS, &files).unwrap(), [soldier(1), soldier(2).presets(["coward"])]);
    assert!(story.scene.host.settings(AGENT).unwrap()[WEIGHT].tunable);
    assert_eq!([1, 2].map(|id| story.leaf_of(id)), ["charge", "hide"]);
    assert_eq!(
        story.edit(Edit::Tune { mind: "g".into(), values: [(WEIGHT.into(), 0.8.into())].into() }).leaf(),
        "hide"
    );
}

#[test]
fn a_preset_gives_a_node_a_cooldown_that_the_method_left_out() {
    let files = [("presets/g/winded.json", r#"{"values": {"plan.nodes.charge.cooldown_s": 5}}"#)];
    let mut story =
        Story::with(&try_graph(MOODS, &files).unwrap(), [soldier(1).presets(["winded"]), soldier(2)]);
    story.finish_for(1, true).finish_for(2, true);
    assert_eq!([1, 2].map(|id| story.leaf_of(id)), ["hide", "charge"]);
}

#[test]
fn a_missed_review_teaches_a_graph() {
    let files = [
        (
            "methods/g/evaluate.lua",
            "return { learning_rate = 0.5, tunable = { { path = 'plan.nodes.charge.weight', min = 0, max = 1 } } }",
        ),
        ("methods/g/review.lua", "return { reviews = { hurt = { act = 'do_bark' } } }"),
    ];
    let expect =
        "expect = { { act = 'do_bark', review = 'hurt', on_miss = { lower = 'plan.nodes.charge.weight' } } }";
    let mut story = Story::with(&try_graph(&format!("{expect}, {MOODS}"), &files).unwrap(), [soldier(AGENT)]);
    assert_eq!(
        story.edit(Edit::Review { agent: AGENT, name: "hurt".into(), score: -1.0 }).wait(1).leaf(),
        "hide"
    );
}

const STYLES: &str = "styles = {
  timid = { forbid = 'charge' }, bold = { allow = 'charge' }, driver = { allow = 'ram', forbid = { 'charge', 'hide' } },
  wary = { skew = { cover = { path = 'plan.nodes.hide.weight', times = 1.3 } } },
  shaken = { skew = { cover = { path = 'plan.nodes.hide.weight', plus = 0.15 } } },
  frozen = { forbid = { 'charge', 'hide' } },
}, seats = { wheel = 'driver' },
orders = { attack = { style = 'bold' }, hold = {}, lie_low = { style = 'shaken' }, halt = { style = 'frozen' } }";

fn styled(style: &str) -> Story {
    Story::opening(&graph(&format!("style = '{style}', {STYLES}, {MOODS}")), &squad("hold", [], 1))
}

#[test]
fn styles_stack_from_the_character_the_order_and_the_seat() {
    let mut story = styled("timid");
    assert_eq!((story.leaf(), story.passed_over("charge")), ("hide", "style".into()));
    assert_eq!(story.tick(&ordered("attack")).leaf(), "charge");
    assert_eq!(story.put("seat", "wheel").leaf(), "ram");
    assert_eq!(story.scene.host.inspect(AGENT).unwrap().styles, ["timid", "bold", "driver"]);
    assert_eq!([story.put("seat", "").leaf(), story.tick(&ordered("hold")).leaf()], ["charge", "hide"]);
}

#[test]
fn skews_add_up_and_go_with_their_styles() {
    let mut story = styled("wary");
    assert_eq!(story.wait(1).leaf(), "charge");
    assert_eq!(story.tick(&ordered("lie_low")).wait(1).leaf(), "hide");
    assert_eq!(story.tick(&ordered("hold")).wait(1).leaf(), "charge");
}

#[test]
fn a_zones_style_is_worn_over_the_rest_while_inside() {
    let (mut story, mut frame, mut zone) = (styled("timid"), Frame::new(DT), Zone::new("drums"));
    (zone.bounds, zone.style) = (Some([[-5.0; 3], [5.0; 3]]), Some("bold".into()));
    frame.zones = Some(vec![zone]);
    assert_eq!(story.tick(&frame).leaf(), "charge");
    assert_eq!(story.set([Entity::new(AGENT).pos([9.0, 0.0, 0.0])]).leaf(), "hide");
}

#[test]
fn an_agent_wears_its_style_again_after_revival() {
    let mut story = styled("wary");
    story.tick(&ordered("lie_low")).put("hp", 0).tick(&ordered("hold")).put("hp", 5).wait(1);
    assert_eq!(
        (story.leaf(), story.scene.host.inspect(AGENT).unwrap().styles),
        ("charge", vec!["wary".into()])
    );
}

#[test]
fn a_stack_of_styles_that_leaves_nothing_to_do_is_reported() {
    let mut story = styled("timid");
    assert_eq!(story.scene.warnings, []);
    assert_eq!(story.tick(&ordered("halt")).leaf(), "-");
    story.assert_warned("the styles timid + frozen leave nothing to do");
}

#[test]
fn a_condition_is_not_something_to_do_and_a_joint_behaviour_is() {
    for (left, warnings) in [("when = A", 1), ("roles = { only = 'dig' }", 0)] {
        let story = Story::new(&format!(
            "style = 'lazy', styles = {{ lazy = {{ forbid = 'toil' }} }}, nodes = {{
              root = {{ children = {{ 'toil', 'left' }} }}, left = {{ {left} }},
              toil = {{ operate = 'bark' }}, dig = {{ operate = 'purr' }},
            }}"
        ));
        assert_eq!(story.scene.warnings.len(), warnings, "{left}");
    }
}

const CAMPAIGN: &str = "enemy = 'foe', tags = { pinned = { when = A } }, orders = {
  sneak = { hold_fire = true, stealth = true, next = { attack = { sighted = true } } },
  attack = { vehicles = true, next = { fall_back = { losses = 0.5 }, sneak = { calm_s = 1 },
  dig_in = { tag = 'pinned' } } },
  fall_back = { next = { dig_in = { after_s = 1 } } }, dig_in = {},
}, nodes = {
  root = { children = { 'creep', 'drive', 'shoot' } },
  creep = { operate = 'purr', when = { quiet = { input = 'order.stealth', is = true } } },
  drive = { operate = 'purr', when = { near = { input = 'self.b', is = 1 },
  may = { input = 'order.vehicles', is = true } } },
  shoot = { operate = 'bark', when = { free = { input = 'order.hold_fire', is = false } } },
}";

#[test]
fn the_whole_squad_moves_on_when_one_of_them_first_sees_the_enemy() {
    let mut story = Story::opening(&graph(CAMPAIGN), &squad("sneak", [foe(9, 100.0)], 2));
    assert_eq!([story.wait(3).leaf_of(1), story.leaf_of(2)], ["creep"; 2]);
    let changes = &story.set([Entity::new(2).pos([90.0, 0.0, 0.0])]).reply().orders;
    assert_eq!(changes.iter().map(|it| (&*it.squad, &*it.order)).collect::<Vec<_>>(), [("red", "attack")]);
    assert_eq!(
        [story.wait(1).leaf_of(1), story.leaf_of(2), story.put("b", 1).leaf()],
        ["shoot", "shoot", "drive"]
    );
}

#[test]
fn a_squad_falls_back_on_losses_and_digs_in_a_while_later() {
    let mut story = Story::opening(&graph(CAMPAIGN), &squad("attack", [foe(9, 5.0)], 4));
    assert_eq!(order(story.set([Entity::new(4).prop("hp", 0)]).wait(20)), "attack");
    let mut frame = Frame::new(DT);
    frame.remove.push(3);
    assert_eq!(order(story.tick(&frame)), "fall_back");
    assert_eq!([order(story.wait(9)), order(story.wait(1))], ["fall_back", "dig_in"]);
}

#[test]
fn an_order_moves_on_after_a_calm_or_on_a_members_tag() {
    let mut story = Story::opening(&graph(CAMPAIGN), &squad("attack", [foe(9, 5.0)], 2));
    story.wait(20).set([foe(9, 100.0)]);
    assert_eq!([order(story.wait(3)), order(story.wait(8))], ["attack", "sneak"]);
    assert_eq!(order(story.tick(&ordered("attack")).put("a", 1)), "dig_in");
}

#[test]
fn a_game_may_define_an_order_of_its_own() {
    let mut frame = squad("ambush", [], 1);
    let ambush = serde_json::json!({ "stealth": true, "next": { "dig_in": { "after_s": 0.5 } } });
    frame.orders.set("ambush", serde_json::from_value::<Value>(ambush).unwrap());
    let mut story = Story::opening(&graph(CAMPAIGN), &frame);
    assert_eq!([story.leaf(), story.wait(7).leaf()], ["creep", "shoot"]);
}

#[test]
fn an_order_that_nothing_defines_is_reported() {
    Story::opening(&graph(CAMPAIGN), &squad("dance", [], 1))
        .assert_warned("the order `dance`, which nothing defines");
}

/// A foe stands at x = 18. The front has positions 4, 8 and 12 metres from it, and the rear has one.
fn ridge(post: &str, size: u64, walls: Vec<Wall>) -> Story {
    let plan = format!(
        "orders = {{ advance = {{ zone = 'ridge', areas = 'front' }}, retire = {{ zone = 'ridge', areas = 'rear' }} }},
        nodes = {{
          root = {{ children = {{ 'post', 'idle' }} }}, idle = {{ operate = 'purr' }},
          post = {{ type = 'firing_position', about = 'foe', {post}, children = 'go' }},
          go = {{ operate = 'move_to', args = {{ pos = {{ input = 'position.pos' }} }} }},
        }}"
    );
    let (mut frame, mut zone) = (squad("advance", [foe(9, 18.0)], size), Zone::new("ridge"));
    zone.areas.insert("front".into(), vec![NEAR, MIDDLE, FAR]);
    zone.areas.insert("rear".into(), vec![REAR]);
    (frame.zones, frame.walls) = (Some(vec![zone]), Some(walls));
    let mut story = Story::opening(&graph(&plan), &frame);
    story.wait(5);
    story
}

const NEAR: [f32; 3] = [14.0, 0.0, 0.0];
const MIDDLE: [f32; 3] = [18.0, 0.0, 8.0];
const FAR: [f32; 3] = [18.0, 0.0, -12.0];
const REAR: [f32; 3] = [-9.0, 0.0, 0.0];

fn post_of(story: &Story, agent: u64) -> Option<[f32; 3]> {
    story.asked_by(agent, "pos").as_pos()
}

#[test]
fn a_firing_position_is_chosen_by_range() {
    let chosen = [4, 8, 12].map(|range| post_of(&ridge(&format!("range_m = {range}"), 1, vec![]), AGENT));
    assert_eq!(chosen, [NEAR, MIDDLE, FAR].map(Some));
}

#[test]
fn a_firing_position_has_a_line_of_sight_and_cover_has_none() {
    let wall = || vec![Wall::new([16.0, 0.0, 4.0], [20.0, 0.0, 4.0])];
    assert_eq!(post_of(&ridge("range_m = 8", 1, wall()), AGENT), Some(NEAR));
    assert_eq!(post_of(&ridge("range_m = 4, cover = true", 1, wall()), AGENT), Some(MIDDLE));
}

#[test]
fn a_firing_position_goes_by_where_the_target_is_believed_to_be() {
    let mut story = ridge("range_m = 4", 1, vec![]);
    story.set([Entity::new(9).pos([18.0, 0.0, -16.0])]).succeed().wait(3);
    assert_eq!(post_of(&story, AGENT), Some(NEAR));
}

#[test]
fn a_firing_position_is_not_shared_and_is_free_again_when_its_holder_dies() {
    let mut story = ridge("range_m = 4", 4, vec![]);
    assert_eq!([1, 2, 3, 4].map(|id| post_of(&story, id)), [Some(NEAR), Some(MIDDLE), Some(FAR), None]);
    assert_eq!(post_of(story.put("hp", 0).wait(3), 4), Some(NEAR));
}

#[test]
fn a_new_order_moves_the_squad_to_its_own_positions() {
    let mut story = ridge("range_m = 4", 1, vec![]);
    assert_eq!(post_of(story.tick(&ordered("retire")).wait(2), AGENT), Some(REAR));
}
