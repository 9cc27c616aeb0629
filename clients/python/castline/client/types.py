# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
"""The shapes of the events, states and game description that the client returns as plain dicts.

They are for type checkers, as in `cast(ActorState, room.state())`.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict


class ActionState(TypedDict):
    """One input action of an actor."""

    # Whether the action is held down and valid.
    pressed: bool


class Holder(TypedDict):
    """The running skill that occupies a channel."""

    # The skill's id.
    skill: str
    # The state of the skill that is running.
    state: str


# How far one use of a skill has got. The use ends as `idle`, or early as `interrupted`.
Phase = Literal["requested", "windup", "active", "recovery", "idle", "interrupted"]


class Cooldown(TypedDict):
    """A cooldown that is running."""

    # The tick on which the cooldown began.
    started: int
    # The tick from which the skill can be used again.
    ends: int


class SkillState(TypedDict):
    """One skill of an actor."""

    # The state that is running or would run next. Other players are shown it only while it runs.
    state: NotRequired[str]
    # The phase that the skill is in.
    phase: Phase
    # The tick on which the phase began, or null while the skill is idle.
    started: int | None
    # The tick on which the phase will end, or null while the skill is idle or held.
    ends: int | None
    # The actor that the running skill was used on.
    target: str | None
    # The skill's cooldown, or null if none is running. Only the actor's owner is shown it.
    cooldown: NotRequired[Cooldown | None]
    # Which of `blocked`, `cooldown`, `cost`, `requires`, `range` and `line_of_sight` would refuse a use now. Only the
    # actor's owner is shown it.
    blockers: NotRequired[list[str]]
    # The game's own words for the first blocker, if that is a condition with a `message`. Only the actor's owner is
    # shown it.
    message: NotRequired[str]
    # How a request to use the skill is waiting, or null if none is. Only the actor's owner is shown it.
    waiting: NotRequired[Literal["queued", "buffered"] | None]
    # Between the steps of a combo, the last tick on which the next step can start. Only the actor's owner is shown it.
    combo_ends: NotRequired[int]
    # How many charges are left, if the skill has charges. Only the actor's owner is shown it.
    charges: NotRequired[int]
    # The tick on which the next charge comes back, or null if none is spent. Only the actor's owner is shown it.
    recharged: NotRequired[int | None]


class LayerState(TypedDict):
    """One layer of an animation controller, with what the layer is playing."""

    # The clip that is playing, or null once the layer has exited.
    actionclip: str | None
    # The position in the clip. It wraps if the clip loops, and otherwise stops at the end.
    playback_time: float
    # The clip before this one, which plays on for as long as the blend lasts.
    previous: str | None
    # The position in the previous clip.
    previous_time: float
    # The name of the transition that is blending, or null if no transition began the blend.
    transition: str | None
    # The `from` of the transition that is blending.
    transition_source: str | None
    # The length of the blend, or 0 outside a blend.
    transition_duration: float
    # How long the blend has run, or 0 outside a blend.
    blend_time: float
    # The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend.
    blend: float
    # The factor by which the clip's own speed is multiplied. The default is 1.
    playback_speed: NotRequired[float]
    # The factor by which the previous clip's own speed is multiplied. The default is 1.
    previous_speed: NotRequired[float]
    # The layer's weight.
    weight: float
    # The weight of each motion that is playing, if the clip is a blend tree.
    weights: NotRequired[dict[str, float]]
    # The weights of the previous clip's motions, while it blends out.
    previous_weights: NotRequired[dict[str, float]]
    # The layer's name.
    layer: str


class ControllerState(TypedDict):
    """One animation controller of an actor."""

    # A number that identifies the controller within the room.
    uid: int
    # The controller asset that is connected, or null.
    asset: str | None
    # How many times a second the controller updates. With 0 it updates on every tick.
    fps: int
    # How fast the controller's clock runs, where 1 is real time.
    speed: float
    # Whether the controller's clock is running.
    enabled: bool
    # Whether every layer has exited.
    terminated: bool
    # The room's time, in seconds, at which the controller last read its clock.
    sync_time: float
    # What each layer was playing at that time.
    layers: list[LayerState]


class Cue(TypedDict):
    """Data that a running script shows to clients, such as a prompt or a progress bar."""

    # The script's name.
    script: str
    # A number that identifies this run of the script.
    uid: int
    # What the script shows.
    data: Any


class Motion(TypedDict):
    """Where a body or an object is, and how it is moving."""

    # The position on the axis that points right.
    x: float
    # The position on the axis that points up.
    y: float
    # The velocity along x, in units a second.
    vx: float
    # The velocity along y, in units a second.
    vy: float
    # The direction faced, in degrees anticlockwise from +x.
    facing: float


class Status(TypedDict):
    """One copy of a status, such as a burn or a shield, on an actor."""

    # A number that identifies this copy of the status.
    uid: int
    # The status's id in the game file.
    status: str
    # The actor that gave the status.
    source: str | None
    # How many stacks the status has.
    stacks: int
    # The strength that the status was given with.
    strength: float
    # How much more damage the status will absorb.
    shield: float
    # The tick on which the status was last given or renewed.
    started: int
    # The tick on which the status runs out, or null if it has no time limit.
    ends: int | None


class SeatState(TypedDict):
    """What everyone is shown of the player's seat that an actor is in."""

    # Whether the player has said `ready` during this phase.
    ready: bool
    # Whether a bot plays the actor, in place of a player.
    is_bot: bool


