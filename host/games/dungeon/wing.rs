//! One copy of a scene, with its own enemies and heroes. Wings never meet, so a crowd's cost is linear.

use std::ops::Range;

use glam::Vec2;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::enemy::Enemy;
use super::hero::{Hero, KINDS};
use super::map::Map;
use super::scene::{Scene, Script};
use super::{Moment, Setup};
use crate::Frame;

pub struct Wing {
    pub map: Map,
    pub enemies: Vec<Enemy>,
    /// The player, and then any companion.
    heroes: Vec<Hero>,
    script: Script,
    luck: Pcg32,
}

impl Wing {
    pub fn new(scene: Scene, map: Map, enemy_ids: Range<u64>, player_id: u64, seed: u64) -> Self {
        let mut luck = Pcg32::seed_from_u64(xxh3_64_with_seed(&enemy_ids.start.to_le_bytes(), seed));
        let enemies = enemy_ids.enumerate().map(|(place, id)| scene.enemy(id, place, &mut luck)).collect();
        let heroes = (player_id..).zip(KINDS).zip(scene.entrances());
        let heroes = heroes.map(|((id, kind), pos)| Hero::new(id, kind, pos)).collect();
        Self { map, enemies, heroes, script: scene.script(&mut luck), luck }
    }

    pub fn introduce(&self, setup: &Setup, frame: &mut Frame) {
        let map = self.map;
        frame.set.extend(self.enemies.iter().map(|enemy| {
            setup.cast(enemy.body.introduce("enemy", "monsters", map).home(map.in_world(enemy.home)))
        }));
        frame.set.extend(self.heroes.iter().map(|hero| hero.body.introduce(hero.kind, "heroes", map)));
    }

    pub fn step(&mut self, moment: &mut Moment) {
        self.script.play(&mut self.heroes, &mut self.enemies, &mut self.luck, moment);
        for place in 0..self.enemies.len() {
            let quarry_at = self.enemies[place].quarry().and_then(|id| self.locate(id));
            let enemy = &mut self.enemies[place];
            enemy.work(quarry_at, &mut self.heroes, moment);
            enemy.body.report(moment);
        }
        for hero in &mut self.heroes {
            hero.recover(moment);
            hero.body.report(moment);
        }
    }

    fn locate(&self, id: u64) -> Option<Vec2> {
        let heroes = self.heroes.iter().map(|it| &it.body);
        let enemies = self.enemies.iter().map(|it| &it.body);
        heroes.chain(enemies).find(|body| body.id == id).map(|body| body.pos)
    }
}
