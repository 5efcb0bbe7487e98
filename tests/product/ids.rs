//! An id is not an identity, and all of its 64 bits count.

use hotwit::{Entity, Event, Frame, Project, Snapshot, Squad, Value};

use crate::fixture::*;
use crate::sandbox::{said, with_code};

const STEAM: u64 = 76_561_198_000_000_001;

fn removing(id: u64) -> Frame {
    let mut frame = Frame::new(DT);
    frame.remove.push(id);
    frame
}

/// An agent of each planner kind, and the kind that it goes for.
fn hunters() -> [(Entity, Entity); 4] {
    let living = |id, kind| Entity::new(id).kind(kind).prop("hp", 100).prop("max_hp", 100).prop("health", 1);
    [
        (cat(), mouse(2, 3.0)),
        (living(1, "enemy").mind("dungeon"), living(2, "player")),
        (living(1, "monster").mind("guard").prop("monster", 202), living(2, "player").prop("faction", 1)),
        (
            living(1, "soldier").mind("firefight").prop("faction", "red"),
            living(2, "soldier").prop("faction", "blue"),
        ),
    ]
}

#[test]
fn nothing_that_an_agent_of_any_planner_had_of_an_entity_passes_to_the_next_with_its_id() {
    for (nth, (hunter, quarry)) in hunters().into_iter().enumerate() {
        for is_in_one_frame in [false, true] {
            let project = if nth == 0 { cat_project() } else { Project::stock().unwrap() };
            let mut scene = Scene::with(&project, [hunter.clone(), quarry.clone().pos([4.0, 0.0, 0.0])]);
            let mut frame = Frame::new(1.0);
            frame.events.push(Event::new("hit").source(2).target(1).with("amount", 5));
            scene.tick(&frame);
            scene.wait(5);
            let knows = |scene: &Scene| {
                let seen = scene.cat();
                seen.target == Some(2)
                    || !seen.threats.is_empty()
                    || seen.memory.iter().any(|it| it["id"] == 2.into())
            };
            assert!(knows(&scene), "{hunter:?}");

            // No time passes, so no think can have found it missing.
            let (mut frame, newcomer) = (removing(2), quarry.clone().pos([900.0, 0.0, 0.0]));
            frame.dt = 0.0;
            if is_in_one_frame {
                scene.tick(&frame.with(newcomer.anew()));
            } else {
                scene.tick(&frame);
                scene
                    .host
                    .restore(&Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap())
                    .unwrap();
                scene.tick(&Frame::new(0.0).with(newcomer));
            }
            assert!(!knows(&scene) && scene.errors.is_empty(), "{hunter:?}: {:?}", scene.cat());
            let under_way: Vec<_> = scene.cat().operates.iter().map(|it| it["op"].clone()).collect();
            let still_aimed =
                |it: &hotwit::Operate| under_way.contains(&it.op.into()) && it.args["target"] == 2.into();
            assert!(!scene.started.iter().any(still_aimed), "{hunter:?}");
        }
    }
}

#[test]
fn a_new_entity_has_nothing_of_the_old_one() {
    let mut scene = Scene::new(&cat_project());
    let mut frame = Frame::new(DT).with(cat().prop("hunger", 3)).with(mouse(2, 3.0));
    frame.squads.push(Squad::new("old").members([1, 2]));
    let first = scene.tick(&frame).start[0].op;
    let reply = scene.tick(&removing(1).with(cat().anew().pos([500.0, 0.0, 0.0])));
    assert_eq!((&reply.cancel, &reply.warnings), (&vec![first], &vec![]));
    let seen = scene.cat();
    assert_eq!((seen.squad, seen.home, seen.memory.len()), (None, [500.0, 0.0, 0.0], 0));
    scene.set([Entity::new(1).anew()]);
    assert_eq!(scene.host.agents().len(), 0);
}

#[test]
fn a_remove_beside_a_kind_wins_and_one_warning_names_new() {
    let mut scene = Scene::with(&cat_project(), [cat()]);
    scene.tick(&removing(1).with(cat()));
    scene.tick(&removing(2).with(mouse(2, 0.0)));
    assert_eq!((scene.host.agents().len(), scene.warnings.len()), (0, 1));
    assert!(scene.warnings[0].message.contains("\"new\": true"));
}

#[test]
fn a_late_update_does_not_bring_a_removed_entity_back() {
    let code = "host.warn(tostring(#world.survey({})))";
    let mut scene = Scene::with(&with_code(&cat_project(), code), [mouse(2, 3.0), mouse(3, 3.0)]);
    scene.tick(&removing(2));
    scene.set([Entity::new(2).pos([1.0, 0.0, 0.0]).prop("hp", 1), cat()]);
    scene.set([mouse(2, 3.0)]);
    scene.wait(2);
    assert_eq!(said(&scene), ["1", "2"]);
}

