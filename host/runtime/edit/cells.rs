//! The edits that write in an agent's cells: its state, and what it believes.

use super::change_seat;
use crate::agent::exchange::{entity_of, write_pos};
use crate::agent::{blank_memory, column, seconds, sight};
use crate::runtime::Sim;
use crate::runtime::roster::Seat;
use crate::world::{Cell, Symbol, is_on_the_map};
use crate::{Error, Fields, Result, Value, limits};

pub fn believe(sim: &mut Sim, id: u64, about: u64, fields: &Fields) -> Result<()> {
    let index = sim.roster.find(id)?;
    let world = &sim.world;
    let makeups = &sim.makeups;
    let now = sim.clock.now;
    change_seat(&mut sim.roster.seats[index], makeups, |seat| {
        let mould = &makeups[seat.makeup].resolved.mould;
        let count = seat.layout.memories(&seat.agent.cells).len();
        let start = memory_start(seat, memory_of(seat, about).unwrap_or(count));
        let is_new = start == seat.agent.cells.len();
        if is_new {
            let place = world.place(about).filter(|_| about != id && count < limits::MEMORIES);
            let noticed = place.and_then(|place| Some(&mould.noticed[mould.noticing(world.kind_at(place))?]));
            let cannot =
                || Error::refused(format!("entity {about} is not something that agent {id} can notice"));
            let ((place, noticed), own) = place.zip(noticed).zip(world.body(id)).ok_or_else(cannot)?;
            seat.agent.cells.extend(blank_memory(&seat.layout));
            sight(&mut seat.agent.cells[start..], own, world.at(place), noticed, mould.life);
        }
        let memory = &mut seat.agent.cells[start..][..seat.layout.columns.len()];
        fields.iter().try_for_each(|(name, value)| set_belief(memory, &seat.layout.columns, name, value))?;
        if is_new || !fields["age_s"].is_nil() {
            // Ages are kept as they were at the agent's last turn.
            let since_s = seconds(now.saturating_sub(seat.agent.last_turn));
            memory[column::AGE] = Cell::number(memory[column::AGE].float() - since_s);
        }
        Ok(())
    })?;
    sim.roster.rouse(index);
    Ok(())
}

pub fn forget(seat: &mut Seat, about: u64) -> Result<()> {
    let start = memory_start(seat, memory_of(seat, about)?);
    seat.agent.cells[start + column::KIND] = Cell::NIL;
    seat.layout.compact(&mut seat.agent);
    Ok(())
}

pub fn memory_of(seat: &Seat, id: u64) -> Result<usize> {
    let place = seat.layout.memories(&seat.agent.cells).position(|memory| entity_of(memory) == Some(id));
    place.ok_or_else(|| Error::refused(format!("the agent has no memory of entity {id}")))
}

fn memory_start(seat: &Seat, index: usize) -> usize {
    seat.layout.state.len() + index * seat.layout.columns.len()
}

/// The cell for a value, if it is of the same sort as the one that its field starts with.
fn cell_like(start: Cell, name: &str, value: &Value) -> Result<Cell> {
    let cell = Cell::new(value).map_err(|cause| Error::refused(format!("`{name}`: {cause}")))?;
    if start == Cell::NIL
        || (start.code().is_some() == cell.code().is_some()
            && !matches!(value, Value::List(_) | Value::Table(_)))
    {
        return Ok(cell);
    }
    let expected = if start.code().is_some() { "text, true or false" } else { "a number" };
    Err(Error::refused(format!("`{name}` is {value:.60}; expected {expected}")))
}

pub fn set_state(seat: &mut Seat, fields: &Fields) -> Result<()> {
    for (name, value) in fields.iter() {
        let declared = seat.layout.state.iter().map(|(name, _)| name.as_str());
        let index =
            seat.layout.state_cell(name).ok_or_else(|| Error::unknown("state field", name, declared))?;
        let start = seat.layout.state[index].1;
        seat.agent.cells[index] = match value.as_id() {
            Some(id) if start.code().is_some() => Cell::memory(memory_of(seat, id)?),
            _ if value.is_nil() => start,
            _ => cell_like(start, name, value)?,
        };
    }
    Ok(())
}

fn set_belief(memory: &mut [Cell], columns: &[(Symbol, Cell)], name: &str, value: &Value) -> Result<()> {
    if name == "pos" {
        let pos = value.as_pos().filter(|&pos| is_on_the_map(pos));
        write_pos(
            memory,
            column::POS,
            pos.ok_or_else(|| Error::refused("`pos` must be three finite numbers"))?,
        );
        return Ok(());
    }
    let names = columns.iter().map(|(name, _)| name.as_str()).enumerate();
    let open = names.filter(|(index, name)| {
        ![column::ID, column::KIND, column::DISTANCE].contains(index) && !name.starts_with("pos.")
    });
    let Some((index, _)) = open.clone().find(|(_, known)| *known == name) else {
        return Err(Error::unknown("memory field", name, open.map(|(_, name)| name).chain(["pos"])));
    };
    memory[index] = cell_like(columns[index].1, name, value)?;
    Ok(())
}
