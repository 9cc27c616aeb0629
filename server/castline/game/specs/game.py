"""The specs for a game and its skills, animation controllers, kinds and match.

A duration that is an `int` is in ticks. One that is a `float` or an expression is in seconds. Periods stay in seconds
so that each multiple is rounded afresh, and rounding errors do not add up.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from castline.game.code.callbacks import Code
from castline.game.expressions.constants import Constants
from castline.game.expressions.nodes import Expression
from castline.game.specs.blends import Tree
from castline.game.specs.effects import AreaSpec, Effects, HitEffect, PickupSpec, ProjectileSpec, Reactions, StatusSpec
from castline.game.specs.space import BodySpec, Point, SpaceSpec, Team
from castline.protocol.clips import Clip

# Dirty flags. Each names work that must be redone for an actor when a stat that the work reads has changed.
# `compile/dependencies.py` explains how the flags of each stat are found.
SETTLE: Final = 1  # Test counters, interrupts, and the conditions to respawn or despawn.
BLOCKERS: Final = 2  # Work out what keeps each skill from starting.
TRANSITIONS: Final = 4  # Update the animation controllers.
REPORT: Final = 8  # Tell clients what has changed.
WATCHERS: Final = 16  # Mark the actors that target this actor as dirty too.
HOOKS: Final = 32  # Call the game's hooks on the stat.
COUNTED: Final = 64  # Wake the actors whose rules count the actors in a zone.

# A script to start, as plain data: {"script": name, "args": {...}}.
Call = dict[str, Any]
# One way in which a stat can change: the stat's name, and whether it rises.
Shift = tuple[str, bool]


@dataclass(slots=True, eq=False)
class Animation:
    """The clip that an actor plays when a run starts. A `controller` of None means the actor's first."""

    controller: str | None
    layer: str
    clip: str
    fade: float


@dataclass(slots=True, eq=False)
class Timing:
    """The expressions for a state whose phase lengths or speed are evaluated as each run starts."""

    seconds: dict[str, Expression]  # The length of each phase, by the phase's name.
    speed: Expression
    fits_clip: bool  # Whether the clip is stretched to last as long as the run.


@dataclass(slots=True, eq=False)
class CancelWindow:
    """A part of a phase during which the skills in `into` may cut the run short."""

    into: tuple[str, ...]
    phase: str
    after: float  # This and `duration` stay in seconds, because the run's speed scales them.
    duration: float | None


@dataclass(slots=True, eq=False)
class Condition:
    """One condition of a state's `requires` or `breaks_when`, with what to tell a player whom it stops."""

    expression: Expression
    message: str | None


@dataclass(slots=True, eq=False)
class StateSpec:
    """One step of a skill's combo, with the keys that it inherits from the skill filled in."""

    skill: str
    id: str
    index: int
    lengths: dict[str, int]  # The ticks of each phase, by name. If `timing` is set, a run uses that instead.
    timing: Timing | None
    held_phase: str | None
    min_hold: int
    max_hold: int
    awaits_script: bool
    occupies: tuple[str, ...]
    on_conflict: str
    priority: int
    queue_window: int
    input_buffer: int
    combo_window: int
    interruptible_transition: bool
    next: dict[str, int]  # Maps a skill to the index of the state that it plays if used next in the combo.
    cancels: tuple[CancelWindow, ...]
    cost: tuple[tuple[str, Expression], ...]
    requires: tuple[Condition, ...]  # All of these must hold.
    breaks_when: tuple[Condition, ...]  # None of these may hold.
    aim: str  # One of "direction", "target", "point" and "movement".
    range: Expression | None
    line_of_sight: bool
    needs_reach: bool  # Whether the state aims at a target, so that range and line of sight can block it.
    # The phases in which a run breaks if its target leaves its range or line of sight.
    tethered_phases: tuple[str, ...]
    pace: float
    hit: HitEffect | None
    every: float | None
    animation: Animation | None
    script: Call | None
    while_casting: Effects
    while_in: dict[str, Effects]  # The effects that last as long as a phase, by the phase's name.
    on_start: Effects
    on_active: Effects
    on_pulse: Effects
    on_end: Effects
    on_interrupt: Effects


