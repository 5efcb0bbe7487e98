//! Splits a cell into its pairs of braces, and reads the `&`, `|` and `not` between them.

use crate::limits;

pub struct Braced<'a> {
    /// What is between the braces, without any `not`.
    pub written: &'a str,
    pub is_negated: bool,
    /// It follows a `|`.
    pub is_alternative: bool,
}

const MIXED: &str =
    "with both `&` and `|`, put brackets round the alternatives, as in `({1,<,5}|{14})&{5,7}`";

/// What follows a `!` or a `not`, if the text starts with one.
fn after_not(text: &str) -> Option<&str> {
    let word = text.get(..3).filter(|word| word.eq_ignore_ascii_case("not")).map(|_| &text[3..]);
    let word = word.filter(|rest| rest.starts_with([',', '{', ' ']));
    text.strip_prefix('!').or(word).map(|rest| rest.trim_start_matches([',', ' ']))
}

pub fn braces(mut cell: &str) -> Result<Vec<Braced<'_>>, String> {
    let mut found = Vec::new();
    let mut is_in_brackets = false;
    let mut has_and = false;
    let mut has_bare_or = false;
    loop {
        let mut is_alternative = false;
        let mut opens = false;
        while let Some(mark) = cell.chars().next().filter(|it| "&|()".contains(*it) || it.is_whitespace()) {
            match mark {
                '|' if found.is_empty() || opens => return Err("there is nothing before a `|`".into()),
                '|' => (is_alternative, has_bare_or) = (true, has_bare_or || !is_in_brackets),
                '(' if !is_in_brackets => (is_in_brackets, opens) = (true, true),
                ')' if is_in_brackets => is_in_brackets = false,
                '(' | ')' => return Err(format!("`{cell:.40}` has a bracket too many")),
                _ => {}
            }
            cell = &cell[mark.len_utf8()..];
        }
        if cell.is_empty() && !found.is_empty() {
            return match (is_in_brackets, is_alternative) {
                (true, _) => Err("a `(` has no closing `)`".into()),
                (_, true) => Err("there is nothing after a `|`".into()),
                _ if has_and && has_bare_or => Err(MIXED.into()),
                _ => Ok(found),
            };
        }
        let is_joined = !found.is_empty() && !is_alternative;
        if is_joined && is_in_brackets && !opens {
            return Err(MIXED.into());
        }
        has_and |= is_joined;

        let outside = after_not(cell);
        if outside.is_some_and(|rest| rest.starts_with('(')) {
            return Err(
                "a group cannot be negated; negate each of its conditions, as in `!{14}&!{5,7}`".into()
            );
        }
        let inside = outside.unwrap_or(cell).strip_prefix('{');
        let inside =
            inside.ok_or_else(|| format!("expected `{{id,...}}`, joined by `&`, but found `{cell:.40}`"))?;
        let closed = inside.split_once('}').filter(|(written, _)| !written.contains('{'));
        let (written, rest) = closed.ok_or_else(|| format!("`{cell:.40}` has no closing `}}`"))?;
        if found.len() == limits::CALLS_IN_CELL {
            return Err(format!(
                "there are more than {} in this cell, which is the limit",
                limits::CALLS_IN_CELL
            ));
        }
        let within = after_not(written.trim_start());
        let is_negated = outside.is_some() != within.is_some();
        found.push(Braced { written: within.unwrap_or(written), is_negated, is_alternative });
        cell = rest;
    }
}
