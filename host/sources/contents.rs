//! What one of a project's files holds.

use std::borrow::Cow;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::is_table;
use crate::{Problem, files};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(Arc<str>),
    /// A workbook, or a rule table that is not UTF-8.
    Bytes {
        #[serde(rename = "base64", serialize_with = "to_base64", deserialize_with = "from_base64")]
        bytes: Arc<[u8]>,
        #[serde(skip, default = "IsStored::yes")]
        is_stored: IsStored,
    },
}

/// Whether a file has come from a pack or a run, where nobody can mend it. It is the same file either way.
#[derive(Clone, Copy, Debug, Eq)]
pub struct IsStored(bool);

impl IsStored {
    fn yes() -> Self {
        Self(true)
    }
}

impl PartialEq for IsStored {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for IsStored {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Contents {
    /// A rule table keeps its very bytes, because only its PlanMethod knows how to decode them.
    pub fn of(file: &str, bytes: &[u8]) -> Result<Self, Problem> {
        if is_table(file) {
            return Ok(str::from_utf8(bytes).map_or_else(
                |_| Self::Bytes { bytes: bytes.into(), is_stored: IsStored(false) },
                Self::from,
            ));
        }
        Ok(Self::Text(files::decode(file, bytes)?.into()))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_stored(&self) -> bool {
        matches!(self, Self::Bytes { is_stored: IsStored(true), .. })
    }

    /// Without a byte-order mark, and with every line ending as `\n`. A workbook is left as it is.
    pub fn as_any_system_saves_it(&self, file: &str) -> Cow<'_, [u8]> {
        let bytes = self.as_bytes().strip_prefix("\u{feff}".as_bytes()).unwrap_or(self.as_bytes());
        if !bytes.contains(&b'\r') || file.to_lowercase().ends_with(".xlsx") {
            return bytes.into();
        }
        let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        lines.collect::<Vec<_>>().join(&b'\n').into()
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes { bytes, .. } => bytes,
        }
    }
}

impl From<&str> for Contents {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
    BASE64_STANDARD
        .decode(String::deserialize(deserializer)?)
        .map(Into::into)
        .map_err(serde::de::Error::custom)
}
