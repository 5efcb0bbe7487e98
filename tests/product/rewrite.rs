//! Values saved into Method files: the text changes as a careful person would change it, or not at all.

use std::fs;

use hotwit::{Project, Value, Values};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{PLAN, cat_folder, cat_project, copy_folder};

fn values(json: serde_json::Value) -> Values {
    serde_json::from_value(json).unwrap()
}

fn save(folder: &TempDir, mind: &str, json: serde_json::Value) -> hotwit::Result<Vec<String>> {
    Project::open(folder.path()).unwrap().save_values(mind, &values(json))
}

fn read(folder: &TempDir, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

/// What one of the cat's Method files becomes.
fn rewritten(method: &str, text: &str, json: serde_json::Value) -> String {
    let (folder, file) = (cat_folder(), format!("methods/cat/{method}.lua"));
    fs::write(folder.path().join(&file), text).unwrap();
    assert_eq!(save(&folder, "cat", json).unwrap(), [file.as_str()]);
    read(&folder, &file)
}

fn samples() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let methods = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("methods");
    copy_folder(&methods, &folder.path().join("methods"));
    folder
}

#[test]
fn only_the_literal_changes_in_a_file_with_a_mark_crlf_and_chinese() {
    let text = "\u{feff}-- 猫的记忆\r\nreturn {\r\n\tcount   = 2; -- 两个\r\n\tnear_m = 1e1\r\n}";
    assert_eq!(
        rewritten(
            "retrieve",
            text,
            json!({"retrieve.count": 3, "retrieve.near_m": 10, "retrieve.recency": 0.5})
        ),
        "\u{feff}-- 猫的记忆\r\nreturn {\r\n\tcount   = 3; -- 两个\r\n\trecency = 0.5,\r\n\tnear_m = 1e1\r\n}"
    );
}

#[test]
fn a_missing_key_is_added_in_the_manner_of_its_table() {
    for (text, expected) in [
        ("return { count = 2 }", "return { count = 2, near_m = 3 }"),
        ("return {}\n", "return {\n  near_m = 3,\n}\n"),
        ("return {\n  -- none yet\n}", "return {\n  -- none yet\n  near_m = 3,\n}"),
        ("return {\n    count = 2 -- few\n}", "return {\n    count = 2, -- few\n    near_m = 3\n}"),
        ("local m = {}\nm.near_m = 5\nreturn m", "local m = {}\nm.near_m = 3\nreturn m"),
    ] {
        assert_eq!(rewritten("retrieve", text, json!({"retrieve.near_m": 3})), expected);
    }
}

#[test]
fn a_plan_that_is_added_and_removed_leaves_the_file_as_it_was() {
    let (folder, file) = (samples(), "methods/fishing/plan.lua");
    let before = read(&folder, file);
    let near = json!({"input": "self.lead_kg", "from": 0, "to": -5, "curve": "logistic", "gate": true});
    let plan = json!({"weight": 0.5, "consider": {"end": near}, "expect": [{"act": "search"}]});
    save(&folder, "fishing", json!({"plan.plans.休息": plan})).unwrap();
    let added = r#"    },

    ["休息"] = {
      weight = 0.5,
      consider = { ["end"] = { input = "self.lead_kg", to = -5, curve = "logistic", gate = true } },
      expect = { { act = "search" } },
    },
  },
}
"#;
    assert!(read(&folder, file).ends_with(added), "{}", read(&folder, file));
    save(&folder, "fishing", json!({"plan.plans.休息": false})).unwrap();
    assert_eq!(read(&folder, file), before);
}

#[test]
fn a_line_that_would_be_too_long_is_broken_and_an_emptied_list_goes() {
    let (folder, near) = (cat_folder(), "plan.plans.hunt.consider.near");
    let curve = |name, points| json!({format!("{near}.curve"): name, format!("{near}.points"): points});
    save(&folder, "cat", curve("points", json!([[0, 0], [0.25, 0.75], [1, 1]]))).unwrap();
    let points = "        points = { { 0, 0 }, { 0.25, 0.75 }, { 1, 1 } },\n";
    let with_points = read(&folder, PLAN);
    assert!(with_points.contains(points), "{with_points}");
    save(&folder, "cat", curve("bell", json!([]))).unwrap();
    assert_eq!(read(&folder, PLAN), with_points.replace(points, "").replace("\"points\"", "\"bell\""));
}

