//! Callables that watch, refuse or replace what agents do.

use godot::prelude::*;
use hotwit::{Act, Error, Fields, Hook, Name, Operate, Record, Result, Value, Verdict};

use super::HotwitHost;
use super::dispatch::{spell_operate, spell_record};
use crate::convert::table;
use crate::living;

const POINTS: [Point; 5] = ["act_start", "act_end", "node_start", "operate", "watch"];

/// One of [`POINTS`].
pub type Point = &'static str;

#[godot_api(secondary)]
impl HotwitHost {
    /// The hook takes a Dictionary. It returns nothing or `true` to allow, `false` or a reason to refuse, or a
    /// Dictionary of the keys to replace.
    #[func(gd_self)]
    fn add_hook(mut this: Gd<Self>, point: GString, hook: Callable) -> bool {
        let point = point.to_string();
        let known = POINTS.into_iter().find(|known| *known == point);
        let point = match hook.is_valid() {
            true => known.ok_or_else(|| Error::unknown("hook", &point, POINTS)),
            false => Err(Error::refused("the Callable is not valid")),
        };
        Self::check(&this, "add_hook", point).map(|point| this.bind_mut().hooks.push((point, hook))).is_some()
    }

    #[func]
    fn remove_hook(&mut self, hook: Callable) {
        self.hooks.retain(|(_, held)| *held != hook);
    }
}

impl HotwitHost {
    pub(super) fn install_hooks(this: &Gd<Self>) {
        if living(this).is_some_and(|this| !this.bind().hooks.is_empty()) {
            let _stopped = Self::with_core(this, |core| {
                if !std::mem::replace(&mut core.is_hooked, true) {
                    core.host.add_hook(Relay(this.instance_id()));
                }
                Ok(())
            });
        }
    }
}

/// The host's one hook. It holds only the node's id, since a hook must be `Send` and a Callable is not.
struct Relay(InstanceId);

impl Relay {
    fn hooks_at(&self, point: Point) -> Option<(Gd<HotwitHost>, Vec<Callable>)> {
        let node = Gd::<HotwitHost>::try_from_instance_id(self.0).ok()?;
        let hooks =
            node.bind().hooks.iter().filter(|(at, _)| *at == point).map(|(_, hook)| hook.clone()).collect();
        Some((node, hooks))
    }

    /// Each hook sees what the last let through. One that answers wrongly is reported, and changes nothing.
    fn ask<T: Clone>(
        &self,
        (point, agent): (Point, u64),
        proposal: &T,
        spell: impl Fn(&T) -> Value,
        replace: impl Fn(&mut T, &str, &Value) -> Option<()>,
    ) -> Verdict<T> {
        let Some((node, hooks)) = self.hooks_at(point) else { return Verdict::Allow };
        let mut replaced = None;
        for hook in hooks.iter().filter(|hook| hook.is_valid()) {
            let held = replaced.as_ref().unwrap_or(proposal);
            let answer = hook.call(vslice![HotwitHost::show(&node, agent, &spell(held))]);
            let Some(answer) = living(&node).map(|node| node.bind().read(&answer)) else { break };
            let verdict = answer.and_then(|answer| verdict(answer, held, &spell(held), &replace));
            match HotwitHost::check(&node, &format!("the `{point}` hook {hook}"), verdict) {
                Some(Verdict::Replace(other)) => replaced = Some(other),
                Some(refusal @ Verdict::Refuse { .. }) => return refusal,
                _ => {}
            }
        }
        replaced.map_or(Verdict::Allow, Verdict::Replace)
    }
}

fn verdict<T: Clone>(
    answer: Value,
    proposal: &T,
    spelled: &Value,
    replace: impl Fn(&mut T, &str, &Value) -> Option<()>,
) -> Result<Verdict<T>> {
    match answer {
        Value::Nil | Value::Bool(true) => Ok(Verdict::Allow),
        Value::Bool(false) => Ok(Verdict::Refuse { reason: "a hook refused it".into() }),
        Value::Text(reason) => Ok(Verdict::Refuse { reason }),
        Value::Table(_) => {
            let mut other = proposal.clone();
            for (key, value) in answer.entries().filter(|(key, value)| spelled[key] != **value) {
                let unfit = || Error::refused(format!("`{key}` cannot be replaced with {value}"));
                replace(&mut other, key, value).ok_or_else(unfit)?;
            }
            Ok(Verdict::Replace(other))
        }
        _ => Err(Error::refused(format!(
            "it returned {answer}; expected nothing, a bool, a reason or a Dictionary"
        ))),
    }
}

fn spell_act(act: &Act) -> Value {
    table([("agent", act.agent.into()), ("name", (*act.name).into()), ("target", act.target.into())])
}

fn name_in(value: &Value) -> Option<Name> {
    Some(value.as_text()?.to_owned().into())
}

impl Hook for Relay {
    fn act_start(&mut self, act: &Act) -> Verdict<Act> {
        self.ask(("act_start", act.agent), act, spell_act, |act, key, value| match key {
            "name" => name_in(value).map(|name| act.name = name),
            "target" if value.is_nil() || value.as_id().is_some() => {
                act.target = value.as_id();
                Some(())
            }
            _ => None,
        })
    }

    fn act_end(&mut self, act: &Act, outcome: &str) -> Verdict<Name> {
        let spell = |outcome: &Name| {
            let about = spell_act(act);
            about
                .entries()
                .map(|(key, value)| (key, value.clone()))
                .chain([("outcome", (**outcome).into())])
                .collect()
        };
        self.ask(("act_end", act.agent), &Name::from(outcome.to_owned()), spell, |outcome, key, value| {
            name_in(value).filter(|_| key == "outcome").map(|name| *outcome = name)
        })
    }

    fn node_start(&mut self, node: &Act) -> Verdict<Act> {
        self.ask(("node_start", node.agent), node, spell_act, |_, _, _| None)
    }

    fn operate(&mut self, operate: &Operate) -> Verdict<Operate> {
        self.ask(("operate", operate.agent), operate, spell_operate, |operate, key, value| {
            match (key, value) {
                ("name", _) => name_in(value).map(|name| operate.name = name),
                ("args", Value::Table(args)) => {
                    operate.args = Fields::from(args.clone());
                    Some(())
                }
                _ => None,
            }
        })
    }

    fn watches(&self) -> bool {
        self.hooks_at("watch").is_some_and(|(_, hooks)| !hooks.is_empty())
    }

    fn watch(&mut self, record: &Record) {
        let Some((node, hooks)) = self.hooks_at("watch") else { return };
        for hook in hooks.iter().filter(|hook| hook.is_valid()) {
            hook.call(vslice![HotwitHost::show(&node, record.agent, &spell_record(record))]);
        }
    }
}
