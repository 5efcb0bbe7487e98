//! Rule tables: a spreadsheet's bytes become rows of cells, and those become units.
//!
//! What a condition or an action means is not known here. The planner kind declares a [`Vocabulary`], and this
//! checks cells against it. The rows stay out of a mind's tree, since a table may have tens of thousands.

mod attach;
mod call;
mod cell;
mod columns;
mod delimited;
mod lint;
mod sheet;
mod table;
mod vocabulary;
mod words;
mod workbook;

pub use attach::{TableCache, Tables, make_room};
pub use call::Call;
pub use table::{Table, Unit};
pub use vocabulary::Vocabulary;
pub use words::Rule;
