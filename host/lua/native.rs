//! The host's functions, in the raw form that `bridge.lua` wraps for scripts.
//!
//! Names come as cell codes, and memories as their indices, with a negative number for none.

use mlua::{Lua, Table};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::aggro::AGGRO;
use super::convert::{Purpose, from_lua};
use super::raw::{Context, Quick, quick_function, with_turn};
use super::watchdog::aside;
use crate::agent::exchange::{self as at, Exchange};
use crate::agent::{Look, Message, Turn};
use crate::world::{Cell, Symbol};
use crate::{Record, Stage, Value, limits};

/// The index that stands for the agent itself, where a memory's is expected.
pub const SELF: usize = limits::MEMORIES;

fn name(code: f64) -> Result<Symbol, String> {
    Cell::coded(code as u32).as_symbol().ok_or_else(|| "expected a name".into())
}

pub fn entity(exchange: &Exchange<'_>, index: f64) -> Option<u64> {
    (index >= 0.0).then(|| exchange.entity(index as usize)).flatten()
}

pub fn index_or_none(index: Option<usize>) -> f64 {
    index.map_or(-1.0, |index| index as f64)
}

fn answer(cells: &mut [Cell], cell: Cell) -> Result<f64, String> {
    cells[at::RESULT] = cell;
    Ok(0.0)
}

/// Shows the scripts what the ledger now says.
fn show_doing(context: &Context<'_, '_>, cells: &mut [Cell]) -> Result<f64, String> {
    let doing = &context.turn.draft.doing;
    (cells[at::PLAN], cells[at::ACT]) = (Cell::name(doing.plan), Cell::name(doing.act));
    context.turn.check_effects().map(|()| 0.0)
}

/// A snapshot may have to hold the parts of a look.
fn finite(number: f64) -> f32 {
    if number.is_nan() { -1.0 } else { (number as f32).clamp(f32::MIN, f32::MAX) }
}

fn look(turn: &mut Turn<'_>, &[sense, range_m, angle_deg, attention, line_of_sight, ..]: &[f64; 9]) -> Look {
    Look {
        sense: (sense >= 0.0).then_some(sense as usize),
        range_m: finite(range_m).max(-1.0),
        angle_deg: finite(angle_deg),
        attention: (attention as usize).min(128),
        line_of_sight: line_of_sight > 0.0,
        narrowing: std::mem::take(&mut turn.draft.narrowing),
    }
}

