"""Merged boxes cover exactly what the boxes did, with no more pieces than their outline needs."""

import random
from itertools import pairwise, product

import pytest

from castline.game.geometry.walls import encloses
from castline.game.maps.outlines import loops_around, with_seams
from castline.protocol.motion import Wall

pytestmark = pytest.mark.any_build


@pytest.mark.parametrize("seed", range(20))
def test_the_outlines_enclose_the_boxes_and_nothing_else(seed):
    dice = random.Random(seed)
    corners = [(dice.randrange(12), dice.randrange(12)) for _ in range(dice.choice([20, 80, 150]))]
    boxes = [(x, y, x + dice.choice([1, 1, 1, 3]), y + dice.choice([1, 1, 1, 2])) for x, y in corners]
    covered = {cell for left, low, right, top in boxes for cell in product(range(left, right), range(low, top))}
    loops = loops_around(boxes)
    blocks = [[Wall(*start, *end, 0) for start, end in pairwise(line)] for line in with_seams(loops)]
    for x, y in product(range(-1, 16), repeat=2):
        assert sum(encloses(block, x + 0.5, y + 0.5) for block in blocks) == ((x, y) in covered)
        # No seam crosses the open floor.
        if {(x - 1, y), (x, y)}.isdisjoint(covered):
            assert all(wall.gap(x, y + 0.5) > 0.4 for block in blocks for wall in block)
    # An outline needs one piece for each corner, and two cells that touch only diagonally make two corners.
    quarters = (
        [(x - dx, y - dy) in covered for dx in (0, 1) for dy in (0, 1)] for x, y in product(range(16), repeat=2)
    )
    assert sum(map(len, loops)) == sum(
        sum(four) % 2 or 2 * (four[0] == four[3] != four[1] == four[2]) for four in quarters
    )
