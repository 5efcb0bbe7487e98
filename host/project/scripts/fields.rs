//! Takes the Method fields that a team has declared out of its copy of a stock script.

use std::ops::Range;

use super::entries::{Added, Split, Statements};
use super::outline::{Outline, Table};
use crate::sandbox::FIELDS;

/// Where version 1 had each planner kind's own fields: the script, the words before the table, and its class.
const OF_PLANNERS: [(&str, &[&str], &str); 4] = [
    ("scripts/fields/aggro.lua", &["return"], "AggroPlanMethod"),
    ("scripts/fields/rules.lua", &["return"], "RulesPlanMethod"),
    ("scripts/fields/graph.lua", &["local", "fields", "="], "GraphPlanMethod"),
    ("scripts/planners/utility.lua", &["utility", ".", "fields", "="], "UtilityPlanMethod"),
];

/// Each table of fields, with the class of its record.
fn records<'a>(path: &str, outline: &'a Outline<'a>) -> Vec<(&'a str, &'a Table)> {
    let of_planner = OF_PLANNERS.iter().find(|(script, ..)| *script == path);
    let class_of = |table: &Table| {
        let before = outline.words_in(&(0..table.start));
        let before: Vec<_> = before[before.len().saturating_sub(4)..].iter().map(|word| word.text).collect();
        match before[..] {
            ["record", "(", class, ","] => Some(class.trim_matches(['"', '\''])),
            _ => of_planner.filter(|(_, words, _)| before.ends_with(words)).map(|(.., class)| *class),
        }
    };
    outline.tables.iter().filter_map(|table| Some((class_of(table)?, table))).collect()
}

/// Nothing, if it has no additions.
pub fn split(
    path: &str,
    own: &Outline<'_>,
    base: &Outline<'_>,
    has_moved: &dyn Fn(&[&str]) -> bool,
) -> Option<Split> {
    let stock = records(path, base);
    let mut added = Vec::<(&str, Range<usize>)>::new();
    for (class, table) in records(path, own) {
        let Some((_, known)) = stock.iter().find(|(other, _)| *other == class) else { continue };
        let new =
            table.entries.iter().filter(|(name, _)| known.entries.iter().all(|(other, _)| other != name));
        added.extend(new.map(|(_, span)| (class, span.clone())));
    }
    if added.is_empty() {
        return None;
    }
    added.sort_by_key(|(_, span)| span.start);

    let statements = Statements::new(own, base);
    let spans =
        |added: &[(&str, Range<usize>)]| added.iter().map(|(_, span)| span.clone()).collect::<Vec<_>>();
    let outside_the_added = |whole: &Range<usize>| {
        let (mut parts, mut at) = (Vec::new(), whole.start);
        for (_, span) in added.iter().filter(|(_, span)| whole.contains(&span.start)) {
            parts.push(at..span.start);
            at = span.end;
        }
        parts.push(at..whole.end);
        parts
    };
    let moving = statements.needed_by(&spans(&added), &|_| false);
    let mut cuts = statements.cuts(&moving, base, &|_| false, &outside_the_added);
    cuts.extend(added.iter().map(|(_, span)| (own.with_its_lines(span), String::new())));
    cuts.sort_by_key(|(span, _)| span.start);
    let rest = own.replacing(cuts);

    added.retain(|(_, span)| !has_moved(&own.code(span)));
    let Some((_, first)) = added.first() else { return Some((None, rest)) };
    let needed = statements.needed_by(&spans(&added), &|_| false);
    let mut pieces: Vec<_> = needed.into_iter().map(|place| statements.piece(place)).collect();
    // After every local, wherever the fields stood among them.
    let start = pieces.last().map_or(0, |(place, _)| *place).max(own.with_its_lines(first).start);
    let mut text = String::from("\nreturn {\n");
    let mut classes: Vec<_> = added.iter().map(|(class, _)| *class).collect();
    classes.sort_unstable();
    classes.dedup();
    for class in classes {
        text += &format!("  {class} = {{\n");
        for (_, span) in added.iter().filter(|(other, _)| *other == class) {
            text += &as_an_entry(own, span);
        }
        text += "  },\n";
    }
    pieces.push((start, text + "}\n"));
    Some((Some(Added { to: FIELDS.into(), pieces }), rest))
}

/// On lines of its own, with its comments and a comma.
fn as_an_entry(own: &Outline<'_>, span: &Range<usize>) -> String {
    let whole = own.with_its_lines(span);
    let comma = if own.source[..span.end].ends_with([',', ';']) { "" } else { "," };
    let text = format!("{}{comma}{}", &own.source[whole.start..span.end], &own.source[span.end..whole.end]);
    let text = text.trim_matches(['\r', '\n']);
    // To indent a long string would change it.
    let indent = if text.contains("[[") || text.contains("[=") { "" } else { "  " };
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}
