//! Rule tables: a spreadsheet's bytes become rows of cells, and those become units.
//!
//! What a condition or an action means is not known here. The planner kind declares a [`Vocabulary`], and this
//! checks cells against it. The rows stay out of a mind's tree, since a table may have tens of thousands.

mod attach;
mod attachment;
mod braces;
mod call;
mod cell;
mod columns;
mod delimited;
mod formulas;
mod lint;
mod sheet;
mod table;
mod vocabulary;
mod words;
mod workbook;

pub use attach::half;
#[cfg(fuzzing)]
pub use attachment::could_be;
pub use attachment::rows;
pub use words::Rule;
