"""Works out what an animation layer is playing from its controller's clock.

A playing clip is never advanced step by step. The layer remembers when it entered the clip, and the clip's position and
the progress of any blend are computed from the clock when they are asked for. The server and the Python client share
this code, so a clip costs no work and no bytes between the events that change it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import floor
from typing import Any

from castline.protocol.clock import EPSILON, Clock
from castline.protocol.events import Number, in_millionths, plain_number
from castline.protocol.generated.compact import ClipEvent


def shown_time(seconds: float) -> Number:
    return in_millionths(seconds) if seconds else 0


def shown_weights(weights: dict[str, float]) -> dict[str, Number]:
    return {name: plain_number(weight) for name, weight in weights.items()}


@dataclass(frozen=True, slots=True)
class Clip:
    """One animation clip of a layer. Its `length` is in seconds."""

    name: str
    length: float
    loop: bool
    speed: float

    def position(self, time: float) -> float:
        """Wrap a time into the clip if the clip loops, and otherwise clamp the time to the clip."""
        if not self.loop:
            return max(0.0, min(time, self.length))
        return max(0.0, time - floor((time + EPSILON) / self.length) * self.length)


class ActiveClip:
    """The clip that one layer is playing, and the previous clip while that blends out.

    Each `now` is a reading of the controller's clock, in seconds.
    """

    __slots__ = (
        "clip",
        "entered",
        "offset",
        "previous",
        "previous_offset",
        "duration",
        "transition",
        "source",
        "speed",
        "previous_speed",
        "travelled",
        "weight",
        "weights",
        "previous_weights",
    )

    def __init__(self) -> None:
        self.clip: Clip | None = None
        self.entered = 0.0  # The controller's clock when the layer entered the clip.
        self.offset = 0.0  # The position in the clip when the layer entered it.
        self.previous: Clip | None = None
        self.previous_offset = 0.0
        self.duration = 0.0
        self.transition: str | None = None
        self.source: str | None = None
        self.speed = 1.0  # A factor on the clip's own speed, which a skill, a stat or a blend tree can set.
        self.previous_speed = 1.0
        self.travelled = 0.0  # Like `offset`, but for `progress`, which rises even when the clip plays backwards.
        self.weight: float | None = None  # The layer's weight, if that is an expression.
        self.weights: dict[str, float] | None = None  # The weight of each motion, if the clip is a blend tree.
        self.previous_weights: dict[str, float] | None = None

    def rate(self) -> float:
        return self.clip.speed * self.speed if self.clip else 0.0

    def progress(self, now: float) -> float:
        """Return how many seconds of the clip have played, in either direction."""
        return self.travelled + abs((now - self.entered) * self.clip.speed * self.speed) if self.clip else 0.0

    def remix(self, now: float, speed: float, weight: float | None, weights: dict[str, float] | None) -> None:
        """Change the speed and the weights, while the clip plays on from its present position."""
        self.weight, self.weights = weight, weights
        if self.clip is not None and speed != self.speed:
            time, progress, elapsed = self.time(now), self.progress(now), now - self.entered
            self.speed = speed
            self.offset = (time if self.clip.loop else self.clip.position(time)) - elapsed * self.rate()
            self.travelled = progress - elapsed * abs(self.rate())
        self.speed = speed

    def time(self, now: float) -> float:
        """Return the position in the clip, before it is wrapped or clamped to the clip's length."""
        return self.offset + (now - self.entered) * self.clip.speed * self.speed if self.clip else 0.0

    def is_blending(self, now: float) -> bool:
        return now - self.entered + EPSILON < self.duration

    def enter(
        self,
        clip: Clip | None,
        now: float,
        offset: float,
        duration: float,
        transition: str | None,
        source: str | None,
        speed: float,
    ) -> None:
        """Start `clip` at `offset` seconds, blending out of the present clip over `duration` seconds."""
        self.previous_offset = self.time(now)
        self.previous = self.clip
        self.clip = clip
        self.previous_speed, self.speed = self.speed, speed
        self.entered = now
        self.offset = clip.length - offset if clip and self.rate() < 0 else offset
        self.travelled = offset
        self.previous_weights, self.weights = self.weights, None
        self.duration = duration if clip and self.previous else 0.0
        self.transition = transition
        self.source = source

    def announcement(self, tick: int, actor: str, controller: str, layer: str) -> ClipEvent:
        """Return the event for a clip that has just been entered. It shows what `fields` does at that moment."""
        clip, previous, blending = self.clip, self.previous, self.is_blending(self.entered)
        previous_weights = self.previous_weights if blending else None
        return ClipEvent(
            tick,
            actor,
            controller,
            layer,
            actionclip=clip.name if clip else None,
            playback_time=shown_time(clip.position(self.offset)) if clip else 0,
            previous=previous.name if previous else None,
            previous_time=shown_time(previous.position(self.previous_offset)) if previous else 0,
            transition=self.transition if blending else None,
            transition_source=self.source if blending else None,
            transition_duration=self.duration if blending else 0,
            blend_time=0,
            blend=0 if blending else 1,
            playback_speed=None if self.speed == 1 else self.speed,
            previous_speed=None if self.previous_speed == 1 else self.previous_speed,
            weight=None if self.weight is None else plain_number(self.weight),
            weights=None if self.weights is None else shown_weights(self.weights),
            previous_weights=None if previous_weights is None else shown_weights(previous_weights),
        )

    def fields(self, now: float) -> dict[str, Any]:
        """Return the fields that a layer's state shows."""
        clip, previous = self.clip, self.previous
        blending = self.is_blending(now)
        elapsed = now - self.entered if blending else self.duration
        fields: dict[str, Any] = {
            "actionclip": clip.name if clip else None,
            "playback_time": shown_time(clip.position(self.time(now))) if clip else 0,
            "previous": previous.name if previous else None,
            "previous_time": (
                shown_time(previous.position(self.previous_offset + elapsed * previous.speed * self.previous_speed))
                if previous
                else 0
            ),
            "transition": self.transition if blending else None,
            "transition_source": self.source if blending else None,
            "transition_duration": self.duration if blending else 0,
            "blend_time": shown_time(elapsed) if blending else 0,
            "blend": shown_time(elapsed / self.duration) if blending else 1,
        }
        if self.speed != 1:
            fields["playback_speed"] = self.speed
        if self.previous_speed != 1:
            fields["previous_speed"] = self.previous_speed
        if self.weight is not None:
            fields["weight"] = plain_number(self.weight)
        if self.weights is not None:
            fields["weights"] = shown_weights(self.weights)
        if blending and self.previous_weights is not None:
            fields["previous_weights"] = shown_weights(self.previous_weights)
        return fields

    def restore(self, fields: Mapping[str, Any], now: float, clips: Mapping[str, Clip]) -> None:
        """Take on the state that `fields` has shown. A client does this with each `clip` event."""
        elapsed = fields["blend_time"]
        self.clip = clips.get(fields["actionclip"])
        self.previous = clips.get(fields["previous"])
        self.entered = now - elapsed
        self.speed, self.previous_speed = fields.get("playback_speed", 1), fields.get("previous_speed", 1)
        self.offset = fields["playback_time"] - elapsed * self.clip.speed * self.speed if self.clip else 0.0
        played = elapsed * self.previous.speed * self.previous_speed if self.previous else 0.0
        self.previous_offset = fields["previous_time"] - played
        self.duration = fields["transition_duration"]
        self.transition = fields["transition"]
        self.source = fields["transition_source"]
        self.weight, self.weights = fields.get("weight"), fields.get("weights")
        self.previous_weights = fields.get("previous_weights")


def controller_state(
    uid: int, asset: str | None, clock: Clock, layers: list[tuple[str, float, ActiveClip]], tick: int
) -> dict[str, Any]:
    """Return a controller's shown state at the end of `tick`, given each layer's name, weight and ActiveClip."""
    synced = clock.last_sync(tick)
    now = clock.time_at(synced)
    return {
        "uid": uid,
        "asset": asset,
        "fps": clock.fps,
        "speed": plain_number(clock.speed),
        "enabled": clock.enabled,
        "terminated": bool(layers) and all(active.clip is None for _, _, active in layers),
        "sync_time": shown_time(synced / clock.tick_rate),
        "layers": [
            {"layer": name, "weight": plain_number(weight), **active.fields(now)} for name, weight, active in layers
        ],
    }
