//! The raw form of `require("queries.points")`. Points count from 1, and 0 is none.

use glam::Vec3;
use mlua::{Lua, Table};

use super::{add, in_turn, name};
use crate::agent::exchange::{self as at, entity_of, read_pos, write_pos};
use crate::agent::points::SCORE;
use crate::agent::{column, seconds};
use crate::script::engine::{Context, Quick};
use crate::world::{Cell, Symbol, are_allies, position_id, position_key};

fn vector(args: &[f64]) -> Vec3 {
    Vec3::new(args[0] as f32, args[1] as f32, args[2] as f32)
}

fn from_1(index: Option<usize>) -> Result<f64, String> {
    Ok(index.map_or(0.0, |index| index as f64 + 1.0))
}

fn from_0(point: f64) -> usize {
    (point as usize).wrapping_sub(1)
}

/// Lists the places of the living things that the agent remembers: its allies (0), its enemies (1), or those of a kind.
fn list_others(
    Context { turn, .. }: &mut Context<'_, '_>,
    cells: &mut [Cell],
    which: f64,
    kind: Option<Symbol>,
) {
    let (world, now_s, exchange) = (turn.world, seconds(turn.now), turn.exchange(cells));
    let own = turn.body.props.get(Symbol::FACTION);
    let is_wanted = |memory: &&[Cell]| {
        let Some(id) = entity_of(memory) else { return false };
        let faction = || world.body(id).map_or(Cell::NIL, |body| body.props.get(Symbol::FACTION));
        let is_in_mind = memory[column::ALIVE] == Cell::TRUE && memory[column::READY_AT].float() <= now_s;
        is_in_mind
            && match kind {
                Some(kind) => memory[column::KIND] == Cell::symbol(kind),
                None if which == 0.0 => are_allies(own, faction()),
                None => ![own, Cell::NIL].contains(&faction()),
            }
    };
    let places =
        exchange.memories().filter(is_wanted).map(|memory| Vec3::from(read_pos(memory, column::POS)));
    turn.pending.points.others.clear();
    turn.pending.points.others.extend(places);
}

pub const POINTS: &[(&str, Quick)] = &[
    ("clear_points", |Context { turn, .. }, _, _| {
        turn.pending.points.clear();
        Ok(0.0)
    }),
    ("add_point", |Context { turn, .. }, _, args| from_1(turn.pending.points.add(vector(args)))),
    ("add_ring", |Context { turn, .. }, _, args| {
        turn.pending.points.add_ring(vector(args), args[3] as f32, args[4] as usize, args[5] as f32);
        Ok(0.0)
    }),
    ("add_grid", |Context { turn, .. }, _, args| {
        turn.pending.points.add_grid(vector(args), args[3] as f32, args[4] as f32);
        Ok(0.0)
    }),
    ("find_point", |Context { turn, .. }, _, args| from_1(turn.pending.points.find(vector(args)))),
    ("point_with_id", |Context { turn, .. }, _, args| from_1(turn.pending.points.with_id(args[0] as u64))),
    // Gives how many there are, with whether any were left out as the result.
    ("open_points", |Context { turn, .. }, cells, _| {
        turn.pending.points.open(cells);
        cells[at::RESULT] = Cell::boolean(turn.pending.points.is_cut_short);
        Ok(turn.pending.points.count() as f64)
    }),
    ("show_point", |Context { turn, .. }, cells, args| {
        let pos = turn.pending.points.get(from_0(args[0])).ok_or("there is no such point")?;
        write_pos(cells, at::MESSAGE, pos.into());
        Ok(0.0)
    }),
    ("rank_points", |Context { turn, .. }, cells, args| {
        Ok(turn.pending.points.rank(cells, turn.body.pos.into(), args[0] as usize) as f64)
    }),
    ("ranked_point", |Context { turn, .. }, _, args| from_1(turn.pending.points.ranked(from_0(args[0])))),
    // These take a column first. What is left out is NaN, and so is what comes of it.
    ("fill_distances", |Context { turn, .. }, cells, args| {
        let (to, less_m) = (vector(&args[1..]), args[4] as f32);
        turn.pending.points.fill(cells, args[0] as usize, |pos| (pos.distance(to) - less_m).abs());
        Ok(0.0)
    }),
    ("fill_heights", |Context { turn, .. }, cells, args| {
        turn.pending.points.fill(cells, args[0] as usize, |pos| pos.y - args[1] as f32);
        Ok(0.0)
    }),
    ("fill_angles", |Context { turn, .. }, cells, args| {
        let (apex, way) = (vector(&args[1..]), vector(&args[4..]));
        turn.pending.points.fill(cells, args[0] as usize, |pos| {
            let to = pos - apex;
            libm::atan2f((way.x * to.z - way.z * to.x).abs(), way.x * to.x + way.z * to.z + 0.0).to_degrees()
        });
        Ok(0.0)
    }),
    ("fill_nearest", |context, cells, args| {
        list_others(context, cells, args[1], name(args[2]).ok());
        let points = &context.turn.pending.points;
        points.fill(cells, args[0] as usize, |pos| {
            let squares = points.others.iter().map(|other| pos.distance_squared(*other));
            // `f32::min` is slower, for minding NaN, and no point is that.
            squares.fold(f32::INFINITY, |least, square| if square < least { square } else { least }).sqrt()
        });
        Ok(0.0)
    }),
    ("fill_claimed", |Context { turn, .. }, cells, args| {
        let (spots, id) = (turn.read_board().spots(), turn.body.id);
        let is_taken = |pos: Vec3| !spots.is_empty() && spots.is_taken(id, pos.into(), args[1] as f32);
        turn.pending.points.fill(cells, args[0] as usize, |pos| f32::from(is_taken(pos)));
        Ok(0.0)
    }),
    // Gives whether anything at all is claimed.
    ("rule_out_claimed", |Context { turn, .. }, cells, args| {
        let (spots, id) = (turn.read_board().spots(), turn.body.id);
        if !spots.is_empty() {
            let score = |pos: Vec3| if spots.is_taken(id, pos.into(), args[0] as f32) { -1.0 } else { 1.0 };
            turn.pending.points.fill(cells, SCORE, score);
        }
        Ok((!spots.is_empty()).into())
    }),
    ("is_claimed", |Context { turn, .. }, _, args| {
        Ok(turn.read_board().spots().is_taken(turn.body.id, vector(args).into(), args[3] as f32).into())
    }),
];

pub fn add_functions(lua: &Lua, native: &Table) -> mlua::Result<()> {
    add!(lua, native, "add_zone", |_, (name, areas, step_m): (String, Option<Vec<String>>, Option<f32>)| {
        in_turn(|Context { turn, .. }, _| {
            if let Some((zone, _)) = turn.read_board().zones.iter().find(|(zone, _)| zone.name == name) {
                turn.pending.points.add_zone(zone, &areas.unwrap_or_default(), step_m);
            }
            Ok(())
        })
    });
    add!(lua, native, "position_key", |_, (pos, is_spaced): (mlua::Vector, bool)| {
        let pos = [pos.x(), pos.y(), pos.z()];
        Ok((position_key(pos, is_spaced), position_id(pos) as f64))
    });
    Ok(())
}
