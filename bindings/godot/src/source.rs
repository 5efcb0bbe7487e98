//! Finds and opens a project from a Godot path.

use std::path::PathBuf;

use godot::classes::{Engine, FileAccess};
use godot::prelude::*;
use hotwit::{Error, Project, Result};

/// The project setting that names the game's minds.
pub const SETTING: &str = "hotwit/project";

/// By name, because the classes that a quick build of the `godot` crate leaves out include this one.
pub fn project_settings() -> Gd<Object> {
    Engine::singleton().get_singleton("ProjectSettings").expect("every Godot has ProjectSettings")
}

pub fn usual_path() -> String {
    project_settings().call("get_setting", vslice![SETTING, ""]).to_string()
}

/// Where a `res://`, `user://` or system path is on disk.
pub fn on_disk(path: &str) -> PathBuf {
    project_settings().call("globalize_path", vslice![path]).to_string().into()
}

/// In an exported game `res://` is no place on disk, and its paths come out relative to wherever the game was started.
pub fn folder_at(path: &str) -> Option<PathBuf> {
    Some(on_disk(path)).filter(|folder| folder.is_absolute() && folder.is_dir())
}

/// Where an export puts a folder's pack.
pub fn pack_of(folder: &str) -> String {
    format!("{}.hotwit", folder.trim_end_matches('/'))
}

/// A folder, a pack, or the pack of a folder that has been exported. With no path, it is the built-in project.
pub fn open(path: &str) -> Result<Project> {
    if path.is_empty() {
        return Project::stock();
    }
    if let Some(folder) = folder_at(path) {
        return Project::open(folder);
    }
    let file = [path.to_owned(), pack_of(path)].into_iter().find(|file| FileAccess::file_exists(file));
    let file = file.ok_or_else(|| Error::refused("there is no such folder or pack"))?;
    Project::unpack(FileAccess::get_file_as_bytes(&file).as_slice())
}

/// Writes the built-in project into a folder that Godot's importer will leave alone.
pub fn create(path: &str) -> Result<()> {
    let folder = on_disk(path);
    if !folder.is_absolute() {
        return Err(Error::refused("it is not a place on disk"));
    }
    Project::create(&folder)?;
    let path = folder.join(".gdignore");
    std::fs::write(&path, "").map_err(|cause| Error::File { path, cause })
}
