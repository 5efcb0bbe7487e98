//! Peers agree bit for bit: on every reply and checksum, and after a snapshot from any of the others.
//!
//! A peer is a `hotwit pipe`. `HOTWIT_PEERS` names more builds, a command on each line, such as `wine hotwit.exe`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use hotwit::games::{Match, Setup};
use hotwit::record::Run;
use hotwit::{Frame, Host, Project};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::fixture::*;
use crate::sameness::CASES;
use crate::sandbox::with_code;
use crate::systems::check_out_with_crlf;

#[derive(Debug)]
struct Peer {
    words: Vec<String>,
    variables: Vec<(&'static str, &'static str)>,
    has_crlf: bool,
}

fn other_builds() -> Vec<Vec<String>> {
    let named = std::env::var("HOTWIT_PEERS").unwrap_or_default();
    named.lines().map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn peers() -> Vec<Peer> {
    let own = vec![env!("CARGO_BIN_EXE_hotwit").to_owned()];
    let without_fma = ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2");
    let mut peers = Vec::new();
    for words in [own.clone()].into_iter().chain(other_builds()) {
        for (native_code, has_crlf) in [("1", false), ("0", true)] {
            peers.push(Peer {
                words: words.clone(),
                variables: vec![("HOTWIT_NATIVE_CODE", native_code)],
                has_crlf,
            });
        }
    }
    peers.push(Peer {
        words: own,
        variables: vec![("HOTWIT_NATIVE_CODE", "1"), without_fma],
        has_crlf: false,
    });
    peers
}

/// Seconds of game time. Other builds are only run on request, and so get longer.
fn length_s(longest_s: f64) -> f64 {
    if other_builds().is_empty() { longest_s / 4.0 } else { longest_s }
}

impl Peer {
    fn command(&self, at: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(args).args(["--root", if self.has_crlf { "crlf" } else { "lf" }]);
        command.current_dir(at).envs(self.variables.iter().copied());
        command
    }

    fn answers(&self, at: &Path, lines: &[Json]) -> Vec<String> {
        fs::write(at.join("lines"), lines.iter().map(|line| format!("{line}\n")).collect::<String>())
            .unwrap();
        let output =
            self.command(at, &["pipe"]).stdin(File::open(at.join("lines")).unwrap()).output().unwrap();
        let answers: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
        assert_eq!(answers.len(), lines.len(), "{self:?}: {}", String::from_utf8_lossy(&output.stderr));
        answers
    }
}

/// A folder with a project in `lf`, and again in `crlf`.
fn checkouts(write: impl Fn(&Path)) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("lf"));
    write(&folder.path().join("crlf"));
    check_out_with_crlf(&folder.path().join("crlf"));
    folder
}

fn assert_same(peer: &Peer, what: &str, theirs: &[String], ours: &[String]) {
    for (line, (theirs, ours)) in theirs.iter().zip(ours).enumerate() {
        assert_eq!(theirs, ours, "{peer:?}, {what}, on tick {}", line / 2 + 1);
    }
}

