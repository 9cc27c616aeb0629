# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
"""The shape of each command. Pydantic checks a command against these, and it stays a plain dict."""

from typing import Any, Final, Literal, NotRequired

from pydantic import with_config
from typing_extensions import TypedDict

from castline.protocol.values import (
    STRICT,
    ControllerFps,
    ControllerSpeed,
    Degrees,
    Id,
    InputValue,
    Labels,
    Name,
    PlayerId,
    PlayerName,
    Point,
    PointOrName,
    Seconds,
    SeenTick,
    StatValue,
    Uid,
)


@with_config(STRICT)
class Arrival(TypedDict):
    """A command that makes a new actor."""

    # The id for the new actor.
    actor: Id
    # The actor's display name.
    name: NotRequired[PlayerName | None]
    # The actor's team.
    team: NotRequired[Name | None]
    # Where the actor's body starts.
    at: NotRequired[PointOrName | None]
    # The direction that the actor's body starts out facing.
    facing: NotRequired[Degrees | None]


@with_config(STRICT)
class Spawn(Arrival):
    """Makes an actor that belongs to no player."""

    do: Literal["spawn"]
    # The actor's kind in the game file.
    kind: Name


@with_config(STRICT)
class OnActor(TypedDict):
    """A command for one actor."""

    # The actor that the command is for.
    actor: Id


@with_config(STRICT)
class Despawn(OnActor):
    """Removes the actor, interrupts its skills, and clears it as a target everywhere."""

    do: Literal["despawn"]


@with_config(STRICT)
class Timed(OnActor):
    """A command whose hits are tested against what its sender could see."""

    # The tick, with any fraction, at which the client was showing the other bodies.
    seen: NotRequired[SeenTick | None]


@with_config(STRICT)
class Input(Timed):
    """Sets one of the actor's inputs, such as a key or an axis of a stick."""

    do: Literal["input"]
    # The input's name.
    input: Name
    # The input's new value. 0 releases it.
    value: InputValue


@with_config(STRICT)
class ReleaseInputs(OnActor):
    """Releases every input of the actor, and stops every skill that is being held."""

    do: Literal["release_inputs"]


@with_config(STRICT)
class Target(OnActor):
    """Sets the actor's target."""

    do: Literal["target"]
    # The new target, or null for none.
    target: Id | None


@with_config(STRICT)
class Use(Timed):
    """Asks to use a skill."""

    do: Literal["use"]
    # The skill's id.
    skill: Name
    # The actor to use the skill on. The default is the actor's own target, and null is no target.
    target: NotRequired[Id | None]
    # The point to aim the skill at.
    at: NotRequired[Point | None]


@with_config(STRICT)
class Stop(Timed):
    """Stops a skill that is being held, as releasing its key would."""

    do: Literal["stop"]
    # The skill's id.
    skill: Name


@with_config(STRICT)
class Interruption(TypedDict):
    """The arguments of Interrupt."""

    # The `reason` for the `phase` events to carry. The default is `admin`.
    reason: NotRequired[Name]


@with_config(STRICT)
class Interrupt(OnActor, Interruption):
    """Interrupts every running skill of the actor, and drops its waiting requests."""

    do: Literal["interrupt"]


@with_config(STRICT)
class AddSkill(OnActor):
    """Gives the actor a skill."""

    do: Literal["add_skill"]
    # The skill's id.
    skill: Name
    # A name for whatever granted the skill, such as an item. A kind's own skills have the empty name.
    instance: NotRequired[Name]


@with_config(STRICT)
class RemoveSkill(OnActor):
    """Takes back a grant of a skill. The actor loses the skill with its last grant."""

    do: Literal["remove_skill"]
    # The skill's id.
    skill: Name
    # The grant to take back. The default is all of them.
    instance: NotRequired[Name | None]


@with_config(STRICT)
class SetStats(OnActor):
    """Sets the base values of some of the actor's stats."""

    do: Literal["set_stats"]
    # The new base of each stat.
    stats: dict[Name, StatValue]


