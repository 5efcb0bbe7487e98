//! Applies a frame that has passed its checks: to the world mirror, and to the agents that it concerns.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::validate::{Casting, Checked};
use super::{Sim, lives, rebirth, sides, upkeep};
use crate::agent::{Nanos, nanos, seconds};
use crate::api::Rare;
use crate::spatial::{Shape, Walls};
use crate::world::{Death, Place, Symbol};
use crate::{Done, Event, Frame, Outcome, Problem, ProblemKind};

/// Advances the clock too. The frame's changes are taken to have been made at the time of the one before.
pub fn admit(sim: &mut Sim, frame: &Frame, checked: &mut Checked) {
    // Every key is named, so that a new one cannot be forgotten. `direct` and `checked` have those not used here.
    let Frame { dt, set, remove, globals: _, walls, zones: _, routes: _, orders: _, squads: _, events, done } =
        frame;
    let before = sim.clock.now;
    sim.clock.tick += 1;
    sim.clock.now += nanos(*dt);
    let _span = tracing::debug_span!("admit", entities = set.len()).entered();
    // A crowd's bodies are not in the cache. Finding them all first lets each be fetched before it is wanted.
    checked.places.clear();
    let mut reborn: FxHashSet<_> =
        checked.renewed.iter().copied().filter(|&id| sim.world.place(id).is_some()).collect();
    sim.world.board.lose_members(reborn.iter().copied());
    let mut late = FxHashSet::default();
    sim.world.just_gone.age(seconds(before));
    for entity in set {
        let place = sim.world.place(entity.id);
        if place.is_none() && sim.world.just_gone.has(entity.id) && !checked.introduces(entity.id) {
            late.insert(entity.id);
        } else if place.is_none() && sim.world.gone.has(entity.id) {
            reborn.insert(entity.id);
        }
        checked.places.push(place.unwrap_or_default());
    }
    if !reborn.is_empty() {
        rebirth::forget_everywhere(sim, &reborn);
    }
    let mut turned = FxHashMap::default();
    let mut props = &checked.props[..];
    let mut rares = checked.rare.iter();
    for (nth, entity) in set.iter().enumerate() {
        if let Some(&later) = checked.places.get(nth + 8) {
            sim.world.fetch(later);
        }
        let rare = entity.rare.as_deref().and_then(|rare| Some((rare, rares.next()?)));
        let own = props.split_off(..entity.props.iter().len()).unwrap_or_default();
        if !late.is_empty() && late.contains(&entity.id) {
            continue;
        }
        if entity.is_new() {
            rebirth::depart(sim, entity.id);
        }
        let may_die = rare.is_some() || !entity.props.is_empty();
        let lived = if may_die { lives_of(sim, entity.id) } else { 0 };
        let mut place = checked.places[nth];
        let is_known = sim.world.body_near(entity.id, &mut place).is_some();
        let place = match (rare.and_then(|(_, (kind, _))| *kind), is_known) {
            (None, true) => place,
            (kind, _) => sim.world.admit(entity.id, kind.unwrap_or(Symbol::THING)),
        };
        if let Some(pos) = entity.pos {
            sim.world.move_to(place, pos);
        }
        let body = sim.world.at_mut(place);
        // Games send their velocity as facing, and one that stands still keeps facing as it did.
        if let Some(facing) = entity.facing.and_then(|facing| Vec3::from(facing).try_normalize()) {
            body.facing = facing.into();
        }
        if let Some(&(_, faction)) = own.iter().find(|(name, _)| is_known && *name == Symbol::FACTION)
            && faction != body.props.get(Symbol::FACTION)
        {
            turned.entry(entity.id).or_insert(body.props.get(Symbol::FACTION));
        }
        let has_changed =
            own.iter().filter(|&&(name, cell)| body.props.set(name, cell)).count() > 0 || rare.is_some();
        if let Some((rare, (_, casting))) = rare {
            admit_rare(sim, entity.id, place, rare, casting.as_ref(), before);
        }
        if lived != 0 {
            note_deaths(sim, place, lived);
        }
        if has_changed && let Some(index) = sim.roster.seats.get_index_of(&entity.id) {
            sim.roster.seats[index].agent.doze.until = 0;
            lives::follow_life(sim, index);
        }
    }
    let removed = || remove.iter().copied().filter(|id| !checked.renewed.contains(id));
    for id in removed() {
        if checked.gives_a_kind_to(id) {
            sim.warn_once("new", || {
                let message = format!(
                    "entity {id} is removed by a frame that also sets its kind, so it is gone. \
                     To give its id to another entity in one frame, set that with \"new\": true"
                );
                Problem { entity: Some(id), ..Problem::new(message).of_kind(ProblemKind::Dropped) }
            });
        }
        rebirth::depart(sim, id);
    }
    if checked.globals.iter().filter(|&&(name, cell)| sim.world.globals.set(name, cell)).count() > 0 {
        sim.world.globals_version = sim.world.globals_version.wrapping_add(1);
    }
    if let Some(walls) = walls {
        sim.world.walls = Walls::new(walls.clone()).into();
    }
    direct(sim, frame);
    sim.world.board.lose_members(removed());
    sim.world.board.disband_the_emptied();
    upkeep::weed_the_gone(sim);
    for (event, &name) in events.iter().zip(&checked.events) {
        announce(sim, event, name, before);
    }
    // After the events, so that a blow in the same frame does not make an enemy of a new ally.
    if !turned.is_empty() {
        sides::announce(sim, &turned, before);
    }
    for done in done {
        finish(sim, done);
    }
}

