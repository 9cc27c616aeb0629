"""Runs an animation state machine for one actor.

An *asset* is the authored state machine, like a Unity Animator Controller. A controller connects an asset to an actor
and keeps that actor's own clock and layers. The server plays no animation: it only decides which clips play, and how
they blend. Between updates the controller works out when anything could next change, so that its actor can sleep until
then.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

from castline.game.expressions.nodes import Subject, Values
from castline.game.specs.game import Asset, ControllerSpec, StateSpec, Transition
from castline.protocol import limits
from castline.protocol.clips import Clip
from castline.protocol.clock import EPSILON, NEVER, Clock
from castline.protocol.events import plain_number
from castline.sim.animation import mixing
from castline.sim.animation.layer import Layer
from castline.sim.saved_fields import Saved, load_fields, save_fields
from castline.sim.skills.skill import Run

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_SAVED_CLOCK: Final = ("fps", "speed", "enabled", "anchor_tick", "anchor_time")


class ActionController:
    """One animation controller of one actor."""

    __slots__ = ("actor", "room", "name", "uid", "asset", "clock", "layers", "due")
    DERIVED: Final = ("due",)

    def __init__(self, actor: Actor, spec: ControllerSpec, uid: int) -> None:
        self.actor = actor
        self.room = actor.room
        self.name = spec.name
        self.uid = uid
        self.asset: Asset | None = None
        self.clock = Clock(self.room.game.tick_rate, self.room.tick, spec.fps, spec.speed, spec.enabled)
        self.layers: dict[str, Layer] = {}
        self.due = NEVER  # The tick of the first update that could change anything.

    def connect(self, asset: Asset | None) -> None:
        """Replace the controller's asset, give the actor the asset's variables as stats, and enter its entry clips."""
        self._drop_layers()
        self.asset = asset
        self.clock.sync(self.room.tick)
        if asset is not None:
            self.actor.stats.declare(asset.variables)
            if asset.is_restless:
                self.room.keep_awake(self.actor)
            elif asset.counts_in_zones:
                self.room.wake_for_counts(self.actor)
            self.restart(asset)

    def restart(self, asset: Asset) -> None:
        self._drop_layers()
        self._make_layers(asset)
        self.clock.sync(self.room.tick)
        for layer in self.layers.values():
            if layer.leader is None:
                self.set_state(layer, layer.spec.entry, 0.0, 0.0)

    def _make_layers(self, asset: Asset) -> None:
        self.layers = {spec.name: Layer(spec) for spec in asset.layers}
        for layer in self.layers.values():
            if layer.spec.follows is not None:
                layer.leader = self.layers[layer.spec.follows]
                layer.leader.followers.append(layer)

    def configure(self, fps: int, speed: float, enabled: bool) -> None:
        self.clock.configure(self.room.tick, fps, speed, enabled)
        self.due = self.room.tick
        self.announce(self.asset)

    def announce(self, asset: Asset | None) -> None:
        clock = self.clock
        self.actor.emit(
            "controller",
            {
                "controller": self.name,
                "asset": asset.name if asset else None,
                "fps": clock.fps,
                "speed": plain_number(clock.speed),
                "enabled": clock.enabled,
            },
        )

    def set_state(
        self,
        layer: Layer,
        clip: Clip | None,
        offset: float,
        duration: float,
        by: Transition | None = None,
        speed: float = 1.0,
    ) -> None:
        """Blend a layer into a clip, starting `offset` seconds in and blending for `duration` seconds.

        A `clip` of None exits the layer. `by` is the transition that is being taken, if any. Layers that follow this
        one enter the same clip.
        """
        tick = self.room.tick
        now = self.clock.sync(tick)
        hears_clips = self.room.code.hears_clips
        if hears_clips:
            self.room.code.note_clip("clip_leave", self, layer, now)
        active, layer.run_speed = layer.active, speed
        speed, weight, weights = self._mix_of(layer, clip) if layer.spec.is_lively else (speed, None, None)
        active.enter(clip, now, offset, duration, by.name if by else None, by.source if by else None, speed)
        if layer.spec.is_lively:
            active.weight, active.weights = weight, weights
            # Start just before the offset, so that a clip event exactly at the offset is still emitted.
            layer.heard = active.offset + (2 if active.rate() < 0 else -2) * EPSILON
        layer.entered_tick, layer.looked, layer.by = tick, offset, by
        layer.interruptible = by is None or by.interruptible
        layer.skill = layer.hand_back = None
        self.due = tick
        self.room.events.append(active.announcement(tick, self.actor.id, self.name, layer.spec.name))
        if hears_clips:
            self.room.code.note_clip("clip_enter", self, layer, now)
        for follower in layer.followers:
            same = follower.spec.clips[clip.name] if clip else None
            scale = same.length / clip.length if same and clip and clip.length else 1.0
            self.set_state(follower, same, offset * scale, duration, by)
            follower.by = None

    def begin_run(self, run: Run) -> None:
        animation = run.state.animation
        if animation is not None and animation.layer in self.layers:
            self._play(self.layers[animation.layer], run, animation.fade)

    def end_run(self, state: StateSpec) -> None:
        """Have the next update take the layer off the run's clip, if the layer is still playing that clip."""
        layer = self.layers.get(state.animation.layer) if state.animation else None
        if layer is not None and state.animation and layer.skill == state.skill:
            layer.skill, layer.hand_back = None, state.animation.fade
            self.due = self.room.tick

    def animate(self) -> None:
        """Run the animation stage: update if the clock is due, and then work out the next tick that needs an update."""
        tick, clock = self.room.tick, self.clock
        if clock.is_due(tick):
            self.update()
        own, target = self.actor.values, self.actor.target
        change = inf
        for layer in self.layers.values():
            change = min(change, layer.next_change(own, target, self.actor.world))
            if layer.spec.is_lively:
                is_current = mixing.is_current(layer, self._mix_of(layer, layer.active.clip))
                change = min(change, mixing.next_event(layer) if is_current else layer.active.entered)
        if self.room.code.hears_clips and self.room.code.hears_updates(self):
            self.due = clock.next_due(tick + 1)
        elif change == inf:
            self.due = NEVER
        else:
            # A very slow clip could put the change beyond any valid tick, so cap the wait. Waking early is harmless.
            reached = clock.tick_reaching(min(change, clock.time_at(tick) + limits.SECONDS))
            self.due = clock.next_due(max(tick + 1, reached))

    def update(self) -> None:
        """Advance each layer, taking at most one transition on each. A transition from `any` goes first."""
        tick = self.room.tick
        now = self.clock.sync(tick)
        own, target = self.actor.values, self.actor.target
        has_lively_layer = False
        for layer in self.layers.values():
            clip = layer.active.clip
            if layer.spec.is_lively:
                has_lively_layer = True
                self._emit_clip_events(layer, now)
            if clip is None or layer.entered_tick == tick:
                continue
            if layer.by is not None and not layer.active.is_blending(now):
                layer.by = None
            transition = layer.open_from_any(own, target, self.actor.world)
            if (
                transition is not None
                and transition.to is clip
                and (transition.to_self == "stay" or transition is layer.by)
            ):
                continue
            transition = transition or layer.open_from_clip(clip, now, own, target, self.actor.world)
            if transition is not None:
                self._take(layer, clip, transition)
            elif layer.hand_back is not None:
                self._hand_back(layer, layer.hand_back, own, target)
        if has_lively_layer:
            # Mixing comes after the transitions, so that a clip which was just left fades out as it was last seen.
            for layer in self.layers.values():
                if layer.spec.is_lively:
                    self._remix(layer, now)
        if self.room.code.hears_clips:
            self.room.code.note_update(self, now)

    def _take(self, layer: Layer, clip: Clip, transition: Transition) -> None:
        duration = transition.duration
        if transition.is_relative:
            duration = round(min(duration * clip.length / (abs(layer.active.rate()) or 1.0), limits.SECONDS), 6)
        self._spend_triggers(transition)
        self.set_state(layer, transition.to, transition.offset, duration, transition)

    def _spend_triggers(self, transition: Transition) -> None:
        """Have the room clear the transition's triggers, once every layer has had a chance to see them."""
        for trigger in transition.triggers:
            self.room.spent_triggers.append((self.actor, trigger))

    def _emit_clip_events(self, layer: Layer, now: float) -> None:
        active, place = layer.active, {"controller": self.name, "layer": layer.spec.name}
        for event in mixing.passed_events(layer, now):
            fields = {
                **place,
                "clip": active.clip.name if active.clip else None,
                "name": event.name,
                "value": event.value,
            }
            self.actor.emit("clip_event", fields)
            self.room.code.note_event("clip_event", self.actor, fields)

    def _remix(self, layer: Layer, now: float) -> None:
        """Take on the layer's present speed and weights, and emit a `mix` event if they have changed."""
        active = layer.active
        if not mixing.is_current(layer, mix := self._mix_of(layer, active.clip)):
            place = {"controller": self.name, "layer": layer.spec.name}
            active.remix(now, mix[0], mix[1], mix[2])
            layer.heard, shown = active.time(now), active.fields(now)
            weights: dict[str, object] = {key: shown[key] for key in ("weight", "weights") if key in shown}
            self.actor.emit("mix", {**place, "playback_speed": plain_number(active.speed), **weights})

    def _drop_layers(self) -> None:
        if self.room.code.hears_clips:
            for layer in self.layers.values():
                self.room.code.note_clip("clip_leave", self, layer, self.clock.time_at(self.room.tick))
        self.layers = {}

    def _hand_back(self, layer: Layer, fade: float, own: Values, target: Subject | None) -> None:
        """Fade a layer out of the clip of a run that has ended.

        It goes to another run's clip if there is one, or else to where the entry clip leads, or else to the entry clip.
        """
        for skill in self.actor.skills.skills.values():
            run = skill.run
            if run and self.actor.controller_for(run.state.animation) is self and self._play(layer, run, fade):
                return
        if (onward := layer.resting_place(own, target, self.actor.world)) is None:
            self.set_state(layer, layer.spec.entry, 0.0, fade)
        else:
            self._spend_triggers(onward)
            self.set_state(layer, onward.to, onward.offset, fade)

    def _play(self, layer: Layer, run: Run, fade: float) -> bool:
        """Play the run's animation if it belongs on this layer, and return whether it did."""
        animation = run.state.animation
        if animation is None or animation.layer != layer.spec.name or animation.clip not in layer.spec.clips:
            return False
        clip = layer.spec.clips[animation.clip]
        self.set_state(layer, clip, 0.0, fade, None, 1.0 if run.state.timing is None else self._speed_for(run, clip))
        layer.skill = run.state.skill
        return True

    def _speed_for(self, run: Run, clip: Clip) -> float:
        """Return the playback speed for a run's clip. If possible, the clip is stretched to last as long as the run."""
        state, speed, seconds = run.state, run.speed, sum(run.lengths.values()) / self.room.game.tick_rate
        is_open_ended = state.held_phase is not None or state.awaits_script or clip.loop
        if state.timing and state.timing.fits_clip and not is_open_ended and seconds and clip.speed:
            speed = clip.length / abs(clip.speed) / self.clock.speed / seconds
        return max(0.0001, round(speed, 4))

    def _mix_of(self, layer: Layer, clip: Clip | None) -> mixing.Mix:
        actor = self.actor
        return mixing.mix_of(layer, clip, actor.values, actor.target, actor.world)

    def reset(self) -> None:
        if self.asset is not None:
            self.restart(self.asset)

    def save(self) -> Saved:
        return {
            "uid": self.uid,
            "asset": self.asset.name if self.asset else None,
            **save_fields(self.clock, _SAVED_CLOCK),
            "synced": self.clock.last_sync(self.room.tick),
            "layers": [layer.save() for layer in self.layers.values()],
        }

    def load(self, saved: Saved) -> None:
        load_fields(self.clock, (*_SAVED_CLOCK, "synced"), saved)
        asset = self.asset = self.room.game.assets.get(saved["asset"])
        if asset is not None:
            self._make_layers(asset)
        for layer, fields in zip(self.layers.values(), saved["layers"], strict=True):
            layer.load(fields)
