//! What the scripts tell a designer: reasons, records and warnings.

use mlua::{Lua, Table};

use super::{add, in_turn, plain};
use crate::agent::exchange::Exchange;
use crate::sandbox::convert::Purpose;
use crate::script::engine::Context;
use crate::{Name, Record, Stage, TraceEvent, Value};

pub fn report(value: &mlua::Value, exchange: &Exchange<'_>) -> Result<Value, String> {
    plain(value, "this record", Purpose::Report(&|index| exchange.entity(index).into()))
}

fn stage(name: &str) -> Result<Stage, String> {
    Value::from(name).parse()
}

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "warn", |_, warning: String| in_turn(|Context { turn, .. }, _| {
        turn.pending.warn(warning.chars().take(1000).collect());
        Ok(())
    }));
    add!(lua, native, "explain", |_, (of, detail): (String, mlua::Value)| in_turn(
        |Context { turn, .. }, exchange| {
            turn.pending.explained.push((stage(&of)?, report(&detail, &exchange)?));
            turn.check_effects()
        }
    ));
    add!(lua, native, "explain_afresh", |_, of: String| in_turn(|Context { turn, .. }, _| {
        let of = stage(&of)?;
        turn.pending.explained.retain(|(stage, _)| *stage != of);
        Ok(())
    }));
    add!(lua, native, "trace", |_, (of, event, fields): (String, String, mlua::Value)| in_turn(
        |Context { turn, .. }, exchange| {
            let event = TraceEvent::from(Name::from(super::board::checked(event)?));
            if matches!(event, TraceEvent::Start | TraceEvent::End) {
                return Err("starts and ends are traced by the host".into());
            }
            let mut fields =
                if let Value::Table(fields) = report(&fields, &exchange)? { fields } else { <_>::default() };
            fields.retain(|key, _| !["t", "agent", "stage", "event"].contains(&key.as_str()));
            let t = crate::agent::seconds(turn.now);
            let agent = turn.body.id;
            turn.pending.output.records.push(Record {
                t,
                agent,
                stage: stage(&of)?,
                event,
                fields: fields.into(),
            });
            turn.check_effects()
        }
    ));
    Ok(())
}
