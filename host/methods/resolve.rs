//! Resolves a mind through its layers. Files, frames, edits and tuning all pass these same checks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::conform::conform;
use super::declarations::Planner;
use super::faculties::supply_from_game;
use super::field::{Field, Type};
use super::half::{Attachments, Site};
use super::inputs::Scope;
use super::library::{Library, Mind, PresetFile};
use super::link::{Linker, link};
use super::mould::{Mould, numbers};
use super::node::{Data, Layer, Node, Origin};
use super::own_texts::OwnTexts;
use super::styles::skew;
use crate::base::{lock, unknown};
use crate::{Problem, ProblemKind, Value, Values, limits};

/// Each time that a library has resolved this many more minds, it drops those that nobody is using.
const CACHED: usize = 256;

/// A mind and everything that is laid over it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recipe {
    pub mind: String,
    /// Whole Methods that stand in for the mind's files, by name. Text names the mind to borrow one from.
    pub methods: Values,
    pub presets: Vec<String>,
    pub tuning: Values,
    pub entity: Values,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub styles: Vec<String>,
    pub overrides: Values,
}

impl Recipe {
    pub fn of(mind: &str) -> Self {
        Self { mind: mind.into(), ..Self::default() }
    }

    /// The layers above the presets, in order.
    pub fn layers(&self) -> [(Layer, &Values); 3] {
        [(Layer::Tuning, &self.tuning), (Layer::Entity, &self.entity), (Layer::Override, &self.overrides)]
    }

    /// The part of it that can change compiled code.
    pub fn without_numbers(&self) -> Self {
        let [tuning, entity, overrides] = self.layers().map(|(_, values)| {
            let others = values.iter().filter(|(_, value)| !matches!(value, Value::Number(_)));
            others.map(|(path, value)| (path.clone(), value.clone())).collect()
        });
        let (mind, methods, presets) = (self.mind.clone(), self.methods.clone(), self.presets.clone());
        Self { mind, methods, presets, tuning, entity, styles: Vec::new(), overrides }
    }
}

/// What becomes of a PATH that names nothing. A preset's is always only a warning.
#[derive(Clone, Copy, Debug)]
pub enum Strictness<'a> {
    /// It has just been written, so it is a mistake.
    Strict,
    /// It was good before the Methods changed, so it is passed over with a warning.
    Lenient,
    /// Lenient with the values that this earlier recipe had too, and strict with the rest.
    Beyond(&'a Recipe),
}

impl Strictness<'_> {
    fn forgives(self, path: &str, value: &Value) -> bool {
        match self {
            Self::Strict => false,
            Self::Lenient => true,
            Self::Beyond(passed) => passed.layers().iter().any(|(_, values)| values.get(path) == Some(value)),
        }
    }
}

#[derive(Debug)]
pub struct Resolved {
    /// Never the same for two, so that a VM can tell whose numbers it holds.
    pub serial: u64,
    pub mould: Arc<Mould>,
    pub numbers: Vec<f64>,
    pub texts: OwnTexts,
}

impl Resolved {
    fn new(mould: Arc<Mould>, numbers: Vec<f64>, texts: OwnTexts) -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(1);
        Arc::new(Self { serial: MADE.fetch_add(1, Ordering::Relaxed), mould, numbers, texts })
    }
}

type Checked<T> = Result<T, Vec<Problem>>;

impl Library {
    /// A crowd whose agents each have numbers or texts of their own costs one full check, not one for each.
    pub fn resolve(
        &self,
        recipe: &Recipe,
        strictness: Strictness<'_>,
        warnings: &mut Vec<Problem>,
    ) -> Checked<Arc<Resolved>> {
        let mut values = recipe.layers().into_iter().flat_map(|(_, values)| values.values());
        if values.all(|value| !matches!(value, Value::Table(_) | Value::Nil)) {
            let flattened = self.flattened(recipe);
            let recipe = flattened.as_ref().unwrap_or(recipe);
            let mut shared = recipe.without_numbers();
            let texts = self.take_texts(&mut shared);
            if let Some(resolved) =
                self.cached(shared, warnings).and_then(|base| fill_in(base, recipe, texts))
            {
                return Ok(resolved);
            }
        }
        self.resolve_in_full(recipe, strictness, warnings)
    }

