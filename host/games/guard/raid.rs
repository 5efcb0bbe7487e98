//! The scripted raiders. One duels the guard, and a party of three goes for the wolves and then the warlord.

use glam::Vec2;

use super::fighter::{Breed, Cast, Fighter, Way};
use super::skill::{self, ARROW, FIREBALL, SHIELDED, SWORD};
use super::{DT_S, Moment};

/// Long enough for the guard's three phases, and for the first to come round again.
const DUEL_S: f32 = 54.0;
const DOWN_S: f32 = 8.0;
/// Each raider's skill, and where it comes in.
pub const RAIDERS: [(u32, Vec2); 4] = [
    (SWORD, Vec2::new(8.0, 0.0)),
    (SWORD, Vec2::new(41.0, 0.0)),
    (FIREBALL, Vec2::new(43.0, 1.0)),
    (ARROW, Vec2::new(43.0, -1.0)),
];

pub struct Raid {
    /// The duellist's id. The party's follow.
    pub first_id: u64,
    /// Below 0 until it sets out.
    pub elapsed_s: f32,
}

impl Raid {
    pub fn play(&mut self, fighters: &mut Vec<Fighter>, moment: &mut Moment) {
        self.elapsed_s += DT_S;
        if self.elapsed_s < 0.0 {
            return;
        }
        if self.elapsed_s >= DUEL_S
            && let Some(index) = fighters.iter().position(|it| it.id == self.first_id)
        {
            moment.frame.remove.push(self.first_id);
            let gone = fighters.remove(index);
            moment.tell(|| format!("{} gives up on the guard, and leaves", gone.name()));
        }
        for (id, (skill, _)) in (self.first_id..).zip(RAIDERS) {
            let Some(index) = fighters.iter().position(|it| it.id == id) else { continue };
            let quarry = quarry(&fighters[index], fighters, id == self.first_id, skill == ARROW);
            fight(&mut fighters[index], skill, quarry, moment);
        }
    }
}

/// Whoever has just gone for it, or else the nearest of those whose turn it is. The fleeing are let go, and the
/// archer leaves the shamans to the others.
fn quarry(raider: &Fighter, fighters: &[Fighter], is_duellist: bool, is_archer: bool) -> Option<(u64, Vec2)> {
    let order = |other: &Fighter| match other.breed {
        _ if !other.lives() || other.moving.as_ref().is_some_and(|it| matches!(it.way, Way::Flee(_))) => None,
        Breed::Guard => is_duellist.then_some(0),
        _ if is_duellist => None,
        Breed::Wolf if other.pos.distance(raider.pos) > 15.0 && other.hp < other.max_hp() => None,
        Breed::Wolf if raider.foe == Some(other.id) => Some(0),
        Breed::Shaman if is_archer => Some(3),
        Breed::Wolf | Breed::Shaman => Some(1),
        Breed::Warlord => Some(2),
        Breed::Raider => None,
    };
    let ranked =
        fighters.iter().filter_map(|it| Some(((order(it)?, it.pos.distance(raider.pos).to_bits()), it)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, it)| (it.id, it.pos))
}

fn fight(raider: &mut Fighter, skill: u32, quarry: Option<(u64, Vec2)>, moment: &mut Moment) {
    if !raider.lives() {
        if raider.calm_s >= DOWN_S {
            raider.hp = raider.max_hp();
            moment.tell(|| format!("{} gets up", raider.name()));
        }
        return;
    }
    if raider.hp < raider.max_hp() / 2.0 && !raider.has(SHIELDED) {
        raider.give(SHIELDED, 6.0);
    }
    let (Some((target, at)), Some(skill)) = (quarry, skill::find(skill)) else { return };
    if raider.casts.is_empty() && raider.stunned_s == 0.0 && raider.approach(at, skill.reach_m * 0.8) {
        raider.face(at);
        raider.casts.push(Cast { op: None, skill, level: 1.0, target, left_s: skill.cast_s });
    }
}
