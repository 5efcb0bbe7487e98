"""A game that the benchmark plays. Every run is kept on disk, so that the benchmark can resume."""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Weights = dict[str, float]
Metrics = dict[str, float]

CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Run:
    weights: Weights
    metrics: Metrics


def hotwit(binary: Path, folder: Path, *args: object) -> Any:
    line = [str(binary), *map(str, args), "--json"]
    return json.loads(output(line, binary, folder))


def output(line: list[str], binary: Path, folder: Path, given: str = "") -> bytes:
    env = os.environ | {"HOTWIT": str(binary)}
    return subprocess.run(line, cwd=folder, env=env, input=given.encode(), stdout=subprocess.PIPE, check=True).stdout


class Game:
    """A sample game."""

    source = CHECKOUT
    # Of weights from all over the ranges, which set the designers' scales.
    survey_sets = 400
    # For each answer.
    measuring_runs = 100
    # Of the search that knows the taste.
    oracle_generations = 3

    def __init__(self, name: str, mind: str, binary: Path, folder: Path) -> None:
        self.name, self.mind, self.binary, self.folder = name, mind, binary, folder
        values = hotwit(binary, self.source, "show", mind)["values"]
        self.metrics: list[str] = values["evaluate.metrics"]["value"]
        tunable = {path: it for path, it in values.items() if it["tunable"]}
        self.hand_set: Weights = {path: it["value"] for path, it in tunable.items()}
        self.ranges: dict[str, tuple[float, float]] = {path: (it["min"], it["max"]) for path, it in tunable.items()}
        self._file, self._lock = folder / f"{name}.runs.jsonl", threading.Lock()
        self._played: dict[str, dict[int, Metrics]] = defaultdict(dict)
        for line in self._file.read_text().splitlines() if self._file.exists() else []:
            key, first, each = json.loads(line)
            self._played[key].update(enumerate(each, first))

    def at(self, places: Iterable[float]) -> Weights:
        """The weights that lie these shares of the way along their ranges. The very ends may clash, so are left out."""
        inside = (min(0.995, max(0.005, float(place))) for place in places)
        spans = zip(self.ranges.items(), inside, strict=True)
        return {path: round(low + place * (high - low), 4) for (path, (low, high)), place in spans}

    def places(self, weights: Weights) -> list[float]:
        return [(weights[path] - low) / (high - low) for path, (low, high) in self.ranges.items()]

    def play(self, weights: Weights, seeds: range) -> list[Run]:
        key = json.dumps(weights, sort_keys=True)
        if any(seed not in self._played.get(key, {}) for seed in seeds):
            self.keep(weights, seeds.start, self.play_anew(weights, seeds))
        return [Run(weights, self._played[key][seed]) for seed in seeds]

    def keep(self, weights: Weights, first_seed: int, each: list[Metrics]) -> None:
        key = json.dumps(weights, sort_keys=True)
        with self._lock, self._file.open("a") as file:
            file.write(json.dumps([key, first_seed, each]) + "\n")
            self._played[key].update(enumerate(each, first_seed))

    def keep_search(self, project: Path, goal: str) -> None:
        """Keeps the runs that hotwit has played, so that the search for the best known starts from those too."""
        cache = json.loads((project / ".hotwit" / "tuning" / self.mind / f"{goal}.json").read_bytes())
        for each in cache["pool"]["sets"]:
            for run in each["runs"]:
                metrics = {name: run["metrics"][name] for name in self.metrics}
                self.keep(dict(zip(self.ranges, each["weights"], strict=True)), run["seed"], [metrics])

    def play_anew(self, weights: Weights, seeds: range) -> list[Metrics]:
        sets = [f"--set={path}={value}" for path, value in weights.items()]
        which = ["--seed", seeds.start, "--runs", len(seeds), "--threads", 1]
        each: list[Metrics] = hotwit(self.binary, self.folder, "run", self.mind, *which, *sets)["each"]
        return each

    def copy_to(self, folder: Path, budgets: str) -> None:
        """Makes a project of its own. `budgets` are fields for the mind's evaluate.lua."""
        for part in ["methods", "games"]:
            shutil.copytree(self.source / part, folder / part)
        for script in self.source.glob("*.py"):
            shutil.copy(script, folder)
        file = folder / "methods" / self.mind / "evaluate.lua"
        file.write_text(file.read_text("utf-8").replace("return {", "return {" + budgets, 1), "utf-8")

    def played_below(self, seed_limit: int) -> list[list[Run]]:
        """Every run so far on a seed below this, by weight set."""
        with self._lock:
            sets = [(json.loads(key), list(runs.items())) for key, runs in self._played.items()]
        kept = ([Run(weights, metrics) for seed, metrics in runs if seed < seed_limit] for weights, runs in sets)
        return [runs for runs in kept if runs]


class Village(Game):
    """A studio's own game, which is launched for each run."""

    source = CHECKOUT / "examples" / "village"
    # A run costs twenty times as much, and there are only six tunables.
    survey_sets, measuring_runs, oracle_generations = 50, 30, 0

    def play_anew(self, weights: Weights, seeds: range) -> list[Metrics]:
        def play(seed: int) -> Metrics:
            request = json.dumps({"mind": self.mind, "values": weights, "seed": seed, "watched": False})
            metrics = json.loads(output([sys.executable, "play.py"], self.binary, self.source, request))["metrics"]
            return {name: metrics[name] for name in self.metrics}

        return [play(seed) for seed in seeds]
