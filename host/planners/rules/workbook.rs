//! Reads the sheet of an .xlsx workbook that has the rules, from its header on.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::columns::is_header;
use super::sheet::{Held, Row, no_header, too_many_rows};
use crate::base::unknown;
use crate::{Problem, limits};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A hidden sheet counts only if it is named or, in a workbook that `is_stored` for good, if it has the only rules.
pub fn read(file: &str, bytes: &[u8], sheet: Option<&str>, is_stored: bool) -> Result<Vec<Row>, Problem> {
    let refusal = |message: String| Problem::at(file, 1, message);
    let unreadable = |cause: XlsxError| refusal(format!("this cannot be read as an .xlsx workbook: {cause}"));
    if unpacked_bytes(bytes) > limits::UNPACKED_TABLE_BYTES {
        return Err(refusal(format!(
            "this unpacks to more than {} bytes, which is the limit",
            limits::UNPACKED_TABLE_BYTES
        )));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let (shown, hidden): (Vec<_>, Vec<_>) = sheets.partition(|it| it.visible == SheetVisible::Visible);
    let first_hidden = shown.len();
    let names: Vec<String> = shown.into_iter().chain(hidden).map(|it| it.name.clone()).collect();
    if let Some(sheet) = sheet.filter(|sheet| !names.iter().any(|name| name == sheet)) {
        return Err(refusal(unknown("sheet", sheet, &names)));
    }

    let has_placeholders = awaits_calculation(bytes);
    let mut tables = Vec::new();
    for (place, name) in names.iter().enumerate().filter(|(_, name)| sheet.is_none_or(|sheet| sheet == *name))
    {
        let is_passed_over = place >= first_hidden && sheet.is_none();
        if is_passed_over && !tables.is_empty() {
            break;
        }
        let mut rows = rows(&mut workbook, name, has_placeholders).map_err(unreadable)?;
        if is_passed_over && !is_stored && !rows.is_empty() {
            return Err(refusal(format!(
                "only the hidden sheet `{name}` has rules; show it, or name it in the PlanMethod's `sheet` field"
            )));
        }
        if let Some((_, units)) = rows.split_first_mut() {
            let merges = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?;
            for merge in merges.iter().take(limits::UNITS) {
                fill_down(units, merge);
            }
        }
        if let Some(last) = rows.get(limits::UNITS + 1) {
            return Err(too_many_rows(file, last.line));
        }
        tables.extend((!rows.is_empty()).then_some((name.as_str(), rows)));
    }
    if tables.len() > 1 {
        let names = tables.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        return Err(refusal(format!(
            "the sheets {names} all have rules; name one in the PlanMethod's `sheet` field"
        )));
    }
    tables.pop().map(|(_, rows)| rows).ok_or_else(|| no_header(file))
}

/// A cell that is merged over several rows is kept only in the first, and is meant for all.
fn fill_down(rows: &mut [Row], Dimensions { start: (top, column), end: (bottom, _) }: &Dimensions) {
    let span = rows.partition_point(|row| row.number <= *top)
        ..rows.partition_point(|row| row.number <= bottom.saturating_add(1));
    let Some((first, rest)) = rows.get_mut(span).and_then(<[Row]>::split_first_mut) else { return };
    if let Some(cell) = first.cells.iter().find(|cell| cell.column == *column) {
        for row in rest.iter_mut() {
            row.cells.push(cell.clone());
        }
    }
}

/// What is no archive at all is left for calamine to refuse.
fn unpacked_bytes(bytes: &[u8]) -> u64 {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return 0 };
    (0..archive.len())
        .filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()))
        .fold(0, u64::saturating_add)
}

/// Whether a format shows a number as a percentage, and so a hundred times what the cell holds. A `%` that is quoted or
/// escaped is only a letter.
fn is_percent(format: &str, number: f64) -> bool {
    let mut sections = vec![false];
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => _ = letters.find(|&it| it == '"'),
            '[' => _ = letters.find(|&it| it == ']'),
            '\\' | '_' | '*' => _ = letters.next(),
            ';' => sections.push(false),
            '%' => sections.last_mut().into_iter().for_each(|section| *section = true),
            _ => {}
        }
    }
    // The second section is for negative numbers.
    *sections.get(usize::from(number < 0.0)).unwrap_or(&sections[0])
}

/// Whether the program that wrote it asks for every formula to be worked out. A spreadsheet drops that as it saves.
fn awaits_calculation(bytes: &[u8]) -> bool {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    let settings = archive.by_name("xl/workbook.xml").ok().and_then(|it| std::io::read_to_string(it).ok());
    settings.is_some_and(|it| it.contains(r#"fullCalcOnLoad="1""#))
}

/// The cells whose formula was never worked out. Some programs leave them no value, and others a placeholder.
fn unworked(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    has_placeholders: bool,
) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut found = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let is_unworked = match &cell.value {
            DataRef::Empty => true,
            DataRef::Int(0) | DataRef::Float(0.0) => has_placeholders,
            DataRef::String(text) => has_placeholders && text.is_empty(),
            _ => false,
        };
        if is_unworked && cell.formula.is_some() {
            found.insert(cell.pos);
        }
    }
    Ok(found)
}

/// Cell by cell, since one stray cell in a far corner would make a whole range billions of cells.
fn rows(workbook: &mut Workbook<'_>, sheet: &str, has_placeholders: bool) -> Result<Vec<Row>, XlsxError> {
    let unworked = unworked(workbook, sheet, has_placeholders)?;
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut rows = Vec::new();
    let mut row = Row::default();
    let keep = |rows: &mut Vec<Row>, row: Row| {
        if if rows.is_empty() { is_header(&row) } else { !row.cells.is_empty() } {
            rows.push(row);
        }
    };
    while let Some((cell, style)) =
        cells.next_cell_with_style_id()?.filter(|_| rows.len() <= limits::UNITS + 1)
    {
        let number = cell.get_position().0.saturating_add(1);
        let column = cell.get_position().1;
        if number != row.number {
            keep(&mut rows, std::mem::replace(&mut row, Row { number, line: number, cells: Vec::new() }));
        }
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        // Excel keeps what it shows as 50% as 0.5.
        let number = |number: f64| match format.is_some_and(|it| is_percent(&it.format_code, number)) {
            true => format!("{}%", (number * 1e9).round() / 1e7),
            false => number.to_string(),
        };
        match cell.get_value() {
            _ if unworked.contains(&cell.get_position()) => row.push(column, "=", Held::Unworked),
            DataRef::Empty => {}
            DataRef::Int(whole) => row.push(column, &number(*whole as f64), Held::Number),
            DataRef::Float(float) => row.push(column, &number(*float), Held::Number),
            DataRef::String(text) => row.push(column, text, Held::Text),
            DataRef::SharedString(text) => row.push(column, text, Held::Text),
            DataRef::Bool(value) => row.push(column, &value.to_string(), Held::Text),
            DataRef::Error(error) => row.push(column, &format!("the error {error}"), Held::Spoilt),
            _ => row.push(column, "a date or a time", Held::Spoilt),
        }
    }
    keep(&mut rows, row);
    Ok(rows)
}
