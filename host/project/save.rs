//! Writes values back into a project's Method files.

use std::path::PathBuf;

use super::folder::Holds;
use super::{Contents, Project, on_a_large_stack, sources};
use crate::methods::field::Field;
use crate::methods::node::Node;
use crate::methods::rewrite::{Rewrite, Shared, changes, path_of};
use crate::methods::{METHODS, Recipe, Strictness, read_methods};
use crate::sandbox::DataReader;
use crate::sources::split_mod;
use crate::{Error, Problem, Result, Value, Values, files, paths};

const BUILT_IN: &str =
    "this is the built-in project, which has no files to save in; `hotwit new DIR` makes one of your own";

impl Project {
    /// Writes values, by PATH, into a mind's Method files as they are on disk now. Gives the files that changed.
    ///
    /// With mods, they go in the last mod's files.
    /// A table adds or replaces an entry, and `false` takes one away. Comments and layout are kept. A value in a
    /// local that is used elsewhere too gets a copy of its own, and one that is computed is refused. Nothing is
    /// written unless the new text gives exactly these values and leaves the mind's others as they were.
    pub fn save_values(&self, mind: &str, values: &Values) -> Result<Vec<String>> {
        self.check_writable()?;
        let now = self.reopen()?;
        now.write_over(&now.rewritten(mind, values)?)
    }

    /// This project with the values in its text, in memory only.
    pub(crate) fn rewritten(&self, mind: &str, values: &Values) -> Result<Self> {
        let recipe = Recipe { overrides: values.clone(), ..Recipe::of(mind) };
        let wanted = self.library.resolve_in_full(&recipe, Strictness::Strict, &mut Vec::new())?;
        self.rewritten_as(mind, &self.library.stated(&recipe)?, &wanted.mould.field)
    }

    /// Likewise, for all that a mind is to [state](crate::methods::Library::stated).
    pub(crate) fn rewritten_as(&self, mind: &str, wanted: &Value, field: &Field) -> Result<Self> {
        let attempt = |shared| {
            let texts = on_a_large_stack(|| self.texts_for(mind, wanted, field, shared))?;
            let project = self.with_files(texts)?;
            project.verify(mind, wanted).map(|()| project)
        };
        attempt(Shared::ChangeTheLocal).or_else(|_| attempt(Shared::Copy))
    }

    fn texts_for(
        &self,
        mind: &str,
        new: &Value,
        field: &Field,
        shared: Shared,
    ) -> Result<Vec<(String, String)>> {
        let old = self.as_written(mind)?;
        let changed = METHODS.into_iter().filter(|method| old[method] != new[method]);
        let texts = changed.map(|method| {
            let file = self.library.sources.for_saving(&format!("methods/{mind}/{method}.lua"));
            let parent = self.library.mind(mind)?.parents.get(method);
            let inherited = parent.and_then(|parent| self.library.minds.get(parent)?.tree.child(method));
            let (mut inherited, mut base) = (inherited.cloned(), parent.map_or("", String::as_str));
            if let Some(under) = self.under_a_mods_file(&file, mind, method)? {
                inherited.get_or_insert_with(|| under.clone()).merge(under);
                base = mind;
            }
            let blank = format!("return {{\n  extends = {base:?},\n}}\n");
            let field = &field.fields[method];
            let inherited = inherited.as_ref().map(Node::value).unwrap_or_default();
            let (old, new) = (&old[method], &new[method]);
            let rewrite = Rewrite { file: &file, method, field, old, new, inherited: &inherited, shared };
            let text = rewrite.apply(self.file(&file).unwrap_or(&blank))?;
            Ok((file, text))
        });
        texts.collect()
    }

    /// What a mod's file is laid over, if it extends its own mind or has yet to be written.
    fn under_a_mods_file(&self, file: &str, mind: &str, method: &str) -> Result<Option<Node>> {
        if split_mod(file).0.is_none() {
            return Ok(None);
        }
        let (reader, mut sources) = (DataReader::new()?, self.library.sources.clone());
        let own = self.file(file).map(|text| reader.run(file, text)).transpose()?;
        if own.is_some_and(|(own, _)| own["extends"].as_text() != Some(mind)) {
            return Ok(None);
        }
        let blank = format!("return {{ extends = {mind:?} }}");
        sources.apply(&[(file.into(), Some(blank.as_str().into()))].into());
        let mut written = read_methods(&sources, &reader, &mut Vec::new(), &mut Vec::new());
        Ok(written.get_mut(mind).and_then(|files| files.remove(method)).flatten())
    }

