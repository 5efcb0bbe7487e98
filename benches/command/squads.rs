//! `hotwit bench squads`: firefight soldiers who are all in a fight, so that none dozes.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Result, ensure};
use hotwit::{Done, Entity, Event, Frame, Host, Project, Squad, Zone};
use serde_json::json;

use crate::console::Console;
use crate::ticks::TickMs;

const SOLDIERS: u64 = 10_000;
const IN_SQUAD: u64 = 5;
const FIGHTS_APART_M: f32 = 80.0;
const SQUADS_APART_M: f32 = 15.0;
const DT_S: f64 = 0.05;
/// How long the game takes over any Operate: a shot's 0.7 s, give or take.
const OPERATE_TICKS: u64 = 12;
const WARM_UP_TICKS: u64 = 40;
const TIMED_TICKS: u64 = 80;

/// Each squad faces the next in a line, and sways.
fn soldier(id: u64, tick: u64) -> Entity {
    let (squad, fight) = (id / IN_SQUAD, id / IN_SQUAD / 2);
    let x = (fight % 32) as f32 * FIGHTS_APART_M + (squad % 2) as f32 * SQUADS_APART_M;
    let z = (fight / 32) as f32 * FIGHTS_APART_M + (id % IN_SQUAD) as f32 * 2.0;
    Entity::new(id).pos([x, 0.0, z + ((id + tick) % 8) as f32 * 0.02])
}

fn muster() -> Frame {
    let mut frame = Frame::new(DT_S);
    frame.zones = Some(vec![Zone::new("post")]);
    for id in 0..SOLDIERS {
        let body = soldier(id, 0).kind("soldier").mind("firefight").prop("health", 1).prop("seat", "none");
        let faction = ["red", "blue"][(id / IN_SQUAD % 2) as usize];
        frame.set.push(body.prop("faction", faction).prop("leads", id % IN_SQUAD == 0));
    }
    for squad in 0..SOLDIERS / IN_SQUAD {
        let members = squad * IN_SQUAD..(squad + 1) * IN_SQUAD;
        frame.squads.push(Squad::new(format!("squad {squad}")).members(members).order("defend"));
    }
    frame
}

pub fn squads(console: &Console) -> Result<()> {
    let mut host = Host::new(&Project::stock()?, 1)?;
    host.tick(&muster())?;
    let mut under_way = VecDeque::from(vec![Vec::new(); OPERATE_TICKS as usize + 5]);
    let mut times = Vec::new();
    let mut has_fired = vec![false; SOLDIERS as usize];
    for tick in 1..=WARM_UP_TICKS + TIMED_TICKS {
        for operate in &host.reply().start {
            under_way[(OPERATE_TICKS + operate.agent % 5) as usize].push(operate.clone());
        }
        let mut frame = (0..SOLDIERS).map(|id| soldier(id, tick)).fold(Frame::new(DT_S), Frame::with);
        for operate in under_way.pop_front().into_iter().flatten() {
            frame.done.push(Done::new(operate.op, true));
            if let Some(target) = operate.args["target"].as_id() {
                has_fired[operate.agent as usize] |= tick > WARM_UP_TICKS;
                let hit = Event::new("hit").source(operate.agent).target(target).with("amount", 8);
                frame.events.extend((operate.op % 5 < 3).then_some(hit));
            }
        }
        under_way.push_back(Vec::new());
        let started = Instant::now();
        let reply = host.tick(&frame)?;
        times.extend((tick > WARM_UP_TICKS).then(|| started.elapsed()));
        ensure!(reply.errors.is_empty(), hotwit::Error::from(reply.errors.clone()));
    }
    ensure!(has_fired.iter().all(|&it| it), "a soldier has not fired, so the figures would mean nothing");

    let tick_ms = TickMs::of(&mut times, DT_S);
    console.say(format_args!("{SOLDIERS} soldiers in squads of {IN_SQUAD}: a tick takes {tick_ms}"))?;
    console.answer(json!({ "ns_per_item": tick_ms.median * 1e6 / SOLDIERS as f64, "tick_ms": tick_ms }))
}
