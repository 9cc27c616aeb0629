# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
"""The codes of packed events, and the code that packs each event into its array."""

from typing import Any, Final

from castline.protocol.emitted import Emitted
from castline.protocol.events import Event, without_tick
from castline.protocol.generated.compact import (
    ActionEvent,
    BlockersEvent,
    ChannelEvent,
    ClipEvent,
    ComboEvent,
    CooldownEvent,
    EffectEvent,
    HitEvent,
    MotionEvent,
    PhaseEvent,
    RequestEvent,
    StatEvent,
    TargetEvent,
)

SPAWN: Final = 0
DESPAWN: Final = 1
ACTION: Final = 2
PHASE_REQUESTED: Final = 10
PHASE_WINDUP: Final = 11
PHASE_ACTIVE: Final = 12
PHASE_RECOVERY: Final = 13
PHASE_IDLE: Final = 14
PHASE_INTERRUPTED: Final = 15
CHANNEL: Final = 3
STAT: Final = 4
TARGET: Final = 5
CLIP: Final = 6
REQUEST: Final = 21
COOLDOWN: Final = 7
COMBO: Final = 8
BLOCKERS: Final = 20
MOTION: Final = 9
HIT: Final = 16
EFFECT: Final = 17
STATUS: Final = 18
OBJECT: Final = 19


