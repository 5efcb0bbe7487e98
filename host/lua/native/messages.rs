//! An agent's inbox, as tables.

use mlua::{Lua, Table};

use super::{add, in_turn};
use crate::agent::Message;
use crate::agent::exchange::Exchange;
use crate::lua::raw::Context;

fn message(
    lua: &Lua,
    own: u64,
    index: usize,
    message: &Message,
    exchange: &Exchange<'_>,
) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(0, 9)?;
    let head = |kind: &str, name: Option<&str>| {
        table.raw_set("type", kind).and_then(|()| table.raw_set("name", name))
    };
    let aim = |target: &Option<u64>| table.raw_set("target", target.and_then(|id| exchange.find(id)));
    match message {
        Message::OperateEnded { ticket, name, outcome, result } => {
            head("operate_ended", Some(name.as_str()))?;
            table.raw_set("ticket", *ticket as f64)?;
            table.raw_set("outcome", outcome.as_str())?;
            table.raw_set("result", result)?;
        }
        Message::Event { event, at } => {
            table.raw_set("at_s", crate::agent::seconds(*at))?;
            head("event", Some(&event.name))?;
            table.raw_set("index", index)?;
            table.raw_set("source_id", event.source.map(|id| id as f64))?;
            table.raw_set("target_id", event.target.map(|id| id as f64))?;
            table.raw_set("is_source", event.source == Some(own))?;
            table.raw_set("is_target", event.target == Some(own))?;
            table.raw_set("data", lua.create_table_from(event.data.iter())?)?;
        }
        Message::Died => head("died", None)?,
        Message::ForcePlan { name, target } => {
            head("force_plan", Some(name.as_str())).and_then(|()| aim(target))?
        }
        Message::ForceAct { name, target } => {
            head("force_act", Some(name.as_str())).and_then(|()| aim(target))?
        }
        Message::Review { name, score } => {
            head("review", Some(name.as_str())).and_then(|()| table.raw_set("score", *score))?
        }
    }
    Ok(table)
}

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "messages", |lua, ()| in_turn(|Context { turn, .. }, exchange| {
        let messages = turn
            .agent
            .inbox
            .iter()
            .enumerate()
            .map(|(index, it)| message(lua, turn.body.id, index, it, &exchange));
        Ok(messages.collect::<mlua::Result<Vec<_>>>())
    })?);
    Ok(())
}
