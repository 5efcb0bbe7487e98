//! Two plays agree whatever the agents' order or company, and across a snapshot or a doze.

use super::*;

/// What an agent did, without the numbers of its Operates or the ids of others.
fn deeds(host: &mut Host, seed: u64, cast: &[(u64, u64)]) -> BTreeMap<u64, Vec<String>> {
    host.reset(seed);
    host.trace_all(true);
    let (mut game, mut deeds) = (Game::with_cast(seed, cast), BTreeMap::<_, Vec<_>>::new());
    for _ in 0..TICKS {
        for it in step(host, &mut game).1.trace.iter().filter(|record| record.stage != Stage::Observe) {
            let (part, _) = cast.iter().find(|(_, id)| *id == it.agent).unwrap();
            deeds.entry(*part).or_default().push(format!(
                "{} {} {} {}",
                it.t,
                it.event,
                it.name(),
                outcome(it)
            ));
        }
    }
    deeds
}

#[test]
fn the_order_of_agents_changes_nothing() {
    // Of two that ask for a shared lock in one tick, the first has it. So these graphs have none.
    let reach = Reach { reads_shared: true, locks_shared: false, throws_dice: false };
    let (graphs, project) = edition(seeds().step_by(2).map(|seed| Graph::new(seed, reach)));
    let (mut host, mut tally) = (Host::new(&project, 0).unwrap(), Tally::default());
    for graph in &graphs {
        let writer_first = deeds(&mut host, graph.seed, &[(0, 1), (1, 2)]);
        assert_eq!(deeds(&mut host, graph.seed, &[(1, 1), (0, 2)]), writer_first, "{}", graph.text());
        tally.count(
            "the writer matters to the reader",
            deeds(&mut host, graph.seed, &[(1, 2)]).get(&1) != writer_first.get(&1),
        );
    }
    tally.assert_each_at_least(3);
}

#[test]
fn agents_that_share_parameters_share_no_running_state() {
    let (graphs, project) = &*LONERS;
    let (mut host, mut tally) = (Host::new(project, 0).unwrap(), Tally::default());
    for graph in graphs {
        let together = deeds(&mut host, graph.seed, &[(0, 1), (1, 2), (2, 3)]);
        tally.count("a parameter is shared", !host.inspect(2).unwrap().shared.is_empty());
        tally.count("agents go their own ways", together.get(&0) != together.get(&1));
        assert_eq!(deeds(&mut host, graph.seed, &[(1, 2)]).get(&1), together.get(&1), "{}", graph.text());
    }
    tally.assert_each_at_least(3);
}

#[test]
fn a_restored_snapshot_goes_on_identically() {
    let ([mut first, mut second], mut tally) =
        ([0, 99].map(|seed| Host::new(&FIRST.1, seed).unwrap()), Tally::default());
    for ticks in PLAYS.iter() {
        let (seed, saved_at) = (ticks[0].graph.seed, 10 + ticks[0].graph.seed as usize % 25);
        let mut game = Game::new(seed);
        first.reset(seed);
        first.trace_all(true);
        (0..saved_at).for_each(|_| drop(step(&mut first, &mut game)));
        second.restore(&Snapshot::from_bytes(&first.snapshot().to_bytes()).unwrap()).unwrap();
        second.trace_all(true);
        for tick in &ticks[saved_at..saved_at + 25] {
            let (_, reply) = step(&mut second, &mut game);
            assert_eq!(reply.trace, tick.reply.trace, "{}", tick.graph.text());
            assert_eq!(requests(&reply), requests(&tick.reply), "{}", tick.graph.text());
        }
        for agent in &ticks[saved_at - 1].agents {
            for list in ["stack", "notes", "params", "stimuli", "beside"] {
                tally.count(list, agent.lists.contains_key(list));
            }
            tally.count("claims", !agent.claims.is_empty());
        }
    }
    tally.assert_each_at_least(3);
}

fn requests(reply: &Reply) -> impl PartialEq + std::fmt::Debug + use<> {
    (reply.tick, reply.start.clone(), reply.cancel.clone(), reply.signals.clone())
}

#[test]
fn untraced_agents_that_doze_ask_for_the_same_as_traced_ones_that_do_not() {
    let mut tally = Tally::default();
    for (graphs, project) in [&*FIRST, &*LONERS] {
        let mut host = Host::new(project, 0).unwrap();
        for graph in graphs.iter().filter(|graph| graph.is_blind()) {
            let mut play = |is_traced| {
                let mut game = Game::new(graph.seed);
                game.think_interval_s = [0.0, 0.0, 0.3][graph.seed as usize % 3];
                host.reset(graph.seed);
                host.trace_all(is_traced);
                // Tracing does not keep an agent awake. Being in a squad does, and changes nothing else here.
                let mut muster = Frame::new(DT);
                muster.squads.extend(is_traced.then(|| Squad::new("red").members(AGENTS)));
                host.tick(&muster).unwrap();
                let mut dozing = Vec::new();
                let play_tick = |_| {
                    let (frame, reply) = step(&mut host, &mut game);
                    let is_calm = frame.set.is_empty() && frame.events.is_empty() && frame.done.is_empty();
                    let has_woken = reply.start.iter().any(|operate| dozing.contains(&operate.agent));
                    tally.count("news wakes an agent to an Operate", has_woken && !is_calm);
                    tally.count("time alone wakes an agent to an Operate", has_woken && is_calm);
                    dozing = AGENTS.into_iter().filter(|&id| host.inspect(id).unwrap().dozed > 0).collect();
                    assert!(!is_traced || dozing.is_empty());
                    requests(&reply)
                };
                (0..TICKS).map(play_tick).collect::<Vec<_>>()
            };
            for (untraced, traced) in play(false).into_iter().zip(play(true)) {
                assert_eq!(untraced, traced, "seed {}\n{}", graph.seed, graph.text());
            }
        }
    }
    tally.assert_each_at_least(5);
}
