"""Simulated designers: what each likes, and how each scores."""

import itertools
import math
import random
import statistics
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from game import Game, Run

NOISE_STARS = 0.5
KINDS = ["monotone", "target", "mixed", "hidden", "monotone", "target", "mixed", "hidden", "monotone", "target"]
HARD_KINDS = ["threshold", "ratio", "narrow", "trade-off", "drifting"]
SURVEY_RUNS = 4
# A designer who drifts has come to their last taste after this many scores.
DRIFT_SCORES = 15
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
    # Of the peak about the ideal, in standard deviations. At 0, anything past the ideal is as good, and anything short
    # of it as bad.
    width: float = 1
    # The metric that it is divided by, if what counts is a ratio.
    per: str | None = None

    def amount(self, run: Run) -> float:
        if self.per is None:
            return run.metrics.get(self.name, run.weights.get(self.name, self.mean))
        return math.log((run.metrics[self.name] + 1) / (run.metrics[self.per] + 1))

    def worth(self, run: Run, plus_deviations: float = 0) -> float:
        at = min(3, max(-3, (self.amount(run) - self.mean) / self.spread + plus_deviations))
        if self.ideal is None:
            return self.strength * at
        if self.width == 0:
            return 3 * self.strength * (at > self.ideal)
        return 3 * self.strength * math.exp(-0.5 * ((at - self.ideal) / self.width) ** 2)


@dataclass(frozen=True)
class Designer:
    name: str
    kind: str
    reasons: tuple[Reason, ...]
    # The worths that get 1 star and 5.
    worst: float = 0
    best: float = 1
    # The taste that they begin with, if it is another.
    at_first: "Designer | None" = None

    def worth(self, run: Run) -> float:
        worths = [reason.worth(run) for reason in self.reasons]
        return min(worths) if self.kind == "trade-off" else sum(worths)

    def unbounded_stars(self, run: Run) -> float:
        return 1 + 4 * (self.worth(run) - self.worst) / (self.best - self.worst)

    def liking(self, runs: list[Run]) -> float:
        """The mean of the stars that these runs would get, without noise."""
        return statistics.fmean(min(5, max(1, self.unbounded_stars(run))) for run in runs)

    def score(self, run: Run, noise: random.Random, scores_before: int) -> int:
        stars = self.unbounded_stars(run)
        if self.at_first:
            stars += max(0, 1 - scores_before / DRIFT_SCORES) * (self.at_first.unbounded_stars(run) - stars)
        return min(5, max(1, round(noise.gauss(stars, NOISE_STARS))))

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
    sets = [game.at(draws.random() for _ in game.ranges) for _ in range(game.survey_sets)]
    seeds = [range(nth * SURVEY_RUNS, (nth + 1) * SURVEY_RUNS) for nth in range(game.survey_sets)]
    return list(pool.map(game.play, sets, seeds))


def invent(game: Game, surveyed: list[list[Run]], cast: str, kinds: list[str]) -> list[Designer]:
    """Each name of a cast gives other designers."""
    start = game.play(game.hand_set, range(game.measuring_runs))
    designers = []
    for nth, kind in enumerate(kinds):
        name = f"{game.name}_{cast}_{nth}"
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

    def reason(name: str, has_ideal: bool, width: float = 1, per: str | None = None) -> Reason:
        read = Reason(name, 0, 1, 1, None, width, per).amount
        mean, spread = statistics.fmean(map(read, runs)), statistics.pstdev(map(read, runs)) or 1
        # An ideal is what some weights really give.
        ideal = (statistics.fmean(map(read, model)) - mean) / spread if has_ideal else None
        strength = draws.uniform(0.5, 1) * (1 if has_ideal and width else draws.choice([-1, 1]))
        return Reason(name, mean, spread, strength, ideal, width, per)

    def scaled(*reasons: Reason) -> Designer:
        designer = replace(blank, reasons=reasons)
        worst, *_, best = statistics.quantiles(map(designer.worth, runs), n=50)
        return replace(designer, worst=worst, best=best)

    def amounts(name: str) -> list[float]:
        return [run.metrics[name] for run in runs]

    def link(pair: tuple[str, ...]) -> float:
        one, other = map(amounts, pair)
        return statistics.correlation(one, other) if min(len(set(one)), len(set(other))) > 1 else 0

    if blank.kind in KINDS:
        few, either = draws.choice([1, 2]), draws.random() < 0.5
        ideals = {"monotone": [False] * few, "target": [True] * few, "mixed": [False, True, either], "hidden": [either]}
        names = draws.sample(game.metrics, len(ideals[blank.kind]))
        reasons = list(map(reason, names, ideals[blank.kind]))
        if blank.kind == "hidden":
            reasons.append(reason(draws.choice(list(game.ranges)), False))
        return scaled(*reasons)

    first, second = draws.sample(game.metrics, 2)
    match blank.kind:
        case "threshold":
            return scaled(reason(first, True, width=0), reason(second, True, width=0))
        case "ratio":
            counts = [name for name in game.metrics if min(amounts(name)) >= 0 and statistics.fmean(amounts(name)) > 1]
            first, second = draws.sample(counts, 2)
            return scaled(reason(first, True, per=second))
        case "narrow":
            return scaled(reason(first, True, width=0.3))
        case "trade-off":
            # Of two metrics that go together they want one and not the other, and judge a run by the worse.
            pairs = sorted(itertools.combinations(game.metrics, 2), key=lambda pair: -abs(link(pair)))
            pair = draws.choice(pairs[: max(2, len(pairs) // 4)])
            one, other = (reason(name, False) for name in pair)
            return scaled(one, replace(other, strength=math.copysign(other.strength, -one.strength * link(pair))))
        case _:
            # They keep one reason, and trade the other for a new one.
            kept, last, early = reason(first, True), reason(second, False), reason(draws.choice(game.metrics), False)
            at_first = scaled(kept, early)
            return replace(scaled(kept, last), at_first=at_first) if at_first.best > at_first.worst else scaled()


def within_reach(designer: Designer, surveyed: list[list[Run]]) -> float:
    """What the best twentieth of the survey gets, on other runs than those that it was picked by."""
    half = SURVEY_RUNS // 2
    leaders = sorted(surveyed, key=lambda runs: -designer.liking(runs[:half]))[: len(surveyed) // 20]
    return designer.liking([run for runs in leaders for run in runs[half:]])
