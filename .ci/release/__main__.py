"""Builds the release archives, in target/archives.

Usage: python3 .ci/release [SYSTEM...], where each is linux, windows or macos. With none, it builds all that this machine
can: its own and, on Debian, the one for Windows. An archive is laid out as the checkout is, so that the docs' paths hold.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import licences
import unity
from systems import ROOT, System, systems

ARCHIVES = ROOT / "target" / "archives"
BINDINGS = ["--package", "hotwit-c", "--package", "hotwit-godot"]
FROM_THE_CHECKOUT = [
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "docs",
    "examples",
    "bindings/c/examples",
    "bindings/c/include",
    "bindings/csharp/Directory.Build.props",
    "bindings/csharp/library",
    "bindings/csharp/package",
    "bindings/godot/addons",
    "bindings/godot/demo",
    "bindings/godot/manor",
    "bindings/godot/project.godot",
    "bindings/ray/hotwit_ray.py",
]
ADDON, PACKAGE = "bindings/godot/addons/hotwit", "bindings/csharp/package"


def copy(source: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy2(source, folder))


def build(system: System, root: Path, is_for_shipping: bool) -> None:
    """A build for shipping has no watcher, tuning or editor, and so no command."""
    packages = [*BINDINGS, *(["--no-default-features"] if is_for_shipping else ["--package", "hotwit"])]
    subprocess.run(
        [*system.wrapper, "cargo", "build", "--locked", "--release", *packages],
        cwd=ROOT,
        env=os.environ | system.variables,
        check=True,
    )

    def take(name: str, folder: str) -> Path:
        taken = copy(system.built / name, root / folder)
        if system.strip:
            subprocess.run([*system.strip, taken], check=True)
        return taken

    c_folder = "bindings/c/lib/release" if is_for_shipping else "bindings/c/lib"
    library = take(system.library.format("hotwit_c"), c_folder)
    for import_library in system.built.glob("*hotwit_c.dll.*"):
        copy(import_library, root / c_folder)
    unity.add_plugin(root / PACKAGE, library, system.name, is_for_shipping)
    take(system.library.format("hotwit_godot"), f"{ADDON}/bin/release" if is_for_shipping else f"{ADDON}/bin")
    if not is_for_shipping:
        take(system.command, ".")


def make_archive(system: System) -> str:
    name = "hotwit-" + tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
    root = ARCHIVES / system.name / name
    shutil.rmtree(root.parent, ignore_errors=True)
    listed = subprocess.check_output(["git", "ls-files", "-z", *FROM_THE_CHECKOUT], cwd=ROOT, encoding="utf-8")
    for file in filter(None, listed.split("\0")):
        copy(ROOT / file, (root / file).parent)
    for is_for_shipping in (False, True):
        build(system, root, is_for_shipping)

    # The addon and the package are copied into games, so each has the licences too.
    notices = root / f"THIRD-PARTY-{system.name}.txt"
    notices.write_text(licences.of(system), "utf-8")
    copy(ROOT / "LICENSE", root / ADDON)
    copy(notices, root / ADDON)
    unity.add_text(root / PACKAGE, notices)

    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(platform.machine().lower(), platform.machine())
    stem = ARCHIVES / f"{name}-{system.name}-{processor}"
    return shutil.make_archive(str(stem), "zip" if system.name == "windows" else "gztar", root.parent, name)


def main() -> None:
    possible = systems()
    wanted = sys.argv[1:] or list(possible)
    if not set(wanted) <= set(possible):
        sys.exit(f"this machine can build for {' and '.join(possible)}, and not for {' '.join(wanted)}")
    for name in wanted:
        print(make_archive(possible[name]), flush=True)


main()
