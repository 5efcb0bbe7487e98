//! The workers, and the threads that they run on.

use std::sync::Mutex;

use rayon::prelude::*;

use super::batch::Batches;
use super::harvest::Harvest;
use super::trouble::Trouble;
use super::worker::{Round, Worker};
use crate::api::Hooks;
use crate::base::{lock, with_room};
use crate::runtime::profile::Tally;
use crate::sandbox::in_c_locale;
use crate::script::Vm;
use crate::{Error, Project, Result};

/// A VM that has compiled this many more moulds than are in use is replaced.
const SPARE_MOULDS: usize = 256;
/// More than any script can use, so that none has to be moved to another stack.
const STACK_BYTES: usize = 8 << 20;

pub struct Crew {
    /// There is always at least one.
    pub(super) workers: Vec<Worker>,
    /// With one worker there is none, and turns are taken on the game's own thread.
    pool: Option<rayon::ThreadPool>,
    is_profiling: bool,
    /// Working space.
    pub(super) harvests: Vec<Harvest>,
}

impl Crew {
    pub fn new(vm: Vm) -> Self {
        Self { workers: vec![Worker::new(vm)], pool: None, is_profiling: false, harvests: Vec::new() }
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    #[cfg(fuzzing)]
    pub fn vm(&self) -> &Vm {
        &self.workers[0].vm
    }

    #[cfg(fuzzing)]
    pub fn into_vm(mut self) -> Vm {
        self.workers.swap_remove(0).vm
    }

    pub fn resize(&mut self, threads: usize, project: &Project) -> Result<()> {
        let vms = (self.threads()..threads).map(|_| project.vm()).collect::<Result<Vec<_>>>()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = (threads > 1).then(|| pool.thread_name(|nth| format!("hotwit turns {nth}")).build());
        self.pool =
            pool.transpose().map_err(|cause| Error::refused(format!("cannot start threads: {cause}")))?;
        self.workers.truncate(threads);
        self.workers.extend(vms.into_iter().map(Worker::new));
        self.set_profiling(self.is_profiling);
        Ok(())
    }

    /// Swaps each worker's VM for one of these, which are left holding the old ones.
    pub fn swap_vms(&mut self, vms: &mut [Vm]) {
        for (worker, vm) in self.workers.iter_mut().zip(vms) {
            std::mem::swap(&mut worker.vm, vm);
        }
    }

    pub fn shed_moulds(&mut self, in_use: usize, project: &Project) {
        let laden = self.workers.iter_mut().filter(|worker| worker.vm.moulds() > SPARE_MOULDS + in_use);
        for worker in laden {
            worker.renew_vm(project);
        }
    }

    /// Any tally so far is dropped.
    pub fn set_profiling(&mut self, on: bool) {
        self.is_profiling = on;
        for worker in &mut self.workers {
            worker.tally = on.then(Tally::default);
            worker.vm.set_sampling(on);
        }
    }

    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.workers.iter().filter_map(|worker| worker.tally.as_ref())
    }

    pub(super) fn work_alone(
        &mut self,
        round: &Round<'_>,
        trouble: &Trouble,
        batches: Batches<'_>,
        hooks: &mut Hooks,
    ) {
        in_c_locale(|| batches.for_each(|batch| self.workers[0].work(round, trouble, batch, hooks)));
    }

    /// Each thread takes the next batch as soon as it has finished one.
    pub(super) fn work_together(&mut self, round: &Round<'_>, trouble: &Trouble, batches: Batches<'_>) {
        let Some(pool) = &self.pool else {
            return self.work_alone(round, trouble, batches, &mut Hooks::default());
        };
        let batches = Mutex::new(batches);
        let next = || lock(&batches).next();
        let work = |worker: &mut Worker| {
            while let Some(batch) = next() {
                worker.work(round, trouble, batch, &mut Hooks::default());
            }
        };
        let each = self.workers.par_iter_mut().with_max_len(1);
        pool.install(|| each.for_each(|worker| with_room(|| in_c_locale(|| work(worker)))));
    }
}
