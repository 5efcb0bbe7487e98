//! hotwit as an extension for Godot 4. `docs/godot.md` is its manual.
//!
//! A script may call back in, or free any node, from every signal, method, getter and hook that this crate calls.
//! So no `bind` is held across one of those, and a node is checked before it is used after one.

mod convert;
mod entity;
mod host;
mod operate;
mod picker;
mod plugin;
mod resident;
mod source;

use godot::prelude::*;

struct Hotwit;

// SAFETY: the classes are used from Godot's main thread only.
#[gdextension]
unsafe impl ExtensionLibrary for Hotwit {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            resident::stay_loaded();
        }
    }
}

/// The node, unless it has been freed.
fn living<T: GodotClass>(node: &Gd<T>) -> Option<Gd<T>> {
    node.is_instance_valid().then(|| node.clone())
}

/// Emits a signal, unless its object has been freed.
fn emit<T: Inherits<Object>>(from: &Gd<T>, signal: &str, args: &[Variant]) {
    if let Some(from) = living(from) {
        from.upcast::<Object>().emit_signal(signal, args);
    }
}

/// How an error names a node.
fn path_of<T: Inherits<Node>>(node: &Gd<T>) -> String {
    match living(node).map(Gd::upcast::<Node>) {
        Some(node) if node.is_inside_tree() => node.get_path().to_string(),
        Some(node) => node.get_name().to_string(),
        None => "a freed node".into(),
    }
}

fn is_in_godots_editor() -> bool {
    godot::classes::Engine::singleton().is_editor_hint()
}
