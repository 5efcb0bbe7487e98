//! Stops the game on a node, an Act or an Operate until the page has allowed, refused or replaced it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::api;
use crate::base::lock;
use crate::{Act, Error, Hook, Operate, Result, Stage, Verdict};

#[derive(Clone, Serialize, Deserialize)]
pub struct Breakpoint {
    stage: Stage,
    /// `*` is any.
    name: String,
    agent: Option<u64>,
}

#[derive(Clone, Serialize)]
pub struct Held {
    /// So that a second click cannot rule on the next one.
    number: u64,
    stage: Stage,
    proposal: Json,
}

#[derive(Default)]
struct State {
    list: Vec<Breakpoint>,
    held: Option<Held>,
    /// What the page has said of the last that was held, until that is proposed again.
    ruled: Option<(Held, Verdict<Json>)>,
    stops: u64,
    /// How many reasons there are not to stop just now.
    suspended: usize,
    /// With no page to rule on it, a breakpoint would stop the game for ever.
    pages: usize,
}

#[derive(Default)]
pub struct Breakpoints {
    state: Mutex<State>,
}

/// While one lives, the game stops nowhere.
pub struct Suspended<'a>(&'a Breakpoints);

impl Drop for Suspended<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).suspended -= 1;
    }
}

impl Breakpoints {
    /// Replaces them. With none, whatever is held is allowed.
    pub fn set(&self, list: Vec<Breakpoint>) {
        let mut state = lock(&self.state);
        state.list = list;
        if state.list.is_empty() {
            state.held = None;
        }
    }

    pub fn suspend(&self) -> Suspended<'_> {
        let mut state = lock(&self.state);
        (state.suspended, state.held) = (state.suspended + 1, None);
        Suspended(self)
    }

    /// A page has come or gone. Gives whether that has let go of what was held.
    pub fn attend(&self, has_come: bool) -> bool {
        let mut state = lock(&self.state);
        state.pages = if has_come { state.pages + 1 } else { state.pages - 1 };
        state.pages == 0 && state.held.take().is_some()
    }

    pub fn are_set(&self) -> bool {
        let state = lock(&self.state);
        state.pages > 0 && !state.list.is_empty()
    }

    /// Those that they are set on, unless one is for any agent.
    pub fn agents(&self) -> Option<BTreeSet<u64>> {
        lock(&self.state).list.iter().map(|it| it.agent).collect()
    }

    pub fn is_holding(&self) -> bool {
        lock(&self.state).held.is_some()
    }

    pub fn shown(&self) -> (Vec<Breakpoint>, Option<Held>) {
        let state = lock(&self.state);
        (state.list.clone(), state.held.clone())
    }

    pub fn rule(&self, number: u64, verdict: Verdict<Json>) -> Result<()> {
        let mut state = lock(&self.state);
        let held = state.held.as_ref().filter(|held| held.number == number);
        match (held.ok_or_else(|| Error::refused("that is no longer being held"))?.stage, &verdict) {
            (Stage::Act | Stage::Plan, Verdict::Replace(other)) => {
                drop(super::calls::parse::<Act>(other.clone())?)
            }
            (_, Verdict::Replace(other)) => drop(super::calls::parse::<Operate>(other.clone())?),
            _ => {}
        }
        state.ruled = state.held.take().map(|held| (held, verdict));
        Ok(())
    }

    /// Gives nothing if it has to be held.
    fn pass(&self, stage: Stage, name: &str, agent: u64, proposal: impl Serialize) -> Option<Verdict<Json>> {
        let mut state = lock(&self.state);
        let is_this = |(held, _): &mut (Held, _)| held.stage == stage && held.proposal == json!(proposal);
        if let Some((_, verdict)) = state.ruled.take_if(is_this) {
            return Some(verdict);
        }
        let stops = |it: &Breakpoint| {
            it.stage == stage
                && (it.name == "*" || it.name == name)
                && it.agent.is_none_or(|only| only == agent)
        };
        if state.suspended > 0 || state.pages == 0 || !state.list.iter().any(stops) {
            return Some(Verdict::Allow);
        }
        state.stops += 1;
        state.held = Some(Held { number: state.stops, stage, proposal: json!(proposal) });
        None
    }
}

pub struct Debugger {
    breakpoints: Arc<Breakpoints>,
    has_stopped: bool,
}

impl Debugger {
    pub fn new(breakpoints: Arc<Breakpoints>) -> Self {
        Self { breakpoints, has_stopped: false }
    }

    fn ask<T: Serialize + DeserializeOwned>(
        &mut self,
        stage: Stage,
        name: &str,
        agent: u64,
        proposal: &T,
    ) -> Verdict<T> {
        let verdict = self.breakpoints.pass(stage, name, agent, proposal);
        self.has_stopped = verdict.is_none();
        verdict.map_or(Verdict::Allow, |verdict| verdict.read())
    }
}

impl Hook for Debugger {
    fn act_start(&mut self, act: &Act) -> Verdict<Act> {
        self.ask(Stage::Act, &act.name, act.agent, act)
    }

    fn node_start(&mut self, node: &Act) -> Verdict<Act> {
        self.ask(Stage::Plan, &node.name, node.agent, node)
    }

    fn operate(&mut self, operate: &Operate) -> Verdict<Operate> {
        self.ask(Stage::Operate, &operate.name, operate.agent, operate)
    }
}

impl api::Debugger for Debugger {
    fn take_stop(&mut self) -> bool {
        std::mem::take(&mut self.has_stopped)
    }

    fn is_holding(&self) -> bool {
        self.breakpoints.is_holding()
    }

    fn let_go(&self) {
        let mut state = lock(&self.breakpoints.state);
        state.held = None;
        state.ruled = None;
    }
}
