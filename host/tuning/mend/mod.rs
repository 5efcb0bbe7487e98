//! Finds the smallest change of tunables that makes one pinned decision hold, and breaks no other.

mod dial;
mod jury;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::dial::{Dials, Turns};
use self::jury::Jury;
use crate::scenario::{Pinned, Scenario};
use crate::{Error, Host, Problem, Project, Result, Values};

/// How many changes are offered, or told of as breaking other pins.
const MOST_TOLD: usize = 3;

/// What has come of looking for values that make a scenario hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mending {
    /// The scenario's file, if it has one.
    pub file: String,
    /// Its agent's mind.
    pub mind: String,
    /// Whether it holds with no change.
    pub holds: bool,
    /// The changes that make it hold and keep every other that holds now. The smallest comes first: it moves the fewest
    /// values, and those by the least share of their ranges. If there is none, none was found; that is no proof.
    pub changes: Vec<Mend>,
    /// If there is none, the smallest that make it hold but break others.
    pub refused: Vec<Mend>,
    /// The files of all the scenarios that those break.
    pub conflicts: Vec<String>,
    /// The other scenarios that fail now, and still would.
    pub failing: Vec<String>,
    /// The Plan that the agent already has when the scenario begins, and keeps to. It may not be free to leave that.
    pub keeps_to: Option<String>,
    /// How many values it could move.
    pub tunables: usize,
    /// The tunables that it could not, because the scenario gives its agent values of its own for them.
    pub hidden: Vec<String>,
    /// How many sets of values it has tried.
    pub tried: u64,
    /// Whether it was told to stop before it had finished.
    pub was_stopped: bool,
}

/// A change of some of a mind's tunables.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mend {
    /// Each value that it moves.
    pub moves: Vec<Move>,
    /// The files of the scenarios that hold now, and would not.
    pub breaks: Vec<String>,
}

/// One value of a [`Mend`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Its PATH.
    pub path: String,
    /// What it is.
    pub from: f64,
    /// What it would be.
    pub to: f64,
    /// The preset that the scenario's agent has it from, and so where it has to be changed. Otherwise it is the Method's.
    pub preset: Option<String>,
}

impl Project {
    /// Looks for a change that makes a scenario hold: the one that has `name` in its path or, with none given, the one
    /// that fails. `go_on` is told often how many sets of values have been tried, and can stop the search.
    pub fn mend(&self, name: Option<&str>, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Mending> {
        let mut others = self.scenarios_to_keep()?;
        let wanted = others.remove(pick(self, &others, name)?);
        mend(self, &wanted, others, go_on)
    }

    /// Likewise, for a decision that need not have been saved.
    pub fn mend_pinned(&self, pinned: &Pinned, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Mending> {
        mend(self, &pinned.scenario, self.scenarios_to_keep()?, go_on)
    }

    fn scenarios_to_keep(&self) -> Result<Vec<Scenario>> {
        let (scenarios, mut problems) = self.scenarios()?;
        if problems.is_empty() {
            return Ok(scenarios);
        }
        problems
            .push(Problem::new("a change has to keep every scenario, so they must all be readable first"));
        Err(problems.into())
    }
}

impl Mend {
    /// Writes each value into the Method file, or the preset, that it comes from. Gives the files that changed.
    pub fn save(&self, project: &Project, mind: &str) -> Result<Vec<String>> {
        let mut homes = BTreeMap::<_, Values>::new();
        for Move { path, to, preset, .. } in &self.moves {
            homes.entry(preset).or_default().insert(path.clone(), (*to).into());
        }
        let mut files = Vec::new();
        for (home, values) in homes {
            let Some(name) = home else {
                files.extend(project.save_values(mind, &values)?);
                continue;
            };
            let now = project.reopen()?;
            let found = now.presets(mind)?.find(|(known, _)| known == name).map(|(_, preset)| preset.clone());
            let mut preset = found.ok_or_else(|| Error::refused(format!("the preset `{name}` has gone")))?;
            preset.values.extend(values);
            files.push(now.save_preset(mind, name, &preset, true)?);
        }
        Ok(files)
    }
}

/// Of several that go by a name, it is the one that fails.
fn pick(project: &Project, scenarios: &[Scenario], name: Option<&str>) -> Result<usize> {
    let file = |&place: &usize| scenarios[place].file();
    let mut named: Vec<_> = (0..scenarios.len()).filter(|it| file(it).contains(name.unwrap_or(""))).collect();
    if let Some(name) = name {
        let is_just_that = |it: &usize| file(it) == name || file(it).ends_with(&format!("/{name}.lua"));
        match (named.iter().copied().find(is_just_that), &named[..]) {
            (Some(place), _) | (None, &[place]) => return Ok(place),
            (None, []) => return Err(Error::unknown("scenario", name, scenarios.iter().map(Scenario::file))),
            _ => {}
        }
    }
    let mut host = Host::new(project, 0)?;
    named.retain(|&place| !scenarios[place].play(&mut host).is_ok_and(|it| it.failure.is_none()));
    match named[..] {
        [place] => Ok(place),
        [] => Err(Error::refused(
            "no scenario fails, so there is nothing to mend; `hotwit pin RUN --at TIME --plan NAME` says what a \
             decision should have been",
        )),
        _ => {
            let files: Vec<_> = named.iter().map(file).collect();
            Err(Error::refused(format!("several scenarios fail, so name one: {}", files.join(", "))))
        }
    }
}

fn mend(
    project: &Project,
    wanted: &Scenario,
    others: Vec<Scenario>,
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Mending> {
    let dials = Dials::new(project, &wanted.recipe())?;
    let mut jury = Jury::new(project, &dials, wanted, others, go_on)?;
    let holds = jury.hear(&Turns::new()).passes;
    let (mut found, mut missed) = if holds { <_>::default() } else { search::search(&dials, &mut jury) };
    found.truncate(MOST_TOLD);
    missed.retain(|_| found.is_empty());

    let mut refused = Vec::<Mend>::new();
    for turns in &missed {
        let breaks = jury.broken(turns);
        // A larger change is worth telling of only if it spares something.
        if refused.iter().all(|smaller| smaller.breaks.iter().any(|file| !breaks.contains(file))) {
            refused.push(Mend { moves: dials.moves(turns), breaks });
        }
    }
    let conflicts: BTreeSet<_> = refused.iter().flat_map(|it| it.breaks.clone()).collect();
    refused.truncate(MOST_TOLD);
    Ok(Mending {
        file: wanted.file().into(),
        mind: wanted.mind.clone(),
        holds,
        changes: found.iter().map(|turns| Mend { moves: dials.moves(turns), breaks: Vec::new() }).collect(),
        refused,
        conflicts: conflicts.into_iter().collect(),
        failing: jury.still_failing(found.first().unwrap_or(&Turns::new())),
        keeps_to: jury.kept_plan(),
        tunables: dials.all.len(),
        hidden: dials.hidden.clone(),
        tried: jury.tried(),
        was_stopped: jury.is_stopped(),
    })
}
