//! The text of a new mind's files, and of a new game's.

use crate::methods::METHODS;
use crate::methods::declarations::Planner;
use crate::methods::field::Field;

/// Comments that show each file's shape. With the dashes taken off them all, they make a mind that walks to food.
const EXAMPLES: [(&str, &str); 5] = [
    (
        "game",
        r#"kinds = { food = { help = "Something to eat.", properties = { size_kg = "number" } } },
globals = { ["match.time_left_s"] = "number" },
events = { noise = "Something was heard." },
operates = { move_to = { help = "Walks to a point.", args = { pos = "position" } } },
metrics = { eaten_kg = "How much was eaten." },"#,
    ),
    ("observe", "senses = { sight = { range_m = 20 } },\nkinds = { food = { importance = 1 } },"),
    ("acts", r#"approach = { operates = "move_to", timeout_s = 10 },"#),
    ("operates", r#"move_to = { args = { pos = { input = "target.pos" } } },"#),
    (
        "review",
        r#"reviews = { arrived = { act = "approach", measure = "target.distance_m", bad = 4, good = 0 } },"#,
    ),
];

/// A mind's files, by path.
pub fn mind(name: &str, kind: &str, game: &str, planner: &Planner) -> Vec<(String, String)> {
    let files = METHODS.map(|method| {
        let first = match method {
            "observe" => Some(format!("  game = {game:?},")),
            "plan" => Some(format!("  kind = {kind:?},")),
            _ => None,
        };
        (format!("methods/{name}/{method}.lua"), text(method, &planner.mind.fields[method], first, planner))
    });
    // Any other key of a starter is a whole file.
    let others = planner.starter.iter().filter(|(file, _)| file.contains('.'));
    // Without a byte-order mark, Excel saves a table in the system's own encoding.
    let mark = |file: &str| if file.ends_with(".csv") { "\u{feff}" } else { "" };
    files
        .into_iter()
        .chain(others.map(|(file, text)| (format!("methods/{name}/{file}"), format!("{}{text}", mark(file)))))
        .collect()
}

/// A game that offers only what the planner kind's starter needs.
pub fn game(field: &Field, planner: &Planner) -> String {
    text("game", field, None, planner)
}

fn text(file: &str, field: &Field, first: Option<String>, planner: &Planner) -> String {
    let mut lines: Vec<_> = field.help.lines().map(|line| format!("-- {line}")).collect();
    lines.extend([String::new(), format!("---@type {}", field.class), "return {".into()]);
    let body_starts = lines.len();
    lines.extend(first);
    lines.extend(planner.starter.get(file).map(|starter| starter.trim_end().to_owned()));

    // A kind that brings its own game has no food in it.
    let examples = EXAMPLES
        .iter()
        .filter(|(of, _)| *of == file && !planner.starter.contains_key("game"))
        .flat_map(|(_, example)| example.lines());
    let examples: Vec<_> = examples.map(|line| format!("  -- {line}")).collect();
    let defaults = field.in_order().into_iter().filter(|(_, field)| !field.default.is_nil());
    let defaults = defaults.map(|(key, field)| {
        format!("  -- {key} = {}, -- {}", field.default, field.help.replace('\n', " ")).trim_end().to_owned()
    });
    for (title, comments) in [("For example:", examples), ("At their defaults:", defaults.collect())] {
        if !comments.is_empty() {
            lines.extend((lines.len() > body_starts).then(String::new));
            lines.push(format!("  -- {title}"));
            lines.extend(comments);
        }
    }
    lines.join("\n") + "\n}\n"
}
