"""The models for a controller asset, which is an animation state machine made of layers, clips and transitions."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    WrapValidator,
    model_validator,
)

from castline.game.models.fields import (
    ANY,
    AS_NUMBER,
    Coordinate,
    Formula,
    Model,
    Name,
    NewStatName,
    Scope,
    Seconds,
    StatValue,
    Text,
    Unique,
    VariableName,
    declared,
    flag_or,
    keys_of,
    number_or_formula,
    one_or_more,
    unique_by,
)
from castline.game.problems import UnknownName
from castline.protocol import limits

EXIT = "exit"
TRIGGER_WINDOW = 0.5
_INTERRUPTIONS = ("source", "source_then_destination", "destination_then_source")


_Speed = Annotated[float, Field(ge=-limits.CLIP_SPEED, le=limits.CLIP_SPEED), AS_NUMBER]
_Weight = Annotated[float, Field(ge=0, le=limits.NUMBER), AS_NUMBER]
_OR_FORMULA = WrapValidator(number_or_formula, json_schema_input_type=float | str)


class MotionModel(Model):
    """One of the clips that a blend tree mixes, or a tree nested in it."""

    at: Annotated[list[Coordinate], Field(min_length=1, max_length=2), one_or_more(float)] | None = None
    """Where the motion plays at its full weight. It is a number if the tree's `by` has one expression, and a point if
    `by` has two.
    """
    weight: Formula | None = None
    """How much of the motion plays, from 0 to 1, in a tree that has no `by`."""
    length: Seconds = 0
    """The length of the motion's clip."""
    speed: _Speed = 1
    """The motion's playback speed."""
    blend: "BlendModel | None" = None
    """A nested blend tree, which the motion plays in place of a clip."""

    def seconds(self) -> float:
        """Return how long one lap of the motion takes at its speed, or 0 if its speed is 0."""
        return self.length / abs(self.speed) if abs(self.speed) > 1e-6 else 0.0

    def longest(self) -> float:
        """Return the seconds of one lap, or for a nested tree the seconds of its longest motion."""
        return max(motion.longest() for motion in self.blend.motions.values()) if self.blend else self.seconds()


class BlendModel(Model):
    """A blend tree, which plays several motions at once with weights that follow expressions."""

    by: Annotated[list[Formula], Field(max_length=2), one_or_more(Formula)] = []
    """The expressions that decide the mix.

    With one expression, the tree mixes the two motions whose `at` lie on either side of its value. With two, the values
    are a point, and the tree weights the motions around that point by gradient band interpolation. With none, each
    motion has its own `weight`.
    """
    directional: bool = False
    """If true, a tree with two expressions in `by` treats each point as a direction and a speed. Use it for walking and
    running in several directions.
    """
    normalize: bool = False
    """If true, a tree that has no `by` scales its weights so that they add up to 1."""
    motions: Annotated[dict[Name, MotionModel], Field(min_length=1, max_length=limits.BLEND_MOTIONS)]
    """The motions to mix, by name."""

    @model_validator(mode="after")
    def _motions_fit(self) -> Self:
        wanted = ("a 'weight' and no 'at'", "an 'at' that is one number", "an 'at' that is a point")[len(self.by)]
        listed = ("nothing", "one value", "two values")[len(self.by)]
        for name, motion in self.motions.items():
            if len(motion.at or ()) != len(self.by) or (motion.weight is None) != bool(self.by):
                raise ValueError(f"the motion {name!r} needs {wanted}, because the blend's 'by' lists {listed}")
        return self

    def speeds(self) -> dict[str, float]:
        """Return the speed of each motion that is a clip, including those in nested trees."""
        return {
            leaf: float(motion.speed * speed)
            for name, motion in self.motions.items()
            for leaf, speed in (motion.blend.speeds() if motion.blend else {name: 1}).items()
        }


