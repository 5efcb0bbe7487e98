//! A table as rows of text, whatever kind of file it came from.

use crate::Problem;

#[derive(Clone, Debug)]
pub struct Cell {
    /// From 0.
    pub column: u32,
    pub text: String,
    pub held: Held,
}

/// What a cell held, before it became text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    Text,
    /// So its point is a decimal point.
    Number,
    /// A date or an error, which is fine only in a column that is for people.
    Spoilt,
    /// A formula whose value was never saved.
    Unworked,
}

pub const UNWORKED: &str =
    "this formula has no saved value; open the workbook in a spreadsheet, and save it again";

/// A row that has something in it.
#[derive(Debug, Default)]
pub struct Row {
    /// As a spreadsheet shows it.
    pub number: u32,
    /// As a text editor does. It is higher below a cell that has several lines.
    pub line: u32,
    /// Those that are not blank.
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn push(&mut self, column: u32, text: &str, held: Held) {
        if !text.trim().is_empty() {
            self.cells.push(Cell { column, text: text.trim().into(), held });
        }
    }

    pub fn problem(&self, file: &str, column: u32, message: impl std::fmt::Display) -> Problem {
        Problem::at(file, self.line, format!("row {}, column {}: {message}", self.number, letters(column)))
    }
}

/// A, B, ... Z, AA.
pub fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

pub fn no_header(file: &str) -> Problem {
    Problem::at(
        file,
        1,
        "there is no header; expected a row with the cells unit, monster, conditions and actions",
    )
}

pub fn too_many_rows(file: &str, line: u32) -> Problem {
    Problem::at(
        file,
        line,
        format!("this table has more than {} rows, which is the limit", crate::limits::UNITS),
    )
}
