//! Lets a process outlive the command that starts it.

use std::process::Command;

/// So that Ctrl-C in the watched game does not end it.
#[cfg(unix)]
pub fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// The same. It must not inherit this process's pipes either, or whoever reads them would wait for it.
#[cfg(windows)]
pub fn detach(command: &mut Command) {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::os::windows::process::CommandExt;

    const HANDLE_FLAG_INHERIT: u32 = 1;
    const IDLE_PRIORITY_CLASS: u32 = 0x40;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    for handle in [std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()] {
        // SAFETY: it changes one flag of a handle, and refuses one that is not valid. A child that is meant to have the
        // stream is given a copy of the handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(IDLE_PRIORITY_CLASS | CREATE_NO_WINDOW);
}
