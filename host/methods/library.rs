//! One revision of a project: its games, minds and presets, read and checked together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::METHODS;
use super::allowance::Allowance;
use super::conform::conform;
use super::declarations::Declarations;
use super::game::{Game, Request, Sort};
use super::half::HalfKind;
use super::node::{Data, Layer, Node, Origin};
use super::preset::{Preset, key_lines};
use super::read::read;
use super::resolve::{Recipe, Resolved, Strictness};
use crate::base::unknown;
use crate::sandbox::{DataReader, Modules};
use crate::sources::{MANIFEST, Sources, split_mod};
use crate::world::Symbol;
use crate::{Fields, Problem, Value};

#[derive(Debug)]
pub struct PresetFile {
    pub preset: Preset,
    pub name: String,
    pub file: Arc<str>,
    lines: BTreeMap<String, u32>,
}

impl PresetFile {
    pub fn origin(&self, key: &str) -> Origin {
        Origin {
            layer: Layer::Preset,
            file: Some(self.file.clone()),
            line: self.lines.get(key).copied().unwrap_or(1),
        }
    }
}

#[derive(Debug)]
pub struct Mind {
    /// Its seven Methods as they are written, with `extends` followed.
    pub tree: Node,
    /// The mind that each Method extends, or is taken from.
    pub parents: BTreeMap<String, String>,
    pub presets: BTreeMap<String, PresetFile>,
}

#[derive(Debug)]
pub struct Library {
    pub sources: Sources,
    /// The same, in any process, for the same files.
    pub digest: u64,
    pub declarations: Declarations,
    /// A game whose file has problems is here as `None`.
    pub games: BTreeMap<String, Option<Game>>,
    pub minds: BTreeMap<String, Mind>,
    pub warnings: Vec<Problem>,
    /// What any game says that a kind's property, or with no kind a global, may hold.
    pub sorts: FxHashMap<(Option<Symbol>, Symbol), Vec<Sort>>,
    pub(super) resolved: Mutex<FxHashMap<Recipe, Arc<Resolved>>>,
    /// By a recipe that has only a blank of its own.
    pub(super) takes_any_text: Mutex<FxHashMap<Recipe, bool>>,
}

/// Each mind's files by Method. A file that does not run is there as `None`.
pub type Written<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Option<Node>>>;

impl Library {
    /// Reads and checks everything. The problems may not be empty even though a library is given.
    /// The minds named in `left_out` are not read.
    pub fn load(
        sources: &Sources,
        modules: &Modules,
        halves: &[HalfKind],
        left_out: &BTreeSet<String>,
        problems: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let mut library = Self {
            sources: sources.clone(),
            digest: sources.digest(),
            declarations: Declarations::load(modules, halves)?,
            games: BTreeMap::new(),
            minds: BTreeMap::new(),
            warnings: sources.unportable(),
            sorts: FxHashMap::default(),
            resolved: Mutex::default(),
            takes_any_text: Mutex::default(),
        };
        let reader = DataReader::new()?;
        library.read_games(sources, &reader, problems);
        library.warnings.extend(super::additions::warnings(modules, &library.games));
        let mut written = read_methods(sources, &reader, &mut library.warnings, problems);
        written.retain(|mind, _| !left_out.contains(*mind));
        let mut allowance = Allowance::new(sources);
        for mind in written.keys() {
            let mut tree = assemble(mind, &written, problems);
            tree.origin.file = Some(sources.topmost(&format!("methods/{mind}/plan.lua")).into());
            let planner = tree.text_at("plan.kind").and_then(|kind| library.declarations.planners.get(kind));
            include(&mut tree, planner.map_or(&[], |it| it.terms.included), &written, problems);
            if let Err(problem) = allowance.take(mind, &tree) {
                problems.push(problem);
                return Ok(library);
            }
            if tree.entries().count() == METHODS.len() {
                let parents = parents(&written[mind]);
                library.minds.insert(mind.to_string(), Mind { tree, parents, presets: BTreeMap::new() });
            } else {
                library.check_apart(&tree, problems);
            }
        }
        library.read_presets(sources, &written, left_out, problems);
        library.check_minds(&mut allowance, problems);
        Ok(library)
    }

