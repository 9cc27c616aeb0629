"""The state of an actor and of a room, as clients, REST and scenarios are shown it."""

from .description import DOOR_INFO, SHAPE
from .terms import (
    ACTION,
    ACTOR,
    ANY,
    CLIP,
    FLAG,
    KIND,
    LAYER,
    NUMBER,
    OBJECT,
    ROOM_PHASE,
    SKILL,
    STAT,
    STATE,
    STATUS_NAME,
    TEAM,
    TEXT,
    TICK,
    VARIABLE,
    WHOLE,
    Audience,
    Choice,
    Field,
    ListOf,
    MapOf,
    Nullable,
    Record,
)

OWNER = Audience.OWNER
DATA = MapOf(ANY)
PHASE = Choice(
    ["requested", "windup", "active", "recovery", "idle", "interrupted"],
    name="Phase",
    doc="How far one use of a skill has got. The use ends as `idle`, or early as `interrupted`.",
)
WAITING = Nullable(Choice(["queued", "buffered"]))

MOTION = Record(
    "Motion",
    "Where a body or an object is, and how it is moving.",
    [
        Field("x", NUMBER, "The position on the axis that points right."),
        Field("y", NUMBER, "The position on the axis that points up."),
        Field("vx", NUMBER, "The velocity along x, in units a second."),
        Field("vy", NUMBER, "The velocity along y, in units a second."),
        Field("facing", NUMBER, "The direction faced, in degrees anticlockwise from +x."),
    ],
)

ACTIVE_CLIP = Record(
    "ActiveClip",
    "What one layer of an animation controller is playing. Times are in seconds.",
    [
        Field("actionclip", Nullable(CLIP), "The clip that is playing, or null once the layer has exited."),
        Field(
            "playback_time",
            NUMBER,
            "The position in the clip. It wraps if the clip loops, and otherwise stops at the end.",
        ),
        Field("previous", Nullable(CLIP), "The clip before this one, which plays on for as long as the blend lasts."),
        Field("previous_time", NUMBER, "The position in the previous clip."),
        Field(
            "transition",
            Nullable(TEXT),
            "The name of the transition that is blending, or null if no transition began the blend.",
        ),
        Field("transition_source", Nullable(TEXT), "The `from` of the transition that is blending."),
        Field("transition_duration", NUMBER, "The length of the blend, or 0 outside a blend."),
        Field("blend_time", NUMBER, "How long the blend has run, or 0 outside a blend."),
        Field(
            "blend", NUMBER, "The weight of the clip against the previous clip, from 0 to 1. It is 1 outside a blend."
        ),
        Field(
            "playback_speed",
            NUMBER,
            "The factor by which the clip's own speed is multiplied.",
            optional=True,
            default=1,
        ),
        Field(
            "previous_speed",
            NUMBER,
            "The factor by which the previous clip's own speed is multiplied.",
            optional=True,
            default=1,
        ),
        Field("weight", NUMBER, "The layer's weight, if that is an expression.", optional=True),
        Field(
            "weights",
            MapOf(NUMBER),
            "The weight of each motion that is playing, if the clip is a blend tree.",
            optional=True,
        ),
        Field(
            "previous_weights",
            MapOf(NUMBER),
            "The weights of the previous clip's motions, while it blends out.",
            optional=True,
        ),
    ],
)

LAYER_STATE = Record(
    "LayerState",
    "One layer of an animation controller, with what the layer is playing.",
    [
        ACTIVE_CLIP,
        Field("layer", LAYER, "The layer's name."),
        Field("weight", NUMBER, "The layer's weight."),
    ],
)

CONTROLLER_SETTINGS = Record(
    "ControllerSettings",
    "The settings of an animation controller.",
    [
        Field("asset", Nullable(TEXT), "The controller asset that is connected, or null."),
        Field("fps", WHOLE, "How many times a second the controller updates. With 0 it updates on every tick."),
        Field("speed", NUMBER, "How fast the controller's clock runs, where 1 is real time."),
        Field("enabled", FLAG, "Whether the controller's clock is running."),
    ],
)

CONTROLLER_STATE = Record(
    "ControllerState",
    "One animation controller of an actor.",
    [
        Field("uid", WHOLE, "A number that identifies the controller within the room."),
        CONTROLLER_SETTINGS,
        Field("terminated", FLAG, "Whether every layer has exited."),
        Field("sync_time", NUMBER, "The room's time, in seconds, at which the controller last read its clock."),
        Field("layers", ListOf(LAYER_STATE), "What each layer was playing at that time."),
    ],
)

