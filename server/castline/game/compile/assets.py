"""Compiles controller assets, which are animation state machines."""

from castline.game.compile.dependencies import Dependencies
from castline.game.expressions.nodes import Expression
from castline.game.expressions.parser import parse
from castline.game.models.controllers import AssetModel, BlendModel, ClipModel, LayerModel, TransitionModel
from castline.game.models.fields import ANY
from castline.game.specs import game as specs
from castline.game.specs.blends import Motion, Tree
from castline.protocol import limits
from castline.protocol.clips import Clip
from castline.protocol.clock import EPSILON


def compile_asset(name: str, model: AssetModel, dependencies: Dependencies) -> specs.Asset:
    variables = {
        variable: specs.StatSpec(start, -limits.NUMBER, limits.NUMBER) for variable, start in model.starts().items()
    }
    untracked_before, counts_before = dependencies.untracked_count, dependencies.zone_counts
    layers = tuple(_layer(layer, model, dependencies) for layer in model.layers)
    return specs.Asset(
        name,
        model.skeleton,
        variables,
        layers,
        is_restless=dependencies.untracked_count > untracked_before,
        counts_in_zones=dependencies.zone_counts > counts_before,
    )


def _layer(model: LayerModel, asset: AssetModel, dependencies: Dependencies) -> specs.LayerSpec:
    clips = {
        name: Clip(name, clip.lap(), clip.loop and clip.lap() > EPSILON, clip.steady_speed())
        for name, clip in model.clips.items()
    }
    leaving: dict[str, list[specs.Transition]] = {source: [] for source in (ANY, *clips)}
    transitions = [
        _transition(written, clips.get(written.to), asset.triggers, dependencies) for written in model.transitions
    ]
    for transition in transitions:
        leaving[transition.source].append(transition)
    # The old clip's transitions that may interrupt a blend are known only once every transition is compiled.
    for written, transition in zip(model.transitions, transitions, strict=True):
        if isinstance(written.interruptible, str) and written.source != ANY:
            others = leaving[written.source]
            others = others[: others.index(transition)] if written.ordered else others
            transition.rivals = tuple(other for other in others if other is not transition and other.exit_time is None)
    extras = {name: found for name, clip in model.clips.items() if (found := _extras(clip, dependencies))}
    weight_by = _expression_or_none(model.weight, dependencies)
    return specs.LayerSpec(
        name=model.name,
        weight=1.0 if weight_by else float(model.weight),
        weight_by=weight_by,
        follows=model.follows,
        entry=clips[model.entry_clip()],
        clips=clips,
        extras=extras,
        is_lively=bool(extras or weight_by or model.follows),
        from_any=tuple(leaving[ANY]),
        from_clip={name: tuple(leaving[name]) for name in clips},
        mask=tuple(model.mask),
        is_additive=model.mode == "additive",
        motion_speeds={name: clip.blend.speeds() for name, clip in model.clips.items() if clip.blend},
    )


def _transition(
    model: TransitionModel, to: Clip | None, triggers: list[str], dependencies: Dependencies
) -> specs.Transition:
    parsed = parse(model.when)
    read = (*parsed.own_stats, *(name for who, name in parsed.members if who == "self"))
    return specs.Transition(
        name=model.name or f"{model.source}->{model.to}",
        source=model.source,
        to=to,
        when=dependencies.track(model.when, specs.TRANSITIONS),
        exit_time=model.exit_time,
        duration=float(model.duration),
        is_relative=model.relative,
        offset=float(model.offset),
        interruptible=model.interruptible not in (False, "source"),
        rivals=(),
        rivals_go_first=str(model.interruptible) != "destination_then_source",
        to_self=model.to_self,
        triggers=tuple(name for name in triggers if name in read),
    )


def _expression_or_none(written: str | float, dependencies: Dependencies) -> Expression | None:
    """Compile a value that is written as an expression. Return None for a plain number."""
    return dependencies.track(written, specs.TRANSITIONS) if isinstance(written, str) else None


def _extras(clip: ClipModel, dependencies: Dependencies) -> specs.ClipExtras | None:
    speed, tree = _expression_or_none(clip.speed, dependencies), _tree(clip.blend, dependencies) if clip.blend else None
    events = tuple(
        specs.ClipEvent(event.name, min(float(event.at), clip.lap()), event.motion, event.value)
        for event in sorted(clip.events, key=lambda written: written.at)
    )
    return specs.ClipExtras(speed, tree, events) if speed or tree or events else None


def _tree(model: BlendModel, dependencies: Dependencies) -> Tree:
    motions = []
    for name, child in model.motions.items():
        x, y = (*map(float, child.at or ()), 0.0, 0.0)[:2]
        weight = None if child.weight is None else dependencies.track(child.weight, specs.TRANSITIONS)
        motions.append(
            Motion(name, x, y, child.seconds(), weight, _tree(child.blend, dependencies) if child.blend else None)
        )
    if len(model.by) == 1:
        motions.sort(key=lambda motion: motion.x)
    axes = tuple(dependencies.track(axis, specs.TRANSITIONS) for axis in model.by)
    return Tree(axes, model.directional, model.normalize, tuple(motions))
