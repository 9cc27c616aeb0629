"""Compiles effects, hits, statuses, projectiles, areas and pickups from their models to their specs.

Their expressions are evaluated only when an effect lands, so no sleeping actor has to watch the stats that they read.
"""

from collections.abc import Iterable
from itertools import groupby

from castline.game.expressions.constants import WithConstants
from castline.game.expressions.nodes import Expression
from castline.game.expressions.parser import parse
from castline.game.geometry.angles import direction
from castline.game.models.effects import VERBS, BlowKeys, EffectModel, HitModel, with_drawn
from castline.game.models.match.pickups import PickupModel
from castline.game.models.shapes import SHAPES, ShapeKeys
from castline.game.models.space import AreaModel, ProjectileModel
from castline.game.models.statuses import StatusModel
from castline.game.specs import effects as specs
from castline.game.specs.shapes import sized
from castline.protocol.clock import ticks

_SHOVE_SECONDS = 0.2


def formula(source: str | float) -> Expression:
    return parse(source).expression


def optional_formula(source: str | float | None, usual: float | None = None) -> Expression | None:
    """Compile an expression, or return None if it is absent or has its `usual` value and so need not be evaluated."""
    return None if source is None or source == usual else formula(source)


def may_be_negative(source: str | float) -> bool:
    """Return whether an amount is a negative number, or an expression with a minus sign or a negative constant."""
    if isinstance(source, WithConstants):
        parsed, constants = parse(source), source.constants
        lowest = [
            *(constants[name] for name in parsed.constants),
            *(min(constants.tables[name]) for name in parsed.tables),
        ]
        return "-" in source or min(lowest) < 0
    return "-" in source if isinstance(source, str) else source < 0


def effects_of(effects: Iterable[EffectModel]) -> specs.Effects:
    """Compile a list of effects. Neighbours that go to the players become one effect, so that they land in order."""
    compiled: list[specs.Effect] = []
    for is_for_players, group in groupby(effects, key=lambda model: model.to == "players"):
        if is_for_players:
            own = effects_of(model.model_copy(update={"to": "self"}) for model in group)
            compiled.append(specs.PlayersEffect("room", None, (), False, own))
        else:
            compiled += map(_effect, group)
    return _with_followers(compiled)


def _with_followers(effects: list[specs.Effect]) -> specs.Effects:
    """Move into each respawn or `become` the later effects on its receiver, which would be lost with the old life."""
    for index, effect in enumerate(effects):
        if isinstance(effect, specs.RebirthEffect):
            later = effects[index + 1 :]
            effect.followers = _with_followers([other for other in later if other.to == effect.to])
            return (*effects[: index + 1], *_with_followers([other for other in later if other.to != effect.to]))
    return tuple(effects)


def _effect(model: EffectModel) -> specs.Effect:
    verb = model.verb()
    is_immediate = model.to == "self" and not VERBS[verb].acts_at_a_place
    common = model.to, optional_formula(model.condition, True), tuple(model.tags), is_immediate
    written, duration = getattr(model, verb), optional_formula(model.duration)
    match verb:
        case "stat":
            operation, amount = model.operation()
            return specs.StatEffect(*common, written, operation, formula(amount), duration, model.every, model.revives)
        case "status":
            stacks, strength = formula(model.stacks), formula(model.strength)
            return specs.StatusEffect(*common, written, duration, stacks, strength, may_be_negative(model.stacks))
        case "cleanse":
            return specs.CleanseEffect(*common, tuple(written), model.revives)
        case "dash" | "push" | "pull":
            seconds = duration or formula(_SHOVE_SECONDS)
            return specs.ShoveEffect(*common, verb, formula(written), seconds, model.through_bodies)
        case "blink":
            return specs.ShoveEffect(*common, verb, formula(written), formula(0), True)
        case "hit":
            return specs.HitEffect(*common, _shape(written), _blow(written))
        case "launch" | "area" | "drop":
            count = formula(model.count) if "count" in model.model_fields_set else None
            spread = optional_formula(model.spread)
            return specs.ObjectEffect(*common, written, formula(model.turn), count, spread)
        case "wall":
            size = (
                formula(written.length),
                float(written.radius),
                optional_formula(written.offset),
                formula(written.turn),
            )
            return specs.WallEffect(*common, written.name, *size, written.see_through, formula(model.duration or 0))
        case "emit":
            data = tuple((key, formula(source)) for key, source in model.data.items())
            return specs.EmitEffect(*common, written, data, model.text)
        case "one_of":
            return _draw(model)
        case "summon":
            limit = optional_formula(model.limit)
            return specs.SummonEffect(*common, written, limit, duration, effects_of(model.effects))
        case "become" | "respawn":
            return specs.RebirthEffect(*common, model.become, ())
        case "grant" | "revoke":
            return specs.GrantEffect(*common, written, verb == "revoke")
        case "clear":
            return specs.ClearEffect(*common, tuple(written))
    raise NotImplementedError(f"the verb {verb!r} is in VERBS, but nothing compiles it")


