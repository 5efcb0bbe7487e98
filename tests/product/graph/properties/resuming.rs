//! An interrupted node starts afresh, unless it is set to resume.

use super::*;

/// One start of a node, as the trace tells it.
struct Run {
    entered: &'static Record,
    left: &'static Record,
    tick: &'static Tick,
    /// All that was traced since its last run. A task is first called before it is known to last, and so to be entered.
    inside: Vec<&'static Record>,
    /// Whether the node's last run was interrupted, in this life.
    follows_interruption: bool,
}

/// Each node's runs, in order. The trace cannot tell apart two runs of a node at once, so such nodes are left out.
fn runs(life: Life) -> BTreeMap<&'static str, Vec<Run>> {
    let (mut runs, mut twins) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let (records, mut open): (Vec<_>, _) = (life.all_records().collect(), BTreeMap::new());
    for (place, &(tick, record)) in records.iter().enumerate() {
        if record.event == "enter" && open.insert(record.name(), place).is_some() {
            twins.push(record.name());
        } else if let Some(first) = (record.event == "leave").then(|| open.remove(record.name())).flatten() {
            let since =
                records[..first].iter().rposition(|it| it.1.event == "leave" && it.1.name() == record.name());
            let inside = records[since.map_or(0, |at| at + 1)..place].iter().map(|it| it.1).collect();
            let (own, entered) = (runs.entry(record.name()).or_default(), records[first].1);
            let follows_interruption = own.last().is_some_and(|last: &Run| {
                let mut between =
                    life.ticks.iter().filter(|it| (last.left.t..entered.t).contains(&it.reply.time));
                outcome(last.left) == "interrupted"
                    && between.all(|it| it.agents[life.agent as usize - 1].alive)
            });
            own.push(Run { entered, left: record, tick, inside, follows_interruption });
        }
    }
    runs.retain(|name, _| !twins.contains(name) && life.node(name).is_some());
    runs
}

#[test]
fn an_interrupted_leaf_starts_afresh_unless_it_resumes() {
    let mut tally = Tally::default();
    for life in lives() {
        for (name, runs) in runs(life) {
            let (node, mut spent_s) = (life.node(name).unwrap(), 0.0);
            for run in runs {
                let was_interrupted = run.follows_interruption;
                spent_s = if was_interrupted && node.resumes { spent_s } else { 0.0 };
                let (lasted_s, story) =
                    (run.left.t - run.entered.t, || format!("{name}: {}", life.story(run.tick)));
                let probe = run.inside.iter().find(|record| record.event == "probe" && record.name() == name);
                if let Some(probe) = probe.filter(|_| !node.resumes || !was_interrupted) {
                    let seen = ["thinks", "elapsed_s"].map(|field| number(&probe.fields, field));
                    assert_eq!(seen, [0.0, 0.0], "{}", story());
                    tally.count("a task starts afresh", was_interrupted);
                }
                if node.sort == "wait" && node.lock.is_none() && outcome(run.left) == "success" {
                    // No tick is longer than 0.25 s.
                    let over_s = spent_s + lasted_s - node.wait_s;
                    assert!((-1e-6..0.25).contains(&over_s), "{}", story());
                    tally.count("a wait starts afresh", was_interrupted && !node.resumes);
                    tally.count("a wait resumes", spent_s > 0.0);
                }
                spent_s += lasted_s;
            }
        }
    }
    tally.assert_each_at_least(5);
}

#[test]
fn an_interrupted_sequence_starts_afresh_unless_it_resumes() {
    let mut tally = Tally::default();
    for life in lives() {
        for (name, runs) in runs(life) {
            let node = life.node(name).unwrap();
            let is_unedited =
                life.ticks[TICKS].graph.nodes.get(name).is_none_or(|it| it.children == node.children);
            if node.sort != "sequence" || node.is_memoryless || !is_unedited {
                continue;
            }
            // The trace does not say under which parent a node is entered.
            let is_own = |child: &str| [0, TICKS].iter().all(|&at| life.ticks[at].graph.uses(child) <= 1);
            let step_of = |record: &Record| {
                node.children.iter().position(|child| child == record.name() && is_own(child))
            };
            let mut next = 0;
            for run in runs {
                let story = || format!("{name}: {}", life.story(run.tick));
                let steps: Vec<_> = run
                    .inside
                    .iter()
                    .filter_map(|it| Some((step_of(it)?, outcome(it), &*it.event)))
                    .collect();
                let first = steps.iter().find(|step| step.2 == "enter").map(|step| step.0);
                let is_redirected = life
                    .all_records()
                    .any(|(_, it)| it.t == run.entered.t && life.sort(it.name()) == "redirect");
                if node.resumes && run.follows_interruption {
                    // It may have resumed and ended meanwhile, and left no trace if it came only to conditions.
                    let before = life.ticks.iter().rfind(|tick| tick.reply.time < run.entered.t).unwrap();
                    let mut notes =
                        before.agents[life.agent as usize - 1].lists.get("notes").into_iter().flatten();
                    let is_kept = notes
                        .any(|note| note["key"].as_text() == Some("resume_count") && name_of(note) == name);
                    let is_second_try = life.all_records().any(|(_, it)| {
                        it.t == run.entered.t
                            && (outcome(it) == "failure" || it.name() == "root" && it.event == "leave")
                    });
                    next = if is_kept && !is_second_try { next } else { 0 };
                    assert!(first.is_none_or(|first| first >= next), "it repeats a step: {}", story());
                    tally.count("a sequence resumes", first.is_some() && next > 0);
                } else {
                    let head = life.node(&node.children[0]).unwrap();
                    let leaves_trace =
                        matches!(head.sort, "operate" | "wait" | "probe") && head.lock.is_none();
                    if leaves_trace && is_own(&node.children[0]) && !is_redirected {
                        assert!(first.is_none_or(|first| first == 0), "it skips a step: {}", story());
                        tally.count(
                            "a sequence starts afresh",
                            first.is_some() && run.follows_interruption && next > 0,
                        );
                    }
                    next = 0;
                }
                let last = steps.iter().rfind(|step| step.2 == "leave");
                next = last.map_or(next, |(step, outcome, _)| step + usize::from(*outcome == "success"));
            }
        }
    }
    tally.assert_each_at_least(3);
}