    fn read_games(&mut self, sources: &Sources, reader: &DataReader, problems: &mut Vec<Problem>) {
        for (file, name, source) in sources.under("games/", ".lua").chain(sources.under(MANIFEST, ".lua")) {
            let before = problems.len();
            let tree = read(reader, file, source, problems);
            let tree = tree.and_then(|tree| conform(tree, &self.declarations.game, "", problems));
            let game = tree.filter(|_| problems.len() == before).and_then(|tree| Game::new(&tree, problems));
            if let Some(game) = &game {
                let properties =
                    game.kinds.iter().map(|(name, kind)| (Symbol::new(name).ok(), &kind.properties));
                for (kind, slots) in properties.chain([(None, &game.globals)]) {
                    for (name, slot) in
                        slots.iter().filter_map(|(name, slot)| Some((Symbol::new(name).ok()?, slot)))
                    {
                        self.sorts.entry((kind, name)).or_default().push(slot.sort);
                    }
                }
            }
            self.games.insert(name.into(), game);
        }
    }

    fn read_presets(
        &mut self,
        sources: &Sources,
        written: &Written<'_>,
        left_out: &BTreeSet<String>,
        problems: &mut Vec<Problem>,
    ) {
        for (file, stem, text) in sources.under("presets/", ".json") {
            let (mind, name) = stem.split_once('/').unwrap_or(("", stem));
            if !written.contains_key(mind) && !left_out.contains(mind) {
                let message = format!("this preset is ignored: {}", unknown("mind", mind, written.keys()));
                self.warnings.push(Problem::at(file, 1, message));
                continue;
            }
            // A broken preset keeps its name, so that its children are not reported too.
            let preset =
                Preset::parse(file, text).map_err(|problem| problems.push(problem)).unwrap_or_default();
            if let Some(mind) = self.minds.get_mut(mind) {
                mind.presets.insert(
                    name.into(),
                    PresetFile { preset, name: name.into(), file: file.into(), lines: key_lines(text) },
                );
            }
        }
    }

    /// Checks what can be checked of a mind that is not whole: each Method's own fields, but no names across them.
    pub(super) fn check_apart(&self, tree: &Node, problems: &mut Vec<Problem>) {
        let planner = tree.text_at("plan.kind").and_then(|kind| self.declarations.planners.get(kind));
        let mind = planner.map_or(&self.declarations.mind, |planner| &planner.mind);
        for (name, method) in tree.entries().filter(|(name, _)| planner.is_some() || *name != "plan") {
            mind.child(name).and_then(|field| conform(method.clone(), field, name, problems));
        }
    }

    /// What the games declare of a kind's property, or with no kind of a global, if this value is not that.
    pub fn misfit(&self, kind: Option<Symbol>, name: Symbol, value: &Value) -> Option<Sort> {
        // Some mind may take it for `anything`, whatever its kind.
        let declared = [kind, kind.map(|_| Symbol::ANYTHING)].map(|kind| self.sorts.get(&(kind, name)));
        let mut sorts = declared.into_iter().flatten().flatten().copied();
        let first = sorts.clone().next()?;
        (!value.is_nil() && !sorts.any(|sort| sort.admits(value))).then_some(first)
    }

    /// Why no game can carry out an Operate, if none can. `args` are those that it has, where they are known.
    pub fn undeclared(&self, name: &str, args: Option<&Fields>) -> Option<String> {
        let fault = |request: &Request| {
            let given = args?;
            let unknown = given.iter().map(|(arg, _)| arg).find(|arg| !request.args.contains_key(*arg));
            let misfit = request.args.iter().find(|(arg, slot)| match &given[arg.as_str()] {
                Value::Nil => !slot.optional,
                value => !slot.sort.admits(value),
            });
            unknown
                .map(|arg| format!("it no longer takes `{arg}`"))
                .or_else(|| misfit.map(|(arg, slot)| format!("its `{arg}` must now be {}", slot.sort)))
        };
        let declared = self.games.values().flatten().filter_map(|game| game.operates.get(name));
        declared.map(fault).min().unwrap_or(Some("the game no longer declares it".into()))
    }