class ActorState(TypedDict):
    """An actor at the end of one tick."""

    # The actor's id.
    actor: str
    # The actor's kind in the game file.
    kind: str
    # The actor's display name. A player may have typed it, so escape it before showing it.
    name: NotRequired[str]
    # The actor's target.
    target: str | None
    # The value of each stat. Only the owner is shown a private stat.
    stats: dict[str, float]
    # Whether each input action is pressed.
    actions: dict[str, ActionState]
    # The skill that occupies each channel, or null for a free channel.
    channels: dict[str, Holder | None]
    # The actor's skills, in the order of their slots.
    skills: dict[str, SkillState]
    # The actor's animation controllers, by name.
    controllers: dict[str, ControllerState]
    # What the actor's scripts show, in order of `uid`.
    cues: list[Cue]
    # The actor's team.
    team: NotRequired[str]
    # Where the actor is, if its kind has a body.
    body: NotRequired[Motion]
    # The statuses on the actor, in order of `uid`, if the game has any statuses.
    statuses: NotRequired[list[Status]]
    # The current maximum of each stat whose `max` is an expression.
    maxima: NotRequired[dict[str, float]]
    # Set for a player's actor, if the game has phases or bots in seats.
    seat: NotRequired[SeatState]
    # The `data` of the player's ticket or join, such as a skin.
    data: NotRequired[dict[str, Any]]


class ActorResult(TypedDict):
    """One actor as it stood at the end of a match."""

    # The actor's id.
    actor: str
    # The actor's kind in the game file.
    kind: str
    # The actor's display name.
    name: str | None
    # The id of the actor's player. Clients are sent null unless the game has `shows_player_ids`.
    player: str | None
    # The actor's team.
    team: NotRequired[str]
    # The value of each stat. Clients are not sent private stats.
    stats: dict[str, float]


class Result(TypedDict):
    """How a match ended."""

    # The last tick of the match.
    tick: int
    # The game's word for how the match ended.
    outcome: str
    # Whatever was given with the command or call that ended the match.
    data: dict[str, Any]
    # The final value of each room variable.
    variables: dict[str, float]
    # Every actor in the room, whether or not it was in sight.
    actors: list[ActorResult]
    # The players who left early, with their kept stats.
    left: NotRequired[list[ActorResult]]


class Shape(TypedDict):
    """The region that a hit or an area covers."""

    # Which shape the region has.
    shape: Literal["circle", "cone", "box", "ray"]
    # The radius of a circle or a cone, or the length of a box or a ray.
    length: float
    # How far ahead of its origin the shape begins.
    offset: float
    # The full opening of a cone, in degrees.
    angle: NotRequired[float]
    # The full width of a box.
    width: NotRequired[float]


class WorldObject(TypedDict):
    """A projectile or an area of effect."""

    # A number that identifies the object within the room.
    uid: int
    # The object's name under `projectiles`, `areas` or `pickups` in the game file.
    name: str
    # The actor that made the object.
    source: str | None
    # The team of the actor that made the object.
    team: str | None
    # The position on the axis that points right.
    x: float
    # The position on the axis that points up.
    y: float
    # The velocity along x, in units a second.
    vx: float
    # The velocity along y, in units a second.
    vy: float
    # The direction faced, in degrees anticlockwise from +x.
    facing: float
    # The tick on which the object was made.
    started: int
    # The tick on which the object runs out, unless something stops it sooner.
    ends: int
    # The region that an area covers, if expressions size it. It replaces the shape in the game's description.
    region: NotRequired[Shape]


# A wall: every point within `radius` of the line from a to b.
WallInfo = list[float]  # [ax, ay, bx, by, radius]


class StandingWall(TypedDict):
    """A door that is closed, or a wall that an effect has put up."""

    # A number that identifies the wall within the room.
    uid: int
    # The wall's `name` in the game file.
    name: str | None
    # The wall's straight pieces.
    segments: list[WallInfo]
    # Whether the pieces are the outline of a solid block.
    filled: NotRequired[Literal[True]]
    # The team of the actor that put the wall up.
    team: str | None
    # The first tick on which the wall no longer stands, or null for a door.
    ends: int | None


class RoomState(TypedDict):
    """The state that belongs to the room and to no actor."""

    # The value of each room variable, such as a score.
    variables: dict[str, float]
    # What the room's own scripts show, in order of `uid`.
    cues: list[Cue]
    # How the match ended, or null until it has.
    result: Result | None
    # The phase that the match is in, if the game has phases.
    phase: NotRequired[str | None]
    # The tick on which the phase runs out, if it has a `for`.
    ends: NotRequired[int | None]
    # The projectiles and areas, in order of `uid`, if the game has space.
    objects: NotRequired[list[WorldObject]]
    # The closed doors and the walls that effects have put up, in order of `uid`, if there are any.
    walls: NotRequired[list[StandingWall]]


