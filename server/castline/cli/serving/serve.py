"""Implements `castline serve`, which checks its settings, builds a host and runs it until a signal stops it."""

import gc
import logging
import os
import platform
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from castline.cli.build import release
from castline.cli.open_files import allow_many_sockets
from castline.cli.secrets import secret, ticket_secrets
from castline.cli.serving.clustering import Clustering
from castline.cli.serving.huge_pages import use_huge_pages
from castline.cli.serving.processes import NUMBER_VARIABLE, end_with_supervisor, supervise
from castline.game.loading import load_game
from castline.game.problems import FileError
from castline.host.app import create_app
from castline.host.backend.settings import backend_settings, parse_services
from castline.host.host import Host
from castline.host.journal.journal import Journal
from castline.host.net.accept_throttle import parse_proxies
from castline.host.reloader import Reloader, reload_all
from castline.host.seats.tickets import Tickets
from castline.host.served_games import check_names
from castline.host.server import TOKEN_FILE, Server, is_loopback, listen, read_or_create_admin_token
from castline.host.telemetry.logs import start_logging
from castline.protocol.limits import ServerLimits

log = logging.getLogger("castline")

_GUESSABLE_CHARS = 16
_EXAMPLE = Path(str(files("castline.examples") / "souls.yaml"))

# A full garbage collection pauses every room, but only a full collection frees the memory of a closed room. These
# thresholds are a compromise between frequent pauses and wasted memory. The loop never collects in mid-tick.
GC_THRESHOLDS = (20_000, 1, 1)


@dataclass(frozen=True, slots=True)
class Options:
    """The flags of `castline serve`, other than its limits."""

    games: list[Path]
    host: str
    port: int
    data_dir: Path
    allow_guests: bool
    webhook_url: str | None
    webhook_events: str
    services: list[str]
    reload: bool
    journal: bool
    log_format: str
    clustering: Clustering


def run(options: Options, limits: ServerLimits) -> int:
    """Runs the server until it is stopped, and returns the exit code."""
    start_logging(as_json=options.log_format == "json" or (options.log_format == "auto" and not sys.stderr.isatty()))
    paths = options.games or [_EXAMPLE]
    try:
        options.clustering.check(options.port, options.journal, options.reload)
        loaded = [load_game(path) for path in paths]
        games = [entry.game for entry in loaded]
        check_names(games)
        keys = ticket_secrets()
        # These two calls only validate, so that a bad setting is reported before the journal is opened.
        Tickets(keys)
        parse_proxies(limits.trusted_proxies)
        services = parse_services(options.services)
        webhook_secret = secret("CASTLINE_WEBHOOK_SECRET") if options.webhook_url or services else ""
        backend = backend_settings(options.webhook_url, options.webhook_events, services, webhook_secret)
        token, token_note = _admin_token(options.data_dir)
        process_number = int(os.environ.get(NUMBER_VARIABLE, 0))
        if options.clustering.processes > 1 and not process_number:
            # The servers will open the port as shared, which would succeed even if another group of servers had it.
            # Opening it unshared first proves that the port is free.
            _listen(options.host, options.port, False).close()
            return supervise(options.clustering.processes)
        listener = _listen(options.host, options.port, process_number > 0)
        # A supervised server also has a port to itself, so that clients can be sent to the process with their room.
        listeners = (
            [listener, _listen(options.host, options.port + process_number, False)] if process_number else [listener]
        )
        allow_guests = options.allow_guests or (is_loopback(listener) and not keys)
        if not allow_guests and not keys:
            raise ValueError(
                "nobody could join: a server that other machines can reach admits no guests by default; set "
                "CASTLINE_TICKET_SECRET, or pass --allow-guests"
            )
        cluster = options.clustering.join(listeners[-1], limits) if options.clustering.redis else None
        journal = None if cluster else Journal(options.data_dir if options.journal else None, limits)
    except (FileError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    for warning in (warning for entry in loaded for warning in entry.warnings):
        log.warning("%s", warning)
    host = Host(
        *games,
        allow_guests=allow_guests,
        ticket_secrets=keys,
        server_limits=limits,
        journal=journal,
        cluster=cluster,
        backend=backend,
    )
    if process_number:
        end_with_supervisor()
    if options.reload:
        for path, game in zip(paths, games, strict=True):
            Reloader(host, path, game.name)
    server = Server(create_app(host, token, *paths), host, partial(reload_all, host, paths))
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, server.handle_hangup)
    _print_greeting(
        ", ".join(f"{game.name} at {game.tick_rate} ticks a second" for game in games), listener, token_note
    )
    log.info("%s, on Python %s", release(), platform.python_version())
    allow_many_sockets()
    use_huge_pages()
    # The objects that exist by now live as long as the process. Freezing them spares the garbage collector from walking
    # them in the middle of a tick.
    gc.collect()
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    with listener, suppress(KeyboardInterrupt):
        server.run(listeners)
    return 0 if server.started else 1


def _listen(host: str, port: int, is_shared: bool) -> socket.socket:
    try:
        return listen(host, port, is_shared)
    except (OSError, UnicodeError) as error:
        where = f"{host} port {port}"
        raise ValueError(f"cannot listen on {where}: {error}; choose another --host or --port") from None


def _admin_token(data_dir: Path) -> tuple[str, str]:
    """Returns the admin token, and the note about it that the greeting prints."""
    if token := secret("CASTLINE_ADMIN_TOKEN"):
        if len(token) < _GUESSABLE_CHARS:
            log.warning("the admin token is short enough to guess; make one with: openssl rand -hex 32")
        return token, "from CASTLINE_ADMIN_TOKEN"
    try:
        token = read_or_create_admin_token(data_dir)
    except (OSError, UnicodeError) as error:
        raise ValueError(f"cannot keep the admin token in {data_dir}: {error}; choose another --data-dir") from None
    return token, f"{token + ', ' if sys.stdout.isatty() else ''}kept in {data_dir / TOKEN_FILE}"


def _print_greeting(game_summary: str, listener: socket.socket, token_note: str) -> None:
    address, port = listener.getsockname()[:2]
    authority = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
    print(f"Castline is serving {game_summary}")
    print(f"  playground   http://{authority}/play")
    print(f"  players      ws://{authority}/v1/rooms/ROOM/ws")
    print(f"  REST         http://{authority}/docs")
    print(f"  admin token  {token_note}", flush=True)
