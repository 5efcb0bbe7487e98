//! Builds and runs the programs that use the library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// With `HOTWIT_WINDOWS`, the folder of a `hotwit.exe` and a `hotwit_c.dll`, the programs are built with MinGW and run in Wine.
pub fn windows_build() -> Option<PathBuf> {
    std::env::var_os("HOTWIT_WINDOWS").map(PathBuf::from)
}

/// The shared library, which cargo has put beside this test.
pub fn library() -> PathBuf {
    let own = || std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}hotwit_c{DLL_SUFFIX}"));
    windows_build().map_or_else(own, |folder| folder.join("hotwit_c.dll"))
}

fn launcher(program: &Path) -> Command {
    let Some(folder) = windows_build() else { return Command::new(program) };
    let mut wine = Command::new("wine");
    let search = format!("{};{}", folder.display(), std::env::var("WINEPATH").unwrap_or_default());
    wine.arg(program.with_extension("exe")).env("WINEPATH", search);
    wine
}

pub fn hotwit() -> Command {
    if let Some(folder) = windows_build() {
        return launcher(&folder.join("hotwit"));
    }
    let command = library().parent().unwrap().with_file_name(format!("hotwit{EXE_SUFFIX}"));
    assert!(command.is_file(), "{} is missing; `cargo test --workspace` builds it", command.display());
    Command::new(command)
}

/// Compiles one of this package's C or C++ files against the header, with every warning an error.
pub fn compile(source: &str, flags: &[&str]) -> Command {
    let (here, source) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(source));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.file_stem().unwrap());
    let (own, mingw, standard) = if source.extension().unwrap() == "c" {
        ("cc", "gcc", "-std=c99")
    } else {
        ("c++", "g++", "-std=c++20")
    };
    let mut compiler = Command::new(own);
    if windows_build().is_some() {
        compiler = Command::new(format!("x86_64-w64-mingw32-{mingw}-posix"));
        // The last is for nlohmann-json.
        compiler.args(["-static", "-idirafter", "/usr/include"]);
    }
    compiler.args([standard, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-missing-field-initializers"]);
    compiler.arg("-I").arg(here.join("include")).arg(here.join(source)).args(flags).arg(library());
    run(compiler.arg("-o").arg(&program), "");
    launcher(&program)
}

/// What a program prints, given this input. It must succeed.
pub fn run(command: &mut Command, input: &str) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let output =
        command.stdin(file).output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [said, complained] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{complained}\n{said:.4000}", output.status);
    said
}
