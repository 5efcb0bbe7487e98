//! A hero's body: how it strikes, falls and recovers. Its scene says where it goes.

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::body::Body;
use super::enemy::Enemy;
use super::{FRAMES_PER_S, Moment};
use crate::Event;

/// In the order of their ids.
pub const KINDS: [&str; 2] = ["player", "companion"];
/// A little faster than an enemy, so a hero can always get away.
pub const SPEED_M_PER_S: f32 = 3.6;
/// The player has a bow.
pub const BOW_M: f32 = 7.0;
/// The companion has a sword.
pub const SWORD_M: f32 = 1.8;
const MAX_HP: f32 = 100.0;
const DAMAGE: std::ops::RangeInclusive<u8> = 8..=14;
const FRAMES_PER_BLOW: u64 = FRAMES_PER_S;
/// How long it must be left alone before it mends.
const REST_FRAMES: u64 = 2 * FRAMES_PER_S;
const MEND_HP_PER_S: f32 = 20.0;
const DOWN_FRAMES: u64 = 5 * FRAMES_PER_S;

pub struct Hero {
    pub body: Body,
    pub kind: &'static str,
    disturbed_at: u64,
    ready_at: u64,
}

impl Hero {
    pub fn new(id: u64, kind: &'static str, pos: Vec2) -> Self {
        Self { body: Body::new(id, pos, MAX_HP), kind, disturbed_at: 0, ready_at: 0 }
    }

    pub fn walk(&mut self, to: Vec2, within_m: f32, moment: &Moment) -> bool {
        self.body.lives() && self.body.approach(to, within_m, SPEED_M_PER_S, moment.map)
    }

    /// Hits an enemy, if it can just now.
    pub fn strike(&mut self, enemy: &mut Enemy, reach_m: f32, luck: &mut Pcg32, moment: &mut Moment) {
        let able = moment.frames >= self.ready_at && self.body.lives() && enemy.body.lives();
        if able && self.body.reaches(enemy.body.pos, reach_m, moment.map) {
            let damage = luck.random_range(DAMAGE);
            let hit = Event::new("hit").target(enemy.body.id).source(self.body.id);
            moment.frame.events.push(hit.with("amount", f64::from(damage)));
            enemy.suffer(damage.into(), self.kind, moment);
            self.ready_at = moment.frames + FRAMES_PER_BLOW;
        }
    }

    pub fn suffer(&mut self, damage: f32, moment: &mut Moment) {
        moment.tally.damage_dealt += f64::from(self.body.wound(damage));
        self.disturbed_at = moment.frames;
        if !self.body.lives() {
            moment.tell(|| format!("the {} falls", self.kind));
        }
    }

    /// A hero cannot rest under a swing. If it could, a blow that landed might still leave it with more health.
    pub fn threaten(&mut self, frames: u64) {
        if self.body.lives() {
            self.disturbed_at = frames;
        }
    }

    pub fn recover(&mut self, moment: &mut Moment) {
        let quiet_frames = moment.frames - self.disturbed_at;
        if self.body.lives() && quiet_frames >= REST_FRAMES {
            self.body.mend(MEND_HP_PER_S, moment.frames);
        } else if quiet_frames >= DOWN_FRAMES {
            self.body.hp = self.body.max_hp;
            moment.tell(|| format!("the {} gets up again", self.kind));
        }
    }
}
