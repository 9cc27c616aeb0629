"""Describes an actor as its owner's predictor needs it, between two ticks. docs/reference/predictor.md has the fields.

The state that clients are shown is not enough to play on from: it lacks a run's speed, a request's place in line, the
base under a stat's modifiers and so on. The state here has those. Every time in it is a tick number and never a
countdown, so it stays the same while the actor sleeps.
"""

from typing import Any

from castline.game.expressions.nodes import Expression
from castline.game.prediction.layers import has_predicted_events, transitions_of
from castline.game.prediction.rules import Rules
from castline.game.prediction.trees import number
from castline.game.specs.game import ControllerSpec
from castline.protocol import limits
from castline.protocol.clock import Clock
from castline.protocol.events import in_millionths
from castline.sim.actor import Actor
from castline.sim.animation.layer import Layer
from castline.sim.combat.stats import Modifier
from castline.sim.life import shown_id
from castline.sim.skills.skill import ACTIVE, Request, Run

# The parts of the state by name. Each part is a map, so that a change can be sent as the entries that differ.
Parts = dict[str, dict[str, Any]]


def rules_key(actor: Actor) -> object:
    """Return a hashable value that is the same for any two actors of a game that have the same rules."""
    settings = [(each.asset, each.clock.fps, each.clock.speed, each.clock.enabled) for each in actor.controllers]
    return actor.kind, tuple(actor.skills.skills), tuple(settings)


def rules_for(actor: Actor) -> Rules:
    controllers = [
        ControllerSpec(each.name, each.asset, each.clock.fps, each.clock.speed, each.clock.enabled)
        for each in actor.controllers
    ]
    return Rules(actor.room.game, actor.kind, [skill.spec for skill in actor.skills.skills.values()], controllers)


def prediction_state(actor: Actor, rules: Rules) -> Parts:
    read, tick, cooldowns = rules.trees.stats, actor.room.tick, actor.skills.cooldowns
    runs: dict[str, Any] = {}
    requests: dict[str, Any] = {}
    combos: dict[str, Any] = {}
    blockers: dict[str, Any] = {}
    for name, skill in actor.skills.skills.items():
        if skill.run is not None:
            runs[name] = _run(skill.run)
        if skill.request is not None:
            requests[name] = _request(skill.request)
        if (after := skill.after) is not None and after.skill in actor.skills.skills:
            step = skill.step if tick <= skill.step_ends else 0
            combos[name] = {"step": step, "ends": skill.step_ends, "after": [after.skill, after.index]}
        if skill.blockers and name in rules.with_server_blockers:
            blockers[name] = skill.blockers.copy()
    owned = actor.skills.skills
    return {
        "actor": _actor(actor, rules),
        "stats": _stats(actor, rules),
        "regens": {stat: timer.copy() for stat, timer in actor.timers.regens.items() if stat in read},
        "lapses": {stat: lapses for stat, lapses in actor.timers.lapses.items() if stat in read},
        "inputs": {
            name: [source.value, *source.line]
            for name, source in actor.actions.inputs.items()
            if source.value or source.line
        },
        "actions": {
            action.spec.name: {"valid": action.valid, "value": action.value, "used": action.used.copy()}
            for action in actor.actions.states
            if action.active
        },
        "runs": runs,
        "requests": requests,
        "combos": combos,
        "blockers": blockers,
        "cooldowns": {name: list(timer) for name, timer in cooldowns.timers.items() if name in owned},
        "spent": {name: spent.copy() for name, spent in cooldowns.spent.items() if name in owned},
        "beats": {name: beat for name, beat in cooldowns.beats.items() if name in owned},
        "layers": {
            f"{controller.name}/{name}": _layer(layer, controller.clock)
            for controller in actor.controllers
            if controller.clock.enabled
            for name, layer in controller.layers.items()
        },
    }


def outside_values(actor: Actor, expressions: dict[str, Expression]) -> list[float]:
    return [actor.evaluate(expression, actor.target) for expression in expressions.values()]


def _stats(actor: Actor, rules: Rules) -> dict[str, Any]:
    """Return the base and the bounds of each value that the rules read. An unbounded one has only a base."""
    stats: dict[str, Any] = {}
    for name in rules.trees.stats:
        if (spec := actor.stats.specs.get(name)) is not None:
            bounds = [number(spec.low), number(spec.high)] if spec.high - spec.low < 2 * limits.NUMBER else []
            stats[name] = [number(actor.stats.bases[name]), *bounds]
        elif name in actor.values:
            stats[name] = [number(actor.values[name])]
    for name, expression in rules.trees.outside.items():
        stats[name] = [number(actor.evaluate(expression, actor.target))]
    return stats


