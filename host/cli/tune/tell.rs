//! Tells a designer what tuning has made of their scores.

use anyhow::Result;
use hotwit::tuning::{Change, Effect, Goal, Hold, Liking, Point, Recommendation, Shift};
use serde_json::{Value as Json, json};

use super::ask_at_once;
use crate::console::{Console, short};

/// A plot has a row for each half star, and this many columns for each point of its curve.
const PLOT_COLUMNS: usize = 2;
const SEARCHING: &str = "The search goes on in the background, so these may yet improve.";

/// Says what was done to a goal, tunes it, and says what came of that. `answer` gains the changes.
pub fn retune(console: &Console, goal: &Goal, deed: &str, mut answer: Json) -> Result<()> {
    let (mind, name) = (goal.mind(), goal.name());
    console.say(format_args!("{deed}. The goal `{name}` has {}.", goal.summary()))?;
    answer["goal"] = name.into();
    answer["scores"] = goal.scored_runs().into();
    answer["changes"] = json!([]);
    answer["searching"] = false.into();
    (answer["caveat"], answer["advice"]) = (Json::Null, Json::Null);
    if goal.is_blank() {
        return console.answer(answer);
    }

    goal.mixed_matches().iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
    let (best, is_searching) = ask_at_once(console, goal, |tuner| tuner.recommend())
        .inspect_err(|_| console.note("that is kept, but tuning failed:"))?;
    let likes = best.explanation.likes.iter().filter(|it| it.chance >= 0.5);
    if let likes @ [_, ..] =
        &likes.map(|it| format!("{} ({})", it.words, it.sureness)).collect::<Vec<_>>()[..]
    {
        console.say(format_args!("You seem to like {}.", likes.join(", ")))?;
    }
    let moves = if best.changes.is_empty() { "stay as they were." } else { "move:" };
    console.say(format_args!("The best weights so far {moves}"))?;
    console.table(best.changes.iter().map(|Change { path, from, to, .. }| {
        [path.clone(), format!("{} from {from} to {to}", if to > from { "up" } else { "down" })]
    }))?;
    holds(console, goal, |hold| hold == Hold::Edited)?;
    best.caveat.iter().chain(&best.advice).try_for_each(|words| console.say(words))?;
    if is_searching {
        console.say(SEARCHING)?;
    }

    let flag = if name == Goal::DEFAULT { String::new() } else { format!(" --goal {name}") };
    console.say("")?;
    if goal.playable().is_some() {
        console.say(format_args!("To score another: hotwit tune next {mind}{flag}"))?;
    }
    console.say(format_args!("To see why: hotwit tune explain {mind}{flag}"))?;
    console.say(format_args!("To keep the best so far: hotwit preset save {mind} NAME{flag}"))?;
    answer["changes"] = json!(best.changes);
    answer["caveat"] = json!(best.caveat);
    answer["advice"] = json!(best.advice);
    answer["searching"] = is_searching.into();
    console.answer(answer)
}

