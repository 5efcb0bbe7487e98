//! Puts each proposal to the hooks in turn, and keeps what they rule.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Hook, Record, Verdict};

/// The verdicts of one tick, by the order in which the hooks were asked, so that a replay can repeat them.
pub(crate) type Rulings = Vec<(u32, Verdict<serde_json::Value>)>;

/// Some agents, or with `None` all of them.
pub(crate) type Whom = Option<BTreeSet<u64>>;

fn has(whom: &Whom, agent: u64) -> bool {
    whom.as_ref().is_none_or(|agents| agents.contains(&agent))
}

/// A tool that may want to think a proposal over. The tick is [rehearsed](Rehearsal) until it has ruled on all.
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) trait Debugger: Hook {
    /// Whether it has just been asked something that it has no verdict on.
    fn take_stop(&mut self) -> bool;

    /// Whether it is still thinking that over.
    fn is_holding(&self) -> bool;

    /// What it holds is no longer being proposed.
    fn let_go(&self);
}

/// What the hooks have said while the coming tick was tried on a copy of the host. None is asked the same thing twice.
#[derive(Default)]
pub(crate) struct Rehearsal {
    pub is_under_way: bool,
    /// From the debugger's stop on, nobody is asked.
    pub has_stopped: bool,
    /// By the hook's place, the proposal's number, its agent and its JSON.
    verdicts: BTreeMap<(usize, u32, u64, String), Verdict<serde_json::Value>>,
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub installed: Vec<Box<dyn Hook>>,
    /// Those whom the installed hooks are for.
    pub hooked: Whom,
    /// Asked last. It does not watch, so it costs a crowd no trace records.
    pub debugger: Option<(Box<dyn Debugger>, Whom)>,
    /// Present from the first rehearsal of a tick until its end.
    pub rehearsal: Option<Rehearsal>,
    /// What the hooks ruled on this tick or, in a replay, what they are to rule.
    pub rulings: Rulings,
    /// Whose proposals are put to the hooks on this tick. The rulings count only theirs.
    pub asking: Whom,
    pub replaying: bool,
    pub asked: u32,
    /// Whose turn it is.
    pub agent: u64,
    /// In a replay, whose each proposal of the latest tick was.
    askers: Vec<u64>,
    /// Those of the host that the rulings were made for, if this one's agents may propose more or less.
    ruled_askers: Option<Vec<u64>>,
}

impl Hooks {
    /// To be called before a tick's turns.
    pub fn begin_tick(&mut self) {
        self.askers.clear();
        if self.replaying {
            return;
        }
        let installed = (!self.installed.is_empty()).then_some(&self.hooked);
        let each: Option<Vec<_>> =
            installed.into_iter().chain(self.debugger.as_ref().map(|it| &it.1)).map(Option::as_ref).collect();
        self.asking = each.map(|each| each.into_iter().flatten().copied().collect());
    }

    /// On the next tick, each agent gets the rulings that it had on the latest of another replay.
    pub fn rule_as_for(&mut self, other: &Self) {
        self.ruled_askers = Some(other.askers.clone());
    }

    /// The number that the rulings know the latest proposal by.
    fn number_ruled(&self) -> Option<u32> {
        let Some(ruled) = &self.ruled_askers else { return Some(self.asked) };
        let earlier = self.askers.iter().rev().skip(1).take_while(|&&asker| asker == self.agent).count();
        (1..).zip(ruled).filter(|&(_, &asker)| asker == self.agent).nth(earlier).map(|(number, _)| number)
    }

    pub fn end_tick(&mut self) {
        self.rulings.clear();
        self.asking = None;
        self.asked = 0;
        self.rehearsal.take_if(|it| !it.is_under_way);
    }

    pub fn are_there(&self) -> bool {
        !self.installed.is_empty() || self.debugger.is_some() || !self.rulings.is_empty()
    }

    pub fn are_asked_about(&self, agent: u64) -> bool {
        self.are_there() && has(&self.asking, agent)
    }

    /// Whether the turn that is running has none to ask.
    pub fn are_idle(&self) -> bool {
        !self.are_asked_about(self.agent)
    }

    pub fn are_watching(&self, agent: u64) -> bool {
        has(&self.hooked, agent) && !self.are_rehearsing() && self.installed.iter().any(|hook| hook.watches())
    }

