"""The benchmark's tables."""

import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Regret:
    """1 at the hand-set weights, and 0 at the best that are known."""

    game: str
    kind: str
    tuner: str
    scores: int
    value: float
    words: str


def summary(regrets: list[Regret], tuner: str, scores: int) -> tuple[float, float] | None:
    """The mean, and its standard error."""
    values = [it.value for it in regrets if (it.tuner, it.scores) == (tuner, scores)]
    return (statistics.fmean(values), statistics.stdev(values) / len(values) ** 0.5) if len(values) > 1 else None


def table(regrets: list[Regret]) -> str:
    counts = sorted({it.scores for it in regrets})
    lines = [f"| Regret after | {' | '.join(map(str, counts))} scores |", "|---|" + "--:|" * len(counts)]
    for tuner in dict.fromkeys(it.tuner for it in regrets):
        cells = (summary(regrets, tuner, count) for count in counts)
        lines.append(f"| {tuner} | {' | '.join(f'{it[0]:.2f} ± {it[1]:.2f}' if it else '' for it in cells)} |")
    return "\n".join(lines)


def sayings(regrets: list[Regret]) -> str:
    """How often hotwit said that the scores follow no metric, or that more would not help, and how rightly."""
    lines = []
    for tuner, scores in dict.fromkeys((it.tuner, it.scores) for it in regrets if it.tuner.startswith("hotwit")):
        all_ = [it for it in regrets if (it.tuner, it.scores) == (tuner, scores)]
        hidden, others = ([it for it in all_ if (it.kind == "hidden") == side] for side in (True, False))
        warned = [f"{sum('no metric' in it.words for it in side)} of {len(side)}" for side in (hidden, others)]
        enough = [it.value for it in all_ if "unlikely to help" in it.words]
        lines += [
            f"{tuner}, {scores}: warned of no metric for {warned[0]} hidden tastes, and {warned[1]} others.",
            f"  Said that more would not help {len(enough)} times; the worst regret was {max(enough, default=0):.2f}.",
            f"  Worse than the start: {sum(it.value > 1 for it in all_)} of {len(all_)}.",
        ]
    return "\n".join(lines)