class ActiveClip(TypedDict):
    """What one layer of an animation controller is playing. Times are in seconds."""

    # The clip that is playing, or null once the layer has exited.
    actionclip: str | None
    # The position in the clip. It wraps if the clip loops, and otherwise stops at the end.
    playback_time: float
    # The clip before this one, which plays on for as long as the blend lasts.
    previous: str | None
    # The position in the previous clip.
    previous_time: float
    # The name of the transition that is blending, or null if no transition began the blend.
    transition: str | None
    # The `from` of the transition that is blending.
    transition_source: str | None
    # The length of the blend, or 0 outside a blend.
    transition_duration: float
    # How long the blend has run, or 0 outside a blend.
    blend_time: float
    # The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend.
    blend: float
    # The factor by which the clip's own speed is multiplied. The default is 1.
    playback_speed: NotRequired[float]
    # The factor by which the previous clip's own speed is multiplied. The default is 1.
    previous_speed: NotRequired[float]
    # The layer's weight, if that is an expression.
    weight: NotRequired[float]
    # The weight of each motion that is playing, if the clip is a blend tree.
    weights: NotRequired[dict[str, float]]
    # The weights of the previous clip's motions, while it blends out.
    previous_weights: NotRequired[dict[str, float]]


class ControllerSettings(TypedDict):
    """The settings of an animation controller."""

    # The controller asset that is connected, or null.
    asset: str | None
    # How many times a second the controller updates. With 0 it updates on every tick.
    fps: int
    # How fast the controller's clock runs, where 1 is real time.
    speed: float
    # Whether the controller's clock is running.
    enabled: bool


class ActionInfo(TypedDict):
    """One input action of a kind."""

    # The inputs that press the action.
    inputs: list[str]


class SolidInfo(TypedDict):
    """How a kind's body blocks and pushes other solid bodies."""

    # How hard the body is to push. A body whose speed is 0 cannot be pushed at all.
    mass: float
    # Whether the body and its allies pass through each other.
    passes_allies: bool
    # The stats that make the body block nobody while they are not 0.
    unless: list[str]


class BodyInfo(TypedDict):
    """What a client needs to draw a kind's body and to predict its walk."""

    # The radius of the body's circle.
    radius: float
    # The walking speed, or the stat that holds it. Null is an expression, which only a predictor has.
    speed: float | str | None
    # The channel whose holder slows the body to that state's `pace`.
    moves_with: str | None
    # The channel whose holder locks the body's facing.
    turns_with: str | None
    # The stats that keep the body from walking and turning while they are not 0.
    stopped_by: list[str]
    # Whether the body faces its target.
    locks_on: bool
    # How the body blocks others, if it is solid.
    solid: NotRequired[SolidInfo]


class KindInfo(TypedDict):
    """One kind of actor."""

    # The inputs of each action.
    actions: dict[str, ActionInfo]
    # For each action that has `states`, the stats that must be on (true) or off (false) for it to be valid.
    action_states: NotRequired[dict[str, dict[str, bool]]]
    # For each skill that is bound to an action, the name of that action.
    keys: dict[str, str]
    # The actions that use an actor's first skill, its second, and so on.
    slots: list[str]
    # The skills that a player may name in `use` and `stop`.
    buttons: list[str]
    # The stats that survive a respawn, such as a score, if there are any.
    kept: NotRequired[list[str]]
    # The stats that interrupt and block skills while they are not 0.
    interrupt_stats: list[str]
    # The maximum of each stat whose `max` is a plain number.
    maxima: dict[str, float]
    # The kind's body, or null if it has none.
    body: BodyInfo | None
    # The free `data` that the game file gives it, such as a model or a sound.
    data: NotRequired[dict[str, Any]]


class CancelInfo(TypedDict):
    """A window in which other skills may cut a run short. Its times are in ticks, for a run at normal speed."""

    # The skills that may cut the run short.
    into: list[str]
    # The phase in which the window opens.
    during: str
    # How long after the start of that phase the window opens.
    opens: int
    # The window's last tick, counted likewise. Null is the end of the phase.
    closes: int | None


class AnimationInfo(TypedDict):
    """The clip that a skill's state plays when it starts."""

    # The controller that plays the clip, or null for the actor's first.
    controller: str | None
    # The layer that plays the clip.
    layer: str
    # The clip's name.
    clip: str
    # The length of the blend into the clip, in seconds.
    fade: float
    # The state's `speed`, if that is a number other than 1.
    speed: NotRequired[float]
    # The stat that is the state's `speed`, if it is a single stat.
    speed_stat: NotRequired[str]


