"""The ways of tuning that are compared. Each gives the weights that it would recommend after so many scores."""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypedDict

import optuna
from designers import Designer
from game import Game, Run, Weights, hotwit
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern, WhiteKernel


class Answer(TypedDict):
    weights: Weights
    # Any caveat or advice that comes with them.
    words: str


Answers = dict[int, Answer]
Choice = Callable[[Game, list[tuple[int, Weights]]], Weights]
Tuner = Callable[[Game, Designer, list[int]], Answers]


def with_hotwit(
    game: Game, designer: Designer, counts: list[int], budgets: str = "", names_metrics: bool = False
) -> Answers:
    """Uses the commands that a designer would."""
    noise, answers = random.Random(designer.name), {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        game.copy_to(Path(folder), budgets)
        ask = partial(hotwit, game.binary, Path(folder))
        # The goal's name seeds the search, and the matches that are shown.
        goal = [game.mind, "--goal", designer.name]
        for count in range(1, max(counts) + 1):
            shown = ask("tune", "next", *goal)
            # The search that the last score earned goes on while the designer watches.
            ask("tune", "search", *goal)
            run = Run(shown["weights"], shown["metrics"])
            stars = designer.score(run, noise, count - 1)
            wish = designer.wish(run, noise) if names_metrics else None
            ask("rate", shown["run"], stars, *([f"--{wish[0]}", wish[1]] if wish else []))
            if count in counts:
                ask("tune", "search", *goal)
                best = ask("tune", "explain", *goal)
                words = " ".join(filter(None, [best["caveat"], best["advice"]]))
                answers[count] = Answer(weights=game.hand_set | best["values"], words=words)
        game.keep_search(Path(folder), designer.name)
    return answers


def best_trial(game: Game, scored: list[tuple[int, Weights]]) -> Weights:
    """As Optuna's `best_params`, but ties go to the later trial."""
    return max(reversed(scored), key=lambda trial: trial[0])[1]


def best_by_model(game: Game, scored: list[tuple[int, Weights]]) -> Weights:
    """The trial with the best mean under a Gaussian process, so that one lucky score does not win."""
    places = [game.places(weights) for _, weights in scored]
    kernel = Matern(len(game.ranges) ** 0.5 / 2, "fixed", nu=2.5) + WhiteKernel(0.3, "fixed")
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(places, [stars for stars, _ in scored])
    return scored[int(model.predict(places).argmax())][1]


def with_optuna(
    sampler: Callable[..., object], choose: Choice, game: Game, designer: Designer, counts: list[int]
) -> Answers:
    """Like hotwit, it begins with the hand-set weights."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    noise, answers, scored = random.Random(designer.name), {}, []
    study = optuna.create_study(direction="maximize", sampler=sampler(seed=noise.randrange(2**31)))
    study.enqueue_trial(dict(zip(game.ranges, game.places(game.hand_set), strict=True)))
    for count in range(1, max(counts) + 1):
        trial, seed = study.ask(), noise.randrange(100_000, 1_000_000)
        places = [trial.suggest_float(path, 0, 1) for path in game.ranges]
        weights = game.hand_set if count == 1 else game.at(places)
        stars = designer.score(game.play(weights, range(seed, seed + 1))[0], noise, count - 1)
        study.tell(trial, stars)
        scored.append((stars, weights))
        if count in counts:
            answers[count] = Answer(weights=choose(game, scored), words="")
    return answers


# Each with the numbers of scores after which it is measured.
TUNERS: dict[str, tuple[Tuner, list[int]]] = {
    "Optuna TPE": (partial(with_optuna, optuna.samplers.TPESampler, best_trial), [40]),
    "hotwit": (with_hotwit, [10, 20]),
    "hotwit, 10 runs a score": (partial(with_hotwit, budgets="first_runs = 0, runs_per_score = 10,"), [10, 20]),
    "hotwit, live runs only": (partial(with_hotwit, budgets="first_runs = 0, runs_per_score = 0,"), [20]),
    "hotwit, named metrics": (partial(with_hotwit, names_metrics=True), [10, 20]),
    "Random search": (partial(with_optuna, optuna.samplers.RandomSampler, best_trial), [40]),
    "Optuna GP": (partial(with_optuna, optuna.samplers.GPSampler, best_trial), [40]),
    "Optuna GP, helped": (
        partial(with_optuna, partial(optuna.samplers.GPSampler, n_startup_trials=4), best_by_model),
        [40],
    ),
}
