//! The header: which column is which.

use super::cell::plain;
use super::sheet::{Row, letters};
use crate::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Unit,
    Monster,
    Name,
    Note,
    Label,
    Active,
    Conditions,
    Actions,
    Interval,
    Priority,
    Chance,
    FirstWait,
}

/// Each with its name, and then its other spellings.
pub const COLUMNS: [(Column, &[&str]); 12] = [
    (Column::Unit, &["unit"]),
    (Column::Monster, &["monster", "怪物id"]),
    (Column::Name, &["name", "怪物名称"]),
    (Column::Note, &["note", "描述"]),
    (Column::Label, &["label", "标号"]),
    (Column::Active, &["active", "初始激活"]),
    (Column::Conditions, &["conditions", "condition", "条件"]),
    (Column::Actions, &["actions", "action", "反馈"]),
    (Column::Interval, &["interval", "间隔时间", "interval_ms"]),
    (Column::Priority, &["priority", "优先级"]),
    (Column::Chance, &["chance", "几率"]),
    (Column::FirstWait, &["first_wait", "firstwait", "首次等待"]),
];

/// Words that are only warned of, since a column that has one may be about something else.
const SYNONYMS: [(&str, Column); 7] = [
    ("cooldown", Column::Interval),
    ("cd", Column::Interval),
    ("冷却", Column::Interval),
    ("冷却时间", Column::Interval),
    ("probability", Column::Chance),
    ("概率", Column::Chance),
    ("enabled", Column::Active),
];

impl Column {
    pub const REQUIRED: [Self; 4] = [Self::Unit, Self::Monster, Self::Conditions, Self::Actions];

    pub fn name(self) -> &'static str {
        COLUMNS[self as usize].1[0]
    }

    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Name | Self::Note)
    }
}

/// A heading in lower case without spaces, and what it has in brackets, as in `interval (ms)`.
fn parts(heading: &str) -> (String, String) {
    let heading: String = plain(heading).to_lowercase().split_whitespace().collect();
    let (name, remark) = heading.split_once('(').unwrap_or((&heading, ""));
    (name.into(), remark.trim_end_matches(')').into())
}

fn column_of(heading: &str) -> Option<Column> {
    let name = parts(heading).0;
    COLUMNS.iter().find(|(_, names)| names.contains(&&*name)).map(|(column, _)| *column)
}

/// A title may say "Unit" too, but it stands alone.
pub fn is_header(row: &Row) -> bool {
    row.cells.len() > 1
        && row.cells.iter().any(|cell| cell.text.len() < 64 && column_of(&cell.text) == Some(Column::Unit))
}

/// Where each column is, in the order of [`COLUMNS`].
pub type Places = [Option<u32>; COLUMNS.len()];

pub fn places(file: &str, header: &Row, problems: &mut Vec<Problem>, warnings: &mut Vec<Problem>) -> Places {
    let mut places = Places::default();
    for (cell, column) in header.cells.iter().filter_map(|cell| Some((cell, column_of(&cell.text)?))) {
        let mut refuse = |message: String| problems.push(header.problem(file, cell.column, message));
        if let Some(first) = places[column as usize].replace(cell.column) {
            refuse(format!(
                "column {} is `{}` too, and only one of them would count",
                letters(first),
                column.name()
            ));
        }
        if column == Column::Interval && ["s", "sec", "seconds", "秒"].contains(&&*parts(&cell.text).1) {
            refuse("intervals are in milliseconds, and this heading says seconds".into());
        }
    }
    for (column, names) in COLUMNS.iter().filter(|(column, _)| places[*column as usize].is_none()) {
        let others =
            header.cells.iter().filter(|cell| cell.text.len() < 64 && column_of(&cell.text).is_none());
        let is_like = |text: &str| {
            let is_part = |part: &str, whole: &str| part.len() >= 4 && whole.contains(part);
            let is_near = |name: &str| strsim::normalized_damerau_levenshtein(name, text) >= 0.7;
            names.iter().any(|name| is_near(name) || is_part(text, name) || is_part(name, text))
                || SYNONYMS.contains(&(text, *column))
        };
        let like = others.into_iter().find(|cell| is_like(&parts(&cell.text).0));
        let misspelt = like.map(|cell| {
            header.problem(
                file,
                cell.column,
                format!("`{}` is not a known column; did you mean `{}`?", cell.text, names[0]),
            )
        });
        if Column::REQUIRED.contains(column) {
            let hint = if header.cells.iter().all(|it| it.text.is_ascii()) {
                ""
            } else {
                "; is the PlanMethod's `encoding` right?"
            };
            let missing = format!("row {}: the header has no `{}` column{hint}", header.number, names[0]);
            problems.push(misspelt.unwrap_or_else(|| Problem::at(file, header.line, missing)));
        } else if !column.is_for_people() {
            warnings.extend(misspelt);
        }
    }
    places
}
