"""Small facts that must outlive the process for a while: spent tickets, idempotency keys, webhooks to deliver."""

import heapq
import json
import time
from contextlib import suppress
from typing import Any

from castline.host.journal.journal import Journal


class Notes:
    """Read from memory, and stored with the next commit."""

    def __init__(self, journal: Journal, kind: str, most: int | None = None) -> None:
        """Beyond `most`, those nearest to expiring go."""
        self.values: dict[str, Any] = {}
        self._journal = journal
        self._kind = kind
        self._most = most
        self._expiries: list[tuple[float, str]] = []
        for _, key, value, expires in (note for note in journal.stored.notes if note[0] == kind):
            with suppress(ValueError, TypeError):  # salvaged from a damaged page
                self._keep(key, json.loads(value), float(expires))

    def put(self, key: str, value: object, expires: float) -> None:
        expiries = self._expiries
        while expiries and (expiries[0][0] < time.time() or len(expiries) == self._most):
            self.remove(heapq.heappop(expiries)[1])
        self._keep(key, value, expires)
        self._journal.pending.notes[self._kind, key] = json.dumps(value), expires

    def remove(self, key: str) -> None:
        if key in self.values:
            del self.values[key]
            self._journal.pending.notes[self._kind, key] = None

    def _keep(self, key: str, value: object, expires: float) -> None:
        self.values[key] = value
        heapq.heappush(self._expiries, (expires, key))