#[test]
fn a_text_that_looks_like_a_large_id_stays_text() {
    let code = "host.raise('named', { title = agent.self.title, toys = agent.self.toys })";
    for title in [format!("+{STEAM}"), format!("++{STEAM}"), "+44".into()]
        .map(Value::from)
        .into_iter()
        .chain([STEAM.into()])
    {
        let toys = Value::from(vec![title.clone()]);
        let named = cat().prop("title", title.clone()).prop("toys", toys.clone());
        let mut scene = Scene::with(&with_code(&cat_project(), code), [named]);
        scene.host.restore(&Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap()).unwrap();
        let args = &scene.tick(&Frame::new(1.0)).signals[0].args;
        assert_eq!([&args["title"], &args["toys"]], [&title, &toys]);
    }
}

#[test]
fn a_shared_entity_and_a_line_of_sight_do_not_pass_on() {
    let code = "if agent.memory[1] and not agent.data.told then board.set('global/prey', agent.memory[1]) agent.data.told = true end";
    let mut scene = Scene::with(&with_code(&cat_project(), code), [cat().sees(Some(vec![2])), mouse(2, 3.0)]);
    scene.wait(2);
    assert_eq!(scene.cat().shared["global/prey"], 2.into());
    scene.set([mouse(2, 3.0).anew()]);
    scene.wait(2);
    assert_eq!((scene.cat().shared.len(), scene.cat().memory.len()), (0, 0));
}

#[test]
fn scripts_tell_large_ids_apart_and_hand_them_back_whole() {
    let code = "for _, it in ipairs(world.survey({})) do
          local memory = world.hear_of(it.id)
          host.warn(tostring(memory.id) .. ' ' .. tostring(memory.id == agent.id))
          agent.data.last = memory.id
        end
        for _, it in ipairs(agent.messages) do host.raise('from', { who = it.source_id, me = agent.id }) end";
    let mut scene = Scene::new(&with_code(&cat_project(), code));
    let mut frame =
        Frame::new(DT).with(Entity::new(STEAM).kind("cat").mind("cat")).with(mouse(STEAM + 1, 3.0));
    frame.events.push(Event::new("squeak").source(STEAM + 1));
    let args = scene.tick(&frame).signals[0].args.clone();
    assert_eq!([&args["me"], &args["who"]], [&STEAM.into(), &(STEAM + 1).into()]);
    assert_eq!(said(&scene), ["+76561198000000002 false"]);
    assert_eq!(scene.host.inspect(STEAM).unwrap().data["last"], (STEAM + 1).into());
}

#[test]
fn factions_that_differ_in_their_last_bit_are_enemies_through_a_save() {
    let code =
        "host.warn(('%d %d %d'):format(world.count({ faction = 'own' }), world.count({ faction = 'other' }),
        world.count({ faction = '76561198000000002' })))";
    let project = with_code(&Project::stock().unwrap(), code);
    let of = |id, faction: u64| Entity::new(id).kind("monster").prop("monster", 202).prop("faction", faction);
    let scene =
        Scene::with(&project, [of(1, STEAM).mind("guard"), of(2, STEAM), of(3, STEAM + 1), of(4, STEAM + 1)]);
    let mut loaded = Scene::new(&project);
    loaded.host.restore(&Snapshot::from_bytes(&scene.host.snapshot().to_bytes()).unwrap()).unwrap();
    loaded.set([Entity::new(1).prop("hp", 1)]);
    assert_eq!([said(&scene), said(&loaded)], [["1 2 2"]; 2]);
}

#[test]
fn a_property_that_is_declared_a_number_stays_one_and_says_if_it_is_rounded() {
    let project = with_code(&cat_project(), "host.warn(type(agent.self.hunger))");
    assert_eq!(said(&Scene::with(&project, [cat().prop("hunger", 1_u64 << 60)])), ["number"]);
    assert!(
        Scene::with(&project, [cat().prop("hunger", STEAM)]).warnings[0]
            .message
            .contains("cannot hold exactly")
    );
}

#[test]
fn a_frame_that_cannot_be_read_names_the_entity_and_the_key() {
    let line = |bad: &str| format!(r#"{{"dt": 0.1, "set": [{{"id": 5}}, {{{bad}, "id": 7777}}]}}"#);
    for (bad, key) in [
        (r#""pos": [NaN, 0, 0]"#, "pos"),
        (r#""props": {"hp": -Infinity}"#, "hp"),
        (r#""pos": "here""#, "pos"),
        (r#""pos": [1e999, 0, 0]"#, "pos"),
    ] {
        let refusal =
            hotwit::Protocol::default().answer(&mut Scene::new(&cat_project()).host, line(bad).as_bytes());
        let message = refusal.unwrap_err().to_string();
        assert!(message.starts_with("entity 7777: ") && message.contains(key), "{message}");
    }
    let entity: Value = [("id", 7777.into()), ("props", [("hp", f64::NAN)].into_iter().collect::<Value>())]
        .into_iter()
        .collect();
    let frame: Value = [("dt", Value::from(0)), ("set", vec![entity].into())].into_iter().collect();
    assert!(Frame::try_from(&frame).unwrap_err().to_string().starts_with("entity 7777: set[0].props"));
}
