"""The client for playing or watching one room over its WebSocket."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from ssl import SSLContext
from typing import Any, Final, Literal

from castline.client._actor import MirroredActor
from castline.client._clock import ServerClock
from castline.client._connection import Connection
from castline.client._handlers import Handlers
from castline.client._mirror import Mirror
from castline.client._refusals import Refusal, refusal_of
from castline.client._windups import Windup, blended_into, ready_state, skills_on, state_info
from castline.client.errors import CastlineError
from castline.protocol import limits
from castline.protocol.codecs import DENSE, JSON
from castline.protocol.events import Event, State
from castline.protocol.messages import is_press

_CODECS: Final = {"msgpack": DENSE, "json": JSON}
_PING_SECONDS: Final = 1
_ROUND_TRIPS_KEPT: Final = 4


@asynccontextmanager
async def join(
    url: str,
    *,
    name: str | None = None,
    ticket: str | None = None,
    resume: str | None = None,
    spectate: bool = False,
    follow: str | None = None,
    game: str | None = None,
    version: str | None = None,
    snapshots: bool = False,
    encoding: Literal["msgpack", "json"] = "msgpack",
    resume_for: float = 30,
    ssl: SSLContext | None = None,
) -> AsyncIterator["Room"]:
    """Join `ws://HOST:PORT/v1/rooms/ROOM/ws`, with a ticket or as a guest, and leave when the block ends.

    With `resume`, which is the `resume_token` of an earlier session, the player takes that seat back, and `name`,
    `ticket` and `spectate` are ignored. If the seat has gone, the error is `unauthorized` or `unknown_room`.

    `game` chooses the game of a room that a guest opens, and `version` is the version of the game that this client was
    built for. A room that plays another refuses the join, with `wrong_game` or `wrong_version`.

    `follow` is the id of an actor to `Room.follow` from the start. The actor need not be in the room yet.

    If the socket drops, the client tries to resume its session for `resume_for` seconds. Raises `CastlineError` if the
    server cannot be reached or refuses the join.
    """
    wishes = {"game": game, "version": version, "follow": follow}
    stated = {key: value for key, value in wishes.items() if value is not None}
    room = Room(Connection(url, _CODECS[encoding], {"snapshots": snapshots, **stated}, resume_for, ssl))
    newcomer: dict[str, Any] = {"ticket": ticket} if ticket else {"name": name, "spectate": spectate}
    await room._connection.open({"resume": resume} if resume else newcomer, room._receive)
    tasks = [asyncio.create_task(room._keep_pinging()), asyncio.create_task(room._keep_repeating())]
    try:
        yield room
    finally:
        for task in tasks:
            task.cancel()
        await room.leave()


class Room:
    """One player's or spectator's session in a room, from `join`.

    The room's state stays up to date whether or not `events` is read. Each command returns its sequence number, which
    `ack` reaches once the server has run or refused the command.
    """

    _mirror: Mirror
    _clock: ServerClock

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._unread: deque[Event] = deque(maxlen=limits.UNREAD_EVENTS)
        self._handlers = Handlers()
        self._hears_actions = asyncio.Event()
        self._wants_ping = asyncio.Event()
        self._round_trips: deque[float] = deque(maxlen=_ROUND_TRIPS_KEPT)
        self._windups: list[Windup] = []

    @property
    def is_connected(self) -> bool:
        """False while the client is resuming. Commands given meanwhile are sent once it has resumed."""
        return self._connection.is_up

    @property
    def actor(self) -> str | None:
        """The id of this player's actor, or None for a spectator."""
        actor: str | None = self._mirror.welcome["actor"]
        return actor

    @property
    def resume_token(self) -> str:
        """The secret with which `join(url, resume=...)` takes this seat back, even in another process.

        Each resume replaces the token, so save it after the join and again on each `resumed` event.
        """
        return self._connection.token or ""

    @property
    def match(self) -> str | None:
        """The match's id, which changes when `serve --reload` starts the room over. Older servers send none."""
        match: str | None = self._mirror.welcome.get("match")
        return match

    @property
    def actors(self) -> list[str]:
        """The ids of all the actors in sight."""
        return list(self._mirror.actors)

    @property
    def game(self) -> dict[str, Any]:
        """The game's description, with its kinds, skills, clips and key bindings."""
        game: dict[str, Any] = self._mirror.welcome["game"]
        return game

    @property
    def tick_rate(self) -> int:
        tick_rate: int = self._mirror.welcome["tick_rate"]
        return tick_rate

    @property
    def now(self) -> float:
        """The tick, with its fraction, whose events would be arriving about now.

        It steps back only after the server has stalled, and in a new match.
        """
        return self._clock.now()

    @property
    def tick(self) -> int:
        return int(self.now)

    @property
    def latency(self) -> float:
        """The shortest of the recent round trips to the server, in seconds."""
        return min(self._round_trips, default=0.0)

    @property
    def windups(self) -> list[dict[str, Any]]:
        """The predicted skills, which were ready when their key went down and await the server's answer."""
        return deepcopy(self._windups)

    @property
    def ack(self) -> int | None:
        """The last `seq` that the server has run or refused."""
        return self._mirror.ack

    @property
    def phase(self) -> str | None:
        """The phase that the match is in, or None if the game has no phases."""
        phase: str | None = self._mirror.room.get("phase")
        return phase

    @property
    def phase_ends(self) -> int | None:
        """The tick on which the phase runs out, or None if it has no fixed length."""
        ends: int | None = self._mirror.room.get("ends")
        return ends

    @property
    def variables(self) -> dict[str, float]:
        """The room's variables, such as a score."""
        return dict(self._mirror.room["variables"])

    @property
    def cues(self) -> list[dict[str, Any]]:
        """What the room's own scripts show. An actor's cues are in that actor's state."""
        return list(deepcopy(self._mirror.room["cues"]))

    @property
    def objects(self) -> list[dict[str, Any]]:
        """The projectiles and areas in sight, where they are now."""
        return self._mirror.objects(self.now)

    @property
    def walls(self) -> list[dict[str, Any]]:
        """The closed doors, and the walls in sight that effects have put up. The fixed walls are in `game`."""
        return self._mirror.walls()

    @property
    def result(self) -> dict[str, Any] | None:
        """How the match ended, once it has."""
        result: dict[str, Any] | None = self._mirror.room["result"]
        return result

    def state(self, actor: str | None = None, *, tick: int | None = None) -> State:
        """Return an actor's state, with its clips and cooldowns as they are now. The default is the player's own.

        `tick` may name the last tick that was received, or any later one.
        """
        found = self._find(actor)
        if tick is not None and tick < self._mirror.tick:
            raise ValueError(f"tick {tick} is past: the state has moved on to tick {self._mirror.tick}")
        return found.state(self.tick if tick is None else tick)

    def clips(self, actor: str | None = None, controller: str | None = None) -> list[dict[str, Any]]:
        """Return what each layer of a controller plays now, even between ticks, with any predicted wind-up."""
        controllers, now = self._find(actor).controllers, self.now
        first = next(iter(controllers), "")
        if (found := controllers.get(controller or first)) is None:
            return []
        layers = {layer["layer"]: layer for layer in found.layers_at(now)}
        for windup in self._windups if (actor or self.actor) == self._mirror.own else ():
            clip = state_info(self.game, windup["skill"], windup["state"]).get("animation")
            if clip and controllers.get(clip["controller"] or first) is found and clip["layer"] in layers:
                known, seconds = found.clips_of(clip["layer"]), max(0, now - windup["began"]) / self.tick_rate
                if clip["clip"] in known:
                    stats = self.state()["stats"]
                    layers[clip["layer"]] = blended_into(layers[clip["layer"]], known, clip, stats, seconds)
        return list(layers.values())

    def cooldown(self, skill: str) -> float:
        """Return how far the player's own skill is through its cooldown, from 0 to 1. At 1 the skill is ready."""
        timer = self.state()["skills"].get(skill, {}).get("cooldown")
        return min(1.0, (self.now - timer["started"]) / (timer["ends"] - timer["started"])) if timer else 1.0

    def refusal(self, skill: str) -> Refusal | None:
        """Return why a press of the skill's key would be refused now, to grey out a button and say what is missing.

        None means that the press would start the skill, at once or after waiting in a queue.
        """
        return refusal_of(self.game, self.state(), skill, self.tick + 1)

    def on(self, event: str, handler: Callable[[Event], object]) -> Callable[[], None]:
        """Call the handler for each event of that name, or for all with `*`. Return a function that removes it.

        A handler of `action` is also called on every tick while an action is held, with `repeated` set.
        """
        if event == "action":
            self._hears_actions.set()
        return self._handlers.add(event, handler)

    async def events(self) -> AsyncIterator[Event]:
        """Yield every event since the join, and an `error` event for each command that failed.

        A `resumed` event means that events were missed, and that the state is up to date again. The iteration ends when
        the room closes, and raises `CastlineError` if the session cannot be resumed.
        """
        connection = self._connection
        while True:
            while self._unread:
                yield self._unread.popleft()
            if connection.is_over:
                if connection.loss is not None:
                    raise connection.loss
                return
            await connection.next_change()

    async def input(self, input: str, value: float = 1) -> int:
        """Set an input to a value from -1 to 1, where 0 releases it."""
        goes_down = bool(value) and not self._connection.held.get(input)
        skills = skills_on(self.game, own, input) if goes_down and (own := self._own_state()) else []
        return self._predict_windups(
            skills, await self._command_with_seen({"type": "input", "input": input, "value": value})
        )

    async def move(self, x: float, y: float) -> int:
        """Set the movement stick. Each axis goes from -1 to 1, and (0, 0) stops."""
        await self.input("move_x", x)
        return await self.input("move_y", y)

    async def go_to(self, at: Iterable[float] | None) -> int:
        """Walk to a point, round any walls, or stop with None. Moving the stick also ends the walk."""
        return await self._connection.command({"type": "go_to", "at": None if at is None else list(at)})

    async def aim(self, at: Iterable[float] | None = None, *, angle: float | None = None) -> int:
        """Aim at a point, or along an angle in degrees. With neither, the body faces the way that it walks."""
        return await self._command_with_seen({"type": "aim", "at": None if at is None else list(at), "angle": angle})

    async def target(self, target: str | None) -> int:
        return await self._connection.command({"type": "target", "target": target})

    async def use(self, skill: str, target: str | None = None, *, at: Iterable[float] | None = None) -> int:
        """Use a skill that is among the kind's `buttons`. The default target is the actor's own."""
        aim = ({} if target is None else {"target": target}) | ({} if at is None else {"at": list(at)})
        return self._predict_windups([skill], await self._command_with_seen({"type": "use", "skill": skill, **aim}))

    async def stop(self, skill: str) -> int:
        return await self._command_with_seen({"type": "stop", "skill": skill})

    async def send(self, name: str, /, **data: Any) -> int:
        """Send one of the messages that the game's code declares."""
        return await self._connection.command({"type": "message", "name": name, "data": data})

    async def ready(self, is_ready: bool = True) -> int:
        """Say that this player is ready for the phase to end, or take that back."""
        return await self._connection.command({"type": "ready", "ready": is_ready})

    async def choose(self, kind: str) -> int:
        """Turn this player's actor into one of the kinds that the current phase offers."""
        return await self._connection.command({"type": "choose", "kind": kind})

    async def rename(self, name: str) -> int:
        """Change the display name of this player's actor. The server refuses this for a player who has a ticket."""
        return await self._connection.command({"type": "rename", "name": name})

    async def follow(self, actor: str | None) -> int:
        """In a game with `space.interest`, ask to be sent what is near this actor.

        With None, a player is sent what is near its own body again, and a spectator the whole room.
        """
        return await self._connection.command({"type": "follow", "actor": actor})

    async def ping(self) -> float:
        """Measure one round trip to the server, and return it in seconds."""
        sent = time.monotonic()
        self._round_trips.append(trip := await self._connection.ping())
        if (tick := self._connection.pong_tick) is not None and tick >= self._mirror.tick:
            self._clock.hear_pong(tick, sent)
        return trip

    async def leave(self) -> None:
        """Leave the room for good, which removes the player's actor."""
        await self._connection.close(keeps_seat=False)

    async def disconnect(self) -> None:
        """End this session but keep its seat, which `resume_token` can take back within the server's `--grace`."""
        await self._connection.close(keeps_seat=True)

    def _find(self, actor: str | None) -> MirroredActor:
        actor = actor or self.actor
        if actor is None or actor not in self._mirror.actors:
            raise CastlineError("unknown_actor", f"no actor {actor!r} is in sight; there are {self.actors}")
        return self._mirror.actors[actor]

    def _own_state(self) -> State | None:
        return None if self._mirror.own is None else self.state()

    def _predict_windups(self, skills: list[str], seq: int) -> int:
        own = self._own_state() if skills and self.is_connected and seq > (self.ack or 0) else None
        for skill in skills:
            if own and (state := ready_state(self.game, own, skill, self._windups)):
                self._windups.append({"skill": skill, "state": state, "seq": seq, "began": self.now})
        return seq

    async def _keep_pinging(self) -> None:
        with suppress(CastlineError):  # A ping fails only once the session is over.
            while True:
                self._wants_ping.clear()
                await self.ping()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PING_SECONDS):
                        await self._wants_ping.wait()

    async def _keep_repeating(self) -> None:
        await self._hears_actions.wait()
        while not self._connection.is_over:
            if self.is_connected:
                # Stay one tick behind, so that a repeat does not overtake a release that arrives slightly late.
                self._handlers.repeat_held(self._mirror, self.tick - 1)
            await asyncio.sleep(1 / self.tick_rate)

    async def _command_with_seen(self, message: dict[str, Any]) -> int:
        """Send a command with the tick that the client is showing, for the server's lag compensation."""
        if is_press(message):
            seconds = self.latency + limits.LAPSE_SECONDS
            message["expires"] = int(self._clock.unstopped() + seconds * self.tick_rate)
        return await self._connection.command({**message, "seen": self.tick} if self.game.get("space") else message)

    def _receive(self, message: Any) -> None:
        match "tick" if isinstance(message, list) else message.get("type"):
            case "welcome":
                is_back, self._mirror = hasattr(self, "_mirror"), Mirror(message)
                self._clock, self._windups = ServerClock(message["tick"], message["tick_rate"]), []
                self._handlers.repeated_until = message["tick"]
                if is_back:
                    self._unread.append(self._emit("resumed"))
            case "tick":
                self._take_tick(message)
            case "error" if message["error"] != "room_closed" or self.result is None:  # A match's end is no error.
                self._unread.append(self._emit("error", **{key: message[key] for key in message if key != "type"}))
            case "dropped":
                self._emit("dropped")
            case "closed":
                loss = self._connection.loss
                self._emit(
                    "closed",
                    error=loss and loss.error,
                    message=loss.message if loss else "the room has closed, or was left",
                )

    def _take_tick(self, message: Any) -> None:
        mirror, handlers = self._mirror, self._handlers
        if self._clock.hear(tick := message[0] if isinstance(message, list) else message["tick"]):
            self._wants_ping.set()
        handlers.repeat_held(mirror, tick - 1)
        self._unread += (events := mirror.apply(message))
        self._connection.acknowledge(mirror.ack)
        self._windups = [windup for windup in self._windups if windup["seq"] > (mirror.ack or 0)]
        for event in events if handlers.by_name else ():
            handlers.call(event)
        handlers.repeat_held(mirror, tick, events)

    def _emit(self, name: str, **fields: Any) -> Event:
        """Make one of the client's own events, and call its handlers."""
        self._handlers.call(event := {"tick": self._mirror.tick, "event": name, "actor": self.actor, **fields})
        return event
