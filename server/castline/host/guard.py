"""What stands before every admin route: the token, then the size of the body."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from castline.protocol import limits
from castline.protocol.errors import Refusal

_Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def guarded_route(admin_token: str) -> type[APIRoute]:
    """A dependency would not do: FastAPI reads and parses the body before it runs one."""

    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> _Handler:
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                _check_token(request, admin_token)
                return await handle(_as_json(request, await _bounded_body(request)))

            return guarded

    return GuardedRoute


def _check_token(request: Request, admin_token: str) -> None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode("latin-1"), admin_token.encode()):
        raise Refusal("unauthorized", "send the admin token as 'Authorization: Bearer TOKEN'")


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    while (message := await request.receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limits.BODY_BYTES:
            raise Refusal("too_large", f"the body is over the limit of {limits.BODY_BYTES:,} bytes")
        if not message.get("more_body"):
            return bytes(body)
    raise Refusal("invalid", "the connection closed before the body ended")


def _as_json(request: Request, body: bytes) -> Request:
    """Every body is JSON, whatever `curl -d` calls it."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    headers = [header for header in request.scope["headers"] if header[0] != b"content-type"]
    return Request({**request.scope, "headers": [*headers, (b"content-type", b"application/json")]}, receive)
