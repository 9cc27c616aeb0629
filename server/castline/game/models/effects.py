"""Effects and hits as a game file writes them. They share a module because a hit holds effects and is an effect too.

`VERBS` is the one list of what an effect can do. The docstrings of the models and their fields are published in the
game file's JSON Schema.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.models.fields import (
    ANY,
    AS_NUMBER,
    Count,
    Duration,
    Formula,
    KindName,
    Model,
    Name,
    Period,
    Scope,
    SizeFormula,
    SkillName,
    Tags,
    Text,
    Unique,
    check_has_space,
    declared,
    dig,
    number_or_formula,
    one_or_more,
    scope_of,
    shorthand,
    writable,
)
from castline.game.models.shapes import BarrierModel, ShapeKeys
from castline.game.problems import UnknownName
from castline.protocol import limits

_Weight = Annotated[float, Field(ge=0, le=limits.NUMBER), AS_NUMBER]
_FanSize = Annotated[float, Field(ge=0, le=limits.FAN), AS_NUMBER]
_Spread = Annotated[float, Field(ge=0, le=360), AS_NUMBER]
FanSize = Annotated[_FanSize, WrapValidator(number_or_formula, json_schema_input_type=_FanSize | str)]
FanSpread = Annotated[_Spread, WrapValidator(number_or_formula, json_schema_input_type=_Spread | str)]
_Jumps = Annotated[float, Field(ge=0, le=limits.CHAIN_JUMPS), AS_NUMBER]


class Verb(NamedTuple):
    """The rules for one thing that an effect can do. The verb's name is a field of `EffectModel`."""

    keys: tuple[str, ...] = ()  # The fields that may go with the verb, besides `to`, `if` and `tags`.
    needs_space: bool = False  # Only a game with bodies may use the verb.
    acts_at_a_place: bool = False  # Such an effect is always queued, so that it lands after every body has moved.
    suits_the_room: bool = False  # The verb needs no actor to receive it, so it may go `to: room`.


VERBS = {
    "stat": Verb(("add", "set", "multiply", "duration", "every", "revives"), suits_the_room=True),
    "status": Verb(("duration", "stacks", "strength")),
    "cleanse": Verb(("revives",)),
    "dash": Verb(("duration", "through_bodies"), needs_space=True),
    "blink": Verb(needs_space=True),
    "push": Verb(("duration", "through_bodies"), needs_space=True),
    "pull": Verb(("duration", "through_bodies"), needs_space=True),
    "hit": Verb(needs_space=True, acts_at_a_place=True),
    "launch": Verb(("turn", "count", "spread"), needs_space=True, acts_at_a_place=True),
    "area": Verb(needs_space=True, acts_at_a_place=True),
    "drop": Verb(needs_space=True, acts_at_a_place=True),
    "wall": Verb(("duration",), needs_space=True, acts_at_a_place=True),
    "emit": Verb(("data", "text"), suits_the_room=True),
    "summon": Verb(("limit", "duration", "effects"), acts_at_a_place=True),
    "become": Verb(),
    "respawn": Verb(),
    "grant": Verb(),
    "revoke": Verb(),
    "clear": Verb(suits_the_room=True),
    "one_of": Verb(suits_the_room=True),
}
# What `clear: true` removes. `clear` also takes the names of kinds.
CLEARABLE = ("projectiles", "areas", "pickups", "walls", "summons")


def _all_if_true(value: Any) -> Any:
    return list(CLEARABLE) if value is True else value if isinstance(value, list) else [value]


def _changeable(name: str, info: ValidationInfo) -> str:
    what = "room variable" if info.data.get("to") == "room" else "stat"
    if name not in scope_of(info)[what]:
        raise UnknownName(what, name, scope_of(info)[what])
    return writable(name, info) if what == "stat" else name


