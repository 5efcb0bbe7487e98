//! Living monsters take new rows, and nothing stale is left.

use hotwit::{Host, Snapshot};

use super::*;

#[test]
fn units_whose_id_remains_keep_their_state() {
    let mut gate =
        Gate::new(&["{11,0};{2,0,1};once", "{11,0};{2,0,2};60000", "{11,0};{2,0,3}&{12,0,a};;;;a"]);
    gate.wait(2).news();
    gate.reload(&[
        "{11,0};{2,0,11};once",
        "{11,0};{2,0,12};500",
        "{11,0};{2,0,13};;;;a",
        "{11,0};{2,0,14};once",
    ])
    .wait(20);
    assert_eq!(gate.frames_of("line", 12), [20]);
    assert_eq!(gate.news(), "say 14, say 12");
}

#[test]
fn a_timer_follows_its_action_through_an_edit_or_goes_with_it() {
    for (edited, expected, frame) in [
        ("{2,500,1}&{4,0,5}", "say 1", 20),
        ("{4,0,5}&{4,0,6}&{2,500,1}", "say 1", 20),
        ("{2,500,9}&{4,0,5}", "say 9", 20),
        ("{2,250,1}&{4,0,5}", "say 1", 10),
        ("{4,0,5}", "", 0),
    ] {
        let mut gate = Gate::new(&["{11,0};{2,500,1}&{4,0,5};once"]);
        gate.wait(5).news();
        gate.reload(&[&format!("{{11,0}};{edited};once")]).wait(40);
        assert_eq!(gate.asked.first().map_or(0, |(frame, _)| *frame), frame, "{edited}");
        assert_eq!(gate.news(), expected, "{edited}");
    }
}

#[test]
fn a_cast_goes_on_through_an_edit_and_is_followed_by_the_new_actions() {
    let mut gate = Gate::new(&["{11,0};{1,0,7,1,1}&{2,0,1};once"]).slow_at(&["cast"]);
    gate.wait(2).reload(&["{11,0};{4,0,5}&{1,0,7,1,1}&{2,0,2};once"]).wait(2).finish("cast");
    assert_eq!((gate.news(), gate.cancelled), ("cast 7, say 2".into(), vec![]));
}

#[test]
fn a_row_that_is_deleted_takes_its_cast_its_move_its_timers_and_its_place_in_the_list_with_it() {
    let rows =
        ["{23};{2,0,9};once", "{11,0};{2,100,1}&{3,0,1}&{1,0,7,1,1}&{2,0,2};once", "{11,0};{2,0,3};once"];
    let mut gate = Gate::new(&rows).slow_at(&["cast", "move"]);
    gate.wait(2).reload(&rows[..1]).wait(20);
    assert_eq!((gate.news(), gate.cancelled.len()), ("say 9, move 1, cast 7".into(), 2));
    let lists = gate.scene.host.inspect(MONSTER).unwrap().lists.into_keys();
    assert_eq!(Vec::from_iter(lists), ["active", "gone_active", "gone_timers"]);
}

#[test]
fn a_snapshot_in_mid_fight_plays_on_the_same() {
    let play = |host: &mut Host, frames: &[Frame]| {
        frames.iter().flat_map(|frame| host.tick(frame).unwrap().start.clone()).collect::<Vec<_>>()
    };
    let (mut game, mut frames) =
        (hotwit::games::Match::new(&hotwit::games::Setup::new("guard")).unwrap(), Vec::new());
    let (mut host, mut snapshots) = (Host::new(&stock(), 1).unwrap(), Vec::new());
    let mut started = Vec::new();
    while let Some(frame) = game.next_frame(&host) {
        if frames.len() % 700 == 350 {
            snapshots.push((frames.len(), started.len(), host.snapshot().to_bytes()));
        }
        frames.push(frame.clone());
        started.extend(play(&mut host, std::slice::from_ref(frame)));
    }
    for (frame, operates, bytes) in snapshots {
        let mut other = Host::new(&stock(), 9).unwrap();
        other.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(play(&mut other, &frames[frame..]), started[operates..]);
    }
}

