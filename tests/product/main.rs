//! Whole-product tests. They are one program, so that they are linked once.

mod additions;
mod aggro;
mod alike;
mod bad_input;
mod commands;
mod compiled;
mod dungeon;
mod editor;
mod edits;
mod fishing;
mod fixture;
mod formats;
mod fuzzed;
mod graph;
mod holds;
mod hooks;
mod ids;
mod impact;
mod imports;
mod invariants;
mod layers;
mod limits;
#[cfg(target_os = "linux")]
mod locales;
mod long_life;
mod manual;
mod mend;
mod mods;
mod own_texts;
mod pace;
mod peers;
mod problems;
mod profile;
mod raids;
mod recordings;
mod reload;
mod requests;
mod rewrite;
mod rollback;
mod rules;
mod runaways;
mod sameness;
mod sandbox;
mod saved_games;
mod saves;
mod scaffold;
mod scenarios;
mod senses;
mod shipping;
mod snapshots;
mod soak;
mod systems;
mod the_loop;
mod threads;
mod traps;
mod tuning;
mod upgrades;
mod village;
mod what_if;
#[cfg(unix)]
mod writes;

/// As the command has. The tests spend a seventh of their time in the system's.
#[cfg(not(all(windows, target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
