//! The files from which lua-language-server completes and checks a project. No script among them is ever run.

use std::path::Path;

use super::scaffold::{Texts, is_taken};
use super::scripts::{Copy, stub};
use super::{Project, on_a_large_stack};
use crate::sources::{Sources, TYPES, slashed, stock_files};
use crate::{Error, Result, files, manual};

/// They are made afresh by each release, and stay out of version control.
pub const FOLDER: &str = ".hotwit/types/";
pub const GENERATED: &str = "generated.lua";
pub const SETTINGS: &str = ".luarc.json";

impl Project {
    /// Brings what lua-language-server reads up to date with this release, the scripts' fields and the games. Gives the
    /// paths of the files that changed.
    pub fn write_types(&self) -> Result<Vec<String>> {
        let root = self.own_folder()?;
        // Settings that predate that folder look among the scripts, where the team may have made the files its own.
        let settings = files::read(&root.join(SETTINGS)).ok();
        let is_among_scripts = root.join(TYPES).join(GENERATED).exists()
            && settings.is_none_or(|it| !String::from_utf8_lossy(&it).contains(FOLDER.trim_end_matches('/')));
        let mut texts = if is_among_scripts {
            let mut texts = self.declarations_in(TYPES);
            texts.retain(|file, _| file.ends_with(GENERATED) || !is_taken(&root.join(file)));
            texts
        } else {
            let texts = self.types()?;
            remove_others(root, &texts)?;
            texts
        };
        if !is_taken(&root.join(SETTINGS)) && !is_among_scripts {
            texts.insert(SETTINGS.into(), settings_text());
        }
        texts.retain(|file, text| {
            !std::fs::read_to_string(root.join(file)).is_ok_and(|held| held.lines().eq(text.lines()))
        });
        texts.iter().try_for_each(|(file, text)| files::write(&root.join(file), text.as_bytes()))?;
        Ok(texts.into_keys().collect())
    }

    /// The files of [`FOLDER`]: the declarations, and an outline of each stock script that the team has no copy of.
    pub(super) fn types(&self) -> Result<Texts> {
        on_a_large_stack(|| {
            let mut texts = self.declarations_in(FOLDER);
            for (path, stem, source) in Sources::stock().under("scripts/", ".lua") {
                let outline =
                    Copy::of(&self.library.sources, path).is_none().then(|| stub(path, source)).flatten();
                texts.extend(outline.map(|outline| (format!("{FOLDER}stock/{stem}.d.lua"), outline)));
            }
            Ok(texts)
        })
    }

    fn declarations_in(&self, folder: &str) -> Texts {
        let fixed = stock_files()
            .filter_map(|(file, text)| Some((file.strip_prefix(TYPES)?.to_owned(), text.into())));
        let all = fixed.chain([(GENERATED.to_owned(), manual::annotations(&self.library))]);
        all.map(|(name, text)| (format!("{folder}{name}"), text)).collect()
    }
}

/// The outlines of scripts that have been ejected, or are no longer among the stock.
fn remove_others(root: &Path, wanted: &Texts) -> Result<()> {
    for entry in walkdir::WalkDir::new(root.join(FOLDER).join("stock")).into_iter().flatten() {
        let file = slashed(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        if file.ends_with(".d.lua") && !wanted.contains_key(&file) {
            std::fs::remove_file(entry.path()).map_err(Error::file(entry.path()))?;
        }
    }
    Ok(())
}

/// The settings that the stock files are checked under, with the types in place of the folders that only hotwit has.
pub fn settings_text() -> String {
    let library = format!(r#"  "workspace.library": ["{}"],"#, FOLDER.trim_end_matches('/'));
    let lines = include_str!("../../.luarc.json").lines();
    lines
        .flat_map(|line| [if line.contains("workspace.ignoreDir") { &library } else { line }, "\n"])
        .collect()
}