COOLDOWN = Record(
    "Cooldown",
    "A cooldown that is running.",
    [
        Field("started", TICK, "The tick on which the cooldown began."),
        Field("ends", TICK, "The tick from which the skill can be used again."),
    ],
)

BLOCKERS = Field(
    "blockers",
    ListOf(TEXT),
    "Which of `blocked`, `cooldown`, `cost`, `requires`, `range` and `line_of_sight` would refuse a use now.",
)

MESSAGE = Field(
    "message",
    TEXT,
    "The game's own words for the first blocker, if that is a condition with a `message`.",
    optional=True,
)

SKILL_STATE = Record(
    "SkillState",
    "One skill of an actor.",
    [
        Field(
            "state",
            STATE,
            "The state that is running or would run next. Other players are shown it only while it runs.",
            optional=True,
        ),
        Field("phase", PHASE, "The phase that the skill is in."),
        Field("started", Nullable(TICK), "The tick on which the phase began, or null while the skill is idle."),
        Field("ends", Nullable(TICK), "The tick on which the phase will end, or null while the skill is idle or held."),
        Field("target", Nullable(ACTOR), "The actor that the running skill was used on."),
        Field(
            "cooldown",
            Nullable(COOLDOWN),
            "The skill's cooldown, or null if none is running.",
            optional=True,
            audience=OWNER,
        ),
        Field("blockers", BLOCKERS.type, BLOCKERS.doc, optional=True, audience=OWNER),
        Field("message", MESSAGE.type, MESSAGE.doc, optional=True, audience=OWNER),
        Field(
            "waiting",
            WAITING,
            "How a request to use the skill is waiting, or null if none is.",
            optional=True,
            audience=OWNER,
        ),
        Field(
            "combo_ends",
            TICK,
            "Between the steps of a combo, the last tick on which the next step can start.",
            optional=True,
            audience=OWNER,
        ),
        Field("charges", WHOLE, "How many charges are left, if the skill has charges.", optional=True, audience=OWNER),
        Field(
            "recharged",
            Nullable(TICK),
            "The tick on which the next charge comes back, or null if none is spent.",
            optional=True,
            audience=OWNER,
        ),
    ],
)

ACTION_STATE = Record(
    "ActionState",
    "One input action of an actor.",
    [
        Field("pressed", FLAG, "Whether the action is held down and valid."),
    ],
)

HOLDER = Record(
    "Holder",
    "The running skill that occupies a channel.",
    [
        Field("skill", SKILL, "The skill's id."),
        Field("state", STATE, "The state of the skill that is running."),
    ],
)

STATUS = Record(
    "Status",
    "One copy of a status, such as a burn or a shield, on an actor.",
    [
        Field("uid", WHOLE, "A number that identifies this copy of the status."),
        Field("status", STATUS_NAME, "The status's id in the game file."),
        Field("source", Nullable(ACTOR), "The actor that gave the status."),
        Field("stacks", WHOLE, "How many stacks the status has."),
        Field("strength", NUMBER, "The strength that the status was given with."),
        Field("shield", NUMBER, "How much more damage the status will absorb."),
        Field("started", TICK, "The tick on which the status was last given or renewed."),
        Field("ends", Nullable(TICK), "The tick on which the status runs out, or null if it has no time limit."),
    ],
)

CUE = Record(
    "Cue",
    "Data that a running script shows to clients, such as a prompt or a progress bar.",
    [
        Field("script", TEXT, "The script's name."),
        Field("uid", WHOLE, "A number that identifies this run of the script."),
        Field("data", ANY, "What the script shows."),
    ],
)

SEAT = Record(
    "SeatState",
    "What everyone is shown of the player's seat that an actor is in.",
    [
        Field("ready", FLAG, "Whether the player has said `ready` during this phase."),
        Field("is_bot", FLAG, "Whether a bot plays the actor, in place of a player."),
    ],
)

