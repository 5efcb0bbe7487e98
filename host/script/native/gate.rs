//! Starting and ending Plans, Acts and Operates.

use mlua::{Lua, Table};

use super::trace::report;
use super::{SELF, add, entity, in_turn, index_or_none, name, plain};
use crate::agent::{Turn, exchange as at};
use crate::sandbox::convert::Purpose;
use crate::sandbox::locale::in_games_locale;
use crate::sandbox::watchdog::aside;
use crate::script::engine::{Context, Quick};
use crate::world::Cell;

/// Shows the scripts what the ledger now says.
fn show_doing(context: &Context<'_, '_>, cells: &mut [Cell]) -> Result<f64, String> {
    let doing = &context.turn.pending.doing;
    cells[at::PLAN] = Cell::name(doing.plan);
    cells[at::ACT] = Cell::name(doing.act);
    context.turn.check_effects().map(|()| 0.0)
}

/// Does something that the game's hooks may be asked about. Neither their time nor their locale is the script's.
fn asking<R>(turn: &mut Turn<'_>, work: impl FnOnce(&mut Turn<'_>) -> R) -> R {
    if turn.hooks.are_idle() { work(turn) } else { aside(|| in_games_locale(|| work(turn))) }
}

pub const GATE: &[(&str, Quick)] = &[
    ("start_plan", |context, cells, args| {
        let target = entity(&context.turn.exchange(cells), args[1]);
        context.turn.start_plan(name(args[0])?, target, name(args[2])?);
        show_doing(context, cells)
    }),
    ("end_plan", |context, cells, args| {
        context.turn.ledger().end_plan(&name(args[0])?.into());
        show_doing(context, cells)
    }),
    // Gives -2 for a refusal, and otherwise the target's index, with the Act's name as the result.
    ("start_act", |context, cells, args| {
        let target = entity(&context.turn.exchange(cells), args[1]);
        let started = asking(context.turn, |turn| {
            turn.start_act(args[3] as u32, name(args[0])?, target, name(args[2])?)
        })?;
        show_doing(context, cells)?;
        let (act, aimed_at) = context.turn.pending.doing.act_in(args[3] as u32).unzip();
        cells[at::RESULT] = Cell::name(act);
        match aimed_at.flatten() {
            _ if !started => Ok(-2.0),
            same if same == target => Ok(args[1]),
            other => Ok(index_or_none(other.and_then(|id| context.turn.exchange(cells).find(id)))),
        }
    }),
    ("pass_node", |Context { turn, .. }, cells, args| {
        let target = entity(&turn.exchange(cells), args[1]);
        name(args[0]).map(|node| asking(turn, |turn| turn.pass_node(node, target)).into())
    }),
    ("end_act", |context, cells, args| {
        cells[at::RESULT] = asking(context.turn, |turn| turn.end_act(args[1] as u32, name(args[0])?))?
            .map_or(Cell::NIL, Cell::symbol);
        show_doing(context, cells)
    }),
    ("cancel_operate", |context, cells, args| {
        let running = context.turn.pending.doing.operates.iter().find(|it| it.ticket == args[0] as u64);
        if let Some(op) = running.map(|it| it.op) {
            context.turn.ledger().cancel_operate(op, &name(args[1])?.into());
        }
        show_doing(context, cells)
    }),
    ("is_under_way", |context, _, args| {
        Ok(context.turn.pending.doing.operates.iter().any(|it| it.ticket == args[0] as u64).into())
    }),
    // Gives the ticket, or 0 for a refusal.
    ("start_operate", |context, cells, args| {
        let ticket =
            asking(context.turn, |turn| turn.start_operate(args[2] as u32, name(args[0])?, args[1]))?;
        show_doing(context, cells).map(|_| ticket.unwrap_or(0) as f64)
    }),
];

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "attach_args", |_, args: mlua::Value| in_turn(|context, exchange| {
        let args = plain(
            &args,
            "an Operate's arguments",
            Purpose::Arguments(&|index| {
                if index == SELF { context.turn.body.id.into() } else { exchange.entity(index).into() }
            }),
        );
        args.map(|args| context.turn.pending.attached = args)
    }));
    add!(lua, native, "attach_why", |_, why: mlua::Value| in_turn(|context, exchange| {
        report(&why, &exchange).map(|why| context.turn.pending.attached = why)
    }));
    Ok(())
}
