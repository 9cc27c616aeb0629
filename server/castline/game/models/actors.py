"""The models for a kind of actor and its parts: actions, activators, counters, controllers and bot rules."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from castline.game.models.client_data import ClientData
from castline.game.models.effects import EffectModel
from castline.game.models.fields import (
    ANY,
    AS_NUMBER,
    DEATH_STATS,
    ActionName,
    Formula,
    Length,
    LengthFormula,
    Model,
    Name,
    NewStatName,
    Period,
    Scope,
    Seconds,
    SkillName,
    StatName,
    StatusesOrTags,
    TeamName,
    Unique,
    WritableStatName,
    check_has_space,
    death_stat,
    declared,
    keys_of,
    scope_of,
    shorthand,
)
from castline.game.models.points import Point, points_named, read_points
from castline.game.models.scripts import Step
from castline.game.models.space import BodyModel
from castline.game.models.stats import NO_CHAINS, Stat
from castline.game.models.statuses import ReactionModel
from castline.game.problems import quote
from castline.protocol import limits

CURRENT = "current"
SELF = "self"
_MOVES = ("approach", "retreat", "go_to", "patrol")


def _point_or_home(value: Any, read_point: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    if not isinstance(value, str) or value == "home":
        return value if value == "home" else read_point(value)
    if not (scope_of(info)["point"] or scope_of(info)["zone"]):
        raise ValueError(f"should be a point, such as [3, 4], or 'home', not {quote(value)}")
    if len(points := points_named(value, info)) != 1:
        raise ValueError(f"{quote(value)} names {len(points)} points, and 'go_to' takes one; for several, use 'patrol'")
    return read_point(points[0])


# This is typed as a point, but may hold the text `home`.
_PointOrHome = Annotated[Point, WrapValidator(_point_or_home, json_schema_input_type=Point | Literal["home"] | Name)]
_Route = Annotated[
    list[Point],
    Field(min_length=2, max_length=limits.PATROL_POINTS),
    BeforeValidator(read_points, json_schema_input_type=Point | Name | list[Point | Name]),
]


class CounterModel(Model):
    """A rule that applies effects each time its condition goes from false to true, such as scoring a point on
    a death.
    """

    when: Formula
    """The condition. The counter fires when this becomes true, and fires again only after it has been false."""
    effects: list[EffectModel] = []
    """The effects to apply. Their owner is the counter's actor, and their source is whoever made the condition true."""


class ActionModel(Model):
    """Something that a player can do, such as attack, and the inputs that drive it."""

    inputs: Unique[Name] | None = None
    """The inputs that drive the action. The action is active while any of them is not 0. The default is one input with
    the action's own name.
    """
    states: dict[StatName, bool] = {}
    """The stats that must be on or off for the action to be valid. With `{stunned: false}`, the action works only while
    `stunned` is 0. With `true`, the stat must not be 0.
    """
    stat: WritableStatName | None = None
    """A stat that is set to the action's value, so that expressions and animation transitions can read the value."""


class RepeatModel(Model):
    """A timer that uses a skill again and again, counted from the actor's spawn."""

    skill: SkillName
    """The skill that the timer uses."""
    every: Period
    """The time between uses."""
    stop_after: Seconds | None = None
    """How long after each use the timer stops the skill, as releasing a key would. Use it to end a held skill."""


class ActivatorsModel(Model):
    """The ways in which an actor's skills are used: by keys, slots, buttons and timers."""

    keys: dict[SkillName, ActionName] = {}
    """Maps each skill to the action that uses it. With `{bolt: cast}`, the action `cast` uses the skill `bolt`."""
    slots: list[ActionName] = []
    """Actions that use skills by position. With `[one, two]`, the action `one` uses the actor's first skill and `two`
    uses its second, whichever skills those are at the time.
    """
    buttons: Unique[SkillName] = []
    """The skills that a player's client may ask for by name, with the commands `use` and `stop`."""
    repeat: list[RepeatModel] = []
    """Timers that use skills, as in `[{skill: shoot, every: 2}]`."""


