//! The raw form of `require("board")`, and of the host's other functions that reach beyond one agent.

use mlua::{Lua, Table};

use super::{SELF, add, entity, in_turn, plain};
use crate::agent::{Audience, Wish};
use crate::sandbox::convert::{Purpose, frozen};
use crate::script::engine::{Context, Quick};
use crate::world::{Standing, position_id};
use crate::{Event, Fields, Signal, Value, Zone, limits};

pub const BOARD: &[(&str, Quick)] = &[
    ("has_squad", |Context { turn, .. }, _, _| Ok(turn.world.board.squad_of(turn.body.id).is_some().into())),
    // Gives the index of the last zone that the agent is inside, or -1.
    ("zone_here", |Context { turn, .. }, _, _| {
        let zones = &turn.world.board.zones;
        if zones.iter().any(|(zone, _)| zone.bounds.is_some()) {
            turn.stay_awake();
        }
        Ok(zones
            .iter()
            .rposition(|(zone, _)| zone.contains(turn.body.pos))
            .map_or(-1.0, |index| index as f64))
    }),
    ("zone_digest", |Context { turn, .. }, _, args| {
        Ok(turn.world.board.zones.get(args[0] as usize).map_or(0.0, |(_, digest)| *digest as f64))
    }),
    ("clear_line", |Context { turn, .. }, _, args| {
        let [from, to] = [0, 3].map(|first| [0, 1, 2].map(|axis| args[first + axis] as f32));
        Ok(turn.world.walls.clear_line(from, to).into())
    }),
    ("possess", |Context { turn, .. }, cells, args| {
        let body =
            entity(&turn.exchange(cells), args[0]).ok_or("only a memory of a thing can be possessed")?;
        turn.ask(Wish::Possess(body)).map(|()| 0.0)
    }),
];

fn zone(zone: &Zone) -> Value {
    let positions = zone.areas.iter().flat_map(|(area, positions)| {
        positions.iter().map(move |&pos| {
            [("id", position_id(pos).into()), ("area", area.as_str().into()), ("at", Value::from(pos))]
                .into_iter()
                .collect::<Value>()
        })
    });
    let fields = [
        ("name", zone.name.as_str().into()),
        ("positions", Value::List(positions.collect())),
        ("subgraph", zone.subgraph.as_deref().into()),
        ("style", zone.style.as_deref().into()),
        ("params", (&zone.params).into()),
        ("strength", zone.strength.unwrap_or(1.0).into()),
    ];
    fields.into_iter().collect()
}

pub fn checked(key: String) -> Result<String, String> {
    if key.len() <= limits::NAME_BYTES {
        Ok(key)
    } else {
        Err(format!("a name may have {} bytes", limits::NAME_BYTES))
    }
}