class StateInfo(TypedDict):
    """One state of a skill, such as one swing of a combo."""

    # The state's id.
    id: str
    # The channels that the state holds while it runs.
    occupies: list[str]
    # The ticks that each phase lasts at normal speed. A phase that is empty, held or computed is left out.
    lengths: NotRequired[dict[str, float]]
    # How much of each stat a run costs. Null is an expression, which clients cannot work out.
    cost: NotRequired[dict[str, float | None]]
    # The state's `priority`. The default is 0.
    priority: NotRequired[int]
    # Whether a use takes its channels from runs of lower priority.
    preempts: NotRequired[Literal[True]]
    # How many ticks a use waits for a busy channel, if it queues.
    queue_window: NotRequired[int]
    # How many ticks a use waits while this state is running.
    input_buffer: NotRequired[int]
    # When other skills may cut a run short.
    cancels: NotRequired[list[CancelInfo]]
    # The clip that the state plays.
    animation: NotRequired[AnimationInfo]
    # What the state is aimed at, if the game has space.
    aim: NotRequired[Literal["direction", "target", "point", "movement"]]
    # How far the state reaches, if the game has space. Null is no limit, or an expression.
    range: NotRequired[float | None]
    # The share of its speed that a body keeps while this state holds its `moves_with` channel. The default is 1.
    pace: NotRequired[float]
    # The region that the state hits, if the game has space.
    hit: NotRequired[Shape | None]


class SkillInfo(TypedDict):
    """One skill of the game."""

    # The display name.
    name: str
    # The icon, as the game file gives it.
    icon: str | None
    # Text for a tooltip.
    description: str | None
    # The skill's states. A combo starts on the first.
    states: list[StateInfo]
    # How many charges the skill has when it is full.
    charges: NotRequired[int]
    # How many ticks a use waits for the cooldown to end.
    cooldown_window: NotRequired[int]
    # The interrupt stats that do not block the skill.
    ignores: NotRequired[list[str]]
    # Whether a second use stops the skill.
    toggle: NotRequired[Literal[True]]
    # The free `data` that the game file gives it, such as a model or a sound.
    data: NotRequired[dict[str, Any]]


class ClipEventInfo(TypedDict):
    """A named moment in a clip, such as a footstep."""

    # The name that its `clip_event` carries.
    name: str
    # The position in the clip, in seconds.
    at: float


class ClipInfo(TypedDict):
    """One animation clip."""

    # The clip's length, in seconds.
    length: float
    # Whether the clip starts again when it reaches its end.
    loop: bool
    # The clip's own speed. A negative speed plays it backwards.
    speed: float
    # The clip's named moments.
    events: NotRequired[list[ClipEventInfo]]
    # For a blend tree, the speed of each motion. Every motion plays at the same share of its length as the clip does,
    # and from its end if that speed is negative.
    motions: NotRequired[dict[str, float]]


# An arrow in a layer's state machine. Clients are not told its condition.
TransitionInfo = TypedDict(
    "TransitionInfo",
    {
        # The clip that the transition leaves, or `any`.
        "from": str,
        # The clip that the transition enters, or `exit`.
        "to": str,
    },
)


class LayerInfo(TypedDict):
    """One layer of a controller asset."""

    # The layer's name.
    name: str
    # The layer's weight, unless the layer's state gives another.
    weight: float
    # The layer's clips, by name.
    clips: dict[str, ClipInfo]
    # The transitions between the layer's clips.
    transitions: list[TransitionInfo]
    # The only bones that the layer moves, each with those below it.
    mask: NotRequired[list[str]]
    # This is `additive` for a layer that adds to those before it.
    mode: NotRequired[str]
    # The layer that this one keeps in step with, as a synced layer does.
    follows: NotRequired[str]


class AssetInfo(TypedDict):
    """One controller asset: an animation state machine that controllers can be connected to."""

    # The asset's layers, in order.
    layers: list[LayerInfo]


class StatusInfo(TypedDict):
    """One status of the game."""

    # The display name.
    name: str
    # The icon, as the game file gives it.
    icon: str | None
    # Text for a tooltip.
    description: str | None
    # The status's tags.
    tags: list[str]
    # The free `data` that the game file gives it, such as a model or a sound.
    data: NotRequired[dict[str, Any]]


# A point on the plane, where +x is right and +y is up.
Point = list[float]  # [x, y]
# Two opposite corners of a rectangle.
Bounds = list[Point]  # [low, high]


class DoorInfo(TypedDict):
    """A wall that stands only some of the time."""

    # A number that identifies the wall within the room.
    uid: int
    # The wall's `name` in the game file.
    name: str | None
    # The wall's straight pieces.
    segments: list[WallInfo]
    # Whether the pieces are the outline of a solid block.
    filled: NotRequired[Literal[True]]


class RegionInfo(TypedDict):
    """One shape of a zone."""

    # The corners of a polygon or a box in order, or the centre of a circle.
    points: list[Point]
    # The radius of a circle, or 0 for any other shape.
    radius: float


