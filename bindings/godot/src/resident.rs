//! Keeps the library in memory until the process ends.
//!
//! Godot unloads its extensions as it quits. The host's threads, such as the one that compiles a save, may still be
//! finishing then, and would crash without their code. One more reference to the library prevents that.

use std::ffi::c_void;
use std::ptr::null_mut;

#[cfg(unix)]
pub fn stay_loaded() {
    use std::ffi::c_int;

    const RTLD_LAZY: c_int = 1;
    unsafe extern "C" {
        /// Its `Dl_info` is four pointers, and the first is the library's path.
        fn dladdr(address: *const c_void, info: *mut [*mut c_void; 4]) -> c_int;
        fn dlopen(path: *const c_void, flags: c_int) -> *mut c_void;
    }
    let mut info = [null_mut(); 4];
    // SAFETY: `info` has the layout of a `Dl_info`, and the path in it is valid while the library is loaded.
    unsafe {
        if dladdr(stay_loaded as *const c_void, &raw mut info) != 0 {
            dlopen(info[0], RTLD_LAZY);
        }
    }
}

#[cfg(windows)]
pub fn stay_loaded() {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
    }
    let mut module = null_mut();
    // SAFETY: the address is within this library, and `module` has room for the handle.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const c_void, &raw mut module) };
}