fn fields(value: Value) -> Fields {
    if let Value::Table(table) = value { table.into() } else { Fields::default() }
}

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "squad", |_, ()| in_turn(|Context { turn, .. }, _| {
        let (name, team) = turn.read_board().squad_of(turn.body.id).ok_or("it is in no squad")?;
        let lives =
            |id: &&u64| turn.world.body(**id).is_some_and(|body| body.is_alive(turn.resolved.mould.life));
        Ok((
            name.clone(),
            team.order.clone(),
            team.ordered_at_s,
            team.members.len() + team.lost as usize,
            team.members.iter().filter(lives).count(),
        ))
    }));
    add!(lua, native, "order", |lua, name: String| in_turn(|Context { turn, .. }, _| {
        Ok(frozen(lua, turn.world.board.orders.get(&name).unwrap_or(&Value::Nil)))
    })?);
    add!(lua, native, "zone_named", |_, name: String| in_turn(|Context { turn, .. }, _| {
        Ok(turn.read_board().zones.iter().position(|(zone, _)| zone.name == name))
    }));
    add!(lua, native, "zone", |lua, index: usize| in_turn(|Context { turn, .. }, _| {
        Ok(frozen(lua, &turn.world.board.zones.get(index).map(|(it, _)| zone(it)).unwrap_or_default()))
    })?);
    add!(lua, native, "shared", |lua, key: String| in_turn(|Context { turn, .. }, _| {
        let board = turn.read_board();
        let own = turn.pending.wishes.iter().rev().find_map(|wish| match wish {
            Wish::Share(written, value, _) if *written == key => Some(value),
            _ => None,
        });
        Ok(lua.pack(own.or(board.values.get(&key))))
    })?);
    add!(lua, native, "route_digest", |_, name: String| in_turn(|Context { turn, .. }, _| {
        Ok(turn.read_board().routes.get(&name).map(|route| route.digest as f64))
    }));
    add!(lua, native, "route_points", |_, name: String| in_turn(|Context { turn, .. }, _| {
        let points = turn.read_board().routes.get(&name).into_iter().flat_map(|route| &route.points);
        Ok(points.map(|&[x, y, z]| mlua::Vector::new(x, y, z)).collect::<Vec<_>>())
    }));
    add!(lua, native, "share", |_, (key, value, about): (String, mlua::Value, f64)| in_turn(
        |Context { turn, .. }, exchange| {
            let memory =
                value.as_table().filter(|it| it.has_metatable()).and_then(|it| it.raw_get("_index").ok());
            let entity = memory
                .and_then(|index| if index == SELF { Some(turn.body.id) } else { exchange.entity(index) });
            let value = entity
                .map_or_else(|| plain(&value, "a shared value", Purpose::AgentData), |id| Ok(id.into()))?;
            if value.to_string().len() > limits::NAME_BYTES {
                return Err(format!("a shared value may have {} bytes", limits::NAME_BYTES));
            }
            turn.ask(Wish::Share(checked(key)?, value, entity.or(super::entity(&exchange, about))))
        }
    ));
    add!(lua, native, "claim", |_, key: String| in_turn(|Context { turn, .. }, _| {
        // A claim lapses unless each think renews it.
        turn.stay_awake();
        if turn.pending.claims.len() >= limits::CLAIMS {
            return Err(format!("more than {} claims at once", limits::CLAIMS));
        }
        let key = Some(checked(key)?).filter(|key| !turn.pending.claims.contains(key));
        turn.pending.claims.extend(key);
        Ok(())
    }));
    add!(lua, native, "release", |_, key: String| in_turn(|Context { turn, .. }, _| {
        turn.pending.claims.retain(|claimed| *claimed != key);
        let board = &turn.world.board;
        let was_held = matches!(board.standing(turn.body.id, &key), Standing::Own { .. });
        if was_held && board.is_awaited(&key) && !turn.pending.released.contains(&key) {
            turn.pending.released.push(key);
        }
        Ok(())
    }));
    add!(lua, native, "holder", |_, key: String| in_turn(|Context { turn, .. }, _| {
        let board = turn.read_board();
        let is_handed_on = turn.pending.released.contains(&key);
        Ok(match board.standing(turn.body.id, &key) {
            Standing::Free => (None, None, None),
            Standing::Own { since_s, nth } if !is_handed_on => (Some("self"), Some(since_s), Some(nth)),
            Standing::Own { since_s, .. } | Standing::Taken { since_s } => {
                (Some("other"), Some(since_s), None)
            }
        })
    }));
    add!(lua, native, "give_order", |_, order: String| in_turn(|context, _| context
        .turn
        .ask(Wish::Order(checked(order)?))));
    add!(lua, native, "become", |_, mind: String| in_turn(|context, _| context
        .turn
        .ask(Wish::Become(checked(mind)?))));
    add!(lua, native, "wear", |_, styles: Table| in_turn(|context, _| {
        if styles.raw_len() > limits::STYLES {
            return Err(format!("an agent may wear {} styles", limits::STYLES));
        }
        let styles = styles.sequence_values().map(|it| checked(it.map_err(|_| "expected a style's name")?));
        context.turn.ask(Wish::Wear(styles.collect::<Result<_, _>>()?))
    }));
    add!(lua, native, "tell_squad", |_, (name, data): (String, mlua::Value)| in_turn(
        |Context { turn, .. }, exchange| {
            let mut event = Event::new(checked(name)?).source(turn.body.id);
            event.data = fields(plain(
                &data,
                "an event's data",
                Purpose::Arguments(&|index| exchange.entity(index).into()),
            )?);
            turn.ask(Wish::Tell(event, Audience::Squad))
        }
    ));
    add!(lua, native, "tell", |_, (to, range_m, name, memory): (String, f32, String, f64)| in_turn(
        |Context { turn, .. }, exchange| {
            let audience = match to.as_str() {
                "squad" => Audience::Squad,
                to => Audience::Near { range_m, only_allies: to == "allies" },
            };
            let event = turn.word_of(&exchange, (memory >= 0.0).then_some(memory as usize), checked(name)?);
            event.map_or(Ok(()), |event| turn.ask(Wish::Tell(event, audience)))
        }
    ));
    add!(lua, native, "raise", |_, name: String| in_turn(|Context { turn, .. }, _| {
        let args = fields(std::mem::take(&mut turn.pending.attached));
        turn.pending.output.signals.push(Signal { agent: turn.body.id, name: checked(name)?.into(), args });
        turn.check_effects()
    }));
    Ok(())
}