class ZoneInfo(TypedDict):
    """A named part of the arena."""

    # The corners of a polygon or a box in order, or the centre of a circle.
    points: list[Point]
    # The radius of a circle, or 0 for any other shape.
    radius: float
    # The further shapes of a zone that has several.
    others: NotRequired[list[RegionInfo]]


class SpaceInfo(TypedDict):
    """The arena that bodies move in."""

    # The lower left and upper right corners of the arena.
    bounds: Bounds
    # The walls that always stand. The four sides of the bounds come last.
    walls: list[WallInfo]
    # The corners of each of those walls that is `filled`.
    blocks: NotRequired[list[list[Point]]]
    # The walls that have a `while`, whether they stand or not.
    doors: NotRequired[list[DoorInfo]]
    # The zones, by name.
    zones: NotRequired[dict[str, ZoneInfo]]
    # The most ticks by which lag compensation looks back.
    max_rewind: int


# One projectile of the game.
ProjectileInfo = TypedDict(
    "ProjectileInfo",
    {
        # Whether the object is a projectile or an area.
        "is": Literal["projectile"],
        # The radius of a projectile.
        "radius": float,
    },
)
# One area of effect of the game.
AreaInfo = TypedDict(
    "AreaInfo",
    {
        # Whether the object is a projectile or an area.
        "is": Literal["area"],
        # How many ticks an area waits before it acts.
        "after": int,
        # Which shape the region has.
        "shape": Literal["circle", "cone", "box", "ray"],
        # The radius of a circle or a cone, or the length of a box or a ray.
        "length": float,
        # How far ahead of its origin the shape begins.
        "offset": float,
        # The full opening of a cone, in degrees.
        "angle": NotRequired[float],
        # The full width of a box.
        "width": NotRequired[float],
        # Whether this is a pickup, which the first body to touch it takes.
        "pickup": NotRequired[Literal[True]],
    },
)
# One projectile or area of the game.
ObjectInfo = ProjectileInfo | AreaInfo


class RoomPhaseInfo(TypedDict):
    """One phase of a match."""

    # The kinds that a player may choose during the phase.
    choose: list[str]
    # Whether walking and skills are stopped during the phase.
    frozen: bool
    # Whether new players are refused during the phase.
    closed: bool
    # Whether the phase's `until` reads `room.ready`.
    waits_for_ready: bool


class Game(TypedDict):
    """What clients are told of a game. It holds no effects or conditions, because only the server runs those."""

    # The game's name.
    name: str
    # The game's `version`, if its file states one.
    version: NotRequired[str]
    # The number of ticks in a second.
    tick_rate: int
    # How many times a second the server writes, if it ticks more often. Ticks then come in bursts.
    send_rate: NotRequired[int]
    # The kind of actor that a player gets by default.
    player: str
    # The channels that skills can occupy.
    channels: list[str]
    # The keys for each input, as a browser names them.
    bindings: dict[str, list[str]]
    # The kinds of actor, by name.
    kinds: dict[str, KindInfo]
    # The skills, by id.
    skills: dict[str, SkillInfo]
    # The layers of each controller asset.
    controllers: dict[str, AssetInfo]
    # The statuses, by id.
    statuses: dict[str, StatusInfo]
    # The stats that give an `effect` event when an effect changes them.
    announced: list[str]
    # The names of the teams.
    teams: list[str]
    # The arena, or null if the game has no space.
    space: SpaceInfo | None
    # The projectiles, areas and pickups, by name.
    objects: dict[str, ObjectInfo]
    # The phases of a match, by name, if the game has any.
    phases: NotRequired[dict[str, RoomPhaseInfo]]
    # How many players a room has seats for, if the game says.
    seats: NotRequired[int]
    # The names of the messages that players may send to the game's code.
    messages: list[str]
    # The tables of names that packed events index.
    names: dict[str, list[Any]]


class SpawnEvent(TypedDict):
    """An actor has appeared. `clip` and `motion` events follow, but none for its starting stats."""

    tick: int
    event: Literal["spawn"]
    actor: str
    # The actor's kind in the game file.
    kind: str
    # The actor's display name.
    name: NotRequired[str]
    # The actor's team.
    team: NotRequired[str]
    # Whether the actor only came into this client's sight.
    by_sight: NotRequired[Literal[True]]
    # The actor's earlier kind, if it was in the room already and has changed kind. Its state is replaced.
    was: NotRequired[str]


class DespawnEvent(TypedDict):
    """An actor has gone."""

    tick: int
    event: Literal["despawn"]
    actor: str
    # Whether the actor only left this client's sight.
    by_sight: NotRequired[Literal[True]]


class ActionEvent(TypedDict):
    """An input action was pressed or released. The server sends nothing while the action stays held."""

    tick: int
    event: Literal["action"]
    actor: str
    # The action's name.
    action: str
    # Whether a new press began on this tick.
    triggered: bool
    # Whether the action is held down and valid.
    pressed: bool
    # Whether the action was let go, or became invalid while it was held.
    released: bool
    # Whether the actor's stats allow the action.
    valid: bool