    /// Checks an order that a game has sent against the fields of those that Methods have.
    pub fn check_order(&self, order: &Value) -> crate::Result<()> {
        let plans = self.declarations.planners.values().filter_map(|planner| planner.mind.child("plan"));
        let mut problems = Vec::new();
        for field in plans.filter_map(|plan| plan.child("orders")?.of.as_deref()) {
            conform(Node::new(order, &Origin::of(Layer::Entity)), field, "", &mut problems);
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    fn check_minds(&mut self, allowance: &mut Allowance, problems: &mut Vec<Problem>) {
        let (mut warnings, mut faults) = (Vec::new(), Vec::new());
        for (name, mind) in &self.minds {
            let mut check = |presets: Vec<String>| {
                let recipe = Recipe { presets, ..Recipe::of(name) };
                // A preset's numbers get every check here, even if they are later laid on as an agent's own are.
                let resolve =
                    if self.flattened(&recipe).is_some() { Self::resolve_in_full } else { Self::resolve };
                let resolved = resolve(self, &recipe, Strictness::Strict, &mut warnings);
                resolved.map_err(|found| faults.extend(found.into_iter().map(|it| (name, it)))).is_ok()
            };
            if check(Vec::new()) {
                for preset in mind.presets.keys() {
                    let lineage = self.lineage(name, std::slice::from_ref(preset)).unwrap_or_default();
                    if let Err(problem) = allowance.take_again(name, &lineage) {
                        return problems.push(problem);
                    }
                    check(vec![preset.clone()]);
                }
            }
        }
        problems.extend(faults.iter().map(|(mind, problem)| blamed(mind, problem, &faults)));
        self.warnings.extend(warnings);
        self.warnings.sort();
        self.warnings.dedup();
    }
}

/// A mod's file takes the place of the one under it or, if it extends its own mind, is laid over that.
pub fn read_methods<'a>(
    sources: &'a Sources,
    reader: &DataReader,
    warnings: &mut Vec<Problem>,
    problems: &mut Vec<Problem>,
) -> Written<'a> {
    let mut written = Written::new();
    for (file, stem, source) in sources.layered("methods/", ".lua") {
        let Some((mind, method)) = stem.split_once('/').filter(|(_, method)| METHODS.contains(method)) else {
            let cause = stem.split_once('/').map(|(_, other)| unknown("Method", other, METHODS));
            let cause = cause.unwrap_or("it is in no mind's folder".into());
            warnings.push(Problem::at(file, 1, format!("this file is ignored: {cause}")));
            continue;
        };
        let (files, mut own) = (written.entry(mind).or_default(), read(reader, file, source, problems));
        let builds_on_under = |own: &mut Node| own.text_at("extends") == Some(mind);
        if let Some(mut over) = own.take_if(|own| split_mod(file).0.is_some() && builds_on_under(own)) {
            over.table_mut().and_then(|table| table.remove("extends"));
            // A file that the mind lacks comes from the one that its PlanMethod extends.
            let parent = || Some(("extends".into(), files.get("plan")?.as_ref()?.child("extends")?.clone()));
            let lacking = || {
                Some(Node { origin: over.origin.clone(), data: Data::Table(parent().into_iter().collect()) })
            };
            own = files.get(method).cloned().unwrap_or_else(lacking);
            own.iter_mut().zip([over]).for_each(|(under, over)| under.merge(over));
        }
        files.insert(method, own);
    }
    written
}

/// Names the mind, if the fault is in a file that it has from another and is no fault of that one.
fn blamed(mind: &str, problem: &Problem, faults: &[(&String, Problem)]) -> Problem {
    let owner = problem
        .file
        .as_deref()
        .and_then(|file| split_mod(file).1.strip_prefix("methods/")?.split('/').next());
    let is_owners = |owner| faults.iter().any(|(mind, it)| *mind == owner && it == problem);
    match owner.filter(|&owner| owner != mind && !is_owners(owner)) {
        Some(_) => {
            Problem { message: format!("{} (in the mind {mind})", problem.message), ..problem.clone() }
        }
        None => problem.clone(),
    }
}

