"""Compares hotwit's tuning with Optuna's, on simulated designers, by regret on fresh seeds."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from designers import HARD_KINDS, KINDS, Designer, invent, survey
from game import Game, Village, Weights
from oracle import MEASURING_SEEDS, find_best
from report import Regret, sayings, table
from tuners import TUNERS

TPE, HOTWIT, FEW, LIVE = list(TUNERS)[:4]
# Each part's games, the kinds of designer for each game, and the tuners that it compares unless others are named.
PARTS = {
    "smooth": (["fishing", "dungeon"], KINDS, [TPE, HOTWIT, FEW, LIVE]),
    "hard": (["fishing", "dungeon"], HARD_KINDS, [TPE, HOTWIT]),
    "village": (["village"], ["target", "mixed"], [TPE, FEW]),
}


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

    given = {(name, int(count)): answer for name in tuners for count, answer in answers(name).items()}
    found: Weights = remembered(game.folder / "oracle" / f"{designer.name}.json", lambda: find_best(game, designer))
    measured = range(MEASURING_SEEDS, MEASURING_SEEDS + game.measuring_runs)
    # The best of many measurements is partly luck, so the winner is measured again on these.
    again = range(measured.stop, measured.stop + 2 * game.measuring_runs)

    def liking(weights: Weights, seeds: range = measured) -> float:
        return designer.liking(game.play(weights, seeds))

    best = liking(max([found, *(answer["weights"] for answer in given.values())], key=liking), again)
    room = best - liking(game.hand_set, range(measured.start, again.stop))
    return [
        Regret(game.name, designer.kind, *key, (best - liking(answer["weights"])) / room, answer["words"])
        for key, answer in given.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hotwit", type=Path, default="target/release/hotwit")
    parser.add_argument("--folder", type=Path, default="target/tuning", help="holds the results; delete to redo")
    parser.add_argument("--cast", default="report", help="another name gives other designers")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--tuners", nargs="*", choices=TUNERS)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    binary, folder = args.hotwit.resolve(), args.folder
    games = {name: Game(name, name, binary, folder) for name in ["fishing", "dungeon"]}
    games["village"] = Village("village", "guard", binary, folder)
    for part in args.parts:
        names, kinds, tuners = PARTS[part]
        cast = args.cast if part == "smooth" else f"{args.cast}_{part}"
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            casts = {name: invent(games[name], survey(games[name], pool), cast, kinds) for name in names}
            pairs = [(games[name], casts[name][nth]) for nth in range(len(kinds)) for name in names]
            trials = [pool.submit(try_out, game, designer, args.tuners or tuners) for game, designer in pairs]
            regrets = [regret for trial in trials for regret in trial.result()]

        print(f"\n# {part}: all {len(pairs)} designers\n\n{table(regrets)}")
        for group in dict.fromkeys([it.game for it in regrets] + [it.kind for it in regrets]):
            print(f"\n{group}\n\n{table([it for it in regrets if group in (it.game, it.kind)])}")
        print(f"\n{sayings(regrets)}", flush=True)


if __name__ == "__main__":
    main()
