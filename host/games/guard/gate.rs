//! One town gate and everyone at it. A crowd is many of them, out of each other's sight.

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::fighter::{Breed, Cast, Fighter, Way};
use super::raid::Raid;
use super::skill::{Effect, FRENZIED, SHIELDED};
use super::{DT_S, Moment};
use crate::games::heading;
use crate::{Done, Event};

/// Where each monster stands. The wolves are strung out, so that a call has to be passed on.
pub const GARRISON: [(Breed, Vec2); 6] = [
    (Breed::Guard, Vec2::ZERO),
    (Breed::Wolf, Vec2::new(32.0, -10.0)),
    (Breed::Wolf, Vec2::new(28.0, -13.0)),
    (Breed::Wolf, Vec2::new(24.0, -15.0)),
    (Breed::Wolf, Vec2::new(20.0, -17.0)),
    (Breed::Warlord, Vec2::new(22.0, 15.0)),
];
const MOST_FIGHTERS: usize = 24;
const WANDER_M: f32 = 1.0;

pub struct Gate {
    pub origin: Vec2,
    pub fighters: Vec<Fighter>,
    pub raid: Raid,
    pub luck: Pcg32,
}

impl Gate {
    pub fn find(&self, id: u64) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    pub fn somewhere_near(&mut self, home: Vec2) -> Vec2 {
        home + Vec2::new(
            self.luck.random_range(-WANDER_M..WANDER_M),
            self.luck.random_range(-WANDER_M..WANDER_M),
        )
    }

    pub fn step(&mut self, moment: &mut Moment) {
        self.raid.play(&mut self.fighters, moment);
        for index in 0..self.fighters.len() {
            let fighter = &mut self.fighters[index];
            fighter.age();
            if fighter.breed == Breed::Warlord && fighter.lives() && fighter.hp < fighter.max_hp() {
                moment.tally.boss_fight_s += f64::from(DT_S);
            }
            if fighter.lives() && fighter.stunned_s == 0.0 {
                self.walk(index, moment);
                self.cast(index, moment);
            }
        }
        for (entity, is_new, breed) in self
            .fighters
            .iter_mut()
            .filter_map(|it| it.report(self.origin).map(|(entity, is_new)| (entity, is_new, it.breed)))
        {
            moment.frame.set.push(if is_new && breed != Breed::Raider {
                moment.setup.cast(entity)
            } else {
                entity
            });
        }
    }

    fn walk(&mut self, index: usize, moment: &mut Moment) {
        let Some(mut going) = self.fighters[index].moving.take() else { return };
        going.elapsed_s += DT_S;
        let quarry =
            if let Way::Chase(id) = going.way { self.find(id).map(|it| self.fighters[it].pos) } else { None };
        let fighter = &mut self.fighters[index];
        let has_arrived = match going.way {
            _ if going.elapsed_s < 0.0 => false,
            Way::Wander(to) => fighter.approach(to, 0.01),
            Way::Chase(_) => quarry.is_none_or(|to| fighter.approach(to, 2.0)),
            Way::Flee(from) => {
                fighter.approach(fighter.pos + (fighter.pos - from).normalize_or(Vec2::X), 0.0)
            }
            Way::Home => fighter.approach(fighter.home, 0.01),
        };
        if has_arrived || going.elapsed_s >= going.duration_s {
            if going.loops_left == 0 {
                return moment.frame.done.push(Done::new(going.op, true));
            }
            (going.loops_left, going.elapsed_s) = (going.loops_left - 1, -going.gap_s);
            if let (Way::Wander(_), home) = (going.way, fighter.home) {
                going.way = Way::Wander(self.somewhere_near(home));
            }
        }
        self.fighters[index].moving = Some(going);
    }

    fn cast(&mut self, index: usize, moment: &mut Moment) {
        let casts = &mut self.fighters[index].casts;
        casts.iter_mut().for_each(|cast| cast.left_s -= DT_S);
        let finished: Vec<Cast> = casts.extract_if(.., |cast| cast.left_s <= 0.0).collect();
        for cast in finished {
            let from = self.fighters[index].pos;
            let reaches = |it: &usize| {
                self.fighters[*it].lives() && self.fighters[*it].pos.distance(from) <= cast.skill.reach_m
            };
            let target =
                if cast.skill.reach_m == 0.0 { Some(index) } else { self.find(cast.target).filter(reaches) };
            target.into_iter().for_each(|target| self.land(index, target, &cast, moment));
            if let Some(op) = cast.op {
                moment.tally.casts += 1.0;
                moment.frame.done.push(Done::new(op, target.is_some()));
            }
        }
    }

    fn land(&mut self, caster: usize, target: usize, cast: &Cast, moment: &mut Moment) {
        let (source, from, name) = (self.fighters[caster].id, self.fighters[caster].pos, cast.skill.name);
        match cast.skill.effect {
            Effect::Harm(damage, hit_type, element, stun_s) => {
                let frenzy = if self.fighters[caster].has(FRENZIED) { 1.5 } else { 1.0 };
                let (luck, victim) = (self.luck.random_range(0.8..1.2), &mut self.fighters[target]);
                let shield = if victim.has(SHIELDED) { 0.5 } else { 1.0 };
                let amount = (damage * cast.level * frenzy * shield * luck).round().min(victim.hp);
                (victim.hp, victim.calm_s, victim.foe) = (victim.hp - amount, 0.0, Some(source));
                victim.stunned_s = victim.stunned_s.max(stun_s);
                if victim.moving.is_none() {
                    victim.face(from);
                }
                if victim.breed == Breed::Raider {
                    moment.tally.damage_dealt += f64::from(amount);
                }
                let hit = Event::new("hit").source(source).target(victim.id).with("amount", amount);
                moment
                    .frame
                    .events
                    .push(hit.with("type", hit_type).with("element", element).with("skill", cast.skill.id));
                if !victim.lives() {
                    self.kill(target, moment);
                }
            }
            Effect::Heal(amount) => {
                let patient = &mut self.fighters[target];
                patient.hp = patient.max_hp().min(patient.hp + amount * cast.level);
            }
            Effect::Buff(buff, for_s) => {
                self.fighters[target].give(buff, for_s);
                moment.tell(|| format!("{} uses {name}", self.fighters[caster].name()));
            }
            Effect::Howl => {
                moment.tally.calls_for_help += 1.0;
                moment.tell(|| format!("{} howls for help", self.fighters[caster].name()));
            }
            Effect::Provoke => self.fighters[target].foe = Some(source),
            Effect::Summon if self.fighters.len() < MOST_FIGHTERS => {
                let at = self.somewhere_near(from + heading(self.fighters.len() as f32 * 2.0) * 4.0);
                self.fighters.push(Fighter::new(moment.new_id(), Breed::Shaman, at));
                moment.tally.adds_summoned += 1.0;
                moment.tell(|| format!("{} summons a shaman", self.fighters[caster].name()));
            }
            Effect::Summon => {}
        }
    }

    pub fn kill(&mut self, index: usize, moment: &mut Moment) {
        let fighter = &mut self.fighters[index];
        (fighter.hp, fighter.moving, fighter.calm_s) = (0.0, None, 0.0);
        fighter.casts.clear();
        let (count, fate) = match fighter.breed {
            Breed::Raider => (&mut moment.tally.raiders_downed, "goes down"),
            _ => (&mut moment.tally.monsters_killed, "dies"),
        };
        *count += 1.0;
        moment.tell(|| format!("{} {fate}", fighter.name()));
    }
}