@dataclass(slots=True, eq=False)
class CooldownGroup:
    """Skills that all go on cooldown when any of them is used."""

    duration: Expression
    skills: tuple[str, ...]


@dataclass(slots=True, eq=False)
class SkillSpec:
    """A skill, with its cooldown and its states."""

    id: str
    name: str
    icon: str | None
    description: str | None
    data: dict[str, Any]
    cooldown: Expression | None
    charges: int | None
    rate: Expression | None
    groups: tuple[str, ...]
    cools: bool  # Whether the skill has a cooldown, a rate or a cooldown group.
    cooldown_window: int
    varying_ranges: tuple[Expression, ...]  # Its states' ranges to a target that are not plain numbers.
    ignores: tuple[str, ...]
    auto_repeat: bool
    toggle: bool
    is_predicted: bool  # Whether clients may run the skill ahead of the server.
    states: tuple[StateSpec, ...]
    cuts_in: bool  # Whether some cancel window lets this skill cut a run short.
    # Whether anything besides interrupt stats can block the skill. If so, the actor's blockers are recomputed when a
    # run of the skill starts or ends.
    has_own_blockers: bool
    is_restless: bool  # Whether a condition or cost reads an untracked value, so that the actor cannot sleep.
    counts_in_zones: bool  # Whether such a rule counts the actors in a zone, which `Dependencies` does track.


@dataclass(slots=True, eq=False)
class Transition:
    """A rule for when a layer goes from the clip named `source` to another clip."""

    name: str
    source: str
    to: Clip | None  # None means that the layer exits.
    when: Expression
    exit_time: float | None
    duration: float
    is_relative: bool  # Whether `duration` is a multiple of the old clip's length instead of seconds.
    offset: float
    interruptible: bool  # Whether the new clip's transitions may interrupt the blend.
    rivals: tuple["Transition", ...]  # The old clip's transitions that may interrupt the blend.
    rivals_go_first: bool  # Whether `rivals` are tried before the new clip's transitions.
    to_self: str  # One of "stay", "restart" and "skip".
    triggers: tuple[str, ...]  # The triggers that `when` reads, which are reset once the transition is taken.


@dataclass(slots=True, eq=False)
class ClipEvent:
    """A named moment, `at` seconds into a clip."""

    name: str
    at: float
    motion: str | None
    value: str | None


@dataclass(slots=True, eq=False)
class ClipExtras:
    """The optional parts of a clip that need work on each update: a speed expression, a blend tree and events."""

    speed: Expression | None
    tree: Tree | None
    events: tuple[ClipEvent, ...]


@dataclass(slots=True, eq=False)
class LayerSpec:
    """One layer of a controller asset, with its transitions grouped by the clip that they leave."""

    name: str
    weight: float
    weight_by: Expression | None  # The layer's weight, if that is written as an expression.
    follows: str | None
    entry: Clip
    clips: dict[str, Clip]
    extras: dict[str, ClipExtras]  # By clip name. Plain clips have no entry.
    is_lively: bool  # Whether the layer has `extras`, `weight_by` or `follows`, and so needs work mid-clip.
    from_any: tuple[Transition, ...]
    from_clip: dict[str, tuple[Transition, ...]]
    # The rest is only for clients to draw by.
    mask: tuple[str, ...]
    is_additive: bool
    motion_speeds: dict[str, dict[str, float]]  # For each clip that is a blend tree, the speed of each motion.


@dataclass(slots=True, eq=False)
class Regen:
    """The periodic regeneration or decay of a stat's base."""

    amount: Expression
    every: float
    after: int
    drains: bool  # Whether this is a decay, which stops at the stat's minimum instead of its maximum.


@dataclass(slots=True, eq=False)
class StatSpec:
    """The starting value and the limits of a stat or a room variable."""

    start: float
    low: float
    high: float
    regen: Regen | None = None


@dataclass(slots=True, eq=False)
class Asset:
    """An animation state machine, which any number of actors' controllers can play."""

    name: str
    skeleton: str | None
    variables: dict[str, StatSpec]
    layers: tuple[LayerSpec, ...]
    is_restless: bool  # Whether an expression reads an untracked value, so that the actor cannot sleep.
    counts_in_zones: bool  # Whether such a rule counts the actors in a zone, which `Dependencies` does track.

    def fits(self, kind: "Kind") -> bool:
        return self.skeleton is None or self.skeleton == kind.skeleton


