//! What a team made with format version 1 plays as it did, before `hotwit upgrade` and after.

use std::fs;
use std::path::{Path, PathBuf};

use hotwit::record::Run;
use hotwit::tuning::Goal;
use hotwit::{Entity, Frame, Host, Project, Protocol, Snapshot, Values};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::fixture::*;

/// Each fixture, with the mind and the id of its scored run.
const KEPT: [(&str, &str, &str); 2] =
    [("untouched", "dungeon", "dungeon-35ede4934cd7"), ("extended", "crier", "crier-688b142eb618")];
const FRAMES_BEFORE_THE_SNAPSHOT: usize = 30;

fn frozen(fixture: &str, file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/v1").join(fixture).join(file)
}

fn unzipped(fixture: &str, archive: &str) -> TempDir {
    let folder = tempfile::Builder::new().prefix("v1").tempdir().unwrap();
    zip::ZipArchive::new(fs::File::open(frozen(fixture, archive)).unwrap())
        .unwrap()
        .extract(&folder)
        .unwrap();
    folder
}

fn old_project(fixture: &str) -> TempDir {
    unzipped(fixture, "project.zip")
}

fn scripts_in(root: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root.join("scripts")).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|it| it.file_type().is_file());
    files.map(|it| it.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

fn with_crlf(folder: TempDir) -> TempDir {
    for file in scripts_in(folder.path()) {
        let text = fs::read_to_string(folder.path().join(&file)).unwrap();
        fs::write(folder.path().join(file), text.replace('\n', "\r\n")).unwrap();
    }
    folder
}

fn replace_in(root: &Path, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(root.join(file)).unwrap();
    assert!(text.contains(old), "{file} has no {old:?}");
    fs::write(root.join(file), text.replacen(old, new, 1)).unwrap();
}

/// Sends the fixture's frames from one on, and expects the Operates that version 1 answered with.
fn assert_goes_on_as_it_did(host: &mut Host, fixture: &str, first_frame: usize) {
    let mut protocol = Protocol::default();
    for line in fs::read_to_string(frozen(fixture, "play.jsonl")).unwrap().lines().skip(first_frame) {
        let then: Json = serde_json::from_str(line).unwrap();
        let now = protocol.answer(host, then["frame"].to_string().as_bytes()).unwrap();
        let now: Json = serde_json::from_str(&now).unwrap();
        assert_eq!(
            [&now["start"], &now["cancel"], &now["errors"]],
            [&then["start"], &then["cancel"], &Json::Null]
        );
    }
}

fn assert_plays_as_it_did(project: &Project, fixture: &str) {
    assert_goes_on_as_it_did(&mut Host::new(project, 1).unwrap(), fixture, 0);
}

#[test]
fn untouched_copies_give_way_to_todays_stock_with_either_line_ending() {
    let stock = Project::stock().unwrap();
    let folders = [old_project("untouched"), with_crlf(old_project("untouched"))];
    let pack = Project::unpack(&fs::read(frozen("untouched", "minds.hotwit")).unwrap()).unwrap();
    for project in folders.iter().map(|it| Project::open(it).unwrap()).chain([pack]) {
        for file in project.files().chain(stock.files()).filter(|file| file.starts_with("scripts/")) {
            assert_eq!(project.file(file), stock.file(file), "{file}");
        }
        assert_eq!((project.check_scripts(), project.warnings()), (vec![], &[][..]));
        assert_plays_as_it_did(&project, "untouched");
    }
}

#[test]
fn an_extended_project_and_its_pack_play_as_they_did_with_no_upgrade() {
    let folders = [old_project("extended"), with_crlf(old_project("extended"))];
    for root in folders.iter().map(|it| it.path().to_owned()).chain([frozen("extended", "minds.hotwit")]) {
        let project = Project::open(root).unwrap();
        assert_plays_as_it_did(&project, "extended");
        assert_plays_as_it_did(&Project::unpack(&project.pack()).unwrap(), "extended");
    }
}

#[test]
fn an_error_in_an_old_copys_entry_names_its_own_file_and_line() {
    let folder = old_project("extended");
    replace_in(folder.path(), "scripts/inputs.lua", "return measure.within(", "return measure.within(nil, ");
    replace_in(folder.path(), "scripts/inputs.lua", "measure.within(nil, agent, CROWD_M)", "error('slip')");
    let project = Project::open(&folder).unwrap();
    let scene = Scene::with(&project, [Entity::new(1).mind("crier"), Entity::new(2).kind("player")]);
    let place = (scene.errors[0].file.as_deref(), scene.errors[0].line);
    assert_eq!(place, (Some("scripts/inputs.lua"), line_of(&project, "scripts/inputs.lua", "slip")));
}

#[test]
fn upgrade_leaves_an_untouched_project_without_scripts() {
    let folder = old_project("untouched");
    let (status, done) = hotwit_json(folder.path(), &["upgrade"]);
    assert_eq!((status, &done["merged"], scripts_in(folder.path())), (0, &json!([]), vec![]));
    assert!(fs::read_to_string(folder.path().join(".luarc.json")).unwrap().contains(".hotwit/types"));
    assert!(folder.path().join(".hotwit/types/generated.lua").is_file());
    assert_plays_as_it_did(&Project::open(&folder).unwrap(), "untouched");
}

#[test]
fn upgrade_moves_additions_merges_edits_and_keeps_a_backup() {
    for folder in [old_project("extended"), with_crlf(old_project("extended"))] {
        let root = folder.path();
        let before: Vec<_> =
            scripts_in(root).into_iter().map(|it| (fs::read(root.join(&it)).unwrap(), it)).collect();
        let done = Project::upgrade(root, &[]).unwrap();
        assert_eq!(
            (&done.errors, &done.merged),
            (&vec![], &["operator", "retriever"].map(|it| format!("scripts/{it}.lua")).into())
        );
        let own = "add/curves add/fields/retrieve add/fields/rules add/fields/shared add/graph/choosers add/graph/tasks \
                   add/graph/tests add/hooks add/inputs add/rules/actions add/rules/conditions add/rules/targets \
                   operator planners/sentry retriever studio/measure";
        let mut left = scripts_in(root);
        left.retain(|file| !file.ends_with(".base"));
        assert_eq!(left, own.split_whitespace().map(|it| format!("scripts/{it}.lua")).collect::<Vec<_>>());
        for (bytes, file) in before {
            let kept = [root, done.backup.as_deref().unwrap()].map(|it| fs::read(it.join(&file)).ok());
            assert!(kept.contains(&Some(bytes)), "{file} is lost");
        }

        let project = Project::open(root).unwrap();
        assert_plays_as_it_did(&project, "extended");
        assert_eq!(project.check_scripts(), []);
        let inputs = project.file("scripts/add/inputs.lua").unwrap();
        assert!(
            inputs.contains("-- A crowd is whoever is this near.") && !inputs.contains("self.home"),
            "{inputs}"
        );
        let settings = project.settings("crier", &["shallow".into()], &Values::new()).unwrap();
        let values =
            ["evaluate.first_runs", "evaluate.runs_per_score", "plan.plans.show.consider.crowd.depth"];
        assert_eq!(values.map(|path| settings[path].value.as_number().unwrap()), [30.0, 18.0, 0.5]);
        assert_eq!(Project::upgrade(root, &[]).unwrap(), hotwit::Upgraded::default());
    }
}

#[test]
fn a_stray_comment_goes_with_the_additions() {
    let folder = old_project("extended");
    replace_in(
        folder.path(),
        "scripts/curves.lua",
        "local curves = {}",
        "local curves = {}\n\n-- TODO: more\n",
    );
    Project::upgrade(&folder, &[]).unwrap();
    assert!(!folder.path().join("scripts/curves.lua").exists());
    assert!(
        Project::open(&folder).unwrap().file("scripts/add/curves.lua").unwrap().contains("-- TODO: more")
    );
}

#[test]
fn an_addition_that_is_not_in_the_add_folder_is_pointed_out() {
    let misplaced = ("scripts/curves.lua", "return { flat = { bend = function() return 1 end } }");
    let problems = cat_project().with_files([misplaced]).unwrap_err().into_problems();
    assert_eq!(problems[0].file.as_deref(), Some(misplaced.0));
    assert!(problems[0].message.contains("scripts/add/curves.lua"), "{problems:?}");
}

#[test]
fn a_mod_that_copied_the_games_entries_works_whichever_is_upgraded() {
    let (game, loud) = (old_project("extended"), unzipped("extended", "mod.zip"));
    let assert_works = || {
        let project = Project::open(&game).unwrap().with_mod(&loud).unwrap();
        assert_plays_as_it_did(&project, "extended");
        let mut scene = Scene::with(&project, [Entity::new(1).mind("mute"), Entity::new(2).kind("player")]);
        scene.wait(5);
        assert_eq!(scene.doing(), "rest/rest");
    };
    assert_works();
    Project::upgrade(&game, &[]).unwrap();
    assert_works();
    assert_eq!(Project::upgrade(&game, &[loud.path().into()]).unwrap().errors, []);
    assert_eq!(scripts_in(loud.path()), ["scripts/add/curves.lua"]);
    assert_works();
}

#[test]
fn upgrade_unpacks_a_pack_into_a_project() {
    for (fixture, ..) in KEPT {
        let (folder, pack) = (tempfile::tempdir().unwrap(), frozen(fixture, "minds.hotwit"));
        let args = ["upgrade", pack.to_str().unwrap(), "--into", "game"];
        assert_eq!(hotwit_json(folder.path(), &args).0, 0);
        assert_plays_as_it_did(&Project::open(folder.path().join("game")).unwrap(), fixture);
        assert_eq!(hotwit_json(folder.path(), &args).0, 1, "it wrote over a project");
    }
}

#[test]
fn an_edit_that_meets_a_stock_change_needs_a_hand_and_loses_nothing() {
    let (folder, file) = (old_project("untouched"), "scripts/planners/utility.lua");
    let (root, edit) = (folder.path(), "local step = plan and plan.expect[agent.plan.step + 0]");
    replace_in(root, file, "local step = plan and plan.expect[agent.plan.step]", edit);
    let refusal = || Project::open(root).unwrap_err().into_problems();
    assert!(
        matches!(&refusal()[..], [it] if it.file.as_deref() == Some(file) && it.message.contains("hotwit upgrade"))
    );

    for _ in 0..2 {
        let (status, done) = hotwit_json(root, &["upgrade"]);
        assert_eq!((status, done["errors"][0]["file"].as_str()), (1, Some(file)));
    }
    let marked = fs::read_to_string(root.join(file)).unwrap();
    let (start, end) = (marked.find("<<<<<<<").unwrap(), marked.find("=======\n").unwrap() + 8);
    assert!(marked[start..end].contains(edit));
    assert_eq!(refusal()[0].line, Some(marked[..start].lines().count() as u32 + 1));
    fs::write(
        root.join(file),
        marked[..start].to_owned() + &marked[end..].replace(">>>>>>> today's stock\n", ""),
    )
    .unwrap();
    assert_plays_as_it_did(&Project::open(root).unwrap(), "untouched");
}

#[test]
fn an_edit_that_only_touches_a_stock_change_is_merged() {
    let (folder, file) = (old_project("untouched"), "scripts/retriever.lua");
    let last_line = "  return agent.memory[1] and";
    replace_in(folder.path(), file, last_line, &format!("  host.warn('mine')\n{last_line}"));
    assert_eq!(Project::upgrade(&folder, &[]).unwrap().errors, []);
    let merged = fs::read_to_string(folder.path().join(file)).unwrap();
    assert!(
        merged.contains("host.warn('mine')\n  return agent.memory[1] and host.most_salient(#agent.memory)")
    );
}

#[test]
fn a_copy_that_would_fail_in_every_turn_is_refused_as_it_loads() {
    for (file, old, new, says) in [
        ("scripts/loop.lua", "planner.start_wanted_act(", "planner.act(", "`planner` has no `act`"),
        ("scripts/pace.lua", "function pace.set(", "function pace.choose(", "scripts/loop.lua calls `set`"),
        ("scripts/loop.lua", "require(\"pace\")", "require(\"tempo\")", "no script named `tempo`"),
    ] {
        let folder = old_project("untouched");
        replace_in(folder.path(), file, old, new);
        let problems = Project::open(&folder).unwrap_err().into_problems();
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        assert!(problem.message.contains(says) && problem.message.contains("hotwit upgrade"), "{problem}");
        assert_eq!(problem.file.as_deref(), Some(file));
    }
}

#[test]
fn an_old_saved_game_goes_on_as_it_did() {
    for (fixture, ..) in KEPT {
        let mut host = Host::new(&Project::open(old_project(fixture)).unwrap(), 5).unwrap();
        let restored = host.restore(&Snapshot::load(frozen(fixture, "snapshot.json")).unwrap()).unwrap();
        let under_way: Vec<_> = restored.operates.iter().map(|it| it.op).collect();
        assert!(!under_way.is_empty() && restored.warnings.is_empty(), "{restored:?}");
        assert_eq!(under_way.len(), restored.without_args.len());
        assert_goes_on_as_it_did(&mut host, fixture, FRAMES_BEFORE_THE_SNAPSHOT);
    }
}

#[test]
fn an_old_run_replays_and_keeps_its_score_through_an_upgrade() {
    for (fixture, mind, id) in KEPT {
        let folder = old_project(fixture);
        fs::create_dir_all(folder.path().join("tuning").join(mind)).unwrap();
        fs::copy(frozen(fixture, "goal.jsonl"), folder.path().join(format!("tuning/{mind}/default.jsonl")))
            .unwrap();
        let run = Run::from_bytes(&fs::read(frozen(fixture, &format!("{id}.json.gz"))).unwrap()).unwrap();
        for _ in 0..2 {
            let project = Project::open(&folder).unwrap();
            assert_eq!(run.what_if(&project, &Values::new()).unwrap(), None);
            let goal = Goal::open(&project, mind, "default").unwrap();
            assert_eq!(goal.judgements().find_map(|it| goal.stars(&it.key())), Some(4.0));
            Project::upgrade(&folder, &[]).unwrap();
        }
    }
    let of_a_sample =
        Run::from_bytes(&fs::read(frozen("untouched", "guard-0d1aae477f71.json.gz")).unwrap()).unwrap();
    let project = Project::open(old_project("untouched")).unwrap();
    // Until a wolf is hit by someone new. Its move now turns to that one, where it went on to the first.
    let fork = of_a_sample.what_if(&project, &Values::new()).unwrap().unwrap();
    assert_eq!((fork.t, fork.agent), (3.775, Some(2)));
}

/// Another release is stood in for by a run that no release would have played so.
#[test]
fn replay_blames_the_release_only_for_what_that_has_changed() {
    let folder = old_project("extended");
    let packed = fs::File::open(frozen("extended", "crier-688b142eb618.json.gz")).unwrap();
    let mut run: Json = serde_json::from_reader(flate2::read::GzDecoder::new(packed)).unwrap();
    let runs = folder.path().join(".hotwit/runs");
    fs::create_dir_all(&runs).unwrap();
    fs::write(runs.join("true.json"), run.to_string()).unwrap();
    run["recording"]["decisions"][3][2] = 1.into();
    fs::write(runs.join("other.json"), run.to_string()).unwrap();

    let says = |args: &[&str]| String::from_utf8(hotwit(folder.path(), args).stdout).unwrap();
    assert!(says(&["replay", "other"]).contains("The release has changed"));
    let what_if = says(&["replay", "true", "--set", "retrieve.crowd_scale=1"]);
    assert!(what_if.contains("first decides otherwise") && !what_if.contains("release"), "{what_if}");
}

#[test]
fn a_pack_and_a_run_hold_no_stock_script() {
    let mut host = Host::new(&cat_project(), 1).unwrap();
    host.record(hotwit::record::Frames::Latest(100));
    host.tick(&Frame::new(DT).with(cat())).unwrap();
    for packed in [cat_project().pack(), Run::new(host.recording().unwrap()).to_bytes().unwrap()] {
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
        assert!(text.contains(PLAN) && !text.contains("scripts/loop.lua"));
    }
}
