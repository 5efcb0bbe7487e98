//! A rule table's units, read from its rows and checked.

use std::fmt::Display;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::call::{Call, Parser};
use super::cell::{self, Interval, plain};
use super::columns::{COLUMNS, Column, Places, is_header, places};
use super::formulas::{Formulas, argument};
use super::sheet::{Cell, Held, Row, UNWORKED, letters};
use super::vocabulary::{Holds, Vocabulary};
use crate::methods::game::Game;
use crate::methods::node::{Layer, Node, Origin};
use crate::{Problem, Value, limits};

/// A table that is wrong in more ways than this has only these reported.
const MOST_PROBLEMS: usize = 1000;

/// Where a unit is written.
#[derive(Clone, Debug)]
pub struct Place {
    pub origin: Origin,
    /// Its row's number and where the columns are, unless it is written in the Method.
    in_sheet: Option<(u32, Arc<Places>)>,
}

impl Place {
    pub fn problem(&self, column: Column, message: impl Display) -> Problem {
        self.origin.problem(
            match self.in_sheet.as_ref().and_then(|(row, places)| Some((row, places[column as usize]?))) {
                Some((row, place)) => {
                    format!("row {row}, column {} ({}): {message}", letters(place), column.name())
                }
                None => format!("{}: {message}", column.name()),
            },
        )
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = self.origin.file.as_deref().unwrap_or("the PlanMethod");
        match &self.in_sheet {
            Some((row, _)) => write!(f, "row {row} of {file}"),
            None => write!(f, "line {} of {file}", self.origin.line),
        }
    }
}

#[derive(Debug)]
pub struct Unit {
    pub place: Place,
    pub monster: Value,
    pub name: String,
    pub note: String,
    pub label: Option<String>,
    pub active: bool,
    pub conditions: Vec<Call>,
    pub actions: Vec<Call>,
    pub once: bool,
    pub once_per_fight: bool,
    pub first_wait_ms: f64,
    pub first_spread_ms: f64,
    pub interval_ms: f64,
    pub spread_ms: f64,
    pub priority: f64,
    pub chance: f64,
}

