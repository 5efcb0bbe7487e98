//! A monster or a raider: its body, what it is busy with, and what of that the host has yet to hear.

use glam::Vec2;

use super::DT_S;
use super::skill::{FRENZIED, SHIELDED, Skill};
use crate::Entity;

#[derive(Clone, Copy, PartialEq)]
pub enum Breed {
    Guard,
    Wolf,
    Warlord,
    Shaman,
    Raider,
}

impl Breed {
    /// Its `monster` property, its name, its health and its speed in metres a second.
    pub fn traits(self) -> (u32, &'static str, f32, f32) {
        match self {
            Self::Guard => (1, "the guard", 1500.0, 3.0),
            Self::Wolf => (201, "wolf", 130.0, 5.0),
            Self::Warlord => (202, "the warlord", 1000.0, 3.2),
            Self::Shaman => (203, "shaman", 150.0, 3.0),
            Self::Raider => (0, "raider", 340.0, 4.0),
        }
    }
}

pub struct Cast {
    /// A raider's is for no Operate.
    pub op: Option<u64>,
    pub skill: &'static Skill,
    pub level: f32,
    pub target: u64,
    pub left_s: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// To a point, which is drawn anew for each loop.
    Wander(Vec2),
    Chase(u64),
    /// From a point.
    Flee(Vec2),
    Home,
}

pub struct Move {
    pub op: u64,
    pub way: Way,
    pub duration_s: f32,
    pub gap_s: f32,
    pub loops_left: u64,
    /// Below 0 during the gap between two loops.
    pub elapsed_s: f32,
}

/// What changes seldom, and is sent whole when it does.
#[derive(Clone, Copy, Default, PartialEq)]
struct Props {
    hp: f32,
    state: u32,
    casting: u32,
    buffs: [bool; 2],
}

const BUFFS: [u32; 2] = [FRENZIED, SHIELDED];

pub struct Fighter {
    pub id: u64,
    pub breed: Breed,
    pub pos: Vec2,
    pub home: Vec2,
    pub facing: Vec2,
    pub hp: f32,
    pub casts: Vec<Cast>,
    pub moving: Option<Move>,
    /// Who last hit or provoked it.
    pub foe: Option<u64>,
    pub stunned_s: f32,
    /// How long since it was hurt.
    pub calm_s: f32,
    buffs_s: [f32; 2],
    told: Option<(Vec2, Vec2, Props)>,
}

impl Fighter {
    pub fn new(id: u64, breed: Breed, pos: Vec2) -> Self {
        let (hp, (casts, moving, foe, stunned_s, buffs_s, told)) = (breed.traits().2, <_>::default());
        Self {
            id,
            breed,
            pos,
            home: pos,
            facing: Vec2::X,
            hp,
            casts,
            moving,
            foe,
            stunned_s,
            calm_s: 60.0,
            buffs_s,
            told,
        }
    }

    pub fn name(&self) -> String {
        let name = self.breed.traits().1;
        if name.starts_with("the ") { name.into() } else { format!("{name} {}", self.id) }
    }

    pub fn max_hp(&self) -> f32 {
        self.breed.traits().2
    }

    pub fn lives(&self) -> bool {
        self.hp > 0.0
    }

    pub fn has(&self, buff: u32) -> bool {
        BUFFS.iter().zip(self.buffs_s).any(|(&id, left_s)| id == buff && left_s > 0.0)
    }

    pub fn give(&mut self, buff: u32, for_s: f32) {
        for (_, left_s) in BUFFS.iter().zip(&mut self.buffs_s).filter(|(id, _)| **id == buff) {
            *left_s = for_s;
        }
    }

    pub fn face(&mut self, point: Vec2) {
        self.facing = (point - self.pos).normalize_or(self.facing);
    }

    /// Walks for one frame, unless it is near enough already. Says whether it is.
    pub fn approach(&mut self, to: Vec2, within_m: f32) -> bool {
        let is_there = self.pos.distance(to) <= within_m;
        if !is_there {
            self.face(to);
            self.pos = self.pos.move_towards(to, self.breed.traits().3 * DT_S);
        }
        is_there
    }

    pub fn age(&mut self) {
        self.calm_s += DT_S;
        for left_s in self.buffs_s.iter_mut().chain([&mut self.stunned_s]) {
            *left_s = (*left_s - DT_S).max(0.0);
        }
    }

    fn props(&self) -> Props {
        let state = match self.moving {
            _ if self.stunned_s > 0.0 => 4,
            Some(Move { way: Way::Flee(_), .. }) => 3,
            _ if self.calm_s < 5.0 => 2,
            _ => 1,
        };
        let casting = self.casts.first().map_or(0, |cast| cast.skill.id);
        Props { hp: self.hp, state, casting, buffs: self.buffs_s.map(|left_s| left_s > 0.0) }
    }

    /// What has changed, and whether this is the first that the host hears of it. `origin` is its gate's.
    pub fn report(&mut self, origin: Vec2) -> Option<(Entity, bool)> {
        let now = (self.pos, self.facing, self.props());
        let told = self.told.replace(now);
        if told == Some(now) {
            return None;
        }
        let (at, props) = (origin + self.pos, now.2);
        let mut entity =
            Entity::new(self.id).pos([at.x, 0.0, at.y]).facing([self.facing.x, 0.0, self.facing.y]);
        if told.is_none_or(|told| told.2 != props) {
            let buffs: Vec<_> = BUFFS.into_iter().filter(|&buff| self.has(buff)).collect();
            entity = entity.prop("hp", props.hp).prop("state", props.state);
            entity = entity.prop("casting", props.casting).prop("buffs", buffs);
        }
        if told.is_none() {
            entity = match self.breed {
                Breed::Raider => entity.kind("player").prop("faction", 1),
                breed => entity.kind("monster").prop("faction", 2).prop("monster", breed.traits().0),
            };
            entity = entity.prop("max_hp", self.max_hp());
        }
        Some((entity, told.is_none()))
    }
}
