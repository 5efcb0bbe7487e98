//! Who is recording a host: its game, a tool, or both. Neither can start or stop the other's recording.

use std::sync::{Arc, Mutex};

use super::Recorder;
use crate::base::lock;

#[derive(Default)]
pub(crate) struct Recorders {
    pub own: Option<Recorder>,
    /// A tool's, which it reads from other threads.
    pub tape: Option<Arc<Mutex<Recorder>>>,
}

impl Recorders {
    pub fn any(&self) -> bool {
        self.own.is_some() || self.tape.is_some()
    }

    pub fn each(&mut self, mut note: impl FnMut(&mut Recorder)) {
        if let Some(own) = &mut self.own {
            note(own);
        }
        if let Some(tape) = &self.tape {
            note(&mut lock(tape));
        }
    }
}
