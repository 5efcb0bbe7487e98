"""Kills hotwit at each system call of each kind of write, then fails each as a full disk would.

Usage: python3 benches/kills.py [HOTWIT]. It needs Linux and strace, and fails unless every file is left old or new.
"""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

Files = dict[Path, bytes]

ROOT = Path(__file__).resolve().parent.parent
HOTWIT = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/hotwit").resolve()
FIXTURES = ROOT / "tests/data/formats"
# With `?`, strace passes over a call that this processor does not have.
CALLS = ["?mkdir", "?mkdirat", "write", "copy_file_range", "fsync", "fchmod", "?rename", "?renameat", "renameat2"]
FRAME = {"dt": 0.1, "set": [{"id": 1, "kind": "cat", "mind": "cat", "props": {"hp": 9}}]}
# `new` writes some two hundred files in the same way.
MOST_OF_ONE_CALL = 20

# The command, what the pipe is asked, and whether it is run in the cat's project.
KINDS: dict[str, tuple[str, object, bool]] = {
    "snapshot": ("pipe", {"snapshot": "saved.json"}, True),
    "recording": ("pipe --record", {"inspect": 1}, True),
    "trace and run": ("run dungeon --seconds 0.1 --trace saved.json --json", None, False),
    "goal": ("pipe", {"rate": {"run": "hunt", "score": 3}}, True),
    "pool and preset": ("preset save cat keen --force --json", None, True),
    "Methods": ("preset bake cat keen --json", None, True),
    "types": ("types --json", None, True),
    "new project": ("new fresh --json", None, False),
}


def lay_out(folder: Path, is_cats: bool) -> None:
    if is_cats:
        shutil.copytree(FIXTURES / "project", folder, dirs_exist_ok=True)
        for place in ["presets/cat", "tuning/cat", ".hotwit/runs"]:
            (folder / place).mkdir(parents=True)
        shutil.copy(FIXTURES / "v1/goal.jsonl", folder / "tuning/cat/default.jsonl")
        shutil.copy(FIXTURES / "v1/run.json.gz", folder / ".hotwit/runs/hunt.json.gz")
        preset = {"version": 1, "values": {"plan.noise": 0.5, "observe.forget_s": 7}}
        (folder / "presets/cat/keen.json").write_text(json.dumps(preset))
    (folder / "saved.json").write_text("{}\n")


def files_in(folder: Path) -> Files:
    kept = (it for it in folder.rglob("*") if it.is_file() and not it.name.startswith((".hotwit-draft-", "goals.lock")))
    return {it.relative_to(folder): it.read_bytes() for it in kept}


def play(kind: str, prefix: list[str]) -> tuple[int, Files, Files]:
    """Gives the exit status, and the files before and after."""
    args, request, is_cats = KINDS[kind]
    lines = "".join(json.dumps(line) + "\n" for line in [FRAME, request, {"dt": 0.1}] if request)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lay_out(folder, is_cats)
        old, command = files_in(folder), [*prefix, str(HOTWIT), *args.split()]
        done = subprocess.run(command, cwd=folder, input=lines, text=True, capture_output=True, check=False)
        return done.returncode, old, files_in(folder)


def try_kind(kind: str) -> int:
    status, old, new = play(kind, [])
    assert status == 0 and old != new, f"{kind}: nothing was written"
    # A goal may be added to twice by one command, and is whole after the first too.
    for file in [it for it in new if it.suffix == ".jsonl"]:
        assert new[file].startswith(old[file]), f"{kind}: {file} lost a line"

    def is_whole(file: Path, held: bytes) -> bool:
        is_lines = file.suffix == ".jsonl" and held.endswith(b"\n") and held.startswith(old[file])
        return held in (old.get(file), new.get(file)) or (is_lines and new[file].startswith(held))

    def survives(call: str, nth: int, fault: str) -> bool:
        status, _, left = play(kind, ["strace", "-e", f"trace={call}", "-e", f"inject={call}:{fault}:when={nth}"])
        torn = [file for file, held in left.items() if not is_whole(file, held)] + list(old.keys() - left.keys())
        assert not torn, f"{kind}: {fault} at {call} {nth} tore {torn}"
        assert status in (0, 1, -signal.SIGKILL), f"{kind}: {fault} at {call} {nth} gave {status}"
        return status != -signal.SIGKILL

    points = 0
    for call in CALLS:
        for nth in range(1, MOST_OF_ONE_CALL + 1):
            if survives(call, nth, "signal=KILL"):
                break
            assert survives(call, nth, "error=ENOSPC")
            points += 1
    assert points > 0, f"{kind}: strace killed nothing"
    print(f"{kind}: {points} kills and {points} full disks", flush=True)
    return points


if __name__ == "__main__":
    print(f"{sum(map(try_kind, KINDS))} of each in all, and no file was torn")
