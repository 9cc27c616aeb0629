"""Every limit, with its reason. docs/limits.md lists the same ones."""

from typing import Final

# Game files and scenarios. A large game is a few hundred kilobytes and ten levels deep.
FILE_BYTES: Final = 2 * 1024 * 1024
FILE_DEPTH: Final = 32
FILE_VALUES: Final = 250_000  # counted with aliases written out, which stops an alias bomb
PROBLEMS_SHOWN: Final = 200  # finding the nearest name for each takes time
NAME_CHARS: Final = 200  # room for the path of a nested animator state
TEXT_CHARS: Final = 4000  # a description or an icon's address
EXPRESSION_CHARS: Final = 2000
EXPRESSION_TOKENS: Final = 500  # evaluation recurses once for each operator
EXPRESSION_DEPTH: Final = 32
SCENARIO_TICKS: Final = 1_000_000  # nine hours at 30 Hz

# The simulation.
NUMBER: Final = 1e15  # whole numbers stay exact in every client's language, and nothing overflows
SECONDS: Final = 1e7  # about four months
SHORTEST_PERIOD: Final = 0.001  # a periodic effect is applied once for each period, however short
SETTLE_ROUNDS: Final = 16  # counters that set each other off must not hang the tick
TIMED_EFFECTS: Final = 1024  # on one actor; each change to a stat walks them
ACTORS: Final = 4096  # in one room; a welcome lists them all

# Game code.
SCRIPTS: Final = 16_384  # running in one room; each may be updated on every tick
CALLBACK_DEPTH: Final = 32  # callbacks that set each other off, one inside or after another
CHAINED_CALLBACKS: Final = 20_000  # set off by others in one tick, since a chain may branch
DATA_VALUES: Final = 100_000  # in a state, a cue, arguments or an event; a state is walked after each use
DATA_CHARS_A_VALUE: Final = 16
DATA_DEPTH: Final = 32
SLOW_CALLBACK_SECONDS: Final = 0.02  # most of a tick at 30 Hz
STEP_SECONDS: Final = 1  # every other room waits meanwhile

# The host.
RESULTS: Final = 10_000
WEBHOOK_SECONDS: Final = 15
ROOMS: Final = 10_000
DEFAULT_PLAYERS: Final = 64
SPECTATORS: Final = 1024  # in one room; each costs a write on every tick
CATCH_UP_SECONDS: Final = 0.2  # after a longer stall rooms carry on from where they were, with no burst of ticks
EMPTY_ROOM_SECONDS: Final = 5  # long enough to reload a page
BODY_BYTES: Final = 64 * 1024
ROOMS_PER_PAGE: Final = 1000

# One socket.
MESSAGE_BYTES: Final = 4096
MESSAGES_PER_SECOND: Final = 1000  # two sticks sent at 240 Hz; beyond it a client is read more slowly
MESSAGE_BURST: Final = 200
PLAYER_NAME_CHARS: Final = 64
JOIN_SECONDS: Final = 5
PING_SECONDS: Final = 1
RELEASE_SECONDS: Final = 3  # a lost player must not hold a guard for ever
SILENCE_SECONDS: Final = 10
CLOSE_SECONDS: Final = 2  # for the other side to answer a close frame
SEND_BUFFER_BYTES: Final = 64 * 1024  # the kernel's; its default hides megabytes of backlog
BACKLOG_BYTES: Final = 256 * 1024  # ours, beyond the welcome: about two minutes of the duel

# The Python client.
UNREAD_EVENTS: Final = 100_000  # a program that only reads states must not grow without end
