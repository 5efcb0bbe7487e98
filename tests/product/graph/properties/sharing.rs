//! Locks and shared values, between branches and between agents.

use super::*;

#[test]
fn locks_keep_branches_apart_and_are_always_released() {
    let mut tally = Tally::default();
    for ticks in PLAYS.iter() {
        let mut waited = BTreeMap::<_, u32>::new();
        for (before, tick) in ticks.iter().zip(&ticks[1..ticks.len() - 1]) {
            let mut at_door = 0;
            for (agent, earlier) in tick.agents.iter().zip(&before.agents) {
                let life = Life { ticks, agent: agent.agent };
                let (stack, lock_of) = (life.stack(tick), |name| life.node(name).and_then(|node| node.lock));
                for lock in ["hands", "door"] {
                    let (holders, waiters): (Vec<_>, Vec<_>) = (0..stack.len())
                        .filter(|&place| lock_of(name_of(&stack[place])) == Some(lock))
                        .partition(|&place| number(&stack[place], "started_s") >= 0.0);
                    for pair in holders.windows(2) {
                        let is_below = |frame| number(frame, "depth") > number(&stack[holders[0]], "depth");
                        assert!(
                            stack[holders[0] + 1..=pair[1]].iter().all(is_below),
                            "{lock}: {}",
                            life.story(tick)
                        );
                    }
                    let is_used_by = |agent| {
                        let other = Life { ticks, agent };
                        let held = other.stack(tick).iter().filter(|frame| number(frame, "started_s") >= 0.0);
                        let left = other.records(tick).filter(|record| record.event == "leave");
                        held.map(name_of)
                            .chain(left.map(Record::name))
                            .any(|name| lock_of(name) == Some(lock))
                    };
                    let is_free =
                        !AGENTS.into_iter().filter(|&id| lock == "door" || id == life.agent).any(is_used_by);
                    let idle = waited.entry((life.agent, lock)).or_default();
                    *idle = if is_free && !waiters.is_empty() { *idle + 1 } else { 0 };
                    assert!(*idle < 3, "it waits for {lock}, which is free: {}", life.story(tick));
                    tally.count(&format!("a node waits for {lock}"), !waiters.is_empty() && !is_free);
                    at_door += usize::from(lock == "door" && !holders.is_empty());
                    assert!(
                        lock != "door" || holders.is_empty() || !agent.claims.is_empty(),
                        "{}",
                        life.story(tick)
                    );
                }

                let has_use = stack.iter().map(name_of).any(|name| lock_of(name) == Some("door"));
                let is_in_line = agent.candidates.iter().any(|it| it["unmet"] == "lock".into());
                assert!(
                    agent.claims.is_empty() || (has_use || is_in_line) && agent.alive,
                    "{}",
                    life.story(tick)
                );
                let is_released = !earlier.claims.is_empty() && agent.claims.is_empty();
                tally.count("the door is released", is_released && agent.alive);
                tally.count("the door is released by a death", is_released && !agent.alive);
                assert!(at_door <= 1, "{}", life.story(tick));
            }
        }
    }
    tally.assert_each_at_least(5);
}

#[test]
fn a_shared_value_reaches_the_others_on_the_next_tick() {
    let mut tally = Tally::default();
    let shared =
        |tick: &Tick| tick.agents[0].shared.get("global/shared").map_or(0.0, |it| it.as_number().unwrap());
    // Agent 1 is the writer, and takes its turn first.
    for life in lives().filter(|life| life.agent != 1) {
        for (before, tick) in life.ticks.iter().zip(&life.ticks[1..]) {
            for probe in life.records(tick).filter(|record| record.event == "probe") {
                assert_eq!(number(&probe.fields, "shared"), shared(before), "{}", life.story(tick));
                tally.count("it is read in the tick of a write", shared(tick) != shared(before));
            }
        }
    }
    tally.assert_each_at_least(5);
}
