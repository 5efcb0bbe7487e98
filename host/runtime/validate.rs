//! Checks a whole frame before any of it is applied, and keeps what the checks worked out.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::once::Once;
use super::{Clock, Sim};
use crate::agent::nanos;
use crate::api::Rare;
use crate::base::{EXACT, unknown};
use crate::methods::game::Sort;
use crate::methods::{Recipe, Resolved};
use crate::world::{Cell, Place, Symbol, is_on_the_map};
use crate::{Entity, Error, Event, Frame, Problem, ProblemKind, Result, Value, Zone, limits};

/// A frame that is wrong in more ways than this has only these reported.
const MOST_PROBLEMS: usize = 20;

/// What becomes of an entity's mind.
pub enum Casting {
    Dismissed,
    As(Arc<(Recipe, Arc<Resolved>)>),
}

/// The last frame, with its text turned into symbols and its minds resolved. Applying it cannot fail.
#[derive(Default)]
pub struct Checked {
    /// Every entity's properties, one after another.
    pub props: Vec<(Symbol, Cell)>,
    /// For each entity that sets anything rare: its new kind, and what becomes of its mind.
    pub rare: Vec<(Option<Symbol>, Option<Casting>)>,
    pub globals: Vec<(Symbol, Cell)>,
    pub events: Vec<Symbol>,
    /// Working space: where each entity was before the frame.
    pub places: Vec<Place>,
    /// For an entity that the frame sets more than once, its place in `rare` with the latest kind and mind.
    latest: FxHashMap<u64, [Option<usize>; 2]>,
    /// A crowd is spawned with one recipe, and checks it once.
    last_cast: Option<Arc<(Recipe, Arc<Resolved>)>>,
    /// The entities that are set as `new`.
    pub renewed: FxHashSet<u64>,
    undeclared: Once<100>,
}

impl Checked {
    /// Whether the frame says what an entity is, and does not just update it.
    pub fn introduces(&self, id: u64) -> bool {
        self.latest.contains_key(&id) || self.renewed.contains(&id)
    }

    pub fn gives_a_kind_to(&self, id: u64) -> bool {
        self.latest.get(&id).is_some_and(|[of_kind, _]| of_kind.is_some())
    }

