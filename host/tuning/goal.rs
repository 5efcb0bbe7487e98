//! A named aim for one mind, and the scores that have been given towards it.

use indexmap::IndexMap;

use super::journal::{self, Entry, Score, Start};
use super::pool::Pool;
use super::space::Space;
use crate::record::Run;
use crate::{Error, Preset, Problem, Project, Result, Value, Values, files};

const LONGEST_NOTE: usize = 2000;

/// The scores given towards one aim, such as a cautious enemy. They are kept in `tuning/MIND/GOAL.jsonl`.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(super) project: Project,
    pub(super) mind: String,
    pub(super) name: String,
    start: Start,
    /// By run, oldest first.
    pub(crate) scores: IndexMap<String, Score>,
    /// How many scores have been taken back.
    pub(super) withdrawn: usize,
    warnings: Vec<Problem>,
}

impl Goal {
    /// The goal that is meant when none is named.
    pub const DEFAULT: &'static str = "default";

    /// Reads a goal. One that has no file yet has no scores, and starts from the Method files.
    pub fn open(project: &Project, mind: &str, name: &str) -> Result<Self> {
        files::check_name("goal", name)?;
        project.library.mind(mind)?;
        let (start, scores, withdrawn, warnings) = <_>::default();
        let (project, mind, name) = (project.clone(), mind.into(), name.into());
        let mut goal = Self { project, mind, name, start, scores, withdrawn, warnings };
        goal.read().map(|()| goal)
    }

    /// The presets that tuning starts from.
    pub fn presets(&self) -> &[String] {
        &self.start.presets
    }

    /// The [`Playable::setup`](super::Playable::setup) that it was started with, or else the last scored run's.
    pub fn setup(&self) -> &Value {
        let last = self.scores.last().filter(|_| self.start.setup.is_nil());
        last.map_or(&self.start.setup, |(_, score)| &score.setup)
    }

    /// How many runs have a score.
    pub fn scored_runs(&self) -> usize {
        self.scores.len()
    }

    /// The score that a run has.
    pub fn stars(&self, run_id: &str) -> Option<f64> {
        self.scores.get(run_id).map(|score| score.stars)
    }

    /// The note that a run's score has.
    pub fn note(&self, run_id: &str) -> Option<&str> {
        self.scores.get(run_id).map(|score| &*score.note).filter(|note| !note.is_empty())
    }

    /// The lines of its file that could not be read. They are left as they are.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Sets the presets that tuning starts from, and notes what is being played. Earlier scores still count.
    pub fn start_from(&mut self, presets: &[String], setup: Value) -> Result<()> {
        presets.iter().try_for_each(|preset| files::check_name("preset", preset))?;
        Space::new(&self.project, &self.mind, presets)?;
        let start = Start { presets: presets.to_vec(), setup };
        if start == self.start { Ok(()) } else { self.add(&Entry::Start(start)) }
    }

    /// Scores a run from 1 to 5, in place of any score that it had. Its note stays.
    pub fn rate(&mut self, run_id: &str, run: &Run, stars: f64) -> Result<()> {
        journal::check_stars(stars)?;
        if run.mind.as_ref() != Some(&self.mind) {
            return Err(Error::refused(format!("run {run_id} is not a run of the mind `{}`", self.mind)));
        }
        if !run.metrics.values().chain(run.weights.values()).all(|number| number.is_finite()) {
            return Err(Error::refused("a run's metrics and weights must be finite"));
        }
        self.space()?;
        let (metrics, weights, setup) = (run.metrics.clone(), run.weights.clone(), run.setup.clone());
        let note = self.note(run_id).unwrap_or_default().into();
        self.add(&Entry::Score(Score { run: run_id.into(), stars, metrics, weights, setup, note }))
    }