class ControllerModel(Model):
    """One of an actor's animation controllers, which plays a controller asset."""

    asset: Annotated[Name, declared("controller asset")] | None = None
    """The controller asset to play, which is a name from the top-level `controllers`. A controller with no asset plays
    nothing until a command connects one.
    """
    fps: Annotated[int, Field(ge=0, le=120), AS_NUMBER] = 0
    """How many times a second the controller updates. With 0, it updates on every tick."""
    speed: Annotated[float, Field(ge=0.01, le=5), AS_NUMBER] = 1
    """Multiplies the speed of the controller's clock, and so of every clip that the controller plays."""
    enabled: bool = True
    """Whether the controller runs from the start. The clock of a disabled controller stands still."""


class FateModel(Model):
    """When an actor respawns or despawns."""

    when: Formula
    """The condition, such as `dead` or `hp <= 0`."""
    after: Seconds = 0
    """How long the condition must keep holding. Even with 0, the respawn or despawn comes no sooner than the
    next tick.
    """


class RuleModel(Model):
    """One thing that a bot may do: use a skill, or move. A rule has exactly one of `skill`, `approach`, `retreat`,
    `go_to` and `patrol`.

    Among the rules that are due and possible, the bot takes the first move, and draws one skill at random by weight.
    """

    FORMAT_2_DEFAULTS: ClassVar[dict[str, object]] = {"pathfinding": True}

    skill: SkillName | None = None
    """The skill to use. The bot presses the skill's key, or uses the skill directly if it has no key."""
    approach: LengthFormula | None = None
    """The bot walks towards its target until it is within this distance."""
    retreat: LengthFormula | None = None
    """The bot walks away from its target until it is this far off."""
    go_to: _PointOrHome | None = None
    """The bot walks to this point, which may be given by name. With `home`, it walks to where it spawned."""
    patrol: _Route | None = None
    """The bot walks to each of these points in turn, and from the last to the first again."""
    wait: Seconds = 0
    """How long a `patrol` stands at each point."""
    pathfinding: bool = False
    """Whether the bot finds its way round walls. If false, it walks straight and slides along what it meets."""
    leash: Length | None = None
    """The bot picks only targets within this distance of its post: where it spawned, or where it left a `patrol` or a
    `go_to`. When an `approach` has no such target left, the bot gives up and walks back to its post.
    """
    target: Annotated[Name, declared("kind", CURRENT, SELF, ANY, "enemy", "ally", "summoner")] = CURRENT
    """Whom the bot may pick as the rule's target: the name of a kind, `any` other actor, an `enemy`, an `ally`, `self`,
    its `summoner`, or its `current` target. A candidate must be in sight.
    """
    within: Length | None = None
    """The greatest distance at which an actor is a candidate. In a crowd, give this to any rule that often finds
    nobody, so that the bot does not search the whole room. The default is the skill's `range`.
    """
    when: Formula = True
    """The condition for the rule, which is tested with each candidate as `target`."""
    prefer: Formula = 0
    """The bot picks the candidate for which this is highest. A tie goes to the nearest, and then to chance."""
    every: Period = 0.5
    """How often the bot tries the rule, counted from the actor's spawn. A bot that patrols or finds paths also tries
    the rule that is moving it whenever another moving rule is due.
    """
    weight: Formula = 1
    """The rule's share of the draw, when the bot could use the skills of several rules at once. A rule with a weight of
    0 is never drawn.
    """
    hold: Seconds = 0
    """How long the bot holds the skill's key down."""

    @model_validator(mode="after")
    def _has_one_skill_or_move(self, info: ValidationInfo) -> Self:
        if sum(getattr(self, key) is not None for key in ("skill", *_MOVES)) != 1:
            raise ValueError(
                "a bot's rule takes exactly one of 'skill', 'approach', 'retreat', 'go_to' and 'patrol'; "
                "write a rule for each"
            )
        if self.wait and self.patrol is None:
            raise ValueError("'wait' is the time that a 'patrol' stands at each point, and this rule has no 'patrol'")
        if self.leash is not None and (self.go_to is not None or self.patrol is not None):
            raise ValueError("'leash' limits a rule's targets, and this rule has none; put it on the 'approach' rule")
        if self.skill is None or self.within is not None or self.leash is not None:
            check_has_space(info)
        return self


