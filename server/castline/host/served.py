"""A game as the host serves it."""

from castline.game.description import describe
from castline.game.specs import Game
from castline.protocol.packing import index_names


class ServedGame:
    """What all the rooms of one game share."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.description = describe(game)
        self.indexes = index_names(self.description["names"])
