//! The layer of styles: what an agent is wearing skews its numbers, and so needs no new mould.

use super::Recipe;
use super::mould::Numbers;
use super::node::{Layer, Node, Origin};

/// Skews `values`, and gives the PATH of each that changed, with where the skew is written.
pub fn skew<'a>(
    recipe: &Recipe,
    tree: &Node,
    numbers: &'a Numbers,
    values: &mut [f64],
) -> Vec<(&'a String, f64, Origin)> {
    let mut skewed = Vec::new();
    for skews in recipe.styles.iter().map(|style| format!("plan.styles.{style}.skew")) {
        for (name, skew) in tree.entries_at(&skews) {
            let path = skew.text_at("path").filter(|path| !recipe.overrides.contains_key(*path));
            let Some((index, path, number)) = path.and_then(|path| numbers.get_full(path)) else { continue };
            let own = |key| numbers.get_index_of(&format!("{skews}.{name}.{key}")).map(|index| values[index]);
            let value = (values[index] * own("times").unwrap_or(1.0) + own("plus").unwrap_or(0.0))
                .clamp(number.min, number.max);
            values[index] = if number.whole { value.round() } else { value }.clamp(f64::MIN, f64::MAX);
            skewed.push((path, values[index], Origin { layer: Layer::Style, ..skew.origin.clone() }));
        }
    }
    skewed
}
