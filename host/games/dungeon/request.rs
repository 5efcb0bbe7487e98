//! Reads an Operate. Its arguments come from a designer's Methods, and so may be anything.

use glam::Vec2;

use super::map::Map;
use crate::Operate;

#[derive(Clone, Copy)]
pub enum Request {
    Work(Work),
    Animate,
    Effect,
}

/// What takes an enemy's whole body, so that it can do only one at a time.
#[derive(Clone, Copy)]
pub enum Work {
    GoTo(Vec2),
    Follow(u64),
    Attack(u64),
}

impl Request {
    /// The request, or why the game will not carry it out.
    pub fn read(operate: &Operate, map: Map) -> Result<Self, String> {
        let args = &operate.args;
        let wrong = |name: &str, expected: &str| format!("{name} is {}; expected {expected}", args[name]);
        let target = || args["target"].as_id().ok_or_else(|| wrong("target", "an entity"));
        Ok(match &*operate.name {
            "move_to" if args["target"].is_nil() => {
                let pos = args["pos"].as_pos().filter(|pos| pos.iter().all(|it| it.is_finite()));
                Self::Work(Work::GoTo(map.nearest_to(pos.ok_or_else(|| wrong("pos", "a position"))?)))
            }
            "move_to" => Self::Work(Work::Follow(target()?)),
            "attack" => Self::Work(Work::Attack(target()?)),
            "animate" => Self::Animate,
            "effect" => Self::Effect,
            other => return Err(format!("the game has no Operate `{other}`")),
        })
    }
}
