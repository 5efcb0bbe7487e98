//! Plays a scenario, and judges its agent.

use std::collections::BTreeSet;

use serde::Serialize;

use super::file::{Step, place};
use super::{Decision, Scenario};
use crate::methods::{Recipe, Strictness};
use crate::replay::Reasons;
use crate::{Done, Error, Frame, Host, Problem, Project, Result};

const TICK_S: f64 = 0.05;

/// What came of one scenario.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// Its file.
    pub file: String,
    /// What it says of itself.
    pub about: String,
    /// What was wrong with the decision, if anything was.
    pub failure: Option<Problem>,
    /// The decision that was judged.
    pub reasons: Reasons,
    /// What is odd, such as a property that the game does not declare.
    pub warnings: Vec<Problem>,
}

/// A scenario in mid-play.
struct Sitting<'a> {
    scenario: &'a Scenario,
    host: &'a mut Host,
    reasons: Reasons,
    warnings: Vec<Problem>,
}

impl Scenario {
    /// Refuses names that the project does not have.
    pub(super) fn check(&self, project: &Project) -> Result<()> {
        let recipe = Recipe { presets: self.presets.clone(), ..Recipe::of(&self.mind) };
        let resolved = project.library.resolve(&recipe, Strictness::Lenient, &mut Vec::new());
        let resolved =
            resolved.map_err(|problems| self.placed(problems.into(), &format!("entity {}: ", self.agent)))?;
        let frames = [&self.world].into_iter().chain(self.later.iter().map(|(frame, _)| frame));
        let remembered = self.tree.at("mindset.memory").into_iter().flat_map(|memory| memory.items());
        let remembered = remembered.filter_map(|memory| memory.child("id")?.leaf().as_id());
        let ids: BTreeSet<_> =
            frames.flat_map(|frame| &frame.set).map(|it| it.id).chain(remembered).collect();

        let mut problems = Vec::new();
        for (name, decision) in [("expect", &self.terms.expect), ("never", &self.terms.never)] {
            let flaws = decision.iter().flat_map(|decision| decision.flaws(project, &resolved.mould, &ids));
            problems.extend(
                flaws.map(|(key, cause)| place(&self.tree, Problem::new(format!("{name}.{key}: {cause}")))),
            );
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    /// The host is reset for it. A scenario that cannot be set up, or whose scripts fail, is an error.
    pub fn play(&self, host: &mut Host) -> Result<Played> {
        self.check(host.project())?;
        let mut sitting = Sitting { scenario: self, host, reasons: Reasons::default(), warnings: Vec::new() };
        sitting.begin()?;
        self.later.iter().enumerate().try_for_each(|(nth, (frame, step))| sitting.go_on(nth, frame, step))?;
        let failure = sitting.judge()?.map(|cause| place(&self.tree, Problem::new(cause)));
        let (file, about) = (self.file().into(), self.terms.about.clone());
        Ok(Played { file, about, failure, reasons: sitting.reasons, warnings: sitting.warnings })
    }

    /// What the agent makes of its first tick.
    pub(super) fn first_decision(&self, host: &mut Host) -> Result<Reasons> {
        let mut sitting = Sitting { scenario: self, host, reasons: Reasons::default(), warnings: Vec::new() };
        sitting.begin().map(|()| sitting.reasons)
    }

    fn placed(&self, error: Error, prefix: &str) -> Error {
        let placed =
            |it: Problem| place(&self.tree, Problem { message: format!("{prefix}{}", it.message), ..it });
        error.into_problems().into_iter().map(placed).collect::<Vec<_>>().into()
    }
}

impl Sitting<'_> {
    fn begin(&mut self) -> Result<()> {
        let Scenario { terms, world, agent, .. } = self.scenario;
        let staged = self.host.stage((terms.seed, terms.time_s), world, *agent, &terms.mindset);
        staged.map_err(|error| self.scenario.placed(error, ""))?;
        self.take_note()
    }

    fn tick(&mut self, frame: &Frame, prefix: &str) -> Result<()> {
        self.host.tick(frame).map_err(|error| self.scenario.placed(error, prefix))?;
        self.take_note()
    }

    fn take_note(&mut self) -> Result<()> {
        let reply = self.host.reply();
        self.warnings.extend(reply.warnings.iter().map(|it| place(&self.scenario.tree, it.clone())));
        self.reasons.follow(self.host, self.scenario.agent);
        if reply.errors.is_empty() {
            Ok(())
        } else {
            Err(self.scenario.placed(reply.errors.clone().into(), ""))
        }
    }

    /// Waits for a step, and then takes it.
    fn go_on(&mut self, nth: usize, frame: &Frame, step: &Step) -> Result<()> {
        let (mut ticks, mut frame, prefix) = (ticks(step.after_s), frame.clone(), format!("later[{nth}]: "));
        frame.dt = ticks.next_back().unwrap_or(0.0);
        ticks.try_for_each(|dt| self.tick(&Frame::new(dt), ""))?;
        let running = self.host.inspect(self.scenario.agent).map(|it| it.operates).unwrap_or_default();
        for (name, &ok) in &step.done {
            let ops = running
                .iter()
                .filter(|it| it["name"].as_text() == Some(name))
                .filter_map(|it| it["op"].as_id());
            let done: Vec<_> = ops.map(|op| Done::new(op, ok)).collect();
            if done.is_empty() {
                let idle = Error::refused(format!(
                    "`{name}` cannot be done, because the agent is not waiting for it"
                ));
                return Err(self.scenario.placed(idle, &prefix));
            }
            frame.done.extend(done);
        }
        self.tick(&frame, &prefix)
    }

    /// Watches the agent, and leaves the reasons of the tick that settles the matter. Gives the cause of a failure.
    fn judge(&mut self) -> Result<Option<String>> {
        let (terms, began_s) = (&self.scenario.terms, self.host.time());
        let (mut wanted, never) = (terms.expect.as_ref(), terms.never.as_ref().filter(|it| !it.is_empty()));
        let (mut ticks, mut telling) = (ticks(terms.within_s), self.reasons.clone());
        loop {
            if let Some(never) = never.filter(|never| never.is_met_by(&self.reasons)) {
                let after_s = ((self.host.time() - began_s) * 1e3).round() / 1e3;
                return Ok(Some(format!("never: {never} was forbidden, but came after {after_s} s")));
            }
            let is_met = wanted.take_if(|wanted| wanted.is_met_by(&self.reasons)).is_some();
            if is_met || (wanted.is_some() && self.reasons.started(crate::Stage::Plan).next().is_some()) {
                telling.clone_from(&self.reasons);
            }
            match ticks.next().filter(|_| wanted.or(never).is_some()) {
                Some(dt) => self.tick(&Frame::new(dt), "")?,
                None => break,
            }
        }
        self.reasons = telling;
        Ok(wanted.map(|wanted| {
            format!("expect: {wanted} was wanted, but it chose {}", Decision::of(&self.reasons))
        }))
    }
}

/// The lengths of the ticks that make up this time.
fn ticks(span_s: f64) -> impl DoubleEndedIterator<Item = f64> {
    let count = (span_s / TICK_S - 1e-6).ceil().max(0.0) as u32;
    (0..count).map(move |_| span_s / f64::from(count))
}
