//! Valid inputs, made from the sample games, for mutations to start from. The fuzz targets use this file too.

use hotwit::games::{Match, Setup};
use hotwit::record::Frames;
use hotwit::{Edit, Frame, Host, Project, Values};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::promise::{games, play, play_on};

/// Every key of a frame and every edit, about agent 1 of this mind.
fn rare_lines(mind: &str) -> Vec<Json> {
    let edit = |edit: Json| json!({ "edit": edit });
    let (plan, act) = match mind {
        "fishing" => ("small_fish", "cast"),
        "firefight" => ("panic", "fire"),
        "guard" => ("8002", "say"),
        _ => ("fight", "attack"),
    };
    vec![
        json!({
            "dt": 0.1,
            "set": [
                { "id": 1, "home": [1, 0, 1], "facing": [0, 0, 1], "sees": [2, 90], "path_m": { "2": 3.5 } },
                { "id": 90, "kind": "player", "pos": [2, 0, 2], "props": { "hp": 5, "faction": 9, "buffs": [1] } },
                { "id": 91, "mind": mind, "preset": [], "values": { "plan.think_interval_s": 0.2 }, "alive": true },
            ],
            "globals": { "match": { "time_left_s": 90 } },
            "walls": [{ "from": [0, 0, 5], "to": [9, 0, 5], "height_m": 1 }],
            "zones": [{
                "name": "camp", "bounds": [[-99, 0, -99], [99, 0, 99]], "areas": { "tents": [[1, 0, 1]] },
                "subgraph": "confused", "style": "hunter", "params": { "pace": 2 }, "strength": 2,
            }],
            "orders": { "hold": { "zone": "camp", "areas": "tents", "next": { "sweep": { "after_s": 0.1 } } } },
            "squads": [{ "name": "green", "members": [1, 91], "order": "hold" }],
            "events": [{ "name": "hit", "source": 90, "target": 1, "pos": [1, 0, 1], "amount": 5, "type": 1 }],
            "done": [{ "op": 1, "ok": false, "result": { "why": "blocked" } }],
        }),
        edit(json!({ "set": { "of": 1, "values": { "plan.think_interval_s": 0.05 } } })),
        edit(json!({ "tune": { "mind": mind, "values": { "plan.think_interval_s": 0.1 } } })),
        edit(json!({ "swap_method": { "of": 1, "method": "retrieve", "with": mind } })),
        edit(json!({ "presets": { "agent": 1, "presets": [] } })),
        edit(json!({ "believe": { "agent": 1, "about": 90, "fields": { "pos": [1, 0, 1], "age_s": 1 } } })),
        edit(json!({ "state": { "agent": 1, "fields": { "plan.target": null, "act.started_s": 0 } } })),
        edit(json!({ "data": { "agent": 1, "data": { "spot": { "$vector": [1, 2, 3] } } } })),
        edit(json!({ "force_plan": { "agent": 1, "name": plan } })),
        edit(json!({ "force_act": { "agent": 1, "name": act } })),
        edit(json!({ "review": { "agent": 1, "name": "landed", "score": -1 } })),
        edit(json!({ "set_param": { "agent": 1, "name": "pace", "value": 3 } })),
        json!({ "dt": 0.2, "set": [{ "id": 90, "alive": false }] }),
        edit(json!({ "cancel": { "op": 2 } })),
        edit(json!({ "forget": { "agent": 1, "about": 90 } })),
        edit(json!({ "unlearn": { "agent": 1 } })),
        edit(json!({ "move_mind": { "agent": 91, "to": 90 } })),
        json!({ "dt": 0.1, "set": [{ "id": 90, "mind": null }], "remove": [91] }),
    ]
}

/// Some of the edits are for another kind of mind, and are refused.
fn send(host: &mut Host, lines: &[Json]) {
    for line in lines {
        match line.get("edit") {
            Some(edit) => drop(host.edit(&Edit::deserialize(edit).unwrap())),
            None => drop(host.tick(&Frame::deserialize(line).unwrap()).unwrap()),
        }
    }
}

pub fn frames(host: &mut Host) -> Vec<Json> {
    let of_game = |game| {
        let mut playing = play(host, game, 0);
        let mut lines = Vec::new();
        for _ in 0..3 {
            let frame = playing.next_frame(host).unwrap();
            lines.push(json!(frame));
            host.tick(frame).unwrap();
        }
        [json!(lines), json!([&lines[..1], &rare_lines(game)].concat())]
    };
    games().flat_map(of_game).collect()
}

pub fn snapshots(host: &mut Host) -> Vec<Json> {
    let mut snapshots = Vec::new();
    for (game, frames, lines) in games().flat_map(|game| [(game, 300, 0), (game, 700, 0), (game, 40, 12)]) {
        play(host, game, frames);
        send(host, &rare_lines(game)[..lines]);
        snapshots.push(serde_json::from_slice(&host.snapshot().to_bytes()).unwrap());
    }
    snapshots
}

/// Without the project's files, which would be nearly all of it. A replay then takes today's.
pub fn runs(host: &mut Host) -> Vec<Json> {
    let of_game = |game| {
        host.reset(1);
        let mut playing = Match::new(&Setup::new(game)).unwrap();
        playing.begin_run(host).unwrap();
        host.record(Frames::Latest(10_000));
        play_on(host, &mut playing, 4);
        host.restore(&host.snapshot()).unwrap();
        send(host, &rare_lines(game));
        let mut run = json!(playing.to_run(host).unwrap());
        (run["format"], run["version"]) = (json!("hotwit run"), json!(1));
        run["recording"]["sources"] = json!({});
        run["recording"]["inputs"].as_array_mut().unwrap().extend([
            json!([6, { "stop": { "agent": 1, "problem": { "file": "scripts/loop.lua", "line": 1, "message": "slow" } } }]),
            json!([6, { "rulings": [
                [1, { "refuse": { "reason": "no" } }],
                [2, { "replace": { "agent": 1, "name": "cast", "target": 2 } }],
                [3, { "replace": { "op": 1, "agent": 1, "name": "cast", "args": { "pos": [1, 0, 1] } } }],
                [4, { "replace": "failure" }],
            ] }]),
            json!([6, { "reload": { "methods/guard/plan.lua": "return {}", "methods/guard/a.csv": { "base64": "AA==" } } }]),
        ]);
        // With no setup it is an outside game's, and is replayed from its frames.
        let mut outside = run.clone();
        outside["setup"] = Json::Null;
        [run, outside]
    };
    games().flat_map(of_game).collect()
}

/// Each Method of each mind as an edit that swaps it in, with its defaults written out.
pub fn methods(project: &Project) -> Vec<Json> {
    let mut edits = Vec::new();
    for game in games() {
        let mut mind = json!({});
        for (path, setting) in project.settings(game, &[], &Values::new()).unwrap() {
            *path.split('.').fold(&mut mind, |table, key| &mut table[key]) = json!(setting.value);
        }
        for (method, with) in mind.as_object().unwrap() {
            edits.push(json!({ "edit": { "swap_method": { "of": game, "method": method, "with": with } } }));
        }
    }
    edits
}

/// The files that hold data for a sample game.
pub fn files<'a>(project: &'a Project, game: &str) -> Vec<&'a str> {
    let is_its = |file: &&str| !file.starts_with("scripts/") && file.split(['/', '.']).nth(1) == Some(game);
    project.files().filter(is_its).collect()
}

/// The stock rule table, and one with each condition and action that it lacks.
pub fn tables(project: &Project) -> [&str; 2] {
    [project.file("methods/guard/rules.csv").unwrap(), include_str!("../../data/every_verb.csv")]
}
