//! Reads an Operate. Its arguments come from a designer's Methods, and so may be anything.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::fish::Bait;
use crate::Operate;

#[derive(Clone, Copy)]
pub enum Request {
    Turn { heading_deg: f32 },
    Walk { to: Vec2, within_m: f32 },
    FlyDrone { distance_m: f32 },
    ChangeBait(Bait),
    Cast { at: Vec2 },
    Wait { seconds: f32 },
    Strike { delay_s: f32 },
    Reel { effort: f32 },
}

/// Beyond this a number is a mistake, and its square might not be finite.
const HUGE: f32 = 1e6;

impl Request {
    /// The request, or why the game will not carry it out.
    pub fn read(operate: &Operate) -> Result<Self, String> {
        let args = &operate.args;
        let number = |name: &str, range: RangeInclusive<f32>| {
            let given = args[name].as_number().map(|it| it as f32).filter(|it| range.contains(it));
            given.ok_or_else(|| {
                format!("{name} is {}; expected {} to {}", args[name], range.start(), range.end())
            })
        };
        let point = |name: &str| {
            let given = args[name].as_pos().filter(|pos| pos.iter().all(|it| it.abs() <= HUGE));
            given
                .map(|[x, _, z]| Vec2::new(x, z))
                .ok_or_else(|| format!("{name} is {}; expected a position", args[name]))
        };
        Ok(match &*operate.name {
            "turn" => Self::Turn { heading_deg: number("heading_deg", -HUGE..=HUGE)? },
            "walk" => Self::Walk {
                to: point("to")?,
                within_m: if args["within_m"].is_nil() { 0.0 } else { number("within_m", 0.0..=HUGE)? },
            },
            "fly_drone" => Self::FlyDrone { distance_m: number("distance_m", 0.0..=super::lake::BREADTH_M)? },
            "change_bait" => Self::ChangeBait(
                (args["bait"].as_text().and_then(Bait::named))
                    .ok_or_else(|| format!("bait is {}; expected worm, spinner or minnow", args["bait"]))?,
            ),
            "cast" => Self::Cast { at: point("at")? },
            "wait" => Self::Wait { seconds: number("seconds", 0.0..=HUGE)? },
            "strike" => Self::Strike { delay_s: number("delay_s", 0.0..=HUGE)? },
            "reel" => Self::Reel { effort: number("effort", 0.0..=1.0)? },
            other => return Err(format!("the game has no Operate `{other}`")),
        })
    }
}
