//! Which cell of an agent holds which field. Scripts declare the fields, so a reload can change them.

use serde::{Deserialize, Serialize};

use super::declarations::StateField;
use crate::limits;
use crate::world::{Cell, Symbol};

/// The columns that every memory starts with.
pub mod column {
    /// The entity's id or, for a Review or an event, its name.
    pub const ID: usize = 0;
    /// Nil in a memory that has been forgotten during this turn.
    pub const KIND: usize = 1;
    pub const AGE: usize = 2;
    pub const DISTANCE: usize = 3;
    pub const IMPORTANCE: usize = 4;
    /// x, y and z.
    pub const POS: usize = 5;
    pub const ALIVE: usize = 8;
    pub const SALIENCE: usize = 9;
    pub const READY_AT: usize = 10;

    pub const NAMES: [&str; 11] = [
        "id",
        "kind",
        "age_s",
        "distance_m",
        "importance",
        "pos.x",
        "pos.y",
        "pos.z",
        "alive",
        "salience",
        "ready_at_s",
    ];
}

/// Fields in the order of their cells, each with the value that it starts from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Named `group.field`.
    pub state: Vec<(Symbol, Cell)>,
    pub columns: Vec<(Symbol, Cell)>,
    /// Each list's name, and the fields of its rows.
    pub lists: Vec<(Symbol, Vec<(Symbol, Cell)>)>,
}

/// The list whose rows are Acts, and so have the fields of `act` too.
const BESIDE: &str = "beside";

impl Layout {
    pub fn new<'a>(
        declared: &[StateField],
        properties: impl Iterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let mut layout = Self { state: Vec::new(), columns: Vec::new(), lists: Vec::new() };
        for (index, name) in column::NAMES.into_iter().enumerate() {
            layout.columns.push((
                Symbol::new(name)?,
                if index == column::ALIVE { Cell::TRUE } else { Cell::number(0.0) },
            ));
        }
        for field in declared {
            let start = Cell::new(&field.start)?;
            let (group, name) = (field.group.as_str(), Symbol::new(&field.name)?);
            match group.strip_prefix("lists.") {
                Some(list) => layout.list_mut(Symbol::new(list)?).push((name, start)),
                None if group == "memory" => layout.columns.push((name, start)),
                None => layout.state.push((Symbol::new(&format!("{group}.{}", field.name))?, start)),
            }
            if group == "act" {
                layout.list_mut(Symbol::new(BESIDE)?).push((name, start));
            }
        }
        // A Review's score shares its column with a property of that name: no memory has both.
        let declared_columns = layout.columns.len();
        for name in properties.chain(["score"]) {
            let name = Symbol::new(name)?;
            match layout.column(name) {
                None => layout.columns.push((name, Cell::NIL)),
                Some(held) if held >= declared_columns => {}
                Some(_) => {
                    return Err(format!(
                        "the scripts use `{}` for a memory field of their own",
                        name.as_str()
                    ));
                }
            }
        }
        layout.check().map(|()| layout)
    }

    fn list_mut(&mut self, name: Symbol) -> &mut Vec<(Symbol, Cell)> {
        let index = self.lists.iter().position(|(held, _)| *held == name).unwrap_or(self.lists.len());
        if index == self.lists.len() {
            self.lists.push((name, Vec::new()));
        }
        &mut self.lists[index].1
    }

    pub fn check(&self) -> Result<(), String> {
        let built_in = self.columns.iter().map(|(name, _)| name.as_str()).take(column::NAMES.len());
        if !built_in.eq(column::NAMES) {
            return Err("a memory lacks its built-in fields".into());
        }
        if self.lists.iter().any(|(_, fields)| !(1..=limits::MEMORY_FIELDS).contains(&fields.len())) {
            return Err(format!("a list's rows must have 1 to {} fields", limits::MEMORY_FIELDS));
        }
        let sizes = [
            ("memory fields", self.columns.len(), limits::MEMORY_FIELDS),
            ("state fields", self.state.len(), limits::STATE_FIELDS),
            ("lists", self.lists.len(), limits::LISTS),
        ];
        match sizes.into_iter().find(|(_, size, limit)| size > limit) {
            Some((what, size, limit)) => Err(format!("it has {size} {what}; the limit is {limit}")),
            None => Ok(()),
        }
    }

    pub fn column(&self, name: Symbol) -> Option<usize> {
        self.columns.iter().position(|(held, _)| *held == name)
    }

    pub fn state_cell(&self, name: &str) -> Option<usize> {
        let name = Symbol::find(name)?;
        self.state.iter().position(|(held, _)| *held == name)
    }

    /// What each of its fields starts from.
    pub fn starts(&self) -> impl Iterator<Item = Cell> {
        let rows = self.lists.iter().flat_map(|(_, fields)| fields);
        self.state.iter().chain(&self.columns).chain(rows).map(|&(_, start)| start)
    }

    pub fn fresh_state(&self) -> Vec<Cell> {
        self.state.iter().map(|&(_, start)| start).collect()
    }

    pub fn memories<'a>(&self, cells: &'a [Cell]) -> std::slice::ChunksExact<'a, Cell> {
        cells[self.state.len()..].chunks_exact(self.columns.len())
    }
}
