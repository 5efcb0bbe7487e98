//! A goal has one search at a time, in whatever process. One in the background gives way to the last to ask.

use std::fs::File;
use std::path::PathBuf;
use std::time::SystemTime;

use super::cache::path;
use crate::tuning::Goal;
use crate::{Error, Result, files};

pub struct Turn {
    /// It holds the name of the last to ask.
    asking: PathBuf,
    name: String,
    lock: File,
}

impl Turn {
    pub fn ask_for(goal: &Goal) -> Result<Self> {
        let (asking, lock) = (path(goal, "asking")?, path(goal, "lock")?);
        let name =
            format!("{} {:?} {:?}", std::process::id(), std::thread::current().id(), SystemTime::now());
        files::write(&asking, name.as_bytes())?;
        Ok(Self { asking, name, lock: files::open_shared(&lock)? })
    }

    /// The turn lasts until it is dropped, or the process ends.
    pub fn wait(self) -> Result<Self> {
        self.lock.lock().map_err(Error::file(&self.asking))?;
        // There is most often none.
        drop(files::remove(&self.asking.with_extension("failure")));
        Ok(self)
    }

    /// Whether another has asked since, or the project has gone.
    pub fn is_wanted(&self) -> bool {
        !files::read(&self.asking).is_ok_and(|name| name == self.name.as_bytes())
    }

    pub fn note_failure(&self, error: &Error) -> Result<()> {
        files::write(&self.asking.with_extension("failure"), error.to_string().as_bytes())
    }

    pub fn failure(goal: &Goal) -> Option<String> {
        std::fs::read_to_string(path(goal, "failure").ok()?).ok()
    }
}
