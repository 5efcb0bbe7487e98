//! The same frames give the same Operates through Rust, the pipe, C and C#.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use hotwit::games::{Match, SAMPLES, Setup};
use hotwit::{Done, Entity, Frame, Host, Project, Value};

use crate::programs::{compile, hotwit, library, run};

const SEED: u64 = 5;

/// Frames as lines of JSON, and the Rust API's replies to them.
struct Played {
    name: &'static str,
    /// The project's folder, unless it is the stock one.
    root: Option<&'static str>,
    frames: String,
    replies: Vec<Value>,
}

impl Played {
    fn tick(&mut self, host: &mut Host, frame: &Frame) {
        self.frames += &(serde_json::to_string(frame).unwrap() + "\n");
        self.replies.push(what_counts(&serde_json::to_string(host.tick(frame).unwrap()).unwrap()));
    }
}

static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let project = Project::stock().unwrap();
    let begin = |name| {
        (
            Played { name, root: None, frames: String::new(), replies: Vec::new() },
            Host::new(&project, SEED).unwrap(),
        )
    };
    let samples = SAMPLES.iter().map(|sample| {
        let mut setup = Setup::new(sample.name);
        (setup.seed, setup.seconds) = (SEED, Some(sample.seconds.min(60.0)));
        let ((mut played, mut host), mut game) = (begin(sample.name), Match::new(&setup).unwrap());
        while let Some(frame) = game.next_frame(&host) {
            played.tick(&mut host, frame);
        }
        played
    });
    let (mut rare, mut host) = begin("rare_keys.jsonl");
    for line in include_str!("rare_keys.jsonl").lines() {
        rare.tick(&mut host, &serde_json::from_str(line).unwrap());
    }
    samples.chain([rare, village()]).collect()
});

/// A guard follows its route, spots a thief, and asks the game where it could get a line of fire.
fn village() -> Played {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/village");
    let mut played = Played { name: "village", root: Some(root), frames: String::new(), replies: Vec::new() };
    let mut host = Host::new(&Project::open(root).unwrap(), SEED).unwrap();
    let thief = Entity::new(2).kind("thief").pos([18.0, 0.0, 0.0]).prop("hidden", false).prop("light", 1);
    let mut frame =
        Frame::new(0.2).with(Entity::new(1).kind("guard").mind("guard").prop("route", "lane")).with(thief);
    frame.routes.insert("lane".into(), Some(vec![[0.0, 0.0, 1.0], [0.0, 0.0, 9.0], [3.0, 0.0, 9.0]]));
    for _ in 0..40 {
        played.tick(&mut host, &frame);
        frame.clear();
        for operate in &host.reply().start {
            let answer = |from: &Value| match &*operate.name {
                "ask_sight" => Value::from(from.as_pos().unwrap()[2] > 5.0),
                _ => 12.5.into(),
            };
            let answers: Vec<_> = operate.args["from"].items().iter().map(answer).collect();
            frame.done.push(Done::new(operate.op, true).result(answers));
        }
    }
    let mut started = played.replies.iter().flat_map(|reply| reply["start"].items());
    assert!(started.any(|it| it["args"]["pace"] == 4.into() && it["args"]["pos"].as_pos().unwrap()[2] > 5.0));
    played
}

fn what_counts(reply: &str) -> Value {
    let reply: Value = serde_json::from_str(reply).unwrap_or_else(|error| panic!("{error}: {reply}"));
    let lists = ["start", "cancel", "signals", "orders"].map(|key| (key, reply[key].items().to_vec().into()));
    lists.into_iter().chain(["tick", "time"].map(|key| (key, reply[key].clone()))).collect()
}

/// `program` reads frames and writes replies, as the pipe does.
fn assert_agrees(program: &Command) {
    for Played { name, root, frames, replies } in &*PLAYED {
        let mut own = Command::new(program.get_program());
        own.args(program.get_args()).args(root.iter().flat_map(|root| ["--root", root]));
        own.envs(program.get_envs().filter_map(|(key, value)| Some((key, value?))));
        own.current_dir(env!("CARGO_TARGET_TMPDIR"));
        let started: usize = replies.iter().map(|reply| reply["start"].items().len()).sum();
        assert!(started >= 5, "{name} started only {started} Operates");
        let theirs: Vec<_> = run(&mut own, frames).lines().map(what_counts).collect();
        assert_eq!(theirs.len(), replies.len(), "{name}");
        theirs.iter().zip(replies).for_each(|(theirs, ours)| assert_eq!(theirs, ours, "{name}"));
    }
}

#[test]
fn the_pipe_agrees_with_rust() {
    assert_agrees(hotwit().args(["pipe", "--seed", &SEED.to_string()]));
}

#[test]
fn c_agrees_with_rust() {
    assert_agrees(compile("tests/c_api/as_pipe.cpp", &[]).arg(SEED.to_string()));
}

/// Builds them into a folder, beside the library.
fn build_csharp_tests(folder: &str, flags: &[&str]) -> PathBuf {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    let mut build = Command::new("dotnet");
    build.arg("build").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../csharp/tests")).args(flags);
    build.args(["--configuration", "Release", "--disable-build-servers"]);
    run(build.arg("--artifacts-path").arg(built.join("artifacts")).arg("--output").arg(&built), "");
    std::fs::copy(library(), built.join(library().file_name().unwrap())).unwrap();
    built.join("Hotwit.Tests.dll")
}

fn assert_csharp_passes(runtime: &str, tests: &Path) {
    let command = || {
        let mut command = Command::new(runtime);
        command.arg(tests).env("HOTWIT", hotwit().get_program());
        command
    };
    assert_agrees(command().args(["pipe", &SEED.to_string()]));
    run(command().arg("test"), "");
}

#[test]
fn csharp_agrees_with_rust_and_passes_its_own_tests_on_dotnet() {
    assert_csharp_passes("dotnet", &build_csharp_tests("csharp", &[]));
}

/// Unity's runtime is a Mono.
#[test]
fn csharp_agrees_with_rust_and_passes_its_own_tests_on_mono() {
    assert_csharp_passes("mono", &build_csharp_tests("mono", &["-p:ForMono=true"]));
}
