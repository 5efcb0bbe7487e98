//! Turns a reply into signals and calls, and keeps the Operates that are under way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::classes::ClassDb;
use godot::prelude::*;
use hotwit::{Operate, Record, Reply, Value};

use super::HotwitHost;
use crate::convert::{table, to_dictionary, to_names};
use crate::operate::HotwitOperate;
use crate::{emit, living, path_of};

/// The group of the nodes that carry out Operates for their parent.
const PERFORMERS: &str = "hotwit_performers";

/// A handler may take or restore a snapshot, so these are right at every moment of a dispatch.
#[derive(Default)]
pub struct Operates {
    /// For the game to be told of, each with whether it is resumed.
    pub waiting: VecDeque<(Value, bool)>,
    pub running: BTreeMap<u64, (Value, Gd<HotwitOperate>)>,
    pub cancelled: VecDeque<Gd<HotwitOperate>>,
    /// The names that have been warned of.
    unhandled: BTreeSet<String>,
}

impl Operates {
    pub fn take_in(&mut self, reply: &Reply) {
        reply.cancel.iter().for_each(|&op| self.cancel(op));
        self.waiting.extend(reply.start.iter().map(|operate| (spell_operate(operate), false)));
    }

    pub fn cancel_all(&mut self) {
        self.waiting.clear();
        self.running.keys().copied().collect::<Vec<_>>().into_iter().for_each(|op| self.cancel(op));
    }

    fn cancel(&mut self, op: u64) {
        if let Some((_, mut operate)) = self.running.remove(&op) {
            operate.bind_mut().running = false;
            self.cancelled.push_back(operate);
        }
    }
}

pub fn spell_operate(Operate { op, agent, name, args, .. }: &Operate) -> Value {
    table([
        ("op", (*op).into()),
        ("agent", (*agent).into()),
        ("name", (**name).into()),
        ("args", args.into()),
    ])
}

pub fn spell_record(Record { t, agent, stage, event, fields, .. }: &Record) -> Value {
    let common = fields.clone().with("t", *t).with("agent", *agent).with("stage", stage.as_str());
    (&common.with("event", &**event)).into()
}

/// The body, or else the first of its children in [`PERFORMERS`], whose script has a method of this name.
fn handler_of(body: &Gd<Node>, name: &StringName) -> Option<Gd<Node>> {
    // An Operate that is called `free` or `rotate` must not reach the engine's method of that name.
    let is_the_engines = |node: &Gd<Node>| {
        *name == "free" || ClassDb::singleton().class_has_method(&StringName::from(&node.get_class()), name)
    };
    let has_it = |node: &Gd<Node>| node.has_method(name) && !is_the_engines(node);
    let performer =
        || body.get_children().iter_shared().find(|child| child.is_in_group(PERFORMERS) && has_it(child));
    Some(body.clone()).filter(has_it).or_else(performer)
}

impl HotwitHost {
    pub(super) fn dispatch(this: &Gd<Self>, reply: &Reply) {
        if !reply.reloaded.is_empty() {
            emit(this, "reloaded", vslice![to_names(&reply.reloaded)]);
        }
        reply.errors.iter().for_each(|error| Self::report(this, &error.to_string()));
        reply.warnings.iter().for_each(|warning| Self::warn(this, &warning.to_string()));
        Self::tell_of(this, &reply.errors);
        Self::tell_of(this, &reply.warnings);
        Self::cancel_operates(this);
        Self::start_operates(this);
        for signal in &reply.signals {
            let name = StringName::from(&*signal.name);
            let args = Self::show(this, signal.agent, &(&signal.args).into());
            let entity = living(this).and_then(|this| this.bind().roster.entity(signal.agent));
            entity.inspect(|entity| emit(entity, "signal_raised", vslice![name, args]));
            emit(this, "signal_raised", vslice![signal.agent.cast_signed(), name, args]);
        }
        for change in reply.orders.iter() {
            emit(this, "order_changed", vslice![change.squad, change.order]);
        }
        for record in &reply.trace {
            emit(this, "traced", vslice![Self::show(this, record.agent, &spell_record(record))]);
        }
        emit(this, "ticked", vslice![reply.tick.cast_signed()]);
    }

