//! The water and its stock. The shore is the x axis, and the lake deepens along +z.

use glam::Vec2;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::STROKE_S;
use super::fish::{BIG_KG, Fish, SPECIES, Species};
use crate::{Entity, Event, Frame};

pub const WIDTH_M: f32 = 80.0;
pub const BREADTH_M: f32 = 40.0;
/// How far down fish swim, for each metre out from the shore.
const SLOPE: f32 = 0.1;
/// Above every angler's id.
const FIRST_FISH: u64 = 101;
/// How long until another fish of its species takes the place of one that was landed.
const RESTOCK_S: f32 = 45.0;

/// The random stream of one angler or fish.
pub fn stream(seed: u64, id: u64) -> Pcg32 {
    Pcg32::seed_from_u64(xxh3_64_with_seed(&id.to_le_bytes(), seed))
}

pub struct Lake {
    seed: u64,
    pub fish: Vec<Fish>,
    /// The fish still to come, each with the time until it does.
    due: Vec<(&'static Species, f32)>,
    /// The weight of every fish that there has been, in the order of their ids.
    sizes_kg: Vec<f32>,
}

impl Lake {
    pub fn new(seed: u64, with_big_fish: bool) -> Self {
        let stocked = SPECIES.iter().filter(|species| with_big_fish || species.size_kg.end < BIG_KG);
        let due = stocked.flat_map(|species| std::iter::repeat_n((species, 0.0), species.count)).collect();
        Self { seed, fish: Vec::new(), due, sizes_kg: Vec::new() }
    }

    /// Moves the lake on by one stroke.
    pub fn swim(&mut self, frame: &mut Frame) {
        for fish in &mut self.fish {
            if !fish.engaged {
                fish.wander();
                if fish.leaps() {
                    frame.events.push(Event::new("splash").source(fish.id));
                }
            }
            frame.set.push(placed(fish));
        }

        self.due.iter_mut().for_each(|(_, wait_s)| *wait_s -= STROKE_S);
        for (species, _) in self.due.extract_if(.., |(_, wait_s)| *wait_s <= 0.0) {
            let id = FIRST_FISH + self.sizes_kg.len() as u64;
            let fish = Fish::new(id, species, stream(self.seed, id));
            let size_kg = (f64::from(fish.size_kg) * 10.0).round() / 10.0;
            frame.set.push(placed(&fish).kind("fish").prop("size_kg", size_kg));
            self.sizes_kg.push(fish.size_kg);
            self.fish.push(fish);
        }
    }

    /// A fish that is on a line. Only that line's angler can take it out of the lake.
    pub fn engaged(&mut self, id: u64) -> &mut Fish {
        self.fish.iter_mut().find(|fish| fish.id == id).expect("a fish on a line is in the lake")
    }

    pub fn take_out(&mut self, id: u64, frame: &mut Frame) {
        let taken = self.fish.extract_if(.., |fish| fish.id == id);
        self.due.extend(taken.map(|fish| (fish.species, RESTOCK_S)));
        frame.remove.push(id);
    }

    /// The heaviest few fish within reach of a point.
    pub fn heaviest_near(&self, point: Vec2, reach_m: f32, count: usize) -> Vec<&Fish> {
        let mut near: Vec<_> = self.fish.iter().filter(|fish| fish.pos.distance(point) <= reach_m).collect();
        near.sort_by(|a, b| b.size_kg.total_cmp(&a.size_kg));
        near.truncate(count);
        near
    }

    /// The weight of a fish, even one that has been landed.
    pub fn size_kg(&self, id: u64) -> Option<f32> {
        self.sizes_kg.get(usize::try_from(id.checked_sub(FIRST_FISH)?).ok()?).copied()
    }
}

fn placed(fish: &Fish) -> Entity {
    Entity::new(fish.id).pos([fish.pos.x, -SLOPE * fish.pos.y, fish.pos.y])
}