def _actor(actor: Actor, rules: Rules) -> dict[str, Any]:
    fields: dict[str, Any] = {"statuses": _statuses(actor, rules)}
    if actor.target is not None:
        fields["target"] = actor.target.id
    if (body := actor.body) is not None:
        if body.aim_point is not None:
            fields["aim_at"] = list(body.aim_point)
        if body.aim_angle is not None:
            fields["aim_angle"] = body.aim_angle
        if (walker := body.space.paths.sent.get(actor.order)) is not None:
            path, due = [list(point) for point in reversed(walker.path)], number(body.space.paths.due[actor.order])
            fields["walk"] = {"path": path, "due": due, "speed": walker.speed}
        if (shove := body.shove) is not None:
            ends = actor.room.tick + shove.ticks
            manner = {"through_bodies": shove.through_bodies, "is_blink": shove.is_blink}
            fields["shove"] = {"vx": shove.vx, "vy": shove.vy, "ends": ends, "skill": shove.skill, **manner}
    return fields


def _statuses(actor: Actor, rules: Rules) -> list[Any]:
    """List the statuses that the rules read, and as a status with no name each modifier that belongs to none."""
    modifiers = [modifier for modifier in actor.stats.modifiers if modifier.stat in rules.trees.stats]
    listed: list[Any] = []
    for status in actor.statuses.held:
        own, labels = [modifier for modifier in modifiers if modifier.status == status.uid], status.spec.labels
        if status.acts and (own or any(label in rules.trees.labels for label in labels)):
            # Giving a `per_source` status to oneself renews only the copy that one gave.
            is_renewed = status.spec.stacking != "per_source" or status.is_from(actor.life)
            listed.append(
                {
                    "status": status.spec.id if is_renewed else None,
                    "labels": list(labels),
                    "tags": list(labels),
                    "stacks": status.stacks,
                    "ends": number(status.expires),
                    "holders": [_holder(skill, phase) for (skill, phase), _ in status.holders],
                    "modifiers": [_modifier(modifier) for modifier in own],
                }
            )
    for modifier in modifiers:
        if modifier.status is None:
            holders = [] if modifier.skill is None else [_holder(modifier.skill, modifier.phase)]
            lasting = {"ends": -1 if holders else modifier.ends, "holders": holders, "modifiers": [_modifier(modifier)]}
            listed.append({"status": None, "labels": [], "tags": list(modifier.tags), "stacks": 1, **lasting})
    return listed


def _holder(skill: str, phase: str | None) -> str:
    return f"{skill}/{phase or 'casting'}"


def _modifier(modifier: Modifier) -> list[Any]:
    return [modifier.stat, "multiply" if modifier.multiplies else "add", modifier.amount]


def _run(run: Run) -> dict[str, Any]:
    lengths: dict[str, Any] = dict(run.lengths)
    if run.state.awaits_script:
        lengths[ACTIVE] = limits.NUMBER
    return {
        "step": run.state.index,
        "phase": run.phase,
        "started": run.started,
        "ends": number(run.ends),
        "lengths": lengths,
        "speed": number(run.speed),
        "stopped": run.stopped,
        "held": None if run.is_held else run.held,
        "pulses": run.pulses,
        "target": None if run.has_lost_target else shown_id(run.aimed_at),
        "point": None if run.point is None else list(run.point),
        "angle": run.angle,
    }


def _request(request: Request) -> dict[str, Any]:
    return {
        "waiting": request.waiting,
        "age": request.age,
        "closes": number(request.closes),
        "stopped": request.stopped,
        "target": shown_id(request.aimed_at),
        "point": None if request.point is None else list(request.point),
    }


def _layer(layer: Layer, clock: Clock) -> dict[str, Any]:
    active, clip = layer.active, layer.active.clip
    # `looked` and `heard` move on with every update, so they are sent only for a clip on which they decide something.
    ways_out = layer.spec.from_clip[clip.name] if clip is not None and clip.loop else ()
    has_laps = any(transition.exit_time is not None for transition in ways_out)
    entered = clock.anchor_tick + (active.entered - clock.anchor_time) * clock.tick_rate / clock.speed
    return {
        "clip": None if clip is None else clip.name,
        "entered": number(in_millionths(entered)),
        "offset": number(active.offset),
        "travelled": number(active.travelled),
        "speed": number(active.speed),
        "fade": number(active.duration),
        "by": None if layer.by is None else transitions_of(layer.spec).index(layer.by),
        "interruptible": layer.interruptible,
        "looked": layer.looked if has_laps else 0,
        "heard": layer.heard if clip is not None and has_predicted_events(layer.spec, clip) else 0,
        "skill": layer.skill,
        "hand_back": layer.hand_back,
    }
