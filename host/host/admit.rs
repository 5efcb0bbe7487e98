//! Applies a frame that has passed its checks: to the world mirror, and to the agents that it concerns.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::Host;
use super::roster::Seat;
use super::validate::Casting;
use crate::agent::{Agent, Message, Nanos, nanos, phase, seconds};
use crate::frame::Rare;
use crate::methods::{Recipe, Resolved};
use crate::spatial::{Shape, Walls};
use crate::world::{Death, Place, Symbol};
use crate::{Done, Event, Frame};

impl Host {
    /// Advances the clock too. The frame's changes are taken to have been made at the time of the one before.
    pub(super) fn admit(&mut self, frame: &Frame) {
        let before = self.clock.now;
        (self.clock.tick, self.clock.now) = (self.clock.tick + 1, before + nanos(frame.dt));
        let _span = tracing::debug_span!("admit", entities = frame.set.len()).entered();
        let mut checked = std::mem::take(&mut self.checked);
        // A crowd's bodies are not in the cache. Finding them all first lets each be fetched before it is wanted.
        checked.places.clear();
        let mut reborn: FxHashSet<_> =
            checked.renewed.iter().copied().filter(|&id| self.world.place(id).is_some()).collect();
        self.world.board.lose_members(reborn.iter().copied());
        let mut late = FxHashSet::default();
        self.world.just_gone.age(seconds(before));
        for entity in &frame.set {
            let place = self.world.place(entity.id);
            if place.is_none() && self.world.just_gone.has(entity.id) && !checked.introduces(entity.id) {
                late.insert(entity.id);
            } else if place.is_none() && self.world.gone.has(entity.id) {
                reborn.insert(entity.id);
            }
            checked.places.push(place.unwrap_or_default());
        }
        if !reborn.is_empty() {
            self.forget_everywhere(&reborn);
        }
        let (mut props, mut rares) = (&checked.props[..], checked.rare.iter());
        for (nth, entity) in frame.set.iter().enumerate() {
            checked.places.get(nth + 8).into_iter().for_each(|&later| self.world.fetch(later));
            let rare = entity.rare.as_deref().and_then(|rare| Some((rare, rares.next()?)));
            let own = props.split_off(..entity.props.iter().len()).unwrap_or_default();
            if !late.is_empty() && late.contains(&entity.id) {
                continue;
            }
            if entity.is_new() {
                self.depart(entity.id);
            }
            let may_die = rare.is_some() || !entity.props.is_empty();
            let lived = if may_die { self.lives_of(entity.id) } else { 0 };
            let mut place = checked.places[nth];
            let is_known = self.world.body_near(entity.id, &mut place).is_some();
            let place = match (rare.and_then(|(_, (kind, _))| *kind), is_known) {
                (None, true) => place,
                (kind, _) => self.world.admit(entity.id, kind.unwrap_or(Symbol::THING)),
            };
            if let Some(pos) = entity.pos {
                self.world.move_to(place, pos);
            }
            let body = self.world.at_mut(place);
            // Games send their velocity as facing, and one that stands still keeps facing as it did.
            if let Some(facing) = entity.facing.and_then(|facing| Vec3::from(facing).try_normalize()) {
                body.facing = facing.into();
            }
            let has_changed =
                own.iter().filter(|&&(name, cell)| body.props.set(name, cell)).count() > 0 || rare.is_some();
            if let Some((rare, (_, casting))) = rare {
                self.admit_rare(entity.id, place, rare, casting.as_ref(), before);
            }
            if lived != 0 {
                self.note_deaths(place, lived);
            }
            if has_changed && let Some(index) = self.roster.seats.get_index_of(&entity.id) {
                self.roster.seats[index].agent.doze.until = 0;
                self.follow_life(index);
            }
        }
        let removed = || frame.remove.iter().copied().filter(|id| !checked.renewed.contains(id));
        for id in removed() {
            if checked.gives_a_kind_to(id) {
                self.warn_once("new", || {
                    format!(
                        "entity {id} is removed by a frame that also sets its kind, so it is gone. \
                         To give its id to another entity in one frame, set that with \"new\": true"
                    )
                });
            }
            self.depart(id);
        }
        if checked.globals.iter().filter(|&&(name, cell)| self.world.globals.set(name, cell)).count() > 0 {
            self.world.globals_version = self.world.globals_version.wrapping_add(1);
        }
        if let Some(walls) = &frame.walls {
            self.world.walls = Walls::new(walls.clone()).into();
        }
        self.direct(frame);
        self.world.board.lose_members(removed());
        self.world.board.disband_the_emptied();
        self.weed_the_gone();
        frame
            .events
            .iter()
            .zip(&checked.events)
            .for_each(|(event, &name)| self.announce(event, name, before));
        frame.done.iter().for_each(|done| self.finish(done));
        self.checked = checked;
    }

