//! Reads the plain cells of a row, as people type them and spreadsheets save them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The longest time that a cell may give: 30 days.
pub const LONGEST_MS: f64 = 30.0 * 86_400_000.0;
const NAME_BYTES: usize = 200;

/// Full-width letters, digits, spaces and punctuation in their plain forms.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let letters = text.nfkc().filter_map(|letter| match letter {
        '、' => Some(','),
        '〜' | '∼' => Some('~'),
        '−' => Some('-'),
        '\u{200b}' | '\u{feff}' => None,
        other => Some(other),
    });
    letters.collect::<String>().into()
}

/// A number with a point for decimals. Rust would also read `inf` and `nan`, which here are names.
pub fn float(text: &str) -> Option<f64> {
    text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0)
}

/// A number whose point is known to be a decimal point, written so that [`number`] has no doubt of it.
pub fn beyond_doubt(text: &str) -> Cow<'_, str> {
    let (digits, unit) = text.split_at(text.trim_end_matches('%').len());
    match digits.split_once('.') {
        Some((_, fraction)) if fraction.len() == 3 => format!("{digits}0{unit}").into(),
        _ => text.into(),
    }
}

/// A cell's one number, which a European spreadsheet saves with a decimal comma.
pub fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let mark = text.split_once([',', '.']).filter(|(whole, rest)| {
        let whole = whole.trim_start_matches('-');
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3 && float(rest).is_some()
    });
    if let Some((whole, rest)) = mark {
        return Err(format!(
            "`{text}` may be {whole}{rest}, or {whole} and a fraction; write it without a thousands mark"
        ));
    }
    float(&text.replacen(',', ".", 1)).ok_or_else(|| format!("`{text:.60}` is not a number"))
}

pub fn within(number: f64, least: f64, most: f64) -> Result<f64, String> {
    if (least..=most).contains(&number) {
        Ok(number)
    } else {
        Err(format!("it is {number}; expected {least} to {most}"))
    }
}

/// A unit's id or a label. `8001.0` is `8001`, but an id too long to be a number keeps every digit.
pub fn name(text: &str) -> Result<String, String> {
    if text.starts_with('#') || text.starts_with("//") {
        return Err(format!(
            "`{text:.60}` is a spreadsheet's error, or a comment; to leave a row out, set `active` to 0"
        ));
    }
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let is_whole = whole.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
        && (1..3).contains(&fraction.len())
        && fraction.bytes().all(|byte| byte == b'0');
    let name = if is_whole {
        whole.parse::<i128>().map_or(whole.into(), |it| it.to_string())
    } else {
        text.to_owned()
    };
    if name.is_empty()
        || name.len() > NAME_BYTES
        || name.contains(|it: char| it.is_whitespace() || ".,{}&".contains(it))
    {
        return Err(format!("`{text:.60}` is neither a whole number nor one short word"));
    }
    Ok(name)
}

pub fn flag(text: &str) -> Result<bool, String> {
    match &*name(text).unwrap_or_default().to_lowercase() {
        "1" | "true" | "yes" | "y" | "on" | "是" => Ok(true),
        "0" | "false" | "no" | "n" | "off" | "否" => Ok(false),
        _ => Err(format!("it is `{text:.60}`; expected 1 or 0")),
    }
}

/// How often a unit may fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interval {
    /// The least time between firings, and how much more it may be.
    Every(f64, f64),
    Once,
    OncePerFight,
}

pub fn interval(text: &str) -> Result<Interval, String> {
    match &*text.to_lowercase().replace([' ', '-'], "_") {
        "once" => Ok(Interval::Once),
        "once_per_fight" => Ok(Interval::OncePerFight),
        _ => wait(text).map(|(least, spread)| Interval::Every(least, spread)).map_err(|cause| {
            format!(
                "{cause}; an interval is milliseconds, a range such as 3000~5000, `once` or `once_per_fight`"
            )
        }),
    }
}

/// A time or a range of times, as the least and how much more it may be.
pub fn wait(text: &str) -> Result<(f64, f64), String> {
    let (from, to) = text.split_once('~').unwrap_or((text, text));
    let time = |end: &str| within(number(end.trim().trim_end_matches("ms"))?, 0.0, LONGEST_MS);
    let (from, to) = (time(from)?, time(to)?);
    Ok((from.min(to), (to - from).abs()))
}
