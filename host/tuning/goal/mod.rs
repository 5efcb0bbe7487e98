//! A named aim for one mind, and all that has been said towards it.

mod book;
mod entry;
mod journal;
mod judge;
mod runs;
mod steer;

use book::Book;
pub use entry::{Aim, Judgement, Numbers, Seen, Way};
use entry::{Order, Start};
pub use judge::{Part, Remark};
pub use steer::Hold;

use super::search::Space;
use crate::files::Stored;
use crate::{Preset, Problem, Project, Result, Value, Values, paths};

/// What is wanted of a mind, such as a cautious enemy: scores, aims and locks. It is kept in `tuning/MIND/GOAL.jsonl`.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(super) project: Project,
    pub(super) mind: String,
    pub(super) name: String,
    pub(super) book: Book,
    /// Oldest first.
    live_runs: Vec<Seen>,
    warnings: Vec<Problem>,
}

impl Goal {
    /// The goal that is meant when none is named.
    pub const DEFAULT: &'static str = "default";

    /// Reads a goal. One that has no file yet has no scores, and starts from the Method files.
    pub fn open(project: &Project, mind: &str, name: &str) -> Result<Self> {
        paths::check_name("goal", name)?;
        project.library.mind(mind)?;
        let (project, mind, name) = (project.clone(), mind.into(), name.into());
        let mut goal =
            Self { project, mind, name, book: Book::default(), live_runs: Vec::new(), warnings: Vec::new() };
        goal.project.storage().iter().try_for_each(|root| paths::check_portable(root, &goal.file()))?;
        goal.read()?;
        goal.read_live_runs().map(|()| goal)
    }

    /// The names of a mind's goals.
    pub fn list(project: &Project, mind: &str) -> Result<Vec<String>> {
        project.library.mind(mind)?;
        let files =
            std::fs::read_dir(project.storage()?.join("tuning").join(mind)).into_iter().flatten().flatten();
        let names =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned()));
        let mut names: Vec<_> = names.filter(|name| paths::check_name("goal", name).is_ok()).collect();
        names.sort();
        Ok(names)
    }

    /// Its mind.
    pub fn mind(&self) -> &str {
        &self.mind
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The presets that tuning starts from.
    pub fn presets(&self) -> &[String] {
        &self.book.start.presets
    }

    /// The [`Playable::setup`](super::Playable::setup) that it was started with, or else the last judged run's.
    pub fn setup(&self) -> &Value {
        let last = self.judgements().rev().find_map(|judgement| match judgement {
            Judgement::Stretch { seen, .. } => Some(seen),
            other => other.whole_runs().pop(),
        });
        last.filter(|_| self.book.start.setup.is_nil()).map_or(&self.book.start.setup, |seen| &seen.setup)
    }

    /// All that the designer has said, oldest first.
    pub fn judgements(&self) -> impl DoubleEndedIterator<Item = &Judgement> + Clone {
        self.book.judgements.values()
    }

    /// What was said or changed last.
    pub fn last_judgement(&self) -> Option<&Judgement> {
        self.book.said.iter().rev().find_map(|key| self.book.judgements.get(key))
    }

    /// The latest runs that a game has played live for it, oldest first.
    pub fn live_runs(&self) -> impl DoubleEndedIterator<Item = &Seen> {
        self.live_runs.iter()
    }

    /// Whether there is no judgement and no aim to go by.
    pub fn is_blank(&self) -> bool {
        self.book.judgements.is_empty() && self.book.aims.is_empty()
    }

    /// The lines of its file that could not be read. They are left as they are.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Sets the presets that tuning starts from, and notes what is being played. Earlier scores still count.
    pub fn start_from(&mut self, presets: &[String], setup: Value) -> Result<()> {
        presets.iter().try_for_each(|preset| paths::check_name("preset", preset))?;
        Space::new(&self.project, &self.mind, presets)?;
        let start = Start { presets: presets.to_vec(), setup };
        if start == self.book.start { Ok(()) } else { self.add(&[Order::Start(start)]) }
    }

    /// Writes values as a preset whose parent is the one that tuning starts from. Gives the file's path.
    pub fn save_preset(&mut self, name: &str, values: &Values, overwrite: bool) -> Result<String> {
        let mut preset = Preset::default();
        let parent = self.presets().first();
        match self.project.presets(&self.mind)?.find(|(known, _)| *known == name) {
            // It cannot be its own parent, so it keeps what it had and takes the new values on top.
            Some((_, own)) if parent.is_some_and(|parent| parent == name) => preset = own.clone(),
            _ => preset.parent = parent.cloned(),
        }
        // What it said of itself before may no longer be all true.
        let own = preset
            .about
            .as_deref()
            .and_then(|about| about.split("Tuned for the goal").next())
            .unwrap_or_default();
        preset.about =
            Some(format!("{} {}: {}.", own.trim(), self.signature(), self.summary()).trim().into());
        // A preset has one parent, so what any further starting presets set is written out.
        let lineage = |presets| self.project.library.lineage(&self.mind, presets);
        let inherited = lineage(self.presets().get(..1).unwrap_or_default())?.len();
        for file in &lineage(self.presets())?[inherited..] {
            preset.values.extend(file.preset.values.clone());
        }
        preset.values.extend(values.clone());
        let file = self.project.save_preset(&self.mind, name, &preset, overwrite)?;
        let values = values.iter().filter_map(|(path, value)| Some((path.clone(), value.as_number()?)));
        self.add(&[Order::Saved { values: values.collect() }]).map(|()| file)
    }

    /// What it has to go by, in a few words: "12 scores, 2 wishes".
    pub fn summary(&self) -> String {
        let mut counts = [
            ("score", "scores", 0),
            ("stretch", "stretches", 0),
            ("preference", "preferences", 0),
            ("wish", "wishes", 0),
        ];
        for judgement in self.judgements() {
            let kind = match judgement {
                Judgement::Score { .. } => 0,
                Judgement::Stretch { .. } => 1,
                Judgement::Preference { .. } => 2,
                Judgement::Wish { .. } => 3,
            };
            counts[kind].2 += 1;
        }
        let counts = counts.into_iter().filter(|it| it.2 > 0);
        let counts =
            counts.map(|(one, many, count)| format!("{count} {}", if count == 1 { one } else { many }));
        let aims = self.book.aims.iter().map(|(metric, aim)| match aim {
            Aim::Most => format!("most {metric}"),
            Aim::Least => format!("least {metric}"),
            Aim::Target(mean) => format!("{metric} at {mean}"),
        });
        if self.is_blank() { "no scores".into() } else { counts.chain(aims).collect::<Vec<_>>().join(", ") }
    }

    /// What the presets that it saves say of themselves.
    pub(super) fn signature(&self) -> String {
        format!("Tuned for the goal `{}`", self.name)
    }

    /// As it was when it had so many lines, but from today's starting point.
    pub(super) fn as_of(&self, lines: usize) -> Self {
        let (project, mind, name) = (self.project.clone(), self.mind.clone(), self.name.clone());
        Self {
            project,
            mind,
            name,
            book: self.book.as_of(lines),
            live_runs: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn file(&self) -> String {
        format!("tuning/{}/{}.jsonl", self.mind, self.name)
    }

    /// Reads the file back, for another process may have added to it too.
    fn add(&mut self, lines: &[impl Stored]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        journal::append(self.project.storage()?, &self.file(), lines)?;
        self.read()
    }

    fn read(&mut self) -> Result<()> {
        let (lines, warnings) = journal::read(self.project.storage()?, &self.file())?;
        (self.book, self.warnings) = (Book::of(lines), warnings);
        Ok(())
    }
}
