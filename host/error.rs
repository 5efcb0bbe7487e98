//! What can go wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// One thing that is wrong, with its place when it has one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file, from the project's root, with `/` between folders.
    pub file: Option<String>,
    /// The line, counted from 1 at the top of the file.
    pub line: Option<u32>,
    /// What was found, and what is allowed.
    pub message: String,
}

impl Problem {
    /// A problem that belongs to no file.
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }

    /// A problem at a line of a file.
    pub fn at(file: &str, line: u32, message: impl Into<String>) -> Self {
        Self { file: Some(file.into()), line: Some(line.max(1)), message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.message),
            (Some(file), None) => write!(f, "{file}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

/// Why a call did nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A project, frame, edit or stored file was refused, for all of these reasons.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Refused(Vec<Problem>),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A refusal for one reason.
    pub fn refused(message: impl Into<String>) -> Self {
        Problem::new(message).into()
    }

    /// A refusal of a name that is not among the known ones. It suggests the closest.
    pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        Self::refused(unknown(what, name, known))
    }

    /// Everything that is wrong, as a list.
    pub fn into_problems(self) -> Vec<Problem> {
        match self {
            Self::Refused(problems) => problems,
            other => vec![Problem::new(other.to_string())],
        }
    }

    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Refused(vec![problem])
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self::Refused(problems)
    }
}

/// "unknown field `wieght`; did you mean `weight`?", or what there is to choose from.
pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let name: String = name.chars().take(100).collect();
    let likeness = |other: &S| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), other.as_ref());
    let closest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match closest {
        None => "there are none".into(),
        Some(other) if likeness(other) >= 0.6 => format!("did you mean `{}`?", other.as_ref()),
        Some(_) => {
            let names: Vec<&str> = known.iter().take(20).map(AsRef::as_ref).collect();
            let more = if known.len() > names.len() { ", ..." } else { "" };
            format!("expected one of {}{more}", names.join(", "))
        }
    };
    format!("unknown {what} `{name}`; {hint}")
}
