//! Anglers on the shore of a lake compete for the heaviest catch. `games/fishing.lua` declares what it offers.

mod angler;
mod fish;
mod lake;
mod line;
mod request;
mod tally;

use angler::Angler;
use lake::Lake;
use tally::Conduct;

use super::{Game, LEAD, Sample, Setup};
use crate::record::Metrics;
use crate::{Entity, Frame, Host};

pub(super) const SAMPLE: Sample = Sample {
    name: "fishing",
    scenes: &["default", "no_big_fish"],
    dt_s: 1.0 / FRAMES_PER_S as f64,
    seconds: 300.0,
    agents: 1..=64,
    has_rivals: true,
    begin: |setup, seconds| Box::new(Fishing::new(setup, seconds)),
};

const FRAMES_PER_S: u64 = 20;
const DT_S: f32 = 1.0 / FRAMES_PER_S as f32;
/// Fish are slow and many, so they move only on every fifth frame.
const FRAMES_PER_STROKE: u64 = 5;
const STROKE_S: f32 = DT_S * FRAMES_PER_STROKE as f32;

/// What an angler can touch during one frame.
struct Scene<'a> {
    lake: &'a mut Lake,
    frame: &'a mut Frame,
    news: &'a mut Vec<String>,
}

struct Fishing {
    setup: Setup,
    seconds: f64,
    frames: u64,
    lake: Lake,
    /// In the order of their ids, which count from [`LEAD`].
    anglers: Vec<Angler>,
    conduct: Conduct,
    news: Vec<String>,
}

impl Fishing {
    fn new(setup: &Setup, seconds: f64) -> Self {
        let count = setup.agents.unwrap_or(2);
        let spacing_m = lake::WIDTH_M / (count + 1) as f32;
        Self {
            setup: setup.clone(),
            seconds,
            frames: 0,
            lake: Lake::new(setup.seed, setup.scene != "no_big_fish"),
            anglers: (LEAD..)
                .take(count)
                .map(|id| Angler::new(setup.seed, id, id as f32 * spacing_m))
                .collect(),
            conduct: Conduct::default(),
            news: Vec::new(),
        }
    }

    /// How far an angler is ahead of the best of the others.
    fn lead_kg(&self, id: u64) -> f64 {
        let (mut own_kg, mut best_other_kg) = (0.0, 0.0);
        for angler in &self.anglers {
            if angler.id == id {
                own_kg = angler.tally.total_kg();
            } else {
                best_other_kg = angler.tally.total_kg().max(best_other_kg);
            }
        }
        own_kg - best_other_kg
    }

    fn catches(&self) -> u32 {
        self.anglers.iter().map(|angler| angler.tally.catches).sum()
    }

    fn introduce_anglers(&self, frame: &mut Frame) {
        frame.set.extend(self.anglers.iter().map(|angler| {
            let entity = angler.entity().kind("angler");
            if angler.id == LEAD { self.setup.cast(entity) } else { entity.mind(SAMPLE.name) }
        }));
    }

    fn post_standings(&self, frame: &mut Frame) {
        frame.set.extend(self.anglers.iter().map(|Angler { id, tally, .. }| {
            Entity::new(*id)
                .prop("catches", f64::from(tally.catches))
                .prop("big_fish", f64::from(tally.big_fish))
                .prop("total_kg", tally.total_kg())
                .prop("lead_kg", self.lead_kg(*id))
        }));
    }
}

impl Game for Fishing {
    fn step(&mut self, host: &Host, frame: &mut Frame) {
        let (first, catches) = (self.frames == 0, self.catches());
        let stroke = self.frames.is_multiple_of(FRAMES_PER_STROKE);
        self.news.clear();
        self.conduct.watch(host.activity(LEAD));
        if first {
            self.introduce_anglers(frame);
        }
        if self.frames.is_multiple_of(FRAMES_PER_S) {
            frame.globals.set("match.time_left_s", self.seconds - (self.frames / FRAMES_PER_S) as f64);
        }
        if stroke {
            self.lake.swim(frame);
        }

        let (reply, mut scene) = (host.reply(), Scene { lake: &mut self.lake, frame, news: &mut self.news });
        for angler in &mut self.anglers {
            angler.obey(reply, &mut scene);
            if stroke {
                angler.tend_line(&mut scene);
            }
            angler.work(&mut scene);
            angler.report(scene.frame);
        }

        if first || self.catches() != catches {
            self.post_standings(frame);
        }
        self.frames += 1;
    }

    fn metrics(&self) -> Metrics {
        let (own, conduct) = (self.anglers[0].tally.metrics(), self.conduct.metrics());
        let lead_kg = self.lead_kg(LEAD);
        let all =
            own.into_iter().chain(conduct).chain([("lead_kg", lead_kg), ("won", (lead_kg > 0.0).into())]);
        all.map(|(name, value)| (name.into(), value)).collect()
    }

    fn news(&self) -> &[String] {
        &self.news
    }

    fn describe(&self, id: u64) -> String {
        self.lake.size_kg(id).map_or_else(|| format!("angler {id}"), fish::describe)
    }
}
