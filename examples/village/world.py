"""The village's bodies, and how it carries out Operates. It decides nothing for any of them."""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import level
from level import Pos

DT_S = 0.2
GUARDS, VILLAGERS, REEVE, THIEF = (1, 2, 3), (11, 12, 13, 14), 20, 30
WELL, BENCH, FIRST_HAYSTACK, FIRST_BED = 40, 41, 50, 60
# How long each blow takes, and how far it reaches.
BLOWS = {"arrow": (1.2, 20), "slash": (1.0, 3), "firepot": (1.0, 10), "flurry": (0.4, 3)}

# Something that takes one tick for each `yield`, and then says whether it has worked.
Task = Generator[None, None, bool]


@dataclass
class Body:
    pos: Pos
    facing: Pos = (1, 0, 0)
    props: dict[str, Any] = field(default_factory=dict)


def wait(seconds: float) -> Task:
    for _ in range(round(seconds / DT_S)):
        yield
    return True


def turn_to(body: Body, pos: Pos) -> None:
    body.facing = (pos[0] - body.pos[0], 0, pos[2] - body.pos[2])


def walk(body: Body, path: list[Pos] | None, pace: float) -> Task:
    for goal in path or []:
        while body.pos != goal:
            turn_to(body, goal)
            share = pace * DT_S / math.dist(body.pos, goal)
            x, y, z = (at + share * (to - at) for at, to in zip(body.pos, goal, strict=True))
            body.pos = goal if share >= 1 else (x, y, z)
            yield
    return path is not None


class World:
    def __init__(self) -> None:
        self.time_s = 0.0
        self.bodies: dict[int, Body] = {}
        self.events: list[dict[str, Any]] = []
        self.prodded: list[int] = []
        self.counts: Counter[str] = Counter()
        self.alarm_s: float | None = None

    def hour(self) -> float:
        return (10 + self.time_s / 15) % 24

    def populate(self, presets: dict[str, list[str]]) -> list[dict[str, Any]]:
        """The first frame's entities."""
        made = []

        def add(number: int, kind: str, pos: Pos, **props: Any) -> None:
            self.bodies[number] = Body(pos, props=props)
            mind = {"mind": kind, "preset": presets.get(kind, [])} if kind in ("guard", "villager", "reeve") else {}
            made.append({"id": number, "kind": kind, "pos": pos, "props": props, **mind})

        for guard, route in zip(GUARDS, ("square", "hall", "lane"), strict=True):
            add(guard, "guard", level.ROUTES[route][1], faction="village", route=route)
        for nth, villager in enumerate(VILLAGERS):
            add(villager, "villager", (7 + 3 * nth, 0, 19 + 2 * nth), faction="village")
            add(FIRST_BED + nth, "bed", level.BEDS[nth], owner=villager)
        for nth, pos in enumerate(level.HAYSTACKS):
            add(FIRST_HAYSTACK + nth, "haystack", pos)
        add(REEVE, "reeve", level.MANOR, faction="village", hp=1)
        add(THIEF, "thief", (-30, 0, 6), faction="outlaws", hidden=False, light=0)
        add(WELL, "well", level.WELL)
        add(BENCH, "bench", level.BENCH)
        return made

    def changes(self) -> dict[str, Any]:
        """The next frame's."""
        thief = self.bodies[THIEF]
        thief.props["light"] = max(0, level.light_at(thief.pos, self.hour()))
        people = [(number, self.bodies[number]) for number in (*GUARDS, *VILLAGERS, REEVE, THIEF)]
        moved = [{"id": number, "pos": it.pos, "facing": it.facing, "props": it.props} for number, it in people]
        events, self.events = self.events, []
        return {"set": moved, "events": events, "globals": {"hour": self.hour()}}

    def carry_out(self, agent: int, name: str, args: dict[str, Any]) -> Task:
        body = self.bodies[agent]
        if name == "move_to":
            return (yield from walk(body, level.find_path(body.pos, tuple(args["pos"])), args["pace"]))
        if name == "look_around":
            start = math.atan2(body.facing[2], body.facing[0])
            for step in range(1, 11):
                body.facing = (math.cos(start + step * math.tau / 10), 0, math.sin(start + step * math.tau / 10))
                yield
        elif name == "prod":
            yield from wait(2)
            self.prodded.append(args["target"])
        elif name == "shout":
            yield from wait(0.6)
            self.counts["reports"] += agent in VILLAGERS
            self.alarm_s = self.alarm_s or (self.time_s if agent in GUARDS else None)
        elif name == "use":
            self.counts["uses"] += 1
            yield from wait(3600)
        elif name == "attack":
            return (yield from self.attack(body, self.bodies[args["target"]], args["blow"]))
        return True

    def attack(self, body: Body, target: Body, blow: str) -> Task:
        takes_s, reach_m = BLOWS[blow]
        turn_to(body, target.pos)
        yield from wait(takes_s)
        lands = math.dist(body.pos, target.pos) <= reach_m and level.can_see(body.pos, target.pos)
        self.counts[blow] += lands and not target.props["hidden"]
        self.events.append({"name": "fight", "pos": body.pos})
        return True


def answer(name: str, args: dict[str, Any]) -> list[float | bool]:
    """The host's questions are Operates too, and take no time."""
    measure = level.can_see if name == "ask_sight" else level.path_m
    return [measure(tuple(start), tuple(end)) for start, end in zip(args["from"], args["to"], strict=True)]
