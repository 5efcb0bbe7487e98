//! Writes a position query's conditions and considerations as loops over all of its points.
//!
//! Each input that has a column is worked out once, ahead of the loop. What is dear is left to the scripts.

use std::cell::RefCell;
use std::fmt::Write;

use super::methods::{Compiler, Entry, LOCALS, emit};
use crate::agent::exchange;
use crate::agent::points::{COLUMNS, SCORE, SINGLE, column_at};
use crate::methods::language::inputs_in;

/// The arguments of `fill_column` for each column that a loop reads.
#[derive(Default)]
pub struct Columns(RefCell<Vec<String>>);

impl Columns {
    /// An expression for an input of the point in the loop, unless there are no more columns.
    pub(super) fn read(&self, fill: &str) -> Option<String> {
        let mut fills = self.0.borrow_mut();
        let nth = fills.iter().position(|held| held == fill).unwrap_or(fills.len());
        let column = Some(SINGLE + 1 + nth).filter(|&column| column < COLUMNS)?;
        if nth == fills.len() {
            fills.push(fill.into());
        }
        Some(format!("buffer.readf64(cells, point_at + {})", column_at(column) * 8))
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn is_dear(&self, entry: &Entry<'a>) -> bool {
        inputs_in(entry.node).any(|(name, _)| self.mould.inputs.get(name).is_some_and(|input| input.is_dear))
    }

    /// A function expression, of `agent, target, count, report`, which gives whether it has left anything dear undone.
    /// Without a count it only runs the other queries that it reads.
    fn over_points(&self, entries: &[Entry<'a>], loops: impl FnOnce(&Compiler<'a>) -> String) -> String {
        let looping = Compiler { columns: Some(Columns::default()), ..*self };
        let loops = loops(&looping);
        let names = || entries.iter().flat_map(|entry| inputs_in(entry.node)).map(|(name, _)| name);
        let mut out = format!("function(agent, target, count, report)\n{LOCALS}\n{}\n", self.vigil(names()));
        emit!(out, "if not count then");
        for name in names().filter(|name| name.starts_with("query.")) {
            emit!(out, "do local _ = {} end", self.value(&self.read(name, None)));
        }
        emit!(out, "return end\nbuffer.writef64(cells, {}, 0)", exchange::POINT * 8);
        for (column, fill) in (SINGLE + 1..).zip(looping.columns.unwrap_or_default().0.into_inner()) {
            emit!(out, "fill_column({column}, {fill})");
        }
        out + &format!("{loops}\nreturn {} end", entries.iter().any(|entry| self.is_dear(entry)))
    }

    /// `body` sets `score`, for a point that is still in the running.
    fn each_point(body: &str) -> String {
        let score = format!("cells, point_at + {}", column_at(SCORE) * 8);
        format!(
            "for point = 1, count do local point_at: number = (point - 1) * 8
            if buffer.readf64({score}) >= 0 then buffer.writef64(cells, {}, point)
            {body}
            buffer.writef64({score}, score) end end",
            exchange::POINT * 8
        )
    }

    pub(super) fn sift_points(&self, entries: &[Entry<'a>]) -> String {
        self.over_points(entries, |looping| {
            let mut tests = String::new();
            for entry in entries.iter().filter(|entry| !self.is_dear(entry)) {
                emit!(tests, "if ok then");
                looping.condition(entry, entry.key, &mut tests);
                emit!(tests, "end");
            }
            if tests.is_empty() {
                return tests;
            }
            Self::each_point(&format!(
                "local ok, unmet = true, nil\n{tests}
                if report and not ok then report(point, unmet) end
                local score = if ok then 1 else -1"
            ))
        })
    }

    pub(super) fn score_points(&self, entries: &[Entry<'a>]) -> String {
        self.over_points(entries, |looping| {
            let case = |has_target, explained| {
                let (shares, report) = if explained {
                    ("local shares = {}", "report(point, average, shares)")
                } else {
                    ("", "")
                };
                let average = looping.average_of_point(entries, has_target, explained);
                Self::each_point(&format!("{shares}\n{average}\n{report}\nlocal score = average"))
            };
            format!(
                "{}local hope = 0
                if target then local at: number = target._at
                if report then {} else {} end
                elseif report then {} else {} end",
                looping.numbers_ahead(entries),
                case(true, true),
                case(true, false),
                case(false, true),
                case(false, false),
            )
        })
    }
}