@with_config(STRICT)
class Apply(OnActor):
    """Applies effects, with the actor as their owner."""

    do: Literal["apply"]
    # The effects, written as in the game file.
    effects: list[dict[str, Any]]


@with_config(STRICT)
class OnController(OnActor):
    """A command for one animation controller of an actor."""

    # The controller's name. The default is the actor's first controller.
    controller: NotRequired[Name | None]


@with_config(STRICT)
class ClipChange(TypedDict):
    """The arguments of SetState. A missing name has an error code of its own, so it passes here."""

    # The layer to change. Without it the command fails with `no_layer_name`.
    layer: NotRequired[Name | None]
    # The clip to play. Without it the command fails with `no_clip_name`.
    clip: NotRequired[Name | None]
    # The position in the clip to start from. The default is 0.
    playback_time: NotRequired[Seconds]
    # The length of the blend into the clip. The default is 0.
    transition_time: NotRequired[Seconds]


@with_config(STRICT)
class SetState(OnController, ClipChange):
    """Forces a layer of an animation controller to play a clip."""

    do: Literal["set_state"]


@with_config(STRICT)
class SetController(OnController):
    """Connects a controller asset to an animation controller."""

    do: Literal["set_controller"]
    # The asset to connect, or null to disconnect.
    asset: Name | None


@with_config(STRICT)
class Configure(OnController):
    """Changes the settings of an animation controller. A setting that is left out stays as it is."""

    do: Literal["configure"]
    # How many times a second the controller updates. With 0 it updates on every tick.
    fps: NotRequired[ControllerFps]
    # How fast the controller's clock runs, where 1 is real time.
    speed: NotRequired[ControllerSpeed]
    # Whether the controller's clock runs.
    enabled: NotRequired[bool]


@with_config(STRICT)
class Restart(OnController):
    """Sends every layer of an animation controller back to its entry clip."""

    do: Literal["restart"]


@with_config(STRICT)
class Update(OnController):
    """Updates an animation controller at once, if an update is due on this tick."""

    do: Literal["update"]
    # Whether to update the controller even if no update is due.
    force: NotRequired[bool]


@with_config(STRICT)
class Join(Arrival):
    """Makes a player's actor. The server gives this command for each client that joins to play."""

    do: Literal["join"]
    # The player's id. The default is the actor's id.
    player: NotRequired[PlayerId]
    # The actor's kind. The default is the game's `player` kind.
    kind: NotRequired[Name | None]
    # The stats that the actor starts with, in place of its kind's values.
    stats: NotRequired[dict[Name, StatValue]]
    # Skills for the actor besides those of its kind.
    skills: NotRequired[list[Name]]
    # Anything for every client to know of the player, such as a skin.
    data: NotRequired[dict[str, Any] | None]
    # Anything for game code alone to know of the player.
    private: NotRequired[dict[str, Any] | None]


@with_config(STRICT)
class Leave(OnActor):
    """Removes the player who owns the actor, and the actor too."""

    do: Literal["leave"]


@with_config(STRICT)
class Drop(OnActor):
    """Tells game code that the actor's player has lost its connection. The server gives this command."""

    do: Literal["drop"]


@with_config(STRICT)
class Resume(OnActor):
    """Tells game code that a player who dropped is connected again. The server gives this command."""

    do: Literal["resume"]


@with_config(STRICT)
class Answer(TypedDict):
    """Ends a call that game code has made with `ctx.ask`. The server gives this command when the service replies."""

    do: Literal["answer"]
    # The call's number. The default is the oldest call that is waiting.
    call: NotRequired[Uid | None]
    # Only a call to this service is answered.
    service: NotRequired[Name | None]
    # The service's reply.
    data: NotRequired[dict[str, Any] | None]
    # Why the call failed, such as `timeout`.
    error: NotRequired[Name | None]


@with_config(STRICT)
class Respawn(OnActor):
    """Starts the actor afresh, with the same id."""

    do: Literal["respawn"]