@dataclass(slots=True, eq=False)
class ControllerSpec:
    """The settings with which one of a kind's animation controllers starts."""

    name: str
    asset: Asset | None
    fps: int
    speed: float
    enabled: bool


@dataclass(slots=True, eq=False)
class Counter:
    """Effects that are applied each time `when` goes from false to true."""

    when: Expression
    causes: tuple[Shift, ...]  # The changes that can make `when` true. Whoever made the latest is the source.
    effects: Effects


@dataclass(slots=True, eq=False)
class Death:
    """A kind's `dies_when` rule."""

    when: Expression
    causes: tuple[Shift, ...]  # The changes that can make `when` true. Whoever made the latest is the killer.
    stat: str  # The built-in stat that is 1 while the actor is dead.
    frozen: frozenset[str]  # The stats that `when` reads. They do not change while the actor is dead.


@dataclass(slots=True, eq=False)
class ActionSpec:
    """Something that a player can do: the inputs that drive it, and the skills that it uses."""

    name: str
    inputs: tuple[str, ...]
    states: tuple[tuple[str, bool], ...]
    stat: str | None
    keys: tuple[str, ...]  # The skills that are bound to the action by name.
    slots: tuple[int, ...]  # The positions, in the actor's list of skills, that are bound to the action.
    may_repeat: bool  # Whether a skill with `auto_repeat` could be bound to the action.


@dataclass(slots=True, eq=False)
class Repeat:
    """A timer that uses a skill periodically."""

    skill: str
    every: float
    stop_after: int | None


@dataclass(slots=True, eq=False)
class Fate:
    """A rule that respawns or despawns an actor once `when` has held for `after` ticks."""

    command: str  # Either "respawn" or "despawn".
    when: Expression
    after: int


@dataclass(slots=True, eq=False)
class Rule:
    """One thing that a bot may do: use a skill, approach or retreat from a target, or walk to points."""

    skill: str | None
    gap: Expression | None  # The distance from the target at which an approach or a retreat stops.
    retreats: bool
    points: tuple[Point, ...]  # The point of a `go_to`, or those of a patrol. There are none for a walk home.
    patrols: bool
    wait: int  # The ticks for which a patrol stands at each point.
    leash: float | None
    finds_paths: bool
    target: str  # One of "current", "self", "any", "enemy", "ally", "summoner" and "kind".
    kind: str | None
    within: float | None
    when: Expression
    asks_of_target: bool  # Whether `when` mentions the target. If not, one test serves for every candidate.
    prefer: Expression | None
    every: float
    weight: Expression
    hold: int


@dataclass(slots=True, eq=False)
class Kind:
    """A kind of actor, with everything that each actor of the kind starts with."""

    name: str
    data: dict[str, Any]
    stats: dict[str, StatSpec]
    maxima: dict[str, Expression]  # The `max` of each stat for which that is an expression.
    bounded_by: dict[str, tuple[str, ...]]  # Maps a stat to the stats whose `max` reads it.
    kept: tuple[str, ...]  # The stats that survive a respawn and a change of kind.
    team: str | None
    body: BodySpec | None
    hidden: Expression | None
    immune: tuple[str, ...]
    reactions: Reactions
    spends_charges: bool  # Whether any of the kind's own reactions spends a charge.
    interrupt_stats: tuple[str, ...]
    counters: tuple[Counter, ...]
    death: Death | None
    credited: frozenset[str]  # The stats for which `death` or a counter needs to know who changed them.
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
    is_restless: bool  # Whether one of the kind's own conditions reads an untracked value, so that it cannot sleep.
    counts_in_zones: bool  # Whether such a rule counts the actors in a zone, which `Dependencies` does track.


