"""The description of a game that clients are sent in the welcome, and the name tables that packed events index."""

from .layouts import Table
from .terms import (
    ANY,
    FLAG,
    NUMBER,
    TEXT,
    TRUE,
    WHOLE,
    Choice,
    Either,
    Field,
    Forms,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Vector,
)

ACTIONS = Table("actions", "The input actions of every kind.")
STATS = Table("stats", "Every stat.")
CHANNELS = Table("channels", "Every channel.")
SKILLS = Table("skills", "Every skill.")
STATES = Table("states", "The states of every skill.", ["skill", "state"])
LAYERS = Table("layers", "Each controller's name with each layer's name.", ["controller", "layer"])
CLIPS = Table("clips", "The clips of every layer.")
BLENDS = Table(
    "blends",
    "Each way in which a transition or a skill enters a clip.",
    ["transition", "transition_source", "transition_duration", "playback_time"],
)
STATUSES = Table("statuses", "Every status.")
TAGS = Table("tags", "Every tag.")
OBJECTS = Table("objects", "Every projectile and area.")
TEAMS = Table("teams", "Every team.")
TABLES = [ACTIONS, STATS, CHANNELS, SKILLS, STATES, LAYERS, CLIPS, BLENDS, STATUSES, TAGS, OBJECTS, TEAMS]

NAMES = ListOf(TEXT)
POINT = Vector("Point", "A point on the plane, where +x is right and +y is up.", NUMBER, ["x", "y"])
BOUNDS = Vector("Bounds", "Two opposite corners of a rectangle.", POINT, ["low", "high"])
WALL = Vector(
    "WallInfo",
    "A wall: every point within `radius` of the line from a to b.",
    NUMBER,
    ["ax", "ay", "bx", "by", "radius"],
)

_DATA = Field(
    "data", MapOf(ANY), "The free `data` that the game file gives it, such as a model or a sound.", optional=True
)

LABEL = Record(
    "Label",
    "How to present a skill or a status to players.",
    [
        Field("name", TEXT, "The display name."),
        Field("icon", Nullable(TEXT), "The icon, as the game file gives it."),
        Field("description", Nullable(TEXT), "Text for a tooltip."),
    ],
)

SHAPE = Record(
    "Shape",
    "The region that a hit or an area covers.",
    [
        Field("shape", Choice(["circle", "cone", "box", "ray"]), "Which shape the region has."),
        Field("length", NUMBER, "The radius of a circle or a cone, or the length of a box or a ray."),
        Field("offset", NUMBER, "How far ahead of its origin the shape begins."),
        Field("angle", NUMBER, "The full opening of a cone, in degrees.", optional=True),
        Field("width", NUMBER, "The full width of a box.", optional=True),
    ],
)

ANIMATION_INFO = Record(
    "AnimationInfo",
    "The clip that a skill's state plays when it starts.",
    [
        Field("controller", Nullable(TEXT), "The controller that plays the clip, or null for the actor's first."),
        Field("layer", TEXT, "The layer that plays the clip."),
        Field("clip", TEXT, "The clip's name."),
        Field("fade", NUMBER, "The length of the blend into the clip, in seconds."),
        Field("speed", NUMBER, "The state's `speed`, if that is a number other than 1.", optional=True),
        Field("speed_stat", TEXT, "The stat that is the state's `speed`, if it is a single stat.", optional=True),
    ],
)

CANCEL_INFO = Record(
    "CancelInfo",
    "A window in which other skills may cut a run short. Its times are in ticks, for a run at normal speed.",
    [
        Field("into", NAMES, "The skills that may cut the run short."),
        Field("during", TEXT, "The phase in which the window opens."),
        Field("opens", WHOLE, "How long after the start of that phase the window opens."),
        Field("closes", Nullable(WHOLE), "The window's last tick, counted likewise. Null is the end of the phase."),
    ],
)

