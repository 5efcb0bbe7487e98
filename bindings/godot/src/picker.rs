//! The inspector's drop-down lists of minds and presets.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo};
use hotwit::Project;

use crate::source;

/// Each mind's presets.
#[derive(Clone, Default)]
pub struct Choices(BTreeMap<String, Vec<String>>);

/// By project. Godot asks far more often than it would be quick to open one.
static KNOWN: Mutex<BTreeMap<String, Choices>> = Mutex::new(BTreeMap::new());

/// The files may have changed.
pub fn forget() {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

impl Choices {
    pub fn of(project: &Project) -> Self {
        let presets =
            |mind| project.presets(mind).into_iter().flatten().map(|(name, _)| name.into()).collect();
        Self(project.minds().map(|mind| (mind.into(), presets(mind))).collect())
    }

    pub fn at(path: &str) -> Self {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let project =
                source::open(path).inspect_err(|error| godot_warn!("hotwit: project `{path}`: {error}"));
            project.map(|project| Self::of(&project)).unwrap_or_default()
        };
        known.entry(path.into()).or_insert_with(read).clone()
    }

    /// A suggestion, so that it can be left empty.
    pub fn minds(&self) -> PropertyHintInfo {
        let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
        PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string: (&names.join(",")).into() }
    }

    /// For each item of a list. If the mind is unknown, they stay text to be typed.
    pub fn presets(&self, mind: &str) -> Option<PropertyHintInfo> {
        let (text, choice) = (VariantType::STRING.ord(), PropertyHint::ENUM.ord());
        let hint_string = format!("{text}/{choice}:{}", self.0.get(mind)?.join(","));
        Some(PropertyHintInfo { hint: PropertyHint::TYPE_STRING, hint_string: (&hint_string).into() })
    }
}