impl Unit {
    /// What presets and tuning can change, under the names that they have in the PlanMethod's `units`.
    pub fn settings(&self) -> [(&'static str, Value); 8] {
        [
            ("interval_ms", self.interval_ms.into()),
            ("spread_ms", self.spread_ms.into()),
            ("once", self.once.into()),
            ("once_per_fight", self.once_per_fight.into()),
            ("first_wait_ms", self.first_wait_ms.into()),
            ("first_spread_ms", self.first_spread_ms.into()),
            ("priority", self.priority.into()),
            ("chance", self.chance.into()),
        ]
    }
}

#[derive(Debug)]
pub struct Table {
    pub vocabulary: Arc<Vocabulary>,
    pub game: Game,
    /// By id, in row order.
    pub units: IndexMap<String, Unit>,
    /// Each monster's units, as indices into those.
    pub monsters: FxHashMap<Value, Vec<usize>>,
    /// Each Act that an action starts, with the first unit that has one.
    pub acts: IndexMap<String, usize>,
    /// Likewise, each of the game's events and Operates that is named.
    pub named: IndexMap<(Holds, String), usize>,
    pub formulas: Formulas,
    pub warnings: Vec<Problem>,
}

/// The rows of a file, header first.
pub struct Sheet {
    pub file: Arc<str>,
    pub rows: Vec<Row>,
    /// It is in a pack or a run, so what used to be read as blank still is.
    pub is_stored: bool,
}

impl Table {
    /// `written` are the rows in the Method itself, which come after the file's.
    pub fn new(
        vocabulary: &Arc<Vocabulary>,
        game: &Game,
        sheet: Option<Sheet>,
        written: &[Node],
    ) -> Result<Self, Vec<Problem>> {
        let parser = Parser { vocabulary, game, remarks: Vec::new() };
        let mut reader =
            Reader { parser, units: IndexMap::new(), problems: Vec::new(), warnings: Vec::new() };
        if let Some(sheet) = sheet {
            reader.sheet(&sheet);
        }
        for row in written {
            let cells = COLUMNS.map(|(column, _)| {
                let value = row.child(column.name())?.leaf();
                let text = value.as_text().map_or_else(|| value.to_string(), |text| text.trim().into());
                let held = if value.as_number().is_some() { Held::Number } else { Held::Text };
                (!text.is_empty()).then_some(Cell { column: 0, text, held })
            });
            reader.row(
                Place { origin: row.origin.clone(), in_sheet: None },
                cells.each_ref().map(Option::as_ref),
            );
        }

        let Reader { units, mut problems, warnings, .. } = reader;
        let (monsters, acts, named, formulas) = <_>::default();
        let mut table = Self {
            vocabulary: vocabulary.clone(),
            game: game.clone(),
            units,
            monsters,
            acts,
            named,
            formulas,
            warnings,
        };
        table.index(&mut problems);
        if let Some(last) = problems.get(MOST_PROBLEMS).cloned() {
            problems.truncate(MOST_PROBLEMS);
            problems.push(Problem { message: "there are more problems from here on".into(), ..last });
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        table.lint();
        table.warnings.truncate(MOST_PROBLEMS);
        Ok(table)
    }

    fn index(&mut self, problems: &mut Vec<Problem>) {
        for (index, unit) in self.units.values_mut().enumerate() {
            let own = self.monsters.entry(unit.monster.clone()).or_default();
            own.push(index);
            if own.len() == limits::UNITS_OF_MONSTER + 1 && !unit.monster.is_nil() {
                let limit = limits::UNITS_OF_MONSTER;
                problems.push(
                    unit.place.problem(
                        Column::Monster,
                        format!("it has more than {limit} units, which is the limit"),
                    ),
                );
            }
            for act in
                unit.actions.iter().filter_map(|action| self.vocabulary.actions[&action.verb].act.as_ref())
            {
                if !self.acts.contains_key(act) {
                    self.acts.insert(act.clone(), index);
                }
            }
            let vocabulary = &self.vocabulary;
            let conditions =
                unit.conditions.iter().map(|it| (&vocabulary.conditions[&it.verb], it, Holds::Event));
            let actions = unit.actions.iter().map(|it| (&vocabulary.actions[&it.verb], it, Holds::Operate));
            for (verb, call, holds) in conditions.chain(actions) {
                if let Some(name) = argument(verb, call, holds).and_then(Value::as_text) {
                    self.named.entry((holds, name.into())).or_insert(index);
                }
            }
            for condition in &mut unit.conditions {
                self.formulas.add_condition(vocabulary, condition, &unit.place);
            }
            for action in &mut unit.actions {
                self.formulas.add_arguments(vocabulary, action, &unit.place);
            }
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a>,
    units: IndexMap<String, Unit>,
    problems: Vec<Problem>,
    warnings: Vec<Problem>,
}

type Cells<'a> = [Option<&'a Cell>; COLUMNS.len()];

impl<'a> Reader<'a> {
    fn sheet(&mut self, Sheet { file, rows, is_stored }: &Sheet) {
        let Some((header, rows)) = rows.split_first() else { return };
        let places = Arc::new(places(file, header, &mut self.problems, &mut self.warnings));
        if Column::REQUIRED.iter().any(|column| places[*column as usize].is_none()) {
            return;
        }
        for row in rows {
            let mut cells = places.map(|place| row.cells.iter().find(|cell| Some(cell.column) == place));
            for (cell, (column, _)) in cells.iter_mut().zip(COLUMNS) {
                let unworked =
                    cell.take_if(|it| it.held == Held::Unworked && (*is_stored || column.is_for_people()));
                if let Some(cell) = unworked.filter(|_| !column.is_for_people()) {
                    self.warnings.push(row.problem(
                        file,
                        cell.column,
                        format!("it is taken as blank, as {UNWORKED}"),
                    ));
                }
            }
            let repeats_header =
                cells[0].is_some_and(|unit| unit.text.starts_with(['u', 'U'])) && is_header(row);
            if self.problems.len() <= MOST_PROBLEMS && !repeats_header {
                let origin = Origin { layer: Layer::Method, file: Some(file.clone()), line: row.line };
                self.row(Place { origin, in_sheet: Some((row.number, places.clone())) }, cells);
            }
        }
    }

    /// A unit with a bad cell is kept, so that its id still counts as taken.
    fn row(&mut self, place: Place, cells: Cells<'_>) {
        if COLUMNS.iter().all(|(column, _)| column.is_for_people() || cells[*column as usize].is_none()) {
            return;
        }
        let at = (&place, &cells);
        let one = |cause| vec![cause];
        let id = self.cell(at, Column::Unit, |_, text| cell::name(text).map_err(one));
        let text = |column: Column| cells[column as usize].map(|cell| cell.text.clone()).unwrap_or_default();
        let within = |least, most| {
            move |_: &mut Parser<'a>, text: &str| {
                cell::number(text).and_then(|it| cell::within(it, least, most)).map_err(one)
            }
        };
        let monster = self.cell(at, Column::Monster, |parser, text| parser.id(text, "monster").map_err(one));
        let label = self.cell(at, Column::Label, |_, text| cell::name(text).map_err(one));
        let active = self.cell(at, Column::Active, |_, text| cell::flag(text).map_err(one));
        let conditions = self.cell(at, Column::Conditions, |parser, text| parser.calls(text, false));
        let actions = self.cell(at, Column::Actions, |parser, text| parser.calls(text, true));
        let interval = self.cell(at, Column::Interval, |_, text| cell::interval(text).map_err(one));
        let first_wait = self.cell(at, Column::FirstWait, |_, text| cell::wait(text).map_err(one));
        let priority = self.cell(at, Column::Priority, within(-1e9, 1e9));
        // No chance runs into the thousands.
        let chance = self.cell(at, Column::Chance, |parser, text| {
            within(0.0, 100.0)(parser, &cell::beyond_doubt(text.trim_end_matches('%').trim_end()))
        });

        let Some(id) = id else { return };
        if let Some(first) = self.units.get(&id) {
            return self.problems.push(
                place.problem(Column::Unit, format!("duplicate unit {id}; {} has it too", first.place)),
            );
        }
        let (interval_ms, spread_ms) = match interval {
            Some(Interval::Every(least_ms, spread_ms)) => (least_ms, spread_ms),
            _ => (0.0, 0.0),
        };
        let (first_wait_ms, first_spread_ms) = first_wait.unwrap_or_default();
        let unit = Unit {
            place,
            monster: monster.unwrap_or_default(),
            name: text(Column::Name),
            note: text(Column::Note),
            label,
            active: active.unwrap_or(true),
            conditions: conditions.unwrap_or_default(),
            actions: actions.unwrap_or_default(),
            once: interval == Some(Interval::Once),
            once_per_fight: interval == Some(Interval::OncePerFight),
            first_wait_ms,
            first_spread_ms,
            interval_ms,
            spread_ms,
            priority: priority.unwrap_or(0.0),
            chance: chance.unwrap_or(100.0),
        };
        self.units.insert(id, unit);
    }

    /// Gives nothing for a cell that is blank or wrong.
    fn cell<T>(
        &mut self,
        (place, cells): (&Place, &Cells<'_>),
        column: Column,
        read: impl FnOnce(&mut Parser<'a>, &str) -> Result<T, Vec<String>>,
    ) -> Option<T> {
        let read = match cells[column as usize] {
            Some(cell) if cell.held == Held::Unworked => Err(vec![UNWORKED.into()]),
            Some(cell) if cell.held == Held::Number => {
                read(&mut self.parser, &cell::beyond_doubt(&cell.text))
            }
            Some(cell) if cell.held == Held::Spoilt => {
                Err(vec![format!("the spreadsheet has made this cell {}", cell.text)])
            }
            Some(cell) => read(&mut self.parser, plain(&cell.text).trim()),
            None if Column::REQUIRED.contains(&column) => {
                Err(vec!["it is blank, and every row needs one".into()])
            }
            None => return None,
        };
        self.warnings.extend(self.parser.remarks.drain(..).map(|remark| place.problem(column, remark)));
        read.map_err(|causes| self.problems.extend(causes.iter().map(|cause| place.problem(column, cause))))
            .ok()
    }
}
