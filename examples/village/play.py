"""A stealth game in a village, over `hotwit pipe`. All that its guards, villagers and reeve decide is in methods/.

With --live it plays at the speed of the clock, with the editor. Otherwise tuning has launched it for one run, and with
--trace it also prints every line of the trace.
"""

import json
import os
import random
import subprocess
import sys
import time
from typing import Any

import level
import thief
from world import DT_S, Task, World, answer

SECONDS = 240
LIVE, TRACED = "--live" in sys.argv, "--trace" in sys.argv

as_it_is = {"mind": "guard", "seed": 1, "presets": [], "values": None, "watched": True, "goal": None}
request: Any = as_it_is if LIVE else {**as_it_is, **json.loads(sys.stdin.readline())}
command = [os.environ.get("HOTWIT", "hotwit"), "pipe", "--seed", str(request["seed"]), *["--editor"] * LIVE]
host = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", bufsize=1)


def send(line: dict[str, Any]) -> Any:
    assert host.stdin and host.stdout
    print(json.dumps(line), file=host.stdin)
    reply = json.loads(host.stdout.readline())
    for problem in reply.get("errors", []) + reply.get("warnings", []):
        print(problem, file=sys.stderr)
    if "errors" in reply and not LIVE:
        sys.exit(1)
    for record in reply.get("trace", []):
        print(json.dumps(record))
    return reply


run = {"mind": request["mind"], "values": request["values"], "goal": request["goal"], "store": request["watched"]}
send({"begin_run": run})
if TRACED:
    send({"trace": {"on": True}})
world = World()
player = thief.play(world, random.Random(request["seed"]))
frame = {"set": world.populate({request["mind"]: request["presets"]}), "walls": level.walls(), "routes": level.ROUTES}
running: dict[int, Task] = {}
for _ in range(round(SECONDS / DT_S)):
    reply = send({"dt": DT_S, **frame})
    world.time_s, done = reply["time"], []
    for op in reply["cancel"]:
        running.pop(op, None)
    for operate in reply["start"]:
        if operate["name"] in ("ask_sight", "ask_path"):
            done.append({"op": operate["op"], "result": answer(operate["name"], operate["args"])})
        else:
            running[operate["op"]] = world.carry_out(operate["agent"], operate["name"], operate["args"])
    for op, task in list(running.items()):
        try:
            next(task)
        except StopIteration as end:
            done.append({"op": op, "ok": end.value})
            del running[op]
    next(player, None)
    frame = {**world.changes(), "done": done}
    time.sleep(DT_S * LIVE)

metrics = {
    "alarm_s": world.alarm_s or SECONDS,
    "haystacks_prodded": len(world.prodded),
    "arrows_landed": world.counts["arrow"],
    "reports": world.counts["reports"],
    "uses": world.counts["uses"],
}
print(json.dumps(send({"end_run": {"metrics": metrics}})))
host.communicate()