STATE_INFO = Record(
    "StateInfo",
    "One state of a skill, such as one swing of a combo.",
    [
        Field("id", TEXT, "The state's id."),
        Field("occupies", NAMES, "The channels that the state holds while it runs."),
        Field(
            "lengths",
            MapOf(NUMBER),
            "The ticks that each phase lasts at normal speed. A phase that is empty, held or computed is left out.",
            optional=True,
        ),
        Field(
            "cost",
            MapOf(Nullable(NUMBER)),
            "How much of each stat a run costs. Null is an expression, which clients cannot work out.",
            optional=True,
        ),
        Field("priority", WHOLE, "The state's `priority`.", optional=True, default=0),
        Field("preempts", TRUE, "Whether a use takes its channels from runs of lower priority.", optional=True),
        Field("queue_window", WHOLE, "How many ticks a use waits for a busy channel, if it queues.", optional=True),
        Field("input_buffer", WHOLE, "How many ticks a use waits while this state is running.", optional=True),
        Field("cancels", ListOf(CANCEL_INFO), "When other skills may cut a run short.", optional=True),
        Field("animation", ANIMATION_INFO, "The clip that the state plays.", optional=True),
        Field(
            "aim",
            Choice(["direction", "target", "point", "movement"]),
            "What the state is aimed at, if the game has space.",
            optional=True,
            see="../guides/hits.md#aim-a-skill",
        ),
        Field(
            "range",
            Nullable(NUMBER),
            "How far the state reaches, if the game has space. Null is no limit, or an expression.",
            optional=True,
        ),
        Field(
            "pace",
            NUMBER,
            "The share of its speed that a body keeps while this state holds its `moves_with` channel.",
            optional=True,
            default=1,
        ),
        Field("hit", Nullable(SHAPE), "The region that the state hits, if the game has space.", optional=True),
    ],
)

SKILL_INFO = Record(
    "SkillInfo",
    "One skill of the game.",
    [
        LABEL,
        Field("states", ListOf(STATE_INFO), "The skill's states. A combo starts on the first."),
        Field("charges", WHOLE, "How many charges the skill has when it is full.", optional=True),
        Field("cooldown_window", WHOLE, "How many ticks a use waits for the cooldown to end.", optional=True),
        Field("ignores", NAMES, "The interrupt stats that do not block the skill.", optional=True),
        Field("toggle", TRUE, "Whether a second use stops the skill.", optional=True),
        _DATA,
    ],
)

STATUS_INFO = Record(
    "StatusInfo",
    "One status of the game.",
    [
        LABEL,
        Field("tags", NAMES, "The status's tags."),
        _DATA,
    ],
)

ACTION_INFO = Record(
    "ActionInfo",
    "One input action of a kind.",
    [
        Field("inputs", NAMES, "The inputs that press the action."),
    ],
)

SOLID_INFO = Record(
    "SolidInfo",
    "How a kind's body blocks and pushes other solid bodies.",
    [
        Field("mass", NUMBER, "How hard the body is to push. A body whose speed is 0 cannot be pushed at all."),
        Field("passes_allies", FLAG, "Whether the body and its allies pass through each other."),
        Field("unless", NAMES, "The stats that make the body block nobody while they are not 0."),
    ],
)

BODY_INFO = Record(
    "BodyInfo",
    "What a client needs to draw a kind's body and to predict its walk.",
    [
        Field("radius", NUMBER, "The radius of the body's circle."),
        Field(
            "speed",
            Nullable(Either([NUMBER, TEXT])),
            "The walking speed, or the stat that holds it. Null is an expression, which only a predictor has.",
        ),
        Field("moves_with", Nullable(TEXT), "The channel whose holder slows the body to that state's `pace`."),
        Field("turns_with", Nullable(TEXT), "The channel whose holder locks the body's facing."),
        Field("stopped_by", NAMES, "The stats that keep the body from walking and turning while they are not 0."),
        Field("locks_on", FLAG, "Whether the body faces its target."),
        Field("solid", SOLID_INFO, "How the body blocks others, if it is solid.", optional=True),
    ],
)