    pub fn check(&mut self, sim: &mut Sim, frame: &Frame) -> Result<()> {
        let Checked { props, rare, globals, events, latest, last_cast, renewed, .. } = self;
        renewed.clear();
        props.clear();
        rare.clear();
        globals.clear();
        events.clear();
        latest.clear();
        *last_cast = None;

        let mut problems = Vec::new();
        let mut report = |place: &dyn Fn(Problem) -> Problem, outcome: Result<()>| {
            problems.extend(outcome.err().into_iter().flat_map(Error::into_problems).map(place));
            if problems.len() < MOST_PROBLEMS { Ok(()) } else { Err(Error::Refused(problems.clone())) }
        };
        // Every key is named, so that a new one cannot be forgotten. Any id may be removed.
        let Frame { dt, set, remove: _, globals, walls, zones, routes, orders, squads, events, done } = frame;
        report(&|it| it.within("dt"), check_dt(*dt, &sim.clock))?;
        Self::check_counts(sim, frame)?;
        for entity in set {
            let said = sim.outbox.warnings.len();
            if let Err(error) = self.check_entity(sim, entity) {
                report(&|it| it.in_entity(entity.id), Err(error))?;
            }
            for warning in &mut sim.outbox.warnings[said..] {
                warning.entity = Some(entity.id);
            }
        }
        for (name, value) in globals.iter() {
            report(&|it| it.within("globals"), self.check_global(sim, name, value, 0))?;
        }
        for (index, wall) in walls.iter().flatten().enumerate() {
            let outcome = check_pos("from", wall.from).and(check_pos("to", wall.to));
            let is_upright = wall.height_m.is_none_or(|height_m| (0.0..f32::INFINITY).contains(&height_m));
            report(
                &|it| it.within(format!("walls[{index}]")),
                outcome.and(require(is_upright, "height_m must be 0 or more")),
            )?;
        }
        if let Some(zones) = zones {
            report(&|it| it.within("zones"), require_room(zones.len(), "zones", limits::ZONES))?;
            let mut names = FxHashSet::default();
            for zone in zones {
                let is_new = require(names.insert(&zone.name), "another zone has this name");
                report(&|it| it.within(format!("zone `{:.100}`", zone.name)), is_new.and(check_zone(zone)))?;
            }
        }
        for (name, points) in routes {
            report(
                &|it| it.within(format!("route `{name:.100}`")),
                check_route(name, points.as_deref().unwrap_or(&[])),
            )?;
        }
        for (name, order) in orders.iter().filter(|(_, order)| !order.is_nil()) {
            report(
                &|it| it.within(format!("order `{name:.100}`")),
                check_value(name, order).and_then(|()| sim.project.library.check_order(order)),
            )?;
        }
        for squad in squads {
            let longest = squad.name.len().max(squad.order.as_ref().map_or(0, String::len));
            report(
                &|it| it.within("squads"),
                require_room(longest, "bytes in a name", limits::NAME_BYTES / 4),
            )?;
        }
        for (index, event) in events.iter().enumerate() {
            report(&|it| it.within(format!("events[{index}]")), self.check_event(sim, event))?;
        }
        for done in done {
            report(&|it| it.within(format!("done {}", done.op)), check_message("result", &done.result))?;
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    /// Only a frame that comes near a limit is looked at closely.
    fn check_counts(sim: &Sim, frame: &Frame) -> Result<()> {
        fn require_room_for<K: Hash + Eq>(
            (held, what, limit): (usize, &str, usize),
            most_new: usize,
            new: impl Iterator<Item = K>,
        ) -> Result<()> {
            let new = new.take(if held + most_new > limit { usize::MAX } else { 0 });
            require_room(held + new.collect::<FxHashSet<_>>().len(), what, limit)
        }
        let (world, board) = (&sim.world, &sim.world.board);
        require_room(frame.set.len(), "entities in the frame", limits::ENTITIES)?;
        require_room(frame.events.len(), "events in the frame", limits::EVENTS)?;
        require_room(frame.walls.as_ref().map_or(0, Vec::len), "walls", limits::WALLS)?;
        let ids = frame.set.iter().map(|entity| entity.id).filter(|&id| world.place(id).is_none());
        require_room_for((world.count(), "entities", limits::ENTITIES), frame.set.len(), ids)?;
        let kinds = frame.set.iter().filter_map(|entity| entity.rare.as_ref()?.kind.as_deref());
        let kinds = kinds.filter(|kind| !Symbol::find(kind).is_some_and(|kind| world.has_kind(kind)));
        let in_use = world.herds().iter().filter(|herd| !herd.bodies.is_empty()).count();
        require_room_for((in_use, "kinds", limits::KINDS), frame.set.len(), kinds)?;
        let squads = frame.squads.iter().map(|it| &it.name).filter(|name| !board.squads.contains_key(*name));
        require_room_for((board.squads.len(), "squads", limits::SQUADS), frame.squads.len(), squads)?;
        let routes = frame.routes.keys().filter(|name| !board.routes.contains_key(*name));
        require_room_for((board.routes.len(), "routes", limits::ROUTES), frame.routes.len(), routes)?;
        let orders =
            frame.orders.iter().filter(|(name, it)| !it.is_nil() && !board.orders.contains_key(*name));
        let most_new = frame.orders.iter().len();
        let orders = orders.map(|(name, _)| name);
        require_room_for((board.orders.len(), "orders", limits::ORDERS), most_new, orders)
    }

    fn check_entity(&mut self, sim: &mut Sim, entity: &Entity) -> Result<()> {
        entity.pos.map_or(Ok(()), |pos| check_pos("pos", pos))?;
        entity.facing.map_or(Ok(()), |facing| check_pos("facing", facing))?;
        if let Some(rare) = &entity.rare {
            if rare.is_new {
                self.renewed.insert(entity.id);
                self.latest.remove(&entity.id);
            }
            rare.home.map_or(Ok(()), |home| check_pos("home", home))?;
            let mut distances = rare.path_m.iter().flat_map(|path_m| path_m.values());
            require(
                distances.all(|m| (0.0..f32::INFINITY).contains(m)),
                "path_m must be finite and 0 or more",
            )?;
            let kind = rare.kind.as_deref().map(|kind| keep(sim, "kind", kind)).transpose()?;
            require(kind.is_none_or(Symbol::is_thing), "`review`, `event` and `count` cannot be kinds")?;
            for kind in rare.kind.iter() {
                self.check_kind(sim, kind);
            }
            let casting = self.check_casting(sim, entity.id, rare)?;
            if kind.is_some() || casting.is_some() {
                let here = Some(self.rare.len());
                let [of_kind, of_mind] = self.latest.entry(entity.id).or_default();
                *of_kind = kind.and(here).or(*of_kind);
                *of_mind = casting.as_ref().and(here).or(*of_mind);
            }
            self.rare.push((kind, casting));
        }
        if entity.props.is_empty() { Ok(()) } else { self.check_props(sim, entity) }
    }

    fn check_kind(&mut self, sim: &mut Sim, kind: &str) {
        let known = sim.project.library.games.values().flatten().flat_map(|game| game.kinds.keys());
        let is_known = known.clone().any(|known| known == kind);
        if !is_known && self.undeclared.is_news(("kind", kind), sim.clock.now) {
            let message = unknown("kind", kind, known);
            sim.outbox.warnings.push(undeclared(format!(
                "until games/ declares this, a mind can notice it only as `anything`: {message}"
            )));
        }
    }

    fn check_props(&mut self, sim: &mut Sim, entity: &Entity) -> Result<()> {
        let place = sim.world.place(entity.id).filter(|_| !self.renewed.contains(&entity.id));
        let new_kind = self.latest.get(&entity.id).and_then(|latest| self.rare[latest[0]?].0);
        let kind = new_kind.or(place.map(|place| sim.world.kind_at(place))).unwrap_or(Symbol::THING);
        let first = self.props.len();
        require_room(entity.props.iter().len(), "properties", limits::PROPERTIES)?;
        for (name, value) in entity.props.iter() {
            let cell = self.check_slot(sim, Some(kind), name, value)?;
            self.props.push(cell);
        }
        let Some(held) = place.map(|place| &sim.world.at(place).props) else { return Ok(()) };
        let added =
            self.props[first..].iter().filter(|(name, cell)| *cell != Cell::NIL && !held.has(*name)).count();
        require_room(held.iter().len() + added, "properties", limits::PROPERTIES)
    }

    fn check_global(&mut self, sim: &mut Sim, name: &str, value: &Value, depth: usize) -> Result<()> {
        if matches!(value, Value::Table(_)) && depth < limits::NESTING {
            return value.entries().try_for_each(|(key, item)| {
                self.check_global(sim, &format!("{name}.{key}"), item, depth + 1)
            });
        }
        require_room(self.globals.len() + 1, "globals", limits::GLOBALS)?;
        let cell = self.check_slot(sim, None, name, value)?;
        self.globals.push(cell);
        let added = self.globals.iter().filter(|(name, _)| !sim.world.globals.has(*name));
        if sim.world.globals.has(cell.0) {
            return Ok(());
        }
        require_room(sim.world.globals.iter().len() + added.count(), "globals", limits::GLOBALS)
    }

    /// A property of this kind or, with no kind, a global.
    fn check_slot(
        &mut self,
        sim: &mut Sim,
        kind: Option<Symbol>,
        name: &str,
        value: &Value,
    ) -> Result<(Symbol, Cell)> {
        let symbol = keep(sim, "a name", name)?;
        let cell = Cell::kept(value, &sim.world.texts)
            .map_err(|cause| Error::refused(format!("`{name}` is {value:.60}; {cause}")))?;
        let library = &sim.project.library;
        let declared = |kind| library.sorts.get(&(kind, symbol));
        match declared(kind).or_else(|| declared(kind.map(|_| Symbol::ANYTHING))) {
            // Arithmetic needs a number. No faction is added up, however it is declared.
            Some(sorts)
                if matches!(value, Value::LargeId(_))
                    && sorts[0] == Sort::Number
                    && symbol != Symbol::FACTION =>
            {
                let number = value.as_number().unwrap_or_default();
                if value.as_id() != Some(number as u64) {
                    sim.warn_once((kind, name), || {
                        Problem::new(format!(
                            "`{name}` is {value}, which a number cannot hold exactly; if it is an id, declare it as a \"value\""
                        )).of_kind(ProblemKind::Dropped)
                    });
                }
                return Ok((symbol, Cell::number(number)));
            }
            Some(_) if symbol == Symbol::FACTION && cell.float() < -(EXACT as f64) => {
                sim.warn_once((kind, name), || {
                    Problem::new(format!(
                        "`{name}` is {value}, which has been rounded; send it as unsigned, or as text"
                    ))
                    .of_kind(ProblemKind::Dropped)
                });
            }
            Some(sorts) if !sorts[0].admits(value) => {
                if let Some(sort) = library.misfit(kind, symbol, value) {
                    return Err(Error::refused(format!(
                        "`{name}` is {value:.60}, but the game declares {sort}"
                    )));
                }
            }
            None if self.undeclared.is_news((kind, name), sim.clock.now) => {
                let known = sim.project.library.sorts.keys().filter(|(of, _)| *of == kind);
                let mut known: Vec<_> = known.map(|(_, name)| name.as_str()).collect();
                known.sort_unstable();
                let what = kind
                    .map_or("global".into(), |kind| kind.with_text(|kind| format!("property of {kind}:")));
                let message = format!(
                    "no Method can read this until games/ declares it: {}",
                    unknown(&what, name, known)
                );
                sim.outbox.warnings.push(undeclared(message));
            }
            _ => {}
        }
        Ok((symbol, cell))
    }

    fn check_casting(&mut self, sim: &mut Sim, id: u64, rare: &Rare) -> Result<Option<Casting>> {
        if rare.mind.is_none() && rare.presets.is_none() && rare.values.is_none() {
            return Ok(None);
        }
        let old = match self.latest.get(&id).and_then(|latest| self.rare[latest[1]?].1.as_ref()) {
            Some(Casting::As(cast)) => Some(&cast.0),
            Some(Casting::Dismissed) => None,
            None if self.renewed.contains(&id) => None,
            None => sim.roster.seats.get(&id).map(|seat| &sim.makeups[seat.makeup].recipe),
        };
        let mut recipe = match (&rare.mind, old) {
            (Some(None), _) => return Ok(Some(Casting::Dismissed)),
            (Some(Some(mind)), Some(old)) if old.mind == *mind => old.clone(),
            (Some(Some(mind)), _) => Recipe::of(mind),
            (None, Some(old)) => old.clone(),
            (None, None) => {
                return Err(Error::refused("it has no mind, so it cannot have a preset or values"));
            }
        };
        recipe.presets = rare.presets.clone().unwrap_or(recipe.presets);
        recipe.entity = rare.values.clone().unwrap_or(recipe.entity);
        recipe.entity.iter().try_for_each(|(path, value)| check_value(path, value))?;
        let cast = match self.last_cast.take().filter(|cast| cast.0 == recipe) {
            Some(cast) => cast,
            None => {
                let resolved = sim.makeups.check(&sim.project.library, &recipe, old)?;
                Arc::new((recipe, resolved))
            }
        };
        self.last_cast = Some(cast.clone());
        Ok(Some(Casting::As(cast)))
    }

    fn check_event(&mut self, sim: &mut Sim, event: &Event) -> Result<()> {
        event.pos.map_or(Ok(()), |pos| check_pos("pos", pos))?;
        event.data.iter().try_for_each(|(name, value)| check_value(name, value))?;
        let bytes = event.data.iter().map(|(name, value)| name.len() + value.bytes()).sum();
        require_room(bytes, "bytes in its data", limits::MESSAGE_BYTES)?;
        let name = keep(sim, "name", &event.name)?;
        self.events.push(name);
        let known = sim.project.library.games.values().flatten().map(|game| &game.events);
        if !known.clone().any(|events| events.contains_key(&*event.name))
            && self.undeclared.is_news(("event", &event.name), sim.clock.now)
        {
            let cause = unknown("event", &event.name, known.flat_map(|events| events.keys()));
            sim.outbox
                .warnings
                .push(undeclared(format!("no mind can hear this until games/ declares it: {cause}")));
        }
        Ok(())
    }
}

fn keep(sim: &Sim, key: &str, text: &str) -> Result<Symbol> {
    let kept = sim.world.texts.keep(text);
    kept.map_err(|cause| Problem::new(cause).within(key).of_kind(ProblemKind::OverLimit).into())
}

fn undeclared(message: String) -> Problem {
    Problem::new(message).of_kind(ProblemKind::Undeclared)
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::refused(otherwise)) }
}

