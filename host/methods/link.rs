//! Checks that every name in a mind refers to something, and that each input suits its use.

use std::collections::BTreeMap;

use super::conform::name_the_path;
use super::field::{Compiled, Field, Names, Type};
use super::game::{Slot, Sort};
use super::inputs::{Input, Scope, Source, is_about_target};
use super::mould::{Numbers, tunable_range};
use super::node::{Data, Node, join};
use crate::base::unknown;
use crate::{Problem, Value};

pub fn link(scope: Scope<'_>, numbers: &Numbers, problems: &mut Vec<Problem>) {
    let mut linker = Linker { scope, inputs: scope.inputs(), numbers, problems };
    linker.walk(scope.mind, &scope.planner.mind, "", Context::default());
    linker.tunables();
    linker.dials();
    for half in &scope.planner.halves {
        half.check(&mut linker);
    }
}

/// What the tables around a value say about it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// The kind that `target` is, where that is known.
    kind: Option<&'a str>,
    targetless: bool,
}

pub struct Linker<'a> {
    pub scope: Scope<'a>,
    pub inputs: BTreeMap<String, Input>,
    numbers: &'a Numbers,
    pub problems: &'a mut Vec<Problem>,
}

impl<'a> Linker<'a> {
    pub fn report(&mut self, node: &Node, message: String) {
        self.problems.push(node.origin.problem(message));
    }

    fn walk(&mut self, node: &'a Node, field: &Field, path: &str, mut context: Context<'a>) {
        let before = self.problems.len();
        context.targetless |= field.targetless;
        if field.fields.get("target").is_some_and(|target| target.from == Some(Names::Noticed)) {
            context.kind = node.text_at("target");
            context.targetless |= context.kind.is_none() && node.child("target").is_none();
        }
        if let Some(text) = node.leaf().as_text() {
            match (field.holds, field.from) {
                (Type::Name, Some(from)) => drop(self.name(node, from, text, context)),
                (Type::Input, _) => self.input(node, field, text, context),
                (Type::Path, _) => self.path(node, field, text),
                _ => {}
            }
        }
        if let Some(of) = &field.of {
            node.items().iter().for_each(|item| self.walk(item, of, path, context));
        }
        for (key, item) in node.entries() {
            let mut context = context;
            if let Some(from) = field.keys {
                if !self.name(item, from, key, context) {
                    continue;
                }
                context.kind = (from == Names::Kinds).then_some(key);
            }
            let Some(declared) = field.child(key) else { continue };
            self.walk(item, declared, &join(path, key), context);
            match (field.compile, declared.compile) {
                (Some(Compiled::Conditions), _) => self.condition(item, &join(path, key)),
                (Some(Compiled::Considerations), _) => self.consideration(item, &join(path, key)),
                (_, Some(Compiled::Arguments)) if field.class == "Operate" => self.operate(node, item, path),
                _ => {}
            }
        }
        if field.class == "Step" {
            self.step(node);
        }
        name_the_path(&mut self.problems[before..], path);
    }

    fn name(&mut self, node: &Node, from: Names, name: &str, context: Context<'a>) -> bool {
        let known = self.scope.names(from, context.kind);
        // A kind that lists no plans makes up their names as it goes.
        if known.contains(&name) || (from == Names::Plans && self.scope.mind.at("plan.plans").is_none()) {
            return true;
        }
        let message = if from == Names::Noticed && self.scope.game.kinds.contains_key(name) {
            format!("this mind does not notice `{name}`; add it to `kinds` in observe.lua")
        } else {
            unknown(from.noun(), name, known)
        };
        self.report(node, message);
        false
    }

    fn input(&mut self, node: &Node, field: &Field, name: &str, context: Context<'a>) {
        let message = match self.inputs.get(name).map(|input| &input.source) {
            None => unknown(
                "input",
                name,
                self.inputs.keys().filter(|name| field.truth || !name.starts_with("truth.")),
            ),
            Some(Source::Truth(_)) if !field.truth => {
                format!(
                    "`{name}` reads the world, which only a Review may do; use `target.` for what the agent believes"
                )
            }
            Some(_) if context.targetless && is_about_target(name) => {
                format!(
                    "there is no target for `{name}` to read here; a plan names its `target`, and tests it in `suits`"
                )
            }
            Some(Source::Believed(property)) => {
                let Some(kind) = context.kind.filter(|kind| self.scope.game.kinds.contains_key(*kind)) else {
                    return;
                };
                let is_property = self.scope.game.properties(None).any(|(known, _)| known == property);
                if !is_property || self.scope.remembered(kind).iter().any(|(known, _)| *known == property) {
                    return;
                }
                format!("the target here is of kind `{kind}`, whose `{property}` this mind does not remember")
            }
            Some(_) => return,
        };
        self.report(node, message);
    }