const SENSES: &[(&str, Quick)] = &[
    ("look", |Context { turn, .. }, cells, args| {
        let look = look(turn, args);
        Ok(turn.look(&mut turn.exchange(cells), &look) as f64)
    }),
    ("count", |Context { turn, .. }, _, args| {
        let look = look(turn, args);
        Ok(turn.count(look) as f64)
    }),
    ("survey", |Context { turn, .. }, _, args| {
        let look = look(turn, args);
        Ok(turn.survey(look) as f64)
    }),
    ("survey_deaths", |Context { turn, .. }, _, args| {
        if !turn.resolved.shape.notices_deaths {
            return Err("this mind does not notice deaths; set `notices_deaths = true` in observe.lua".into());
        }
        let look = look(turn, args);
        Ok(turn.survey_deaths(look) as f64)
    }),
    ("survey_target", |Context { turn, .. }, _, args| Ok(turn.survey_target(args[0] as usize) as f64)),
    ("perceive", |Context { turn, .. }, cells, args| {
        answer(cells, turn.perceive(args[0] as usize, name(args[1])?))
    }),
    ("remember_percept", |Context { turn, .. }, cells, args| {
        Ok(index_or_none(turn.remember_percept(&mut turn.exchange(cells), args[0] as usize)))
    }),
    ("follow", |Context { turn, .. }, cells, args| {
        Ok(turn.follow(&mut turn.exchange(cells), args[0] as usize).into())
    }),
    ("hear_of", |Context { turn, .. }, cells, args| {
        Ok(index_or_none(turn.hear_of(&mut turn.exchange(cells), args[0] as u64)))
    }),
    ("follow_threats", |Context { turn, .. }, cells, _| {
        Ok(turn.follow_threats(&mut turn.exchange(cells)) as f64)
    }),
    // These four narrow the next look, count or survey.
    ("with_property", |Context { turn, .. }, _, &[property, number, code, ..]| {
        let wanted = if code > 0.0 { Cell::coded(code as u32) } else { Cell::number(number + 0.0) };
        turn.draft.narrowing.property = Some((name(property)?, wanted));
        Ok(0.0)
    }),
    ("in_box", |Context { turn, .. }, _, &[behind_m, ahead_m, left_m, right_m, ..]| {
        turn.draft.narrowing.turned_box =
            Some([[-behind_m, ahead_m].map(finite), [-left_m, right_m].map(finite)]);
        Ok(0.0)
    }),
    ("of_faction", |Context { turn, .. }, _, args| {
        turn.draft.narrowing.faction = Some(name(args[0])?);
        Ok(0.0)
    }),
    ("of_kind", |Context { turn, .. }, _, args| {
        let (kind, noticed) = (name(args[0])?, &turn.resolved.shape.noticed);
        let index = noticed.iter().position(|noticed| noticed.kind == kind);
        let index = index.ok_or_else(|| {
            format!("this mind does not notice `{}`; add it to `kinds` in observe.lua", kind.as_str())
        })?;
        let kinds = turn.draft.narrowing.kinds.get_or_insert_default();
        kinds.extend((!kinds.contains(&index)).then_some(index));
        Ok(0.0)
    }),
    ("can_see", |Context { turn, .. }, _, &[x, y, z, ..]| {
        Ok(turn.world.can_see_place(turn.body, [x as f32, y as f32, z as f32]).into())
    }),
    ("most_salient", |Context { turn, .. }, cells, args| {
        Ok(turn.exchange(cells).most_salient(args[0] as usize) as f64)
    }),
    ("older_than", |Context { turn, .. }, cells, args| Ok(turn.exchange(cells).older_than(args[0]) as f64)),
    ("reveal", |Context { turn, .. }, cells, args| {
        Ok(index_or_none(turn.reveal(&mut turn.exchange(cells), args[0] as usize)))
    }),
    ("remember", |Context { turn, .. }, cells, args| {
        let kind = Some(name(args[0])?).filter(|kind| !kind.is_thing());
        let kind = kind.ok_or("only a \"review\", an \"event\" or a \"count\" can be remembered by name")?;
        Ok(index_or_none(turn.remember(&mut turn.exchange(cells), kind, name(args[1])?)))
    }),
    ("truth", |Context { turn, .. }, cells, args| {
        let cell = turn.truth(&turn.exchange(cells), args[0] as usize, name(args[1])?);
        answer(cells, cell)
    }),
    ("own", |Context { turn, .. }, cells, args| answer(cells, turn.body.props.get(name(args[0])?))),
    ("global", |Context { turn, .. }, cells, args| {
        turn.draft.doze.reads_globals = true;
        answer(cells, turn.world.globals.get(name(args[0])?))
    }),
    ("doze", |Context { turn, .. }, _, args| {
        // A microsecond early, so that rounding cannot make it a think late.
        turn.draft.doze.until = crate::agent::nanos(args[0] - 1e-6);
        Ok(0.0)
    }),
    ("wake_if_moved", |Context { turn, .. }, _, _| {
        turn.wake_if_moved();
        Ok(0.0)
    }),
    ("sleep", |Context { turn, .. }, _, args| {
        turn.draft.rest.until = crate::agent::nanos(args[0] - 1e-6);
        Ok(0.0)
    }),
    ("slow", |Context { turn, .. }, _, args| {
        turn.draft.rest.every = crate::agent::nanos(args[0]);
        Ok(0.0)
    }),
    ("id", |Context { turn, .. }, cells, args| match args[0] {
        own if own < 0.0 => answer(cells, Cell::number(turn.body.id as f64)),
        index => {
            let id = entity(&turn.exchange(cells), index);
            answer(cells, id.map_or(Cell::NIL, |id| Cell::number(id as f64)))
        }
    }),
];

const GATE: &[(&str, Quick)] = &[
    ("start_plan", |context, cells, args| {
        let target = entity(&context.turn.exchange(cells), args[1]);
        context.turn.start_plan(name(args[0])?, target, name(args[2])?);
        show_doing(context, cells)
    }),
    ("end_plan", |context, cells, args| {
        context.turn.ledger().end_plan(name(args[0])?.as_str());
        show_doing(context, cells)
    }),
    // Gives -2 for a refusal, and otherwise the target's index, with the Act's name as the result.
    ("start_act", |context, cells, args| {
        let target = entity(&context.turn.exchange(cells), args[1]);
        let started =
            aside(|| context.turn.start_act(args[3] as u32, name(args[0])?, target, name(args[2])?))?;
        show_doing(context, cells)?;
        let (act, aimed_at) = context.turn.draft.doing.act_in(args[3] as u32).unzip();
        cells[at::RESULT] = Cell::name(act);
        match aimed_at.flatten() {
            _ if !started => Ok(-2.0),
            same if same == target => Ok(args[1]),
            other => Ok(index_or_none(other.and_then(|id| context.turn.exchange(cells).find(id)))),
        }
    }),
    ("pass_node", |Context { turn, .. }, cells, args| {
        let target = entity(&turn.exchange(cells), args[1]);
        name(args[0]).map(|node| aside(|| turn.pass_node(node, target)).into())
    }),
    ("end_act", |context, cells, args| {
        cells[at::RESULT] =
            aside(|| context.turn.end_act(args[1] as u32, name(args[0])?))?.map_or(Cell::NIL, Cell::symbol);
        show_doing(context, cells)
    }),
    // Gives the ticket, or 0 for a refusal.
    ("start_operate", |context, cells, args| {
        let ticket = aside(|| context.turn.start_operate(args[2] as u32, name(args[0])?, args[1]))?;
        show_doing(context, cells).map(|_| ticket.unwrap_or(0) as f64)
    }),
];