class PhaseEvent(TypedDict):
    """A skill has entered a phase."""

    tick: int
    event: Literal["phase"]
    actor: str
    # The skill's id.
    skill: str
    # The state of the skill that is running.
    state: str
    # The phase that was entered.
    phase: Phase
    # The actor that the skill was used on.
    target: str | None
    # The tick on which the phase will end. It is null for a hold, and once the use is over.
    ends: int | None
    # Why the skill was interrupted.
    reason: NotRequired[str]
    # The region of the state's `hit` as a windup or an active phase begins, if expressions size it. It replaces the
    # shape in the game's description.
    region: NotRequired[Shape]


class ChannelEvent(TypedDict):
    """A skill has taken a channel, or the channel has become free."""

    tick: int
    event: Literal["channel"]
    actor: str
    # The channel's name.
    channel: str
    # The skill that occupies the channel, or null if it is free.
    holder: Holder | None


class StatEvent(TypedDict):
    """A stat ended the tick with a new value or maximum. Only the owner is told of a private stat."""

    tick: int
    event: Literal["stat"]
    actor: str
    # The stat's name.
    stat: str
    # The stat's value.
    value: float
    # The stat's maximum, if its `max` is an expression.
    max: NotRequired[float]


class TargetEvent(TypedDict):
    """The actor's target has changed."""

    tick: int
    event: Literal["target"]
    actor: str
    # The new target, or null for none.
    target: str | None


class SkillEvent(TypedDict):
    """The actor has gained a skill, or is about to lose one."""

    tick: int
    event: Literal["skill"]
    actor: str
    # The skill's id.
    skill: str
    # Whether the skill is coming or going.
    change: Literal["added", "removing"]


class ClipEvent(TypedDict):
    """A layer of an animation controller has entered a clip."""

    tick: int
    event: Literal["clip"]
    actor: str
    # The controller's name.
    controller: str
    # The layer's name.
    layer: str
    # The clip that is playing, or null once the layer has exited.
    actionclip: str | None
    # The position in the clip. It wraps if the clip loops, and otherwise stops at the end.
    playback_time: float
    # The clip before this one, which plays on for as long as the blend lasts.
    previous: str | None
    # The position in the previous clip.
    previous_time: float
    # The name of the transition that is blending, or null if no transition began the blend.
    transition: str | None
    # The `from` of the transition that is blending.
    transition_source: str | None
    # The length of the blend, or 0 outside a blend.
    transition_duration: float
    # How long the blend has run, or 0 outside a blend.
    blend_time: float
    # The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend.
    blend: float
    # The factor by which the clip's own speed is multiplied. The default is 1.
    playback_speed: NotRequired[float]
    # The factor by which the previous clip's own speed is multiplied. The default is 1.
    previous_speed: NotRequired[float]
    # The layer's weight, if that is an expression.
    weight: NotRequired[float]
    # The weight of each motion that is playing, if the clip is a blend tree.
    weights: NotRequired[dict[str, float]]
    # The weights of the previous clip's motions, while it blends out.
    previous_weights: NotRequired[dict[str, float]]


class MixEvent(TypedDict):
    """A clip plays on with a new speed, layer weight or blend tree weights."""

    tick: int
    event: Literal["mix"]
    actor: str
    # The controller's name.
    controller: str
    # The layer's name.
    layer: str
    # The factor by which the clip's own speed is multiplied.
    playback_speed: float
    # The layer's weight, if that is an expression.
    weight: NotRequired[float]
    # The weight of each motion that is playing, if the clip is a blend tree.
    weights: NotRequired[dict[str, float]]


class ClipEventEvent(TypedDict):
    """A clip has played past one of its named moments, such as a footstep."""

    tick: int
    event: Literal["clip_event"]
    actor: str
    # The controller's name.
    controller: str
    # The layer's name.
    layer: str
    # The clip's name.
    clip: str
    # The name of the moment.
    name: str
    # The value that the game file gives the moment.
    value: str | None


class ControllerEvent(TypedDict):
    """A command has connected, configured or updated an animation controller."""

    tick: int
    event: Literal["controller"]
    actor: str
    # The controller's name.
    controller: str
    # The controller asset that is connected, or null.
    asset: str | None
    # How many times a second the controller updates. With 0 it updates on every tick.
    fps: int
    # How fast the controller's clock runs, where 1 is real time.
    speed: float
    # Whether the controller's clock is running.
    enabled: bool


class RequestEvent(TypedDict):
    """A request to use a skill could not start at once, and is waiting or was refused."""

    tick: int
    event: Literal["request"]
    actor: str
    # The skill's id.
    skill: str
    # What became of the request.
    outcome: Literal["queued", "buffered", "refused"]
    # Why the request was refused.
    reason: NotRequired[str]
    # How a request for this skill is waiting after this event, or null if none is.
    waiting: Literal["queued", "buffered"] | None
    # The stat or channel behind the refusal.
    cause: NotRequired[str]
    # The `message` of the condition that refused the request.
    message: NotRequired[str]


