//! Copies a stock script into a project, with a record of what it was copied from.

use super::{DiskFile, Project};
use crate::sources::{Sources, split_mod, stock};
use crate::{Error, Problem, Result};

impl Project {
    /// Writes a stock script, such as `retriever.lua` or `graph/tasks.lua`, into `scripts/` for the team to change. With
    /// mods, it goes in the last. The stock text is kept beside it, so that a later release's changes can be merged in.
    /// Gives the paths of both files.
    pub fn eject(&self, script: &str) -> Result<Vec<String>> {
        self.check_writable()?;
        let path = stock_path(script)?;
        let file = self.library.sources.for_saving(&path);
        let text = stock::today(&path).unwrap_or_default();
        if self.library.sources.topmost(&path) != file && self.file(&path) != Some(text) {
            return Err(Error::refused(format!(
                "the game has its own {path}, which a copy of the stock would hide"
            )));
        }
        let base = format!("{file}{}", stock::BASE);
        let (copy, record) = (DiskFile::open(self, &file)?, DiskFile::open(self, &base)?);
        let first = stock::of_version_1(&path).filter(|_| !record.exists());
        let is_spare =
            |held: &str| [Some(text), first].into_iter().flatten().any(|it| stock::reads_the_same(held, it));
        if copy.text()?.is_some_and(|held| !is_spare(&held)) {
            return Err(Error::refused(format!("{file} is the project's own already; nothing was written")));
        }
        copy.write(text)?;
        record.write(text)?;
        Ok(vec![file, base])
    }

    /// Whether today's stock plays in place of a file with this text, because that is an untouched old copy.
    #[cfg(feature = "editor")]
    pub(crate) fn plays_stock_for(&self, file: &str, text: &str) -> bool {
        let is_ejected = self.file(&format!("{file}{}", stock::BASE)).is_some();
        !is_ejected && stock::of_version_1(file).is_some_and(|first| stock::reads_the_same(text, first))
    }

    /// What a designer should know of its copies of stock scripts, such as that the stock has changed since.
    /// A pack has nothing to say, since it upgrades itself.
    pub fn check_scripts(&self) -> Vec<Problem> {
        if self.check_not_packed().is_err() {
            return Vec::new();
        }
        super::on_a_large_stack(|| Ok(self.library.sources.notes_on_copies()))
            .unwrap_or_else(Error::into_problems)
    }
}

/// A script's path, however much of it a person has typed.
fn stock_path(script: &str) -> Result<String> {
    let typed = script.replace('\\', "/");
    let stem =
        split_mod(typed.trim_start_matches("./")).1.trim_start_matches("scripts/").trim_end_matches(".lua");
    let known: Vec<_> = Sources::stock().under("scripts/", ".lua").map(|(_, stem, _)| stem).collect();
    if known.contains(&stem) {
        return Ok(format!("scripts/{stem}.lua"));
    }
    let namesakes: Vec<_> = known.iter().filter(|it| it.ends_with(&format!("/{stem}"))).collect();
    match namesakes[..] {
        [only] => Ok(format!("scripts/{only}.lua")),
        [] => Err(Error::unknown(
            "stock script",
            &format!("{stem}.lua"),
            known.iter().map(|it| format!("{it}.lua")),
        )),
        _ => {
            let all: Vec<_> = namesakes.iter().map(|it| format!("{it}.lua")).collect();
            Err(Error::refused(format!("`{script}` could be {}", all.join(" or "))))
        }
    }
}
