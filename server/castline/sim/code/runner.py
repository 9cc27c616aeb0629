"""Connects the rules to a room's hooks and scripts. `GameCode` says what each method does."""

from typing import Any

from castline.game.specs.game import Call
from castline.protocol.events import Event
from castline.sim.actor import Actor
from castline.sim.animation.controllers import ActionController
from castline.sim.animation.layer import Layer
from castline.sim.code.calls import Calls
from castline.sim.code.hooks import Hooks
from castline.sim.code.scripts import FAILED_OUTCOME, Scripts
from castline.sim.game_code import GameCode
from castline.sim.skills.actions import ActionState


class CodeRunner(GameCode):
    """Passes each request of the rules to one room's hooks, its scripts or both."""

    __slots__ = ("calls", "hooks", "scripts")

    def __init__(self, calls: Calls, hooks: Hooks, scripts: Scripts) -> None:
        moments = ("clip_enter", "clip_leave", "clip_state", "controller_update")
        super().__init__(bool(hooks.table), any(moment in hooks.table for moment in moments))
        self.calls = calls
        self.hooks = hooks
        self.scripts = scripts

    def call_hooks(self, moment: str, actor: Actor | None, fields: Event) -> None:
        self.hooks.call_now(moment, actor, fields)

    def action_resolved(self, actor: Actor, action: ActionState) -> None:
        if "action" in self.hooks.table:
            self.hooks.call_now("action", actor, {**action.event(actor).as_map(), "value": action.value})
        if action.changed and actor in self.scripts.owned:
            self.scripts.deliver(actor, {**action.event(actor).as_map(), "value": action.value})

    def before_despawn(self, actor: Actor) -> None:
        self.hooks.run_noted_for(actor)
        self.hooks.call_now("despawn", actor, {"event": "despawn"})
        self.scripts.cancel_owned(actor)

    def scan_events(self) -> None:
        self.hooks.scan_events()

    def note_stat_change(self, actor: Actor) -> None:
        self.hooks.changed_actors[actor.order] = actor

    def note_event(self, moment: str, actor: Actor, fields: Event) -> None:
        self.hooks.note_event(moment, actor, fields)

    def note_clip(self, moment: str, controller: ActionController, layer: Layer, now: float) -> None:
        self.hooks.note_clip(moment, controller, layer, now)

    def note_update(self, controller: ActionController, now: float) -> None:
        self.hooks.note_update(controller, now)

    def hears_action(self, actor: Actor, action: ActionState) -> bool:
        return self.hooks.hears_action(actor, action)

    def hears_updates(self, controller: ActionController) -> bool:
        return self.hooks.hears_updates(controller)

    def start_script(self, actor: Actor | None, call: Call) -> int:
        return self.scripts.start(actor, call)

    def start_script_soon(self, actor: Actor | None, call: Call, skill: str | None = None) -> int:
        return self.scripts.start_soon(actor, call, skill)

    def cancel_scripts(self, actor: Actor | None, name: str | None = None, uid: int | None = None) -> None:
        if name is not None:
            self.scripts.resolve({"script": name, "args": {}})
        self.scripts.cancel_owned(actor, name, uid)

    def cancel_script_of_run(self, uid: int) -> None:
        self.scripts.cancel_for_run(uid)

    def fail_script(self, uid: int) -> None:
        if script := self.scripts.running.get(uid):
            self.scripts.stop(script, FAILED_OUTCOME)

    def deliver(self, actor: Actor | None, event: Event, name: str | None = None) -> None:
        self.scripts.deliver(actor, event, name)

    def deliver_to(self, uid: int, event: Event) -> None:
        if script := self.scripts.running.get(uid):
            self.scripts.handle(script, event)

    def cues(self, actor: Actor | None) -> list[dict[str, Any]]:
        return self.scripts.cues(actor)

    def check_may_act(self) -> None:
        self.calls.check_may_act()

    def lend_state(self, state: dict[str, Any], actor: Actor | None, script_uid: int | None) -> dict[str, Any]:
        return self.calls.lend(state, actor, script_uid)
