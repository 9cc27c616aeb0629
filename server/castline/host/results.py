"""The results of the latest matches."""

from typing import Any

from castline.game.problems import quote
from castline.host.webhook import Webhook
from castline.protocol import limits
from castline.protocol.errors import Refusal


class Results:
    def __init__(self, webhook: Webhook | None) -> None:
        self._webhook = webhook
        self._by_match: dict[str, dict[str, Any]] = {}

    def add(self, result: dict[str, Any]) -> None:
        self._by_match[result["match"]] = result
        if len(self._by_match) > limits.RESULTS:
            del self._by_match[next(iter(self._by_match))]
        if self._webhook is not None:
            self._webhook.post(result)

    def find(self, room: str, match: str | None) -> dict[str, Any]:
        for result in reversed(self._by_match.values()):
            if result["room"] == room and match in (None, result["match"]):
                return result
        raise Refusal("unknown_result", f"no such match in a room {quote(room)} is known to have ended")

    def stop(self) -> None:
        if self._webhook is not None:
            self._webhook.stop()
