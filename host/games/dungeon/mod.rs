//! Packs of enemies meet a scripted player and companion. `games/dungeon.lua` declares what it offers.

mod body;
mod enemy;
mod hero;
mod map;
mod request;
mod scene;
mod tally;
mod tour;
mod wing;

use map::Map;
use rustc_hash::FxHashMap;
use scene::Scene;
use tally::Tally;
use wing::Wing;

use super::{Game, LEAD, Sample, Setup};
use crate::record::Metrics;
use crate::{Frame, Host};

pub(super) const SAMPLE: Sample = Sample {
    name: "dungeon",
    scenes: &["default", "kiting", "meat_shield", "leash"],
    dt_s: 1.0 / FRAMES_PER_S as f64,
    seconds: 60.0,
    agents: 1..=1_000_000,
    has_rivals: false,
    begin: |setup, _| Box::new(Dungeon::new(setup)),
};

const FRAMES_PER_S: u64 = 40;
const DT_S: f32 = 1.0 / FRAMES_PER_S as f32;
/// Unless it is given a length, a crowd's match is cut to this much play, summed over its agents.
const CROWD_AGENT_S: usize = 500_000;

/// What the figures of one wing can touch during one frame.
struct Moment<'a> {
    frames: u64,
    map: Map,
    frame: &'a mut Frame,
    tally: &'a mut Tally,
    /// Only the lead agent's wing has a spectator.
    news: Option<&'a mut Vec<String>>,
}

impl Moment<'_> {
    fn tell(&mut self, line: impl FnOnce() -> String) {
        if let Some(news) = &mut self.news {
            news.push(line());
        }
    }
}

struct Dungeon {
    setup: Setup,
    scene: Scene,
    /// Enemies have the ids from [`LEAD`] up to this. Each wing's player and companion follow.
    enemies: usize,
    frames: u64,
    wings: Vec<Wing>,
    /// Whose each move or swing under way is, since a cancellation names only the Operate.
    owners: FxHashMap<u64, u64>,
    tally: Tally,
    news: Vec<String>,
}

impl Dungeon {
    fn new(setup: &Setup) -> Self {
        let scene = Scene::named(&setup.scene);
        let in_wing = scene.enemies_in_wing();
        let enemies = setup.agents.unwrap_or(in_wing);
        let count = enemies.div_ceil(in_wing);
        let wing = |nth: usize| {
            let ids = LEAD + (nth * in_wing) as u64..LEAD + enemies.min((nth + 1) * in_wing) as u64;
            let map = Map::new(nth, count, scene == Scene::Tour);
            Wing::new(scene, map, ids, LEAD + (enemies + 2 * nth) as u64, setup.seed)
        };
        let (setup, wings) = (setup.clone(), (0..count).map(wing).collect());
        let (owners, tally, news) = <_>::default();
        Self { setup, scene, enemies, frames: 0, wings, owners, tally, news }
    }

    /// An enemy's wing, and its place in that wing.
    fn find(&self, id: u64) -> Option<(usize, usize)> {
        let nth = usize::try_from(id.checked_sub(LEAD)?).ok().filter(|&nth| nth < self.enemies)?;
        Some((nth / self.scene.enemies_in_wing(), nth % self.scene.enemies_in_wing()))
    }

    /// Lets one enemy take in a part of the host's reply.
    fn with_enemy(&mut self, id: u64, frame: &mut Frame, hear: impl FnOnce(&mut enemy::Enemy, &mut Moment)) {
        let Some((nth, place)) = self.find(id) else { return };
        let (wing, news) = (&mut self.wings[nth], (nth == 0).then_some(&mut self.news));
        let mut moment = Moment { frames: self.frames, map: wing.map, frame, tally: &mut self.tally, news };
        hear(&mut wing.enemies[place], &mut moment);
    }

    /// An enemy's state shows in its Operates, so the host is asked only about those that the reply names.
    fn obey(&mut self, host: &Host, frame: &mut Frame) {
        let reply = host.reply();
        for &op in &reply.cancel {
            let Some(id) = self.owners.remove(&op) else { continue };
            self.with_enemy(id, frame, |enemy, moment| {
                enemy.cancel(op);
                enemy.note(host.activity(id), moment);
            });
        }
        for operate in &reply.start {
            let mut busy = false;
            self.with_enemy(operate.agent, frame, |enemy, moment| {
                enemy.note(host.activity(operate.agent), moment);
                busy = enemy.start(operate, moment);
            });
            if busy {
                self.owners.insert(operate.op, operate.agent);
            }
        }
    }
}

impl Game for Dungeon {
    fn step(&mut self, host: &Host, frame: &mut Frame) {
        self.news.clear();
        if self.frames == 0 {
            frame.walls = Some(self.wings.iter().flat_map(|wing| wing.map.walls()).collect());
            self.wings.iter().for_each(|wing| wing.introduce(&self.setup, frame));
        }
        self.obey(host, frame);
        for (nth, wing) in self.wings.iter_mut().enumerate() {
            let news = (nth == 0).then_some(&mut self.news);
            wing.step(&mut Moment {
                frames: self.frames,
                map: wing.map,
                frame,
                tally: &mut self.tally,
                news,
            });
        }
        for done in &frame.done {
            self.owners.remove(&done.op);
        }
        self.frames += 1;
    }

    fn usual_s(&self) -> Option<f64> {
        Some(self.scene.seconds().min((CROWD_AGENT_S / self.enemies).max(1) as f64))
    }

    fn metrics(&self) -> Metrics {
        self.tally.metrics().into_iter().map(|(name, value)| (name.into(), value)).collect()
    }

    fn news(&self) -> &[String] {
        &self.news
    }

    fn describe(&self, id: u64) -> String {
        match id.checked_sub(LEAD + self.enemies as u64) {
            Some(nth) => format!("the {}", hero::KINDS[(nth % 2) as usize]),
            None => format!("enemy {id}"),
        }
    }
}
