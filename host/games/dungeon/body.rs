//! What enemies and heroes have in common: a place and health, and what of those the host has yet to hear.

use glam::Vec2;

use super::map::Map;
use super::{FRAMES_PER_S, Moment};
use crate::Entity;

/// Health comes back in steps, so that a resting figure is seldom in a frame.
const MENDS_PER_S: u64 = 2;

pub struct Body {
    pub id: u64,
    pub pos: Vec2,
    pub hp: f32,
    pub max_hp: f32,
    told_pos: Vec2,
    told_hp: f32,
}

impl Body {
    pub fn new(id: u64, pos: Vec2, max_hp: f32) -> Self {
        Self { id, pos, hp: max_hp, max_hp, told_pos: pos, told_hp: max_hp }
    }

    pub fn lives(&self) -> bool {
        self.hp > 0.0
    }

    /// Whether a point is this near, with no wall between.
    pub fn reaches(&self, point: Vec2, reach_m: f32, map: Map) -> bool {
        self.pos.distance_squared(point) <= reach_m * reach_m && map.clear(self.pos, point)
    }

    /// Walks for one frame, unless it is already near enough. Says whether it walked.
    pub fn approach(&mut self, to: Vec2, within_m: f32, speed_m_per_s: f32, map: Map) -> bool {
        let far = !self.reaches(to, within_m, map);
        if far {
            self.pos = map.stride(self.pos, to, speed_m_per_s);
        }
        far
    }

    /// Gives the health that was really lost.
    pub fn wound(&mut self, damage: f32) -> f32 {
        let lost = damage.min(self.hp);
        self.hp -= lost;
        lost
    }

    pub fn mend(&mut self, hp_per_s: f32, frames: u64) {
        if frames.is_multiple_of(FRAMES_PER_S / MENDS_PER_S) {
            self.hp = self.max_hp.min(self.hp + hp_per_s / MENDS_PER_S as f32);
        }
    }

    pub fn introduce(&self, kind: &'static str, faction: &'static str, map: Map) -> Entity {
        let entity = Entity::new(self.id).kind(kind).pos(map.in_world(self.pos)).prop("faction", faction);
        entity.prop("hp", f64::from(self.hp)).prop("max_hp", f64::from(self.max_hp))
    }

    pub fn report(&mut self, moment: &mut Moment) {
        let (moved, hp_changed) = (self.pos != self.told_pos, self.hp != self.told_hp);
        if !moved && !hp_changed {
            return;
        }
        let mut entity = Entity::new(self.id);
        if moved {
            let way = self.pos - self.told_pos;
            let way = way.normalize_or(Vec2::X);
            entity = entity.pos(moment.map.in_world(self.pos)).facing([way.x, 0.0, way.y]);
        }
        if hp_changed {
            entity = entity.prop("hp", f64::from(self.hp));
        }
        moment.frame.set.push(entity);
        (self.told_pos, self.told_hp) = (self.pos, self.hp);
    }
}
