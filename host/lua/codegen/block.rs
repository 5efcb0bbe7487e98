//! The numbers of one compiled shape. All its agents share these tables, so before each turn the numbers that
//! differ from the last agent's are written in: usually none.

use mlua::{Buffer, LuaString, Table};

use crate::agent::Lessons;
use crate::methods::Resolved;

pub struct Block {
    /// What compiled functions read.
    pub buffer: Buffer,
    /// Where scripts read each number.
    pub places: Vec<Option<(Table, LuaString)>>,
    held: Vec<f64>,
    /// Whose numbers are held, apart from the `learned` ones.
    serial: u64,
    learned: Vec<usize>,
}

impl Block {
    pub fn new(lua: &mlua::Lua, size: usize) -> mlua::Result<Self> {
        let buffer = lua.create_buffer_with_capacity(size * 8)?;
        Ok(Self {
            buffer,
            places: vec![None; size],
            held: vec![f64::NAN; size],
            serial: 0,
            learned: Vec::new(),
        })
    }

    pub fn hold(&mut self, resolved: &Resolved, lessons: &Lessons) -> mlua::Result<()> {
        if self.serial != resolved.serial {
            (self.serial, self.learned) = (0, Vec::new());
            resolved.numbers.iter().enumerate().try_for_each(|(index, &number)| self.write(index, number))?;
            self.serial = resolved.serial;
        }
        if self.learned.is_empty() && lessons.is_empty() {
            return Ok(());
        }
        let lessons =
            lessons.iter().filter_map(|&(path, lesson)| Some((resolved.shape.tunable(path)?, lesson)));
        while let Some(index) = self.learned.pop() {
            if !lessons.clone().any(|(tunable, _)| tunable.index == index) {
                self.write(index, resolved.numbers[index])?;
            }
        }
        for (tunable, lesson) in lessons {
            self.learned.push(tunable.index);
            self.write(tunable.index, tunable.with_lesson(resolved.numbers[tunable.index], lesson))?;
        }
        Ok(())
    }

    fn write(&mut self, index: usize, number: f64) -> mlua::Result<()> {
        if self.held[index].to_bits() == number.to_bits() {
            return Ok(());
        }
        self.buffer.write_bytes(index * 8, &number.to_le_bytes());
        if let Some((table, key)) = &self.places[index] {
            table.set_readonly(false);
            let written = table.raw_set(key, number);
            table.set_readonly(true);
            written?;
        }
        self.held[index] = number;
        Ok(())
    }
}