class CooldownEvent(TypedDict):
    """A skill's cooldown has begun. When a respawn resets a cooldown, `ends` is the current tick."""

    tick: int
    event: Literal["cooldown"]
    actor: str
    # The skill's id.
    skill: str
    # The tick from which the skill can be used again.
    ends: int


class CooldownKeptEvent(TypedDict):
    """A skill was added while an earlier cooldown of that skill was still running."""

    tick: int
    event: Literal["cooldown_kept"]
    actor: str
    # The skill's id.
    skill: str
    # The tick on which the cooldown began.
    started: int
    # The tick from which the skill can be used again.
    ends: int


class ComboEvent(TypedDict):
    """A combo has moved on to its next step, or was reset to its first."""

    tick: int
    event: Literal["combo"]
    actor: str
    # The skill's id.
    skill: str
    # The state that the next use of the skill will run.
    state: str
    # The last tick on which that state can start, or null after a reset.
    ends: int | None


class BlockersEvent(TypedDict):
    """The reasons why a skill cannot be used have changed."""

    tick: int
    event: Literal["blockers"]
    actor: str
    # The skill's id.
    skill: str
    # Which of `blocked`, `cooldown`, `cost`, `requires`, `range` and `line_of_sight` would refuse a use now.
    blockers: list[str]
    # The game's own words for the first blocker, if that is a condition with a `message`.
    message: NotRequired[str]


class ChargesEvent(TypedDict):
    """The number of a skill's charges has changed."""

    tick: int
    event: Literal["charges"]
    actor: str
    # The skill's id.
    skill: str
    # How many charges are left.
    charges: int
    # The tick on which the next charge comes back, or null if none is spent.
    recharged: int | None


class MotionEvent(TypedDict):
    """A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event."""

    tick: int
    event: Literal["motion"]
    actor: str
    # The position on the axis that points right.
    x: float
    # The position on the axis that points up.
    y: float
    # The velocity along x, in units a second.
    vx: float
    # The velocity along y, in units a second.
    vy: float
    # The direction faced, in degrees anticlockwise from +x.
    facing: float
    # Whether the body jumped to this position, and so must not be interpolated there.
    placed: NotRequired[Literal[True]]


class HitEvent(TypedDict):
    """A hit has reached the actor, who is its victim."""

    tick: int
    event: Literal["hit"]
    actor: str
    # The actor that made the hit.
    source: str | None
    # The skill that the hit came from.
    skill: str | None
    # Whether the hit took effect.
    outcome: Literal["landed", "cancelled"]


class ChainEvent(TypedDict):
    """A hit has jumped from the actor to another, as chain lightning does. That other actor's `hit` event follows."""

    tick: int
    event: Literal["chain"]
    actor: str
    # The actor that the hit jumps to.
    target: str | None
    # The actor that made the hit.
    source: str | None
    # The skill that the hit came from.
    skill: str | None


class EffectEvent(TypedDict):
    """An effect has changed a stat that is marked `announce`. Only the owner is told of a private stat."""

    tick: int
    event: Literal["effect"]
    actor: str
    # The actor that is credited with the effect.
    source: str | None
    # The skill that the effect came from.
    skill: str | None
    # The status that the effect came from.
    status: str | None
    # The stat that was changed.
    stat: str
    # How much the stat really changed. Damage is negative.
    amount: float
    # How much damage shields absorbed.
    absorbed: float
    # The effect's tags.
    tags: list[str]


class StatusEvent(TypedDict):
    """A status on the actor was applied, changed, ended or resisted. Only `applied` and `changed` carry its state."""

    tick: int
    event: Literal["status"]
    actor: str
    # What happened to the status.
    change: Literal["applied", "changed", "ended", "resisted"]
    # A number that identifies this copy of the status.
    uid: int | None
    # The status's id in the game file.
    status: str
    # The actor that gave the status.
    source: str | None
    # How many stacks the status has.
    stacks: NotRequired[int]
    # The strength that the status was given with.
    strength: NotRequired[float]
    # How much more damage the status will absorb.
    shield: NotRequired[float]
    # The tick on which the status was last given or renewed.
    started: NotRequired[int]
    # The tick on which the status runs out, or null if it has no time limit.
    ends: NotRequired[int | None]


class ObjectEvent(TypedDict):
    """A projectile, area or pickup was made, changed or ended. If it left sight, only `uid` and `name` are sent."""

    tick: int
    event: Literal["object"]
    actor: str | None
    # What happened to the object.
    change: Literal["made", "changed", "ended"]
    # A number that identifies the object within the room.
    uid: int
    # The object's name under `projectiles`, `areas` or `pickups` in the game file.
    name: str
    # The actor that made the object.
    source: NotRequired[str | None]
    # The team of the actor that made the object.
    team: NotRequired[str | None]
    # The position on the axis that points right.
    x: NotRequired[float]
    # The position on the axis that points up.
    y: NotRequired[float]
    # The velocity along x, in units a second.
    vx: NotRequired[float]
    # The velocity along y, in units a second.
    vy: NotRequired[float]
    # The direction faced, in degrees anticlockwise from +x.
    facing: NotRequired[float]
    # The tick on which the object was made.
    started: NotRequired[int]
    # The tick on which the object runs out, unless something stops it sooner.
    ends: NotRequired[int]
    # The region that an area covers, if expressions size it. It replaces the shape in the game's description.
    region: NotRequired[Shape]
    # Whether the object only came into this client's sight or left it.
    by_sight: NotRequired[Literal[True]]


