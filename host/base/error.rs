//! What can go wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::words;

words! {
    /// What has gone wrong. A program goes by this, and a person reads the message.
    #[derive(Default)]
    ProblemKind {
        /// Something in a frame, an edit or a request is not allowed.
        #[default]
        BadInput = "bad_input",
        /// Something in a file is not allowed, or is odd.
        BadFile = "bad_file",
        /// There is no mind, PATH, request or the like of this name.
        UnknownName = "unknown_name",
        /// The entity is not there, or has no mind.
        NoSuchAgent = "no_such_agent",
        /// The Operate has ended, or the tick is not among those kept.
        Gone = "gone",
        /// A frame is past one of the limits.
        OverLimit = "over_limit",
        /// A later release wrote this.
        NewerFormat = "newer_format",
        /// A file could not be read or written.
        Io = "io",
        /// A save has not taken effect. The reply's errors say why.
        ReloadRefused = "reload_refused",
        /// A value names nothing, and is passed over.
        Ignored = "ignored",
        /// An edit does not reach some agents, because a later layer sets the same value.
        HiddenEdit = "hidden_edit",
        /// A frame has a name that no game file declares.
        Undeclared = "undeclared",
        /// Something has been let go or rounded, by a restore, a recording or a frame.
        Dropped = "dropped",
        /// A script has raised an error.
        ScriptFailed = "script_failed",
        /// A script was stopped for its steps.
        OutOfSteps = "out_of_steps",
        /// A script was stopped for time that steps do not count.
        OutOfTime = "out_of_time",
        /// A script has filled the heap.
        OutOfMemory = "out_of_memory",
        /// An agent has met a cap, or its scripts have something to say.
        AgentWarning = "agent_warning",
        /// The self-check has found a tick that does not repeat.
        NotRepeatable = "not_repeatable",
    }
}

/// One thing that is wrong, with its place and its subject when it has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Problem {
    /// The file, from the project's root, with `/` between folders.
    pub file: Option<String>,
    /// The line, counted from 1 at the top of the file.
    pub line: Option<u32>,
    /// What was found, and what is allowed.
    pub message: String,
    /// What has gone wrong.
    pub kind: ProblemKind,
    /// The entity whose part of a frame it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<u64>,
    /// The agent that met it, or that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<u64>,
    /// The PATH of the Method value that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Problem {
    /// A problem that belongs to no file.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// A problem at a line of a file.
    pub fn at(file: &str, line: u32, message: impl Into<String>) -> Self {
        Self {
            file: Some(file.into()),
            line: Some(line.max(1)),
            kind: ProblemKind::BadFile,
            ..Self::new(message)
        }
    }

    pub(crate) fn of_kind(self, kind: ProblemKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn at_path(self, path: &str) -> Self {
        Self { path: (!path.is_empty()).then(|| path.into()), ..self }
    }

    /// Puts a place, such as a key of a frame, before the message.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn in_entity(self, id: u64) -> Self {
        Self { entity: Some(id), ..self.within(format_args!("entity {id}")) }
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
        Problem::new(unknown(what, name, known)).of_kind(ProblemKind::UnknownName).into()
    }

    /// Everything that is wrong, as a list.
    pub fn into_problems(self) -> Vec<Problem> {
        match self {
            Self::Refused(problems) => problems,
            other => vec![Problem::new(other.to_string()).of_kind(ProblemKind::Io)],
        }
    }

    pub(crate) fn map_problems(self, change: impl FnMut(Problem) -> Problem) -> Self {
        Self::Refused(self.into_problems().into_iter().map(change).collect())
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
    let hint = match closest(&name, &known) {
        None if known.is_empty() => "there are none".into(),
        Some(other) => format!("did you mean `{other}`?"),
        None => {
            let mut seen = std::collections::BTreeSet::new();
            let mut distinct = known.iter().map(AsRef::as_ref).filter(|name| seen.insert(*name));
            let names: Vec<&str> = distinct.by_ref().take(20).collect();
            let more = if distinct.next().is_some() { ", ..." } else { "" };
            format!("expected one of {}{more}", names.join(", "))
        }
    };
    format!("unknown {what} `{name}`; {hint}")
}

/// The known name that a mistyped one was most likely meant to be.
pub fn closest<'a, S: AsRef<str>>(name: &str, known: &'a [S]) -> Option<&'a str> {
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), other);
    let closest = known.iter().rev().map(AsRef::as_ref).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    closest.filter(|other| likeness(other) >= 0.6)
}
