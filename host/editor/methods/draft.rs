//! A mind's unsaved changes. They are its live overrides; what is kept here is their history.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::difference::{asked, at, difference};
use super::rename::Rename;
use super::subject::Subject;
use crate::editor::desk::Desk;
use crate::{Error, Project, Result, Value, Values};

const MOST_STEPS: usize = 500;

/// One side of a step. It holds values rather than overrides, and so still means the same after a save.
#[derive(Clone)]
struct Side {
    values: Values,
    /// The PATHs that had an override.
    held: BTreeSet<String>,
}

enum Step {
    Change {
        gesture: Option<String>,
        before: Side,
        after: Side,
    },
    /// It is made in the files at once, since it reaches into presets and scenarios.
    Rename(Rename),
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
    /// Of each file that has been saved from here: its text before that, and its text as last saved.
    texts: BTreeMap<String, (String, String)>,
}

impl Draft {
    /// Sets `values`, and drops the overrides at `reverts`. Changes in a row with one gesture make one step.
    pub fn change(
        &mut self,
        desk: &Desk,
        subject: &Subject,
        wishes: &Values,
        reverts: &[String],
        gesture: Option<String>,
    ) -> Result<()> {
        // The form shows presets too. What it sends back as it was shown, or as they have it, is no change to the files.
        let (shown, beneath) =
            (subject.resolve(&subject.recipe)?.tree.value(), subject.beneath()?.tree.value());
        let (mut values, mut reverts) = (Values::new(), reverts.to_vec());
        for (path, value) in wishes {
            asked(at(&shown, path), value, path, &mut values);
        }
        let put_back = values.extract_if(.., |path, value| {
            !value.is_nil() && value == at(&beneath, path) && subject.overrides.contains_key(path)
        });
        reverts.extend(put_back.map(|(path, _)| path));

        let held = subject.overrides.keys().chain(values.keys()).filter(|path| !reverts.contains(path));
        let held = held.cloned().collect();
        let reverts = reverts.iter().filter(|path| !subject.is_orphan(path));
        values.extend(reverts.map(|path| (path.clone(), at(&subject.written, path).clone())));
        let (mut before, mut after) = self.show(desk, subject, &Side { values, held })?;
        if after.values.is_empty() && before.held == after.held {
            return Ok(());
        }
        let goes_on = |last: &mut Step| {
            gesture.is_some() && matches!(last, Step::Change { gesture: it, .. } if *it == gesture)
        };
        if let Some(Step::Change { before: first, after: last, .. }) = self.done.pop_if(goes_on) {
            before.values.extend(first.values);
            before.held = first.held;
            after.values = last.values.into_iter().chain(after.values).collect();
        }
        self.push(Step::Change { gesture, before, after });
        Ok(())
    }

    fn push(&mut self, step: Step) {
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
    }

    /// Gives the files that it has written.
    pub fn rename(&mut self, desk: &Desk, subject: &Subject, rename: Rename) -> Result<Vec<String>> {
        let files = self.save_and_rename(desk, subject, &rename)?;
        self.push(Step::Rename(rename));
        Ok(files)
    }

    fn save_and_rename(&mut self, desk: &Desk, subject: &Subject, rename: &Rename) -> Result<Vec<String>> {
        rename.check(subject)?;
        let clash =
            || Error::refused("a file has changed a value that is unsaved here; choose which to keep first");
        let mut files: BTreeSet<_> = self.save(desk, subject)?.ok_or_else(clash)?.into_iter().collect();
        files.extend(rename.carry_out(desk, &subject.recipe.mind, &subject.field)?);
        Ok(files.into_iter().collect())
    }

    /// A step that the files no longer allow is dropped, or it would bar the way to all the earlier ones.
    pub fn undo(&mut self, desk: &Desk, subject: &Subject) -> Result<()> {
        let Some(step) = self.done.pop() else { return Ok(()) };
        match &step {
            Step::Change { before, .. } => drop(self.show(desk, subject, before)?),
            Step::Rename(rename) => drop(self.save_and_rename(desk, subject, &rename.reversed())?),
        }
        self.undone.push(step);
        Ok(())
    }

    pub fn redo(&mut self, desk: &Desk, subject: &Subject) -> Result<()> {
        let Some(step) = self.undone.pop() else { return Ok(()) };
        match &step {
            Step::Change { after, .. } => drop(self.show(desk, subject, after)?),
            Step::Rename(rename) => drop(self.save_and_rename(desk, subject, rename)?),
        }
        self.done.push(step);
        Ok(())
    }

    /// Gives the files that it has written, unless there is a conflict.
    pub fn save(&mut self, desk: &Desk, subject: &Subject) -> Result<Option<Vec<String>>> {
        subject.project.check_writable()?;
        // If the game cannot take the new files just now, nothing is written.
        desk.with_host(|_| ())?;
        let (project, mind) = (subject.project.reopen()?, &subject.recipe.mind);
        let now = Subject::new(project.clone(), subject.recipe.clone(), subject.overrides.clone())?;
        if !self.conflicts(&now)?.is_empty() {
            return Ok(None);
        }
        // Starting again from the first texts brings back the comments of whatever has gone and come back since.
        self.texts.retain(|file, (_, last)| project.file(file) == Some(last));
        let first = project.with_files(self.texts.iter().map(|(file, (first, _))| (file.clone(), first)));
        let wanted = now.wanted()?;
        let rewrite = |from: &Project| from.rewritten_as(mind, &wanted, &now.field);
        let rewritten = first.and_then(|first| rewrite(&first)).or_else(|_| rewrite(&project))?;

        let files = project.write_over(&rewritten)?;
        for file in &files {
            if let Some((before, after)) = project.file(file).zip(rewritten.file(file)) {
                self.texts.entry(file.clone()).or_insert((before.into(), String::new())).1 = after.into();
            }
        }
        desk.set_overrides(mind, Values::new(), Some(&rewritten))?;
        Ok(Some(files))
    }

    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }

    /// Puts one side into effect. Gives how things were, and how they are.
    fn show(&mut self, desk: &Desk, subject: &Subject, side: &Side) -> Result<(Side, Side)> {
        let (mind, field, old) = (&subject.recipe.mind, &*subject.field, subject.wanted()?);
        let new = subject.with(&side.values)?;
        let mut overrides = subject.overrides_for(&new);
        let beneath = subject.beneath()?.tree.value();
        for path in &side.held {
            let value = at(&new, path);
            // A value that equals the file's still needs its override if a preset says otherwise.
            let is_plain = !matches!(value, Value::Nil | Value::Table(_));
            let is_pinned = is_plain && value == at(&subject.written, path) && value != at(&beneath, path);
            let orphan = subject.overrides.get(path).filter(|_| subject.is_orphan(path) && value.is_nil());
            overrides.extend(is_pinned.then_some(value).or(orphan).map(|it| (path.clone(), it.clone())));
        }
        desk.set_overrides(mind, overrides.clone(), None)?;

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
