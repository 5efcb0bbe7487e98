//! A saved game loads under any patch. What no longer fits is let go, for that agent alone.

mod patches;

use hotwit::{Edit, Entity, Frame, Host, Project, Restored, Snapshot, Stage, Value, Values, Whom};

use crate::fixture::*;

const ZERO_M: &str = "plan.chase_zero_m";
const DUNGEON: &str = "methods/dungeon/plan.lua";

fn values<const N: usize>(pairs: [(&str, Value); N]) -> Values {
    pairs.map(|(path, value)| (path.into(), value)).into()
}

fn enemy(id: u64) -> Entity {
    Entity::new(id).kind("enemy").mind("dungeon").pos([id as f32 * 100.0, 0.0, 0.0])
}

fn saved(host: &Host) -> Snapshot {
    Snapshot::from_bytes(&host.snapshot().to_bytes()).unwrap()
}

fn loaded(project: &Project, from: &Scene) -> (Scene, Restored) {
    let mut scene = Scene::new(project);
    let restored = scene.host.restore(&saved(&from.host)).unwrap();
    scene.wait(1);
    assert_eq!((&scene.errors, &scene.warnings), (&vec![], &restored.warnings));
    (scene, restored)
}

fn value(scene: &Scene, id: u64, path: &str) -> Value {
    scene.host.settings(id).unwrap()[path].value.clone()
}

fn assert_warned(restored: &Restored, expected: &[(&str, &str)]) {
    for (whose, what) in expected {
        let mut said = restored.warnings.iter().map(|it| &it.message);
        assert!(
            said.any(|it| it.starts_with(whose) && it.contains(what)),
            "{whose} {what}: {:#?}",
            restored.warnings
        );
    }
    assert_eq!(restored.warnings.len(), expected.len(), "{:#?}", restored.warnings);
}

#[test]
fn a_value_that_now_breaks_a_constraint_goes_and_the_others_stay() {
    let stock = Project::stock().unwrap();
    let short = enemy(1).values(values([(ZERO_M, 5.into()), ("plan.hit_boost", 0.5.into())]));
    let both = enemy(2).values(values([(ZERO_M, 3.into()), ("plan.chase_full_m", 2.into())]));
    let scene = Scene::with(&stock, [short, both, enemy(3)]);
    let (scene, restored) =
        loaded(&edited(&stock, DUNGEON, "chase_full_m = 4", "chase_full_m = 6").unwrap(), &scene);
    assert_warned(&restored, &[("entity 1 ", ZERO_M)]);
    let kept = [(1, ZERO_M), (1, "plan.hit_boost"), (2, ZERO_M)].map(|(id, path)| value(&scene, id, path));
    assert_eq!(kept, [11.into(), 0.5.into(), 3.into()]);
}

#[test]
fn what_is_laid_over_a_whole_mind_goes_likewise() {
    let stock = Project::stock().unwrap();
    let mut scene = Scene::with(&stock, [enemy(1)]);
    let values = values([(ZERO_M, 5.into()), ("plan.hit_boost", 0.5.into())]);
    scene.host.edit(&Edit::Set { of: Whom::Mind("dungeon".into()), values }).unwrap();
    let (scene, restored) =
        loaded(&edited(&stock, DUNGEON, "chase_full_m = 4", "chase_full_m = 6").unwrap(), &scene);
    assert_warned(&restored, &[("the game ", ZERO_M)]);
    assert_eq!([ZERO_M, "plan.hit_boost"].map(|path| value(&scene, 1, path)), [11.into(), 0.5.into()]);
}

#[test]
fn a_parameter_or_a_property_that_was_renamed_or_has_another_type_goes() {
    let graph = |params: &str, hunger: &str| {
        let plan = format!(
            "return {{ kind = 'graph', params = {{ {params} }}, nodes = {{ root = {{ wait_s = 9 }} }} }}"
        );
        let project =
            edited(&cat_project(), "games/yard.lua", "hunger = \"number\"", &format!("hunger = {hunger:?}"));
        project
            .unwrap()
            .with_files([(PLAN, plan.as_str()), ("methods/cat/evaluate.lua", "return {}")])
            .unwrap()
    };
    let own = |id, path| Entity::new(id).kind("cat").mind("cat").values(values([(path, 2.into())]));
    let cats = [cat().prop("hunger", 1), own(2, "plan.params.pace.value"), own(3, "plan.params.mood.value")];
    let mut scene = Scene::with(&graph("pace = 'number', mood = 'number'", "number"), cats);
    scene.host.edit(&Edit::SetParam { agent: CAT, name: "pace".into(), value: 7.into() }).unwrap();
    scene.wait(1);
    let (_, restored) = loaded(&graph("speed = 'number', mood = 'text'", "text"), &scene);
    let lost = [
        ("entity 1 ", "`hunger`"),
        ("entity 1 ", "plan.params.pace"),
        ("entity 2 ", "plan.params.pace.value"),
        ("entity 3 ", "plan.params.mood.value"),
    ];
    assert_warned(&restored, &lost);
}

