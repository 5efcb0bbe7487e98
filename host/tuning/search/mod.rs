//! Finds the weights that the scores favour, by playing the game unattended.

mod breed;
mod choice;
mod pins;
mod pool;
mod rounds;
mod space;
mod study;

pub use breed::Breeder;
pub use choice::Shown;
pub use pins::Verdicts;
pub use pool::{Played, Pool, Set};
pub use rounds::{GREETING_RUNS, SEEDS, Search};
pub use space::{Space, Tunable, Weights};
pub use study::{Reckoning, Study};
