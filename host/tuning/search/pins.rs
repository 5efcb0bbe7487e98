//! The pinned decisions that tuning has to keep to.

use std::collections::BTreeMap;
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::lock;
use crate::scenario::Scenario;
use crate::{Host, Problem, Project, Result, Values};

/// By a digest of some values and of the scenarios, the files of those that the values break.
pub type Verdicts = BTreeMap<String, Vec<String>>;

#[derive(Default)]
pub struct Pins {
    scenarios: Vec<Scenario>,
    /// It changes whenever one of them does.
    pub digest: u64,
    /// The host that plays them, and what has come of it.
    tester: Option<Mutex<(Host, Verdicts)>>,
}

impl Pins {
    /// A scenario that names no presets is about every goal of its mind. Any other is about those that start from them.
    pub fn new(project: &Project, mind: &str, presets: &[String]) -> Result<Self> {
        let (mut scenarios, mut problems) = project.scenarios()?;
        if !problems.is_empty() {
            problems.push(Problem::new(
                "tuning has to keep to the scenarios, so it waits until they can all be read",
            ));
            return Err(problems.into());
        }
        scenarios.retain(|it| it.mind == mind && (it.presets.is_empty() || it.presets == presets));
        scenarios.iter_mut().for_each(|it| *it = it.under(presets, &Values::new()));
        let host = scenarios.first().map(|_| Host::new(project, 0)).transpose()?;
        let digest = scenarios
            .iter()
            .fold(0, |digest, it| xxh3_64_with_seed(it.data().to_string().as_bytes(), digest));
        Ok(Self { scenarios, digest, tester: host.map(|host| Mutex::new((host, Verdicts::new()))) })
    }

    /// For a later process to recall, so that it need not play the scenarios again.
    pub fn verdicts_on(&self, each: impl Iterator<Item = Values>) -> Verdicts {
        each.filter(|_| self.tester.is_some())
            .map(|values| (self.key(&values), self.broken(&values)))
            .collect()
    }

    pub fn recall(&self, verdicts: &Verdicts) {
        if let Some(tester) = &self.tester {
            lock(tester).1.extend(verdicts.clone());
        }
    }

    /// The files of those that do not hold under these values.
    pub fn broken(&self, values: &Values) -> Vec<String> {
        let Some(tester) = &self.tester else { return Vec::new() };
        let (host, known) = &mut *lock(tester);
        let broken = known.entry(self.key(values)).or_insert_with(|| {
            let mut holds =
                |it: &Scenario| it.under(&it.presets, values).play(host).is_ok_and(|it| it.failure.is_none());
            self.scenarios.iter().filter(|it| !holds(it)).map(|it| it.file().into()).collect()
        });
        broken.clone()
    }

    fn key(&self, values: &Values) -> String {
        format!("{:x}", xxh3_64_with_seed(serde_json::json!(values).to_string().as_bytes(), self.digest))
    }
}
