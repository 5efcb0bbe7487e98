//! All of a project's scenarios.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Played, Scenario};
use crate::methods::read::read;
use crate::project::on_a_large_stack;
use crate::sandbox::DataReader;
use crate::sources::SCENARIOS;
use crate::{Error, Host, Problem, Project, Result, Values};

/// Which scenarios to run, and under what. The default is all of them, as they are written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only the files that have one of these in their paths.
    pub names: Vec<String>,
    /// Added to each agent's own, where its mind has them.
    pub presets: Vec<String>,
    /// Likewise.
    pub values: Values,
}

/// What came of a project's scenarios.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Of those that could be played.
    pub outcomes: Vec<Played>,
    /// Why the others could not.
    pub errors: Vec<Problem>,
    /// The files that a mod cannot run without its game's minds.
    pub skipped: Vec<String>,
}

impl Project {
    /// Plays the files in `scenarios/`, and in those of its mods, as they are now.
    pub fn test(&self, selection: &Selection) -> Result<Report> {
        let (mut scenarios, mut errors) = self.scenarios()?;
        let is_wanted =
            |file: &str| selection.names.is_empty() || selection.names.iter().any(|name| file.contains(name));
        let files =
            || scenarios.iter().map(Scenario::file).chain(errors.iter().filter_map(|it| it.file.as_deref()));
        if let Some(lost) = selection.names.iter().find(|name| !files().any(|file| file.contains(*name))) {
            return Err(Error::unknown("scenario", lost, files()));
        }
        scenarios.retain(|scenario| is_wanted(scenario.file()));
        errors.retain(|problem| problem.file.as_deref().is_none_or(is_wanted));
        let lacks_mind = |it: &mut Scenario| self.is_a_mod() && !self.minds().any(|mind| mind == it.mind);
        let skipped = scenarios.extract_if(.., lacks_mind).map(|scenario| scenario.file().into()).collect();

        let (mut host, mut outcomes) = (Host::new(self, 0)?, Vec::new());
        for scenario in self.lay_over(scenarios, selection)? {
            match scenario.play(&mut host) {
                Ok(outcome) => outcomes.push(outcome),
                Err(error) => errors.extend(error.into_problems()),
            }
        }
        Ok(Report { outcomes, errors, skipped })
    }

    /// Reads the scenario files without playing them, and refuses any that is not well formed. Gives the names in
    /// them that the project does not have, which is no reason to stop a game.
    pub fn check_scenarios(&self) -> Result<Vec<Problem>> {
        let (scenarios, errors) = self.scenarios()?;
        let stale =
            scenarios.iter().filter(|_| !self.is_a_mod()).filter_map(|scenario| scenario.check(self).err());
        if errors.is_empty() {
            Ok(stale.flat_map(Error::into_problems).collect())
        } else {
            Err(errors.into())
        }
    }

    /// Those that are well formed, and what is wrong with the rest.
    pub(crate) fn scenarios(&self) -> Result<(Vec<Scenario>, Vec<Problem>)> {
        on_a_large_stack(|| {
            let (reader, mut problems, mut scenarios) = (DataReader::new()?, Vec::new(), Vec::new());
            let sources = self.scenario_files(&mut problems);
            for (file, _, source) in sources.under(&format!("{SCENARIOS}/"), ".lua") {
                let before = problems.len();
                let written = read(&reader, file, source, &mut problems).filter(|_| problems.len() == before);
                let made = written.map(|written| Scenario::new(self, written));
                scenarios.extend(made.and_then(|made| made.map_err(|found| problems.extend(found)).ok()));
            }
            Ok((scenarios, problems))
        })
    }

    /// A preset or a value that fits none of their minds is refused.
    fn lay_over(&self, mut scenarios: Vec<Scenario>, selection: &Selection) -> Result<Vec<Scenario>> {
        let mut unused: BTreeSet<_> = selection.presets.iter().chain(selection.values.keys()).collect();
        for scenario in &mut scenarios {
            let Ok(own) =
                self.presets(&scenario.mind).map(|all| all.map(|(name, _)| name).collect::<Vec<_>>())
            else {
                continue;
            };
            let added = selection.presets.iter().filter(|name| own.contains(&name.as_str()));
            let presets: Vec<_> = scenario.presets.iter().chain(added).cloned().collect();
            let values = self.those_that_fit(&scenario.mind, &presets, &selection.values)?;
            unused.retain(|name| !values.contains_key(*name) && !presets.contains(name));
            *scenario = scenario.under(&presets, &values);
        }
        if let Some(first) = scenarios.first().filter(|_| !unused.is_empty()) {
            let presets: Vec<_> =
                selection.presets.iter().filter(|it| unused.contains(it)).cloned().collect();
            let mut values = selection.values.clone();
            values.retain(|path, _| unused.contains(path));
            self.settings(&first.mind, &presets, &values)?;
        }
        Ok(scenarios)
    }
}
