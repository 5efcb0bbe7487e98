//! The calls named `methods.*`: forms, live changes and their history, saving, and whole files.

mod difference;
mod draft;
mod form;
mod readings;
mod rename;
mod source;
mod subject;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use draft::Draft;
use rename::Rename;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use subject::Subject;

use super::calls::parse;
use super::desk::Desk;
use crate::base::lock;
use crate::methods::Recipe;
use crate::script::Vm;
use crate::{Edit, Error, Host, Preset, Project, Result, Value, Values};

/// Enough for a step to look upright in a small plot.
const CURVE_SEGMENTS: u32 = 100;

#[derive(Default)]
pub(super) struct State {
    /// By mind. Held for the whole of a call, so that two pages take turns.
    drafts: Mutex<BTreeMap<String, Draft>>,
    /// A VM for plotting curves, and the revision that it is of.
    plotter: Mutex<Option<(Project, Vm)>>,
    /// A host for reading inputs in.
    copy: Mutex<Option<Host>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    mind: String,
    /// Whose presets and values to show.
    agent: Option<u64>,
    values: Values,
    reverts: Vec<String>,
    gesture: Option<String>,
    preset: Option<NewPreset>,
    rename: Option<Rename>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewPreset {
    name: String,
    parent: Option<String>,
    overwrite: bool,
}

pub(super) fn answer(desk: &Desk, call: &str, args: Json) -> Result<Json> {
    let project = desk.project();
    match call.trim_start_matches("methods.") {
        "files" => Ok(project
            .files()
            .filter(|file| project.file(file).is_some() && !file.ends_with(".base"))
            .collect()),
        "read" => source::read(&project, &parse(args)?),
        "check" => Ok(source::check(&project, &parse(args)?)),
        "merge" => source::merge(&project, &parse(args)?),
        "readings" => readings::readings(desk, &desk.methods, parse(args["agent"].clone())?),
        "write" => {
            let _turn = lock(&desk.methods.drafts);
            source::write(&project, &parse(args)?)
        }
        "curve" => plot(&desk.methods, project, &parse(args)?),
        call => about_a_mind(desk, call, parse(args)?),
    }
}

/// Answers with the form as it is afterwards.
fn about_a_mind(desk: &Desk, call: &str, request: Request) -> Result<Json> {
    let mut drafts = lock(&desk.methods.drafts);
    let Request { mind, agent, values, reverts, gesture, preset, rename } = request;
    let before = subject(desk, desk.project(), &mind, agent)?;
    let draft = drafts.entry(mind.clone()).or_default();
    let mut saved = None;
    match (call, preset, rename) {
        ("declarations", ..) => return form::declarations(&before),
        ("form", ..) => return form::form(desk, &before, draft),
        ("change", ..) => draft.change(desk, &before, &values, &reverts, gesture)?,
        ("undo", ..) => draft.undo(desk, &before)?,
        ("redo", ..) => draft.redo(desk, &before)?,
        ("keep", ..) => values.into_iter().for_each(|(path, seen)| draft.keep(path, seen)),
        ("save", ..) => saved = draft.save(desk, &before)?,
        ("save_preset", Some(preset), _) => {
            saved = Some(vec![save_preset(desk, &before, draft, agent, preset)?])
        }
        ("rename", _, Some(rename)) => saved = Some(draft.rename(desk, &before, rename)?),
        (other, ..) => return Err(Error::refused(format!("there is no call named `methods.{other:.100}`"))),
    }
    let mut form = form::form(desk, &subject(desk, desk.project(), &mind, agent)?, draft)?;
    form["saved"] = json!(saved);
    Ok(form)
}

fn subject(desk: &Desk, project: Project, mind: &str, agent: Option<u64>) -> Result<Subject> {
    // A game that is held at a breakpoint cannot be asked, but its Methods can still be read.
    let own = agent.and_then(|id| desk.with_host(move |host| host.recipe(id)).ok()?);
    let overrides = desk.overrides(mind);
    let recipe = own.filter(|own| own.mind == mind).unwrap_or_else(|| {
        let presets = desk.setup().filter(|setup| setup.game == mind).map(|setup| setup.presets);
        Recipe { presets: presets.unwrap_or_default(), overrides: overrides.clone(), ..Recipe::of(mind) }
    });
    Subject::new(project, recipe, overrides)
}

/// Moves the unsaved changes into a preset, and puts that on the agent that is being watched.
fn save_preset(
    desk: &Desk,
    subject: &Subject,
    draft: &mut Draft,
    agent: Option<u64>,
    new: NewPreset,
) -> Result<String> {
    let (NewPreset { name, parent, overwrite }, Subject { project, recipe, .. }) = (new, subject);
    let (mind, library) = (&recipe.mind, &project.library);
    let old = library.mind(mind)?.presets.get(&name).map(|file| file.preset.clone());
    // It cannot be its own parent, so it keeps what it had and takes the changes on top.
    let mut preset =
        old.filter(|_| parent.as_ref() == Some(&name)).unwrap_or(Preset { parent, ..Preset::default() });
    preset
        .values
        .retain(|path, _| !subject.overrides.keys().any(|over| path.starts_with(&format!("{over}."))));
    preset.values.extend(subject.overrides.clone());
    desk.with_host(|_| ())?;
    let file = project.save_preset(mind, &name, &preset, overwrite)?;

    draft.change(desk, subject, &Values::new(), &Vec::from_iter(subject.overrides.keys().cloned()), None)?;
    desk.set_overrides(mind, Values::new(), Some(&project.with_files([(file.as_str(), preset.to_text())])?))?;
    let others = recipe.presets.iter().filter(|it| **it != name).cloned();
    let (presets, mind) = (others.chain([name.clone()]).collect(), mind.clone());
    desk.with_host(move |host| {
        let agent = agent.filter(|&id| host.recipe(id).is_some_and(|it| it.mind == mind));
        agent.map_or(Ok(()), |agent| host.edit(&Edit::Presets { agent, presets }))
    })??;
    Ok(file)
}

/// A consideration's curve at even steps from 0 to 1, from the project's own `curves.lua`.
fn plot(state: &State, project: Project, consideration: &Value) -> Result<Json> {
    let mut plotter = lock(&state.plotter);
    let (_, vm) = match plotter.take().filter(|(held, _)| Arc::ptr_eq(&held.library, &project.library)) {
        Some(held) => plotter.insert(held),
        None => plotter.insert((project.clone(), project.vm()?)),
    };
    let xs = (0..=CURVE_SEGMENTS).map(|step| f64::from(step) / f64::from(CURVE_SEGMENTS));
    Ok(json!(xs.map(|x| vm.modules.bend(consideration, x)).collect::<Result<Vec<_>, _>>()?))
}
