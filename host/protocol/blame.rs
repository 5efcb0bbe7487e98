//! Says whose fault it is when a frame cannot be read.

use serde::Deserialize;

use crate::{Error, Problem, Value};

/// The place in `set` that a message from the reader starts with.
fn place_in_set(message: &str) -> Option<usize> {
    message.strip_prefix("set[")?.split_once(']')?.0.parse().ok()
}

/// Puts the entity's id before a problem with one of a frame's `set`.
pub fn name_the_entity(error: Error, id_at: impl Fn(usize) -> Option<u64>) -> Error {
    let name = |problem: Problem| match place_in_set(&problem.message).and_then(&id_at) {
        Some(id) => Problem { message: format!("entity {id}: {}", problem.message), ..problem },
        None => problem,
    };
    error.into_problems().into_iter().map(name).collect::<Vec<_>>().into()
}

/// Explains why a line is not a frame. Games write what JSON has no words for as their languages do.
pub fn explain(error: Error, line: &str) -> Error {
    #[derive(Deserialize)]
    struct Ids {
        set: Vec<Id>,
    }
    #[derive(Deserialize)]
    struct Id {
        #[serde(default)]
        id: Value,
    }
    const NOT_FINITE: [&str; 8] = ["-Infinity", "Infinity", "-NaN", "NaN", "-nan", "nan", "-inf", "inf"];

    let finite = NOT_FINITE.iter().fold(line.to_owned(), |line, word| line.replace(word, "0"));
    let ids = serde_json::from_str::<Ids>(&finite).ok();
    let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let mut problems =
        name_the_entity(error, |place| ids.as_ref()?.set.get(place)?.id.as_id()).into_problems();
    if is_json(&finite) && !is_json(line) {
        problems.iter_mut().for_each(|problem| problem.message += "; a number may not be NaN or infinite");
    }
    problems.into()
}
