"""The types of the events and states that game code is handed. At run time, each is a plain dict."""

from typing import Any, Literal, NotRequired, TypedDict

Phase = Literal["requested", "windup", "active", "recovery", "idle", "interrupted"]


class ActorEvent(TypedDict):
    """Something that happened to an actor, such as its spawn."""

    tick: int
    """The tick on which the event happened."""
    actor: str
    """The id of the actor that the event is about."""


class ActionEvent(ActorEvent):
    """An action is pressed, or has just been released."""

    event: Literal["action"]
    """This is always "action", which tells the event from a message in `Script.handle`."""
    action: str
    """The action's name."""
    triggered: bool
    """Whether a new press began on this tick."""
    pressed: bool
    """Whether the action is held down and valid."""
    released: bool
    """Whether the action was let go, or became invalid while it was held."""
    valid: bool
    """Whether the actor's stats allow the action."""
    value: float
    """The value of the action's input that is farthest from 0, or 0 unless the action is pressed."""


class MessageEvent(TypedDict):
    """A message has come from a player, an admin or game code."""

    tick: int
    """The tick on which the message arrived."""
    actor: str | None
    """The id of the actor that the message is for, or None for a message to the room."""
    event: Literal["message"]
    """This is always "message", which tells the event from an action in `Script.handle`."""
    name: str
    """The message's name."""
    data: dict[str, Any]
    """The message's contents."""


class AnswerEvent(TypedDict):
    """A call that was made with `ctx.ask` has been answered, or has failed."""

    tick: int
    """The tick on which the answer arrived."""
    actor: str | None
    """The id of the actor that asked, or None if the room asked."""
    event: Literal["answer"]
    """This is always "answer", which tells the event from a message in `Script.handle`."""
    service: str
    """The service's name."""
    call: int
    """The number that `ctx.ask` returned."""
    player: str | None
    """The id of the player whose actor asked, or None if the actor had no player."""
    request: dict[str, Any]
    """The data that was sent to the service."""
    data: dict[str, Any]
    """The JSON object that the service replied with, or an empty dict if there was none."""
    error: str | None
    """None if the call succeeded. Otherwise it is "timeout", "refused", "bad_answer" or "unknown_service"."""


class PhaseEvent(ActorEvent):
    """A skill's run has entered a phase."""

    skill: str
    """The skill's id."""
    state: str
    """The id of the state that is running."""
    phase: Phase
    """The phase that the run entered."""
    target: str | None
    """The id of the actor that the skill was used on."""
    ends: int | None
    """The tick on which the phase will end. It is None for a hold, and once the run is over."""
    reason: NotRequired[str]
    """Why the run was interrupted. Only an interrupted run has this."""


class SkillEvent(ActorEvent):
    """A skill has been added to an actor, or is about to be removed."""

    skill: str
    """The skill's id."""


class DeathEvent(ActorEvent):
    """An actor has died or been revived."""

    source: str | None
    """The id of the killer or reviver. It is None if no actor was the cause, or if that actor has left."""
    skill: str | None
    """The skill that the source used."""


class StatEvent(ActorEvent):
    """A stat's value has changed."""

    stat: str
    """The stat's name."""
    value: float
    """The stat's new value."""
    previous: float
    """The value that the stat had before."""


class HitEvent(ActorEvent):
    """The actor has been hit."""

    source: str | None
    """The id of the attacker."""
    skill: str | None
    """The skill that the hit came from."""
    outcome: Literal["landed", "cancelled"]
    """Whether the hit took effect. It is "cancelled" if a reaction stopped the hit."""


class StatusEvent(ActorEvent):
    """A status on the actor has been applied, changed, ended or resisted."""

    status: str
    """The status's id."""
    change: Literal["applied", "changed", "ended", "resisted"]
    """What happened to the status."""
    source: str | None
    """The id of the actor that gave the status."""
    stacks: NotRequired[int]
    """How many stacks the status has. Only an applied or changed status has this."""
    ends: NotRequired[int | None]
    """The tick on which an applied or changed status runs out, or None if it has no time limit."""


