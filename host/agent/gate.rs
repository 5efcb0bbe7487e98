//! Where the scripts' Acts and Operates meet the game's hooks, on their way to the ledger.

use std::mem::discriminant;

use super::ledger::{ASKING, Lane, MAIN};
use super::{Turn, Wish, nanos};
use crate::world::Symbol;
use crate::{Act, Fields, Name, Operate, Stage, TraceEvent, Value, limits};

impl Turn<'_> {
    /// Refuses a turn that never stops starting things, before it fills the host's memory.
    pub fn check_effects(&self) -> Result<(), String> {
        if self.pending.output.len() + self.pending.explained.len() + self.pending.wishes.len()
            < limits::EFFECTS_IN_TURN
        {
            return Ok(());
        }
        Err(format!("more than {} starts, ends and records in one turn", limits::EFFECTS_IN_TURN))
    }

    fn refused(&mut self, stage: Stage, event: TraceEvent, name: Symbol, reason: String) {
        self.ledger().note(stage, event, || {
            let why: Value = [("reason", reason)].into_iter().collect();
            Fields::default().with("name", name.as_str()).with("why", why)
        });
    }

    /// The reason, with whatever details the scripts attached.
    fn why(&mut self, reason: Symbol) -> impl FnOnce() -> Value + use<> {
        let details = std::mem::take(&mut self.pending.attached);
        move || {
            let mut why = if let Value::Table(details) = details { details } else { <_>::default() };
            why.insert("reason".into(), reason.as_str().into());
            Value::Table(why)
        }
    }

    pub fn start_plan(&mut self, name: Symbol, target: Option<u64>, reason: Symbol) {
        // A plan's reasons are the working that led to it.
        let weighed = self.pending.explained.iter().filter(|(stage, _)| *stage == Stage::Plan);
        let candidates: Vec<_> = weighed.map(|(_, candidate)| candidate.clone()).collect();
        if let Value::Table(details) = &mut self.pending.attached
            && !candidates.is_empty()
        {
            details.insert("candidates".into(), candidates.into());
        }
        let why = self.why(reason);
        self.ledger().start_plan(name, target, why);
    }

    /// Gives whether an Act started. It may be another, with another target.
    pub fn start_act(
        &mut self,
        lane: Lane,
        mut name: Symbol,
        mut target: Option<u64>,
        mut reason: Symbol,
    ) -> Result<bool, String> {
        if lane != MAIN && self.pending.doing.beside.len() >= limits::ACTS_BESIDE {
            return Err(format!("more than {} Acts are under way at once", limits::ACTS_BESIDE));
        }
        if !self.hooks.are_idle() {
            let asked = Act { agent: self.body.id, name: name.as_str().into(), target };
            match self.hooks.rule(asked.clone(), |hook, act| hook.act_start(act)) {
                Ok(act) if act == asked => {}
                Ok(act) => {
                    (name, target, reason) = (Symbol::new(&act.name)?, act.target, Symbol::new("replaced")?)
                }
                Err(cause) => {
                    self.refused(Stage::Act, TraceEvent::Refuse, name, cause);
                    return Ok(false);
                }
            }
        }
        let why = self.why(reason);
        self.ledger().start_act(lane, name, target, why);
        Ok(true)
    }

    /// Gives whether the hooks let a node of a graph start.
    pub fn pass_node(&mut self, name: Symbol, target: Option<u64>) -> bool {
        let node = Act { agent: self.body.id, name: name.as_str().into(), target };
        let ruling = self.hooks.rule(node, |hook, node| hook.node_start(node));
        ruling.map_err(|cause| self.refused(Stage::Plan, TraceEvent::Refuse, name, cause)).is_ok()
    }

    pub fn ask(&mut self, wish: Wish) -> Result<(), String> {
        // Each of these has a whole mind checked once the watchdog has gone, and only the last would count.
        if matches!(wish, Wish::Wear(_) | Wish::Become(_)) {
            self.pending.wishes.retain(|asked| discriminant(asked) != discriminant(&wish));
        }
        self.pending.wishes.push(wish);
        self.check_effects()
    }

    /// Gives the outcome with which the Act ended, or nothing if it goes on.
    pub fn end_act(&mut self, lane: Lane, mut outcome: Symbol) -> Result<Option<Symbol>, String> {
        if let Some((name, target)) = self.pending.doing.act_in(lane).filter(|_| !self.hooks.are_idle()) {
            let act = Act { agent: self.body.id, name: name.as_str().into(), target };
            match self.hooks.rule(Name::from(outcome.as_str()), |hook, outcome| hook.act_end(&act, outcome)) {
                Ok(ruled) => outcome = Symbol::new(&ruled)?,
                Err(cause) => {
                    self.refused(Stage::Act, TraceEvent::RefuseEnd, name, cause);
                    return Ok(None);
                }
            }
        }
        self.ledger().end_act(lane, &outcome.into());
        Ok(Some(outcome))
    }

    /// Starts an Operate with the attached arguments, and gives its ticket.
    pub fn start_operate(
        &mut self,
        lane: Lane,
        mut name: Symbol,
        timeout_s: f64,
    ) -> Result<Option<u64>, String> {
        if self.pending.doing.operates.len() >= limits::RUNNING_OPERATES {
            return Err(format!("more than {} Operates are under way at once", limits::RUNNING_OPERATES));
        }
        if lane != MAIN && lane != ASKING && self.pending.doing.act_in(lane).is_none() {
            return Err("the Act that asks for this Operate has ended".into());
        }
        if timeout_s.is_nan() || timeout_s < 0.0 {
            return Err(format!("an Operate's time-out is {timeout_s}; expected a number of seconds"));
        }
        let args = match std::mem::take(&mut self.pending.attached) {
            Value::Table(args) => args.into(),
            _ => Fields::default(),
        };
        let (op, agent) = (self.pending.next_op, self.body.id);
        let mut operate = Operate { op, agent, name: name.as_str().into(), args };
        if !self.hooks.are_idle() {
            match self.hooks.rule(operate, |hook, operate| hook.operate(operate)) {
                Ok(ruled) => (name, operate) = (Symbol::new(&ruled.name)?, Operate { op, agent, ..ruled }),
                Err(cause) => {
                    self.refused(Stage::Operate, TraceEvent::Refuse, name, cause);
                    return Ok(None);
                }
            }
        }
        self.pending.next_op += 1;
        let deadline = self.now.saturating_add(nanos(timeout_s));
        Ok(Some(self.ledger().start_operate(lane, operate, name, deadline)))
    }
}
