//! The preset file format.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Problem, Values, files};

const VERSION: u32 = 1;

/// Named Method values that differ from a parent preset, or from the Method files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preset {
    /// A line for people.
    pub about: Option<String>,
    /// The preset of the same mind that this one builds on.
    pub parent: Option<String>,
    /// The values that differ, by PATH.
    pub values: Values,
}

/// Its keys are in alphabetical order, as they are written.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a preset, such as {\"version\": 1, \"values\": {}}")]
struct File {
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    #[serde(default, deserialize_with = "each_once")]
    values: Values,
    /// A preset typed by hand may leave it out, and is then of the first version.
    version: Option<u32>,
}

impl Preset {
    /// A preset with these values and no parent.
    pub fn new(values: Values) -> Self {
        Self { values, ..Self::default() }
    }

    /// Refuses a name that a preset cannot have, such as a path.
    pub fn check_name(name: &str) -> crate::Result<()> {
        crate::paths::check_name("preset", name)
    }

    pub(crate) fn parse(file: &str, text: &str) -> Result<Self, Problem> {
        // The version comes first, so that a newer file is not blamed for its newer keys.
        let json: serde_json::Value = files::parse_json(file, text)?;
        if let Some(version) = json["version"].as_u64() {
            files::check_version(file, version.try_into().unwrap_or(u32::MAX), VERSION)?;
        }
        let File { about, parent, values, .. } = files::parse_json(file, text)?;
        Ok(Self { about, parent, values })
    }

    /// Sorted and indented, so that it diffs well.
    pub(crate) fn to_text(&self) -> String {
        let Self { about, parent, values } = self.clone();
        let file = File { about, parent, values, version: Some(VERSION) };
        serde_json::to_string_pretty(&file).expect("a preset has only text keys") + "\n"
    }
}

/// The line on which each key is first written.
pub(crate) fn key_lines(text: &str) -> BTreeMap<String, u32> {
    let mut lines = BTreeMap::new();
    for (line, content) in (1..).zip(text.lines()) {
        for quoted in content.split('"').skip(1).step_by(2) {
            lines.entry(quoted.into()).or_insert(line);
        }
    }
    lines
}

/// JSON readers keep the last of two equal keys, which after a bad merge would hide the other without a word.
fn each_once<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Values, D::Error> {
    struct EachOnce;

    impl<'de> de::Visitor<'de> for EachOnce {
        type Value = Values;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("values by PATH")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Values, A::Error> {
            let mut values = Values::new();
            while let Some((path, value)) = entries.next_entry::<String, _>()? {
                if values.insert(path.clone(), value).is_some() {
                    return Err(de::Error::custom(format!("`{path}` is set twice")));
                }
            }
            Ok(values)
        }
    }

    deserializer.deserialize_map(EachOnce)
}