    fn path(&mut self, node: &Node, field: &Field, path: &str) {
        let mut tunable = self.scope.mind.at("evaluate.tunable").into_iter().flat_map(Node::items);
        if !self.numbers.contains_key(path) {
            self.report(node, unknown("number", path, self.numbers.keys()));
        } else if field.tunable && !tunable.any(|entry| entry.text_at("path") == Some(path)) {
            self.report(node, format!("`{path}` cannot be learned; add it to `tunable` in evaluate.lua"));
        }
    }

    fn input_of(&self, node: &Node) -> Option<(String, Input)> {
        let name = node.text_at("input")?;
        Some((name.into(), self.inputs.get(name)?.clone()))
    }

    pub fn literal(&mut self, node: &Node, what: &str, sort: Sort, options: &[String]) {
        let value = node.value();
        if !sort.admits(&value) {
            self.report(node, format!("{what} is {sort}, but this is {}", node.describe()));
        } else if let Value::Text(text) = value
            && !options.is_empty()
            && !options.contains(&text)
        {
            self.report(node, unknown(&format!("value of {what}:"), &text, options));
        }
    }

    fn condition(&mut self, node: &Node, path: &str) {
        let Some((name, input)) = self.input_of(node) else { return };
        if node.entries().count() < 2 {
            self.report(
                node,
                format!("{path} tests nothing; add below, at_most, above, at_least, is, is_not or has"),
            );
        }
        let bound = |tests: [&str; 2]| tests.into_iter().find_map(|test| node.number_at(test));
        if let Some((low, high)) =
            bound(["above", "at_least"]).zip(bound(["below", "at_most"])).filter(|(low, high)| low > high)
        {
            self.report(node, format!("{path} can never hold: nothing is both above {low} and below {high}"));
        }
        for (test, operand) in node.entries().filter(|(key, _)| *key != "input") {
            match (test, input.sort) {
                ("has", Sort::List) => {}
                ("has", sort) => self.report(operand, format!("`has` needs a list, but `{name}` is {sort}")),
                _ => self.literal(operand, &format!("`{name}`"), input.sort, &input.options),
            }
        }
    }

    fn consideration(&mut self, node: &Node, path: &str) {
        if let Some((name, input)) = self.input_of(node)
            && !matches!(input.sort, Sort::Number | Sort::Boolean)
        {
            self.report(node, format!("{path} needs a number or a boolean, but `{name}` is {}", input.sort));
        }
        let curve = node.text_at("curve").and_then(|curve| self.scope.declarations.curves.get(curve));
        let is_given = |key: &&String| node.child(key).is_some_and(|given| !given.items().is_empty());
        let mut needs =
            self.scope.declarations.curves.iter().filter_map(|(name, it)| Some((name, it.needs.as_ref()?)));
        if let Some((name, unused)) =
            needs.find(|(_, needed)| is_given(needed)).filter(|_| curve.is_some_and(|it| it.needs.is_none()))
        {
            self.report(
                node,
                format!("{path} has `{unused}`, which does nothing without `curve = \"{name}\"`"),
            );
        }
        if let Some(needed) = curve.and_then(|curve| curve.needs.as_ref())
            && node.child(needed).is_none_or(|given| given.value() == Value::List(Vec::new()))
        {
            self.report(node, format!("{path} has a curve that needs `{needed}`"));
        }
    }

    fn operate(&mut self, operate: &Node, args: &Node, path: &str) {
        let name = operate.text_at("operate").unwrap_or(path.rsplit('.').next().unwrap_or(path));
        let Some(request) = self.scope.game.operates.get(name) else {
            if operate.child("operate").is_none() {
                let message = unknown("game Operate", name, self.scope.game.operates.keys());
                self.report(operate, format!("{message} (or name one with `operate = \"...\"`)"));
            }
            return;
        };
        let is_planned = operate.is_true_at("planned_args");
        let slots = request
            .args
            .iter()
            .map(|(arg, slot)| (arg.clone(), Slot { optional: slot.optional || is_planned, ..slot.clone() }));
        self.arguments(operate, Some(args), name, &slots.collect());
    }

