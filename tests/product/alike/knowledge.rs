//! What can be known: kinds with conditions, what is known from birth, and word of mouth.

use hotwit::Squad;

use super::*;

const VEILED: &str = "player = { when = { shown = { input = 'target.state', is_not = 'hidden' } } }";

impl Field {
    /// What an agent remembers of an entity, under one key.
    fn belief(&self, agent: u64, of: u64, key: &str) -> Value {
        self.inspect(agent)
            .memory
            .iter()
            .find(|it| it["id"] == of.into())
            .map_or(Value::Nil, |it| it[key].clone())
    }
}

#[test]
fn one_who_hides_is_not_noticed_and_is_remembered_where_he_was() {
    for kind in KINDS {
        let mind = Mind::hunter(kind).kinds(VEILED).also_observe("follows_threats = true,");
        let mut field = mind.among([player(2, 5.0).prop("state", "hidden")]);
        field.events([noise(5.0).source(2)]).wait(5);
        assert_eq!((field.belief(HUNTER, 2, "pos"), field.movers()), (Value::Nil, vec![]), "{kind:?}");
        assert_eq!(field.set([prop(2, "state", "out")]).wait(3).movers(), [HUNTER], "{kind:?}");
        field.set([player(2, 8.0).prop("state", "hidden")]).wait(3);
        assert_eq!(
            [field.belief(HUNTER, 2, "pos"), field.belief(HUNTER, 2, "state")],
            [at(5.0), "out".into()]
        );
    }
}

#[test]
fn the_hidden_take_no_attention_and_are_not_counted() {
    let senses = "senses = { eyes = { attention = 1 }, crowd = { counts = true } },";
    let hidden = (2..40).map(|id| player(id, 2.0).prop("state", "hidden"));
    let mut field =
        Mind::hunter(Utility).kinds(VEILED).observe(senses).among(hidden.chain([player(50, 9.0)]));
    assert_eq!(field.wait(1).moving("target"), 50.into());
    let memory = field.inspect(HUNTER).memory;
    assert_eq!(memory.len(), 2);
    assert_eq!(memory.iter().find(|it| it["name"] == "crowd".into()).unwrap()["score"], 1.into());
}

#[test]
fn what_is_known_from_birth_needs_no_sense_and_is_never_forgotten() {
    let kinds =
        "player = {}, coin = { known_when = { mine = { input = 'target.a', is = { input = 'self.id' } } } }";
    let coin = |id, x, owner: u64| Entity::new(id).kind("coin").pos([x, 0.0, 0.0]).prop("a", owner);
    for kind in KINDS {
        let mind = Mind::hunter(kind).kinds(kinds).also_observe("forget_s = 1, capacity = 2,");
        let mut field = mind.among([coin(2, 900.0, HUNTER), coin(3, 800.0, 7)]);
        field.set((10..18).map(|id| coin(id, 3.0, 7))).wait(30).reload_from_save().wait(1);
        assert_eq!([2, 3].map(|id| field.belief(HUNTER, id, "pos")), [at(900.0), Value::Nil], "{kind:?}");

        // One that arrives later is known at once, and one that changes hands soon after.
        assert_eq!(field.set([coin(4, 700.0, HUNTER)]).belief(HUNTER, 4, "pos"), at(700.0));
        field.set([prop(2, "a", 7), prop(3, "a", HUNTER)]).wait(55);
        assert_eq!([2, 3].map(|id| field.belief(HUNTER, id, "pos")), [Value::Nil, at(800.0)], "{kind:?}");
    }
}

/// The hunter sees a player, who then slips away. It tells of him when its move is done, a second later.
fn told(kind: Kind, tells: &str) -> Field {
    let mind =
        Mind::hunter(kind).act(&format!("tells = {{ {tells} }}")).args("pos = { input = 'target.pos' }");
    let mind = mind.observe("senses = { eyes = { range_m = 6 } }, hate_on_sight_m = 6,");
    let other = |id, x| hunter(id).pos([x, 0.0, 0.0]);
    let mut field = mind.among([
        player(2, 5.0).prop("a", 42),
        other(3, -8.0),
        other(4, -9.0).prop("faction", 3),
        other(5, -90.0),
    ]);
    field.with(|frame| frame.squads.push(Squad::new("red").members([HUNTER, 5]))).wait(1);
    field.set([player(2, 300.0).prop("a", 0)]).wait(8);
    field.answer(1, |it| (it.name == "move").then_some(true)).reload_from_save().wait(1);
    field
}

#[test]
fn a_memory_is_passed_on_with_its_age_and_its_place() {
    for kind in KINDS {
        let field = told(kind, "event = 'whistle'");
        assert_eq!(["pos", "a"].map(|key| field.belief(3, 2, key)), [at(5.0), 42.into()], "{kind:?}");
        let ages = [HUNTER, 3].map(|agent| field.belief(agent, 2, "age_s").as_number().unwrap());
        assert!(ages[0] > 1.0 && (ages[0] - ages[1]).abs() < 1e-6, "{ages:?}");
        assert!(field.inspect(3).memory.iter().any(|it| it["name"] == "whistle".into()));
    }
}

#[test]
fn only_those_who_are_meant_to_hear_it_do() {
    for (tells, hearers) in [
        ("", [true, true, false]),
        ("to = 'allies'", [true, false, false]),
        ("to = 'squad'", [false, false, true]),
    ] {
        let field = told(Graph, &format!("about = 'player', {tells}"));
        assert_eq!([3, 4, 5].map(|agent| !field.belief(agent, 2, "pos").is_nil()), hearers, "{tells}");
    }
}

#[test]
fn old_word_does_not_replace_newer_knowledge() {
    let mind = Mind::hunter(Graph).act("tells = { range_m = 99 }").args("pos = { input = 'target.pos' }");
    let mind = mind.observe("senses = { eyes = { range_m = 6 } },");
    let mut field = mind.among([player(2, 5.0), hunter(3).pos([40.0, 0.0, 0.0])]);
    field.set([player(2, 42.0)]).set([player(2, 300.0)]);
    field.answer(1, |it| (it.agent == HUNTER).then_some(true)).wait(2);
    assert_eq!(field.belief(3, 2, "pos"), at(42.0));
}
