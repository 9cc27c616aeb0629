"""Merges boxes into the outlines of the blocks that they form, so that a map's tiles become few walls.

An outline has no joints for a sliding body to catch on. A wall is one closed line, so the outline of a hole in a block,
such as a room in a dungeon, is tied to the outline around it by a seam that runs through the block.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from castline.game.maps.figures import Box
from castline.game.specs.space import Point

_Span = tuple[float, float]


def loops_around(boxes: Iterable[Box]) -> list[list[Point]]:
    """Return the corners of each edge of the boxes' union: anticlockwise round a block, and clockwise round a hole."""
    onward: dict[Point, list[Point]] = defaultdict(list)
    for start, end in _edges(list(boxes)):
        onward[start].append(end)
    loops = []
    for first in sorted(onward):
        while onward[first]:
            path = [first, onward[first].pop()]
            while path[-1] != first:
                # Where two blocks touch at a corner, the left turn keeps to the same block.
                end = max(onward[path[-1]], key=lambda end: _turn(path[-2], path[-1], end))
                onward[path[-1]].remove(end)
                path.append(end)
            around = zip([path[-2], *path], path, path[1:], strict=False)
            loops.append([corner for before, corner, after in around if _turn(before, corner, after)])
    return loops


def with_seams(loops: list[list[Point]]) -> list[list[Point]]:
    """Return a closed line for each block, into which the block's holes are tied."""
    blocks = [[*loop, loop[0]] for loop in loops if _is_anticlockwise(loop)]
    holes = [loop for loop in loops if not _is_anticlockwise(loop)]
    # The highest hole goes first, so that whatever is straight above a hole is already part of a block's line.
    for hole in sorted(holes, key=lambda hole: max(map(_height, hole)), reverse=True):
        start = hole.index(max(hole, key=_height))
        x, y = hole[start]
        top, number, index = min(
            (a[1], number, index)
            for number, block in enumerate(blocks)
            for index, (a, b) in enumerate(pairwise(block))
            if a[1] == b[1] > y and b[0] <= x <= a[0]
        )
        block = blocks[number]
        tied = [*block[: index + 1], (x, top), *hole[start:], *hole[: start + 1], (x, top), *block[index + 1 :]]
        blocks[number] = [tied[0], *(corner for before, corner in pairwise(tied) if corner != before)]
    return blocks


def _edges(boxes: list[Box]) -> Iterator[tuple[Point, Point]]:
    """Yield the edges of the boxes' union, each with the inside on its left, by sweeping upwards."""
    starting: dict[float, list[Box]] = defaultdict(list)
    for box in boxes:
        starting[box[1]].append(box)
    heights = sorted({height for box in boxes for height in (box[1], box[3])})
    crossed: list[Box] = []
    below: list[_Span] = []
    for y, next_y in pairwise([*heights, *heights[-1:]]):
        crossed = [box for box in crossed if box[3] > y] + starting[y]
        above = _joined((box[0], box[2]) for box in crossed)
        yield from (((left, y), (right, y)) for left, right in _without(above, below))
        yield from (((right, y), (left, y)) for left, right in _without(below, above))
        for left, right in above:
            yield (left, next_y), (left, y)
            yield (right, y), (right, next_y)
        below = above


def _joined(spans: Iterable[_Span]) -> list[_Span]:
    joined: list[_Span] = []
    for left, right in sorted(spans):
        if joined and left <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _without(spans: list[_Span], others: list[_Span]) -> Iterator[_Span]:
    """Yield the parts of `spans` that `others` do not cover. Both lists are sorted, and neither overlaps itself."""
    ahead = others[::-1]
    for left, right in spans:
        while ahead and ahead[-1][0] < right:
            if ahead[-1][0] > left:
                yield left, ahead[-1][0]
            left = max(left, ahead[-1][1])
            if left > right:
                break
            ahead.pop()
        if left < right:
            yield left, right


def _turn(before: Point, corner: Point, after: Point) -> float:
    """Return a number that is above 0 for a left turn at the corner, and 0 for no turn."""
    return (corner[0] - before[0]) * (after[1] - corner[1]) - (corner[1] - before[1]) * (after[0] - corner[0])


def _is_anticlockwise(loop: list[Point]) -> bool:
    lowest = loop.index(min(loop))
    return _turn(loop[lowest - 1], loop[lowest], loop[(lowest + 1) % len(loop)]) > 0


def _height(corner: Point) -> Point:
    return corner[1], -corner[0]
