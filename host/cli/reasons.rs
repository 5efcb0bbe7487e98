//! Tells one decision in words, with the working behind it.

use anyhow::Result;
use hotwit::record::Reasons;
use hotwit::{Stage, Value};

use crate::console::{Console, short};

/// The rest have lost by more.
const CANDIDATES_TOLD: usize = 6;

/// `when` opens the first sentence.
pub fn tell(console: &Console, when: &str, reasons: &Reasons) -> Result<()> {
    let Reasons { plan, target, since_s, why, act, candidates, records, .. } = reasons;
    let is_new = reasons.started(Stage::Plan).next().is_some();
    let since = since_s.filter(|_| !is_new).map(|since_s| format!(", as it has since {since_s} s"));
    console.say(match plan {
        Some(plan) => {
            let verb = if is_new { "takes up" } else { "keeps to" };
            format!("{when} it {verb} {}{}.", aimed(plan, *target), since.unwrap_or_default())
        }
        None => format!("{when} it has no Plan."),
    })?;

    let mut rows = Vec::from_iter((!why.is_nil()).then(|| ["because".into(), words(why)]));
    rows.extend(act.iter().map(|act| ["in the Act".into(), act.clone()]));
    rows.extend(records.iter().filter_map(|record| {
        let (verb, detail) = match (record.stage, &*record.event) {
            (Stage::Operate, "start") => ("asks for", words(&record.fields["args"])),
            (Stage::Act, "end") => ("ends", words(&record.fields["outcome"])),
            (Stage::Review, "done") => ("reviews", words(&record.fields["score"])),
            (_, "refuse") => ("is refused", words(&record.fields["why"])),
            _ => return None,
        };
        Some([verb.into(), labelled(record.name(), &detail)])
    }));

    // The sort is stable, so candidates without scores stay in the order in which they were tried.
    let mut candidates: Vec<_> = candidates.iter().collect();
    let score = |candidate: &Value| candidate["score"].as_number().unwrap_or(f64::NEG_INFINITY);
    candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let is_scored = candidates.first().is_some_and(|first| score(first).is_finite());
    let told = if is_scored { CANDIDATES_TOLD } else { 4 * CANDIDATES_TOLD };
    rows.extend(candidates.iter().take(told).map(|candidate| {
        let rest = candidate.entries().filter(|(key, _)| !["name", "target", "score"].contains(key));
        let rest = words(&rest.map(|(key, it)| (key, it.clone())).collect());
        let verb =
            candidate["score"].as_number().map_or("tries".into(), |score| format!("scores {}", short(score)));
        [verb, labelled(&aimed(&words(&candidate["name"]), candidate["target"].as_id()), &rest)]
    }));
    let untold = candidates.len().saturating_sub(told);
    rows.extend((untold > 0).then(|| [String::new(), format!("and {untold} more, which --json lists")]));
    console.table(rows)
}

fn aimed(name: &str, target: Option<u64>) -> String {
    target.map_or(name.into(), |target| format!("{name} on {target}"))
}

fn labelled(name: &str, detail: &str) -> String {
    if detail.is_empty() { name.into() } else { format!("{name}: {detail}") }
}

/// Plain data on one line, without JSON's punctuation.
fn words(value: &Value) -> String {
    let part = |part: &Value| match part {
        Value::List(_) | Value::Table(_) => format!("({})", words(part)),
        _ => words(part),
    };
    match value {
        Value::Nil => String::new(),
        Value::Number(number) if number.fract() != 0.0 => short(*number),
        Value::Text(text) => text.replace(char::is_control, " "),
        Value::List(items) => items.iter().map(part).collect::<Vec<_>>().join(", "),
        Value::Table(_) => {
            let reason = value["reason"].as_text().map(|reason| reason.replace(['_', '\n'], " "));
            let rest = value.entries().filter(|(key, it)| *key != "reason" && !words(it).is_empty());
            reason
                .into_iter()
                .chain(rest.map(|(key, it)| format!("{key} {}", part(it))))
                .collect::<Vec<_>>()
                .join(", ")
        }
        other => other.to_string(),
    }
}
