//! Recording a stretch of play, and storing it as a run.

mod course;
mod recorder;
mod recorders;
mod reel;
mod run;
mod shelf;

pub use course::Course;
pub(crate) use course::Pursuit;
pub use recorder::{Frames, Recording};
pub(crate) use recorder::{Input, Recorder, digest, fold};
pub(crate) use recorders::Recorders;
pub use run::{Metrics, Run};
pub use shelf::StoredRun;
