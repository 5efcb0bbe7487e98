"""The village's ground, with the physics and the navigation that any engine would have."""

import heapq
import math
from functools import cache

Pos = tuple[float, float, float]
Box = tuple[Pos, Pos]

WIDTH_M, DEPTH_M, EYE_M, ROOF_M = 60, 44, 1.7, 4.0
HALL: Box = ((34, 0, 16), (44, ROOF_M, 26))
COTTAGES: Box = ((4, 0, 32), (12, ROOF_M, 37))
OAK_LEAVES: Box = ((27, 2, 17), (31, 8, 23))
POND: Box = ((35, -1, 4), (45, 0, 11))
OPAQUE, IN_THE_WAY = (HALL, COTTAGES, OAK_LEAVES), (HALL, COTTAGES, POND)

WELL, BENCH, MANOR = (16.0, 0.0, 22.0), (19.0, 0.0, 27.0), (55.0, 0.0, 39.0)
HAYSTACKS = [(22.0, 0.0, 3.0), (27.0, 0.0, 6.0), (17.0, 0.0, 7.0), (31.0, 0.0, 2.0), (12.0, 0.0, 3.0)]
BEDS = [(5.0 + 2 * nth, 0.0, 39.0) for nth in range(4)]
ROUTES = {
    "square": [(10, 0, 16), (24, 0, 16), (24, 0, 30), (14, 0, 30)],
    "hall": [(32, 0, 14), (47, 0, 14), (47, 0, 28), (32, 0, 28)],
    "lane": [(8, 0, 11), (30, 0, 11), (19, 0, 13)],
    "furrow": [(4, 0, 18), (4, 0, 23), (4, 0, 28)],
}


def corners(box: Box, margin_m: float) -> list[Pos]:
    (x0, _, z0), (x1, _, z1) = box
    x0, z0, x1, z1 = x0 - margin_m, z0 - margin_m, x1 + margin_m, z1 + margin_m
    return [(x0, 0, z0), (x1, 0, z0), (x1, 0, z1), (x0, 0, z1)]


def walls() -> list[dict[str, object]]:
    """For the host's senses, which look from foot to foot. A wall cannot stand for the oak's leaves."""
    rings = [corners(box, 0) for box in (HALL, COTTAGES)]
    return [{"from": ring[nth - 1], "to": ring[nth], "height_m": ROOF_M - EYE_M} for ring in rings for nth in range(4)]


def crosses(a: Pos, b: Pos, box: Box, axes: tuple[int, ...]) -> bool:
    enters, leaves = 0.0, 1.0
    for axis in axes:
        low, high, run = box[0][axis] - a[axis], box[1][axis] - a[axis], b[axis] - a[axis]
        if run:
            enters, leaves = max(enters, min(low / run, high / run)), min(leaves, max(low / run, high / run))
        elif not low < 0 < high:
            return False
    return enters < leaves


def can_see(a: Pos, b: Pos) -> bool:
    """From eye to eye."""
    eyes = [(x, y + EYE_M, z) for x, y, z in (a, b)]
    return not any(crosses(eyes[0], eyes[1], box, (0, 1, 2)) for box in OPAQUE)


def can_walk_straight(a: Pos, b: Pos) -> bool:
    return not any(crosses(a, b, box, (0, 2)) for box in IN_THE_WAY)


TURNS = [corner for box in IN_THE_WAY for corner in corners(box, 0.5)]
are_linked = cache(can_walk_straight)


def find_path(start: Pos, goal: Pos) -> list[Pos] | None:
    """The shortest way along the ground, without its start."""
    if goal[1] > 0.5 or not (0 <= goal[0] <= WIDTH_M and 0 <= goal[2] <= DEPTH_M) or not can_walk_straight(goal, goal):
        return None
    frontier: list[tuple[float, float, Pos, list[Pos]]] = [(0, 0, start, [])]
    reached = set()
    while frontier:
        _, walked_m, here, path = heapq.heappop(frontier)
        if can_walk_straight(here, goal):
            return [*path, goal]
        if here not in reached:
            reached.add(here)
            for turn in TURNS:
                if turn not in reached and (are_linked if path else can_walk_straight)(here, turn):
                    to_turn_m = walked_m + math.dist(here, turn)
                    heapq.heappush(frontier, (to_turn_m + math.dist(turn, goal), to_turn_m, turn, [*path, turn]))
    return None


def path_m(start: Pos, goal: Pos) -> float | bool:
    path = find_path(start, goal)
    return sum(map(math.dist, [start, *path], path)) if path else False


def light_at(pos: Pos, hour: float) -> float:
    """The west end is in the shade of the woods."""
    return (1.0 if 6 <= hour < 21 else 0.3) * min(1.0, 0.2 + pos[0] / 20)
