//! The host's functions, in the raw form that `bridge.lua` wraps for scripts.
//!
//! Names come as cell codes, and memories as their indices, with a negative number for none.

mod aggro;
mod board;
mod gate;
mod messages;
mod points;
mod senses;
mod state;
mod trace;

use mlua::{Lua, Table};

use super::engine::{Context, quick_function, with_turn};
use crate::agent::exchange::{self as at, Exchange};
use crate::sandbox::convert::{Purpose, from_lua};
use crate::world::{Cell, Symbol};
use crate::{Value, limits};

/// The index that stands for the agent itself, where a memory's is expected.
pub const SELF: usize = limits::MEMORIES;

fn name(code: f64) -> Result<Symbol, String> {
    Cell::coded(code as u32).as_symbol().ok_or_else(|| "expected a name".into())
}

fn entity(exchange: &Exchange<'_>, index: f64) -> Option<u64> {
    (index >= 0.0).then(|| exchange.entity(index as usize)).flatten()
}

fn index_or_none(index: Option<usize>) -> f64 {
    index.map_or(-1.0, |index| index as f64)
}

fn answer(cells: &mut [Cell], cell: Cell) -> Result<f64, String> {
    cells[at::RESULT] = cell;
    Ok(0.0)
}

/// Runs `work` on the turn, for a function that mlua calls.
fn in_turn<R>(work: impl FnOnce(&mut Context<'_, '_>, Exchange<'_>) -> Result<R, String>) -> mlua::Result<R> {
    let done = with_turn(|context, cells| {
        let exchange = context.turn.exchange(cells);
        work(context, exchange)
    });
    done.flatten().map_err(mlua::Error::runtime)
}

fn plain(value: &mlua::Value, what: &str, purpose: Purpose<'_>) -> Result<Value, String> {
    let (value, flaws) = from_lua(value, purpose);
    flaws.first().map_or(Ok(value), |flaw| Err(format!("in {what}, {flaw}")))
}

/// Adds a function that takes or gives more than numbers, and so goes through mlua.
macro_rules! add {
    ($lua:ident, $native:ident, $name:literal, $function:expr) => {
        $native.set($name, $lua.create_function($function)?)?
    };
}
use add;

pub fn functions(lua: &Lua) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    let quick = [
        senses::SENSES,
        gate::GATE,
        state::LISTS,
        state::NUMBERS,
        state::PACE,
        messages::MESSAGES,
        aggro::AGGRO,
        board::BOARD,
        points::POINTS,
        senses::VEILS,
    ];
    for &(name, function) in quick.into_iter().flatten() {
        native.set(name, quick_function(lua, function)?)?;
    }
    let others = [
        gate::add_functions,
        state::add_functions,
        messages::add_functions,
        trace::add_functions,
        board::add_functions,
        points::add_functions,
    ];
    others.into_iter().try_for_each(|add_functions| add_functions(lua, &native))?;
    Ok(native)
}