#[test]
fn an_entry_goes_with_its_own_comments_but_not_with_its_neighbours() {
    let text = "return {
  -- Hunting.
  pounce = {}, -- unused
  chase = { operates = 'go', when = { a = { input = 'self.hp', above = 0 }, b = { input = 'self.hp', below = 9 } } },
  eat = { operates = 'bite', timeout_s = 3, lasts_s = 1 },

  -- Never worked.
  climb = {},

  rest = {}, nap = {}, lie_down = {},
}";
    let gone =
        ["pounce", "climb", "nap", "chase.when.b", "eat.timeout_s"].map(|it| (format!("acts.{it}"), false));
    let mut changes = json!(gone.into_iter().collect::<Value>());
    changes["acts.eat.operates"] = json!(["go", "bite"]);
    let expected = "return {
  -- Hunting.
  chase = { operates = 'go', when = { a = { input = 'self.hp', above = 0 } } },
  eat = { operates = { 'go', 'bite' }, lasts_s = 1 },

  rest = {}, lie_down = {},
}";
    assert_eq!(rewritten("acts", text, changes), expected);
}

#[test]
fn a_list_is_changed_item_by_item() {
    let text = r#"return {
  tunable = {
    "plan.noise",
    -- Appetite.
    { path = "plan.plans.hunt.weight", min = 0, max = 2 },
    "retrieve.recency", -- Memory.
  },
}"#;
    let hunt = json!({"path": "plan.plans.hunt.weight", "min": 0, "max": 2});
    let shorter = json!({"evaluate.tunable": [hunt, {"path": "retrieve.recency", "max": 3}]});
    let spelled_out = text.replace(r#""retrieve.recency""#, r#"{ path = "retrieve.recency", max = 3 }"#);
    assert_eq!(rewritten("evaluate", text, shorter), spelled_out.replace("    \"plan.noise\",\n", ""));
}

#[test]
fn a_shared_local_is_copied_unless_every_use_changes_alike() {
    let text = "local LONG_S, SHORT_S = 20, 1
return { chase = { timeout_s = LONG_S }, eat = { timeout_s = LONG_S }, rest = { lasts_s = SHORT_S }, lie_down = {} }";
    let alike = json!({"acts.chase.timeout_s": 9, "acts.eat.timeout_s": 9, "acts.rest.lasts_s": 2});
    assert_eq!(rewritten("acts", text, alike), text.replace("20, 1", "9, 2"));
    let one = json!({"acts.eat.timeout_s": 9, "acts.rest.lasts_s": 2});
    let expected =
        text.replace("20, 1", "20, 2").replace("eat = { timeout_s = LONG_S", "eat = { timeout_s = 9");
    assert_eq!(rewritten("acts", text, one), expected);

    let (folder, file) = (samples(), "methods/fishing/plan.lua");
    let before = read(&folder, file);
    save(&folder, "fishing", json!({"plan.plans.big_fish.suits.big.at_least": 6})).unwrap();
    let copy = r#"big = { input = "target.size_kg", at_least = 6 },"#;
    assert_eq!(read(&folder, file), before.replacen("big = big,", copy, 1));
}

#[test]
fn what_cannot_be_rewritten_is_refused_and_no_file_changes() {
    for (text, cause) in [
        ("local n = 1\nreturn { count = n + 1 }", "retrieve.lua:2: retrieve.count is computed by `n + 1`"),
        (
            "local m = { count = 2 }\nfor _ = 1, 2 do m.count = m.count + 1 end\nreturn m",
            "would not come out",
        ),
        ("return { count = 2, near_m = 5 }", "retrieve.near_m is -1; expected"),
    ] {
        let folder = cat_folder();
        fs::write(folder.path().join("methods/cat/retrieve.lua"), text).unwrap();
        let near_m = if text.contains("near_m") { -1 } else { 10 };
        let refusal =
            save(&folder, "cat", json!({"plan.noise": 0.5, "retrieve.count": 7, "retrieve.near_m": near_m}));
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(read(&folder, "methods/cat/retrieve.lua"), text);
        assert_eq!(Some(read(&folder, PLAN).as_str()), cat_project().file(PLAN));
    }
    let refusal = Project::stock().unwrap().save_values("fishing", &values(json!({"plan.noise": 0.5})));
    assert!(refusal.unwrap_err().to_string().contains("hotwit new"));
}

