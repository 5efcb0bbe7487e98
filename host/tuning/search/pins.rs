//! The pinned decisions that tuning has to keep to.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::lock;
use crate::scenario::Scenario;
use crate::{Host, Problem, Project, Result, Values};

/// The files of the scenarios that each set of values breaks.
type Known = HashMap<Values, Vec<String>>;

#[derive(Default)]
pub struct Pins {
    scenarios: Vec<Scenario>,
    /// The host that plays them, and what has come of it.
    tester: Option<Mutex<(Host, Known)>>,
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
        Ok(Self { scenarios, tester: host.map(|host| Mutex::new((host, HashMap::new()))) })
    }

    /// It changes whenever one of them does.
    pub fn digest(&self) -> u64 {
        self.scenarios.iter().fold(0, |digest, it| {
            xxhash_rust::xxh3::xxh3_64_with_seed(it.data().to_string().as_bytes(), digest)
        })
    }

    /// The files of those that do not hold under these values.
    pub fn broken(&self, values: Values) -> Vec<String> {
        let Some(tester) = &self.tester else { return Vec::new() };
        let (host, known) = &mut *lock(tester);
        let broken = known.entry(values).or_insert_with_key(|values| {
            let mut holds =
                |it: &Scenario| it.under(&it.presets, values).play(host).is_ok_and(|it| it.failure.is_none());
            self.scenarios.iter().filter(|it| !holds(it)).map(|it| it.file().into()).collect()
        });
        broken.clone()
    }
}
