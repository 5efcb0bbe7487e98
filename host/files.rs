//! Reading and writing the files that users keep.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Problem, Result};

/// Replaces a file in one step, so that a crash leaves the old contents or the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // Opened as an ordinary file, because a temporary one would be readable by its owner alone.
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(Error::file(path))
}

/// Bytes as text: UTF-8, unless a byte-order mark says otherwise.
pub(crate) fn decode(file: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
        return Err(Problem::at(file, line as u32, "this is not UTF-8 text; save the file as UTF-8"));
    }
    Ok(text.into_owned())
}

/// Parses JSON, naming the key and line at fault.
pub(crate) fn parse_json<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Problem> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        Problem::at(file, error.inner().line() as u32, error.to_string().replace(".?:", ":"))
    })?;
    reader.end().map_err(|error| Problem::at(file, error.line() as u32, error.to_string()))?;
    Ok(value)
}

/// A stored format: JSON with `format` and `version` beside its own keys.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    const FORMAT: &'static str;
    const VERSION: u32;

    fn to_json(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct Labelled<'a, T> {
            format: &'static str,
            version: u32,
            #[serde(flatten)]
            body: &'a T,
        }
        let labelled = Labelled { format: Self::FORMAT, version: Self::VERSION, body: self };
        serde_json::to_vec(&labelled).expect("stored types have only text keys")
    }

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Label {
            format: Option<String>,
            version: Option<u32>,
        }
        let text = decode(file, bytes)?;
        let label: Label = parse_json(file, &text)?;
        if label.format.as_deref() != Some(Self::FORMAT) {
            return Err(Problem::at(file, 1, format!("this is not a {} file", Self::FORMAT)).into());
        }
        check_version(file, label.version.unwrap_or(0), Self::VERSION)?;
        Ok(parse_json(file, &text)?)
    }

    fn read(path: &Path) -> Result<Self> {
        Self::from_json(&path.display().to_string(), &std::fs::read(path).map_err(Error::file(path))?)
    }
}

/// Refuses a format version that this release cannot read.
pub(crate) fn check_version(file: &str, found: u32, newest: u32) -> Result<(), Problem> {
    if (1..=newest).contains(&found) {
        return Ok(());
    }
    let hint = if found > newest { "; it needs a newer hotwit" } else { "" };
    Err(Problem::at(file, 1, format!("format version is {found}, and the newest known is {newest}{hint}")))
}

/// Refuses a name that could not be a file's on every system, or that would leave its folder.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    if plain && (1..=100).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::refused(format!("{name:?} cannot name a {what}; use up to 100 letters, digits, `_` and `-`")))
}
