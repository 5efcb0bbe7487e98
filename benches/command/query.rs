//! `hotwit bench query`: a position query of 200 points and 4 considerations, beside the same by hand.
//!
//! Its cost is all that it adds to a think: the agents think with it and without it, in turn.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::Vec3;
use hotwit::{Entity, Frame, Host, Project};
use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::console::Console;

const AGENTS: u64 = 2000;
const ROUNDS: usize = 30;
const RADIUS_M: f32 = 8.01;
/// From each agent.
const ALLIES: [[f32; 3]; 4] = [[3.0, 0.0, 1.0], [-4.0, 0.0, 2.5], [1.0, 0.0, -5.0], [6.0, 0.0, 4.0]];
const TARGET: Vec3 = Vec3::new(-9.0, 0.0, -7.0);

static PROJECT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/benches/query");

/// Off the grid, so that a circle holds as many points as its area says.
fn place_of(agent: u64) -> Vec3 {
    Vec3::new((agent % 50) as f32 * 40.0 + 0.375, 0.0, (agent / 50) as f32 * 40.0 + 0.25)
}

fn muster() -> Frame {
    let mut frame = Frame::new(0.1);
    for agent in 0..AGENTS {
        let pos = place_of(agent);
        frame.set.push(
            Entity::new(agent).kind("archer").mind("archer").pos(pos).home(pos + TARGET).prop("faction", 1),
        );
        for (nth, ally) in (0..).zip(ALLIES) {
            let post = Entity::new(AGENTS + agent * 4 + nth).kind("post");
            frame.set.push(post.pos(pos + Vec3::from(ally)).prop("faction", 1));
        }
    }
    frame
}

/// The best point, and how many there were.
fn by_hand(own: Vec3, facing: Vec3, target: Vec3, allies: &[Vec3]) -> (Vec3, usize) {
    let share = |x: f32, from: f32, to: f32| ((x - from) / (to - from)).clamp(0.0, 1.0);
    let steps = |middle: f32| (middle - RADIUS_M).ceil() as i32..=(middle + RADIUS_M).floor() as i32;
    let (mut best, mut best_score, mut count) = (own, 0.0, 0);
    for z in steps(own.z) {
        for x in steps(own.x) {
            let point = Vec3::new(x as f32, own.y, z as f32);
            let to = point - own;
            if to.length_squared() > RADIUS_M * RADIUS_M {
                continue;
            }
            let angle =
                libm::atan2f((facing.x * to.z - facing.z * to.x).abs(), facing.x * to.x + facing.z * to.z);
            let ally_m =
                allies.iter().map(|ally| ally.distance_squared(point)).fold(f32::INFINITY, f32::min).sqrt();
            let score = share(to.length(), 9.0, 0.0)
                + 2.0 * share(point.distance(target), 0.0, 30.0)
                + 0.5 * share(angle.to_degrees(), 180.0, 0.0)
                + 1.5 * share(ally_m, 0.0, 6.0);
            if score > best_score {
                (best, best_score) = (point, score);
            }
            count += 1;
        }
    }
    (best, count)
}

fn by_hand_for(agent: u64) -> (Vec3, usize) {
    let own = black_box(place_of(agent));
    by_hand(own, black_box(Vec3::X), own + TARGET, black_box(&ALLIES.map(|ally| own + Vec3::from(ally))))
}

pub fn query(console: &Console) -> Result<()> {
    let folder = tempfile::tempdir()?;
    PROJECT.extract(folder.path())?;
    let mut host = Host::new(&Project::open(folder.path())?, 1)?;
    host.tick(&muster())?;
    let frames = [false, true].map(|asks| {
        let mut frame = Frame::new(0.1);
        frame.globals.set("asks", asks);
        frame
    });

    let mut fastest = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        for (frame, fastest) in frames.iter().zip(&mut fastest) {
            let started = Instant::now();
            let errors = &host.tick(frame)?.errors;
            *fastest = started.elapsed().min(*fastest);
            ensure!(errors.is_empty(), hotwit::Error::from(errors.clone()));
        }
        let started = Instant::now();
        for agent in 0..AGENTS {
            black_box(by_hand_for(agent));
        }
        fastest[2] = started.elapsed().min(fastest[2]);
    }

    host.trace_agent(7, true);
    host.tick(&frames[1])?;
    let (shown, (expected, count)) = (host.inspect(7)?.queries.remove(0), by_hand_for(7));
    let points = shown["points"].items();
    let chosen = shown["best"].as_id().and_then(|best| points[best as usize - 1].items()[0].as_pos());
    ensure!(
        points.len() == count && count >= 200,
        "it weighed {} points, and by hand there are {count}",
        points.len()
    );
    ensure!(chosen == Some(expected.into()), "it chose {chosen:?}, and by hand the best is {expected}");

    let [without, with, rust] = fastest.map(|time| time.as_nanos() as f64 / AGENTS as f64);
    let ns = with - without;
    console.say(format_args!(
        "hotwit {ns:6.0} ns a query of {count} points, on top of a think of {without:.0} ns"
    ))?;
    console.say(format_args!("Rust   {rust:6.0} ns by hand; hotwit takes {:.2} times as long", ns / rust))?;
    console.answer(json!({ "ns_per_item": ns, "rust_ns": rust, "ratio": ns / rust, "points": count }))
}
