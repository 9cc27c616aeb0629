"""Runs a load test: joins the bots to their rooms, lets them play for a set time, and prints what they measured."""

import asyncio
import json
import secrets
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from castline.cli.load.bot import Bot
from castline.cli.load.tally import Tally
from castline.cli.open_files import allow_many_sockets
from castline.cli.secrets import secret, ticket_secrets
from castline.client import Admin, CastlineError
from castline.host.seats.tickets import Tickets

_WEBSOCKET_SCHEMES: Final = {"http": "ws", "ws": "ws", "https": "wss", "wss": "wss"}
_JOINS_AT_ONCE: Final = 32
_JOIN_PATIENCE_SECONDS: Final = 15  # The test gives up after this long without another bot joining.
_LINE_EVERY_SECONDS: Final = 5
_SATURATED_CORES: Final = 0.9


@dataclass(frozen=True, slots=True)
class Plan:
    """The settings of one load test, from the flags of `castline load`."""

    url: str
    players: int
    room_size: int
    seconds: int
    presses: float  # Each bot presses this many keys a second.
    game: str | None = None


def run(plan: Plan, as_json: bool) -> int:
    allow_many_sockets()
    try:
        report = asyncio.run(_load(plan))
    except (ValueError, CastlineError) as error:
        print(error, file=sys.stderr)
        return 2
    print(json.dumps(report) if as_json else "\n".join(_report_lines(report)))
    return 1 if report["lost"] else 0


async def _load(plan: Plan) -> dict[str, Any]:
    async with AsyncExitStack() as cleanup:
        make_bot, tasks = await _bot_maker(plan, cleanup), list[asyncio.Task[None]]()
        columns = BarColumn(), TextColumn("{task.description}", markup=False)
        console = Console(stderr=True)
        progress = cleanup.enter_context(Progress(*columns, console=console, disable=not console.is_terminal))
        cleanup.push_async_callback(_cancel_all, tasks)
        # The first bot's welcome says how many seats a room has, which may be fewer than the plan's room size.
        bots = [await make_bot(0, plan.room_size)]
        await _join_all(bots, tasks, progress)
        room_size = min(plan.room_size, bots[0].seats or plan.room_size)
        bots += [await make_bot(number, room_size) for number in range(1, plan.players)]
        await _join_all(bots, tasks, progress)
        for bot in bots:
            bot.allow_ready()
        return await _measure(bots, plan.seconds, progress)


async def _bot_maker(plan: Plan, cleanup: AsyncExitStack) -> Callable[[int, int], Awaitable[Bot]]:
    """Return a function that creates a bot from its number and the size of a room, and assigns the bot to a room.

    Without a ticket secret the bots join as guests, and a guest's join creates the room. A ticket needs a room that
    exists, so with a secret the rooms are created over REST, and `cleanup` closes them.
    """
    url = urlsplit(plan.url)
    if url.scheme not in _WEBSOCKET_SCHEMES or not url.hostname or url.port == 0:
        raise ValueError(
            f"the address {plan.url!r} must be like http://127.0.0.1:8000, or be the ws:// address of one room"
        )
    root, is_one_room, rest = url.path.partition("/v1/rooms/")
    server = f"{_WEBSOCKET_SCHEMES[url.scheme]}://{url.netloc}{root.rstrip('/')}"
    prefix = f"load-{secrets.token_hex(3)}"
    keys, token = ticket_secrets(), secret("CASTLINE_ADMIN_TOKEN")
    admin = None
    if keys and not is_one_room:
        if not token:
            raise ValueError("tickets need rooms that exist: set CASTLINE_ADMIN_TOKEN too, or name a room in the URL")
        admin = await cleanup.enter_async_context(Admin(server.replace("ws", "http", 1), token, retry_for=5))
    # The rooms have a stack of their own, so that even those made later are closed only after the bots have stopped.
    rooms = await cleanup.enter_async_context(AsyncExitStack())
    tickets = Tickets(keys)

    def join_fields(room: str, name: str) -> dict[str, Any]:
        player = {"ticket": tickets.sign(room, {"sub": name})[0]} if keys else {"name": name}
        return {**player, "game": plan.game}

    async def make_bot(number: int, room_size: int) -> Bot:
        room = rest.partition("/")[0] or f"{prefix}-{number // room_size}"
        if admin is not None and number % room_size == 0:
            await admin.create_room(room, game=plan.game, max_players=room_size)
            rooms.push_async_callback(_close_room, admin, room)
        fields = partial(join_fields, room, f"{prefix}-{number}")
        return Bot(f"{server}/v1/rooms/{room}/ws", fields, plan.presses, number)

    return make_bot


async def _close_room(admin: Admin, room: str) -> None:
    with suppress(CastlineError):  # The room has already closed if its match has ended.
        await admin.close_room(room)


