//! An angler's body and kit. It carries out one Operate at a time.

use glam::Vec2;
use rand_pcg::Pcg32;

use super::fish::{Bait, describe};
use super::line::Line;
use super::request::Request;
use super::tally::Tally;
use super::{DT_S, Scene, lake};
use crate::games::{LEAD, heading};
use crate::{Done, Entity, Event, Frame, Operate, Reply};

const TURN_DEG_PER_S: f32 = 90.0;
const WALK_M_PER_S: f32 = 2.0;
const CHANGE_BAIT_S: f32 = 2.0;
const CAST_S: f32 = 1.5;
const DRONE_CHARGES: u32 = 3;
const DRONE_M_PER_S: f32 = 7.0;
const DRONE_SIGHT_M: f32 = 18.0;
const DRONE_SIGHTINGS: usize = 3;

/// How an Operate stands after a frame's work.
pub enum Progress {
    Going,
    Done,
    Failed(&'static str),
}

impl Progress {
    fn done_if(finished: bool) -> Self {
        if finished { Self::Done } else { Self::Going }
    }
}

#[derive(Clone, Copy)]
struct Task {
    op: u64,
    request: Request,
    frames: u32,
}

/// The parts of an angler that the host is told of as they change.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    pose: (Vec2, f32),
    kit: (Bait, &'static str, u32),
}

pub struct Angler {
    pub id: u64,
    pub pos: Vec2,
    pub bait: Bait,
    pub line: Line,
    /// Work on the tackle that the next cast has to wait for.
    pub rigging_s: f32,
    pub tally: Tally,
    pub luck: Pcg32,
    heading_deg: f32,
    task: Option<Task>,
    shown: Option<Shown>,
}

impl Angler {
    pub fn new(seed: u64, id: u64, along_shore_m: f32) -> Self {
        Self {
            id,
            pos: Vec2::new(along_shore_m, 0.0),
            bait: Bait::Worm,
            line: Line::In,
            rigging_s: 0.0,
            tally: Tally::default(),
            luck: lake::stream(seed, id),
            heading_deg: 90.0,
            task: None,
            shown: None,
        }
    }

    /// How hard it is reeling, if it is.
    pub fn effort(&self) -> Option<f32> {
        match self.task?.request {
            Request::Reel { effort } => Some(effort),
            _ => None,
        }
    }

    pub fn obey(&mut self, reply: &Reply, scene: &mut Scene<'_>) {
        self.task.take_if(|task| reply.cancel.contains(&task.op));
        for operate in &reply.start {
            if operate.agent == self.id
                && let Err(reason) = self.start(operate, scene)
            {
                if self.id == LEAD {
                    scene.news.push(format!("angler {} cannot {}: {reason}", self.id, &*operate.name));
                }
                scene.frame.done.push(Done::new(operate.op, false).result(reason));
            }
        }
    }

    fn start(&mut self, operate: &Operate, scene: &mut Scene<'_>) -> Result<(), String> {
        let request = Request::read(operate)?;
        if let Request::FlyDrone { .. } = request {
            if self.tally.drone_uses == DRONE_CHARGES {
                return Err("the drone has no charge left".into());
            }
            self.tally.drone_uses += 1;
        }
        if let Request::Walk { .. }
        | Request::FlyDrone { .. }
        | Request::ChangeBait(_)
        | Request::Cast { .. } = request
        {
            self.wind_in(scene);
        }
        if let Some(dropped) = self.task.replace(Task { op: operate.op, request, frames: 0 }) {
            scene.frame.done.push(Done::new(dropped.op, false).result("another Operate took its place"));
        }
        Ok(())
    }

    /// Spends one frame on the running Operate.
    pub fn work(&mut self, scene: &mut Scene<'_>) {
        let Some(task) = &mut self.task else { return };
        task.frames += 1;
        let task = *task;
        let done = match self.advance(task, scene) {
            Progress::Going => return,
            Progress::Done => Done::new(task.op, true),
            Progress::Failed(reason) => Done::new(task.op, false).result(reason),
        };
        scene.frame.done.push(done);
        self.task = None;
    }

