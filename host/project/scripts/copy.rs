//! A project's copy of a stock script: what it was copied from, and what becomes of it under today's stock.

use std::collections::HashSet;

use super::entries::Added;
use super::merge::merge;
use super::outline::Outline;
use super::{ADD, entries, fields};
use crate::sources::{Sources, split_mod, stock};

pub struct Copy<'a> {
    path: &'a str,
    text: &'a str,
    /// The stock script that it was copied from.
    pub base: &'a str,
    today: &'static str,
    /// Whether it has a record of its base beside it.
    pub is_ejected: bool,
}

/// A copy without its additions.
pub enum Rest {
    /// Nothing of the team's is left in it.
    Stock,
    /// Today's stock with the team's edits.
    Edited(String),
    /// As that, with conflict markers.
    Conflict(String),
    /// It still has the markers of an earlier merge, from this line on.
    Marked(u32),
}

impl<'a> Copy<'a> {
    /// Nothing, for a file that is the stock script itself or stands for none.
    pub fn of(sources: &'a Sources, file: &'a str) -> Option<Self> {
        let path = split_mod(file).1;
        let today = stock::today(path)?;
        let text = sources.get(file)?;
        let recorded = sources.get(&format!("{file}{}", stock::BASE));
        if recorded.is_none() && file == path && text == today {
            return None;
        }
        let base = recorded.unwrap_or_else(|| likelier_base(text, stock::of_version_1(path), today));
        Some(Self { path, text, base, today, is_ejected: recorded.is_some() })
    }

    /// Whether it was ejected from today's stock.
    pub fn is_current(&self) -> bool {
        self.is_ejected && !self.is_behind()
    }

    /// Whether it was made by hand from a stock that is newer than version 1.
    pub fn needs_a_record(&self) -> bool {
        !self.is_ejected && stock::of_version_1(self.path) != Some(self.base)
    }

    fn is_behind(&self) -> bool {
        !stock::reads_the_same(self.base, self.today)
    }

    /// What it adds to its base, and what is left. Only a copy from before there was [`ADD`] has additions taken out.
    pub fn take_apart(&self, sources: &Sources) -> (Option<Added>, Rest) {
        if let Some(line) = self.text.lines().position(|line| line.starts_with("<<<<<<< ")) {
            return (None, Rest::Marked(line as u32 + 1));
        }
        if stock::is_of_an_earlier_build(self.text) {
            return (None, Rest::Stock);
        }
        // One that does not parse is left for the compiler to report.
        let outlines = || Outline::read(self.text).zip(Outline::read(self.base));
        let Some((own, base)) = (!self.is_current()).then(outlines).flatten() else {
            return (None, Rest::Edited(self.text.into()));
        };
        let split = || {
            // A mod had to copy the game's entries in order to add its own, and those may have moved since.
            let moved: Vec<_> =
                sources.layered(ADD, ".lua").filter_map(|(.., text)| Outline::read(text)).collect();
            let has_moved = |code: &[&str]| moved.iter().any(|outline| outline.has_code(code));
            entries::split(self.path, &own, &base, &has_moved)
                .or_else(|| fields::split(self.path, &own, &base, &has_moved))
        };
        let (mut added, rest) = (!self.is_ejected).then(split).flatten().unwrap_or((None, self.text.into()));
        // A stray comment is not worth a copy of the whole script, so it goes with the additions.
        if let Some(added) = &mut added
            && let Some(rest) = Outline::read(&rest).filter(|rest| rest.has_the_code_of(&base))
        {
            let comments = rest.comments_beyond(&base).into_iter().map(|comment| format!("\n{comment}"));
            added.pieces.push((self.text.len(), comments.collect()));
            return (Some(std::mem::take(added)), Rest::Stock);
        }
        (added, self.merged(&rest, &base))
    }

    /// An edited copy with today's comments too, unless those would need a hand.
    pub fn with_todays_comments(&self, edited: String) -> String {
        let has_its_code = |merged: &String| {
            Outline::read(merged)
                .zip(Outline::read(&edited))
                .is_some_and(|(new, old)| new.has_the_code_of(&old))
        };
        self.merge(&edited).ok().filter(has_its_code).unwrap_or(edited)
    }

    /// Whether it stands for a table of entries and has next to nothing of it, as a misplaced addition would.
    pub fn is_written_afresh(&self) -> bool {
        let own: HashSet<_> = self.text.lines().map(str::trim).collect();
        let (kept, gone): (Vec<_>, Vec<_>) = self
            .base
            .lines()
            .map(str::trim)
            .filter(|line| line.contains(" = "))
            .partition(|it| own.contains(it));
        !self.is_ejected && entries::is_a_table(self.path) && gone.len() > 4 * (kept.len() + 1)
    }

    fn merge(&self, own: &str) -> Result<String, String> {
        let [base, own, today] = [self.base, own, self.today].map(|text| text.replace("\r\n", "\n"));
        merge(&base, &own, &today)
    }

    fn merged(&self, rest: &str, base: &Outline<'_>) -> Rest {
        let adds_nothing_to =
            |stock: &Outline<'_>| Outline::read(rest).is_some_and(|it| it.adds_nothing_to(stock));
        let today = Outline::read(self.today);
        if adds_nothing_to(base) || today.as_ref().is_some_and(adds_nothing_to) {
            return Rest::Stock;
        }
        // Where only comments have changed the copy stands, and its errors keep their line numbers.
        if today.is_some_and(|today| today.has_the_code_of(base)) {
            return Rest::Edited(rest.into());
        }
        match self.merge(rest) {
            Ok(merged) => Rest::Edited(merged),
            Err(marked) => Rest::Conflict(
                marked
                    .replace("<<<<<<< ours\n", "<<<<<<< yours\n")
                    .replace("||||||| original\n", "||||||| what you copied\n")
                    .replace(">>>>>>> theirs\n", ">>>>>>> today's stock\n"),
            ),
        }
    }
}

/// A copy with no record is from version 1, unless it has more of what is new since then than of what has gone.
fn likelier_base(text: &str, first: Option<&'static str>, today: &'static str) -> &'static str {
    let Some(first) = first else { return today };
    let own: HashSet<_> = text.lines().map(str::trim).collect();
    let distance = |stock: &str| own.symmetric_difference(&stock.lines().map(str::trim).collect()).count();
    if distance(today) < distance(first) { today } else { first }
}
