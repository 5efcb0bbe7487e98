//! What the scripts tell a designer: reasons, records and warnings.

use mlua::{Lua, Table};

use super::{add, in_turn, plain};
use crate::agent::exchange::Exchange;
use crate::lua::convert::Purpose;
use crate::lua::raw::Context;
use crate::{Record, Stage, Value};

pub fn report(value: &mlua::Value, exchange: &Exchange<'_>) -> Result<Value, String> {
    plain(value, "this record", Purpose::Report(&|index| exchange.entity(index).into()))
}

fn stage(name: &str) -> Result<Stage, String> {
    Value::from(name).parse()
}

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "warn", |_, warning: String| in_turn(|Context { turn, .. }, _| {
        turn.draft.warn(warning.chars().take(1000).collect());
        Ok(())
    }));
    add!(lua, native, "explain", |_, (of, detail): (String, mlua::Value)| in_turn(
        |Context { turn, .. }, exchange| {
            turn.draft.explained.push((stage(&of)?, report(&detail, &exchange)?));
            turn.check_effects()
        }
    ));
    add!(lua, native, "trace", |_, (of, event, fields): (String, String, mlua::Value)| in_turn(
        |Context { turn, .. }, exchange| {
            if ["start", "end"].contains(&event.as_str()) {
                return Err("starts and ends are traced by the host".into());
            }
            let mut fields =
                if let Value::Table(fields) = report(&fields, &exchange)? { fields } else { <_>::default() };
            fields.retain(|key, _| !["t", "agent", "stage", "event"].contains(&key.as_str()));
            let (t, agent) = (crate::agent::seconds(turn.now), turn.body.id);
            turn.draft.output.records.push(Record {
                t,
                agent,
                stage: stage(&of)?,
                event: super::board::checked(event)?.into(),
                fields: fields.into(),
            });
            turn.check_effects()
        }
    ));
    Ok(())
}
