//! Checks the parts of a mod that build on the game's own minds, when only the manifest is to hand.
//!
//! Each file's fields, its ranges and the game's names can be checked. What it says of the mind under it cannot.

use std::collections::{BTreeMap, BTreeSet};

use super::{bodies, included, refusal_of_operate};
use crate::base::unknown;
use crate::manual::names;
use crate::methods::conform::conform;
use crate::methods::field::{Field, Names, Type};
use crate::methods::game::Game;
use crate::methods::node::{Data, Layer, Node, Origin};
use crate::methods::preset::key_lines;
use crate::methods::{Library, Written, read_methods};
use crate::sandbox::DataReader;
use crate::sources::{Sources, mind_of};
use crate::{Preset, Problem, Result, Value};

#[derive(Default)]
pub struct Fragments<'a> {
    written: Written<'a>,
    /// Each of the game's open minds, and each of the mod's that builds on one: its game and its planner kind.
    minds: BTreeMap<String, (String, String)>,
    /// Those of them that are the game's.
    open: BTreeSet<String>,
}

impl<'a> Fragments<'a> {
    pub fn find(sources: &'a Sources, own: &Library) -> Result<Self> {
        let mut found = Self::default();
        if !sources.is_a_mod_alone() {
            return Ok(found);
        }
        for (name, game) in own.games.iter().filter_map(|(name, game)| Some((name, game.as_ref()?))) {
            let open = game.mods.minds.iter();
            found.minds.extend(open.map(|(mind, it)| (mind.clone(), (name.clone(), it.kind.clone()))));
        }
        found.open = found.minds();
        // The library reads them again, and reports what is wrong.
        found.written = read_methods(sources, &DataReader::new()?, &mut Vec::new(), &mut Vec::new());
        while let Some((mind, base)) = found.next_to_build_on_one() {
            found.minds.insert(mind, base);
        }
        Ok(found)
    }

    fn next_to_build_on_one(&self) -> Option<(String, (String, String))> {
        let mut others = self.written.iter().filter(|(mind, _)| !self.minds.contains_key(**mind));
        others.find_map(|(mind, files)| {
            let mut lenders =
                files.values().flatten().flat_map(|it| it.text_at("extends").into_iter().chain(included(it)));
            Some((mind.to_string(), lenders.find_map(|lender| self.minds.get(lender))?.clone()))
        })
    }

    pub fn minds(&self) -> BTreeSet<String> {
        self.minds.keys().cloned().collect()
    }

    pub fn check(&self, library: &mut Library, problems: &mut Vec<Problem>) {
        let files = library.sources.iter().filter_map(|(file, _)| Some((mind_of(file)?, file)));
        let mut by_mind = BTreeMap::<_, Vec<_>>::new();
        files.for_each(|(mind, file)| by_mind.entry(mind).or_default().push(file));
        let mut warnings = Vec::new();
        for (mind, files) in by_mind {
            let Some((game, kind)) = self.minds.get(mind) else { continue };
            let Some(Some(game)) = library.games.get(game) else { continue };
            if !self.open.contains(mind) && !game.mods.new_minds {
                problems.push(Problem::at(
                    files[0],
                    1,
                    format!("`{mind}` is a new mind, and the game has `mods.new_minds = false`"),
                ));
            }
            self.check_mind(
                &mut Checker { library, game, inputs: names::inputs(library), problems },
                (mind, kind),
                &files,
            );
            let note = format!(
                "`{mind}` builds on the game's own files, so only the game can check the names in those"
            );
            warnings.push(Problem::new(note));
        }
        library.warnings.append(&mut warnings);
    }

