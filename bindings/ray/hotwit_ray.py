"""Hands hotwit's unattended runs to a Ray cluster.

Name it as the `server` under `play` in the game's file. Each request becomes a task that starts the game's own command on
some node. Ray plays a run again elsewhere if its node is lost.
"""

import argparse
import json
import subprocess
import sys
import threading
from concurrent.futures import Future
from functools import partial
from typing import Any

import ray

# The nodes need none of these, and they change during a search.
NOT_SENT = ["/.git", "/.hotwit", "/tuning"]
QUOTED_CHARACTERS = 3000

printing = threading.Lock()


def play(command: list[str], folder: str | None, request: dict[str, Any], timeout_s: float) -> dict[str, Any]:
    """Runs on a node. A game that fails is an answer, so that Ray does not try it again."""
    line = json.dumps(request) + "\n"
    # A node on Windows has no `python3`.
    if command[0] == "python3" and sys.platform == "win32":
        command = [sys.executable, *command[1:]]
    try:
        ended = subprocess.run(
            command,
            cwd=folder,
            input=line,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout_s,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return {"error": str(error)}
    if ended.returncode < 0:
        # The system has killed it, as when its node is going down. That is no fault of the run's.
        raise InterruptedError(f"the game was killed by signal {-ended.returncode}")
    if ended.returncode != 0:
        return {"error": f"{ended.stderr[-QUOTED_CHARACTERS:]}\nit ended with exit status {ended.returncode}"}
    answers = [line for line in ended.stdout.splitlines() if line.lstrip().startswith("{") and '"metrics"' in line]
    if not answers:
        return {"error": f'{ended.stdout[-QUOTED_CHARACTERS:]}\nit printed no line like {{"metrics": {{...}}}}'}
    return {"metrics": json.loads(answers[-1])["metrics"]}


def answer(request_id: int, outcome: Future[dict[str, Any]]) -> None:
    error = outcome.exception()
    line = json.dumps({"id": request_id, **({"error": str(error)} if error else outcome.result())})
    with printing:
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", help="of the cluster [default: RAY_ADDRESS, or else the one on this machine]")
    parser.add_argument("--folder", help="where each node has the game [default: this folder is sent to them]")
    parser.add_argument("--cpus", type=float, default=1, help="that one run takes")
    parser.add_argument("--timeout-s", type=float, default=3600, help="after which a node gives a run up")
    parser.add_argument("command", nargs="+", help="what plays one run, after --")
    args = parser.parse_args()

    sent = {} if args.folder else {"working_dir": ".", "excludes": NOT_SENT}
    ray.init(args.address or "auto", runtime_env=sent, log_to_driver=False)
    task = ray.remote(num_cpus=args.cpus, max_retries=3, retry_exceptions=[InterruptedError])(play)
    # Ray forgets a task whose reference has gone.
    under_way = {}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        request_id = request.pop("id")
        under_way[request_id] = task.remote(args.command, args.folder, request, args.timeout_s)
        outcome = under_way[request_id].future()
        outcome.add_done_callback(partial(answer, request_id))
        outcome.add_done_callback(partial(under_way.pop, request_id))


if __name__ == "__main__":
    main()
