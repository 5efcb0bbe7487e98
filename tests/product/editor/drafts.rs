//! What is saved is what was meant.

use std::collections::BTreeMap;

use hotwit::Project;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const FIREFIGHT: &str = "methods/firefight/plan.lua";

fn value_of(node: &Value) -> Value {
    match (&node["entries"], &node["items"]) {
        (Value::Object(entries), _) => entries.iter().map(|(key, it)| (key.clone(), value_of(it))).collect(),
        (_, Value::Array(items)) => items.iter().map(value_of).collect(),
        _ => node["value"].clone(),
    }
}

fn at<'a>(tree: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(tree, |tree, key| &tree[key])
}

/// Every PATH below the Methods' own, with its value.
fn places(value: &Value, path: &str, found: &mut Vec<(String, Value)>) {
    for (key, item) in value.as_object().into_iter().flatten() {
        let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        found.extend((!path.is_empty()).then(|| (inner.clone(), item.clone())));
        places(item, &inner, found);
    }
}

impl Editor {
    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let all = walkdir::WalkDir::new(self.folder.path())
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        let named =
            all.map(|it| (it.path().to_string_lossy().replace('\\', "/"), std::fs::read(it.path()).unwrap()));
        named.filter(|(name, _)| !name.contains(".hotwit")).collect()
    }

    fn shown(&mut self) -> Value {
        value_of(&self.methods("form", json!({}))["tree"])
    }

    /// Saves, and checks that the files then give an agent with no preset just the values that it had.
    fn save_what_is_live(&mut self) {
        self.ask("edit", json!({ "edit": { "presets": { "agent": 1, "presets": [] } } }));
        let own = self.ask("settings", json!({ "settings": 1 }))["values"].take();
        let live = self.shown();
        self.save();
        let settings =
            Project::open(self.folder.path()).unwrap().settings(&self.mind, &[], &<_>::default()).unwrap();
        for (path, setting) in settings.iter().filter(|(path, _)| own[path.as_str()]["layer"] != "entity") {
            let live = hotwit::Value::from(at(&live, path).clone());
            assert!(live.is_nil() || live == setting.value, "{path} was {live}, and is {}", setting.value);
        }
        assert_eq!(self.shown(), live);
    }
}

#[test]
fn whatever_is_done_the_files_give_what_was_live_and_undoing_it_all_restores_them() {
    for (mind, seed) in ["fishing", "dungeon", "guard", "firefight"].into_iter().zip(1..) {
        let (mut editor, mut random) = (Editor::of_a_sample(mind), rand_pcg::Pcg64Mcg::seed_from_u64(seed));
        let presets = editor.ask("project", json!({}))["minds"][mind]["presets"].take();
        let (before, mut changes) = (editor.files(), 0);
        for _ in 0..60 {
            let mut all = Vec::new();
            places(&editor.shown(), "", &mut all);
            let (path, value) = all.choose(&mut random).unwrap().clone();
            let new = match value {
                Value::Number(number) => json!((number.as_f64().unwrap() * 1.25 + 0.25).floor()),
                Value::Array(mut items) if items.len() > 1 => {
                    items.rotate_left(1);
                    json!(items)
                }
                Value::Bool(flag) => json!(!flag),
                _ => Value::Null,
            };
            match random.random_range(0..12) {
                0 => drop(editor.methods("undo", json!({}))),
                1 => drop(editor.methods("redo", json!({}))),
                2 => editor.save_what_is_live(),
                3 => editor.restart(
                    json!({ "presets": Vec::from_iter(presets.as_array().unwrap().choose(&mut random)) }),
                ),
                _ => {
                    changes += usize::from(
                        editor.try_methods("change", json!({ "values": { path: new } }))["errors"].is_null(),
                    )
                }
            }
        }
        editor.save_what_is_live();
        assert!(changes > 20 && editor.files() != before, "{mind}");
        while editor.methods("undo", json!({}))["can_undo"] == true {}
        editor.save();
        for (file, bytes) in editor.files() {
            assert_eq!(String::from_utf8_lossy(&bytes), String::from_utf8_lossy(&before[&file]), "{file}");
        }
    }
}