fn require_room(count: usize, what: &str, limit: usize) -> Result<()> {
    if count <= limit {
        Ok(())
    } else {
        let message = format!("there are more than {limit} {what}, which is the limit");
        Err(Problem::new(message).of_kind(ProblemKind::OverLimit).into())
    }
}

fn check_zone(zone: &Zone) -> Result<()> {
    let names = [&zone.name].into_iter().chain(&zone.subgraph).chain(&zone.style);
    require_room(names.map(String::len).max().unwrap_or(0), "bytes in a name", limits::NAME_BYTES / 4)?;
    require_room(zone.areas.values().map(Vec::len).sum(), "firing positions", limits::POSITIONS)?;
    zone.bounds.iter().flatten().try_for_each(|&corner| check_pos("bounds", corner))?;
    zone.areas.values().flatten().try_for_each(|&pos| check_pos("a firing position", pos))?;
    zone.params.iter().try_for_each(|(name, value)| check_value(name, value))?;
    require(zone.strength.is_none_or(f64::is_finite), "strength must be finite")
}

fn check_route(name: &str, points: &[[f32; 3]]) -> Result<()> {
    require_room(name.len(), "bytes in a name", limits::NAME_BYTES / 4)?;
    require_room(points.len(), "points", limits::ROUTE_POINTS)?;
    points.iter().try_for_each(|&pos| check_pos("a point", pos))
}

