//! Whole-product tests. They are one program, so that they are linked once.

mod bad_input;
mod commands;
mod edits;
mod fixture;
mod hooks;
mod invariants;
mod layers;
mod reload;
mod runaways;
mod saves;
mod snapshots;
mod the_loop;
