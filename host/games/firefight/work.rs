//! Moves on what the soldiers are doing, by one frame.

use rand::RngExt;

use super::map::in_world;
use super::soldier::{Job, Work};
use super::{DT_S, Field, HEAVE_S};
use crate::games::heading;
use crate::{Done, Event, Frame};

/// So many must heave at once to move the truck.
const CREW: usize = 2;
const LOOKING_RAD_PER_S: f32 = 4.0;
const BANDAGE_HEALS: f32 = 0.3;

impl Field {
    pub(super) fn work(&mut self, frame: &mut Frame) {
        self.heave();
        for index in 0..self.soldiers.len() {
            let mut jobs = std::mem::take(&mut self.soldiers[index].jobs);
            jobs.retain_mut(|job| {
                let outcome = self.go_on(index, job, frame);
                frame.done.extend(outcome.map(|ok| Done::new(job.op, ok)));
                outcome.is_none()
            });
            self.soldiers[index].jobs = jobs;
        }
    }

    fn heave(&mut self) {
        let heaving =
            self.soldiers.iter().filter(|it| it.jobs.iter().any(|job| matches!(job.work, Work::Heave)));
        let crew: Vec<String> = heaving.map(|it| it.name()).collect();
        if !self.is_overturned() {
            return;
        }
        self.heaved_s = if crew.len() >= CREW { self.heaved_s + DT_S } else { 0.0 };
        if self.heaved_s >= HEAVE_S {
            self.add("joint_behaviours", 1.0);
            self.news.push(format!("{} right the overturned truck together", crew.join(" and ")));
        }
    }

    /// Says whether it worked, once it is over.
    fn go_on(&mut self, index: usize, job: &mut Job, frame: &mut Frame) -> Option<bool> {
        job.left_s -= DT_S;
        let (is_due, is_overturned) = (job.left_s <= 0.0, self.is_overturned());
        let soldier = &mut self.soldiers[index];
        match &mut job.work {
            Work::Walk { path, speed } => return soldier.walk(path, *speed * DT_S).then_some(true),
            Work::Heave => return (!is_overturned).then_some(true),
            Work::LookAround => soldier.facing = soldier.facing.rotate(heading(LOOKING_RAD_PER_S * DT_S)),
            Work::Bandage if is_due => soldier.health = (soldier.health + BANDAGE_HEALS).min(1.0),
            Work::Bandage => {}
            &mut Work::Shoot { target, damage, range_m, accuracy } => {
                let (from, to) = (soldier.pos, self.soldiers[target].pos);
                self.soldiers[index].face(to);
                let reaches =
                    from.distance(to) <= range_m && self.walls.clear_line(in_world(from), in_world(to));
                if is_due && reaches && self.soldiers[target].lives() && self.luck.random::<f64>() < accuracy
                {
                    self.hit(index, target, damage, frame);
                }
            }
        }
        is_due.then_some(true)
    }

    fn hit(&mut self, shooter: usize, target: usize, damage: f32, frame: &mut Frame) {
        let (source, victim) = (self.soldiers[shooter].id, &mut self.soldiers[target]);
        victim.health = (victim.health - damage / victim.vitality).max(0.0);
        frame.events.push(Event::new("hit").source(source).target(victim.id).with("amount", damage));
        if victim.lives() {
            return;
        }
        victim.jobs.clear();
        victim.is_gunner = false;
        let (id, squad, leads) = (victim.id, victim.squad, victim.leads());
        self.add(&format!("{squad}_losses"), 1.0);
        self.tell(target, if leads { "dies, and the squad has no leader" } else { "dies" });
        let troops = self.soldiers.iter().filter(|it| leads && it.squad == squad && it.lives());
        frame.events.extend(troops.map(|it| Event::new("leader_died").source(id).target(it.id)));
    }
}