class KindModel(Model):
    """A kind of actor, with the stats, skills and other parts that each actor of the kind starts with."""

    extends: Name | None = None
    """Another kind whose keys this one starts from. Maps merge by key, any other value replaces the inherited one,
    and `null` takes an inherited key away.
    """
    data: ClientData = {}
    """Any values that clients need for the kind, such as a model or a display name. The server only passes them on."""
    stats: Annotated[dict[NewStatName, Stat], NO_CHAINS] = {}
    """The actor's stats, by name. A bare number is short for the stat's `start`, as in `mana: 30`.

    Every actor also has the read-only stat `casting`, which is the number of its skills that are running.
    """
    team: TeamName | None = None
    """The team that the kind's actors are on, unless a spawn, a join or a ticket names another."""
    body: BodyModel | None = None
    """Gives the actor a position in the arena, so that it can move and be hit. `body: {}` gives a body with all the
    defaults.
    """
    hidden: Formula = False
    """While this holds, the actor is seen only by its own side and by bodies that have it within their `detects`."""
    immune: StatusesOrTags = []
    """The tags and statuses that do not land on the actor."""
    reactions: list[ReactionModel] = []
    """The actor's responses to hits, damage and healing. They run before the reactions of the actor's statuses."""
    interrupt_stats: Unique[StatName] = []
    """Stats that act as a stun. While any of them is not 0, the actor's skills are interrupted and cannot start, except
    for a skill that `ignores` that stat.
    """
    dies_when: Formula | None = None
    """The actor dies when this holds, as in `hp <= 0`. It then cannot act, be hit or be healed, and its built-in stat
    `dead` is 1.

    If the kind declares a stat `dead` of its own, the built-in stat is called `is_dead`.
    """
    counters: list[CounterModel] = []
    """Rules that apply effects each time a condition becomes true."""
    actions: dict[Name, ActionModel] = {}
    """What a player can do with the actor, by name. With `attack: {}`, the input `attack` drives an action of the same
    name.
    """
    skills: Unique[SkillName] = []
    """The skills that the actor starts with, which are ids from the top-level `skills`."""
    activators: ActivatorsModel = ActivatorsModel.model_construct()
    """What uses the actor's skills: keys, slots, buttons and timers."""
    skeleton: Name | None = None
    """The name of the actor's skeleton. A controller asset that names a skeleton fits only kinds that name the same
    one.
    """
    controllers: dict[Name, Annotated[ControllerModel, shorthand("asset", ControllerModel | Name)]] = {}
    """The actor's animation controllers, by name. A bare name is short for the controller's `asset`, as in `body:
    knight`.
    """
    scripts: list[Step] = []
    """The scripts that start each time the actor spawns or respawns."""
    ai: list[RuleModel] = []
    """The rules by which a bot plays each actor of this kind that does not belong to a player."""
    respawn: Annotated[FateModel, shorthand("when", FateModel | Formula)] | None = None
    """When the actor starts afresh, with the same id and player. A bare expression is short for `when`, as in `respawn:
    dead`.
    """
    despawn: Annotated[FateModel, shorthand("when", FateModel | Formula)] | None = None
    """When the actor is removed from the room. A bare expression is short for `when`, as in `despawn: hp <= 0`."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        scope["action"] = dict.fromkeys(keys_of(data.get("actions")))
        # A `body:` with nothing under it asks for a body with all the defaults.
        return {**data, "body": {}} if data.get("body", ...) is None else data

    def death_stats(self) -> tuple[str, ...]:
        """Return the built-in stat that `dies_when` sets, or nothing if the kind has no such rule."""
        return () if self.dies_when is None else (death_stat(self.stats),)

    @model_validator(mode="after")
    def _leaves_a_name_for_death(self) -> Self:
        if self.dies_when is not None and all(stat in self.stats for stat in DEATH_STATS):
            raise ValueError("'dies_when' sets a built-in stat 'dead', so remove that stat from 'stats'")
        return self

    @model_validator(mode="after")
    def _has_body_if_rules_move(self) -> Self:
        if self.body is None and any(rule.skill is None for rule in self.ai):
            raise ValueError("this kind's 'ai' has a rule that moves it, so the kind needs a 'body'")
        return self