@with_config(STRICT)
class Rename(OnActor):
    """Changes the actor's display name. Of players, only a guest may send this, since a ticket fixes a name."""

    do: Literal["rename"]
    # The new display name.
    name: PlayerName


@with_config(STRICT)
class Ready(OnActor):
    """Says that the actor's player is ready. `room.ready` holds once all players are, and a new phase clears it."""

    do: Literal["ready"]
    # Whether the player is ready. The default is true.
    ready: NotRequired[bool]


@with_config(STRICT)
class Choose(OnActor):
    """Turns a player's actor into one of the kinds that the room's current phase offers."""

    do: Literal["choose"]
    # One of the kinds in the phase's `choose`.
    kind: Name


@with_config(STRICT)
class SetPhase(TypedDict):
    """Ends the room's current phase with this tick, and starts the named one."""

    do: Literal["set_phase"]
    # The phase's name under `room.phases`.
    phase: Name


@with_config(STRICT)
class OnActorOrRoom(TypedDict):
    """A command for one actor, or for the room."""

    # The actor that the command is for. Without one, the command is for the room.
    actor: NotRequired[Id | None]


@with_config(STRICT)
class RunScript(OnActorOrRoom):
    """Starts a script on the actor or the room."""

    do: Literal["run_script"]
    # The script's name.
    script: Name
    # The script's arguments.
    args: NotRequired[dict[str, Any] | None]


@with_config(STRICT)
class CancelScript(OnActorOrRoom):
    """Cancels the scripts of the actor or the room. By default it cancels all of them."""

    do: Literal["cancel_script"]
    # Only scripts of this name are cancelled.
    script: NotRequired[Name | None]
    # Only the script with this `uid` is cancelled.
    uid: NotRequired[Uid | None]


@with_config(STRICT)
class Message(OnActorOrRoom):
    """Sends a message to the game's hooks, and to the scripts of the actor or the room."""

    do: Literal["message"]
    # The message's name.
    name: Name
    # The message's contents.
    data: NotRequired[dict[str, Any] | None]
    # Only scripts of this name get the message, and no hook does.
    script: NotRequired[Name | None]


@with_config(STRICT)
class SetUp(TypedDict):
    """
    Gives a new room its starting variables, data and labels. The server sends this itself, as the first command of tick
    0, so you need it only in a scenario. It is refused on later ticks.
    """

    do: Literal["set_up"]
    # The starting value of each of these variables.
    variables: NotRequired[dict[Name, StatValue]]
    # Anything for game code to read as `ctx.room_data`.
    data: NotRequired[dict[str, Any] | None]
    # The labels by which the matchmaker finds the room.
    labels: NotRequired[Labels | None]


@with_config(STRICT)
class SetLabels(TypedDict):
    """Replaces the labels by which the matchmaker finds the room."""

    do: Literal["set_labels"]
    # All of the new labels. With null, the room is offered to no party.
    labels: Labels | None


@with_config(STRICT)
class SetVariables(TypedDict):
    """Sets some of the room's variables."""

    do: Literal["set_variables"]
    # The new value of each variable.
    variables: dict[Name, StatValue]


@with_config(STRICT)
class End(TypedDict):
    """Ends the match with this tick, and gives its result."""

    do: Literal["end"]
    # A word for how the match ended. The default is `ended`.
    outcome: NotRequired[Name]
    # Any other data for the result to carry.
    data: NotRequired[dict[str, Any] | None]
    # Data to add to the part of the result that no client gets.
    private: NotRequired[dict[str, Any] | None]


@with_config(STRICT)
class Close(TypedDict):
    """Closes the room with this tick, with no result."""

    do: Literal["close"]


@with_config(STRICT)
class Aim(Timed):
    """Turns the actor's body. With neither `at` nor `angle`, the body faces the way that it walks."""

    do: Literal["aim"]
    # A point for the body to keep facing.
    at: NotRequired[Point | None]
    # A direction for the body to face, in place of `at`.
    angle: NotRequired[Degrees | None]


