//! Shows an attachment to the scripts, one part at a time, as each is asked for.

use std::sync::Arc;

use mlua::{Function, Lua, Table};

use crate::methods::half::Attachment;
use crate::sandbox::compile::compile;
use crate::sandbox::convert::{Purpose, from_lua, frozen};

/// A game may send endless keys that have nothing, so the list of those starts afresh when it is full.
const REMEMBERING: &str = "local read, known, empty, count = ..., {}, {}, 0
    return function(asked)
        local key = asked or false
        local found = known[key] or empty[key]
        if found then return found end
        local part, has_any = read(asked)
        if has_any then known[key] = part return part end
        if count == 4096 then empty, count = {}, 0 end
        empty[key], count = part, count + 1
        return part
    end";

/// Every mould that has this attachment gets the same function.
pub fn look_up(lua: &Lua, bridge: &Table, attachment: &Arc<dyn Attachment>) -> mlua::Result<Function> {
    // The function holds the attachment, so its address is not used again.
    let key = format!("attachment {}", Arc::as_ptr(attachment).addr());
    if let Some(made) = bridge.raw_get(key.as_str())? {
        return Ok(made);
    }
    let attachment = attachment.clone();
    let read = lua.create_function(move |lua, key: mlua::Value| {
        let (part, has_any) = attachment.look_up(&from_lua(&key, Purpose::Method).0);
        Ok((frozen(lua, &part)?, has_any))
    })?;
    let made: Function = compile(lua, "=attachment", REMEMBERING)
        .map_err(|it| mlua::Error::runtime(it.message))?
        .call(read)?;
    bridge.raw_set(key, &made).map(|()| made)
}
