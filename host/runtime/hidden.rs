//! Finds the edits of a save that some agents will not feel, because a later layer sets the same value.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::makeups::{Makeups, in_full};
use crate::methods::mould::Mould;
use crate::methods::node::{Data, Layer, Node, Origin, join};
use crate::methods::{Library, Recipe, Strictness};
use crate::{Problem, ProblemKind, Value, Values};

/// Enough to show a designer the cause, when a crowd has a makeup for every agent.
const MOST_MAKEUPS: usize = 256;

type Edits = Vec<(String, Value, Origin)>;

pub fn hidden_edits(old: &Library, new: &Library, makeups: &Makeups) -> Vec<Problem> {
    let mut by_mind = BTreeMap::new();
    let mut warnings = BTreeMap::new();
    for (_, makeup) in makeups.live().take(MOST_MAKEUPS) {
        let recipe = in_full(&makeup.recipe, &makeups.minds);
        let mut edits: Edits = by_mind
            .entry(&makeup.recipe.mind)
            .or_insert_with(|| method_edits(old, new, &recipe.mind))
            .clone();
        let mut cover = |edits: &mut Edits, values: &Values, what: &str| {
            for (path, value, origin) in edits.extract_if(.., |(path, ..)| covering(values, path).is_some()) {
                let kept = covering(values, &path).filter(|kept| !matches!(kept, Value::Table(_)));
                let kept = kept.map_or("replace it".into(), |kept| format!("keep it at {kept:.60}"));
                let message =
                    format!("{path} is now {value:.60}, but this edit is hidden: agents with {what} {kept}");
                let warning = origin.problem(message).of_kind(ProblemKind::HiddenEdit).at_path(&path);
                warnings.entry((path, what.to_owned())).or_insert(warning);
            }
        };

        cover(&mut edits, &recipe.methods, "a swapped Method");
        let was = old.lineage(&recipe.mind, &recipe.presets).unwrap_or_default();
        for file in new.lineage(&recipe.mind, &recipe.presets).unwrap_or_default() {
            cover(&mut edits, &file.preset.values, &format!("the preset {}", file.file));
            let before =
                was.iter().find(|before| before.file == file.file).map(|before| &before.preset.values);
            let changed = file
                .preset
                .values
                .iter()
                .filter(|(path, value)| before.is_some_and(|it| it.get(*path) != Some(value)));
            edits.extend(changed.map(|(path, value)| (path.clone(), value.clone(), file.origin(path))));
        }
        for (layer, values) in recipe.layers() {
            let what = match layer {
                Layer::Tuning => "tuning in progress",
                Layer::Entity => "`values` of their own",
                _ => "a live override",
            };
            cover(&mut edits, values, what);
        }
    }
    warnings
        .into_values()
        .chain(by_mind.keys().flat_map(|mind| hidden_in_attachments(old, new, mind)))
        .collect()
}

fn hidden_in_attachments(old: &Library, new: &Library, mind: &str) -> Vec<Problem> {
    let (Some(old), Some(new)) = (plain(old, mind), plain(new, mind)) else { return Vec::new() };
    let pairs = new.attachments.iter().zip(&old.attachments);
    pairs.flat_map(|((plan, now), (_, earlier))| now.hidden_edits(&**earlier, &new.tree, plan)).collect()
}

fn plain(library: &Library, mind: &str) -> Option<Arc<Mould>> {
    Some(library.resolve(&Recipe::of(mind), Strictness::Lenient, &mut Vec::new()).ok()?.mould.clone())
}

/// The value that sets this PATH, or a table around it.
fn covering<'a>(values: &'a Values, path: &str) -> Option<&'a Value> {
    values.get(path).or_else(|| path.match_indices('.').find_map(|(dot, _)| values.get(&path[..dot])))
}

fn method_edits(old: &Library, new: &Library, mind: &str) -> Edits {
    fn compare(old: Option<&Node>, new: &Node, path: &mut Vec<String>, edits: &mut Edits) {
        if let Data::Table(table) = &new.data {
            for (key, item) in table {
                path.push(key.clone());
                compare(old.and_then(|old| old.child(key)), item, path, edits);
                path.pop();
            }
        } else if old.map_or(new.origin.layer != Layer::Default, |old| old.value() != new.value()) {
            edits.push((
                path.iter().fold(String::new(), |path, key| join(&path, key)),
                new.value(),
                new.origin.clone(),
            ));
        }
    }
    let mut edits = Edits::new();
    if let (Some(old), Some(new)) = (plain(old, mind), plain(new, mind)) {
        compare(Some(&old.tree), &new.tree, &mut Vec::new(), &mut edits);
    }
    edits
}
