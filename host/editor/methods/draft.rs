//! A mind's unsaved changes. They are its live overrides; what is kept here is their history.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::difference::{as_overrides, at, difference, prune, put};
use crate::editor::desk::Desk;
use crate::methods::field::Field;
use crate::methods::{Recipe, Resolved, Strictness};
use crate::{Project, Result, Value, Values};

const MOST_STEPS: usize = 500;

/// A mind as it is at the start of a call.
pub struct Subject {
    pub project: Project,
    /// The watched agent's, with the mind's overrides.
    pub recipe: Recipe,
    pub overrides: Values,
    pub field: Arc<Field>,
    /// What the files give.
    pub written: Value,
}

impl Subject {
    pub fn new(project: Project, recipe: Recipe, overrides: Values) -> Result<Self> {
        let plain =
            project.library.resolve(&Recipe::of(&recipe.mind), Strictness::Strict, &mut Vec::new())?;
        Ok(Self {
            project,
            recipe,
            overrides,
            field: plain.mould.field.clone(),
            written: plain.mould.tree.value(),
        })
    }

    pub fn resolve(&self, recipe: &Recipe) -> Result<Arc<Resolved>> {
        Ok(self.project.library.resolve_in_full(recipe, Strictness::Lenient, &mut Vec::new())?)
    }

    /// What the agent would have with no overrides.
    pub fn beneath(&self) -> Result<Arc<Resolved>> {
        self.resolve(&Recipe { overrides: Values::new(), ..self.recipe.clone() })
    }

    /// What the files would give once saved.
    pub fn wanted(&self) -> Result<Value> {
        let recipe = Recipe { overrides: self.overrides.clone(), ..Recipe::of(&self.recipe.mind) };
        Ok(self.resolve(&recipe)?.mould.tree.value())
    }

    /// Whether what an override was set in has since gone from the files.
    fn is_orphan(&self, path: &str) -> bool {
        path.rsplit_once('.').is_none_or(|(parent, _)| at(&self.written, parent).is_nil())
    }
}

/// One side of a step. It holds values rather than overrides, and so still means the same after a save.
#[derive(Clone)]
struct Side {
    values: Values,
    /// The PATHs that had an override.
    held: BTreeSet<String>,
}

struct Step {
    gesture: Option<String>,
    before: Side,
    after: Side,
}

/// A value that was changed here, and in its file too.
#[derive(Serialize)]
pub struct Conflict {
    pub path: String,
    mine: Value,
    theirs: Value,
    /// The entry that it was in is gone, so there is nowhere to keep it.
    orphaned: bool,
}

#[derive(Default)]
pub struct Draft {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// What the files had at each overridden PATH when its change began.
    bases: Values,
}

impl Draft {
    /// Sets `values`, and drops the overrides at `reverts`. Changes in a row with one gesture make one step.
    pub fn change(
        &mut self,
        desk: &Desk,
        subject: &Subject,
        mut values: Values,
        reverts: &[String],
        gesture: Option<String>,
    ) -> Result<()> {
        let held = subject.overrides.keys().chain(values.keys()).filter(|path| !reverts.contains(path));
        let held = held.cloned().collect();
        let reverts = reverts.iter().filter(|path| !subject.is_orphan(path));
        values.extend(reverts.map(|path| (path.clone(), at(&subject.written, path).clone())));
        let (mut before, mut after) = self.show(desk, subject, &Side { values, held })?;
        if after.values.is_empty() && before.held == after.held {
            return Ok(());
        }
        if let Some(last) = self.done.pop_if(|last| gesture.is_some() && last.gesture == gesture) {
            before.values.extend(last.before.values);
            before.held = last.before.held;
            after.values = last.after.values.into_iter().chain(after.values).collect();
        }
        self.done.push(Step { gesture, before, after });
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
        Ok(())
    }

    /// A step that the files no longer allow is dropped, or it would bar the way to all the earlier ones.
    pub fn undo(&mut self, desk: &Desk, subject: &Subject) -> Result<()> {
        let Some(step) = self.done.pop() else { return Ok(()) };
        self.show(desk, subject, &step.before).map(|_| self.undone.push(step))
    }

    pub fn redo(&mut self, desk: &Desk, subject: &Subject) -> Result<()> {
        let Some(step) = self.undone.pop() else { return Ok(()) };
        self.show(desk, subject, &step.after).map(|_| self.done.push(step))
    }

    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }

    /// Puts one side into effect. Gives how things were, and how they are.
    fn show(&mut self, desk: &Desk, subject: &Subject, side: &Side) -> Result<(Side, Side)> {
        let (mind, field, old) = (&subject.recipe.mind, &*subject.field, subject.wanted()?);
        let mut new = old.clone();
        side.values.iter().try_for_each(|(path, value)| put(&mut new, path, value.clone()))?;
        if side.values.values().any(Value::is_nil) {
            let remaining = new.clone();
            prune(&mut new, field, &remaining);
        }
        let methods = new.entries().map(|(name, method)| (name.into(), method.clone())).collect();
        let new = subject.resolve(&Recipe { methods, ..Recipe::of(mind) })?.mould.tree.value();

        let mut overrides = as_overrides(difference(&subject.written, &new, field));
        let beneath = subject.beneath()?.mould.tree.value();
        for path in &side.held {
            let value = at(&new, path);
            // A value that equals the file's still needs its override if a preset says otherwise.
            let is_plain = !matches!(value, Value::Nil | Value::Table(_));
            let is_pinned = is_plain && value == at(&subject.written, path) && value != at(&beneath, path);
            let orphan = subject.overrides.get(path).filter(|_| subject.is_orphan(path) && value.is_nil());
            overrides.extend(is_pinned.then_some(value).or(orphan).map(|it| (path.clone(), it.clone())));
        }
        desk.set_overrides(mind, overrides.clone())?;

        self.bases.retain(|path, _| overrides.contains_key(path) && subject.overrides.contains_key(path));
        for path in overrides.keys() {
            self.bases.entry(path.clone()).or_insert_with(|| at(&subject.written, path).clone());
        }
        Ok((
            Side { values: difference(&new, &old, field), held: subject.overrides.keys().cloned().collect() },
            Side { values: difference(&old, &new, field), held: overrides.into_keys().collect() },
        ))
    }

    pub fn conflicts(&self, subject: &Subject) -> Result<Vec<Conflict>> {
        let is_moved =
            |path: &&String| self.bases.get(*path).is_some_and(|it| it != at(&subject.written, path));
        let moved: Vec<_> = subject.overrides.keys().filter(is_moved).collect();
        let wanted = if moved.is_empty() { Value::Nil } else { subject.wanted()? };
        let conflicts = moved.into_iter().filter_map(|path| {
            let (theirs, orphaned) = (at(&subject.written, path).clone(), subject.is_orphan(path));
            let mine = subject.overrides[path].clone();
            (orphaned || *at(&wanted, path) != theirs).then(|| Conflict {
                path: path.clone(),
                mine,
                theirs,
                orphaned,
            })
        });
        Ok(conflicts.collect())
    }

    /// The designer has seen what the file has at this PATH, and wants their own value all the same.
    pub fn keep(&mut self, path: String, seen: Value) {
        self.bases.insert(path, seen);
    }
}
