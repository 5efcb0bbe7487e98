//! Calls between Rust and a turn's scripts, through Luau's C API. mlua's own cost about as much as a whole think may.

use std::cell::Cell as Slot;
use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::time::Duration;

use mlua::{Function, Lua, ffi};

use super::codegen::Block;
use crate::agent::{Turn, exchange};
use crate::sandbox::{locating_handler, watchdog};
use crate::world::Cell;

/// What a host function can reach while a script runs.
pub struct Context<'a, 't> {
    pub turn: &'a mut Turn<'t>,
    pub block: &'a mut Block,
}

thread_local! {
    /// The context of the turn that this thread is running, and its VM's exchange.
    static CURRENT: Slot<Option<(NonNull<c_void>, NonNull<Cell>)>> = const { Slot::new(None) };
}

/// Puts a value into `CURRENT` until it is dropped, however that comes about.
struct Restore(Option<(NonNull<c_void>, NonNull<Cell>)>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// Lends the running turn to a host function. `work` must not run any script.
pub fn with_turn<R>(work: impl FnOnce(&mut Context<'_, '_>, &mut [Cell]) -> R) -> Result<R, String> {
    // Taking it means that a nested call finds nothing, and so cannot make a second `&mut`.
    let lent = Restore(CURRENT.take());
    let (context, cells) =
        lent.0.ok_or("this works only during an agent's turn, not while a script loads")?;
    // SAFETY: `Engine::run` set both from borrows that outlive the script, and does not use them meanwhile.
    // The script that can also write the cells is suspended until we return.
    let (context, cells) = unsafe {
        (
            context.cast::<Context<'_, '_>>().as_mut(),
            std::slice::from_raw_parts_mut(cells.as_ptr(), exchange::SIZE),
        )
    };
    Ok(work(context, cells))
}

/// A host function of numbers only, which a script can call for a few nanoseconds.
pub type Quick = fn(&mut Context<'_, '_>, &mut [Cell], &[f64; 9]) -> Result<f64, String>;

pub fn quick_function(lua: &Lua, function: Quick) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau calls this with a valid state and room to push. The upvalue is the `Quick` stored below.
        unsafe {
            let function = std::mem::transmute::<*mut c_void, Quick>(ffi::lua_tolightuserdata(
                state,
                ffi::lua_upvalueindex(1),
            ));
            let mut args = [f64::NAN; 9];
            for (index, arg) in (1..=ffi::lua_gettop(state)).zip(&mut args) {
                *arg = ffi::lua_tonumberx(state, index, std::ptr::null_mut());
            }
            let call = |context: &mut Context<'_, '_>, cells: &mut [Cell]| {
                let result = function(context, cells, &args);
                context.turn.show_if_awake(cells);
                result
            };
            match with_turn(call).flatten() {
                Ok(result) => ffi::lua_pushnumber(state, result),
                Err(message) => {
                    ffi::lua_pushlstring_(state, message.as_ptr().cast(), message.len());
                    drop(message);
                    ffi::lua_error(state)
                }
            }
            1
        }
    }
    // SAFETY: this leaves exactly the new closure on the stack.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, function as *mut c_void);
            ffi::lua_pushcclosure(state, call, 1);
        })
    }
}

/// A function that an [`Engine`] keeps for as long as it lives.
#[derive(Clone, Copy)]
pub struct Pinned(c_int);

/// Runs turns: it owns the exchange, and calls into the VM directly.
pub struct Engine {
    lua: Lua,
    state: NonNull<ffi::lua_State>,
    handler: Pinned,
    pub exchange: mlua::Buffer,
    cells: NonNull<Cell>,
}

// SAFETY: the pointers are into a VM that is `Send`, and are used only through `&mut self`.
unsafe impl Send for Engine {}

impl Engine {
    /// The registry key under which a failed turn leaves its error.
    pub const ERROR: &'static str = "hotwit_error";

    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let exchange = lua.create_buffer_with_capacity(exchange::SIZE * size_of::<Cell>())?;
        let mut cells = std::ptr::null_mut();
        let mut handler = 0;
        // Made now, so that storing an error later allocates nothing.
        lua.set_named_registry_value(Self::ERROR, false)?;
        // SAFETY: both values are on the stack. Luau never moves a buffer, and aligns its bytes to eight.
        unsafe {
            lua.exec_raw::<()>((&exchange, locating_handler(lua)?), |state| {
                cells = ffi::lua_tobuffer(state, -2, std::ptr::null_mut()).cast::<Cell>();
                handler = ffi::lua_ref(state, -1);
            })?;
        }
        let pointers = NonNull::new(lua.state()).zip(NonNull::new(cells).filter(|cells| cells.is_aligned()));
        let (state, cells) = pointers.ok_or_else(|| mlua::Error::runtime("the exchange is not aligned"))?;
        Ok(Self { lua: lua.clone(), state, handler: Pinned(handler), exchange, cells })
    }

    pub fn pin(&self, function: &Function) -> mlua::Result<Pinned> {
        let mut reference = 0;
        // SAFETY: the function is on top of the stack.
        unsafe { self.lua.exec_raw::<()>(function, |state| reference = ffi::lua_ref(state, -1))? };
        Ok(Pinned(reference))
    }

    pub fn cells(&mut self) -> &mut [Cell] {
        // SAFETY: `exchange` keeps them alive, any bits are a `Cell`, and a script that could write them runs
        // only under another borrow of the `Vm` that owns us.
        unsafe { std::slice::from_raw_parts_mut(self.cells.as_ptr(), exchange::SIZE) }
    }

    /// Calls a function with the turn in reach of the host functions. Gives its result as a boolean, or nothing
    /// if it failed.
    pub fn run(&mut self, function: Pinned, mut context: Context<'_, '_>, budget: Duration) -> Option<bool> {
        let _outer = Restore(CURRENT.replace(Some((NonNull::from(&mut context).cast(), self.cells))));
        watchdog::start_budget(budget);
        let state = self.state.as_ptr();
        // SAFETY: no other call is using this VM, its stack has room for two values, only the protected call can
        // raise an error, and the stack is left as it was found.
        unsafe {
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.handler.0);
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, function.0);
            if ffi::lua_pcall(state, 0, 1, -2) == ffi::LUA_OK {
                let result = ffi::lua_toboolean(state, -1) != 0;
                ffi::lua_pop(state, 2);
                return Some(result);
            }
            ffi::lua_rawsetfield(state, ffi::LUA_REGISTRYINDEX, c"hotwit_error".as_ptr());
            ffi::lua_pop(state, 1);
        }
        None
    }
}
