//! Takes the entries that a team has added to a stock table, such as its inputs, out of its copy of that script.

use std::collections::BTreeSet;
use std::ops::Range;

use super::module_of;
use super::outline::{Outline, Statement};

/// The scripts that version 1 told teams to add entries to.
const TABLES: [&str; 9] = [
    "inputs",
    "curves",
    "hooks",
    "rules.conditions",
    "rules.actions",
    "rules.targets",
    "graph.tasks",
    "graph.tests",
    "graph.choosers",
];

pub fn is_a_table(path: &str) -> bool {
    TABLES.contains(&module_of(path).as_str())
}

/// What a team has added to a copy, as a script for `scripts/add/`.
#[derive(Default)]
pub struct Added {
    /// The module that it adds to.
    pub to: String,
    /// Its text, in pieces that each have their place in the copy.
    pub pieces: Vec<(usize, String)>,
}

/// Any additions that have not moved already, and the copy without its additions.
pub type Split = (Option<Added>, String);

impl Added {
    pub fn text(&self) -> String {
        let text: String = self.pieces.iter().map(|(_, piece)| piece.as_str()).collect();
        text.replace("\r\n", "\n").trim().to_owned() + "\n"
    }

    /// With each piece on the line that it has in the copy, so that an error names the right one.
    pub fn on_its_lines(&self, copy: &str) -> String {
        let mut pieces = self.pieces.clone();
        pieces.sort_by_key(|(place, _)| *place);
        let (mut text, mut lines) = (String::new(), 0);
        for (place, piece) in pieces {
            let lacking = copy[..place].matches('\n').count().saturating_sub(lines);
            text += &"\n".repeat(lacking);
            text += &piece;
            lines += lacking + piece.matches('\n').count();
        }
        text
    }
}

/// The statements of a copy, sorted into the team's and the stock ones.
pub struct Statements<'a> {
    own: &'a Outline<'a>,
    is_stock: Vec<bool>,
}

impl<'a> Statements<'a> {
    pub fn new(own: &'a Outline<'a>, base: &Outline<'_>) -> Self {
        let stock: BTreeSet<_> = base.statements.iter().map(|it| base.code(&it.span)).collect();
        Self { own, is_stock: own.statements.iter().map(|it| stock.contains(&own.code(&it.span))).collect() }
    }

    /// Those that declare or fill the locals which these parts read, and the ones that they need in turn.
    /// `apart` are never among them.
    pub fn needed_by(&self, parts: &[Range<usize>], apart: &dyn Fn(usize) -> bool) -> BTreeSet<usize> {
        let statements = &self.own.statements;
        let mut wanted: BTreeSet<_> = parts.iter().flat_map(|part| self.own.reads(part)).collect();
        let mut needed = BTreeSet::<usize>::new();
        loop {
            let is_made_here = |name: &str| {
                let mut makers = needed.iter().map(|&place| &statements[place]);
                makers.any(|it| it.declares.iter().any(|own| own == name) && !self.is_a_require(it))
            };
            let is_needed = |statement: &Statement| match (&statement.declares[..], statement.sets.first()) {
                ([], Some(local)) => is_made_here(local),
                ([], None) => self.own.reads(&statement.span).into_iter().any(is_made_here),
                (declared, _) => declared.iter().any(|name| wanted.contains(name.as_str())),
            };
            let mut open = (0..statements.len()).filter(|place| !needed.contains(place) && !apart(*place));
            let Some(place) = open.find(|&place| is_needed(&statements[place])) else { return needed };
            wanted.extend(self.own.reads(&statements[place].span));
            needed.insert(place);
        }
    }

    fn is_a_require(&self, statement: &Statement) -> bool {
        self.own.code(&statement.span).get(3) == Some(&"require")
    }

    /// A statement's text and its place. The team's own keeps every comment above it.
    pub fn piece(&self, place: usize) -> (usize, String) {
        let span = self.span(place);
        let text = &self.own.source[span.clone()];
        (span.start, if text.ends_with('\n') { text.into() } else { format!("{text}\n") })
    }

    fn span(&self, place: usize) -> Range<usize> {
        let span = &self.own.statements[place].span;
        if self.is_stock[place] || place == 0 {
            self.own.with_its_comment(span)
        } else {
            self.own.with_its_lines(span)
        }
    }

