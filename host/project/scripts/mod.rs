//! Which scripts play: the stock ones, the project's additions to them, and its copies of them, brought up to date.

mod calls;
mod copy;
mod entries;
mod fields;
pub mod merge;
mod outline;
mod stubs;

use std::collections::BTreeSet;

pub use self::calls::check_calls;
pub use self::copy::{Copy, Rest};
pub use self::outline::Outline;
pub use self::stubs::stub;
use crate::Problem;
use crate::base::unknown;
use crate::sandbox::{FIELDS, Script, Scripts};
use crate::sources::{Sources, split_mod, stock};

/// `scripts/add/inputs.lua`, and each file in `scripts/add/inputs/`, adds entries to `scripts/inputs.lua`.
pub const ADD: &str = "scripts/add/";

/// The name by which `require` knows a script, from its path within a project or a mod.
pub fn module_of(path: &str) -> String {
    path.trim_start_matches("scripts/").trim_end_matches(".lua").replace('/', ".")
}

/// The scripts that a revision runs.
pub fn scripts_of(sources: &Sources) -> Result<Scripts, Vec<Problem>> {
    let mut scripts = Vec::new();
    let mut additions = Vec::new();
    let mut needing_a_hand = Vec::new();
    for (file, stem, text) in sources.under("scripts/", ".lua") {
        if split_mod(file).1.starts_with(ADD) {
            continue;
        }
        let module = stem.replace('/', ".");
        let Some(copy) = Copy::of(sources, file) else {
            scripts.push(Script::module(file, module, text));
            continue;
        };
        let (added, rest) = copy.take_apart(sources);
        additions.extend(added.map(|added| Script::addition(file, &added.to, &added.on_its_lines(text))));
        match rest {
            Rest::Stock => {
                let path = split_mod(file).1;
                scripts.push(Script::module(path, module, stock::today(path).unwrap_or_default()));
            }
            Rest::Edited(text) => {
                scripts
                    .push(Script { may_be_old: !copy.is_current(), ..Script::module(file, module, &text) });
            }
            Rest::Conflict(_) | Rest::Marked(_) => needing_a_hand.push((file, rest)),
        }
    }
    if let Some((file, rest)) = needing_a_hand.first() {
        return Err(vec![needs_a_hand(file, rest, needing_a_hand.len() - 1)]);
    }

    for script in &mut scripts {
        script.is_stock = stock::today(&script.file).is_some_and(|it| stock::is_a_copy(&script.source, it));
    }

    // A mod's additions come after the game's, and never hide them.
    let modules: BTreeSet<_> = scripts.iter().map(|script| script.module.as_str()).collect();
    let mut problems = Vec::new();
    for (file, stem, text) in sources.layered(ADD, ".lua") {
        match added_to(stem, &modules) {
            Ok(module) => additions.push(Script::addition(file, &module, text)),
            Err(cause) => problems.push(Problem::at(file, 1, cause)),
        }
    }
    additions.sort_by_key(|script| sources.layer_of(&script.file));
    for (nth, addition) in additions.iter_mut().enumerate() {
        addition.module = format!("+{nth}");
    }
    if problems.is_empty() { Ok(scripts.into_iter().chain(additions).collect()) } else { Err(problems) }
}

/// The module that a file in [`ADD`] adds to.
fn added_to(stem: &str, modules: &BTreeSet<&str>) -> Result<String, String> {
    if stem.split('/').next() == Some(FIELDS) {
        return Ok(FIELDS.into());
    }
    let folder = stem.rsplit_once('/').map_or(stem, |(folder, _)| folder);
    let found = [stem, folder].map(|it| it.replace('/', ".")).into_iter().find(|it| modules.contains(&**it));
    found.ok_or_else(|| {
        let known: Vec<_> = modules.iter().map(|it| it.replace('.', "/")).chain([FIELDS.into()]).collect();
        let is_misplaced = |it: &&String| [stem, folder].iter().any(|name| it.ends_with(&format!("/{name}")));
        let is_folder = known.iter().any(|it| it.starts_with(&format!("{folder}/")));
        let cause = match known.iter().find(is_misplaced) {
            Some(meant) => format!("did you mean {ADD}{meant}.lua?"),
            None if folder == "planners" => "a new kind of planner goes in scripts/planners/".into(),
            None => unknown("script", if is_folder { stem } else { folder }, &known),
        };
        format!("this adds to no script; {cause}")
    })
}

fn needs_a_hand(file: &str, rest: &Rest, others: usize) -> Problem {
    let others =
        if others == 0 { String::new() } else { format!(" ({others} more of the scripts are alike)") };
    match rest {
        Rest::Marked(line) => Problem::at(
            file,
            *line,
            format!(
                "`hotwit upgrade` could not merge this: keep what you want of the lines from <<<<<<< to >>>>>>>, \
                 or delete the file to get the stock script{others}"
            ),
        ),
        _ => Problem::at(
            file,
            1,
            format!(
                "this is a copy of an earlier release's script, and its edits are to lines that have changed since; \
                 `hotwit upgrade` marks them for you to merge{others}"
            ),
        ),
    }
}

impl Sources {
    fn copies(&self) -> impl Iterator<Item = (&str, Copy<'_>)> {
        self.layered("scripts/", ".lua").filter_map(|(file, ..)| Some((file, Copy::of(self, file)?)))
    }

    /// The files that look like additions, and yet take the place of a whole stock table.
    pub fn misplaced_additions(&self) -> impl Iterator<Item = Problem> {
        self.copies().filter(|(_, copy)| copy.is_written_afresh()).map(|(file, _)| {
            let place = split_mod(file).1.replacen("scripts/", ADD, 1);
            let message = format!(
                "this replaces the stock script and all of its entries; to add to those, move it to {place}"
            );
            Problem::at(file, 1, message)
        })
    }

    /// What a designer should know of the project's copies of stock scripts.
    pub fn notes_on_copies(&self) -> Vec<Problem> {
        let stale = self.copies().filter(|(_, copy)| !copy.is_current() && !copy.is_written_afresh());
        let notes = stale.map(|(file, copy)| {
            let message = if copy.is_ejected {
                "the stock script has changed since this was ejected. The two are merged as they load, \
                 and `hotwit upgrade` writes that into the file"
            } else {
                "this is an edited copy of a stock script. It works, and `hotwit upgrade` keeps only what is yours"
            };
            Problem::at(file, 1, message)
        });
        notes.chain(self.misplaced_additions()).collect()
    }
}
