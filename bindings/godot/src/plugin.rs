//! What the extension adds to Godot's editor: the project setting, and the pack in each export.

use godot::classes::notify::NodeNotification;
use godot::classes::{EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::{picker, source};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HotwitPlugin {
    packer: Option<Gd<HotwitPacker>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HotwitPlugin {
    fn enter_tree(&mut self) {
        let mut settings = source::project_settings();
        settings.call("set_setting", vslice![source::SETTING, source::usual_path()]);
        settings.call("set_initial_value", vslice![source::SETTING, ""]);
        settings.call("set_as_basic", vslice![source::SETTING, true]);
        let (text, folder) = (VariantType::STRING.ord(), PropertyHint::DIR.ord());
        let about = vdict! { "name" => source::SETTING, "type" => text, "hint" => folder };
        settings.call("add_property_info", vslice![about]);

        let packer = self.packer.insert(HotwitPacker::new_gd()).clone();
        self.base_mut().add_export_plugin(&packer);
    }

    fn exit_tree(&mut self) {
        if let Some(packer) = self.packer.take() {
            self.base_mut().remove_export_plugin(&packer);
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::APPLICATION_FOCUS_IN {
            picker::forget();
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct HotwitPacker {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for HotwitPacker {
    fn get_name(&self) -> GString {
        "hotwit".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _to: GString, _flags: u32) {
        let path = source::usual_path();
        if !path.starts_with("res://") {
            return;
        }
        let file = if source::folder_at(&path).is_some() { source::pack_of(&path) } else { path.clone() };
        match source::open(&path) {
            Ok(project) => self.base_mut().add_file(&file, &project.pack().into(), false),
            Err(error) => godot_error!("hotwit: the export has no minds: project `{path}`: {error}"),
        }
    }

    // Godot requires these two, and calls them only for a plugin that asks to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