#[test]
fn an_entity_whose_mind_has_gone_stays_in_the_world_and_its_work_ends() {
    let modded = cat_project().with_files([("methods/lion/plan.lua", "return { extends = 'cat' }")]).unwrap();
    let scene = Scene::with(&modded, [cat(), mouse(2, 3.0), Entity::new(3).kind("cat").mind("lion")]);
    let of_the_lion = scene.started.iter().find(|it| it.agent == 3).unwrap().op;
    let (mut scene, restored) = loaded(&cat_project(), &scene);
    assert_warned(&restored, &[("entity 3 ", "lion")]);
    assert_eq!((&restored.mindless, &scene.host.reply().cancel), (&vec![3], &vec![of_the_lion]));
    assert!(restored.operates.iter().map(|it| it.agent).eq([CAT]) && scene.host.agents().eq([CAT]));
    assert_eq!(scene.endings(Stage::Plan), ["hunt removed"]);
    scene.set([Entity::new(3).mind("cat")]);
    assert_eq!(scene.host.activity(3).unwrap().plan, Some("hunt"));
}

#[test]
fn a_restore_lists_the_operates_under_way_and_starts_none() {
    let mut before = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let (mut scene, restored) = loaded(&cat_project(), &before);
    assert_eq!(
        (&restored.operates, &restored.without_args, &scene.started),
        (&before.started, &vec![], &vec![])
    );
    assert_eq!(restored.operates[0].args["pos"].as_pos(), Some([3.0, 0.0, 0.0]));
    // They last through a game that is loaded and saved again, and not beyond their end.
    assert_eq!(loaded(&cat_project(), &scene).1.operates, before.started);
    before.finish(true);
    assert_eq!(scene.host.roll_back(&before.host.snapshot()).unwrap().operates, before.started[1..]);
}

#[test]
fn a_trial_stays_out_of_a_saved_game_and_outlasts_loading_one() {
    let stock = Project::stock().unwrap();
    let mut scene = Scene::with(&stock, [enemy(1)]);
    scene.host.edit(&Edit::Tune { mind: "dungeon".into(), values: values([(ZERO_M, 9.into())]) }).unwrap();
    let checkpoint = saved(&scene.host);
    scene.host.begin_trial("dungeon", None, &values([(ZERO_M, 6.5.into())])).unwrap();
    assert_eq!(value(&loaded(&stock, &scene).0, 1, ZERO_M), 9.into());

    scene.host.restore(&checkpoint).unwrap();
    assert_eq!(value(&scene, 1, ZERO_M), 6.5.into());
    assert_eq!(value(&loaded(&stock, &scene).0, 1, ZERO_M), 9.into());
    scene.host.close_run();
    assert_eq!(value(&scene, 1, ZERO_M), 9.into());
}

#[test]
fn a_rollback_is_exact_with_its_trial_and_that_still_does_not_leak() {
    let stock = Project::stock().unwrap();
    let mut scene = Scene::with(&stock, [enemy(1)]);
    let before = scene.host.snapshot();
    scene.host.begin_trial("dungeon", None, &values([(ZERO_M, 6.5.into())])).unwrap();
    let during = scene.host.snapshot();
    scene.host.restore(&before).unwrap();
    assert_eq!((value(&scene, 1, ZERO_M), scene.host.snapshot().checksum()), (11.into(), before.checksum()));

    let mut peer = Scene::new(&stock);
    peer.host.roll_back(&Snapshot::from_bytes(&during.to_bytes()).unwrap()).unwrap();
    assert_eq!((value(&peer, 1, ZERO_M), peer.host.snapshot().checksum()), (6.5.into(), during.checksum()));
    assert_eq!(value(&loaded(&stock, &peer).0, 1, ZERO_M), 11.into());
}

