"""Inputs, and the actions that they drive.

An *input* is a raw key or axis, with a value from -1 to 1. An *action*, such as "jump", is bound to some inputs, and
may be valid only while certain stats are on or off. Skills are bound to actions.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.expressions.nodes import Values
from castline.game.specs.game import ActionSpec
from castline.protocol.generated.compact import ActionEvent
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor

_MAX_QUEUED_VALUES: Final = 4
_SAVED_INPUT: Final = ("value", "line")
_SAVED_ACTION: Final = ("active", "valid", "pressed", "value", "used")


class Input:
    """One key or axis of an actor.

    New values are queued in `line`, and the input flips at most once a tick. So a tap between two ticks still presses
    on one tick and releases on the next. The queued values alternate between on and off.
    """

    __slots__ = ("value", "line", "actions")

    def __init__(self) -> None:
        self.value = 0.0
        self.line: list[float] = []
        self.actions: list[ActionState] = []  # The actions that are bound to this input.

    def send(self, value: float) -> None:
        """Queue a value. It replaces the last queued value if both are on or both are off."""
        line = self.line
        if line and (line[-1] != 0) == (value != 0):
            line[-1] = value
        else:
            line.append(value)
            if len(line) > _MAX_QUEUED_VALUES:
                del line[:2]  # Drop one whole tap, so that the values still alternate.

    def take(self) -> None:
        """Take the next queued value. If that does not flip the input, take the one after it as well."""
        was_on = self.value != 0
        self.value = self.line.pop(0)
        if self.line and (self.value != 0) == was_on:
            self.value = self.line.pop(0)


class ActionState:
    """The state of one action of one actor.

    `update` only reads stats, and `resolve` writes them. All of an actor's actions update before any resolves, so that
    no action sees another's press on the same tick.

    An action is *active* while one of its inputs is on, and *valid* while its `states` hold. Each column of this truth
    table is one case:

    was valid  0000 0000 1111 1111
        valid  0000 1111 0000 1111
    was active 0011 0011 0011 0011
       active  0101 0101 0101 0101
    ------------------------------
    triggered  0000 0100 0000 0100
      pressed  0000 0101 0000 0101
     released  0000 0010 0011 0010
    """

    __slots__ = (
        "spec",
        "inputs",
        "active",
        "valid",
        "triggered",
        "pressed",
        "released",
        "changed",
        "strongest",
        "value",
        "used",
    )
    DERIVED: Final = ("triggered", "released", "changed", "strongest")

    def __init__(self, spec: ActionSpec, inputs: list[Input]) -> None:
        self.spec = spec
        self.inputs = inputs
        for source in inputs:
            source.actions.append(self)
        self.active = False
        self.valid = True
        self.triggered = False
        self.pressed = False
        self.released = False
        self.changed = False
        self.strongest = 0.0
        self.value = 0.0
        # The skills that this action has started or left waiting. Releasing the action stops them.
        self.used: list[str] = []

    def is_valid(self, values: Values) -> bool:
        for stat, wanted in self.spec.states:  # noqa: SIM110 (a generator costs more than the test)
            if (values.get(stat, 0.0) != 0) != wanted:
                return False
        return True

    def update(self, values: Values) -> bool:
        """Work out the flags for this tick, and return whether the action is pressed or has just been released."""
        was_active, was_valid, was_pressed = self.active, self.valid, self.pressed
        self.strongest = 0.0
        for source in self.inputs:
            if abs(source.value) > abs(self.strongest):
                self.strongest = source.value
        active, valid = self.strongest != 0, not self.spec.states or self.is_valid(values)
        self.active, self.valid = active, valid
        self.pressed = valid and active
        self.triggered = self.pressed and not was_active
        self.released = was_active and ((was_valid and not valid) or (valid and not active))
        self.changed = self.triggered or self.released or self.pressed != was_pressed
        return self.pressed or self.released

    def event(self, actor: Actor) -> ActionEvent:
        name = self.spec.name
        return ActionEvent(actor.room.tick, actor.id, name, self.triggered, self.pressed, self.released, self.valid)

    def resolve(self, actor: Actor) -> None:
        """Emit the action's event if it changed, and write its value to its stat."""
        if self.changed:
            actor.room.events.append(self.event(actor))
        value = self.strongest if self.pressed else 0.0
        if value != self.value:
            self.value = value
            # Releasing the key does not clear a trigger, which stays set until it is used or its window ends.
            if self.spec.stat is not None and (value or self.spec.stat not in actor.room.game.triggers):
                actor.stats.set_base(self.spec.stat, value)


