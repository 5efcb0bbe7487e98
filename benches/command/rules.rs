//! `hotwit bench rules`: loading a large rule table, and thinking with it.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hotwit::games::{Match, Setup};
use hotwit::{Host, Project};
use serde_json::json;

use super::milliseconds;
use crate::console::Console;
use crate::ticks::TickMs;

const TABLE: &str = "methods/guard/rules.csv";
const ROWS: usize = 12_000;
const KINDS_OF_MONSTER: usize = 4_500;
const MONSTERS: usize = 10_000;
/// By then the raiders have reached the guard and the wolves.
const WARM_UP_S: f64 = 3.0;
const TIMED_S: f64 = 5.0;

pub fn rules(console: &Console) -> Result<()> {
    let small = Project::stock()?;
    let table = large_table(small.file(TABLE).unwrap_or_default());
    let (large, load) = quickest(|| Ok(small.with_files([(TABLE, &table)])?))?;
    let rows = large.rules("guard", &[], &<_>::default())?.len();
    ensure!(rows == ROWS, "the table has {rows} rows");
    let split = || csv::Reader::from_reader(table.as_bytes()).records().collect::<Result<Vec<_>, _>>();
    let (_, split) = quickest(|| Ok(split()?))?;
    let (load_ms, split_ms) = (milliseconds(load), milliseconds(split));
    console.say(format_args!(
        "a project with {ROWS} rows for {KINDS_OF_MONSTER} monsters loads in {load_ms:.0} ms; \
         the csv crate alone splits them in {split_ms:.1} ms"
    ))?;

    let [with_small, with_large] = ticks([&small, &large])?;
    let ratio = with_large.median / with_small.median;
    console.say(format_args!("{MONSTERS} monsters at 40 Hz: a tick takes {with_large}"))?;
    console
        .say(format_args!("that is {ratio:.2} times what it takes with only their own rows in the table"))?;
    console.answer(json!({
        "ns_per_item": with_large.median * 1e6 / MONSTERS as f64, "tick_ms": with_large, "small_table_tick_ms": with_small,
        "large_to_small_ratio": ratio, "load_ms": load_ms, "csv_split_ms": split_ms, "rows": ROWS, "monsters": MONSTERS,
    }))
}

fn quickest<T>(mut work: impl FnMut() -> Result<T>) -> Result<(T, Duration)> {
    let mut timed = || {
        let started = Instant::now();
        work().map(|made| (made, started.elapsed()))
    };
    let rounds = [timed()?, timed()?, timed()?];
    Ok(rounds.into_iter().min_by_key(|(_, time)| *time).expect("there are three"))
}

/// The stock rows, and then more for monsters that are not at the gate.
fn large_table(stock: &str) -> String {
    let (mut table, others) = (stock.to_owned(), KINDS_OF_MONSTER - 4);
    for row in 0..ROWS + 1 - stock.lines().count() {
        let (unit, monster, skill) = (100_000 + row, 1000 + row % others, 10_000 + row);
        let conditions = format!("{{14}}&{{3,1,{}}}&{{13,-8,8,-8,8,1,2,0}}", 1 + row % 100);
        let actions = format!("{{1,0,{skill},1,3}}&{{2,500,{row}}}&{{12,4000,1}}");
        let _ = writeln!(
            table,
            "{unit},{monster},怪物{monster},技能{skill},1,1,\"{conditions}\",\"{actions}\",3000~5000,2,80"
        );
    }
    table
}

/// The two matches take turns frame by frame, so that a change in the machine's speed falls on both alike.
fn ticks(projects: [&Project; 2]) -> Result<[TickMs; 2]> {
    let mut setup = Setup::new("guard");
    (setup.agents, setup.seconds) = (Some(MONSTERS), Some(WARM_UP_S + TIMED_S));
    let begin = |project| anyhow::Ok((Match::new(&setup)?, Host::new(project, setup.seed)?, Vec::new()));
    let mut plays = [begin(projects[0])?, begin(projects[1])?];
    while plays[0].0.seconds_left() > 0.0 {
        for (game, host, ticks) in &mut plays {
            let Some(frame) = game.next_frame(host) else { continue };
            let started = Instant::now();
            let reply = host.tick(frame)?;
            ticks.extend((reply.time > WARM_UP_S).then(|| started.elapsed()));
            ensure!(reply.errors.is_empty(), hotwit::Error::from(reply.errors.clone()));
        }
    }
    ensure!(
        plays[0].0.metrics()["casts"] > 0.0 && plays[0].0.metrics() == plays[1].0.metrics(),
        "the matches differ"
    );
    let dt_s = setup.sample()?.dt_s;
    Ok(plays.map(|(_, _, mut ticks)| TickMs::of(&mut ticks, dt_s)))
}
