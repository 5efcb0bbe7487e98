//! How a value resolves: defaults, Methods, presets, tuning, an entity's values, overrides and lessons.

use hotwit::{Edit, Entity, Layer, Preset, Project, Value, Values, Whom};

use crate::fixture::*;

const WEIGHT: &str = "plan.plans.hunt.weight";

fn weight(value: impl Into<Value>) -> Values {
    [(WEIGHT.into(), value.into())].into()
}

pub fn with_presets() -> Project {
    let keen = r#"{"version": 1, "values": {"plan.plans.hunt.weight": 1.1, "plan.noise": 0.01}}"#;
    let keener = r#"{"version": 1, "parent": "keen", "values": {"plan.plans.hunt.weight": 1.2}}"#;
    let lazy = r#"{"values": {"plan.plans.hunt.weight": 0.1}}"#;
    let files = [("keen", keen), ("keener", keener), ("lazy", lazy)];
    cat_project().with_files(files.map(|(name, text)| (format!("presets/cat/{name}.json"), text))).unwrap()
}

#[test]
fn each_layer_covers_the_last_and_says_so() {
    let mut scene = Scene::with(&with_presets(), [cat()]);
    let top = |scene: &Scene| {
        scene.host.settings(CAT).unwrap().remove(WEIGHT).map(|it| (it.value, it.layer)).unwrap()
    };
    assert_eq!(scene.host.settings(CAT).unwrap()["plan.noise"].layer, Layer::Default);
    assert_eq!(top(&scene), (1.into(), Layer::Method));
    scene.set([Entity::new(CAT).presets(["keener"])]);
    assert_eq!(top(&scene), (1.2.into(), Layer::Preset));
    assert_eq!(scene.host.settings(CAT).unwrap()["plan.noise"].source, "presets/cat/keen.json");
    scene.host.edit(&Edit::Tune { mind: "cat".into(), values: weight(1.3) }).unwrap();
    assert_eq!(top(&scene), (1.3.into(), Layer::Tuning));
    scene.set([Entity::new(CAT).values(weight(1.4))]);
    assert_eq!(top(&scene), (1.4.into(), Layer::Entity));
    scene.host.edit(&Edit::Set { of: Whom::Agent(CAT), values: weight(1.5) }).unwrap();
    assert_eq!(top(&scene), (1.5.into(), Layer::Override));
    scene.host.edit(&Edit::Set { of: Whom::Agent(CAT), values: weight(Value::Nil) }).unwrap();
    assert_eq!(top(&scene), (1.4.into(), Layer::Entity));
}

#[test]
fn the_later_of_two_presets_wins_on_a_live_agent() {
    let mut scene = Scene::with(&with_presets(), [cat().presets(["lazy", "keen"]), mouse(2, 3.0)]);
    assert_eq!(scene.doing(), "hunt/chase");
    let mut values = Values::new();
    values.insert("plan.switch_margin".into(), 0.into());
    scene.set([Entity::new(CAT).presets(["keen", "lazy"]).values(values)]);
    assert_eq!(scene.doing(), "rest/rest");
}

#[test]
fn a_lesson_is_an_offset_so_an_edit_still_shows() {
    let mut scene = Scene::with(&cat_project(), [cat(), mouse(2, 3.0)]);
    scene.finish(true);
    scene.finish(false);
    scene.host.reload(&edited(&cat_project(), PLAN, "weight = 1,", "weight = 1.8,").unwrap()).unwrap();
    assert_eq!(scene.host.settings(CAT).unwrap()[WEIGHT].value, 1.5.into());
}

#[test]
fn a_mind_extends_another_with_one_file() {
    let plan = "local half = 0.5\nreturn { extends = 'cat', plans = { hunt = { weight = half / 5 } } }";
    let project = cat_project().with_files([("methods/kitten/plan.lua", plan)]).unwrap();
    assert_eq!(Scene::with(&project, [cat().mind("kitten"), mouse(2, 3.0)]).doing(), "rest/rest");
}

#[test]
fn a_preset_with_a_value_that_has_gone_loads_with_a_warning() {
    let text = "{\"values\": {\n\"plan.plans.climb.weight\": 2,\n\"plan.noise\": 0.3}}";
    let project = cat_project().with_files([("presets/cat/old.json", text)]).unwrap();
    assert!(
        project.warnings()[0].to_string().starts_with("presets/cat/old.json:2: `plan.plans.climb.weight`")
    );
    assert_eq!(
        project.settings("cat", &["old".into()], &Values::new()).unwrap()["plan.noise"].value,
        0.3.into()
    );
}

#[test]
fn a_null_or_a_nested_table_in_a_preset_keeps_the_methods_value_and_warns() {
    for values in [r#"{"plan.plans.rest.weight": null}"#, r#"{"plan": {"plans": {"rest": {"weight": 1}}}}"#] {
        let project =
            cat_project().with_files([("presets/cat/p.json", format!("{{\"values\": {values}}}"))]).unwrap();
        let settings = project.settings("cat", &["p".into()], &Values::new()).unwrap();
        assert_eq!((project.warnings().len(), &settings["plan.plans.rest.weight"].value), (1, &0.2.into()));
    }
}

#[test]
fn a_saved_preset_is_checked_and_never_overwrites_unasked() {
    let folder = cat_folder();
    let project = Project::open(folder.path()).unwrap();
    assert!(project.save_preset("cat", "wild", &Preset::new(weight(99)), false).is_err());
    assert!(project.save_preset("cat", "../wild", &Preset::new(weight(2)), false).is_err());
    project.save_preset("cat", "wild", &Preset::new(weight(2)), false).unwrap();
    assert!(project.save_preset("cat", "wild", &Preset::new(weight(1.5)), false).is_err());
    let settings = project.reopen().unwrap().settings("cat", &["wild".into()], &Values::new()).unwrap();
    assert_eq!(settings[WEIGHT].value, 2.into());
}
