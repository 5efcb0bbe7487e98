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

#[test]
fn a_save_that_a_living_agent_keeps_out_takes_effect_once_it_does_not() {
    let mut watched = Watched::new();
    let preset = watched.root.join("presets/cat/keen.json");
    fs::create_dir_all(preset.parent().unwrap()).unwrap();
    fs::write(&preset, "{}").unwrap();
    while watched.next_news().reloaded.is_empty() {}
    watched.scene.set([hotwit::Entity::new(3).kind("cat").mind("cat").presets(["keen"])]);

    fs::rename(&preset, preset.with_file_name("eager.json")).unwrap();
    assert!(watched.next_news().errors[0].message.contains("a living agent needs this"));
    watched.scene.wait(3);
    let mut frame = Frame::new(DT);
    frame.remove.push(3);
    watched.scene.tick(&frame);
    let reply = watched.scene.set([hotwit::Entity::new(4).kind("cat").mind("cat").presets(["eager"])]);
    assert_eq!(reply.reloaded, ["presets/cat/eager.json", "presets/cat/keen.json"]);
    assert_eq!(watched.scene.errors, []);
}

/// Linux has no such locks, so a library that is loaded first fails the file's first few openings as one would.
#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_locked_for_a_moment_is_read_shortly_after() {
    const LOCK: &str = r#"
        #define _GNU_SOURCE
        #include <errno.h>
        #include <fcntl.h>
        #include <string.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int open64(const char* path, int flags, ...) {
          static int refusals = 3;
          if (strstr(path, "cat/plan.lua") && refusals-- > 0) return write(2, "locked\n", 7), errno = EBUSY, -1;
          return syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
        }"#;
    let folder = cat_folder();
    fs::write(folder.path().join("lock.c"), LOCK).unwrap();
    let mut compiler = std::process::Command::new("cc");
    assert!(
        compiler
            .args(["-shared", "-fPIC", "-o", "lock.so", "lock.c"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let output =
        command(folder.path(), &["check"]).env("LD_PRELOAD", folder.path().join("lock.so")).output().unwrap();
    assert!(output.status.success() && output.stderr == "locked\n".repeat(3).as_bytes(), "{output:?}");
}
