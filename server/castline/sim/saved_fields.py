"""Copies attributes between a part of a room and its snapshot. `state/saving.py` explains what is saved."""

from typing import Any, Final

Saved = dict[str, Any]

# A snapshot is encoded, so these tuples come back from it as lists.
_TUPLES: Final = ("point", "aim_point", "home", "post", "launch")


def save_fields(part: object, attributes: tuple[str, ...]) -> Saved:
    return {attribute: getattr(part, attribute) for attribute in attributes}


def load_fields(part: object, attributes: tuple[str, ...], saved: Saved) -> None:
    """Set the attributes from a snapshot. An attribute that is newer than the snapshot keeps its default."""
    for attribute in attributes:
        if attribute in saved:
            value = saved[attribute]
            setattr(part, attribute, tuple(value) if value and attribute in _TUPLES else value)
