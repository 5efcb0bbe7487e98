//! The numbers of one compiled mould, and its agents' own texts.
//! All its agents share these tables, so before each turn the numbers that
//! differ from the last agent's are written in: usually none.

use mlua::{Buffer, IntoLua, LuaString, Table};

use crate::Value;
use crate::agent::Lessons;
use crate::methods::Resolved;

pub struct Block {
    /// What compiled functions read.
    pub buffer: Buffer,
    /// Where scripts read each number.
    pub places: Vec<Option<(Table, LuaString)>>,
    /// Where they read each text, with the blank that it fills.
    pub blanks: Vec<(Table, mlua::Value, String)>,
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
            blanks: Vec::new(),
            held: vec![f64::NAN; size],
            serial: 0,
            learned: Vec::new(),
        })
    }

    pub fn hold(&mut self, resolved: &Resolved, lessons: &Lessons) -> mlua::Result<()> {
        if self.serial != resolved.serial {
            self.serial = 0;
            self.learned = Vec::new();
            resolved.numbers.iter().enumerate().try_for_each(|(index, &number)| self.write(index, number))?;
            for (table, key, blank) in &self.blanks {
                write_frozen(table, key, Value::spell_text(resolved.texts.get(blank).unwrap_or(blank)))?;
            }
            self.serial = resolved.serial;
        }
        if self.learned.is_empty() && lessons.is_empty() {
            return Ok(());
        }
        let lessons =
            lessons.iter().filter_map(|&(path, lesson)| Some((resolved.mould.tunable(path)?, lesson)));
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
            write_frozen(table, key, number)?;
        }
        self.held[index] = number;
        Ok(())
    }
}

fn write_frozen(table: &Table, key: impl IntoLua, value: impl IntoLua) -> mlua::Result<()> {
    table.set_readonly(false);
    let written = table.raw_set(key, value);
    table.set_readonly(true);
    written
}
