"""Records what each expression reads, so that a sleeping actor is woken only by the changes that matter to it.

A room does not evaluate an actor's conditions on every tick. Each condition is compiled through `Dependencies.track`,
with the dirty flag of the work that evaluates it, and that flag is added to every stat that the condition reads. When a
stat changes, the room sets the stat's flags on the actor and redoes only that work.

Some values cannot be tracked, because nothing signals their changes: `random()`, `count()`, `room.time`, positions and
the like. A skill, asset or kind that reads such a value is marked `is_restless`, and its actors never sleep.

A `count()` that tests for a zone is tracked, as long as it reads only what the counted actors signal. Its skill, asset
or kind is marked `counts_in_zones`, and all that the count reads gets the flag COUNTED.
"""

from collections.abc import Iterable

from castline.game.expressions.nodes import Expression
from castline.game.expressions.parser import parse
from castline.game.models.fields import CASTING
from castline.game.models.game import GameModel
from castline.game.specs import game as specs

# The built-in values that an actor may read and still sleep. The others, apart from `moving`, cannot be tracked.
_SLEEP_SAFE_BUILT_INS = ("enemy", "ally", "held", "amount", "stacks", "strength", "jumps")


class Dependencies:
    """The dirty flags that each stat, and each other tracked value, must set when it changes."""

    def __init__(self, model: GameModel) -> None:
        stats = [stat for kind in model.actors.values() for stat in kind.stats]
        variables = [variable for asset in model.controllers.values() for variable in asset.starts()]
        death_stats = [stat for kind in model.actors.values() for stat in kind.death_stats()]
        # Every change to a stat is reported to clients, whatever else reads the stat.
        built_in = [*death_stats, *model.frozen_stats(), *model.passable_stats()]
        self.readers = dict.fromkeys([CASTING, *stats, *variables, *built_in], specs.REPORT)
        self.variables: set[str] = set()  # The `room.` values that tracked expressions read.
        self.moving = 0  # The dirty flags of the expressions that read `moving`.
        self.statuses = 0  # The dirty flags of the expressions that call has().
        self.zones = 0  # The dirty flags of the expressions that call in().
        self.zone_counts = 0  # The number of tracked expressions so far that count the actors in a zone.
        self.untracked_count = 0  # The number of expressions so far that read an untracked value.
        self._declared_variables = model.room.variables
        self._sites = 0

    def track(self, source: str | float, reader: int, *, is_actors_target: bool = True) -> Expression:
        """Compile an expression, and make a change to anything that it reads set the dirty flags in `reader`.

        Pass `is_actors_target=False` if `target` in the expression may differ from the actor's current target.
        """
        self._sites += 1
        parsed = parse(source, self._sites)
        self.variables.update(parsed.room_values)
        counts_in_zones = bool(parsed.counted_zones) and not parsed.counted_actors
        is_restless = parsed.is_random or (bool(parsed.kinds) and not counts_in_zones)
        is_restless |= any(name not in self._declared_variables for name in parsed.room_values)
        is_restless |= any(
            who == "summoner" for who, _ in (*parsed.members, *parsed.statuses, *parsed.zones, *parsed.counted_zones)
        )
        self.track_stats(parsed.own_stats, reader)
        self.track_stats(parsed.target_stats, specs.WATCHERS)
        readers = {"self": reader, "target": specs.WATCHERS, "source": 0, "summoner": 0}
        if counts_in_zones:
            self.zone_counts += 1
            self.track_stats(parsed.counted_stats, specs.COUNTED)
            self.zones |= specs.COUNTED
            readers["self"] |= specs.COUNTED
        for who, _ in parsed.zones:
            self.zones |= readers[who]
        for who, name in parsed.members:
            if name in self.readers:
                self.track_stats([name], readers[who])
            elif name == "moving":
                self.moving |= readers[who]
            else:
                is_restless |= name not in _SLEEP_SAFE_BUILT_INS
        for who, _ in parsed.statuses:
            self.statuses |= readers[who]
        # An actor is notified of changes only by its current target, so any other target is untracked.
        self.untracked_count += is_restless or (not is_actors_target and "target" in parsed.other_actors)
        return parsed.expression

    def track_unless(self, source: str | float | None, usual: bool | None, reader: int) -> Expression | None:
        """Like `track`, but return None if the expression is absent or has its `usual` value."""
        return None if source is None or source is usual else self.track(source, reader)

    def track_stats(self, stats: Iterable[str], reader: int) -> None:
        """Make a change to any of `stats` set the dirty flags in `reader`."""
        for stat in stats:
            self.readers[stat] |= reader

    def reads_targets(self) -> bool:
        return any(
            readers & specs.WATCHERS for readers in (*self.readers.values(), self.moving, self.statuses, self.zones)
        )
