//! The heroes' script in the default scene: clear each room in turn, and fall back when it goes badly.

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Moment;
use super::enemy::Enemy;
use super::hero::{BOW_M, Hero, SWORD_M};
use super::map::ROOMS;

/// Every room but the first has a pack.
pub const PACK: usize = 4;
const ROOM_NAMES: [&str; 4] = ["the entrance", "the guardroom", "the crypt", "the vault"];
/// The heroes pick their enemies five times a second.
const FRAMES_PER_GLANCE: u64 = 8;
/// The companion goes for enemies that come this near to the player.
const GUARD_M: f32 = 4.0;
const HEEL_M: f32 = 1.5;
/// The share of its health with which the player comes back.
const RESTED: f32 = 0.9;

pub struct Tour {
    room: usize,
    /// The player falls back below this share of its health.
    nerve: f32,
    falling_back: bool,
    /// The places in the wing of the enemy that the player shoots at, and the one that the companion goes for.
    marks: [Option<usize>; 2],
}

impl Tour {
    pub fn new(luck: &mut Pcg32) -> Self {
        Self { room: 0, nerve: luck.random_range(0.5..0.8), falling_back: false, marks: [None; 2] }
    }

    pub fn play(
        &mut self,
        heroes: &mut [Hero],
        enemies: &mut [Enemy],
        luck: &mut Pcg32,
        moment: &mut Moment,
    ) {
        let [player, companion] = heroes else { return };
        if moment.frames.is_multiple_of(FRAMES_PER_GLANCE) {
            self.take_stock(player, enemies, moment);
            let nearest = |to: Vec2, within_m: f32| {
                let near = enemies.iter().map(|enemy| &enemy.body).enumerate();
                near.filter(|(_, it)| it.lives() && player.body.reaches(it.pos, within_m, moment.map))
                    .min_by(|a, b| a.1.pos.distance_squared(to).total_cmp(&b.1.pos.distance_squared(to)))
                    .map(|(place, _)| place)
            };
            self.marks = [nearest(player.body.pos, BOW_M), nearest(companion.body.pos, GUARD_M)];
        }

        if self.falling_back {
            player.walk(ROOMS[self.last_room()], HEEL_M, moment);
        } else if self.marks[0].is_none() {
            player.walk(self.defender(enemies).unwrap_or(ROOMS[self.room]), HEEL_M, moment);
        }
        if let Some(mark) = self.marks[0] {
            player.strike(&mut enemies[mark], BOW_M, luck, moment);
        }

        if let Some(mark) = self.marks[1] {
            companion.walk(enemies[mark].body.pos, SWORD_M / 2.0, moment);
            companion.strike(&mut enemies[mark], SWORD_M, luck, moment);
        } else {
            companion.walk(player.body.pos, HEEL_M, moment);
        }
    }

    fn last_room(&self) -> usize {
        (self.room + ROOMS.len() - 1) % ROOMS.len()
    }

    /// Where one of the living enemies of the room to be cleared is.
    fn defender(&self, enemies: &[Enemy]) -> Option<Vec2> {
        let pack = enemies.chunks(PACK).nth(self.room.checked_sub(1)?)?;
        pack.iter().find(|enemy| enemy.body.lives()).map(|enemy| enemy.body.pos)
    }

    fn take_stock(&mut self, player: &Hero, enemies: &[Enemy], moment: &mut Moment) {
        if !player.body.lives() {
            return;
        }
        let health = player.body.hp / player.body.max_hp;
        let in_room = player.body.pos.signum() == ROOMS[self.room].signum();
        if self.falling_back {
            self.falling_back = health < RESTED;
            if !self.falling_back {
                moment.tell(|| format!("the player has rested, and makes for {}", ROOM_NAMES[self.room]));
            }
        } else if health < self.nerve {
            self.falling_back = true;
            moment.tell(|| format!("the player is hurt, and falls back to {}", ROOM_NAMES[self.last_room()]));
        } else if in_room && self.defender(enemies).is_none() {
            self.room = (self.room + 1) % ROOMS.len();
            moment.tell(|| format!("the heroes make for {}", ROOM_NAMES[self.room]));
        }
    }
}
