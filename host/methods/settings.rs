//! A resolved mind as a flat list, for people and tools.

use std::collections::BTreeMap;

use serde::Serialize;

use super::field::Field;
use super::mould::Mould;
use super::node::{Data, Layer, Node, join};
use crate::Value;
use crate::world::Symbol;

/// One Method value, and where it came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// The value in effect.
    pub value: Value,
    /// The layer that set it.
    pub layer: Layer,
    /// The file that set it or, when no file did, the layer's name.
    pub source: String,
    /// Its line in that file.
    pub line: Option<u32>,
    /// Whether lessons and scores may move it.
    pub tunable: bool,
    /// The least that tuning may make it or, if it is not tunable, that it may be.
    pub min: Option<f64>,
    /// The most, likewise.
    pub max: Option<f64>,
    /// Whether it has to be a whole number.
    pub whole: bool,
    /// What an agent has learned on top. It is already part of `value`.
    pub learned: f64,
    /// What it means.
    pub help: String,
}

/// Every value of a mind, by PATH.
pub type Settings = BTreeMap<String, Setting>;

/// What a run records as its weights.
pub(crate) fn tunable_values(settings: Settings) -> BTreeMap<String, f64> {
    let tunable = settings.into_iter().filter(|(_, setting)| setting.tunable);
    tunable.filter_map(|(path, setting)| Some((path, setting.value.as_number()?))).collect()
}

/// From a mould that was resolved in full.
pub(crate) fn settings(mould: &Mould) -> Settings {
    fn walk(mould: &Mould, node: &Node, field: &Field, path: String, settings: &mut Settings) {
        if let Data::Table(table) = &node.data {
            for (key, item) in table {
                if let Some(child) = field.child(key) {
                    walk(mould, item, child, join(&path, key), settings);
                }
            }
            return;
        }
        let number = mould.numbers.get(&path);
        let tunable = Symbol::find(&path).and_then(|path| mould.tunable(path));
        let (min, max) = tunable.map(|it| (it.min, it.max)).or(number.map(|it| (it.min, it.max))).unzip();
        let file = node.origin.file.as_ref().filter(|_| node.origin.layer != Layer::Default);
        let setting = Setting {
            value: node.value(),
            layer: node.origin.layer,
            source: file.map_or_else(|| node.origin.layer.to_string(), |file| file.to_string()),
            line: file.map(|_| node.origin.line),
            tunable: tunable.is_some(),
            min: min.filter(|min| min.is_finite()),
            max: max.filter(|max| max.is_finite()),
            whole: number.is_some_and(|number| number.whole),
            learned: 0.0,
            help: field.help.clone(),
        };
        settings.insert(path, setting);
    }
    let mut settings = Settings::new();
    walk(mould, &mould.tree, &mould.field, String::new(), &mut settings);
    settings
}
