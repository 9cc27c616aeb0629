"""Every limit of the server, the tools and the Python client, with its reason.

docs/reference/limits.md says what happens beyond each limit. A test checks that the page lists the same names
and values.
"""

from dataclasses import dataclass, field
from typing import Any, Final

# Game files and scenarios. A large game is a few hundred kilobytes and ten levels deep.
FILE_BYTES: Final = 2 * 1024 * 1024
FILE_DEPTH: Final = 32
FILE_VALUES: Final = 250_000  # Values are counted with YAML aliases expanded, which stops an alias bomb.
PROBLEMS_SHOWN: Final = 200  # Each problem that is shown needs a slow search for the nearest valid name.
NEAREST_SHOWN: Final = 20  # Finding the nearest event to a failed expectation reads all of a scenario's events.
NAME_CHARS: Final = 200  # This leaves room for the path of a nested animator state.
TEXT_CHARS: Final = 4000  # The length of a description or of an icon's URL.
EXPRESSION_CHARS: Final = 2000
EXPRESSION_TOKENS: Final = 500  # Evaluating an expression recurses once for each operator.
EXPRESSION_DEPTH: Final = 32
TREE_DEPTH: Final = 40  # The levels of an expression that is sent to clients, whose decoders limit nesting.
INCLUDES: Final = 256  # The number of included files. The limits above apply to each file.
INCLUDE_DEPTH: Final = 32  # Reading a file that an included file includes recurses.
SHEET_COLUMNS: Final = 1000  # The keys that one spreadsheet fills. Each is compared with every other.
INHERITED_VALUES: Final = 1_000_000  # The values that `extends` copies in a whole game. Each copy is validated.
SCENARIO_TICKS: Final = 1_000_000  # This is nine hours at 30 Hz.

# `castline import`.
IMPORT_BYTES: Final = 256 * 1024 * 1024  # The text of one asset. A long motion-capture clip has tens of megabytes.
# The nesting of blend trees, and of override controllers. Each nested tree takes three levels of FILE_DEPTH.
IMPORT_DEPTH: Final = 7
IMPORT_TRANSITIONS: Final = 10_000  # The transitions on one layer, after Entry and Exit nodes have been expanded.

# The simulation.
CLIP_SPEED: Final = 1000  # A clip's playback speed, forwards or backwards.
BLEND_MOTIONS: Final = 256  # The motions in one blend tree. With two axes, each is compared with every other.
NUMBER: Final = 1e15  # Up to this size, whole numbers are exact in every client's language and nothing overflows.
SECONDS: Final = 1e7  # The longest duration, which is about four months.
SHORTEST_PERIOD: Final = 0.001  # A periodic effect is applied once for every period, even if many fit in one tick.
SETTLE_ROUNDS: Final = 16  # Counters that set each other off must not hang the tick.
TIMED_EFFECTS: Final = 1024  # The timed effects on one actor. Each change to a stat loops over them.
# The effects in one settle. Hits and statuses that give each other can multiply in each round.
SETTLE_EFFECTS: Final = 50_000
STATUSES: Final = 512  # The statuses on one actor. There is room for one from each member of a large raid.
STACKS: Final = 1e9  # This leaves room to use stacks as a tally, such as threat.

# The match.
SEATS: Final = 10_000  # The most that a game may set as a room's `seats` or a team's `size`.
PHASES: Final = 256  # The phases of one game, all of which may pass within one tick.
SUMMONS: Final = 256  # The summons of one actor, counting the summons of its summons.
LEAVERS: Final = 1000  # The players who have left that a match remembers. A room may stay open for days.
REMATCH_SECONDS: Final = 1  # A shorter match gets no rematch, or an ending that always holds would fill the journal.
LOBBY_COMMANDS_PER_SECOND: Final = 5  # One player's `ready`, `choose` and `follow`. Each has whole actors sent.