#[test]
fn saving_as_excel_does_reloads_and_a_bad_table_leaves_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    Project::create(folder.path()).unwrap();
    let guard = folder.path().join("methods/guard");
    let save = |rows: &[&str]| {
        std::fs::write(guard.join("~$rules.csv"), [0xff; 165]).unwrap();
        std::fs::write(guard.join("A1B2C3D4"), table(rows)).unwrap();
        std::fs::rename(guard.join("rules.csv"), guard.join("E5F6.tmp")).unwrap();
        std::fs::rename(guard.join("A1B2C3D4"), guard.join("rules.csv")).unwrap();
    };
    save(&["{11,0};{2,0,1}"]);
    let mut gate = Gate::of(&Project::open(folder.path()).unwrap());
    gate.wait(1).scene.host.watch_files().unwrap();
    let next_save = |gate: &mut Gate| loop {
        let reply = gate.scene.host.tick(&Frame::new(0.0)).unwrap();
        if !reply.reloaded.is_empty() || !reply.errors.is_empty() {
            gate.news();
            return (gate.scene.host.reply().reloaded.clone(), gate.scene.host.reply().errors.len());
        }
        std::thread::yield_now();
    };
    save(&["{11,0};{2,0,2}"]);
    assert_eq!(next_save(&mut gate), (vec![TABLE.into()], 0));
    assert_eq!(gate.wait(2).last("say").args["line"], 2.into());
    save(&["{99};{2,0}"]);
    assert_eq!(next_save(&mut gate), (vec![], 2));
    assert_eq!(gate.wait(2).last("say").args["line"], 2.into());
}

#[test]
fn a_saved_slider_goes_into_the_plan_method_and_an_edit_that_it_hides_is_told_of() {
    let folder = tempfile::tempdir().unwrap();
    Project::create(folder.path()).unwrap();
    let project = Project::open(folder.path()).unwrap();
    let files =
        project.save_values("guard", &[("plan.units.8004.interval_ms".into(), 2500.into())].into()).unwrap();
    assert_eq!(files, [GUARD_PLAN]);

    let saved = project.reopen().unwrap();
    let mut gate = Gate::of(&saved);
    gate.wait(1)
        .scene
        .host
        .reload(&edited(&saved, TABLE, "8121,1,3}\",3000", "8121,1,3}\",4000").unwrap())
        .unwrap();
    let hidden = "methods/guard/rules.csv:5: plan.units.8004.interval_ms is now 4000, but this edit is hidden: \
                  methods/guard/plan.lua keeps it at 2500";
    assert_eq!(gate.wait(1).scene.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), [hidden]);
}

#[test]
fn an_edited_unit_neither_repeats_nor_loses_what_it_has_left_to_do() {
    for (before, casts_done, after, expected) in [
        ("{1,0,7,1,1}&{2,0,1}", 0, "{1,0,7,2,1}&{2,0,1}&{5,0,6}", "say 1, emote 6"),
        ("{1,0,7,1,1}&{1,0,8,1,1}&{1,0,7,1,1}", 2, "{2,0,1}&{1,0,7,1,1}&{1,0,8,1,1}&{1,0,7,1,1}", ""),
        ("{2,500,1}&{1,0,7,1,1}", 0, "{1,0,7,1,1}&{2,0,9}", "say 9"),
        ("{2,500,1}&{2,500,1}&{1,0,7,1,1}", 0, "{2,500,1}&{1,0,7,1,1}", "say 1"),
        ("{1,0,7,1,1}&{2,0,1}", 0, "{2,0,1}", "say 1"),
    ] {
        let mut gate = Gate::new(&[&format!("{{11,0}};{before};once")]).slow_at(&["cast"]);
        let cast = (0..casts_done).fold(gate.wait(2), |gate, _| gate.finish("cast")).last("cast").op;
        gate.news();
        gate.reload(&[&format!("{{11,0}};{after};once")]).wait(2).next.done.push(Done::new(cast, true));
        assert_eq!(gate.wait(40).news(), expected, "{after}");
    }
}

#[test]
fn a_row_that_vanishes_for_one_revision_keeps_its_state() {
    let rows = ["{11,0};{2,0,1}&{12,0,off};once", "{11,0};{2,0,2}&{2,500,3};once", "{11,200};{2,0,4};;;;off"];
    let mut gate = Gate::new(&rows);
    assert_eq!(gate.wait(3).news(), "say 1, say 2");
    gate.reload(&rows[..1]).wait(2).reload(&rows).wait(40);
    assert_eq!((gate.frames_of("line", 3), gate.news().as_str()), (vec![20], "say 3"));
}

#[test]
fn a_unit_that_is_between_two_moves_goes_on_from_the_one_that_it_has_made() {
    let mut gate = Gate::new(&["{11,0};{3,0,1}&{3,500,2};once"]);
    assert_eq!(gate.wait(5).news(), "move 1");
    assert_eq!(gate.reload(&["{11,0};{3,0,3}&{3,0,1}&{3,500,2};once"]).wait(40).news(), "move 2");
}
