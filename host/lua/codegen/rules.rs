//! Shows a rule table to the scripts, one monster at a time, as each turns up.

use std::sync::Arc;

use mlua::{Function, Lua, Table as LuaTable};
use xxhash_rust::xxh3::xxh3_64;

use crate::Value;
use crate::lua::compile::compile;
use crate::lua::convert::frozen;
use crate::methods::rules::{Call, Table, Unit};

/// What a row, and each of its conditions and actions, may take of the heap once the scripts have worked on it.
const BYTES_IN_PART: usize = 1024;

/// The heap that a table needs if every one of its monsters turns up.
pub fn room_for(table: &Table) -> usize {
    table.units.values().map(|unit| (1 + unit.conditions.len() + unit.actions.len()) * BYTES_IN_PART).sum()
}

/// A function from a monster's id to the list of its units. Every shape that has this table gets the same one.
pub fn units_of(lua: &Lua, bridge: &LuaTable, table: &Arc<Table>) -> mlua::Result<Function> {
    // The function holds the table, so its address is not used again.
    let key = format!("units of {:p}", Arc::as_ptr(table));
    if let Some(made) = bridge.raw_get(key.as_str())? {
        return Ok(made);
    }
    let table = table.clone();
    let read = lua.create_function(move |lua, monster: mlua::Value| {
        let (monster, _) = crate::lua::convert::from_lua(&monster, crate::lua::convert::Purpose::Method);
        let own = table
            .monsters
            .get(&monster)
            .into_iter()
            .flatten()
            .filter_map(|&index| table.units.get_index(index));
        let units = Value::List(own.map(|(id, it)| unit(&table, id, it)).collect());
        frozen(lua, &[("key", digest(&units)), ("units", units)].into_iter().collect())
    })?;
    // A game may send endless monsters that have no rows, so the list of those starts afresh when it is full.
    let remembering = "local read, known, rowless, count = ..., {}, {}, 0
        return function(monster)
            local key = monster or false
            local units = known[key] or rowless[key]
            if units then return units end
            units = read(monster)
            if units.units[1] then known[key] = units return units end
            if count == 4096 then rowless, count = {}, 0 end
            rowless[key], count = units, count + 1
            return units
        end";
    let made: Function =
        compile(lua, "=rules", remembering).map_err(|it| mlua::Error::runtime(it.message))?.call(read)?;
    bridge.raw_set(key, &made).map(|()| made)
}

/// A number that stays the same, from one revision and process to the next, for as long as the value does.
fn digest(value: &Value) -> Value {
    (xxh3_64(value.to_string().as_bytes()) >> 12).into()
}

fn unit(table: &Table, id: &str, unit: &Unit) -> Value {
    let calls = |calls: &[Call], are_actions: bool| {
        let verbs = if are_actions { &table.vocabulary.actions } else { &table.vocabulary.conditions };
        let sort_of =
            |call: &Call| Value::from(vec![call.verb.as_str().into(), Value::from(call.delay_ms > 0.0)]);
        let calls = calls.iter().enumerate().map(|(place, call)| {
            let names = verbs[&call.verb].params.iter().map(|param| param.name.as_str());
            let (verb, params) =
                (Value::from(call.verb.as_str()), names.zip(call.args.clone()).collect::<Value>());
            let alike = |among: &[Call], is_same: &dyn Fn(&Call) -> bool| {
                Value::from(
                    among.iter().filter(|it| sort_of(it) == sort_of(call) && is_same(it)).count() as u64
                )
            };
            let key = vec![sort_of(call), params.clone(), alike(&calls[..place], &|it| it.args == call.args)];
            let sort = vec![sort_of(call), alike(&calls[..place], &|_| true), alike(calls, &|_| true)];
            let (key, sort) = (digest(&key.into()), digest(&sort.into()));
            [
                ("verb", verb),
                ("delay_ms", call.delay_ms.into()),
                ("params", params),
                ("key", key),
                ("sort", sort),
            ]
            .into_iter()
            .collect()
        });
        Value::List(calls.collect())
    };
    let fields = [
        ("id", id.into()),
        ("note", unit.note.chars().take(200).collect::<String>().into()),
        ("label", unit.label.as_deref().into()),
        ("active", unit.active.into()),
        ("conditions", calls(&unit.conditions, false)),
        ("actions", calls(&unit.actions, true)),
    ];
    fields.into_iter().chain(unit.settings()).collect()
}