#[test]
fn a_run_in_which_a_game_was_loaded_replays() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let checkpoint = saved(&scene.host);
    scene.host.begin_trial("cat", None, &values([("plan.plans.hunt.weight", 0.into())])).unwrap();
    scene.host.record(hotwit::record::Frames::Latest(1000));
    scene.wait(2);
    scene.host.restore(&checkpoint).unwrap();
    scene.wait(2);
    assert_eq!(scene.doing(), "rest/rest");
    let run = scene.host.end_run(<_>::default()).unwrap();
    assert_eq!(run.what_if(&cat_project(), &Values::new()).unwrap(), None);
}

/// What the cat asks for, to the end of its list, when it is saved at `b` and a patch then changes the list.
fn goes_on_with(project_of: impl Fn(&str) -> Project, patched: &str) -> String {
    let mut before = Scene::with(&project_of("a b c"), [cat()]);
    before.finish(true);
    let (mut scene, restored) = loaded(&project_of(patched), &before);
    let mut said = String::new();
    scene.started.splice(..0, restored.operates);
    while let Some(step) =
        scene.started.last().unwrap().args["step"].as_text().filter(|_| !said.ends_with('c'))
    {
        said += step;
        scene.finish(true);
    }
    said
}

#[test]
fn a_plans_step_and_an_acts_operate_go_by_name() {
    let project = |acts: &str, steps: &str| {
        let game =
            edited(&cat_project(), "games/yard.lua", "purr =", "say = { args = { step = 'text' } }, purr =");
        let each = |form: &str| ["a", "b", "c", "x"].map(|name| form.replace('#', name)).concat();
        game.unwrap().with_files([
            (PLAN, format!("return {{ kind = 'utility', think_interval_s = 0, plans = {{ go = {{ expect = {{ {steps} }} }} }} }}")),
            ("methods/cat/acts.lua", format!("return {{ {acts} {} }}", each("# = { operates = '#' },"))),
            ("methods/cat/operates.lua", format!("return {{ {} }}", each("# = { operate = 'say', args = { step = '#' } },"))),
            ("methods/cat/review.lua", "return {}".into()),
            ("methods/cat/evaluate.lua", "return {}".into()),
        ]).unwrap()
    };
    let spelled =
        |list: &str, form: &str| list.split(' ').map(|name| form.replace('#', name)).collect::<String>();
    let of_steps = |list: &str| project("", &spelled(list, "{ act = '#' },"));
    let of_operates = |list: &str| {
        project(&format!("all = {{ operates = {{ {} }} }},", spelled(list, "'#',")), "{ act = 'all' }")
    };
    for (patched, expected) in [("x a b c", "bc"), ("b c", "bc"), ("a b x c", "bxc"), ("x x a b c", "bc")] {
        assert_eq!(
            [goes_on_with(of_steps, patched), goes_on_with(of_operates, patched)],
            [expected; 2],
            "{patched}"
        );
    }
    // A step that has gone is interrupted, and an Operate that has gone is left to finish.
    assert_eq!([goes_on_with(of_steps, "x a c"), goes_on_with(of_operates, "x a c")], ["c", "bc"]);
}

#[test]
fn a_crowd_that_has_lost_one_thing_gets_one_warning() {
    let project = cat_project().with_files([("presets/cat/keen.json", "{}")]).unwrap();
    let crowd = (1..=150).map(|id| Entity::new(id).kind("cat").mind("cat").presets(["keen"]));
    let mut scene = Scene::new(&project);
    scene.tick(&crowd.fold(Frame::new(DT), Frame::with));
    assert_warned(
        &loaded(&cat_project(), &scene).1,
        &[("entities 1, 2, 3, ", "and 50 more go on from the snapshot without the preset `keen`")],
    );
}

#[test]
fn an_operate_that_the_game_no_longer_takes_is_cancelled() {
    let before = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    let under_way = &before.started[0];
    for (game, operates, says) in [
        (("go = {", "walk = {"), ("go = {", "go = { operate = 'walk',"), "no longer declares"),
        (("{ pos =", "{ to ="), ("{ pos =", "{ to ="), "no longer takes"),
    ] {
        let project = cat_project();
        let patch = |file, (old, new): (&str, &str)| (file, project.file(file).unwrap().replace(old, new));
        let patched = [patch("games/yard.lua", game), patch("methods/cat/operates.lua", operates)];
        let (scene, restored) = loaded(&project.with_files(patched).unwrap(), &before);
        assert_warned(&restored, &[("entity 1 ", says)]);
        assert_eq!((restored.operates, &scene.host.reply().cancel), (vec![], &vec![under_way.op]));
    }
}