def _draw(model: EffectModel) -> specs.DrawEffect:
    def tagged(effect: EffectModel) -> EffectModel:
        return effect.model_copy(update={"tags": list(dict.fromkeys([*model.tags, *effect.tags]))})

    chances = tuple((formula(chance.weight), effects_of(map(tagged, chance.effects))) for chance in model.one_of or ())
    is_immediate = model.to == "self" and all(effect.is_immediate for _, effects in chances for effect in effects)
    may_take = any(may_be_negative(effect.stacks) for effect in with_drawn([model]))
    return specs.DrawEffect(model.to, optional_formula(model.condition, True), (), is_immediate, chances, may_take)


def hit_of(model: HitModel) -> specs.HitEffect:
    """Compile a skill's own `hit`, which is tested on each tick of the active phase."""
    return specs.HitEffect("self", None, (), False, _shape(model), _blow(model))


def _shape(model: ShapeKeys) -> specs.Shape:
    cone, box = model.cone, model.box
    length = cone.radius if cone else box.length if box else model.circle or model.ray or 0.0
    sizes: list[str | float] = [length, box.width if box else 0.0, cone.angle if cone else 0.0, model.offset]
    varies = any(isinstance(size, str) for size in sizes)
    shape = specs.Shape(
        form=next(form for form in SHAPES if getattr(model, form) is not None),
        length=0.0,
        half_width=0.0,
        edge=direction(0),
        offset=0.0,
        turn=optional_formula(model.turn, 0),
        through_walls=model.through_walls,
        sizing=specs.Sizing(*map(formula, sizes)) if varies else None,
    )
    return shape if varies else sized(shape, list(map(float, sizes)))


def _blow(model: BlowKeys) -> specs.Blow:
    stops_at_first = isinstance(model, ProjectileModel) or (isinstance(model, HitModel) and model.ray is not None)
    return specs.Blow(
        to="target",
        condition=None,
        tags=tuple(model.tags),
        is_immediate=False,
        hits=model.hits,
        filter=optional_formula(model.condition, True),
        max_victims=model.max_victims or (1 if stops_at_first else None),
        prefer=optional_formula(model.prefer, 0),
        effects=effects_of(model.effects),
        may_take=any(may_be_negative(effect.stacks) for effect in with_drawn(model.effects)),
        revives=any(effect.revives for effect in with_drawn(model.effects)),
        chain=_chain(model),
    )


def _chain(model: BlowKeys) -> specs.Chain | None:
    if model.chain is None:
        return None

    def jumping(instead_of_target: str) -> specs.Blow:
        hits = instead_of_target if model.hits == "target" else model.hits
        return _blow(model.model_copy(update={"chain": None, "max_victims": 1, "hits": hits}))

    through_walls = isinstance(model, HitModel | ProjectileModel) and model.through_walls
    reach = formula(model.chain.jumps), formula(model.chain.within), through_walls
    return specs.Chain(*reach, jumping("allies"), jumping("enemies"))


def spends_charges(reactions: specs.Reactions) -> bool:
    return any(reaction.spends for group in reactions.values() for reaction in group)


def status_of(name: str, model: StatusModel, reactions: specs.Reactions) -> specs.StatusSpec:
    return specs.StatusSpec(
        id=name,
        name=name if model.name is None else model.name,
        icon=model.icon,
        description=model.description,
        data=model.data,
        tags=tuple(model.tags),
        labels=(name, *model.tags),
        duration=optional_formula(model.duration),
        stacking=model.stacking,
        max_stacks=model.max_stacks,
        keeps_best=model.renewal == "keep_best",
        hits_as_giver=model.hits_belong_to == "giver",
        can_be_used_up=model.shield is not None or spends_charges(reactions),
        modifiers=effects_of(model.modifiers),
        grants=tuple(model.grants),
        immune=tuple(model.immune),
        shields=model.shield.stat if model.shield else None,
        shield=formula(model.shield.amount) if model.shield else None,
        reactions=reactions,
        every=model.every,
        on_start=effects_of(model.on_start),
        on_pulse=effects_of(model.on_pulse),
        on_end=effects_of(model.on_end),
    )


def projectile_of(name: str, model: ProjectileModel) -> specs.ProjectileSpec:
    flight = formula(model.speed), formula(model.range), float(model.radius), float(model.homing), model.through_walls
    from_launch = model.distance_from == "launch"
    fan = optional_formula(model.count, 1), optional_formula(model.spread)
    return specs.ProjectileSpec(name, _blow(model), effects_of(model.on_end), *flight, from_launch, model.bounces, *fan)


def area_of(name: str, model: AreaModel, tick_rate: int) -> specs.AreaSpec:
    timing = ticks(model.after, tick_rate), formula(model.duration), model.every
    return specs.AreaSpec(name, _blow(model), effects_of(model.on_end), _shape(model), *timing)


def pickup_of(name: str, model: PickupModel, tick_rate: int) -> specs.PickupSpec:
    return specs.PickupSpec(
        name=name,
        blow=_blow(BlowKeys.model_construct(hits="everyone", condition=model.condition, effects=model.effects)),
        on_end=(),
        shape=_shape(ShapeKeys.model_construct(circle=model.radius)),
        after=0,
        duration=formula(0),
        every=None,
        points=tuple((x, y) for x, y in model.at),
        delay=ticks(model.after, tick_rate),
        lasts=None if model.duration is None else ticks(model.duration, tick_rate),
        respawn=None if model.respawn is None else ticks(model.respawn, tick_rate),
    )