#[test]
fn a_save_applies_to_the_file_as_it_is_now() {
    let folder = cat_folder();
    let project = Project::open(folder.path()).unwrap();
    let outside = format!("-- Typed meanwhile.\n{}", read(&folder, PLAN).replace("0.2", "0.3"));
    fs::write(folder.path().join(PLAN), &outside).unwrap();
    project.save_values("cat", &values(json!({"plan.plans.hunt.weight": 1.5}))).unwrap();
    assert_eq!(read(&folder, PLAN), outside.replace("weight = 1,", "weight = 1.5,"));
}

#[test]
fn a_mind_that_extends_another_is_changed_in_its_own_files() {
    let folder = cat_folder();
    fs::create_dir(folder.path().join("methods/kitten")).unwrap();
    fs::write(folder.path().join("methods/kitten/plan.lua"), "return { extends = \"cat\" }").unwrap();
    save(
        &folder,
        "kitten",
        json!({"plan.plans.rest": false, "plan.plans.hunt.weight": 2, "retrieve.count": 1}),
    )
    .unwrap();
    assert_eq!(
        read(&folder, "methods/kitten/plan.lua"),
        "return { extends = \"cat\", plans = { hunt = { weight = 2 }, rest = false } }"
    );
    assert_eq!(
        read(&folder, "methods/kitten/retrieve.lua"),
        "return {\n  extends = \"cat\",\n  count = 1,\n}\n"
    );
    assert_eq!(Some(read(&folder, PLAN).as_str()), cat_project().file(PLAN));
}

#[test]
fn every_number_of_the_sample_minds_can_be_saved_at_once() {
    for mind in ["fishing", "dungeon"] {
        let folder = samples();
        let project = Project::open(folder.path()).unwrap();
        let settings = project.settings(mind, &[], &Values::new()).unwrap().into_iter();
        let fractions = settings.filter(|(_, setting)| !setting.whole);
        let nudged: Values =
            fractions.filter_map(|(path, it)| Some((path, (it.value.as_number()? * 0.875).into()))).collect();
        project.save_values(mind, &nudged).unwrap();
        let saved = project.reopen().unwrap();
        let settings = saved.settings(mind, &[], &Values::new()).unwrap();
        assert!(nudged.len() > 40 && nudged.iter().all(|(path, value)| settings[path].value == *value));
        let comments = |it: &Project| -> usize {
            it.files().map(|file| it.file(file).unwrap().matches("--").count()).sum()
        };
        assert_eq!(comments(&saved), comments(&project));
    }
}

#[test]
fn a_dial_is_checked_against_the_values_that_it_moves() {
    let dial =
        |path, high| json!({"evaluate.dials.mood": {"moves": [{"path": path, "low": 0, "high": high}]}});
    let refusal = |json| cat_project().settings("cat", &[], &values(json)).unwrap_err().to_string();
    assert!(refusal(dial("plan.nose", 1)).contains("did you mean `plan.noise`"));
    assert!(refusal(dial("plan.noise", 2)).contains("to 2, but it allows 0 to 1"));
}

#[test]
fn an_item_that_moves_takes_its_comments_with_it() {
    let text = "return {\n  tunable = {\n    -- Eager.\n    'plan.plans.hunt.weight',\n    -- Fickle.\n    { path = 'plan.noise', max = 0.5 } -- Not much.\n  },\n}\n";
    let swapped =
        json!({"evaluate.tunable": [{"path": "plan.noise", "max": 0.25}, "plan.plans.hunt.weight"]});
    let expected = "return {\n  tunable = {\n    -- Fickle.\n    { path = 'plan.noise', max = 0.25 }, -- Not much.\n    -- Eager.\n    'plan.plans.hunt.weight',\n  },\n}\n";
    assert_eq!(rewritten("evaluate", text, swapped), expected);
}
