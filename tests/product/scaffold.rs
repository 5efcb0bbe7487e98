//! `hotwit new` and `hotwit new-mind`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hotwit::Project;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::commands::pipe;
use crate::fixture::*;

pub fn new_project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(hotwit_json(folder.path(), &["new", "."]).0, 0);
    folder
}

/// Every folder and file, with what is in it.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

/// The messages of a command that must fail and change nothing.
pub fn refusal(folder: &Path, args: &[&str]) -> String {
    let before = contents(folder);
    let (status, answer) = hotwit_json(folder, args);
    assert_eq!(status, 1, "{args:?} gave {answer}");
    assert!(before == contents(folder), "{args:?} left something behind");
    answer["errors"].as_array().unwrap().iter().map(|error| error["message"].as_str().unwrap()).collect()
}

/// The reply to one frame with an agent of this mind in it, and some food.
fn first_reply(folder: &Path, mind: &str) -> Value {
    let food = json!({"id": 2, "kind": "food", "pos": [6, 0, 0]});
    let frame =
        json!({"dt": 0.1, "set": [{"id": 1, "kind": mind, "mind": mind, "props": {"monster": 1}}, food]});
    let reply = pipe(folder, &["--trace"], &[&frame.to_string()]).0.remove(0);
    assert_eq!(reply["errors"], Value::Null);
    reply
}

fn starts_an_act(reply: &Value) -> bool {
    reply["trace"]
        .as_array()
        .unwrap()
        .iter()
        .any(|record| record["stage"] == "act" && record["event"] == "start")
}

#[test]
fn a_new_project_is_the_built_in_one_and_is_ready_for_an_editor() {
    let folder = tempfile::tempdir().unwrap();
    let (status, answer) = hotwit_json(folder.path(), &["new", "studio/我的 游戏"]);
    let root = folder.path().join("studio/我的 游戏");
    assert_eq!(status, 0);
    assert_eq!(answer["files"].as_array().unwrap().len(), contents(&root).values().flatten().count());

    let (project, stock) = (Project::open(&root).unwrap(), Project::stock().unwrap());
    assert!(project.minds().eq(stock.minds()));
    assert!(!root.join("scripts").exists());
    assert!(fs::read_to_string(root.join(".gitignore")).unwrap().contains(".hotwit"));
    let settings: Value = serde_json::from_slice(&fs::read(root.join(".luarc.json")).unwrap()).unwrap();
    assert_eq!(settings["runtime.path"], json!(["scripts/?.lua"]));
    assert_eq!(hotwit_json(&root, &["types"]), (0, json!({"files": []})));
}

#[test]
fn new_writes_nothing_where_something_is_in_its_way() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".gitignore"), "mine").unwrap();
    assert!(refusal(folder.path(), &["new", "."]).contains(".gitignore exists already"));
    assert!(refusal(folder.path(), &["new", ".gitignore"]).contains(".gitignore is not a folder"));

    // This one is met only after other files have been written.
    fs::rename(folder.path().join(".gitignore"), folder.path().join("methods")).unwrap();
    assert!(refusal(folder.path(), &["new", "."]).contains("methods is not a folder"));
}

#[test]
fn a_new_mind_of_every_stock_kind_acts_at_once() {
    let folder = new_project();
    let root = folder.path();
    for script in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/planners")).unwrap() {
        let kind = script.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let name = format!("守卫_{kind}");
        let (status, answer) = hotwit_json(root, &["new-mind", &name, "--kind", &kind]);
        assert_eq!((status, &answer["game"]), (0, &json!(name)), "{answer}");
        for file in fs::read_dir(root.join("methods").join(&name)).unwrap() {
            let path = file.unwrap().path();
            assert!(path.ends_with("rules.csv") || fs::read_to_string(path).unwrap().contains("\n---@type "));
        }
        assert_eq!(hotwit_json(root, &["check"]), (0, json!({"errors": [], "warnings": []})));
        assert!(starts_an_act(&first_reply(root, &name)));
        assert_eq!(hotwit_json(root, &["types"]).1["files"], json!([]));
    }
}

