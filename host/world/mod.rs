//! The host's mirror of the game's world. Frames write it; senses and Reviews read it.

mod board;
mod cell;
mod claims;
mod crowds;
mod deaths;
mod gone;
mod holdings;
mod line;
mod symbol;
mod texts;

use std::collections::BTreeMap;
use std::sync::Arc;

#[cfg(feature = "editor")]
pub use board::Route;
pub use board::{Board, Team};
pub use cell::Cell;
pub use claims::{Standing, position_id, position_key};
pub use crowds::{Filter, Side, Test};
pub use deaths::{Death, Deaths};
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use symbol::Symbol;
pub use texts::Texts;

use self::crowds::Crowds;
use self::gone::{Gone, JustGone};
use crate::spatial::{Grid, Wall, Walls};

/// A few cells by name. A scan beats a hash at the sizes that games send.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Props(Vec<(Symbol, Cell)>);

impl Props {
    pub fn get(&self, name: Symbol) -> Cell {
        self.0.iter().find(|(held, _)| *held == name).map_or(Cell::NIL, |&(_, cell)| cell)
    }

    pub fn has(&self, name: Symbol) -> bool {
        self.0.iter().any(|(held, _)| *held == name)
    }

    /// Nil takes it away. Gives whether that changed anything.
    pub fn set(&mut self, name: Symbol, cell: Cell) -> bool {
        match (self.0.iter().position(|(held, _)| *held == name), cell) {
            (None, Cell::NIL) => return false,
            (None, _) => self.0.push((name, cell)),
            (Some(place), Cell::NIL) => drop(self.0.remove(place)),
            (Some(place), _) => return std::mem::replace(&mut self.0[place].1, cell) != cell,
        }
        true
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Symbol, Cell)> {
        self.0.iter().copied()
    }
}

/// What a game with its own physics says that an entity can see and reach.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    /// Sorted ids. When present, they stand in for the test against walls.
    pub sees: Option<Vec<u64>>,
    pub path_m: BTreeMap<u64, f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub id: u64,
    pub pos: [f32; 3],
    pub facing: [f32; 3],
    pub alive: bool,
    /// Counts the entities that have been made, and goes round. Format version 1 has 0.
    #[serde(default)]
    pub serial: u32,
    pub props: Props,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<Box<Reach>>,
}

impl Body {
    /// `life` is the property, if any, whose running out also means death.
    pub fn is_alive(&self, life: Option<Symbol>) -> bool {
        self.alive && !life.is_some_and(|life| self.props.get(life).float() <= 0.0)
    }

    pub fn distance_m(&self, to: [f32; 3]) -> f32 {
        Vec3::from(self.pos).distance(to.into())
    }
}

/// All entities of one kind. Each kind has its own index, so that a crowd looking for a few players never
/// wades through itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Herd {
    pub kind: Symbol,
    pub bodies: Vec<Body>,
    #[serde(skip)]
    pub grid: Grid,
    #[serde(skip)]
    indexed: bool,
    #[serde(skip)]
    crowds: Crowds,
}

impl Herd {
    fn new(kind: Symbol, bodies: Vec<Body>) -> Self {
        Self { kind, bodies, grid: Grid::default(), indexed: false, crowds: Crowds::default() }
    }
}

/// Past this many herds, a new kind takes over one that is empty.
const HERDS_KEPT: usize = 256;

/// Where a body is kept. It is good until the next removal or change of kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    herd: u32,
    index: u32,
}

impl Place {
    pub fn new(herd: u32, index: u32) -> Self {
        Self { herd, index }
    }
}

/// The part of the world that a snapshot keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedWorld {
    herds: Vec<Herd>,
    globals: Props,
    /// Shared with the world, so that neither a snapshot nor a restore indexes them again.
    #[serde(serialize_with = "save_walls", deserialize_with = "read_walls")]
    walls: Arc<Walls>,
    deaths: Deaths,
    globals_version: u64,
    pub board: Board,
    #[serde(default)]
    gone: Option<Gone>,
    #[serde(default)]
    just_gone: JustGone,
    #[serde(default)]
    last_serial: u32,
}

impl SavedWorld {
    pub fn is_of_version_1(&self) -> bool {
        self.gone.is_none()
    }

    pub fn count(&self) -> usize {
        self.herds.iter().map(|herd| herd.bodies.len()).sum()
    }
}

fn save_walls<S: Serializer>(walls: &Walls, serializer: S) -> Result<S::Ok, S::Error> {
    walls.as_slice().serialize(serializer)
}