async def _cancel_all(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _join_all(bots: list[Bot], tasks: list[asyncio.Task[None]], progress: Progress) -> None:
    """Start the bots a few at a time, adding their tasks to `tasks`, until each has joined or failed to join."""
    bar = progress.add_task("joining", total=len(bots))
    finished, last_progress_at = 0, time.monotonic()
    while finished < len(bots):
        tasks += [asyncio.create_task(bot.play()) for bot in bots[len(tasks) : finished + _JOINS_AT_ONCE]]
        await asyncio.sleep(0.02)
        before, finished = finished, sum(bot.has_joined or bot.loss_reason is not None for bot in bots)
        if finished > before:
            last_progress_at = time.monotonic()
        progress.update(bar, completed=finished)
        if bots[0].loss_reason and not bots[0].has_joined:
            raise ValueError(f"the bots cannot join: {bots[0].loss_reason!a}")
        if time.monotonic() - last_progress_at > _JOIN_PATIENCE_SECONDS:
            raise ValueError(
                f"only {finished} bots could join; raise the server's --max-connections-per-address and "
                "--max-joins-per-second"
            )
    progress.remove_task(bar)


async def _measure(bots: list[Bot], seconds: int, progress: Progress) -> dict[str, Any]:
    bar = progress.add_task("playing", total=seconds)
    # The bots get one fresh tally, which leaves out whatever they measured while others were still joining.
    tally = Tally()
    for bot in bots:
        bot.tally = tally
    began, cpu = time.monotonic(), time.process_time()
    for second in range(1, seconds + 1):
        await asyncio.sleep(began + second - time.monotonic())
        playing = sum(bot.is_playing for bot in bots)
        line = f"{second} of {seconds} s: {playing} playing, ack p99 {_ms(tally.ack_times.milliseconds(0.99))}"
        progress.update(bar, completed=second, description=line)
        if progress.disable and second % _LINE_EVERY_SECONDS == 1:
            print(line, file=sys.stderr, flush=True)
    elapsed = time.monotonic() - began
    return {
        "players": len(bots),
        "seconds": round(elapsed, 2),
        "tick_rate": bots[0].tick_rate,
        "commands": tally.ack_times.counts.total(),
        "ack_ms": tally.ack_times.summary(),
        "tick_gap_ms": tally.tick_gaps.summary(),
        "bytes_per_second": round(tally.bytes_received / elapsed / len(bots)),
        "bytes_per_second_by_kind": {
            kind: round(size / elapsed / len(bots), 1) for kind, size in tally.all_bytes_by_kind()
        },
        "resumes": tally.resume_waits.counts.total(),
        "resume_wait_ms": tally.resume_waits.summary(),
        "errors": dict(tally.errors),
        "lost": dict(
            Counter(
                bot.loss_reason or "the bot had not reconnected when the test ended"
                for bot in bots
                if not bot.is_playing
            )
        ),
        "own_cores": round((time.process_time() - cpu) / elapsed, 2),
    }


def _ms(milliseconds: float | None) -> str:
    return "none" if milliseconds is None else f"{milliseconds:.1f} ms"


def _report_lines(report: dict[str, Any]) -> list[str]:
    def percentiles(title: str, times: dict[str, float | None]) -> str:
        return f"{title:14}" + ", ".join(f"{name} {_ms(milliseconds)}" for name, milliseconds in times.items())

    lines = [
        f"{report['players']:,} players gave {report['commands']:,} commands in {report['seconds']:.0f} s",
        percentiles("input to ack", report["ack_ms"]),
        percentiles("tick gaps", report["tick_gap_ms"]),
        f"{'to a player':14}{report['bytes_per_second'] / 1000:.2f} KB/s",
    ]
    by_kind = report["bytes_per_second_by_kind"]
    total = sum(by_kind.values()) or 1
    lines += [f"  {kind:12}{rate / 1000:.3f} KB/s {rate / total:4.0%}" for kind, rate in by_kind.items()]
    if report["resumes"]:
        lines.append(percentiles(f"{report['resumes']:,} resumes ", report["resume_wait_ms"]))
    lines += [f"{'refused':14}{count:,} x {error!a}" for error, count in report["errors"].items()]
    lines += [f"{'LOST':14}{count:,} x {why!a}" for why, count in report["lost"].items()]
    if report["own_cores"] > _SATURATED_CORES:
        lines.append(
            "The bots filled their own core, so part of these times is theirs. Split the bots between several runs "
            "of castline load."
        )
    elif report["ack_ms"]["p99"] is not None:
        two_ticks_ms = 2000 / report["tick_rate"]
        is_on_time = report["ack_ms"]["p99"] <= two_ticks_ms
        lines.append(f"99% of acks {'came' if is_on_time else 'did NOT come'} within two ticks.")
    return lines
