//! Reads the sheet of an .xlsx workbook that has the rules, from its header on.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx, XlsxError};

use super::columns::is_header;
use super::sheet::{Row, no_header, too_many_rows};
use crate::error::unknown;
use crate::{Problem, limits};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Vec<Row>, Problem> {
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
    let names: Vec<String> = sheets.map(|it| it.name.clone()).collect();
    if let Some(sheet) = sheet.filter(|sheet| !names.iter().any(|name| name == sheet)) {
        return Err(refusal(unknown("sheet", sheet, &names)));
    }

    let mut tables = Vec::new();
    for name in names.iter().filter(|name| sheet.is_none_or(|sheet| sheet == *name)) {
        let mut rows = rows(&mut workbook, name).map_err(unreadable)?;
        if let Some((_, units)) = rows.split_first_mut() {
            let merges = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?;
            merges.iter().take(limits::UNITS).for_each(|merge| fill_down(units, merge));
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
        rest.iter_mut().for_each(|row| row.cells.push(cell.clone()));
    }
}

/// What is no archive at all is left for calamine to refuse.
fn unpacked_bytes(bytes: &[u8]) -> u64 {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return 0 };
    (0..archive.len())
        .filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()))
        .fold(0, u64::saturating_add)
}

/// Cell by cell, since one stray cell in a far corner would make a whole range billions of cells.
fn rows(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Vec<Row>, XlsxError> {
    let (mut cells, mut rows, mut row) =
        (workbook.worksheet_cells_reader(sheet)?, Vec::new(), Row::default());
    let keep = |rows: &mut Vec<Row>, row: Row| {
        if if rows.is_empty() { is_header(&row) } else { !row.cells.is_empty() } {
            rows.push(row);
        }
    };
    while let Some((cell, style)) =
        cells.next_cell_with_style_id()?.filter(|_| rows.len() <= limits::UNITS + 1)
    {
        let (number, column) = (cell.get_position().0.saturating_add(1), cell.get_position().1);
        if number != row.number {
            keep(&mut rows, std::mem::replace(&mut row, Row { number, line: number, cells: Vec::new() }));
        }
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        // Excel keeps what it shows as 50% as 0.5.
        let is_percent =
            format.is_some_and(|it| it.format_code.contains('%') && !it.format_code.contains(['"', '\\']));
        let number = |number: f64| {
            if is_percent { format!("{}%", (number * 1e9).round() / 1e7) } else { number.to_string() }
        };
        match cell.get_value() {
            DataRef::Empty => {}
            DataRef::Int(whole) => row.push(column, &number(*whole as f64), false),
            DataRef::Float(float) => row.push(column, &number(*float), false),
            DataRef::String(text) => row.push(column, text, false),
            DataRef::SharedString(text) => row.push(column, text, false),
            DataRef::Bool(value) => row.push(column, &value.to_string(), false),
            DataRef::Error(error) => row.push(column, &format!("the error {error}"), true),
            _ => row.push(column, "a date or a time", true),
        }
    }
    keep(&mut rows, row);
    Ok(rows)
}
