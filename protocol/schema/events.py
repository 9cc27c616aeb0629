"""Every event that a room gives: its fields, who is sent it, and how it is packed."""

from castline.protocol.motion import FACING_STEPS, POSITION_STEPS, VELOCITY_STEPS

from .description import (
    ACTIONS,
    BLENDS,
    CHANNELS,
    CLIPS,
    LAYERS,
    OBJECTS,
    SHAPE,
    SKILLS,
    STATES,
    STATS,
    STATUSES,
    TAGS,
    TEAMS,
)
from .layouts import (
    ActorNumber,
    Bits,
    Constant,
    Derived,
    Index,
    Layout,
    Member,
    Row,
    Scaled,
    ThisTick,
    TicksSince,
    TicksUntil,
    Value,
    WholeEvent,
)
from .state import (
    ACTIVE_CLIP,
    BLOCKERS,
    CONTROLLER_SETTINGS,
    COOLDOWN,
    CUE,
    DATA,
    HOLDER,
    MESSAGE,
    MOTION,
    PHASE,
    RESULT,
    SEAT,
    STANDING_WALL,
    STATUS,
    WAITING,
    WORLD_OBJECT,
)
from .terms import (
    ACTION,
    ACTOR,
    CLIP,
    CUSTOM,
    FLAG,
    KIND,
    LAYER,
    NUMBER,
    ROOM_PHASE,
    SKILL,
    STAT,
    STATE,
    STATUS_NAME,
    TEAM,
    TEXT,
    TICK,
    TRUE,
    VARIABLE,
    WHOLE,
    Audience,
    Choice,
    Event,
    Field,
    ListOf,
    MapOf,
    Nullable,
    Record,
)

ALL, OWNER, SERVER = Audience.ALL, Audience.OWNER, Audience.SERVER

_SKILL = Field("skill", SKILL, "The skill's id.")
_CONTROLLER = Field("controller", TEXT, "The controller's name.")
_LAYER = Field("layer", LAYER, "The layer's name.")
_CALL = [
    Field("service", TEXT, "The service's name in the server's settings."),
    Field("call", WHOLE, "The call's number. A match counts its calls from 1."),
    Field("player", Nullable(TEXT), "The player of the actor that asked."),
    Field("request", DATA, "The data that the game sent to the service."),
]
_PLAYER = [
    Field("player", TEXT, "The player's id."),
    Field("kind", KIND, "The kind of the player's actor."),
    Field("name", Nullable(TEXT), "The player's display name."),
]
_STATUS_CHANGE = "What happened to the status."
_OBJECT_CHANGE = "What happened to the object."
_OBJECT_BY_SIGHT = "Whether the object only came into this client's sight or left it."

_PACKED_MOTION = [
    Scaled("x", POSITION_STEPS),
    Scaled("y", POSITION_STEPS),
    Scaled("vx", VELOCITY_STEPS),
    Scaled("vy", VELOCITY_STEPS),
    Scaled("facing", FACING_STEPS),
]
_PACKED_RUN: list[Row | ActorNumber] = [Row(STATES), ActorNumber("target")]

