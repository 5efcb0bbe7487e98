//! Replaying a run under other files or values; the cap on a recording; and pruning.

use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::record::{Frames, Metrics, Run};
use hotwit::{Edit, Hook, Host, Operate, Project, Values, Verdict, Whom};
use serde_json::json;

use crate::fixture::*;
use crate::rollback::{pipe, play, under_way};

fn value(path: &str, number: f64) -> Values {
    Values::from([(path.into(), number.into())])
}

#[test]
fn each_planner_kind_tells_what_changed_and_both_sets_of_reasons() {
    for (game, seconds, file, old, new, words) in [
        (
            "fishing",
            "120",
            "retrieve.lua",
            "count = ",
            "count = 1 + 0 * ",
            ["retrieve.count", "near 0.", "recalls best"],
        ),
        (
            "dungeon",
            "1",
            "plan.lua",
            "chase_zero_m = 11",
            "chase_zero_m = 7",
            ["11 to 7", "takes up walk", "aggro too low"],
        ),
        (
            "guard",
            "4",
            "rules.csv",
            "8120,1,3}\",200",
            "8120,1,3}\",3000",
            ["rules.csv", "Plain attack", "8002: it last fired"],
        ),
        (
            "firefight",
            "16",
            "plan.lua",
            "below = 5 }",
            "below = 25 }",
            ["5 to 25", "point_blank: condition near", "takes up fire"],
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (at, file) = (folder.path(), format!("methods/{game}/{file}"));
        Project::create(at).unwrap();
        assert_eq!(hotwit_json(at, &["run", game, "--seconds", seconds]).0, 0);
        let text = std::fs::read_to_string(at.join(&file)).unwrap();
        std::fs::write(at.join(&file), text.replacen(old, new, 1)).unwrap();
        let told = String::from_utf8(hotwit(at, &["replay", "last"]).stdout).unwrap();
        for word in words.into_iter().chain(["In the stored run it", "Now it"]) {
            assert!(told.contains(word), "no {word:?} in:\n{told}");
        }
    }
}

/// Refuses every third Operate.
struct Fussy(u32);

impl Hook for Fussy {
    fn operate(&mut self, _: &Operate) -> Verdict<Operate> {
        self.0 += 1;
        if self.0.is_multiple_of(3) { Verdict::Refuse { reason: "fussy".into() } } else { Verdict::Allow }
    }
}

#[test]
fn live_edits_and_interceptions_come_again_in_every_game() {
    let project = Project::stock().unwrap();
    for sample in SAMPLES {
        let mut setup = Setup::new(sample.name);
        setup.seconds = Some(200.0 * sample.dt_s);
        let (mut game, mut host) = (Match::new(&setup).unwrap(), Host::new(&project, 1).unwrap());
        host.record(Frames::Remade);
        game.begin_run(&mut host).unwrap();
        host.add_hook(Fussy(0));
        play(&mut game, &mut host, 20);
        host.edit(&Edit::Set {
            of: Whom::Mind(sample.name.into()),
            values: value("plan.think_interval_s", 0.7),
        })
        .unwrap();
        let metrics = game.play(&mut host).unwrap();
        let run = Run::from_bytes(&game.to_run(&host).unwrap().to_bytes().unwrap()).unwrap();

        assert_eq!(run.what_if(&project, &Values::new()).unwrap(), None, "{}", sample.name);
        let meddled = host.snapshot().checksum();
        host = Host::new(&project, 1).unwrap();
        let plain = Match::new(&setup).unwrap().play(&mut host).unwrap();
        assert_ne!((metrics, meddled), (plain, host.snapshot().checksum()), "{}", sample.name);
    }
}

/// An outside game's recording starts wherever the cap has left it, and that is a restore under other files.
#[test]
fn a_capped_recording_of_any_game_is_not_upset_by_a_comment() {
    let project = Project::stock().unwrap();
    let commented = edited(&project, "methods/guard/plan.lua", "return {", "-- A note.\nreturn {").unwrap();
    for sample in SAMPLES {
        let (mut game, mut host) = under_way(&project, sample.name, 8.0);
        host.record(Frames::Latest(1000));
        play(&mut game, &mut host, 900);
        let run = Run::new(host.recording().unwrap());
        assert!((10..900).contains(&run.recording.as_ref().unwrap().frames().len()), "{}", sample.name);
        assert_eq!(run.what_if(&commented, &Values::new()).unwrap(), None, "{}", sample.name);
    }
}

#[test]
fn a_value_is_tried_on_an_outside_games_frames_and_a_wrong_one_is_refused() {
    let (folder, wait) = (cat_folder(), json!({ "dt": 0.1 }));
    let mut lines = vec![json!({ "dt": 0.1, "set": [cat()] })];
    lines.extend(
        std::iter::repeat_n(wait.clone(), 98).chain([json!({ "dt": 0.1, "set": [mouse(2, 3.0)] }), wait]),
    );
    pipe(folder.path(), &["--record", "--record-limit", "20"], &lines);
    let project = Project::open(folder.path()).unwrap();
    let run = Run::load(&project, &Run::list(&project).unwrap()[0]).unwrap();
    assert!((5..=22).contains(&run.recording.unwrap().frames().len()));

    let replay = |set| hotwit_json(folder.path(), &["replay", "last", "--set", set]);
    let fork = &replay("plan.plans.hunt.weight=0.1").1["first_difference"];
    assert_eq!(
        json!([fork["t"], fork["agent"], fork["recorded"]["plan"], fork["replayed"]["plan"]]),
        json!([10.0, 1, "hunt", "rest"])
    );
    assert_eq!(fork["values"], json!({ "plan.plans.hunt.weight": [1, 0.1] }));
    assert_eq!(replay("plan.plans.hunt.weight=1.1").1["same"], true);
    let (status, refusal) = replay("plan.plans.hunt.wieght=1");
    assert!(status == 1 && refusal.to_string().contains("did you mean"), "{refusal}");
}

#[test]
fn pruning_goes_by_count_age_or_size_and_spares_what_has_been_scored() {
    let folder = cat_folder();
    let (at, project) = (folder.path(), Project::open(folder.path()).unwrap());
    let now = std::time::SystemTime::now();
    let ids = [0_u32, 1, 2, 3, 4].map(|days| {
        let run = Run::of("cat", Metrics::from([("meals".into(), days.into())]));
        let id = run.save(&project).unwrap();
        let file = std::fs::File::options().write(true).open(at.join(format!(".hotwit/runs/{id}.json.gz")));
        file.unwrap().set_modified(now - std::time::Duration::from_hours(24) * days).unwrap();
        if days == 3 {
            hotwit::tuning::Goal::open(&project, "cat", "default").unwrap().rate(&id, &run, 4.0).unwrap();
        }
        id
    });
    let prune = |args: &str| hotwit_json(at, &args.split(' ').collect::<Vec<_>>()).1["deleted"].clone();
    assert_eq!(hotwit(at, &["prune"]).status.code(), Some(2));
    assert_eq!(prune("prune --keep 1 --dry-run"), json!([ids[1], ids[2], ids[4]]));
    assert_eq!(prune("prune --older-than 3 --max-mb 1"), json!([ids[4]]));
    assert_eq!(prune("prune --keep 2"), json!([ids[2]]));
    let listed = hotwit_json(at, &["runs"]).1;
    assert_eq!(json!([listed["runs"][2]["run"], listed["runs"][2]["scored"]]), json!([ids[3], true]));
    assert_eq!(prune("prune --max-mb 0 --scored"), json!([ids[0], ids[1], ids[3]]));
    assert_eq!(hotwit::tuning::Goal::open(&project, "cat", "default").unwrap().scored_runs(), 1);
}
