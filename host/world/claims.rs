//! The board's claims. Each goes to whoever has waited longest.
//!
//! Two sorts of key mean more. `slot ID of N` has room for N holders, each in a place `slot ID #NTH`. `position ID` is a
//! point on the ground, and says where after ` at ` if others are to keep their distance.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Board;
use crate::limits;
use crate::spatial::{Grid, Shape};

const POSITION: &str = "position ";

/// How a claim stands for one agent.
#[derive(Clone, Copy)]
pub enum Standing {
    Free,
    /// With the number of its place, from 1.
    Own {
        since_s: f64,
        nth: usize,
    },
    Taken {
        since_s: f64,
    },
}

/// What a key is a claim to, and for slots how many there are. That can change while they are held.
fn subject(key: &str) -> (&str, Option<usize>) {
    let parts = key.split_once(" of ").filter(|_| key.starts_with("slot "));
    let slots = parts.and_then(|(thing, count)| Some((thing, count.parse::<usize>().ok()?)));
    slots.map_or((key, None), |(thing, count)| (thing, Some(count.min(limits::SLOTS))))
}

/// The places that a claim has for holders.
fn places(key: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let (thing, slots) = subject(key);
    (1..=slots.unwrap_or(1)).map(move |nth| slots.map_or(key.into(), |_| format!("{thing} #{nth}").into()))
}

/// The same for the same place, in any zone, and after the zones are sent again.
pub fn position_id(pos: [f32; 3]) -> u64 {
    (xxhash_rust::xxh3::xxh3_64(pos.map(f32::to_le_bytes).as_flattened()) >> 16) + 1
}

pub fn position_key(pos @ [x, y, z]: [f32; 3], is_spaced: bool) -> String {
    let id = position_id(pos);
    if is_spaced { format!("{POSITION}{id} at {x} {y} {z}") } else { format!("{POSITION}{id}") }
}

/// The points that are claimed.
#[derive(Debug, Default)]
pub struct Spots {
    /// Since when each is held, and by whom. Of two that are too near, the lesser stays.
    ranks: Vec<(f64, u64)>,
    by_id: FxHashMap<u64, Vec<usize>>,
    spaced: Grid,
}

impl Spots {
    pub fn is_empty(&self) -> bool {
        self.ranks.is_empty()
    }

    /// Whether another has a better claim than this agent to a point, or to one within `spacing_m` of it.
    pub fn is_taken(&self, agent: u64, pos: [f32; 3], spacing_m: f32) -> bool {
        let here = || self.by_id.get(&position_id(pos)).into_iter().flatten().map(|&spot| self.ranks[spot]);
        let own = here().find(|&(_, holder)| holder == agent);
        let outranks = |rank: (f64, u64)| rank.1 != agent && own.is_none_or(|own| rank < own);
        let mut is_taken = here().any(outranks);
        if spacing_m > 0.0 && !is_taken {
            self.spaced.visit(&Shape::sphere(pos, spacing_m), |hit| {
                is_taken |= hit.distance_m < spacing_m && outranks(self.ranks[hit.key as usize]);
            });
        }
        is_taken
    }
}

impl Board {
    pub fn standing(&self, id: u64, key: &str) -> Standing {
        let mut standing = Standing::Taken { since_s: 0.0 };
        for (nth, place) in (1..).zip(places(key)) {
            standing = match (self.claims.get(&*place), standing) {
                (Some(&(holder, since_s)), _) if holder == id => return Standing::Own { since_s, nth },
                (Some(&(_, since_s)), Standing::Taken { .. }) => Standing::Taken { since_s },
                _ => Standing::Free,
            };
        }
        standing
    }

    /// Takes those that are free, and waits in line for the rest.
    pub fn claim(&mut self, id: u64, keys: &[String], now_s: f64) {
        for key in keys {
            let (thing, _) = subject(key);
            // Slots that a thing has gained go to those who have been waiting.
            while self.lines.contains_key(thing)
                && let Some(place) = places(key).find(|place| !self.claims.contains_key(&**place))
                && let Some(next) = self.lines.get_mut(thing).and_then(|line| line.serve())
            {
                self.hand_over(&place, Some(next), now_s);
                self.leave_line(next, thing);
            }
            match self.standing(id, key) {
                Standing::Own { .. } => {}
                Standing::Taken { .. } => match self.lines.get_mut(thing) {
                    Some(line) => line.join(id),
                    None => drop(self.lines.insert(thing.into(), vec![id].into())),
                },
                Standing::Free => {
                    self.leave_line(id, thing);
                    if let Some(place) = places(key).find(|place| !self.claims.contains_key(&**place)) {
                        self.hand_over(&place, Some(id), now_s);
                    }
                }
            }
        }
    }

    /// Lets go of those that an agent held and has not kept, or has released, and claims those that it has kept.
    pub fn renew(&mut self, id: u64, held: &[String], kept: &[String], released: &[String], now_s: f64) {
        let is_among = |keys: &[String], key: &str| keys.iter().any(|it| subject(it).0 == subject(key).0);
        let is_over = |key: &&String| !is_among(kept, key) || is_among(released, key);
        self.let_go(id, &held.iter().filter(is_over).cloned().collect::<Vec<_>>(), now_s);
        self.claim(id, kept, now_s);
    }

    /// Stops holding these, or waiting for them.
    pub fn let_go(&mut self, id: u64, keys: &[String], now_s: f64) {
        for key in keys {
            let (thing, slots) = subject(key);
            let (first, last) = match slots {
                Some(_) => (format!("{thing} #"), format!("{thing} $")),
                None => (key.clone(), key.clone()),
            };
            let own = self.claims.range(first..=last).filter(|(_, held)| held.0 == id);
            for place in own.map(|(place, _)| place.clone()).collect::<Vec<_>>() {
                let is_there = places(key).any(|it| it == place);
                let next = self.lines.get_mut(thing).filter(|_| is_there).and_then(|line| line.serve());
                self.hand_over(&place, next, now_s);
            }
            self.leave_line(id, thing);
        }
    }

    fn leave_line(&mut self, id: u64, key: &str) {
        let Some(line) = self.lines.get_mut(key) else { return };
        line.leave(id);
        if line.is_empty() {
            self.lines.remove(key);
        }
    }

    fn hand_over(&mut self, place: &str, to: Option<u64>, now_s: f64) {
        match to {
            Some(id) => self.claims.insert(place.into(), (id, now_s)),
            None => self.claims.remove(place),
        };
        if place.starts_with(POSITION) {
            self.spots.take();
        }
    }

    pub fn is_awaited(&self, key: &str) -> bool {
        self.lines.contains_key(subject(key).0)
    }

    /// It is worked out when first asked for, after any change.
    pub fn spots(&self) -> &Spots {
        self.spots.get_or_init(|| {
            let mut spots = Spots::default();
            let mut spaced = Vec::new();
            for (key, &(holder, since_s)) in self.claims.range(POSITION.to_owned()..) {
                let Some(rest) = key.strip_prefix(POSITION) else { break };
                let (id, at) = rest.split_once(" at ").unwrap_or((rest, ""));
                let Ok(id) = id.parse() else { continue };
                let at: Vec<f32> = at.split(' ').filter_map(|it| it.parse().ok()).collect();
                let pos = <[f32; 3]>::try_from(at).ok().filter(|&pos| super::is_on_the_map(pos));
                spaced.extend(pos.map(|pos| (spots.ranks.len() as u32, pos)));
                spots.by_id.entry(id).or_default().push(spots.ranks.len());
                spots.ranks.push((since_s, holder));
            }
            spots.spaced.rebuild(spaced);
            spots.into()
        })
    }
}
