"""A sample game, played through the `hotwit` command. Every run is kept on disk, so that the benchmark can resume."""

import json
import subprocess
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Weights = dict[str, float]
Metrics = dict[str, float]


@dataclass(frozen=True)
class Run:
    weights: Weights
    metrics: Metrics


def hotwit(binary: Path, folder: Path, *args: object) -> Any:
    line = [str(binary), *map(str, args), "--json"]
    return json.loads(subprocess.run(line, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


class Game:
    def __init__(self, name: str, binary: Path, folder: Path) -> None:
        self.name, self.binary, self.folder = name, binary, folder
        values = hotwit(binary, folder, "show", name)["values"]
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
            sets = [f"--set={path}={value}" for path, value in weights.items()]
            which = ["--seed", seeds.start, "--runs", len(seeds), "--threads", 1]
            each = hotwit(self.binary, self.folder, "run", self.name, *which, *sets)["each"]
            with self._lock, self._file.open("a") as file:
                file.write(json.dumps([key, seeds.start, each]) + "\n")
                self._played[key].update(enumerate(each, seeds.start))
        return [Run(weights, self._played[key][seed]) for seed in seeds]

    def played_below(self, seed_limit: int) -> list[list[Run]]:
        """Every run so far on a seed below this, by weight set."""
        with self._lock:
            sets = [(json.loads(key), list(runs.items())) for key, runs in self._played.items()]
        kept = ([Run(weights, metrics) for seed, metrics in runs if seed < seed_limit] for weights, runs in sets)
        return [runs for runs in kept if runs]
