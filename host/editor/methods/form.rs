//! What the page makes its forms from.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::difference::{at, difference};
use super::draft::Draft;
use super::subject::Subject;
use crate::editor::desk::Desk;
use crate::methods::Recipe;
use crate::methods::field::{Field, Names};
use crate::methods::inputs::Scope;
use crate::methods::mould::Mould;
use crate::methods::node::{Data, Layer, Node};
use crate::{Error, Result};

/// The part that changes with every edit.
pub fn form(desk: &Desk, subject: &Subject, draft: &Draft) -> Result<Json> {
    let (mould, beneath) = (&subject.resolve(&subject.recipe)?, subject.beneath()?);
    let unsaved = subject.overrides.iter().map(|(path, value)| {
        let under = beneath.tree.at(path);
        let hider = under.filter(|under| under.origin.layer > Layer::Method && under.value() != *value);
        let change = json!({
            "value": value,
            "written": at(&subject.complete, path),
            "hidden_by": hider.map(described),
        });
        (path, change)
    });
    let tunables = mould.tunables.iter().map(|it| (it.path.as_str(), [it.min, it.max]));
    let (can_undo, can_redo) = draft.can_undo_and_redo();
    let others = desk.all_overrides().into_keys().filter(|mind| *mind != subject.recipe.mind);
    let elsewhere = others.map(|mind| (desk.overrides(&mind).len(), mind)).filter(|(count, _)| *count > 0);
    let (names, inputs) = vocabulary(subject, mould)?;
    Ok(json!({
        "mind": subject.recipe.mind,
        "presets": subject.recipe.presets,
        "tree": described(&mould.tree),
        "names": names,
        "inputs": inputs,
        "tunables": tunables.collect::<BTreeMap<_, _>>(),
        "unsaved": unsaved.collect::<BTreeMap<_, _>>(),
        "elsewhere": elsewhere.map(|(count, mind)| (mind, count)).collect::<BTreeMap<_, _>>(),
        "conflicts": draft.conflicts(subject)?,
        "can_undo": can_undo,
        "can_redo": can_redo,
    }))
}

/// The part that changes only with the files.
pub fn declarations(subject: &Subject) -> Result<Json> {
    let (library, mind) = (&subject.project.library, &subject.recipe.mind);
    let mut presets = BTreeMap::new();
    for name in library.mind(mind)?.presets.keys() {
        let tree = subject.resolve(&Recipe { presets: vec![name.clone()], ..Recipe::of(mind) })?.tree.value();
        presets.insert(name, difference(&subject.complete, &tree, &subject.field));
    }
    let curves = library
        .declarations
        .curves
        .iter()
        .map(|(name, it)| (name, json!({"help": it.help, "needs": it.needs})));
    let planner =
        subject.written["plan"]["kind"].as_text().and_then(|kind| library.declarations.planners.get(kind));
    let grammar =
        planner.into_iter().flat_map(|it| &it.halves).map(|half| half.declared()).find(|it| !it.is_nil());
    Ok(json!({
        "grammar": grammar,
        "game_field": library.declarations.game,
        "field": subject.field,
        "written": subject.complete,
        "presets": presets,
        "curves": curves.collect::<BTreeMap<_, _>>(),
    }))
}

fn described(node: &Node) -> Json {
    let mut json = json!({"layer": node.origin.layer, "file": node.origin.file, "line": node.origin.line});
    match &node.data {
        Data::Leaf(value) => json["value"] = json!(value),
        Data::List(items) => json["items"] = items.iter().map(described).collect(),
        Data::Table(_) => {
            json["entries"] = node.entries().map(|(key, item)| (key, described(item))).collect()
        }
    }
    json
}

/// What each name may be, and the inputs.
fn vocabulary(subject: &Subject, mould: &Mould) -> Result<(Json, Json)> {
    fn sources(field: &Field, found: &mut Vec<Names>) {
        found.extend(field.from.into_iter().chain(field.keys));
        field.of.as_deref().into_iter().chain(field.fields.values()).for_each(|child| sources(child, found));
    }
    let (library, mind) = (&subject.project.library, &mould.tree);
    let planner = mind.text_at("plan.kind").and_then(|kind| library.declarations.planners.get(kind));
    let game = mind.text_at("observe.game").and_then(|game| library.games.get(game)?.as_ref());
    let (planner, game) =
        planner.zip(game).ok_or_else(|| Error::refused("this mind has no planner or no game"))?;
    let scope = Scope { declarations: &library.declarations, planner, game, mind };

    let (mut found, mut names) = (Vec::new(), json!({}));
    sources(&mould.field, &mut found);
    for from in found {
        names[json!(from).as_str().unwrap_or_default()] = json!(scope.names(from, None));
    }
    let inputs = mould
        .inputs
        .iter()
        .filter(|(_, it)| !it.is_private)
        .map(|(name, it)| (name, json!({"sort": it.sort, "options": it.options})));
    Ok((names, inputs.collect()))
}
