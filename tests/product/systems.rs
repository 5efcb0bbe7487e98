//! Names, line endings, encodings and open files, which differ between Windows, macOS and Linux.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use hotwit::tuning::Goal;
use hotwit::{Host, Preset, Project, Snapshot};
use serde_json::{Value, json};

use crate::fixture::*;
use crate::scaffold::{new_project, refusal};

/// As git does on Windows, with a byte-order mark as Notepad and Excel add.
pub fn check_out_with_crlf(root: &Path) {
    for entry in walkdir::WalkDir::new(root).into_iter().map(Result::unwrap) {
        if entry
            .path()
            .extension()
            .is_some_and(|it| it == "lua" || it == "json" || it == "csv" || it == "base")
        {
            let text = fs::read_to_string(entry.path()).unwrap();
            let lines: String =
                text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\n', "\r\n");
            fs::write(entry.path(), format!("\u{feff}{lines}")).unwrap();
        }
    }
}

#[test]
fn nothing_new_gets_a_name_that_another_system_could_not_have() {
    let folder = new_project();
    let at = folder.path();
    for (name, cause) in [("con", "device"), ("LPT1", "device"), ("Fishing", "exists already")] {
        assert!(refusal(at, &["new-mind", name]).contains(cause), "{name}");
    }
    let project = Project::open(at).unwrap();
    project.save_preset("fishing", "mine", &Preset::default(), false).unwrap();
    Goal::open(&project, "fishing", "calm").unwrap().start_from(&[], json!({ "seconds": 5 }).into()).unwrap();
    for (preset, goal, cause) in [("Aux", "nul", "device"), ("Mine", "Calm", "for the same name")] {
        let saved = project.save_preset("fishing", preset, &Preset::default(), true);
        assert!(saved.unwrap_err().to_string().contains(cause), "{preset}");
        let opened = Goal::open(&project, "fishing", goal).map(drop);
        assert!(opened.unwrap_err().to_string().contains(cause), "{goal}");
    }
    assert_eq!(hotwit_json(at, &["new-mind", "console"]).0, 0);
}

#[test]
fn a_project_that_has_such_names_opens_with_a_warning_for_each() {
    let names = ["aux", "Calm", "calm", "what?"].map(|name| format!("presets/cat/{name}.json"));
    let project =
        cat_project().with_files(names.iter().map(|file| (file, r#"{"version": 1, "values": {}}"#)));
    let project = project.unwrap();
    let warned: Vec<_> = project.warnings().iter().filter_map(|it| it.file.as_deref()).collect();
    assert_eq!(warned, [&names[0], &names[2], &names[3]]);
}

#[test]
fn a_new_project_tells_git_its_line_endings_unless_the_folder_does_already() {
    let attributes = |root: &Path| fs::read_to_string(root.join(".gitattributes")).unwrap();
    assert!(attributes(new_project().path()).contains("*.lua text=auto eol=lf"));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".gitattributes"), "ours").unwrap();
    Project::create(&folder).unwrap();
    assert_eq!(attributes(folder.path()), "ours");
}

#[test]
fn a_snapshot_has_the_same_bytes_under_any_line_endings() {
    let folder = new_project();
    Project::open(&folder).unwrap().eject("scripts/retriever.lua").unwrap();
    let snapshot = || Host::new(&Project::open(&folder).unwrap(), 1).unwrap().snapshot().to_bytes();
    let with_lf = snapshot();
    check_out_with_crlf(folder.path());
    assert!(snapshot() == with_lf);
    fs::write(folder.path().join("methods/fishing/retrieve.lua"), "return {}").unwrap();
    assert!(snapshot() != with_lf);
}

#[test]
fn paths_are_shown_as_people_write_them() {
    let folder = cat_folder();
    let project = Project::open(&folder).unwrap();
    let root = project.root().unwrap();
    assert!(root.is_absolute() && !root.to_str().unwrap().contains('?'), "{}", root.display());
}

#[test]
fn what_programs_read_is_ascii_so_that_any_code_page_will_do() {
    let folder = cat_folder();
    let mut pipe =
        command(folder.path(), &["pipe"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(pipe.stdin.take().unwrap(), r#"{{"presets": "猫🐈"}}"#).unwrap();
    for output in [pipe.wait_with_output().unwrap(), hotwit(folder.path(), &["show", "猫🐈", "--json"])] {
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(output.stdout.is_ascii() && answer.to_string().contains("猫🐈"), "{output:?}");
    }
}

#[test]
fn a_launched_game_needs_neither_utf8_nor_hotwit_on_the_path() {
    const GAME: &str = r#"
import json, subprocess, sys
ask = json.loads(sys.stdin.buffer.read().decode("gbk"))
subprocess.run(["hotwit", "--version"], check=True)
print(json.dumps({"metrics": {"meals": ord(ask["goal"])}}))
"#;
    let folder = cat_folder();
    fs::write(folder.path().join("play.py"), GAME).unwrap();
    let evaluate = folder.path().join("methods/cat/evaluate.lua");
    let text = fs::read_to_string(&evaluate).unwrap();
    fs::write(evaluate, text.replacen("return {", "return { first_runs = 0, runs_per_score = 0,", 1))
        .unwrap();
    let (status, shown) = hotwit_json(folder.path(), &["tune", "next", "cat", "--goal", "猫"]);
    assert_eq!((status, shown["metrics"]["meals"].as_f64()), (0, Some(u32::from('猫').into())), "{shown}");
}

#[test]
fn a_file_that_is_open_elsewhere_is_replaced_or_else_kept_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.json");
    let mut scene = Scene::with(&cat_project(), [cat()]);
    scene.host.snapshot().save(&path).unwrap();
    scene.wait(1);

    let mut reading = fs::File::options();
    // As C's `fopen` and Python's `open` share it: for reading and writing, and not for deleting.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut reading, 3);
    let reader = reading.read(true).open(&path).unwrap();
    let saved = scene.host.snapshot().save(&path).map_err(|error| error.to_string());
    if cfg!(windows) {
        assert!(saved.unwrap_err().contains("another program has this open"));
        assert_eq!(Snapshot::load(&path).unwrap().tick(), 1);
        drop(reader);
        scene.host.snapshot().save(&path).unwrap();
    }
    assert_eq!(Snapshot::load(&path).unwrap().tick(), 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
