//! What an agent keeps besides its cells: lists, data, lessons, its random stream, and when it next thinks.

use mlua::{Lua, Table};
use rand::RngExt;

use super::{add, in_turn, name, plain};
use crate::agent::nanos;
use crate::base::maths::normal;
use crate::sandbox::convert::{Purpose, frozen};
use crate::script::engine::{Context, Quick, with_turn};
use crate::world::{Cell, Symbol};

pub const LISTS: &[(&str, Quick)] = &[
    ("load_list", |Context { turn, .. }, cells, args| Ok(turn.load_list(cells, args[0] as usize) as f64)),
    ("keep_list", |Context { turn, .. }, cells, args| {
        turn.keep_list(cells, args[0] as usize, args[1] as usize);
        Ok(0.0)
    }),
];

pub const NUMBERS: &[(&str, Quick)] = &[
    ("random", |context, _, _| Ok(context.turn.pending.random.random())),
    ("normal", |context, _, _| Ok(normal(&mut context.turn.pending.random))),
    ("adjust", |Context { turn, block }, _, args| {
        turn.adjust(name(args[0])?, args[1], name(args[2]).ok())?;
        turn.check_effects()?;
        // The plan that is chosen later in this same turn must already know the lesson.
        block.hold(turn.resolved, &turn.pending.lessons).map(|()| 0.0).map_err(|error| error.to_string())
    }),
    ("count_expect", |Context { turn, .. }, _, args| {
        turn.pending.expects =
            (turn.pending.expects.0 + u64::from(args[0] > 0.0), turn.pending.expects.1 + 1);
        Ok(0.0)
    }),
    ("scale_lessons", |context, _, args| {
        context.turn.scale_lessons(args[0]);
        Ok(0.0)
    }),
];

pub const PACE: &[(&str, Quick)] = &[
    ("doze", |Context { turn, .. }, _, args| {
        turn.pending.doze.until = nanos(args[0]);
        Ok(0.0)
    }),
    ("wake_if_moved", |Context { turn, .. }, _, _| {
        turn.wake_if_moved();
        Ok(0.0)
    }),
    ("think_by", |Context { turn, .. }, _, args| {
        turn.pending.think_by = turn.pending.think_by.min(nanos(args[0]));
        Ok(0.0)
    }),
    ("sleep", |Context { turn, .. }, _, args| {
        turn.pending.rest.until = nanos(args[0] - 1e-6);
        Ok(0.0)
    }),
    ("slow", |Context { turn, .. }, _, args| {
        turn.pending.rest.every = nanos(args[0]);
        Ok(0.0)
    }),
];

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "code_of", |_, text: String| {
        let name = with_turn(|context, _| context.turn.world.texts.coin(&text))
            .unwrap_or_else(|_| Symbol::new(&text));
        name.map(|name| Cell::symbol(name).code()).map_err(mlua::Error::runtime)
    });
    add!(lua, native, "value_of", |lua, code: u32| frozen(lua, &Cell::coded(code).value()));
    add!(lua, native, "load_data", |lua, ()| in_turn(|context, _| Ok(
        lua.pack(context.turn.agent.data.as_deref())
    ))?);
    add!(lua, native, "keep_data", |_, data: mlua::Value| in_turn(|context, _| {
        plain(&data, "agent.data", Purpose::AgentData).map(|data| context.turn.pending.data = Some(data))
    }));
    Ok(())
}
