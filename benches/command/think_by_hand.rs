//! `benches/think_reference.lua` in Rust, with no host, guard or trace: the least that this work can cost.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Default)]
struct Memory {
    /// Size, distance and age.
    inputs: [f64; 3],
    seen: f64,
}

struct Consideration {
    input: usize,
    from: f64,
    to: f64,
    weight: f64,
}

struct Plan {
    weight: f64,
    consider: Vec<Consideration>,
}

/// Nanoseconds for one think, in the best of some rounds.
pub fn ns_per_think(agents: usize, rounds: usize) -> f64 {
    let plan = |nth: u32| {
        let nth = f64::from(nth);
        let consider = [(0, 0.0, 4.0 + nth, 1.0), (1, 14.0 + nth, 0.0, 0.7), (2, 2.0 + nth, 0.0, 0.3)];
        let consider = consider.map(|(input, from, to, weight)| Consideration { input, from, to, weight });
        Plan { weight: 1.0 + nth * 0.1, consider: consider.into() }
    };
    // The Methods are data that a designer may change, so the compiler must not fold them in.
    let (plans, retrieval) = black_box(((1..=6).map(plan).collect::<Vec<_>>(), [0.5, 2.0, 3.0]));
    let (mut memories, mut fastest) = (vec![[Memory::default(); 16]; agents], Duration::MAX);
    for now in 1..=rounds {
        let started = Instant::now();
        for (agent, memory) in (1..).zip(&mut memories) {
            observe(memory, agent, now);
            black_box(choose(&plans, &retrieve(memory, now as f64, retrieval)));
        }
        fastest = fastest.min(started.elapsed());
    }
    fastest.as_nanos() as f64 / agents as f64
}

fn observe(memory: &mut [Memory; 16], agent: usize, now: usize) {
    for nth in 1..=8 {
        let (x, z, seen) = (nth as f64 * 1.5, (agent % 7) as f64, &mut memory[(agent + now * 3 + nth) % 16]);
        (seen.inputs[0], seen.inputs[1], seen.seen) = (nth as f64, (x * x + z * z).sqrt(), now as f64);
    }
}

fn retrieve(memory: &mut [Memory; 16], now: f64, [recency, importance, relevance]: [f64; 3]) -> [Memory; 3] {
    let mut top = [(-1.0, 0); 3];
    for (place, entry) in memory.iter_mut().enumerate() {
        entry.inputs[2] = now - entry.seen;
        let [size, distance, age] = entry.inputs;
        let score = recency / (1.0 + age) + importance * size * 0.1 + relevance / (1.0 + distance);
        top = match top {
            [first, second, _] if score > first.0 => [(score, place), first, second],
            [first, second, _] if score > second.0 => [first, (score, place), second],
            [first, second, third] if score > third.0 => [first, second, (score, place)],
            same => same,
        };
    }
    top.map(|(_, place)| memory[place])
}

fn choose(plans: &[Plan], targets: &[Memory; 3]) -> usize {
    let mut best = (-1.0, 0);
    for (nth, plan) in plans.iter().enumerate() {
        for target in targets {
            let share = |&Consideration { input, from, to, weight }: &Consideration| {
                1.0 - weight + weight * ((target.inputs[input] - from) / (to - from)).clamp(0.0, 1.0)
            };
            let score = plan.weight * plan.consider.iter().map(share).product::<f64>();
            best = if score > best.0 { (score, nth) } else { best };
        }
    }
    best.1
}
