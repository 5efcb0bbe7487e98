//! Names as numbers, so that a frame has no text to measure, check or copy.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::HotwitStatus::{self, HotwitRefused};
use crate::raw::{self, give};
use crate::status::{Fallible, guarded};

/// A kind, a mind, a property, an Operate or any other name. One text has one number, for every host in the
/// process, but not from one process to the next. 0 is no name.
pub type HotwitName = u32;

const MOST_NAMES: usize = 1 << 20;
const LONGEST_NAME_BYTES: usize = 1024;

pub(crate) struct Names {
    /// Each is followed in memory by a NUL, and is never freed.
    texts: Vec<&'static str>,
    numbers: FxHashMap<&'static str, HotwitName>,
}

static NAMES: RwLock<Names> =
    RwLock::new(Names { texts: Vec::new(), numbers: FxHashMap::with_hasher(FxBuildHasher) });

impl Names {
    /// No name can be added while this is held.
    pub fn all() -> RwLockReadGuard<'static, Self> {
        NAMES.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn text(&self, name: HotwitName, what: &str) -> Fallible<&'static str> {
        let text = self.texts.get((name as usize).wrapping_sub(1)).copied();
        text.ok_or_else(|| {
            HotwitRefused.because(format_args!("`{what}` is {name}, which hotwit_name has not given"))
        })
    }

    pub fn add(text: &str) -> Fallible<HotwitName> {
        if let Some(&name) = Self::all().numbers.get(text) {
            return Ok(name);
        }
        let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&name) = names.numbers.get(text) {
            return Ok(name);
        }
        if text.len() > LONGEST_NAME_BYTES || names.texts.len() == MOST_NAMES {
            let limit = format!("{MOST_NAMES} names of {LONGEST_NAME_BYTES} bytes");
            return Err(HotwitRefused.because(format_args!("the name is past the limit of {limit}")));
        }
        let text = &format!("{text}\0").leak()[..text.len()];
        names.texts.push(text);
        let name = names.texts.len() as HotwitName;
        names.numbers.insert(text, name);
        Ok(name)
    }

    /// For what goes out to the game, where a full table must not cost it a reply.
    pub fn of(text: &str) -> HotwitName {
        Self::add(text).unwrap_or(0)
    }
}

/// Gives the number of a name. Ask once, and keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_name(
    text: *const c_char,
    name: Option<&mut MaybeUninit<HotwitName>>,
) -> HotwitStatus {
    guarded(|| give(name, "name", || Names::add(unsafe { raw::text(text, "text") }?)))
}

/// Gives the text of a name, which lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_name_text(
    name: HotwitName,
    text: Option<&mut MaybeUninit<*const c_char>>,
) -> HotwitStatus {
    guarded(|| give(text, "text", || Ok(Names::all().text(name, "name")?.as_ptr().cast())))
}
