"""Compares hotwit's tuning with Optuna's, on simulated designers, by regret on fresh seeds."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from designers import Designer, invent, survey
from game import Game, Weights
from oracle import MEASURING_SEEDS, find_best
from report import Regret, draw, sayings, table
from tuners import TUNERS

MEASURED = range(MEASURING_SEEDS, MEASURING_SEEDS + 100)
# The best of many measurements is partly luck, so the winner is measured again on these.
MEASURED_AGAIN = range(MEASURED.stop, MEASURED.stop + 200)


def remembered(file: Path, work: Callable[[], Any]) -> Any:
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(work()))
        print("done:", file.parent.name, file.stem, file=sys.stderr, flush=True)
    return json.loads(file.read_text())


def try_out(game: Game, designer: Designer, tuners: list[str]) -> list[Regret]:
    def answers(name: str) -> Any:
        tune, counts = TUNERS[name]
        return remembered(game.folder / name / f"{designer.name}.json", lambda: tune(game, designer, counts))

    found: Weights = remembered(game.folder / "oracle" / f"{designer.name}.json", lambda: find_best(game, designer))
    given = {(name, int(count)): answer for name in tuners for count, answer in answers(name).items()}

    def liking(weights: Weights, seeds: range = MEASURED) -> float:
        return designer.liking(game.play(weights, seeds))

    best = liking(max([found, *(answer["weights"] for answer in given.values())], key=liking), MEASURED_AGAIN)
    room = best - liking(game.hand_set, range(MEASURED.start, MEASURED_AGAIN.stop))
    return [
        Regret(game.name, designer.kind, *key, (best - liking(answer["weights"])) / room, answer["words"])
        for key, answer in given.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hotwit", type=Path, default="target/release/hotwit")
    parser.add_argument("--folder", type=Path, default="target/tuning", help="holds the results; delete to redo")
    parser.add_argument("--cast", default="report", help="another name gives other designers")
    parser.add_argument("--designers", type=int, default=10, help="for each game")
    parser.add_argument("--tuners", nargs="*", choices=TUNERS, default=list(TUNERS))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    games = [Game(name, args.hotwit.resolve(), args.folder) for name in ["fishing", "dungeon"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        casts = [invent(game, survey(game, pool), args.cast, args.designers) for game in games]
        pairs = [(game, cast[nth]) for nth in range(args.designers) for game, cast in zip(games, casts, strict=True)]
        trials = [pool.submit(try_out, game, designer, args.tuners) for game, designer in pairs]
        regrets = [regret for trial in trials for regret in trial.result()]

    print(f"All {len(pairs)} designers\n\n{table(regrets)}")
    for group in dict.fromkeys([it.game for it in regrets] + [it.kind for it in regrets]):
        print(f"\n{group}\n\n{table([it for it in regrets if group in (it.game, it.kind)])}")
    print(f"\n{sayings(regrets)}")
    draw(regrets, args.folder / "regret.svg")


if __name__ == "__main__":
    main()