class WallEvent(TypedDict):
    """A door has closed or opened, or a wall that an effect makes has gone up or come down."""

    tick: int
    event: Literal["wall"]
    actor: str | None
    # Whether the wall now stands.
    change: Literal["up", "down"]
    # A number that identifies the wall within the room.
    uid: int
    # The wall's `name` in the game file.
    name: str | None
    # The wall's straight pieces.
    segments: list[WallInfo]
    # Whether the pieces are the outline of a solid block.
    filled: NotRequired[Literal[True]]
    # The team of the actor that put the wall up.
    team: str | None
    # The first tick on which the wall no longer stands, or null for a door.
    ends: int | None
    # Whether the wall only came into this client's sight or left it.
    by_sight: NotRequired[Literal[True]]


class DeathEvent(TypedDict):
    """The actor has died by its kind's `dies_when`."""

    tick: int
    event: Literal["death"]
    actor: str
    # The actor that is credited with the kill.
    source: str | None
    # The skill that the killer used.
    skill: str | None


class ReviveEvent(TypedDict):
    """An effect has revived the dead actor. Unlike a respawn, this resets nothing."""

    tick: int
    event: Literal["revive"]
    actor: str
    # The actor that revived it.
    source: str | None
    # The skill that revived it.
    skill: str | None


class RespawnEvent(TypedDict):
    """The actor has started afresh, with the same id."""

    tick: int
    event: Literal["respawn"]
    actor: str


class RenameEvent(TypedDict):
    """The actor has a new display name."""

    tick: int
    event: Literal["rename"]
    actor: str
    # The new name. A player may have typed it, so escape it before showing it.
    name: str


class CueEvent(TypedDict):
    """A script has changed what it shows. If `data` is null, the cue is gone."""

    tick: int
    event: Literal["cue"]
    actor: str | None
    # The script's name.
    script: str
    # A number that identifies this run of the script.
    uid: int
    # What the script shows.
    data: Any


class CustomEvent(TypedDict):
    """The game's code or an `emit` effect has sent an event of the game's own."""

    tick: int
    event: Literal["custom"]
    actor: str | None
    # The name that the game gave the event.
    name: str
    # Whatever the game sent with the event.
    data: dict[str, Any]
    # The actor behind the `emit` effect.
    source: NotRequired[str | None]
    # The skill behind the `emit` effect.
    skill: NotRequired[str | None]


class VariableEvent(TypedDict):
    """A room variable ended the tick with a new value."""

    tick: int
    event: Literal["variable"]
    actor: str | None
    # The variable's name.
    variable: str
    # The variable's value.
    value: float


class RoomPhaseEvent(TypedDict):
    """The match has entered a phase."""

    tick: int
    event: Literal["room_phase"]
    actor: str | None
    # The phase's name under `room.phases`.
    phase: str
    # The tick on which the phase runs out, if it has a `for`.
    ends: int | None


class SeatEvent(TypedDict):
    """The actor's player is ready or no longer ready, or the actor has passed between a player and a bot."""

    tick: int
    event: Literal["seat"]
    actor: str
    # Whether the player has said `ready` during this phase.
    ready: bool
    # Whether a bot plays the actor, in place of a player.
    is_bot: bool


class ResultEvent(TypedDict):
    """The match has ended. This is the room's last event."""

    tick: int
    event: Literal["result"]
    actor: str | None
    # The game's word for how the match ended.
    outcome: str
    # Whatever was given with the command or call that ended the match.
    data: dict[str, Any]
    # The final value of each room variable.
    variables: dict[str, float]
    # Every actor in the room, whether or not it was in sight.
    actors: list[ActorResult]
    # The players who left early, with their kept stats.
    left: NotRequired[list[ActorResult]]


# Any event that the server sends. A check of its `event` key narrows the type.
GameEvent = (
    SpawnEvent
    | DespawnEvent
    | ActionEvent
    | PhaseEvent
    | ChannelEvent
    | StatEvent
    | TargetEvent
    | SkillEvent
    | ClipEvent
    | MixEvent
    | ClipEventEvent
    | ControllerEvent
    | RequestEvent
    | CooldownEvent
    | CooldownKeptEvent
    | ComboEvent
    | BlockersEvent
    | ChargesEvent
    | MotionEvent
    | HitEvent
    | ChainEvent
    | EffectEvent
    | StatusEvent
    | ObjectEvent
    | WallEvent
    | DeathEvent
    | ReviveEvent
    | RespawnEvent
    | RenameEvent
    | CueEvent
    | CustomEvent
    | VariableEvent
    | RoomPhaseEvent
    | SeatEvent
    | ResultEvent
)
