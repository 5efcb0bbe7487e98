//! `hotwit types` and `hotwit reference`: what is written from the declared fields.

use std::fs;
use std::path::Path;

use hotwit::Project;
use serde_json::json;

use crate::fixture::*;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const COMMITTED: &str = "scripts/types/generated.lua";
const GENERATED: &str = ".hotwit/types/generated.lua";

fn read(root: impl AsRef<Path>, file: &str) -> String {
    fs::read_to_string(root.as_ref().join(file)).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_committed_types_are_current() {
    let folder = tempfile::tempdir().unwrap();
    Project::create(folder.path()).unwrap();
    let is_current = read(CHECKOUT, COMMITTED) == read(&folder, GENERATED);
    assert!(is_current, "{COMMITTED} is stale; run `target/debug/hotwit types`");
}

#[test]
fn the_committed_reference_is_current() {
    let printed = hotwit(Path::new(CHECKOUT), &["reference"]).stdout;
    let is_current = read(CHECKOUT, "docs/reference.md").as_bytes() == printed;
    assert!(
        is_current,
        "docs/reference.md is stale; run `target/debug/hotwit reference > docs/reference.md`"
    );
}

#[test]
fn types_follow_a_project_s_games_and_leave_its_own_declarations_alone() {
    let folder = cat_folder();
    let root = folder.path();
    assert_eq!(hotwit_json(root, &["types"]).0, 0);
    assert!(root.join(".luarc.json").exists());
    assert!(read(root, GENERATED).contains("\n---| \"target.size_kg\""));

    fs::create_dir_all(root.join("scripts/types")).unwrap();
    fs::write(root.join("scripts/types/host.lua"), "-- mine").unwrap();
    let game = r#"return { globals = { ["sea.tide_m"] = { type = "number", help = "潮位\nin metres" } } }"#;
    fs::write(root.join("games/shore.lua"), game).unwrap();
    assert_eq!(hotwit_json(root, &["types"]), (0, json!({"files": [GENERATED]})));
    assert!(read(root, GENERATED).contains("\n---| \"sea.tide_m\" # 潮位 in metres\n"));
    assert_eq!(read(root, "scripts/types/host.lua"), "-- mine");
}

#[test]
fn a_field_is_declared_once_for_designers_scripts_and_the_reference() {
    const PATROL: &str = r#"
        local field, shared = require("fields.declare"), require("fields.shared")
        local route = field.record("Plan", {
          pause_s = field.number({ default = 2, min = 0, max = 9, unit = "s", help = "Stops | waits." }),
          when = shared.conditions("Open."),
        })
        return { fields = { routes = field.map({ of = route }) }, choose = print, wanted_act = print, act_ended = print }"#;
    let folder = cat_folder();
    let root = folder.path();
    fs::create_dir_all(root.join("scripts/planners")).unwrap();
    fs::write(root.join("scripts/planners/walk.lua"), PATROL).unwrap();
    hotwit(root, &["types"]);

    // The utility kind has a `Plan` too.
    let types = read(root, GENERATED);
    for line in [
        "---@class WalkPlanMethod: PlanMethod",
        "---@field routes? table<string, Plan2|false>",
        "---@field pause_s? number # Stops | waits. Range: 0 to 9 s. Default: 2.",
        "---@field routes { [string]: live.Plan2, [integer]: live.Plan2 }",
        "---@field pause_s number # Stops | waits.",
        "---@field when live.Conditions|false # Open.",
    ] {
        assert!(types.lines().any(|held| held == line), "no line is {line}");
    }
    let (_, answer) = hotwit_json(root, &["reference"]);
    let row = r"| `pause_s` | number | `2` | 0 to 9 | s | Stops \| waits. |";
    assert!(answer["markdown"].as_str().unwrap().contains(row));
}
