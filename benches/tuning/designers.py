"""Simulated designers: what each likes, and how each scores."""

import math
import random
import statistics
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from game import Game, Run

NOISE_STARS = 0.5
KINDS = ["monotone", "target", "mixed", "hidden", "monotone", "target", "mixed", "hidden", "monotone", "target"]
SURVEY_SETS, SURVEY_RUNS = 400, 4
# Regret means little for a designer who is nearly content with the hand-set weights.
LEAST_ROOM_STARS = 0.5


@dataclass(frozen=True)
class Reason:
    """One thing that a designer cares about: a metric or, as a thing that no metric measures, a weight itself."""

    name: str
    mean: float
    spread: float
    strength: float
    # The amount that is just right, in standard deviations. Without one, the more the better or, if the strength is
    # negative, the worse.
    ideal: float | None

    def worth(self, run: Run, plus_deviations: float = 0) -> float:
        value = run.metrics.get(self.name, run.weights.get(self.name, self.mean))
        at = min(3, max(-3, (value - self.mean) / self.spread + plus_deviations))
        return self.strength * (at if self.ideal is None else 3 * math.exp(-0.5 * (at - self.ideal) ** 2))


@dataclass(frozen=True)
class Designer:
    name: str
    kind: str
    reasons: tuple[Reason, ...]
    # The sums of the reasons that are worth 1 star and 5.
    worst: float = 0
    best: float = 1

    def worth(self, run: Run) -> float:
        return sum(reason.worth(run) for reason in self.reasons)

    def unbounded_stars(self, run: Run) -> float:
        return 1 + 4 * (self.worth(run) - self.worst) / (self.best - self.worst)

    def liking(self, runs: list[Run]) -> float:
        """The mean of the stars that these runs would get, without noise."""
        return statistics.fmean(min(5, max(1, self.unbounded_stars(run))) for run in runs)

    def score(self, run: Run, noise: random.Random) -> int:
        return min(5, max(1, round(noise.gauss(self.unbounded_stars(run), NOISE_STARS))))

    def wish(self, run: Run, noise: random.Random) -> tuple[str, str] | None:
        """The one change of a metric that would seem to help this run most, if it would gain a quarter of a star."""
        stars = 4 / (self.best - self.worst)
        gains = [
            (noise.gauss(stars * (reason.worth(run, step) - reason.worth(run)), NOISE_STARS / 2), way, reason.name)
            for reason in self.reasons
            if reason.name in run.metrics
            for way, step in [("more", 1), ("less", -1)]
        ]
        gain, way, name = max(gains, default=(0, "", ""))
        return (way, name) if gain > 0.25 else None


def survey(game: Game, pool: Executor) -> list[list[Run]]:
    """Runs from all over the ranges. They say what is usual, and so set each designer's scale."""
    draws = random.Random(game.name)
    sets = [game.at(draws.random() for _ in game.ranges) for _ in range(SURVEY_SETS)]
    seeds = [range(nth * SURVEY_RUNS, (nth + 1) * SURVEY_RUNS) for nth in range(SURVEY_SETS)]
    return list(pool.map(game.play, sets, seeds))


def invent(game: Game, surveyed: list[list[Run]], cast: str, count: int) -> list[Designer]:
    """Each name of a cast gives other designers."""
    start = game.play(game.hand_set, range(100))
    designers = []
    for nth in range(count):
        name, kind = f"{game.name}_{cast}_{nth}", KINDS[nth % len(KINDS)]
        draws = random.Random(name)
        while True:
            designer = draw(Designer(name, kind, ()), game, surveyed, draws)
            if designer.best > designer.worst and within_reach(designer, surveyed) > (
                designer.liking(start) + LEAST_ROOM_STARS
            ):
                break
        designers.append(designer)
    return designers


def draw(blank: Designer, game: Game, surveyed: list[list[Run]], draws: random.Random) -> Designer:
    runs, model = [run for runs in surveyed for run in runs], draws.choice(surveyed)

    def reason(name: str, has_ideal: bool) -> Reason:
        def read(run: Run) -> float:
            return (run.metrics | run.weights)[name]

        mean, spread = statistics.fmean(map(read, runs)), statistics.pstdev(map(read, runs)) or 1
        # An ideal is what some weights really give.
        ideal = (statistics.fmean(map(read, model)) - mean) / spread if has_ideal else None
        return Reason(name, mean, spread, draws.uniform(0.5, 1) * (1 if has_ideal else draws.choice([-1, 1])), ideal)

    few, either = draws.choice([1, 2]), draws.random() < 0.5
    ideals = {"monotone": [False] * few, "target": [True] * few, "mixed": [False, True, either], "hidden": [either]}
    names = draws.sample(game.metrics, len(ideals[blank.kind]))
    reasons = list(map(reason, names, ideals[blank.kind]))
    if blank.kind == "hidden":
        reasons.append(reason(draws.choice(list(game.ranges)), False))
    designer = replace(blank, reasons=tuple(reasons))
    worst, *_, best = statistics.quantiles(map(designer.worth, runs), n=50)
    return replace(designer, worst=worst, best=best)


def within_reach(designer: Designer, surveyed: list[list[Run]]) -> float:
    """What the best twentieth of the survey gets, on other runs than those that it was picked by."""
    half = SURVEY_RUNS // 2
    leaders = sorted(surveyed, key=lambda runs: -designer.liking(runs[:half]))[: SURVEY_SETS // 20]
    return designer.liking([run for runs in leaders for run in runs[half:]])
