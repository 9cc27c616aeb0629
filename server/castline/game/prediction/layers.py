"""Writes the state machines of an actor's animation layers as rules."""

from castline.game.expressions.nodes import AllOnesWorld, Expression, Values
from castline.game.prediction.effects import Rule
from castline.game.prediction.trees import Tree, Trees, Unknowable
from castline.game.specs.game import ControllerSpec, LayerSpec, Transition
from castline.protocol.clips import Clip


def layer_rules(controller: ControllerSpec, trees: Trees) -> list[Rule]:
    """Return a rule for each layer of a controller. A disabled controller has none, since its clips stand still."""
    layers = controller.asset.layers if controller.asset and controller.enabled else ()
    return [
        {
            "controller": controller.name,
            "name": layer.name,
            "fps": controller.fps,
            "speed": controller.speed,
            "entry": layer.entry.name,
            "follows": layer.follows,
            "clips": [_clip(layer, clip, trees) for clip in layer.clips.values()],
            "transitions": _transitions(layer, trees),
        }
        for layer in layers
    ]


def transitions_of(layer: LayerSpec) -> list[Transition]:
    """List a layer's transitions in the order of the rules, which refer to a transition by its place in this list."""
    return [transition for group in (layer.from_any, *layer.from_clip.values()) for transition in group]


def has_predicted_events(layer: LayerSpec, clip: Clip) -> bool:
    """Return whether a client predicts a clip's events. It cannot for a blend tree, whose pace it does not know."""
    extras = layer.extras.get(clip.name)
    return extras is not None and extras.tree is None and bool(extras.events)


def _known(expression: Expression, trees: Trees) -> Tree | None:
    try:
        return trees.of(expression)
    except Unknowable:
        return None


def _clip(layer: LayerSpec, clip: Clip, trees: Trees) -> Rule:
    extras = layer.extras.get(clip.name)
    factor = _known(extras.speed, trees) if extras and extras.speed else None
    events = extras.events if extras and has_predicted_events(layer, clip) else ()
    weights: Values = {}
    if extras and extras.tree:
        extras.tree.mix({}, None, AllOnesWorld(), 1.0, weights)
    return {
        **({"weights": {motion: weight for motion, weight in weights.items() if weight}} if weights else {}),
        "name": clip.name,
        "length": clip.length,
        "loop": clip.loop,
        "speed": clip.speed,
        "factor": 1 if factor is None else factor,
        "events": [{"name": event.name, "at": event.at, "value": event.value} for event in events],
    }


def _transitions(layer: LayerSpec, trees: Trees) -> list[Rule]:
    transitions = transitions_of(layer)
    conditions = {transition: _known(transition.when, trees) for transition in transitions}
    # A transition from `any` keeps a layer in its clip for as long as its condition holds. If the client cannot test
    # that condition, only the server can tell when the layer leaves the clip.
    left_by_server = {way.to.name for way in layer.from_any if way.to and conditions[way] is None}
    return [
        {
            "name": way.name,
            "from": None if way in layer.from_any else way.source,
            "to": way.to.name if way.to else None,
            "when": 0 if way.source in left_by_server else conditions[way] or 0,
            "exit_time": way.exit_time,
            "duration": way.duration,
            "relative": way.is_relative,
            "offset": way.offset,
            "interruptible": way.interruptible,
            "rivals": [transitions.index(rival) for rival in way.rivals],
            "rivals_first": way.rivals_go_first,
            "to_self": way.to_self,
            "triggers": [trees.stat(trigger) for trigger in way.triggers],
        }
        for way in transitions
    ]
