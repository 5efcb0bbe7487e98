//! A whole game: a cat that chases mice. Its mind is in `examples/yard`, and can be edited while it runs.

use hotwit::{Done, Entity, Frame, Host, Project};

const CAT: u64 = 1;

fn main() -> hotwit::Result<()> {
    let project = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/yard"))?;
    let mut host = Host::new(&project, 7)?;
    host.watch_files()?;

    // A frame holds what has changed. An entity with a mind is an agent.
    let mut frame = Frame::new(0.1).with(Entity::new(CAT).kind("cat").mind("cat").prop("hp", 9));
    for (id, x) in [(2, 4.0), (3, -9.0), (4, 15.0)] {
        frame.set.push(Entity::new(id).kind("mouse").pos([x, 0.0, 0.0]).prop("size_kg", 0.02));
    }

    for _ in 0..20 {
        let reply = host.tick(&frame)?;
        frame.clear();
        reply.errors.iter().for_each(|problem| eprintln!("{problem}"));

        // These Operates finish at once. A longer one is reported on a later frame, unless `reply.cancel` names it.
        for operate in &reply.start {
            println!("{:.1} s: {} {}", reply.time, operate.name, hotwit::Value::from(&operate.args));
            match &*operate.name {
                "go" => frame.set.extend(operate.args["pos"].as_pos().map(|pos| Entity::new(CAT).pos(pos))),
                "bite" => frame.remove.extend(operate.args["target"].as_id()),
                _ => {}
            }
            frame.done.push(Done::new(operate.op, true));
        }
    }
    Ok(())
}
