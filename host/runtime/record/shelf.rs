//! The runs that a project keeps, in `.hotwit/runs/`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Run;
use crate::files::{self, Stored};
use crate::{Error, Project, Result};

const PACKED: &str = ".json.gz";
/// A run may be unpacked where it lies, to be read or changed.
const UNPACKED: &str = ".json";
/// A draft that is older than this is no longer being written.
const ABANDONED: Duration = Duration::from_secs(3600);

/// A run's file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredRun {
    /// The run's id.
    pub id: String,
    /// Its size on disk.
    pub bytes: u64,
    /// When it was stored.
    pub stored_at: SystemTime,
    /// Whether any goal has had something said of it.
    pub is_scored: bool,
}

fn folder(project: &Project) -> Result<PathBuf> {
    Ok(project.storage()?.join(".hotwit").join("runs"))
}

fn files_in(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file())
}

impl Run {
    /// Stores it, and gives its id. The id comes from the contents, so no other run can ever have it.
    pub fn save(&self, project: &Project) -> Result<String> {
        let json = self.checked_json()?;
        let mind = self
            .mind
            .as_deref()
            .filter(|mind| crate::paths::check_name("run", mind).is_ok() && mind.len() < 80);
        let id = format!("{}-{:012x}", mind.unwrap_or("run"), xxhash_rust::xxh3::xxh3_64(&json) >> 16);
        files::write(&folder(project)?.join(format!("{id}{PACKED}")), &files::gzip(&json)).map(|()| id)
    }

    /// Stores it in place of an earlier part of itself.
    #[cfg(feature = "editor")]
    pub(crate) fn save_over(&self, project: &Project, id: &str) -> Result<()> {
        files::write(&folder(project)?.join(format!("{id}{PACKED}")), &self.to_bytes()?)
    }

    /// The id that a person means: `last` is the newest stored run, and `previous` the one before it.
    pub fn id_of(project: &Project, given: &str) -> Result<String> {
        let (nth, otherwise) = match given {
            "last" => (0, "there are no stored runs yet"),
            "previous" => (1, "there are not two stored runs yet"),
            id => return Ok(id.into()),
        };
        Self::list(project)?.into_iter().nth(nth).ok_or_else(|| Error::refused(otherwise))
    }

    /// Reads a stored run.
    pub fn load(project: &Project, id: &str) -> Result<Self> {
        match Self::path(project, id)? {
            path if path.extension().is_some_and(|ending| ending == "gz") => {
                Self::unpack(&path.display().to_string(), &files::read(&path)?)
            }
            path => Self::read(&path),
        }
    }

    /// Deletes a stored run. Its scores stay, and still count.
    pub fn remove(project: &Project, id: &str) -> Result<()> {
        let path = Self::path(project, id)?;
        files::remove(&path).map_err(Error::file(&path))
    }

    /// The ids of the stored runs, newest first.
    pub fn list(project: &Project) -> Result<Vec<String>> {
        Ok(shelved(project)?.into_iter().map(|run| run.id).collect())
    }

    /// The stored runs' files, newest first.
    pub fn stored(project: &Project) -> Result<Vec<StoredRun>> {
        // By their words, so that the goals of a mind that is gone, or of a newer release, count too.
        let mut runs = shelved(project)?;
        let mut said = HashSet::new();
        for goal in files_in(&project.storage()?.join("tuning")) {
            let bytes = files::read(goal.path())?;
            said.extend(encoding_rs::UTF_8.decode(&bytes).0.split('"').map(String::from));
        }
        for run in runs.iter_mut() {
            run.is_scored = said.contains(&run.id);
        }
        Ok(runs)
    }

    /// Deletes the half-written files that killed processes have left among the runs. Gives their size.
    pub fn remove_drafts(project: &Project) -> Result<u64> {
        let drafts = files_in(&folder(project)?).filter_map(|entry| {
            let held = entry
                .metadata()
                .ok()
                .filter(|_| entry.file_name().to_string_lossy().starts_with(files::HALF_WRITTEN))?;
            (held.modified().ok()?.elapsed().ok()? > ABANDONED).then(|| (entry.into_path(), held.len()))
        });
        drafts
            .map(|(path, bytes)| std::fs::remove_file(&path).map(|()| bytes).map_err(Error::file(&path)))
            .sum()
    }

    fn path(project: &Project, id: &str) -> Result<PathBuf> {
        crate::paths::check_name("run", id)?;
        let folder = folder(project)?;
        let mut paths = [PACKED, UNPACKED].into_iter().map(|ending| folder.join(format!("{id}{ending}")));
        paths
            .find(|path| path.exists())
            .map_or_else(|| Err(Error::unknown("run", id, Self::list(project)?)), Ok)
    }
}

fn shelved(project: &Project) -> Result<Vec<StoredRun>> {
    let runs = std::fs::read_dir(folder(project)?).into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let held = entry.metadata().ok()?;
        let id = name.strip_suffix(PACKED).or(name.strip_suffix(UNPACKED))?.into();
        Some(StoredRun { id, bytes: held.len(), stored_at: held.modified().ok()?, is_scored: false })
    });
    let mut runs: Vec<_> = runs.collect();
    runs.sort_by(|a, b| (b.stored_at, &b.id).cmp(&(a.stored_at, &a.id)));
    Ok(runs)
}
