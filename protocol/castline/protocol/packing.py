"""Packs a tick's events for MessagePack clients and for the journal. docs/reference/protocol.md defines the format.

An event travels in one of three forms. A rare event is the same map that JSON carries. A frequent event is an array of
a code, the actor's number and the fields, with indexes in place of names; `protocol/schema` lays those out, and the
code for them is generated. The most frequent events of all are marks, which this module writes.

A mark is a whole event in one integer. It suits events that have so few possible values that all of them can be
numbered:

- A plain press or release of an action is a negative mark. Each actor has two marks for each action.
- The events that go with every start and end of a skill are marks from 0 upwards. Each actor has a block of them: two
  for each channel, then one for each of the values 0, 1 and 2 of the stat `casting`. A channel's first mark says that
  the channel is free. Its second says that the channel is held by the skill that the actor last requested, which the
  client knows from the `phase` event just before.

An event that fits no mark is sent as its array, and one that fits no array as its map.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any, Final

from castline.protocol.emitted import Emitted
from castline.protocol.events import Event, without_tick
from castline.protocol.generated.compact import ActionEvent, ChannelEvent, ClipEvent, PhaseEvent, StatEvent
from castline.protocol.generated.fields import PHASES as PHASES
from castline.protocol.generated.packers import ArrayPacker

CASTING_MARKS: Final = 3
# The flags of the two `action` events that have marks: triggered, pressed and valid; and released and valid.
PRESS: Final = 11
RELEASE: Final = 12

Names = dict[str, list[Any]]


def index_names(names: Names) -> dict[str, dict[Any, int]]:
    """Invert the description's name tables, so that each maps a name, or a row as a tuple, to its index."""
    return {
        table: {tuple(name) if isinstance(name, list) else name: index for index, name in enumerate(listed)}
        for table, listed in names.items()
    }


class Packer(ArrayPacker):
    """Packs the events of one room.

    A packer must be given every spawn and despawn of its room, in order, because those assign the actors' numbers.
    """

    def __init__(self, indexes: dict[str, dict[Any, int]], actors: Iterable[str]) -> None:
        super().__init__(indexes, {actor: number for number, actor in enumerate(actors)})
        # For each `clip` array of the last tick: the previous clip, its time and its speed. The array omits these,
        # since a client works them out from its own state. The journal has no such state, so it stores this list.
        self.left_clips: list[object] = []
        self._marks_per_actor = 2 * len(self._channels) + CASTING_MARKS
        self._last_requests: dict[str | None, PhaseEvent] = {}  # Each actor's latest `requested` phase on this tick.
        self._spawn_ticks: dict[str | None, int] = {}

    def pack(self, events: list[Emitted]) -> list[object]:
        """Pack the events of one tick."""
        self.left_clips = []
        self._last_requests.clear()
        return [self._pack(event) for event in events]

    def _pack_spawn(self, event: Event) -> object:
        # An actor that only came into one client's sight, or that changed kind, has its number already.
        if "by_sight" not in event and "was" not in event:
            taken = set(self.numbers.values())
            self.numbers[event["actor"]] = next(number for number in count() if number not in taken)
        self._spawn_ticks[event["actor"]] = event["tick"]
        return ArrayPacker._pack_spawn(self, event)

    def _pack_despawn(self, event: Event) -> object:
        packed = ArrayPacker._pack_despawn(self, event)
        if "by_sight" not in event:
            self._spawn_ticks.pop(event["actor"], None)
            del self.numbers[event["actor"]]
        return packed

    def _pack_action(self, event: ActionEvent) -> object:
        flags = event.triggered + 2 * event.pressed + 4 * event.released + 8 * event.valid
        if flags not in (PRESS, RELEASE):
            return ArrayPacker._pack_action(self, event)
        pair = self.numbers[event.actor] * len(self._actions) + self._actions[event.action]
        return -1 - 2 * pair if flags == PRESS else -2 - 2 * pair

    def _pack_phase(self, event: PhaseEvent) -> object:
        if event.phase == "requested":
            self._last_requests[event.actor] = event
        return ArrayPacker._pack_phase(self, event)

    def _pack_channel(self, event: ChannelEvent) -> object:
        free_mark = self.numbers[event.actor] * self._marks_per_actor + 2 * self._channels[event.channel]
        holder = event.holder
        if holder is None:
            return free_mark
        request = self._last_requests.get(event.actor)
        if request is not None and request.skill == holder[0] and request.state == holder[1]:
            return free_mark + 1
        return ArrayPacker._pack_channel(self, event)

    def _pack_stat(self, event: StatEvent) -> object:
        if event.stat == "casting" and event.value < CASTING_MARKS:
            return (self.numbers[event.actor] + 1) * self._marks_per_actor - CASTING_MARKS + int(event.value)
        return ArrayPacker._pack_stat(self, event)

    def _pack_clip(self, event: ClipEvent) -> object:
        blend = event.transition, event.transition_source, event.transition_duration, event.playback_time
        # A client gets an actor's state only at the end of the actor's first tick. Until then, the client cannot work
        # out the previous clip.
        is_new = self._spawn_ticks.get(event.actor) == event.tick
        if is_new or blend not in self._blends or event.previous is None or event.actionclip is None:
            return without_tick(event.as_map())
        packed = ArrayPacker._pack_clip(self, event)
        if isinstance(packed, tuple):
            speed = 1 if event.previous_speed is None else event.previous_speed
            self.left_clips.append((event.previous, event.previous_time, speed))
        return packed