@dataclass(slots=True, eq=False)
class Spawner:
    """A batch of actors that the room spawns by itself, once or periodically."""

    kind: str
    actor: str | None
    count: Expression
    team: str | None
    points: tuple[Point, ...]
    zone: str | None
    spread: float
    through_walls: bool
    after: float
    every: float | None
    times: int | None
    condition: Expression
    variables: tuple[tuple[str, Expression], ...]
    effects: Effects
    phase: str | None  # The phase during which the spawner runs, or None if it runs throughout the match.


@dataclass(slots=True, eq=False)
class Ending:
    """A condition that ends the match, and the outcome that it gives."""

    when: Expression
    outcome: str
    priority: int


@dataclass(slots=True, eq=False)
class PhaseSpec:
    """One part of a match, such as a lobby or a round."""

    name: str
    until: Expression | None
    duration: Expression | None
    branches: tuple[tuple[Expression, str], ...]  # The phases that may follow, each after its condition.
    outcome: str | None  # The match's outcome if no branch holds.
    on_start: Effects
    on_end: Effects
    is_frozen: bool
    is_closed: bool
    waits_for_ready: bool  # Whether `until` reads `room.ready`, so that a client should offer a button for it.
    choices: tuple[str, ...]  # The kinds that a player may choose.
    bots: str
    scripts: tuple[Call, ...]


@dataclass(slots=True, eq=False)
class MatchSpec:
    """What a room does by itself: its seats, phases, variables, scripts, spawns and endings."""

    seats: int | None
    phases: dict[str, PhaseSpec]
    frozen_stat: str | None  # The built-in stat that a frozen phase sets, if the game has such a phase.
    bots: str  # One of "none", "stand_in" and "fill". A phase has a value of its own.
    bot_kinds: tuple[str, ...]  # The kinds from which a bot that fills a seat is drawn.
    shows_seats: bool  # Whether actors' states say who is in a player's seat.
    has_rematches: bool
    keeps_parties: bool
    lists_leavers: bool
    shows_player_ids: bool
    variables: dict[str, StatSpec]
    scripts: tuple[Call, ...]
    spawners: tuple[Spawner, ...]
    endings: tuple[Ending, ...]  # Highest priority first, and then as listed.
    draws_ties: bool


@dataclass(slots=True, eq=False)
class Game:
    """A whole compiled game, which is all that a room needs to know of the rules."""

    name: str
    version: str | None
    tick_rate: int
    send_rate: int
    player: Kind
    bindings: dict[str, list[str]]
    channels: tuple[str, ...]
    constants: Constants  # Compiled expressions hold their own copies. These are for expressions that arrive later.
    skills: dict[str, SkillSpec]
    cooldown_groups: dict[str, CooldownGroup]
    tags: tuple[str, ...]
    statuses: dict[str, StatusSpec]
    objects: dict[str, ProjectileSpec | AreaSpec]
    pickups: dict[str, PickupSpec]  # These are among the `objects` too.
    has_reflections: bool
    teams: dict[str, Team]
    space: SpaceSpec | None
    assets: dict[str, Asset]
    triggers: dict[str, int]  # The number of ticks after which each trigger resets if no transition uses it.
    kinds: dict[str, Kind]
    readers: dict[str, int]  # Maps every stat in the game to the dirty flags that a change to it sets.
    moving_readers: int  # The dirty flags to set when a body starts or stops moving.
    zone_readers: int  # The dirty flags to set when a body enters or leaves a zone.
    status_readers: int  # The dirty flags to set when an actor's statuses change.
    read_only_stats: tuple[str, ...]  # The built-in stats, other than any that the game also declares.
    # The stats that are announced, shielded, reacted to, or read by a counter or `dies_when`. Only for these stats does
    # a room need to know who made a change.
    traced: frozenset[str]
    announced: frozenset[str]
    private_stats: frozenset[str]
    hides_actors: bool
    watches_targets: bool  # Whether any tracked expression reads the actor's target.
    watched_variables: frozenset[str]  # The room variables whose changes must wake sleeping actors.
    has_bots: bool
    has_deaths: bool
    has_fates: bool
    match: MatchSpec
    compositions: dict[str, Call]  # The scripts that the game file composes from steps, by name.
    code: Code
    source: dict[str, Any]  # The game file as plain data, which is stored with each room.
    included: tuple[Path, ...] = ()
