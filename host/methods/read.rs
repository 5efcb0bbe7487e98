//! Runs a data file, a Method or a game's declaration, and gives what it returns as a tree.

use super::lines::Lines;
use super::node::{Data, Layer, Node, Origin};
use crate::sandbox::DataReader;
use crate::{Problem, Value};

/// Gives nothing when the file does not run. Values that are not data are reported and left out.
pub fn read(reader: &DataReader, file: &str, source: &str, problems: &mut Vec<Problem>) -> Option<Node> {
    let (value, flaws) = reader.run(file, source).map_err(|problem| problems.push(problem)).ok()?;
    let (lines, repeats) = Lines::read(source);
    for flaw in &flaws {
        let line = flaw.keys.iter().fold(lines.clone(), |lines, key| lines.child(key)).line;
        problems.push(Problem::at(file, line, format!("{flaw}; this file may hold only plain data")));
    }
    for (key, first, second) in repeats {
        let message = format!("`{key}` is also set on line {first}, and only one of them would count");
        problems.push(Problem::at(file, second, message));
    }
    match value {
        Value::Table(_) => {
            let origin = Origin { layer: Layer::Method, file: Some(file.into()), line: 1 };
            Some(place(value, &lines, &origin))
        }
        _ if !flaws.is_empty() => None,
        _ => {
            let found =
                if source.trim().is_empty() { "the file is empty" } else { "it returns no named fields" };
            problems.push(Problem::at(file, lines.line, format!("{found}; expected `return {{ ... }}`")));
            None
        }
    }
}

fn place(value: Value, lines: &Lines, file: &Origin) -> Node {
    let data = match value {
        Value::List(items) => Data::List(
            (1..)
                .zip(items)
                .map(|(n, item): (u32, _)| place(item, &lines.child(&n.to_string()), file))
                .collect(),
        ),
        Value::Table(table) => {
            let placed = table.into_iter().map(|(key, item)| {
                let item = place(item, &lines.child(&key), file);
                (key, item)
            });
            Data::Table(placed.collect())
        }
        leaf => Data::Leaf(leaf),
    };
    Node { origin: Origin { line: lines.line, ..file.clone() }, data }
}