KIND_INFO = Record(
    "KindInfo",
    "One kind of actor.",
    [
        Field("actions", MapOf(ACTION_INFO), "The inputs of each action."),
        Field(
            "action_states",
            MapOf(MapOf(FLAG)),
            "For each action that has `states`, the stats that must be on (true) or off (false) for it to be valid.",
            optional=True,
        ),
        Field("keys", MapOf(TEXT), "For each skill that is bound to an action, the name of that action."),
        Field("slots", NAMES, "The actions that use an actor's first skill, its second, and so on."),
        Field("buttons", NAMES, "The skills that a player may name in `use` and `stop`."),
        Field("kept", NAMES, "The stats that survive a respawn, such as a score, if there are any.", optional=True),
        Field("interrupt_stats", NAMES, "The stats that interrupt and block skills while they are not 0."),
        Field("maxima", MapOf(NUMBER), "The maximum of each stat whose `max` is a plain number."),
        Field("body", Nullable(BODY_INFO), "The kind's body, or null if it has none."),
        _DATA,
    ],
)

CLIP_EVENT_INFO = Record(
    "ClipEventInfo",
    "A named moment in a clip, such as a footstep.",
    [
        Field("name", TEXT, "The name that its `clip_event` carries."),
        Field("at", NUMBER, "The position in the clip, in seconds."),
    ],
)

CLIP_INFO = Record(
    "ClipInfo",
    "One animation clip.",
    [
        Field("length", NUMBER, "The clip's length, in seconds."),
        Field("loop", FLAG, "Whether the clip starts again when it reaches its end."),
        Field("speed", NUMBER, "The clip's own speed. A negative speed plays it backwards."),
        Field("events", ListOf(CLIP_EVENT_INFO), "The clip's named moments.", optional=True),
        Field(
            "motions",
            MapOf(NUMBER),
            "For a blend tree, the speed of each motion. Every motion plays at the same share of its length as the "
            "clip does, and from its end if that speed is negative.",
            optional=True,
        ),
    ],
)

TRANSITION_INFO = Record(
    "TransitionInfo",
    "An arrow in a layer's state machine. Clients are not told its condition.",
    [
        Field("from", TEXT, "The clip that the transition leaves, or `any`."),
        Field("to", TEXT, "The clip that the transition enters, or `exit`."),
    ],
)

LAYER_INFO = Record(
    "LayerInfo",
    "One layer of a controller asset.",
    [
        Field("name", TEXT, "The layer's name."),
        Field("weight", NUMBER, "The layer's weight, unless the layer's state gives another."),
        Field("clips", MapOf(CLIP_INFO), "The layer's clips, by name."),
        Field("transitions", ListOf(TRANSITION_INFO), "The transitions between the layer's clips."),
        Field("mask", ListOf(TEXT), "The only bones that the layer moves, each with those below it.", optional=True),
        Field("mode", TEXT, "This is `additive` for a layer that adds to those before it.", optional=True),
        Field("follows", TEXT, "The layer that this one keeps in step with, as a synced layer does.", optional=True),
    ],
)

ASSET_INFO = Record(
    "AssetInfo",
    "One controller asset: an animation state machine that controllers can be connected to.",
    [
        Field("layers", ListOf(LAYER_INFO), "The asset's layers, in order."),
    ],
)

DOOR_INFO = Record(
    "DoorInfo",
    "A wall that stands only some of the time.",
    [
        Field("uid", WHOLE, "A number that identifies the wall within the room."),
        Field("name", Nullable(TEXT), "The wall's `name` in the game file."),
        Field("segments", ListOf(WALL), "The wall's straight pieces."),
        Field("filled", TRUE, "Whether the pieces are the outline of a solid block.", optional=True),
    ],
)

_REGION = [
    Field("points", ListOf(POINT), "The corners of a polygon or a box in order, or the centre of a circle."),
    Field("radius", NUMBER, "The radius of a circle, or 0 for any other shape."),
]
REGION_INFO = Record("RegionInfo", "One shape of a zone.", _REGION)
ZONE_INFO = Record(
    "ZoneInfo",
    "A named part of the arena.",
    [*_REGION, Field("others", ListOf(REGION_INFO), "The further shapes of a zone that has several.", optional=True)],
)