# Space.
WORLD: Final = 1e6  # The greatest coordinate, length or speed.
SMALLEST_RADIUS: Final = 0.01  # This is well above the distance by which rounding a velocity can move a body.
MAP_BYTES: Final = 16 * 1024 * 1024  # One file of a Tiled map. JSON spends several bytes on every tile of every layer.
MAP_FILES: Final = 256  # A map with its tilesets and templates.
MAP_TILES: Final = 4 * 1024 * 1024  # The cells of all of a map's layers, such as 16 layers of 512 by 512.
MAP_SHAPES: Final = 100_000  # The collision shapes of one layer, before they are merged. A row of whole tiles is one.
NAMED_POINTS: Final = 16_384  # The points of all names under `space.points`.
WALLS: Final = 4096  # The straight segments of all walls. Every welcome message lists them.
RAISED_WALLS: Final = 256  # The walls that effects have put up in one room. Each change to them visits them all.
ZONES: Final = 1024  # The zones of one game. Every welcome message lists them.
ZONE_CORNERS: Final = 256  # The corners of one polygon. A body that moves near it is tested against each side.
FREE_PLACE_TRIES: Final = 8192  # The points that are tried for one solid body that has turned up inside another.
PATH_STEPS: Final = 100_000  # The portals that one search for a path may cross. The largest maps need about 40,000.
RETREAT_STEPS: Final = 256  # The same for a retreat, whose search no other bot shares.
PATROL_POINTS: Final = 1024
OBJECTS: Final = 4096  # The projectiles and areas in one room.
PICKUP_POINTS: Final = 1024  # The points of all pickups. Each pickup looks for bodies on every tick on which one moves.
FAN: Final = 360  # The projectiles that one `launch` fires.
CHAIN_JUMPS: Final = 256  # The jumps that a chain makes from one victim.
BOUNCES: Final = 256  # The most that a projectile may have as `bounces`. All of them may fall on one tick.
REFLECTIONS: Final = 64  # The times that one projectile is reflected, so that two mirrors cannot keep it for ever.
SPREAD_DRAWS: Final = 64  # The points that a `spread` tries for one actor, since walls may leave no room at all.
INTEREST_LEAVING_FACTOR: Final = 1.15  # An actor leaves a view this much farther out than it enters, or it would flap.
FOLLOWING_SPECTATORS: Final = 64  # Each has a view and a welcome of its own, and so costs a room as much as a player.
INTEREST_BLOW_SECONDS: Final = 2  # A client can draw whoever struck it from afar, and keeps that actor between blows.
REWIND_SECONDS: Final = 1  # The most that a game may set as `max_rewind`.

# Game code.
SCRIPTS: Final = 16_384  # The scripts running in one room. Each may be updated on every tick.
CALLBACK_DEPTH: Final = 32  # The length of a chain of callbacks in which each sets off the next.
CHAINED_CALLBACKS: Final = 20_000  # The callbacks in one tick that other callbacks set off, since a chain may branch.
# The values in one state, cue, event or set of arguments. A state is checked in full after each use.
DATA_VALUES: Final = 100_000
DATA_CHARS_A_VALUE: Final = 16  # Text counts as one more value for each run of this many characters.
DATA_DEPTH: Final = 32
SLOW_CALLBACK_SECONDS: Final = 0.02  # A slower callback is logged. This is most of a tick at 30 Hz.
STEP_SECONDS: Final = 1  # The longest that game code may run in one tick, since every other room waits for it.

# The backend.
PAYLOAD_BYTES: Final = 64 * 1024  # The JSON of a call's request, of its answer or of a notice. The journal stores each.
WAITING_CALLS: Final = 1024  # The unanswered calls of one room, which is several for each member of a large raid.
CALL_SECONDS: Final = 300  # The longest `timeout` that game code may give a call.
CALLS_AT_ONCE: Final = 64  # The requests that one server has open to one service.
ROOM_CALLS_AT_ONCE: Final = 8  # One room's share of those requests.
NOTICES_PER_SECOND: Final = 512  # The webhooks that one room's code sends. Each is a write and a request.
POSTS_AT_ONCE: Final = 8  # The webhooks that one server is posting to one URL.
OUTBOX_BYTES: Final = 256 * 1024 * 1024  # The memory of undelivered webhooks, which is about 60,000 small ones.
WEBHOOK_SECONDS: Final = 15
# The longest wait that a webhook's receiver may ask for. All retries must fit in the week that a message is kept.
RETRY_AFTER_SECONDS: Final = 21_600

# The host.
# After a longer stall, rooms carry on from where they were instead of running a burst of ticks.
CATCH_UP_SECONDS: Final = 0.2
EMPTY_ROOM_SECONDS: Final = 5  # An empty room stays open for long enough to reload a page.
# How long guests' rooms may overload a server on which ticket holders play. One stall must not close any room.
OVERLOAD_SECONDS: Final = 3
# The actors' states that one room builds for welcomes. Uncompiled, this many take a tenth of a second.
WELCOME_STATES_PER_SECOND: Final = 2000
WELCOME_STATES_PER_TICK: Final = 200  # The states that one room encodes for welcomes, which takes a few milliseconds.
WELCOME_BYTES_PER_TICK: Final = 2 * 1024 * 1024  # The welcomes that one room writes, which takes a few milliseconds.
ROOMS_PER_PAGE: Final = 1000
SECRET_BYTES: Final = 32  # The shortest ticket secret, which is the least that HS256 allows.
TICKET_SKEW_SECONDS: Final = 60  # How far a ticket's `nbf` may be in the future, since a backend's clock may be fast.
LOG_LINES: Final = 10_000  # The log lines that may wait to be written. A blocked pipe must not stop the ticks.

