//! The calls named `methods.*`: forms, live changes and their history, saving, and whole files.

mod difference;
mod draft;
mod form;
mod source;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use difference::{as_overrides, difference};
use draft::{Draft, Subject};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::calls::parse;
use super::desk::Desk;
use crate::base::lock;
use crate::methods::Recipe;
use crate::script::Vm;
use crate::{Error, Preset, Project, Result, Value, Values};

/// Enough for a step to look upright in a small plot.
const CURVE_SEGMENTS: u32 = 100;

#[derive(Default)]
pub(super) struct State {
    /// By mind. Held for the whole of a call, so that two pages take turns.
    drafts: Mutex<BTreeMap<String, Draft>>,
    /// A VM for plotting curves, and the revision that it is of.
    plotter: Mutex<Option<(Project, Vm)>>,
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
    /// Of a new preset.
    name: String,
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
    let Request { mind, agent, values, reverts, gesture, name } = request;
    let mut project = desk.project();
    let before = subject(desk, project.clone(), &mind, agent)?;
    let draft = drafts.entry(mind.clone()).or_default();
    let mut saved = None;
    match call {
        "declarations" => return form::declarations(&before),
        "form" => return form::form(&before, draft),
        "change" => draft.change(desk, &before, values, &reverts, gesture)?,
        "undo" => draft.undo(desk, &before)?,
        "redo" => draft.redo(desk, &before)?,
        "keep" => values.into_iter().for_each(|(path, seen)| draft.keep(path, seen)),
        "save_preset" => saved = Some(vec![save_preset(&before, &name)?]),
        "save" => {
            project.check_writable()?;
            // If the game cannot take the new files just now, nothing is written.
            desk.with_host(|_| ())?;
            project = project.reopen()?;
            let now = Subject::new(project.clone(), before.recipe, before.overrides)?;
            if draft.conflicts(&now)?.is_empty() {
                let values = as_overrides(difference(&now.written, &now.wanted()?, &now.field));
                let rewritten = project.rewritten(&mind, &values)?;
                saved = Some(project.write_over(&rewritten)?);
                desk.adopt_saved(&mind, &rewritten)?;
                project = rewritten;
            }
        }
        other => return Err(Error::refused(format!("there is no call named `methods.{other:.100}`"))),
    }
    let mut form = form::form(&subject(desk, project, &mind, agent)?, draft)?;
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

/// Keeps what is being watched: the agent's presets, and the unsaved changes on top.
fn save_preset(subject: &Subject, name: &str) -> Result<String> {
    let Recipe { mind, presets, .. } = &subject.recipe;
    let parent = presets.first().cloned();
    let base = subject.resolve(&Recipe { presets: Vec::from_iter(parent.clone()), ..Recipe::of(mind) })?;
    let overrides = subject.overrides.clone();
    let shown = subject.resolve(&Recipe { presets: presets.clone(), overrides, ..Recipe::of(mind) })?;
    let values = difference(&base.mould.tree.value(), &shown.mould.tree.value(), &subject.field);
    subject.project.save_preset(mind, name, &Preset { parent, ..Preset::new(as_overrides(values)) }, false)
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
