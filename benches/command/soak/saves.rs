//! What the soak's designer saves.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use hotwit::Project;
use serde::Serialize;

/// What the host should make of a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Runs,
    Refused,
    FailsInPlay,
    HangsInPlay,
}

pub struct Save {
    pub file: &'static str,
    pub text: String,
    pub fate: Fate,
}

const RULES: &str = "methods/guard/rules.csv";
const TURN_ENDS: &str = "  pace.set(agent, methods)\n  return true";

/// A file, what is replaced in it throughout, and by what. `#` stands for the save's number, so no two are alike.
/// Each starts from the stock files, so whatever one takes away the next puts back.
const CHANGES: [(Fate, &str, &str, &str); 17] = [
    (Fate::Runs, "methods/fishing/plan.lua", "switch_margin = 0.2", "switch_margin = 0.1#"),
    (Fate::Refused, "methods/dungeon/plan.lua", "chase_full_m", "chase_ful_m#"),
    (Fate::Runs, RULES, ",3000,", ",3#,"),
    // After the turn has started and ended things, all of which must be taken back.
    (
        Fate::FailsInPlay,
        "scripts/loop.lua",
        TURN_ENDS,
        "  assert(agent.id % 3 == 0, 'slip #')\n  return true",
    ),
    // The renamings take away a node and a rule that agents are in the middle of.
    (Fate::Runs, "methods/firefight/plan.lua", "point_blank", "point_blank_#"),
    (Fate::Refused, "scripts/planner.lua", "return planner", "return planner end -- #"),
    (Fate::Runs, "methods/dungeon/operates.lua", "timeout_s = 5 ", "timeout_s = 0.1# "),
    (Fate::Runs, RULES, "\n8002,", "\n9#8002,"),
    (Fate::Refused, RULES, "{14}", "{14,#"),
    (Fate::Runs, "scripts/retriever.lua", "return retriever", "retriever.save = #\nreturn retriever"),
    (
        Fate::HangsInPlay,
        "scripts/loop.lua",
        TURN_ENDS,
        "  while methods.plan.kind == 'aggro' do end -- #\n  return true",
    ),
    // A new name is a new shape, which has to be compiled.
    (Fate::Runs, "methods/dungeon/observe.lua", "all_round = ", "all_round_# = "),
    (Fate::Refused, "methods/firefight/plan.lua", "\"kit_out\"", "\"no_such_node_#\""),
    (Fate::Runs, "methods/dungeon/plan.lua", "attack_range_m = 1.5", "attack_range_m = 1.#"),
    (
        Fate::FailsInPlay,
        "scripts/hooks.lua",
        "return hooks",
        "function hooks.operate() error('slip #') end\nreturn hooks",
    ),
    (Fate::Refused, "methods/guard/plan.lua", "return {", "while # do end\nreturn {"),
    (Fate::Runs, "scripts/planners/utility.lua", "return utility", "utility.save = #\nreturn utility"),
];

/// The stock scripts that are changed.
pub fn scripts() -> BTreeSet<&'static str> {
    CHANGES.iter().map(|change| change.1).filter(|file| file.starts_with("scripts/")).collect()
}

pub fn nth(stock: &Project, nth: usize) -> Result<Save> {
    let (fate, file, old, new) = CHANGES[nth % CHANGES.len()];
    let text = stock.file(file).with_context(|| format!("there is no {file}"))?;
    ensure!(text.contains(old), "{file} has no {old:?} for the soak to change");
    Ok(Save { file, text: text.replace(old, &new.replace('#', &nth.to_string())), fate })
}