fn check_dt(dt: f64, clock: &Clock) -> Result<()> {
    const MORE_THAN_A_TICK_COUNTS: u64 = 1 << 40;
    if dt.is_nan() || dt < 0.0 {
        return Err(Error::refused(format!("it is {dt}; expected a number of seconds, 0 or more")));
    }
    require(
        clock.counts_left() > Some(MORE_THAN_A_TICK_COUNTS),
        "game time cannot go on, as the count of ticks, agents or Operates is at its end",
    )?;
    require(
        clock.now.saturating_add(nanos(dt)) <= nanos(limits::GAME_TIME_S),
        "game time would pass its limit of 100 years",
    )
}

fn check_pos(name: &str, pos: [f32; 3]) -> Result<()> {
    if is_on_the_map(pos) {
        return Ok(());
    }
    Err(Error::refused(format!(
        "{name} is {pos:?}; expected finite numbers within ±{:e}",
        limits::COORDINATE_M
    )))
}

fn check_message(name: &str, value: &Value) -> Result<()> {
    check_value(name, value)?;
    require_room(value.bytes(), "bytes in it", limits::MESSAGE_BYTES)
}

pub(super) fn check_value(name: &str, value: &Value) -> Result<()> {
    if value.is_sound(limits::NESTING) {
        return Ok(());
    }
    Err(Error::refused(format!("`{name}` is not finite, or is nested more than {} deep", limits::NESTING)))
}
