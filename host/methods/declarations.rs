//! Everything that the scripts declare: fields, planner kinds, inputs, curves and agent state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::field::{Field, Names, Type};
use super::game::{Slot, Sort};
use super::half::{Half, HalfKind, Terms};
use super::{METHODS, additions};
use crate::sandbox::Modules;
use crate::{Problem, Value};

/// The scripts that may declare agent state, besides the planner kinds.
const MODULES: [&str; 16] = [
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
    "failed_work",
    "follow_args",
    "heard_events",
    "threat_list",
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
    /// It is of a query's point, and its function works it out for many points at once.
    #[serde(default)]
    pub fill: bool,
    /// It is of a point, and is read only of those that could still win.
    #[serde(default)]
    pub is_dear: bool,
    /// It has these functions, for when it is an Operate's argument.
    #[serde(default)]
    pub given: bool,
    #[serde(default, rename = "is_ready")]
    _is_ready: bool,
    /// The PATH whose names are the values that it can have. Its `*` is the same as in the input's name.
    pub options_at: Option<String>,
    /// It reads nothing that could change while its agent dozes.
    #[serde(default)]
    pub steady: bool,
    /// It counts seconds, and is otherwise steady. So an agent can doze until it reaches what it is compared with.
    #[serde(default)]
    pub is_clock: bool,
    /// Only the scripts' own formulas may name it.
    #[serde(default)]
    pub is_private: bool,
    /// What it takes as `args`.
    #[serde(default)]
    pub params: Params,
    /// The format version that brought it. A project's own input of that name is older, and takes its place.
    pub since: Option<u32>,
    /// The planner kind that declares it, if it is not for every mind.
    #[serde(skip)]
    pub planner: Option<String>,
    /// Or the faculty.
    #[serde(skip)]
    pub faculty: Option<String>,
}

/// An argument of an input or a task.
#[derive(Clone, Debug, Deserialize)]
pub struct Param {
    #[serde(rename = "type")]
    sort: Sort,
    #[serde(default)]
    pub default: Value,
    #[serde(default)]
    optional: bool,
}

pub type Params = BTreeMap<String, Param>;

pub fn slots(params: &Params) -> BTreeMap<String, Slot> {
    let slot = |param: &Param| Slot::plain(param.sort, param.optional || !param.default.is_nil());
    params.iter().map(|(name, param)| (name.clone(), slot(param))).collect()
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
    pub halves: Vec<Arc<dyn Half>>,
    pub terms: Terms,
}

#[derive(Clone, Debug)]
pub struct Declarations {
    /// A mind with only the plan fields that all kinds share.
    pub mind: Field,
    pub game: Field,
    pub scenario: Field,
    pub planners: BTreeMap<String, Planner>,
    /// What each faculty keeps.
    pub faculties: BTreeMap<String, Vec<StateField>>,
    pub inputs: BTreeMap<String, DerivedInput>,
    pub curves: BTreeMap<String, Curve>,
}

impl Declarations {
    pub fn load(modules: &Modules, halves: &[HalfKind]) -> Result<Self, Problem> {
        let mut mind = Field::default();
        for (order, method) in (0..).zip(METHODS) {
            mind.fields
                .insert(method.into(), Field { order, ..parse(modules, &format!("fields.{method}"), None)? });
        }
        let mut shared_state = Vec::new();
        for module in MODULES.into_iter().chain(modules.additions_to("hooks").map(|it| it.module.as_str())) {
            declare_state(modules, module, &mut shared_state)?;
        }
        let mut inputs: BTreeMap<String, DerivedInput> = parse(modules, "inputs", None)?;
        let mut planners = BTreeMap::new();
        for kind in modules.in_folder("planners") {
            let module = format!("planners.{kind}");
            let own: Option<BTreeMap<String, DerivedInput>> = parse(modules, &module, Some("inputs"))?;
            for (name, input) in own.into_iter().flatten() {
                let ours = DerivedInput { planner: Some(kind.clone()), ..input };
                if ours.since.is_some() && inputs.contains_key(&name) {
                    continue;
                }
                if let Some(theirs) = inputs.insert(name.clone(), ours).filter(|it| it.since.is_none()) {
                    let theirs = theirs.planner.map_or("inputs".into(), |kind| format!("planners.{kind}"));
                    return Err(additions::clash(modules, &name, &theirs, &module));
                }
            }
            let planner = planner(modules, halves, &kind, mind.clone(), shared_state.clone())?;
            planners.insert(kind, planner);
        }
        let mut faculties = BTreeMap::<_, Vec<_>>::new();
        for name in modules.in_folder("faculties") {
            let module = format!("faculties.{name}");
            let own: Option<BTreeMap<String, DerivedInput>> = parse(modules, &module, Some("inputs"))?;
            for (key, input) in own.into_iter().flatten() {
                // A project's own input of that name is older.
                inputs.entry(key).or_insert(DerivedInput { faculty: Some(name.clone()), ..input });
            }
            declare_state(modules, &module, faculties.entry(name).or_default())?;
        }
        invite_guests(&mut planners, &mind.fields["plan"]);
        let curves = parse(modules, "curves", None)?;
        let game = parse(modules, "fields.game", None)?;
        let scenario = parse(modules, "fields.scenario", None)?;
        let mut declarations = Self { mind, game, scenario, planners, faculties, inputs, curves };
        additions::add_fields(modules, &mut declarations)?;
        Ok(declarations)
    }

