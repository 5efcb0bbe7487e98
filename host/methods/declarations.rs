//! Everything that the scripts declare: fields, planner kinds, inputs, curves and agent state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::field::{Field, Names};
use super::game::Sort;
use super::graph::Grammar;
use super::rules::Vocabulary;
use super::{METHODS, additions};
use crate::lua::Vm;
use crate::{Problem, Value};

/// The scripts that may declare agent state, besides the planner kinds.
const MODULES: [&str; 12] = [
    "pace",
    "loop",
    "observer",
    "retriever",
    "planner",
    "plans",
    "actor",
    "beside",
    "operator",
    "reviewer",
    "evaluator",
    "hooks",
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DerivedInput {
    #[serde(rename = "type")]
    pub sort: Sort,
    #[serde(default)]
    pub help: String,
    /// What a `*` in its name stands for.
    pub each: Option<Names>,
    /// Whether it has a function. Without one it is a field of the target's memory.
    #[serde(default)]
    pub read: bool,
    /// It reads nothing that could change while its agent dozes.
    #[serde(default)]
    pub steady: bool,
    /// The planner kind that declares it, if it is not for every mind.
    #[serde(skip)]
    pub planner: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curve {
    #[serde(default)]
    pub help: String,
    /// A field of the consideration that it cannot do without.
    pub needs: Option<String>,
    #[serde(default)]
    pub bend: bool,
}

/// A lasting field that a script wants every agent, or every memory, to have.
#[derive(Clone, Debug)]
pub struct StateField {
    /// `plan`, `act`, `vars`, `memory`, or `lists.` and a list's name.
    pub group: String,
    pub name: String,
    pub start: Value,
    pub file: String,
}

#[derive(Clone, Debug)]
pub struct Planner {
    pub help: String,
    /// All seven Methods of a mind of this kind, as one record.
    pub mind: Arc<Field>,
    /// The modules' state and then its own.
    pub state: Vec<StateField>,
    /// Lines to start each Method file of a new mind with.
    pub starter: BTreeMap<String, String>,
    /// What the cells of a rule table may say, if its PlanMethod has one.
    pub vocabulary: Option<Arc<Vocabulary>>,
    /// What its graph may be made of, if it has one.
    pub grammar: Option<Arc<Grammar>>,
}

#[derive(Clone, Debug)]
pub struct Declarations {
    /// A mind with only the plan fields that all kinds share.
    pub mind: Field,
    pub game: Field,
    pub scenario: Field,
    pub planners: BTreeMap<String, Planner>,
    pub inputs: BTreeMap<String, DerivedInput>,
    pub curves: BTreeMap<String, Curve>,
}

impl Declarations {
    pub fn load(vm: &Vm) -> Result<Self, Problem> {
        let mut mind = Field::default();
        for (order, method) in (0..).zip(METHODS) {
            mind.fields
                .insert(method.into(), Field { order, ..parse(vm, &format!("fields.{method}"), None)? });
        }
        let mut shared_state = Vec::new();
        for module in MODULES.into_iter().chain(vm.additions_to("hooks").map(|it| it.module.as_str())) {
            declare_state(vm, module, &mut shared_state)?;
        }
        let mut inputs: BTreeMap<String, DerivedInput> = parse(vm, "inputs", None)?;
        let mut planners = BTreeMap::new();
        for kind in vm.planner_kinds() {
            let module = format!("planners.{kind}");
            let own: Option<BTreeMap<String, DerivedInput>> = parse(vm, &module, Some("inputs"))?;
            for (name, input) in own.into_iter().flatten() {
                let ours = DerivedInput { planner: Some(kind.clone()), ..input };
                if let Some(theirs) = inputs.insert(name.clone(), ours) {
                    let theirs = theirs.planner.map_or("inputs".into(), |kind| format!("planners.{kind}"));
                    return Err(additions::clash(vm, &name, &theirs, &module));
                }
            }
            let planner = planner(vm, &kind, mind.clone(), shared_state.clone())?;
            planners.insert(kind, planner);
        }
        let curves = parse(vm, "curves", None)?;
        let (game, scenario) = (parse(vm, "fields.game", None)?, parse(vm, "fields.scenario", None)?);
        let mut declarations = Self { mind, game, scenario, planners, inputs, curves };
        additions::add_fields(vm, &mut declarations)?;
        Ok(declarations)
    }
}

pub(super) fn parse<T: serde::de::DeserializeOwned>(
    vm: &Vm,
    module: &str,
    key: Option<&str>,
) -> Result<T, Problem> {
    let value = vm.declared(module, key)?;
    value.parse().map_err(|cause| additions::blame(vm, module, &format!("bad declaration: {cause}")))
}

fn planner(vm: &Vm, kind: &str, mut mind: Field, mut state: Vec<StateField>) -> Result<Planner, Problem> {
    let module = format!("planners.{kind}");
    for needed in ["choose", "act_ended"] {
        if vm.declared(&module, Some(needed))?.is_nil() {
            return Err(Problem::at(
                &vm.file_of(&module),
                1,
                format!("a planner kind needs a `{needed}` function"),
            ));
        }
    }
    declare_state(vm, &module, &mut state)?;
    let own: Option<BTreeMap<String, Field>> = parse(vm, &module, Some("fields"))?;
    if let Some(plan) = mind.fields.get_mut("plan") {
        let mut letters = kind.chars();
        let capital: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        plan.class = format!("{capital}PlanMethod");
        plan.fields.extend(own.unwrap_or_default());
    }
    Ok(Planner {
        help: parse::<Option<_>>(vm, &module, Some("help"))?.unwrap_or_default(),
        mind: Arc::new(mind),
        state,
        vocabulary: parse::<Option<Vocabulary>>(vm, &module, Some("vocabulary"))?
            .map(|it| it.checked().map(Arc::new).map_err(|cause| additions::blame(vm, &module, &cause)))
            .transpose()?,
        grammar: parse(vm, &module, Some("grammar"))?,
        starter: parse::<Option<_>>(vm, &module, Some("starter"))?.unwrap_or_default(),
    })
}

fn declare_state(vm: &Vm, module: &str, state: &mut Vec<StateField>) -> Result<(), Problem> {
    let file = vm.file_of(module);
    let declared = vm.declared(module, Some("state"))?;
    let groups =
        declared.entries().filter(|(group, _)| *group != "lists").map(|(group, it)| (group.to_owned(), it));
    for (group, fields) in
        groups.chain(declared["lists"].entries().map(|(list, it)| (format!("lists.{list}"), it)))
    {
        let is_list = group.starts_with("lists.");
        if !is_list && !["plan", "act", "vars", "memory"].contains(&&*group) {
            return Err(Problem::at(
                &file,
                1,
                format!("state.{group}: expected plan, act, vars, memory or lists"),
            ));
        }
        for (name, start) in fields.entries() {
            let holder = state.iter().find(|field| field.group == group && field.name == name);
            let cause = match holder {
                Some(holder) => Some(format!("is declared already, in {}", holder.file)),
                None if name == "name" && !is_list => Some("is declared already".into()),
                None if matches!(start, Value::List(_) | Value::Table(_)) => {
                    Some("must be a number, text or a boolean".into())
                }
                None => None,
            };
            if let Some(cause) = cause {
                return Err(Problem::at(&file, 1, format!("state.{group}.{name} {cause}")));
            }
            state.push(StateField {
                group: group.clone(),
                name: name.into(),
                start: start.clone(),
                file: file.clone(),
            });
        }
    }
    Ok(())
}
