//! Checks that every name in a mind refers to something, and that each input suits its use.

use super::conform::name_the_path;
use super::field::{Compiled, Field, Names, Type};
use super::game::{Slot, Sort};
use super::half::Attachments;
use super::inputs::{Inputs, Scope, Source, is_about_target};
use super::mould::{Numbers, tunable_range};
use super::node::{Node, join};
use crate::Problem;
use crate::base::unknown;

pub fn link(mut linker: Linker<'_>, attachments: &Attachments) {
    let Scope { mind, planner, .. } = linker.scope;
    linker.walk(mind, &planner.mind, "", Context::default());
    linker.tunables();
    linker.dials();
    super::faculties::check(&mut linker);
    for half in &planner.halves {
        half.check(&mut linker);
    }
    for (_, attachment) in attachments {
        attachment.check(&mut linker);
    }
}

fn may_give(sort: Sort, wanted: Sort) -> bool {
    sort == wanted || sort == Sort::Value && wanted == Sort::Text
}

/// What the tables around a value say about it.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// The kind that `target` is, where that is known.
    kind: Option<&'a str>,
    targetless: bool,
    has_points: bool,
}

pub struct Linker<'a> {
    pub scope: Scope<'a>,
    pub inputs: &'a Inputs,
    pub numbers: &'a Numbers,
    /// The project's.
    pub minds: Vec<&'a str>,
    pub problems: &'a mut Vec<Problem>,
    pub warnings: &'a mut Vec<Problem>,
}

impl<'a> Linker<'a> {
    pub fn report(&mut self, node: &Node, message: String) {
        self.problems.push(node.origin.problem(message));
    }

    /// Tells of something that is allowed, and yet cannot work.
    pub fn warn(&mut self, node: &Node, message: String) {
        self.warnings.push(node.origin.problem(message));
    }

    fn walk(&mut self, node: &'a Node, field: &Field, path: &str, mut context: Context<'a>) {
        let before = self.problems.len();
        context.targetless = (context.targetless || field.targetless) && !field.has_target;
        context.has_points |= field.has_points;
        let target = field.fields.get("target").map(|target| target.entry().unwrap_or(target));
        if target.is_some_and(|target| target.from == Some(Names::Noticed)) {
            let only_one = node.names_at("target").filter(|kinds| kinds.len() == 1).map(|kinds| kinds[0]);
            context.kind = node.text_at("target").or(only_one);
            context.targetless |= context.kind.is_none() && node.child("target").is_none();
        }
        if let Some(text) = node.leaf().as_text() {
            match (field.holds, field.from) {
                (Type::Name, Some(Names::Acts)) if context.targetless => {
                    self.name(node, Names::Acts, text, context);
                    self.warn_of_target_in_act(text, &format!("{path} runs the Act `{text}` without one"));
                }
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

    pub fn input(&mut self, node: &Node, field: &Field, name: &str, context: Context<'a>) {
        let public = || self.inputs.iter().filter(|(_, input)| !input.is_private).map(|(name, _)| name);
        let message = match self.inputs.get(name).filter(|input| !input.is_private).map(|input| &input.source)
        {
            None if name.starts_with("event.") => {
                let known = public().filter(|name| name.starts_with("event."));
                let hint =
                    "the event must be in observe.lua, and its own keys are read as `event.NAME.data.KEY`";
                format!("{} ({hint})", unknown("input", name, known))
            }
            None if self.scope.declarations.inputs.get(name).is_some_and(|it| it.faculty.is_some()) => {
                let place = match name.starts_with("point.") {
                    true => "a query's `when` or `consider`",
                    false => "a mind that has an Act which `claims` or `uses`",
                };
                format!("`{name}` can be read only in {place}")
            }
            None => {
                let known = || public().filter(|name| field.truth || !name.starts_with("truth."));
                // There are too many to list, so those that begin alike come first.
                let is_alike = |other: &&String| other.split('.').next() == name.split('.').next();
                unknown("input", name, known().filter(is_alike).chain(known().filter(|it| !is_alike(it))))
            }
            Some(Source::Truth(_)) if !field.truth => {
                format!(
                    "`{name}` reads the world, which only a Review may do; use `target.` for what the agent believes"
                )
            }
            Some(_) if context.targetless && is_about_target(name) => {
                format!(
                    "there is no target for `{name}` to read here; a plan or a meter names its `target`, and a plan tests it in `suits`"
                )
            }
            Some(Source::Derived(..)) if !context.has_points && self.is_of_a_point(name) => {
                format!(
                    "there is no point for `{name}` to read here; only a query's `when` and `consider` have one"
                )
            }
            Some(_) if field.expects.is_some_and(|sort| !may_give(self.inputs[name].sort, sort)) => {
                format!(
                    "`{name}` is {}; expected {}",
                    self.inputs[name].sort,
                    field.expects.unwrap_or(Sort::Value)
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

    fn is_of_a_point(&self, name: &str) -> bool {
        self.inputs[name].has_column || self.inputs[name].is_dear
    }

    fn path(&mut self, node: &Node, field: &Field, path: &str) {
        let mut tunable = self.scope.mind.at("evaluate.tunable").into_iter().flat_map(Node::items);
        if !self.numbers.contains_key(path) {
            self.report(node, unknown("number", path, self.numbers.keys()));
        } else if field.tunable && !tunable.any(|entry| entry.text_at("path") == Some(path)) {
            self.report(node, format!("`{path}` cannot be learned; add it to `tunable` in evaluate.lua"));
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