fn parents(files: &BTreeMap<&str, Option<Node>>) -> BTreeMap<String, String> {
    let parent = |method| files.get(method).or(files.get("plan"))?.as_ref()?.text_at("extends");
    METHODS.into_iter().filter_map(|method| Some((method.into(), parent(method)?.into()))).collect()
}

/// A mind's Methods, without those that could not be read.
fn assemble(mind: &str, written: &Written<'_>, problems: &mut Vec<Problem>) -> Node {
    let methods =
        METHODS.map(|method| Some((method.to_owned(), inherit(mind, method, written, &[], problems)?)));
    let origin =
        Origin { layer: Layer::Method, file: Some(format!("methods/{mind}/plan.lua").into()), line: 1 };
    Node { origin, data: Data::Table(methods.into_iter().flatten().collect()) }
}

/// Lays a mind over the parts that it takes from those which its PlanMethod's `include` names.
fn include(tree: &mut Node, parts: &[&str], written: &Written<'_>, problems: &mut Vec<Problem>) {
    let Some(named) = tree.at("plan.include").cloned() else { return };
    if named.items().len() > crate::limits::NESTING {
        let message = format!("a mind may include {} others", crate::limits::NESTING);
        return problems.push(named.origin.problem(message));
    }
    for name in
        if named.items().is_empty() { std::slice::from_ref(&named) } else { named.items() }.iter().rev()
    {
        let Some(lender) = name.leaf().as_text() else { continue };
        if !written.contains_key(lender) {
            problems.push(name.origin.problem(unknown("mind", lender, written.keys())));
            continue;
        }
        let lent = assemble(lender, written, &mut Vec::new());
        for &part in parts {
            let (Some(mut under), (owner, key)) =
                (lent.at(part).cloned(), part.split_once('.').unwrap_or(("", part)))
            else {
                continue;
            };
            let owner = if owner.is_empty() { Some(&mut *tree) } else { tree.at_mut(owner) };
            if let Some(table) = owner.and_then(Node::table_mut) {
                table.remove(key).into_iter().for_each(|own| under.merge(own));
                table.insert(key.into(), under);
            }
        }
    }
}

/// One Method on top of what it extends. A file that is absent comes from the mind that `plan.lua` extends.
fn inherit(
    mind: &str,
    method: &str,
    written: &Written<'_>,
    trail: &[&str],
    problems: &mut Vec<Problem>,
) -> Option<Node> {
    let files = &written[mind];
    let (mut own, extends) = match (files.get(method), files.get("plan")) {
        (Some(own), _) => (Some(own.clone()?), own.as_ref()?.child("extends")),
        (None, Some(None)) => return None,
        (None, plan) => (None, plan.and_then(|plan| plan.as_ref()?.child("extends"))),
    };
    let Some(extends) = extends else {
        if own.is_none() {
            let message = "this file is missing; a mind needs all seven, even if one is only `return {}`";
            problems.push(Problem::at(&format!("methods/{mind}/{method}.lua"), 1, message));
        }
        return own;
    };
    let trail = [trail, &[mind]].concat();
    let cause = match extends.leaf() {
        Value::Text(parent) if trail.contains(&parent.as_str()) => {
            format!("these minds extend each other in a circle: {}, {parent}", trail.join(", "))
        }
        Value::Text(_) if trail.len() > crate::limits::NESTING => "too many minds extend one another".into(),
        Value::Text(parent) if written.contains_key(parent.as_str()) => {
            let mut tree = inherit(parent, method, written, &trail, problems)?;
            if let Some(Node { data: Data::Table(table), .. }) = &mut own {
                table.remove("extends");
            }
            own.into_iter().for_each(|own| tree.merge(own));
            return Some(tree);
        }
        Value::Text(parent) => unknown("mind", parent, written.keys()),
        _ => format!("extends is {}; expected a mind's name in quotes", extends.describe()),
    };
    problems.push(extends.origin.problem(cause));
    None
}
