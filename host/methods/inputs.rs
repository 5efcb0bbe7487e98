//! The names that one mind's Methods may use, and what each input means.

use std::collections::BTreeMap;

use super::declarations::{Declarations, Params, Planner, StateField};
use super::field::Names;
use super::game::{Game, Slot, Sort, USABLE};
use super::half::Attachments;
use super::language::texts_in;
use super::node::Node;
use crate::Value;

/// Where an input's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A property of the agent itself.
    Own(String),
    Global(String),
    /// A field of the target's memory.
    Believed(String),
    /// A property of the target as it really is.
    Truth(String),
    Var(String),
    /// An entry of `scripts/inputs.lua`, and what its `*` stands for.
    Derived(String, Option<String>),
}

#[derive(Clone, Debug)]
pub struct Input {
    pub source: Source,
    pub sort: Sort,
    pub options: Vec<String>,
    pub params: Params,
    pub change: Change,
    pub is_private: bool,
    /// Of a query's point: whether it can be worked out for all at once, and whether it is read only of the best.
    pub has_column: bool,
    pub is_dear: bool,
    /// It wants to be told of an Operate that it is given to.
    pub is_errand: bool,
}

/// How an input can change while its agent dozes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Not without the host waking the agent.
    Never,
    WithTime,
    Freely,
}

pub type Inputs = BTreeMap<String, Input>;

/// Whether an input has nothing to read without a target.
pub fn is_about_target(name: &str) -> bool {
    matches!(name.split('.').next(), Some("target" | "truth"))
}

/// One mind, with everything that its names can refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub declarations: &'a Declarations,
    pub planner: &'a Planner,
    pub game: &'a Game,
    pub mind: &'a Node,
}

