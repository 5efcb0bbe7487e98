//! Names and texts as numbers, so that the tick never compares or copies them.
//!
//! A name that the project uses is *pinned*: it stays for good, and reading it takes no lock. Any other text stays
//! only while some [`Texts`](super::Texts) keeps it, and its number is then used again.

use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits;

/// One table serves the whole process, so that a script VM built in the background agrees with the host that
/// will adopt it. Numbers depend on who asked first: nothing may be ordered by them, and files hold the text.
static ENTRIES: LazyLock<RwLock<Entries>> = LazyLock::new(|| {
    let slots: Vec<_> = BUILT_IN.map(|text| Slot { text: Some(text.into()), keepers: 0 }).into();
    let numbers = BUILT_IN.map(Arc::from).into_iter().zip(0..).collect();
    RwLock::new(Entries { numbers, slots, free: Vec::new(), bytes: 0 })
});

/// By number. One is set only under a lock on [`ENTRIES`].
static PINNED: LazyLock<boxcar::Vec<OnceLock<&'static str>>> =
    LazyLock::new(|| BUILT_IN.into_iter().map(OnceLock::from).collect());

pub(super) struct Entries {
    numbers: FxHashMap<Arc<str>, u32>,
    slots: Vec<Slot>,
    free: Vec<u32>,
    bytes: usize,
}

#[derive(Default)]
struct Slot {
    text: Option<Arc<str>>,
    keepers: u32,
}

impl Entries {
    pub fn read() -> RwLockReadGuard<'static, Self> {
        ENTRIES.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write() -> RwLockWriteGuard<'static, Self> {
        ENTRIES.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.numbers.get(text).copied().map(Symbol)
    }

    /// Finds or adds a text, if this share of the table is enough for it. The caller then pins it, or holds it.
    pub fn add(&mut self, text: &str, share: f64) -> Result<Symbol, String> {
        if let Some(known) = self.find(text) {
            return Ok(known);
        }
        if text.len() > limits::NAME_BYTES {
            return Err(format!(
                "as text it is {} bytes long; the limit is {}",
                text.len(),
                limits::NAME_BYTES
            ));
        }
        let [count, bytes] =
            [limits::SYMBOLS, limits::SYMBOL_BYTES].map(|limit| (limit as f64 * share) as usize);
        if self.numbers.len() >= count || self.bytes > bytes {
            let mb = bytes >> 20;
            return Err(format!(
                "more than {count} different names and text values are in use, or {mb} MB of them"
            ));
        }
        let number = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            PINNED.push(OnceLock::new()) as u32
        });
        let text = Arc::<str>::from(text);
        self.bytes += text.len();
        self.slots[number as usize].text = Some(text.clone());
        self.numbers.insert(text, number);
        Ok(Symbol(number))
    }

    /// Gives whether there is such a text to hold. A script can leave any number in a cell.
    pub fn hold(&mut self, symbol: Symbol) -> bool {
        let slot = self.slots.get_mut(symbol.0 as usize).filter(|slot| slot.text.is_some());
        slot.map(|slot| slot.keepers += 1).is_some()
    }

    pub fn let_go(&mut self, symbol: Symbol) {
        let slot = &mut self.slots[symbol.0 as usize];
        slot.keepers -= 1;
        if let Some(text) = slot.text.take_if(|_| slot.keepers == 0 && !symbol.is_pinned()) {
            self.bytes -= text.len();
            self.numbers.remove(&text);
            self.free.push(symbol.0);
        }
    }

    fn text(&self, symbol: Symbol) -> Option<&Arc<str>> {
        self.slots.get(symbol.0 as usize)?.text.as_ref()
    }

    fn pin(&self, symbol: Symbol) -> &'static str {
        let Some(text) = self.text(symbol) else { return "" };
        PINNED[symbol.0 as usize].get_or_init(|| Box::leak(Box::new(text.clone())))
    }
}

/// In the order of the constants below.
const BUILT_IN: [&str; 15] = [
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
    "_serial",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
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

    /// What tells a percept from any other that has had its id.
    pub const SERIAL: Self = Self(14);

    /// Whether a memory of this kind would be of an entity.
    pub fn is_thing(self) -> bool {
        self.0 > Self::COUNT.0
    }

    /// Pins the text.
    pub fn new(text: &str) -> Result<Self, String> {
        if let Some(known) = Self::find_pinned(text) {
            return Ok(known);
        }
        let mut entries = Entries::write();
        let symbol = entries.add(text, 1.0)?;
        entries.pin(symbol);
        Ok(symbol)
    }

    /// The symbol for this text, if anything is using it.
    pub fn find(text: &str) -> Option<Self> {
        Entries::read().find(text)
    }

    pub(super) fn find_pinned(text: &str) -> Option<Self> {
        let entries = Entries::read();
        entries.find(text).filter(|symbol| symbol.is_pinned())
    }

    #[inline]
    fn pinned(self) -> Option<&'static str> {
        PINNED.get(self.0 as usize)?.get().copied()
    }

    pub(super) fn is_pinned(self) -> bool {
        self.pinned().is_some()
    }

    /// Pins the text. For one that may be a passing value, there is [`with_text`](Self::with_text).
    pub fn as_str(self) -> &'static str {
        self.pinned().unwrap_or_else(|| Entries::read().pin(self))
    }

    pub fn with_text<R>(self, read: impl FnOnce(&str) -> R) -> R {
        if let Some(text) = self.pinned() {
            return read(text);
        }
        let text = Entries::read().text(self).cloned();
        read(text.as_deref().unwrap_or(""))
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
        self.with_text(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl From<Symbol> for crate::Outcome {
    fn from(word: Symbol) -> Self {
        crate::Name::from(word.as_str()).into()
    }
}
