//! Carries out an Operate. Its arguments come from a designer's table, and so may be anything.

use glam::Vec2;

use super::fighter::{Cast, Move, Way};
use super::gate::Gate;
use super::{Moment, skill};
use crate::{Done, Operate, Value};

const LINES: [(u64, &str); 6] = [
    (501, "You will go no farther!"),
    (502, "Shamans, to me!"),
    (503, "Then I will do it myself."),
    (504, "Kneel."),
    (505, "The gate... will hold..."),
    (506, "Ow!"),
];

impl Gate {
    /// Says whether it goes on beyond this frame.
    pub fn start(&mut self, operate: &Operate, moment: &mut Moment) -> bool {
        let Some(index) = self.find(operate.agent).filter(|&index| self.fighters[index].lives()) else {
            return false;
        };
        let name = self.fighters[index].name();
        let outcome = self.carry_out(index, operate, moment);
        if let Err(cause) = &outcome {
            moment.tell(|| format!("{name} cannot {}: {cause}", operate.name));
        }
        if outcome != Ok(true) {
            moment.frame.done.push(Done::new(operate.op, outcome.is_ok()));
        }
        outcome == Ok(true)
    }

    pub fn cancel(&mut self, agent: u64, op: u64) {
        if let Some(fighter) = self.fighters.iter_mut().find(|fighter| fighter.id == agent) {
            fighter.casts.retain(|cast| cast.op != Some(op));
            fighter.moving.take_if(|moving| moving.op == op);
        }
    }

    fn carry_out(&mut self, index: usize, operate: &Operate, moment: &mut Moment) -> Result<bool, String> {
        let args = &operate.args;
        let target = args["target"]
            .as_id()
            .and_then(|id| self.find(id))
            .map(|it| (self.fighters[it].id, self.fighters[it].pos));
        match &*operate.name {
            "cast" => {
                let skill = args["skill"].as_id().and_then(|id| skill::find(id.try_into().ok()?));
                let skill = skill.ok_or_else(|| format!("the game has no skill {}", args["skill"]))?;
                let (target, at) = target.ok_or("its target is not here")?;
                let fighter = &mut self.fighters[index];
                let level = args["level"].as_number().unwrap_or(1.0).clamp(0.0, 100.0) as f32;
                fighter.face(at);
                fighter.casts.push(Cast { op: Some(operate.op), skill, level, target, left_s: skill.cast_s });
                return Ok(true);
            }
            "move" => return self.start_move(index, operate, target, moment).map(|()| true),
            "say" | "chat" => {
                let line = LINES.iter().find(|(id, _)| args["line"].as_id() == Some(*id));
                let line = line.map_or(format!("line {}", args["line"]), |(_, text)| format!("\"{text}\""));
                moment.tell(|| format!("{} says {line}", self.fighters[index].name()));
            }
            "animate" | "emote" => {}
            "die" => self.kill(index, moment),
            "vanish" => {
                let gone = self.fighters.remove(index);
                moment.frame.remove.push(gone.id);
                moment.tell(|| format!("{} vanishes", gone.name()));
            }
            _ => return Err("the game has no such Operate".into()),
        }
        Ok(false)
    }

    fn start_move(
        &mut self,
        index: usize,
        operate: &Operate,
        target: Option<(u64, Vec2)>,
        moment: &mut Moment,
    ) -> Result<(), String> {
        let (args, home) = (&operate.args, self.fighters[index].home);
        let seconds = |ms: &Value| ms.as_number().filter(|&ms| ms > 0.0).map(|ms| ms as f32 / 1000.0);
        let (way, usual_s) = match args["type"].as_id() {
            Some(1) => (Way::Wander(self.somewhere_near(home)), 3.0),
            Some(2) => (Way::Chase(target.ok_or("it has no target to chase")?.0), 30.0),
            Some(3) => {
                let foe =
                    self.fighters[index].foe.and_then(|id| self.find(id)).map(|it| self.fighters[it].pos);
                moment.tally.flees += 1.0;
                moment.tell(|| format!("{} flees", self.fighters[index].name()));
                (Way::Flee(target.map(|(_, at)| at).or(foe).unwrap_or(home)), 3.0)
            }
            Some(4) => (Way::Home, 60.0),
            _ => return Err(format!("the game has no move type {}", args["type"])),
        };
        let moving = Move {
            op: operate.op,
            way,
            duration_s: seconds(&args["duration_ms"]).unwrap_or(usual_s),
            gap_s: seconds(&args["gap_ms"]).unwrap_or(0.0),
            loops_left: args["loops"].as_id().unwrap_or(1).saturating_sub(1),
            elapsed_s: 0.0,
        };
        let replaced = self.fighters[index].moving.replace(moving);
        moment.frame.done.extend(replaced.map(|replaced| Done::new(replaced.op, false)));
        Ok(())
    }
}
