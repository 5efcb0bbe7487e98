//! The game's skills. `games/guard.lua` has names for their ids.

pub const FRENZIED: u32 = 301;
pub const SHIELDED: u32 = 302;

pub const SWORD: u32 = 7001;
pub const FIREBALL: u32 = 7002;
pub const ARROW: u32 = 7003;

#[derive(Clone, Copy)]
pub enum Effect {
    /// Damage for each level, the hit's type and its element, and for how long it stuns.
    Harm(f32, u32, u32, f32),
    Heal(f32),
    /// A buff, and for how long.
    Buff(u32, f32),
    Howl,
    /// Its target strikes back, as it does at a blow.
    Provoke,
    Summon,
}

pub struct Skill {
    pub id: u32,
    pub name: &'static str,
    pub cast_s: f32,
    pub reach_m: f32,
    pub effect: Effect,
}

const fn skill(id: u32, name: &'static str, cast_s: f32, reach_m: f32, effect: Effect) -> Skill {
    Skill { id, name, cast_s, reach_m, effect }
}

const MELEE: u32 = 1;
const SPELL: u32 = 2;
const RANGED: u32 = 3;
const FIRE: u32 = 1;
const DARK: u32 = 4;

const SKILLS: &[Skill] = &[
    skill(8120, "slash", 0.5, 4.5, Effect::Harm(5.0, MELEE, 0, 0.0)),
    skill(8121, "heavy strike", 0.9, 4.5, Effect::Harm(22.0, MELEE, 0, 0.0)),
    skill(8122, "forward roll", 0.6, 6.0, Effect::Harm(14.0, MELEE, 0, 0.5)),
    skill(8200, "howl", 0.8, 0.0, Effect::Howl),
    skill(8201, "bite", 0.4, 4.5, Effect::Harm(7.0, MELEE, 0, 0.0)),
    skill(8202, "snarl", 0.2, 30.0, Effect::Provoke),
    skill(8203, "frenzy", 0.4, 0.0, Effect::Buff(FRENZIED, 8.0)),
    skill(8300, "cleave", 0.9, 4.5, Effect::Harm(20.0, MELEE, 0, 0.0)),
    skill(8301, "hurl", 0.5, 25.0, Effect::Harm(14.0, RANGED, 0, 0.5)),
    skill(8302, "summon", 0.8, 0.0, Effect::Summon),
    skill(8303, "quake", 0.7, 25.0, Effect::Harm(16.0, SPELL, 0, 1.5)),
    skill(8304, "bulwark", 0.3, 0.0, Effect::Buff(SHIELDED, 4.0)),
    skill(8400, "hex", 0.8, 25.0, Effect::Harm(9.0, SPELL, DARK, 0.0)),
    skill(8401, "mend", 1.0, 25.0, Effect::Heal(25.0)),
    skill(SWORD, "sword", 1.0, 2.5, Effect::Harm(14.0, MELEE, 0, 0.0)),
    skill(FIREBALL, "fireball", 1.6, 10.0, Effect::Harm(24.0, SPELL, FIRE, 0.0)),
    skill(ARROW, "arrow", 0.9, 12.0, Effect::Harm(11.0, RANGED, 0, 0.0)),
];

pub fn find(id: u32) -> Option<&'static Skill> {
    SKILLS.iter().find(|skill| skill.id == id)
}