class Actions:
    """All the inputs and actions of one actor."""

    __slots__ = ("actor", "inputs", "states", "waiting", "active")
    DERIVED: Final = ("waiting", "active")

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.inputs = {name: Input() for name in actor.kind.inputs}
        self.states = [ActionState(spec, [self.inputs[name] for name in spec.inputs]) for spec in actor.kind.actions]
        self.waiting: list[Input] = []  # The inputs that have queued values.
        self.active: list[ActionState] = []

    def send(self, source: Input, value: float) -> None:
        if not source.line:
            self.waiting.append(source)
        source.send(value)

    def replace(self, source: Input, value: float) -> None:
        """Have an input take this value on the next poll, in place of any values that are queued."""
        if source.line:
            source.line = [value]
        elif source.value != value:
            self.send(source, value)

    def release(self) -> None:
        """Drop all queued values and turn every input off on the next poll."""
        self.waiting = list(self.inputs.values())
        for source in self.waiting:
            source.line = [0.0]

    def poll(self) -> list[ActionState]:
        """Update and resolve the actions, and return those that are pressed or have just been released.

        An action that is off and whose inputs have not changed is skipped, because no flag of it can become true.
        """
        to_update = self.active
        if self.waiting:
            for source in self.waiting:
                source.take()
                for action in source.actions:
                    if action not in to_update:
                        to_update.append(action)
            if len(to_update) > 1:
                to_update.sort(key=self.states.index)
            self.waiting = [source for source in self.waiting if source.line]
        values = self.actor.stats.values
        live, self.active = [], []
        for action in to_update:
            if action.update(values):
                live.append(action)
            if action.active:
                self.active.append(action)
        actor = self.actor
        for action in live:
            action.resolve(actor)
            if actor.room.runs_code:
                actor.room.code.action_resolved(actor, action)
                if actor.is_gone:
                    return []
        return live

    def take_over(self, old: Actions) -> None:
        """Hold the inputs that the actor held as its earlier kind. A key that is already down is no new press."""
        for name, source in self.inputs.items():
            if name in old.inputs:
                source.value, source.line = old.inputs[name].value, old.inputs[name].line
        self.waiting = [source for source in self.inputs.values() if source.line]
        for action in self.states:
            action.update(self.actor.values)
            action.value = action.strongest if action.pressed else 0.0
        self.reset()

    def reset(self) -> None:
        """Write each held action's value to its stat again, since a respawn resets the stats but not the keys."""
        for action in self.states:
            if action.value and action.spec.stat is not None:
                self.actor.stats.set_base(action.spec.stat, action.value)

    def save(self) -> Saved:
        """Save the inputs and actions that are not as they began. In a large room most are, and a save holds it up."""
        return {
            "inputs": {
                name: save_fields(source, _SAVED_INPUT)
                for name, source in self.inputs.items()
                if source.value or source.line
            },
            "actions": {
                action.spec.name: save_fields(action, _SAVED_ACTION)
                for action in self.states
                if action.active or not action.valid or action.pressed or action.value or action.used
            },
        }

    def load(self, saved: Saved) -> None:
        for name, source in self.inputs.items():
            load_fields(source, _SAVED_INPUT, saved["inputs"].get(name, {}))
        self.waiting = [source for source in self.inputs.values() if source.line]
        for action in self.states:
            load_fields(action, _SAVED_ACTION, saved["actions"].get(action.spec.name, {}))