    fn are_rehearsing(&self) -> bool {
        self.rehearsal.as_ref().is_some_and(|it| it.is_under_way)
    }

    pub fn watch(&mut self, record: &Record) {
        let is_watched = has(&self.hooked, record.agent) && !self.are_rehearsing();
        for hook in self.installed.iter_mut().filter(|_| is_watched) {
            hook.watch(record);
        }
    }

    /// Forgets all that they have been asked since they had been asked this many times.
    pub fn take_back(&mut self, asked: u32) {
        self.askers.truncate(asked as usize);
        if std::mem::replace(&mut self.asked, asked) != asked && !self.replaying {
            self.rulings.retain(|(nth, _)| *nth <= asked);
        }
    }

    /// Passes a proposal through every hook. The error is the reason for a refusal.
    pub fn rule<T: Serialize + DeserializeOwned>(
        &mut self,
        mut proposal: T,
        mut ask: impl FnMut(&mut dyn Hook, &T) -> Verdict<T>,
    ) -> Result<T, String> {
        self.asked += 1;
        if self.replaying {
            self.askers.push(self.agent);
            let number = self.number_ruled();
            return match self.rulings.iter().rfind(|(asked, _)| Some(*asked) == number) {
                Some((_, Verdict::Refuse { reason })) => Err(reason.clone()),
                Some((_, Verdict::Replace(json))) => Ok(T::deserialize(json).unwrap_or(proposal)),
                _ => Ok(proposal),
            };
        }
        let first = if has(&self.hooked, self.agent) { 0 } else { self.installed.len() };
        for place in first..self.installed.len() + usize::from(self.debugger.is_some()) {
            match self.verdict_of(place, &proposal, &mut ask) {
                Verdict::Allow => {}
                Verdict::Replace(other) => {
                    let json = serde_json::to_value(&other).unwrap_or_default();
                    self.rulings.push((self.asked, Verdict::Replace(json)));
                    proposal = other;
                }
                Verdict::Refuse { reason } => {
                    self.rulings.push((self.asked, Verdict::Refuse { reason: reason.clone() }));
                    return Err(reason);
                }
            }
        }
        Ok(proposal)
    }

    /// That of an installed hook or, one place after them, of the debugger.
    fn verdict_of<T: Serialize + DeserializeOwned>(
        &mut self,
        place: usize,
        proposal: &T,
        mut ask: impl FnMut(&mut dyn Hook, &T) -> Verdict<T>,
    ) -> Verdict<T> {
        let hook = self.installed.get_mut(place);
        let Some(rehearsal) = &mut self.rehearsal else {
            return hook.map_or(Verdict::Allow, |hook| ask(hook.as_mut(), proposal));
        };
        let key = (place, self.asked, self.agent, serde_json::json!(proposal).to_string());
        if let Some(verdict) = rehearsal.verdicts.get(&key) {
            return verdict.read();
        }
        let verdict = match (hook, &mut self.debugger) {
            _ if rehearsal.has_stopped => Verdict::Allow,
            (Some(hook), _) => ask(hook.as_mut(), proposal),
            (None, Some((debugger, _))) if rehearsal.is_under_way => {
                let verdict = ask(debugger.as_mut(), proposal);
                rehearsal.has_stopped = debugger.take_stop();
                verdict
            }
            (None, _) => Verdict::Allow,
        };
        if !rehearsal.has_stopped {
            rehearsal.verdicts.insert(key, verdict.spelled());
        }
        verdict
    }
}

impl<T: Serialize> Verdict<T> {
    fn spelled(&self) -> Verdict<serde_json::Value> {
        match self {
            Self::Allow => Verdict::Allow,
            Self::Replace(other) => Verdict::Replace(serde_json::json!(other)),
            Self::Refuse { reason } => Verdict::Refuse { reason: reason.clone() },
        }
    }
}

impl Verdict<serde_json::Value> {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Verdict<T> {
        match self {
            Self::Allow => Verdict::Allow,
            Self::Replace(json) => T::deserialize(json).map_or(Verdict::Allow, Verdict::Replace),
            Self::Refuse { reason } => Verdict::Refuse { reason: reason.clone() },
        }
    }
}
