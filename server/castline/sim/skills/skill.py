"""The data of one skill on one actor: its run, its waiting request and its place in its combo."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from castline.game.specs.game import SkillSpec, StateSpec
from castline.game.specs.space import Point
from castline.protocol.clock import NEVER
from castline.sim.life import Life, life_of, living, load_life, save_life
from castline.sim.saved_fields import Saved, load_fields, save_fields

if TYPE_CHECKING:
    from castline.sim.actor import Actor
    from castline.sim.room_base import RoomBase

REQUESTED: Final = "requested"
WINDUP: Final = "windup"
ACTIVE: Final = "active"
RECOVERY: Final = "recovery"
IDLE: Final = "idle"
INTERRUPTED: Final = "interrupted"
NEXT_PHASE: Final = {REQUESTED: WINDUP, WINDUP: ACTIVE, ACTIVE: RECOVERY, RECOVERY: IDLE}

QUEUED: Final = "queued"
BUFFERED: Final = "buffered"

_OF_KIND: Final = [""]  # The `instances` of a skill that an actor has only by its kind.
_SAVED_SKILL: Final = ("instances", "step", "step_ends")
_SAVED_REQUEST: Final = ("repeat", "stopped", "waiting", "age", "closes", "point")
_SAVED_RUN: Final = (
    "repeat", "stopped", "began", "phase", "started", "ends", "script", "lengths", "speed", "is_held", "held", "pulses",
    "point", "angle", "struck", "jumps", "has_lost_target",
)  # fmt: skip


class Request:
    """One attempt to use a skill. It starts a run, waits in line or is refused."""

    __slots__ = ("aimed_at", "repeat", "stopped", "waiting", "age", "closes", "point")

    def __init__(
        self, target: Actor | None, repeat: int | None = None, stopped: bool = False, point: Point | None = None
    ) -> None:
        self.aimed_at = life_of(target)
        self.repeat = repeat  # The index of the `repeat` timer that made the request, if one did.
        self.stopped = stopped  # Whether the key was released before the run could start.
        self.waiting: str | None = None  # QUEUED or BUFFERED, once the request has had to wait.
        self.age = -1  # The request's place in line. A lower number has waited longer.
        self.closes = NEVER  # The last tick on which the request can be served.
        self.point = point

    @property
    def target(self) -> Actor | None:
        return living(self.aimed_at)


class Run:
    """One use of one state of a skill, from its start until it ends or is interrupted."""

    __slots__ = (
        "state", "aimed_at", "repeat", "stopped", "began", "lengths", "phase", "started", "ends", "script", "speed",
        "is_held", "held", "pulses", "point", "angle", "struck", "jumps", "has_lost_target",
    )  # fmt: skip

    def __init__(self, state: StateSpec, request: Request, began: int) -> None:
        self.state = state
        self.aimed_at: Life | None = life_of(request.target)  # The target that clients are shown.
        self.has_lost_target = False  # Set once the target has gone out of sight.
        self.repeat = request.repeat
        self.stopped = request.stopped
        self.began = began
        self.lengths = state.lengths  # The length of each phase in ticks.
        self.phase = REQUESTED
        self.started = 0  # The tick on which the current phase started. `began` is the start of the whole run.
        self.ends = NEVER
        self.script: int | None = None  # The uid of the script that the run started.
        self.speed = 1.0
        self.is_held = False  # Whether the current phase lasts until the player lets go. Clients are then shown no end.
        self.held = 0  # How many ticks the held phase lasted.
        self.pulses = 0
        self.point: Point | None = None
        self.angle: float | None = None  # The direction of aim, if that is fixed and does not follow the body's facing.
        # The spawn orders of the actors that the run has hit. It is None until the first hit test.
        self.struck: list[int] | None = None
        self.jumps = 0  # How many of `struck` a chain has jumped to. They do not count towards `max_victims`.

    @property
    def target(self) -> Actor | None:
        """The actor that the run's effects reach, until it respawns, despawns or goes out of sight."""
        return None if self.has_lost_target else living(self.aimed_at)


class Skill:
    """One skill that an actor has."""

    __slots__ = (
        "spec", "instances", "run", "request", "step", "step_ends", "after", "blockers", "message", "is_leaving",
    )  # fmt: skip
    DERIVED: Final = ("blockers", "message", "is_leaving")

    def __init__(self, spec: SkillSpec, instance: str) -> None:
        self.spec = spec
        self.instances = [instance]  # The names under which the skill was granted.
        self.run: Run | None = None
        self.request: Request | None = None
        self.step = 0  # The index of the state that the next use plays, while the combo window is open.
        self.step_ends = -1  # The last tick of the combo window.
        self.after: StateSpec | None = None  # The state whose end opened the combo window.
        self.blockers: list[str] = []  # The blockers that clients were last told of.
        self.message: str | None = None  # The condition's message that went with those blockers.
        self.is_leaving = False  # Set while the `on_skill_removing` hooks run.

    def state(self, tick: int) -> StateSpec:
        """Return the state that is running, or else the state that a use on this tick would start."""
        if self.run is not None:
            return self.run.state
        return self.spec.states[self.step if tick <= self.step_ends else 0]

    def save(self) -> Saved:
        run, request = self.run, self.request
        if run is None and request is None and self.after is None and self.step_ends < 0 and self.instances == _OF_KIND:
            return {}
        saved = save_fields(self, _SAVED_SKILL)
        saved["after"] = [self.after.skill, self.after.index] if self.after else None
        saved["run"] = saved["request"] = None
        if run is not None:
            saved["run"] = {**save_fields(run, _SAVED_RUN), "state": run.state.index, "target": save_life(run.aimed_at)}
        if request is not None:
            saved["request"] = {**save_fields(request, _SAVED_REQUEST), "target": save_life(request.aimed_at)}
        return saved

    def load(self, saved: Saved, room: RoomBase) -> None:
        load_fields(self, _SAVED_SKILL, saved)
        if after := saved.get("after"):
            self.after = room.game.skills[after[0]].states[after[1]]
        if run := saved.get("run"):
            self.run = Run(self.spec.states[run["state"]], Request(None), NEVER)
            self.run.aimed_at = load_life(room, run["target"])
            load_fields(self.run, _SAVED_RUN, run)
        if request := saved.get("request"):
            self.request = Request(None)
            self.request.aimed_at = load_life(room, request["target"])
            load_fields(self.request, _SAVED_REQUEST, request)
