"""The server as an app to mount."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from castline.game.loading import load_game

if TYPE_CHECKING:
    from fastapi import FastAPI


def create_app(
    game: str | PathLike[str],
    *,
    admin_token: str,
    allow_guests: bool = False,
    webhook_url: str | None = None,
    webhook_secret: str = "",
) -> FastAPI:
    """The socket and REST for a game, to serve or to mount in another app. Raises FileError and ValueError."""
    # Imported here, so that checking a game's code does not wait for FastAPI.
    from castline.host import app, host, webhook

    if not admin_token.strip():
        raise ValueError("admin_token may not be empty")
    poster = webhook.Webhook(webhook_url, webhook_secret) if webhook_url else None
    served = host.Host(load_game(Path(game)).game, allow_guests=allow_guests, webhook=poster)
    return app.create_app(served, admin_token.strip())
