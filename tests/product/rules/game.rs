//! The guard game, and the commands on its mind.

use std::collections::{BTreeMap, BTreeSet};

use hotwit::games::{Match, Setup};
use hotwit::{Host, Record, Stage};

use super::*;

fn play(seed: u64, presets: &[&str]) -> (Vec<Record>, hotwit::record::Metrics) {
    let mut setup = Setup::new("guard");
    (setup.seed, setup.presets) = (seed, presets.iter().map(|name| name.to_string()).collect());
    let (mut game, mut host, mut trace) =
        (Match::new(&setup).unwrap(), Host::new(&stock(), seed).unwrap(), Vec::new());
    host.trace_all(true);
    while let Some(frame) = game.next_frame(&host) {
        let reply = host.tick(frame).unwrap();
        assert_eq!((&reply.errors[..], &reply.warnings[..]), (&[][..], &[][..]));
        trace.extend_from_slice(&reply.trace);
    }
    let mut last = Frame::new(FRAME_S);
    last.remove.extend(host.agents());
    trace.extend_from_slice(&host.tick(&last).unwrap().trace);
    (trace, game.metrics())
}

#[test]
fn the_stock_table_uses_every_numbered_condition_and_action_and_every_row_fires() {
    let (stock, mut used) = (stock(), BTreeSet::new());
    for (set, count) in [("conditions", 23), ("actions", 12)] {
        let definitions = stock.file(&format!("scripts/rules/{set}.lua")).unwrap().lines();
        let names: Vec<_> = definitions
            .filter_map(|line| line.strip_prefix(set)?.strip_prefix('.')?.split(' ').next())
            // Those with ids come first.
            .take(count)
            .collect();
        assert_eq!(names.len(), count);
        let table = stock.file(TABLE).unwrap();
        names.iter().for_each(|name| {
            assert!([",", "}"].iter().any(|end| table.contains(&format!("{{{name}{end}"))), "{name}")
        });
    }
    for seed in 1..=4 {
        used.extend(
            play(seed, &[]).0.iter().filter(|it| it.stage == Stage::Plan).map(|it| it.name().to_owned()),
        );
    }
    let units = stock.rules("guard", &[], &<_>::default()).unwrap().into_iter().map(|rule| rule.unit);
    assert_eq!(used, units.collect());
    assert_eq!(stock.warnings(), []);
}

#[test]
fn every_start_has_one_end_in_every_lane() {
    let mut open = BTreeMap::new();
    for record in &play(1, &[]).0 {
        let key =
            (record.agent, record.stage.as_str(), record.fields["op"].as_id(), record.fields["lane"].as_id());
        match &*record.event {
            "start" => assert_eq!(open.insert(key, record.name().to_owned()), None, "{record:?}"),
            "end" => assert_eq!(open.remove(&key).as_deref(), Some(record.name()), "{record:?}"),
            _ => {}
        }
    }
    assert!(open.is_empty(), "{open:?}");
}

#[test]
fn the_fierce_preset_hurts_more_and_its_wolves_stay() {
    let (usual, fierce) = (play(1, &[]).1, play(1, &["fierce"]).1);
    assert!(fierce["damage_dealt"] > 1.15 * usual["damage_dealt"], "{usual:?} {fierce:?}");
    assert!(usual["flees"] > 0.0 && fierce["flees"] == 0.0);
}

#[test]
fn show_prints_rows_in_words_and_a_run_from_a_workbook_replays_and_tunes() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    Project::create(root).unwrap();
    let shown = String::from_utf8(hotwit(root, &["show", "guard", "--monster", "1"]).stdout).unwrap();
    assert!(
        shown.contains("8001  in combat: switch on 1; after 15 s switch on 102; switch off 101")
            && !shown.contains("Wolf")
    );

    let mut workbook = rust_xlsxwriter::Workbook::new();
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(root.join(TABLE)).unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    workbook.add_worksheet().write_row_matrix(0, 0, &rows).unwrap();
    workbook.save(root.join("methods/guard/rules.xlsx")).unwrap();
    std::fs::write(root.join(GUARD_PLAN), stock().file(GUARD_PLAN).unwrap().replace(".csv", ".xlsx"))
        .unwrap();

    assert_eq!(hotwit_json(root, &["run", "guard", "--seconds", "6"]).0, 0);
    assert_eq!(hotwit_json(root, &["replay", "last"]).1["same"], true);
    let (status, tuned) =
        hotwit_json(root, &["tune", "auto", "guard", "--seconds", "6", "--least", "casts", "--save", "calm"]);
    assert_eq!(status, 0, "{tuned}");
    let (_, shown) = hotwit_json(root, &["show", "guard", "--preset", "calm"]);
    assert!(shown["values"]["plan.units.8002.interval_ms"]["value"].as_f64() > Some(600.0), "{tuned}");
}

#[test]
fn dozing_skips_most_thinks_and_changes_no_decision_or_priority() {
    let wakeful = edited(&stock(), "scripts/pace.lua", "  doze_if_steady(agent, methods)\n", "").unwrap();
    for (seed, interval_s) in [(1, 0.0), (2, 0.0), (3, 0.1)] {
        let [dozing, awake] = [&stock(), &wakeful].map(|project| {
            let mut setup = Setup::new("guard");
            (setup.seed, setup.values) = (seed, [("plan.think_interval_s".into(), interval_s.into())].into());
            let (mut game, mut host) = (Match::new(&setup).unwrap(), Host::new(project, seed).unwrap());
            let (mut trace, mut dozed) = (Vec::new(), 0);
            host.trace_all(true);
            while let Some(frame) = game.next_frame(&host) {
                trace.extend(
                    host.tick(frame).unwrap().trace.iter().filter(|it| it.stage != Stage::Observe).cloned(),
                );
                dozed += usize::from(host.inspect(1).unwrap().dozed > 0);
            }
            (trace, dozed)
        });
        dozing.0.iter().zip(&awake.0).for_each(|(dozing, awake)| assert_eq!(dozing, awake));
        assert_eq!(dozing.0.len(), awake.0.len());
        assert!(dozing.1 > 1500 && awake.1 == 0, "{} and {}", dozing.1, awake.1);
    }
}
