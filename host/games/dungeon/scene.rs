//! Who stands where in each scene, and what its heroes do.

use std::f32::consts::TAU;

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::body::Body;
use super::enemy::Enemy;
use super::hero::{BOW_M, Hero};
use super::map::ROOMS;
use super::tour::{PACK, Tour};
use super::{FRAMES_PER_S, Moment, SAMPLE};
use crate::games::heading;

const LEADER_HP: f32 = 200.0;
const FOLLOWER_HP: f32 = 60.0;
/// The scenes on open ground run along x, from the enemies' home to a point that is out of their sight.
const HOME: Vec2 = Vec2::new(-15.0, 0.0);
const FAR_END: Vec2 = Vec2::new(18.0, 0.0);
const KITE_M: f32 = 6.0;
const LURE_M: f32 = 4.0;
const STAND_M: f32 = 15.0;
/// Where the player and the companion appear in turn, along x from the enemy.
const SHIELD_POSES_M: [[f32; 2]; 2] = [[2.0, -1.8], [4.0, 1.0]];
const POSE_FRAMES: u64 = 4 * FRAMES_PER_S;

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    Tour,
    Kiting,
    MeatShield,
    Leash,
}

impl Scene {
    pub fn named(name: &str) -> Self {
        match name {
            "kiting" => Self::Kiting,
            "meat_shield" => Self::MeatShield,
            "leash" => Self::Leash,
            _ => Self::Tour,
        }
    }

    /// How long it takes to make its point.
    pub fn seconds(self) -> f64 {
        match self {
            Self::Tour => SAMPLE.seconds,
            Self::Kiting => 15.0,
            Self::MeatShield => 12.0,
            Self::Leash => 30.0,
        }
    }

    pub fn enemies_in_wing(self) -> usize {
        match self {
            Self::Tour => PACK * (ROOMS.len() - 1),
            Self::Kiting | Self::MeatShield => 1,
            Self::Leash => PACK,
        }
    }

    /// The enemy with this place in a wing. The first of each pack is its leader.
    pub fn enemy(self, id: u64, place: usize, luck: &mut Pcg32) -> Enemy {
        let around = heading((place % PACK) as f32 / PACK as f32 * TAU);
        let (pos, home) = match self {
            Self::Tour => {
                let stray = Vec2::new(luck.random_range(-2.0..2.0), luck.random_range(-2.0..2.0));
                let pos = ROOMS[1 + place / PACK] - around * 2.0 + stray;
                (pos, pos)
            }
            Self::Kiting | Self::MeatShield => (HOME, HOME),
            // They share one home, so only their minds keep them from stacking on it.
            Self::Leash => (HOME + around, HOME),
        };
        let max_hp = if place.is_multiple_of(PACK) { LEADER_HP } else { FOLLOWER_HP };
        Enemy::new(Body::new(id, pos, max_hp), home)
    }

    /// Where the player starts and, if there is one, the companion.
    pub fn entrances(self) -> Vec<Vec2> {
        match self {
            Self::Tour => vec![ROOMS[0] + Vec2::X * 6.0, ROOMS[0] + Vec2::new(5.0, 1.0)],
            Self::Kiting => vec![HOME + Vec2::X * KITE_M],
            Self::MeatShield => vec![FAR_END; 2],
            Self::Leash => vec![HOME + Vec2::X * STAND_M],
        }
    }

    pub fn script(self, luck: &mut Pcg32) -> Script {
        match self {
            Self::Tour => Script::Tour(Tour::new(luck)),
            Self::Kiting => Script::Kite,
            Self::MeatShield => Script::Pose,
            Self::Leash => Script::Approach,
        }
    }
}

/// What the heroes of a wing are doing.
pub enum Script {
    Tour(Tour),
    Kite,
    Pose,
    Approach,
    Lure,
    Stand,
}

impl Script {
    pub fn play(
        &mut self,
        heroes: &mut [Hero],
        enemies: &mut [Enemy],
        luck: &mut Pcg32,
        moment: &mut Moment,
    ) {
        match self {
            Self::Tour(tour) => tour.play(heroes, enemies, luck, moment),
            Self::Kite => kite(&mut heroes[0], &mut enemies[0], luck, moment),
            Self::Pose => pose(heroes, enemies[0].body.pos, moment),
            Self::Approach => {
                if moment.frames == 0 {
                    moment.tell(|| "the player walks up to the pack".into());
                }
                let player = &mut heroes[0];
                let met = enemies.iter().any(|enemy| enemy.body.reaches(player.body.pos, LURE_M, moment.map));
                if met || !player.walk(HOME, LURE_M, moment) {
                    moment.tell(|| "the player turns, and lures the pack away".into());
                    *self = Self::Lure;
                }
            }
            Self::Lure => {
                if !heroes[0].walk(HOME + Vec2::X * STAND_M, 0.01, moment) {
                    moment.tell(|| format!("the player stands still, {STAND_M} m from the pack's home"));
                    *self = Self::Stand;
                }
            }
            Self::Stand => {}
        }
    }
}

fn kite(player: &mut Hero, enemy: &mut Enemy, luck: &mut Pcg32, moment: &mut Moment) {
    if moment.frames == 0 {
        moment.tell(|| format!("the player shoots, and backs away to stay {KITE_M} m off"));
    }
    if enemy.body.reaches(player.body.pos, KITE_M, moment.map) {
        player.walk(FAR_END, 0.01, moment);
    }
    player.strike(enemy, BOW_M, luck, moment);
}

/// The heroes come and go by portal: on foot, they would be chosen between before they were in place.
fn pose(heroes: &mut [Hero], enemy_at: Vec2, moment: &mut Moment) {
    if !moment.frames.is_multiple_of(POSE_FRAMES) {
        return;
    }
    let beat = (moment.frames / POSE_FRAMES) as usize;
    if beat.is_multiple_of(2) {
        let pose = SHIELD_POSES_M[beat / 2 % SHIELD_POSES_M.len()];
        heroes.iter_mut().zip(pose).for_each(|(hero, x)| hero.body.pos = enemy_at + Vec2::X * x);
        let [player_m, companion_m] = pose.map(f32::abs);
        moment.tell(|| format!("the player appears {player_m} m from it, and the companion {companion_m} m"));
    } else {
        heroes.iter_mut().for_each(|hero| hero.body.pos = FAR_END);
        moment.tell(|| "the heroes leave by a portal".into());
    }
}
