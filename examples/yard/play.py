"""A whole game over `hotwit pipe`: a cat, and mice that come and go.

With --live it plays at the speed of the clock, with the editor. Otherwise tuning has launched it for one run.
"""

import json
import math
import os
import random
import subprocess
import sys
import time
from typing import Any

CAT, DT_S, SECONDS, CAT_M_PER_S = 1, 0.25, 60, 3.0
LIVE = "--live" in sys.argv

as_it_is = {"seed": 1, "presets": [], "values": None, "watched": True, "goal": None}
request: Any = as_it_is if LIVE else json.loads(sys.stdin.readline())
luck = random.Random(request["seed"])
command = [os.environ.get("HOTWIT", "hotwit"), "pipe", "--seed", str(request["seed"]), *["--editor"] * LIVE]
host = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", bufsize=1)


def send(line: dict[str, Any]) -> Any:
    assert host.stdin and host.stdout
    print(json.dumps(line), file=host.stdin)
    reply = json.loads(host.stdout.readline())
    if "errors" in reply:
        print(reply["errors"], file=sys.stderr)
        if not LIVE:
            sys.exit(1)
    return reply


def new_mouse(number: int) -> dict[str, Any]:
    return {"id": number, "kind": "mouse", "pos": [luck.uniform(-15, 15), 0, luck.uniform(-15, 15)]}


send({"begin_run": {"mind": "cat", "values": request["values"], "goal": request["goal"], "store": request["watched"]}})
cat = {"id": CAT, "kind": "cat", "mind": "cat", "preset": request["presets"], "props": {"hp": 9}}
frame: dict[str, Any] = {"set": [cat, new_mouse(2), new_mouse(3)]}
pos, meals = [0.0, 0.0, 0.0], 0
running: dict[int, Any] = {}
for _ in range(round(SECONDS / DT_S)):
    reply = send({"dt": DT_S, **frame})
    running = {op: it for op, it in running.items() if op not in reply["cancel"]}
    running |= {operate["op"]: operate for operate in reply["start"]}
    if LIVE:
        print(f"{reply['time']:5.2f} s: the cat is at {pos[0]:5.1f}, {pos[2]:5.1f}, and has had {meals} mice", end="\r")
        time.sleep(DT_S)
    frame = {"set": [], "remove": [], "done": []}
    for op, operate in list(running.items()):
        if operate["name"] == "go":
            goal = operate["args"]["pos"]
            share = min(1.0, CAT_M_PER_S * DT_S / max(math.dist(pos, goal), 1e-6))
            pos = [at + share * (to - at) for at, to in zip(pos, goal, strict=True)]
            frame["set"].append({"id": CAT, "pos": pos})
            if share < 1:
                continue
        elif operate["name"] == "bite":
            meals += 1
            frame["remove"].append(operate["args"]["target"])
            frame["set"].append(new_mouse(3 + meals))
        frame["done"].append({"op": running.pop(op)["op"], "ok": True})

# The reply has the metrics, the host's own among them, and the run's id if it was stored.
print(json.dumps(send({"end_run": {"metrics": {"meals": meals}}})))
host.communicate()
