"""Looks for a designer's best weights, knowing their taste exactly. It shares no code with hotwit's search."""

import random
import zlib

import numpy as np
from designers import Designer
from game import Game, Weights
from sklearn.ensemble import ExtraTreesRegressor

# Seeds from here up are kept for measuring.
MEASURING_SEEDS = 10_000_000
PLAYED_SETS, RUNS_PER_SET, FINALISTS = 18, 8, 5


def find_best(game: Game, designer: Designer) -> Weights:
    """A cross-entropy search. Its samples are screened by a forest that is fitted to every run of the game so far."""
    draws, seeds = np.random.default_rng(zlib.crc32(designer.name.encode())), random.Random(designer.name)

    def fresh(count: int) -> range:
        first = seeds.randrange(100_000, MEASURING_SEEDS - count)
        return range(first, first + count)

    def leaders() -> tuple[ExtraTreesRegressor, np.ndarray]:
        sets = game.played_below(MEASURING_SEEDS)
        places = np.array([game.places(runs[0].weights) for runs in sets])
        forest = ExtraTreesRegressor(60, min_samples_leaf=3, max_features=0.7, random_state=0)
        forest.fit(places, [designer.liking(runs) for runs in sets], [min(len(runs), 20) for runs in sets])
        return forest, places[np.argsort(-forest.predict(places))[:16]]

    for _ in range(game.oracle_generations):
        forest, elite = leaders()
        samples = draws.normal(elite.mean(axis=0), 1.2 * elite.std(axis=0) + 0.05, (10 * PLAYED_SETS, elite.shape[1]))
        samples = samples.clip(0, 1)
        for places in samples[np.argsort(-forest.predict(samples))[:PLAYED_SETS]]:
            game.play(game.at(places), fresh(RUNS_PER_SET))

    elite, final = leaders()[1], fresh(game.measuring_runs // 2)
    finalists = [game.at(places) for places in [elite.mean(axis=0), elite[:6].mean(axis=0), *elite[: FINALISTS - 2]]]
    return max(finalists, key=lambda weights: designer.liking(game.play(weights, final)))