fn assert_peers_agree(at: &Path, frames: &[Frame]) {
    let checked = |frames: &[Frame]| -> Vec<Json> {
        frames.iter().flat_map(|frame| [json!(frame), json!({ "checksum": true })]).collect()
    };
    let (early, late) = frames.split_at(frames.len() / 2);
    let (early, late, peers) = (checked(early), checked(late), peers());
    let file = |nth: usize| format!("{}.snapshot", nth % peers.len());

    let mut first = None;
    for (nth, peer) in peers.iter().enumerate() {
        let mut answers =
            peer.answers(at, &[&early[..], &[json!({ "snapshot": file(nth) })], &late].concat());
        assert_eq!(answers.remove(early.len()), r#"{"ok":true}"#);
        assert_same(peer, "from the start", &answers, first.get_or_insert_with(|| answers.clone()));
        assert!(fs::read(at.join(file(nth))).unwrap() == fs::read(at.join(file(0))).unwrap(), "{peer:?}");
    }
    let agreed = first.unwrap();
    // The snapshots have the same bytes, so one from the next peer stands for all.
    for (nth, peer) in peers.iter().enumerate() {
        let answers = peer.answers(at, &[&[json!({ "roll_back": file(nth + 1) })], &late[..]].concat());
        assert_same(peer, "after the snapshot", &answers[1..], &agreed[early.len()..]);
    }
    assert!(agreed.iter().all(|answer| !answer.contains(r#""errors""#)));
    assert!(
        agreed[early.len()..].iter().any(|answer| answer.contains(r#""op""#) || answer.contains("warnings"))
    );
}

fn assert_peers_agree_on_a_sample(game: &str, agents: Option<usize>, longest_s: f64) {
    let folder = checkouts(|root| drop(Project::create(root).unwrap()));
    let mut setup = Setup::new(game);
    (setup.agents, setup.seconds) = (agents, Some(length_s(longest_s)));
    let (mut played, mut frames) = (Match::new(&setup).unwrap(), Vec::new());
    let mut host = Host::new(&Project::stock().unwrap(), 1).unwrap();
    while let Some(frame) = played.next_frame(&host) {
        host.tick(frame).unwrap();
        frames.push(frame.clone());
    }
    assert_peers_agree(folder.path(), &frames);

    // A run keeps no frames of a sample, so the game's own arithmetic has to agree too.
    let seconds = length_s(longest_s).to_string();
    let trace = |words: Vec<String>| {
        let peer = Peer { words, variables: Vec::new(), has_crlf: false };
        let mut run = peer.command(folder.path(), &["run", game, "--seconds", &seconds, "--trace", "trace"]);
        assert!(run.output().unwrap().status.success(), "{peer:?}");
        fs::read(folder.path().join("trace")).unwrap()
    };
    for words in other_builds() {
        assert!(trace(words.clone()) == trace(vec![env!("CARGO_BIN_EXE_hotwit").into()]), "{words:?}");
    }
}

#[test]
fn on_fishing() {
    assert_peers_agree_on_a_sample("fishing", Some(29), 40.0);
}

#[test]
fn on_the_dungeon() {
    assert_peers_agree_on_a_sample("dungeon", None, 40.0);
}

#[test]
fn on_the_guard() {
    assert_peers_agree_on_a_sample("guard", None, 40.0);
}

#[test]
fn on_the_firefight() {
    assert_peers_agree_on_a_sample("firefight", None, 40.0);
}

#[test]
fn on_the_village() {
    let played = crate::impact::played("village", "guard");
    let project = Project::open(&played).unwrap();
    let recording = Run::load(&project, &Run::id_of(&project, "last").unwrap()).unwrap().recording.unwrap();
    let frames = recording.frames();
    let folder = checkouts(|root| copy_folder(played.path(), root));
    assert_peers_agree(folder.path(), &frames[..length_s(frames.len() as f64) as usize]);
}

#[test]
fn on_a_script_that_does_all_that_machines_differ_on() {
    let cases: String = CASES
        .iter()
        .map(|(code, _)| format!("table.insert(said, tostring((function() {code} end)()))\n"))
        .collect();
    let code = format!(
        "host.remember('event', 'a', 1, 2) host.remember('event', 'b', 1, 3)
        local said, x, hash = {{}}, agent.now_s * 1.37, agent.data.hash or 1
        {cases}
        for name, maths in math do
          if type(maths) == 'function' and name ~= 'random' then
            for _, number in {{ x, -x, 1 / x, x * 1e9, 0, -0.0, math.huge, 0 / 0 }} do
              table.insert(said, name .. tostring(select(2, pcall(maths, number, 0.7, 3))))
            end
          end
        end
        local one, other = vector.create(x, 0.3, 1 / x), vector.create(0.7, x, 1.1)
        for _, it in {{
          vector.dot(one, other), vector.cross(one, other), vector.normalize(one), vector.magnitude(one), one * x + other,
          vector.angle(one, other), x ^ 0.5, x ^ 3, x ^ 1.7, x % 0.3, x // 0.3, x * 1.1 + 0.3, math.lerp(0.1, x, 0.3),
          math.min(0 * x, -0 * x), math.max(-0 * x, 0 * x), math.round(x), math.sign(-0 * x), ('%.17g'):format(x),
          bit32.bxor(hash * 2654435761, hash),
        }} do table.insert(said, tostring(it)) end
        for _, byte in {{ table.concat(said, ' '):byte(1, -1) }} do hash = (hash * 31 + byte) % 2 ^ 32 end
        agent.data.hash = hash
        host.warn(tostring(hash))
        host.think_by(agent.now_s)
        return true"
    );
    let project = with_code(&cat_project(), &code);
    let folder = checkouts(|root| {
        copy_folder(cat_project().root().unwrap(), root);
        fs::create_dir(root.join("scripts")).unwrap();
        for file in ["scripts/loop.lua", "scripts/observer.lua"] {
            fs::write(root.join(file), project.file(file).unwrap()).unwrap();
            fs::write(root.join(format!("{file}.base")), cat_project().file(file).unwrap()).unwrap();
        }
    });
    let frames: Vec<_> = [Frame::new(0.3).with(cat())].into_iter().chain(vec![Frame::new(0.3); 11]).collect();
    assert_peers_agree(folder.path(), &frames);
}