const LISTS: &[(&str, Quick)] = &[
    ("load_list", |Context { turn, .. }, cells, args| Ok(turn.load_list(cells, args[0] as usize) as f64)),
    ("keep_list", |Context { turn, .. }, cells, args| {
        turn.keep_list(cells, args[0] as usize, args[1] as usize);
        Ok(0.0)
    }),
];

const NUMBERS: &[(&str, Quick)] = &[
    ("random", |context, _, _| Ok(context.turn.draft.random.random())),
    ("normal", |context, _, _| Ok(context.turn.draft.random.sample(StandardNormal))),
    ("adjust", |Context { turn, block }, _, args| {
        turn.adjust(name(args[0])?, args[1], name(args[2]).ok())?;
        turn.check_effects()?;
        // The plan that is chosen later in this same turn must already know the lesson.
        block.hold(turn.resolved, &turn.draft.lessons).map(|()| 0.0).map_err(|error| error.to_string())
    }),
    ("count_expect", |Context { turn, .. }, _, args| {
        turn.draft.expects = (turn.draft.expects.0 + u64::from(args[0] > 0.0), turn.draft.expects.1 + 1);
        Ok(0.0)
    }),
    ("scale_lessons", |context, _, args| {
        context.turn.scale_lessons(args[0]);
        Ok(0.0)
    }),
];

/// Runs `work` on the turn, for a function that mlua calls.
pub fn in_turn<R>(
    work: impl FnOnce(&mut Context<'_, '_>, Exchange<'_>) -> Result<R, String>,
) -> mlua::Result<R> {
    let done = with_turn(|context, cells| {
        let exchange = context.turn.exchange(cells);
        work(context, exchange)
    });
    done.flatten().map_err(mlua::Error::runtime)
}

pub fn plain(value: &mlua::Value, what: &str, purpose: Purpose<'_>) -> Result<Value, String> {
    let (value, flaws) = from_lua(value, purpose);
    flaws.first().map_or(Ok(value), |flaw| Err(format!("in {what}, {flaw}")))
}

fn report(value: &mlua::Value, exchange: &Exchange<'_>) -> Result<Value, String> {
    plain(value, "this record", Purpose::Report(&|index| exchange.entity(index).into()))
}

fn stage(name: &str) -> Result<Stage, String> {
    Value::from(name).parse()
}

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

pub fn functions(lua: &Lua) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    for &(name, function) in [SENSES, GATE, LISTS, NUMBERS, AGGRO, super::board::BOARD].into_iter().flatten()
    {
        native.set(name, quick_function(lua, function)?)?;
    }
    macro_rules! add {
        ($name:literal, $function:expr) => {
            native.set($name, lua.create_function($function)?)?
        };
    }
    add!("code_of", |_, text: String| {
        let name = with_turn(|context, _| context.turn.coin(&text)).unwrap_or_else(|_| Symbol::new(&text));
        name.map(|name| Cell::symbol(name).code()).map_err(mlua::Error::runtime)
    });
    add!("value_of", |lua, code: u32| super::convert::frozen(lua, &Cell::coded(code).value()));
    add!("messages", |lua, ()| in_turn(|Context { turn, .. }, exchange| {
        let messages = turn
            .agent
            .inbox
            .iter()
            .enumerate()
            .map(|(index, it)| message(lua, turn.body.id, index, it, &exchange));
        Ok(messages.collect::<mlua::Result<Vec<_>>>())
    })?);
    add!("load_data", |lua, ()| in_turn(|context, _| Ok(lua.pack(context.turn.agent.data.as_deref())))?);
    add!("keep_data", |_, data: mlua::Value| in_turn(|context, _| {
        plain(&data, "agent.data", Purpose::AgentData).map(|data| context.turn.draft.data = Some(data))
    }));
    add!("attach_args", |_, args: mlua::Value| in_turn(|context, exchange| {
        let args = plain(
            &args,
            "an Operate's arguments",
            Purpose::Arguments(&|index| {
                if index == SELF { context.turn.body.id.into() } else { exchange.entity(index).into() }
            }),
        );
        args.map(|args| context.turn.draft.attached = args)
    }));
    add!("attach_why", |_, why: mlua::Value| in_turn(|context, exchange| {
        report(&why, &exchange).map(|why| context.turn.draft.attached = why)
    }));
    add!("warn", |_, warning: String| in_turn(|Context { turn, .. }, _| {
        let warning: String = warning.chars().take(1000).collect();
        if turn.draft.warnings.len() < 100 && !turn.draft.warnings.contains(&warning) {
            turn.draft.warnings.push(warning);
        }
        Ok(())
    }));
    add!("explain", |_, (of, detail): (String, mlua::Value)| in_turn(|Context { turn, .. }, exchange| {
        turn.draft.explained.push((stage(&of)?, report(&detail, &exchange)?));
        turn.check_effects()
    }));
    add!("trace", |_, (of, event, fields): (String, String, mlua::Value)| in_turn(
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
    super::board::add_functions(lua, &native)?;
    Ok(native)
}
