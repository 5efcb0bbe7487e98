//! The live runs of a goal, scored or not. They are many and are nobody's work, so only the latest are kept.

use super::Goal;
use super::entry::Order;
use super::journal::{self, Entry};
use crate::Result;
use crate::runtime::record::Run;

/// At twice as many, the older half is dropped.
const KEPT: usize = 500;

impl Goal {
    /// Tells tuning of a live run. With no game to play, these show what the weights do.
    pub fn note_live_run(&mut self, run_id: &str, run: &Run) -> Result<()> {
        let seen = self.see(run_id, run)?;
        self.note_hand_set(self.space()?)?;
        let (root, file) = (self.project.storage()?, self.runs_file());
        journal::append(root, &file, &[Order::Run(seen.clone())])?;
        self.live_runs.push(seen);
        if self.live_runs.len() >= 2 * KEPT {
            let kept: Vec<_> = self.live_runs.drain(..).skip(KEPT).collect();
            journal::replace(root, &file, &kept.iter().cloned().map(Order::Run).collect::<Vec<_>>())?;
            self.live_runs = kept;
        }
        Ok(())
    }

    pub(super) fn read_live_runs(&mut self) -> Result<()> {
        let lines = journal::read(self.project.storage()?, &self.runs_file())?.0.into_iter();
        self.live_runs = lines
            .filter_map(
                |line| if let Entry::Order(Order::Run(seen)) = line.entry { Some(seen) } else { None },
            )
            .collect();
        Ok(())
    }

    fn runs_file(&self) -> String {
        format!(".hotwit/tuning/{}/{}.runs.jsonl", self.mind, self.name)
    }
}
