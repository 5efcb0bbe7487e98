//! A mind as it is at the start of a call, and how an edit becomes its overrides.
//!
//! Edits are made to what the mind [states](crate::methods::Library::stated), so nothing that only follows from that, such
//! as the Act for a node's Operate, is ever overridden or saved.

use std::sync::Arc;

use super::difference::{as_overrides, at, difference, prune, put};
use crate::methods::field::Field;
use crate::methods::mould::Mould;
use crate::methods::node::{Layer, join};
use crate::methods::{Recipe, Strictness};
use crate::{Project, Result, Value, Values};

pub struct Subject {
    pub project: Project,
    /// The watched agent's, with the mind's overrides.
    pub recipe: Recipe,
    pub overrides: Values,
    pub field: Arc<Field>,
    /// What the files state.
    pub written: Value,
    /// And what they come to.
    pub complete: Value,
}

impl Subject {
    pub fn new(project: Project, recipe: Recipe, overrides: Values) -> Result<Self> {
        let (library, plain) = (&project.library, Recipe::of(&recipe.mind));
        let mould = library.resolve(&plain, Strictness::Strict, &mut Vec::new())?.mould.clone();
        let (written, complete, field) = (library.stated(&plain)?, mould.tree.value(), mould.field.clone());
        Ok(Self { project, recipe, overrides, field, written, complete })
    }

    pub fn resolve(&self, recipe: &Recipe) -> Result<Arc<Mould>> {
        Ok(self.project.library.resolve_in_full(recipe, Strictness::Lenient, &mut Vec::new())?.mould.clone())
    }

    /// What the agent would have with no overrides.
    pub fn beneath(&self) -> Result<Arc<Mould>> {
        self.resolve(&Recipe { overrides: Values::new(), ..self.recipe.clone() })
    }

    fn unsaved(&self) -> Recipe {
        Recipe { overrides: self.overrides.clone(), ..Recipe::of(&self.recipe.mind) }
    }

    /// What the files would state once saved.
    pub fn wanted(&self) -> Result<Value> {
        Ok(self.project.library.stated(&self.unsaved())?)
    }

    /// Whether what an override was set in has since gone from the files.
    pub fn is_orphan(&self, path: &str) -> bool {
        path.rsplit_once('.').is_none_or(|(parent, _)| at(&self.complete, parent).is_nil())
    }

    /// What the mind would state with these values too, if it is sound then.
    pub fn with(&self, values: &Values) -> Result<Value> {
        let (mut new, now) = (self.wanted()?, self.resolve(&self.unsaved())?);
        let mut made = Vec::new();
        for (path, value) in values {
            // An entry that only follows from the rest has to be stated before anything in it can be.
            let parents = path.match_indices('.').map(|(end, _)| &path[..end]);
            let unstated = parents.filter(|_| !value.is_nil()).find(|parent| at(&new, parent).is_nil());
            if let Some((parent, node)) = unstated.and_then(|parent| Some((parent, now.tree.at(parent)?))) {
                let is_supplied = node.origin.layer == Layer::Default;
                put(&mut new, parent, if is_supplied { node.value() } else { Value::Table(Values::new()) })?;
            }
            put(&mut new, path, value.clone())?;
            made.extend(path.match_indices('.').map(|(end, _)| &path[..end]));
        }
        for parent in made {
            let (stated, follows) = (at(&new, parent), at(&self.complete, parent));
            let says_nothing = *stated == Value::Table(Values::new()) && at(&self.written, parent) != stated
                || stated == follows && at(&self.written, parent).is_nil();
            if says_nothing
                && !follows.is_nil()
                && self.is_entry(parent)
                && self.is_sound_without(&new, parent, follows)
            {
                put(&mut new, parent, Value::Nil)?;
            }
        }
        self.checked(&new).or_else(|error| {
            let remaining = new.clone();
            prune(&mut new, &self.field, &remaining);
            if new == remaining { Err(error) } else { self.checked(&new) }
        })
    }

    fn is_entry(&self, path: &str) -> bool {
        let map =
            path.rsplit_once('.').and_then(|(map, _)| map.split('.').try_fold(&*self.field, Field::child));
        map.is_some_and(|map| map.entry().is_some())
    }

    /// Whether an entry comes back by itself if it is left out.
    fn is_sound_without(&self, stated: &Value, path: &str, follows: &Value) -> bool {
        let mut without = stated.clone();
        let resolved =
            put(&mut without, path, Value::Nil).and_then(|()| self.resolve(&self.recipe_of(&without)));
        resolved.is_ok_and(|mould| {
            mould.tree.at(path).is_some_and(|it| it.entries().count() == follows.entries().count())
        })
    }

    fn recipe_of(&self, stated: &Value) -> Recipe {
        let methods = stated.entries().map(|(name, method)| (name.into(), method.clone())).collect();
        Recipe { methods, ..Recipe::of(&self.recipe.mind) }
    }

    fn checked(&self, stated: &Value) -> Result<Value> {
        let recipe = self.recipe_of(stated);
        self.resolve(&recipe)?;
        Ok(self.project.library.stated(&recipe)?)
    }

    /// The overrides that make the files state this.
    pub fn overrides_for(&self, stated: &Value) -> Values {
        let mut overrides = Values::new();
        for (path, value) in as_overrides(difference(&self.written, stated, &self.field)) {
            // A spreadsheet's unit is not stated, but each of its values has a PATH.
            let is_in_part = at(&self.written, &path).is_nil() && !at(&self.complete, &path).is_nil() && {
                let in_part = Recipe { overrides: leaves(&path, &value), ..Recipe::of(&self.recipe.mind) };
                self.project.library.stated(&in_part).is_ok_and(|it| at(&it, &path) == at(stated, &path))
            };
            overrides.extend(if is_in_part { leaves(&path, &value) } else { [(path, value)].into() });
        }
        overrides
    }
}

fn leaves(path: &str, table: &Value) -> Values {
    table.entries().map(|(key, value)| (join(path, key), value.clone())).collect()
}
