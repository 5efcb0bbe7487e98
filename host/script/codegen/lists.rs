//! Writes the Luau that shows an agent's lists as lists of ordinary tables, and writes them back.
//!
//! A list is unpacked when a script first asks for it, so one that a turn does not touch costs it nothing.
//! Between turns each is an empty table, with room for one row: Luau is slow to find that there is none beyond its room.

use std::fmt::Write;

use super::methods::{emit, literal, quoted};
use crate::agent::{Layout, exchange};
use crate::limits;
use crate::world::{Cell, Symbol};

/// Statements for each place in a program.
#[derive(Default)]
pub struct ListCode {
    /// Once, when it is built.
    pub setup: String,
    pub enter: String,
    pub leave: String,
    /// Clears the references to a forgotten `memory`.
    pub release: String,
}

impl ListCode {
    pub fn new(layout: &Layout) -> Self {
        let mut code = Self::default();
        emit!(
            code.setup,
            "local lists, empty, pack, finish = program.lists, program.empty, program.pack, program.finish"
        );
        emit!(code.enter, "local lists, empty, finish = lists, empty, finish");
        emit!(code.enter, "local filled = buffer.readf64(cells, {})", exchange::FILLED_LISTS * 8);
        for (index, (name, fields)) in layout.lists.iter().enumerate() {
            code.add(index, name.as_str(), fields);
        }
        code
    }

    fn add(&mut self, index: usize, name: &str, fields: &[(Symbol, Cell)]) {
        let key = quoted(name);
        let slot = index + 1;
        let bit = 1_u32 << index;
        let [mut starts, mut reads, mut writes, mut clears] = <[String; 4]>::default();
        for (column, &(field, start)) in fields.iter().enumerate() {
            let blame = quoted(&format!("`{}` in a row of agent.lists.{name}", field.as_str()));
            let field = quoted(field.as_str());
            let at = format!("at + {}", column * 8);
            let literal = literal(&start.value());
            emit!(starts, "[{field}] = {literal},");
            emit!(writes, "x = row[{field}]\nif type(x) == \"number\" then buffer.writef64(cells, {at}, x)");
            if start.code().is_none() {
                emit!(reads, "row[{field}] = buffer.readf64(cells, {at})");
                emit!(writes, "elseif x == nil then buffer.writef64(cells, {at}, {literal})");
                emit!(writes, "else misfit({blame}, x) end");
            } else {
                emit!(reads, "x = buffer.readf64(cells, {at})");
                emit!(reads, "if x ~= x then x = things[buffer.readu32(cells, {at})]");
                emit!(reads, "if x == nil then x = read_name({at}) or false end end\nrow[{field}] = x");
                let low = Cell::FALSE.id() as u32;
                let high = Cell::FALSE.id() >> 32;
                emit!(writes, "elseif x == false then buffer.writeu32(cells, {at}, {low})");
                emit!(writes, "buffer.writeu32(cells, {at} + 4, {high})");
                emit!(writes, "else write_name({at}, if x == nil then {literal} else x, {blame}) end");
                emit!(clears, "if row[{field}] == memory then row[{field}] = false end");
            }
        }
        let most = limits::LIST_CELLS / fields.len();
        let width = fields.len() * 8;
        let at = format!("local at: number = {} + (place - 1) * {width}", exchange::ROWS * 8);
        let too_long = quoted(&format!("agent.lists.{name} has more than {most} rows, which is the limit"));
        emit!(
            self.setup,
            "do local rows, pool = table.create(1), {{}}
            empty[{slot}], program.names[{slot}], program.starts[{key}] = rows, {key}, {{ {starts} }}
            program.unpack[{key}] = function()
                local cells: buffer, things, rows, pool, count, x = cells, things, rows, pool, load_list({index}), nil
                for place = 1, count do
                    {at}
                    local row = pool[place]
                    if not row then row = new_row(program, {key}); pool[place] = row end
                    {reads}rows[place] = row
                end
                for place = #rows, count + 1, -1 do rows[place] = nil end
                return rows
            end
            pack[{slot}] = function(rows)
                local cells: buffer, x = cells, nil
                if #rows > {most} then error({too_long}, 0) end
                for place = 1, #rows do
                    {at}
                    local row = rows[place]
                    {writes}
                end
                keep_list({index}, #rows)
            end end"
        );
        emit!(self.enter, "if bit32.btest(filled, {bit}) then lists[{key}] = nil end");
        emit!(
            self.leave,
            "if bit32.btest(filled, {bit}) then finish({slot}, rawget(lists, {key})) lists[{key}] = empty[{slot}]
            else x = lists[{key}]
            if x[1] or not rawequal(x, empty[{slot}]) then finish({slot}, x) lists[{key}] = empty[{slot}] end end"
        );
        if !clears.is_empty() {
            emit!(self.release, "for _, row in ipairs(rawget(lists, {key}) or bridge.NONE) do {clears} end");
        }
    }
}
