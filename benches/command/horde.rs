//! `hotwit bench horde`: what crowding costs, when ten times as many stand on the same ground.

use std::time::Instant;

use anyhow::{Result, ensure};
use hotwit::{Done, Entity, Event, Frame, Host, Project, Value};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

use crate::console::Console;
use crate::ticks::TickMs;

const SIZES: [u64; 2] = [200, 2000];
const HALF_SIDE_M: f32 = 10.0;
const DT_S: f64 = 0.025;
const WARM_UP_TICKS: u64 = 20;
const TIMED_TICKS: u64 = 200;
const RAIDER: u64 = 0;

fn wolf(id: u64) -> Entity {
    let body = Entity::new(id).kind("monster").mind("guard").prop("monster", 201).prop("faction", 2);
    body.prop("hp", 100)
        .prop("max_hp", 100)
        .prop("state", 1)
        .prop("casting", 0)
        .prop("buffs", Value::List(Vec::new()))
}

/// Every one of these sees all the others.
fn soldier(id: u64) -> Entity {
    let body = Entity::new(id).kind("soldier").mind("firefight").prop("health", 1).prop("seat", "none");
    body.prop("faction", ["red", "blue"][id as usize % 2]).prop("leads", false)
}

pub fn horde(console: &Console) -> Result<()> {
    let (project, mut answer) = (Project::stock()?, json!({}));
    for (name, member) in [("wolves", wolf as fn(u64) -> Entity), ("soldiers", soldier)] {
        let [few, many] = ticks(&project, member)?;
        let ratio = many.median / few.median;
        for (size, ticks) in SIZES.iter().zip([few, many]) {
            console.say(format_args!("{size} {name} in a 20 m square: a tick takes {ticks}"))?;
        }
        console.say(format_args!("ten times the {name} cost {ratio:.1} times as much"))?;
        answer[name] = json!({ "few_tick_ms": few, "many_tick_ms": many, "ratio": ratio });
    }
    console.answer(answer)
}

/// The two hordes take turns frame by frame. All mill about, and the raider in their midst hits one on each tick.
fn ticks(project: &Project, member: fn(u64) -> Entity) -> Result<[TickMs; 2]> {
    let mut luck = Pcg32::seed_from_u64(1);
    let mut hordes = [(Host::new(project, 1)?, Vec::new(), 0), (Host::new(project, 1)?, Vec::new(), 0)];
    for tick in 0..WARM_UP_TICKS + TIMED_TICKS {
        for ((host, times, started), size) in hordes.iter_mut().zip(SIZES) {
            let mut frame = Frame::new(DT_S);
            let raider =
                Entity::new(RAIDER).kind("player").prop("faction", 1).prop("hp", 100).prop("max_hp", 100);
            frame.set.extend((tick == 0).then_some(raider));
            for id in (1..=size).filter(|id| tick == 0 || (id + tick) % 10 == 0) {
                let [x, z] = [(); 2].map(|()| luck.random_range(-HALF_SIDE_M..HALF_SIDE_M));
                frame.set.push(if tick == 0 { member(id) } else { Entity::new(id) }.pos([x, 0.0, z]));
            }
            frame.events.push(Event::new("hit").source(RAIDER).target(1 + tick % size).with("amount", 1));
            frame.done.extend(host.reply().start.iter().map(|it| Done::new(it.op, true)));
            let began = Instant::now();
            let reply = host.tick(&frame)?;
            times.extend((tick >= WARM_UP_TICKS).then(|| began.elapsed()));
            *started += reply.start.len() as u64;
            ensure!(reply.errors.is_empty() && reply.held == 0, hotwit::Error::from(reply.errors.clone()));
        }
    }
    ensure!(hordes.iter().zip(SIZES).all(|((.., started), size)| *started >= size), "a horde stood idle");
    Ok(hordes.map(|(_, mut times, _)| TickMs::of(&mut times, DT_S)))
}
