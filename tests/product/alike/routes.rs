//! Routes.

use super::*;

fn walker(kind: Kind, entry: &str) -> Field {
    let mind = Mind::hunter(kind).plan(&format!("routes = {{ beat = {{ {entry} }} }},"));
    let mind = mind
        .args("pos = { input = 'route.beat.pos' }")
        .act("fail_when = { off = { input = 'self.a', is = 1 } }");
    let mut field = mind.among([prop(HUNTER, "state", "beat")]);
    field.with(|frame| {
        frame.routes.insert("beat".into(), Some([20.0, 1.0, 10.0].map(|x| [x, 0.0, 0.0]).into()));
        frame.set.push(player(2, 5.0));
    });
    field
}

impl Field {
    /// Reports so many moves done, and gives where each was to.
    fn walk(&mut self, moves: usize, ok: bool) -> Vec<f32> {
        let mut goals = Vec::new();
        while goals.len() < moves && self.scene.host.time() < 100.0 {
            goals.extend(self.wait(1).moving("pos").as_pos().map(|[x, ..]| x));
            self.answer(1, |it| (it.name == "move").then_some(ok));
        }
        goals
    }
}

#[test]
fn a_route_is_joined_at_its_nearest_point_and_followed_in_its_way() {
    let ways: [(_, &[f32]); 3] = [
        ("loop", &[1.0, 10.0, 20.0, 1.0, 10.0, 20.0]),
        ("to_and_fro", &[1.0, 10.0, 1.0, 20.0, 1.0, 10.0]),
        ("once", &[1.0, 10.0]),
    ];
    for (kind, (way, expected)) in KINDS.into_iter().flat_map(|kind| ways.map(|it| (kind, it))) {
        let mut field = walker(kind, &format!("way = '{way}', route = {{ input = 'self.state' }}"));
        let mut goals = field.walk(2, true);
        goals.extend(field.reload_from_save().walk(4, true));
        assert_eq!(goals, expected, "{kind:?} {way}");
    }
}

#[test]
fn after_an_interruption_it_resumes_where_it_left_off_or_at_the_nearest_point() {
    for (resume, expected) in [("left_off", 10.0), ("nearest", 20.0)] {
        let mut field = walker(Graph, &format!("resume = '{resume}'"));
        field.walk(1, true);
        field.wait(1).set([prop(HUNTER, "a", 1).pos([18.0, 0.0, 0.0])]).set([prop(HUNTER, "a", 0)]);
        assert_eq!(field.wait(2).moving("pos"), at(expected), "{resume}");
    }
}

#[test]
fn a_blocked_point_is_skipped_and_a_changed_route_is_taken_up_where_it_was() {
    let mut field = walker(Graph, "");
    assert_eq!(field.walk(2, false), [1.0, 10.0]);
    let longer = [0.0, 5.0, 21.0, 30.0].map(|x| [x, 0.0, 0.0]);
    field.with(|frame| drop(frame.routes.insert("beat".into(), Some(longer.into()))));
    field.set([prop(HUNTER, "a", 1)]).set([prop(HUNTER, "a", 0)]);
    assert_eq!(field.walk(2, true), [21.0, 30.0]);

    field.with(|frame| drop(frame.routes.insert("beat".into(), None))).obey(3);
    assert!(field.scene.warnings[0].message.contains("the route `beat`, which the game has not sent"));
}
