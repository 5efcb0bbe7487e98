//! The lines of a goal's file. A release passes over the kinds and versions that it does not know, and leaves them there.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::files::Stored;
use crate::runtime::record::{Metrics, Run};
use crate::{Error, Result, Value};

const FORMAT: &str = "hotwit goal";
const VERSION: u32 = 1;

pub type Numbers = BTreeMap<String, f64>;

/// All that tuning needs to know of a run, so that a judgement outlives the recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seen {
    /// Its id.
    pub run: String,
    /// Its [`Run::measures`].
    pub metrics: Metrics,
    /// The tunable values that were played.
    pub weights: Numbers,
    /// Its [`Run::setup`].
    #[serde(default)]
    pub setup: Value,
}

impl Seen {
    pub(super) fn of(id: &str, run: &Run) -> Self {
        Self {
            run: id.into(),
            metrics: run.measures(),
            weights: run.weights.clone(),
            setup: run.setup.clone(),
        }
    }
}

/// Which way a metric should go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Way {
    More,
    Less,
}

/// What automatic tuning wants of a metric's mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// As much as can be had.
    Most,
    /// As little.
    Least,
    /// This much.
    Target(f64),
}

/// Something that a designer has said. A later one about the same thing takes its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Judgement {
    /// Stars for a whole run. The note is for people.
    #[non_exhaustive]
    Score {
        #[serde(flatten)]
        seen: Seen,
        stars: f64,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        note: String,
    },
    /// Stars for part of a run. Its metrics are the shares of that time.
    #[non_exhaustive]
    Stretch {
        #[serde(flatten)]
        seen: Seen,
        agent: Option<u64>,
        from_s: f64,
        to_s: f64,
        stars: f64,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        note: String,
    },
    /// One run over another or, in a tie, as good.
    #[non_exhaustive]
    Preference { better: Seen, worse: Seen, tie: bool },
    /// More or less of a metric than a run had or, with no run, than the starting point gives.
    #[non_exhaustive]
    Wish { metric: String, way: Way, run: Option<String>, than: Option<f64> },
}

impl Stored for Judgement {
    const FORMAT: &'static str = FORMAT;
    const VERSION: u32 = VERSION;
}

impl Judgement {
    pub(super) const KINDS: [&str; 4] = ["score", "stretch", "preference", "wish"];

    /// What it is about. A whole run's score goes by the run's id.
    pub fn key(&self) -> String {
        match self {
            Self::Score { seen, .. } => seen.run.clone(),
            Self::Stretch { seen, agent, from_s, to_s, .. } => {
                format!("{} {from_s} {to_s} {}", seen.run, agent.map_or("all".into(), |id| id.to_string()))
            }
            Self::Preference { better: Seen { run: a, .. }, worse: Seen { run: b, .. }, .. } => {
                format!("{} or {}", a.min(b), a.max(b))
            }
            Self::Wish { metric, run, .. } => format!("{metric} in {}", run.as_deref().unwrap_or("general")),
        }
    }

    /// The whole runs that it tells of.
    pub fn whole_runs(&self) -> Vec<&Seen> {
        match self {
            Self::Score { seen, .. } => vec![seen],
            Self::Preference { better, worse, .. } => vec![better, worse],
            Self::Stretch { .. } | Self::Wish { .. } => Vec::new(),
        }
    }

    /// The ids of the runs that it is about.
    pub fn runs(&self) -> Vec<&str> {
        match self {
            Self::Stretch { seen, .. } => vec![&seen.run],
            Self::Wish { run, .. } => run.as_deref().into_iter().collect(),
            _ => self.whole_runs().into_iter().map(|seen| &*seen.run).collect(),
        }
    }

    pub(crate) fn stars(&self) -> Option<f64> {
        match self {
            Self::Score { stars, .. } | Self::Stretch { stars, .. } => Some(*stars),
            _ => None,
        }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score { seen, stars, .. } => write!(f, "{stars} of 5 for {}", seen.run),
            Self::Stretch { seen, from_s, to_s, stars, .. } => {
                write!(f, "{stars} of 5 for {from_s:.1} s to {to_s:.1} s of {}", seen.run)
            }
            Self::Preference { better, worse, tie } => {
                write!(
                    f,
                    "{} is {} {}",
                    better.run,
                    if *tie { "as good as" } else { "better than" },
                    worse.run
                )
            }
            Self::Wish { metric, way, run, .. } => {
                let way = if *way == Way::More { "more" } else { "less" };
                write!(f, "{way} {metric} than {}", run.as_deref().unwrap_or("the starting point"))
            }
        }
    }
}

pub fn check_stars(stars: f64) -> Result<()> {
    if (1.0..=5.0).contains(&stars) {
        return Ok(());
    }
    Err(Error::refused(format!("the score is {stars}; expected 1 to 5")))
}

/// Any other line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Order {
    Start(Start),
    /// Takes back the judgement that has this key.
    Withdrawal {
        run: String,
    },
    /// With no value, it is held wherever the files have it.
    Lock {
        path: String,
        value: Option<f64>,
    },
    Unlock {
        path: String,
        hand_set: f64,
    },
    /// What the files had when judging began, so that a hand edit can be told. It repeats the starting presets,
    /// so that it stands if their own line is damaged.
    HandSet {
        presets: Vec<String>,
        values: Numbers,
    },
    /// What tuning has itself written. Finding one of these in the files later is no hand edit.
    Saved {
        values: Numbers,
    },
    /// In place of all earlier aims.
    Aims {
        aims: BTreeMap<String, Aim>,
    },
    /// A live run, scored or not. These have a file of their own.
    Run(Seen),
}

impl Stored for Order {
    const FORMAT: &'static str = FORMAT;
    const VERSION: u32 = VERSION;
}

/// Where tuning starts from, and what is played. The last one counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub presets: Vec<String>,
    pub setup: Value,
}
