"""The game as it runs: defaults filled in, expressions parsed, and durations in ticks. Rooms share it unchanged."""

from dataclasses import dataclass
from typing import Any, Final

from castline.game.callbacks import Code
from castline.game.expressions import Expression
from castline.protocol.clips import Clip

# What has to look again when a stat changes, as bits.
SETTLE: Final = 1
BLOCKERS: Final = 2
TRANSITIONS: Final = 4
REPORT: Final = 8
WATCHERS: Final = 16  # the actors that target this one
HOOKS: Final = 32

# A script to start, as plain data: {"script": name, "args": {...}}.
Call = dict[str, Any]


@dataclass(slots=True, eq=False)
class Effect:
    stat: str
    operation: str  # add, set or multiply
    amount: Expression
    condition: Expression | None
    to: str  # self, target or room
    lasts: int | None  # for a modifier
    every: float | None  # for a periodic effect, in seconds so that rounding does not add up
    times: int


@dataclass(slots=True, eq=False)
class Animation:
    controller: str | None
    layer: str
    clip: str
    fade: float


@dataclass(slots=True, eq=False)
class StateSpec:
    skill: str
    id: str
    index: int
    windup: int
    active: int
    holds: bool
    awaits_script: bool
    recovery: int
    occupies: tuple[str, ...]
    on_conflict: str
    priority: int
    queue_window: int
    input_buffer: int
    combo_window: int
    interruptible_transition: bool
    cost: tuple[tuple[str, Expression], ...]
    requires: Expression | None
    animation: Animation | None
    script: Call | None
    while_casting: tuple[Effect, ...]
    on_start: tuple[Effect, ...]
    on_active: tuple[Effect, ...]
    on_end: tuple[Effect, ...]
    on_interrupt: tuple[Effect, ...]


@dataclass(slots=True, eq=False)
class SkillSpec:
    id: str
    name: str
    icon: str | None
    description: str | None
    cooldown: int
    ignores: tuple[str, ...]
    auto_repeat: bool
    states: tuple[StateSpec, ...]
    has_own_blockers: bool  # a cooldown, a cost or a `requires`: what a run's start or end may bring into play
    is_restless: bool  # it reads something that changes with no notice, so its actor cannot sleep


@dataclass(slots=True, eq=False)
class Transition:
    name: str
    source: str
    to: Clip | None  # None is `exit`
    when: Expression
    exit_time: float | None
    duration: float
    offset: float
    interruptible: bool


@dataclass(slots=True, eq=False)
class LayerSpec:
    name: str
    weight: float
    entry: Clip
    clips: dict[str, Clip]
    from_any: tuple[Transition, ...]
    from_clip: dict[str, tuple[Transition, ...]]


@dataclass(slots=True, eq=False)
class StatSpec:
    start: float
    low: float
    high: float


@dataclass(slots=True, eq=False)
class Asset:
    name: str
    skeleton: str | None
    variables: dict[str, StatSpec]
    layers: tuple[LayerSpec, ...]
    is_restless: bool

    def fits(self, kind: "Kind") -> bool:
        return self.skeleton is None or self.skeleton == kind.skeleton


@dataclass(slots=True, eq=False)
class ControllerSpec:
    name: str
    asset: Asset | None
    fps: int
    speed: float
    enabled: bool


@dataclass(slots=True, eq=False)
class Counter:
    when: Expression
    effects: tuple[Effect, ...]


@dataclass(slots=True, eq=False)
class ActionSpec:
    name: str
    inputs: tuple[str, ...]
    states: tuple[tuple[str, bool], ...]
    stat: str | None
    keys: tuple[str, ...]  # the skills bound to it by name
    slots: tuple[int, ...]


@dataclass(slots=True, eq=False)
class Repeat:
    skill: str
    every: float
    stop_after: int | None


@dataclass(slots=True, eq=False)
class Fate:
    command: str  # respawn or despawn
    when: Expression
    after: int


@dataclass(slots=True, eq=False)
class Rule:
    skill: str
    target: str  # current, self, any, or kind
    kind: str | None
    when: Expression
    prefer: Expression
    every: float
    weight: Expression
    hold: int


@dataclass(slots=True, eq=False)
class Kind:
    name: str
    stats: dict[str, StatSpec]
    interrupt_stats: tuple[str, ...]
    counters: tuple[Counter, ...]
    inputs: tuple[str, ...]
    actions: tuple[ActionSpec, ...]
    skills: tuple[SkillSpec, ...]
    buttons: tuple[str, ...]
    repeats: tuple[Repeat, ...]
    skeleton: str | None
    controllers: tuple[ControllerSpec, ...]
    scripts: tuple[Call, ...]
    rules: tuple[Rule, ...]
    fates: tuple[Fate, ...]
    is_restless: bool


@dataclass(slots=True, eq=False)
class Spawner:
    kind: str
    actor: str | None
    count: Expression
    after: float
    every: float | None
    times: int | None
    condition: Expression
    variables: tuple[tuple[str, Expression], ...]
    effects: tuple[Effect, ...]


@dataclass(slots=True, eq=False)
class MatchSpec:
    variables: dict[str, StatSpec]
    scripts: tuple[Call, ...]
    spawners: tuple[Spawner, ...]
    endings: tuple[tuple[Expression, str], ...]


@dataclass(slots=True, eq=False)
class Game:
    name: str
    tick_rate: int
    player: Kind
    bindings: dict[str, list[str]]
    channels: tuple[str, ...]
    skills: dict[str, SkillSpec]
    assets: dict[str, Asset]
    kinds: dict[str, Kind]
    readers: dict[str, int]  # every stat of the game -> the bits above
    watches_targets: bool
    watched_variables: frozenset[str]  # the room's, where sleeping actors must wake for them
    has_bots: bool
    has_fates: bool
    match: MatchSpec
    compositions: dict[str, Call]
    code: Code
    source: dict[str, Any]  # the file as plain data, which is stored with each room