    /// Checks what `owner` gives to something named `name` against what that takes.
    pub fn arguments(
        &mut self,
        owner: &Node,
        args: Option<&Node>,
        name: &str,
        slots: &BTreeMap<String, Slot>,
    ) {
        for (missing, slot) in
            slots.iter().filter(|(arg, slot)| !slot.optional && args.and_then(|it| it.child(arg)).is_none())
        {
            self.report(owner, format!("{name} needs the argument `{missing}`, {}", slot.sort));
        }
        for (arg, given) in args.into_iter().flat_map(Node::entries) {
            let what = format!("{name}'s `{arg}`");
            let Some(slot) = slots.get(arg) else {
                self.report(given, unknown(&format!("argument of {name}:"), arg, slots.keys()));
                continue;
            };
            let input = given.leaf().as_text().filter(|text| {
                ![Sort::Text, Sort::Value].contains(&slot.sort) && self.inputs.contains_key(*text)
            });
            if let Some(input) = input {
                self.report(
                    given,
                    format!("{what} is {}; to read an input, write `{{ input = \"{input}\" }}`", slot.sort),
                );
            } else if !matches!(given.data, Data::Table(_)) {
                self.literal(given, &what, slot.sort, &slot.options);
            } else if let Some((input, Input { sort, .. })) = self.input_of(given) {
                if sort != slot.sort && slot.sort != Sort::Value {
                    self.report(given, format!("{what} is {}, but `{input}` is {sort}", slot.sort));
                }
                for (key, needs) in
                    [("times", Sort::Number), ("plus", Sort::Number), ("scatter_m", Sort::Position)]
                {
                    if given.child(key).is_some() && sort != needs {
                        self.report(given, format!("`{key}` needs {needs}, but `{input}` is {sort}"));
                    }
                }
            }
        }
    }

    /// A step whose Review never comes would never teach anything, and nobody would be told.
    fn step(&mut self, step: &Node) {
        let mind = self.scope.mind;
        let (Some(act), Some(name)) = (step.text_at("act"), step.text_at("review")) else {
            let mut lessons = ["on_miss", "on_met"].into_iter().flat_map(|lesson| step.entries_at(lesson));
            if step.child("review").is_none() && lessons.any(|(_, paths)| !paths.items().is_empty()) {
                self.report(step, "a step learns from its Review, and this one names no `review`".into());
            }
            return;
        };
        let (Some(review), Some(definition)) =
            (mind.at(&join("review.reviews", name)), mind.at(&join("acts", act)))
        else {
            return;
        };
        let operates = definition.names_at("operates").unwrap_or_default();
        let follows_act = review.names_at("act").unwrap_or_default().contains(&act);
        if !follows_act
            && !review.names_at("operate").unwrap_or_default().iter().any(|it| operates.contains(it))
        {
            self.report(
                step,
                format!("the Review `{name}` does not follow `{act}`; add it to the Review's `act`"),
            );
        }
    }

    fn dials(&mut self) {
        let dials = self.scope.mind.entries_at("evaluate.dials");
        for moved in dials.filter_map(|(_, dial)| dial.child("moves")).flat_map(Node::items) {
            let Some((path, number)) = moved.text_at("path").and_then(|it| self.numbers.get_key_value(it))
            else {
                continue;
            };
            let ends = ["low", "high"].into_iter().filter_map(|end| moved.number_at(end));
            for end in ends.filter(|end| !end.is_nan() && !number.admits(*end)) {
                let whole = if number.whole { "whole numbers, " } else { "" };
                let allowed = format!("{whole}{} to {}", number.min, number.max);
                self.report(moved, format!("a dial is to move `{path}` to {end}, but it allows {allowed}"));
            }
        }
    }

    fn tunables(&mut self) {
        let mut seen = Vec::new();
        for entry in self.scope.mind.at("evaluate.tunable").into_iter().flat_map(Node::items) {
            let Some((path, number)) =
                entry.text_at("path").and_then(|path| self.numbers.get_key_value(path))
            else {
                continue;
            };
            let (min, max) = tunable_range(entry, number);
            if seen.contains(&path) {
                self.report(entry, format!("`{path}` is listed twice"));
            } else if !(min.is_finite() && max.is_finite()) {
                self.report(entry, format!("`{path}` has no range of its own; give it a `min` and a `max`"));
            } else if !(number.admits(min) && number.admits(max)) {
                let whole = if number.whole { "whole numbers, " } else { "" };
                let allowed = format!("{whole}{} to {}", number.min, number.max);
                self.report(
                    entry,
                    format!("`{path}` is to range from {min} to {max}, but it allows {allowed}"),
                );
            }
            seen.push(path);
        }
    }
}
