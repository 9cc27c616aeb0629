"""Every command that a room takes, from scenarios, REST, game code and players."""

from .state import DATA
from .terms import FLAG, Audience, Checked, Command, Field, ListOf, MapOf, Nullable, Record

ID = Checked("Id", "actor id")
NAME = Checked("Name", "text")
POINT = Checked("Point", "`[x, y]`")
POINT_OR_NAME = Checked("PointOrName", "`[x, y]`, or the name of a point or a zone")
DEGREES = Checked("Degrees", "degrees")
SECONDS = Checked("Seconds", "seconds")
LABELS = Checked("Labels", "map of text")
STAT_VALUES = MapOf(Checked("StatValue", "number"), NAME)

ON_ACTOR = Record("OnActor", "A command for one actor.", [Field("actor", ID, "The actor that the command is for.")])
ON_ACTOR_OR_ROOM = Record(
    "OnActorOrRoom",
    "A command for one actor, or for the room.",
    [
        Field(
            "actor",
            Nullable(ID),
            "The actor that the command is for. Without one, the command is for the room.",
            optional=True,
        ),
    ],
)
TIMED = Record(
    "Timed",
    "A command whose hits are tested against what its sender could see.",
    [
        ON_ACTOR,
        Field(
            "seen",
            Nullable(Checked("SeenTick", "number")),
            "The tick, with any fraction, at which the client was showing the other bodies.",
            optional=True,
            see="../guides/hits.md#lag-compensation",
        ),
    ],
)
ARRIVAL = Record(
    "Arrival",
    "A command that makes a new actor.",
    [
        Field("actor", ID, "The id for the new actor."),
        Field("name", Nullable(Checked("PlayerName", "text")), "The actor's display name.", optional=True),
        Field("team", Nullable(NAME), "The actor's team.", optional=True),
        Field("at", Nullable(POINT_OR_NAME), "Where the actor's body starts.", optional=True),
        Field("facing", Nullable(DEGREES), "The direction that the actor's body starts out facing.", optional=True),
    ],
)
ON_CONTROLLER = Record(
    "OnController",
    "A command for one animation controller of an actor.",
    [
        ON_ACTOR,
        Field(
            "controller",
            Nullable(NAME),
            "The controller's name. The default is the actor's first controller.",
            optional=True,
        ),
    ],
)

# REST takes these two records as the bodies of routes that name the actor in their path.
CLIP_CHANGE = Record(
    "ClipChange",
    "The arguments of SetState. A missing name has an error code of its own, so it passes here.",
    [
        Field(
            "layer",
            Nullable(NAME),
            "The layer to change. Without it the command fails with `no_layer_name`.",
            optional=True,
        ),
        Field(
            "clip", Nullable(NAME), "The clip to play. Without it the command fails with `no_clip_name`.", optional=True
        ),
        Field("playback_time", SECONDS, "The position in the clip to start from.", optional=True, default=0),
        Field("transition_time", SECONDS, "The length of the blend into the clip.", optional=True, default=0),
    ],
)
INTERRUPTION = Record(
    "Interruption",
    "The arguments of Interrupt.",
    [
        Field("reason", NAME, "The `reason` for the `phase` events to carry. The default is `admin`.", optional=True),
    ],
)

_SKILL = Field("skill", NAME, "The skill's id.")