    fn cached(&self, recipe: Recipe, warnings: &mut Vec<Problem>) -> Option<Arc<Resolved>> {
        let cache = || lock(&self.resolved);
        if let Some(resolved) = cache().get(&recipe) {
            return Some(resolved.clone());
        }
        let resolved = self.resolve_in_full(&recipe, Strictness::Strict, warnings).ok()?;
        let mut cache = cache();
        if cache.len().is_multiple_of(CACHED) {
            cache.retain(|_, it| Arc::strong_count(it) > 1 || Arc::strong_count(&it.mould) > 1);
        }
        cache.insert(recipe, resolved.clone());
        Some(resolved)
    }

    /// A mind's Methods with their defaults, but without what follows from them, such as a node's implied type or a
    /// spreadsheet's units. This is what can be edited and saved. It is only partly checked.
    pub fn stated(&self, recipe: &Recipe) -> Checked<Value> {
        let (tree, _, problems) = self.layered(recipe, Strictness::Lenient, &mut Vec::new())?;
        if problems.is_empty() { Ok(tree.value()) } else { Err(problems) }
    }

    /// The tree with every layer on it, and what is wrong so far.
    fn layered(
        &self,
        recipe: &Recipe,
        strictness: Strictness<'_>,
        warnings: &mut Vec<Problem>,
    ) -> Checked<(Node, &Planner, Vec<Problem>)> {
        let mind = self.mind(&recipe.mind).map_err(|problem| vec![problem])?;
        let mut problems = Vec::new();
        let layers = recipe.layers().into_iter().flat_map(|(_, values)| values);
        if let Some((path, _)) =
            layers.chain(&recipe.methods).find(|(_, value)| !value.is_sound(limits::NESTING))
        {
            return Err(vec![Problem::new(format!("{path} is not finite, or is nested too deeply"))]);
        }

        let mut tree = mind.tree.clone();
        if let Data::Table(methods) = &mut tree.data {
            for (name, method) in &recipe.methods {
                let lender = method
                    .as_text()
                    .map(|mind| self.mind(mind))
                    .transpose()
                    .map_err(|problem| vec![problem])?;
                let lent = lender.and_then(|lender| lender.tree.child(name).cloned());
                methods.insert(
                    name.clone(),
                    lent.unwrap_or_else(|| Node::new(method, &Origin::of(Layer::Method))),
                );
            }
        }
        let Some(planner) = tree.text_at("plan.kind").and_then(|kind| self.declarations.planners.get(kind))
        else {
            return Err(self.without_planner(&tree));
        };
        let field = &*planner.mind;
        if let Some(game) = tree.text_at("observe.game").and_then(|name| self.games.get(name)?.as_ref()) {
            supply_from_game(&mut tree, game);
        }
        let Some(mut tree) = conform(tree, field, "", &mut problems) else { return Err(problems) };

        let mut changed = false;
        let mut lay = |path: &str, value: &Value, origin: &Origin| {
            changed = true;
            for half in self.declarations.planners.values().flat_map(|planner| &planner.halves) {
                half.make_room(&mut tree, path, origin);
            }
            set(&mut tree, field, path, Node::new(value, origin))
        };
        for file in self.lineage(&recipe.mind, &recipe.presets).map_err(|problem| vec![problem])? {
            for (path, value) in &file.preset.values {
                if let Err(cause) = lay(path, value, &file.origin(path)) {
                    warnings.push(ignored(&file.origin(path), "", path, &cause));
                }
            }
        }
        for (layer, values) in recipe.layers() {
            let origin = Origin::of(layer);
            for (path, value) in values {
                let Err(cause) = lay(path, value, &origin) else { continue };
                if strictness.forgives(path, value) {
                    warnings.push(ignored(&origin, &format!("the {layer} value "), path, &cause));
                } else {
                    problems.push(refused(path, &cause));
                }
            }
        }
        if changed && problems.is_empty() {
            let Some(conformed) = conform(tree, field, "", &mut problems) else { return Err(problems) };
            tree = conformed;
        }
        Ok((tree, planner, problems))
    }