# The journal.
COMMITS_PER_SECOND: Final = 12  # At this rate, a crash loses less than 100 ms of play.
COMMIT_SECONDS: Final = 5  # A commit that takes longer counts as failed.
SNAPSHOT_SECONDS: Final = 10  # This and SNAPSHOT_EVENTS bound how much a restart has to replay.
SNAPSHOT_EVENTS: Final = 256  # The events and commands between two snapshots, for each actor in the room.
UNSTORED_BYTES: Final = 32 * 1024 * 1024  # The recordings that are held in memory while the disk is failing.
IDEMPOTENCY_KEYS: Final = 100_000
IDEMPOTENCY_KEY_CHARS: Final = 255
IDEMPOTENCY_SECONDS: Final = 86_400
RECORDING_BYTES: Final = 512 * 1024 * 1024  # `castline replay` holds the whole recording in memory.

# Finding a match.
LABELS: Final = 16  # The labels on one room.
PARTY: Final = 256
HOLD_SECONDS: Final = 3600  # The longest that a reserved seat may stay empty.

# A cluster.
PLAY_ON_SECONDS: Final = 3  # How long rooms keep playing without Redis before they pause.
# This is well above PLAY_ON_SECONDS, so that a room has paused before another server may take it over.
LEASE_SECONDS: Final = 5
REDIS_SECONDS: Final = 2  # The wait for an answer from Redis.
FORWARD_SECONDS: Final = 10  # The wait for another server's answer, which may itself wait for a commit.
PAUSED_COMMANDS: Final = 4096  # The commands that may wait in one paused room.
EARLY_MESSAGES: Final = 256  # The messages that may wait behind a `join` while the server looks for its room.

# New connections.
CONNECTIONS_PER_ADDRESS: Final = 512  # This is enough for a LAN party behind one router.
JOINS_PER_SECOND: Final = 30  # The joins from one address.
JOIN_BURST_SECONDS: Final = 2
# The connections accepted beyond an address's limit, only to tell them why they are refused.
SPARE_CONNECTIONS: Final = 64
# The handshakes from all addresses, or fewer under load. Each takes a millisecond away from the ticks.
HANDSHAKES_PER_SECOND: Final = 300
REQUEST_SECONDS: Final = 10  # The wait for a request's headers.
# An address that is over its limit waits this long for an answer, so it cannot retry in a tight loop.
PENALTY_SECONDS: Final = 1
# The delayed answers to one address. Further connections wait, for up to JOIN_SECONDS.
PENALTIES_PER_SECOND: Final = 20
PROXY_SOCKETS: Final = 32  # A private address with this many sockets is more likely a proxy than a player.
PROXY_WARNING_SECONDS: Final = 600  # The time between two warnings that an address may be a proxy.

# One socket.
MESSAGE_BYTES: Final = 4096
MESSAGE_BURST_SECONDS: Final = 0.2
# One player's `use` and `stop` commands, each of which makes events for everyone. This is above one on every frame at
# 144 Hz. Inputs, aims and targets need no such limit, because a room reports only their outcome once a tick.
SKILL_COMMANDS_PER_SECOND: Final = 150
GO_TO_COMMANDS_PER_SECOND: Final = 15  # Each may search a whole map for a path.
# The work of one player's paths, in steps of a search. Fifteen paths a second across the dungeon kit take about 2,000.
PATH_WORK_PER_SECOND: Final = 15_000
PATH_WORK_BURST: Final = 100_000
PATH_WORK_AT_A_TIME: Final = 2_000  # How much of a player's path is prepared before the rooms tick again.
PATH_WORK_AT_START: Final = 1_000_000  # How much ground a starting server cuts into cells for the bots of one game.
# One player's `rename` commands, each of which is sent to everyone. `RENAME_BURST` of them may come at once.
RENAMES_PER_SECOND: Final = 1
RENAME_BURST: Final = 5
PLAYER_ID_CHARS: Final = 1024
PLAYER_NAME_CHARS: Final = 64
JOIN_SECONDS: Final = 5
PING_SECONDS: Final = 1
RELEASE_SECONDS: Final = 3  # A silent player's inputs are released after this long, so that no key stays held.
SILENCE_SECONDS: Final = 10
CLOSE_SECONDS: Final = 2  # The wait for the other side to answer a close frame.
SEND_BUFFER_BYTES: Final = 64 * 1024  # The kernel's send buffer. Its default size would hide megabytes of backlog.

