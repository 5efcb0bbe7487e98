//! Recording a stretch of play, storing it as a run, and replaying it.

mod course;
mod playback;
mod reasons;
mod recorder;
mod reel;
mod replay;
mod run;
mod shelf;
mod what_if;

pub use course::Course;
pub(crate) use course::Pursuit;
pub(crate) use playback::Playback;
pub use reasons::Reasons;
pub use recorder::{Frames, Recording};
pub(crate) use recorder::{Input, Recorder, digest};
pub use replay::{Difference, Replay};
pub use run::{Metrics, Run};
pub use shelf::StoredRun;
pub use what_if::Fork;