class ClipEventModel(Model):
    """A named moment in a clip, such as a footstep. Clients and hooks are told when the clip reaches it."""

    name: Name
    """The event's name. A skill's phase can last `until` it, and `on_clip_event` can select by it."""
    at: Seconds
    """How far into the clip the event is. The first update at or past this time gives a `clip_event`."""
    motion: Name | None = None
    """The name of a motion in the clip's blend tree. The event then fires only while that motion has some weight."""
    value: Text | None = None
    """Text that is sent with the event, such as the name of a sound."""


class ClipModel(Model):
    """One state of a layer: an animation clip or a blend tree."""

    length: Seconds = 0
    """The clip's length. The default is 0, or for a blend tree the length of its longest motion."""
    loop: bool = False
    """If true, the clip starts again each time it ends. Otherwise it stays at its end."""
    speed: Annotated[_Speed, _OR_FORMULA] = 1
    """The playback speed. Below 0, the clip plays backwards from its end. An expression is evaluated on each update of
    the controller.
    """
    blend: BlendModel | None = None
    """Makes the clip a blend tree, which mixes several motions."""
    events: list[ClipEventModel] = []
    """The named moments in the clip, such as footsteps."""

    @model_validator(mode="after")
    def _events_can_fire(self) -> Self:
        for event in self.events:
            if event.at > self.lap() + 0.001:
                raise ValueError(
                    f"the event {event.name!r} is at {event.at:g} s, past the clip's {self.lap():g} s; lower its "
                    "'at', or raise the clip's 'length'"
                )
            if event.motion is not None and event.motion not in (known := self.blend.speeds() if self.blend else {}):
                raise UnknownName("motion", event.motion, known)
        return self

    def lap(self) -> float:
        """Return the clip's length in seconds, taking it from the blend tree if the file gives none."""
        return float(
            self.length or (max(motion.longest() for motion in self.blend.motions.values()) if self.blend else 0)
        )

    def steady_speed(self) -> float:
        """Return the fixed part of the clip's speed. That is 1 for an expression, which multiplies it at run time."""
        written: object = self.speed
        return 1.0 if isinstance(written, str) else float(self.speed)


class TransitionModel(Model):
    """A rule for when a layer goes from one clip to another, and how the two are blended."""

    source: Annotated[Name, declared("clip", ANY)] = Field(alias="from")
    """The clip of this layer that the transition leaves. With `any`, the transition can leave any clip, and is tried
    before the clip's own transitions.
    """
    to: Annotated[Name, declared("clip", EXIT)]
    """The clip of this layer that the transition enters. With `exit`, the layer plays nothing until a skill or a
    command gives it a clip.
    """
    when: Formula = True
    """The transition is taken only while this holds."""
    exit_time: Annotated[float, Field(ge=0, le=limits.SECONDS), AS_NUMBER] | None = None
    """How much of the old clip must have played first, where 1 is its whole length. It does not go with `from: any`."""
    duration: Seconds = 0
    """How long the blend from the old clip to the new one takes."""
    offset: Seconds = 0
    """How far into the new clip playback starts."""
    relative: bool = False
    """If true, `duration` is a multiple of the old clip's length instead of a number of seconds."""
    interruptible: Annotated[bool, flag_or(*_INTERRUPTIONS)] = False
    """Which transitions may be taken while this one is blending.

    `true` allows those of the new clip. `source` allows those of the old clip that have no `exit_time`.
    `source_then_destination` and `destination_then_source` allow both sets, and try them in that order. A transition
    from `any` is always allowed.
    """
    ordered: bool = True
    """If true, one of the old clip's transitions may interrupt the blend only if it is listed above this one."""
    to_self: Literal["stay", "restart", "skip"] = "stay"
    """What a transition from `any` does when the layer is already on the clip that it leads to.

    `stay` holds the layer on that clip. `restart` enters the clip again, once the transition's own blend is over.
    `skip` goes on to try the other transitions.
    """
    name: Name | None = None
    """The name that clients are shown while the transition is blending. The default is `FROM->TO`, from the names of
    the two clips.
    """

    @model_validator(mode="after")
    def _any_has_no_exit_time(self) -> Self:
        if self.source == ANY and self.exit_time is not None:
            raise ValueError("a transition from 'any' takes no 'exit_time'; remove that key, or name a clip in 'from'")
        if self.source != ANY and self.to_self != "stay":
            raise ValueError("'to_self' works only on a transition with 'from: any'; remove it here")
        return self


