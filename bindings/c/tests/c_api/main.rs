//! The shared library, used from real C and C++ programs. They need a C++ compiler, nlohmann-json, LuaJIT's headers,
//! the .NET SDK and Mono; `cargo test --workspace` builds the `hotwit` command that some of them compare with.

mod parity;
mod programs;

use std::path::Path;

use programs::{compile, library, run};

#[test]
fn the_header_is_what_cbindgen_writes() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(here.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(here.join("src/lib.rs")).generate().unwrap();
    let was_stale = bindings.write_to_file(here.join("include/hotwit.h"));
    assert!(!was_stale, "include/hotwit.h was out of date, and has been written again");
}

#[test]
fn the_guard_server_goes_through_the_guards_three_phases() {
    let story = run(compile("examples/guard_server.cpp", &[]).arg("--fast"), "");
    let mut skills: Vec<_> =
        story.lines().filter_map(|line| line.split_once("skill ")).map(|it| &it.1[..4]).collect();
    skills.dedup();
    assert_eq!(skills, ["8120", "8121", "8122"], "{story}");
}

#[test]
fn every_misuse_gives_a_status_and_a_message() {
    run(&mut compile("tests/c_api/misuse.c", &[]), "");
}

#[test]
fn a_game_can_do_the_whole_job() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("jeu é");
    run(programs::hotwit().arg("new").arg(&project), "");
    run(programs::hotwit().arg("pack").current_dir(&project), "");
    // On Windows, `main` gets its arguments in the system's code page.
    let root = if programs::windows_build().is_some() { Path::new(".") } else { &project };
    run(compile("tests/c_api/whole_job.cpp", &[]).arg(root).current_dir(&project), "");
    assert!(project.join("presets/dungeon/from_c.json").is_file());
}

#[cfg(target_os = "linux")]
#[test]
fn it_exports_the_headers_functions_and_nothing_else() {
    let listed =
        run(std::process::Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library()), "");
    let header = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/include/hotwit.h")).unwrap();
    let header = header.lines().filter(|line| !line.starts_with("//"));
    let mut declared: Vec<_> =
        header.filter_map(|line| line.get(line.find("hotwit_")?..line.find('(')?)).collect();
    let mut exported: Vec<_> = listed.lines().collect();
    declared.sort_unstable();
    exported.sort_unstable();
    assert!(declared.contains(&"hotwit_host_tick"));
    assert_eq!(exported, declared);
}

/// LuaJIT's `lua*` functions are in the program's global scope both ways: from a shared library, and exported by
/// the program itself, which is how a game that loads C modules is linked.
#[cfg(target_os = "linux")]
#[test]
fn it_runs_inside_a_program_that_has_its_own_luajit() {
    let statically =
        ["-rdynamic", "-Wl,--whole-archive", "-l:libluajit-5.1.a", "-Wl,--no-whole-archive", "-lm"];
    for linked in [&["-lluajit-5.1"][..], &statically] {
        let flags = [&["-I/usr/include/luajit-2.1"], linked].concat();
        let said = run(&mut compile("tests/c_api/beside_luajit.c", &flags), "");
        assert!(said.starts_with("LuaJIT 2.1") && said.contains("move_to"), "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn where_native_code_is_forbidden_the_scripts_are_interpreted_and_decide_the_same() {
    let (folder, mut forbidding) =
        (tempfile::tempdir().unwrap(), compile("tests/c_api/no_native_code.c", &[]));
    forbidding.arg(programs::hotwit().get_program());
    let [interpreted, native] = [forbidding, programs::hotwit()].map(|mut command| {
        command.args(["run", "firefight", "--seconds", "10", "--trace", "trace.jsonl"]);
        run(command.current_dir(&folder), "");
        std::fs::read_to_string(folder.path().join("trace.jsonl")).unwrap()
    });
    assert!(interpreted == native && native.contains("\"operate\""));
}
