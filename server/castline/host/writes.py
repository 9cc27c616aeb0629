"""An admin's write: done at most once for its Idempotency-Key, and answered only when it is stored."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any

from fastapi import Request

from castline.host.journal.journal import Journal
from castline.host.journal.notes import Notes
from castline.protocol import limits
from castline.protocol.errors import Refusal

# It calls its argument with the answer at the very moment of the change, so that one commit holds both.
Change = Callable[[Callable[[Any], None]], Awaitable[object] | None]


class Writes:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._answers = Notes(journal, "answer", limits.IDEMPOTENCY_KEYS)
        self._running: dict[str, asyncio.Event] = {}

    async def run(self, request: Request, change: Change) -> Any:
        """A write that is refused changed nothing, so its key is not remembered."""
        key = request.headers.get("idempotency-key", "").strip('" ')
        digest = sha256(f"{request.method} {request.scope['path']!a} ".encode() + await request.body()).hexdigest()[:32]
        while key in self._running:
            await self._running[key].wait()
        if key in self._answers.values:
            first_digest, answer = self._answers.values[key]
            if first_digest != digest:
                raise Refusal("key_reused", "this Idempotency-Key was used for another request")
        else:
            self._journal.check()
            answer = await self._apply(key, digest, change)
        await self._journal.commit()
        return answer

    async def _apply(self, key: str, digest: str, change: Change) -> Any:
        answers = []

        def applied(answer: Any) -> None:
            answers.append(answer)
            if key:
                self._answers.put(key, [digest, answer], time.time() + limits.IDEMPOTENCY_SECONDS)

        if key:
            self._running[key] = asyncio.Event()
        try:
            if (waiting := change(applied)) is not None:
                await waiting
        finally:
            if key:
                self._running.pop(key).set()
        return answers[0]