    /// Here, unlike in [`Library::resolve`], the mould's tree has every value with its true origin.
    pub fn resolve_in_full(
        &self,
        recipe: &Recipe,
        strictness: Strictness<'_>,
        warnings: &mut Vec<Problem>,
    ) -> Checked<Arc<Resolved>> {
        let (mut tree, planner, mut problems) = self.layered(recipe, strictness, warnings)?;
        let field = &*planner.mind;
        let game = match tree.at("observe.game").map(|node| (node, node.leaf().as_text().unwrap_or(""))) {
            Some((node, name)) if !self.games.contains_key(name) => {
                problems.push(node.origin.problem(unknown("game", name, self.games.keys())));
                None
            }
            named => named.and_then(|(_, name)| self.games[name].as_ref()),
        };
        let Some(game) = game else { return Err(problems) };
        let guests = Scope { declarations: &self.declarations, planner, game, mind: &tree }.guests();
        let mut plans = vec![("plan".to_owned(), planner)];
        plans.extend(
            guests.map(|(kind, name, _)| (format!("plan.{kind}.{name}"), &self.declarations.planners[kind])),
        );
        let mut attachments = Attachments::new();
        for (plan, half) in plans.iter().flat_map(|(plan, it)| it.halves.iter().map(move |half| (plan, half)))
        {
            let lost = &mut |origin: &Origin, path: &str, cause: String| {
                let mut layers = recipe.layers().into_iter().filter(|(layer, _)| *layer == origin.layer);
                match layers.find_map(|(_, values)| values.get(path)) {
                    Some(value) if !strictness.forgives(path, value) => problems.push(refused(path, &cause)),
                    _ => warnings.push(ignored(origin, "", path, &cause)),
                }
            };
            match half.complete(Site {
                library: self,
                game,
                name: &recipe.mind,
                mind: &mut tree,
                field,
                plan,
                lost,
            }) {
                Ok(None) => {}
                Ok(Some(attachment)) => {
                    warnings.extend_from_slice(attachment.warnings());
                    attachments.push((plan.clone(), attachment));
                }
                Err(found) => return Err([problems, found].concat()),
            }
        }
        let (slots, mut values) = numbers(&tree, field);
        for (path, value, origin) in skew(recipe, &tree, &slots, &mut values) {
            tree.at_mut(path).into_iter().for_each(|node| *node = Node::new(&value.into(), &origin));
        }
        let scope = Scope { declarations: &self.declarations, planner, game, mind: &tree };
        let inputs = scope.inputs(&attachments);
        let minds = self.minds.keys().map(String::as_str).collect();
        let linker =
            Linker { scope, inputs: &inputs, numbers: &slots, minds, problems: &mut problems, warnings };
        link(linker, &attachments);
        if !problems.is_empty() {
            return Err(problems);
        }
        let mould = Mould::new(&recipe.mind, scope, slots, inputs, attachments);
        let mould =
            mould.map_err(|cause| vec![tree.origin.problem(format!("this mind is too large: {cause}"))])?;
        Ok(Resolved::new(Arc::new(mould), values, OwnTexts::new()))
    }

    /// With no planner kind the plan's fields are unknown, but the other Methods can still be checked.
    fn without_planner(&self, tree: &Node) -> Vec<Problem> {
        let kinds = self.declarations.planners.keys();
        let place = tree.at("plan.kind").or(tree.at("plan")).unwrap_or(tree);
        let mut problems = vec![place.origin.problem(match tree.text_at("plan.kind") {
            Some(kind) => unknown("planner kind", kind, kinds),
            None => {
                format!("plan.kind must name a planner: {}", kinds.cloned().collect::<Vec<_>>().join(", "))
            }
        })];
        self.check_apart(tree, &mut problems);
        problems
    }

    pub fn mind(&self, name: &str) -> Result<&Mind, Problem> {
        self.minds.get(name).ok_or_else(|| {
            Problem::new(unknown("mind", name, self.minds.keys())).of_kind(ProblemKind::UnknownName)
        })
    }