COMMANDS = [
    Command(
        "spawn",
        "Makes an actor that belongs to no player.",
        [ARRIVAL],
        [
            Field("kind", NAME, "The actor's kind in the game file."),
        ],
    ),
    Command("despawn", "Removes the actor, interrupts its skills, and clears it as a target everywhere.", [ON_ACTOR]),
    Command(
        "input",
        "Sets one of the actor's inputs, such as a key or an axis of a stick.",
        [TIMED],
        [
            Field("input", NAME, "The input's name."),
            Field("value", Checked("InputValue", "−1 to 1, or a boolean"), "The input's new value. 0 releases it."),  # noqa: RUF001
        ],
    ),
    Command(
        "release_inputs", "Releases every input of the actor, and stops every skill that is being held.", [ON_ACTOR]
    ),
    Command(
        "target",
        "Sets the actor's target.",
        [ON_ACTOR],
        [
            Field("target", Nullable(ID), "The new target, or null for none."),
        ],
    ),
    Command(
        "use",
        "Asks to use a skill.",
        [TIMED],
        [
            _SKILL,
            Field(
                "target",
                Nullable(ID),
                "The actor to use the skill on. The default is the actor's own target, and null is no target.",
                optional=True,
            ),
            Field("at", Nullable(POINT), "The point to aim the skill at.", optional=True),
        ],
    ),
    Command("stop", "Stops a skill that is being held, as releasing its key would.", [TIMED], [_SKILL]),
    Command(
        "interrupt",
        "Interrupts every running skill of the actor, and drops its waiting requests.",
        [ON_ACTOR, INTERRUPTION],
    ),
    Command(
        "add_skill",
        "Gives the actor a skill.",
        [ON_ACTOR],
        [
            _SKILL,
            Field(
                "instance",
                NAME,
                "A name for whatever granted the skill, such as an item. A kind's own skills have the empty name.",
                optional=True,
            ),
        ],
    ),
    Command(
        "remove_skill",
        "Takes back a grant of a skill. The actor loses the skill with its last grant.",
        [ON_ACTOR],
        [
            _SKILL,
            Field("instance", Nullable(NAME), "The grant to take back. The default is all of them.", optional=True),
        ],
    ),
    Command(
        "set_stats",
        "Sets the base values of some of the actor's stats.",
        [ON_ACTOR],
        [
            Field("stats", STAT_VALUES, "The new base of each stat."),
        ],
    ),
    Command(
        "apply",
        "Applies effects, with the actor as their owner.",
        [ON_ACTOR],
        [
            Field(
                "effects",
                ListOf(DATA),
                "The effects, written as in the game file.",
                see="../guides/stats.md#change-a-stat",
            ),
        ],
    ),
    Command("set_state", "Forces a layer of an animation controller to play a clip.", [ON_CONTROLLER, CLIP_CHANGE]),
    Command(
        "set_controller",
        "Connects a controller asset to an animation controller.",
        [ON_CONTROLLER],
        [
            Field("asset", Nullable(NAME), "The asset to connect, or null to disconnect."),
        ],
    ),
    Command(
        "configure",
        "Changes the settings of an animation controller. A setting that is left out stays as it is.",
        [ON_CONTROLLER],
        [
            Field(
                "fps",
                Checked("ControllerFps", "0 to 120"),
                "How many times a second the controller updates. With 0 it updates on every tick.",
                optional=True,
            ),
            Field(
                "speed",
                Checked("ControllerSpeed", "0.01 to 5"),
                "How fast the controller's clock runs, where 1 is real time.",
                optional=True,
            ),
            Field("enabled", FLAG, "Whether the controller's clock runs.", optional=True),
        ],
    ),
    Command("restart", "Sends every layer of an animation controller back to its entry clip.", [ON_CONTROLLER]),
    Command(
        "update",
        "Updates an animation controller at once, if an update is due on this tick.",
        [ON_CONTROLLER],
        [
            Field("force", FLAG, "Whether to update the controller even if no update is due.", optional=True),
        ],
    ),
    Command(
        "join",
        "Makes a player's actor. The server gives this command for each client that joins to play.",
        [ARRIVAL],
        [
            Field(
                "player", Checked("PlayerId", "text"), "The player's id. The default is the actor's id.", optional=True
            ),
            Field("kind", Nullable(NAME), "The actor's kind. The default is the game's `player` kind.", optional=True),
            Field(
                "stats",
                STAT_VALUES,
                "The stats that the actor starts with, in place of its kind's values.",
                optional=True,
            ),
            Field("skills", ListOf(NAME), "Skills for the actor besides those of its kind.", optional=True),
            Field(
                "data",
                Nullable(DATA),
                "Anything for every client to know of the player, such as a skin.",
                optional=True,
            ),
            Field("private", Nullable(DATA), "Anything for game code alone to know of the player.", optional=True),
        ],
        see="../guides/players.md",
    ),
    Command("leave", "Removes the player who owns the actor, and the actor too.", [ON_ACTOR]),
    Command(
        "drop",
        "Tells game code that the actor's player has lost its connection. The server gives this command.",
        [ON_ACTOR],
        see="../guides/backend.md#hear-of-a-drop-and-a-resume",
    ),
    Command(
        "resume",
        "Tells game code that a player who dropped is connected again. The server gives this command.",
        [ON_ACTOR],
        see="../guides/backend.md#hear-of-a-drop-and-a-resume",
    ),
    Command(
        "answer",
        "Ends a call that game code has made with `ctx.ask`. The server gives this command when the service replies.",
        own=[
            Field(
                "call",
                Nullable(Checked("Uid", "whole number")),
                "The call's number. The default is the oldest call that is waiting.",
                optional=True,
            ),
            Field("service", Nullable(NAME), "Only a call to this service is answered.", optional=True),
            Field("data", Nullable(DATA), "The service's reply.", optional=True),
            Field("error", Nullable(NAME), "Why the call failed, such as `timeout`.", optional=True),
        ],
        see="../guides/backend.md#test-a-call",
    ),
    Command("respawn", "Starts the actor afresh, with the same id.", [ON_ACTOR], see="../guides/matches.md#respawning"),
    Command(
        "rename",
        "Changes the actor's display name. Of players, only a guest may send this, since a ticket fixes a name.",
        [ON_ACTOR],
        [
            Field("name", Checked("PlayerName", "text"), "The new display name."),
        ],
    ),
    Command(
        "ready",
        "Says that the actor's player is ready. `room.ready` holds once all players are, and a new phase clears it.",
        [ON_ACTOR],
        [Field("ready", FLAG, "Whether the player is ready. The default is true.", optional=True)],
        see="../guides/phases.md#a-lobby",
    ),
    Command(
        "choose",
        "Turns a player's actor into one of the kinds that the room's current phase offers.",
        [ON_ACTOR],
        [Field("kind", NAME, "One of the kinds in the phase's `choose`.")],
        see="../guides/phases.md#a-lobby",
    ),
    Command(
        "set_phase",
        "Ends the room's current phase with this tick, and starts the named one.",
        own=[Field("phase", NAME, "The phase's name under `room.phases`.")],
        see="../guides/phases.md",
    ),
    Command(
        "run_script",
        "Starts a script on the actor or the room.",
        [ON_ACTOR_OR_ROOM],
        [
            Field("script", NAME, "The script's name."),
            Field("args", Nullable(DATA), "The script's arguments.", optional=True),
        ],
    ),
    Command(
        "cancel_script",
        "Cancels the scripts of the actor or the room. By default it cancels all of them.",
        [ON_ACTOR_OR_ROOM],
        [
            Field("script", Nullable(NAME), "Only scripts of this name are cancelled.", optional=True),
            Field(
                "uid",
                Nullable(Checked("Uid", "whole number")),
                "Only the script with this `uid` is cancelled.",
                optional=True,
            ),
        ],
    ),
    Command(
        "message",
        "Sends a message to the game's hooks, and to the scripts of the actor or the room.",
        [ON_ACTOR_OR_ROOM],
        [
            Field("name", NAME, "The message's name."),
            Field("data", Nullable(DATA), "The message's contents.", optional=True),
            Field(
                "script",
                Nullable(NAME),
                "Only scripts of this name get the message, and no hook does.",
                optional=True,
                audience=Audience.SERVER,
            ),
        ],
    ),
    Command(
        "set_up",
        "Gives a new room its starting variables, data and labels. The server sends this itself, as the first command "
        "of tick 0, so you need it only in a scenario. It is refused on later ticks.",
        own=[
            Field("variables", STAT_VALUES, "The starting value of each of these variables.", optional=True),
            Field("data", Nullable(DATA), "Anything for game code to read as `ctx.room_data`.", optional=True),
            Field("labels", Nullable(LABELS), "The labels by which the matchmaker finds the room.", optional=True),
        ],
        see="../guides/rooms.md#start-a-room-with-variables-and-data",
    ),
    Command(
        "set_labels",
        "Replaces the labels by which the matchmaker finds the room.",
        own=[Field("labels", Nullable(LABELS), "All of the new labels. With null, the room is offered to no party.")],
        see="../guides/rooms.md#change-a-rooms-labels",
    ),
    Command(
        "set_variables",
        "Sets some of the room's variables.",
        own=[
            Field("variables", STAT_VALUES, "The new value of each variable."),
        ],
    ),
    Command(
        "end",
        "Ends the match with this tick, and gives its result.",
        own=[
            Field("outcome", NAME, "A word for how the match ended. The default is `ended`.", optional=True),
            Field("data", Nullable(DATA), "Any other data for the result to carry.", optional=True),
            Field(
                "private", Nullable(DATA), "Data to add to the part of the result that no client gets.", optional=True
            ),
        ],
    ),
    Command("close", "Closes the room with this tick, with no result."),
    Command(
        "aim",
        "Turns the actor's body. With neither `at` nor `angle`, the body faces the way that it walks.",
        [TIMED],
        [
            Field("at", Nullable(POINT), "A point for the body to keep facing.", optional=True),
            Field("angle", Nullable(DEGREES), "A direction for the body to face, in place of `at`.", optional=True),
        ],
    ),
    Command(
        "go_to",
        "Has the actor walk to a point, round any walls. Pressing a walking key or moving the stick ends the walk.",
        [ON_ACTOR],
        [Field("at", Nullable(POINT), "The point to walk to, or null to stop.")],
        see="../guides/paths.md#send-a-player-to-a-point",
    ),
    Command(
        "place",
        "Moves the actor's body at once.",
        [ON_ACTOR],
        [
            Field(
                "at",
                Nullable(POINT_OR_NAME),
                "The body's new position, which is kept within the bounds.",
                optional=True,
            ),
            Field("facing", Nullable(DEGREES), "The body's new facing.", optional=True),
        ],
    ),
]

# The commands that a player may send over the socket, each for the player's own actor.
FROM_PLAYERS = ("input", "use", "stop", "target", "aim", "go_to", "message", "rename", "ready", "choose")
