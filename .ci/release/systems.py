"""How this machine builds for each system."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class System:
    name: str
    command: str
    # A shared library's file, from its name.
    library: str
    # These link the compiler's runtime libraries in, so that an archive needs only what the system has.
    variables: dict[str, str] = field(default_factory=dict)
    strip: list[str] = field(default_factory=list)
    # What cargo is run through, and where that leaves its work.
    wrapper: list[str] = field(default_factory=list)
    built: Path = ROOT / "target" / "release"
    runtime_licences: list[Path] = field(default_factory=list)


def systems() -> dict[str, System]:
    with_msvc = System("windows", "hotwit.exe", "{}.dll", {"RUSTFLAGS": "-C target-feature=+crt-static"})
    with_mingw = System(
        "windows",
        "hotwit.exe",
        "{}.dll",
        strip=["x86_64-w64-mingw32-strip"],
        wrapper=["bash", ".ci/cross", "windows"],
        built=ROOT / "target" / "cross" / "build" / "x86_64-pc-windows-gnu" / "release",
        runtime_licences=[Path("/usr/share/doc/mingw-w64-common/copyright")],
    )
    linux = System("linux", "hotwit", "lib{}.so", {"CXXSTDLIB": "static:-bundle=stdc++"}, strip=["strip"])
    macos = System("macos", "hotwit", "lib{}.dylib")
    possible = {"win32": [with_msvc], "darwin": [macos]}.get(sys.platform, [linux, with_mingw])
    return {system.name: system for system in possible}
