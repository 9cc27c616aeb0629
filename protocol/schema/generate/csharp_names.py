"""Where the C# client's public classes differ from what the schema alone would give.

A new event, record or field needs no entry here. A field is named as `Record.field` or `event.field`.
"""

from dataclasses import dataclass

from ..state import ACTIVE_CLIP


@dataclass(frozen=True)
class Property:
    """One C# property. `read` is the expression that the constructor gives it, in terms of `data`."""

    name: str
    type: str
    read: str | None
    doc: str
    access: str = "public"


# UnityEngine has a Motion of its own, and the other names would be vague in a game's code.
CLASS_NAMES = {
    "Motion": "BodyMotion",
    "Status": "StatusState",
    "Result": "MatchResult",
    "Game": "GameInfo",
    "Shape": "ShapeInfo",
    "LayerState": "ActiveClip",
    "clip_event": "ClipMarkEvent",
}
# These are read on every frame, so they are values and cost the garbage collector nothing.
STRUCTS = {"Motion": "readonly", "Cooldown": "readonly", "WorldObject": "", "ActiveClip": ""}
BASE_CLASSES = {"Label"}
# Records that get no class, because they are handwritten, part of another class, or not used by this client.
NOT_DECLARED = {
    "LayerState",
    "ControllerSettings",
    "ProjectileInfo",
    "AreaInfo",
    "AnimationInfo",
    "ClipEventInfo",
    "TransitionInfo",
}
INTERNAL_CLASSES = {"RoomState"}
# Records with one field, which are read as that field.
UNWRAPPED = {"ActionState", "ActionInfo", "AssetInfo"}
# A record that lends its fields to another is usually flattened. These become one property, of the given name.
GROUPED = {
    "Motion": "Motion",
    "ActiveClip": "Clip",
    "WorldObject": "Object",
    "StandingWall": "Wall",
    "Cue": "Cue",
    "Result": "Result",
    "SeatState": "Seat",
}

PROPERTY_NAMES = {"ActiveClip.actionclip": "ActionClip", "SkillInfo.toggle": "IsToggle"}
INTERNAL = {"BodyInfo.moves_with", "BodyInfo.turns_with", "BodyInfo.stopped_by", "BodyInfo.locks_on", "StateInfo.pace"}

# Types other than the usual, each with the expression that reads it from `{}`.
_INT, _MAYBE_INT, _DOUBLE = ("int", "(int){}.Whole"), ("int?", "(int?){}.WholeOrNull"), ("double", "{}.Number")
_WALLS = "IReadOnlyList<Wall>", "{}.ToArray(wall => new Wall(wall))"
TYPES = {
    "Game.tick_rate": _INT,
    "Game.send_rate": _MAYBE_INT,
    "charges.charges": _INT,
    "SkillState.charges": _MAYBE_INT,
    "SkillInfo.charges": _MAYBE_INT,
    "controller.fps": _DOUBLE,
    "ControllerState.fps": _DOUBLE,
    "Status.stacks": _DOUBLE,
    "ObjectInfo.radius": _DOUBLE,
    "ObjectInfo.after": ("long", "{}.Whole"),
    "WorldObject.ends": ("long?", "{}.WholeOrNull"),
    "Result.outcome": ("string?", "{}.Text"),
    **dict.fromkeys(("SpaceInfo.walls", "DoorInfo.segments", "StandingWall.segments"), _WALLS),
    "SpaceInfo.blocks": ("IReadOnlyList<IReadOnlyList<Point>>", "{}.ToArray(block => block.ToArray(Point.Read))"),
    "ZoneInfo.points": ("IReadOnlyList<Point>", "{}.ToArray(Point.Read)"),
}
# An absent list or map is usually read as an empty one. These are null instead.
NULL_WHEN_ABSENT = {"ActiveClip.weights", "ActiveClip.previous_weights", "mix.weights"}

OMITTED = {
    *("Game.announced", "Game.names", "SpaceInfo.max_rewind", "LayerInfo.transitions", "ClipInfo.events"),
    *("ObjectInfo.is", "ObjectInfo.length", "ObjectInfo.offset", "ObjectInfo.angle", "ObjectInfo.width"),
    *("status.strength", "status.shield", "status.started", "status.ends", "clip.layer"),
}
# Fields that are replaced by these properties.
REPLACED = {
    "ActiveClip.weight": [
        Property("Layer", "string", 'data["layer"].Name', "The layer's name."),
        Property("Weight", "double", None, "The layer's weight."),
        Property("SentWeight", "double?", 'data["weight"].NumberOrNull', ACTIVE_CLIP.fields["weight"].doc, "internal"),
        Property(
            "Progress", "double", None, "The share of the clip that has played, which is what Unity's Animator takes."
        ),
        Property("PreviousProgress", "double", None, "The share of the previous clip that has played."),
    ],
    "status.stacks": [
        Property(
            "State",
            "StatusState?",
            'data["stacks"].IsNull ? null : new StatusState(data)',
            "The status as it stands, or null if it has ended or was resisted.",
        ),
    ],
    "ObjectInfo.shape": [
        Property(
            "Area",
            "ShapeInfo?",
            'data["is"].Text == "area" ? new ShapeInfo(data) : null',
            "The shape of an area, or null for a projectile.",
        ),
    ],
    "BodyInfo.speed": [
        Property(
            "Speed", "double?", 'data["speed"].NumberOrNull', "The walking speed, if it is a plain number.", "internal"
        ),
        Property(
            "SpeedStat",
            "string?",
            'data["speed"].Text',
            "The stat that holds the walking speed, if one does.",
            "internal",
        ),
    ],
    "StateInfo.animation": [
        Property("Animation", "Data", 'data["animation"]', "The clip that the state plays.", "internal"),
    ],
    "SpaceInfo.bounds": [
        Property("Low", "Point", 'Point.Read(data["bounds"][0])', "The lower left corner of the arena."),
        Property("High", "Point", 'Point.Read(data["bounds"][1])', "The upper right corner of the arena."),
    ],
}
