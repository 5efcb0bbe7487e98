//! Reads a .csv or a .tsv file, from its header on.

use encoding_rs::Encoding;

use super::cell::plain;
use super::columns::is_header;
use super::sheet::{Held, Row, no_header, too_many_rows};
use crate::{Problem, limits};

pub fn read(file: &str, bytes: &[u8], encoding: &'static Encoding) -> Result<Vec<Row>, Problem> {
    let (text, used, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
        let message = format!(
            "this is not {} text; save it as UTF-8, or name its encoding in the PlanMethod's `encoding` field, \
             such as encoding = \"gbk\"",
            used.name()
        );
        return Err(Problem::at(file, line as u32, message));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The separator is the one that makes a header soonest.
    let headers = [b',', b';', b'\t'].into_iter().filter_map(|separator| {
        let header = rows(file, &text, separator).flatten().take(limits::UNITS).find(is_header)?;
        Some((header.line, usize::MAX - header.cells.len(), separator))
    });
    let (first_line, _, separator) = headers.min().ok_or_else(|| no_header(file))?;

    let mut kept = Vec::new();
    for row in rows(file, &text, separator) {
        let row = row?;
        if kept.len() > limits::UNITS {
            return Err(too_many_rows(file, row.line));
        }
        kept.extend((row.line >= first_line && !row.cells.is_empty()).then_some(row));
    }
    Ok(kept)
}

fn rows<'a>(file: &'a str, text: &'a str, separator: u8) -> impl Iterator<Item = Result<Row, Problem>> + 'a {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut read = 0;
    let mut line = 1;
    let mut number = 1;
    std::iter::from_fn(move || {
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let written = &text[std::mem::replace(&mut read, reader.position().byte() as usize)..read];
        // The reader passes over empty lines, which a spreadsheet counts.
        let empty = written.bytes().take_while(|&byte| byte == b'\n').count() as u32;
        let mut row = Row { number: number + empty, line: line + empty, cells: Vec::new() };
        number = row.number + 1;
        line += written.matches('\n').count() as u32;

        let (cells, mut next): (Vec<&str>, _) = (record.iter().collect(), 0);
        for column in 0.. {
            let Some(&cell) = cells.get(next) else { break };
            if cell.contains('\n') && !is_quoted_whole(cell, written, separator) {
                let message = "this cell runs on into the rows below; is its closing quote missing?";
                return Some(Err(row.problem(file, column, message)));
            }
            let parts = if separator == b',' { parts_of_calls(&cells[next..]) } else { 1 };
            match parts {
                1 => row.push(column, cell, Held::Text),
                _ => {
                    row.push(column, cells[next..next + parts].join(",").trim().trim_matches('"'), Held::Text)
                }
            }
            next += parts;
        }
        Some(Ok(row))
    })
}

fn is_quoted_whole(cell: &str, written: &str, separator: u8) -> bool {
    let after = written.split_once(&format!("\"{}\"", cell.replace('"', "\"\""))).map(|(_, after)| after);
    after.is_some_and(|after| after.bytes().next().is_none_or(|byte| byte == separator || byte == b'\n'))
}

/// How many cells the first was cut into, if it is `{11,0,1}&{12,0,2}` typed without quotes.
fn parts_of_calls(cells: &[&str]) -> usize {
    if !plain(cells[0]).trim_start_matches([' ', '"']).starts_with('{') {
        return 1;
    }
    let mut is_open = false;
    for (parts, cell) in (1..).zip(cells) {
        for brace in plain(cell).chars().filter(|letter| "{}".contains(*letter)) {
            if std::mem::replace(&mut is_open, brace == '{') == is_open {
                return 1;
            }
        }
        if !is_open {
            return parts;
        }
    }
    1
}