pub fn explain(console: &Console, goal: &Goal) -> Result<()> {
    let (best, is_searching) = ask_at_once(console, goal, |tuner| tuner.recommend())?;
    console.say(format_args!("The goal `{}` has {}.", goal.name(), goal.summary()))?;
    if best.explanation.likes.is_empty() && goal.judgements().next().is_some() {
        console.say("\nNothing stands out yet that you like.")?;
    }
    for liking @ Liking { words, sureness, chance, help, .. } in &best.explanation.likes {
        console.say(format_args!(
            "\nYou like {words}: {sureness} ({:.0}%). {help}",
            (100.0 * chance).min(99.0)
        ))?;
        plot(liking).iter().try_for_each(|line| console.say(line.trim_end()))?;
    }
    if best.explanation.likes.iter().any(|liking| !liking.curve.is_empty()) {
        console.say("\n  ━ the stars expected if all else is usual, ░ give or take, o your scores")?;
    }
    shifts(console, &best)?;
    let effects: Vec<_> = best.explanation.effects.iter().filter(|effect| effect.is_worth_telling).collect();
    if !effects.is_empty() {
        console.say("\nTogether, for a run on average:")?;
    }
    let stars = best.explanation.stars_from.zip(best.explanation.stars_to).filter(|_| !effects.is_empty());
    let stars = stars.map(|(from, to)| ["your stars".into(), format!("{from:.1} → {to:.1}")]);
    let row = |Effect { metric, from, to, .. }: &Effect| {
        [metric.clone(), format!("{} → {}", short(*from), short(*to))]
    };
    console.table(effects.into_iter().map(row).chain(stars))?;
    let mut answer = json!(best);
    answer["held"] = holds(console, goal, |_| true)?.into();
    best.caveat.iter().chain(&best.advice).try_for_each(|words| console.say(format_args!("\n{words}")))?;
    if is_searching {
        console.say(format_args!("\n{SEARCHING}"))?;
    }
    answer["searching"] = is_searching.into();
    console.answer(answer)
}

pub fn shifts(console: &Console, best: &Recommendation) -> Result<()> {
    let shifts = &best.explanation.shifts;
    console.say(if shifts.is_empty() { "\nNo weight has moved." } else { "\nThe best weights so far:" })?;
    let row = |Shift { path, from, to, gives, .. }: &Shift| {
        [path.clone(), format!("{from} → {to}"), gives.join(", ")]
    };
    console.table(shifts.iter().map(row))
}

/// Lists some of the held values, and gives those for a program.
pub fn holds(
    console: &Console,
    goal: &Goal,
    is_told: impl Fn(Hold) -> bool,
) -> Result<serde_json::Map<String, Json>> {
    let holds: Vec<_> = goal.holds()?.into_iter().filter(|(_, (_, hold))| is_told(*hold)).collect();
    if !holds.is_empty() {
        console.say("\nThese do not move:")?;
    }
    console.table(holds.iter().map(|(path, (value, hold))| {
        let why = match hold {
            Hold::Locked => "locked",
            Hold::Edited => "you edited it; `hotwit tune unlock` lets it move again",
            _ => "no scored stretch used it",
        };
        [path.clone(), value.to_string(), why.into()]
    }))?;
    Ok(holds.into_iter().map(|(path, (value, why))| (path, json!({ "value": value, "why": why }))).collect())
}

/// Stars against the amount, as lines of text.
fn plot(Liking { curve, scored, .. }: &Liking) -> Vec<String> {
    let (Some(Point { amount: first, .. }), Some(Point { amount: last, .. })) = (curve.first(), curve.last())
    else {
        return Vec::new();
    };
    let width = curve.len() * PLOT_COLUMNS;
    let row_of = |stars: f64| (2.0 * (5.0 - stars.clamp(1.0, 5.0))).round() as usize;
    let mut rows = vec![vec![' '; width]; 9];
    for column in 0..width {
        let Point { stars, doubt, .. } = curve[column / PLOT_COLUMNS];
        rows[row_of(stars + doubt)..=row_of(stars - doubt)].iter_mut().for_each(|row| row[column] = '░');
        rows[row_of(stars)][column] = '━';
    }
    for Point { amount, stars, .. } in scored {
        rows[row_of(*stars)][((amount - first) / (last - first) * (width - 1) as f64)
            .round()
            .min((width - 1) as f64) as usize] = 'o';
    }
    let label =
        |nth: usize| if nth.is_multiple_of(2) { format!("{} ┤", 5 - nth / 2) } else { "  │".into() };
    let rows =
        rows.iter().enumerate().map(|(nth, row)| format!("  {}{}", label(nth), String::from_iter(row)));
    let (first, last, half) = (short(*first), short(*last), width / 2);
    rows.chain([format!("    └{}", "─".repeat(width)), format!("     {first:<half$}{last:>half$}")]).collect()
}
