//! What goes into a shipped game: a pack, and the library with nothing else.

use std::process::Command;

use hotwit::Project;

use crate::fixture::*;

#[test]
fn a_pack_plays_as_its_folder_does_and_is_the_same_every_time() {
    let folder = cat_folder();
    let pack = |name| {
        assert_eq!(hotwit_json(folder.path(), &["pack", name]).0, 0);
        std::fs::read(folder.path().join(name)).unwrap()
    };
    let (bytes, again) = (pack("one.hotwit"), pack("two.hotwit"));
    assert!(bytes == again);

    let shipped = Project::unpack(&bytes).unwrap();
    let [packed, loose] = [&shipped, &cat_project()].map(|project| {
        let mut scene = Scene::with(project, [cat(), mouse(2, 3.0)]);
        scene.finish(true);
        scene.trace
    });
    assert!(packed == loose && !packed.is_empty() && shipped.root().is_none());
}

#[test]
fn a_damaged_pack_is_refused() {
    let bytes = cat_project().pack();
    for place in (20..bytes.len()).step_by(bytes.len() / 20) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x55;
        assert!(
            Project::unpack(&flipped).is_err() && Project::unpack(&bytes[..place]).is_err(),
            "at {place}"
        );
    }
    assert!(Project::unpack(b"return {}").unwrap_err().to_string().contains("not a pack"));
}

#[test]
fn a_project_with_a_mistake_is_not_packed() {
    let folder = cat_folder();
    std::fs::write(folder.path().join(PLAN), "return { kind = 'utilty' }").unwrap();
    let (status, answer) = hotwit_json(folder.path(), &["pack"]);
    assert_eq!((status, answer["errors"][0]["file"].as_str()), (1, Some(PLAN)));
    assert!(!folder.path().join("minds.hotwit").exists());
}

#[test]
fn without_features_the_library_needs_no_web_or_command_line_crate() {
    let crates = |features: &[&str]| {
        let mut tree = Command::new(env!("CARGO"));
        tree.args(["tree", "--offline", "--edges", "normal", "--prefix", "none"]).args(features);
        let output = tree.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
        let listed = String::from_utf8(output.stdout).unwrap();
        let unwanted =
            ["axum", "hyper", "http", "tokio", "tungstenite", "clap", "indicatif", "webbrowser", "notify"];
        assert!(listed.contains("mlua"), "{}", String::from_utf8_lossy(&output.stderr));
        unwanted.map(|name| listed.lines().any(|line| line.split(' ').next() == Some(name)))
    };
    assert_eq!([crates(&["--no-default-features"]), crates(&[])], [[false; 9], [true; 9]]);
}

#[test]
fn commands_work_on_a_pack_and_on_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    cat_project().save_pack(folder.path().join("minds.hotwit")).unwrap();
    for (file, text) in [("scenarios/broken.lua", "return +"), ("presets/cat/broken.json", "{")] {
        std::fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let on_the_pack =
        |args: &[&str]| hotwit_json(folder.path(), &[args, &["--root", "minds.hotwit"]].concat());
    let frames = folder.path().join("frames");
    std::fs::write(&frames, r#"{"dt": 0.1, "set": [{"id": 1, "kind": "cat", "mind": "cat"}]}"#).unwrap();
    let mut pipe = command(folder.path(), &["pipe", "--record", "--root", "minds.hotwit"]);
    let output = pipe.stdin(std::fs::File::open(frames).unwrap()).output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("purr"),
        "{output:?}"
    );

    assert_eq!(on_the_pack(&["check"]), (0, serde_json::json!({ "errors": [], "warnings": [] })));
    assert_eq!(on_the_pack(&["replay", "last"]).1["same"], true);
    for args in [
        &["test"][..],
        &["show", "cat"],
        &["runs"],
        &["preset", "list", "cat"],
        &["reference"],
        &["pack", "again"],
    ] {
        assert_eq!(on_the_pack(args).0, 0, "{args:?}");
    }
    for args in [&["eject", "loop.lua"][..], &["new-mind", "dog"], &["pin", "last", "--at", "0.1"]] {
        assert!(on_the_pack(args).1["errors"][0]["message"].as_str().unwrap().contains("--into"), "{args:?}");
    }
    let report = Project::unpack(&cat_project().pack()).unwrap().test(&<_>::default()).unwrap();
    assert_eq!((report.errors, report.outcomes), (vec![], vec![]));
}