#[test]
fn the_examples_in_a_new_mind_s_comments_work_together() {
    let folder = new_project();
    let (_, answer) = hotwit_json(folder.path(), &["new-mind", "crab"]);
    let files = answer["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
    for path in files.filter(|file| file.contains("crab")).map(|file| folder.path().join(file)) {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().filter(|line| !line.ends_with(':'));
        fs::write(path, lines.map(|line| line.replacen("  -- ", "  ", 1) + "\n").collect::<String>())
            .unwrap();
    }
    let start = &first_reply(folder.path(), "crab")["start"][0];
    assert_eq!((&start["name"], &start["args"]), (&json!("move_to"), &json!({"pos": [6, 0, 0]})));
}

#[test]
fn a_new_mind_plays_a_game_that_is_there_already() {
    let folder = cat_folder();
    let game = fs::read(folder.path().join("games/yard.lua")).unwrap();
    for args in [&["new-mind", "dog", "--game", "yard"][..], &["new-mind", "yard"]] {
        let (status, answer) = hotwit_json(folder.path(), args);
        assert_eq!((status, &answer["game"]), (0, &json!("yard")));
        assert_eq!(answer["files"].as_array().unwrap().len(), 7);
    }
    assert_eq!(fs::read(folder.path().join("games/yard.lua")).unwrap(), game);
}

#[test]
fn a_project_s_first_game_does_not_hide_the_built_in_ones_from_its_minds() {
    let folder = new_project();
    fs::remove_dir_all(folder.path().join("games")).unwrap();
    assert_eq!(hotwit_json(folder.path(), &["new-mind", "crab"]).0, 0);
    assert_eq!(hotwit_json(folder.path(), &["check"]).0, 0);
}

#[test]
fn a_planner_kind_in_one_file_brings_its_own_starter() {
    const SENTRY: &str = r#"
        return {
          fields = { duty = require("fields.declare").name({ from = "acts" }) },
          starter = {
            plan = 'duty = "call",',
            acts = 'call = { operates = "shout" },',
            operates = "shout = {},",
            game = 'operates = { shout = "Calls out." },',
          },
          choose = function(agent) return not agent.plan.name and { name = "watch", reason = "always" } or nil end,
          wanted_act = function(_, method) return method.duty, "duty" end,
          act_ended = function() end,
        }"#;
    let folder = new_project();
    fs::create_dir_all(folder.path().join("scripts/planners")).unwrap();
    fs::write(folder.path().join("scripts/planners/sentry.lua"), SENTRY).unwrap();
    assert_eq!(hotwit_json(folder.path(), &["new-mind", "tower", "--kind", "sentry"]).0, 0);
    assert_eq!(first_reply(folder.path(), "tower")["start"][0]["name"], "shout");

    hotwit(folder.path(), &["new-mind", "crab"]);
    let refused = refusal(folder.path(), &["new-mind", "gate", "--kind", "sentry", "--game", "crab"]);
    assert!(refused.contains("`shout`") && refused.contains("does not offer"), "{refused}");
}

#[test]
fn a_mind_that_is_refused_leaves_nothing_behind() {
    let folder = cat_folder();
    let refused = |args: &[&str]| refusal(folder.path(), &[&["new-mind"], args].concat());
    for name in ["", "a.b", "a/b", "two words", &"x".repeat(101)] {
        assert!(refused(&[name]).contains("cannot name a mind"));
    }
    assert!(refused(&["cat"]).contains("methods/cat/ exists already"));
    assert!(refused(&["Cat"]).contains("methods/cat/ exists already"));
    assert!(refused(&["dog", "--kind", "utilty"]).contains("did you mean `utility`?"));
    assert!(refused(&["dog", "--game", "yrad"]).contains("did you mean `yard`?"));
    fs::write(folder.path().join("methods/dog"), "notes").unwrap();
    assert!(refused(&["dog"]).contains("is not a folder"));

    let empty = tempfile::tempdir().unwrap();
    assert!(refusal(empty.path(), &["new-mind", "dog"]).contains("`hotwit new DIR`"));
}