    /// A mind's Methods with their defaults, and no layer on top.
    pub(crate) fn as_written(&self, mind: &str) -> Result<Value> {
        Ok(self.library.stated(&Recipe::of(mind))?)
    }

    fn verify(&self, mind: &str, wanted: &Value) -> Result<()> {
        let got = self.as_written(mind)?;
        for method in METHODS {
            if let Some(change) = changes(&got[method], &wanted[method]).first() {
                let message = format!(
                    "{} would not come out as wanted, because of the way the file builds it; \
                     nothing was saved, so make this change in the file",
                    path_of(method, &change.keys)
                );
                return Err(Problem::at(&format!("methods/{mind}/{method}.lua"), 1, message).into());
            }
        }
        Ok(())
    }

    /// Writes the files in which `new` differs from this revision: all of them, or none.
    pub(crate) fn write_over(&self, new: &Self) -> Result<Vec<String>> {
        let changed = self.library.sources.changes_to(&new.library.sources);
        let mut before = Vec::new();
        for file in changed.keys() {
            let held = DiskFile::open(self, file)?;
            if held.text()?.as_deref() != self.file(file) {
                return Err(Problem::at(file, 1, "this changed on disk just now; save again").into());
            }
            before.push(held);
        }
        for (done, (held, text)) in before.iter().zip(changed.values()).enumerate() {
            held.write(text.as_ref().and_then(Contents::as_text).unwrap_or_default())
                .inspect_err(|_| before[..done].iter().for_each(DiskFile::restore))?;
        }
        Ok(changed.into_keys().collect())
    }

    pub(crate) fn check_writable(&self) -> Result<()> {
        if self
            .folder
            .as_ref()
            .is_some_and(|folder| folder.holds == Holds::Everything || !folder.mods.is_empty())
        {
            return Ok(());
        }
        self.check_not_packed()?;
        Err(Error::refused(BUILT_IN))
    }

    /// Where a file is on disk, or would be.
    pub(super) fn place_of(&self, file: &str) -> Result<PathBuf> {
        Ok(DiskFile::open(self, file)?.path)
    }
}

/// One of a project's files, as it was on disk when it was opened. It need not exist.
pub(crate) struct DiskFile {
    file: String,
    path: PathBuf,
    bytes: Option<Vec<u8>>,
    /// Nothing would read it from disk.
    is_built_in: bool,
}

impl DiskFile {
    pub fn open(project: &Project, file: &str) -> Result<Self> {
        project.storage()?;
        let outside = || Error::refused(format!("{file:.200} is not one of this project's files"));
        if split_mod(file).0.is_none() {
            project.check_not_packed()?;
        }
        let (root, within) = project.folder.as_ref().and_then(|it| it.locate(file)).ok_or_else(outside)?;
        if !sources::counts(file) || within.contains(['\\', ':']) {
            return Err(outside());
        }
        paths::check_portable(root, within)?;
        // Links are followed here, so that a write goes through one rather than replacing it.
        let named = root.join(within);
        let existing = named.ancestors().find(|path| path.symlink_metadata().is_ok()).ok_or_else(outside)?;
        let real = paths::real(existing).ok().filter(|real| paths::is_inside(real, root));
        let mut path = real.ok_or_else(outside)?;
        path.extend(named.strip_prefix(existing).map_err(|_| outside())?);
        let bytes = match path.metadata() {
            Ok(metadata) if !metadata.is_file() => return Err(outside()),
            Ok(metadata) => {
                sources::check_size(file, metadata.len())?;
                Some(files::read(&path)?)
            }
            Err(_) => None,
        };
        let is_built_in = split_mod(file).0.is_none() && project.own_folder().is_err();
        Ok(Self { file: file.into(), path, bytes, is_built_in })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    pub fn text(&self) -> Result<Option<String>> {
        Ok(self.bytes.as_ref().map(|bytes| files::decode(&self.file, bytes)).transpose()?)
    }

    /// Keeps the file's encoding and its byte-order mark.
    pub fn write(&self, text: &str) -> Result<()> {
        if self.is_built_in {
            return Err(Error::refused(BUILT_IN));
        }
        sources::check_size(&self.file, text.len() as u64)?;
        if self.path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(
                Problem::at(&self.file, 1, "this file is read-only; does it need checking out?").into()
            );
        }
        let marked = format!("\u{feff}{text}");
        let bytes = match self.bytes.as_deref().unwrap_or_default() {
            [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        };
        files::write(&self.path, &bytes)
    }

    /// After a failure, which is the one that gets reported.
    fn restore(&self) {
        match &self.bytes {
            Some(bytes) => drop(files::write(&self.path, bytes)),
            None => drop(std::fs::remove_file(&self.path)),
        }
    }
}
