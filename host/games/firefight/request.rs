//! Begins an Operate. Its arguments come from a designer's Methods, and so may be anything.

use glam::Vec2;
use rand::RngExt;

use super::soldier::{Job, Work};
use super::{Field, TRUCK, map};
use crate::games::heading;
use crate::{Done, Frame, Operate};

const REACH_M: f32 = 3.0;

impl Field {
    pub(super) fn start(&mut self, operate: &Operate, frame: &mut Frame) {
        let Some(index) = self.find(operate.agent).filter(|&it| self.soldiers[it].lives()) else { return };
        match self.carry_out(index, operate) {
            Ok(Some((work, left_s))) => self.soldiers[index].jobs.push(Job { op: operate.op, work, left_s }),
            Ok(None) => frame.done.push(Done::new(operate.op, true)),
            Err(cause) => {
                self.tell(index, &format!("cannot {}: {cause}", operate.name));
                frame.done.push(Done::new(operate.op, false));
            }
        }
    }

    /// Gives any work that goes on beyond this frame, and how long it takes.
    fn carry_out(&mut self, index: usize, operate: &Operate) -> Result<Option<(Work, f32)>, &'static str> {
        let (args, from) = (&operate.args, self.soldiers[index].pos);
        let number = |name: &str| args[name].as_number().unwrap_or(0.0).clamp(0.0, 1000.0) as f32;
        let pos = args["pos"].as_pos().map(|[x, _, z]| Vec2::new(x, z)).ok_or("it has no place to go");
        let is_at_truck = from.distance(TRUCK) <= REACH_M;
        let to = match &*operate.name {
            "move_to" => pos?,
            "flee" => self.count(index, "flees", "flees", pos?),
            "search" => self.count(index, "searches", "goes to search where it last saw an enemy", pos?),
            "stumble" => {
                if !std::mem::replace(&mut self.soldiers[index].is_confused, true) {
                    self.tell(index, "stumbles about, confused");
                }
                from + heading(self.luck.random_range(0.0..std::f32::consts::TAU)) * 2.0
            }
            "shoot" => {
                let target =
                    args["target"].as_id().and_then(|id| self.find(id)).ok_or("that is no soldier")?;
                let damage = number("damage");
                let range_m = number("range_m");
                let accuracy = number("accuracy").into();
                return Ok(Some((Work::Shoot { target, damage, range_m, accuracy }, number("aim_s"))));
            }
            "look_around" => return Ok(Some((Work::LookAround, 1.5))),
            "bandage" => return Ok(Some((Work::Bandage, 3.0))),
            "heave" | "board" if !is_at_truck => return Err("the truck is out of reach"),
            "heave" => return Ok(Some((Work::Heave, f32::INFINITY))),
            "board" if self.is_overturned() => return Err("the truck is overturned"),
            "board" if self.soldiers.iter().any(|it| it.is_gunner) => return Err("the gun is taken"),
            "board" => {
                self.soldiers[index].is_gunner = true;
                self.tell(index, "mans the truck's gun");
                return Ok(None);
            }
            "dismount" => {
                self.soldiers[index].is_gunner = false;
                return Ok(None);
            }
            _ => return Err("the game has no such Operate"),
        };
        let soldier = &mut self.soldiers[index];
        soldier.is_confused &= &*operate.name == "stumble";
        soldier.is_gunner = false;
        let path = map::path(from, to).ok_or("there is no way there")?;
        Ok(Some((Work::Walk { path, speed: number("pace") }, f32::INFINITY)))
    }

    fn count(&mut self, index: usize, metric: &str, news: &str, pos: Vec2) -> Vec2 {
        self.add(metric, 1.0);
        self.tell(index, news);
        pos
    }
}
