//! Tells one decision in words, with the working behind it.

use anyhow::Result;
use hotwit::record::Reasons;
use hotwit::{Stage, TraceEvent, Value};

use crate::console::{Console, short};

/// The rest have lost by more.
const SCORES_TOLD: usize = 5;
/// Those that were passed over last are the nearest to what was chosen.
const PASSED_TOLD: usize = 12;

type Row = [String; 2];

/// `when` opens the first sentence.
pub fn tell(console: &Console, when: &str, reasons: &Reasons) -> Result<()> {
    let Reasons { plan, target, since_s, why, act, vars, .. } = reasons;
    let is_new = reasons.started(Stage::Plan).next().is_some();
    let since = since_s.filter(|_| !is_new).map(|since_s| format!(", as it has since {since_s} s"));
    let entered = reasons.records.iter().filter(|record| record.event == TraceEvent::Enter);
    let entered: Vec<_> = entered.map(|record| record.name()).collect();
    console.say(match plan {
        Some(plan) => {
            let verb = if is_new { "takes up" } else { "keeps to" };
            format!("{when} it {verb} {}{}.", aimed(plan, *target), since.unwrap_or_default())
        }
        None if !entered.is_empty() => format!("{when} it enters {}.", entered.join(" > ")),
        None => format!("{when} it has no Plan."),
    })?;

    let because = if is_new { "because" } else { "chosen for" };
    let mut rows = Vec::from_iter((!why.is_nil()).then(|| [because.into(), words(why)]));
    rows.extend(happenings(reasons));
    rows.extend(act.iter().map(|act| ["is in the Act".into(), act.clone()]));
    // A variable that is off, or at nought, is mostly one that has not been used yet.
    let used = vars.iter().filter(|(_, it)| it.as_bool() != Some(false) && it.as_number() != Some(0.0));
    let used = words(&used.map(|(name, it)| (name, it.clone())).collect());
    rows.extend((!used.is_empty()).then(|| ["has".into(), used]));
    rows.extend(scores(&reasons.candidates).into_iter().chain(passed_over(reasons)).chain(recalled(reasons)));
    console.table(rows)
}

fn happenings(reasons: &Reasons) -> impl Iterator<Item = Row> {
    reasons.records.iter().filter_map(|record| {
        let (verb, detail) = match (record.stage, &record.event) {
            (Stage::Operate, TraceEvent::Start) => ("asks for", words(&record.fields["args"])),
            (Stage::Act, TraceEvent::End) => ("ends", words(&record.fields["outcome"])),
            (Stage::Review, TraceEvent::Done) => ("reviews", words(&record.fields["score"])),
            (_, TraceEvent::Refuse) => ("is refused", words(&record.fields["why"])),
            _ => return None,
        };
        Some([verb.into(), labelled(record.name(), &detail)])
    })
}

fn best_first<'a>(scored: impl Iterator<Item = &'a Value>) -> Vec<(f64, &'a Value)> {
    let mut scored: Vec<_> = scored.map(|it| (it["score"].as_number().unwrap_or(0.0), it)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
}

fn name_of(candidate: &Value) -> String {
    aimed(&words(&candidate["name"]), candidate["target"].as_id())
}

fn scores(candidates: &[Value]) -> Vec<Row> {
    let (scored, mut seen) = (best_first(candidates.iter().filter(|it| it["unmet"].is_nil())), Vec::new());
    // Each plan's best is told, even if one plan on many targets has all the highest scores.
    let told = scored.iter().enumerate().filter(|(place, (_, candidate))| {
        let is_first = !seen.contains(&&candidate["name"]);
        seen.push(&candidate["name"]);
        *place < SCORES_TOLD || (is_first && *place < 10 * SCORES_TOLD)
    });
    let row = |(_, &(score, candidate)): (_, &(f64, &Value))| {
        let rest =
            candidate.entries().filter(|(key, _)| !["name", "target", "score", "consider"].contains(key));
        let rest = words(&rest.map(|(key, it)| (key, it.clone())).collect());
        let parts = candidate["consider"].entries().map(|(name, part)| consideration(name, part));
        let parts: Vec<_> = [rest].into_iter().chain(parts).filter(|part| !part.is_empty()).collect();
        [format!("scores {}", short(score)), labelled(&name_of(candidate), &parts.join(", "))]
    };
    let mut rows: Vec<_> = told.map(row).collect();
    rows.extend(untold(scored.len() - rows.len()));
    rows
}

/// As `near 0.75 (at 7.4)`: what it came to, and the input that gave that.
fn consideration(name: &str, part: &Value) -> String {
    let input = (!part["input"].is_nil()).then(|| format!("at {}", words(&part["input"])));
    let weight = part["weight"].as_number().filter(|&it| it != 1.0).map(|it| format!("weight {}", short(it)));
    let aside: Vec<_> = input.into_iter().chain(weight).collect();
    let aside = if aside.is_empty() { String::new() } else { format!(" ({})", aside.join(", ")) };
    format!("{name} {}{aside}", words(&part["value"]))
}

fn passed_over(reasons: &Reasons) -> Vec<Row> {
    let all = reasons.passed_over().into_iter().map(|it| labelled(&aimed(&it.name, it.target), &it.cause));
    let left_out = all.len().saturating_sub(PASSED_TOLD);
    all.skip(left_out).map(|line| ["passes over".into(), line]).chain(untold(left_out)).collect()
}

fn recalled(reasons: &Reasons) -> Option<Row> {
    let memories = best_first(reasons.retrieval.iter());
    let each = memories.iter().take(SCORES_TOLD).map(|&(score, memory)| {
        let name = memory["target"].as_id().map_or_else(|| words(&memory["name"]), |id| id.to_string());
        format!("{name} ({})", short(score))
    });
    (!memories.is_empty()).then(|| ["recalls best".into(), each.collect::<Vec<_>>().join(", ")])
}

fn untold(count: usize) -> Option<Row> {
    (count > 0).then(|| [String::new(), format!("and {count} more, which --json lists")])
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
