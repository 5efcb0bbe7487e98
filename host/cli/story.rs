//! Tells the lead agent's trace, and the game's news, in words.

use anyhow::Result;
use hotwit::games::{LEAD, Match, Setup};
use hotwit::{Record, Reply, Stage, Value};

use crate::console::{Console, short};

pub struct Story<'a> {
    console: &'a Console,
    /// The Operates that the running Act has asked for. Each is told once, however often it repeats.
    operates: Vec<String>,
}

impl<'a> Story<'a> {
    pub fn new(console: &'a Console, setup: &Setup) -> Result<Self> {
        let Setup { game, scene, seed, presets, .. } = setup;
        let presets =
            if presets.is_empty() { String::new() } else { format!(", as {}", presets.join(" and ")) };
        console.say(format_args!(
            "The story of agent {LEAD}{presets}, in {game} (scene {scene}, seed {seed})\n"
        ))?;
        Ok(Self { console, operates: Vec::new() })
    }

    pub fn tell(&mut self, reply: &Reply, game: &Match) -> Result<()> {
        let (console, tenths) = (self.console, (reply.time * 10.0).round() as u64);
        let news = game.news().iter().map(|news| format!("* {news}"));
        let records = reply.trace.iter().filter(|record| record.agent == LEAD && !console.json);
        for line in news.chain(records.filter_map(|record| self.line(record, game))) {
            console.say(format_args!(
                "{:2}:{:02}.{}  {line}",
                tenths / 600,
                tenths / 10 % 60,
                tenths % 10
            ))?;
        }
        Ok(())
    }

    fn line(&mut self, record: &Record, game: &Match) -> Option<String> {
        let (name, fields) = (record.name(), &record.fields);
        let number = |key: &str| short(fields[key].as_number().unwrap_or(0.0));
        let outcome = words(&fields["outcome"]);
        Some(match (record.stage, &*record.event) {
            (Stage::Plan, "start") => {
                let target = fields["target"].as_id().map(|id| format!(", for {}", game.describe(id)));
                format!("Plans {name}{}: {}", target.unwrap_or_default(), reason(name, &fields["why"]))
            }
            (Stage::Plan, "end") if !["success", "failure", "interrupted"].contains(&outcome.as_str()) => {
                format!("  drops {name}: {outcome}")
            }
            (Stage::Act, "start") => {
                self.operates.clear();
                format!("  {name}")
            }
            (Stage::Act, "end") if outcome == "timeout" => format!("    runs out of time for {name}"),
            (Stage::Operate, "start") if !self.operates.iter().any(|told| told == name) => {
                self.operates.push(name.into());
                let choices = fields["args"].entries().filter_map(|(_, value)| value.as_text());
                let is_the_act_itself = fields["why"]["act"].as_text() == Some(name);
                (!is_the_act_itself).then(|| {
                    format!("    {}", [name].into_iter().chain(choices).collect::<Vec<_>>().join(" "))
                })?
            }
            (_, "refuse") => format!("    {name} is refused: {}", words(&fields["why"]["reason"])),
            (Stage::Review, "done") => {
                let verdict = if fields["score"].as_number() > Some(0.0) { "positive" } else { "negative" };
                format!("    reviews {name} as {verdict} ({})", number("score"))
            }
            (Stage::Evaluate, "adjust") => {
                let way =
                    if fields["to"].as_number() > fields["from"].as_number() { "raises" } else { "lowers" };
                format!("    {way} {} from {} to {}", fields["path"].as_text()?, number("from"), number("to"))
            }
            _ => return None,
        })
    }
}

fn words(name: &Value) -> String {
    name.as_text().unwrap_or("").replace('_', " ")
}

/// The winner's score beside its closest rival's or, from a planner that does not score plans, its own word.
fn reason(winner: &str, why: &Value) -> String {
    let Some(score) = why["score"].as_number() else { return words(&why["reason"]) };
    let scored = why["candidates"]
        .items()
        .iter()
        .filter_map(|it| Some((it["name"].as_text()?, it["score"].as_number()?)));
    match scored.filter(|&(name, score)| name != winner && score > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((rival, theirs)) if theirs > score => {
            format!("it scores {score:.2}, and is luckier than {rival} ({theirs:.2})")
        }
        Some((rival, theirs)) => format!("it scores {score:.2}, against {theirs:.2} for {rival}"),
        None => format!("it scores {score:.2}, and nothing else is open"),
    }
}