ACTOR_STATE = Record(
    "ActorState",
    "An actor at the end of one tick.",
    [
        Field("actor", ACTOR, "The actor's id."),
        Field("kind", KIND, "The actor's kind in the game file."),
        Field(
            "name",
            TEXT,
            "The actor's display name. A player may have typed it, so escape it before showing it.",
            optional=True,
        ),
        Field("target", Nullable(ACTOR), "The actor's target."),
        Field("stats", MapOf(NUMBER, STAT), "The value of each stat. Only the owner is shown a private stat."),
        Field("actions", MapOf(ACTION_STATE, ACTION), "Whether each input action is pressed."),
        Field("channels", MapOf(Nullable(HOLDER)), "The skill that occupies each channel, or null for a free channel."),
        Field("skills", MapOf(SKILL_STATE, SKILL), "The actor's skills, in the order of their slots."),
        Field("controllers", MapOf(CONTROLLER_STATE), "The actor's animation controllers, by name."),
        Field("cues", ListOf(CUE), "What the actor's scripts show, in order of `uid`."),
        Field("team", TEAM, "The actor's team.", optional=True),
        Field("body", MOTION, "Where the actor is, if its kind has a body.", optional=True),
        Field(
            "statuses",
            ListOf(STATUS),
            "The statuses on the actor, in order of `uid`, if the game has any statuses.",
            optional=True,
        ),
        Field(
            "maxima",
            MapOf(NUMBER, STAT),
            "The current maximum of each stat whose `max` is an expression.",
            optional=True,
        ),
        Field("seat", SEAT, "Set for a player's actor, if the game has phases or bots in seats.", optional=True),
        Field("data", DATA, "The `data` of the player's ticket or join, such as a skin.", optional=True),
    ],
)

WORLD_OBJECT = Record(
    "WorldObject",
    "A projectile or an area of effect.",
    [
        Field("uid", WHOLE, "A number that identifies the object within the room."),
        Field("name", OBJECT, "The object's name under `projectiles`, `areas` or `pickups` in the game file."),
        Field("source", Nullable(ACTOR), "The actor that made the object."),
        Field("team", Nullable(TEAM), "The team of the actor that made the object."),
        MOTION,
        Field("started", TICK, "The tick on which the object was made."),
        Field("ends", TICK, "The tick on which the object runs out, unless something stops it sooner."),
        Field(
            "region",
            SHAPE,
            "The region that an area covers, if expressions size it. It replaces the shape in the game's description.",
            optional=True,
        ),
    ],
)

STANDING_WALL = Record(
    "StandingWall",
    "A door that is closed, or a wall that an effect has put up.",
    [
        *DOOR_INFO.fields.values(),
        Field("team", Nullable(TEXT), "The team of the actor that put the wall up."),
        Field("ends", Nullable(TICK), "The first tick on which the wall no longer stands, or null for a door."),
    ],
)

ACTOR_RESULT = Record(
    "ActorResult",
    "One actor as it stood at the end of a match.",
    [
        Field("actor", ACTOR, "The actor's id."),
        Field("kind", TEXT, "The actor's kind in the game file."),
        Field("name", Nullable(TEXT), "The actor's display name."),
        Field(
            "player",
            Nullable(TEXT),
            "The id of the actor's player. Clients are sent null unless the game has `shows_player_ids`.",
        ),
        Field("team", TEAM, "The actor's team.", optional=True),
        Field("stats", MapOf(NUMBER), "The value of each stat. Clients are not sent private stats."),
    ],
)

RESULT = Record(
    "Result",
    "How a match ended.",
    [
        Field("tick", TICK, "The last tick of the match."),
        Field("outcome", TEXT, "The game's word for how the match ended."),
        Field("data", DATA, "Whatever was given with the command or call that ended the match."),
        Field("variables", MapOf(NUMBER, VARIABLE), "The final value of each room variable."),
        Field("actors", ListOf(ACTOR_RESULT), "Every actor in the room, whether or not it was in sight."),
        Field("left", ListOf(ACTOR_RESULT), "The players who left early, with their kept stats.", optional=True),
        Field(
            "private",
            DATA,
            "Data for the backend alone, which no client is sent.",
            optional=True,
            audience=Audience.SERVER,
        ),
    ],
)

ROOM_STATE = Record(
    "RoomState",
    "The state that belongs to the room and to no actor.",
    [
        Field("variables", MapOf(NUMBER, VARIABLE), "The value of each room variable, such as a score."),
        Field("cues", ListOf(CUE), "What the room's own scripts show, in order of `uid`."),
        Field("result", Nullable(RESULT), "How the match ended, or null until it has."),
        Field("phase", Nullable(ROOM_PHASE), "The phase that the match is in, if the game has phases.", optional=True),
        Field("ends", Nullable(TICK), "The tick on which the phase runs out, if it has a `for`.", optional=True),
        Field(
            "objects",
            ListOf(WORLD_OBJECT),
            "The projectiles and areas, in order of `uid`, if the game has space.",
            optional=True,
        ),
        Field(
            "walls",
            ListOf(STANDING_WALL),
            "The closed doors and the walls that effects have put up, in order of `uid`, if there are any.",
            optional=True,
        ),
    ],
)