fn read_walls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Walls>, D::Error> {
    let walls = Vec::<Wall>::deserialize(deserializer)?;
    let are_finite = walls.iter().all(Wall::is_finite);
    are_finite
        .then(|| Walls::new(walls).into())
        .ok_or_else(|| serde::de::Error::custom("a wall is not finite"))
}

#[derive(Debug, Default)]
pub struct World {
    herds: Vec<Herd>,
    herd_of: FxHashMap<Symbol, u32>,
    places: FxHashMap<u64, Place>,
    pub globals: Props,
    pub walls: Arc<Walls>,
    pub deaths: Deaths,
    pub board: Board,
    /// Goes up whenever a global changes.
    pub globals_version: u64,
    pub gone: Gone,
    pub just_gone: JustGone,
    last_serial: u32,
    pub texts: Texts,
}

impl World {
    pub fn place(&self, id: u64) -> Option<Place> {
        self.places.get(&id).copied()
    }

    pub fn at(&self, place: Place) -> &Body {
        &self.herds[place.herd as usize].bodies[place.index as usize]
    }

    pub fn at_mut(&mut self, place: Place) -> &mut Body {
        &mut self.herds[place.herd as usize].bodies[place.index as usize]
    }

    pub fn kind_at(&self, place: Place) -> Symbol {
        self.herds[place.herd as usize].kind
    }

    pub fn body(&self, id: u64) -> Option<&Body> {
        self.place(id).map(|place| self.at(place))
    }

    /// Whatever body is now at a place that may be out of date.
    fn hinted(&self, hint: Place) -> Option<&Body> {
        self.herds.get(hint.herd as usize)?.bodies.get(hint.index as usize)
    }

    /// Brings a body into the processor's cache.
    pub fn fetch(&self, hint: Place) {
        crate::base::prefetch(self.hinted(hint).map_or(&[], std::slice::from_ref));
    }

    /// Finds a body, usually without hashing: `hint` is where it was last time, and is kept up to date.
    pub fn body_near(&self, id: u64, hint: &mut Place) -> Option<&Body> {
        if self.hinted(*hint).is_none_or(|body| body.id != id) {
            *hint = self.place(id)?;
        }
        Some(self.at(*hint))
    }

    pub fn herds(&self) -> &[Herd] {
        &self.herds
    }

    /// Whether any entity is of this kind.
    pub fn has_kind(&self, kind: Symbol) -> bool {
        self.herd_of.get(&kind).is_some_and(|&herd| !self.herds[herd as usize].bodies.is_empty())
    }

    /// How many entities there are.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// Creates an entity, or gives the one with this id a new kind.
    pub fn admit(&mut self, id: u64, kind: Symbol) -> Place {
        let body = match self.place(id) {
            Some(place) if self.kind_at(place) == kind => return place,
            _ => self.remove(id).unwrap_or_else(|| {
                self.gone.remove(id);
                self.last_serial = self.last_serial.checked_add(1).unwrap_or(1);
                let (serial, props) = (self.last_serial, Props::default());
                Body { id, pos: [0.0; 3], facing: [1.0, 0.0, 0.0], alive: true, serial, props, reach: None }
            }),
        };
        self.insert(kind, body)
    }

    fn herd_of(&mut self, kind: Symbol) -> u32 {
        if let Some(&known) = self.herd_of.get(&kind) {
            return known;
        }
        let Some(spare) = self.herds.iter().skip(HERDS_KEPT).position(|herd| herd.bodies.is_empty()) else {
            return self.add_herd(kind);
        };
        let old = std::mem::replace(&mut self.herds[HERDS_KEPT + spare], Herd::new(kind, Vec::new()));
        self.herd_of.remove(&old.kind);
        *self.herd_of.entry(kind).or_insert((HERDS_KEPT + spare) as u32)
    }

    fn add_herd(&mut self, kind: Symbol) -> u32 {
        *self.herd_of.entry(kind).or_insert_with(|| {
            self.herds.push(Herd::new(kind, Vec::new()));
            self.herds.len() as u32 - 1
        })
    }

    fn insert(&mut self, kind: Symbol, body: Body) -> Place {
        let herd_index = self.herd_of(kind);
        let herd = &mut self.herds[herd_index as usize];
        let place = Place { herd: herd_index, index: herd.bodies.len() as u32 };
        self.places.insert(body.id, place);
        herd.bodies.push(body);
        herd.indexed = false;
        place
    }

