//! An agent's inbox. `bridge.lua` makes each message's table from cells, which costs far less than making it here.

use mlua::{IntoLua, Lua, Table};

use super::{add, in_turn};
use crate::agent::{Message, Turn, exchange, seconds};
use crate::script::engine::{Context, Quick};
use crate::world::Cell;

// In the order in which `bridge.lua` reads them.
const NAME: usize = 0;
const TICKET: usize = 1;
const OUTCOME: usize = 2;
const AT: usize = 3;
const SOURCE_ID: usize = 4;
const TARGET_ID: usize = 5;
const IS_SOURCE: usize = 6;
const IS_TARGET: usize = 7;
const TARGET: usize = 8;
const SCORE: usize = 9;
const HAS_MORE: usize = 10;
const POS: usize = 11;

/// Gives the message's type, as its place in `bridge.lua`'s list, or 0 past the last message.
fn show(turn: &Turn<'_>, cells: &mut [Cell], index: usize) -> Result<f64, String> {
    let mut shown = [Cell::NIL; exchange::MESSAGE_CELLS];
    let mut fill = |fields: &[(usize, Cell)]| fields.iter().for_each(|&(place, cell)| shown[place] = cell);
    let id = |id: Option<u64>| id.map_or(Cell::NIL, |id| Cell::of_id(id, &turn.world.texts));
    let message = turn.agent.inbox.get(index);
    match message {
        Some(Message::OperateEnded { ticket, name, outcome, result }) => fill(&[
            (NAME, Cell::symbol(*name)),
            (TICKET, Cell::number(*ticket as f64)),
            (OUTCOME, Cell::symbol(*outcome)),
            (HAS_MORE, Cell::boolean(!result.is_nil())),
        ]),
        Some(Message::Event { event, at }) => fill(&[
            (NAME, Cell::symbol(turn.world.texts.coin(&event.name)?)),
            (AT, Cell::number(seconds(*at))),
            (SOURCE_ID, id(event.source)),
            (TARGET_ID, id(event.target)),
            (IS_SOURCE, Cell::boolean(event.source == Some(turn.body.id))),
            (IS_TARGET, Cell::boolean(event.target == Some(turn.body.id))),
            (HAS_MORE, Cell::boolean(!event.data.is_empty())),
        ]),
        Some(Message::ForcePlan { name, target } | Message::ForceAct { name, target }) => {
            let memory = target.and_then(|id| turn.exchange(cells).find(id));
            fill(&[(NAME, Cell::symbol(*name)), (TARGET, memory.map_or(Cell::NIL, Cell::memory))]);
        }
        Some(Message::Review { name, score }) => {
            fill(&[(NAME, Cell::symbol(*name)), (SCORE, Cell::number(*score))])
        }
        Some(Message::Died) | None => {}
    }
    if let Some(Message::Event { event, .. }) = message {
        let of_body =
            || [event.target, event.source].into_iter().find_map(|id| Some(turn.world.body(id?)?.pos));
        if let Some(pos) = event.pos.or_else(of_body) {
            exchange::write_pos(&mut shown, POS, pos);
        }
    }
    cells[exchange::MESSAGE..][..shown.len()].copy_from_slice(&shown);
    Ok(match message {
        None => 0.0,
        Some(Message::Event { .. }) => 1.0,
        Some(Message::OperateEnded { .. }) => 2.0,
        Some(Message::Died) => 3.0,
        Some(Message::ForcePlan { .. }) => 4.0,
        Some(Message::ForceAct { .. }) => 5.0,
        Some(Message::Review { .. }) => 6.0,
    })
}

pub const MESSAGES: &[(&str, Quick)] =
    &[("message", |Context { turn, .. }, cells, args| show(turn, cells, args[0] as usize))];

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    // An Operate's result, or an event's data.
    add!(lua, native, "more_of_message", |lua, index: usize| in_turn(|Context { turn, .. }, _| {
        Ok(match turn.agent.inbox.get(index) {
            Some(Message::OperateEnded { result, .. }) => result.into_lua(lua),
            Some(Message::Event { event, .. }) => {
                lua.create_table_from(event.data.iter()).map(mlua::Value::Table)
            }
            _ => Ok(mlua::Value::Nil),
        })
    })?);
    Ok(())
}
