//! Whole-product tests. They are one program, so that they are linked once.

mod aggro;
mod bad_input;
mod commands;
mod dungeon;
mod editor;
mod edits;
mod fishing;
mod fixture;
mod formats;
mod fuzzed;
mod graph;
mod hooks;
mod invariants;
mod layers;
mod limits;
mod manual;
mod mods;
mod reload;
mod rewrite;
mod rollback;
mod rules;
mod runaways;
mod sandbox;
mod saves;
mod scaffold;
mod scenarios;
mod senses;
mod snapshots;
mod soak;
mod the_loop;
mod traps;
mod tuning;
mod what_if;
#[cfg(unix)]
mod writes;
