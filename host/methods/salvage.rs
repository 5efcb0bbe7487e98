//! Keeps as much of a saved recipe as today's Methods allow.

use std::sync::Arc;

use super::node::Layer;
use super::{Library, Recipe, Resolved, Strictness};
use crate::{Problem, Value, Values};

/// What is left of a recipe.
pub struct Salvage {
    pub recipe: Recipe,
    pub resolved: Arc<Resolved>,
    /// Each part that has been let go, with its PATH or name and the cause.
    pub lost: Vec<String>,
}

/// One thing that is laid over a mind.
#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Method(&'a String),
    Preset(&'a String),
    Value(Layer, &'a String),
    Style(&'a String),
}

impl std::fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Method(name) => write!(f, "its swapped Method `{name}`"),
            Self::Preset(name) => write!(f, "the preset `{name}`"),
            Self::Value(layer, path) => write!(f, "the {layer} value `{path}`"),
            Self::Style(name) => write!(f, "the style `{name}`"),
        }
    }
}

impl Part<'_> {
    fn with_cause(&self, cause: &str) -> String {
        let own = match self {
            Self::Value(_, path) => cause.strip_prefix(&format!("{path}: ")),
            _ => None,
        };
        format!("{self}: {}", own.unwrap_or(cause))
    }
}

fn parts(recipe: &Recipe) -> Vec<Part<'_>> {
    let values = recipe
        .layers()
        .into_iter()
        .flat_map(|(layer, values)| values.keys().map(move |it| Part::Value(layer, it)));
    let methods = recipe.methods.keys().map(Part::Method);
    methods
        .chain(recipe.presets.iter().map(Part::Preset))
        .chain(values)
        .chain(recipe.styles.iter().map(Part::Style))
        .collect()
}

fn without(recipe: &Recipe, left_out: &[Part<'_>]) -> Recipe {
    let mut kept = recipe.clone();
    for part in left_out {
        match *part {
            Part::Method(name) => drop(kept.methods.remove(name)),
            Part::Preset(name) => kept.presets.retain(|it| it != name),
            Part::Value(Layer::Tuning, path) => drop(kept.tuning.remove(path)),
            Part::Value(Layer::Entity, path) => drop(kept.entity.remove(path)),
            Part::Value(_, path) => drop(kept.overrides.remove(path)),
            Part::Style(name) => kept.styles.retain(|it| it != name),
        }
    }
    kept
}

/// Why a recipe does not resolve, and whether finding that out took a check of the whole mind.
struct Misfit {
    cause: String,
    was_slow: bool,
}

impl Library {
    /// `complete` adds the layers that are not the recipe's to lose. It fails if the mind has gone, or if those do not fit.
    pub fn salvage(&self, recipe: &Recipe, complete: &dyn Fn(&Recipe) -> Recipe) -> Result<Salvage, String> {
        let given = complete(&Recipe::of(&recipe.mind));
        let attempt = |left_out: &[Part<'_>]| self.fit(&complete(&without(recipe, left_out)), &given);
        if let Ok(resolved) = attempt(&[]) {
            return Ok(Salvage { recipe: recipe.clone(), resolved, lost: Vec::new() });
        }
        let mut left_out = parts(recipe);
        let mut resolved = attempt(&left_out).map_err(|misfit| misfit.cause)?;
        let but = |all: &[Part<'_>], back: &[usize]| -> Vec<usize> {
            (0..all.len()).filter(|it| !back.contains(it)).collect()
        };
        loop {
            // A value may fit only once another is back, or only together with it.
            let (mut misfits, mut next, count) = (Vec::new(), 0, left_out.len());
            while next < left_out.len() {
                let rest: Vec<_> = but(&left_out, &[next]).into_iter().map(|it| left_out[it]).collect();
                match attempt(&rest) {
                    Ok(fitted) => (resolved, left_out) = (fitted, rest),
                    Err(misfit) => {
                        misfits.push(misfit);
                        next += 1;
                    }
                }
            }
            if left_out.len() < count {
                continue;
            }
            let numbers: Vec<_> = (0..count).filter(|&it| !misfits[it].was_slow).collect();
            let mut pairs =
                numbers.iter().flat_map(|&a| numbers.iter().filter(move |&&b| b > a).map(move |&b| [a, b]));
            let together = pairs.find_map(|pair| {
                let rest: Vec<_> = but(&left_out, &pair).into_iter().map(|it| left_out[it]).collect();
                Some((attempt(&rest).ok()?, rest))
            });
            match together {
                Some(found) => (resolved, left_out) = found,
                None => {
                    let lost =
                        left_out.iter().zip(misfits).map(|(part, misfit)| part.with_cause(&misfit.cause));
                    return Ok(Salvage {
                        lost: lost.collect(),
                        recipe: without(recipe, &left_out),
                        resolved,
                    });
                }
            }
        }
    }

    /// A crowd's agents may each have a number of their own, so one that is out of bounds is found without a full check.
    fn fit(&self, recipe: &Recipe, given: &Recipe) -> Result<Arc<Resolved>, Misfit> {
        let slow = |cause: String| Misfit { cause, was_slow: true };
        let first =
            |problems: Vec<Problem>| slow(problems.first().map(|it| it.message.clone()).unwrap_or_default());
        let strictness = Strictness::Beyond(given);
        let base = self.resolve(&recipe.without_numbers(), strictness, &mut Vec::new());
        let values: Values = recipe.layers().into_iter().flat_map(|(_, values)| values.clone()).collect();
        if let Some(cause) = base.ok().and_then(|base| misfit_among_numbers(&base, &values)) {
            return Err(Misfit { cause, was_slow: false });
        }
        let resolved = self.resolve(recipe, strictness, &mut Vec::new()).map_err(first)?;
        match recipe.styles.iter().find(|it| resolved.mould.tree.at(&format!("plan.styles.{it}")).is_none()) {
            Some(style) => Err(slow(format!("plan.styles.{style} has gone"))),
            None => Ok(resolved),
        }
    }
}

fn misfit_among_numbers(base: &Resolved, values: &Values) -> Option<String> {
    let mut numbers = base.numbers.clone();
    for (path, value) in values {
        let (Value::Number(value), Some((index, _, number))) = (value, base.mould.numbers.get_full(path))
        else {
            continue;
        };
        if !number.admits(*value) {
            let sort = if number.whole { "a whole number" } else { "a number" };
            return Some(format!("it is {value}; expected {sort} from {} to {}", number.min, number.max));
        }
        numbers[index] = *value;
    }
    let (first, second, is_ordered) = base.mould.contradiction(&numbers)?;
    let named = |index: usize| format!("{}, which is {}", base.mould.numbers.keys()[index], numbers[index]);
    Some(format!(
        "{}, {} {}",
        named(first),
        if is_ordered { "may not be below" } else { "may not equal" },
        named(second)
    ))
}
