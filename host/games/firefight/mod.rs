//! Two squads meet on a walled field. `games/firefight.lua` declares what it offers.

mod map;
mod request;
mod soldier;
mod work;

use glam::Vec2;
use rand_pcg::Pcg32;
use soldier::{ROSTER, Soldier};

use super::{Game, LEAD, Sample, Setup};
use crate::record::Metrics;
use crate::spatial::Walls;
use crate::{Entity, Frame, Host, Reply, Squad};

pub(super) const SAMPLE: Sample = Sample {
    name: "firefight",
    scenes: &["default"],
    dt_s: 0.05,
    seconds: 75.0,
    agents: ROSTER.len()..=ROSTER.len(),
    has_rivals: false,
    begin: |setup, _| Box::new(Field::new(setup)),
};

const DT_S: f32 = SAMPLE.dt_s as f32;
const METRICS: [&str; 6] =
    ["order_changes", "flees", "searches", "joint_behaviours", "red_losses", "blue_losses"];
const FIRST_ORDERS: [(&str, &str); 2] = [("blue", "watch"), ("red", "muster")];
const TRUCK_ID: u64 = 100;
const TRUCK: Vec2 = Vec2::new(9.5, 28.5);
/// The truck is upright after being heaved at for this long without a break.
const HEAVE_S: f32 = 2.0;
const GAS_CLEARS_AT_FRAME: u32 = 380;

struct Field {
    setup: Setup,
    /// By id, from [`LEAD`].
    soldiers: Vec<Soldier>,
    walls: Walls,
    heaved_s: f32,
    frames: u32,
    luck: Pcg32,
    metrics: Metrics,
    news: Vec<String>,
}

impl Field {
    fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            soldiers: (LEAD..).zip(ROSTER).map(|(id, entry)| Soldier::new(id, entry)).collect(),
            walls: Walls::new(map::walls()),
            heaved_s: 0.0,
            frames: 0,
            luck: Pcg32::new(setup.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), 0),
            metrics: METRICS.into_iter().map(|name| (name.into(), 0.0)).collect(),
            news: Vec::new(),
        }
    }

    fn find(&self, id: u64) -> Option<usize> {
        self.soldiers.iter().position(|soldier| soldier.id == id)
    }

    fn is_overturned(&self) -> bool {
        self.heaved_s < HEAVE_S
    }

    fn add(&mut self, metric: &str, amount: f64) {
        *self.metrics.entry(metric.into()).or_default() += amount;
    }

    fn tell(&mut self, index: usize, news: &str) {
        self.news.push(format!("{} {news}", self.soldiers[index].name()));
    }

    fn introduce(&self, frame: &mut Frame) {
        (frame.walls, frame.zones) = (Some(map::walls()), Some(map::zones(true)));
        for soldier in &self.soldiers {
            let body = soldier
                .report()
                .kind("soldier")
                .prop("faction", soldier.squad)
                .prop("leads", soldier.leads());
            // The setup's presets go on top of each one's character.
            let presets =
                [soldier.character].into_iter().chain(self.setup.presets.iter().map(String::as_str));
            frame.set.push(self.setup.cast(body).presets(presets));
        }
        for (name, order) in FIRST_ORDERS {
            let members = self.soldiers.iter().filter(|it| it.squad == name).map(|it| it.id);
            frame.squads.push(Squad::new(name).members(members).order(order));
        }
        frame.set.push(self.truck().kind("vehicle").pos(map::in_world(TRUCK)));
    }

    fn truck(&self) -> Entity {
        let is_manned = self.soldiers.iter().any(|it| it.is_gunner);
        Entity::new(TRUCK_ID).prop("overturned", self.is_overturned()).prop("manned", is_manned)
    }

    fn listen(&mut self, reply: &Reply) {
        for change in &reply.orders {
            self.add("order_changes", 1.0);
            self.news.push(format!("the {} squad's order is now {}", change.squad, change.order));
        }
        for signal in &reply.signals {
            let Some(index) = self.find(signal.agent) else { continue };
            if let Some(vitality) = signal.args["vitality"].as_number() {
                self.soldiers[index].vitality = vitality.max(1.0) as f32;
            } else if let Some(line) = signal.args["line"].as_text() {
                self.tell(index, &format!("shouts \"{line}\""));
            }
        }
    }
}

impl Game for Field {
    fn step(&mut self, host: &Host, frame: &mut Frame) {
        self.news.clear();
        self.frames += 1;
        if self.frames == 1 {
            return self.introduce(frame);
        } else if self.frames == GAS_CLEARS_AT_FRAME {
            frame.zones = Some(map::zones(false));
            self.news.push("the gas clears".into());
        }
        let reply = host.reply();
        self.listen(reply);
        self.soldiers.iter_mut().for_each(|it| it.jobs.retain(|job| !reply.cancel.contains(&job.op)));
        reply.start.iter().for_each(|operate| self.start(operate, frame));
        self.work(frame);
        frame.set.extend(self.soldiers.iter().map(Soldier::report).chain([self.truck()]));
    }

    fn metrics(&self) -> Metrics {
        self.metrics.clone()
    }

    fn news(&self) -> &[String] {
        &self.news
    }

    fn describe(&self, id: u64) -> String {
        let other = || if id == TRUCK_ID { "the truck".into() } else { format!("entity {id}") };
        self.find(id).map_or_else(other, |index| self.soldiers[index].name())
    }
}
