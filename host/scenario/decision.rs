//! What a scenario expects of its agent, or forbids.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::base::unknown;
use crate::methods::mould::Mould;
use crate::methods::node::Node;
use crate::replay::Reasons;
use crate::{Project, Stage, Value};

/// The maps of a PlanMethod whose keys a Plan can be named after.
const PLAN_NAMES: [&str; 4] = ["plans", "nodes", "acts", "units"];

/// The parts of a decision that matter. Those that are left out may be anything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Decision {
    /// A Plan that the agent takes up or holds, or any node of a graph that it is in.
    #[serde(deserialize_with = "name_or_number")]
    pub plan: Option<String>,
    /// The id of its target, or `false` for none.
    pub target: Value,
    /// An Act that it starts or is running.
    pub act: Option<String>,
    /// An Operate that it asks for.
    pub operate: Option<String>,
}

/// A rule's unit is usually a number.
pub(super) fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let value = Some(Value::deserialize(deserializer)?).filter(|value| !value.is_nil());
    Ok(value.map(|value| value.as_text().map_or_else(|| value.to_string(), String::from)))
}

impl Decision {
    pub(super) fn of(reasons: &Reasons) -> Self {
        let target =
            reasons.target.or_else(|| reasons.started(Stage::Act).find_map(|it| it.fields["target"].as_id()));
        Self { plan: reasons.plan.clone(), target: target.into(), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it is what the agent did on one tick. A planner may go through several Plans in that.
    pub(super) fn is_met_by(&self, reasons: &Reasons) -> bool {
        let is_named = |wanted: &Option<String>, stage, held: Option<&String>| {
            wanted
                .as_ref()
                .is_none_or(|name| held == Some(name) || reasons.started(stage).any(|it| it.name() == name))
        };
        let aimed = reasons.started(Stage::Plan).chain(reasons.started(Stage::Act));
        let mut targets = aimed.filter_map(|record| record.fields["target"].as_id()).chain(reasons.target);
        let is_in_node = self.plan.as_deref().is_some_and(|name| reasons.nodes().any(|node| node == name));
        (is_in_node || is_named(&self.plan, Stage::Plan, reasons.plan.as_ref()))
            && is_named(&self.act, Stage::Act, reasons.act.as_ref())
            && is_named(&self.operate, Stage::Operate, None)
            && match self.target.as_id() {
                Some(id) => targets.any(|target| target == id),
                None => self.target.is_nil() || targets.next().is_none(),
            }
    }

    /// The keys that name nothing, each with the cause. A misspelled `never` could otherwise not fail.
    pub(super) fn flaws(
        &self,
        project: &Project,
        mould: &Mould,
        ids: &BTreeSet<u64>,
    ) -> Vec<(&'static str, String)> {
        let acts: BTreeSet<_> = mould.tree.entries_at("acts").map(|(name, _)| name).collect();
        let units = mould.attachments.iter().flat_map(|(_, attachment)| attachment.plans());
        let mut plans: BTreeSet<&str> = units.chain(mould.tree.text_at("plan.death_act")).collect();
        mould.tree.at("plan").into_iter().for_each(|plan| list_plans(plan, &mut plans));
        let game =
            mould.tree.text_at("observe.game").and_then(|game| project.library.games.get(game)?.as_ref());
        let operates = game.into_iter().flat_map(|game| game.operates.keys().map(String::as_str)).collect();

        let named = [
            ("plan", "plan", &self.plan, plans),
            ("act", "Act", &self.act, acts),
            ("operate", "Operate", &self.operate, operates),
        ];
        let lost = named.into_iter().filter_map(|(key, what, name, known)| {
            Some((key, unknown(what, name.as_deref().filter(|name| !known.contains(name))?, known)))
        });
        let is_there = self
            .target
            .as_id()
            .map_or(matches!(self.target, Value::Nil | Value::Bool(false)), |id| ids.contains(&id));
        lost.chain(
            (!is_there).then(|| ("target", format!("there is no entity {} in this scenario", self.target))),
        )
        .collect()
    }
}

fn list_plans<'a>(node: &'a Node, names: &mut BTreeSet<&'a str>) {
    for (key, item) in node.entries() {
        names.extend(item.entries().filter(|_| PLAN_NAMES.contains(&key)).map(|(name, _)| name));
        list_plans(item, names);
    }
}

/// "plan walk, target 7"
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target =
            self.target.as_id().map(|id| id.to_string()).or(self.target.as_bool().map(|_| "none".into()));
        let parts =
            [("plan", &self.plan), ("target", &target), ("Act", &self.act), ("Operate", &self.operate)];
        let parts: Vec<_> =
            parts.iter().filter_map(|(what, name)| Some(format!("{what} {}", name.as_ref()?))).collect();
        f.write_str(&if parts.is_empty() { "no Plan".into() } else { parts.join(", ") })
    }
}
