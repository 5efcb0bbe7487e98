//! The graph planner. This file is the field that its tests share: a mind called `g`, and a game that it can act in.

mod bonsai;
mod classic;
mod deciding;
mod directing;
mod errors;
mod found;
mod game;
mod inserting;
mod joint;
mod patched;
mod properties;
mod random;
mod reuse;
mod running;
mod story;

use hotwit::{Entity, Project};

const GRAPH: &str = "methods/g/plan.lua";
const AGENT: u64 = 1;

const GAME: &str = r#"
local body = { hp = "number", a = "number", b = "number", c = "number", seat = "text", tags = "list", supports = "list" }
return {
  kinds = { soldier = { properties = body }, foe = { properties = body } },
  globals = { x = "number", y = "number", z = "number" },
  events = { alarm = "A bell.", died = "`source` has died." },
  operates = { work = { args = { job = "value" } }, move_to = { args = { pos = "position" } }, bark = "", purr = "" },
  signals = { note = { args = { text = "value" } } },
}"#;

const OBSERVE: &str = r#"return {
  game = "g", body = "soldier", life = "hp", forgets_missing = false,
  senses = { sight = { range_m = 20 } },
  kinds = { soldier = {}, foe = {} },
  events = { alarm = { hearing_m = 100 }, died = { hearing_m = 100 } },
}"#;

/// A project of one mind, which thinks on every frame. `plan` is the fields of its PlanMethod, and starts on line 2.
/// `files` are laid over the rest.
fn try_project(plan: &str, files: &[(&str, &str)]) -> hotwit::Result<Project> {
    static BARE: std::sync::LazyLock<Project> = std::sync::LazyLock::new(crate::fixture::cat_project);
    let plan = format!("return {{ kind = 'graph', think_interval_s = 0,\n{plan}\n}}");
    let own = [("games/g.lua", GAME), ("methods/g/observe.lua", OBSERVE), (GRAPH, &plan)];
    let rest = ["retrieve", "acts", "operates", "review", "evaluate"].map(|it| format!("methods/g/{it}.lua"));
    let rest = rest.iter().map(|file| (file.as_str(), "return {}"));
    BARE.with_files(rest.chain(own).chain(files.iter().copied()))
}

fn project(plan: &str) -> Project {
    try_project(plan, &[]).unwrap()
}

fn soldier(id: u64) -> Entity {
    Entity::new(id).kind("soldier").mind("g").prop("hp", 10).prop("a", 0).prop("b", 0).prop("c", 0)
}
