//! What a game tells the host on each tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use crate::spatial::Wall;
use crate::{Fields, Name, Squad, Value, Values, Zone};

/// Everything that has changed since the last tick. Units are metres and seconds; y is up.
///
/// Its changes apply in the order of the fields, then the clock advances, then agents think.
// Whatever must know of every key takes a frame apart with no `..`, so the compiler lists the places for a new one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Frame {
    /// The time that has passed.
    pub dt: f64,
    /// Entities to create or update.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<Entity>,
    /// Entities that are gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<u64>,
    /// What every agent knows, merged by name. A table's entries are named `table.entry`.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub globals: Fields,
    /// All the walls, when they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walls: Option<Vec<Wall>>,
    /// All the zones, when they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zones: Option<Vec<Zone>>,
    /// Routes to add or replace, by name, each as its points in order. `None`, or no points, takes one away.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub routes: BTreeMap<String, Option<Vec<[f32; 3]>>>,
    /// Orders of the game's own, by name, as a PlanMethod's `orders` has them. [`Value::Nil`] takes one away.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub orders: Fields,
    /// Squads to create or update.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub squads: Vec<Squad>,
    /// What has happened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// Operates that have finished.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub done: Vec<Done>,
}

impl Frame {
    /// A frame in which only time passes.
    pub fn new(dt: f64) -> Self {
        Self { dt, ..Self::default() }
    }

    /// Adds an entity to [`Frame::set`].
    #[must_use]
    pub fn with(mut self, entity: Entity) -> Self {
        self.set.push(entity);
        self
    }

    /// Empties the frame for the next tick. It keeps `dt` and its allocations.
    pub fn clear(&mut self) {
        let Self { dt: _, set, remove, globals, walls, zones, routes, orders, squads, events, done } = self;
        set.clear();
        remove.clear();
        *globals = Fields::default();
        *walls = None;
        *zones = None;
        routes.clear();
        *orders = Fields::default();
        squads.clear();
        events.clear();
        done.clear();
    }

    /// Adds the changes of a later part of the same frame. It keeps its own `dt`.
    pub fn merge(&mut self, later: Self) {
        let Self { dt: _, set, remove, globals, walls, zones, routes, orders, squads, events, done } = later;
        self.set.extend(set);
        self.remove.extend(remove);
        self.globals.merge(globals);
        self.walls = walls.or(self.walls.take());
        self.zones = zones.or(self.zones.take());
        self.routes.extend(routes);
        self.orders.merge(orders);
        self.squads.extend(squads);
        self.events.extend(events);
        self.done.extend(done);
    }
}

/// A new entity, or the parts of one that have changed. With a mind, it is an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Wire", into = "Wire")]
pub struct Entity {
    pub(crate) id: u64,
    pub(crate) pos: Option<[f32; 3]>,
    pub(crate) facing: Option<[f32; 3]>,
    pub(crate) props: Fields,
    /// Boxed, because most updates only move something and a crowd sends a great many.
    pub(crate) rare: Option<Box<Rare>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rare {
    pub is_new: bool,
    pub kind: Option<Name>,
    pub mind: Option<Option<Name>>,
    pub presets: Option<Vec<String>>,
    pub values: Option<Values>,
    pub home: Option<[f32; 3]>,
    pub alive: Option<bool>,
    pub sees: Option<Option<Vec<u64>>>,
    pub path_m: Option<BTreeMap<u64, f32>>,
}

impl Entity {
    /// An update that changes nothing yet. Ids are the game's own.
    pub fn new(id: u64) -> Self {
        Self { id, pos: None, facing: None, props: Fields::default(), rare: None }
    }

    fn rarely(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        change(self.rare.get_or_insert_default());
        self
    }

    /// Makes it a new entity, in place of any that has its id. It is there afterwards, even if the frame removes that id.
    #[must_use]
    pub fn anew(self) -> Self {
        self.rarely(|rare| rare.is_new = true)
    }

    pub(crate) fn is_new(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.is_new)
    }

    /// Sets what kind of thing it is.
    #[must_use]
    pub fn kind(self, kind: impl Into<Name>) -> Self {
        self.rarely(|rare| rare.kind = Some(kind.into()))
    }

    /// Sets where it is.
    #[must_use]
    pub fn pos(self, pos: impl Into<[f32; 3]>) -> Self {
        Self { pos: Some(pos.into()), ..self }
    }

    /// Sets which way it faces. The default is +x.
    #[must_use]
    pub fn facing(self, facing: impl Into<[f32; 3]>) -> Self {
        Self { facing: Some(facing.into()), ..self }
    }

    /// Sets one property and leaves the others. [`Value::Nil`] makes it unknown.
    #[must_use]
    pub fn prop(mut self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.props.set(name, value);
        self
    }

    /// Makes it an agent, or swaps its mind. A swap ends its Plan and drops the old mind's presets and values.
    #[must_use]
    pub fn mind(self, mind: impl Into<Name>) -> Self {
        self.rarely(|rare| rare.mind = Some(Some(mind.into())))
    }

    /// Makes an agent a plain entity again.
    #[must_use]
    pub fn no_mind(self) -> Self {
        self.rarely(|rare| rare.mind = Some(None))
    }

