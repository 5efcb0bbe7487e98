//! Behaviours that several agents carry out together.

use hotwit::Squad;

use super::story::*;
use super::*;

const OFFER: &str = "nodes = {
  root = { children = { 'dodge', 'flip', 'idle' } }, dodge = { operate = 'bark', when = C },
  idle = { operate = 'purr' },
  flip = { roles = { front = 'lift', back = 'push' }, starts_when = A, gather_s = 1, cooldown_s = 9 },
  lift = { operate = 'bark' }, push = { operate = 'bark' },
}";

/// The first of them has started it, and the others have had time to come.
fn crew(plan: &str, size: u64) -> Story {
    let mut frame = frame_of((1..=size).map(soldier).chain([foe(9, 5.0)]));
    frame.squads.push(Squad::new("red").members(1..=size));
    let mut story = Story::opening(&graph(plan), &frame);
    assert_eq!(story.leaf(), "idle");
    story.put("a", 1).wait(6);
    story
}

fn invited() -> String {
    OFFER
        .replace("'dodge', 'flip', 'idle'", "'dodge', 'notice', 'idle'")
        .replace("starts_when = A,", "invites = { into = 'root', before = 'idle' },")
        .replace("lift = {", "notice = { impulse = 'flip', when = A, about = 'foe' }, lift = {")
}

#[test]
fn a_standing_offer_is_joined_until_its_roles_are_full() {
    let story = crew(OFFER, 3);
    assert_eq!([1, 2, 3].map(|id| story.leaf_of(id)), ["push", "lift", "idle"]);
}

#[test]
fn an_invitation_brings_a_squadmate_to_the_same_target() {
    let story = crew(&invited(), 3);
    assert_eq!([1, 2, 3].map(|id| story.leaf_of(id)), ["push", "lift", "idle"]);
    assert_eq!(story.scene.host.activity(2).unwrap().target, Some(9));
}

#[test]
fn an_invitation_waits_for_one_who_is_busy() {
    let mut frame = frame_of([soldier(1).prop("a", 1), soldier(2).prop("c", 1), foe(9, 5.0)]);
    frame.squads.push(Squad::new("red").members([1, 2]));
    let mut story = Story::opening(&graph(&invited()), &frame);
    assert_eq!([story.wait(4).leaf_of(1), story.leaf_of(2)], ["-", "dodge"]);
    story.set([Entity::new(2).prop("c", 0)]).wait(2);
    assert_eq!([1, 2].map(|id| story.leaf_of(id)), ["push", "lift"]);
}

#[test]
fn two_squads_each_have_their_own() {
    let mut frame = frame_of((1..=4).map(|id| soldier(id).prop("a", 1)));
    frame.squads = vec![Squad::new("red").members([1, 2]), Squad::new("blue").members([3, 4])];
    let mut story = Story::opening(&graph(OFFER), &frame);
    story.wait(5);
    assert_eq!([1, 2, 3, 4].map(|id| story.leaf_of(id)), ["push", "lift", "push", "lift"]);
}

#[test]
fn it_succeeds_for_all_once_every_part_is_done() {
    for plan in [OFFER, &invited()] {
        let mut story = crew(plan, 2);
        assert_eq!(story.afresh().succeed().wait(3).told(), "push success");
        story.finish_for(2, true).wait(3);
        let ends = story.scene.trace.iter().filter(|it| it.event == "leave" && it.name() == "flip");
        assert_eq!(
            ends.map(|it| it.fields["outcome"].as_text().unwrap()).collect::<Vec<_>>(),
            ["success"; 2]
        );
        assert_eq!([1, 2].map(|id| story.leaf_of(id)), ["idle"; 2]);
    }
}

#[test]
fn it_ends_cleanly_when_one_is_called_away_or_dies_or_fails() {
    let drop_outs: [fn(&mut Story) -> &mut Story; 3] = [
        |story| story.set([Entity::new(2).prop("c", 1)]),
        |story| story.set([Entity::new(2).prop("hp", 0)]),
        |story| story.finish_for(2, false),
    ];
    for drop_out in drop_outs {
        let mut story = crew(OFFER, 3);
        assert_eq!(drop_out(story.afresh()).wait(4).told(), "push interrupted, flip failure, +idle");
        assert_eq!(story.leaf_of(3), "idle");
        assert!((1..=3).all(|id| story.scene.host.inspect(id).unwrap().claims.is_empty()));
    }
}

#[test]
fn one_who_is_left_alone_gives_up_without_starting_its_part() {
    let mut story = crew(OFFER, 1);
    assert_eq!(story.running(), "root flip");
    assert_eq!(story.afresh().wait(5).told(), "flip failure, +idle");
}

#[test]
fn a_role_goes_only_to_one_who_is_fit_for_it() {
    let mut story = crew(&OFFER.replace("front = 'lift'", "front = { node = 'lift', when = B }"), 3);
    story.set([Entity::new(3).prop("b", 1)]).wait(2);
    assert_eq!([1, 2, 3].map(|id| story.leaf_of(id)), ["push", "idle", "lift"]);
}

#[test]
fn the_others_go_on_without_an_optional_role() {
    let plan = OFFER.replace("front = 'lift'", "front = { node = 'lift', optional = true }");
    assert_eq!(crew(&plan, 1).leaf(), "push");
    let mut story = crew(&plan, 2);
    assert_eq!(story.leaf_of(2), "lift");
    assert_eq!(story.afresh().set([Entity::new(2).prop("hp", 0)]).wait(3).told(), "");
}

#[test]
fn it_can_be_done_a_second_time() {
    let mut story = crew(&OFFER.replace("cooldown_s = 9", "cooldown_s = 0.5"), 2);
    story.succeed().finish_for(2, true).wait(14);
    assert_eq!([1, 2].map(|id| story.leaf_of(id)), ["push", "lift"]);
}