SPACE_INFO = Record(
    "SpaceInfo",
    "The arena that bodies move in.",
    [
        Field("bounds", BOUNDS, "The lower left and upper right corners of the arena."),
        Field("walls", ListOf(WALL), "The walls that always stand. The four sides of the bounds come last."),
        Field("blocks", ListOf(ListOf(POINT)), "The corners of each of those walls that is `filled`.", optional=True),
        Field("doors", ListOf(DOOR_INFO), "The walls that have a `while`, whether they stand or not.", optional=True),
        Field("zones", MapOf(ZONE_INFO), "The zones, by name.", optional=True),
        Field(
            "max_rewind",
            WHOLE,
            "The most ticks by which lag compensation looks back.",
            see="../guides/hits.md#lag-compensation",
        ),
    ],
)

OBJECT_INFO = Forms(
    "ObjectInfo",
    "One projectile or area of the game.",
    [
        Record(
            "ProjectileInfo",
            "One projectile of the game.",
            [
                Field("is", Choice(["projectile"]), "Whether the object is a projectile or an area."),
                Field("radius", NUMBER, "The radius of a projectile."),
            ],
        ),
        Record(
            "AreaInfo",
            "One area of effect of the game.",
            [
                Field("is", Choice(["area"]), "Whether the object is a projectile or an area."),
                Field("after", WHOLE, "How many ticks an area waits before it acts."),
                SHAPE,
                Field(
                    "pickup", TRUE, "Whether this is a pickup, which the first body to touch it takes.", optional=True
                ),
            ],
        ),
    ],
)

PHASE_INFO = Record(
    "RoomPhaseInfo",
    "One phase of a match.",
    [
        Field("choose", NAMES, "The kinds that a player may choose during the phase."),
        Field("frozen", FLAG, "Whether walking and skills are stopped during the phase."),
        Field("closed", FLAG, "Whether new players are refused during the phase."),
        Field("waits_for_ready", FLAG, "Whether the phase's `until` reads `room.ready`."),
    ],
)

GAME = Record(
    "Game",
    "What clients are told of a game. It holds no effects or conditions, because only the server runs those.",
    [
        Field("name", TEXT, "The game's name."),
        Field("version", TEXT, "The game's `version`, if its file states one.", optional=True),
        Field("tick_rate", WHOLE, "The number of ticks in a second."),
        Field(
            "send_rate",
            WHOLE,
            "How many times a second the server writes, if it ticks more often. Ticks then come in bursts.",
            optional=True,
        ),
        Field("player", TEXT, "The kind of actor that a player gets by default."),
        Field("channels", NAMES, "The channels that skills can occupy."),
        Field("bindings", MapOf(NAMES), "The keys for each input, as a browser names them."),
        Field("kinds", MapOf(KIND_INFO), "The kinds of actor, by name."),
        Field("skills", MapOf(SKILL_INFO), "The skills, by id."),
        Field("controllers", MapOf(ASSET_INFO), "The layers of each controller asset."),
        Field("statuses", MapOf(STATUS_INFO), "The statuses, by id."),
        Field("announced", NAMES, "The stats that give an `effect` event when an effect changes them."),
        Field("teams", NAMES, "The names of the teams."),
        Field("space", Nullable(SPACE_INFO), "The arena, or null if the game has no space."),
        Field("objects", MapOf(OBJECT_INFO), "The projectiles, areas and pickups, by name."),
        Field("phases", MapOf(PHASE_INFO), "The phases of a match, by name, if the game has any.", optional=True),
        Field("seats", WHOLE, "How many players a room has seats for, if the game says.", optional=True),
        Field("messages", NAMES, "The names of the messages that players may send to the game's code."),
        Field(
            "names", MapOf(ListOf(ANY)), "The tables of names that packed events index.", see="protocol.md#packed-ticks"
        ),
    ],
)
