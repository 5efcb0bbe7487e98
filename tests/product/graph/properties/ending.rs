//! Every node that starts has one end, at the right time and with the right outcome.

use super::*;

/// Takes the last such item out of a list, and gives whether there was one.
fn take<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    list.iter().rposition(|it| *it == item).map(|place| list.remove(place)).is_some()
}

/// Keeps a list of the nodes that the trace has entered and not left.
fn follow<'a>(open: &mut Vec<&'a str>, record: &'a Record) {
    match &*record.event {
        "enter" => open.push(record.name()),
        "leave" => drop(take(open, record.name())),
        _ => {}
    }
}

#[test]
fn every_start_has_one_end() {
    let mut tally = Tally::default();
    let others = ["stimulus", "success", "failure", "interrupted", "died", "removed"];
    LEAVES.iter().chain(&PARENTS).chain(&others).for_each(|what| tally.count(what, false));
    for life in lives() {
        let mut open = Vec::new();
        for tick in life.ticks {
            for record in life.records(tick) {
                let is_node = matches!(&*record.event, "enter" | "leave");
                let key = (is_node, record.stage, record.name(), record.fields["op"].as_id());
                match &*record.event {
                    "enter" | "start" => {
                        let is_second_plan = !is_node
                            && open.iter().any(|it: &(_, _, _, _)| (it.0, it.1) == (false, Stage::Plan));
                        assert!(record.stage != Stage::Plan || !is_second_plan, "{}", life.story(tick));
                        tally.count("a node runs in two places at once", is_node && open.contains(&key));
                        open.push(key);
                    }
                    "leave" | "end" => assert!(take(&mut open, key), "{record:?}: {}", life.story(tick)),
                    _ => continue,
                }
                if record.event == "leave" {
                    tally.count(life.sort(record.name()), true);
                    tally.count(outcome(record), true);
                }
                tally.count("an edit takes a running node away", {
                    record.event == "leave"
                        && life.node(record.name()).is_some()
                        && !tick.graph.nodes.contains_key(record.name())
                });
            }
            let mut entered: Vec<_> = open.iter().filter(|it| it.0).map(|it| it.2).collect();
            let mut running: Vec<_> = life.stack(tick).iter().map(name_of).collect();
            entered.sort_unstable();
            running.sort_unstable();
            assert_eq!(entered, running, "{}", life.story(tick));
        }
        assert_eq!(open, [], "{}", life.story(life.ticks.last().unwrap()));
    }
    // A node that only has conditions is seldom traced.
    tally.0.remove("check");
    tally.assert_each_at_least(5);
}

/// Whether each of `rest` can be hung under a parent that has room for it.
fn can_hang(rest: &[&str], parents: &mut [(Vec<&str>, usize)]) -> bool {
    let Some((name, rest)) = rest.split_first() else { return true };
    (0..parents.len()).any(|place| {
        if parents[place].1 == 0 || !parents[place].0.contains(name) {
            return false;
        }
        parents[place].1 -= 1;
        let fits = can_hang(rest, parents);
        parents[place].1 += 1;
        fits
    })
}

/// Whether these nodes, the first being the top, are one tree that branches only at parallel nodes.
/// With `may_glance`, a parent without memory may be trying one more child beside its running one.
fn is_one_branch(open: &[&str], graphs: &[&Graph], may_glance: bool) -> bool {
    let parent = |name: &&str| {
        let (mut children, mut room) = (Vec::new(), 1);
        for graph in graphs {
            children.extend(STIMULI.iter().filter(|_| *name == "root"));
            children
                .extend(STIMULI.iter().position(|it| it == name).map(|place| graph.stimuli[place].as_str()));
            if let Some(node) = graph.nodes.get(*name) {
                children.extend(node.children.iter().map(String::as_str));
                room = if node.sort == "parallel" {
                    usize::MAX
                } else {
                    1 + usize::from(may_glance && node.is_memoryless)
                };
            }
        }
        (children, room)
    };
    open.is_empty() || can_hang(&open[1..], &mut open.iter().map(parent).collect::<Vec<_>>())
}

