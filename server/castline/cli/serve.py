"""`castline serve`."""

import gc
import logging
import os
import socket
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from castline.game.loading import load_game
from castline.game.problems import FileError
from castline.host.app import create_app
from castline.host.host import Host
from castline.host.reloader import Reloader
from castline.host.server import TOKEN_FILE, is_loopback, kept_admin_token, listen, make_server
from castline.host.webhook import Webhook

_EXAMPLE = Path(str(files("castline.examples") / "duel.yaml"))


def run(
    path: Path | None,
    address: str,
    port: int,
    data_dir: Path,
    allow_guests: bool,
    webhook_url: str | None,
    reload: bool,
) -> int:
    try:
        loaded = load_game(path or _EXAMPLE)
    except FileError as error:
        return _refuse(str(error))
    for warning in loaded.warnings:
        print(warning, file=sys.stderr)
    try:
        webhook = Webhook(webhook_url, os.environ.get("CASTLINE_WEBHOOK_SECRET", "")) if webhook_url else None
    except ValueError as error:
        return _refuse(str(error))
    try:
        listener = listen(address, port)
    except (OSError, UnicodeError) as error:
        return _refuse(f"cannot listen on {address} port {port}: {error}; choose another --host or --port")
    with listener:
        if not allow_guests and (reason := _why_no_guests(listener)):
            return _refuse(f"nobody could join: {reason}, and this version takes no tickets; pass --allow-guests")
        given_token = os.environ.get("CASTLINE_ADMIN_TOKEN", "").strip()
        try:
            token = given_token or kept_admin_token(data_dir)
        except (OSError, UnicodeError) as error:
            return _refuse(f"cannot keep the admin token in {data_dir}: {error}; choose another --data-dir")
        if given_token:
            token_note = "from CASTLINE_ADMIN_TOKEN"
        else:
            token_note = f"{token + ', ' if sys.stdout.isatty() else ''}kept in {data_dir / TOKEN_FILE}"
        _greet(f"{loaded.game.name} at {loaded.game.tick_rate} ticks a second", listener, token_note)
        host = Host(loaded.game, allow_guests=True, webhook=webhook)
        if reload:
            Reloader(host, path or _EXAMPLE)
        _serve(host, token, listener)
    return 0


def _why_no_guests(listener: socket.socket) -> str | None:
    if os.environ.get("CASTLINE_TICKET_SECRET"):
        return "CASTLINE_TICKET_SECRET turns guests away"
    return None if is_loopback(listener) else "guests are admitted unasked only on loopback"


def _greet(what: str, listener: socket.socket, token_note: str) -> None:
    address, port = listener.getsockname()[:2]
    authority = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
    print(f"Castline is serving {what}")
    print(f"  play         ws://{authority}/v1/rooms/ROOM/ws")
    print(f"  REST         http://{authority}/docs")
    print(f"  admin token  {token_note}", flush=True)


def _serve(host: Host, token: str, listener: socket.socket) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_sockets()
    server = make_server(create_app(host, token))
    # What is loaded by now lives for good, so the collector need not walk it in the middle of a tick.
    gc.collect()
    gc.freeze()
    with suppress(KeyboardInterrupt):
        server.run([listener])


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is less than one core serves."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # macOS calls the hard limit infinite, and refuses that
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 1
