//! Looking, counting and remembering.

use super::{answer, entity, index_or_none, name};
use crate::agent::exchange::RESULT;
use crate::agent::{Look, Turn, Verdict};
use crate::script::engine::{Context, Quick};
use crate::world::{Body, Cell, Symbol, Test, are_allies};

/// A snapshot may have to hold the parts of a look.
fn finite(number: f64) -> f32 {
    if number.is_nan() { -1.0 } else { (number as f32).clamp(f32::MIN, f32::MAX) }
}

/// A value that a script has given as a number, or else by its code.
fn value(number: f64, code: f64) -> Cell {
    if code > 0.0 { Cell::coded(code as u32) } else { Cell::number(number + 0.0) }
}

fn look(turn: &mut Turn<'_>, &[sense, range_m, angle_deg, attention, line_of_sight, ..]: &[f64; 9]) -> Look {
    if turn.resolved.mould.has_veils {
        turn.pending.narrowing.veiled = turn.veiled();
    }
    Look {
        sense: (sense >= 0.0).then_some(sense as usize),
        range_m: finite(range_m).max(-1.0),
        angle_deg: finite(angle_deg),
        attention: (attention as usize).min(128),
        line_of_sight: line_of_sight > 0.0,
        narrowing: std::mem::take(&mut turn.pending.narrowing),
    }
}

