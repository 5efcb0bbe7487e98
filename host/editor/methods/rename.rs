//! Renames a node or a plan in all of a project's files, or in none.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::difference::at;
use super::subject::Subject;
use crate::editor::desk::Desk;
use crate::methods::field::{Field, Names};
use crate::methods::rewrite::Renaming;
use crate::methods::{METHODS, Recipe};
use crate::project::on_a_large_stack;
use crate::{Error, Preset, Project, Result, Values, files};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    /// `plan.nodes` or `plan.plans`.
    map: String,
    from: String,
    to: String,
}

impl Rename {
    pub fn reversed(&self) -> Self {
        Self { map: self.map.clone(), from: self.to.clone(), to: self.from.clone() }
    }

    pub fn check(&self, subject: &Subject) -> Result<()> {
        let (Self { map, from, to }, wanted) = (self, subject.wanted()?);
        let cause = match at(&wanted, map) {
            _ if !["plan.nodes", "plan.plans"].contains(&map.as_str()) => {
                "only nodes and plans can be renamed".into()
            }
            entries if entries[from.as_str()].is_nil() => format!("this mind's files have no `{from:.100}`"),
            entries if !entries[to.as_str()].is_nil() => format!("there is a `{to:.100}` already"),
            _ if to.is_empty() || to.contains('.') => "a name is short and has no dot".into(),
            _ => return Ok(()),
        };
        Err(Error::refused(cause))
    }

    /// The minds that have the very same entry, since they extend or include one another.
    fn minds(&self, project: &Project, mind: &str) -> BTreeSet<String> {
        let minds = &project.library.minds;
        let has_it =
            |name: &&String| minds[*name].tree.at(&self.map).is_some_and(|it| it.child(&self.from).is_some());
        let builds_on = |name: &str, other: &str| {
            let included = minds[name].tree.at("plan.include").map(|it| it.value()).unwrap_or_default();
            minds[name].parents.get("plan").is_some_and(|parent| parent == other)
                || included.items().iter().chain([&included]).any(|it| it.as_text() == Some(other))
        };
        let mut found = BTreeSet::from([mind.to_owned()]);
        while let Some(next) = minds.keys().filter(has_it).find(|name| {
            !found.contains(*name) && found.iter().any(|it| builds_on(name, it) || builds_on(it, name))
        }) {
            found.insert(next.clone());
        }
        found
    }

    /// Gives the files that it has written.
    pub fn carry_out(&self, desk: &Desk, mind: &str, field: &Field) -> Result<Vec<String>> {
        let project = desk.project();
        let minds = self.minds(&project, mind);
        if let Some(other) = minds.iter().find(|other| !desk.overrides(other).is_empty()) {
            return Err(Error::refused(format!(
                "`{other}` has this too, and has unsaved changes; save or revert those first"
            )));
        }
        let names = if self.map == "plan.nodes" { Names::Nodes } else { Names::Plans };
        let renaming = Renaming { map: &self.map, names, old: &self.from, new: &self.to, field };
        let (renamed, scenarios) = on_a_large_stack(|| {
            Ok((self.in_minds(&project, &minds, &renaming)?, in_scenarios(&project, &minds, &renaming)?))
        })?;
        let mut written = project.write_over(&renamed)?;
        for (file, text) in scenarios {
            files::write(&project.storage()?.join(&file), text.as_bytes())?;
            written.push(file);
        }
        desk.set_overrides(mind, Values::new(), Some(&renamed))?;
        Ok(written)
    }

    fn in_minds(
        &self,
        project: &Project,
        minds: &BTreeSet<String>,
        renaming: &Renaming<'_>,
    ) -> Result<Project> {
        let (library, mut texts) = (&project.library, Vec::new());
        for mind in minds {
            let own = &library.minds[mind];
            for method in METHODS {
                let file = library.sources.for_saving(&format!("methods/{mind}/{method}.lua"));
                let Some(text) = project.file(&file) else { continue };
                let mut text = renaming.method(method, text);
                // A root that goes without saying has to be named now.
                let root = library.stated(&Recipe::of(mind))?["plan"]["root"].clone();
                if method == "plan"
                    && own.tree.at("plan.root").is_none()
                    && root.as_text() == Some(&self.from)
                {
                    text = renaming.as_the_root(&file, &text)?;
                }
                texts.push((file, text));
            }
            for held in own.presets.values() {
                let values = renaming.values(&held.preset.values);
                if values != held.preset.values {
                    texts.push((held.file.to_string(), Preset { values, ..held.preset.clone() }.to_text()));
                }
            }
        }
        project.with_files(texts).map_err(|error| {
            let said = format!(
                "nothing was renamed, since not every use of `{}` is written out plainly:",
                self.from
            );
            [Error::refused(said).into_problems(), error.into_problems()].concat().into()
        })
    }
}

fn in_scenarios(
    project: &Project,
    minds: &BTreeSet<String>,
    renaming: &Renaming<'_>,
) -> Result<Vec<(String, String)>> {
    let mut texts = Vec::new();
    for scenario in project.scenarios()?.0.iter().filter(|it| minds.contains(&it.mind)) {
        let file = scenario.file();
        let text = files::decode(file, &files::read(&project.storage()?.join(file))?)?;
        texts.extend(
            Some(renaming.scenario(&text)).filter(|new| *new != text).map(|new| (file.to_owned(), new)),
        );
    }
    Ok(texts)
}
