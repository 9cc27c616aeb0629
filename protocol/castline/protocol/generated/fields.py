# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
"""The fields of events and of shown state, and who is sent each event."""

from typing import Final

# The fields of each event, besides `tick`, `event` and `actor`.
EVENT_FIELDS: Final[dict[str, tuple[str, ...]]] = {
    "spawn": ("kind", "name", "team", "by_sight", "was"),
    "despawn": ("by_sight",),
    "action": ("action", "triggered", "pressed", "released", "valid"),
    "phase": ("skill", "state", "phase", "target", "ends", "reason", "region"),
    "channel": ("channel", "holder"),
    "stat": ("stat", "value", "max"),
    "target": ("target",),
    "skill": ("skill", "change"),
    "clip": (
        "controller",
        "layer",
        "actionclip",
        "playback_time",
        "previous",
        "previous_time",
        "transition",
        "transition_source",
        "transition_duration",
        "blend_time",
        "blend",
        "playback_speed",
        "previous_speed",
        "weight",
        "weights",
        "previous_weights",
    ),
    "mix": ("controller", "layer", "playback_speed", "weight", "weights"),
    "clip_event": ("controller", "layer", "clip", "name", "value"),
    "controller": ("controller", "asset", "fps", "speed", "enabled"),
    "request": ("skill", "outcome", "reason", "waiting", "cause", "message"),
    "cooldown": ("skill", "ends"),
    "cooldown_kept": ("skill", "started", "ends"),
    "combo": ("skill", "state", "ends"),
    "blockers": ("skill", "blockers", "message"),
    "charges": ("skill", "charges", "recharged"),
    "motion": ("x", "y", "vx", "vy", "facing", "placed"),
    "hit": ("source", "skill", "outcome"),
    "chain": ("target", "source", "skill"),
    "effect": ("source", "skill", "status", "stat", "amount", "absorbed", "tags"),
    "status": ("change", "uid", "status", "source", "stacks", "strength", "shield", "started", "ends"),
    "object": (
        "change",
        "uid",
        "name",
        "source",
        "team",
        "x",
        "y",
        "vx",
        "vy",
        "facing",
        "started",
        "ends",
        "region",
        "by_sight",
    ),
    "wall": ("change", "uid", "name", "segments", "filled", "team", "ends", "by_sight"),
    "join": ("player", "kind", "name"),
    "leave": ("player", "kind", "name", "stats"),
    "drop": ("player", "kind", "name"),
    "resume": ("player", "kind", "name"),
    "ask": ("service", "call", "player", "request", "timeout"),
    "answer": ("service", "call", "player", "request", "data", "error"),
    "notice": ("name", "player", "data"),
    "death": ("source", "skill"),
    "revive": ("source", "skill"),
    "respawn": (),
    "rename": ("name",),
    "script": ("script", "uid", "change"),
    "cue": ("script", "uid", "data"),
    "custom": ("name", "data", "to", "source", "skill"),
    "variable": ("variable", "value"),
    "room_phase": ("phase", "ends"),
    "seat": ("ready", "is_bot"),
    "result": ("outcome", "data", "variables", "actors", "left", "private"),
    "warning": ("message", "callback"),
    "error": ("do", "error", "message", "code", "command"),
}
# The values that each enumerated field of an event may have. None stands for null or absent.
EVENT_CHOICES: Final[dict[str, dict[str, tuple[str | None, ...]]]] = {
    "phase": {"phase": ("requested", "windup", "active", "recovery", "idle", "interrupted")},
    "skill": {"change": ("added", "removing")},
    "request": {"outcome": ("queued", "buffered", "refused"), "waiting": ("queued", "buffered", None)},
    "hit": {"outcome": ("landed", "cancelled")},
    "status": {"change": ("applied", "changed", "ended", "resisted")},
    "object": {"change": ("made", "changed", "ended")},
    "wall": {"change": ("up", "down")},
}
# The fields that name an actor other than the event's own.
REFERENCES: Final = ("target", "source")
PHASES: Final = ("requested", "windup", "active", "recovery", "idle", "interrupted")

# A `custom` event is in neither of these two sets. It goes to all, or to the players that its `to` lists.
SHOWN_TO_ALL: Final = frozenset(
    (
        "spawn",
        "despawn",
        "action",
        "phase",
        "channel",
        "stat",
        "target",
        "skill",
        "clip",
        "mix",
        "clip_event",
        "controller",
        "motion",
        "hit",
        "chain",
        "effect",
        "status",
        "object",
        "wall",
        "death",
        "revive",
        "respawn",
        "rename",
        "cue",
        "variable",
        "room_phase",
        "seat",
        "result",
    )
)
SHOWN_TO_OWNER: Final = frozenset(("request", "cooldown", "cooldown_kept", "combo", "blockers", "charges"))
# The events that report a problem. They go to the log or to whoever gave the command.
DIAGNOSTIC_EVENTS: Final = frozenset(("warning", "error"))

# The fields of an actor's state, besides `actor`.
STATE_FIELDS: Final = (
    "kind",
    "name",
    "target",
    "stats",
    "actions",
    "channels",
    "skills",
    "controllers",
    "cues",
    "team",
    "body",
    "statuses",
    "maxima",
    "seat",
    "data",
)
# The fields of a skill's state that players other than the actor's owner may be shown.
PUBLIC_SKILL_FIELDS: Final = ("state", "phase", "started", "ends", "target")
ROOM_STATE_FIELDS: Final = ("variables", "cues", "result", "phase", "ends", "objects", "walls")
MOTION_FIELDS: Final = ("x", "y", "vx", "vy", "facing")
STATUS_FIELDS: Final = ("uid", "status", "source", "stacks", "strength", "shield", "started", "ends")
OBJECT_FIELDS: Final = ("uid", "name", "source", "team", "x", "y", "vx", "vy", "facing", "started", "ends", "region")
