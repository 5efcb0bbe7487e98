//! Recording a stretch of play, storing it as a run, and replaying it.

mod course;
mod recorder;
mod replay;
mod run;

pub use course::Course;
pub(crate) use course::Pursuit;
pub use recorder::{Frames, Recording};
pub(crate) use recorder::{Input, Recorder};
pub use replay::{Difference, Replay};
pub use run::{Metrics, Run};
