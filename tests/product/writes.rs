//! Every kind of write, cut short by a kill, a full disk or a read-only folder.
//!
//! `ulimit -f` has the system kill a process in the very write that passes a size. With that signal ignored the
//! write fails there instead, as on a full disk.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use hotwit::record::{Metrics, Run};
use hotwit::tuning::Goal;
use hotwit::{Frame, Project};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::fixture::*;

const SIGXFSZ: i32 = 25;
const NOBODY: u32 = 65_534;
const BLOCK_BYTES: usize = 512;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Without the drafts, which nothing reads, and the lock, which is always empty.
fn files_in(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files =
        entries.filter(|it| it.file_type().is_file() && !is_draft(it) && it.file_name() != "goals.lock");
    files
        .map(|it| (it.path().strip_prefix(folder).unwrap().into(), std::fs::read(it.path()).unwrap()))
        .collect()
}

fn is_draft(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(".hotwit-draft-")
}

/// The cat's project, with an older file wherever a command will write over one.
fn yard() -> TempDir {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/project"), folder.path());
        let project = Project::open(folder.path()).unwrap();
        let mut goal = Goal::open(&project, "cat", "default").unwrap();
        for meals in [1.0, 2.0] {
            let mut run = Run::of("cat", Metrics::from([("meals".into(), meals)]));
            run.weights.insert("plan.plans.hunt.weight".into(), meals);
            goal.rate(&run.save(&project).unwrap(), &run, 2.0 * meals).unwrap();
        }
        let mut files = files_in(folder.path());
        let preset = r#"{"version": 1, "values": {"plan.noise": 0.5, "observe.forget_s": 7}}"#;
        files.insert("presets/cat/keen.json".into(), preset.into());
        files.extend(["saved.json", "scripts/types/generated.lua"].map(|it| (it.into(), "-- old\n".into())));
        files
            .get_mut(Path::new(PLAN))
            .unwrap()
            .extend("-- It is written last, and is the larger.\n".repeat(20).bytes());
        files
    });
    let folder = tempfile::tempdir().unwrap();
    for (file, bytes) in &*FILES {
        std::fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(file), bytes).unwrap();
    }
    folder
}

/// For the sample games, which need no project.
fn with_an_old_trace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("trace.jsonl"), "{}\n").unwrap();
    folder
}

struct Case {
    folder: fn() -> TempDir,
    args: &'static str,
    /// What the pipe is asked between two frames.
    request: Json,
}

impl Case {
    fn run(&self, mut shell: Command, program: &Path, folder: &Path, setting: &str) -> Output {
        shell
            .arg("-c")
            .arg(format!("ulimit -c 0; {setting}; exec \"$0\" {}", self.args))
            .arg(program)
            .current_dir(folder);
        let child =
            shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if !self.request.is_null() {
            let first = json!(Frame::new(DT).with(cat()).with(mouse(2, 3.0)));
            writeln!(child.stdin.as_ref().unwrap(), "{first}\n{}\n{{\"dt\": 0.1}}", self.request).unwrap();
        }
        child.wait_with_output().unwrap()
    }

    fn under(&self, setting: &str) -> (TempDir, Output) {
        let folder = (self.folder)();
        let output =
            self.run(Command::new("sh"), env!("CARGO_BIN_EXE_hotwit").as_ref(), folder.path(), setting);
        (folder, output)
    }