    fn check_mind(&self, checker: &mut Checker<'_>, (mind, kind): (&str, &str), files: &[&str]) {
        let (library, written) = (checker.library, self.written.get(mind).cloned().unwrap_or_default());
        let blank = Node { origin: Origin::of(Layer::Method), data: Data::Table(BTreeMap::new()) };
        let plan = written.get("plan").cloned().flatten().unwrap_or(blank);
        let (kind, planners) = (plan.text_at("kind").unwrap_or(kind), &library.declarations.planners);
        let Some(planner) = planners.get(kind) else {
            return checker.problems.push(Problem::at(
                files[0],
                1,
                unknown("planner kind", kind, planners.keys()),
            ));
        };
        let is_open = |mind: &str| self.minds.contains_key(mind) || self.written.contains_key(mind);
        let tree =
            Node { origin: plan.origin.clone(), data: Data::Table([("plan".into(), plan.clone())].into()) };
        let refusals = bodies::refusals(&tree, checker.game, &|_| true, &is_open);
        checker.problems.extend(refusals.into_iter().map(|(node, message)| node.origin.problem(message)));
        let lenient = without_requirements(&planner.mind);
        for (method, mut node) in written.into_iter().filter_map(|(method, node)| Some((method, node?))) {
            let known = || self.minds.keys().map(String::as_str).chain(self.written.keys().copied());
            let extends = node.table_mut().and_then(|table| table.remove("extends"));
            let lenders = extends.iter().filter_map(|it| it.leaf().as_text()).chain(included(&node));
            let lost = lenders.filter(|lender| !known().any(|it| it == *lender));
            let place = extends.as_ref().unwrap_or(&node);
            checker
                .problems
                .extend(lost.map(|lender| place.origin.problem(unknown("mind", lender, known()))));
            checker.check(node, &lenient.fields[method], method);
        }
        for &file in files {
            for half in &planner.halves {
                checker.problems.extend(half.check_file(library, file, &plan, checker.game));
            }
            let text = library.sources.get(file).filter(|_| file.ends_with(".json")).unwrap_or_default();
            for (path, value) in Preset::parse(file, text).unwrap_or_default().values {
                let line = key_lines(text).get(&path).copied().unwrap_or(1);
                let nested = path.rsplit('.').fold(value, |value, key| Value::from_iter([(key, value)]));
                checker.check(
                    Node::new(&nested, &Origin { layer: Layer::Preset, file: Some(file.into()), line }),
                    &lenient,
                    "",
                );
            }
        }
    }
}

/// Whatever a fragment leaves out may be in the file under it.
fn without_requirements(field: &Field) -> Field {
    let part = |field: &Field| Field { optional: true, ..without_requirements(field) };
    let fields = field.fields.iter().map(|(name, field)| (name.clone(), part(field))).collect();
    Field { fields, of: field.of.as_deref().map(|of| without_requirements(of).into()), ..field.clone() }
}

struct Checker<'a> {
    library: &'a Library,
    game: &'a Game,
    inputs: names::Offer,
    problems: &'a mut Vec<Problem>,
}

impl Checker<'_> {
    fn check(&mut self, node: Node, field: &Field, path: &str) {
        if let Some(node) = conform(node, field, path, self.problems) {
            self.check_names(&node, field);
        }
    }

    fn check_names(&mut self, node: &Node, field: &Field) {
        match (field.holds, field.from, node.leaf().as_text()) {
            (Type::Name, Some(from), Some(name)) => self.check_name(node, from, name),
            (Type::Input, _, Some(input)) => self.check_input(node, input),
            _ => {}
        }
        for (key, item) in node.entries() {
            field.keys.into_iter().for_each(|from| self.check_name(item, from, key));
            field.child(key).into_iter().for_each(|field| self.check_names(item, field));
        }
        for (item, of) in node.items().iter().zip(field.of.iter().cycle()) {
            self.check_names(item, of);
        }
    }

    fn check_name(&mut self, node: &Node, from: Names, name: &str) {
        let known = names::names(self.library, from);
        if names::alias(from).is_some() && !known.contains_key(name) {
            self.problems.push(node.origin.problem(unknown(from.noun(), name, known.keys())));
        } else if from == Names::Requests {
            self.problems
                .extend(refusal_of_operate(self.game, name).map(|message| node.origin.problem(message)));
        }
    }

    fn check_input(&mut self, node: &Node, input: &str) {
        let as_offered = input.replacen("truth.", "target.", 1);
        let matches = |offered: &String| match offered.split_once('*') {
            Some((start, end)) => input.starts_with(start) && input.ends_with(end),
            None => *offered == as_offered,
        };
        if !self.inputs.keys().any(matches) {
            self.problems.push(node.origin.problem(unknown("input", input, self.inputs.keys())));
        }
    }
}
