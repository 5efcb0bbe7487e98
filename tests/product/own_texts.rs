//! Agents with texts of their own share a compiled mind, and each still has its own.

use hotwit::{Entity, Frame, Project, Values};

use crate::fixture::*;

fn talkative() -> Project {
    let project = cat_project();
    let replaced = |file: &'static str, old, new| (file, project.file(file).unwrap().replacen(old, new, 1));
    let purr = "purr = { args = { line = 'text', mood = { type = 'text', options = { 'calm', 'cross' } } } }";
    let (game, declared) = replaced("games/yard.lua", "purr = \"Does nothing much.\"", purr);
    let files = [
        (game, declared.replace("hunger = \"number\"", "hunger = 'number', title = 'text'")),
        replaced("methods/cat/operates.lua", "purr = {", "purr = { args = { line = 'mew', mood = 'calm' },"),
        replaced(PLAN, "hunt = {", "hunt = { when = { called = { input = 'self.title', is = 'nobody' } },"),
    ];
    project.with_files(files).unwrap()
}

fn with_own(id: u64, path: &str, text: &str) -> Entity {
    Entity::new(id).kind("cat").mind("cat").values(Values::from([(path.into(), text.into())]))
}

#[test]
fn each_has_its_own_argument_whether_from_a_value_or_a_preset() {
    let preset = |name: &str| {
        let values =
            format!(r#"{{"values": {{"operates.purr.args.line": "{name}", "plan.switch_margin": 0.3}}}}"#);
        (format!("presets/cat/{name}.json"), values)
    };
    let project = talkative().with_files(["purr", "hiss"].map(preset)).unwrap();
    let of_presets =
        |id, presets: &[&str]| Entity::new(id).kind("cat").mind("cat").presets(presets.iter().copied());
    let line = "operates.purr.args.line";
    let cats = [
        with_own(1, line, "one"),
        with_own(2, line, "+76561198000000001"),
        of_presets(3, &[]),
        of_presets(4, &["purr", "hiss"]),
        with_own(5, line, "five").presets(["purr"]),
        of_presets(6, &["purr"]),
    ];
    let scene = Scene::with(&project, cats);
    let lines: Vec<_> = scene.started.iter().filter_map(|it| it.args["line"].as_text()).collect();
    assert_eq!(lines, ["one", "+76561198000000001", "mew", "hiss", "five", "purr"]);
    let settings = scene.host.settings(4).unwrap();
    assert_eq!([&settings[line].value, &settings["plan.switch_margin"].value], [&"hiss".into(), &0.3.into()]);
}

#[test]
fn each_has_its_own_operand_in_a_condition() {
    let cats = [(1, "tom"), (2, "tib"), (3, "tom")];
    let cats =
        cats.map(|(id, text)| with_own(id, "plan.plans.hunt.when.called.is", text).prop("title", "tom"));
    let scene = Scene::with(&talkative(), cats.into_iter().chain([mouse(9, 3.0)]));
    assert_eq!([1, 2, 3].map(|id| scene.host.activity(id).unwrap().plan.unwrap()), ["hunt", "rest", "hunt"]);
}

#[test]
fn a_text_that_must_be_one_of_a_few_is_still_checked() {
    let mut scene = Scene::with(&talkative(), [with_own(1, "operates.purr.args.mood", "cross")]);
    assert_eq!(scene.started[0].args["mood"], "cross".into());
    for path in ["operates.purr.args.mood", "plan.death_act"] {
        let refusal = scene.host.tick(&Frame::new(DT).with(with_own(2, path, "smug"))).unwrap_err();
        assert!(refusal.to_string().contains("smug"), "{refusal}");
    }
}