EVENTS = [
    Event(
        "spawn",
        ALL,
        "An actor has appeared. `clip` and `motion` events follow, but none for its starting stats.",
        [
            Field("kind", KIND, "The actor's kind in the game file."),
            Field("name", TEXT, "The actor's display name.", optional=True),
            Field("team", TEAM, "The actor's team.", optional=True),
            Field("by_sight", TRUE, "Whether the actor only came into this client's sight.", optional=True),
            Field(
                "was",
                TEXT,
                "The actor's earlier kind, if it was in the room already and has changed kind. Its state is replaced.",
                optional=True,
            ),
        ],
        packed=[Layout(0, [WholeEvent()])],
    ),
    Event(
        "despawn",
        ALL,
        "An actor has gone.",
        [
            Field("by_sight", TRUE, "Whether the actor only left this client's sight.", optional=True),
        ],
        packed=[Layout(1, tail=[Value("by_sight")])],
    ),
    Event(
        "action",
        ALL,
        "An input action was pressed or released. The server sends nothing while the action stays held.",
        [
            Field("action", ACTION, "The action's name."),
            Field("triggered", FLAG, "Whether a new press began on this tick."),
            Field("pressed", FLAG, "Whether the action is held down and valid."),
            Field("released", FLAG, "Whether the action was let go, or became invalid while it was held."),
            Field("valid", FLAG, "Whether the actor's stats allow the action."),
        ],
        packed=[Layout(2, [Index("action", ACTIONS), Bits(["triggered", "pressed", "released", "valid"])])],
        see="../guides/input.md#allow-an-action-only-in-some-states",
    ),
    Event(
        "phase",
        ALL,
        "A skill has entered a phase.",
        [
            _SKILL,
            Field("state", STATE, "The state of the skill that is running."),
            Field("phase", PHASE, "The phase that was entered."),
            Field("target", Nullable(ACTOR), "The actor that the skill was used on."),
            Field(
                "ends",
                Nullable(TICK),
                "The tick on which the phase will end. It is null for a hold, and once the use is over.",
            ),
            Field("reason", TEXT, "Why the skill was interrupted.", optional=True),
            Field(
                "region",
                SHAPE,
                "The region of the state's `hit` as a windup or an active phase begins, if expressions size it. It "
                "replaces the shape in the game's description.",
                optional=True,
            ),
        ],
        packed=[
            Layout(10, _PACKED_RUN, implied=[ThisTick("ends")], when={"phase": "requested"}),
            Layout(11, _PACKED_RUN, tail=[TicksUntil("ends")], when={"phase": "windup"}),
            Layout(12, _PACKED_RUN, tail=[TicksUntil("ends")], when={"phase": "active"}),
            Layout(13, _PACKED_RUN, tail=[TicksUntil("ends")], when={"phase": "recovery"}),
            Layout(14, _PACKED_RUN, tail=[TicksUntil("ends")], when={"phase": "idle"}),
            Layout(
                15, _PACKED_RUN, tail=[Value("reason")], implied=[Constant("ends", None)], when={"phase": "interrupted"}
            ),
        ],
        see="../guides/skills.md#time-an-attack",
    ),
    Event(
        "channel",
        ALL,
        "A skill has taken a channel, or the channel has become free.",
        [
            Field("channel", TEXT, "The channel's name."),
            Field("holder", Nullable(HOLDER), "The skill that occupies the channel, or null if it is free."),
        ],
        packed=[Layout(3, [Index("channel", CHANNELS), Index("holder", STATES)])],
    ),
    Event(
        "stat",
        ALL,
        "A stat ended the tick with a new value or maximum. Only the owner is told of a private stat.",
        [
            Field("stat", STAT, "The stat's name."),
            Field("value", NUMBER, "The stat's value."),
            Field("max", NUMBER, "The stat's maximum, if its `max` is an expression.", optional=True),
        ],
        packed=[Layout(4, [Index("stat", STATS), Value("value")], tail=[Value("max")])],
    ),
    Event(
        "target",
        ALL,
        "The actor's target has changed.",
        [
            Field("target", Nullable(ACTOR), "The new target, or null for none."),
        ],
        packed=[Layout(5, [ActorNumber("target")])],
    ),
    Event(
        "skill",
        ALL,
        "The actor has gained a skill, or is about to lose one.",
        [
            _SKILL,
            Field("change", Choice(["added", "removing"]), "Whether the skill is coming or going."),
        ],
    ),
    Event(
        "clip",
        ALL,
        "A layer of an animation controller has entered a clip.",
        [_CONTROLLER, _LAYER, ACTIVE_CLIP],
        packed=[
            Layout(
                6,
                [Row(LAYERS), Index("actionclip", CLIPS), Row(BLENDS)],
                tail=[Value("playback_speed")],
                implied=[
                    Constant("blend_time", 0),
                    *map(Derived, ("previous", "previous_time", "previous_speed", "blend")),
                ],
            ),
        ],
    ),
    Event(
        "mix",
        ALL,
        "A clip plays on with a new speed, layer weight or blend tree weights.",
        [
            _CONTROLLER,
            _LAYER,
            Field("playback_speed", NUMBER, ACTIVE_CLIP.fields["playback_speed"].doc),
            ACTIVE_CLIP.fields["weight"],
            ACTIVE_CLIP.fields["weights"],
        ],
        see="../guides/animation.md#speeds-and-weights",
    ),
    Event(
        "clip_event",
        ALL,
        "A clip has played past one of its named moments, such as a footstep.",
        [
            _CONTROLLER,
            _LAYER,
            Field("clip", CLIP, "The clip's name."),
            Field("name", TEXT, "The name of the moment."),
            Field("value", Nullable(TEXT), "The value that the game file gives the moment."),
        ],
    ),
    Event(
        "controller",
        ALL,
        "A command has connected, configured or updated an animation controller.",
        [_CONTROLLER, CONTROLLER_SETTINGS],
    ),
    Event(
        "request",
        OWNER,
        "A request to use a skill could not start at once, and is waiting or was refused.",
        [
            _SKILL,
            Field("outcome", Choice(["queued", "buffered", "refused"]), "What became of the request."),
            Field(
                "reason",
                TEXT,
                "Why the request was refused.",
                optional=True,
                see="../explanations/channels-and-queues.md#why-a-use-is-refused",
            ),
            Field("waiting", WAITING, "How a request for this skill is waiting after this event, or null if none is."),
            Field("cause", TEXT, "The stat or channel behind the refusal.", optional=True),
            Field("message", TEXT, "The `message` of the condition that refused the request.", optional=True),
        ],
        packed=[Layout(21, [Index("skill", SKILLS), *map(Value, ("outcome", "waiting", "reason", "cause"))])],
    ),
    Event(
        "cooldown",
        OWNER,
        "A skill's cooldown has begun. When a respawn resets a cooldown, `ends` is the current tick.",
        [_SKILL, COOLDOWN.fields["ends"]],
        packed=[Layout(7, [Index("skill", SKILLS), TicksUntil("ends")])],
    ),
    Event(
        "cooldown_kept",
        OWNER,
        "A skill was added while an earlier cooldown of that skill was still running.",
        [_SKILL, COOLDOWN],
    ),
    Event(
        "combo",
        OWNER,
        "A combo has moved on to its next step, or was reset to its first.",
        [
            _SKILL,
            Field("state", STATE, "The state that the next use of the skill will run."),
            Field("ends", Nullable(TICK), "The last tick on which that state can start, or null after a reset."),
        ],
        packed=[Layout(8, [Row(STATES)], tail=[TicksUntil("ends")])],
    ),
    Event(
        "blockers",
        OWNER,
        "The reasons why a skill cannot be used have changed.",
        [_SKILL, BLOCKERS, MESSAGE],
        packed=[Layout(20, [Index("skill", SKILLS), Value("blockers")])],
    ),
    Event(
        "charges",
        OWNER,
        "The number of a skill's charges has changed.",
        [
            _SKILL,
            Field("charges", WHOLE, "How many charges are left."),
            Field(
                "recharged", Nullable(TICK), "The tick on which the next charge comes back, or null if none is spent."
            ),
        ],
    ),
    Event(
        "motion",
        ALL,
        "A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event.",
        [
            MOTION,
            Field(
                "placed",
                TRUE,
                "Whether the body jumped to this position, and so must not be interpolated there.",
                optional=True,
            ),
        ],
        packed=[Layout(9, _PACKED_MOTION, tail=[Value("placed")])],
    ),
    Event(
        "hit",
        ALL,
        "A hit has reached the actor, who is its victim.",
        [
            Field("source", Nullable(ACTOR), "The actor that made the hit."),
            Field("skill", Nullable(SKILL), "The skill that the hit came from."),
            Field("outcome", Choice(["landed", "cancelled"]), "Whether the hit took effect."),
        ],
        packed=[Layout(16, [ActorNumber("source"), Index("skill", SKILLS), Member("outcome")])],
    ),
    Event(
        "chain",
        ALL,
        "A hit has jumped from the actor to another, as chain lightning does. That other actor's `hit` event follows.",
        [
            Field("target", Nullable(ACTOR), "The actor that the hit jumps to."),
            Field("source", Nullable(ACTOR), "The actor that made the hit."),
            Field("skill", Nullable(SKILL), "The skill that the hit came from."),
        ],
    ),
    Event(
        "effect",
        ALL,
        "An effect has changed a stat that is marked `announce`. Only the owner is told of a private stat.",
        [
            Field("source", Nullable(ACTOR), "The actor that is credited with the effect."),
            Field("skill", Nullable(SKILL), "The skill that the effect came from."),
            Field("status", Nullable(STATUS_NAME), "The status that the effect came from."),
            Field("stat", STAT, "The stat that was changed."),
            Field("amount", NUMBER, "How much the stat really changed. Damage is negative."),
            Field("absorbed", NUMBER, "How much damage shields absorbed."),
            Field("tags", ListOf(TEXT), "The effect's tags."),
        ],
        packed=[
            Layout(
                17,
                [
                    ActorNumber("source"),
                    Index("skill", SKILLS),
                    Index("status", STATUSES),
                    Index("stat", STATS),
                    Value("amount"),
                    Value("absorbed"),
                    Index("tags", TAGS),
                ],
            )
        ],
    ),
    Event(
        "status",
        ALL,
        "A status on the actor was applied, changed, ended or resisted. Only `applied` and `changed` carry its state.",
        forms=[
            Record(
                "StatusHeld",
                "A status was applied to the actor, or has changed.",
                [Field("change", Choice(["applied", "changed"]), _STATUS_CHANGE), STATUS],
            ),
            Record(
                "StatusGone",
                "A status on the actor has ended, or the actor resisted one.",
                [
                    Field("change", Choice(["ended", "resisted"]), _STATUS_CHANGE),
                    Field(
                        "uid", Nullable(WHOLE), "The number of the copy that ended, or null if the status was resisted."
                    ),
                    STATUS.fields["status"],
                    STATUS.fields["source"],
                ],
            ),
        ],
        packed=[
            Layout(
                18,
                [Member("change"), Value("uid"), Index("status", STATUSES), ActorNumber("source")],
                tail=[Value("stacks"), Value("strength"), Value("shield"), TicksSince("started"), TicksUntil("ends")],
            )
        ],
    ),
    Event(
        "object",
        ALL,
        "A projectile, area or pickup was made, changed or ended. If it left sight, only `uid` and `name` are sent.",
        forms=[
            Record(
                "ObjectLive",
                "A projectile or an area was made, or has changed.",
                [
                    Field("change", Choice(["made", "changed"]), _OBJECT_CHANGE),
                    WORLD_OBJECT,
                    Field("by_sight", TRUE, _OBJECT_BY_SIGHT, optional=True),
                ],
            ),
            Record(
                "ObjectEnded",
                "A projectile or an area has ended.",
                [
                    Field("change", Choice(["ended"]), _OBJECT_CHANGE),
                    WORLD_OBJECT,
                    Field("by_sight", TRUE, _OBJECT_BY_SIGHT, optional=True),
                ],
            ),
            Record(
                "ObjectLost",
                "A projectile or an area has left this client's sight, and its position is kept secret.",
                [
                    Field("change", Choice(["ended"]), _OBJECT_CHANGE),
                    *WORLD_OBJECT.made_optional(but=("uid", "name")),
                    Field("by_sight", TRUE, _OBJECT_BY_SIGHT),
                ],
            ),
        ],
        packed=[
            Layout(
                19,
                [
                    Member("change"),
                    Value("uid"),
                    Index("name", OBJECTS),
                    Index("team", TEAMS),
                    *_PACKED_MOTION,
                    TicksSince("started"),
                    TicksUntil("ends"),
                ],
                numbered="source",
            )
        ],
        may_be_of_room=True,
    ),
    Event(
        "wall",
        ALL,
        "A door has closed or opened, or a wall that an effect makes has gone up or come down.",
        [
            Field("change", Choice(["up", "down"]), "Whether the wall now stands."),
            STANDING_WALL,
            Field("by_sight", TRUE, "Whether the wall only came into this client's sight or left it.", optional=True),
        ],
        may_be_of_room=True,
        see="../guides/doors-and-zones.md",
    ),
    Event("join", SERVER, "A player has joined the room.", _PLAYER),
    Event(
        "leave",
        SERVER,
        "A player has left the room.",
        [*_PLAYER, Field("stats", MapOf(NUMBER, STAT), "The last stats of the player's actor.")],
    ),
    Event("drop", SERVER, "A player has lost its connection, and its seat is being kept.", _PLAYER),
    Event("resume", SERVER, "A player who dropped is connected again.", _PLAYER),
    Event(
        "ask",
        SERVER,
        "The game's code has called a service of the backend.",
        [*_CALL, Field("timeout", NUMBER, "How many seconds the service has to reply.")],
        may_be_of_room=True,
        see="../guides/backend.md#ask-a-service",
    ),
    Event(
        "answer",
        SERVER,
        "A call to a service has been answered, or has failed.",
        [
            *_CALL,
            Field("data", DATA, "The service's reply."),
            Field("error", Nullable(TEXT), "Why the call failed, or null if it succeeded."),
        ],
        may_be_of_room=True,
        see="../guides/backend.md#ask-a-service",
    ),
    Event(
        "notice",
        SERVER,
        "The game's code has sent the backend a webhook of the game's own.",
        [
            Field("name", TEXT, "The name that the game gave the notice."),
            Field("player", Nullable(TEXT), "The player of the callback's actor."),
            Field("data", DATA, "Whatever the game sent with the notice."),
        ],
        may_be_of_room=True,
        see="../guides/backend.md#send-a-webhook-of-your-own",
    ),
    Event(
        "death",
        ALL,
        "The actor has died by its kind's `dies_when`.",
        [
            Field("source", Nullable(ACTOR), "The actor that is credited with the kill."),
            Field("skill", Nullable(SKILL), "The skill that the killer used."),
        ],
        see="../guides/combat.md#death",
    ),
    Event(
        "revive",
        ALL,
        "An effect has revived the dead actor. Unlike a respawn, this resets nothing.",
        [
            Field("source", Nullable(ACTOR), "The actor that revived it."),
            Field("skill", Nullable(SKILL), "The skill that revived it."),
        ],
        see="../guides/combat.md#death",
    ),
    Event("respawn", ALL, "The actor has started afresh, with the same id.", see="../guides/matches.md#respawning"),
    Event(
        "rename",
        ALL,
        "The actor has a new display name.",
        [
            Field("name", TEXT, "The new name. A player may have typed it, so escape it before showing it."),
        ],
    ),
    Event(
        "script",
        SERVER,
        "A script has started or stopped.",
        [
            CUE.fields["script"],
            CUE.fields["uid"],
            Field("change", Choice(["started", "completed", "cancelled", "failed"]), "What happened to the script."),
        ],
        may_be_of_room=True,
    ),
    Event(
        "cue",
        ALL,
        "A script has changed what it shows. If `data` is null, the cue is gone.",
        [CUE],
        may_be_of_room=True,
    ),
    Event(
        "custom",
        Audience.CHOSEN,
        "The game's code or an `emit` effect has sent an event of the game's own.",
        [
            Field("name", CUSTOM, "The name that the game gave the event."),
            Field("data", DATA, "Whatever the game sent with the event."),
            Field(
                "to",
                ListOf(ACTOR),
                "The event is sent only to the players of these actors.",
                optional=True,
                audience=SERVER,
            ),
            Field("source", Nullable(ACTOR), "The actor behind the `emit` effect.", optional=True),
            Field("skill", Nullable(SKILL), "The skill behind the `emit` effect.", optional=True),
        ],
        may_be_of_room=True,
    ),
    Event(
        "variable",
        ALL,
        "A room variable ended the tick with a new value.",
        [
            Field("variable", VARIABLE, "The variable's name."),
            Field("value", NUMBER, "The variable's value."),
        ],
        may_be_of_room=True,
    ),
    Event(
        "room_phase",
        ALL,
        "The match has entered a phase.",
        [
            Field("phase", ROOM_PHASE, "The phase's name under `room.phases`."),
            Field("ends", Nullable(TICK), "The tick on which the phase runs out, if it has a `for`."),
        ],
        may_be_of_room=True,
        see="../guides/phases.md",
    ),
    Event(
        "seat",
        ALL,
        "The actor's player is ready or no longer ready, or the actor has passed between a player and a bot.",
        [SEAT],
        see="../guides/phases.md#a-lobby",
    ),
    Event("result", ALL, "The match has ended. This is the room's last event.", [RESULT], may_be_of_room=True),
    Event(
        "warning",
        Audience.LOG,
        "The game has met a limit, or its code has raised an exception. Play goes on.",
        [
            Field("message", TEXT, "What went wrong, for people to read."),
            Field("callback", TEXT, "The hook or script that raised the exception.", optional=True),
        ],
        may_be_of_room=True,
    ),
    Event(
        "error",
        Audience.SENDER,
        "A command was refused, and has had no effect.",
        [
            Field("do", Nullable(TEXT), "The command's `do`, or null if there is no such command."),
            Field("error", TEXT, "A word for programs that says why the command was refused."),
            Field("message", TEXT, "Why the command was refused, for people to read."),
            Field("code", WHOLE, "The numeric code of a refused `set_state`.", optional=True),
            Field("command", WHOLE, "The command's index among the commands of the tick."),
        ],
        may_be_of_room=True,
    ),
]

CLIENT_EVENTS = [event for event in EVENTS if event.audience.has_clients]
