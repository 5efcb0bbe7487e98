//! Everything between a cast and a catch.

use glam::Vec2;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::angler::{Angler, Progress};
use super::fish::describe;
use super::{DT_S, STROKE_S, Scene, lake};
use crate::Event;
use crate::games::{LEAD, power};

const LONGEST_CAST_M: f32 = 34.0;
/// The standard deviation of a cast, for each metre of its length.
const CAST_ERROR: f32 = 0.06;
/// A bait that lands this close may scare a fish.
const SPLASH_M: f32 = 1.0;
/// How often a fish with no wariness goes for the bait that suits it best.
const TEMPTED_PER_S: f32 = 0.4;
const APPROACH_M_PER_S: f32 = 1.0;
/// How long a fish keeps the bait in its mouth.
const BITE_S: f32 = 2.5;
/// The load, a fish's weight times the effort of reeling, that the rod is made for.
const ROD_KG: f32 = 6.0;
const UNHOOK_S: f32 = 1.0;
const UNHOOK_S_PER_KG: f32 = 0.7;
const NEW_LINE_S: f32 = 8.0;

#[derive(Clone, Copy)]
pub enum Line {
    In,
    Out { bait_at: Vec2, tempted: Option<u64> },
    Bite { fish: u64, for_s: f32 },
    Hooked { fish: u64 },
}

impl Line {
    pub fn name(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out { .. } => "out",
            Self::Bite { .. } => "bite",
            Self::Hooked { .. } => "hooked",
        }
    }
}

impl Angler {
    fn happens(&mut self, chance: f32) -> bool {
        self.luck.random::<f32>() < chance
    }

    pub fn cast(&mut self, at: Vec2, scene: &mut Scene<'_>) -> Progress {
        let throw = (at - self.pos).clamp_length_max(LONGEST_CAST_M);
        let error = Vec2::new(self.luck.sample(StandardNormal), self.luck.sample(StandardNormal));
        let bait_at = self.pos + throw + error * CAST_ERROR * throw.length();
        self.tally.casts += 1;
        if bait_at.y <= 0.0 || bait_at.y > lake::BREADTH_M {
            return Progress::Failed("the bait missed the water");
        }
        for fish in &mut scene.lake.fish {
            if !fish.engaged && fish.pos.distance(bait_at) < SPLASH_M && self.happens(fish.species.wariness) {
                fish.scare();
            }
        }
        self.line = Line::Out { bait_at, tempted: None };
        Progress::Done
    }

    /// What the fish do about the line in one stroke, whatever the angler is busy with.
    pub fn tend_line(&mut self, scene: &mut Scene<'_>) {
        match self.line {
            Line::In => {}
            Line::Out { bait_at, tempted: None } => {
                self.line = Line::Out { bait_at, tempted: self.tempt(bait_at, scene) };
            }
            Line::Out { bait_at, tempted: Some(id) } => {
                let fish = scene.lake.engaged(id);
                fish.pos = fish.pos.move_towards(bait_at, APPROACH_M_PER_S * STROKE_S);
                if fish.pos == bait_at {
                    self.line = Line::Bite { fish: id, for_s: 0.0 };
                    scene.frame.events.push(Event::new("bite").target(self.id).source(id));
                }
            }
            Line::Bite { for_s, .. } if for_s >= BITE_S => self.lose("spits out the bait", scene),
            Line::Bite { fish, for_s } => self.line = Line::Bite { fish, for_s: for_s + STROKE_S },
            Line::Hooked { .. } => {
                // Hard reeling tears the hook out, and a slack line lets it fall out.
                let thrown_per_s = self.effort().map_or(0.3, |effort| 0.005 + 0.1 * power(effort, 4));
                if self.happens(thrown_per_s * STROKE_S) {
                    self.lose("throws the hook", scene);
                }
            }
        }
    }

    fn tempt(&mut self, bait_at: Vec2, scene: &mut Scene<'_>) -> Option<u64> {
        let fish = scene.lake.fish.iter_mut().find(|fish| {
            let near = fish.pos.distance_squared(bait_at) < power(fish.species.scent_m, 2);
            near && !fish.engaged && fish.shy_s <= 0.0 && {
                let appetite = self.bait.appeal(fish.size_kg) * (1.0 - fish.species.wariness);
                self.happens(TEMPTED_PER_S * appetite * STROKE_S)
            }
        })?;
        fish.engaged = true;
        Some(fish.id)
    }

    /// The bigger the fish, the longer it takes to get the hook into its mouth.
    pub fn strike(&mut self, delay_s: f32, scene: &mut Scene<'_>) -> Progress {
        let Line::Bite { fish, .. } = self.line else { return Progress::Failed("nothing is biting") };
        let best_s = 0.4 + 0.1 * scene.lake.engaged(fish).size_kg;
        if self.happens(0.97 * libm::expf(-power(delay_s - best_s, 2))) {
            self.line = Line::Hooked { fish };
            return Progress::Done;
        }
        self.lose("slips the strike", scene);
        Progress::Failed("the strike missed")
    }

    /// Reels for one frame.
    pub fn reel(&mut self, effort: f32, scene: &mut Scene<'_>) -> Progress {
        let Line::Hooked { fish: id } = self.line else { return Progress::Failed("nothing is on the hook") };
        let fish = scene.lake.engaged(id);
        let size_kg = fish.size_kg;
        fish.pos = fish.pos.move_towards(self.pos, 5.0 * effort / (1.0 + 0.2 * size_kg) * DT_S);
        if fish.pos == self.pos {
            scene.lake.take_out(id, scene.frame);
            self.tally.weigh_in(size_kg);
            (self.line, self.rigging_s) = (Line::In, UNHOOK_S + UNHOOK_S_PER_KG * size_kg);
            let (angler, total_kg) = (self.id, self.tally.total_kg());
            scene.news.push(format!("angler {angler} lands {}, and has {total_kg:.1} kg", describe(size_kg)));
            Progress::Done
        } else if self.happens(0.03 * power(effort * size_kg / ROD_KG, 4) * DT_S) {
            self.lose("breaks the line", scene);
            self.rigging_s = NEW_LINE_S;
            Progress::Failed("the line broke")
        } else {
            Progress::Going
        }
    }

    /// Frees the hands for something else, at the cost of any fish that is on the line.
    pub fn wind_in(&mut self, scene: &mut Scene<'_>) {
        if let Line::Out { tempted: Some(fish), .. } = self.line {
            scene.lake.engaged(fish).engaged = false;
        }
        self.lose("is let go", scene);
    }

    fn lose(&mut self, how: &str, scene: &mut Scene<'_>) {
        if let Line::Bite { fish, .. } | Line::Hooked { fish } = std::mem::replace(&mut self.line, Line::In) {
            let fish = scene.lake.engaged(fish);
            fish.scare();
            self.tally.lost_fish += 1;
            if self.id == LEAD {
                scene.news.push(format!("{} {how}", describe(fish.size_kg)));
            }
        }
    }
}
