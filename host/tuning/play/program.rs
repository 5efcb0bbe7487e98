//! Makes a process of the words in a game's file, which is shared between systems.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// Few systems have more than one of these. On Windows, any but `py` may be a stub for the Store, which fails.
const PYTHONS: [&str; 3] =
    if cfg!(windows) { ["python", "py", "python3"] } else { ["python3", "python", "py"] };

static PYTHON: LazyLock<Option<&str>> = LazyLock::new(|| {
    PYTHONS.into_iter().find(|name| {
        let mut trial = Command::new(name);
        trial.args(["-I", "-S", "-c", ""]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        trial.status().is_ok_and(|status| status.success())
    })
});

pub fn program(root: &Path, words: &[String], is_watched: bool) -> Command {
    let name = words[0].as_str();
    let mut command = match name {
        "python3" => Command::new(PYTHON.unwrap_or(name)),
        // Systems differ in which folder a relative path to the program starts from.
        _ if name.contains(['/', '\\']) => Command::new(root.join(name)),
        _ => Command::new(name),
    };
    // So that a traceback can be quoted, whatever the system's code page.
    command.args(&words[1..]).current_dir(root).env("PYTHONIOENCODING", "utf-8:backslashreplace");
    command.envs(path_with_this_command().map(|path| ("PATH", path)));
    if !is_watched {
        lower_priority(&mut command);
    }
    command
}

/// A game that starts `hotwit pipe` finds it, even if it has only been unpacked somewhere.
fn path_with_this_command() -> Option<std::ffi::OsString> {
    let this = env::current_exe().ok().filter(|it| it.file_stem().is_some_and(|name| name == "hotwit"))?;
    env::join_paths(env::split_paths(&env::var_os("PATH")?).chain([this.parent()?.into()])).ok()
}

#[cfg(windows)]
fn lower_priority(command: &mut Command) {
    const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
    std::os::windows::process::CommandExt::creation_flags(command, BELOW_NORMAL_PRIORITY_CLASS);
}

/// It has the priority of the thread that starts it.
#[cfg(not(windows))]
fn lower_priority(_: &mut Command) {}