fn direct(sim: &mut Sim, frame: &Frame) {
    for (name, points) in &frame.routes {
        sim.world.board.set_route(name, points.as_deref().unwrap_or(&[]));
    }
    if frame.zones.is_none() && frame.orders.is_empty() && frame.squads.is_empty() {
        return;
    }
    let now_s = sim.time();
    let board = &mut sim.world.board;
    for zones in frame.zones.iter() {
        board.set_zones(zones);
    }
    board.orders.extend(frame.orders.iter().map(|(name, order)| (name.into(), order.clone())));
    board.orders.retain(|_, order| !order.is_nil());
    for squad in frame.squads.iter() {
        board.set_squad(squad, now_s);
    }
    let members = frame.squads.iter().flat_map(|squad| squad.members.iter().flatten());
    let concerned: Vec<_> = match frame.zones {
        Some(_) => (0..sim.roster.seats.len()).collect(),
        None => members.filter_map(|id| sim.roster.seats.get_index_of(id)).collect(),
    };
    for index in concerned {
        sim.roster.rouse(index);
    }
}

/// A bit for each of the mourning minds' ideas of life, by which an entity lives.
fn lives_of(sim: &Sim, id: u64) -> u64 {
    let lives = sim.makeups.mourned.iter().zip(0..u64::BITS);
    lives.map(|(&life, bit)| u64::from(sim.world.body(id).is_some_and(|it| it.is_alive(life))) << bit).sum()
}

fn note_deaths(sim: &mut Sim, place: Place, lived: u64) {
    for (&life, bit) in sim.makeups.mourned.iter().zip(0..u64::BITS) {
        if lived >> bit & 1 == 1 && !sim.world.at(place).is_alive(life) {
            let at_s = sim.time();
            let kind = sim.world.kind_at(place);
            let body = sim.world.at(place).clone();
            sim.world.deaths.add(Death { at_s, kind, life, body });
        }
    }
}

fn admit_rare(sim: &mut Sim, id: u64, place: Place, rare: &Rare, casting: Option<&Casting>, before: Nanos) {
    // The checks have dealt with the keys that are not used here.
    let Rare { is_new: _, kind: _, mind: _, presets: _, values: _, home, alive, sees, path_m } = rare;
    let body = sim.world.at_mut(place);
    body.alive = alive.unwrap_or(body.alive);
    if let Some(sees) = sees {
        let reach = body.reach.get_or_insert_default();
        reach.sees.clone_from(sees);
        for sees in reach.sees.iter_mut() {
            sees.sort_unstable();
        }
    }
    if let Some(path_m) = path_m {
        body.reach.get_or_insert_default().path_m.clone_from(path_m);
    }
    match (casting, sim.roster.seats.get_index_of(&id)) {
        (Some(Casting::Dismissed), _) => lives::dismiss(sim, id, &Outcome::Removed),
        (Some(Casting::As(cast)), Some(index)) => lives::recast(sim, index, &cast.0, &cast.1),
        (Some(Casting::As(cast)), None) => lives::spawn(sim, id, place, &cast.0, &cast.1, before),
        (None, _) => {}
    }
    if let Some((home, seat)) = home.zip(sim.roster.seats.get_mut(&id)) {
        seat.agent.home = home;
    }
}

/// Tells an event to its target, to every agent near enough to hear it, and to its source if that listens.
fn announce(sim: &mut Sim, event: &Event, name: Symbol, when: Nanos) {
    let mut hearers: Vec<usize> =
        event.target.and_then(|id| sim.roster.seats.get_index_of(&id)).into_iter().collect();
    let source =
        event.source.filter(|_| event.source != event.target).and_then(|id| sim.roster.seats.get_full(&id));
    hearers.extend(source.and_then(|(index, _, seat)| {
        sim.makeups[seat.makeup].resolved.mould.hearing(name)?.by_source.then_some(index)
    }));
    let body_at = |id: Option<u64>| Some(sim.world.body(id?)?.pos);
    let at = event.pos.or_else(|| body_at(event.target.or(event.source)));
    let farthest_m = sim.makeups.hearing_m.get(&name).copied().filter(|&farthest_m| farthest_m > 0.0);
    if let Some((at, farthest_m)) = at.zip(farthest_m) {
        sim.world.index_all();
        for herd in sim.world.herds() {
            herd.grid.visit(&Shape::sphere(at, farthest_m as f32), |hit| {
                let id = herd.bodies[hit.key as usize].id;
                let Some((index, _, seat)) = sim.roster.seats.get_full(&id) else { return };
                let resolved = &sim.makeups[seat.makeup].resolved;
                let range = resolved.mould.hearing(name).and_then(|heard| heard.hearing_m);
                let range_m = range.map_or(0.0, |range| seat.agent.number(resolved, range));
                if range_m > 0.0
                    && f64::from(hit.distance_m) <= range_m
                    && ![event.target, event.source].contains(&Some(id))
                {
                    hearers.push(index);
                }
            });
        }
    }
    let mut shared = None;
    for index in hearers {
        if sim.makeups[sim.roster.seats[index].makeup].resolved.mould.hearing(name).is_some() {
            sim.tell(index, shared.get_or_insert_with(|| Arc::new(event.clone())), when);
        }
    }
}

fn finish(sim: &mut Sim, done: &Done) {
    let Some(index) = sim.owners.remove(&done.op).and_then(|it| sim.roster.seats.get_index_of(&it.agent))
    else {
        return;
    };
    let outcome = if done.ok { Symbol::SUCCESS } else { Symbol::FAILURE };
    let ended = sim.with_ledger(index, |ledger| ledger.end_operate(done.op, &outcome.into(), &done.result));
    sim.roster.seats[index].agent.tell_of_end(ended, outcome, done.result.clone());
    sim.roster.rouse(index);
}
