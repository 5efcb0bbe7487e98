//! Turns the edits that sized `search_plan` into each mind's `first_runs` and `runs_per_score`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Upgraded;
use super::writer::Writer;
use crate::project::scripts::{Copy, Outline};
use crate::sources::stock;
use crate::{Project, Result, Values};

const EVALUATOR: &str = "scripts/evaluator.lua";
/// The numbers that do nothing but size the search.
const SIZES: [&str; 5] = ["first_sets", "first_replays", "generations", "children", "replays"];

/// The plain numbers of `search_plan`, each with where it is written.
struct Plan<'a>(BTreeMap<&'a str, (f64, Range<usize>)>);

impl<'a> Plan<'a> {
    fn read(outline: &'a Outline<'a>) -> Option<Self> {
        let table = outline.tables.iter().find(|it| it.entries.iter().any(|(name, _)| name == SIZES[0]))?;
        let numbers = table.entries.iter().filter(|(_, span)| outline.code(span).len() == 3);
        let numbers = numbers.filter_map(|(name, span)| {
            let word = &outline.words_in(span)[2];
            Some((name.as_str(), (word.text.parse().ok()?, word.start..word.start + word.text.len())))
        });
        Some(Self(numbers.collect()))
    }

    /// By PATH.
    fn budgets(&self) -> Option<[(&'static str, f64); 2]> {
        let number = |name| self.0.get(name).map(|(number, _)| *number);
        let first_sets = number("first_sets")? + number("first_replays")?;
        let sets_per_score = number("generations")? * (number("children")? + number("replays")?);
        let runs_per_set = number("runs_per_set")?;
        Some([
            ("evaluate.first_runs", first_sets * runs_per_set),
            ("evaluate.runs_per_score", sets_per_score * runs_per_set),
        ])
    }
}

/// Where that cannot be done in full, the edits stay in the project's copy of the script, and go on working there.
pub fn carry_over(project: &Project, writer: &mut Writer<'_>, done: &mut Upgraded) -> Result<()> {
    let Some(copy) = Copy::of(&project.library.sources, EVALUATOR) else { return Ok(()) };
    let outlines = project.file(EVALUATOR).and_then(Outline::read).zip(Outline::read(copy.base));
    let Some((own, base)) = outlines.filter(|_| done.merged.iter().any(|it| it == EVALUATOR)) else {
        return Ok(());
    };
    let Some((own_plan, stock_plan)) = Plan::read(&own).zip(Plan::read(&base)) else { return Ok(()) };
    let Some((budgets, usual)) = own_plan.budgets().zip(stock_plan.budgets()) else { return Ok(()) };
    let changed = budgets.into_iter().zip(usual).filter(|(own, usual)| own != usual);
    let values: Values = changed.map(|((path, runs), _)| (path.into(), runs.into())).collect();
    if values.is_empty() || project.minds().next().is_none() {
        return Ok(());
    }

    let with_budgets = project.minds().try_fold(project.clone(), |so_far, mind| {
        let settings = project.settings(mind, &[], &Values::new())?;
        let mut lacking = values.clone();
        lacking.retain(|path, _| !settings.contains_key(path));
        so_far.rewritten(mind, &lacking)
    });
    let Ok(with_budgets) = with_budgets else { return Ok(()) };
    let changes = project.library.sources.changes_to(&with_budgets.library.sources);
    changes.keys().try_for_each(|file| writer.back_up(file))?;
    done.budgeted = project.write_over(&with_budgets)?;

    let mut undone: Vec<_> =
        SIZES.map(|name| (own_plan.0[name].1.clone(), stock_plan.0[name].0.to_string())).into();
    undone.sort_by_key(|(span, _)| span.start);
    let rest = own.replacing(undone);
    if !Outline::read(&rest).is_some_and(|rest| rest.adds_nothing_to(&base)) {
        return writer.write_copy(EVALUATOR, &rest, copy.base);
    }
    writer.delete(EVALUATOR)?;
    writer.delete(&format!("{EVALUATOR}{}", stock::BASE))?;
    done.merged.retain(|file| file != EVALUATOR);
    done.deleted.push(EVALUATOR.into());
    Ok(())
}