    fn direct(&mut self, frame: &Frame) {
        if frame.zones.is_none() && frame.orders.is_empty() && frame.squads.is_empty() {
            return;
        }
        let (now_s, board) = (self.time(), &mut self.world.board);
        frame.zones.iter().for_each(|zones| board.set_zones(zones));
        board.orders.extend(frame.orders.iter().map(|(name, order)| (name.into(), order.clone())));
        board.orders.retain(|_, order| !order.is_nil());
        frame.squads.iter().for_each(|squad| board.set_squad(squad, now_s));
        let members = frame.squads.iter().flat_map(|squad| squad.members.iter().flatten());
        let concerned: Vec<_> = match frame.zones {
            Some(_) => (0..self.roster.seats.len()).collect(),
            None => members.filter_map(|id| self.roster.seats.get_index_of(id)).collect(),
        };
        concerned.into_iter().for_each(|index| self.roster.rouse(index));
    }

    /// A bit for each of the mourning minds' ideas of life, by which an entity lives.
    fn lives_of(&self, id: u64) -> u64 {
        let lives = self.makeups.mourned.iter().zip(0..u64::BITS);
        lives
            .map(|(&life, bit)| u64::from(self.world.body(id).is_some_and(|it| it.is_alive(life))) << bit)
            .sum()
    }

    fn note_deaths(&mut self, place: Place, lived: u64) {
        for (&life, bit) in self.makeups.mourned.iter().zip(0..u64::BITS) {
            if lived >> bit & 1 == 1 && !self.world.at(place).is_alive(life) {
                let (at_s, kind, body) =
                    (self.time(), self.world.kind_at(place), self.world.at(place).clone());
                self.world.deaths.add(Death { at_s, kind, life, body });
            }
        }
    }

    fn admit_rare(&mut self, id: u64, place: Place, rare: &Rare, casting: Option<&Casting>, before: Nanos) {
        let body = self.world.at_mut(place);
        body.alive = rare.alive.unwrap_or(body.alive);
        if let Some(sees) = &rare.sees {
            let reach = body.reach.get_or_insert_default();
            reach.sees.clone_from(sees);
            reach.sees.iter_mut().for_each(|sees| sees.sort_unstable());
        }
        if let Some(path_m) = &rare.path_m {
            body.reach.get_or_insert_default().path_m.clone_from(path_m);
        }
        match (casting, self.roster.seats.get_index_of(&id)) {
            (Some(Casting::Dismissed), _) => self.dismiss(id, "removed"),
            (Some(Casting::As(cast)), Some(index)) => self.recast(index, &cast.0, &cast.1),
            (Some(Casting::As(cast)), None) => self.spawn(id, place, &cast.0, &cast.1, before),
            (None, _) => {}
        }
        if let Some((home, seat)) = rare.home.zip(self.roster.seats.get_mut(&id)) {
            seat.agent.home = home;
        }
    }

    pub(super) fn spawn(
        &mut self,
        id: u64,
        place: Place,
        recipe: &Recipe,
        resolved: &Arc<Resolved>,
        before: Nanos,
    ) {
        let layout = resolved.shape.layout.clone();
        let agent = Agent::new(id, self.clock.seed, &layout, self.world.at(place).pos, before);
        let mut seat = Seat {
            agent,
            makeup: self.makeups.acquire(recipe, resolved),
            layout,
            place,
            working: Vec::new(),
        };
        seat.agent.next_think = before + phase(self.clock.spawned, seat.think_interval(resolved));
        seat.agent.deaths_known = self.world.deaths.total();
        self.clock.spawned += 1;
        self.roster.add(id, seat);
    }

