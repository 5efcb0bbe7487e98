//! The rules planner. This file is the gate that its tests share: one monster, a table, and a game that obeys.

mod actions;
mod conditions;
mod game;
mod reloads;
mod scheduling;
mod tables;

use hotwit::{Done, Entity, Event, Frame, Operate, Project, Value};

use crate::fixture::*;

const TABLE: &str = "methods/guard/rules.csv";
const GUARD_PLAN: &str = "methods/guard/plan.lua";
const FRAME_S: f64 = 0.025;
const MONSTER: u64 = 1;
const RAIDER: u64 = 2;

fn stock() -> Project {
    static STOCK: std::sync::LazyLock<Project> = std::sync::LazyLock::new(|| Project::stock().unwrap());
    STOCK.clone()
}

/// Rows for monster 1, each as `conditions; actions; interval; priority; chance; label; active`. Units count from 1.
fn table(rows: &[&str]) -> String {
    let rows = (1..).zip(rows).map(|(unit, row): (u32, _)| format!("{unit};1;{row}\n"));
    "unit;monster;conditions;actions;interval;priority;chance;label;active\n".to_owned()
        + &rows.collect::<String>()
}

fn with_rows(rows: &[&str]) -> Project {
    stock().with_files([(TABLE, table(rows))]).unwrap()
}

fn body(id: u64, monster: u32, faction: u32, x: f32) -> Entity {
    let entity = Entity::new(id).kind("monster").pos([x, 0.0, 0.0]).prop("hp", 100).prop("max_hp", 100);
    entity.prop("monster", monster).prop("faction", faction)
}

fn raider(id: u64, x: f32) -> Entity {
    body(id, 0, 1, x).kind("player")
}

fn hit(source: u64, amount: u32) -> Event {
    Event::new("hit").source(source).target(MONSTER).with("amount", amount)
}

fn hp(id: u64, hp: u32) -> Entity {
    Entity::new(id).prop("hp", hp)
}

struct Gate {
    scene: Scene,
    /// Each Operate, and the frame in which it was asked for. The first frame is 0.
    asked: Vec<(u64, Operate)>,
    cancelled: Vec<u64>,
    /// The Operates that the game leaves under way. It reports the others done on the next frame.
    slow: &'static [&'static str],
    next: Frame,
}

impl Gate {
    /// Before the first frame, which will bring the monster and a raider 5 m in front of it.
    fn of(project: &Project) -> Self {
        let next = Frame::new(FRAME_S).with(body(MONSTER, 1, 2, 0.0).mind("guard")).with(raider(RAIDER, 5.0));
        Self { scene: Scene::new(project), asked: Vec::new(), cancelled: Vec::new(), slow: &[], next }
    }

    fn new(rows: &[&str]) -> Self {
        Self::of(&with_rows(rows))
    }

    fn slow_at(self, slow: &'static [&'static str]) -> Self {
        Self { slow, ..self }
    }

    fn wait(&mut self, frames: usize) -> &mut Self {
        for _ in 0..frames {
            let reply = self.scene.tick(&std::mem::replace(&mut self.next, Frame::new(FRAME_S)));
            assert_eq!(reply.errors, []);
            let quick = reply.start.iter().filter(|operate| !self.slow.contains(&&*operate.name));
            self.next.done.extend(quick.map(|operate| Done::new(operate.op, true)));
            self.asked.extend(reply.start.iter().map(|operate| (reply.tick - 1, operate.clone())));
            self.cancelled.extend(&reply.cancel);
        }
        self
    }

    /// Each of these four plays one frame.
    fn set(&mut self, entity: Entity) -> &mut Self {
        self.next.set.push(entity);
        self.wait(1)
    }

    fn event(&mut self, event: Event) -> &mut Self {
        self.next.events.push(event);
        self.wait(1)
    }

    fn remove(&mut self, id: u64) -> &mut Self {
        self.next.remove.push(id);
        self.wait(1)
    }

    fn finish(&mut self, name: &str) -> &mut Self {
        self.next.done.push(Done::new(self.last(name).op, true));
        self.wait(1)
    }

    fn reload(&mut self, rows: &[&str]) -> &mut Self {
        self.scene.host.reload(&with_rows(rows)).unwrap();
        self
    }

    fn last(&self, name: &str) -> &Operate {
        &self.asked.iter().rfind(|(_, operate)| operate.name == name).unwrap().1
    }

    /// What has been asked for since the last call, such as "say 1, cast 7".
    fn news(&mut self) -> String {
        let words = self.asked.drain(..).map(|(_, Operate { name, args, .. })| {
            let id =
                ["line", "skill", "type", "id"].iter().map(|key| &args[key]).find(|value| !value.is_nil());
            id.map_or(name.to_string(), |id| format!("{name} {id}"))
        });
        words.collect::<Vec<_>>().join(", ")
    }

    /// The frames in which Operates with this argument were asked for.
    fn frames_of(&self, key: &str, id: u32) -> Vec<u64> {
        self.asked.iter().filter(|(_, it)| it.args[key] == Value::from(id)).map(|(frame, _)| *frame).collect()
    }

    fn rows(&self, list: &str) -> Vec<hotwit::Fields> {
        self.scene.host.inspect(MONSTER).unwrap().lists.remove(list).unwrap_or_default()
    }
}