def _clip_name(name: str) -> str:
    if name in (ANY, EXIT):
        raise ValueError(f"{name!r} has its own meaning in transitions, so it cannot name a clip; rename the clip")
    return name


class LayerModel(Model):
    """A state machine that plays one clip at a time. The layers of a controller play side by side."""

    name: Name
    """The layer's name, which a skill's `animation` refers to."""
    weight: Annotated[_Weight, _OR_FORMULA] = 1
    """How strongly the layer shows, which is passed on to clients. An expression is evaluated on each update of the
    controller, and its value is kept from 0 to 1.
    """
    mask: Annotated[Unique[Name], one_or_more(Name)] = []
    """The bones that the layer moves, each with all the bones below it. This is passed on to clients. The default is
    the whole skeleton.
    """
    mode: Literal["override", "additive"] = "override"
    """How clients combine the layer with those listed before it. An `override` layer replaces their pose, as far as its
    weight goes. An `additive` layer adds the difference between its clip's pose and that clip's first frame.
    """
    follows: Name | None = None
    """Another layer to keep in step with. Whenever that layer enters a clip, this layer enters its own clip of the same
    name, and stays at the same share of the clip's length.

    A layer that follows has the same clip names as the other layer, and no transitions.
    """
    entry: Annotated[Name, declared("clip")] | None = None
    """The clip on which the layer starts. The default is the first clip."""
    clips: Annotated[dict[Annotated[Name, AfterValidator(_clip_name)], ClipModel], Field(min_length=1)]
    """The layer's clips, by name. A clip may not be named `any` or `exit`."""
    transitions: list[TransitionModel] = []
    """The rules for going from one clip to another. If several could be taken, the first in the list is."""

    @classmethod
    def prepare(cls, data: dict[str, Any], scope: Scope) -> dict[str, Any]:
        scope["clip"] = dict.fromkeys(keys_of(data.get("clips")))
        return data

    def entry_clip(self) -> str:
        return self.entry or next(iter(self.clips))


class AssetModel(Model):
    """An animation state machine, which any number of actors' controllers can play."""

    skeleton: Name | None = None
    """The name of the skeleton that the asset is made for. If this is given, the asset fits only kinds that have the
    same `skeleton`.
    """
    variables: dict[VariableName, StatValue] = {}
    """Maps the name of each variable to its starting value. When the asset is connected to an actor, each variable
    becomes a stat of that actor, unless the actor has that stat already.
    """
    triggers: Unique[NewStatName] = []
    """Variables that start at 0, and go back to 0 when a transition that reads them is taken. An effect, a command or
    an action's `stat` can set a trigger.
    """
    trigger_window: Seconds = TRIGGER_WINDOW
    """How long a trigger stays set if no transition uses it. Keep this longer than the time between the controller's
    updates.
    """
    layers: Annotated[list[LayerModel], unique_by("name")] = []
    """The asset's layers, which play side by side."""

    @model_validator(mode="after")
    def _followers_fit(self) -> Self:
        leaders = {layer.name: layer for layer in self.layers if layer.follows is None}
        for layer in self.layers:
            if layer.follows is None:
                continue
            if layer.follows not in leaders:
                raise UnknownName("layer to follow", layer.follows, leaders)
            if layer.transitions or layer.clips.keys() != leaders[layer.follows].clips.keys():
                raise ValueError(
                    f"the layer {layer.name!r} follows {layer.follows!r}, so it must have the same clip names as that "
                    "layer, and no transitions"
                )
        return self

    def starts(self) -> dict[str, float]:
        """Return the starting value of each variable and trigger."""
        return {**self.variables, **dict.fromkeys(self.triggers, 0.0)}
