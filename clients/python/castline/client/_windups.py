"""Predicts a skill's wind-up, so that it shows before the server answers.

The prediction runs none of the game's rules. It only reads the mirrored state, to see whether the skill is ready.
"""

from typing import Any, Final

from castline.protocol.clips import ActiveClip, Clip
from castline.protocol.events import State

Windup = dict[str, Any]

# The server holds a run's speed within these bounds.
_SLOWEST_RUN: Final = 0.01
_FASTEST_RUN: Final = 100


def state_info(game: dict[str, Any], skill: str, state: str) -> dict[str, Any]:
    states: list[dict[str, Any]] = game["skills"][skill]["states"]
    return next(info for info in states if info["id"] == state)


def skills_on(game: dict[str, Any], actor: State, input_name: str) -> list[str]:
    """List the actor's skills that an input would use, through a key binding or a slot."""
    kind = game["kinds"][actor["kind"]]
    actions = [name for name, action in kind["actions"].items() if input_name in action["inputs"]]
    slotted = dict(zip(actor["skills"], kind["slots"], strict=False))
    return [skill for skill in actor["skills"] if kind["keys"].get(skill) in actions or slotted.get(skill) in actions]


def ready_state(game: dict[str, Any], actor: State, skill: str, guessed: list[Windup]) -> str | None:
    """Return the state that a use of the skill would start, or None if the client knows of anything that blocks it."""
    held = actor["skills"].get(skill)
    is_guessed = any(windup["skill"] == skill for windup in guessed)
    if held is None or held["phase"] != "idle" or held["blockers"] or is_guessed:
        return None
    taken = [
        channel for windup in guessed for channel in state_info(game, windup["skill"], windup["state"])["occupies"]
    ]
    needed = state_info(game, skill, held["state"])["occupies"]
    return None if any(actor["channels"][channel] or channel in taken for channel in needed) else str(held["state"])


def blended_into(
    layer: dict[str, Any], clips: dict[str, Clip], animation: dict[str, Any], stats: dict[str, float], seconds: float
) -> dict[str, Any]:
    """Return what a layer would be playing if it had begun to blend into a skill's animation `seconds` ago."""
    active = ActiveClip()
    active.restore(layer, 0.0, clips)
    speed = stats.get(animation.get("speed_stat", ""), animation.get("speed", 1.0))
    speed = min(max(speed, _SLOWEST_RUN), _FASTEST_RUN)
    active.enter(clips[animation["clip"]], 0.0, 0.0, animation["fade"], None, None, speed)
    return {"layer": layer["layer"], "weight": layer["weight"], **active.fields(seconds)}
