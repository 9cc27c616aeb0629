"""The events that a room gives, the state of an actor, and who is shown what."""

from typing import Any, Final

Event = dict[str, Any]
State = dict[str, Any]

ACTIVE_CLIP_FIELDS: Final = (
    "actionclip",
    "playback_time",
    "previous",
    "previous_time",
    "transition",
    "transition_source",
    "transition_duration",
    "blend_time",
    "blend",
)

# Besides `tick`, `event` and `actor`.
EVENT_FIELDS: Final[dict[str, tuple[str, ...]]] = {
    "spawn": ("kind", "name"),
    "despawn": (),
    "action": ("action", "triggered", "pressed", "released", "valid"),
    "phase": ("skill", "state", "phase", "target", "ends", "reason"),
    "channel": ("channel", "holder"),
    "stat": ("stat", "value"),
    "target": ("target",),
    "skill": ("skill", "change"),
    "clip": ("controller", "layer", *ACTIVE_CLIP_FIELDS),
    "controller": ("controller", "asset", "fps", "speed", "enabled"),
    "request": ("skill", "outcome", "reason", "cause", "waiting"),
    "cooldown": ("skill", "ends"),
    "cooldown_kept": ("skill", "started", "ends"),
    "combo": ("skill", "state", "ends"),
    "blockers": ("skill", "blockers"),
    "join": ("player", "kind", "name"),
    "leave": ("player", "kind", "name"),
    "respawn": (),
    "script": ("script", "uid", "change"),
    "cue": ("script", "uid", "data"),
    "custom": ("name", "data", "to"),
    "variable": ("variable", "value"),
    "result": ("outcome", "data", "variables", "actors"),
    "warning": ("message", "callback"),
    "error": ("do", "error", "message", "code", "command"),
}

STATE_FIELDS: Final = ("kind", "name", "target", "stats", "actions", "channels", "skills", "controllers", "cues")
ROOM_STATE_FIELDS: Final = ("variables", "cues", "result")

SHOWN_TO_ALL: Final = frozenset(
    ("spawn", "despawn", "action", "phase", "channel", "stat", "target", "skill", "clip", "controller")
) | frozenset(("respawn", "cue", "variable", "result"))
# A `custom` event goes to all, or to the players that its `to` lists.
SHOWN_TO_OWNER: Final = frozenset(("request", "cooldown", "cooldown_kept", "combo", "blockers"))


def plain_number(value: float) -> float:
    """A whole number as an int, which is shorter in JSON and in MessagePack."""
    whole = int(value)
    return whole if whole == value else value


def public_state(state: State) -> State:
    """What players other than its owner are shown of an actor."""
    return {**state, "skills": {name: public_skill(skill) for name, skill in state["skills"].items()}}


def public_skill(skill: dict[str, Any]) -> dict[str, Any]:
    shown = {} if skill["phase"] == "idle" else {"state": skill["state"]}
    for field in ("phase", "started", "ends", "target"):
        shown[field] = skill[field]
    return shown
