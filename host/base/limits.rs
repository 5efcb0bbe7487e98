//! Every size limit. `docs/limits.md` lists them for users.

/// Bytes in one script, Method or preset.
pub const FILE_BYTES: u64 = 4 << 20;
/// Files in a project or a mod, and the bytes in all of them.
pub const FILES: usize = 20_000;
pub const PROJECT_BYTES: u64 = 256 << 20;
/// Bytes in all that a project's data files return.
pub const DATA_BYTES: usize = 256 << 20;
/// Bytes in one mind that a mod has a hand in, and in all of those, with each counted again for each of its presets.
pub const MODDED_MIND_BYTES: usize = 2 << 20;
pub const MODDED_BYTES: usize = 64 << 20;
/// Bytes in a snapshot or a run, unpacked.
pub const STORED_BYTES: u64 = 2 << 30;
/// Bytes in one rule table, and in the parts of a workbook once they are unpacked.
pub const TABLE_BYTES: u64 = 32 << 20;
pub const UNPACKED_TABLE_BYTES: u64 = 256 << 20;
/// Rows of one rule table, and those of them that are for one monster.
pub const UNITS: usize = 50_000;
pub const UNITS_OF_MONSTER: usize = 2_000;
/// Conditions, or actions, in one cell.
pub const CALLS_IN_CELL: usize = 256;
/// Tables within tables, in a Method or any other value.
pub const NESTING: usize = 32;
/// Values in one Method file, or in one table that a script hands to the host.
pub const VALUES_IN_TABLE: usize = 200_000;
/// Bytes in a name or a text property.
pub const NAME_BYTES: usize = 1024;
/// Bytes in any other text.
pub const TEXT_BYTES: usize = 64 << 10;
/// Bytes in an event's data, an Operate's arguments or its result.
pub const MESSAGE_BYTES: usize = 256 << 10;
/// Different names and text values that are in use in one process, and the bytes in all of them.
pub const SYMBOLS: usize = 4 << 20;
pub const SYMBOL_BYTES: usize = 512 << 20;
/// Entities in one world, and the kinds of them.
pub const ENTITIES: usize = 4_000_000;
pub const KINDS: usize = 4096;
/// Walls, squads or a game's orders in one world; events in one frame.
pub const WALLS: usize = 1_000_000;
pub const SQUADS: usize = 1_000_000;
pub const ORDERS: usize = 65_536;
pub const EVENTS: usize = 1_000_000;
/// Styles that one agent wears.
pub const STYLES: usize = 64;
/// Presets of one agent.
pub const PRESETS: usize = 64;
/// Bytes in one agent's state, memories, lists and data.
pub const AGENT_BYTES: usize = 1 << 20;
/// Properties of one entity.
pub const PROPERTIES: usize = 256;
/// Globals in one world.
pub const GLOBALS: usize = 1024;
/// Game time: 100 years.
pub const GAME_TIME_S: f64 = 100.0 * 365.25 * 86_400.0;
/// Metres from the origin. Beyond this an `f32` cannot tell one room from the next.
pub const COORDINATE_M: f32 = 1e9;
/// Memories that an agent holds in mid-think, before the Observer cuts them down to its capacity.
pub const MEMORIES: usize = 512;
/// Fields of one memory.
pub const MEMORY_FIELDS: usize = 64;
/// Declared state fields of one agent.
pub const STATE_FIELDS: usize = 128;
/// Declared lists of one agent, and the fields of all the rows in one of them.
pub const LISTS: usize = 32;
pub const LIST_CELLS: usize = 1 << 16;
/// The agent's own properties and the globals that one mind's Methods read.
pub const FACTS: usize = 256;
/// Events waiting for one agent; and how many may be, for it to take in one that it only overhears.
pub const INBOX: usize = 16_384;
pub const OVERHEARD: usize = 4096;
/// Starts, ends and trace records in one turn.
pub const EFFECTS_IN_TURN: usize = 10_000;
/// Operates that one agent has under way.
pub const RUNNING_OPERATES: usize = 64;
/// Acts that one agent has under way beside its main one.
pub const ACTS_BESIDE: usize = 64;
/// The deaths that are kept for agents that have not thought since, and for how long.
pub const DEATHS: usize = 1 << 16;
pub const DEATHS_KEPT_S: f64 = 60.0;
/// Nodes on one path through a graph; and its tags, or its facts.
pub const GRAPH_DEPTH: usize = 32;
pub const GRAPH_BITS: usize = 32;
/// Zones in one world, and the firing positions of each.
pub const ZONES: usize = 4096;
pub const POSITIONS: usize = 1024;
/// Routes in one world, and the points of each.
pub const ROUTES: usize = 65_536;
pub const ROUTE_POINTS: usize = 4096;
/// Points of one query.
pub const POINTS: usize = 2048;
/// Slots of one thing.
pub const SLOTS: usize = 64;
/// Values that agents share, and the claims that one of them holds.
pub const SHARED_VALUES: usize = 100_000;
pub const CLAIMS: usize = 64;
/// Entities on one threat list.
pub const THREATS: usize = 4096;
/// The steps of a team's own Lua in a turn that is taken beside the others, and in any turn.
pub const STEPS_IN_SHORT_TURN: f64 = 2e4;
pub const STEPS_IN_TURN: f64 = 3e7;
/// Those after which a mind's long turns wait for the next tick.
pub const STEPS_IN_TICK: f64 = 6e7;
/// Those of one file as it loads.
pub const STEPS_IN_LOAD: f64 = 5e7;
/// Bytes that the scripts may allocate, besides what their compiled minds take.
pub const LUA_HEAP_BYTES: usize = 64 << 20;

/// The threads that one host may share its turns among.
pub const THREADS: usize = 256;