@with_config(STRICT)
class GoTo(OnActor):
    """Has the actor walk to a point, round any walls. Pressing a walking key or moving the stick ends the walk."""

    do: Literal["go_to"]
    # The point to walk to, or null to stop.
    at: Point | None


@with_config(STRICT)
class Place(OnActor):
    """Moves the actor's body at once."""

    do: Literal["place"]
    # The body's new position, which is kept within the bounds.
    at: NotRequired[PointOrName | None]
    # The body's new facing.
    facing: NotRequired[Degrees | None]


AnyCommand = (
    Spawn
    | Despawn
    | Input
    | ReleaseInputs
    | Target
    | Use
    | Stop
    | Interrupt
    | AddSkill
    | RemoveSkill
    | SetStats
    | Apply
    | SetState
    | SetController
    | Configure
    | Restart
    | Update
    | Join
    | Leave
    | Drop
    | Resume
    | Answer
    | Respawn
    | Rename
    | Ready
    | Choose
    | SetPhase
    | RunScript
    | CancelScript
    | Message
    | SetUp
    | SetLabels
    | SetVariables
    | End
    | Close
    | Aim
    | GoTo
    | Place
)

COMMAND_FIELDS: Final[dict[str, tuple[str, ...]]] = {
    "spawn": ("actor", "name", "team", "at", "facing", "do", "kind"),
    "despawn": ("actor", "do"),
    "input": ("actor", "seen", "do", "input", "value"),
    "release_inputs": ("actor", "do"),
    "target": ("actor", "do", "target"),
    "use": ("actor", "seen", "do", "skill", "target", "at"),
    "stop": ("actor", "seen", "do", "skill"),
    "interrupt": ("actor", "reason", "do"),
    "add_skill": ("actor", "do", "skill", "instance"),
    "remove_skill": ("actor", "do", "skill", "instance"),
    "set_stats": ("actor", "do", "stats"),
    "apply": ("actor", "do", "effects"),
    "set_state": ("actor", "controller", "layer", "clip", "playback_time", "transition_time", "do"),
    "set_controller": ("actor", "controller", "do", "asset"),
    "configure": ("actor", "controller", "do", "fps", "speed", "enabled"),
    "restart": ("actor", "controller", "do"),
    "update": ("actor", "controller", "do", "force"),
    "join": ("actor", "name", "team", "at", "facing", "do", "player", "kind", "stats", "skills", "data", "private"),
    "leave": ("actor", "do"),
    "drop": ("actor", "do"),
    "resume": ("actor", "do"),
    "answer": ("do", "call", "service", "data", "error"),
    "respawn": ("actor", "do"),
    "rename": ("actor", "do", "name"),
    "ready": ("actor", "do", "ready"),
    "choose": ("actor", "do", "kind"),
    "set_phase": ("do", "phase"),
    "run_script": ("actor", "do", "script", "args"),
    "cancel_script": ("actor", "do", "script", "uid"),
    "message": ("actor", "do", "name", "data", "script"),
    "set_up": ("do", "variables", "data", "labels"),
    "set_labels": ("do", "labels"),
    "set_variables": ("do", "variables"),
    "end": ("do", "outcome", "data", "private"),
    "close": ("do",),
    "aim": ("actor", "seen", "do", "at", "angle"),
    "go_to": ("actor", "do", "at"),
    "place": ("actor", "do", "at", "facing"),
}
# The commands that a player may send over the socket, and the fields that the player may give each.
PLAYER_COMMANDS: Final[dict[str, tuple[str, ...]]] = {
    "input": ("seen", "input", "value"),
    "use": ("seen", "skill", "target", "at"),
    "stop": ("seen", "skill"),
    "target": ("target",),
    "aim": ("seen", "at", "angle"),
    "go_to": ("at",),
    "message": ("name", "data"),
    "rename": ("name",),
    "ready": ("ready",),
    "choose": ("kind",),
}