class ZoneEvent(ActorEvent):
    """The actor has entered or left a zone."""

    zone: str
    """The zone's name."""


class PlayerEvent(ActorEvent):
    """A player has joined, dropped or resumed, or is leaving."""

    player: str
    """The player's id."""
    kind: str
    """The kind of the player's actor."""
    name: str | None
    """The player's display name."""


class ActiveClip(TypedDict):
    """The clip that an animation layer is playing, and its blend from the previous clip. Times are in seconds."""

    layer: str
    """The layer's name."""
    actionclip: str | None
    """The clip that is playing, or None once the layer has exited."""
    playback_time: float
    """The position in the clip."""
    previous: str | None
    """The clip before this one, which plays on for as long as the blend lasts."""
    previous_time: float
    """The position in the previous clip."""
    transition: str | None
    """The name of the transition that is blending, or None if no transition began the blend."""
    transition_source: str | None
    """The `from` of the transition that is blending."""
    transition_duration: float
    """The length of the blend, or 0 outside a blend."""
    blend_time: float
    """How long the blend has run, or 0 outside a blend."""
    blend: float
    """The weight of the clip against the previous clip, from 0 to 1."""
    playback_speed: NotRequired[float]
    """The factor by which the clip's own speed is multiplied. It is left out if it is 1."""
    weights: NotRequired[dict[str, float]]
    """The weight of each motion that is playing, if the clip is a blend tree."""


class ControllerEvent(ActorEvent):
    """An animation controller has updated."""

    controller: str
    """The controller's name."""


class ClipEvent(ControllerEvent, ActiveClip):
    """A layer has entered, left or updated a clip."""

    clip: str
    """The clip's name."""


class ClipMarkEvent(ControllerEvent):
    """A clip has played past one of its `events`."""

    layer: str
    """The layer's name."""
    clip: str
    """The clip's name."""
    name: str
    """The `name` that the game file gives the event."""
    value: str | None
    """The `value` that the game file gives the event."""


class Holder(TypedDict):
    """The running skill that holds a channel, as `Actor.get_channel_holder` returns it."""

    skill: str
    """The skill's id."""
    state: str
    """The id of the state that is running."""


class Cooldown(TypedDict):
    """A skill's cooldown that is running."""

    started: int
    """The tick on which the cooldown began."""
    ends: int
    """The tick from which the skill can be used again."""


class SkillState(TypedDict):
    """One of an actor's skills, as `Actor.get_skill` returns it."""

    state: str
    """The id of the state that is running, or that would run next."""
    phase: Phase
    """The phase that the skill is in."""
    started: int | None
    """The tick on which the phase began, or None while the skill is idle."""
    ends: int | None
    """The tick on which the phase will end, or None while the skill is idle or held."""
    target: str | None
    """The id of the actor that the running skill was used on."""
    cooldown: Cooldown | None
    """The skill's cooldown, or None if none is running."""
    blockers: list[str]
    """The reasons for which a use would be refused now, such as "cooldown" or "cost"."""
    waiting: Literal["queued", "buffered"] | None
    """How a use of the skill is waiting, or None if none is."""


class ControllerState(TypedDict):
    """One of an actor's animation controllers, as `Actor.get_controller` returns it."""

    uid: int
    """A number that identifies the controller within the room."""
    asset: str | None
    """The controller asset that is connected, or None."""
    fps: int
    """How many times a second the controller updates. With 0, it updates on every tick."""
    speed: float
    """How fast the controller's clock runs, where 1 is real time."""
    enabled: bool
    """Whether the controller's clock is running."""
    terminated: bool
    """Whether every layer has exited."""
    sync_time: float
    """The room's time, in seconds, at which the controller last read its clock."""
    layers: list[ActiveClip]
    """What each layer was playing at that time."""


class RoomPhaseEvent(TypedDict):
    """The match has entered a phase."""

    tick: int
    """The tick on which the phase started."""
    room_phase: str
    """The phase's name under `room.phases`."""
    ends: int | None
    """The tick on which the phase runs out, or None if it has no `for`."""
