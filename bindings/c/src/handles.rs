//! A handle looks like a pointer but is a number that is never used twice, so a stale one is always caught.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::HotwitStatus::HotwitStale;
use crate::raw::given;
use crate::status::Fallible;

/// Shared by all types, so that a handle of one is never taken for another's.
static NEXT: AtomicUsize = AtomicUsize::new(1);

/// Every living `T`, which C knows as a pointer to the opaque `Handle`.
pub(crate) struct Handles<Handle, T> {
    what: &'static str,
    living: Mutex<FxHashMap<usize, Arc<T>>>,
    handle: PhantomData<fn(Handle)>,
}

impl<Handle, T> Handles<Handle, T> {
    pub const fn new(what: &'static str) -> Self {
        Self { what, living: Mutex::new(FxHashMap::with_hasher(FxBuildHasher)), handle: PhantomData }
    }

    fn living(&self) -> MutexGuard<'_, FxHashMap<usize, Arc<T>>> {
        self.living.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, value: T) -> *mut Handle {
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        self.living().insert(number, Arc::new(value));
        std::ptr::without_provenance_mut(number)
    }

    pub fn get(&self, handle: *const Handle) -> Fallible<Arc<T>> {
        given((!handle.is_null()).then_some(()), self.what)?;
        let found = self.living().get(&handle.addr()).cloned();
        found.ok_or_else(|| {
            HotwitStale.because(format_args!("`{0}` has been freed, or is not a {0}", self.what))
        })
    }

    /// Like `free`, it lets null be.
    pub fn free(&self, handle: *const Handle) -> Fallible {
        if !handle.is_null() {
            // Held until the table is unlocked, since a host takes a while to drop.
            let _last = self.get(handle)?;
            self.living().remove(&handle.addr());
        }
        Ok(())
    }
}
