//! Turns a designer's scores into weights.
//!
//! Scores are scarcer than unattended runs. So a [`Tuner`] learns from a [`Goal`]'s scores what the
//! designer likes about a run's metrics, and searches the weights against that by playing a [`Playable`] game. Its
//! policy is in `scripts/evaluator.lua`.
//!
//! ```no_run
//! use hotwit::tuning::{Goal, Playable, Tuner};
//! use hotwit::{Project, record::Run};
//!
//! fn score(project: &Project, game: &dyn Playable, run_id: &str, stars: f64) -> hotwit::Result<()> {
//!     let mut goal = Goal::open(project, "guard", "wary")?;
//!     goal.rate(run_id, &Run::load(project, run_id)?, stars)?;
//!     let best = Tuner::new(&goal).playing(game).recommend()?;
//!     goal.save_preset("wary", &best.values, true).map(drop)
//! }
//! ```

mod backlog;
mod compare;
mod explain;
mod goal;
mod mend;
mod model;
mod play;
mod policy;
mod search;
mod tuner;

pub use compare::Contrast;
pub use explain::{Effect, Explanation, Liking, Point, Shift};
pub use goal::{Aim, Goal, Hold, Judgement, Part, Remark, Seen, Way};
pub use mend::{Mend, Mending, Move};
pub use play::{Command, Playable, Player, Progress};
pub use tuner::{Change, Recommendation, Trial, Tuner};
