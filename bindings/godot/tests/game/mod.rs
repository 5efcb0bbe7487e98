//! A copy of the Godot project with the extension installed, and Godot run on it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use tempfile::TempDir;

/// Only a Godot that has hung takes this long.
const PATIENCE: Duration = Duration::from_secs(300);
/// Godot prints these and carries on.
const SIGNS_OF_FAILURE: [&str; 3] = ["FAILED", "SCRIPT ERROR", "[panic"];

pub struct Game {
    folder: TempDir,
}

impl Game {
    pub fn new() -> Self {
        let game = Self::bare();
        let source = Path::new(env!("CARGO_MANIFEST_DIR"));
        for part in [
            "project.godot",
            "addons/hotwit/hotwit.gdextension",
            "addons/hotwit/nodes",
            "demo",
            "manor",
            "tests",
        ] {
            copy(&source.join(part), &game.folder.path().join(part));
        }
        copy(&source.join("../../examples/village"), &game.folder.path().join("village"));
        // Godot's editor writes this when it first opens a project.
        game.write(".godot/extension_list.cfg", "res://addons/hotwit/hotwit.gdextension\n");
        game
    }

    /// Only the shared library, which cargo has put beside this test.
    fn bare() -> Self {
        let folder = TempDir::with_prefix_in("godot é ", env!("CARGO_TARGET_TMPDIR")).unwrap();
        let name = format!("{DLL_PREFIX}hotwit_godot{DLL_SUFFIX}");
        let (built, bin) = (std::env::current_exe().unwrap(), folder.path().join("addons/hotwit/bin"));
        let (built, installed) = (built.with_file_name(&name), bin.join(&name));
        fs::create_dir_all(bin).unwrap();
        fs::hard_link(&built, &installed).unwrap_or_else(|_| copy(&built, &installed));
        Self { folder }
    }

    pub fn create_minds(&self) {
        hotwit::Project::create(self.folder.path().join("minds")).unwrap();
        self.write("minds/.gdignore", "");
        self.write("minds/presets/dungeon/ours.json", r#"{"version": 1, "values": {"plan.consider_m": 7}}"#);
    }

    /// Has Godot's editor export the game, as `game.pck`, into a folder that has none of its files.
    pub fn export(&self) -> Self {
        let exported = Self::bare();
        self.write("export_presets.cfg", include_str!("export_presets.cfg"));
        self.run(&["--export-pack", "game", exported.folder.path().join("game.pck").to_str().unwrap()]);
        exported
    }

    pub fn play(&self, story: &str, flags: &[&str]) {
        let rest = ["--fixed-fps", "60", "--script", "res://tests/play.gd", "--", story];
        let output = self.run(&[flags, &rest].concat());
        assert!(output.contains("played to the end"), "Godot stopped early:\n{output}");
        // Godot's editor leaks its own windows when a script quits it.
        assert!(
            flags.contains(&"--editor") || !output.contains("leaked at exit"),
            "Objects leaked:\n{output}"
        );
    }

    fn run(&self, args: &[&str]) -> String {
        let cure = "set GODOT to the full path of Godot 4's program; see docs/godot.md";
        let program = std::env::var_os("GODOT").unwrap_or_else(|| panic!("these tests need Godot: {cure}"));
        let (mut reader, writer) = std::io::pipe().unwrap();
        let home = self.folder.path().join(".home");
        let mut godot = Command::new(&program)
            .arg("--headless")
            .args(args)
            .current_dir(self.folder.path())
            // So that Godot keeps its settings, logs and `user://` apart from the developer's own.
            .envs(
                ["HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]
                    .map(|it| (it, &home)),
            )
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap_or_else(|cause| panic!("cannot start {}: {cause}; {cure}", program.display()));

        let (ended, end) = channel();
        let listener = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).unwrap();
            ended.send(()).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        if end.recv_timeout(PATIENCE).is_err() {
            godot.kill().unwrap();
        }
        let (status, output) = (godot.wait().unwrap(), listener.join().unwrap());
        let is_clean = !SIGNS_OF_FAILURE.iter().any(|sign| output.contains(sign));
        assert!(status.success() && is_clean, "Godot ended with {status}, having printed:\n{output}");
        output
    }

    fn write(&self, file: &str, text: &str) {
        let file = self.folder.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap_or_else(|cause| panic!("{}: {cause}", from.display()));
    }
}
