"""Adds files to the Unity package, which passes over any that has no .meta file."""

import shutil
import uuid
from pathlib import Path

# Unity's name for each system's editor, and for its builds.
PLATFORMS = {"linux": ("Linux", "Linux64"), "windows": ("Windows", "Win64"), "macos": ("OSX", "OSXUniversal")}
PLUGIN = """\
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: {in_editor:d}
      settings:
        CPU: AnyCPU
        DefaultValueInitialized: true
        OS: {editor}
  - first:
      Standalone: {build}
    second:
      enabled: {in_builds:d}
      settings:
        CPU: AnyCPU
"""


def write_meta(package: Path, asset: Path, importer: str) -> None:
    """The GUID comes from the path, so that it is the same in every release."""
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"dev.hotwit.unity/{asset.relative_to(package).as_posix()}").hex
    Path(f"{asset}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{importer}", "utf-8", newline="\n")


def add_plugin(package: Path, library: Path, system: str, is_for_shipping: bool) -> None:
    """Unity's editor gets the library that has hotwit's, and a built game the one for shipping."""
    folder = package / "Plugins" / ("ForBuilds" if is_for_shipping else "ForEditing")
    folder.mkdir(parents=True)
    for made in (folder.parent, folder):
        write_meta(package, made, "folderAsset: yes\nDefaultImporter:\n  userData:\n")
    editor, build = PLATFORMS[system]
    importer = PLUGIN.format(editor=editor, build=build, in_editor=not is_for_shipping, in_builds=is_for_shipping)
    write_meta(package, Path(shutil.copy2(library, folder)), importer)


def add_text(package: Path, text: Path) -> None:
    write_meta(package, Path(shutil.copy2(text, package)), "TextScriptImporter:\n  userData:\n")
