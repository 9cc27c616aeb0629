# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
"""A class for each frequent event. None in an optional field means that the field is absent."""

from collections.abc import Container

from castline.protocol.emitted import Emitted
from castline.protocol.events import Event, Number


class ActionEvent(Emitted):
    """An input action was pressed or released. The server sends nothing while the action stays held."""

    event = "action"

    def __init__(
        self, tick: int, actor: str, action: str, triggered: bool, pressed: bool, released: bool, valid: bool
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.action = action
        self.triggered = triggered
        self.pressed = pressed
        self.released = released
        self.valid = valid

    def as_map(self) -> Event:
        return {
            "tick": self.tick,
            "event": "action",
            "actor": self.actor,
            "action": self.action,
            "triggered": self.triggered,
            "pressed": self.pressed,
            "released": self.released,
            "valid": self.valid,
        }


class PhaseEvent(Emitted):
    """A skill has entered a phase."""

    event = "phase"

    def __init__(
        self,
        tick: int,
        actor: str,
        skill: str,
        state: str,
        phase: str,
        target: str | None,
        ends: int | None,
        reason: str | None = None,
        region: Event | None = None,
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.skill = skill
        self.state = state
        self.phase = phase
        self.target = target
        self.ends = ends
        self.reason = reason
        self.region = region

    def as_map(self) -> Event:
        event: Event = {
            "tick": self.tick,
            "event": "phase",
            "actor": self.actor,
            "skill": self.skill,
            "state": self.state,
            "phase": self.phase,
            "target": self.target,
            "ends": self.ends,
        }
        if self.reason is not None:
            event["reason"] = self.reason
        if self.region is not None:
            event["region"] = self.region
        return event

    def masked(self, known: Container[str]) -> Emitted:
        target = self.target if self.target in known else None
        return PhaseEvent(
            self.tick, str(self.actor), self.skill, self.state, self.phase, target, self.ends, self.reason, self.region
        )


class ChannelEvent(Emitted):
    """A skill has taken a channel, or the channel has become free."""

    event = "channel"

    def __init__(self, tick: int, actor: str, channel: str, holder: tuple[str, str] | None) -> None:
        self.tick = tick
        self.actor = actor
        self.channel = channel
        self.holder = holder

    def as_map(self) -> Event:
        return {
            "tick": self.tick,
            "event": "channel",
            "actor": self.actor,
            "channel": self.channel,
            "holder": None if self.holder is None else {"skill": self.holder[0], "state": self.holder[1]},
        }


class StatEvent(Emitted):
    """A stat ended the tick with a new value or maximum. Only the owner is told of a private stat."""

    event = "stat"

    def __init__(self, tick: int, actor: str, stat: str, value: Number, max: Number | None = None) -> None:
        self.tick = tick
        self.actor = actor
        self.stat = stat
        self.value = value
        self.max = max

    def as_map(self) -> Event:
        event: Event = {"tick": self.tick, "event": "stat", "actor": self.actor, "stat": self.stat, "value": self.value}
        if self.max is not None:
            event["max"] = self.max
        return event


class TargetEvent(Emitted):
    """The actor's target has changed."""

    event = "target"

    def __init__(self, tick: int, actor: str, target: str | None) -> None:
        self.tick = tick
        self.actor = actor
        self.target = target

    def as_map(self) -> Event:
        return {"tick": self.tick, "event": "target", "actor": self.actor, "target": self.target}

    def masked(self, known: Container[str]) -> Emitted:
        target = self.target if self.target in known else None
        return TargetEvent(self.tick, str(self.actor), target)


class ClipEvent(Emitted):
    """A layer of an animation controller has entered a clip."""

    event = "clip"

    def __init__(
        self,
        tick: int,
        actor: str,
        controller: str,
        layer: str,
        actionclip: str | None,
        playback_time: Number,
        previous: str | None,
        previous_time: Number,
        transition: str | None,
        transition_source: str | None,
        transition_duration: Number,
        blend_time: Number,
        blend: Number,
        playback_speed: Number | None = None,
        previous_speed: Number | None = None,
        weight: Number | None = None,
        weights: dict[str, Number] | None = None,
        previous_weights: dict[str, Number] | None = None,
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.controller = controller
        self.layer = layer
        self.actionclip = actionclip
        self.playback_time = playback_time
        self.previous = previous
        self.previous_time = previous_time
        self.transition = transition
        self.transition_source = transition_source
        self.transition_duration = transition_duration
        self.blend_time = blend_time
        self.blend = blend
        self.playback_speed = playback_speed
        self.previous_speed = previous_speed
        self.weight = weight
        self.weights = weights
        self.previous_weights = previous_weights

    def as_map(self) -> Event:
        event: Event = {
            "tick": self.tick,
            "event": "clip",
            "actor": self.actor,
            "controller": self.controller,
            "layer": self.layer,
            "actionclip": self.actionclip,
            "playback_time": self.playback_time,
            "previous": self.previous,
            "previous_time": self.previous_time,
            "transition": self.transition,
            "transition_source": self.transition_source,
            "transition_duration": self.transition_duration,
            "blend_time": self.blend_time,
            "blend": self.blend,
        }
        if self.playback_speed is not None:
            event["playback_speed"] = self.playback_speed
        if self.previous_speed is not None:
            event["previous_speed"] = self.previous_speed
        if self.weight is not None:
            event["weight"] = self.weight
        if self.weights is not None:
            event["weights"] = self.weights
        if self.previous_weights is not None:
            event["previous_weights"] = self.previous_weights
        return event


class RequestEvent(Emitted):
    """A request to use a skill could not start at once, and is waiting or was refused."""

    event = "request"

    def __init__(
        self,
        tick: int,
        actor: str,
        skill: str,
        outcome: str,
        waiting: str | None,
        reason: str | None = None,
        cause: str | None = None,
        message: str | None = None,
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.skill = skill
        self.outcome = outcome
        self.waiting = waiting
        self.reason = reason
        self.cause = cause
        self.message = message

    def as_map(self) -> Event:
        event: Event = {
            "tick": self.tick,
            "event": "request",
            "actor": self.actor,
            "skill": self.skill,
            "outcome": self.outcome,
        }
        if self.reason is not None:
            event["reason"] = self.reason
        event["waiting"] = self.waiting
        if self.cause is not None:
            event["cause"] = self.cause
        if self.message is not None:
            event["message"] = self.message
        return event


class CooldownEvent(Emitted):
    """A skill's cooldown has begun. When a respawn resets a cooldown, `ends` is the current tick."""

    event = "cooldown"

    def __init__(self, tick: int, actor: str, skill: str, ends: int) -> None:
        self.tick = tick
        self.actor = actor
        self.skill = skill
        self.ends = ends

    def as_map(self) -> Event:
        return {"tick": self.tick, "event": "cooldown", "actor": self.actor, "skill": self.skill, "ends": self.ends}


class ComboEvent(Emitted):
    """A combo has moved on to its next step, or was reset to its first."""

    event = "combo"

    def __init__(self, tick: int, actor: str, skill: str, state: str, ends: int | None) -> None:
        self.tick = tick
        self.actor = actor
        self.skill = skill
        self.state = state
        self.ends = ends

    def as_map(self) -> Event:
        return {
            "tick": self.tick,
            "event": "combo",
            "actor": self.actor,
            "skill": self.skill,
            "state": self.state,
            "ends": self.ends,
        }


class BlockersEvent(Emitted):
    """The reasons why a skill cannot be used have changed."""

    event = "blockers"

    def __init__(self, tick: int, actor: str, skill: str, blockers: list[str], message: str | None = None) -> None:
        self.tick = tick
        self.actor = actor
        self.skill = skill
        self.blockers = blockers
        self.message = message

    def as_map(self) -> Event:
        event: Event = {
            "tick": self.tick,
            "event": "blockers",
            "actor": self.actor,
            "skill": self.skill,
            "blockers": self.blockers,
        }
        if self.message is not None:
            event["message"] = self.message
        return event


class MotionEvent(Emitted):
    """A body's velocity or facing has changed, or the body was placed. It moves straight on until its next event."""

    event = "motion"

    def __init__(
        self, tick: int, actor: str, x: float, y: float, vx: float, vy: float, facing: float, placed: bool | None = None
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        self.facing = facing
        self.placed = placed

    def as_map(self) -> Event:
        event: Event = {
            "tick": self.tick,
            "event": "motion",
            "actor": self.actor,
            "x": self.x,
            "y": self.y,
            "vx": self.vx,
            "vy": self.vy,
            "facing": self.facing,
        }
        if self.placed is not None:
            event["placed"] = self.placed
        return event


class HitEvent(Emitted):
    """A hit has reached the actor, who is its victim."""

    event = "hit"

    def __init__(self, tick: int, actor: str, source: str | None, skill: str | None, outcome: str) -> None:
        self.tick = tick
        self.actor = actor
        self.source = source
        self.skill = skill
        self.outcome = outcome

    def as_map(self) -> Event:
        return {
            "tick": self.tick,
            "event": "hit",
            "actor": self.actor,
            "source": self.source,
            "skill": self.skill,
            "outcome": self.outcome,
        }

    def masked(self, known: Container[str]) -> Emitted:
        source = self.source if self.source in known else None
        return HitEvent(self.tick, str(self.actor), source, self.skill, self.outcome)


class EffectEvent(Emitted):
    """An effect has changed a stat that is marked `announce`. Only the owner is told of a private stat."""

    event = "effect"

    def __init__(
        self,
        tick: int,
        actor: str,
        source: str | None,
        skill: str | None,
        status: str | None,
        stat: str,
        amount: Number,
        absorbed: Number,
        tags: list[str],
    ) -> None:
        self.tick = tick
        self.actor = actor
        self.source = source
        self.skill = skill
        self.status = status
        self.stat = stat
        self.amount = amount
        self.absorbed = absorbed
        self.tags = tags

    def as_map(self) -> Event:
        return {
            "tick": self.tick,
            "event": "effect",
            "actor": self.actor,
            "source": self.source,
            "skill": self.skill,
            "status": self.status,
            "stat": self.stat,
            "amount": self.amount,
            "absorbed": self.absorbed,
            "tags": self.tags,
        }

    def masked(self, known: Container[str]) -> Emitted:
        source = self.source if self.source in known else None
        return EffectEvent(
            self.tick,
            str(self.actor),
            source,
            self.skill,
            self.status,
            self.stat,
            self.amount,
            self.absorbed,
            self.tags,
        )
