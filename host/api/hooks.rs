//! The one point where Acts and Operates can be watched, refused or replaced.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Name, Operate, Record};

/// What a [`Hook`] decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict<T> {
    /// Let it through.
    Allow,
    /// Let this through instead.
    Replace(T),
    /// Stop it. The agent carries on as if it had failed or, for an Act's end, had not ended.
    Refuse {
        /// For the trace.
        reason: String,
    },
}

/// An Act that is about to start or end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Act {
    /// Whose it is.
    pub agent: u64,
    /// Its name in the mind's `acts.lua`.
    pub name: Name,
    /// What it is aimed at. A replacement can aim only at something that the agent remembers.
    pub target: Option<u64>,
}

/// Watches, refuses or replaces what agents do. Every method has a default that lets things be.
///
/// Hooks are asked in the order in which they were added, after `scripts/hooks.lua`, and each sees what the
/// last let through. They are asked in mid-think, so a script that then fails takes the proposal with it;
/// [`Hook::watch`] sees only what really happened.
pub trait Hook: Send {
    /// An Act is about to start.
    fn act_start(&mut self, _act: &Act) -> Verdict<Act> {
        Verdict::Allow
    }

    /// An Act is about to end with this outcome, which a replacement changes. An end that cannot be put off,
    /// such as on death or removal, is not offered.
    fn act_end(&mut self, _act: &Act, _outcome: &str) -> Verdict<Name> {
        Verdict::Allow
    }

    /// A node of a graph is about to start, under the node's name. A refusal makes it fail; it cannot be replaced.
    fn node_start(&mut self, _node: &Act) -> Verdict<Act> {
        Verdict::Allow
    }

    /// An Operate is about to go to the game. A replacement keeps its id and agent.
    fn operate(&mut self, _operate: &Operate) -> Verdict<Operate> {
        Verdict::Allow
    }

    /// Something has started or ended, or has been reviewed or learned. This is called for every agent that is
    /// [hooked](crate::Host::hook_only).
    fn watch(&mut self, _record: &Record) {}

    /// Whether it needs [`Hook::watch`]. While no hook does, a crowd's records are never made.
    fn watches(&self) -> bool {
        true
    }
}

/// The verdicts of one tick, by the order in which the hooks were asked, so that a replay can repeat them.
pub(crate) type Rulings = Vec<(u32, Verdict<serde_json::Value>)>;

/// Some agents, or with `None` all of them.
pub(crate) type Whom = Option<BTreeSet<u64>>;

fn has(whom: &Whom, agent: u64) -> bool {
    whom.as_ref().is_none_or(|agents| agents.contains(&agent))
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub installed: Vec<Box<dyn Hook>>,
    /// Those whom the installed hooks are for.
    pub hooked: Whom,
    /// Asked last. It does not watch, so it costs a crowd no trace records.
    pub debugger: Option<(Box<dyn Hook>, Whom)>,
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
        has(&self.hooked, agent) && self.installed.iter().any(|hook| hook.watches())
    }

    pub fn watch(&mut self, record: &Record) {
        for hook in self.installed.iter_mut().filter(|_| has(&self.hooked, record.agent)) {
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
    pub fn rule<T: Serialize + serde::de::DeserializeOwned>(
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
        let installed = self.installed.iter_mut().filter(|_| has(&self.hooked, self.agent));
        for hook in installed.chain(self.debugger.as_mut().map(|(hook, _)| hook)) {
            match ask(hook.as_mut(), &proposal) {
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
}