def _suggesting_text(value: Any, as_formula: ValidatorFunctionWrapHandler) -> Any:
    try:
        return as_formula(value)
    except ValidationError as error:
        if not isinstance(value, str):
            raise
        cause = error.errors()[0]["ctx"]["error"]
        explained = next(cause.explanations()) if isinstance(cause, UnknownName) else cause
        raise ValueError(f"{explained} (to send words instead of a number, put them under 'text')") from None


def _with_receiver(chance: Any, to: object) -> Any:
    if not isinstance(effects := dig(chance, "effects"), list):
        return chance
    return chance | {"effects": [{"to": to, **effect} if isinstance(effect, dict) else effect for effect in effects]}


class EffectModel(Model):
    """One change to the game, such as damage, a status or a knockback.

    An effect has exactly one of the keys `stat`, `status`, `cleanse`, `dash`, `blink`, `push`, `pull`, `hit`, `launch`,
    `area`, `drop`, `wall`, `emit`, `summon`, `become`, `respawn`, `grant`, `revoke`, `clear` and `one_of`, which says
    what it does. Any effect may also have `to`, `if` and `tags`. An effect's owner is the actor whose skill, status,
    reaction or counter applies it.
    """

    to: Literal["self", "target", "source", "summoner", "players", "room"] = "self"
    """Who receives the effect. `self` is the effect's owner, and `target` is the owner's target. `source` is the actor
    who caused the effect, such as the giver of a status. `summoner` is the actor that summoned the owner.

    With `players`, each player's actor receives the effect as its owner, so a bare stat is that player's. With `room`,
    the effect changes a room variable and takes no `for`, or it is an `emit` or a `clear` that belongs to no actor.

    The default is `self`, or `target` among the `effects` of a hit, a projectile or an area.
    """
    stat: Annotated[Name, AfterValidator(_changeable)] | None = None
    """The stat to change, with exactly one of `add`, `set` and `multiply`. With `to: room`, this names a room variable.

    Without `for`, the effect changes the stat's base for good.
    """
    add: Formula | None = None
    """The amount to add to the stat. A negative amount is damage, and a positive amount is healing."""
    set: Formula | None = None
    """The value to which the stat's base is set. It takes no `for`, and no reaction or shield applies to it."""
    multiply: Formula | None = None
    """The factor by which the stat is multiplied. No reaction or shield applies to it."""
    duration: Duration | None = Field(None, alias="for")
    """How long the effect lasts.

    With `add` or `multiply`, it makes the change a modifier that is removed after this time, and `for: 0` does nothing.
    With `every`, it is how long the effect repeats. With `status`, it replaces the status's own `for`. With `dash`,
    `push` or `pull`, it is how long the move takes, which is otherwise 0.2 seconds. With `summon`, it is how long the
    new actor stays. With `wall`, it is how long the wall stands.
    """
    every: Period | None = None
    """Repeats an `add` on the base at this interval, for as long as `for` says. With `every: 1, for: 5`, the amount is
    added five times, the first after 1 second.
    """
    status: Annotated[Name, declared("status")] | None = None
    """The status to give, which is an id from the top-level `statuses`."""
    stacks: Formula = 1
    """How many stacks of the `status` to give. A negative number takes stacks away."""
    strength: Formula = 1
    """A number to give with the `status`, whose expressions read it as `self.strength`."""
    cleanse: Annotated[Unique[Annotated[Name, declared("status or tag", ANY)]], one_or_more(Name)] | None = None
    """Ends the receiver's statuses that have one of these names or tags, and its timed effects that have one of these
    tags. `any` ends all of them.
    """
    dash: Formula | None = None
    """Moves the receiver's body this far, in the direction in which the run is aimed. The dash stops at a wall, or at
    the point or target that it is aimed at. It ends if the run is interrupted.
    """
    blink: Formula | None = None
    """Moves the receiver's body this far at once, in the direction in which the run is aimed, and through any walls.
    The body lands at the farthest point on the way that has room for it, and not beyond the aimed point or target.
    """
    push: Formula | None = None
    """Knocks the receiver's body this far away from where the effect comes from. Walls stop it."""
    pull: Formula | None = None
    """Draws the receiver's body up to this far towards where the effect comes from. It stops short of the puller, and
    walls stop it.
    """
    through_bodies: bool = False
    """If true, a `dash`, `push` or `pull` carries a solid body through other solid bodies. Otherwise a dash ends at the
    first that it runs into, and a push or a pull drives the body against them.
    """
    hit: "HitModel | None" = None
    """A hit to test once. Its shape begins at the owner, or at the point that the run is aimed at. With `to: target`,
    the shape begins at the target.
    """
    launch: Annotated[Name, declared("projectile")] | None = None
    """The projectile to fire, which is a name from the top-level `projectiles`."""
    turn: Formula = 0
    """The number of degrees to add to the aim of a `launch`, anticlockwise. It is evaluated for each projectile."""
    count: FanSize = 1
    """How many projectiles a `launch` fires, in a fan that is centred on the aim. An expression is rounded down. The
    default is the projectile's own `count`.
    """
    spread: FanSpread | None = None
    """The degrees from the first projectile of a fan to the last. With 360, they form an even ring. The default is the
    projectile's own `spread`.
    """
    area: Annotated[Name, declared("area")] | None = None
    """The area to make, which is a name from the top-level `areas`."""
    drop: Annotated[Name, declared("pickup")] | None = None
    """The pickup to leave where the receiver is, or at the aimed point. It is a name from the top-level `pickups`."""
    wall: Annotated[BarrierModel, shorthand("length", BarrierModel | float | str)] | None = None
    """A wall to put up for as long as `for` says. A bare value is the wall's `length`. The wall lies across the aim, at
    the point that the run is aimed at, or else just ahead of the owner. With `to: target`, it is put at the target.
    """
    emit: Name | None = None
    """Sends a `custom` event with this name. The event also holds the `source`, the `skill` and the effect's `data`."""
    data: dict[Name, Annotated[Formula, WrapValidator(_suggesting_text)]] = {}
    """The values to send with `emit`. Each expression is evaluated, and sent under its name."""
    text: Annotated[dict[Name, Text], shorthand("text", dict[str, str] | str)] = {}
    """The texts to send with `emit`, as in `{sound: door_open}`. Each is sent as it is, under its name in the event's
    `data`. A bare text is sent under the name `text`.
    """
    one_of: Annotated[list["ChanceModel"], Field(min_length=1)] | None = None
    """Draws one of these entries at random, in proportion to their weights, and applies its effects. This effect's `to`
    is their default, and they carry its `tags`.
    """
    summon: KindName | None = None
    """The kind of actor to make, on the receiver's team and with the receiver as its summoner. It appears at the aimed
    point, or where the hit or the projectile is, or else beside the summoner. Its kills are the summoner's, and it goes
    when the summoner does.
    """
    limit: Formula | None = None
    """The most actors of the `summon` kind that one summoner may have. One more replaces one that is dead, or else
    the oldest.
    """
    effects: "list[EffectModel]" = []
    """Effects for the actor that `summon` makes. That actor is their owner, and its summoner is their source."""
    become: KindName | None = None
    """The kind that the receiver turns into. It keeps its id, player, team, place and the stats that have `keep`, and
    otherwise starts afresh.
    """
    respawn: Literal[True] | None = None
    """With `true`, the receiver starts afresh at a starting point, as its kind's `respawn` rule would make it."""
    grant: SkillName | None = None
    """A skill that the receiver gains. It stays through a respawn."""
    revoke: SkillName | None = None
    """A skill that the receiver loses, unless a status that `grants` it is still on."""
    clear: (
        Annotated[
            Unique[Annotated[Name, declared("kind", *CLEARABLE)]],
            BeforeValidator(_all_if_true, json_schema_input_type=list[Name] | Name | Literal[True]),
        ]
        | None
    ) = None
    """What to remove from the whole room: `projectiles`, `areas`, `pickups`, the `walls` that effects have put up,
    `summons`, or the actors of a named kind that are in no player's seat. `true` is short for the first five. No
    `on_end` effects are applied, and the pickups that have an `at` appear afresh.
    """
    revives: bool = False
    """If true, a `stat` or `cleanse` effect also works on a dead actor. The actor lives again if its `dies_when` then
    no longer holds.
    """
    tags: Tags = []
    """The effect's labels, from the top-level `tags`. Immunities, cleanses and reactions select by them."""
    condition: Formula = Field(True, alias="if")
    """The effect is skipped unless this holds as it lands."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        """Make a draw's `to` the default of the effects in it. With `to: players`, each player makes a draw as its
        owner, so the default stays `self`.
        """
        if "dash" in data and "through_walls" in data:  # The nearest key, `through_bodies`, would mislead.
            raise ValueError("walls stop a 'dash'; to pass them, use a 'blink', as in {blink: 5}")
        if data.get("to") in (None, "players") or not isinstance(data.get("one_of"), list):
            return data
        return data | {"one_of": [_with_receiver(chance, data["to"]) for chance in data["one_of"]]}

    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb) is not None)

    def operation(self) -> tuple[str, str | float]:
        return self._operations()[0]

    def _operations(self) -> list[tuple[str, str | float]]:
        written = ("add", self.add), ("set", self.set), ("multiply", self.multiply)
        return [(operation, amount) for operation, amount in written if amount is not None]

    @model_validator(mode="after")
    def _is_one_thing(self, info: ValidationInfo) -> Self:
        verbs = [verb for verb in VERBS if getattr(self, verb) is not None]
        if not verbs and self._operations():
            raise ValueError("'stat' is missing; name the stat to change, as in {stat: hp, add: -10}")
        if len(verbs) != 1:
            raise ValueError(
                f"an effect takes exactly one of {', '.join(map(repr, VERBS))}; to do several things, list several "
                "effects"
            )
        for key in (key for verb in VERBS.values() for key in verb.keys):
            if key in self.model_fields_set and getattr(self, key) is not None and key not in VERBS[verbs[0]].keys:
                raise ValueError(
                    f"{type(self).model_fields[key].alias or key!r} does not work in an effect that has {verbs[0]!r}; "
                    "remove it, or move it to an effect of its own"
                )
        if self.spread is not None and "count" not in self.model_fields_set:
            raise ValueError("'spread' is the width of a fan, so it needs a 'count'; to scatter one shot, use 'turn'")
        if VERBS[verbs[0]].needs_space:
            check_has_space(info)
        if self.wall is not None and self.duration is None:
            raise ValueError("a 'wall' needs a 'for' that says for how many seconds it stands")
        for name in (name for name in self.text if name in self.data):
            raise ValueError(f"{name!r} is in both 'data' and 'text', which are sent in one map; rename one of the two")
        if self.stat is not None:
            self._check_stat_change()
        elif self.to == "room" and not VERBS[verbs[0]].suits_the_room:
            raise ValueError(f"{verbs[0]!r} needs an actor, so it cannot go 'to: room'; try 'to: players'")
        return self

    def _check_stat_change(self) -> None:
        if len(self._operations()) != 1:
            raise ValueError("an effect on a stat takes exactly one of 'add', 'set' and 'multiply'")
        if self.every is not None and (self.add is None or self.duration is None):
            raise ValueError("'every' repeats an 'add', and needs a 'for' that says for how many seconds it repeats")
        if self.to == "room" and self.duration is not None:
            raise ValueError("a change to a room variable is permanent, so it takes no 'for'; remove the 'for'")
        if self.revives and (self.to == "room" or self.duration is not None):
            raise ValueError(
                "'revives' needs a permanent change to an actor's stat, so it takes no 'for' or 'to: room'"
            )
        if self.set is not None and self.duration is not None:
            raise ValueError(
                "'set' changes a stat permanently, so it takes no 'for'; for a timed change, use 'add' or 'multiply'"
            )


class ChanceModel(Model):
    """One entry of a `one_of`, such as one drop of a loot table."""

    weight: Annotated[_Weight, WrapValidator(number_or_formula, json_schema_input_type=_Weight | str)] = 1
    """How likely the entry is, relative to the others. An entry whose expression gives 0 or less is never drawn."""
    effects: list[EffectModel] = []
    """The effects that are applied if the entry is drawn. An entry with none is a chance that nothing happens."""


def with_drawn(effects: Iterable[EffectModel]) -> Iterator[EffectModel]:
    """Yield the effects, and also every effect that a `one_of` among them may draw."""
    for effect in effects:
        yield effect
        for chance in effect.one_of or ():
            yield from with_drawn(chance.effects)


def _on_the_victim(effect: Any) -> Any:
    return {"to": "target", **effect} if isinstance(effect, dict) else effect


class ChainModel(Model):
    """How a hit jumps on from each of its victims, each time to the nearest actor that it has not hit yet."""

    jumps: Annotated[_Jumps, WrapValidator(number_or_formula, json_schema_input_type=_Jumps | str)]
    """The most jumps that are made after the first victim. An expression is rounded down."""
    within: SizeFormula
    """The greatest distance of one jump, from the last victim's centre to the next victim's edge."""


class BlowKeys(Model):
    """Whom something hits, and what it does to each."""

    hits: Literal["enemies", "allies", "others", "everyone", "target"] = "enemies"
    """Who can be hit. `allies` and `everyone` include the owner. `others` is everyone but the owner, and `target` is
    only the owner's target.
    """
    condition: Formula = Field(True, alias="if")
    """A condition that each victim must meet. It is tested with each candidate as `target`."""
    max_victims: Count | None = None
    """The most actors that can be hit. A projectile stops at its last victim, and so does an area that has no `every`.
    The default is 1 for a ray or a projectile, and otherwise no limit.
    """
    prefer: Formula = 0
    """Chooses the victims when there are more candidates than `max_victims`. Those for which this is highest come
    first. A tie goes to the nearest, and then to chance.
    """
    chain: ChainModel | None = None
    """Makes the hit jump on from each victim, as in `{jumps: 2, within: 4}`. The actors that it jumps to get the same
    `effects`, in which `self.jumps` is the number of jumps so far. They do not count towards `max_victims`.
    """
    tags: Tags = []
    """Labels from the top-level `tags`. An actor that is immune to one of them is not hit at all. The `effects` carry
    these tags too.
    """
    effects: list[Annotated[EffectModel, BeforeValidator(_on_the_victim)]] = []
    """The effects that are applied for each victim. Here `to` defaults to `target`, which is the victim."""

    @model_validator(mode="after")
    def _has_space(self, info: ValidationInfo) -> Self:
        check_has_space(info)
        return self


class HitModel(ShapeKeys, BlowKeys):
    """A shape, whom it hits, and what it does to each victim. A hit has exactly one of the shapes `circle`, `cone`,
    `box` and `ray`.
    """


def _is_modifier(effect: EffectModel) -> bool:
    return effect.stat is not None and effect.set is None and effect.duration is None and effect.to == "self"


def _lasts_with_run(effect: EffectModel) -> EffectModel:
    if not _is_modifier(effect) and (effect.status is None or effect.duration is not None or effect.to != "self"):
        raise ValueError(
            "an effect in a 'while_' list lasts only while the skill does, so it must be an 'add', a 'multiply' or a "
            "'status' on the skill's user, with no 'for'; put other effects in an 'on_' list"
        )
    return effect


def _lasts_with_status(effect: EffectModel) -> EffectModel:
    if not _is_modifier(effect):
        raise ValueError(
            "a modifier lasts as long as its status, so it must be an 'add' or a 'multiply' on the actor that has "
            "the status, with no 'for'; put other effects in 'on_start'"
        )
    return effect


EffectModel.model_rebuild()
RunEffects = list[Annotated[EffectModel, AfterValidator(_lasts_with_run)]]
Modifiers = list[Annotated[EffectModel, AfterValidator(_lasts_with_status)]]
