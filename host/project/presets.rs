//! Saves, compares and bakes presets.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Project;
use crate::{Error, Preset, ProblemKind, Result, Settings, Value, Values, files, paths};

impl Project {
    /// A mind's presets, by name.
    pub fn presets(&self, mind: &str) -> Result<impl Iterator<Item = (&str, &Preset)>> {
        Ok(self.library.mind(mind)?.presets.iter().map(|(name, file)| (name.as_str(), &file.preset)))
    }

    /// Refuses a name that a preset of this mind could not be saved under on every system.
    pub fn check_preset_name(&self, mind: &str, name: &str) -> Result<()> {
        self.preset_file(mind, name).map(drop)
    }

    fn preset_file(&self, mind: &str, name: &str) -> Result<(String, PathBuf)> {
        paths::check_name("preset", name)?;
        let file = self.library.sources.for_saving(&format!("presets/{mind}/{name}.json"));
        self.place_of(&file).map(|path| (file, path))
    }

    /// Checks a preset and writes it as `presets/MIND/NAME.json`, in the last mod if there are any. Gives that path.
    pub fn save_preset(&self, mind: &str, name: &str, preset: &Preset, overwrite: bool) -> Result<String> {
        let exists = self.library.mind(mind)?.presets.contains_key(name);
        let (file, path) = self.preset_file(mind, name)?;
        let text = preset.to_text();
        if !overwrite && (exists || path.exists()) {
            return Err(Error::refused(format!(
                "{file} exists already; pick another name, or ask to overwrite it"
            )));
        }
        self.settings(mind, preset.parent.as_slice(), &preset.values)?;
        self.with_files([(file.as_str(), &text)])?;
        files::write(&path, text.as_bytes()).map(|()| file)
    }

    /// The values that differ between two lists of presets, by PATH. An empty list is the Method files, and a value
    /// that one side lacks is [`Value::Nil`] there.
    pub fn diff_presets(
        &self,
        mind: &str,
        from: &[String],
        to: &[String],
    ) -> Result<BTreeMap<String, (Value, Value)>> {
        Ok(differences(
            &self.settings(mind, from, &Values::new())?,
            &self.settings(mind, to, &Values::new())?,
        ))
    }

    /// Writes a preset's values, and its ancestors', into the Method files, as [`save_values`](Self::save_values) does.
    /// The preset stays.
    pub fn bake_preset(&self, mind: &str, name: &str) -> Result<Baked> {
        self.check_writable()?;
        let before = self.reopen()?;
        let mut values = Values::new();
        for file in before.library.lineage(mind, &[name.into()])? {
            let is_ignored = |path: &String| {
                let mut ignored = before.warnings().iter().filter(|it| it.kind == ProblemKind::Ignored);
                ignored.any(|it| it.file.as_deref() == Some(&*file.file) && it.path.as_ref() == Some(path))
            };
            values.extend(file.preset.values.clone().into_iter().filter(|(path, _)| !is_ignored(path)));
        }
        let after = before.rewritten(mind, &values)?;

        let mut shifted = Vec::new();
        for (other, _) in before.presets(mind)? {
            let [old, new] = [&before, &after].map(|it| it.settings(mind, &[other.into()], &Values::new()));
            shifted.extend((!differences(&old?, &new?).is_empty()).then(|| other.to_owned()));
        }
        Ok(Baked { files: before.write_over(&after)?, shifted })
    }
}

/// What came of baking a preset.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Baked {
    /// The Method files that changed.
    pub files: Vec<String>,
    /// The mind's other presets that now play differently, because they build on those files.
    pub shifted: Vec<String>,
}

fn differences(from: &Settings, to: &Settings) -> BTreeMap<String, (Value, Value)> {
    let value =
        |side: &Settings, path: &String| side.get(path).map(|it| it.value.clone()).unwrap_or_default();
    let pairs = from.keys().chain(to.keys()).map(|path| (path.clone(), (value(from, path), value(to, path))));
    pairs.filter(|(_, (from, to))| from != to).collect()
}
