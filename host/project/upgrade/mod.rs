//! Rewrites a project's copies of stock scripts, so that it holds only what its team wrote.

mod budgets;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::writer::Writer;
use super::folder::{Folder, Holds, Mod};
use super::scaffold::{for_git, write_new};
use super::scripts::{ADD, Copy, Rest};
use super::{Contents, Project, on_a_large_stack, types};
use crate::sources::{Sources, TYPES, counts, split_mod, stock};
use crate::{Error, Problem, Result};

/// What came of an upgrade. Paths are from the project's root.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Upgraded {
    /// The copies that had nothing of the team's left in them.
    pub deleted: Vec<String>,
    /// Each copy that had entries added to it, and the file that has those now.
    pub moved: Vec<(String, String)>,
    /// The copies that are now today's stock with the team's edits.
    pub merged: Vec<String>,
    /// The Method files that have taken over a changed `search_plan`.
    pub budgeted: Vec<String>,
    /// What keeps the project from loading, such as a merge that needs a hand.
    pub errors: Vec<Problem>,
    /// The folder that has every changed file as it was.
    pub backup: Option<PathBuf>,
}

impl Project {
    /// Upgrades the project in a folder, which need not load, and then these mods of it.
    ///
    /// Untouched copies of stock scripts are deleted, the entries that were added to others move to `scripts/add/`,
    /// and any other edit is merged with today's stock.
    pub fn upgrade(root: impl AsRef<Path>, mods: &[PathBuf]) -> Result<Upgraded> {
        let mut folder = Folder::at(root.as_ref())?;
        if folder.holds != Holds::Everything {
            return Err(Error::refused(
                "a pack upgrades itself as it opens; `--into DIR` unpacks it as a project",
            ));
        }
        folder.mods = mods.iter().map(|it| Mod::new(it)).collect::<Result<_>>()?;
        on_a_large_stack(|| {
            let (mut writer, mut done) = (Writer::new(&folder), Upgraded::default());
            upgrade_scripts(&folder, &mut writer, &mut done)?;
            upgrade_types(&folder, &mut writer, &mut done)?;
            if let Ok(project) = Self::read(Folder { mods: Vec::new(), ..folder.clone() }) {
                budgets::carry_over(&project, &mut writer, &mut done)?;
                project.reopen()?.write_types()?;
            }
            let errors = Self::read(folder.clone()).err().map(Error::into_problems).unwrap_or_default();
            if done.errors.is_empty() {
                done.errors = errors;
            }
            done.backup = writer.backup();
            Ok(done)
        })
    }

    /// Writes a pack's files into a folder, and [upgrades](Self::upgrade) them. Its mods go in `mods/` there, and are
    /// given too, in their order. If any of the files exists already, it writes none.
    pub fn upgrade_pack(pack: impl AsRef<Path>, into: impl AsRef<Path>) -> Result<(Upgraded, Vec<PathBuf>)> {
        let (folder, into) = (Folder::at(pack.as_ref())?, into.as_ref());
        if folder.holds == Holds::Everything {
            return Err(Error::refused(format!("{} is a folder, and not a pack", pack.as_ref().display())));
        }
        let sources = folder.read()?.without_stock_scripts();
        let mut files = BTreeMap::from_iter(for_git(into).map(|(file, text)| (file, text.as_bytes())));
        for (file, bytes) in sources.iter() {
            let is_plain =
                |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
            if !counts(file) || !file.split('/').all(is_plain) {
                return Err(Error::refused(format!(
                    "the pack is damaged: {file:.200} cannot be a project's file"
                )));
            }
            files.insert(file.into(), bytes);
        }
        write_new(into, &files)?;
        for part in ["methods", "games"] {
            std::fs::create_dir_all(into.join(part)).map_err(Error::file(into))?;
        }
        let has_files = |name: &&str| sources.iter().any(|(file, _)| split_mod(file).0 == Some(name));
        let mods: Vec<_> =
            sources.mods().into_iter().filter(has_files).map(|it| into.join("mods").join(it)).collect();
        Ok((Self::upgrade(into, &mods)?, mods))
    }
}

