//! Says whose fault it is when a frame cannot be read.

use serde_path_to_error::Segment;

use crate::{Error, Frame, Problem, Value};

type Misread = serde_path_to_error::Error<serde_json::Error>;

pub fn in_entity(error: Error, entity: &Value) -> Error {
    match entity["id"].as_id() {
        Some(id) => error.map_problems(|problem| problem.in_entity(id)),
        None => error,
    }
}

/// `frame` is as much of it as could be read.
pub fn name_the_entity(misread: &Misread, frame: &Value) -> Error {
    let entity = match misread.path().iter().collect::<Vec<_>>()[..] {
        [Segment::Map { key }, Segment::Seq { index }, ..] if key == "set" => {
            frame["set"].items().get(*index)
        }
        _ => None,
    };
    in_entity(Error::refused(misread.to_string()), entity.unwrap_or(&Value::Nil))
}

/// Explains why a line is not a frame. Games write what JSON has no words for as their languages do.
pub fn explain(error: Error, line: &str) -> Error {
    #[derive(serde::Deserialize)]
    struct Ids {
        set: Vec<Id>,
    }
    #[derive(serde::Deserialize)]
    struct Id {
        #[serde(default)]
        id: Value,
    }
    const NOT_FINITE: [&str; 8] = ["-Infinity", "Infinity", "-NaN", "NaN", "-nan", "nan", "-inf", "inf"];

    let mut reader = serde_json::Deserializer::from_str(line.trim_end());
    let Err(misread) = serde_path_to_error::deserialize::<_, Frame>(&mut reader) else { return error };
    let finite = NOT_FINITE.iter().fold(line.to_owned(), |line, word| line.replace(word, "0"));
    let ids = serde_json::from_str::<Ids>(&finite).map_or(Vec::new(), |ids| ids.set);
    let set: Vec<Value> = ids.into_iter().map(|it| Value::from_iter([("id", it.id)])).collect();
    let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let hint = if is_json(&finite) && !is_json(line) { "; a number may not be NaN or infinite" } else { "" };
    name_the_entity(&misread, &Value::from_iter([("set", set)]))
        .map_problems(|it| Problem { message: it.message + hint, ..it })
}
