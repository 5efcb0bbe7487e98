//! A scenario, as its file has it.

use serde::Deserialize;

use super::Decision;
#[cfg(feature = "tuning")]
use crate::methods::Recipe;
use crate::methods::conform::conform;
use crate::methods::field::Field;
use crate::methods::node::{Data, Node};
use crate::methods::rewrite::Style;
use crate::runtime::mindset::Mindset;
use crate::{Entity, Frame, Problem, Project, Value, Values};

/// The keys of a scenario, and of its steps, that are not a frame's.
const OWN_KEYS: [&str; 11] = [
    "about", "agent", "seed", "time_s", "mindset", "expect", "never", "within_s", "later", "after_s", "done",
];
/// All of a scenario's steps together.
const LONGEST_S: f64 = 600.0;

#[derive(Clone, Debug)]
pub struct Scenario {
    /// For the places of problems.
    pub(super) tree: Node,
    pub(super) terms: Terms,
    pub(super) world: Frame,
    pub(super) later: Vec<(Frame, Step)>,
    pub(super) agent: u64,
    pub mind: String,
    pub presets: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Terms {
    pub about: String,
    agent: Option<u64>,
    pub seed: u64,
    pub time_s: f64,
    pub mindset: Mindset,
    pub expect: Option<Decision>,
    pub never: Option<Decision>,
    pub within_s: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Step {
    pub after_s: f64,
    pub done: std::collections::BTreeMap<String, bool>,
}

impl Scenario {
    /// From what its file returns.
    pub(super) fn new(project: &Project, written: Node) -> Result<Self, Vec<Problem>> {
        let mut problems = Vec::new();
        let tree = conform(written, &project.library.declarations.scenario, "", &mut problems);
        let tree = tree.filter(|_| problems.is_empty()).ok_or(problems)?;
        let mut data = data_of(&tree);
        if let Some(plan) =
            entry(&mut data, "mindset").and_then(|it| entry(it, "plan")).filter(|it| it.as_number().is_some())
        {
            *plan = plan.to_string().into();
        }
        let refusal = |cause: String| vec![place(&tree, Problem::new(cause))];
        let (terms, world): (Terms, _) = (data.parse().map_err(refusal)?, frame(&data, "").map_err(refusal)?);
        let later = data["later"].items().iter().enumerate().map(|(nth, step)| {
            let prefix = format!("later[{nth}].");
            Ok((frame(step, &prefix)?, step.parse().map_err(|cause| prefix + &cause)?))
        });
        let later: Vec<(_, Step)> = later.collect::<Result<_, _>>().map_err(refusal)?;

        let mut agents = world.set.iter().filter(|it| terms.agent.is_none_or(|id| id == it.id));
        let agent =
            agents.find_map(|it| Some((it.id, it.rare.as_deref()?, it.rare.as_ref()?.mind.clone()??)));
        let (agent, rare, mind) =
            agent.ok_or_else(|| refusal("entities: the agent must be among them, with a `mind`".into()))?;
        if terms.expect.iter().chain(&terms.never).all(Decision::is_empty) {
            return Err(refusal(
                "this scenario tests nothing; give it `expect` or `never`, such as { plan = \"walk\" }"
                    .into(),
            ));
        }
        if later.iter().map(|(_, step)| step.after_s).sum::<f64>() > LONGEST_S {
            return Err(refusal(format!("later: the steps may take {LONGEST_S} s together")));
        }
        let (mind, presets) = (mind.into(), rare.presets.clone().unwrap_or_default());
        Ok(Self { tree, terms, world, later, agent, mind, presets })
    }

    pub fn file(&self) -> &str {
        self.tree.origin.file.as_deref().unwrap_or_default()
    }

    #[cfg(feature = "tuning")]
    pub fn data(&self) -> Value {
        self.tree.value()
    }

    /// The same, with other presets for its agent, and more values on top of that one's own.
    pub fn under(&self, presets: &[String], values: &Values) -> Self {
        let mut changed = Self { presets: presets.to_vec(), ..self.clone() };
        for Entity { rare, .. } in changed.world.set.iter_mut().filter(|entity| entity.id == self.agent) {
            let rare = rare.get_or_insert_default();
            rare.presets = Some(presets.to_vec());
            rare.values.get_or_insert_default().extend(values.clone());
        }
        changed
    }
}

/// For trying other values on all of its agents.
#[cfg(feature = "tuning")]
impl Scenario {
    pub fn expected(&self) -> Option<&Decision> {
        self.terms.expect.as_ref()
    }

    /// That of the agent which it judges.
    pub fn recipe(&self) -> Recipe {
        let mut own = self.world.set.iter().filter(|entity| entity.id == self.agent);
        own.find_map(recipe_of).unwrap_or_else(|| Recipe::of(&self.mind))
    }

    /// One for each time that it gives an entity a mind.
    pub fn recipes(&self) -> Vec<Recipe> {
        let frames = [&self.world].into_iter().chain(self.later.iter().map(|(frame, _)| frame));
        frames.flat_map(|frame| &frame.set).filter_map(recipe_of).collect()
    }

    /// The same, with more values for each of its [`recipes`](Self::recipes).
    pub fn with_values(&self, values: Vec<Values>) -> Self {
        let mut changed = self.clone();
        let frames = [&mut changed.world].into_iter().chain(changed.later.iter_mut().map(|(frame, _)| frame));
        let rares = frames.flat_map(|frame| &mut frame.set).filter_map(|entity| entity.rare.as_deref_mut());
        for (rare, values) in rares.filter(|rare| matches!(rare.mind, Some(Some(_)))).zip(values) {
            rare.values.get_or_insert_default().extend(values);
        }
        changed
    }
}

#[cfg(feature = "tuning")]
fn recipe_of(entity: &Entity) -> Option<Recipe> {
    let rare = entity.rare.as_deref()?;
    let (presets, entity) =
        (rare.presets.clone().unwrap_or_default(), rare.values.clone().unwrap_or_default());
    Some(Recipe { presets, entity, ..Recipe::of(rare.mind.as_ref()?.as_ref()?) })
}

pub(super) fn entry<'a>(table: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    if let Value::Table(table) = table { table.get_mut(key) } else { None }
}

fn frame(data: &Value, prefix: &str) -> Result<Frame, String> {
    let given = data.entries().filter(|(key, _)| !OWN_KEYS.contains(key));
    let renamed = given.map(|(key, value)| (if key == "entities" { "set" } else { key }, value.clone()));
    let frame: Value = renamed.chain([("dt", 0.into())]).collect();
    frame.parse().map_err(|cause| prefix.to_owned() + &cause.replacen("set[", "entities[", 1))
}

/// Lua has no 64-bit integers, and cannot tell an empty list from an empty table.
fn data_of(node: &Node) -> Value {
    let is_list = |owner: &str, key: &str| ["props", "globals"].contains(&owner) || key == "members";
    match &node.data {
        Data::Leaf(value) => {
            let large = value.as_text().and_then(|text| text.strip_prefix('#')?.parse::<u64>().ok());
            large
                .map(Value::from)
                .filter(|id| matches!(id, Value::LargeId(_)))
                .unwrap_or_else(|| value.clone())
        }
        Data::List(items) => items.iter().map(data_of).collect::<Vec<_>>().into(),
        Data::Table(table) => {
            let mut table: Values = table.iter().map(|(key, item)| (key.clone(), data_of(item))).collect();
            for (owner, part) in &mut table {
                let Value::Table(part) = part else { continue };
                let empty = part
                    .iter_mut()
                    .filter(|(key, it)| is_list(owner, key) && **it == Value::Table(Values::new()));
                empty.for_each(|(_, it)| *it = Value::List(Vec::new()));
            }
            Value::Table(table)
        }
    }
}

/// The text of the file that returns this.
pub(super) fn spell(data: &Value, field: &Field) -> String {
    format!("---@type Scenario\nreturn {}\n", Style::of("").entry(None, &for_lua(data), field, ""))
}

pub(super) fn for_lua(data: &Value) -> Value {
    match data {
        Value::LargeId(id) => format!("#{id}").into(),
        Value::List(items) => items.iter().map(for_lua).collect::<Vec<_>>().into(),
        Value::Table(_) => {
            data.entries().filter(|(_, it)| !it.is_nil()).map(|(key, it)| (key, for_lua(it))).collect()
        }
        plain => plain.clone(),
    }
}

/// Gives a problem that has no file the line of the part which its message starts by naming.
pub(super) fn place(tree: &Node, problem: Problem) -> Problem {
    if problem.file.is_some() {
        return problem;
    }
    let named = problem.message.split(':').next().unwrap_or_default();
    let mut entities = tree.at("entities").into_iter().flat_map(Node::items);
    let entity =
        problem.entity.and_then(|id| entities.rfind(|it| it.child("id").map(data_of) == Some(id.into())));
    let mut node = entity.unwrap_or(tree);
    // The library counts list items from 0 in brackets, and a mindset from 1 after a dot.
    for key in named.split(['.', '[']) {
        let position = key
            .strip_suffix(']')
            .and_then(|it| it.parse().ok())
            .or(key.parse::<usize>().ok().and_then(|it| it.checked_sub(1)));
        node = position.and_then(|nth| node.items().get(nth)).or(node.child(key)).unwrap_or(node);
    }
    let Problem { file, line, .. } = node.origin.problem("");
    Problem { file, line, ..problem }
}
