//! The ways in which editors and version control really save files.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hotwit::{Frame, Project, Reply};
use tempfile::TempDir;

use crate::fixture::*;

struct Watched {
    scene: Scene,
    root: PathBuf,
    _folder: TempDir,
}

impl Watched {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("project");
        copy_folder(cat_folder().path(), &root);
        let mut scene = Scene::with(&Project::open(&root).unwrap(), [cat(), mouse(2, 3.0)]);
        scene.host.watch_files().unwrap();
        Self { scene, root, _folder: folder }
    }

    /// Ticks, with no game time passing, until a save has been heard of. The deadline only ends a failing test.
    fn next_news(&mut self) -> Reply {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let reply = self.scene.host.tick(&Frame::new(0.0)).unwrap();
            if !reply.reloaded.is_empty() || !reply.errors.is_empty() {
                return reply.clone();
            }
            assert!(Instant::now() < deadline, "the save was never noticed");
            std::thread::yield_now();
        }
    }

    /// A busy machine may show the watcher half of a save, which it must refuse and then get over.
    fn expect_margin(&mut self, margin: f64) {
        while self.next_news().reloaded.is_empty() {}
        assert_eq!(self.scene.host.settings(CAT).unwrap()["plan.switch_margin"].value, margin.into());
        assert_eq!(self.scene.cat().operates[0]["op"], 1.into());
    }
}

fn plan_with_margin(margin: f64) -> String {
    cat_project().file(PLAN).unwrap().replace("switch_margin = 0.1", &format!("switch_margin = {margin}"))
}

#[test]
fn saves_in_place_by_renaming_and_by_removing_all_arrive() {
    let mut watched = Watched::new();
    let plan = watched.root.join(PLAN);
    fs::write(&plan, plan_with_margin(0.2)).unwrap();
    watched.expect_margin(0.2);

    fs::write(plan.with_extension("tmp"), plan_with_margin(0.3)).unwrap();
    fs::rename(plan.with_extension("tmp"), &plan).unwrap();
    watched.expect_margin(0.3);

    fs::rename(&plan, plan.with_extension("lua~")).unwrap();
    fs::write(plan.with_file_name(".plan.lua.swp"), [0xff, 0]).unwrap();
    fs::write(&plan, plan_with_margin(0.4)).unwrap();
    watched.expect_margin(0.4);
}

#[test]
fn a_saved_script_takes_effect_and_stays_through_later_saves() {
    let mut watched = Watched::new();
    fs::create_dir(watched.root.join("scripts")).unwrap();
    let hooks = "return { operate = function() return 'purr', {} end }";
    fs::write(watched.root.join("scripts/hooks.lua"), hooks).unwrap();
    watched.expect_margin(0.1);
    fs::write(watched.root.join(PLAN), plan_with_margin(0.2)).unwrap();
    watched.expect_margin(0.2);
    assert_eq!(watched.scene.finish(true).start[0].name, "purr");
}

#[test]
fn an_emptied_file_is_refused_until_its_text_arrives() {
    let mut watched = Watched::new();
    fs::write(watched.root.join(PLAN), "").unwrap();
    let refusal = watched.next_news();
    assert_eq!(refusal.errors[0].file.as_deref(), Some(PLAN));
    assert_eq!(refusal.warnings[0].message, "reload refused; revision 1 is still running");
    fs::write(watched.root.join(PLAN), plan_with_margin(0.2)).unwrap();
    watched.expect_margin(0.2);
}

#[test]
fn a_checkout_of_many_files_applies_whole() {
    let mut watched = Watched::new();
    // Each preset needs the next, so any part of the checkout would be refused.
    fs::create_dir_all(watched.root.join("presets/cat")).unwrap();
    for nth in 0..200 {
        let text = if nth == 199 { "{}".into() } else { r#"{"parent": "p199"}"#.to_owned() };
        fs::write(watched.root.join(format!("presets/cat/p{nth}.json")), text).unwrap();
        if nth == 100 {
            fs::write(watched.root.join(PLAN), plan_with_margin(0.2)).unwrap();
        }
    }
    watched.expect_margin(0.2);
    assert_eq!(watched.scene.host.project().presets("cat").unwrap().count(), 200);
}

#[test]
fn a_root_that_is_deleted_and_made_again_is_still_watched() {
    let mut watched = Watched::new();
    fs::remove_dir_all(&watched.root).unwrap();
    assert_ne!(watched.next_news().errors, []);
    let fresh = cat_folder();
    fs::write(fresh.path().join(PLAN), plan_with_margin(0.2)).unwrap();
    copy_folder(fresh.path(), &watched.root);
    watched.expect_margin(0.2);
    fs::write(watched.root.join(PLAN), plan_with_margin(0.3)).unwrap();
    watched.expect_margin(0.3);
}
