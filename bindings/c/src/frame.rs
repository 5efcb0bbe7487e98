//! A frame as arrays of plain structs.

mod read;

use crate::{HotwitName, HotwitValue};

/// An entity's or an event's flag: `pos` is given.
pub const HOTWIT_HAS_POS: u32 = 1;
/// `facing` is given.
pub const HOTWIT_HAS_FACING: u32 = 2;
/// It comes back to life.
pub const HOTWIT_ALIVE: u32 = 4;
/// It dies: its Plan ends, and its death Act runs.
pub const HOTWIT_DEAD: u32 = 8;
/// It is an agent no longer.
pub const HOTWIT_NO_MIND: u32 = 16;
/// Walls decide what it sees again, after HOTWIT_HAS_SEES.
pub const HOTWIT_SEES_BY_WALLS: u32 = 32;
/// `extra->presets` is given.
pub const HOTWIT_HAS_PRESETS: u32 = 64;
/// `extra->values` is given.
pub const HOTWIT_HAS_VALUES: u32 = 128;
/// `extra->home` is given.
pub const HOTWIT_HAS_HOME: u32 = 256;
/// `extra->sees` is given.
pub const HOTWIT_HAS_SEES: u32 = 512;
/// `extra->paths` is given.
pub const HOTWIT_HAS_PATHS: u32 = 1024;
/// An event's, a proposal's or an activity's flag: `target` is given.
pub const HOTWIT_HAS_TARGET: u32 = 2048;
/// An event's flag: `source` is given.
pub const HOTWIT_HAS_SOURCE: u32 = 4096;
/// A frame's flag: `walls` are all the walls from now on, even if there are none.
pub const HOTWIT_HAS_WALLS: u32 = 8192;
/// An entity's flag: it takes the place of any that has its id, even one that the frame removes.
pub const HOTWIT_NEW: u32 = 16384;

/// A new entity, or the parts of one that have changed. With a mind, it is an agent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitEntity {
    /// The game's own.
    pub id: u64,
    /// HOTWIT_HAS_POS to HOTWIT_HAS_PATHS, and HOTWIT_NEW.
    pub flags: u32,
    /// What kind of thing it is, or 0 to leave that.
    pub kind: HotwitName,
    /// Makes it an agent or swaps its mind, or 0 to leave that.
    pub mind: HotwitName,
    /// Where it is.
    pub pos: [f32; 3],
    /// Which way it faces. It starts as +x.
    pub facing: [f32; 3],
    /// The length of `props`.
    pub prop_count: u32,
    /// Merged by name with those that it has.
    pub props: *const HotwitValue,
    /// Null, unless a flag names one of its members.
    pub extra: *const HotwitExtra,
}

/// The parts of an entity that few updates have. Each replaces what the entity had.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitExtra {
    /// Later ones win.
    pub presets: *const HotwitName,
    /// Its own Method values, each named by its PATH.
    pub values: *const HotwitValue,
    /// The entities that the game's own physics says it has a line to.
    pub sees: *const u64,
    /// How far it would have to walk to some entities.
    pub paths: *const HotwitPath,
    /// The length of `presets`.
    pub preset_count: u32,
    /// The length of `values`.
    pub value_count: u32,
    /// The length of `sees`.
    pub see_count: u32,
    /// The length of `paths`.
    pub path_count: u32,
    /// Where it belongs. At first that is where it appeared.
    pub home: [f32; 3],
}

/// A walking distance.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitPath {
    /// The entity at its end.
    pub to: u64,
    /// Its length.
    pub metres: f32,
}

/// Something that has happened.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitEvent {
    /// One of the events that the game declares.
    pub name: HotwitName,
    /// HOTWIT_HAS_TARGET, HOTWIT_HAS_SOURCE and HOTWIT_HAS_POS.
    pub flags: u32,
    /// Whom it happened to.
    pub target: u64,
    /// Who or what caused it.
    pub source: u64,
    /// Where it happened, if not at its target or source.
    pub pos: [f32; 3],
    /// The length of `data`.
    pub data_count: u32,
    /// Anything else by name, such as an `amount`.
    pub data: *const HotwitValue,
}

/// The game's word that an Operate has finished.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitDone {
    /// The Operate's id.
    pub op: u64,
    /// 0 if it worked.
    pub failed: u32,
    /// What came of it, or null.
    pub result: *const HotwitValue,
}

/// A vertical wall of no thickness.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitWall {
    /// One end of its foot.
    pub from: [f32; 3],
    /// The other.
    pub to: [f32; 3],
    /// How far it rises, or 0 if nothing sees over it.
    pub height_m: f32,
}

/// Everything that has changed since the last tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitFrame {
    /// The time that has passed.
    pub dt: f64,
    /// HOTWIT_HAS_WALLS, which is needed only to take them all away.
    pub flags: u32,
    /// Entities to create or update.
    pub set: *const HotwitEntity,
    /// Their number.
    pub set_count: usize,
    /// Entities that are gone.
    pub remove: *const u64,
    /// Their number.
    pub remove_count: usize,
    /// What every agent knows, merged by name.
    pub globals: *const HotwitValue,
    /// Their number.
    pub global_count: usize,
    /// All the walls, when they have changed.
    pub walls: *const HotwitWall,
    /// Their number.
    pub wall_count: usize,
    /// What has happened.
    pub events: *const HotwitEvent,
    /// Their number.
    pub event_count: usize,
    /// Operates that have finished.
    pub done: *const HotwitDone,
    /// Their number.
    pub done_count: usize,
    /// Any other keys of the pipe's frame, such as `zones`, `squads` and `orders`, each as a value of that name.
    pub directions: *const HotwitValue,
    /// Their number.
    pub direction_count: usize,
}
