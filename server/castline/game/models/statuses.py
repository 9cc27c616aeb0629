"""The models for statuses, which are named effects that stay on an actor, and for reactions."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from castline.game.models.client_data import ClientData
from castline.game.models.effects import EffectModel, Modifiers
from castline.game.models.fields import (
    ANY,
    Count,
    Duration,
    Formula,
    Model,
    Name,
    Period,
    SkillName,
    StatusesOrTags,
    Tags,
    Text,
    Unique,
    WritableStatName,
    declared,
    one_or_more,
)

TRIGGERS = ("hit_by", "damaged", "healed", "damages", "heals")


class ReactionModel(Model):
    """A response to a hit, to damage or to healing, such as a block, armour or life steal.

    A reaction has exactly one of the triggers `hit_by`, `damaged`, `healed`, `damages` and `heals`. Only an `add` on a
    stat's base counts as damage or healing. Costs, `set` and `multiply` set off no reaction.
    """

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"heals_belong_to": "bearer"}

    hit_by: Annotated[Name, declared("tag", ANY)] | None = None
    """Reacts when a hit with this tag is about to land on the actor, with all of its effects. `any` matches
    every hit.
    """
    damaged: WritableStatName | None = None
    """Reacts when this stat of the actor is about to be lowered."""
    healed: WritableStatName | None = None
    """Reacts when this stat of the actor is about to be raised."""
    damages: WritableStatName | None = None
    """Reacts when the actor is about to lower this stat of another actor."""
    heals: WritableStatName | None = None
    """Reacts when the actor is about to raise this stat of any actor, including itself."""
    tags: Tags = []
    """Limits the reaction to hits and effects that have one of these tags."""
    condition: Formula = Field(True, alias="if")
    """The reaction happens only while this holds."""
    multiply: Formula = 1
    """Scales the amount of the damage or healing. It does not go with `hit_by`."""
    cancel: bool = False
    """If true, the reaction stops the hit, the damage or the healing altogether."""
    reflect: bool = False
    """If true, the reaction stops a projectile's hit and sends the projectile back as the actor's own. It goes with
    `hit_by`, and the reaction then responds to nothing but projectiles.
    """
    effects: list[EffectModel] = []
    """The effects that the reaction applies. In them, `target` is the other actor, and `self.amount` is the size of the
    damage or healing so far, as a positive number. For `damages` and `heals`, `self.amount` is the change that was
    really made.
    """
    heals_belong_to: Literal["source", "bearer"] = "source"
    """Who is credited when the reaction's effects heal the actor that reacts. `source` credits the actor who set the
    reaction off, and `bearer` credits the actor that reacts.
    """

    def trigger(self) -> str:
        return next(trigger for trigger in TRIGGERS if getattr(self, trigger) is not None)

    @model_validator(mode="after")
    def _has_one_trigger(self) -> Self:
        if sum(getattr(self, trigger) is not None for trigger in TRIGGERS) != 1:
            raise ValueError(f"a reaction takes exactly one of {', '.join(map(repr, TRIGGERS))}")
        if self.reflect and self.hit_by is None:
            raise ValueError(
                "'reflect' sends a projectile back, so it needs 'hit_by'; to return damage, give the reaction an "
                "effect with 'to: source'"
            )
        if self.hit_by is not None and "multiply" in self.model_fields_set:
            raise ValueError(
                "a 'hit_by' reaction has no amount to 'multiply'; to scale damage, react to 'damaged' instead, and "
                "pick the damage by its 'tags'"
            )
        return self


class ShieldModel(Model):
    """An amount of damage to one stat that a status absorbs."""

    stat: WritableStatName
    """The stat that the shield protects."""
    amount: Formula
    """How much damage the shield absorbs before it is used up."""


class StatusModel(Model):
    """A named effect that stays on an actor, its bearer, such as a poison or a stun.

    In a status's expressions, a bare stat is the bearer's. `source.` reads the stats that the giver had when it gave
    the status.
    """

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"renewal": "keep_best", "hits_belong_to": "giver"}

    extends: Name | None = None
    """Another status whose keys this one starts from. Maps merge by key, any other value replaces the inherited one,
    and `null` takes an inherited key away.
    """
    name: Text | None = None
    """A name for display, which is passed on to clients. The default is the status's id."""
    icon: Text | None = None
    """The name or URL of an icon, which is passed on to clients."""
    description: Text | None = None
    """A description for display, which is passed on to clients."""
    data: ClientData = {}
    """Any values that clients need for the status, such as a tint. The server only passes them on."""
    tags: Tags = []
    """The status's labels, from the top-level `tags`. Its effects carry these tags too."""
    duration: Duration | None = Field(None, alias="for")
    """How long the status lasts, unless the effect that gives it has a `for` of its own. The default is until it is
    cleansed.
    """
    stacking: Literal["refresh", "per_source", "strongest", "separate"] = "refresh"
    """What happens when the status is given to an actor that already has it.

    `refresh` keeps one copy, and renews it. `per_source` keeps one copy from each giver. `strongest` keeps one copy for
    each `strength`, and only the strongest copy acts. `separate` adds a new copy each time.
    """
    max_stacks: Count = 1
    """The most stacks that one copy can have. Each renewal adds its stacks, up to this number. The status's expressions
    read the stacks as `self.stacks`.
    """
    renewal: Literal["replace", "keep_best"] = "replace"
    """What a renewal does to the time and the shield that are left. `replace` sets both anew. `keep_best` never
    shortens the time or weakens the shield.
    """
    hits_belong_to: Literal["bearer", "giver"] = "bearer"
    """Whose side and credit the status's hits, projectiles and areas take: the `bearer` who has the status, or the
    `giver` who gave it.
    """
    modifiers: Modifiers = []
    """Changes to the bearer's stats that last as long as the status. Each is an `add` or a `multiply`, with no `for`.
    The amounts are evaluated each time the status is given.
    """
    grants: Annotated[Unique[SkillName], one_or_more(SkillName)] = []
    """Skills that the bearer has for as long as the status lasts, as a weapon gives its attacks."""
    immune: StatusesOrTags = []
    """The tags and statuses that do not land on the bearer while the status lasts."""
    shield: ShieldModel | None = None
    """Absorbs damage to a stat before the stat takes any. The status ends when the shield is used up. Of several
    shields, the one that ends soonest is used first.
    """
    reactions: list[ReactionModel] = []
    """The bearer's responses to hits, damage and healing while the status lasts."""
    every: Period | None = None
    """The time between pulses. It goes with `on_pulse`. A renewal does not restart the timer."""
    on_start: list[EffectModel] = []
    """The effects that are applied when the status is first given, but not when it is renewed."""
    on_pulse: list[EffectModel] = []
    """The effects that are applied at each multiple of `every` while the status lasts."""
    on_end: list[EffectModel] = []
    """The effects that are applied when the status's time or shield runs out, or when the run or phase that kept it on
    ends. They are not applied when the status is cleansed or loses its last stack.
    """

    @model_validator(mode="after")
    def _pulse_has_period(self) -> Self:
        if bool(self.on_pulse) != (self.every is not None):
            raise ValueError(
                "'on_pulse' and 'every' need each other: 'on_pulse' lists the effects, and 'every' is the seconds "
                "between pulses"
            )
        return self