    pub fn move_to(&mut self, place: Place, pos: [f32; 3]) {
        self.at_mut(place).pos = pos;
        self.herds[place.herd as usize].indexed = false;
    }

    pub fn remove(&mut self, id: u64) -> Option<Body> {
        let place = self.places.remove(&id)?;
        let herd = &mut self.herds[place.herd as usize];
        let body = herd.bodies.swap_remove(place.index as usize);
        if let Some(moved) = herd.bodies.get(place.index as usize) {
            self.places.insert(moved.id, place);
        }
        herd.indexed = false;
        Some(body)
    }

    /// Brings a kind's index up to date. Kinds that nobody looks for are never indexed.
    pub fn index(&mut self, kind: Symbol) {
        let Some(&index) = self.herd_of.get(&kind) else { return };
        let herd = &mut self.herds[index as usize];
        if !herd.indexed {
            herd.grid.rebuild(herd.bodies.iter().enumerate().map(|(key, body)| (key as u32, body.pos)));
            herd.indexed = true;
        }
    }

    pub fn index_all(&mut self) {
        (0..self.herds.len()).for_each(|herd| self.index(self.herds[herd].kind));
    }

    /// To be called before each tick's turns.
    pub fn forget_crowds(&mut self) {
        self.herds.iter_mut().for_each(|herd| herd.crowds.forget());
    }

    /// Whether nothing hides `other` from `viewer`.
    pub fn can_see(&self, viewer: &Body, other: u64, at: [f32; 3]) -> bool {
        match viewer.reach.as_ref().and_then(|reach| reach.sees.as_ref()) {
            Some(sees) => sees.binary_search(&other).is_ok(),
            None => self.walls.is_empty() || self.walls.clear_line(viewer.pos, at),
        }
    }

    /// Whether `viewer` would see something that stood there. A game that says what is seen says nothing of places.
    pub fn can_see_place(&self, viewer: &Body, at: [f32; 3]) -> bool {
        viewer.reach.as_ref().is_none_or(|reach| reach.sees.is_none())
            && self.walls.clear_line(viewer.pos, at)
    }

    /// Keeps the globals and properties that pass a test, which is given a property's kind and entity.
    pub fn retain_values(
        &mut self,
        mut keep: impl FnMut(Option<(Symbol, u64)>, Symbol, &crate::Value) -> bool,
    ) {
        self.globals.0.retain(|(name, cell)| keep(None, *name, &cell.value()));
        for Herd { kind, bodies, .. } in &mut self.herds {
            for Body { id, props, .. } in bodies {
                props.0.retain(|(name, cell)| keep(Some((*kind, *id)), *name, &cell.value()));
            }
        }
    }

    pub fn save(&self) -> SavedWorld {
        SavedWorld {
            herds: self.herds.iter().map(|herd| Herd::new(herd.kind, herd.bodies.clone())).collect(),
            gone: Some(self.gone.clone()),
            just_gone: self.just_gone.clone(),
            last_serial: self.last_serial,
            globals: self.globals.clone(),
            walls: self.walls.clone(),
            deaths: self.deaths.clone(),
            board: self.board.clone(),
            globals_version: self.globals_version,
        }
    }

    pub fn restore(saved: &SavedWorld, texts: Texts) -> Result<Self, String> {
        let mut world = Self {
            globals: saved.globals.clone(),
            walls: saved.walls.clone(),
            deaths: saved.deaths.clone(),
            board: saved.board.clone().indexed(),
            globals_version: saved.globals_version,
            gone: saved.gone.clone().unwrap_or_default(),
            just_gone: saved.just_gone.clone(),
            last_serial: saved.last_serial,
            texts,
            ..Self::default()
        };
        for herd in &saved.herds {
            // One that is empty keeps its place too, for their order is the order in which things are found.
            world.add_herd(herd.kind);
            for body in &herd.bodies {
                if world.place(body.id).is_some() || !is_on_the_map(body.pos) || !is_on_the_map(body.facing) {
                    return Err(format!("entity {} is there twice, or is out of bounds", body.id));
                }
                world.insert(herd.kind, body.clone());
            }
        }
        Ok(world)
    }
}

/// False for NaN too.
pub fn is_on_the_map(pos: [f32; 3]) -> bool {
    pos.iter().all(|coordinate| coordinate.abs() <= crate::limits::COORDINATE_M)
}

/// Whether two factions are one side. Those without any are on nobody's.
pub fn are_allies(a: Cell, b: Cell) -> bool {
    a == b && a != Cell::NIL
}