    /// These presets with their ancestors, parents first. One that two of them share comes once, at its first place.
    pub fn lineage(&self, mind: &str, presets: &[String]) -> Result<Vec<&PresetFile>, Problem> {
        let known = &self.mind(mind)?.presets;
        if presets.len() > limits::PRESETS {
            return Err(Problem::new(format!(
                "there are more than {} presets, which is the limit",
                limits::PRESETS
            )));
        }
        let mut lineage: Vec<&PresetFile> = Vec::new();
        for name in presets {
            let mut chain: Vec<&PresetFile> = Vec::new();
            let mut next = Some(name);
            while let Some(name) = next {
                let origin = chain.last().map_or(Origin::of(Layer::Preset), |child| child.origin("parent"));
                let missing = || {
                    let problem = origin.problem(unknown(&format!("preset of {mind}:"), name, known.keys()));
                    if chain.is_empty() { problem.of_kind(ProblemKind::UnknownName) } else { problem }
                };
                let file = known.get(name).ok_or_else(missing)?;
                if chain.iter().any(|seen| seen.file == file.file) {
                    return Err(origin.problem(format!("`{name}` is its own ancestor")));
                }
                if chain.len() >= limits::PRESETS {
                    return Err(
                        origin.problem(format!("a preset may have {} ancestors", limits::PRESETS - 1))
                    );
                }
                chain.push(file);
                next = file.preset.parent.as_ref();
            }
            for (depth, file) in chain.into_iter().enumerate().rev() {
                if depth == 0 || !lineage.iter().any(|seen| seen.file == file.file) {
                    lineage.push(file);
                }
            }
        }
        Ok(lineage)
    }
}

fn refused(path: &str, cause: &str) -> Problem {
    Problem::new(format!("{path}: {cause}")).of_kind(ProblemKind::UnknownName).at_path(path)
}

fn ignored(origin: &Origin, whose: &str, path: &str, cause: &str) -> Problem {
    origin.problem(format!("{whose}`{path}` is ignored: {cause}")).of_kind(ProblemKind::Ignored).at_path(path)
}

/// Lays a recipe's numbers and texts over a checked mind. On any doubt it gives up, and the full check says what is wrong.
fn fill_in(base: Arc<Resolved>, recipe: &Recipe, texts: OwnTexts) -> Option<Arc<Resolved>> {
    let mut numbers = None;
    for (path, value) in recipe.layers().into_iter().flat_map(|(_, values)| values) {
        if let Value::Number(value) = *value {
            let (index, ..) =
                base.mould.numbers.get_full(path).filter(|(.., number)| number.admits(value))?;
            numbers.get_or_insert_with(|| base.numbers.clone())[index] = value;
        }
    }
    if !recipe.styles.is_empty() {
        skew(
            recipe,
            &base.mould.tree,
            &base.mould.numbers,
            numbers.get_or_insert_with(|| base.numbers.clone()),
        );
    }
    if numbers.is_none() && texts.is_empty() {
        return Some(base);
    }
    let numbers = numbers.unwrap_or_else(|| base.numbers.clone());
    base.mould.contradiction(&numbers).is_none().then(|| Resolved::new(base.mould.clone(), numbers, texts))
}

fn set(mut node: &mut Node, mut field: &Field, path: &str, value: Node) -> Result<(), String> {
    if path == "plan.kind" && node.text_at(path) != value.leaf().as_text() {
        return Err("another kind of planner needs another PlanMethod; swap the Method or the mind".into());
    }
    if !path.contains('.') {
        return Err("a PATH is a Method's name and then its keys, such as `plan.switch_margin`".into());
    }
    let mut keys = path.split('.').peekable();
    while let Some(key) = keys.next() {
        let Data::Table(table) = &mut node.data else {
            return Err(format!("there is nothing named `{key}` in it"));
        };
        let (is_last, is_entry) = (keys.peek().is_none(), field.holds == Type::Map);
        field = field.child(key).ok_or_else(|| unknown("field", key, field.fields.keys()))?;
        // Only a whole table makes a new entry. A lone value is more likely meant for one that has gone.
        let creates = is_last && (!is_entry || matches!(value.data, Data::Table(_)));
        if !table.contains_key(key) && !creates {
            return Err(unknown("name", key, table.keys()));
        }
        if is_last && matches!(value.data, Data::Leaf(Value::Nil)) && !field.optional {
            return Err("null is not a value that it can have; leave it out to keep the Method's".into());
        } else if is_last {
            table.insert(key.into(), value);
            break;
        }
        node = table.get_mut(key).ok_or("")?;
    }
    Ok(())
}
