//! The C locale that a game has set changes nothing, and stays the game's.

use std::process::Command;

use hotwit::{Act, Hook, Verdict};

use crate::fixture::*;
use crate::sandbox::{said, with_code};

/// A locale that has only a decimal comma, so that no system's own need be installed.
const COMMA: &str =
    "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n";

fn decimal_point() -> u8 {
    // SAFETY: `localeconv` gives a struct whose strings are never empty here.
    unsafe { *(*libc::localeconv()).decimal_point as u8 }
}

/// The locale is the whole process's, so the test runs itself again in one of its own.
#[test]
fn a_decimal_comma_changes_nothing_and_the_games_hooks_still_have_it() {
    struct InTheGame;
    impl Hook for InTheGame {
        fn act_start(&mut self, _: &Act) -> Verdict<Act> {
            assert_eq!(decimal_point(), b',');
            Verdict::Allow
        }
    }
    if std::env::var_os("HOTWIT_TEST_LOCALE").is_none() {
        let folder = tempfile::tempdir().unwrap();
        let codes: String = (0..128).map(|code| format!("<U{code:04X}> \\x{code:02x}\n")).collect();
        std::fs::write(
            folder.path().join("charmap"),
            format!("<code_set_name> ASCII\nCHARMAP\n{codes}END CHARMAP\n"),
        )
        .unwrap();
        std::fs::write(folder.path().join("source"), COMMA).unwrap();
        // It complains of the categories that are left out, and writes the rest.
        Command::new("localedef")
            .args(["-c", "-f", "./charmap", "-i", "./source", "./comma"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again
            .arg("a_decimal_comma_changes_nothing")
            .env("HOTWIT_TEST_LOCALE", "1")
            .env("LOCPATH", folder.path())
            .output()
            .unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
    // SAFETY: no other test is running in this process.
    unsafe { libc::setlocale(libc::LC_NUMERIC, c"comma".as_ptr()) };
    assert_eq!(decimal_point(), b',');

    let project =
        with_code(&cat_project(), "host.warn(('%.2f %s'):format(0.25 + tonumber(agent.id .. '.5'), 0.5))");
    for threads in [1, 2] {
        let mut scene = Scene::new(&project);
        scene.host.set_threads(threads).unwrap();
        if threads == 1 {
            scene.host.add_hook(InTheGame);
        }
        scene.set((1..=100).map(|id| hotwit::Entity::new(id).kind("cat").mind("cat")));
        assert_eq!((said(&scene)[99], scene.started.len(), decimal_point()), ("100.75 0.5", 100, b','));
    }
}
