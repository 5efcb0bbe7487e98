//! A town gate's monsters meet scripted raiders. `games/guard.lua` declares what it offers.

mod fighter;
mod gate;
mod raid;
mod request;
mod skill;

use fighter::{Breed, Fighter};
use gate::{GARRISON, Gate};
use glam::Vec2;
use raid::{RAIDERS, Raid};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use super::{Game, LEAD, Sample, Setup};
use crate::record::Metrics;
use crate::{Frame, Host};

pub(super) const SAMPLE: Sample = Sample {
    name: "guard",
    scenes: &["default"],
    dt_s: 0.025,
    seconds: 80.0,
    agents: 1..=1_000_000,
    has_rivals: false,
    begin: |setup, _| Box::new(Town::new(setup)),
};

const DT_S: f32 = SAMPLE.dt_s as f32;
/// Farther than the guard's box reaches.
const GATES_APART_M: f32 = 512.0;
/// Unless it is given a length, a crowd's match is cut to this much play, summed over its monsters.
const CROWD_MONSTER_S: usize = 100_000;

#[derive(Default)]
struct Tally {
    damage_dealt: f64,
    casts: f64,
    raiders_downed: f64,
    monsters_killed: f64,
    calls_for_help: f64,
    flees: f64,
    adds_summoned: f64,
    boss_fight_s: f64,
}

/// What one gate can touch during one frame.
struct Moment<'a> {
    setup: &'a Setup,
    frame: &'a mut Frame,
    tally: &'a mut Tally,
    gate: usize,
    gate_of: &'a mut Vec<usize>,
    news: &'a mut Vec<String>,
}

impl Moment<'_> {
    /// Only the first gate has a spectator.
    fn tell(&mut self, line: impl FnOnce() -> String) {
        self.news.extend((self.gate == 0).then(line));
    }

    fn new_id(&mut self) -> u64 {
        self.gate_of.push(self.gate);
        LEAD + self.gate_of.len() as u64 - 1
    }
}

struct Town {
    setup: Setup,
    gates: Vec<Gate>,
    /// By id, from [`LEAD`].
    gate_of: Vec<usize>,
    /// Whose each cast or move under way is, since a cancellation names only the Operate.
    owners: FxHashMap<u64, u64>,
    tally: Tally,
    news: Vec<String>,
}

impl Town {
    fn new(setup: &Setup) -> Self {
        let monsters = setup.agents.unwrap_or(GARRISON.len());
        let count = monsters.div_ceil(GARRISON.len());
        let (across, mut gate_of) = (count.isqrt(), Vec::new());
        let gates = (0..count).map(|nth| {
            let garrison = GARRISON.into_iter().take(monsters - nth * GARRISON.len());
            let first_id = LEAD + (gate_of.len() + garrison.len()) as u64;
            let everyone = garrison.chain(RAIDERS.map(|(_, pos)| (Breed::Raider, pos)));
            let fighters = everyone.map(|(breed, pos)| {
                gate_of.push(nth);
                Fighter::new(LEAD + gate_of.len() as u64 - 1, breed, pos)
            });
            Gate {
                origin: Vec2::new((nth % across) as f32, (nth / across) as f32) * GATES_APART_M,
                fighters: fighters.collect(),
                // Real fights do not all begin in one frame.
                raid: Raid { first_id, elapsed_s: -((nth % 40) as f32) * DT_S },
                luck: Pcg32::new(setup.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), nth as u64),
            }
        });
        let (gates, (owners, tally, news)) = (gates.collect(), <_>::default());
        Self { setup: setup.clone(), gates, gate_of, owners, tally, news }
    }

    fn gate_of(&self, id: u64) -> Option<usize> {
        self.gate_of.get(usize::try_from(id.checked_sub(LEAD)?).ok()?).copied()
    }

    fn at_gate<R>(
        &mut self,
        gate: usize,
        frame: &mut Frame,
        work: impl FnOnce(&mut Gate, &mut Moment) -> R,
    ) -> R {
        let Self { setup, tally, gate_of, news, .. } = self;
        work(&mut self.gates[gate], &mut Moment { setup, frame, tally, gate, gate_of, news })
    }
}

impl Game for Town {
    fn step(&mut self, host: &Host, frame: &mut Frame) {
        self.news.clear();
        for &op in &host.reply().cancel {
            if let Some((agent, gate)) = self.owners.remove(&op).and_then(|id| Some((id, self.gate_of(id)?)))
            {
                self.gates[gate].cancel(agent, op);
            }
        }
        for operate in &host.reply().start {
            let Some(gate) = self.gate_of(operate.agent) else { continue };
            if self.at_gate(gate, frame, |gate, moment| gate.start(operate, moment)) {
                self.owners.insert(operate.op, operate.agent);
            }
        }
        (0..self.gates.len()).for_each(|gate| self.at_gate(gate, frame, Gate::step));
        for done in &frame.done {
            self.owners.remove(&done.op);
        }
    }

    fn usual_s(&self) -> Option<f64> {
        Some(SAMPLE.seconds.min((CROWD_MONSTER_S / self.setup.agents?).max(1) as f64))
    }

    fn metrics(&self) -> Metrics {
        let tally = &self.tally;
        let metrics = [
            ("damage_dealt", tally.damage_dealt),
            ("casts", tally.casts),
            ("raiders_downed", tally.raiders_downed),
            ("monsters_killed", tally.monsters_killed),
            ("calls_for_help", tally.calls_for_help),
            ("flees", tally.flees),
            ("adds_summoned", tally.adds_summoned),
            ("boss_fight_s", tally.boss_fight_s),
        ];
        metrics.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }

    fn news(&self) -> &[String] {
        &self.news
    }

    fn describe(&self, id: u64) -> String {
        let gate = self.gate_of(id).map(|gate| &self.gates[gate]);
        gate.and_then(|gate| Some(gate.fighters[gate.find(id)?].name())).unwrap_or(format!("entity {id}"))
    }
}