    /// Gives a live agent other presets, values or Methods. Only another mind interrupts it.
    pub(super) fn recast(&mut self, index: usize, recipe: &Recipe, resolved: &Arc<Resolved>) {
        let old = self.roster.seats[index].makeup;
        let is_swap = self.makeups[old].recipe.mind != recipe.mind;
        self.roster.seats[index].makeup = self.makeups.acquire(recipe, resolved);
        self.makeups.release(old);
        if self.roster.seats[index].makeup != old {
            self.faults.holds.free(self.roster.id_at(index));
        }
        if is_swap {
            self.end_all(index, "swapped");
            self.stop_following(index);
            let seat = &mut self.roster.seats[index];
            seat.catch_up(resolved);
            let kept = seat.agent.lists.outlasting_a_swap(&seat.layout, true);
            seat.agent.start_afresh(&seat.layout);
            seat.agent.lists = kept;
            seat.agent.lessons.clear();
        }
        self.roster.seats[index].hasten(resolved, self.clock.now, index as u64);
        self.roster.rouse(index);
    }

    pub(super) fn dismiss(&mut self, id: u64, outcome: &str) {
        let Some(index) = self.roster.seats.get_index_of(&id) else { return };
        self.end_all(index, outcome);
        self.stop_following(index);
        self.faults.holds.free(id);
        self.roster.remove(index).into_iter().for_each(|seat| self.makeups.release(seat.makeup));
    }

    /// Kills or revives an agent, if its body says so.
    pub(super) fn follow_life(&mut self, index: usize) {
        let Some((&id, seat)) = self.roster.seats.get_index_mut(index) else { return };
        let life = self.makeups[seat.makeup].resolved.shape.life;
        let alive = self.world.body_near(id, &mut seat.place).is_some_and(|body| body.is_alive(life));
        if alive == seat.agent.alive {
            return;
        }
        self.end_all(index, if alive { "revived" } else { "died" });
        let Seat { agent, layout, .. } = &mut self.roster.seats[index];
        agent.alive = alive;
        agent.start_afresh(layout);
        agent.cells.truncate(layout.state.len());
        if alive {
            (agent.last_think, agent.deaths_known) = (self.clock.now, self.world.deaths.total());
        } else {
            agent.inbox.push(Message::Died);
        }
        self.roster.rouse(index);
    }

    /// Tells an event to its target, to every agent near enough to hear it, and to its source if that listens.
    fn announce(&mut self, event: &Event, name: Symbol, when: Nanos) {
        let mut hearers: Vec<usize> =
            event.target.and_then(|id| self.roster.seats.get_index_of(&id)).into_iter().collect();
        let source = event
            .source
            .filter(|_| event.source != event.target)
            .and_then(|id| self.roster.seats.get_full(&id));
        hearers.extend(source.and_then(|(index, _, seat)| {
            self.makeups[seat.makeup].resolved.shape.hearing(name)?.by_source.then_some(index)
        }));
        let body_at = |id: Option<u64>| Some(self.world.body(id?)?.pos);
        let at = event.pos.or_else(|| body_at(event.target.or(event.source)));
        let farthest_m = self.makeups.hearing_m.get(&name).copied().filter(|&farthest_m| farthest_m > 0.0);
        if let Some((at, farthest_m)) = at.zip(farthest_m) {
            self.world.index_all();
            for herd in self.world.herds() {
                herd.grid.visit(&Shape::sphere(at, farthest_m as f32), |hit| {
                    let id = herd.bodies[hit.key as usize].id;
                    let Some((index, _, seat)) = self.roster.seats.get_full(&id) else { return };
                    let resolved = &self.makeups[seat.makeup].resolved;
                    let range = resolved.shape.hearing(name).and_then(|heard| heard.hearing_m);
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
            if self.makeups[self.roster.seats[index].makeup].resolved.shape.hearing(name).is_some() {
                self.tell(index, shared.get_or_insert_with(|| Arc::new(event.clone())), when);
            }
        }
    }

    pub(super) fn tell(&mut self, index: usize, event: &Arc<Event>, when: Nanos) {
        let id = self.roster.id_at(index);
        let seat = &mut self.roster.seats[index];
        if let Some(warning) = seat.agent.hear(id, event, when) {
            let mind = self.makeups[seat.makeup].resolved.shape.mind;
            self.warn(id, mind, warning.into());
        }
        self.roster.rouse(index);
    }

    fn finish(&mut self, done: &Done) {
        let Some(index) =
            self.owners.remove(&done.op).and_then(|it| self.roster.seats.get_index_of(&it.agent))
        else {
            return;
        };
        let outcome = if done.ok { Symbol::SUCCESS } else { Symbol::FAILURE };
        let ended =
            self.with_ledger(index, |ledger| ledger.end_operate(done.op, outcome.as_str(), &done.result));
        self.roster.seats[index].agent.tell_of_end(ended, outcome, done.result.clone());
        self.roster.rouse(index);
    }
}
