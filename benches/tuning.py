"""Tunes the fishing game through the `hotwit` command with simulated designers, and measures the presets.

usage: python3 benches/tuning.py PATH_TO_HOTWIT [DESIGNER]...

Each DESIGNER is a number that seeds one simulated designer of each taste. The default is 1 2 3.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROUNDS = 12
NOISE_STARS = 0.5
# The metric that each taste follows, and the amounts of it that get 1 star and 5.
TASTES = {"big_fish": (0, 4), "catches": (4, 20)}
FRESH_SEEDS = "run fishing --runs 100 --seed 1000"


def hotwit(binary: Path, folder: str, line: str) -> dict[str, Any]:
    done = subprocess.run([binary, *line.split(), "--json"], cwd=folder, stdout=subprocess.PIPE, check=True)
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def tune(binary: Path, metric: str, designer: int) -> None:
    (worst, best), noise = TASTES[metric], random.Random(f"{metric} {designer}")
    # The goal's name seeds the search and the matches that are shown.
    goal, scores, next_s, rate_s = f"--goal {metric}_{designer}", [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            started = time.monotonic()
            shown = hotwit(binary, folder, f"tune next fishing {goal}")
            next_s.append(time.monotonic() - started)
            liking = 1 + 4 * (shown["metrics"][metric] - worst) / (best - worst)
            scores.append(min(5, max(1, round(noise.gauss(liking, NOISE_STARS)))))
            started = time.monotonic()
            hotwit(binary, folder, f"rate {shown['run']} {scores[-1]}")
            rate_s.append(time.monotonic() - started)
        hotwit(binary, folder, f"preset save fishing tuned {goal}")
        means = hotwit(binary, folder, f"{FRESH_SEEDS} --preset tuned")["metrics"]
    times = f"first tune next {next_s[0]:.1f} s, later {statistics.median(next_s[1:]):.2f} s"
    print(f"likes {metric} {designer}: {amounts(means)}; scores {scores}", end="; ")
    print(f"{times}, rate {statistics.median(rate_s):.1f} s", flush=True)


def amounts(means: dict[str, float]) -> str:
    return ", ".join(f"{metric} {means[metric]:.2f}" for metric in TASTES)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        print("hand-set:", amounts(hotwit(binary, folder, FRESH_SEEDS)["metrics"]), flush=True)
    for designer in sys.argv[2:] or ["1", "2", "3"]:
        for metric in TASTES:
            tune(binary, metric, int(designer))


if __name__ == "__main__":
    main()
