"""Names the kind of a packed event, for the load test's count of bytes."""

from typing import Any

from castline.protocol.generated.dense import EVENTS_BY_CODE
from castline.protocol.packing import CASTING_MARKS


def kind_of(packed: Any, channels: int) -> str:
    """Return the name of the event. `channels` is how many the game has, which tells one mark from another."""
    if isinstance(packed, list):
        return EVENTS_BY_CODE.get(packed[0], "unknown")
    if isinstance(packed, dict):
        return str(packed["event"])
    if packed < 0:
        return "action"
    return "channel" if packed % (2 * channels + CASTING_MARKS) < 2 * channels else "stat"
