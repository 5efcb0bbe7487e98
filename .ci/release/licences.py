"""The licences of all that is linked into an archive's programs."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

from systems import ROOT, System

PREAMBLE = """\
hotwit's command and libraries contain the following, under the licences below. A game that ships a library ships this
file too. Each crate's source, unchanged, is at https://crates.io/crates/NAME.

They also contain Rust's standard library, under the MIT licence, copyright The Rust Project Developers. Builds that GCC
has made contain its runtime libraries, under the GPL 3 with the GCC Runtime Library Exception, which asks nothing of you.
"""
NOTICES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "LUA_LICENSE")
# Cargo knows it as a part of the build, and it is what runs the scripts.
LUAU = "luau0-src"


def cargo(system: System, *args: str) -> str:
    return subprocess.check_output([*system.wrapper, "cargo", *args, "--locked"], cwd=ROOT, encoding="utf-8")


def of(system: System) -> str:
    tree = cargo(system, "tree", "--workspace", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = [
        crate
        for crate in json.loads(cargo(system, "metadata", "--format-version", "1"))["packages"]
        if crate["source"] and ((crate["name"], f"v{crate['version']}") in linked or crate["name"] == LUAU)
    ]
    listing = []
    owners: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        listing.append(f"{name}: {crate['license']}; {', '.join(crate['authors']) or crate['repository']}")
        files = Path(crate["manifest_path"]).parent.rglob("*")
        for file in sorted(file for file in files if file.name.upper().startswith(NOTICES) and file.is_file()):
            owners[file.read_text("utf-8", "replace").strip()].append(name)
    owners[(ROOT / "host/editor/page/vendor/LICENSES.txt").read_text("utf-8")].append("the editor's page")
    for file in system.runtime_licences:
        owners[file.read_text("utf-8")].append(file.parent.name)
    texts = [f"{'=' * 80}\n{', '.join(names)}\n\n{text}\n" for text, names in owners.items()]
    return "\n".join([PREAMBLE, *listing, "", *texts])