/// Each step leaves a project that plays as it did, so a kill between two loses nothing.
fn upgrade_scripts(folder: &Folder, writer: &mut Writer<'_>, done: &mut Upgraded) -> Result<()> {
    let written = folder.read_as_written()?;
    let mut sources = written.clone().with_stock_scripts();
    for (file, ..) in written.layered("scripts/", ".lua") {
        let (layer, path) = (file.trim_end_matches(split_mod(file).1), split_mod(file).1);
        let Some(copy) = Copy::of(&sources, file) else {
            if stock::today(path).is_some() || sources.get(file).is_none() {
                writer.delete(file)?;
                done.deleted.push(file.into());
            }
            continue;
        };
        let is_current = copy.is_current();
        let is_ejected = copy.is_ejected;
        let (added, rest) = match copy.take_apart(&sources) {
            (added, Rest::Edited(text)) => (added, Rest::Edited(copy.with_todays_comments(text))),
            other => other,
        };
        if let Some(added) = added {
            let own = free_name(&sources, &format!("{layer}{ADD}{}", added.to.replace('.', "/")), path);
            writer.write_like(&own, &added.text(), file)?;
            sources.apply(&[(own.clone(), Some(Contents::from(added.text().as_str())))].into());
            done.moved.push((file.into(), own));
        }
        let today = stock::today(path).unwrap_or_default();
        match rest {
            Rest::Marked(line) => done.errors.push(needs_a_hand(file, line)),
            _ if is_current => {}
            Rest::Stock if !is_ejected => {
                writer.delete(file)?;
                done.deleted.push(file.into());
            }
            Rest::Stock => writer.write_copy(file, today, today).map(|()| done.merged.push(file.into()))?,
            Rest::Edited(text) => {
                writer.write_copy(file, &text, today).map(|()| done.merged.push(file.into()))?
            }
            Rest::Conflict(text) => {
                writer.write_copy(file, &text, today)?;
                let line = text.lines().position(|line| line.starts_with("<<<<<<< ")).unwrap_or(0);
                done.errors.push(needs_a_hand(file, line as u32 + 1));
            }
        }
    }
    Ok(())
}

fn needs_a_hand(file: &str, line: u32) -> Problem {
    let message = "this needs a hand, since both you and this release have changed the same lines: keep what you want of \
                   those from <<<<<<< to >>>>>>>, or delete the file to get the stock script";
    Problem::at(file, line, message)
}

/// `STEM.lua` or, if that is taken, a file in the folder `STEM` that is named after the copy.
fn free_name(sources: &Sources, stem: &str, copy: &str) -> String {
    let name = copy.trim_start_matches("scripts/").trim_end_matches(".lua").replace('/', "_");
    let own = (!stem.ends_with("/fields")).then(|| format!("{stem}.lua"));
    let name = name.trim_start_matches("fields_");
    let others = (1..)
        .map(|nth| if nth == 1 { format!("{stem}/{name}.lua") } else { format!("{stem}/{name}_{nth}.lua") });
    own.into_iter().chain(others).find(|file| sources.get(file).is_none()).unwrap_or_default()
}

/// The declarations for editors leave `scripts/`, unless the team has settings of its own that look for them there.
fn upgrade_types(folder: &Folder, writer: &mut Writer<'_>, done: &mut Upgraded) -> Result<()> {
    let is_untouched = |file: &str| {
        let held = std::fs::read_to_string(folder.root.join(file)).ok();
        held.zip(stock::of_version_1(file)).is_some_and(|(held, first)| stock::reads_the_same(&held, first))
    };
    if is_untouched(types::SETTINGS) {
        writer.write_like(types::SETTINGS, &types::settings_text(), types::SETTINGS)?;
    }
    let settings = std::fs::read_to_string(folder.root.join(types::SETTINGS));
    let looks_among_scripts = settings.is_ok_and(|it| !it.contains(types::FOLDER.trim_end_matches('/')));
    for entry in std::fs::read_dir(folder.root.join(TYPES)).into_iter().flatten().flatten() {
        let file = format!("{TYPES}{}", entry.file_name().to_string_lossy());
        let is_generated = entry.file_name() == types::GENERATED;
        if is_untouched(&file) || (is_generated && !looks_among_scripts) {
            writer.delete(&file)?;
            done.deleted.extend((!looks_among_scripts).then_some(file));
        }
    }
    Ok(())
}