    /// Changes a score's stars, its note, or both. The stored run is not needed. An empty note is no note.
    pub fn amend(&mut self, run_id: &str, stars: Option<f64>, note: Option<&str>) -> Result<()> {
        stars.map_or(Ok(()), journal::check_stars)?;
        note.map_or(Ok(()), Self::check_note)?;
        let old = self.score(run_id)?;
        let (stars, note) = (stars.unwrap_or(old.stars), note.map_or(&*old.note, str::trim).into());
        if (stars, &note) == (old.stars, &old.note) {
            return Ok(());
        }
        self.add(&Entry::Score(Score { stars, note, ..old.clone() }))
    }

    /// Takes a run's score back. Its line stays in the file, but no longer counts.
    pub fn withdraw(&mut self, run_id: &str) -> Result<()> {
        self.score(run_id)?;
        self.add(&Entry::Withdrawal { run: run_id.into() })
    }

    /// Refuses a note of more than 2,000 characters.
    pub fn check_note(note: &str) -> Result<()> {
        match note.chars().count() {
            ..=LONGEST_NOTE => Ok(()),
            length => Err(Error::refused(format!(
                "the note has {length} characters; expected up to {LONGEST_NOTE}"
            ))),
        }
    }

    /// Writes values as a preset whose parent is the one that tuning starts from. Gives the file's path.
    pub fn save_preset(&self, name: &str, values: &Values, overwrite: bool) -> Result<String> {
        let mut preset = Preset::default();
        let parent = self.presets().first();
        match self.project.presets(&self.mind)?.find(|(known, _)| *known == name) {
            // It cannot be its own parent, so it keeps what it had and takes the new values on top.
            Some((_, own)) if parent.is_some_and(|parent| parent == name) => preset = own.clone(),
            _ => preset.parent = parent.cloned(),
        }
        let scores = if self.scores.len() == 1 { "score" } else { "scores" };
        let about = format!("Tuned from {} {scores} for the goal `{}`.", self.scores.len(), self.name);
        preset.about.get_or_insert(about);
        // A preset has one parent, so what any further starting presets set is written out.
        let lineage = |presets| self.project.library.lineage(&self.mind, presets);
        let inherited = lineage(self.presets().get(..1).unwrap_or_default())?.len();
        for file in &lineage(self.presets())?[inherited..] {
            preset.values.extend(file.preset.values.clone());
        }
        preset.values.extend(values.clone());
        let file = self.project.save_preset(&self.mind, name, &preset, overwrite)?;
        // Or saving the best weights over an older preset would start the search again, and so change them.
        if lineage(self.presets())?.iter().all(|start| *start.file != file) {
            Pool::overlook(self, &file)?;
        }
        Ok(file)
    }

    pub(super) fn space(&self) -> Result<Space> {
        let known = &self.project.library.mind(&self.mind)?.presets;
        if let Some(gone) = self.presets().iter().find(|preset| !known.contains_key(*preset)) {
            return Err(Error::refused(format!(
                "the goal `{}` starts from the preset `{gone}`, which is gone; restore it, or start from another",
                self.name
            )));
        }
        Space::new(&self.project, &self.mind, self.presets())
    }

    fn score(&self, run_id: &str) -> Result<&Score> {
        let none = || Error::refused(format!("run {run_id} has no score for the goal `{}`", self.name));
        self.scores.get(run_id).ok_or_else(none)
    }

    fn file(&self) -> String {
        format!("tuning/{}/{}.jsonl", self.mind, self.name)
    }

    /// Reads the file back, for another process may have added to it too.
    fn add(&mut self, entry: &Entry) -> Result<()> {
        journal::append(self.project.storage()?, &self.file(), entry)?;
        self.read()
    }

    fn read(&mut self) -> Result<()> {
        let (entries, warnings) = journal::read(self.project.storage()?, &self.file())?;
        (self.start, self.scores, self.withdrawn) = <_>::default();
        self.warnings = warnings;
        for entry in entries {
            match entry {
                Entry::Start(start) => self.start = start,
                Entry::Score(score) => drop(self.scores.insert(score.run.clone(), score)),
                Entry::Withdrawal { run } => {
                    self.withdrawn += usize::from(self.scores.shift_remove(&run).is_some())
                }
            }
        }
        Ok(())
    }
}
