//! Tells the lead agent's trace, and the game's news, in words.

use anyhow::Result;
use hotwit::games::{LEAD, Match, Setup};
use hotwit::{Outcome, Record, Reply, Stage, TraceEvent, Value};

use crate::console::{Console, short};

/// An Operate that succeeds sooner than this, such as a turn of a few degrees, is not worth a line.
const WORTH_TELLING_S: f64 = 0.75;

pub struct Story<'a> {
    console: &'a Console,
    /// The Operates that the running Act has asked for. Each is told once, however often it repeats.
    operates: Vec<String>,
    /// The start of an Operate that may yet prove too brief to tell.
    held: Option<Record>,
    /// The target that was last named.
    target: Option<u64>,
    /// The Plan is the one before over again, and has been told already.
    is_repeating: bool,
    /// The way through a graph to the last Plan.
    path: Value,
}

impl<'a> Story<'a> {
    pub fn new(console: &'a Console, setup: &Setup) -> Result<Self> {
        let Setup { game, scene, seed, presets, .. } = setup;
        let presets =
            if presets.is_empty() { String::new() } else { format!(", as {}", presets.join(" and ")) };
        console.say(format_args!(
            "The story of agent {LEAD}{presets}, in {game} (scene {scene}, seed {seed})\n"
        ))?;
        Ok(Self {
            console,
            operates: Vec::new(),
            held: None,
            target: None,
            is_repeating: false,
            path: Value::Nil,
        })
    }

    pub fn tell(&mut self, reply: &Reply, game: &Match) -> Result<()> {
        if self.console.json {
            return Ok(());
        }
        for news in game.news() {
            self.say(reply.time, &format!("* {news}"))?;
        }
        for record in reply.trace.iter().filter(|record| record.agent == LEAD) {
            if (record.stage, &record.event) == (Stage::Plan, &TraceEvent::Start) {
                let (why, target) = (&record.fields["why"], record.fields["target"].as_id());
                let is_same_leaf = !why["path"].is_nil() && why["path"] == self.path && target == self.target;
                self.is_repeating = why["again"].as_bool() == Some(true) || is_same_leaf;
                self.path = why["path"].clone();
            }
            match (record.stage, &record.event) {
                (_, TraceEvent::Start | TraceEvent::Done) if self.is_repeating => {}
                (Stage::Operate, TraceEvent::Start) => {
                    self.tell_held()?;
                    self.held = Some(record.clone());
                }
                (Stage::Operate, TraceEvent::End) if record.outcome() == Some(Outcome::Success) => {
                    self.held.take_if(|held| held.fields["op"] == record.fields["op"]);
                }
                _ => {
                    if let Some(line) = self.line(record, game) {
                        self.say(record.t, &line)?;
                    }
                }
            }
        }
        if self.held.as_ref().is_some_and(|held| reply.time - held.t >= WORTH_TELLING_S) {
            self.tell_held()?;
        }
        Ok(())
    }

    fn say(&mut self, time_s: f64, line: &str) -> Result<()> {
        // It came first, and the story keeps to the order of time.
        self.tell_held()?;
        let tenths = (time_s * 10.0).round() as u64;
        self.console.say(format_args!("{:2}:{:02}.{}  {line}", tenths / 600, tenths / 10 % 60, tenths % 10))
    }

    fn tell_held(&mut self) -> Result<()> {
        let Some(start) = self.held.take() else { return Ok(()) };
        let (name, fields) = (start.name(), &start.fields);
        let is_the_act_itself = fields["why"]["act"].as_text() == Some(name);
        if is_the_act_itself || self.operates.iter().any(|told| told == name) {
            return Ok(());
        }
        self.operates.push(name.into());
        let choices = fields["args"].entries().filter_map(|(_, value)| value.as_text());
        self.say(start.t, &format!("    {}", [name].into_iter().chain(choices).collect::<Vec<_>>().join(" ")))
    }

    /// Names a record's target, if it has one that the reader does not know of yet.
    fn new_target(&mut self, record: &Record, game: &Match) -> String {
        let target = record.fields["target"].as_id();
        let known = std::mem::replace(&mut self.target, target);
        let new = target.filter(|_| target != known || record.stage == Stage::Plan);
        new.map(|id| format!(", for {}", game.describe(id))).unwrap_or_default()
    }

    fn line(&mut self, record: &Record, game: &Match) -> Option<String> {
        let (name, fields) = (record.name(), &record.fields);
        let number = |key: &str| short(fields[key].as_number().unwrap_or(0.0));
        let outcome = words(&fields["outcome"]);
        Some(match (record.stage, &record.event) {
            (Stage::Plan, TraceEvent::Start) => {
                format!("Plans {name}{}: {}", self.new_target(record, game), reason(name, &fields["why"]))
            }
            (Stage::Plan, TraceEvent::Order) => format!("Has the order {name}"),
            (_, TraceEvent::Transition) => {
                let to = fields["to"].as_text().unwrap_or("its end");
                format!("Goes from {} to {to}, by {name}", fields["from"].as_text()?)
            }
            (_, TraceEvent::Level) => {
                let level = fields["to"].as_text().unwrap_or("below its levels");
                format!("Its {name} is {level}{}", self.new_target(record, game))
            }
            (Stage::Plan, TraceEvent::Log) => {
                format!("  notes: {}", fields["text"].as_text()?.replace(char::is_control, " "))
            }
            (Stage::Plan, TraceEvent::End)
                if !matches!(
                    record.outcome()?,
                    Outcome::Success | Outcome::Failure | Outcome::Interrupted
                ) =>
            {
                format!("  drops {name}: {outcome}")
            }
            (Stage::Act, TraceEvent::Start) => {
                self.operates.clear();
                // A graph's leaf has just been told, as the Plan.
                let is_told = fields["why"]["reason"].as_text() == Some("node") && fields["lane"].is_nil();
                return (!is_told).then(|| format!("  {name}{}", self.new_target(record, game)));
            }
            (Stage::Act, TraceEvent::End) if record.outcome() == Some(Outcome::Timeout) => {
                format!("    runs out of time for {name}")
            }
            (_, TraceEvent::Refuse) => format!("    {name} is refused: {}", words(&fields["why"]["reason"])),
            (Stage::Review, TraceEvent::Done) => {
                let verdict = if fields["score"].as_number() > Some(0.0) { "positive" } else { "negative" };
                format!("    reviews {name} as {verdict} ({})", number("score"))
            }
            (Stage::Evaluate, TraceEvent::Adjust) => {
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
    let Some(score) = why["score"].as_number() else {
        if let [path @ .., _] = why["path"].items() {
            return path.iter().filter_map(Value::as_text).collect::<Vec<_>>().join(" > ");
        }
        let note = why["note"].as_text().filter(|note| !note.is_empty());
        return note.map_or_else(|| words(&why["reason"]), |note| note.replace(char::is_control, " "));
    };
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