    /// Every state field that any mind may have.
    pub fn state(&self) -> impl Iterator<Item = &StateField> {
        self.planners.values().flat_map(|planner| &planner.state).chain(self.faculties.values().flatten())
    }
}

pub(super) fn parse<T: serde::de::DeserializeOwned>(
    modules: &Modules,
    module: &str,
    key: Option<&str>,
) -> Result<T, Problem> {
    let value = modules.declared(module, key)?;
    value.parse().map_err(|cause| additions::blame(modules, module, &format!("bad declaration: {cause}")))
}

fn planner(
    modules: &Modules,
    kinds_of_half: &[HalfKind],
    kind: &str,
    mut mind: Field,
    mut state: Vec<StateField>,
) -> Result<Planner, Problem> {
    let module = format!("planners.{kind}");
    for needed in ["choose", "act_ended"] {
        if modules.declared(&module, Some(needed))?.is_nil() {
            return Err(Problem::at(
                &modules.file_of(&module),
                1,
                format!("a planner kind needs a `{needed}` function"),
            ));
        }
    }
    declare_state(modules, &module, &mut state)?;
    let own: Option<BTreeMap<String, Field>> = parse(modules, &module, Some("fields"))?;
    if let Some(plan) = mind.fields.get_mut("plan") {
        let mut letters = kind.chars();
        let capital: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        plan.class = format!("{capital}PlanMethod");
        plan.fields.extend(own.unwrap_or_default());
    }
    let mut halves = Vec::new();
    for (key, make) in kinds_of_half {
        let declared = modules.declared(&module, Some(key))?;
        if !declared.is_nil() {
            halves.push(make(&declared).map_err(|cause| additions::blame(modules, &module, &cause))?);
        }
    }
    Ok(Planner {
        help: parse::<Option<_>>(modules, &module, Some("help"))?.unwrap_or_default(),
        mind: Arc::new(mind),
        state,
        terms: halves.iter().find_map(|half| half.terms()).unwrap_or_default(),
        halves,
        starter: parse::<Option<_>>(modules, &module, Some("starter"))?.unwrap_or_default(),
    })
}

/// Gives each kind that has guests a field for the PlanMethods of every kind that has none.
fn invite_guests(planners: &mut BTreeMap<String, Planner>, shared: &Field) {
    let mut rooms = Vec::new();
    for (kind, guest) in planners.iter().filter(|(_, it)| !it.terms.has_guests) {
        let Field { class, mut fields, .. } = guest.mind.fields["plan"].clone();
        fields.retain(|name, _| !shared.fields.contains_key(name));
        let last = Field { order: u32::MAX, ..Field::default() };
        let options = vec![kind.clone()];
        fields.insert(
            "kind".into(),
            Field { holds: Type::Choice, options, default: kind.as_str().into(), ..last.clone() },
        );
        let of = Some(Field { class, fields, refers: true, ..last.clone() }.into());
        let help = "Planners of this kind, which a leaf names as its `planner`.".into();
        rooms.push((kind.clone(), Field { holds: Type::Map, of, help, ..last }));
    }
    let hosts = planners.values_mut().filter(|it| it.terms.has_guests);
    for plan in hosts.filter_map(|host| Arc::make_mut(&mut host.mind).fields.get_mut("plan")) {
        for (kind, room) in &rooms {
            plan.fields.entry(kind.clone()).or_insert_with(|| room.clone());
        }
    }
}

fn declare_state(modules: &Modules, module: &str, state: &mut Vec<StateField>) -> Result<(), Problem> {
    let file = modules.file_of(module);
    let declared = modules.declared(module, Some("state"))?;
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