impl<'a> Scope<'a> {
    /// `kind` narrows the properties to one kind's.
    pub fn names(&self, from: Names, kind: Option<&'a str>) -> Vec<&'a str> {
        fn keys<T>(map: &BTreeMap<String, T>) -> Vec<&str> {
            map.keys().map(String::as_str).collect()
        }
        let under = |path| self.mind.entries_at(path).map(|(name, _)| name).collect();
        match from {
            Names::Acts => under("acts"),
            Names::Operates => under("operates"),
            Names::Reviews => under("review.reviews"),
            Names::Plans => under("plan.plans"),
            Names::Noticed => under("observe.kinds"),
            Names::Heard => under("observe.events"),
            Names::Senses => {
                let senses = self.mind.entries_at("observe.senses");
                senses.filter(|(_, sense)| sense.is_true_at("counts")).map(|(name, _)| name).collect()
            }
            Names::Curves => keys(&self.declarations.curves),
            Names::Planners => keys(&self.declarations.planners),
            Names::Games => self.mind.text_at("observe.game").into_iter().collect(),
            Names::Kinds => {
                let mut kinds = keys(&self.game.kinds);
                let has_usable =
                    !kinds.contains(&USABLE) && self.game.kinds_named(Some(USABLE)).next().is_some();
                kinds.extend(has_usable.then_some(USABLE));
                kinds
            }
            Names::Properties => {
                let mut names: Vec<_> = self.game.properties(kind).map(|(name, _)| name.as_str()).collect();
                names.sort_unstable();
                names.dedup();
                names
            }
            Names::Events => keys(&self.game.events),
            Names::Requests => keys(&self.game.operates),
            Names::Metrics => keys(&self.game.metrics),
            Names::Signals => keys(&self.game.signals),
            Names::Nodes => under("plan.nodes"),
            Names::Params => under("plan.params"),
            Names::Tags => under("plan.tags"),
            Names::Facts => under("plan.facts"),
            Names::Locks => under("plan.locks"),
            Names::Styles => under("plan.styles"),
            Names::Orders => under("plan.orders"),
            Names::StateNodes => {
                let nodes = self.mind.entries_at("plan.nodes");
                nodes
                    .filter(|(_, node)| node.text_at("type") == Some("states"))
                    .map(|(name, _)| name)
                    .collect()
            }
            Names::Meters => under("observe.meters"),
            Names::MemoryMeters => {
                let meters = self.mind.entries_at("observe.meters");
                meters.filter(|(_, meter)| meter.child("target").is_some()).map(|(name, _)| name).collect()
            }
            Names::Marks => under("observe.marks"),
            Names::Queries => under("plan.queries"),
            Names::Routes => under("plan.routes"),
        }
    }

    /// The PlanMethods within its own, under a field that is named for their kind. Each comes with that and its name.
    pub fn guests(self) -> impl Iterator<Item = (&'a str, &'a str, &'a Planner)> {
        self.declarations.planners.iter().flat_map(move |(kind, planner)| {
            let own = self
                .mind
                .at("plan")
                .and_then(|plan| plan.child(kind))
                .filter(|_| self.planner.terms.has_guests);
            own.into_iter().flat_map(Node::entries).map(move |(name, _)| (kind.as_str(), name, planner))
        })
    }

    /// What its planner kind keeps, its faculties, and the kinds of its guests. Only one of those runs at a time, so they
    /// can share a field.
    pub fn state(self) -> Vec<StateField> {
        let mut state = self.planner.state.clone();
        let of_faculties = self.faculties().into_iter().flat_map(|name| &self.declarations.faculties[name]);
        for field in self.guests().flat_map(|(.., planner)| &planner.state).chain(of_faculties) {
            let is_new = !state.iter().any(|held| (&held.group, &held.name) == (&field.group, &field.name));
            state.extend(is_new.then(|| field.clone()));
        }
        state
    }

    /// The properties of a noticed kind that go into memory.
    pub fn remembered(&self, kind: &'a str) -> Vec<(&'a String, &'a Slot)> {
        let listed =
            self.mind.at("observe.kinds").and_then(|kinds| kinds.child(kind)?.names_at("properties"));
        let wanted = |name: &str| listed.as_ref().is_none_or(|listed| listed.contains(&name));
        self.game.properties(Some(kind)).filter(|(name, _)| wanted(name)).collect()
    }

    pub fn inputs(&self, attachments: &Attachments) -> Inputs {
        let mut inputs = Inputs::new();
        let mut offer = |name: String, source: Source, slot: &Slot| {
            let (params, change) = match &source {
                Source::Own(_) | Source::Global(_) | Source::Var(_) => (Params::new(), Change::Never),
                Source::Believed(_) | Source::Truth(_) => (Params::new(), Change::Freely),
                Source::Derived(name, _) => {
                    let derived = &self.declarations.inputs[name];
                    let change = if derived.steady { Change::Never } else { Change::Freely };
                    (derived.params.clone(), if derived.is_clock { Change::WithTime } else { change })
                }
            };
            let derived = match &source {
                Source::Derived(name, _) => self.declarations.inputs.get(name),
                _ => None,
            };
            let input = Input {
                source,
                sort: slot.sort,
                options: slot.options.clone(),
                params,
                change,
                is_private: derived.is_some_and(|it| it.is_private),
                has_column: derived.is_some_and(|it| it.fill),
                is_dear: derived.is_some_and(|it| it.is_dear),
                is_errand: derived.is_some_and(|it| it.given),
            };
            inputs.insert(name, input);
        };
        let formulas = || attachments.iter().flat_map(|(_, it)| it.formulas());
        for formula in formulas().filter(|formula| formula.is_declared) {
            // The scripts may read a property that the game's file leaves out.
            for property in texts_in(&formula.node).filter_map(|text| text.strip_prefix("self.")) {
                offer(
                    format!("self.{property}"),
                    Source::Own(property.into()),
                    &Slot::plain(Sort::Value, false),
                );
            }
        }

        let kinds: Vec<_> =
            self.guests().map(|(kind, ..)| kind).chain(self.mind.text_at("plan.kind")).collect();
        let faculties = self.faculties();
        let derived = self.declarations.inputs.iter();
        let derived =
            derived.filter(|(_, it)| it.faculty.as_deref().is_none_or(|name| faculties.contains(name)));
        for (name, derived) in
            derived.filter(|(_, it)| it.planner.as_deref().is_none_or(|kind| kinds.contains(&kind)))
        {
            let mut slot = Slot::plain(derived.sort, false);
            if name == "target.kind" {
                slot.options = self.names(Names::Noticed, None).into_iter().map(String::from).collect();
            }
            match derived.each {
                _ if !derived.read && !derived.fill => {
                    offer(name.clone(), Source::Believed(name.trim_start_matches("target.").into()), &slot);
                }
                None => offer(name.clone(), Source::Derived(name.clone(), None), &slot),
                // Its last part may be anything, so it is offered wherever it is written.
                Some(from) if name.matches('*').count() == 2 => {
                    let written = || texts_in(self.mind).chain(formulas().flat_map(|it| texts_in(&it.node)));
                    for each in self.names(from, None) {
                        let start = name.replacen('*', each, 1).replace('*', "");
                        let keys = written().filter_map(|text| text.strip_prefix(&start));
                        for key in keys.filter(|key| !key.is_empty()).chain(["amount"]) {
                            let source = Source::Derived(name.clone(), Some(format!("{each}.{key}")));
                            offer(format!("{start}{key}"), source, &slot);
                        }
                    }
                }
                Some(from) => {
                    for each in self.names(from, None) {
                        // Each parameter has a type of its own.
                        let declared = self
                            .mind
                            .at(&format!("plan.params.{each}.type"))
                            .filter(|_| from == Names::Params);
                        slot.sort = declared.and_then(|it| it.leaf().parse().ok()).unwrap_or(derived.sort);
                        if let Some(path) = derived.options_at.as_ref().map(|path| path.replace('*', each)) {
                            let keys = self.mind.entries_at(&path).map(|(key, _)| key);
                            let names = keys.chain(self.mind.names_at(&path).unwrap_or_default());
                            slot.options = names.map(String::from).collect();
                        }
                        offer(
                            name.replace('*', each),
                            Source::Derived(name.clone(), Some(each.into())),
                            &slot,
                        );
                    }
                }
            }
        }
        for field in self.state() {
            let sort = match field.start {
                Value::Number(_) => Sort::Number,
                Value::Text(_) => Sort::Text,
                _ => Sort::Boolean,
            };
            if field.group == "vars" {
                offer(
                    format!("vars.{}", field.name),
                    Source::Var(field.name.clone()),
                    &Slot::plain(sort, false),
                );
            }
        }
        for (name, slot) in &self.game.globals {
            offer(name.clone(), Source::Global(name.clone()), slot);
        }
        for (name, slot) in self.game.properties(self.mind.text_at("observe.body")) {
            offer(format!("self.{name}"), Source::Own(name.clone()), slot);
        }
        for kind in self.names(Names::Noticed, None) {
            for (name, slot) in self.remembered(kind) {
                offer(format!("target.{name}"), Source::Believed(name.clone()), slot);
            }
            for (name, slot) in self.game.properties(Some(kind)) {
                offer(format!("truth.{name}"), Source::Truth(name.clone()), slot);
            }
        }
        inputs
    }
}
