//! One world with all four sample minds in it, which no sample game has, and which never runs out of work.
//!
//! On each plot a few agents of one mind stand about, and their quarry comes and goes and hits them. Operates take a
//! while and sometimes fail, and now and then an agent dies and is brought back.

use std::collections::BTreeMap;

use hotwit::{Done, Entity, Event, Frame, Reply, Squad};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const MINDS: [&str; 4] = ["fishing", "dungeon", "guard", "firefight"];
pub const DT_S: f64 = 0.1;
/// The quarry's round.
pub const ROUND_TICKS: u64 = 100;
pub const AGENTS_ON_PLOT: u64 = 5;
/// Farther than the guard's box reaches.
const PLOTS_APART_M: f32 = 512.0;
const PLOTS_ACROSS: u64 = 64;
pub const QUARRY_FROM: u64 = 1 << 32;
const TICKS_DEAD: u64 = 10;

pub struct Plots {
    /// Their ids count from 0.
    agents: u64,
    tick: u64,
    luck: Pcg32,
    /// The Operates under way, each with the tick at which it is done.
    pub running: BTreeMap<u64, u64>,
    pub has_deaths: bool,
    dead: Vec<u64>,
}

pub fn mind_of(agent: u64) -> &'static str {
    MINDS[(agent / AGENTS_ON_PLOT) as usize % MINDS.len()]
}

pub fn place(plot: u64, x: f32, z: f32) -> [f32; 3] {
    let [column, row] = [plot % PLOTS_ACROSS, plot / PLOTS_ACROSS].map(|nth| nth as f32 * PLOTS_APART_M);
    [column + x, 0.0, row + z]
}

fn with_life(id: u64, mind: &str, share: f64) -> Entity {
    match mind {
        "fishing" => Entity::new(id).alive(share > 0.0),
        "firefight" => Entity::new(id).prop("health", share),
        _ => Entity::new(id).prop("hp", 100.0 * share).prop("max_hp", 100),
    }
}

/// `role` counts the places on all the plots.
pub fn agent_as(id: u64, role: u64) -> Entity {
    let (mind, nth) = (mind_of(role), role % AGENTS_ON_PLOT);
    let body = with_life(id, mind, 1.0).mind(mind).facing([0.0, 0.0, 1.0]);
    let body = body.pos(place(role / AGENTS_ON_PLOT, nth as f32 / 2.0 - 1.0, 0.0));
    match mind {
        "fishing" => {
            body.kind("angler").prop("bait", "worm").prop("has_bite", false).prop("drone_charges", 3)
        }
        "dungeon" => body.kind("enemy").prop("faction", "monsters"),
        "guard" => {
            // The gate guard, wolves and the warlord. A shaman on its own has nothing to do.
            body.kind("monster").prop("monster", [1, 201, 201, 202, 1][nth as usize]).prop("faction", 2)
        }
        _ => body.kind("soldier").prop("faction", "red").prop("leads", nth == 0).prop("seat", "none"),
    }
}

pub fn quarry_as(id: u64, plot: u64) -> Entity {
    let mind = mind_of(plot * AGENTS_ON_PLOT);
    let body = with_life(id, mind, 1.0);
    match mind {
        "fishing" => body.kind("fish").prop("size_kg", (1 + plot % 9) as f64),
        "dungeon" => body.kind("player").prop("faction", "heroes"),
        "guard" => body.kind("player").prop("faction", 1),
        _ => body.kind("soldier").prop("faction", "blue").prop("leads", false),
    }
}

impl Plots {
    pub fn new(agents: u64) -> Self {
        let (running, dead) = <_>::default();
        Self { agents, tick: 0, luck: Pcg32::seed_from_u64(1), running, has_deaths: true, dead }
    }

    fn on_plot(&self, plot: u64) -> std::ops::Range<u64> {
        plot * AGENTS_ON_PLOT..self.agents.min((plot + 1) * AGENTS_ON_PLOT)
    }

    pub fn next_frame(&mut self, reply: &Reply) -> Frame {
        let mut frame = Frame::new(DT_S);
        if self.tick == 0 {
            self.introduce(&mut frame);
        }
        self.tick += 1;
        self.move_quarry(&mut frame);
        if self.tick.is_multiple_of(TICKS_DEAD) {
            frame.set.extend(self.dead.drain(..).map(|id| with_life(id, mind_of(id), 1.0)));
            let doomed = (0..self.agents).filter(|_| self.has_deaths && self.luck.random_bool(0.01));
            self.dead.extend(doomed);
            frame.set.extend(self.dead.iter().map(|&id| with_life(id, mind_of(id), 0.0)));
        }
        self.obey(reply);
        let finished = self.running.extract_if(.., |_, due| *due <= self.tick);
        frame.done.extend(finished.map(|(op, _)| Done::new(op, self.luck.random_bool(0.9))));
        frame
    }

    pub fn obey(&mut self, reply: &Reply) {
        self.running.extend(reply.start.iter().map(|it| (it.op, self.tick + self.luck.random_range(2..30))));
        for op in &reply.cancel {
            self.running.remove(op);
        }
    }

    fn introduce(&self, frame: &mut Frame) {
        frame.globals.set("match.time_left_s", 200);
        frame.set.extend((0..self.agents).map(|id| agent_as(id, id)));
        for plot in 0..self.agents.div_ceil(AGENTS_ON_PLOT) {
            frame.set.push(quarry_as(QUARRY_FROM + plot, plot));
            if mind_of(plot * AGENTS_ON_PLOT) == "firefight" {
                frame.squads.push(Squad::new(format!("squad_{plot}")).members(self.on_plot(plot)));
            }
        }
    }

    fn move_quarry(&self, frame: &mut Frame) {
        for plot in 0..self.agents.div_ceil(AGENTS_ON_PLOT) {
            // Each plot is at another point of the round, so that the work is spread over the ticks.
            let (id, phase) = (QUARRY_FROM + plot, (self.tick + 7 * plot) % ROUND_TICKS);
            let ticks_away = phase.abs_diff(ROUND_TICKS / 2);
            frame.set.push(Entity::new(id).pos(place(plot, 0.0, 1.0 + ticks_away as f32 * 0.6)));
            if ticks_away == 0 && mind_of(plot * AGENTS_ON_PLOT) != "fishing" {
                let hit = |agent| Event::new("hit").source(id).target(agent).with("amount", 10);
                frame.events.extend(self.on_plot(plot).map(hit));
            }
        }
    }
}