#[test]
fn the_old_branch_ends_before_the_new_starts() {
    let mut tally = Tally::default();
    for life in lives() {
        let (mut open, mut jobs) = (Vec::new(), BTreeMap::new());
        for (place, tick) in life.ticks.iter().enumerate() {
            let graphs = [life.ticks[place.saturating_sub(1)].graph, tick.graph];
            let mut has_cancelled = false;
            for record in life.records(tick) {
                follow(&mut open, record);
                let (op, job) = (record.fields["op"].as_id(), record.fields["args"]["job"].as_text());
                if record.stage == Stage::Operate && record.event == "end" {
                    has_cancelled |= jobs.remove(&op).is_some()
                        && outcome(record) != "success"
                        && outcome(record) != "failure";
                }
                jobs.extend(job.map(|job| (op, job)));
                let starts_work = job.is_some() || record.stage == Stage::Plan && record.event == "start";
                // An effect interrupts nothing, and does not last.
                let is_effect = |name: &str| {
                    let stimulus = STIMULI.iter().position(|it| *it == name);
                    life.sort(stimulus.map_or(name, |place| &tick.graph.stimuli[place])) == "effect"
                };
                let branch: Vec<_> = open.iter().copied().filter(|name| !is_effect(name)).collect();
                assert!(is_one_branch(&branch, &graphs, !starts_work), "{open:?}: {}", life.story(tick));
                let mut owners = open.clone();
                assert!(jobs.values().all(|job| take(&mut owners, job)), "{jobs:?}: {}", life.story(tick));
                tally.count("an Operate replaces another", job.is_some() && has_cancelled);
                tally.count("Operates run side by side", job.is_some() && jobs.len() > 1);
            }
            assert!(is_one_branch(&open, &[tick.graph], false), "{open:?}: {}", life.story(tick));
        }
    }
    tally.assert_each_at_least(20);
}

#[test]
fn nothing_finished_is_interrupted() {
    let mut tally = Tally::default();
    for life in lives() {
        let (mut jobs, mut waits) = (BTreeMap::new(), Vec::<(&str, f64)>::new());
        for tick in life.ticks {
            let leaves: Vec<_> = life.records(tick).filter(|record| record.event == "leave").collect();
            if leaves.iter().any(|record| matches!(outcome(record), "died" | "removed")) {
                waits.clear();
                continue;
            }
            let mut ends: Vec<_> = leaves.iter().map(|record| (record.name(), outcome(record))).collect();
            let is_cut_above = |name: &str| {
                let is_parent = |it: &Record| {
                    life.node(it.name()).is_some_and(|node| node.children.iter().any(|child| child == name))
                };
                leaves.iter().any(|record| outcome(record) == "interrupted" && is_parent(record))
            };
            for (job, done) in tick.frame.done.iter().filter_map(|done| Some((*jobs.get(&done.op)?, done))) {
                let expected = (job, if done.ok { "success" } else { "failure" });
                assert!(take(&mut ends, expected), "{expected:?}: {}", life.story(tick));
                tally.count("an Operate ends as its branch is interrupted", is_cut_above(job));
            }
            let now_s = tick.reply.time;
            for &(name, _) in waits
                .iter()
                .filter(|(_, until_s)| now_s >= *until_s)
                .filter(|it| tick.graph.nodes.contains_key(it.0))
            {
                assert!(take(&mut ends, (name, "success")), "{name}: {}", life.story(tick));
                tally.count("a wait ends as its branch is interrupted", is_cut_above(name));
            }
            let own = tick.reply.start.iter().filter(|operate| operate.agent == life.agent);
            jobs.extend(own.filter_map(|operate| Some((operate.op, operate.args["job"].as_text()?))));
            let is_wait =
                |frame: &&Fields| life.sort(name_of(frame)) == "wait" && number(frame, "started_s") >= 0.0;
            let until_s = |frame| number(frame, "started_s") + life.node(name_of(frame)).unwrap().wait_s;
            waits = life
                .stack(tick)
                .iter()
                .filter(is_wait)
                .map(|frame| (name_of(frame), until_s(frame)))
                .collect();
        }
    }
    tally.assert_each_at_least(5);
}
