"""Writes an actor's state as its differences from the state in which its kind starts."""

from collections.abc import Callable
from typing import Any, Final

import msgpack

from castline.protocol.dense.layout import AS_IT_IS, STATE_FORM
from castline.protocol.events import State
from castline.protocol.generated.dense import ORDERED_STATE_FIELDS, STATE_WORDS

_pack: Final[Callable[[object], bytes]] = msgpack.Packer().pack
_ABSENT: Final = object()
_REMOVED: Final[dict[str, object]] = {}


class KindStart:
    """The state in which one kind of actor starts, which is the form of all the states of that kind."""

    __slots__ = ("_start", "_indexes", "form")

    def __init__(self, start: State) -> None:
        self._start: State = start | {"actor": None}
        words = list(dict.fromkeys([*_keys_in(start), *STATE_WORDS]))
        self._indexes = {word: index for index, word in enumerate(words)}
        self.form = _pack((STATE_FORM, self._start, words))

    def body_of(self, state: State) -> bytes:
        changes = self._map_changes(self._start, state)
        for field in ORDERED_STATE_FIELDS:
            # Differences cannot put keys in another order, which matters for skills, as those are listed by slot.
            if field in state and not _keeps_order(self._start.get(field, {}), state[field]):
                changes += self._indexes[field], {AS_IT_IS: state[field]}
        return _pack(changes)

    def _map_changes(self, old: dict[str, Any], new: dict[str, Any]) -> list[object]:
        changes: list[object] = []
        added = 0
        for key, value in new.items():
            before = old.get(key, _ABSENT)
            added += before is _ABSENT
            if before != value:
                changes += self._indexes.get(key, key), self._change(before, value)
        if len(old) + added > len(new):
            for key in old:
                if key not in new:
                    changes += self._indexes[key], _REMOVED
        return changes

    def _change(self, old: object, new: object) -> object:
        if isinstance(new, dict):
            if isinstance(old, list):
                return {AS_IT_IS: new}
            return self._map_changes(old if isinstance(old, dict) else {}, new)
        if isinstance(new, list) and isinstance(old, list) and len(new) >= len(old):
            changes: list[object] = []
            for position, item in enumerate(new):
                before = old[position] if position < len(old) else _ABSENT
                if before != item:
                    changes += position, self._change(before, item)
            return changes
        return {AS_IT_IS: new} if isinstance(new, list | tuple) else new


def _keeps_order(old: dict[str, Any], new: dict[str, Any]) -> bool:
    keys = list(new)
    return keys == list(old) or keys == [key for key in old if key in new] + [key for key in new if key not in old]


def _keys_in(data: object) -> list[str]:
    if isinstance(data, dict):
        return [*data, *_keys_in(list(data.values()))]
    return [key for item in data for key in _keys_in(item)] if isinstance(data, list) else []
