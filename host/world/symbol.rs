//! Names as numbers, so that the tick never compares or copies text.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits;

/// One table serves the whole process, so that a script VM built in the background agrees with the host that
/// will adopt it. Numbers depend on who asked first: nothing may be ordered by them, and files hold the text.
static TABLE: LazyLock<Table> = LazyLock::new(|| Table {
    numbers: RwLock::new(BUILT_IN.into_iter().zip(0..).collect()),
    texts: BUILT_IN.into_iter().collect(),
});

struct Table {
    numbers: RwLock<FxHashMap<&'static str, u32>>,
    /// Every thread of a tick reads these, so that takes no lock.
    texts: boxcar::Vec<&'static str>,
}

/// In the order of the constants below.
const BUILT_IN: [&str; 14] = [
    "review",
    "event",
    "count",
    "thing",
    "success",
    "failure",
    "timeout",
    "cancelled",
    "faction",
    "own",
    "other",
    "id",
    "distance_m",
    "anything",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// The kind of an event's memory.
    pub const EVENT: Self = Self(1);
    /// The last of the kinds of memory that are of no entity: `review`, `event` and `count`.
    pub const COUNT: Self = Self(2);
    /// The kind of an entity that was never given one.
    pub const THING: Self = Self(3);

    /// How an Operate can end.
    pub const SUCCESS: Self = Self(4);
    pub const FAILURE: Self = Self(5);
    pub const TIMEOUT: Self = Self(6);
    pub const CANCELLED: Self = Self(7);

    /// The property that says which side an entity is on, and the two sides that go by the viewer's.
    pub const FACTION: Self = Self(8);
    pub const OWN: Self = Self(9);
    pub const OTHER: Self = Self(10);

    /// What a percept has besides its properties.
    pub const ID: Self = Self(11);
    pub const DISTANCE: Self = Self(12);

    /// A mind that notices this kind takes every kind that it does not name for it.
    pub const ANYTHING: Self = Self(13);

    /// Whether a memory of this kind would be of an entity.
    pub fn is_thing(self) -> bool {
        self.0 > Self::COUNT.0
    }

    pub fn new(text: &str) -> Result<Self, String> {
        if let Some(known) = Self::find(text) {
            return Ok(known);
        }
        if text.len() > limits::NAME_BYTES {
            return Err(format!("text is {} bytes long; the limit is {}", text.len(), limits::NAME_BYTES));
        }
        let mut numbers = TABLE.numbers.write().unwrap_or_else(PoisonError::into_inner);
        static BYTES: AtomicUsize = AtomicUsize::new(0);
        if numbers.len() >= limits::SYMBOLS || BYTES.fetch_add(text.len(), Relaxed) > limits::SYMBOL_BYTES {
            let (count, mb) = (limits::SYMBOLS, limits::SYMBOL_BYTES >> 20);
            return Err(format!("more than {count} different names and text values, or {mb} MB of them"));
        }
        if !numbers.contains_key(text) {
            let text = &*String::from(text).leak();
            numbers.insert(text, TABLE.texts.push(text) as u32);
        }
        Ok(Self(numbers[text]))
    }

    /// The symbol for this text, if anything has used it.
    pub fn find(text: &str) -> Option<Self> {
        TABLE.numbers.read().unwrap_or_else(PoisonError::into_inner).get(text).copied().map(Self)
    }

    pub fn as_str(self) -> &'static str {
        TABLE.texts.get(self.0 as usize).copied().unwrap_or("")
    }

    pub(super) const fn index(self) -> u32 {
        self.0
    }

    pub(super) fn from_index(index: u32) -> Self {
        Self(index)
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