class ArrayPacker:
    """Packs the events of one room. Its subclass `Packer` adds marks and numbers the actors."""

    def __init__(self, indexes: dict[str, dict[Any, int]], numbers: dict[Any, int]) -> None:
        self.numbers = numbers
        self._actions = indexes["actions"]
        self._stats = indexes["stats"]
        self._channels = indexes["channels"]
        self._skills = indexes["skills"]
        self._states = indexes["states"]
        self._layers = indexes["layers"]
        self._clips = indexes["clips"]
        self._blends = indexes["blends"]
        self._statuses = indexes["statuses"]
        self._tags = indexes["tags"]
        self._objects = indexes["objects"]
        self._teams = indexes["teams"]

    def _pack(self, event: Emitted) -> object:
        if isinstance(event, ActionEvent):
            return self._pack_action(event)
        if isinstance(event, PhaseEvent):
            return self._pack_phase(event)
        if isinstance(event, ChannelEvent):
            return self._pack_channel(event)
        if isinstance(event, StatEvent):
            return self._pack_stat(event)
        if isinstance(event, TargetEvent):
            return self._pack_target(event)
        if isinstance(event, ClipEvent):
            return self._pack_clip(event)
        if isinstance(event, RequestEvent):
            return self._pack_request(event)
        if isinstance(event, CooldownEvent):
            return self._pack_cooldown(event)
        if isinstance(event, ComboEvent):
            return self._pack_combo(event)
        if isinstance(event, BlockersEvent):
            return self._pack_blockers(event)
        if isinstance(event, MotionEvent):
            return self._pack_motion(event)
        if isinstance(event, HitEvent):
            return self._pack_hit(event)
        if isinstance(event, EffectEvent):
            return self._pack_effect(event)
        if event.event == "spawn":
            return self._pack_spawn(event.as_map())
        if event.event == "despawn":
            return self._pack_despawn(event.as_map())
        if event.event == "status":
            return self._pack_status(event.as_map())
        if event.event == "object":
            return self._pack_object(event.as_map())
        return without_tick(event.as_map())

    def _pack_spawn(self, event: Event) -> object:
        return SPAWN, self.numbers[event["actor"]], without_tick(event)

    def _pack_despawn(self, event: Event) -> object:
        if "by_sight" in event:
            return DESPAWN, self.numbers[event["actor"]], event["by_sight"]
        return DESPAWN, self.numbers[event["actor"]]

    def _pack_action(self, event: ActionEvent) -> object:
        return (
            ACTION,
            self.numbers[event.actor],
            self._actions[event.action],
            event.triggered + 2 * event.pressed + 4 * event.released + 8 * event.valid,
        )

    def _pack_phase(self, event: PhaseEvent) -> object:
        phase: str = event.phase
        if phase == "requested" and event.reason is None and event.region is None:
            return (
                PHASE_REQUESTED,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        if phase == "windup" and event.reason is None and event.region is None:
            if event.ends is not None:
                return (
                    PHASE_WINDUP,
                    self.numbers[event.actor],
                    self._states[event.skill, event.state],
                    self.numbers.get(event.target),
                    event.ends - event.tick,
                )
            return (
                PHASE_WINDUP,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        if phase == "active" and event.reason is None and event.region is None:
            if event.ends is not None:
                return (
                    PHASE_ACTIVE,
                    self.numbers[event.actor],
                    self._states[event.skill, event.state],
                    self.numbers.get(event.target),
                    event.ends - event.tick,
                )
            return (
                PHASE_ACTIVE,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        if phase == "recovery" and event.reason is None and event.region is None:
            if event.ends is not None:
                return (
                    PHASE_RECOVERY,
                    self.numbers[event.actor],
                    self._states[event.skill, event.state],
                    self.numbers.get(event.target),
                    event.ends - event.tick,
                )
            return (
                PHASE_RECOVERY,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        if phase == "idle" and event.reason is None and event.region is None:
            if event.ends is not None:
                return (
                    PHASE_IDLE,
                    self.numbers[event.actor],
                    self._states[event.skill, event.state],
                    self.numbers.get(event.target),
                    event.ends - event.tick,
                )
            return (
                PHASE_IDLE,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        if phase == "interrupted" and event.region is None:
            if event.reason is not None:
                return (
                    PHASE_INTERRUPTED,
                    self.numbers[event.actor],
                    self._states[event.skill, event.state],
                    self.numbers.get(event.target),
                    event.reason,
                )
            return (
                PHASE_INTERRUPTED,
                self.numbers[event.actor],
                self._states[event.skill, event.state],
                self.numbers.get(event.target),
            )
        return without_tick(event.as_map())

    def _pack_channel(self, event: ChannelEvent) -> object:
        return (
            CHANNEL,
            self.numbers[event.actor],
            self._channels[event.channel],
            None if event.holder is None else self._states[event.holder],
        )

    def _pack_stat(self, event: StatEvent) -> object:
        if event.max is not None:
            return STAT, self.numbers[event.actor], self._stats[event.stat], event.value, event.max
        return STAT, self.numbers[event.actor], self._stats[event.stat], event.value

    def _pack_target(self, event: TargetEvent) -> object:
        return TARGET, self.numbers[event.actor], self.numbers.get(event.target)

    def _pack_clip(self, event: ClipEvent) -> object:
        if event.weight is None and event.weights is None and event.previous_weights is None:
            if event.playback_speed is not None:
                return (
                    CLIP,
                    self.numbers[event.actor],
                    self._layers[event.controller, event.layer],
                    self._clips.get(event.actionclip),
                    self._blends[
                        event.transition, event.transition_source, event.transition_duration, event.playback_time
                    ],
                    event.playback_speed,
                )
            return (
                CLIP,
                self.numbers[event.actor],
                self._layers[event.controller, event.layer],
                self._clips.get(event.actionclip),
                self._blends[event.transition, event.transition_source, event.transition_duration, event.playback_time],
            )
        return without_tick(event.as_map())

    def _pack_request(self, event: RequestEvent) -> object:
        if event.message is None:
            return (
                REQUEST,
                self.numbers[event.actor],
                self._skills[event.skill],
                event.outcome,
                event.waiting,
                event.reason,
                event.cause,
            )
        return without_tick(event.as_map())

    def _pack_cooldown(self, event: CooldownEvent) -> object:
        return COOLDOWN, self.numbers[event.actor], self._skills[event.skill], event.ends - event.tick

    def _pack_combo(self, event: ComboEvent) -> object:
        if event.ends is not None:
            return COMBO, self.numbers[event.actor], self._states[event.skill, event.state], event.ends - event.tick
        return COMBO, self.numbers[event.actor], self._states[event.skill, event.state]

    def _pack_blockers(self, event: BlockersEvent) -> object:
        if event.message is None:
            return BLOCKERS, self.numbers[event.actor], self._skills[event.skill], event.blockers
        return without_tick(event.as_map())

    def _pack_motion(self, event: MotionEvent) -> object:
        if event.placed is not None:
            return (
                MOTION,
                self.numbers[event.actor],
                round(event.x * 100000),
                round(event.y * 100000),
                round(event.vx * 1000),
                round(event.vy * 1000),
                round(event.facing * 100),
                event.placed,
            )
        return (
            MOTION,
            self.numbers[event.actor],
            round(event.x * 100000),
            round(event.y * 100000),
            round(event.vx * 1000),
            round(event.vy * 1000),
            round(event.facing * 100),
        )

    def _pack_hit(self, event: HitEvent) -> object:
        return (
            HIT,
            self.numbers[event.actor],
            self.numbers.get(event.source),
            self._skills.get(event.skill),
            ("landed", "cancelled").index(event.outcome),
        )

    def _pack_effect(self, event: EffectEvent) -> object:
        return (
            EFFECT,
            self.numbers[event.actor],
            self.numbers.get(event.source),
            self._skills.get(event.skill),
            self._statuses.get(event.status),
            self._stats[event.stat],
            event.amount,
            event.absorbed,
            [self._tags[name] for name in event.tags],
        )

    def _pack_status(self, event: Event) -> object:
        if "stacks" in event:
            return (
                STATUS,
                self.numbers[event["actor"]],
                ("applied", "changed", "ended", "resisted").index(event["change"]),
                event["uid"],
                self._statuses[event["status"]],
                self.numbers.get(event["source"]),
                event["stacks"],
                event["strength"],
                event["shield"],
                event["tick"] - event["started"],
                None if event["ends"] is None else event["ends"] - event["tick"],
            )
        return (
            STATUS,
            self.numbers[event["actor"]],
            ("applied", "changed", "ended", "resisted").index(event["change"]),
            event["uid"],
            self._statuses[event["status"]],
            self.numbers.get(event["source"]),
        )

    def _pack_object(self, event: Event) -> object:
        if "region" not in event and "by_sight" not in event:
            return (
                OBJECT,
                self.numbers.get(event["source"]),
                ("made", "changed", "ended").index(event["change"]),
                event["uid"],
                self._objects[event["name"]],
                self._teams.get(event["team"]),
                round(event["x"] * 100000),
                round(event["y"] * 100000),
                round(event["vx"] * 1000),
                round(event["vy"] * 1000),
                round(event["facing"] * 100),
                event["tick"] - event["started"],
                event["ends"] - event["tick"],
            )
        return without_tick(event)
