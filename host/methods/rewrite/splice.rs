//! Adds entries to a table's text and takes them out, leaving the rest as it was typed.

use std::ops::Range;

use super::outline::Entry;
use super::spelling::{Style, WIDTH, indentation};

/// Bytes to replace, and what with.
pub type Splice = (Range<usize>, String);

pub struct Table<'a> {
    pub source: &'a str,
    pub span: Range<usize>,
    pub entries: &'a [Entry],
}

fn line_start(source: &str, at: usize) -> usize {
    source[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn next_line(source: &str, at: usize) -> usize {
    source[at..].find('\n').map_or(source.len(), |newline| at + newline + 1)
}

/// The indentation of the line that a byte is on.
pub fn indent_at(source: &str, at: usize) -> &str {
    indentation(&source[line_start(source, at)..])
}

/// Whether a line is blank, or has only a comment that ends with it.
fn is_idle(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || (line.starts_with("--") && !line.starts_with("--[") && !line.contains("]]"))
}

impl Table<'_> {
    /// The whole lines that an entry has, if it shares them with no other code.
    fn lines_of(&self, entry: &Entry) -> Option<Range<usize>> {
        let lines = line_start(self.source, entry.start)..next_line(self.source, entry.end());
        let is_alone = self.source[lines.start..entry.start].trim().is_empty()
            && is_idle(&self.source[entry.end()..lines.end]);
        is_alone.then_some(lines)
    }

    fn line_before(&self, at: usize) -> &str {
        &self.source[line_start(self.source, at.saturating_sub(1))..at]
    }

    /// Adds an entry after so many others. `spell` is given the indentation of its line.
    pub fn insert(&self, after: usize, style: &Style, spell: impl Fn(&str) -> String) -> Splice {
        let (source, newline) = (self.source, style.newline);
        let Some(anchor) = self.entries.get(after.saturating_sub(1)) else { return self.fill(style, spell) };
        let (indent, end) = (indent_at(source, anchor.start), anchor.value.span.end);
        let new = spell(indent);
        match (self.lines_of(anchor), after) {
            (None, _) if self.would_overflow(&new) => {
                let inner = format!("{indent}{}", style.step);
                let written = self.entries.iter().map(|it| source[it.start..it.value.span.end].to_owned());
                let mut entries: Vec<_> = written.collect();
                entries.insert(after, spell(&inner));
                let lines: String = entries.iter().map(|entry| format!("{inner}{entry},{newline}")).collect();
                (self.span.clone(), format!("{{{newline}{lines}{indent}}}"))
            }
            (None, 0) => (anchor.start..anchor.start, format!("{new}, ")),
            (None, _) => (end..end, format!(", {new}")),
            (Some(lines), 0) => (lines.start..lines.start, format!("{indent}{new},{newline}")),
            (Some(lines), _) => {
                let is_spaced = |pair: &[Entry]| {
                    let between = source[pair[0].end()..pair[1].start].split_inclusive('\n');
                    between.skip(1).any(|line| line.trim().is_empty() && line.ends_with('\n'))
                };
                let all_spaced = self.entries.len() > 1 && self.entries.windows(2).all(is_spaced);
                let gap = if all_spaced { newline } else { "" };
                let (missing, own) = if anchor.separator_end.is_some() { ("", ",") } else { (",", "") };
                (
                    end..lines.end,
                    format!("{missing}{}{gap}{indent}{new}{own}{newline}", &source[end..lines.end]),
                )
            }
        }
    }

    /// Whether it is on one line, with no comment in it, and that line has no room for more.
    fn would_overflow(&self, new: &str) -> bool {
        let (source, text) = (self.source, &self.source[self.span.clone()]);
        let line = source[line_start(source, self.span.start)..next_line(source, self.span.end)].trim_end();
        let width = line.chars().count() + ", ".len() + new.chars().count();
        !text.contains('\n') && !text.contains("--") && width > WIDTH
    }

    /// The first entry of a table that has none, though it may have comments.
    fn fill(&self, style: &Style, spell: impl Fn(&str) -> String) -> Splice {
        let inside = self.span.start + 1..self.span.end - 1;
        let held = &self.source[inside.clone()];
        let outer = indent_at(self.source, self.span.start);
        let newline = style.newline;
        let indent = format!("{outer}{}", style.step);
        let (new, kept) = (spell(&indent), held.trim_end());
        if held.contains('\n') || new.contains('\n') || outer.is_empty() {
            (inside, format!("{kept}{newline}{indent}{new},{newline}{outer}"))
        } else {
            (inside, format!("{kept} {new} "))
        }
    }

    pub fn remove(&self, index: usize) -> Splice {
        let (source, entry) = (self.source, &self.entries[index]);
        let inside = self.span.start + 1..self.span.end - 1;
        let around = [&source[inside.start..entry.start], &source[entry.end()..inside.end]];
        if around.iter().all(|text| text.trim().is_empty()) {
            return (inside, String::new());
        }
        let gone = self.lines_of(entry).map(|lines| self.with_its_comments(lines)).unwrap_or_else(|| {
            let previous = index.checked_sub(1).map(|previous| &self.entries[previous]);
            match previous.filter(|it| source[it.end()..entry.start].trim().is_empty()) {
                Some(previous) if entry.separator_end.is_none() => previous.value.span.end..entry.end(),
                Some(previous) if !source[previous.end()..entry.start].contains('\n') => {
                    previous.end()..entry.end()
                }
                _ => entry.start..entry.end() + indentation(&source[entry.end()..]).len(),
            }
        });
        (gone, String::new())
    }

    /// Moves an entry, with the comments on and just above its lines, ahead of an earlier one.
    pub fn bring_ahead(&self, from: usize, to: usize) -> Splice {
        let (source, entries) = (self.source, &self.entries[to..=from]);
        let with_comments = |entry| {
            let mut lines = self.lines_of(entry)?;
            while is_idle(self.line_before(lines.start)) && !self.line_before(lines.start).trim().is_empty() {
                lines.start -= self.line_before(lines.start).len();
            }
            Some(lines)
        };
        let lines: Option<Vec<_>> = entries.iter().map(with_comments).collect();
        let has_lines = lines.is_some();
        let spans = lines.unwrap_or_else(|| entries.iter().map(|it| it.start..it.value.span.end).collect());
        let text = |(entry, span): (&Entry, &Range<usize>)| match entry.separator_end {
            None if has_lines => {
                format!("{},{}", &source[span.start..entry.end()], &source[entry.end()..span.end])
            }
            _ => source[span.clone()].to_owned(),
        };
        let mut texts: Vec<_> = entries.iter().zip(&spans).map(text).collect();
        texts.rotate_right(1);
        let gaps = spans.windows(2).map(|pair| &source[pair[0].end..pair[1].start]).chain([""]);
        let moved = texts.iter().zip(gaps).flat_map(|(text, gap)| [text, gap]).collect();
        (spans[0].start..spans[spans.len() - 1].end, moved)
    }

    /// The comments above an entry are its own only if no other entry follows in the same paragraph.
    fn with_its_comments(&self, mut lines: Range<usize>) -> Range<usize> {
        let following = &self.source[lines.end..next_line(self.source, lines.end)];
        let is_blank = |line: &str| line.trim().is_empty();
        if !is_blank(following) && !following.trim_start().starts_with('}') {
            return lines;
        }
        while is_idle(self.line_before(lines.start)) && !is_blank(self.line_before(lines.start)) {
            lines.start -= self.line_before(lines.start).len();
        }
        let above = self.line_before(lines.start);
        if is_blank(above) {
            lines.start -= above.len();
        } else if is_blank(following) && lines.start - above.len() <= self.span.start {
            lines.end += following.len();
        }
        lines
    }
}
