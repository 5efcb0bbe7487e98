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