    /// Something about an agent, with its positions in the terms of that agent's body.
    pub(super) fn show(this: &Gd<Self>, agent: u64, table: &Value) -> VarDictionary {
        living(this).map(|this| to_dictionary(table, this.bind().space_of(agent))).unwrap_or_default()
    }

    pub(super) fn cancel_operates(this: &Gd<Self>) {
        while let Some(operate) = living(this).and_then(|mut it| it.bind_mut().operates.cancelled.pop_front())
        {
            let entity = this.bind().get_entity(operate.bind().agent);
            emit(&operate, "cancelled", &[]);
            entity.inspect(|entity| emit(entity, "operate_cancelled", vslice![operate]));
            emit(this, "operate_cancelled", vslice![operate]);
        }
    }

    pub(super) fn start_operates(this: &Gd<Self>) {
        while let Some(operate) = living(this).and_then(|mut it| it.bind_mut().begin_operate()) {
            let (agent, name) = (operate.bind().agent, operate.bind().name.clone());
            let (entity, body) = (this.bind().get_entity(agent), this.bind().get_body(agent));
            let handler = body.and_then(|body| handler_of(&body, &name));
            let is_heard = |node: Gd<Node>| !node.get_signal_connection_list("operate_started").is_empty();
            let is_handled = handler.is_some()
                || is_heard(this.clone().upcast())
                || entity.clone().is_some_and(|entity| is_heard(entity.upcast()));
            let place = this.bind().place_of(agent.cast_unsigned());

            if !is_handled && this.clone().bind_mut().operates.unhandled.insert(name.to_string()) {
                let cure = "give its parent a method of that name, add a HotwitMover or HotwitEyes for theirs, or connect \
                            `operate_started`";
                Self::warn(this, &format!("{place}: nothing carries out `{name}`; {cure}"));
            }
            entity.inspect(|entity| emit(entity, "operate_started", vslice![operate]));
            emit(this, "operate_started", vslice![operate]);
            let handler = handler.as_ref().and_then(living).filter(|_| operate.bind().running);
            if handler.is_some_and(|mut body| body.try_call(&name, vslice![operate]).is_err()) {
                Self::report(
                    this,
                    &format!("{place}: its parent's method `{name}` must take one HotwitOperate"),
                );
                HotwitOperate::done(operate, false);
            }
        }
    }

    fn begin_operate(&mut self) -> Option<Gd<HotwitOperate>> {
        let (spelled, resumed) = self.operates.waiting.pop_front()?;
        let [op, agent] = ["op", "agent"].map(|key| spelled[key].as_id().unwrap_or_default());
        let operate = Gd::from_init_fn(|base| HotwitOperate {
            op: op.cast_signed(),
            agent: agent.cast_signed(),
            name: spelled["name"].as_text().unwrap_or_default().into(),
            args: to_dictionary(&spelled["args"], self.space_of(agent)),
            resumed,
            running: true,
            host: self.to_gd(),
            base,
        });
        self.operates.running.insert(op, (spelled, operate.clone()));
        Some(operate)
    }

    /// Forgets an Operate that the game has finished, and says how an error should name it.
    pub(super) fn end_operate(&mut self, op: u64) -> Option<String> {
        let (spelled, _) = self.operates.running.remove(&op)?;
        Some(format!("{}: done `{}`", self.place_of(spelled["agent"].as_id()?), spelled["name"].as_text()?))
    }

    fn place_of(&self, agent: u64) -> String {
        self.roster.entity(agent).map_or_else(|| format!("agent {agent}"), |entity| path_of(&entity))
    }
}
