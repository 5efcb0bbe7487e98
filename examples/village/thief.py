"""Stands in for the player: one night's work, played out from a script. The seed varies its timing and its places."""

import math
import random

import level
from level import Pos
from world import FIRST_HAYSTACK, REEVE, THIEF, Task, World, wait, walk

SNEAK, RUN = 1.5, 6.0
LADDER_FOOT, LADDER_TOP = (33.4, 0.0, 24.0), (34.2, level.ROOF_M, 24.0)
OUT_OF_TOWN = (90.0, 0.0, 39.0)


def play(world: World, luck: random.Random) -> Task:
    thief, reeve = world.bodies[THIEF], world.bodies[REEVE]

    def go(goal: Pos, pace: float) -> Task:
        return (yield from walk(thief, level.find_path(thief.pos, goal) or [goal], pace))

    # He throws a stone to draw the guards off, and creeps up to the well.
    yield from wait(luck.uniform(6, 10))
    world.events.append({"name": "noise", "pos": (luck.uniform(26, 30), 0, luck.uniform(30, 33))})
    yield from wait(16)
    yield from go((1, 0, 14), RUN)
    yield from go((luck.uniform(11, 13), 0, 20), SNEAK)
    world.events.append({"name": "theft", "source": THIEF})

    # Once the alarm is up he runs for a haystack, and stays there until it is prodded.
    for _ in range(60):
        yield from wait(0 if world.alarm_s else 0.5)
    haystack = luck.randrange(len(level.HAYSTACKS))
    yield from go(level.HAYSTACKS[haystack], RUN)
    thief.props["hidden"] = True
    for _ in range(80):
        yield from wait(0 if FIRST_HAYSTACK + haystack in world.prodded else 0.5)
    thief.props["hidden"] = False
    yield from wait(1.5)

    # He takes to the roof of the hall.
    yield from go(LADDER_FOOT, 4)
    yield from walk(thief, [LADDER_TOP, (luck.uniform(35.5, 36.5), level.ROOF_M, luck.uniform(19, 21))], 2)
    yield from wait(20)

    # He drops down the far side, fights the reeve, and leaves.
    yield from walk(thief, [(43.9, level.ROOF_M, 25), (44.6, 0, 25), (52, 0, 37)], RUN)
    for _ in range(25):
        near = level.find_path(thief.pos, reeve.pos) if math.dist(thief.pos, reeve.pos) > 2 else []
        yield from walk(thief, near, RUN)
        yield from wait(1)
        reeve.props["hp"] = round(reeve.props["hp"] - 0.04, 2)
    return (yield from walk(thief, [OUT_OF_TOWN], RUN))
