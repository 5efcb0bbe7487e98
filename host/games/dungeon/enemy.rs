//! An enemy's body. It carries out Operates, and decides nothing.

use glam::Vec2;

use super::body::Body;
use super::hero::Hero;
use super::request::{Request, Work};
use super::{FRAMES_PER_S, LEAD, Moment};
use crate::{Activity, Done, Operate};

const SPEED_M_PER_S: f32 = 3.2;
const ARRIVED_M: f32 = 0.01;
const FOLLOW_M: f32 = 1.0;
const SWING_FRAMES: u64 = FRAMES_PER_S;
/// A swing lands if its target is this near when it ends.
const REACH_M: f32 = 2.5;
const DAMAGE: f32 = 6.0;
/// While it has no target. So giving up a chase has its reward.
const MEND_HP_PER_S: f32 = 4.0;
const DEAD_FRAMES: u64 = 60 * FRAMES_PER_S;

#[derive(Clone, Copy)]
struct Task {
    op: u64,
    work: Work,
    began: u64,
}

pub struct Enemy {
    pub body: Body,
    pub home: Vec2,
    task: Option<Task>,
    /// Whom it last went for, until it gives up.
    target: Option<u64>,
    plan: Option<&'static str>,
    rises_at: u64,
}

impl Enemy {
    pub fn new(body: Body, home: Vec2) -> Self {
        Self { body, home, task: None, target: None, plan: None, rises_at: 0 }
    }

    fn tell(&self, moment: &mut Moment, deed: impl FnOnce() -> String) {
        if self.body.id == LEAD {
            moment.tell(|| format!("enemy {LEAD} {}", deed()));
        }
    }

    fn home_distance_m(&self) -> f32 {
        self.body.pos.distance(self.home)
    }

    /// Counts changes of state. It goes by no plan's name, so designers may rename them all.
    pub fn note(&mut self, activity: Option<Activity>, moment: &mut Moment) {
        let Some(Activity { plan: plan @ Some(_), target, .. }) = activity else { return };
        moment.tally.state_switches += u64::from(self.plan.is_some() && self.plan != plan);
        self.plan = plan;
        if target.is_none() {
            self.give_up(moment);
        }
    }

    fn give_up(&mut self, moment: &mut Moment) {
        if self.target.take().is_some() {
            self.tell(moment, || format!("gives up, {:.1} m from home", self.home_distance_m()));
        }
    }

    pub fn cancel(&mut self, op: u64) {
        self.task.take_if(|task| task.op == op);
    }

    /// Says whether the Operate is now its task.
    pub fn start(&mut self, operate: &Operate, moment: &mut Moment) -> bool {
        let op = operate.op;
        match Request::read(operate, moment.map) {
            Ok(Request::Work(work)) => {
                self.take_up(Task { op, work, began: moment.frames }, moment);
                return true;
            }
            Ok(Request::Animate) => {}
            Ok(Request::Effect) => moment.frame.done.push(Done::new(op, true)),
            Err(reason) => {
                self.tell(moment, || format!("cannot {}: {reason}", operate.name));
                moment.frame.done.push(Done::new(op, false).result(reason));
            }
        }
        false
    }

    fn take_up(&mut self, task: Task, moment: &mut Moment) {
        if let Some(dropped) = self.task.replace(task) {
            moment.frame.done.push(Done::new(dropped.op, false).result("another Operate took its place"));
        }
        match task.work {
            Work::GoTo(_) => self.give_up(moment),
            Work::Follow(id) | Work::Attack(id) => {
                moment.tally.target_switches +=
                    u64::from(self.target.replace(id).is_some_and(|old| old != id));
            }
        }
    }

    /// Whom it is following.
    pub fn quarry(&self) -> Option<u64> {
        match self.task?.work {
            Work::Follow(id) => Some(id),
            Work::GoTo(_) | Work::Attack(_) => None,
        }
    }

    /// Moves it on by one frame. `quarry_at` is where [`Self::quarry`] is, if that is in this wing.
    pub fn work(&mut self, quarry_at: Option<Vec2>, heroes: &mut [Hero], moment: &mut Moment) {
        if !self.body.lives() {
            if moment.frames >= self.rises_at {
                (self.body.hp, self.body.pos, self.target) = (self.body.max_hp, self.home, None);
                self.tell(moment, || "rises again at home".into());
            }
            return;
        }
        match self.target {
            Some(id) => {
                moment.tally.target_frames += 1;
                moment.tally.player_target_frames += u64::from(id == heroes[0].body.id);
            }
            None => self.body.mend(MEND_HP_PER_S, moment.frames),
        }
        let Some(Task { op, work, began }) = self.task else { return };
        let ending = match (work, quarry_at) {
            (Work::GoTo(to), _) => (!self.walk(to, ARRIVED_M, moment)).then_some(Ok(())),
            (Work::Follow(_), Some(at)) => {
                moment.tally.chase_frames += u64::from(self.walk(at, FOLLOW_M, moment));
                None
            }
            (Work::Follow(_), None) => Some(Err("the target is gone")),
            (Work::Attack(id), _) => {
                heroes.iter_mut().filter(|it| it.body.id == id).for_each(|it| it.threaten(moment.frames));
                (moment.frames - began >= SWING_FRAMES).then(|| self.strike(id, heroes, moment))
            }
        };
        if let Some(ending) = ending {
            self.task = None;
            let done = Done::new(op, ending.is_ok());
            moment.frame.done.push(if let Err(reason) = ending { done.result(reason) } else { done });
        }
    }

    fn walk(&mut self, to: Vec2, within_m: f32, moment: &mut Moment) -> bool {
        let walked = self.body.approach(to, within_m, SPEED_M_PER_S, moment.map);
        moment.tally.max_home_distance_m = moment.tally.max_home_distance_m.max(self.home_distance_m());
        walked
    }

    fn strike(&self, id: u64, heroes: &mut [Hero], moment: &mut Moment) -> Result<(), &'static str> {
        let hero = heroes.iter_mut().find(|hero| hero.body.id == id && hero.body.lives());
        let hero = hero.ok_or("the target is no living hero")?;
        if !self.body.reaches(hero.body.pos, REACH_M, moment.map) {
            self.tell(moment, || format!("swings at the {}, and misses", hero.kind));
            return Err("the target is out of reach");
        }
        self.tell(moment, || {
            format!("hits the {} ({} hp left)", hero.kind, (hero.body.hp - DAMAGE).max(0.0))
        });
        hero.suffer(DAMAGE, moment);
        Ok(())
    }

    pub fn suffer(&mut self, damage: f32, from: &str, moment: &mut Moment) {
        self.body.wound(damage);
        if self.body.lives() {
            self.tell(moment, || format!("is hit by the {from} ({} hp left)", self.body.hp));
        } else {
            (self.target, self.rises_at) = (None, moment.frames + DEAD_FRAMES);
            moment.tally.enemies_killed += 1;
            moment.tell(|| format!("the {from} kills enemy {}", self.body.id));
        }
    }
}
