//! What the tests share: a small project about a cat, a host that keeps what happened, and the command.

use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use hotwit::{Done, Entity, Frame, Host, Inspection, Operate, Problem, Project, Record, Reply, Stage};
use tempfile::TempDir;

pub const CAT: u64 = 1;
pub const PLAN: &str = "methods/cat/plan.lua";
const CAT_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/yard");

/// A cat that hunts mice, and rests when there are none.
pub fn cat_project() -> Project {
    static PROJECT: LazyLock<Project> = LazyLock::new(|| Project::open(CAT_FOLDER).unwrap());
    PROJECT.clone()
}

/// A copy of the cat's project that a test may write in.
pub fn cat_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(Path::new(CAT_FOLDER), folder.path());
    folder
}

pub fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy).unwrap();
        } else {
            std::fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// A project with one piece of one file replaced.
pub fn edited(project: &Project, file: &str, old: &str, new: &str) -> hotwit::Result<Project> {
    let text = project.file(file).unwrap();
    assert!(text.contains(old), "{file} has no {old:?}");
    project.with_files([(file, text.replacen(old, new, 1))])
}

/// The line on which some text first stands.
pub fn line_of(project: &Project, file: &str, text: &str) -> Option<u32> {
    Some(project.file(file)?.lines().position(|line| line.contains(text))? as u32 + 1)
}

pub fn cat() -> Entity {
    Entity::new(CAT).kind("cat").mind("cat").prop("hp", 9)
}

pub fn mouse(id: u64, x: f32) -> Entity {
    Entity::new(id).kind("mouse").pos([x, 0.0, 0.0]).prop("size_kg", 0.5)
}

pub const DT: f64 = 0.1;

/// A traced host, with everything that it has said.
pub struct Scene {
    pub host: Host,
    pub started: Vec<Operate>,
    pub trace: Vec<Record>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Scene {
    pub fn new(project: &Project) -> Self {
        let mut host = Host::new(project, 7).unwrap();
        host.trace_all(true);
        Self { host, started: Vec::new(), trace: Vec::new(), errors: Vec::new(), warnings: Vec::new() }
    }

    /// After one tick with these in the world.
    pub fn with(project: &Project, entities: impl IntoIterator<Item = Entity>) -> Self {
        let mut scene = Self::new(project);
        scene.set(entities);
        scene
    }

    pub fn tick(&mut self, frame: &Frame) -> &Reply {
        let reply = self.host.tick(frame).unwrap();
        self.started.extend_from_slice(&reply.start);
        self.trace.extend_from_slice(&reply.trace);
        self.errors.extend_from_slice(&reply.errors);
        self.warnings.extend_from_slice(&reply.warnings);
        reply
    }

    pub fn set(&mut self, entities: impl IntoIterator<Item = Entity>) -> &Reply {
        self.tick(&entities.into_iter().fold(Frame::new(DT), Frame::with))
    }

    pub fn wait(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.tick(&Frame::new(DT));
        }
    }

    /// Reports the latest Operate done.
    pub fn finish(&mut self, ok: bool) -> &Reply {
        let mut frame = Frame::new(DT);
        frame.done.push(Done::new(self.started.last().unwrap().op, ok));
        self.tick(&frame)
    }

    pub fn cat(&self) -> Inspection {
        self.host.inspect(CAT).unwrap()
    }

    /// The cat's Plan and Act, as "hunt/chase".
    pub fn doing(&self) -> String {
        let activity = self.host.activity(CAT).unwrap();
        format!("{}/{}", activity.plan.unwrap_or("-"), activity.act.unwrap_or("-"))
    }

    /// How each thing of this stage has ended, as "chase success".
    pub fn endings(&self, stage: Stage) -> Vec<String> {
        let ends = self.trace.iter().filter(|record| record.stage == stage && record.event == "end");
        ends.map(|record| format!("{} {}", record.name(), record.fields["outcome"].as_text().unwrap()))
            .collect()
    }
}

/// One of the example games, in a copy of its folder or in its own.
pub fn python_game(folder: &Path) -> Command {
    let mut game = Command::new(if cfg!(windows) { "python" } else { "python3" });
    game.current_dir(folder).args(["-B", "play.py"]).env("HOTWIT", env!("CARGO_BIN_EXE_hotwit"));
    game
}

/// The `hotwit` command, in a folder.
pub fn command(folder: &Path, args: &[&str]) -> Command {
    // An emulator does not follow one program into the next.
    let emulator = std::env::var("HOTWIT_EMULATOR").ok();
    let mut command = Command::new(emulator.as_deref().unwrap_or(env!("CARGO_BIN_EXE_hotwit")));
    command.args(emulator.map(|_| env!("CARGO_BIN_EXE_hotwit")));
    command.current_dir(folder).args(args).env("HOTWIT", env!("CARGO_BIN_EXE_hotwit"));
    command
}

pub fn hotwit(folder: &Path, args: &[&str]) -> Output {
    command(folder, args).output().unwrap()
}

/// Runs a command with `--json`. Gives its exit status and its one value.
pub fn hotwit_json(folder: &Path, args: &[&str]) -> (i32, serde_json::Value) {
    let output = hotwit(folder, &[args, &["--json"]].concat());
    let value = serde_json::from_slice(&output.stdout);
    (output.status.code().unwrap(), value.unwrap_or_else(|error| panic!("{error}: {output:?}")))
}