    /// Permissions do not bind root, so then it is run as nobody, from where nobody can reach it.
    fn read_only(&self) -> (TempDir, Output) {
        let (folder, tools, mut shell) = ((self.folder)(), tempfile::tempdir().unwrap(), Command::new("sh"));
        let mut program = PathBuf::from(env!("CARGO_BIN_EXE_hotwit"));
        if folder.path().metadata().unwrap().uid() == 0 {
            let near = tools.path().join("hotwit");
            let copy = || Command::new("cp").arg(&program).arg(&near).status().unwrap().success();
            assert!(std::fs::hard_link(&program, &near).is_ok() || copy());
            std::fs::set_permissions(&tools, Permissions::from_mode(0o755)).unwrap();
            shell.uid(NOBODY).gid(NOBODY);
            program = near;
        }
        let set_folders = |mode| {
            for entry in
                walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|it| it.file_type().is_dir())
            {
                std::fs::set_permissions(entry.path(), Permissions::from_mode(mode)).unwrap();
            }
        };
        set_folders(0o555);
        let output = self.run(shell, &program, folder.path(), ":");
        set_folders(0o755);
        (folder, output)
    }

    /// `written` must be among the files that it writes.
    fn check(&self, written: &[&str]) {
        let (old, (folder, output)) = (files_in((self.folder)().path()), self.under(":"));
        assert!(output.status.success(), "{output:?}");
        let new = files_in(folder.path());
        let changed: Vec<_> = new.iter().filter(|(file, bytes)| old.get(*file) != Some(bytes)).collect();
        // Each limit falls in the last block of one of those files.
        let mut limits = Vec::from_iter(written.iter().map(|place| {
            let found = changed.iter().find(|(file, _)| file.starts_with(place));
            (found.unwrap_or_else(|| panic!("{place} was not written")).1.len() - 1) / BLOCK_BYTES
        }));
        limits.dedup();
        let assert_whole = |folder: &Path| {
            let left = files_in(folder);
            assert!(old.keys().all(|file| left.contains_key(file)), "a file has gone");
            for (file, bytes) in left {
                assert!([&old, &new].iter().any(|it| it.get(&file) == Some(&bytes)), "{file:?} is torn");
            }
        };
        for blocks in &limits {
            let (folder, output) = self.under(&format!("ulimit -f {blocks}"));
            assert_eq!(output.status.signal(), Some(SIGXFSZ), "{output:?}");
            assert_whole(folder.path());
            assert!(!folder.path().join("methods").is_dir() || Project::open(&folder).is_ok());
        }

        let full = self.under(&format!("trap '' XFSZ; ulimit -f {}", limits[0]));
        for ((folder, output), cause) in [(full, "too large"), (self.read_only(), "ermission denied")] {
            let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
            assert!(said.contains(cause) && matches!(output.status.code(), Some(0 | 1)), "{output:?}");
            assert_whole(folder.path());
            assert!(!walkdir::WalkDir::new(&folder).into_iter().flatten().any(|it| is_draft(&it)));
            let went_on = match self.args.split(' ').next() {
                Some("pipe") => said.contains("\"tick\":2"),
                Some("run") => said.contains("\"metrics\""),
                _ => output.status.code() == Some(1),
            };
            assert!(went_on, "{output:?}");
        }
    }
}

fn in_yard(args: &'static str) -> Case {
    Case { folder: yard, args, request: Json::Null }
}

#[test]
fn a_snapshot() {
    Case { request: json!({ "snapshot": "saved.json" }), ..in_yard("pipe") }.check(&["saved.json"]);
}

#[test]
fn a_recording() {
    Case { request: json!({ "inspect": 1 }), ..in_yard("pipe --record") }.check(&[".hotwit/runs"]);
}

#[test]
fn a_trace_and_its_run() {
    let case = in_yard("run dungeon --seconds 0.2 --trace trace.jsonl --json");
    Case { folder: with_an_old_trace, ..case }.check(&["trace.jsonl", ".hotwit/runs"]);
}

#[test]
fn a_live_trace_ends_with_a_whole_line_when_the_disk_is_full() {
    let case = Case { folder: with_an_old_trace, ..in_yard("run dungeon --seconds 10 --trace link --json") };
    let (folder, output) = case.under("ln -s trace.jsonl link; trap '' XFSZ; ulimit -f 16");
    let answer: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert!(answer["errors"][0]["message"].as_str().unwrap().starts_with("link: "), "{answer}");
    let trace = std::fs::read_to_string(folder.path().join("trace.jsonl")).unwrap();
    assert!(
        trace.lines().count() > 1 && trace.lines().all(|line| serde_json::from_str::<Json>(line).is_ok())
    );
}

#[test]
fn a_goals_journal() {
    let request = json!({ "rate": { "run": "kept", "score": 3 } });
    let folder = || {
        let folder = yard();
        let run = Run::of("cat", Metrics::from([("meals".into(), 5.0)])).to_bytes().unwrap();
        std::fs::write(folder.path().join(".hotwit/runs/kept.json.gz"), run).map(|()| folder).unwrap()
    };
    Case { folder, args: "pipe", request }.check(&["tuning/cat/default.jsonl"]);
}

#[test]
fn a_preset_and_the_tuning_pool() {
    in_yard("preset save cat keen --force").check(&["presets/cat/keen.json", ".hotwit/tuning"]);
}

#[test]
fn a_read_only_file_is_left_alone_although_its_folder_can_be_written() {
    let folder = yard();
    let (project, file) = (Project::open(&folder).unwrap(), folder.path().join("presets/cat/keen.json"));
    let (held, preset) = (std::fs::read(&file).unwrap(), hotwit::Preset::default());
    std::fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    assert!(project.save_preset("cat", "keen", &preset, true).unwrap_err().to_string().contains("read-only"));
    assert_eq!(std::fs::read(&file).unwrap(), held);
}

#[test]
fn baked_methods() {
    in_yard("preset bake cat keen").check(&[PLAN, "methods/cat/observe.lua"]);
}

#[test]
fn types() {
    in_yard("types").check(&["scripts/types/generated.lua"]);
}

#[test]
fn a_new_project() {
    in_yard("new fresh").check(&["fresh/methods/firefight/plan.lua"]);
}
