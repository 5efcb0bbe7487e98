//! What makes a team's own Lua mean the same on every machine. `sameness.lua` has the functions.

use std::ops::Range;

use full_moon::ast::{Expression, GenericFor, Prefix};
use mlua::{Function, Lua};

use super::span;

/// The functions that take whole numbers, each with the first argument that is one. Luau would compile some of them in, and
/// so go round their replacements. That is left to the stock scripts, whose numbers are small.
pub const WHOLE_FROM: [(&str, u8); 35] = [
    ("bit32.arshift", 1),
    ("bit32.band", 1),
    ("bit32.bnot", 1),
    ("bit32.bor", 1),
    ("bit32.btest", 1),
    ("bit32.bxor", 1),
    ("bit32.byteswap", 1),
    ("bit32.countlz", 1),
    ("bit32.countrz", 1),
    ("bit32.extract", 1),
    ("bit32.lrotate", 1),
    ("bit32.lshift", 1),
    ("bit32.replace", 1),
    ("bit32.rrotate", 1),
    ("bit32.rshift", 1),
    ("buffer.fill", 3),
    ("buffer.writebits", 4),
    ("buffer.writei16", 3),
    ("buffer.writei32", 3),
    ("buffer.writei8", 3),
    ("buffer.writeu16", 3),
    ("buffer.writeu32", 3),
    ("buffer.writeu8", 3),
    ("math.ldexp", 2),
    ("math.noise", 1),
    ("string.byte", 2),
    ("string.char", 1),
    ("string.find", 3),
    ("string.gsub", 4),
    ("string.match", 3),
    ("string.sub", 2),
    ("table.concat", 3),
    ("table.unpack", 2),
    ("unpack", 2),
    ("utf8.char", 1),
];

/// `sort` is Luau's own.
pub fn install(lua: &Lua, sort: Function) -> mlua::Result<()> {
    let chunk = lua.load(include_str!("sameness.lua")).set_name("=sameness");
    chunk.call((lua.globals(), lua.create_table_from(WHOLE_FROM)?, sort))
}

/// For the start of a chunk. It gives `next` the order of `pairs`, and declares `each` under this name.
pub fn prologue(each: &str) -> String {
    format!("local next, {each} = _ordered.next, _ordered.each; ")
}

/// What a loop goes through, if that has to be handed to `each`.
pub fn unordered(each: &GenericFor) -> Option<Range<usize>> {
    let is_ordered = |expression: &Expression| {
        let Expression::FunctionCall(call) = expression else { return false };
        let Prefix::Name(name) = call.prefix() else { return false };
        ["ipairs", "pairs"].contains(&&*name.token().to_string()) && call.suffixes().count() == 1
    };
    (!each.expressions().iter().all(is_ordered)).then(|| span(each.expressions()))
}