#[test]
fn a_presets_values_never_reach_the_files() {
    let mut editor = Editor::of_a_sample("fishing");
    editor.restart(json!({ "presets": ["novice"] }));
    let (before, shown) = (editor.files(), editor.shown());
    editor.change(json!({ "plan.noise": 0.9 }));
    assert_eq!(editor.change(json!({ "plan.noise": shown["plan"]["noise"] }))["unsaved"], json!({}));

    let mut plans = shown["plan"]["plans"].clone();
    plans["gamble"]["hope"] = json!(0.125);
    let unsaved = editor.change(json!({ "plan.plans": plans }))["unsaved"].take();
    assert_eq!(Vec::from_iter(unsaved.as_object().unwrap().keys()), ["plan.plans.gamble.hope"]);
    editor.methods("undo", json!({}));
    assert!(editor.save() == json!([]) && editor.files() == before);
}

#[test]
fn changes_move_into_a_preset_that_has_only_the_parent_that_was_asked_for() {
    let mut editor = Editor::of_a_sample("firefight");
    let preset = |overwrite| json!({ "preset": { "name": "shy", "parent": null, "overwrite": overwrite } });
    editor.change(json!({ "plan.nodes.cower.wait_s": 9 }));
    let form = editor.methods("save_preset", preset(false));
    assert_eq!((&form["unsaved"], &form["presets"]), (&json!({}), &json!(["marine", "shy"])));

    editor.change(json!({ "plan.nodes.cower.wait_s": 7 }));
    assert!(editor.try_methods("save_preset", preset(false))["errors"].is_array());
    editor.methods("save_preset", preset(true));
    let saved: Value = serde_json::from_str(&editor.read("presets/firefight/shy.json")).unwrap();
    assert_eq!(saved, json!({ "values": { "plan.nodes.cower.wait_s": 7 }, "version": 1 }));
}

#[test]
fn what_only_follows_from_a_node_is_never_saved() {
    let mut editor = Editor::of_a_sample("firefight");
    let query = "plan.queries.firing_position.every_s";
    editor.change(json!({ "plan.nodes.look_around": { "wait_s": 2 }, query: 3 }));
    assert_eq!(editor.save(), json!([FIREFIGHT]));
    assert!(editor.read(FIREFIGHT).contains("look_around = { wait_s = 2 }"));
    editor.change(json!({ "plan.nodes.look_around": { "operate": "look_around" } }));
    assert_eq!(editor.save(), json!([FIREFIGHT]));
    assert_eq!(at(&editor.shown(), query), 3);
}

#[test]
fn a_units_value_is_given_back_to_the_spreadsheet() {
    let mut editor = Editor::of_a_sample("guard");
    let (before, shown) = (editor.files(), editor.shown());
    let tunables =
        shown["evaluate"]["tunable"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    let path = tunables.into_iter().find(|path| path.contains(".units.")).unwrap();
    for gone in [path, path.rsplit_once('.').unwrap().0] {
        assert!(editor.change(json!({ path: 1 }))["unsaved"][path].is_object());
        editor.save();
        editor.change(json!({ gone: null }));
        editor.save();
        assert!(editor.shown() == shown && editor.files() == before, "{gone}");
    }
}

#[test]
fn renaming_mends_presets_tunables_and_scenarios_and_can_be_undone() {
    let mut editor = Editor::of_a_sample("fishing");
    let before = editor.files();
    let rename = |map, from, to| json!({ "rename": { "map": map, "from": from, "to": to } });
    let saved = editor.methods("rename", rename("plan.plans", "gamble", "whopper"))["saved"].take();
    for kind in ["methods/fishing/evaluate.lua", "presets/", "scenarios/"] {
        assert!(saved.as_array().unwrap().iter().any(|it| it.as_str().unwrap().starts_with(kind)), "{saved}");
    }
    assert!(!editor.read("methods/fishing/evaluate.lua").contains("plans.gamble"));
    assert!(hotwit(editor.folder.path(), &["test", "fishing"]).status.success());
    editor.methods("undo", json!({}));
    assert_eq!(
        editor.read("methods/fishing/plan.lua").as_bytes(),
        before.iter().find(|it| it.0.ends_with("fishing/plan.lua")).unwrap().1
    );

    let mut editor = Editor::of_a_sample("firefight");
    let nodes = editor.shown()["plan"]["nodes"].take();
    for name in nodes.as_object().unwrap().keys().step_by(4).map(String::as_str).chain(["root", "panic"]) {
        editor.try_methods(
            "rename",
            json!({ "rename": { "map": "plan.nodes", "from": name, "to": format!("{name}_anew") } }),
        );
        assert!(editor.shown()["plan"]["nodes"][name].is_null(), "{name}");
    }
    let (status, checked) = hotwit_json(editor.folder.path(), &["check"]);
    assert_eq!((status, &checked["warnings"]), (0, &json!([])));
    assert!(hotwit(editor.folder.path(), &["test", "firefight"]).status.success());
}
