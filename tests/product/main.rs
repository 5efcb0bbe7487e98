//! Whole-product tests. They are one program, so that they are linked once.

mod aggro;
mod bad_input;
mod commands;
mod dungeon;
mod editor;
mod edits;
mod fishing;
mod fixture;
mod graph;
mod hooks;
mod invariants;
mod layers;
mod manual;
mod reload;
mod rewrite;
mod rules;
mod runaways;
mod saves;
mod scaffold;
mod scenarios;
mod senses;
mod snapshots;
mod the_loop;
mod tuning;
