//! A soldier's body, and who stands where at the start.

use glam::Vec2;

use super::map::in_world;
use crate::Entity;

/// Each one's squad, character and place, by id.
pub const ROSTER: [(&str, &str, Vec2); 8] = [
    ("blue", "marine", Vec2::new(54.5, 12.5)),
    ("blue", "marine", Vec2::new(54.5, 24.5)),
    ("blue", "sniper", Vec2::new(61.5, 14.5)),
    ("red", "captain", Vec2::new(9.5, 15.5)),
    ("red", "grunt", Vec2::new(4.5, 24.5)),
    ("red", "grunt", Vec2::new(5.5, 20.5)),
    ("red", "grunt", Vec2::new(5.5, 14.5)),
    ("red", "grunt", Vec2::new(4.5, 9.5)),
];

/// What an Operate that lasts has a soldier doing.
pub enum Work {
    Walk { path: Vec<Vec2>, speed: f32 },
    Shoot { target: usize, damage: f32, range_m: f32, accuracy: f64 },
    LookAround,
    Heave,
    Bandage,
}

pub struct Job {
    pub op: u64,
    pub work: Work,
    pub left_s: f32,
}

pub struct Soldier {
    pub id: u64,
    pub squad: &'static str,
    pub character: &'static str,
    pub pos: Vec2,
    pub facing: Vec2,
    pub health: f32,
    /// The damage that takes all its health.
    pub vitality: f32,
    pub is_gunner: bool,
    pub is_confused: bool,
    pub jobs: Vec<Job>,
}

impl Soldier {
    pub fn new(id: u64, (squad, character, pos): (&'static str, &'static str, Vec2)) -> Self {
        let facing = if squad == "red" { Vec2::X } else { Vec2::NEG_X };
        let (is_gunner, is_confused, jobs) = <_>::default();
        Self { id, squad, character, pos, facing, health: 1.0, vitality: 100.0, is_gunner, is_confused, jobs }
    }

    pub fn name(&self) -> String {
        format!("{} {} {}", self.squad, self.character, self.id)
    }

    pub fn lives(&self) -> bool {
        self.health > 0.0
    }

    pub fn leads(&self) -> bool {
        self.character == "captain"
    }

    pub fn face(&mut self, pos: Vec2) {
        self.facing = (pos - self.pos).normalize_or(self.facing);
    }

    /// Says whether it has arrived.
    pub fn walk(&mut self, path: &mut Vec<Vec2>, mut metres: f32) -> bool {
        while let Some(&next) = path.last().filter(|_| metres > 0.0) {
            let distance = self.pos.distance(next);
            self.face(next);
            self.pos = self.pos.move_towards(next, metres);
            path.pop_if(|_| distance <= metres);
            metres -= distance;
        }
        path.is_empty()
    }

    pub fn report(&self) -> Entity {
        let entity = Entity::new(self.id).pos(in_world(self.pos)).facing(in_world(self.facing));
        entity.prop("health", self.health).prop("seat", if self.is_gunner { "gunner" } else { "none" })
    }
}
