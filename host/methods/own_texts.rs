//! Lets agents have texts of their own, such as a callsign, without a compiled mind for each.
//!
//! Where any text would pass the checks, the mind is checked and compiled with a blank in its place, and each agent's
//! own is written in before its turn, as its numbers are.

use std::collections::BTreeMap;

use super::{Library, Recipe, Strictness};
use crate::base::lock;
use crate::{Value, Values};

/// A blank is this, and then the PATH that it stands for.
const BLANK: char = '\u{1}';

/// By the blank that each fills.
pub type OwnTexts = BTreeMap<String, String>;

pub fn is_blank(text: &str) -> bool {
    text.starts_with(BLANK)
}

fn blank(path: &str) -> String {
    format!("{BLANK}{path}")
}

impl Library {
    /// Puts a blank in place of each text of a recipe that can have one, and gives those texts.
    pub(super) fn take_texts(&self, recipe: &mut Recipe) -> OwnTexts {
        let mut texts = OwnTexts::new();
        let mut layers = [&mut recipe.tuning, &mut recipe.entity, &mut recipe.overrides].map(std::mem::take);
        for (path, value) in layers.iter_mut().flatten() {
            if let Value::Text(text) = value
                && self.takes_any_text(recipe, path)
            {
                texts.insert(blank(path), std::mem::replace(text, blank(path)));
            }
        }
        [recipe.tuning, recipe.entity, recipe.overrides] = layers;
        texts
    }

    /// `under` has no values of its own.
    fn takes_any_text(&self, under: &Recipe, path: &str) -> bool {
        let known = || lock(&self.takes_any_text);
        let probe = Recipe { entity: Values::from([(path.into(), blank(path).into())]), ..under.clone() };
        if let Some(&answer) = known().get(&probe) {
            return answer;
        }
        let answer = self.resolve_in_full(&probe, Strictness::Strict, &mut Vec::new()).is_ok();
        let mut known = known();
        if known.len() >= 4096 {
            known.clear();
        }
        known.insert(probe, answer);
        answer
    }

    /// The recipe with the values of its last presets as its own, if those are all plain and one is such a text.
    pub(super) fn flattened(&self, recipe: &Recipe) -> Option<Recipe> {
        let lineage = self.lineage(&recipe.mind, &recipe.presets).ok()?;
        let is_plain = |value: &Value| matches!(value, Value::Number(_) | Value::Bool(_) | Value::Text(_));
        let plain = lineage.iter().rev().take_while(|file| file.preset.values.values().all(is_plain)).count();
        let (kept, flat) = lineage.split_at(lineage.len() - plain);
        let values = || flat.iter().flat_map(|file| &file.preset.values);
        let texts = || values().filter(|(_, value)| value.as_text().is_some());
        texts().next()?;

        let presets = kept.iter().map(|file| file.name.clone()).collect();
        let under = Recipe { presets, methods: recipe.methods.clone(), ..Recipe::of(&recipe.mind) };
        texts().any(|(path, _)| self.takes_any_text(&under, path)).then(|| {
            let tuning = values().chain(&recipe.tuning).map(|(path, value)| (path.clone(), value.clone()));
            Recipe { presets: under.presets, tuning: tuning.collect(), ..recipe.clone() }
        })
    }
}