pub const SENSES: &[(&str, Quick)] = &[
    ("look", |Context { turn, .. }, cells, args| {
        let look = look(turn, args);
        Ok(turn.look(&mut turn.exchange(cells), &look) as f64)
    }),
    ("count", |Context { turn, .. }, _, args| {
        let mut look = look(turn, args);
        look.narrowing.enough = (args[3] > 0.0).then_some(args[3].ceil() as usize);
        Ok(turn.count(look) as f64)
    }),
    ("survey", |Context { turn, .. }, _, args| {
        let look = look(turn, args);
        Ok(turn.survey(look) as f64)
    }),
    ("survey_deaths", |Context { turn, .. }, _, args| {
        if !turn.resolved.mould.notices_deaths {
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
        let id = value(args[0], args[1]).value().as_id();
        Ok(index_or_none(id.and_then(|id| turn.hear_of(&mut turn.exchange(cells), id))))
    }),
    ("follow_threats", |Context { turn, .. }, cells, _| {
        Ok(turn.follow_threats(&mut turn.exchange(cells)) as f64)
    }),
    // These narrow the next look, count or survey.
    ("with_property", |Context { turn, .. }, _, &[property, number, code, ..]| {
        turn.pending.narrowing.property = Some((name(property)?, value(number, code)));
        Ok(0.0)
    }),
    ("also", |Context { turn, .. }, _, &[property, is_in_list, number, code, ..]| {
        let test = if is_in_list > 0.0 { Test::Has } else { Test::Is };
        turn.pending.narrowing.also = Some(test(name(property)?, value(number, code)));
        Ok(0.0)
    }),
    ("in_box", |Context { turn, .. }, _, &[behind_m, ahead_m, left_m, right_m, ..]| {
        turn.pending.narrowing.turned_box =
            Some([[-behind_m, ahead_m].map(finite), [-left_m, right_m].map(finite)]);
        Ok(0.0)
    }),
    ("at_heights", |Context { turn, .. }, _, &[below_m, above_m, ..]| {
        turn.pending.narrowing.heights_m = Some([-below_m, above_m].map(finite));
        Ok(0.0)
    }),
    ("of_faction", |Context { turn, .. }, _, args| {
        turn.pending.narrowing.faction = Some(name(args[0])?);
        Ok(0.0)
    }),
    ("of_kind", |Context { turn, .. }, _, args| {
        let kind = name(args[0])?;
        let noticed = &turn.resolved.mould.noticed;
        let mut named = (0..noticed.len()).filter(|&index| noticed[index].kind == kind).peekable();
        if named.peek().is_none()
            && turn.resolved.mould.tree.at(&format!("observe.kinds.{}", kind.as_str())).is_none()
        {
            return Err(format!(
                "this mind does not notice `{}`; add it to `kinds` in observe.lua",
                kind.as_str()
            ));
        }
        let kinds = turn.pending.narrowing.kinds.get_or_insert_default();
        for index in named {
            kinds.extend((!kinds.contains(&index)).then_some(index));
        }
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
    ("is_living", |Context { turn, .. }, cells, args| {
        Ok(turn.living(&turn.exchange(cells), args[0] as usize).is_some().into())
    }),
    ("is_hidden", |Context { turn, .. }, cells, args| {
        let body = turn.living(&turn.exchange(cells), args[0] as usize);
        Ok(body.is_some_and(|body| !turn.world.can_see(turn.body, body.id, body.pos)).into())
    }),
    ("is_ally", |Context { turn, .. }, cells, args| {
        let own = turn.body.props.get(Symbol::FACTION);
        let other = |cells| turn.truth(&turn.exchange(cells), args[0] as usize, Symbol::FACTION);
        Ok((own != Cell::NIL && are_allies(own, other(cells))).into())
    }),
    ("kind_of", |Context { turn, .. }, cells, args| {
        let place = entity(&turn.exchange(cells), args[0]).and_then(|id| turn.world.place(id));
        answer(cells, place.map_or(Cell::NIL, |place| Cell::symbol(turn.world.kind_at(place))))
    }),
    ("game_sees", |Context { turn, .. }, cells, args| {
        let sees = turn.body.reach.as_ref().and_then(|reach| reach.sees.as_ref());
        let is_seen = sees
            .zip(entity(&turn.exchange(cells), args[0]))
            .map(|(sees, id)| sees.binary_search(&id).is_ok());
        answer(cells, is_seen.map_or(Cell::NIL, Cell::boolean))
    }),
    ("has_walls", |Context { turn, .. }, _, _| Ok((!turn.world.walls.is_empty()).into())),
    // Gives the memory's index, with whether it was news as the result.
    ("believe", |Context { turn, .. }, cells, args| {
        let (index, is_news) = turn.believe(&mut turn.exchange(cells), args[0] as usize).unzip();
        cells[RESULT] = Cell::boolean(is_news == Some(true));
        Ok(index_or_none(index))
    }),
    ("standing", |Context { turn, .. }, _, args| {
        let faction = |body: &Body| body.props.get(Symbol::FACTION);
        Ok(match value(args[0], args[1]).value().as_id().and_then(|id| turn.world.body(id)) {
            None => 0.0,
            Some(body) if !body.is_alive(turn.resolved.mould.life) => 1.0,
            Some(body) => 2.0 + f64::from(are_allies(faction(turn.body), faction(body))),
        })
    }),
    ("own", |Context { turn, .. }, cells, args| answer(cells, turn.body.props.get(name(args[0])?))),
    ("global", |Context { turn, .. }, cells, args| {
        turn.pending.doze.reads_globals = true;
        answer(cells, turn.world.globals.get(name(args[0])?))
    }),
    ("id", |Context { turn, .. }, cells, args| match args[0] {
        own if own < 0.0 => answer(cells, Cell::of_id(turn.body.id, &turn.world.texts)),
        index => {
            let id = entity(&turn.exchange(cells), index);
            answer(cells, id.map_or(Cell::NIL, |id| Cell::of_id(id, &turn.world.texts)))
        }
    }),
];

/// Those that list give how many there are to peek at.
pub const VEILS: &[(&str, Quick)] = &[
    ("list_untested_in_view", |Context { turn, .. }, _, args| {
        let look = look(turn, args);
        Ok(turn.list_untested_in_view(&look) as f64)
    }),
    ("list_untested_threats", |Context { turn, .. }, _, _| {
        let ids: Vec<_> = turn.pending.threats.iter().map(|(id, _)| id).collect();
        Ok(turn.list_untested(ids) as f64)
    }),
    ("list_untested_memory", |Context { turn, .. }, cells, args| {
        Ok(turn.list_untested(entity(&turn.exchange(cells), args[0])) as f64)
    }),
    ("list_untested_source", |Context { turn, .. }, _, args| {
        Ok(turn.list_untested(turn.source_of(args[0] as usize)) as f64)
    }),
    ("list_all", |Context { turn, .. }, _, args| {
        let mut look = look(turn, args);
        look.narrowing.veiled.clear();
        Ok(turn.list_all(&look) as f64)
    }),
    ("peek", |Context { turn, .. }, cells, args| {
        Ok(index_or_none(turn.peek(&mut turn.exchange(cells), args[0] as usize)))
    }),
    ("end_peek", |Context { turn, .. }, cells, args| {
        let verdict = [Verdict::Leave, Verdict::Veil, Verdict::Remember][(args[0] as usize).min(2)];
        turn.end_peek(&mut turn.exchange(cells), verdict);
        Ok(0.0)
    }),
    ("census", |Context { turn, .. }, _, args| Ok(turn.census(name(args[0])?).into())),
];