# `castline load`.
LOAD_PLAYERS: Final = 20_000  # One address has only about 28,000 ports to connect from.
LOAD_SECONDS: Final = 86_400

# The Python client.
UNREAD_EVENTS: Final = 100_000  # A program that reads only states, and never events, must not run out of memory.
UNACKED_COMMANDS: Final = 1000  # The commands that are kept to be sent again after a reconnection.
LINK_SILENCE_SECONDS: Final = 5  # A live server sends something at least once a second.
LAPSE_SECONDS: Final = 1  # A press that is this much later than usual is no longer what the player wants.


@dataclass(frozen=True, slots=True)
class RoomLimits:
    """The bounds on the work that one room's rules can cause. Each defaults to the constant of the same name.

    They are not saved with a room, so a room that is loaded or replayed must be given the same ones again.
    """

    settle_rounds: int = SETTLE_ROUNDS
    settle_effects: int = SETTLE_EFFECTS
    timed_effects: int = TIMED_EFFECTS
    statuses: int = STATUSES
    objects: int = OBJECTS
    scripts: int = SCRIPTS
    callback_depth: int = CALLBACK_DEPTH
    chained_callbacks: int = CHAINED_CALLBACKS


def _flag(default: Any, reason: str, least: float = 1) -> Any:
    """Declare a field of `ServerLimits`, with its help text and the lowest value that the flag accepts."""
    return field(default=default, metadata={"reason": reason, "least": least})


@dataclass(frozen=True, slots=True)
class ServerLimits:
    """The limits that ops may set. Each is a flag of `castline serve`, with its reason as the help."""

    max_rooms: int = _flag(10_000, "The most rooms that may be open at once. A request for another gets `server_full`.")
    max_players: int = _flag(
        64,
        "The most players in a room that was created without a `max_players` of its own. Further players get "
        "`room_full`.",
    )
    max_spectators: int = _flag(
        1024,
        "The most spectators in one room, each of which costs a write on every tick. Further spectators get "
        "`room_full`.",
        0,
    )
    max_actors: int = _flag(
        4096,
        "The most actors in one room, all of which are listed in a welcome. A further spawn or join gets `room_full`.",
    )
    max_connections_per_address: int | None = _flag(
        None,
        "The most sockets from one address, or from one IPv6 /64. Further sockets get `too_many_connections`. The "
        f"default is {CONNECTIONS_PER_ADDRESS}, with no limit for a direct loopback connection.",
    )
    max_joins_per_second: float | None = _flag(
        None,
        "The most joins a second from one address. Further joins get `rate_limited`. The default is "
        f"{JOINS_PER_SECOND}, with no limit for a direct loopback connection.",
        0.01,
    )
    max_messages_per_second: int = _flag(
        1000, "The most messages a second from one socket. A faster socket is read more slowly, and nothing is lost."
    )
    max_backlog_bytes: int = _flag(
        256 * 1024, "How many bytes may wait for a slow client, not counting its welcome, before it is disconnected."
    )
    max_body_bytes: int = _flag(
        64 * 1024,
        "The most bytes in the body of a REST request, since rooms wait while a body is parsed. A larger body "
        "gets 413.",
    )
    max_load: float = _flag(
        0.8, "The share of its time that the server may spend on ticks before it refuses new rooms as `overloaded`.", 0
    )
    allowed_origins: str = _flag(
        "*",
        "The origins of the web pages that may open sockets, separated by commas. `*` allows every page. Any "
        "other page gets `origin_not_allowed`. A client that sends no `Origin` header is not a web page, and is "
        "always allowed.",
    )
    trusted_proxies: str = _flag(
        "127.0.0.1,::1",
        "The addresses or networks of the proxies whose `X-Forwarded-For` header is believed, separated by "
        "commas. Behind any other proxy, every client counts as having the proxy's address.",
    )
    grace: float = _flag(
        30, "How many seconds a disconnected player's seat is kept for. The player then leaves the room.", 0
    )
    drain: float = _flag(
        5,
        "How many seconds rooms get to finish after `SIGTERM`, before they are saved. Docker kills a container "
        "after 10 seconds.",
        0,
    )
    keep_hours: float = _flag(72, "How many hours results and recordings are kept for, before they are deleted.", 0)
    keep_megabytes: float = _flag(
        1024, "The size of the journal, in megabytes, above which the oldest recordings are deleted early."
    )


DEFAULTS: Final = ServerLimits()