    fn advance(&mut self, task: Task, scene: &mut Scene<'_>) -> Progress {
        let elapsed_s = task.frames as f32 * DT_S;
        match task.request {
            Request::Turn { heading_deg } => {
                let to_go_deg = (heading_deg - self.heading_deg + 180.0).rem_euclid(360.0) - 180.0;
                let most_deg = TURN_DEG_PER_S * DT_S;
                self.heading_deg =
                    (self.heading_deg + to_go_deg.clamp(-most_deg, most_deg)).rem_euclid(360.0);
                Progress::done_if(to_go_deg.abs() <= most_deg)
            }
            Request::Walk { to, within_m } if self.pos.distance(to) <= within_m => Progress::Done,
            Request::Walk { to, .. } => {
                let on_shore = Vec2::new(to.x.clamp(0.0, lake::WIDTH_M), 0.0);
                self.pos = self.pos.move_towards(on_shore, WALK_M_PER_S * DT_S);
                Progress::done_if(self.pos == on_shore)
            }
            Request::FlyDrone { distance_m } => {
                let frames_out = (distance_m / DRONE_M_PER_S / DT_S) as u32 + 1;
                if task.frames == frames_out {
                    self.look_down_from(self.pos + Vec2::Y * distance_m, scene);
                }
                Progress::done_if(task.frames >= 2 * frames_out)
            }
            Request::ChangeBait(bait) if bait == self.bait || elapsed_s >= CHANGE_BAIT_S => {
                self.bait = bait;
                Progress::Done
            }
            Request::Cast { at } if elapsed_s >= self.rigging_s + CAST_S => {
                self.rigging_s = 0.0;
                self.cast(at, scene)
            }
            Request::Wait { seconds } => match self.line {
                Line::Bite { .. } => Progress::Done,
                // Nobody winds in while a fish is making for the bait.
                Line::Out { tempted: Some(_), .. } => Progress::Going,
                _ => Progress::done_if(elapsed_s >= seconds),
            },
            Request::Strike { delay_s } if elapsed_s >= delay_s => self.strike(delay_s, scene),
            Request::Reel { effort } => self.reel(effort, scene),
            Request::ChangeBait(_) | Request::Cast { .. } | Request::Strike { .. } => Progress::Going,
        }
    }

    fn look_down_from(&self, drone_at: Vec2, scene: &mut Scene<'_>) {
        let seen = scene.lake.heaviest_near(drone_at, DRONE_SIGHT_M, DRONE_SIGHTINGS);
        scene
            .frame
            .events
            .extend(seen.iter().map(|fish| Event::new("sighting").target(self.id).source(fish.id)));
        if self.id == LEAD {
            scene.news.push(match seen.first() {
                Some(fish) => format!("the best that the drone sees is {}", describe(fish.size_kg)),
                None => "the drone sees only water".into(),
            });
        }
    }

    /// Where it stands and which way it faces.
    pub fn entity(&self) -> Entity {
        let facing = heading(self.heading_deg.to_radians());
        Entity::new(self.id).pos([self.pos.x, 0.0, self.pos.y]).facing([facing.x, 0.0, facing.y])
    }

    /// Tells the host what has changed.
    pub fn report(&mut self, frame: &mut Frame) {
        let charges = DRONE_CHARGES - self.tally.drone_uses;
        let now = Shown { pose: (self.pos, self.heading_deg), kit: (self.bait, self.line.name(), charges) };
        let before = self.shown.replace(now);
        if before.is_none_or(|before| before.kit != now.kit) {
            let entity = self.entity().prop("bait", self.bait.name()).prop("line", self.line.name());
            let has_bite = matches!(self.line, Line::Bite { .. });
            frame.set.push(entity.prop("has_bite", has_bite).prop("drone_charges", f64::from(charges)));
        } else if before != Some(now) {
            frame.set.push(self.entity());
        }
    }
}
