//! What the game measures.

use super::fish::BIG_KG;
use crate::Activity;

/// One angler's score card.
#[derive(Default)]
pub struct Tally {
    pub catches: u32,
    pub big_fish: u32,
    pub lost_fish: u32,
    pub casts: u32,
    pub drone_uses: u32,
    total_g: u64,
}

impl Tally {
    pub fn weigh_in(&mut self, size_kg: f32) {
        self.catches += 1;
        self.big_fish += u32::from(size_kg >= BIG_KG);
        self.total_g += (size_kg * 1000.0).round() as u64;
    }

    pub fn total_kg(&self) -> f64 {
        self.total_g as f64 / 1000.0
    }

    pub fn metrics(&self) -> [(&'static str, f64); 7] {
        [
            ("catches", self.catches.into()),
            ("total_kg", self.total_kg()),
            ("big_fish", self.big_fish.into()),
            ("big_fish_share", share(self.big_fish, self.catches)),
            ("lost_fish", self.lost_fish.into()),
            ("casts", self.casts.into()),
            ("drone_uses", self.drone_uses.into()),
        ]
    }
}

/// How an agent spends its time. It goes by no plan's or Act's name, so designers may rename them all.
#[derive(Default)]
pub struct Conduct {
    frames: u32,
    searching_frames: u32,
    last_plan: Option<&'static str>,
    plan_switches: u32,
}

impl Conduct {
    pub fn watch(&mut self, activity: Option<Activity>) {
        let Some(Activity { plan, act, target, .. }) = activity else { return };
        self.frames += 1;
        self.searching_frames += u32::from(act.is_some() && target.is_none());
        if plan.is_some() && plan != self.last_plan {
            self.plan_switches += u32::from(self.last_plan.is_some());
            self.last_plan = plan;
        }
    }

    pub fn metrics(&self) -> [(&'static str, f64); 2] {
        [
            ("search_share", share(self.searching_frames, self.frames)),
            ("plan_switches", self.plan_switches.into()),
        ]
    }
}

fn share(part: u32, whole: u32) -> f64 {
    f64::from(part) / f64::from(whole.max(1))
}
