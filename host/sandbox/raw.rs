//! What the guards need of Luau's C API. mlua cannot arm an interrupt from another thread, and it loses the line at
//! which memory ran out.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::NonNull;

use mlua::{Function, Lua, ffi};

use super::{sampler, watchdog};

thread_local! {
    /// The innermost line of a user's file when the last error was raised.
    static FAILED_AT: RefCell<Option<(String, u32)>> = const { RefCell::new(None) };
}

/// The chunk and the line of each call under way, innermost first.
///
/// # Safety
///
/// The state must be valid, and must not run while the iterator is in use.
unsafe fn calls(state: *mut ffi::lua_State) -> impl Iterator<Item = (String, u32)> {
    // SAFETY: all zeros is a valid `lua_Debug`, and after "s" its `source` is a C string.
    (0..).map_while(move |level| unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        let exists = ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut frame) != 0;
        exists
            .then(|| (CStr::from_ptr(frame.source).to_string_lossy().into(), frame.currentline.max(1) as u32))
    })
}

/// An error handler that notes the place without allocating in Lua, whose memory may have run out.
pub fn locating_handler(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn locate(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau calls this with a valid state.
        let mut calls = unsafe { calls(state) };
        // The host names its own chunks "=...", and users' files "@...".
        FAILED_AT.set(calls.find_map(|(chunk, line)| Some((chunk.strip_prefix('@')?.to_owned(), line))));
        1
    }
    // SAFETY: `locate` keeps to the C function protocol: it returns its one argument.
    unsafe { lua.create_c_function(locate) }
}

/// Where the last error on this thread was raised.
pub fn take_failure_place() -> Option<(String, u32)> {
    FAILED_AT.take()
}

/// Switches a VM's interrupt on and off, from any thread. While off it costs scripts nothing.
pub struct Interrupt {
    callbacks: NonNull<ffi::lua_Callbacks>,
    /// Keeps `callbacks` alive.
    _lua: Lua,
}

// SAFETY: only `interrupt` is touched, which lua.h says is safe to set from any thread.
unsafe impl Send for Interrupt {}
// SAFETY: as above.
unsafe impl Sync for Interrupt {}

impl Interrupt {
    pub fn new(lua: &Lua) -> Self {
        // SAFETY: the state is valid, and its callbacks are part of it.
        let callbacks = unsafe { NonNull::new_unchecked(ffi::lua_callbacks(lua.state())) };
        Self { callbacks, _lua: lua.clone() }
    }

    pub fn arm(&self, armed: bool) {
        // SAFETY: `_lua` keeps the callbacks alive.
        unsafe { arm(self.callbacks.as_ptr(), armed) }
    }
}

/// # Safety
///
/// The callbacks must be those of a living VM.
unsafe fn arm(callbacks: *mut ffi::lua_Callbacks, armed: bool) {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collecting: c_int) {
        // The collector calls too, and cannot survive an error.
        if collecting >= 0 {
            return;
        }
        // SAFETY: the state is valid, and Luau allows an interrupt to raise an error once there is room for it.
        unsafe {
            if watchdog::is_over_budget() {
                ffi::lua_rawcheckstack(state, 1);
                ffi::lua_pushstring(state, c"out of time".as_ptr());
                ffi::lua_error(state)
            }
            sampler::note(|| calls(state).take(64).collect());
            arm(ffi::lua_callbacks(state), false);
        }
    }
    let callback = if armed { interrupt as *mut c_void } else { std::ptr::null_mut() };
    // SAFETY: the field is an aligned, nullable function pointer, and we write it only atomically.
    unsafe {
        let field = (&raw mut (*callbacks).interrupt).cast::<*mut c_void>();
        std::sync::atomic::AtomicPtr::from_ptr(field).store(callback, std::sync::atomic::Ordering::Relaxed);
    }
}

/// Compiles a chunk that has been loaded already to native code, with every function that it has made or will make.
pub fn compile_natively(lua: &Lua, chunk: &Function) -> mlua::Result<()> {
    // SAFETY: the chunk is a Lua function on top of the stack, and mlua has set the code generator up if it is supported.
    unsafe {
        lua.exec_raw(chunk, |_state| {
            #[cfg(jit)]
            if ffi::luau_codegen_supported() != 0 && *super::WANTS_NATIVE_CODE != Some(false) {
                ffi::luau_codegen_compile(_state, -1);
            }
        })
    }
}
