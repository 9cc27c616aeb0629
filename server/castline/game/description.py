"""Builds the description of a game that clients are sent in the welcome.

The description holds what a client needs to draw the game, to predict a walk and to tell whether a press would work. It
holds no effects or conditions, because only the server runs those. `protocol/schema/description.py` defines its fields.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from castline.game.expressions.nodes import AllOnesWorld, Constant, OwnStat
from castline.game.geometry.regions import Region, Regions
from castline.game.models.controllers import EXIT
from castline.game.specs.effects import AreaSpec, ProjectileSpec, Shape
from castline.game.specs.game import CancelWindow, Game, Kind, LayerSpec, PhaseSpec, StateSpec, Transition
from castline.game.specs.shapes import shown_shape, sized, sizes_of
from castline.game.specs.space import BodySpec, SolidSpec, SpaceSpec, shown_segment
from castline.protocol import limits
from castline.protocol.clips import shown_time
from castline.protocol.clock import ticks
from castline.protocol.events import plain_number
from castline.protocol.packing import Names


def describe(game: Game) -> dict[str, Any]:
    return {
        "name": game.name,
        **({} if game.version is None else {"version": game.version}),
        "tick_rate": game.tick_rate,
        **({"send_rate": game.send_rate} if game.send_rate < game.tick_rate else {}),
        "player": game.player.name,
        "channels": list(game.channels),
        "bindings": game.bindings,
        "kinds": {name: _kind(kind) for name, kind in game.kinds.items()},
        "skills": {
            name: {
                "name": skill.name,
                "icon": skill.icon,
                "description": skill.description,
                "states": [_state(game, state) for state in skill.states],
                **({"charges": skill.charges} if skill.charges else {}),
                **({"cooldown_window": skill.cooldown_window} if skill.cooldown_window else {}),
                **({"ignores": list(skill.ignores)} if skill.ignores else {}),
                **({"toggle": True} if skill.toggle else {}),
                **_data(skill.data),
            }
            for name, skill in game.skills.items()
        },
        "controllers": {
            name: {"layers": [_layer(layer) for layer in asset.layers]} for name, asset in game.assets.items()
        },
        "statuses": {
            name: {
                "name": status.name,
                "icon": status.icon,
                "description": status.description,
                "tags": list(status.tags),
                **_data(status.data),
            }
            for name, status in game.statuses.items()
        },
        "announced": sorted(game.announced),
        "teams": list(game.teams),
        "space": _space(game.space) if game.space else None,
        "objects": {name: _object(game, spec) for name, spec in game.objects.items()},
        **({"phases": {name: _phase(phase) for name, phase in game.match.phases.items()}} if game.match.phases else {}),
        **({} if game.match.seats is None else {"seats": game.match.seats}),
        "messages": list(game.code.messages),
        "names": _names(game),
    }


def _phase(phase: PhaseSpec) -> dict[str, Any]:
    flags = {"frozen": phase.is_frozen, "closed": phase.is_closed, "waits_for_ready": phase.waits_for_ready}
    return {"choose": list(phase.choices), **flags}


def _kind(kind: Kind) -> dict[str, Any]:
    slots = sorted((slot, action.name) for action in kind.actions for slot in action.slots)
    action_states = {action.name: dict(action.states) for action in kind.actions if action.states}
    return {
        "actions": {action.name: {"inputs": list(action.inputs)} for action in kind.actions},
        **({"action_states": action_states} if action_states else {}),
        "keys": {skill: action.name for action in kind.actions for skill in action.keys},
        "slots": [action for _, action in slots],
        "buttons": list(kind.buttons),
        **({"kept": list(kind.kept)} if kind.kept else {}),
        "interrupt_stats": list(kind.interrupt_stats),
        "maxima": {name: plain_number(stat.high) for name, stat in kind.stats.items() if stat.high < limits.NUMBER},
        "body": _body(kind.body) if kind.body else None,
        **_data(kind.data),
    }


def _state(game: Game, state: StateSpec) -> dict[str, Any]:
    described: dict[str, Any] = {"id": state.id, "occupies": list(state.occupies)}
    terms_of_use = {
        "lengths": {phase: length for phase, length in state.lengths.items() if length},
        "cost": {stat: plain_number(cost.value) if isinstance(cost, Constant) else None for stat, cost in state.cost},
        "priority": state.priority,
        "preempts": state.on_conflict == "preempt",
        "queue_window": state.queue_window if state.on_conflict == "queue" else 0,
        "input_buffer": state.input_buffer,
        "cancels": [_cancel(window, game.tick_rate) for window in state.cancels],
    }
    described |= {key: value for key, value in terms_of_use.items() if value}
    if state.animation is not None:
        described["animation"] = asdict(state.animation) | _clip_speed(state)
    if game.space is not None:
        hit = _shape(game, state.hit.shape) if state.hit else None
        fixed_range = state.range.value if isinstance(state.range, Constant) else None
        described |= {"aim": state.aim, "range": fixed_range, "pace": state.pace, "hit": hit}
    return described


def _clip_speed(state: StateSpec) -> dict[str, Any]:
    """Describe the speed of a state's clip, unless the clip is stretched to fit lengths that only the server knows."""
    speed = state.timing.speed if state.timing and not state.timing.fits_clip else None
    if isinstance(speed, Constant):
        return {"speed": speed.value}
    return {"speed_stat": speed.name} if isinstance(speed, OwnStat) else {}