    /// What can be cut from the copy: those of the moving statements that are the team's, unless an edit that
    /// stays behind needs them. `stays` gives the parts of a statement that do.
    pub fn cuts(
        &self,
        moving: &BTreeSet<usize>,
        base: &Outline<'_>,
        apart: &dyn Fn(usize) -> bool,
        stays: &dyn Fn(&Range<usize>) -> Vec<Range<usize>>,
    ) -> Vec<(Range<usize>, String)> {
        let statements = &self.own.statements;
        let is_stock_name = |name: &String| base.statements.iter().any(|it| it.declares.contains(name));
        let is_new =
            |place: usize| !self.is_stock[place] && !statements[place].declares.iter().any(is_stock_name);
        let leaves = |place: usize| moving.contains(&place) && is_new(place);
        let edits = (0..statements.len()).filter(|&place| !self.is_stock[place] && !leaves(place));
        let edits = edits.map(|place| &statements[place].span).chain([&self.own.last]);
        let kept = self.needed_by(&edits.flat_map(stays).collect::<Vec<_>>(), apart);
        let cut = (0..statements.len()).filter(|&place| leaves(place) && !kept.contains(&place));
        cut.map(|place| (self.span(place), String::new())).collect()
    }
}

/// Nothing, if it is not such a table or has no additions.
pub fn split(
    path: &str,
    own: &Outline<'_>,
    base: &Outline<'_>,
    has_moved: &dyn Fn(&[&str]) -> bool,
) -> Option<Split> {
    let to = module_of(path);
    if !is_a_table(path) {
        return None;
    }
    if base.statements.iter().all(|it| it.sets.is_empty()) {
        // The stock table is empty, so all of the copy is the team's, however it is written.
        let is_new = !own.adds_nothing_to(base) && !has_moved(&own.code(&(0..own.source.len())));
        let first = own.statements.first().map_or(&own.last, |first| &first.span);
        let heading = &own.source[..own.with_its_comment(first).start];
        let start = if heading.lines().all(|line| base.source.contains(line)) { heading.len() } else { 0 };
        let added = Added { to, pieces: vec![(start, own.source[start..].into())] };
        return Some((is_new.then_some(added), base.source.into()));
    }

    let table = own.returned().filter(|_| own.returned() == base.returned())?;
    let statements = Statements::new(own, base);
    let all = || 0..own.statements.len();
    let declares_it = |statement: &Statement| statement.declares == [table];
    let declaration = own.statements.iter().position(declares_it)?;
    let stock_names: BTreeSet<_> = base.statements.iter().filter_map(|it| entry_of(it, table)).collect();
    let writes_the_table = |place: usize| {
        let statement = &own.statements[place];
        let is_a_block = statement.declares.is_empty() && statement.sets.is_empty();
        entry_of(statement, table).is_some() || (is_a_block && own.reads(&statement.span).contains(table))
    };
    let is_added = |&place: &usize| {
        let is_of_stock = entry_of(&own.statements[place], table).is_some_and(|it| stock_names.contains(it));
        writes_the_table(place) && !statements.is_stock[place] && !is_of_stock
    };
    let added: Vec<_> = all().filter(is_added).collect();
    if added.is_empty() && statements.is_stock[declaration] {
        return None;
    }

    let apart = |place: usize| place == declaration || writes_the_table(place);
    let with_needs = |entries: &[usize]| {
        let spans: Vec<_> =
            entries.iter().chain([&declaration]).map(|&it| own.statements[it].span.clone()).collect();
        let mut moving = statements.needed_by(&spans, &apart);
        moving.extend(entries);
        moving
    };
    let mut cuts = statements.cuts(&with_needs(&added), base, &apart, &|span| {
        if *span == own.statements[declaration].span { Vec::new() } else { vec![span.clone()] }
    });
    cuts.push((own.statements[declaration].span.clone(), format!("local {table} = {{}}")));
    cuts.sort_by_key(|(span, _)| span.start);
    let rest = own.replacing(cuts);

    let is_new = |place: &usize| !has_moved(&own.code(&own.statements[*place].span));
    let new: Vec<_> = added.into_iter().filter(is_new).collect();
    if new.is_empty() && (statements.is_stock[declaration] || !is_new(&declaration)) {
        return Some((None, rest));
    }
    let mut moving = with_needs(&new);
    let reads_the_table = |&place: &usize| {
        let code = own.code(&own.statements[place].span);
        let uses = code.iter().filter(|word| **word == table).count();
        uses > usize::from(entry_of(&own.statements[place], table).is_some())
    };
    let reads_stock_entries = moving.iter().any(reads_the_table);
    moving.insert(declaration);
    let mut pieces: Vec<_> = moving.iter().map(|&place| statements.piece(place)).collect();
    if reads_stock_entries {
        let after = moving.iter().position(|&place| place == declaration)?;
        let why = "so that these entries can use the stock ones";
        let line = format!("setmetatable({table}, {{ __index = require({to:?}) }}) -- {why}\n");
        pieces.insert(after + 1, (pieces[after].0, line));
    }
    pieces.push((own.last.start, format!("\nreturn {table}\n")));
    Some((Some(Added { to, pieces }), rest))
}

/// The name of the table's entry that a statement sets, or changes.
fn entry_of<'a>(statement: &'a Statement, table: &str) -> Option<&'a str> {
    match &statement.sets[..] {
        [first, name, ..] if first == table => Some(name),
        _ => None,
    }
}
