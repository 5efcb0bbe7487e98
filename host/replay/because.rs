//! Says in one clause why an agent decides otherwise, from its working on both sides.

use super::Reasons;
use super::tally::Aspect;
use crate::{Inspection, Stage, TraceEvent, Value};

/// An agent at the end of a tick in which it was traced.
pub(super) struct Side<'a> {
    pub reasons: &'a Reasons,
    /// Nothing, if it has gone.
    pub agent: Option<Inspection>,
    pub t: f64,
}

impl Side<'_> {
    /// A think that it dozes through would have come to the same.
    fn has_thought(&self) -> bool {
        self.agent.as_ref().is_some_and(|it| it.thought_at_s == self.t || it.dozed > 0)
    }

    /// Whether a candidate is a Plan that it has had on this tick, or a node that it is in.
    fn rests_on(&self, name: &str) -> bool {
        let started = self.reasons.started(Stage::Plan).map(|it| it.name());
        started.chain(self.reasons.plan.as_deref()).chain(self.reasons.nodes()).any(|it| it == name)
    }

    fn transitions(&self) -> impl Iterator<Item = &str> {
        self.reasons.records.iter().filter(|it| it.event == "transition").map(|it| it.name())
    }

    /// The score that it gives to another side's choice.
    fn score_of(&self, chosen: &Reasons, aspect: Aspect) -> Option<f64> {
        let is_it = |candidate: &&Value| match (aspect, candidate["target"].as_id()) {
            (Aspect::Target, target) => target == chosen.target,
            (_, target) => {
                candidate["name"].as_text() == chosen.plan.as_deref()
                    && (target.is_none() || target == chosen.target)
            }
        };
        let open = self.reasons.candidates.iter().filter(|it| it["unmet"].is_nil());
        open.filter(is_it).filter_map(|it| it["score"].as_number()).reduce(f64::max)
    }

    /// The Acts that have ended by themselves on this tick, each with its outcome.
    fn endings(&self) -> Vec<(&str, &str)> {
        let ends =
            self.reasons.records.iter().filter(|it| it.stage == Stage::Act && it.event == TraceEvent::End);
        let ends = ends.map(|it| (it.name(), it.fields["outcome"].as_text().unwrap_or_default()));
        ends.filter(|(_, outcome)| *outcome != "interrupted").collect()
    }

    fn asks(&self) -> Vec<&str> {
        self.reasons.started(Stage::Operate).map(|it| it.name()).collect()
    }
}

pub(super) fn because(aspect: Aspect, then: &Side<'_>, now: &Side<'_>) -> String {
    let own = || match aspect {
        Aspect::Plan => {
            transition(then, now).or_else(|| rule(then, now)).or_else(|| obstacle(then, now, true))
        }
        Aspect::Act | Aspect::Target | Aspect::Operates => None,
    };
    let weighed = || matches!(aspect, Aspect::Plan | Aspect::Target).then(|| scores(aspect, then, now))?;
    let reason =
        || Some(format!("of its planner's reason, {}", spoken(now.reasons.why["reason"].as_text()?)));
    let cause = hindrance(then, now)
        .or_else(|| ending(then, now))
        .or_else(own)
        .or_else(weighed)
        .or_else(|| target(aspect, then, now))
        .or_else(|| (aspect == Aspect::Operates).then(|| asking(then, now)))
        .or_else(|| (!then.has_thought()).then(|| "it thinks at this moment, and did not".into()))
        .or_else(|| obstacle(then, now, false))
        .or_else(reason);
    cause.unwrap_or_else(|| "its planner finds nothing to take up".into())
}

/// What has kept it from choosing at all.
fn hindrance(then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    match now.agent.as_ref().map(|it| it.held) {
        None => Some("it is no longer an agent".into()),
        Some(Some("waiting")) => Some("its turn is so long that it has to wait".into()),
        Some(Some(_)) => Some("a script fails in its turn".into()),
        Some(None) if then.has_thought() && !now.has_thought() && then.endings().is_empty() => {
            Some("it does not think at this moment".into())
        }
        Some(None) => None,
    }
}

fn ending(then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    let (was, is) = (then.endings(), now.endings());
    let new = is.iter().find(|it| !was.contains(it));
    let new = new.map(|(act, outcome)| format!("the Act {act} ends here ({})", spoken(outcome)));
    let running = now.reasons.act.as_deref();
    let gone = was.iter().find(|(act, _)| running == Some(act) && is.is_empty());
    new.or(gone.map(|(act, _)| format!("the Act {act} does not end yet")))
}

fn transition(then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    let new = now.transitions().find(|name| then.transitions().all(|other| other != *name));
    let gone = then.transitions().find(|name| now.transitions().all(|other| other != *name));
    let taken = new.map(|name| format!("it takes the transition {name}"));
    taken.or(gone.map(|name| format!("it does not take the transition {name}")))
}

/// For a planner that puts the rule which has settled a think into words. Once it has a target, that is only about range.
fn rule(then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    let has_found_one = then.reasons.target.is_none() && now.reasons.target.is_some();
    let before = then.reasons.because.as_ref().filter(|_| has_found_one);
    before.map(|before| format!("it goes for a target (before: {before})")).or(now.reasons.because.clone())
}

/// A candidate that is passed over on one side alone. With `is_chosen`, it is what the other side has chosen.
fn obstacle(then: &Side<'_>, now: &Side<'_>, is_chosen: bool) -> Option<String> {
    let only = |side: &Side<'_>, other: &Side<'_>| {
        let theirs = other.reasons.passed_over();
        let is_open =
            |name: &str| other.rests_on(name) || !is_chosen && theirs.iter().all(|it| it.name != name);
        side.reasons.passed_over().into_iter().find(|it| !side.rests_on(&it.name) && is_open(&it.name))
    };
    let closed = only(now, then).map(|it| format!("{} is passed over: {}", it.name, it.cause));
    closed.or_else(|| {
        only(then, now).map(|it| format!("{} is no longer passed over (before: {})", it.name, it.cause))
    })
}

fn scores(aspect: Aspect, then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    let name = |side: &Side<'_>| match aspect {
        Aspect::Target => Some(format!("target {}", side.reasons.target?)),
        _ => side.reasons.plan.clone(),
    };
    let told = [then, now].into_iter().filter_map(|chooser| {
        let [was, is] = [then, now].map(|side| side.score_of(chooser.reasons, aspect).map(rounded));
        let before = was.filter(|&was| Some(was) != is).map(|was| format!(" (it was {was})"));
        Some(format!("{} scores {}{}", name(chooser)?, is?, before.unwrap_or_default()))
    });
    let told: Vec<_> = told.collect();
    (!told.is_empty()).then(|| told.join(" and "))
}

fn target(aspect: Aspect, then: &Side<'_>, now: &Side<'_>) -> Option<String> {
    let [was, is] = [then, now].map(|it| it.reasons.target.map_or("nothing".into(), |id| id.to_string()));
    (aspect == Aspect::Target).then(|| format!("it aims at {is}, and did at {was}"))
}

fn asking(then: &Side<'_>, now: &Side<'_>) -> String {
    let [was, is] = [then, now].map(|side| side.asks().join(", "));
    match (&*was, &*is) {
        ("", "") => "it cancels or signals otherwise".into(),
        ("", _) => format!("it asks for {is}, and asked for nothing"),
        (_, "") => format!("it does not ask for {was}"),
        _ if was == is => format!("it asks for {is} with other arguments"),
        _ => format!("it asks for {is}, and asked for {was}"),
    }
}

fn spoken(code: &str) -> String {
    code.replace('_', " ")
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}