def _cancel(window: CancelWindow, tick_rate: int) -> dict[str, Any]:
    closes = None if window.duration is None else ticks(window.after + window.duration, tick_rate)
    return {
        "into": list(window.into),
        "during": window.phase,
        "opens": ticks(window.after, tick_rate),
        "closes": closes,
    }


def _space(space: SpaceSpec) -> dict[str, Any]:
    walls = [shown_segment(wall) for wall in space.walls.all]
    described = {"bounds": [list(space.low), list(space.high)], "walls": walls, "max_rewind": space.max_rewind}
    extras = {
        "blocks": [[[wall.ax, wall.ay] for wall in block] for block in space.walls.filled()],
        "doors": [door.shown() for door, _ in space.doors],
        "zones": {name: _region(zone.region) for name, zone in space.zones.by_name.items()},
    }
    return described | {key: value for key, value in extras.items() if value}


def _region(region: Region) -> dict[str, Any]:
    others = {"others": list(map(_region, region.parts[1:]))} if isinstance(region, Regions) else {}
    return {"points": list(map(list, region.points)), "radius": region.radius, **others}


def _body(body: BodySpec) -> dict[str, Any]:
    speed = body.speed
    return {
        "radius": body.radius,
        "speed": speed.value if isinstance(speed, Constant) else speed.name if isinstance(speed, OwnStat) else None,
        "moves_with": body.moves_with,
        "turns_with": body.turns_with,
        "stopped_by": list(body.stopped_by),
        "locks_on": body.locks_on,
        **({"solid": _solid(body.solid)} if body.solid else {}),
    }


def _solid(solid: SolidSpec) -> dict[str, Any]:
    return {"mass": solid.mass, "passes_allies": solid.passes_allies, "unless": list(solid.passable_by)}


def _shape(game: Game, shape: Shape) -> dict[str, Any]:
    """Describe a shape. If its size varies, events give the real size, and this is an example from starting stats."""
    if shape.sizing is None:
        return shown_shape(shape)
    starts = {name: stat.start for kind in reversed(game.kinds.values()) for name, stat in kind.stats.items()}
    return shown_shape(sized(shape, sizes_of(shape, starts, None, AllOnesWorld())))


def _object(game: Game, spec: ProjectileSpec | AreaSpec) -> dict[str, Any]:
    if isinstance(spec, ProjectileSpec):
        return {"is": "projectile", "radius": spec.radius}
    pickup = {"pickup": True} if spec.name in game.pickups else {}
    return {"is": "area", "after": spec.after, **_shape(game, spec.shape), **pickup}


def _data(data: dict[str, Any]) -> dict[str, Any]:
    return {"data": data} if data else {}


def _layer(layer: LayerSpec) -> dict[str, Any]:
    clips: dict[str, dict[str, Any]] = {
        name: {"length": clip.length, "loop": clip.loop, "speed": clip.speed} for name, clip in layer.clips.items()
    }
    for name, extras in layer.extras.items():
        if extras.events:
            clips[name]["events"] = [{"name": event.name, "at": event.at} for event in extras.events]
    for name, speeds in layer.motion_speeds.items():
        clips[name]["motions"] = speeds
    arrows = _unique(
        (transition.source, transition.to.name if transition.to else EXIT) for transition in _transitions(layer)
    )
    transitions = [{"from": source, "to": to} for source, to in arrows]
    unusual = {"mask": list(layer.mask), "mode": "additive" if layer.is_additive else None, "follows": layer.follows}
    described = {"name": layer.name, "weight": layer.weight, "clips": clips, "transitions": transitions}
    return described | {key: value for key, value in unusual.items() if value}


def _transitions(layer: LayerSpec) -> list[Transition]:
    return [transition for group in (layer.from_any, *layer.from_clip.values()) for transition in group]


def _names(game: Game) -> Names:
    """Build the tables that let a packed event carry an index in place of a name. Journals hold these indexes too."""
    states = [state for skill in game.skills.values() for state in skill.states]
    layers = [layer for asset in game.assets.values() for layer in asset.layers]
    controllers = _unique(controller.name for kind in game.kinds.values() for controller in kind.controllers)
    layer_names = _unique(layer.name for layer in layers)
    transitions = [transition for layer in layers for transition in _transitions(layer)]
    fades = [0.0, *(state.animation.fade for state in states if state.animation)]
    blends: list[tuple[str | None, str | None, float, float]] = [(None, None, fade, 0) for fade in fades]
    for transition in transitions:
        # A transition with no duration is over at once, so its `clip` event names no transition.
        name, source = (transition.name, transition.source) if transition.duration else (None, None)
        blends.append((name, source, transition.duration, shown_time(transition.offset)))
    return {
        "actions": _unique(action.name for kind in game.kinds.values() for action in kind.actions),
        "stats": list(game.readers),
        "channels": list(game.channels),
        "skills": list(game.skills),
        "states": [[state.skill, state.id] for state in states],
        "layers": [[controller, layer] for controller in controllers for layer in layer_names],
        "clips": _unique(clip for layer in layers for clip in layer.clips),
        "blends": [list(blend) for blend in _unique(blends)],
        "statuses": list(game.statuses),
        "tags": list(game.tags),
        "objects": list(game.objects),
        "teams": list(game.teams),
    }


def _unique(names: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(names))