    /// Replaces an agent's presets. Later ones win.
    #[must_use]
    pub fn presets<S: Into<String>>(self, presets: impl IntoIterator<Item = S>) -> Self {
        self.rarely(|rare| rare.presets = Some(presets.into_iter().map(Into::into).collect()))
    }

    /// Replaces an agent's own Method values.
    #[must_use]
    pub fn values(self, values: Values) -> Self {
        self.rarely(|rare| rare.values = Some(values))
    }

    /// Sets an agent's home. The default is where it first appeared.
    #[must_use]
    pub fn home(self, home: impl Into<[f32; 3]>) -> Self {
        self.rarely(|rare| rare.home = Some(home.into()))
    }

    /// Kills it or brings it back. A dying agent ends its Plan and runs its death Act.
    #[must_use]
    pub fn alive(self, alive: bool) -> Self {
        self.rarely(|rare| rare.alive = Some(alive))
    }

    /// Says which entities it has a clear line to, in place of the test against walls. `None` goes back to walls.
    #[must_use]
    pub fn sees(self, ids: Option<Vec<u64>>) -> Self {
        self.rarely(|rare| rare.sees = Some(ids))
    }

    /// Says how far it would have to walk to these entities. Its memories of them use that distance.
    #[must_use]
    pub fn path_m(self, distances: impl IntoIterator<Item = (u64, f32)>) -> Self {
        self.rarely(|rare| rare.path_m = Some(distances.into_iter().collect()))
    }
}

/// An entity as JSON has it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entity")]
struct Wire {
    id: u64,
    #[serde(default, rename = "new", skip_serializing_if = "std::ops::Not::not")]
    is_new: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pos: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    facing: Option<[f32; 3]>,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    props: Fields,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    mind: Option<Option<Name>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    preset: Option<Option<Presets>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    home: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alive: Option<bool>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    sees: Option<Option<Vec<u64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path_m: Option<BTreeMap<u64, f32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a preset's name, or a list of them")]
enum Presets {
    One(String),
    Many(Vec<String>),
}

/// Tells a key that is `null` from one that is absent.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl From<Wire> for Entity {
    fn from(wire: Wire) -> Self {
        let Wire { id, is_new, kind, pos, facing, props, mind, preset, values, home, alive, sees, path_m } =
            wire;
        let presets = preset.map(|presets| match presets {
            None => Vec::new(),
            Some(Presets::One(name)) => vec![name],
            Some(Presets::Many(names)) => names,
        });
        let rare = Rare { is_new, kind, mind, presets, values, home, alive, sees, path_m };
        Self { id, pos, facing, props, rare: (rare != Rare::default()).then(|| Box::new(rare)) }
    }
}

impl From<Entity> for Wire {
    fn from(Entity { id, pos, facing, props, rare }: Entity) -> Self {
        let Rare { is_new, kind, mind, presets, values, home, alive, sees, path_m } =
            *rare.unwrap_or_default();
        let preset = presets.map(|names| Some(Presets::Many(names)));
        Self { id, is_new, kind, pos, facing, props, mind, preset, values, home, alive, sees, path_m }
    }
}

/// Something that happened. Its target hears it, and so does any agent within its own `hearing_m`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// One of the events that the game declares.
    pub name: Name,
    /// Whom it happened to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<u64>,
    /// Who or what caused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<u64>,
    /// Where it happened. The default is at its target or, without one, at its source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pos: Option<[f32; 3]>,
    /// Anything else, such as an `amount`. In JSON these stand beside `name`.
    #[serde(flatten)]
    pub data: Fields,
}

impl Event {
    /// An event with only a name so far.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), target: None, source: None, pos: None, data: Fields::default() }
    }

    /// Sets whom it happened to.
    #[must_use]
    pub fn target(self, id: u64) -> Self {
        Self { target: Some(id), ..self }
    }

    /// Sets who or what caused it.
    #[must_use]
    pub fn source(self, id: u64) -> Self {
        Self { source: Some(id), ..self }
    }

    /// Sets where it happened.
    #[must_use]
    pub fn pos(self, pos: impl Into<[f32; 3]>) -> Self {
        Self { pos: Some(pos.into()), ..self }
    }

    /// Adds to its data.
    #[must_use]
    pub fn with(self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        Self { data: self.data.with(name, value), ..self }
    }
}

/// The game's word that an Operate has finished. One for an Operate that has already ended is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Done {
    /// The Operate's id.
    pub op: u64,
    /// Whether it worked. In JSON it may be left out when true.
    #[serde(default = "worked")]
    pub ok: bool,
    /// Anything that came of it, for scripts and the trace.
    #[serde(default, skip_serializing_if = "Value::is_nil")]
    pub result: Value,
}

fn worked() -> bool {
    true
}

impl Done {
    /// A report with no result.
    pub fn new(op: u64, ok: bool) -> Self {
        Self { op, ok, result: Value::Nil }
    }

    /// Sets what came of it.
    #[must_use]
    pub fn result(self, result: impl Into<Value>) -> Self {
        Self { result: result.into(), ..self }
    }
}
